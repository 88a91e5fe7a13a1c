//! What a team may choose to publish besides its personas: its prompts, and its receipts.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::file::Team;
use super::members::Member;
use crate::ops::statements::read::read_log;
use crate::ops::{Context, Input};
use crate::trust::history::{self, Agent};
use crate::trust::{provenance, succession};
use crate::{Diagnostic, Persona, Result};

/// The prompt to publish with this version of a member, or why it is held back.
pub(super) fn prompt<'a>(
    team: &Team,
    member: &'a Member,
    version: &Persona,
) -> Option<Result<&'a str>> {
    let definition =
        member.definition.as_ref().filter(|_| team.publishes_prompts)?.as_ref().ok()?;
    // An edit that awaits its signature is not published.
    version.prompt_pin().filter(|pin| **pin == definition.digest)?;
    Some(
        definition.to_publish().map_err(|it| {
            it.about(format_args!("the prompt of '{}' is not published", member.id()))
        }),
    )
}

/// The team's receipts, by the did of each party.
#[derive(Default)]
pub(super) struct Receipts(HashMap<String, Vec<Value>>);

impl Receipts {
    pub(super) fn read(
        context: &Context,
        team: &Team,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Self> {
        let mut by_party: HashMap<String, Vec<Value>> = HashMap::new();
        for file in &team.receipts {
            let records = read_log(&Input::File(file.clone()))
                .map_err(|it| it.with_fact("file", file.display()))?;
            let counted = history::history(records.clone(), None, &context.verifier()?.registries);
            if let Some(first) = counted.bad.first() {
                let message = format!(
                    "{}: {} of {} receipts do not count, the first because: {first}",
                    file.display(),
                    counted.bad.len(),
                    counted.total
                );
                warnings.push(
                    Diagnostic::new("", message)
                        .with_hint("`openagent receipt history` lists them"),
                );
            }
            for record in records.into_iter().flatten() {
                // Nothing else in a record is signed, and it may be a private note.
                let receipt = json!({ "receipt": record["receipt"], "sigs": record["sigs"] });
                for did in
                    ["from", "to"].into_iter().filter_map(|party| record["receipt"][party].as_str())
                {
                    by_party.entry(did.to_owned()).or_default().push(receipt.clone());
                }
            }
        }
        Ok(Self(by_party))
    }

    /// Each receipt that counts for the persona, with its other party.
    pub(super) fn of(&self, context: &Context, persona: &Persona) -> Result<Vec<(Value, String)>> {
        let provenance = (!self.0.is_empty()).then(|| provenance::verify(persona, None));
        let Some(proof) = provenance.as_ref().and_then(|it| it.verified()) else {
            return Ok(Vec::new());
        };
        let earlier = succession::earlier_keys(persona, proof.did()).unwrap_or_default();
        let keys = earlier.iter().map(|key| &key.did).chain([proof.did()]);
        let own: Vec<&Value> = keys.filter_map(|did| self.0.get(did.as_str())).flatten().collect();
        let records = own.iter().map(|&it| Some(it.clone())).collect();
        let history = history::history(
            records,
            Some(&Agent::of_persona(persona, proof)),
            &context.verifier()?.registries,
        );
        Ok(history.counted.into_iter().map(|(at, other)| (own[at].clone(), other)).collect())
    }
}
