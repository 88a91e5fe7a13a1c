//! Finding the signed persona that has the key in a QR code.
//!
//! A persona is believed only for its signature, so it does not matter who served it.

use url::Url;

use crate::diagnostic::Code;
use crate::system::net::{self, Network};
use crate::trust::provenance;
use crate::{Did, Error, Persona, Result, Verifier, carried, limits};

/// The name of an agent's card, in the folder of its page.
pub const CARD_BESIDE_PAGE: &str = "card.png";

/// A persona that a copy of a card may be compared with.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct KnownPersona {
    /// The persona, which need not be signed. One that is not is passed over.
    pub persona: Persona,
    /// Where it came from, in words that follow "from".
    pub origin: String,
}

impl KnownPersona {
    /// `origin` names the persona's file, or says where else it came from.
    pub fn new(persona: Persona, origin: impl Into<String>) -> Self {
        Self { persona, origin: origin.into() }
    }

    fn is_signed_by(&self, key: &Did) -> bool {
        provenance::claimed_did(&self.persona).as_ref() == Some(key)
            && provenance::verify(&self.persona, None).verified().is_some()
    }
}

/// Where a site publishes the proof for a key, from the folder of a page.
pub fn proof_path(key: &Did) -> String {
    format!("proofs/{}.json", key.multibase())
}

/// A file in the folder of a page. `/team`, `/team/` and `/team/index.html` all have one folder.
pub fn beside(page: &Url, path: &str) -> Url {
    let (folder, last) = page.path().rsplit_once('/').unwrap_or_default();
    let folder = if last.is_empty() || last.ends_with(".html") { folder } else { page.path() };
    let mut url = page.clone();
    url.set_path(&format!("{folder}/{path}"));
    url.set_query(None);
    url.set_fragment(None);
    url
}

/// Whether a download is a web page.
pub fn is_page(bytes: &[u8]) -> bool {
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(256)]).to_ascii_lowercase();
    start.contains("<!doctype html") || start.contains("<html")
}

/// The address and the bytes of the card that an agent's page shows.
pub fn card_of_page(network: &Network, page: &Url) -> Result<(Url, Vec<u8>)> {
    let url = beside(page, CARD_BESIDE_PAGE);
    let bytes = network.get(&url, limits::PICTURE).map_err(|cause| {
        let cause = cause.about("it is a web page, and its card was not found");
        cause.with_hint("give the address of one agent's page, or of the card itself")
    })?;
    Ok((url, bytes))
}

/// The address and the bytes of what a page publishes for a key: its proof, or else its card.
pub fn published(network: &Network, page: &Url, key: &Did) -> Result<(Url, Vec<u8>)> {
    let fetch = |path: &str, limit| {
        let url = beside(page, path);
        let bytes = network.get(&url, limit)?;
        if !carried::persona(&bytes).is_ok_and(|it| KnownPersona::new(it, "").is_signed_by(key)) {
            let url = net::shown(&url);
            return Err(Error::rejected(format!("{url} holds no persona that this key signed")));
        }
        Ok((url, bytes))
    };
    fetch(&proof_path(key), limits::PROOF).or_else(|cause: Error| match cause.cause() {
        Code::NotFetched => Err(cause),
        // A site that does not answer would only be waited for twice.
        Code::Unreachable if !network.is_offline() => Err(cause),
        _ => fetch(CARD_BESIDE_PAGE, limits::PICTURE).map_err(|_| cause),
    })
}

/// The personas that the key signed, from the first place that has any. Each place that was tried
/// in vain adds its reason to `misses`.
pub(super) fn personas(
    (key, address): (&Did, Option<&Url>),
    given: &[KnownPersona],
    verifier: &Verifier,
    misses: &mut Vec<Error>,
) -> Vec<KnownPersona> {
    let mut found: Vec<KnownPersona> = Vec::new();
    for known in given {
        let is_repeat = |earlier: &KnownPersona| {
            earlier.persona.value() == known.persona.value()
                && earlier.persona.given_face().is_some() == known.persona.given_face().is_some()
        };
        if known.is_signed_by(key) {
            if !found.iter().any(is_repeat) && found.len() < limits::COPY_PERSONAS {
                found.push(known.clone());
            }
        } else if provenance::claimed_did(&known.persona).as_ref() == Some(key) {
            let message = format!("{} names this key, and its signature is broken", known.origin);
            misses.push(Error::rejected(message));
        }
    }
    if let Some(address) = address.filter(|_| found.is_empty()) {
        let read = |(url, bytes): (Url, Vec<u8>)| {
            Ok(KnownPersona::new(carried::persona(&bytes)?, net::shown(&url)))
        };
        match published(&verifier.network, address, key).and_then(read) {
            Ok(known) => found.push(known),
            Err(cause) => misses.push(cause),
        }
    }
    if found.is_empty() {
        match verifier.registries.fetch_pack_of(key, &verifier.network) {
            Some(Ok((registry, pack))) => {
                let persona = pack.persona.with_given_face(pack.face.unwrap_or_default());
                found.push(KnownPersona::new(persona, format!("the registry '{registry}'")));
            }
            Some(Err(cause)) => misses.push(cause),
            None => {}
        }
    }
    found
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_spelling_of_a_page_has_the_same_folder() {
        for page in ["team", "team/", "team/index.html", "team/?tier=rare#z6Mk"] {
            let page = url::Url::parse(&format!("https://a.example/{page}")).unwrap();
            assert_eq!(super::beside(&page, "x").as_str(), "https://a.example/team/x");
        }
    }
}
