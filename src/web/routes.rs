//! Everything that the server answers. No part of a URL is ever used as a path on disk.

use std::sync::Arc;

use axum::body::to_bytes;
use axum::extract::{Request, State};
use axum::http::header::{self, HeaderName, HeaderValue};
use axum::http::{Method, StatusCode};
use axum::response::{Html, IntoResponse, Json, Response};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;
use sha2::{Digest, Sha256};

use super::gate::Gate;
use crate::bytes::to_base64;
use crate::limits::REQUEST_BYTES;
use crate::ops::editor::Session;
use crate::{Error, ErrorKind, Result, limits};

const SCRIPT: &str = "text/javascript; charset=utf-8";
const ASSETS: [(&str, &str, &str); 16] = [
    ("", "text/html; charset=utf-8", asset!("editor/index.html")),
    ("editor.css", "text/css; charset=utf-8", asset!("base.css", "card.css", "editor/editor.css")),
    ("icon.svg", "image/svg+xml", asset!("icon.svg")),
    ("tilt.js", SCRIPT, asset!("tilt.js")),
    ("api.js", SCRIPT, asset!("editor/api.js")),
    ("draft.js", SCRIPT, asset!("editor/draft.js")),
    ("editor.js", SCRIPT, asset!("editor/editor.js")),
    ("robot.js", SCRIPT, asset!("editor/robot.js")),
    ("face.js", SCRIPT, asset!("editor/face.js")),
    ("form.js", SCRIPT, asset!("editor/form.js")),
    ("list.js", SCRIPT, asset!("editor/list.js")),
    ("page.js", SCRIPT, asset!("editor/page.js")),
    ("rescue.js", SCRIPT, asset!("editor/rescue.js")),
    ("source.js", SCRIPT, asset!("editor/source.js")),
    ("state.js", SCRIPT, asset!("editor/state.js")),
    ("stage.js", SCRIPT, asset!("editor/stage.js")),
];

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; \
    img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
const HEADERS: [(HeaderName, &str); 4] = [
    (header::CONTENT_SECURITY_POLICY, POLICY),
    (header::CACHE_CONTROL, "no-store"),
    (header::REFERRER_POLICY, "same-origin"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
];

pub(super) async fn answer(
    State((gate, session)): State<(Arc<Gate>, Arc<Session>)>,
    request: Request,
) -> Response {
    let mut response = route(&gate, session, request).await;
    for (name, text) in HEADERS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(text));
    }
    response
}

/// What a tab shows when it is reloaded with the token of an earlier run. It holds no secret: the
/// draft comes from the tab's own storage.
fn stopped_page() -> Response {
    let (page, script) = (asset!("editor/stopped.html"), asset!("editor/stopped.js"));
    // A browser reads every line end as a line feed before it compares the digest.
    let digest = to_base64(Sha256::digest(script.replace('\r', "")));
    let policy = POLICY.replace("script-src 'self'", &format!("script-src 'sha256-{digest}'"));
    let page = Html(format!("{page}<script>{script}</script>"));
    (StatusCode::FORBIDDEN, [(header::CONTENT_SECURITY_POLICY, policy)], page).into_response()
}

async fn route(gate: &Gate, session: Arc<Session>, request: Request) -> Response {
    let (request, body) = request.into_parts();
    let path = match gate.admit(&request) {
        Ok(path) => path.to_owned(),
        Err(_) if request.headers.get("sec-fetch-dest").is_some_and(|it| it == "document") => {
            return stopped_page();
        }
        Err(cause) => return refusal(StatusCode::FORBIDDEN, &cause),
    };
    let asset = ASSETS.iter().find(|(name, ..)| *name == path && request.method == Method::GET);
    if let Some(&(_, kind, text)) = asset {
        return ([(header::CONTENT_TYPE, kind)], text).into_response();
    }
    let (cap, limit) = match path.as_str() {
        "api/face" => (limits::PICTURE.bytes, limits::PICTURE),
        _ => (REQUEST_BYTES, limits::PERSONA),
    };
    let declared = request.headers.get(header::CONTENT_LENGTH);
    let declared = declared.and_then(|length| length.to_str().ok()?.parse::<u64>().ok());
    let body = if declared > Some(cap as u64) { None } else { to_bytes(body, cap).await.ok() };
    let Some(body) = body else {
        return refusal(StatusCode::PAYLOAD_TOO_LARGE, &limit.exceeded());
    };
    let work = move || {
        call(&session, &request.method, &path, &body).unwrap_or_else(|cause| {
            let is_conflict = cause.kind() == ErrorKind::Rejected;
            refusal(
                if is_conflict { StatusCode::CONFLICT } else { StatusCode::BAD_REQUEST },
                &cause,
            )
        })
    };
    tokio::task::spawn_blocking(work).await.unwrap_or_else(|cause| {
        refusal(StatusCode::INTERNAL_SERVER_ERROR, &Error::io(format!("a request failed: {cause}")))
    })
}

fn call(session: &Session, method: &Method, path: &str, body: &[u8]) -> Result<Response> {
    Ok(match (method.as_str(), path) {
        ("GET", "api/file") => Json(session.file()?).into_response(),
        ("POST", "api/draft") => Json(session.draft(parse(body)?)?).into_response(),
        ("POST", "api/face") => Json(session.take_face(body)?).into_response(),
        ("POST", "api/portrait") => Json(session.portrait(&parse(body)?)?).into_response(),
        ("POST", "api/save") => Json(session.save(&parse(body)?)?).into_response(),
        ("POST", "api/mint") => Json(session.mint(&parse(body)?)?).into_response(),
        ("POST", "api/download") => {
            let DownloadRequest { text, format } = parse(body)?;
            session.download(&text, format.parse()?)?.into_response()
        }
        _ => refusal(StatusCode::NOT_FOUND, &Error::usage("there is nothing here")),
    })
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct DownloadRequest {
    text: String,
    format: String,
}

fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T> {
    serde_json::from_slice(body).map_err(|cause| Error::usage(format!("bad request: {cause}")))
}

fn refusal(status: StatusCode, cause: &Error) -> Response {
    (status, Json(json!({ "error": cause.to_string(), "code": cause.code() }))).into_response()
}
