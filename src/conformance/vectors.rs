//! Portable vectors for what the standard's suite leaves out: signed bytes, dids, tiers, signatures.

use serde_json::{Value, json};

use super::{CaseResult, Tool};
use crate::document::Document;
use crate::profile::Verifier;
use crate::system::encoding;
use crate::system::net::Network;
use crate::trust::provenance::signed_text;
use crate::trust::registry::Registries;
use crate::{Error, Persona, Result, SecretKey, Tier};

/// The kinds of vector, in the order that they run.
pub const GROUPS: [&str; 3] = ["canonical", "identity", "signatures"];

const FILES: [&[u8]; 3] = [
    include_bytes!("../../conformance/vectors/canonical.json"),
    include_bytes!("../../conformance/vectors/identity.json"),
    include_bytes!("../../conformance/vectors/signatures.json"),
];
const OURS: [fn(&Value) -> Result<Value>; 3] = [canonical, identity, signature];
/// The keys of a vector that a tool is given, and those that it must answer with.
const GIVEN: [&str; 2] = ["yaml", "seed_hex"];
const ASKED: [&str; 9] = [
    "canonical",
    "public_pem",
    "did",
    "fingerprint",
    "tier",
    "verifies",
    "completeness",
    "badges",
    "signature",
];

/// Runs every vector, or only the one named, on `tool` or else on ourselves.
pub(crate) fn run(only: Option<&str>, tool: Option<&Tool>) -> Result<Vec<CaseResult>> {
    let mut outcomes = Vec::new();
    for ((group, bytes), ours) in GROUPS.into_iter().zip(FILES).zip(OURS) {
        for vector in encoding::json::<Vec<Value>>(bytes)? {
            let name = vector["name"].as_str().or(vector["did"].as_str()).unwrap_or_default();
            if only.is_some_and(|only| only != name) {
                continue;
            }
            let mut given = json!({ "group": group });
            for key in GIVEN.into_iter().filter(|key| vector.get(key).is_some()) {
                given[key] = vector[key].clone();
            }
            let problems = match tool {
                None => judge(&vector, ours(&given).map_err(|error| error.to_string())),
                Some(tool) => ask(tool, &given, &vector)?,
            };
            outcomes.push(CaseResult::new(name, group, &given, problems));
        }
    }
    Ok(outcomes)
}

fn ask(tool: &Tool, given: &Value, vector: &Value) -> Result<Vec<String>> {
    let finished = tool.run("vector.json", &given.to_string())?;
    Ok(match encoding::json(&finished.stdout) {
        _ if !finished.success => judge(vector, Err(finished.complaint())),
        Ok(answer) => judge(vector, Ok(answer)),
        Err(_) => vec!["it exited 0, and printed no JSON".to_owned()],
    })
}

/// What is wrong with an answer, or with a refusal.
fn judge(vector: &Value, answer: Result<Value, String>) -> Vec<String> {
    let is_set = |flag: &str| vector[flag] == true;
    match answer {
        Err(_) if is_set("error") || is_set("may_refuse") => Vec::new(),
        Err(complaint) => vec![format!("it was refused: {complaint}")],
        Ok(_) if is_set("may_accept") => Vec::new(),
        Ok(_) if is_set("error") => vec!["expected a refusal, and it was accepted".to_owned()],
        Ok(answer) => (ASKED.into_iter())
            .filter(|key| vector.get(key).is_some_and(|expected| *expected != answer[key]))
            .map(|key| format!("{key} is {}, not {}", answer[key], vector[key]))
            .collect(),
    }
}

fn source(vector: &Value) -> &[u8] {
    vector["yaml"].as_str().unwrap_or_default().as_bytes()
}

fn canonical(vector: &Value) -> Result<Value> {
    Ok(json!({ "canonical": signed_text(Document::parse(source(vector))?.value()) }))
}

fn key(vector: &Value) -> Result<SecretKey> {
    let mut seed = [0; 32];
    hex::decode_to_slice(vector["seed_hex"].as_str().unwrap_or_default(), &mut seed)
        .map_err(|_| Error::syntax("seed_hex is not 32 bytes of hex"))?;
    Ok(SecretKey::from_seed(&seed))
}

fn identity(vector: &Value) -> Result<Value> {
    let did = key(vector)?.did();
    Ok(json!({
        "public_pem": did.pem(), "did": did, "fingerprint": did.fingerprint(),
        "tier": Tier::rolled_by(&did),
    }))
}

fn signature(vector: &Value) -> Result<Value> {
    let verifier = Verifier::new(Registries::default(), Network::offline(), Default::default());
    let profile = verifier.verify(Persona::parse(source(vector))?);
    let persona = profile.persona();
    let mut found = json!({
        "verifies": profile.did().is_some(), "did": profile.did(), "tier": profile.tier(),
        "completeness": persona.completeness(), "badges": profile.badge_names(),
    });
    if vector.get("seed_hex").is_some() {
        found["signature"] = key(vector)?.sign(signed_text(persona.value())).into();
    }
    Ok(found)
}
