//! Sources that are refused, each with its cause and with nothing written.

use super::{import, sandbox};
use crate::support::{self, Sandbox};

#[track_caller]
pub fn refused(sandbox: &Sandbox, arguments: &str, cause: &str) {
    import(sandbox, &format!("{arguments} --mint")).exits(2).says(cause);
    assert_eq!(import(sandbox, &format!("{arguments} --json")).exits(2).json()["ok"], false);
    assert!(!sandbox.path("cast").exists() && !sandbox.path("home").exists());
}

#[test]
fn unknown_and_malformed_sources() {
    let sandbox = sandbox();
    for (name, content, cause) in [
        ("empty.json", "", "is empty"),
        ("notes.md", "# Notes", "unknown format"),
        ("package.json", r#"{"name": "x", "description": "y"}"#, "unknown format"),
        ("cut.json", r#"{"agents": ["#, "not valid JSON"),
        ("none.json", r#"{"count": 0, "agents": []}"#, "no agent"),
        (
            "half.json",
            r#"{"agents": [{"name": "a", "role": "b"}, {}]}"#,
            "agents[1]: 'name' is missing",
        ),
        ("chat.json", "```json\n{}\n```", "code fence"),
        ("open.md", "---\nname: a\n", "never closed"),
        ("bare.agent", "Be brief.", "no frontmatter"),
        ("odd.agents", "---\napiVersion: eve/v1\ncrew: {}\n---\n", "no members"),
        ("agent.yaml", "type: agent\nwhenToUse: x\nworkflow: w", "design agent"),
        ("IDENTITY.md", "- **Name:**\n  _(pick something you like)_", "is filled in"),
        ("p.yaml", &support::persona("reed"), "persona already"),
    ] {
        sandbox.write(name, content);
        refused(&sandbox, name, cause);
    }
    refused(&sandbox, "absent.json", "cannot read");
    refused(&sandbox, "in/fleet.json --from charactercard", "looks like a fleet file");
}

#[test]
fn one_fault_refuses_a_whole_catalogue() {
    for (from, to, cause) in [
        ("autonomy: 2", "autonomy: 3", "level 3"),
        ("ceiling: 1", "ceiling: 3", "'ceiling' is 3"),
        ("pack: quay", "pack: Quay Side", "lower-case slug"),
        ("id: notice.mailer", "id: tide_digest", "appears twice"),
        ("id: notice.mailer", "id: notice mailer", "only letters"),
        ("executor: command", "executor: perl", "'executor' must be"),
        ("budget_usd: 2", "budget_usd: lots", "'budget_usd' must be"),
        ("  - id: notice", "  - stray\n  - id: notice", "not a map"),
    ] {
        let sandbox = sandbox();
        sandbox.edit("in/lighthouse.yaml", from, to);
        refused(&sandbox, "in/lighthouse.yaml", cause);
    }
}

#[test]
fn a_soul_stays_inside_its_folder() {
    let agent = "in/unoverse/agents/marlow/agent.yaml";
    for soul in ["../../../openclaw/SOUL.md", "/SOUL.md"] {
        let sandbox = sandbox();
        sandbox.edit(agent, "soul.md", soul);
        refused(&sandbox, agent, "leads out of");
    }
    let sandbox = sandbox();
    let soul = sandbox.path("in/unoverse/agents/marlow/soul.md");
    std::fs::remove_file(&soul).unwrap();
    refused(&sandbox, agent, "its soul: cannot read");
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(sandbox.path("in/openclaw/SOUL.md"), soul).unwrap();
        refused(&sandbox, agent, "leads out of");
    }
}

#[test]
fn one_bad_source_does_not_stop_the_others() {
    let sandbox = sandbox();
    let report = import(&sandbox, "absent.json in/fleet.json --json").exits(2).json();
    assert_eq!([&report[0]["ok"], &report[1]["ok"]], [false, true]);
    assert_eq!(sandbox.list("cast").len(), 2);
}
