//! Signing an A2A AgentCard as a persona.

use std::path::Path;

use super::{Output, Report, proven};
use crate::document::Document;
use crate::ops::keys::find;
use crate::ops::signing::StoredKey;
use crate::ops::{Context, Input, Outcome};
use crate::system::files;
use crate::trust::agent_card::{self, Signed};
use crate::{Did, Error, Result, limits, text};

/// `card` with the persona's did in it, signed by the persona's key, which is `key` if given.
pub(super) fn sign(
    context: &Context,
    input: &Input,
    card: &Input,
    key: Option<StoredKey>,
    output: &Output,
) -> Result<Outcome<Report>> {
    let persona = input.persona()?;
    let mut sources = context.files.named_files(&persona);
    sources.extend([input, card].into_iter().filter_map(Input::path).map(Path::to_owned));
    output.check(&sources)?;
    let (id, did) = (persona.id(), proven(context, &persona)?);
    let stored = match key {
        Some(given) if given.key.did() != did => {
            return Err(Error::usage(format!(
                "this persona belongs to another key than {}",
                given.key.did()
            )));
        }
        Some(given) => given,
        None => find::of_did(context, &did, id, input.path())?.ok_or_else(|| {
            Error::usage(find::not_held(&did).message()).with_code(crate::ops::Code::NoSuchKey)
        })?,
    };
    let sign = |given: Document| agent_card::sign::sign(given.value(), id, &stored.key);
    let given = card.read(limits::AGENT_CARD).and_then(|bytes| Document::parse(&bytes));
    let (signed, warnings) = given.and_then(sign).map_err(|cause| unusable(card, &cause))?;
    let bytes = (text::pretty_json(&signed) + "\n").into_bytes();
    limits::AGENT_CARD.check(bytes.len()).map_err(|cause| cause.about("the signed card"))?;
    let old = output.file.as_ref().and_then(|file| files::read(file, limits::AGENT_CARD).ok());
    let force = output.force || old.is_some_and(|old| is_signed_by(&old, &did));
    let bytes = Output { file: output.file.clone(), force }.deliver(context, bytes)?;
    Ok(Outcome::new(Report::new(input.name(), id, "a2a", output, bytes), warnings))
}

/// A fault in the card must not be shown as one in the persona's file.
fn unusable(card: &Input, cause: &Error) -> Error {
    let error = Error::usage(format!("the card {}: {}", card.name(), cause.message()));
    match cause.hint() {
        Some(hint) => error.with_hint(hint),
        None => error,
    }
}

/// Whether this key signed all of an AgentCard, which shows that no one has edited it.
fn is_signed_by(card: &[u8], did: &Did) -> bool {
    Document::parse(card).is_ok_and(|card| {
        matches!(agent_card::check(card.value()),
            Signed::Verified(proof) if proof.did == *did && proof.coverage.uncovered.is_empty())
    })
}
