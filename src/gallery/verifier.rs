//! The site whose Check page the gallery links to: copied into the gallery, or hosted elsewhere.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;
use url::Url;

use super::registry::Registry;
use crate::diagnostic::Code;
use crate::system::net::web_url;
use crate::system::{encoding, files};
use crate::text::shorten;
use crate::{Error, Result, limits};

/// The copy's folder in the gallery.
pub(super) const FOLDER: &str = "verify";
const MARKER: &str = "openagent-site.json";
const CHECK_PAGE: &str = "index.html";
const DEEPEST: usize = 8;
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

pub(super) enum CheckSite {
    /// Each file's bytes, by its path in the gallery.
    Copied(BTreeMap<String, Vec<u8>>),
    Hosted {
        check_page: Url,
        gallery: Url,
    },
}

#[derive(Deserialize)]
struct Marker {
    v: u32,
    #[serde(default)]
    files: Vec<String>,
}

impl CheckSite {
    /// `place` is a folder or an http(s) address.
    pub(super) fn at(place: &Path, base_url: Option<&Url>) -> Result<Self> {
        let Some(text) = place.to_str().filter(|text| text.contains("://")) else {
            return read_site(place).map(Self::Copied);
        };
        let mut check_page = web_url(text).filter(super::is_plain).ok_or_else(|| {
            bad("the verifier's address must be http or https, with no query or password")
                .with_hint("write it like https://example.com/verify/")
        })?;
        if !check_page.path().ends_with(".html") {
            let folder = check_page.path().trim_end_matches('/');
            check_page.set_path(&format!("{folder}/{CHECK_PAGE}"));
        }
        let gallery = base_url.cloned().ok_or_else(|| {
            Error::usage("a verifier on another site needs the full address of each card")
                .with_code(Code::BadBaseUrl)
                .with_hint("give the address at which the gallery will be served")
        })?;
        Ok(Self::Hosted { check_page, gallery })
    }

    pub(super) fn files(&self) -> Option<&BTreeMap<String, Vec<u8>>> {
        if let Self::Copied(files) = self { Some(files) } else { None }
    }

    /// The link, from an agent's page, that checks the gallery's file at `path`.
    pub(super) fn link(&self, path: &str, registry: Option<&Registry>) -> String {
        let (page, card) = match self {
            Self::Copied(_) => (format!("../../{FOLDER}/{CHECK_PAGE}"), format!("../{path}")),
            Self::Hosted { check_page, gallery } => {
                (check_page.to_string(), format!("{gallery}{path}"))
            }
        };
        let encoded = |text: &str| utf8_percent_encode(text, ESCAPED).to_string();
        let offer = registry.and_then(|registry| {
            let url = encoded(registry.url.as_ref()?);
            Some(format!("&registry={url}&key={}", encoded(&registry.key)))
        });
        format!("{page}#card={}{}", encoded(&card), offer.unwrap_or_default())
    }
}

/// Whether a path stays inside its folder, names no hidden file, and means the same on every system.
pub(super) fn is_site_path(path: &str) -> bool {
    let is_name = |name: &str| {
        let stem = name.split('.').next().unwrap_or_default().to_ascii_lowercase();
        (1..=128).contains(&name.len())
            && !name.starts_with('.')
            && !name.ends_with(['.', ' '])
            && name.chars().all(|c| matches!(c, ' '..='~') && !r#"\:*?"<>|"#.contains(c))
            && !crate::identity::keystore::is_windows_device(&stem)
    };
    path.split('/').count() <= DEEPEST && path.split('/').all(is_name)
}

fn bad(message: impl Into<String>) -> Error {
    Error::usage(message).with_code(Code::BadVerifier)
}

/// All that the marker lists, read before anything is written. A stranger may have made the folder.
fn read_site(folder: &Path) -> Result<BTreeMap<String, Vec<u8>>> {
    let rebuild = "`bindings/wasm/build` writes one to target/site";
    let refuse = |what: String| {
        bad(format!("{} is not a verifier's site: {what}", folder.display())).with_hint(rebuild)
    };
    let read = |path: &str, limit| {
        let file = files::join_without_links(folder, path)
            .map_err(|_| refuse(format!("{path} is reached through a link")))?;
        if file.is_file() {
            files::read(&file, limit)
        } else {
            Err(refuse(format!("it has no {path}")))
        }
    };
    let marker: Marker = encoding::json(&read(MARKER, limits::CONFIG)?)
        .map_err(|cause| refuse(format!("{MARKER}: {}", cause.message())))?;
    if marker.v != 1 {
        let message = format!("{} is a site of version {}", folder.display(), marker.v);
        return Err(bad(message).with_hint("update openagent, which reads version 1"));
    } else if marker.files.len() > limits::VERIFIER_FILES {
        return Err(refuse(format!("it lists more than {} files", limits::VERIFIER_FILES)));
    } else if !marker.files.iter().any(|path| path == CHECK_PAGE) {
        return Err(refuse(format!("{MARKER} does not list {CHECK_PAGE}")));
    }
    let (mut site, mut seen, mut total) = (BTreeMap::new(), BTreeSet::new(), 0);
    for path in &marker.files {
        if !is_site_path(path) || !seen.insert(path.to_ascii_lowercase()) {
            let path = shorten(path, 80);
            return Err(refuse(format!(
                "'{path}' is not a plain path inside it, or is listed twice"
            )));
        }
        let bytes = read(path, limits::VERIFIER)?;
        if bytes.starts_with(b"-----BEGIN") || path.to_ascii_lowercase().ends_with(".key") {
            return Err(refuse(format!("{path} is a key, and is not published")));
        }
        total += bytes.len();
        limits::VERIFIER.check(total).map_err(|cause| cause.about(folder.display()))?;
        site.insert(format!("{FOLDER}/{path}"), bytes);
    }
    Ok(site)
}
