//! Which tools an agent may use, and which it must not.

pub(crate) mod claude;

use serde_json::Value;

use crate::Persona;
use crate::persona::EXTENSION;
use crate::values::{is_switched_off, members, names, scalar};

const EVERY: &str = "*";
const ALLOWING_KEYS: [&str; 3] = ["allow", "allowed", "include"];
const DENYING_KEYS: [&str; 4] = ["deny", "denied", "disallowed", "exclude"];

/// The `autonomy` of an agent that may change nothing.
pub(crate) const READ_ONLY: &str = "read-only";

#[derive(Default)]
pub(crate) struct Tools {
    /// `None` if the source does not say, which differs from "no tools".
    pub(crate) allowed: Option<Vec<String>>,
    pub(crate) forbidden: Vec<String>,
    /// Tools that need a person's approval each time.
    pub(crate) asked: Vec<String>,
}

impl Tools {
    /// Reads a list of names, a map of switches, or a map of `allow` and `deny` lists.
    pub(crate) fn read(value: &Value) -> Self {
        let (mut allowed, mut forbidden) = (names(value), switched_off(value));
        let mut is_stated = !value.is_null();
        let mut take_lists = |keys: &[&str]| -> Option<Vec<String>> {
            let is_list = |key: &&&str| value[**key].is_array() || value[**key].is_string();
            let keys: Vec<&str> = keys.iter().filter(is_list).copied().collect();
            allowed.retain(|name| !keys.contains(&name.as_str()));
            (!keys.is_empty()).then(|| keys.iter().flat_map(|&key| names(&value[key])).collect())
        };
        let (allow_list, deny_list) = (take_lists(&ALLOWING_KEYS), take_lists(&DENYING_KEYS));
        forbidden.extend(deny_list.into_iter().flatten());
        // A map that only takes tools away leaves the others as they were.
        if value.is_object() && allowed.is_empty() && allow_list.is_none() {
            is_stated = forbidden.is_empty();
        }
        allowed.extend(allow_list.into_iter().flatten());
        allowed.retain(|name| !forbidden.contains(name));
        let is_closed = forbidden.iter().any(|name| name == EVERY);
        forbidden.retain(|name| name != EVERY);
        let is_open = !is_closed && allowed.iter().any(|name| name == EVERY);
        let allowed = (is_closed || is_stated && !is_open).then_some(allowed);
        Self { allowed, forbidden, asked: Vec::new() }
    }

    /// A persona's tools. Reads the raw value, since the typed fields drop a map of on/off
    /// switches.
    pub(crate) fn of(persona: &Persona) -> Self {
        let capabilities = capabilities(persona);
        let mut tools = Self::read(&capabilities["tools"]);
        tools.forbidden.extend(names(&capabilities["forbidden_tools"]));
        tools.asked = names(&capabilities["approvals"]);
        // In most formats an agent has only the tools that it is given.
        let is_imported = persona.value()["ext"][EXTENSION].get("imported").is_some();
        let is_unstated = capabilities["tools"].is_null() && capabilities["tool_access"].is_null();
        if is_imported && is_unstated || tools.forbidden.iter().any(|name| name == EVERY) {
            tools.allowed.get_or_insert_default();
        }
        tools
    }

    pub(crate) fn are_limited(&self, persona: &Persona) -> bool {
        self.allowed.is_some()
            || !self.forbidden.is_empty()
            || !self.asked.is_empty()
            || must_change_nothing(persona)
    }

    /// Whether the persona states a limit explicitly. If the source said nothing about tools, we
    /// assume that the agent has none, but that assumption is not a stated limit.
    pub(crate) fn are_stated(persona: &Persona) -> bool {
        let mut tools = Self::of(persona);
        tools.allowed.take_if(|_| capabilities(persona)["tools"].is_null());
        tools.are_limited(persona)
    }

    /// Narrows the tools by OpenCode 2's `permissions`, a list of `{action, resource, effect}`. An
    /// entry that we do not understand counts as a denial.
    pub(crate) fn apply_permission_list(&mut self, permissions: &Value) {
        let Some(entries) = permissions.as_array() else {
            return self.apply_permissions(permissions);
        };
        let parts = |entry: &Value| {
            ["action", "resource"].map(|key| scalar(&entry[key]).unwrap_or(EVERY.into()))
        };
        let rules: Vec<(String, Value)> = entries
            .iter()
            .map(|entry| {
                let [tool, pattern] = parts(entry);
                (tool, serde_json::json!({ pattern: entry["effect"] }))
            })
            .collect();
        self.apply_rules(rules.iter().map(|(tool, rule)| (tool.as_str(), rule)));
    }

    /// Narrows the tools by OpenCode's `permission`, in which a later entry wins. A value that we
    /// do not understand counts as a denial.
    pub(crate) fn apply_permissions(&mut self, permission: &Value) {
        self.apply_rules(rules(permission).into_iter());
    }

    fn apply_rules<'a>(&mut self, tools: impl Iterator<Item = (&'a str, &'a Value)>) {
        let mut is_closed = false;
        for (tool, rule) in tools {
            let mut is_usable = true;
            for (pattern, action) in rules(rule) {
                let name =
                    if pattern == EVERY { tool.to_owned() } else { format!("{tool}({pattern})") };
                if *action == "ask" {
                    self.asked.push(name);
                } else if *action == "allow" || *action == true {
                    is_usable &= !is_closed || pattern == EVERY;
                } else if tool == EVERY {
                    (self.allowed, is_closed) = (Some(Vec::new()), true);
                } else {
                    is_usable &= pattern != EVERY;
                    self.forbidden.push(name);
                }
            }
            if is_closed && is_usable && tool != EVERY {
                self.allowed.get_or_insert_default().push(tool.to_owned());
            }
        }
    }
}

/// Whether a setting that we do not read may limit the agent, going by its name.
pub(crate) fn may_be_a_limit(key: &str) -> bool {
    const WORDS: &str = "allow approv blacklist blocked confirm denied deny forbid guard permission \
        polic readonly restrict sandbox whitelist";
    let key = key.to_lowercase().replace(['-', '_'], "");
    WORDS.split(' ').any(|word| key.contains(word))
}

/// The names of the members that are switched off.
pub(crate) fn switched_off(value: &Value) -> Vec<String> {
    let off = members(value).into_iter().filter(|(_, member)| is_switched_off(member));
    let name = |(key, member): (Option<&str>, &Value)| {
        key.map(str::to_owned).or_else(|| scalar(&member["name"]).or_else(|| scalar(&member["id"])))
    };
    off.filter_map(name).collect()
}

/// The entries of a permission map. A single value, such as `"deny"`, applies to `*`.
fn rules(value: &Value) -> Vec<(&str, &Value)> {
    match value {
        Value::Null => Vec::new(),
        Value::Object(map) => map.iter().map(|(name, rule)| (name.as_str(), rule)).collect(),
        rule => vec![(EVERY, rule)],
    }
}

pub(crate) fn capabilities(persona: &Persona) -> &Value {
    &persona.value()["ext"][EXTENSION]["capabilities"]
}

/// Whether the agent is read-only, or relied on a guard, such as a sandbox, that exports lose.
pub(crate) fn must_change_nothing(persona: &Persona) -> bool {
    let capabilities = capabilities(persona);
    capabilities["autonomy"] == READ_ONLY || !names(&capabilities["other_limits"]).is_empty()
}
