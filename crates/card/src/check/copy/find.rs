//! Finding the signed persona that has the key in a QR code.
//!
//! A persona is believed only for its signature, so it does not matter who served it.

use url::Url;

use super::changes;
use crate::check::Reader;
use crate::diagnostic::Code;
use crate::system::net::{self, Network};
use crate::trust::provenance::{self, is_signed_by};
use crate::trust::registry::Registries;
use crate::trust::registry::pack::Fetched;
use crate::{Did, Error, Persona, Result, carried, limits};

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
    /// The version that has taken its place, if its site lists it as an earlier one.
    #[doc(hidden)]
    pub successor: Option<Box<Persona>>,
    /// Its site says that its team has retired it.
    #[doc(hidden)]
    pub is_retired: bool,
}

impl KnownPersona {
    /// `origin` names the persona's file, or says where else it came from.
    pub fn new(persona: Persona, origin: impl Into<String>) -> Self {
        Self { persona, origin: origin.into(), successor: None, is_retired: false }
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
        if !carried::persona(&bytes).is_ok_and(|it| is_signed_by(&it, key)) {
            let url = net::shown(&url);
            return Err(Error::rejected(format!("{url} holds no persona that this key signed")));
        }
        Ok((url, bytes))
    };
    fetch(&proof_path(key), limits::PUBLISHED_PROOF).or_else(|cause: Error| match cause.cause() {
        Code::NotFetched => Err(cause),
        // A site that does not answer would only be waited for twice.
        Code::Unreachable if !network.is_offline() => Err(cause),
        _ => fetch(CARD_BESIDE_PAGE, limits::PICTURE).map_err(|_| cause),
    })
}

/// Where a persona is looked for, in order.
#[derive(Clone, Copy)]
pub(super) enum Place {
    Given,
    Address,
    Registries,
}

impl Place {
    pub(super) const ALL: [Self; 3] = [Self::Given, Self::Address, Self::Registries];

    /// The personas here that the key signed, or why there is none, if that is worth saying.
    pub(super) fn personas(
        self,
        key: &Did,
        address: Option<&Url>,
        reader: Reader<'_>,
    ) -> Result<Vec<KnownPersona>> {
        let (registries, network) = (&reader.verifier.registries, &reader.verifier.network);
        match self {
            Self::Given => among(reader.personas, key),
            Self::Address => {
                let has_same_card = |a: &Persona, b: &Persona| changes::between(a, b).is_empty();
                address.map_or(Ok(Vec::new()), |page| at_address(network, page, key, has_same_card))
            }
            Self::Registries => in_registries(registries, network, key),
        }
    }
}

/// The persona that one of the reader's registries serves for a key.
pub fn in_registries(
    registries: &Registries,
    network: &Network,
    key: &Did,
) -> Result<Vec<KnownPersona>> {
    let served = registries.fetch_pack_of(key, network).transpose()?;
    let known = |(registry, pack): (&str, Fetched)| {
        let persona = pack.persona.with_given_face(pack.face.unwrap_or_default());
        KnownPersona::new(persona, format!("the registry '{registry}'"))
    };
    Ok(served.into_iter().map(known).collect())
}

fn among(given: &[KnownPersona], key: &Did) -> Result<Vec<KnownPersona>> {
    let mut found: Vec<KnownPersona> = Vec::new();
    for known in given.iter().filter(|it| is_signed_by(&it.persona, key)) {
        let is_repeat = |earlier: &KnownPersona| {
            earlier.persona.value() == known.persona.value()
                && earlier.persona.given_face().is_some() == known.persona.given_face().is_some()
        };
        if !found.iter().any(is_repeat) && found.len() < limits::COPY_PERSONAS {
            found.push(known.clone());
        }
    }
    match given.iter().find(|it| provenance::claimed_did(&it.persona).as_ref() == Some(key)) {
        Some(broken) if found.is_empty() => Err(Error::rejected(format!(
            "{} names this key, and its signature is broken",
            broken.origin
        ))),
        None if !given.is_empty() => {
            Err(Error::rejected("each persona that you gave has another key than the QR code"))
        }
        _ => Ok(found),
    }
}

/// The present version, and then each earlier version that `is_alike` none before it.
pub fn at_address(
    network: &Network,
    page: &Url,
    key: &Did,
    is_alike: impl Fn(&Persona, &Persona) -> bool,
) -> Result<Vec<KnownPersona>> {
    let (url, bytes) = published(network, page, key)?;
    let (present, (earlier, is_retired)) = (carried::persona(&bytes)?, carried::history(&bytes)?);
    let mut found =
        vec![KnownPersona { is_retired, ..KnownPersona::new(present.clone(), net::shown(&url)) }];
    for persona in earlier {
        let known = KnownPersona {
            persona,
            successor: Some(Box::new(present.clone())),
            ..found[0].clone()
        };
        let is_new = found.iter().all(|it| !is_alike(&it.persona, &known.persona));
        if is_new && is_signed_by(&known.persona, key) {
            found.push(known);
        }
    }
    Ok(found)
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
