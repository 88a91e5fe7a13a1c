//! The one place that turns the findings of a check into a verdict.

use serde::Serialize;

use crate::{Diagnostic, Error, Result};

/// The result of verifying a persona or a card. Only `Verified` and `Matches` pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Verdict {
    /// The signature holds, and all that the file shows or plays is genuine.
    Verified,
    /// The signature holds, and some of what the file shows or plays could not be checked.
    PartlyVerified,
    /// A valid persona that no one has signed.
    Unsigned,
    /// The reader cannot confirm something: a claim on the card, or that the key is not revoked.
    Unconfirmed,
    /// A picture with no proof. Its QR code names a key, which anyone can copy.
    QrOnly,
    /// The signature does not hold.
    Broken,
    /// The persona in the card is genuine, and the picture is not its card.
    Forged,
    /// The file is no valid persona, or could not be read.
    Invalid,
    /// A registry that the reader trusts has revoked the key.
    Revoked,
    /// The picture is a copy with no proof, and the card in it is the signed persona's card.
    Matches,
    /// The picture is a copy with no proof, and the card in it is not the signed persona's card.
    /// Or an agent's file has changed since it was signed.
    Differs,
    /// The copy of a card or the agent's file is genuine, and the agent's key has since signed another.
    Outdated,
    /// The card or the agent's file is genuine, and the agent's team has retired the agent.
    Retired,
}

impl Verdict {
    /// Whether the file can be believed. `openagent verify` exits 0 exactly when this is true.
    pub fn passes(self) -> bool {
        matches!(self, Self::Verified | Self::Matches)
    }
}

/// A kind of thing that a check can find, from the gravest to the slightest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Finding {
    Revoked,
    Broken,
    Forged,
    Differs,
    Retired,
    Outdated,
    Unsigned,
    QrOnly,
    /// A claim on the card, or a registry's answer, that the reader could not confirm.
    Unconfirmed,
    /// A part that the file shows or plays was not checked, such as a video's sound.
    ShownUnchecked,
    /// The file is a copy of a card, so what lies around the card was not checked.
    Copy,
    /// A part that the file does not show was not checked, such as a face that is not at hand.
    UnshownUnchecked,
}

/// The findings of one check. Each comes with an error that gives its cause and its fix.
#[derive(Clone, Debug, Default)]
pub struct Findings(Vec<(Finding, Error)>);

pub struct Judgement {
    pub verdict: Verdict,
    /// The finding that decided the verdict. `None` only if it passes.
    pub fault: Option<Error>,
    pub not_checked: Vec<Diagnostic>,
}

impl Findings {
    pub fn add(&mut self, finding: Finding, cause: Error) {
        self.0.push((finding, cause));
    }

    pub fn extend(&mut self, more: impl IntoIterator<Item = (Finding, Error)>) {
        self.0.extend(more);
    }

    /// The lower, the graver. It is highest when nothing was found.
    pub fn rank(&self) -> usize {
        self.0.iter().map(|(finding, _)| *finding as usize).min().unwrap_or(usize::MAX)
    }

    /// The gravest finding decides. With `strict`, nothing at all may be unchecked.
    pub fn judge(&self, strict: bool) -> Judgement {
        let gravest = self.0.iter().min_by_key(|(finding, _)| *finding);
        let verdict = match gravest.map(|(finding, _)| finding) {
            Some(Finding::Revoked) => Verdict::Revoked,
            Some(Finding::Broken) => Verdict::Broken,
            Some(Finding::Forged) => Verdict::Forged,
            Some(Finding::Differs) => Verdict::Differs,
            Some(Finding::Retired) => Verdict::Retired,
            Some(Finding::Outdated) => Verdict::Outdated,
            Some(Finding::Unsigned) => Verdict::Unsigned,
            Some(Finding::QrOnly) => Verdict::QrOnly,
            Some(Finding::Unconfirmed) => Verdict::Unconfirmed,
            Some(Finding::ShownUnchecked) => Verdict::PartlyVerified,
            Some(Finding::Copy | Finding::UnshownUnchecked) if strict => Verdict::PartlyVerified,
            Some(Finding::Copy) => Verdict::Matches,
            Some(Finding::UnshownUnchecked) | None => Verdict::Verified,
        };
        let unchecked = self.0.iter().filter(|(finding, _)| *finding >= Finding::Unconfirmed);
        Judgement {
            verdict,
            fault: gravest.filter(|_| !verdict.passes()).map(|(_, cause)| match cause.hint() {
                Some(_) => cause.clone(),
                None => cause
                    .clone()
                    .with_hint("do not rely on it; ask the agent's owner for the genuine file"),
            }),
            not_checked: unchecked.map(|(_, cause)| cause.clone().into()).collect(),
        }
    }
}

impl Judgement {
    /// Fails with the fault, unless the verdict passes.
    pub fn require_pass(self) -> Result<()> {
        self.fault.map_or(Ok(()), Err)
    }
}
