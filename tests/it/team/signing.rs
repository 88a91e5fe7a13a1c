//! Whose personas `sync` signs, and with which keys.

use super::{add_agent, did_of, switch_to, synced};
use crate::support::{EPIC, RARE, persona};

#[test]
fn a_teammate_with_no_keys_does_all_but_sign() {
    let mut sandbox = synced();
    switch_to(&mut sandbox, "teammate");
    add_agent(&sandbox, "planner", "Plans releases");
    sandbox.edit(".claude/agents/reviewer.md", "Read, Grep", "Read");
    let site = super::snapshot(&sandbox, "site");
    let report = sandbox.run("sync --json").exits(0).json();
    let waiting: Vec<_> =
        report["waiting"].as_array().unwrap().iter().map(|it| &it["id"]).collect();
    assert_eq!(waiting, ["planner", "reviewer"]);
    assert!(sandbox.path("cast/planner.persona.yaml").exists());
    assert!(!sandbox.path("teammate/keys").exists());
    assert!(super::snapshot(&sandbox, "site") == site, "the site shows only what is signed");
    sandbox.run("sync --check").exits(1);

    switch_to(&mut sandbox, "home");
    sandbox.run("sync").exits(0).says("2 signed");
    sandbox.run("sync --check").exits(0);
}

#[test]
fn a_key_that_is_pasted_into_the_cast_signs_nothing() {
    let sandbox = synced();
    sandbox.write("private/me.persona.yaml", persona("me"));
    sandbox.run("mint private/me.persona.yaml").exits(0);
    let claim = sandbox.read("private/me.persona.yaml").replace("Lock keeper", "Treasurer");
    sandbox.write("cast/me.persona.yaml", claim.replace("face:", "org:\n  name: Tidewater\nface:"));
    let twin = sandbox.read("cast/reviewer.persona.yaml").replace("id: reviewer", "id: twin");
    sandbox.write("cast/twin.persona.yaml", twin.replace("imported:", "was:"));
    sandbox.run("sync").says("0 signed");
    for file in ["me", "twin"] {
        sandbox.run(&format!("verify cast/{file}.persona.yaml --offline")).exits(1);
    }
}

#[test]
fn a_guest_is_shown_and_left_as_it_was_signed() {
    let sandbox = synced();
    sandbox.minted("guest.yaml", &persona("guest"), EPIC);
    std::fs::rename(sandbox.path("guest.yaml"), sandbox.path("cast/guest.persona.yaml")).unwrap();
    let signed = sandbox.read("cast/guest.persona.yaml");
    sandbox.run("sync").exits(0).says("SYNCED");
    assert_eq!(sandbox.read("cast/guest.persona.yaml"), signed);
    sandbox.run("verify site/agents/guest/card.png --offline").exits(0);
    sandbox.run("sync --check").exits(0);
}

#[test]
fn the_organisations_own_key_can_vouch() {
    let sandbox = super::started();
    sandbox.run(&format!("sync --org-key {}", sandbox.key_file(RARE))).exits(0);
    let document = sandbox.read("site/openagent.json");
    assert_eq!(document, sandbox.read("cast/organisation.json").trim_end());
    assert_eq!(sandbox.list("home/keys").iter().filter(|it| it.ends_with(".key")).count(), 2);
    assert!(
        sandbox
            .read("cast/reviewer.persona.yaml")
            .contains("did:web:tidewater-labs.github.io:platform")
    );
    assert_ne!(did_of(&sandbox, "reviewer"), crate::trust::support::did(RARE));
}
