//! Where a value breaks the standard's schema.
//!
//! Only the keywords that the schema uses are read. A general validator, with its regular
//! expressions, adds greatly to what a browser downloads to check a card.

use std::sync::LazyLock;

use serde_json::Value;

/// The one schema that serves both editors and the validator.
pub const SCHEMA: &str = include_str!("../../assets/persona.schema.json");

static RULES: LazyLock<Value> =
    LazyLock::new(|| serde_json::from_str(SCHEMA).expect("the bundled schema is JSON"));

pub(super) enum Fault<'a> {
    Type,
    Enum,
    Pattern,
    MinItems,
    MinProperties,
    Missing(&'a str),
    Unknown(&'a str),
}

pub(super) struct Breach<'a> {
    pub(super) path: Vec<String>,
    pub(super) found: &'a Value,
    /// The part of the schema that applies to `found`.
    pub(super) rule: &'a Value,
    pub(super) fault: Fault<'a>,
}

/// Whether the text is a valid id. This check stands in for the schema's only `pattern`.
pub fn is_id(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
}

pub(super) fn breaches(value: &Value) -> Vec<Breach<'_>> {
    let mut all = Vec::new();
    check(value, &RULES, &mut Vec::new(), &mut all);
    all
}

fn check<'a>(found: &'a Value, rule: &'a Value, path: &mut Vec<String>, all: &mut Vec<Breach<'a>>) {
    let breach = |fault| Breach { path: path.clone(), found, rule, fault };
    all.extend(own_faults(found, rule).into_iter().map(breach));
    let mut descend = |name: String, part, rule: &'a Value| {
        if rule.is_object() {
            path.push(name);
            check(part, rule, path, all);
            path.pop();
        }
    };
    for (index, item) in found.as_array().into_iter().flatten().enumerate() {
        descend(index.to_string(), item, &rule["items"]);
    }
    for (name, member) in found.as_object().into_iter().flatten() {
        let own = rule["properties"].get(name);
        descend(name.clone(), member, own.unwrap_or(&rule["additionalProperties"]));
    }
}

fn own_faults<'a>(found: &'a Value, rule: &'a Value) -> Vec<Fault<'a>> {
    let is_under =
        |count: usize, keyword| rule[keyword].as_u64().is_some_and(|least| (count as u64) < least);
    let is_bad_id = rule["pattern"].is_string() && found.as_str().is_some_and(|text| !is_id(text));
    let broken = [
        (!has_type(found, &rule["type"]), Fault::Type),
        (rule["enum"].as_array().is_some_and(|options| !options.contains(found)), Fault::Enum),
        (is_bad_id, Fault::Pattern),
        (found.as_array().is_some_and(|it| is_under(it.len(), "minItems")), Fault::MinItems),
        (
            found.as_object().is_some_and(|it| is_under(it.len(), "minProperties")),
            Fault::MinProperties,
        ),
    ];
    let mut faults: Vec<_> =
        broken.into_iter().filter_map(|(is_broken, fault)| is_broken.then_some(fault)).collect();
    if let Some(members) = found.as_object() {
        let required = rule["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
        faults.extend(required.filter(|name| !members.contains_key(*name)).map(Fault::Missing));
        if rule["additionalProperties"] == false {
            let unknown = members.keys().filter(|name| rule["properties"].get(name).is_none());
            faults.extend(unknown.map(|name| Fault::Unknown(name)));
        }
    }
    faults
}

fn has_type(found: &Value, wanted: &Value) -> bool {
    match wanted.as_str() {
        Some("string") => found.is_string(),
        Some("array") => found.is_array(),
        Some("object") => found.is_object(),
        Some("integer") => found.as_f64().is_some_and(|number| number.fract() == 0.0),
        _ => wanted.as_array().is_some_and(|any| any.iter().any(|one| has_type(found, one))),
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use serde_json::json;

    use super::*;

    /// A value that mostly follows `rule`, and now and then is anything else.
    fn arbitrary(rule: &Value, random: &mut fastrand::Rng) -> Value {
        let strays = json!([null, true, 3, 2.0, 2.5, "", "a-1", "a\n", "É", "fork", [], [1], {}]);
        if !rule.is_object() || random.u8(..12) == 0 {
            return random.choice(strays.as_array().unwrap()).unwrap().clone();
        }
        match rule["type"].as_str() {
            Some("array") => {
                (0..random.u8(..3)).map(|_| arbitrary(&rule["items"], random)).collect()
            }
            Some("object") => {
                let known = rule["properties"].as_object().into_iter().flatten();
                let other = (&"other".to_owned(), &rule["additionalProperties"]);
                let member = |(name, rule): (&String, _)| {
                    let is_kept = random.u8(..8) < if name == "other" { 1 } else { 7 };
                    is_kept.then(|| (name.clone(), arbitrary(rule, random)))
                };
                Value::Object(known.chain([other]).filter_map(member).collect())
            }
            _ => "remix".into(),
        }
    }

    #[test]
    fn it_finds_what_a_general_validator_finds() {
        let general = jsonschema::validator_for(&RULES).unwrap();
        let (mut random, mut seen) = (fastrand::Rng::with_seed(1), BTreeSet::new());
        for _ in 0..3000 {
            let value = arbitrary(&RULES, &mut random);
            let theirs = general.iter_errors(&value).map(|error| {
                let keyword = error.schema_path().as_str().rsplit('/').next().unwrap().to_owned();
                (error.instance_path().to_string(), keyword)
            });
            let ours = breaches(&value).into_iter().map(|Breach { path, fault, .. }| {
                let keyword = match fault {
                    Fault::Type => "type",
                    Fault::Enum => "enum",
                    Fault::Pattern => "pattern",
                    Fault::MinItems => "minItems",
                    Fault::MinProperties => "minProperties",
                    Fault::Missing(_) => "required",
                    Fault::Unknown(_) => "additionalProperties",
                };
                seen.insert(keyword);
                (path.iter().map(|name| format!("/{name}")).collect(), keyword.to_owned())
            });
            assert_eq!(BTreeSet::from_iter(ours), BTreeSet::from_iter(theirs), "{value}");
        }
        assert_eq!(seen.len(), 7);
    }
}
