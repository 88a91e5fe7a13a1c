//! Proving, live, that an agent holds the key of its persona.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::common::{Speaker, confirmed, registries};
use super::read::read_one;
use crate::document::emit;
use crate::ops::{Code, Context, Input, Signer};
use crate::persona::face::Base;
use crate::persona::text_at;
use crate::text::shorten;
use crate::trust::handshake;
use crate::trust::org::WebDid;
use crate::trust::provenance::is_signed_by;
use crate::{Did, Error, Persona, Result};

/// The start of a handshake: the speaker's public key, and its signed persona if it has one.
pub fn present(
    context: &Context,
    speaker: &Speaker,
    handle: Option<&str>,
    card_url: Option<&str>,
) -> Result<Value> {
    let did = speaker.key(context)?.did();
    let mut presentation = handshake::present(&did, handle, card_url);
    if let Some(persona) = speaker.persona(context, &did)? {
        require_signed_by(&persona, &did)?;
        presentation["persona"] = persona.value().clone();
    }
    Ok(presentation)
}

fn require_signed_by(persona: &Persona, did: &Did) -> Result<()> {
    match is_signed_by(persona, did) {
        true => Ok(()),
        false => Err(Error::rejected(
            "this key did not sign the persona, or the persona has changed since",
        )
        .with_code(Code::SignatureBroken)),
    }
}

/// Something for the other side of a handshake to sign.
#[derive(Serialize)]
pub struct Challenge {
    /// 32 random bytes, as text.
    pub nonce: String,
}

/// Makes a new nonce.
pub fn challenge() -> Result<Challenge> {
    Ok(Challenge { nonce: handshake::challenge()? })
}

/// The answer to a challenge.
#[derive(Serialize)]
pub struct Response {
    /// The key's did.
    pub did: Did,
    /// The signature over the nonce, in base64.
    pub signature: String,
}

/// Signs a nonce. With `verifier`, the answer convinces only a verifier that goes by that name.
pub fn respond(
    context: &Context,
    speaker: &Speaker,
    nonce: &str,
    verifier: Option<&str>,
) -> Result<Response> {
    handshake::check_nonce(nonce)?;
    let key = speaker.key(context)?;
    Ok(Response { did: key.did(), signature: handshake::respond(&key, nonce, verifier)? })
}

/// The other side's answer, and what is required of the other side.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Answer {
    /// The nonce that was sent.
    pub nonce: String,
    /// The signature that came back.
    pub signature: String,
    /// The verifier's own name. With it, an answer that was made for anyone else fails.
    pub verifier: Option<String>,
    /// The domain or address of an organisation that must vouch for the agent.
    pub require_org: Option<String>,
    /// The name of a registry that must list the agent.
    pub require_registry: Option<String>,
}

/// Proof that the other side holds its key now.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct LiveKey {
    /// The key's did.
    pub did: Did,
    /// The persona that the key signed, if the presentation carries one.
    pub persona: Option<Signer>,
    /// The handle in the presentation. Anyone can claim any handle.
    pub claimed_handle: Option<String>,
    /// A registry of the user's that binds the persona's id, or else the handle, to this key.
    pub listed_by: Option<String>,
    /// The verifier's name that the answer is bound to.
    pub verifier: Option<String>,
    /// The result, in words.
    pub reason: String,
}

/// Checks that the key in a presentation signed the nonce and the persona, and is not revoked.
pub fn verify_response(
    context: &Context,
    presentation: &Input,
    answer: &Answer,
) -> Result<LiveKey> {
    let (presentation, registries) = (read_one(presentation)?, registries(context)?);
    let did = handshake::verify(
        &presentation,
        &answer.nonce,
        &answer.signature,
        answer.verifier.as_deref(),
    )?;
    registries.refuse_revoked(&did)?;
    let carried = presentation.get("persona").filter(|it| !it.is_null());
    let persona = carried.map(|it| signer(context, it, &did)).transpose()?;
    let claimed_handle = text_at(&presentation, "/handle").map(str::to_owned);
    let id = persona.as_ref().map(|it| &it.id).or(claimed_handle.as_ref());
    let listed_by = id.and_then(|id| registries.lister(id, &did)).map(str::to_owned);
    let refuse = |message: String| Error::rejected(message).with_code(Code::NotVouchedFor);
    if let Some(org) = &answer.require_org {
        let url = if org.contains("://") { org.clone() } else { format!("https://{org}") };
        let org = WebDid::from_url(&url)?.domain();
        if persona.as_ref().and_then(|it| it.org.as_ref()) != Some(&org) {
            return Err(refuse(format!("{org} is not confirmed to vouch for this agent")));
        }
    }
    if let Some(name) = answer
        .require_registry
        .as_ref()
        .filter(|name| !id.is_some_and(|id| registries.is_listed_by(name, id, &did)))
    {
        return Err(refuse(format!(
            "no registry of yours named '{}' lists this agent",
            shorten(name, 60)
        )));
    }
    let more = match (&persona, &claimed_handle, &listed_by) {
        (Some(Signer { org: None, .. }), _, None) => {
            " and this persona; no organisation, and no registry of yours, vouches for it"
        }
        (Some(_), ..) => " and this persona",
        (None, None, _) => "",
        (None, Some(_), None) => {
            "; the handle is only its claim, which no registry of yours confirms"
        }
        (None, Some(_), Some(_)) => ", and a registry of yours lists that key under its handle",
    };
    let (reason, verifier) =
        (format!("the holder of this key signed this nonce{more}"), answer.verifier.clone());
    confirmed(context, LiveKey { did, persona, claimed_handle, listed_by, verifier, reason })
}

fn signer(context: &Context, persona: &Value, did: &Did) -> Result<Signer> {
    let persona = Persona::parse(emit::inline(persona))
        .map_err(|cause| Error::rejected(format!("its persona is not valid: {cause}")))?;
    require_signed_by(&persona, did)?;
    let profile = context.verifier()?.verify_with_face(persona.based_at(Base::Nowhere), Ok(None));
    profile.require_verified()?;
    Signer::of(&profile).ok_or_else(|| Error::rejected("its persona is not signed"))
}
