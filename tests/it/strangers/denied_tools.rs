//! A tool that the source denies never becomes an allowed one.

use serde_json::{Value, json};

use crate::support::{Sandbox, persona, repository};

/// What another tool's `bash` comes to in Claude Code.
const SHELLS: &str = "Bash, PowerShell, Monitor";

const READING: &str = "Read, Grep, Glob, LSP, WebFetch, WebSearch";

/// The `tools` and `disallowedTools` of a subagent, once it is imported and exported again.
fn round_trip(agent: &str) -> Value {
    let sandbox = Sandbox::new();
    sandbox.write("agent.md", agent);
    sandbox.run("import agent.md").exits(0);
    let exported = sandbox.run("export named-reader.persona.yaml --to claude").exits(0).stdout;
    let front: Value = serde_yaml::from_str(exported.split("---").nth(1).unwrap()).unwrap();
    json!([front["tools"], front["disallowedTools"]])
}

#[test]
fn tools_that_are_switched_off_are_forbidden() {
    let agent = std::fs::read_to_string(repository("tests/fixtures/strangers/denied-tools.md"));
    let denied = format!("Write, Edit, NotebookEdit, {SHELLS}");
    assert_eq!(round_trip(&agent.unwrap()), json!([READING, denied]));
}

#[test]
fn every_way_to_deny_a_tool_is_understood() {
    let asked = format!("{SHELLS}, Write, Edit, NotebookEdit");
    for (settings, allowed, denied) in [
        ("tools: {Read: true, bash: false}", json!("Read"), SHELLS),
        ("tools: {Read: allow, Bash: deny}", json!("Read"), "Bash"),
        ("tools: {Bash: {enabled: false}}", json!(null), "Bash"),
        ("tools: [Read, {name: Bash, enabled: false}]", json!("Read"), "Bash"),
        ("tools: [{name: Bash, disabled: true}]", json!([]), "Bash"),
        ("tools: {allow: [Read, Bash], deny: [Bash]}", json!("Read"), "Bash"),
        ("tools: {allow: [], deny: [Bash]}", json!([]), "Bash"),
        ("permission: {bash: deny, edit: ask}", json!(READING), &asked),
    ] {
        let agent = format!("---\nname: named-reader\ndescription: Reads.\n{settings}\n---\n");
        assert_eq!(round_trip(&agent), json!([allowed, denied]), "{settings}");
    }
}

#[test]
fn opencode_2_keeps_its_denials_and_an_unread_limit_counts_as_one() {
    let agent = std::fs::read_to_string(repository("tests/fixtures/strangers/opencode-v2.md"));
    let named = agent.unwrap().replace("mode:", "name: named-reader\nmode:");
    let denied = format!("Write, Edit, NotebookEdit, {SHELLS}");
    assert_eq!(round_trip(&named), json!([READING, denied]));
    for settings in ["readonly: true", "sandboxPolicy: strict", "blocked_commands: [rm]\nx: a: b"] {
        let agent = format!("---\nname: named-reader\ndescription: Reads.\n{settings}\n---\n");
        assert_eq!(round_trip(&agent)[0], READING, "{settings}");
    }
    let agent = "---\nname: named-reader\ndescription: Reads.\ncategory: tides\n---\n";
    assert_eq!(round_trip(agent), json!([null, null]));
}

#[test]
fn a_read_only_agent_loses_the_tools_that_start_other_work() {
    let agent = "---\nname: named-reader\ndescription: Reads.\nreadonly: true\n\
        tools: Read, Skill, Workflow, EnterWorktree, CronCreate\n---\n";
    assert_eq!(round_trip(agent)[0], "Read");
}

#[test]
fn three_hyphens_in_a_field_do_not_end_the_front_matter() {
    let sandbox = Sandbox::new();
    let behavior = "Reads logs --- and never ---- changes them.";
    let limits = "ext: {openagent-rs: {capabilities: {tools: [Read, 'a---b']}}}\n";
    sandbox.write("p.yaml", persona("reed").replace("Opens the gates in turn.", behavior) + limits);
    let exported = sandbox.run("export p.yaml --to claude").exits(0).stdout;
    let front: Value = serde_yaml::from_str(exported.split("---").nth(1).unwrap()).unwrap();
    assert_eq!([&front["description"], &front["tools"]], [behavior, "Read, a---b"]);
}

#[test]
fn no_export_or_block_makes_a_tool_read_a_file_or_run_a_command() {
    let sandbox = Sandbox::new();
    let active =
        ["@.env", "```!", "!`id`", "!{id}", "[x](.env)", "[x]: .env", "#file:.env", "{file:a}"];
    let words = Value::from(format!("see {}", active.join(" "))).to_string();
    let text = persona("reed").replace("say the level first", &words);
    sandbox.write("p.yaml", text.replace("Opens the gates in turn.", &words));
    let mut bodies = Vec::new();
    for (line, file) in [
        ("export p.yaml --to prompt -o CLAUDE.md", "CLAUDE.md"),
        ("export p.yaml --to claude -o a.md", "a.md"),
        ("export p.yaml --to output-style -o b.md", "b.md"),
        ("export p.yaml --to eve -o c.agent", "c.agent"),
        ("export p.yaml --to openclaw -o claw", "claw/SOUL.md"),
        ("export p.yaml --to openclaw -o claw", "claw/IDENTITY.md"),
        ("apply p.yaml SKILL.md", "SKILL.md"),
    ] {
        sandbox.run(line).exits(0);
        bodies.push(sandbox.read(file).rsplit("---\n").next().unwrap().to_owned());
    }
    for body in bodies {
        assert!(body.contains("see ＠.env"), "{body}");
        assert_eq!(active.iter().find(|part| body.contains(*part)), None, "{body}");
    }
}
