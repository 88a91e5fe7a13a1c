//! The report on an A2A AgentCard.

use serde::Serialize;
use serde_json::Value;

use super::{Checked, Standing, Subject};
use crate::ops::{Code, Context};
use crate::profile::findings_on_key;
use crate::profile::verdict::{Finding, Findings};
use crate::trust::agent_card::{self, Proof, Signed};
use crate::{Did, Error, Result};

/// What an A2A AgentCard says.
#[derive(Clone, Serialize)]
#[serde(tag = "kind", rename = "a2a")]
pub struct AgentCardFacts {
    /// The file's name, or `-` for standard input.
    pub file: String,
    /// The key whose signature holds.
    pub did: Option<Did>,
    /// The persona's id, as the signer states it.
    pub id: Option<String>,
    /// The path of each field that the signature does not cover.
    pub uncovered: Vec<String>,
    /// The agent's name, as the AgentCard gives it.
    #[serde(skip)]
    pub name: Option<String>,
}

pub(super) fn check(context: &Context, file: String, card: &Value) -> Result<Checked> {
    let name = card["name"].as_str().map(str::to_owned);
    let mut facts = AgentCardFacts { file, did: None, id: None, uncovered: Vec::new(), name };
    let (mut findings, mut standing) = (Findings::default(), Standing::default());
    let signature = agent_card::check(card);
    let signed = !matches!(signature, Signed::No);
    match signature {
        Signed::Verified(Proof { did, id, coverage }) => {
            let registries = &context.verifier()?.registries;
            findings.extend(findings_on_key(&did, registries));
            findings.extend(coverage.uncovered.iter().map(|path| uncovered(path)));
            standing = Standing::of_key(&did, registries);
            let listed = id.as_ref().filter(|_| standing.revoked_by.is_none());
            standing.listed_by = listed.and_then(|id| registries.lister(id, &did)).map(Into::into);
            facts = AgentCardFacts { did: Some(did), id, uncovered: coverage.uncovered, ..facts };
        }
        Signed::Broken(fault) => findings.add(Finding::Broken, fault),
        Signed::ByOthers => findings.add(
            Finding::Unconfirmed,
            Error::rejected("no signature on this AgentCard is by a did:key")
                .with_hint("check it with an A2A SDK, and a key from its owner"),
        ),
        Signed::No => findings.add(
            Finding::Unsigned,
            Error::rejected("an AgentCard with no signature; anyone may have written it")
                .with_hint("ask its owner for a signed one"),
        ),
    }
    let proved = "a signed AgentCard, unchanged since".to_owned();
    Ok(Checked { findings, signed, subject: Subject::AgentCard(facts), standing, proved })
}

fn uncovered(path: &str) -> (Finding, Error) {
    let part = Error::rejected(format!("{path}, which the signature does not cover"))
        .with_code(Code::NotCovered)
        .with_hint("ask its owner for an AgentCard without that field");
    // Another party's signature says nothing about the agent, and `export` keeps such signatures.
    let is_content = !path.starts_with("signatures[");
    (if is_content { Finding::ShownUnchecked } else { Finding::UnshownUnchecked }, part)
}
