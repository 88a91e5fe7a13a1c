//! The report on a card picture.

use serde::{Serialize, Serializer};

use super::{Checked, FaceFile, Standing, Subject};
use crate::card::check::{self as picture, CardCheck};
use crate::ops::keys::Identity;
use crate::ops::{Context, Input, Summary};
use crate::{Did, Error, Result, Tier, Verdict};

/// What the proof in a card says.
#[derive(Serialize)]
#[serde(tag = "kind", rename = "card")]
pub struct CardFacts {
    /// The persona's identity, verdict and tier.
    #[serde(flatten, serialize_with = "without_verdict")]
    pub summary: Summary,
    /// It passes, with nothing at all unchecked.
    pub complete: bool,
    /// The registry that makes it Mythical.
    pub registry: Option<String>,
    /// The domain that provably vouches for the agent.
    pub org: Option<String>,
    /// The agent's name.
    #[serde(skip)]
    pub name: String,
    /// The agent's role.
    #[serde(skip)]
    pub role: String,
    /// Why the persona has its tier.
    #[serde(skip)]
    pub tier_reason: String,
    /// Whether the picture was compared with a fresh render.
    #[serde(skip)]
    pub is_compared: bool,
}

/// What a QR code says.
#[derive(Serialize)]
#[serde(tag = "kind", rename = "qr")]
pub struct QrFacts {
    /// The file's name, or `-` for standard input.
    pub file: String,
    /// The key that the code names.
    #[serde(flatten)]
    pub key: Identity,
    /// Always false, since a QR code proves nothing.
    pub complete: bool,
}

/// The summary's verdict is on the persona alone, and the report has the one on the whole card.
fn without_verdict<S: Serializer>(summary: &Summary, serializer: S) -> Result<S::Ok, S::Error> {
    let mut fields = serde_json::json!(summary);
    crate::document::remove(&mut fields, &["verdict"]);
    fields.serialize(serializer)
}

pub(super) fn check(
    context: &Context,
    input: &Input,
    bytes: &[u8],
    face: Option<&FaceFile>,
) -> Result<Checked> {
    let (verifier, renderer) = (context.verifier()?, context.renderer()?);
    checked(context, input, picture::check(bytes, input.base(), face, verifier, renderer)?)
}

/// For the text of a QR code.
pub(super) fn check_key(context: &Context, input: &Input, key: Did) -> Result<Checked> {
    checked(context, input, picture::qr_only(key, context.verifier()?))
}

fn checked(context: &Context, input: &Input, check: CardCheck) -> Result<Checked> {
    let CardCheck { verdict, profile, qr_key, findings, is_compared, not_checked, .. } = check;
    let (file, signed) = (input.name(), profile.is_some());
    let complete = verdict.passes() && not_checked.is_empty();
    let (subject, standing) = match (profile, qr_key) {
        (Some(profile), _) => {
            let facts = CardFacts {
                summary: Summary::new(&file, &profile),
                complete,
                registry: profile.registry_name(),
                org: profile.verified_domain(),
                name: profile.persona().name().to_owned(),
                role: profile.persona().fields().role.clone().unwrap_or_default(),
                is_compared,
                tier_reason: profile.tier_reason(),
            };
            (Subject::Card(facts), Standing::of_profile(&profile, context)?)
        }
        (None, Some(key)) => {
            let standing = Standing::of_key(&key, &context.verifier()?.registries);
            let mut key = Identity::of(key);
            if verdict == Verdict::Revoked {
                key.tier = Tier::Ungraded;
            }
            (Subject::Qr(QrFacts { file, key, complete }), standing)
        }
        (None, None) => return Err(Error::rejected("the picture names no one")),
    };
    let proved = "the signature holds, and the picture is this persona's card".to_owned();
    Ok(Checked { findings, signed, subject, standing, proved })
}
