//! Faults that show only when personas are seen together.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::checks::{Check, Topic, fix};
use crate::Persona;
use crate::ops::{Code, Inputs};
use crate::text::shorten;
use crate::trust::provenance::claimed_key;

const MOST_NAMED: usize = 3;

/// The keys and ids of several personas, by which a check notices that two of them share one.
#[derive(Default)]
pub struct Fleet {
    /// For each did, the ids that name it, each with its first file.
    by_key: HashMap<String, BTreeMap<String, String>>,
    files_by_id: HashMap<String, Vec<String>>,
}

impl Fleet {
    /// Notes each file's id and key. Standard input can be read only once, and is left out.
    pub fn survey(inputs: &Inputs) -> Self {
        let mut fleet = Self::default();
        if inputs.all.len() < 2 {
            return fleet;
        }
        let mut seen = HashSet::new();
        for input in &inputs.all {
            let Some(path) = input.path().and_then(|path| path.canonicalize().ok()) else {
                continue;
            };
            let (true, Ok(persona)) = (seen.insert(path), input.persona()) else { continue };
            let id = persona.id().to_owned();
            if let Some(did) = key_of(&persona) {
                fleet.by_key.entry(did).or_default().entry(id.clone()).or_insert(input.name());
            }
            fleet.files_by_id.entry(id).or_default().push(input.name());
        }
        fleet
    }

    pub(super) fn shared_key(&self, persona: &Persona) -> Option<Check> {
        let holders = self.by_key.get(&key_of(persona)?)?;
        let others = holders.iter().filter(|(id, _)| *id != persona.id()).map(|(_, file)| file);
        let total = holders.len() - usize::from(holders.contains_key(persona.id()));
        let detail = format!("one key, so one did and tier, with {}", list(others, total)?);
        let mend = fix("let one keep it, and give each other an identity of its own");
        Some(Topic("shared-key", "Shared key").warn(detail, vec![mend.with_code(Code::SharedKey)]))
    }

    pub(super) fn shared_id(&self, persona: &Persona, file: &str) -> Option<Check> {
        let files = self.files_by_id.get(persona.id())?;
        let others = list(files.iter().filter(|other| *other != file), files.len() - 1)?;
        let detail = format!("'{}' is also the id of {others}", shorten(persona.id(), 60));
        let mend = fix("change one id: cards and new keys are named after it");
        Some(Topic("shared-id", "Shared id").warn(detail, vec![mend]))
    }
}

/// The key that is named counts even when the signature is broken, as in an edited copy.
fn key_of(persona: &Persona) -> Option<String> {
    Some(claimed_key(persona)?.ok()?.to_string())
}

/// The first few of `total` files, unless there are none.
fn list<'a>(files: impl Iterator<Item = &'a String>, total: usize) -> Option<String> {
    let named = files.take(MOST_NAMED).map(String::as_str).collect::<Vec<_>>().join(", ");
    match total {
        0 => None,
        1..=MOST_NAMED => Some(named),
        _ => Some(format!("{named} and {} more", total - MOST_NAMED)),
    }
}
