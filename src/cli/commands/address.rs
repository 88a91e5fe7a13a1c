use std::path::Path;

use serde_json::json;

use crate::cli::input::Input;
use crate::cli::report::{Exit, Report};
use crate::cli::summary;
use crate::cli::terminal::Text;
use crate::document::Document;
use crate::trust::provenance::{self, claimed_key};
use crate::{Diagnostic, Did, Error, ErrorKind, Persona, Result};

/// Print the did:key of a persona, a public key or an openagent: URI
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  openagent address nova.persona.yaml\n  openagent address harbour.pub --json"
)]
pub(in crate::cli) struct AddressArgs {
    /// A persona, a public key file, a did or an openagent: URI
    #[arg(value_name = "FILE")]
    subject: String,
}

/// Print the friendly id, handle·fingerprint, or check a claimed one
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  openagent id nova.persona.yaml\n  openagent id nova.pub --handle nova --check nova-k7f2q9"
)]
pub(in crate::cli) struct IdArgs {
    /// A persona, a public key file, a did or an openagent: URI
    #[arg(value_name = "FILE")]
    subject: String,
    /// The handle, when the subject is a bare key
    #[arg(long)]
    handle: Option<String>,
    /// Exit 1 unless this friendly id is the subject's
    #[arg(long, value_name = "CLAIM")]
    check: Option<String>,
}

struct Subject {
    did: Did,
    source: &'static str,
    persona: Option<Persona>,
}

impl Subject {
    fn read(text: &str) -> Result<Self> {
        let bare = |did, source| Self { did, source, persona: None };
        if text.starts_with("did:") || text.starts_with("openagent:") {
            return Ok(bare(
                Did::parse(text)?,
                if text.starts_with("did:") { "did" } else { "uri" },
            ));
        }
        let document = Input::new(Path::new(text)).document()?;
        if !document.value().is_object() {
            let did = Did::parse(document.text())
                .map_err(|error| error.about(text).with_kind(ErrorKind::Rejected))?;
            return Ok(bare(did, "public key"));
        }
        Self::of_persona(document, text)
    }

    fn of_persona(document: Document, file: &str) -> Result<Self> {
        let persona = Persona::from_document(document)?;
        let no_key = || {
            Error::rejected(format!("{file} has no key yet"))
                .with_hint(format!("run {}", summary::command("mint", file)))
        };
        let did = claimed_key(&persona)
            .ok_or_else(no_key)?
            .map_err(|error| error.with_kind(ErrorKind::Rejected))?;
        Ok(Self { did, source: "persona created_by.key", persona: Some(persona) })
    }

    fn unproven(&self) -> Option<Diagnostic> {
        self.persona
            .as_ref()
            .filter(|persona| provenance::verify(persona, None).verified().is_none())?;
        Some(Diagnostic::new("", "the persona names this key, and has no valid signature from it"))
    }
}

pub(super) fn address(args: &AddressArgs) -> Result<Report> {
    let subject = Subject::read(&args.subject)?;
    let did = &subject.did;
    let text_of = |pointer| subject.persona.as_ref().and_then(|persona| persona.text(pointer));
    let uri = did.uri(text_of("/name"), text_of("/links/profile"));
    let json = json!({ "ok": true, "file": args.subject, "source": subject.source, "did": did, "short": did.short(), "uri": uri });
    Ok(Report::success(json, Text::new().plain(did).end()).warn(subject.unproven()))
}

pub(super) fn id(args: &IdArgs) -> Result<Report> {
    let subject = Subject::read(&args.subject)?;
    let (did, fingerprint) = (&subject.did, subject.did.fingerprint());
    let handle = args.handle.as_deref().or(subject.persona.as_ref().map(Persona::id));
    if let Some(claim) = &args.check {
        let unproven = subject.unproven().map(|warning| warning.message);
        let (ok, reason) = match (did.matches_claim(claim, handle), unproven) {
            (true, None) => (true, "the claim matches this key".to_owned()),
            (true, Some(unproven)) => (false, unproven),
            (false, _) => {
                (false, format!("this key is {}", did.friendly_id(handle.unwrap_or_default())))
            }
        };
        let text = Text::verdict(ok, if ok { "MATCH" } else { "NO MATCH" })
            .plain(format!("{claim} — {reason}"))
            .end();
        let json = json!({ "ok": ok, "claimed": claim, "handle": handle, "did": did, "fingerprint": fingerprint, "reason": reason });
        return Ok(Report::new(Exit::verdict(ok), json, text));
    }
    let handle = handle
        .ok_or_else(|| Error::usage("a bare key has no handle").with_hint("pass --handle NAME"))?;
    let (display, url_safe) = (did.friendly_id(handle), format!("{handle}-{fingerprint}"));
    let text = Text::new().plain(&display).end();
    let json = json!({ "ok": true, "id": handle, "did": did, "fingerprint": fingerprint, "display": display, "urlSafe": url_safe });
    Ok(Report::success(json, text).warn(subject.unproven()))
}
