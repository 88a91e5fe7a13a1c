//! Each stored format as version 0.1 wrote it. Later releases must open these; never regenerate them.

use super::support::{copy_folder, did, pilot_is, source};
use crate::support::{EPIC, RARE, Sandbox, repository};

fn stored() -> Sandbox {
    let sandbox = Sandbox::new();
    copy_folder(&repository("tests/fixtures/stored"), &sandbox, ".");
    sandbox
}

/// The key file of a published test seed, given the end of its base64.
fn pem(seed: &str) -> String {
    let label = "PRIVATE KEY";
    format!("-----BEGIN {label}-----\nMC4CAQAwBQYDK2VwBCIEI{seed}\n-----END {label}-----\n")
}

#[test]
fn a_minted_persona_verifies_with_its_pin() {
    let sandbox = stored();
    sandbox
        .run("verify pilot.yaml")
        .exits(0)
        .says(&did(RARE))
        .says("is the picture that was signed");
    sandbox.run("mint pilot.yaml").exits(0).says("UNCHANGED");
}

#[test]
fn a_published_registry_confers_and_can_be_signed_again() {
    let sandbox = stored();
    pilot_is(&sandbox, "Mythical", &format!("--offline {}", source("harbour", "site")));
    sandbox.run("verify site --require-signed").exits(0);
    sandbox
        .run(&format!("registry sign site --key {}", sandbox.key_file(20)))
        .exits(0)
        .says("version 3, 1 member");
}

#[test]
fn the_list_of_sources_and_the_cache_are_read() {
    let sandbox = stored();
    let folder = format!("home/registry-cache/{}", sandbox.list("home/registry-cache")[0]);
    pilot_is(&sandbox, "Rare", "--offline").says("seven days");
    let now = jiff::Timestamp::now().as_second().to_string();
    sandbox.edit(&format!("{folder}/index"), "1700000000", &now);
    pilot_is(&sandbox, "Mythical", "--offline");
    std::fs::rename(
        sandbox.path(&format!("{folder}/seen-3-0")),
        sandbox.path(&format!("{folder}/seen-4-0")),
    )
    .unwrap();
    pilot_is(&sandbox, "Rare", "--offline").says("older than version 3");
}

#[test]
fn the_keystore_is_read_and_keys_are_still_written_that_way() {
    let sandbox = stored();
    let (rare, epic) =
        (pem(&format!("AMD{}", "AwMD".repeat(10))), pem(&format!("AsL{}", "CwsL".repeat(10))));
    assert_eq!(sandbox.read(&sandbox.key_file(RARE)), rare);
    sandbox.write("home/agent.key", &epic);
    sandbox.write("home/keys/pilot.key", &epic);
    sandbox.write("home/keys/pilot.dtwq7s.key", &rare);
    assert_eq!(sandbox.run("handshake present").json()["did"], did(EPIC));
    assert_eq!(sandbox.run("handshake present --as pilot.dtwq7s").json()["did"], did(RARE));
    sandbox.edit("pilot.yaml", "Lock keeper", "Pilot");
    sandbox.run("mint pilot.yaml").exits(0).says("pilot.dtwq7s.key");
}
