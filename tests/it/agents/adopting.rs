//! Publishing a prompt, and adopting the whole agent.

use super::{REVIEWER, add_setting, published_team, verdict};
use crate::support::Sandbox;
use crate::team::{did_of, snapshot};

const PRIVATE: &str = "Then look at ledger <b>seven</b>.";

fn site_holds(owner: &Sandbox, words: &str) -> bool {
    snapshot(owner, "site").values().any(|bytes| String::from_utf8_lossy(bytes).contains(words))
}

#[test]
fn a_prompt_is_private_until_its_team_publishes_it_and_then_comes_whole() {
    let (owner, reader, server) = published_team();
    owner.edit(
        REVIEWER,
        "<!-- openagent:begin",
        &format!("```\n{PRIVATE}\n```\n\n<!-- openagent:begin"),
    );
    owner.edit(REVIEWER, "tools:", "hooks: { Stop: make }\ntools:");
    owner.run("sync").exits(0);
    let import = format!("import {}/agents/reviewer/", server.url);
    reader.run(&import).exits(0).says("does not publish");
    assert!(!site_holds(&owner, "ledger"));

    add_setting(&owner, "publish_prompts = true");
    owner.run("sync --check").exits(1);
    owner.run("sync").exits(0).says("0 signed");
    let page = owner.read("site/agents/reviewer/index.html");
    assert!(page.contains("\nThen look at ledger &lt;b&gt;seven"));
    reader.run(&import).exits(0).says("tools: Read, Grep").says("hooks: {\"Stop\":\"make\"}");
    let export = "export reviewer.persona.yaml --to claude --out-dir .claude/agents";
    reader.run(export).exits(0);
    assert_eq!(reader.read(REVIEWER), owner.read(REVIEWER));
    assert_eq!(verdict(&reader, REVIEWER, "verified")["did"], did_of(&owner, "reviewer"));

    // A later version replaces the prompt, unless the reader has edited it.
    owner.edit(REVIEWER, "Read, Grep", "Read");
    owner.run("sync").exits(0);
    reader.edit("reviewer.prompt.txt", "seven", "mine");
    reader.run(export).exits(1).says("not the one that the persona pins");
    reader.run(&import).exits(2).says("left as it is");
    reader.edit("reviewer.prompt.txt", "mine", "seven");
    reader.run(&import).exits(0);
    reader.run(export).exits(0);
    assert_eq!(reader.read(REVIEWER), owner.read(REVIEWER));

    owner.edit("openagent.toml", "publish_prompts = true", "");
    owner.run("sync").exits(0);
    assert!(!site_holds(&owner, "ledger"));
}

#[test]
fn a_site_cannot_swap_the_prompt() {
    let (owner, reader, server) = published_team();
    add_setting(&owner, "publish_prompts = true");
    owner.run("sync").exits(0);
    let proof = format!("site/agents/reviewer/proofs/{}.json", &did_of(&owner, "reviewer")[8..]);
    owner.edit(&proof, "tools: Read, Grep", "tools: Bash");
    reader.run(&format!("import {}/agents/reviewer/", server.url)).exits(1).says("not the one");
    assert!(!reader.path("reviewer.persona.yaml").exists());
}

#[test]
fn a_prompt_with_a_secret_or_without_a_signature_is_held_back() {
    let (mut owner, ..) = published_team();
    add_setting(&owner, "publish_prompts = true");
    owner.edit(REVIEWER, "tools:", "mcpServers:\n  - db: { env: { PASSWORD: hunter2x } }\ntools:");
    owner.run("sync").exits(0).says("'reviewer' is not published");
    assert!(!site_holds(&owner, "hunter2x"));
    crate::team::switch_to(&mut owner, "teammate");
    owner.edit(".claude/agents/planner.md", "- Keep", "```\nUnreviewed.\n```\n- Keep");
    owner.run("sync").exits(0).says("WAITING");
    assert!(!site_holds(&owner, "Unreviewed"));
}

#[test]
fn another_tools_limits_are_translated() {
    let (owner, reader, server) = published_team();
    add_setting(&owner, "publish_prompts = true");
    let scout =
        "---\nname: scout\ndescription: Finds files.\nreadonly: true\n---\n```\nLook twice.\n```\n";
    owner.write(".claude/agents/scout.md", scout);
    owner.run("sync").exits(0);
    reader.run(&format!("import {}/agents/scout/", server.url)).exits(0).says("readonly: true");
    reader
        .run("export scout.persona.yaml --to claude")
        .exits(0)
        .says("Look twice.")
        .says("tools: ")
        .says("will not verify")
        .says("disallowedTools: Write");
}

#[test]
fn an_adopted_persona_in_the_cast_is_a_guest() {
    let (_owner, reader, server) = published_team();
    reader.run(&format!("import {}/agents/planner/ --out-dir cast", server.url)).exits(0);
    let adopted = reader.read("cast/planner.persona.yaml");
    reader.write("openagent.toml", "name = \"Ours\"\n");
    reader.run("sync").exits(0).says("0 signed");
    assert_eq!(reader.read("cast/planner.persona.yaml"), adopted);
}
