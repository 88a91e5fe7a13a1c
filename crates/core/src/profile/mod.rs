//! A persona's grade, organisation and face, resolved once for every consumer.

pub mod rank;
pub mod verdict;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

pub use self::verdict::Verdict;
use self::verdict::{Finding, Findings};
use crate::diagnostic::Code;
use crate::persona::completeness::Badge;
use crate::persona::face::{self, FaceFile};
use crate::resolver::Resolver;
use crate::system::Environment;
use crate::system::net::Network;
use crate::trust::org::{Affiliation, Attestation, OrgDocument, WebDid};
use crate::trust::provenance::{self, Provenance};
use crate::trust::registry::{Conferral, Registries, settings};
use crate::trust::tier::Grade;
use crate::{Diagnostic, Did, Error, Persona, Result, Tier};

/// The registries and the network rules that personas are checked with. Share one across a fleet.
#[derive(Debug)]
pub struct Verifier {
    pub registries: Registries,
    pub network: Network,
    files: Arc<Resolver>,
    org_documents: Mutex<HashMap<String, Arc<OnceLock<Result<OrgDocument>>>>>,
}

impl Verifier {
    /// Trusts the bundled registry alone, reads no configuration and opens no socket.
    pub fn offline() -> Self {
        Self::new(Registries::bundled(), Network::offline(), Arc::default())
    }

    pub fn configured(
        environment: &Environment,
        specs: &[String],
        contact_built_in: bool,
        mut network: Network,
        files: Arc<Resolver>,
    ) -> Result<Self> {
        let sources = settings::configured(specs, environment, &mut network)?;
        let registries = Registries::load(sources, environment, &network, contact_built_in);
        Ok(Self::new(registries, network, files))
    }

    pub fn new(registries: Registries, network: Network, files: Arc<Resolver>) -> Self {
        Self { registries, network, files, org_documents: Mutex::default() }
    }

    /// Warnings about the registries, such as why a registry could not be used.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        self.registries.warnings()
    }

    /// Whether one of the registries has revoked this key.
    pub fn has_revoked(&self, did: &Did) -> bool {
        self.registries.revoker(did).is_some()
    }

    /// Checks a persona's signature, face and organisation, and grades it.
    pub fn verify(&self, persona: Persona) -> Profile {
        let face = self.face(&persona);
        self.verify_with_face(persona, face)
    }

    /// The persona's face, which may come from the host of one of the user's own registries.
    pub fn face(&self, persona: &Persona) -> Result<Option<FaceFile>> {
        self.files.face(persona, &self.network)
    }

    pub fn verify_with_face(&self, persona: Persona, face: Result<Option<FaceFile>>) -> Profile {
        let mut profile = Profile::new(persona, face, &self.registries);
        let org = Attestation::of(&profile.persona).map(|attestation| {
            attestation.verify(profile.provenance.require()?, |org| self.org_document(org))
        });
        if let Some(Err(cause)) =
            org.as_ref().filter(|it| it.as_ref().is_err_and(|it| it.cause() == Code::Retired))
        {
            profile.findings.add(Finding::Retired, cause.clone());
        }
        Profile { org, ..profile }
    }

    /// Uses this document for its organisation, and fetches none. It is for the organisation itself,
    /// which draws its cards before it publishes the document.
    pub fn assume_published(&self, document: &OrgDocument) {
        let slot = Arc::new(OnceLock::from(Ok(document.clone())));
        self.org_documents
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .insert(document.did.clone(), slot);
    }

    fn org_document(&self, org: &WebDid) -> Result<OrgDocument> {
        let mut known = self.org_documents.lock().unwrap_or_else(PoisonError::into_inner);
        let slot = Arc::clone(known.entry(org.as_str().to_owned()).or_default());
        drop(known);
        slot.get_or_init(|| org.fetch_document(&self.network)).clone()
    }
}

/// A persona together with what has been proved about it. Only a [`Verifier`] makes one.
#[derive(Clone, Debug)]
pub struct Profile {
    persona: Persona,
    provenance: Provenance,
    grade: Option<Grade>,
    face: Result<Option<FaceFile>>,
    org: Option<Result<Affiliation>>,
    #[doc(hidden)]
    pub findings: Findings,
}

/// What the reader's registries say of a key: that it is revoked, or that they could not be asked.
pub fn findings_on_key(did: &Did, registries: &Registries) -> Vec<(Finding, Error)> {
    match registries.refuse_revoked(did) {
        Err(revoked) => vec![(Finding::Revoked, revoked)],
        Ok(()) => unanswered(registries).collect(),
    }
}

/// A finding for each of the reader's registries whose latest revocations could not be checked.
pub fn unanswered(registries: &Registries) -> impl Iterator<Item = (Finding, Error)> {
    registries.statuses().iter().filter_map(|status| {
        let finding =
            if status.is_known() { Finding::UnshownUnchecked } else { Finding::Unconfirmed };
        Some((finding, status.revocation_doubt()?))
    })
}

impl Profile {
    /// Checks the signature, the face and the key, and contacts no organisation.
    #[doc(hidden)]
    pub fn new(persona: Persona, face: Result<Option<FaceFile>>, registries: &Registries) -> Self {
        let face = face::comparable(face, &persona);
        let mut provenance = provenance::verify_with(&persona, &face);
        let mut findings = Findings::default();
        match &provenance {
            Provenance::Unsigned => findings.add(Finding::Unsigned, provenance::unsigned(&persona)),
            Provenance::Broken(cause) => findings.add(Finding::Broken, cause.clone()),
            Provenance::Verified(proof) => {
                findings.extend(findings_on_key(proof.did(), registries));
                if let Err(revoked) = registries.refuse_revoked(proof.did()) {
                    // Anyone may hold a revoked key, so it earns no tier and no tick.
                    provenance = Provenance::Broken(revoked);
                } else if let (Err(cause), Some(_)) = (&face, persona.face_pin()) {
                    findings.add(Finding::UnshownUnchecked, cause.clone().about("the face"));
                }
            }
        }
        let grade = provenance.verified().map(|proof| Grade::new(proof, registries));
        Self { persona, provenance, grade, face, org: None, findings }
    }

    /// What `openagent verify` says of the persona.
    pub fn verdict(&self) -> Verdict {
        self.findings.judge(false).verdict
    }

    /// The proof of its signature, unless the verdict does not pass.
    #[doc(hidden)]
    pub fn require_verified(&self) -> Result<&provenance::Verified> {
        self.findings.judge(false).require_pass().map_err(|fault| match fault.cause() {
            Code::SignatureBroken => fault.with_hint("if the change is yours, sign it again"),
            _ => fault,
        })?;
        self.provenance.require()
    }

    /// Fails unless the persona may be applied, exported or imported: it must be verified, or never
    /// have been signed. A persona that names a key but has no signature is refused, since someone
    /// may have deleted the signature.
    #[doc(hidden)]
    pub fn require_usable(&self) -> Result<()> {
        if self.verdict() == Verdict::Unsigned && provenance::claimed_key(&self.persona).is_none() {
            return Ok(());
        }
        self.require_verified().map(drop)
    }

    /// The persona that was checked.
    pub fn persona(&self) -> &Persona {
        &self.persona
    }

    /// The signer, if the signature verifies and the key is not revoked.
    pub fn did(&self) -> Option<&Did> {
        self.provenance.verified().map(provenance::Verified::did)
    }

    /// The tier, which is Ungraded unless the signature verifies.
    pub fn tier(&self) -> Tier {
        self.grade.as_ref().map_or(Tier::Ungraded, Grade::tier)
    }

    /// Why the signature is broken or revoked. `None` if it verifies, or the persona is unsigned.
    pub fn signature_error(&self) -> Option<&Error> {
        if let Provenance::Broken(cause) = &self.provenance { Some(cause) } else { None }
    }

    /// Whether a trusted registry has revoked the key that signed it.
    pub fn is_revoked(&self) -> bool {
        self.signature_error().is_some_and(|cause| cause.cause() == Code::Revoked)
    }

    /// The domain that vouches for this agent, if one provably does.
    pub fn verified_domain(&self) -> Option<String> {
        Some(self.org.as_ref()?.as_ref().ok()?.domain())
    }

    /// The names of the badges earned, in the standard's order.
    pub fn badge_names(&self) -> Vec<&'static str> {
        self.badges().into_iter().map(Badge::name).collect()
    }

    #[doc(hidden)]
    pub fn badges(&self) -> Vec<Badge> {
        let is_earned = |badge: &Badge| match badge {
            Badge::Signed => self.did().is_some(),
            _ => badge.is_declared(self.persona.value()),
        };
        Badge::ALL.into_iter().filter(is_earned).collect()
    }

    /// Why the persona has its tier, in words.
    #[doc(hidden)]
    pub fn tier_reason(&self) -> String {
        match (&self.grade, self.signature_error()) {
            (Some(grade), _) => grade.reason(),
            (None, Some(cause)) => cause.message().to_owned(),
            (None, None) if provenance::claimed_key(&self.persona).is_some() => {
                "unsigned: it names a key, and nothing shows that it holds it".to_owned()
            }
            (None, None) => "unsigned".to_owned(),
        }
    }

    /// `id·fingerprint`, or the bare id without a verified key.
    #[doc(hidden)]
    pub fn friendly_id(&self) -> String {
        let id = self.persona.id();
        self.did().map_or(id.to_owned(), |did| did.friendly_id(id))
    }

    #[doc(hidden)]
    pub fn conferral(&self) -> Option<&Conferral> {
        self.grade.as_ref()?.conferral()
    }

    /// The registry that confers its tier.
    #[doc(hidden)]
    pub fn registry_name(&self) -> Option<String> {
        Some(self.conferral()?.registry().to_owned())
    }

    #[doc(hidden)]
    pub fn face(&self) -> Option<&FaceFile> {
        face::found(&self.face)
    }

    /// Why the face that the persona names could not be read.
    #[doc(hidden)]
    pub fn face_error(&self) -> Option<&Error> {
        self.face.as_ref().err()
    }

    /// Fails if the face is a picture outside the persona's folder that the user has not allowed.
    #[doc(hidden)]
    pub fn require_allowed_face(&self) -> Result<()> {
        face::require_allowed(&self.face)
    }

    /// The verdict on `org.verification`, if the persona has one.
    #[doc(hidden)]
    pub fn org(&self) -> Option<&Result<Affiliation>> {
        self.org.as_ref()
    }
}
