//! What `sync` builds, and what `sync --check` notices.

use std::process::Stdio;

use super::{URL, add_agent, did_of, snapshot, started, switch_to, synced, without_writing};
use crate::support::{Sandbox, persona};

#[test]
fn two_commands_make_a_site_and_a_third_changes_nothing() {
    let sandbox = started();
    sandbox.write("cast/reed.persona.yaml", format!("# Written by hand.\n{}", persona("reed")));
    without_writing(&sandbox, "sync --dry-run").exits(0).says("role: Lock keeper");
    sandbox.run("sync").exits(0).says("3 agents: 3 signed, 2 blocks written");
    assert!(sandbox.read("cast/reed.persona.yaml").starts_with("# Written by hand."));
    sandbox.run("verify cast --offline").exits(0);
    sandbox.run("apply cast --check").exits(0);
    without_writing(&sandbox, "sync").exits(0).says("0 signed, 0 blocks written, 0 redrawn");
    without_writing(&sandbox, "sync --check").exits(0).says("IN STEP");

    let card = image::load_from_memory(&sandbox.bytes("site/agents/reed/card.png")).unwrap();
    crate::copies::save_jpeg(&sandbox, "print.jpg", &card.into_rgba8());
    let address = sandbox.run("verify print.jpg --offline --json").json()["address"].clone();
    assert_eq!(address, URL);
}

#[test]
fn the_check_notices_each_kind_of_drift_and_sync_mends_it() {
    let mut sandbox = synced();
    let source = ".claude/agents/reviewer.md";
    type Change<'a> = &'a dyn Fn(&Sandbox);
    let changes: [(Change, &str); 7] = [
        (
            &|it| it.edit("cast/reviewer.persona.yaml", "name: Reviewer", "name: Rae"),
            "changed since it was signed",
        ),
        (&|it| it.edit(source, "Read, Grep", "Read, Bash"), "capabilities.tools"),
        (
            &|it| it.edit(source, "tools:", "disallowedTools: Write\ntools:"),
            "reviewer.md has changed",
        ),
        (&|it| add_agent(it, "planner", "Plans releases"), "a new agent"),
        (&|it| drop(it.run(&format!("apply --remove {source}")).exits(0)), "it has no block"),
        (
            &|it| {
                it.write("site/agents/reviewer/card.png", it.bytes("site/agents/planner/card.png"))
            },
            "site/agents/reviewer/card.png",
        ),
        (
            &|it| it.write("site/agents/ghost/card.png", it.bytes("site/agents/planner/card.png")),
            "site/agents/ghost/card.png",
        ),
    ];
    for (change, reason) in changes {
        change(&sandbox);
        switch_to(&mut sandbox, "no-keys");
        without_writing(&sandbox, "sync --check").exits(1).says(reason);
        switch_to(&mut sandbox, "home");
        if reason.starts_with("site/") {
            std::fs::remove_file(sandbox.path(reason)).unwrap();
        }
        sandbox.run("sync").exits(0);
        sandbox.run("sync --check").exits(0);
    }
    sandbox.edit(source, "Read, Bash", "Bash");
    sandbox
        .run("sync --check --format github")
        .exits(1)
        .says("::error file=cast/reviewer.persona.yaml");
}

#[test]
fn the_map_shows_a_tie_that_a_prompt_states() {
    let sandbox = synced();
    assert!(!sandbox.path("site/map.html").exists());
    sandbox.edit(
        ".claude/agents/reviewer.md",
        "- Keep",
        "- Collaborate with security-auditor, and with nobody-else.\n- Keep",
    );
    sandbox.run("sync").exits(0);
    assert_eq!(sandbox.read("site/map.html").matches("data-ends=").count(), 1);
    assert!(!sandbox.read("cast/reviewer.persona.yaml").contains("- nobody-else"));
}

#[test]
fn a_killed_run_is_finished_by_the_next() {
    for moment in [
        "home/keys",
        "cast/history",
        "cast/reviewer.persona.yaml",
        "site",
        "site/agents/reviewer/card.png",
    ] {
        let sandbox = started();
        let mut run =
            sandbox.command(["sync"]).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        while !sandbox.path(moment).exists() && run.try_wait().unwrap().is_none() {
            std::thread::yield_now();
        }
        run.kill().and_then(|()| run.wait()).unwrap();
        sandbox.run("sync").exits(0).says("SYNCED");
        sandbox.run("sync --check").exits(0);
        assert_ne!(did_of(&sandbox, "reviewer"), did_of(&sandbox, "security-auditor"));
        let keys = snapshot(&sandbox, "home/keys")
            .into_keys()
            .filter(|it| it.extension() == Some("key".as_ref()));
        assert_eq!(keys.count(), 3, "two agents and the team, when killed at {moment}");
    }
}
