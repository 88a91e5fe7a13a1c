//! Agents that are renamed, copied or deleted.

use super::{did_of, synced, without_writing};
use crate::support::Sandbox;

fn rename(sandbox: &Sandbox, from: &str, to: &str) {
    let path = |name| sandbox.path(&format!(".claude/agents/{name}.md"));
    std::fs::rename(path(from), path(to)).unwrap();
}

#[test]
fn a_renamed_agent_keeps_its_key_and_its_address() {
    let sandbox = synced();
    let did = did_of(&sandbox, "reviewer");
    rename(&sandbox, "reviewer", "critic");
    sandbox.run("sync").exits(0);
    assert_eq!(did_of(&sandbox, "reviewer"), did, "the file alone was renamed");

    sandbox.edit(".claude/agents/critic.md", "name: reviewer", "name: critic");
    sandbox.run("sync").exits(0).says("it was 'reviewer'");
    assert_eq!(did_of(&sandbox, "critic"), did);
    assert!(!sandbox.path("cast/reviewer.persona.yaml").exists());
    assert_eq!(sandbox.run("handshake present --as critic").exits(0).json()["did"], did);
    sandbox.run("keys export critic --ssh -o critic.ssh").exits(0);
    assert!(sandbox.read("site/agents/reviewer/index.html").contains("critic"));
    assert_eq!(
        sandbox.bytes("site/agents/reviewer/card.png"),
        sandbox.bytes("site/agents/critic/card.png")
    );
    without_writing(&sandbox, "sync").exits(0);
}

#[test]
fn a_pasted_block_takes_nothing_over() {
    let sandbox = synced();
    let did = did_of(&sandbox, "reviewer");
    let original = sandbox.read(".claude/agents/reviewer.md");
    sandbox
        .write(".claude/agents/approver.md", original.replace("name: reviewer", "name: approver"));
    sandbox.run("sync").exits(0);
    assert_eq!(did_of(&sandbox, "reviewer"), did);
    assert_ne!(did_of(&sandbox, "approver"), did);
    assert!(!sandbox.read(".claude/agents/approver.md").contains(&did));

    // The agent is deleted, and its block turns up in a quite different one.
    let block = &original[original.find("<!-- openagent:begin").unwrap()..];
    std::fs::remove_file(sandbox.path(".claude/agents/reviewer.md")).unwrap();
    let other =
        "---\nname: payer\ndescription: Pays invoices.\ntools: Bash\n---\nYou move money.\n\n";
    sandbox.write(".claude/agents/payer.md", format!("{other}{block}"));
    without_writing(&sandbox, "sync").exits(1).says("--renamed reviewer");
    sandbox.run("sync --renamed reviewer").exits(0);
    assert_eq!(did_of(&sandbox, "payer"), did);
}

#[test]
fn a_vanished_source_or_persona_stops_the_sync() {
    let sandbox = synced();
    std::fs::remove_file(sandbox.path(".claude/agents/reviewer.md")).unwrap();
    without_writing(&sandbox, "sync").exits(1).says("Was that meant?").says("`retired`");
    std::fs::remove_file(sandbox.path("cast/reviewer.persona.yaml")).unwrap();
    without_writing(&sandbox, "sync").exits(1).says("Was that meant?");
    sandbox.edit("openagent.toml", "retired = []", "retired = [\"reviewer\"]");
    sandbox.run("sync").exits(0);
    assert!(sandbox.read("site/agents/reviewer/index.html").contains("<b>Retired.</b>"));
    sandbox.run("sync --check").exits(0);
}

#[test]
fn a_second_checkout_with_other_line_ends_is_in_step_and_can_rename() {
    let sandbox = synced();
    let did = did_of(&sandbox, "reviewer");
    for (path, bytes) in super::snapshot(&sandbox, "") {
        let name = path.strip_prefix(sandbox.path("")).unwrap();
        let bytes = String::from_utf8(bytes)
            .map_or_else(|it| it.into_bytes(), |it| it.replace('\n', "\r\n").into());
        sandbox.write(&format!("second/{}", name.display()), bytes);
    }
    let run = |line: &str| {
        crate::support::Run::of(
            sandbox.command(line.split(' ')).current_dir(sandbox.path("second")),
        )
    };
    run("sync --check").exits(0);
    sandbox.edit("second/.claude/agents/reviewer.md", "name: reviewer", "name: critic");
    run("sync").exits(0).says("--my-keys");
    run("sync --my-keys").exits(0).says("1 signed");
    assert_eq!(run("handshake present --as critic").exits(0).json()["did"], did);
}
