//! The words of a prompt that may name another agent.

/// The starts of the words with which a prompt sends its agent to a teammate.
const CUES: [&str; 12] = [
    "ask",
    "collaborat",
    "consult",
    "coordinat",
    "delegat",
    "escalat",
    "hand",
    "partner",
    "support",
    "guide",
    "help",
    "work",
];
/// How many words after a cue may be the teammate's id, as in "hand it over to the planner".
const REACH: usize = 5;

/// Each word that is written as an id is (`security-auditor`, `@planner`, or in backticks), or that
/// closely follows a cue such as "collaborate". A plain word alone is too often only a word.
pub(super) fn in_prompt(prompt: &str) -> impl Iterator<Item = String> {
    prompt.lines().flat_map(|line| {
        let mut since_cue = usize::MAX;
        line.split([' ', ',', '/', '(', ')']).filter_map(move |written| {
            let word = written.trim_matches(|c: char| !c.is_ascii_alphanumeric());
            let is_named = word.contains(['-', '_']) || written.starts_with(['@', '`']);
            let is_wanted = !word.is_empty() && (is_named || since_cue < REACH);
            let starts_with =
                |cue: &&str| word.get(..cue.len()).is_some_and(|it| it.eq_ignore_ascii_case(cue));
            since_cue = if CUES.iter().any(starts_with) { 0 } else { since_cue.saturating_add(1) };
            is_wanted.then(|| word.to_ascii_lowercase().replace('_', "-"))
        })
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_id_counts_where_it_is_written_as_one_or_follows_a_cue() {
        let prompt = "Collaborate with security-auditor.\nThen ask the planner, or `scout`.\nUse a debugger.";
        let found: Vec<String> = super::in_prompt(prompt).collect();
        for id in ["security-auditor", "planner", "scout"] {
            assert!(found.iter().any(|it| it == id), "{id}");
        }
        assert!(!found.iter().any(|it| it == "debugger"));
    }
}
