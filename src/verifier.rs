//! The short way to check a persona or a card that a program holds.

use std::sync::Arc;

use crate::resolver::Resolver;
use crate::system::Environment;
use crate::system::net::Network;
use crate::trust::registry::Registries;
use crate::{Diagnostic, Did, Persona, Profile, Result, profile};

/// The registries and the network rules that personas are checked with. Share one across a fleet.
#[derive(Debug)]
pub struct Verifier(pub(crate) profile::Verifier);

impl Verifier {
    /// Trusts the bundled registry alone, reads no configuration and opens no socket.
    pub fn offline() -> Self {
        let files = Arc::new(Resolver::for_user(&Environment::of_process()));
        Self(profile::Verifier::new(Registries::bundled(), Network::offline(), files))
    }

    /// Also trusts the user's own registries, and fetches the faces and org documents that
    /// personas name, as the command line does.
    ///
    /// # Errors
    /// When a registry is configured wrongly. One that fails to verify is in [`Self::warnings`].
    pub fn from_environment() -> Result<Self> {
        let environment = Environment::of_process();
        let files = Arc::new(Resolver::new(&environment, &[])?);
        let network = Network::new(&environment, false);
        profile::Verifier::configured(&environment, &[], false, network, files).map(Self)
    }

    /// Also trusts a registry whose index and signature the caller has fetched. The caller must
    /// notice for itself if the index is older than one that it has seen.
    ///
    /// ```
    /// use openagent::{Did, Persona, Tier, Verifier};
    ///
    /// let read = |name| std::fs::read(format!("tests/fixtures/stored/site/{name}")).unwrap();
    /// let key = Did::parse(&String::from_utf8_lossy(&read("registry.pub")))?;
    /// let verifier = Verifier::offline().with_registry("harbour", read("index.json"), read("index.json.sig"), &key)?;
    /// assert_eq!(verifier.verify(Persona::parse(read("packs/pilot/persona.yaml"))?).tier(), Tier::Mythical);
    /// # Ok::<(), openagent::Error>(())
    /// ```
    ///
    /// # Errors
    /// When the index does not verify under `key`, or has expired.
    pub fn with_registry(
        mut self,
        name: &str,
        index: impl AsRef<[u8]>,
        signature: impl AsRef<[u8]>,
        key: &Did,
    ) -> Result<Self> {
        self.0.registries.add(name, index.as_ref(), signature.as_ref(), key)?;
        Ok(self)
    }

    /// For each registry that could not be used, the reason.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        self.0.warnings()
    }

    /// Whether one of the registries has revoked this key.
    pub fn has_revoked(&self, did: &Did) -> bool {
        self.0.has_revoked(did)
    }

    /// Checks a persona's signature, face and organisation, and grades it.
    pub fn verify(&self, persona: Persona) -> Profile {
        self.0.verify(persona)
    }

    /// Checks a card's proof, and compares its picture with a fresh render. No file is read.
    /// A copy with no proof is compared with the persona at its QR code's address or in a registry.
    /// [`crate::ops::verify`] also takes that persona from the caller, and reports on each of
    /// several cards. `face` is needed only for a classic card, or a persona that pins no portrait.
    ///
    /// ```
    /// use openagent::{CardFormat, CardOptions, Persona, Renderer, Verdict, Verifier};
    ///
    /// let (verifier, renderer) = (Verifier::offline(), Renderer::new());
    /// let profile = verifier.verify(Persona::load("examples/ember.persona.yaml")?);
    /// let card = renderer.render(&profile, &CardOptions::new(CardFormat::Png).width(300))?;
    ///
    /// assert_eq!(verifier.verify_card(&card.bytes, None, &renderer)?.verdict, Verdict::Verified);
    /// # Ok::<(), openagent::Error>(())
    /// ```
    ///
    /// # Errors
    /// When the bytes are no picture, or hold neither a readable proof nor a QR code.
    #[cfg(feature = "draw")]
    pub fn verify_card(
        &self,
        card: &[u8],
        face: Option<&[u8]>,
        renderer: &crate::Renderer,
    ) -> Result<crate::CardCheck> {
        crate::card::check::verify_card(&self.0, card, face, renderer)
    }
}
