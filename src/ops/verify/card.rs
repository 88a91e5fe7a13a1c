//! The report on a card, on a copy of one, or on its QR code.

use std::path::Path;

use serde::{Serialize, Serializer};

use super::{Checked, Report, Request, Standing, Subject};
use crate::card::check::copy::find;
pub use crate::card::check::copy::{Change, CopyCheck, Difference, SideBySide};
use crate::card::check::{self as picture, CardCheck, Reader};
use crate::ops::keys::Identity;
use crate::ops::{Context, Input, Summary};
use crate::system::files::{self, Keep};
use crate::system::net;
use crate::{Did, Error, Profile, Result, Tier, Verdict, limits};

/// What the signed persona of a card says.
#[derive(Clone, Serialize)]
pub struct CardFacts {
    /// `card` for a file with a proof, and `copy` for a picture that was compared by its QR code.
    pub kind: &'static str,
    /// The persona's identity, verdict and tier.
    #[serde(flatten, serialize_with = "without_verdict")]
    pub summary: Summary,
    /// It passes, with nothing at all unchecked.
    pub complete: bool,
    /// The registry that makes it Mythical.
    pub registry: Option<String>,
    /// The domain that provably vouches for the agent.
    pub org: Option<String>,
    /// What a talking card says, if its key signed that. It is empty for a recording without words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub says: Option<String>,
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
    /// What the comparison found, for a copy.
    #[serde(flatten)]
    pub copy: Option<CopyCheck>,
    /// The persona, with the face that its card was drawn from.
    #[serde(skip)]
    pub profile: Box<Profile>,
}

/// What a QR code says.
#[derive(Clone, Serialize)]
#[serde(tag = "kind", rename = "qr")]
pub struct QrFacts {
    /// The file's name, or `-` for standard input.
    pub file: String,
    /// The key that the code names.
    #[serde(flatten)]
    pub key: Identity,
    /// The page that the code opens.
    pub address: Option<String>,
    /// Always false, since a QR code proves nothing.
    pub complete: bool,
}

/// The summary's verdict is on the persona alone, and the report has the one on the whole card.
fn without_verdict<S: Serializer>(summary: &Summary, serializer: S) -> Result<S::Ok, S::Error> {
    let mut fields = serde_json::json!(summary);
    crate::document::remove(&mut fields, &["verdict"]);
    fields.serialize(serializer)
}

impl Report {
    /// What the comparison found, if this is the report on a copy.
    pub fn copy(&self) -> Option<&CopyCheck> {
        if let Subject::Card(facts) = &self.subject { facts.copy.as_ref() } else { None }
    }
}

/// Writes a PNG of the copy beside the signed card, with the differences marked. Returns false, and
/// writes nothing, if the report is not on a copy. It replaces only a file that it wrote itself.
pub fn write_diff(context: &Context, input: &Input, report: &Report, out: &Path) -> Result<bool> {
    let Some(both) = report.copy().and_then(|copy| copy.side_by_side.as_ref()) else {
        return Ok(false);
    };
    files::check_output(out, input.path().as_slice())?;
    // The home also has cards on record, and those are not to be replaced.
    let labelled = |png: &[u8]| [b"diff", png].concat();
    let is_ours = |old: &[u8]| context.outputs().include(out, &labelled(old));
    files::check_replaceable(out, limits::PICTURE, "an earlier picture of differences", is_ours)
        .map_err(|refusal| refusal.with_code(crate::Code::Usage))?;
    let png = both.to_png(context.renderer()?);
    files::write(out, &png, Keep::Derived)?;
    context.outputs().remember(out, &labelled(&png));
    Ok(true)
}

pub(super) fn of_picture(
    context: &Context,
    input: &Input,
    bytes: &[u8],
    request: &Request,
) -> Result<Report> {
    let (verifier, renderer) = (context.verifier()?, context.renderer()?);
    let reader = Reader {
        verifier,
        renderer,
        face: request.face.as_ref(),
        personas: &request.personas,
        player: context.player(),
    };
    let checks = picture::check(bytes, input.base(), reader)?;
    let gravest =
        (0..checks.len()).min_by_key(|&at| checks[at].findings.rank()).unwrap_or_default();
    let report = |check| checked(context, input, check).map(|it| it.report(request));
    let mut cards = checks.into_iter().map(report).collect::<Result<Vec<_>>>()?;
    Ok(if cards.len() == 1 {
        cards.remove(0)
    } else {
        Report { cards: cards.clone(), ..cards.remove(gravest) }
    })
}

/// The report on an input that is the text of a QR code or an address. `None` for a file.
pub(super) fn of_text(
    context: &Context,
    input: &Input,
    request: &Request,
) -> Option<Result<Report>> {
    let text = input.as_text()?;
    // Any other fragment only names a part of the page.
    let has_key = !text.starts_with("https:") || text.contains("#z");
    if let Some(key) = Did::from_qr(&text).filter(|_| has_key) {
        let check =
            |key| checked(context, input, picture::check_qr_text(&text, key, context.verifier()?));
        return Some(key.and_then(check).map(|checked| checked.report(request)));
    }
    let url = net::web_url(&text)?;
    let download = || {
        let network = context.network_for(&url);
        let bytes = network.get(&url, limits::PICTURE)?;
        let (url, bytes) =
            if find::is_page(&bytes) { find::card_of_page(&network, &url)? } else { (url, bytes) };
        super::of_file(context, &Input::given(net::shown(&url), bytes, None)?, request)
    };
    Some(download())
}

fn checked(context: &Context, input: &Input, check: CardCheck) -> Result<Checked> {
    let CardCheck {
        verdict,
        profile,
        qr_key,
        address,
        copy,
        findings,
        is_compared,
        not_checked,
        says,
        ..
    } = check;
    let proved = match copy {
        Some(_) => "the signature holds, and the card in this picture is this persona's card",
        None if says.is_some() => {
            "the signature holds, the picture is this persona's card, and its key signed the sound and the words"
        }
        None => "the signature holds, and the picture is this persona's card",
    };
    let (file, signed) = (input.name(), profile.is_some());
    let complete = verdict.passes() && not_checked.is_empty();
    let (subject, standing) = match (profile, qr_key) {
        (Some(profile), _) => {
            let standing = Standing::of_profile(&profile, context)?;
            let facts = CardFacts {
                kind: if copy.is_some() { "copy" } else { "card" },
                summary: Summary::new(&file, &profile),
                complete,
                registry: profile.registry_name(),
                org: profile.verified_domain(),
                says,
                name: profile.persona().name().to_owned(),
                role: profile.persona().fields().role.clone().unwrap_or_default(),
                is_compared,
                tier_reason: profile.tier_reason(),
                copy,
                profile: Box::new(profile),
            };
            (Subject::Card(Box::new(facts)), standing)
        }
        (None, Some(key)) => {
            let standing = Standing::of_key(&key, &context.verifier()?.registries);
            let mut key = Identity::of(key);
            if verdict == Verdict::Revoked {
                key.tier = Tier::Ungraded;
            }
            (Subject::Qr(QrFacts { file, key, address, complete }), standing)
        }
        (None, None) => return Err(Error::rejected("the picture names no one")),
    };
    Ok(Checked { findings, signed, subject, standing, proved: proved.to_owned() })
}
