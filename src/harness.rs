//! What the benchmark and the fuzz targets call. Not part of the library's API.

use std::time::Duration;

use crate::{CardOptions, Profile, Result};

/// The time that a card's encoder takes on frames that are already drawn.
pub fn encoder_floor(profile: &Profile, options: &CardOptions) -> Result<Duration> {
    crate::card::floor::measure(profile, options)
}

/// Prepares a portrait with the default options, and says what became of its backdrop.
pub fn prepare_portrait(bytes: &[u8]) -> Result<String> {
    Ok(crate::portrait::prepare(bytes, &Default::default())?.report.outcome.to_string())
}

/// Reads `first` as a document, and edits it to hold the value of `second`.
pub fn edit(first: &[u8], second: &[u8]) {
    use crate::document::{Document, emit};
    let (Ok(first), Ok(second)) = (Document::parse(first), Document::parse(second)) else { return };
    if second
        .value()
        .as_object()
        .is_some_and(|fields| !fields.is_empty() && fields.keys().all(|key| key.len() < 100))
    {
        let _ = first.rewritten(second.value());
        let written = Document::parse(emit::inline(second.value()).as_bytes());
        assert_eq!(written.expect("what we write parses").value(), second.value());
    }
}

/// Checks a card of any format, with its proof replaced if one is given, and returns the profile
/// if it is believed in full.
pub fn check_card(card: &[u8], proof: Option<&[u8]>) -> Option<Profile> {
    use openagent_graphics::encode::chunks::{SIGNATURE, chunks, write_chunk};
    let mut forged = card.to_vec();
    if let Some(proof) = proof {
        let text = [b"openagent:proof\0", proof].concat();
        forged = SIGNATURE.to_vec();
        for chunk in chunks(card).ok()? {
            let data = if chunk.keyword().is_some() { &text } else { chunk.data };
            write_chunk(&mut forged, &chunk.kind, data);
        }
    }
    let renderer = crate::Renderer::new().without_system_fonts();
    let check = crate::Verifier::offline().verify_card(&forged, None, &renderer).ok()?;
    check.profile.filter(|_| check.verdict == crate::Verdict::Verified)
}

/// Runs every importer on the bytes.
pub fn import(bytes: &[u8]) {
    openagent_convert::fuzz(bytes);
}
