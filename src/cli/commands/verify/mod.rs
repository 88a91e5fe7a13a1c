mod card;

use std::path::PathBuf;
use std::sync::OnceLock;

use serde_json::json;

use crate::card::check;
use crate::cli::batch::Batch;
use crate::cli::font_flags::FontFlags;
use crate::cli::input::Inputs;
use crate::cli::registry_flags::RegistryFlags;
use crate::cli::report::{Exit, Format, Report};
use crate::cli::terminal::{CAUTION, Text};
use crate::persona::face::Face;
use crate::system::net::Network;
use crate::trust::provenance::{self, Provenance};
use crate::{Error, Persona, Result, limits};

/// Check the signature of a persona, or of a card picture
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  openagent verify nova.persona.yaml
  openagent verify cast/ --require-signed
  openagent verify nova.card.png --face nova.png --strict")]
pub(in crate::cli) struct Args {
    /// Personas, card pictures, folders, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Fail unless there is a signature, and it verifies
    #[arg(long)]
    require_signed: bool,
    /// Like --require-signed, and also fail if any part could not be checked
    #[arg(long)]
    strict: bool,
    /// The face to check against, when it is not where the persona says
    #[arg(long, value_name = "FILE")]
    face: Option<PathBuf>,
    #[command(flatten)]
    fonts: FontFlags,
    #[command(flatten)]
    registries: RegistryFlags,
}

pub(super) fn run(args: &Args, format: Format) -> Result<Exit> {
    let face = args.face.as_deref().map(Face::read).transpose()?;
    let (network, renderer) = (args.registries.network(), OnceLock::new());
    // Only a card needs registries and fonts, so checking personas contacts and loads none.
    let verifier = OnceLock::new();
    Ok(Batch::new(format).run(&Inputs::gather(&args.files), |input| {
        let bytes =
            input.read_as(
                |start| if check::is_picture(start) { limits::CARD } else { limits::PERSONA },
            )?;
        if bytes.get(4..8) == Some(b"ftyp") || bytes.starts_with(b"<svg") {
            return Err(Error::usage("an MP4 or SVG card carries no proof").with_hint(
                "verify the persona file, a PNG or APNG card, or a screenshot of this one",
            ));
        }
        if !check::is_picture(&bytes) {
            let found = Persona::parse(&bytes)?.based_at(input.base());
            return Ok(persona(args, &input.name(), &found, face.as_ref(), &network));
        }
        let verifier =
            verifier.get_or_init(|| args.registries.verifier()).as_ref().map_err(Clone::clone)?;
        let renderer =
            renderer.get_or_init(|| args.fonts.renderer()).as_ref().map_err(Clone::clone)?;
        let finding = check::check(&bytes, input.base(), face.as_ref(), verifier, renderer)?;
        Ok(card::report(args, &input.name(), finding))
    }))
}

fn persona(
    args: &Args,
    file: &str,
    persona: &Persona,
    given: Option<&Face>,
    network: &Network,
) -> Report {
    let is_pinned = provenance::face_pin(persona).is_some();
    let face = match given {
        _ if !is_pinned => Ok(None),
        Some(face) => Ok(Some(face.clone())),
        None => Face::load(persona, network),
    };
    let provenance = provenance::verify(persona, face.as_ref().ok().and_then(Option::as_ref));
    let is_signed = !matches!(provenance, Provenance::Unsigned);
    let unchecked = face.as_ref().err().map(|cause| format!("the face: {}", cause.message()));
    let (passes, reason, heading) = match &provenance {
        Provenance::Verified(proof) => (
            !(args.strict && unchecked.is_some()),
            format!("signed by {}, and unchanged since", proof.did().friendly_id(persona.id())),
            Text::verdict(true, "VERIFIED"),
        ),
        Provenance::Broken(cause) => (false, cause.to_string(), Text::verdict(false, "BROKEN")),
        Provenance::Unsigned => (
            !(args.require_signed || args.strict),
            "a valid persona with no signature; anyone may have written it".to_owned(),
            Text::new().styled(CAUTION, "○ UNSIGNED "),
        ),
    };
    let ok = passes && provenance.verified().is_some();
    let mut json = json!({ "file": file, "signed": is_signed, "ok": ok, "reason": reason, "id": persona.id() });
    let mut text = heading.plain(format!("{file} — {reason}")).end();
    let block = &persona.value()["provenance"];
    if let Some(Ok(did)) = provenance::claimed_key(persona).filter(|_| is_signed) {
        json["createdBy"] = block["created_by"].clone();
        json["did"] = json!(did);
    }
    if let Some(lineage) = block.get("derived_from") {
        json["derivedFrom"] = lineage.clone();
    }
    if let Some(proof) = provenance.verified() {
        text = text.field("did", proof.did());
        if let Some(name) = persona.text("/provenance/created_by/name") {
            text = text.field("author", format!("{name} (as the signer states it)"));
        }
        text = match (&face, &unchecked) {
            (_, Some(what)) => text.field("not checked", what),
            (Ok(Some(face)), _) => {
                text.field("face", format!("{} is the picture that was signed", face.origin))
            }
            _ => text,
        };
        json["facePinned"] = is_pinned.into();
        json["notChecked"] = unchecked.into_iter().collect();
    }
    Report::new(Exit::verdict(passes), json, text)
}
