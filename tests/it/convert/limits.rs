//! An agent that is imported and exported again may do no more than its source allowed.

use serde_json::Value;

use super::{import, sandbox};
use crate::support::{Run, Sandbox};

/// The Claude Code export of an imported persona, and its frontmatter.
fn exported(sandbox: &Sandbox, id: &str) -> (Run, Value) {
    let run = sandbox.run(&format!("export cast/{id}.persona.yaml --to claude")).exits(0);
    let front = serde_yaml::from_str(run.stdout.split("---\n").nth(1).unwrap()).unwrap();
    (run, front)
}

/// Whether Claude Code would give the subagent this tool.
fn has(front: &Value, tool: &str) -> bool {
    let lists = |key: &str| front[key].as_str().is_some_and(|it| it.split(", ").any(|t| t == tool));
    (front["tools"].is_null() || lists("tools")) && !lists("disallowedTools")
}

#[test]
fn no_fixture_gains_a_tool() {
    let sandbox = sandbox();
    import(&sandbox, "in").exits(0);
    for (id, lacks, keeps) in [
        ("chart-checker", "Bash Edit Write Agent WebFetch", ""),
        ("rope-inspector", "Bash Edit Write NotebookEdit Agent", "Read"),
        ("noaa-forecaster", "Bash Edit Write", ""),
        ("manifest-auditor", "Bash Edit Write WebFetch", "Read WebSearch"),
        ("stowage-planner", "Bash Write", "Read"),
        ("bilge-watcher", "Bash Edit Write", "Read"),
        ("freight-researcher", "Bash Read", ""),
        ("odalys", "Bash Read", ""),
        ("buoy-tender", "Bash", ""),
        ("log-reader", "", "Bash Write"),
    ] {
        let (_, front) = exported(&sandbox, id);
        assert!(lacks.split_whitespace().all(|tool| !has(&front, tool)), "{id}: {front}");
        assert!(keeps.split_whitespace().all(|tool| has(&front, tool)), "{id}: {front}");
    }
    assert_eq!(exported(&sandbox, "noaa-forecaster").1["maxTurns"], 8);
}

#[test]
fn every_way_to_deny_the_shell_holds() {
    for setting in [
        "tools: []",
        "tools: {bash: false}",
        "tools: {'*': false, read: true}",
        "disallowedTools: Bash",
        "permission: deny",
        "permission: {'*': deny, read: allow}",
        "permission: {bash: {'rm *': deny}}",
        "permission: {bash: perhaps}",
        "readonly: true",
        "disable: true",
        "hooks: {PreToolUse: [{matcher: Bash}]}",
        "policy: {rules: [{toolName: run_shell_command, decision: deny}]}",
    ] {
        // The second description is not valid YAML, so the file is read line by line.
        for description in ["Counts boats.", "Counts: boats: all"] {
            let sandbox = Sandbox::new();
            sandbox.write(
                "a.md",
                format!("---\nname: a\ndescription: {description}\n{setting}\n---\n"),
            );
            import(&sandbox, "a.md").exits(0);
            let (_, front) = exported(&sandbox, "a");
            assert!(!has(&front, "Bash"), "{setting}: {front}");
        }
    }
}

#[test]
fn a_mode_that_skips_questions_is_not_exported() {
    for (mode, kept) in [("plan", true), ("bypassPermissions", false)] {
        let sandbox = Sandbox::new();
        sandbox.write(
            "a.md",
            format!("---\nname: a\ndescription: Counts.\npermissionMode: {mode}\n---\n"),
        );
        import(&sandbox, "a.md").exits(0);
        assert_eq!(exported(&sandbox, "a").1["permissionMode"] == mode, kept);
    }
}

#[test]
fn what_an_export_cannot_hold_is_named() {
    let sandbox = sandbox();
    import(&sandbox, "in/fleet.json in/cursor").exits(0);
    exported(&sandbox, "gate-keeper").0.says("no tool named get_manifest").says("will not start");
    sandbox.run("export cast/rope-inspector.persona.yaml --to eve").exits(1).says("cannot hold");
    sandbox
        .run("export cast/rope-inspector.persona.yaml --to eve --force")
        .exits(0)
        .says("cannot hold");
}
