//! An organisation's document, its attestations, and checking one.

use std::path::PathBuf;

use serde::Serialize;
use serde_json::{Value, json};

use super::signing::{self, Changes, Reuse, Signer, Signing};
use super::{Code, Context, Input, Outcome, shown, signed_copy};
use crate::bytes::sha256_hex;
use crate::system::encoding;
use crate::system::files::{self, Keep, Locked};
pub use crate::trust::org::OrgDocument;
use crate::trust::org::{Attestation, WebDid};
use crate::trust::provenance;
use crate::{Diagnostic, Did, Error, Persona, Result, SecretKey, document, limits, text};

/// The organisation's document to write, or to add a key to.
pub struct InitRequest {
    /// The organisation's address.
    pub url: String,
    /// The organisation's name.
    pub name: String,
    /// The public key that will vouch for its agents.
    pub key: Did,
    /// Where the key was read from.
    pub key_file: PathBuf,
    /// By default, the first of `org-1`, `org-2`… that is free.
    pub key_id: Option<String>,
    /// The file to write. Without one, only the report holds the document.
    pub out: Option<PathBuf>,
    /// Start afresh, dropping whatever `out` holds.
    pub force: bool,
}

/// The organisation's document.
pub struct InitReport {
    /// The document, which serializes as it is to be published.
    pub document: OrgDocument,
    /// Where the document is to be published.
    pub url: String,
    /// The ids of the keys that it lists.
    pub key_ids: Vec<String>,
}

/// Makes the document. If `out` already holds this organisation's, the key is added to it.
pub fn init(context: &Context, request: &InitRequest) -> Result<InitReport> {
    let org = WebDid::from_url(&request.url)?;
    let mut earlier = None;
    let _lock = request.out.as_deref().map(Locked::new);
    if let Some(out) = &request.out {
        files::check_output(out, &[&request.key_file])?;
        let own = |bytes: &[u8]| {
            encoding::json::<OrgDocument>(bytes).ok().filter(|old| old.did == org.as_str())
        };
        if !request.force {
            let what = "this organisation's document";
            files::check_replaceable(out, limits::CONFIG, what, |bytes| own(bytes).is_some())?;
            earlier = files::read(out, limits::CONFIG).ok().and_then(|bytes| own(&bytes));
        }
    }
    let (key, key_id) = (Some(&request.key), request.key_id.as_deref());
    let document = describe(earlier, &org, (&request.name, &request.url), key, key_id)?;
    if let Some(out) = &request.out {
        files::write(out, (text::pretty_json(&document) + "\n").as_bytes(), Keep::Durable)?;
    }
    // An attestation only reads better for it, so a home that cannot be written is no failure.
    let _ = name_file(context, &org).and_then(|file| {
        files::create_private_folder(files::folder_of(&file))?;
        files::write(&file, request.name.as_bytes(), Keep::Derived)
    });
    Ok(InitReport { url: org.document_url().into(), key_ids: document.key_ids(), document })
}

/// An organisation's document with this name, address and key, and the keys of an `earlier` one.
pub(super) fn describe(
    earlier: Option<OrgDocument>,
    org: &WebDid,
    (name, url): (&str, &str),
    key: Option<&Did>,
    key_id: Option<&str>,
) -> Result<OrgDocument> {
    let mut document = earlier.unwrap_or_else(|| OrgDocument::new(org));
    (document.did, document.name, document.url) =
        (org.as_str().into(), Some(name.into()), Some(url.into()));
    key.map_or(Ok(()), |key| document.add_key(key, key_id)).map(|()| document)
}

/// Where the home keeps the name that [`init`] was given, for [`attest`] to put into personas.
fn name_file(context: &Context, org: &WebDid) -> Result<PathBuf> {
    Ok(context.environment().home()?.join("org-names").join(&sha256_hex(org.as_str())[..32]))
}

fn name_of(context: &Context, org: &WebDid) -> Option<String> {
    let name = name_file(context, org).and_then(|file| files::read(&file, limits::CONFIG));
    encoding::text(&name.ok()?).ok()
}

/// An organisation, by its https URL or by its `did:web`.
pub enum OrgName {
    /// By its address.
    Url(String),
    /// By its `did:web`.
    Did(String),
}

/// How an organisation vouches for an agent.
pub struct AttestRequest {
    /// The organisation.
    pub org: OrgName,
    /// For a persona that names no organisation. By default, the name that [`init`] was given.
    pub name: Option<String>,
    /// The organisation's private key.
    pub key: SecretKey,
    /// The key's id in the organisation's document.
    pub key_id: Option<String>,
    /// The did to vouch for, if the persona is not signed yet.
    pub agent: Option<String>,
    /// The time to state, in RFC 3339. The default is now.
    pub issued_at: Option<String>,
    /// Where to write the persona, leaving the original as it is.
    pub out: Option<PathBuf>,
    /// Lets `out` replace a file that is not an earlier signed copy.
    pub force: bool,
}

/// An attestation that was written.
#[derive(Serialize)]
pub struct AttestReport {
    /// The file's name, or `-` for standard input.
    pub file: String,
    /// The organisation's `did:web`.
    pub did: String,
    /// The agent's did.
    pub agent: Did,
    /// Whether the agent's own signature was renewed, without which the attestation does not count.
    pub signed: bool,
    /// The organisation's domain, as a card shows it.
    #[serde(skip)]
    pub domain: String,
}

/// Writes the organisation's attestation into a persona, and signs the persona again if its key is held.
pub fn attest(
    context: &Context,
    input: &Input,
    request: &AttestRequest,
) -> Result<Outcome<AttestReport>> {
    attest_as(context, input, request, None)
}

/// With `agents_key`, that key signs the persona again, in place of the one on record for its file.
pub(super) fn attest_as(
    context: &Context,
    input: &Input,
    request: &AttestRequest,
    agents_key: Option<signing::StoredKey>,
) -> Result<Outcome<AttestReport>> {
    let org = match &request.org {
        OrgName::Url(url) => WebDid::from_url(url)?,
        OrgName::Did(did) => WebDid::parse(did)?,
    };
    let persona = input.persona_to_publish()?;
    let path = input.path().ok_or_else(|| Error::usage("an attestation is written into a file"))?;
    let (file, copy) = (Some(path), request.out.as_deref());
    if let Some(copy) = copy {
        signed_copy::check(context, &persona, file, copy, request.force)?;
        if !request.force {
            signed_copy::check_replaceable(context, file, copy, &persona, false)?;
        }
    }
    let face = context.local_face(&persona);
    let provenance = provenance::verify_with(&persona, &face);
    let agent = match &request.agent {
        Some(did) => Did::parse(did)?,
        None => provenance.require()?.did().clone(),
    };
    if let Some(Ok(own)) = provenance::claimed_key(&persona)
        && own != agent
    {
        return Err(Error::usage(format!(
            "the agent named is not this persona's key, which is {own}"
        ))
        .with_hint("such an attestation would never verify"));
    }
    signing::refuse_revoked(context, &agent)?;
    let name = request.name.clone().or_else(|| name_of(context, &org)).unwrap_or(org.domain());
    let (key_id, issued_at) = (request.key_id.clone(), request.issued_at.clone());
    let block = Attestation::sign(&org, &agent, &request.key, key_id, issued_at)?;
    let attested = persona.rewritten(&with_attestation(&persona, &name, &block))?;

    // The agent's signature covers the attestation. It is renewed only if nothing else had changed.
    let signer = &agents_key.map_or(Signer::Own(Reuse::SameContent), Signer::Given);
    let changes = &Changes::default();
    let signing = Signing { persona: &attested, file, copy, face: &face, signer, changes };
    let renewed = match provenance.verified().map(|_| signing.sign(context)) {
        // One command settles that, which is better than leaving the persona broken.
        Some(Err(refusal)) if refusal.cause() == Code::KeyNotForThisFile => return Err(refusal),
        renewed => renewed.and_then(Result::ok),
    };
    let signed = renewed.is_some();
    let bytes = renewed.as_ref().map_or(&attested, |renewed| &renewed.persona).to_bytes();
    match copy {
        Some(copy) => {
            files::write(copy, &bytes, Keep::Durable)?;
            context.outputs().remember(copy, &bytes);
        }
        None => files::replace(path, &persona.to_bytes(), &bytes)?,
    }
    renewed.iter().try_for_each(|renewed| signing.record(context, renewed))?;
    let file = shown(copy.unwrap_or(path));
    let unsigned = (!signed).then(|| {
        Diagnostic::new("", "the attestation counts once the agent has signed the persona with it")
            .with_code(Code::AwaitsAgentSignature)
            .with_fact("file", &file)
            .with_hint("the holder of the agent's key mints it again")
    });
    let (did, domain) = (org.as_str().to_owned(), org.domain());
    Ok(Outcome::new(AttestReport { file, did, agent, signed, domain }, unsigned))
}

fn with_attestation(persona: &Persona, name: &str, block: &Attestation) -> Value {
    let mut value = persona.value().clone();
    if value.get("org").is_none() {
        value["org"] = json!({ "name": name });
    }
    document::set(&mut value, &["org", "verification"], json!(block));
    value
}

/// Whether an organisation vouches for an agent.
#[derive(Serialize)]
pub struct VerifyReport {
    /// The file's name, or `-` for standard input.
    pub file: String,
    /// Whether every link of the chain holds.
    pub verified: bool,
    /// The result, in words.
    pub reason: String,
    /// Who vouches, if someone does.
    #[serde(flatten)]
    pub proof: Option<Vouched>,
}

/// An attestation that holds.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Vouched {
    /// The organisation.
    pub org: PublishedOrg,
    /// The agent's did.
    pub agent: Option<Did>,
    /// The key's id in the organisation's document.
    pub key_id: String,
    /// The organisation's domain, as a card shows it.
    pub domain: String,
    /// Whether the persona gives the organisation the name that it gives itself.
    pub name_matches: bool,
}

/// An organisation, as its own document describes it.
#[derive(Serialize)]
pub struct PublishedOrg {
    /// Its `did:web`.
    pub did: String,
    /// The name that it gives itself.
    pub name: Option<String>,
    /// The address that it gives.
    pub url: Option<String>,
}

/// Fetches the organisation's document, and checks the persona's attestation against it.
pub fn verify(context: &Context, input: &Input) -> Result<VerifyReport> {
    let (profile, file) = (context.verifier()?.verify(input.persona()?), input.name());
    let refused = |reason: String| {
        Ok(VerifyReport { file: file.clone(), verified: false, reason, proof: None })
    };
    let affiliation = match profile.org() {
        Some(Ok(affiliation)) => affiliation,
        Some(Err(cause)) => return refused(cause.to_string()),
        None => {
            return refused(
                "the persona has no org.verification, so its org is self-declared".into(),
            );
        }
    };
    if let Err(doubt) = profile.require_verified() {
        return refused(doubt.to_string());
    }
    let (OrgDocument { did, name, url, .. }, domain) =
        (affiliation.document().clone(), affiliation.domain());
    let reason = format!("{domain} vouches for {}", profile.friendly_id());
    let proof = Vouched {
        name_matches: name == profile.persona().fields().org.name,
        org: PublishedOrg { did, name, url },
        agent: profile.did().cloned(),
        key_id: affiliation.key_id().to_owned(),
        domain,
    };
    Ok(VerifyReport { file, verified: true, reason, proof: Some(proof) })
}
