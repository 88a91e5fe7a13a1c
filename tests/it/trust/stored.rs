//! Each stored format as it was first written. Later releases must open these; never regenerate them.

use serde_json::json;
use sha2::{Digest, Sha256};

use super::support::{copy_folder, did, pilot_is, source};
use crate::support::{COMMON, EPIC, RARE, Sandbox, repository};

fn stored() -> Sandbox {
    let sandbox = Sandbox::new();
    copy_folder(&repository("tests/fixtures/stored"), &sandbox, ".");
    sandbox
}

/// Without the list of registries, whose one source is a host that does not exist.
fn stored_without_sources() -> Sandbox {
    let sandbox = stored();
    std::fs::remove_file(sandbox.path("home/registries.json")).unwrap();
    sandbox
}

/// The key file of a published test seed, given the end of its base64.
fn pem(seed: &str) -> String {
    let label = "PRIVATE KEY";
    format!("-----BEGIN {label}-----\nMC4CAQAwBQYDK2VwBCIEI{seed}\n-----END {label}-----\n")
}

#[test]
fn a_minted_persona_verifies_with_its_pin() {
    let sandbox = stored_without_sources();
    sandbox
        .run("verify pilot.yaml")
        .exits(0)
        .says(&did(RARE))
        .says("is the picture that was signed");
    sandbox.run("mint pilot.yaml").exits(0).says("UNCHANGED");
}

#[test]
fn a_published_registry_confers_and_can_be_signed_again() {
    let sandbox = stored_without_sources();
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
    let sandbox = stored_without_sources();
    let (rare, epic) =
        (pem(&format!("AMD{}", "AwMD".repeat(10))), pem(&format!("AsL{}", "CwsL".repeat(10))));
    assert_eq!(sandbox.read(&sandbox.key_file(RARE)), rare);
    sandbox.write("home/agent.key", &epic);
    sandbox.write("home/keys/pilot.key", &epic);
    sandbox.write("home/keys/pilot.dtwq7s.key", &rare);
    assert_eq!(sandbox.run("handshake present").json()["did"], did(EPIC));
    assert_eq!(sandbox.run("handshake present --as pilot.dtwq7s").json()["did"], did(RARE));
    sandbox.edit("pilot.yaml", "Lock keeper", "Pilot");
    sandbox.run("mint pilot.yaml --as pilot.dtwq7s").exits(0).says("pilot.dtwq7s.key");
}

/// The fixtures of a pilot whose key went from one that rolls Rare to one that rolls Common.
fn rotated() -> Sandbox {
    let sandbox = Sandbox::new();
    copy_folder(&repository("tests/fixtures/stored/rotated"), &sandbox, ".");
    sandbox
}

#[test]
fn a_backup_opens_with_its_records() {
    let mut sandbox = rotated();
    sandbox.set("OPENAGENT_PASSPHRASE", "published test seeds");
    let report = sandbox.run("keys import keys.age --json").exits(0).json();
    let facts =
        |at: usize| ["id", "did", "home", "abandoned"].map(|name| &report["keys"][at][name]);
    assert_eq!(
        json!([facts(0), facts(1), facts(2)]),
        json!([
            ["pilot", did(RARE), false, true],
            ["pilot", did(COMMON), false, false],
            [null, did(EPIC), true, false]
        ])
    );
    sandbox.run("keys --json").says("pilot.persona.yaml");
}

#[test]
fn a_succession_and_an_index_that_revokes_and_lists_are_read() {
    let (sandbox, harbour) = (rotated(), source("harbour", "site"));
    std::fs::remove_dir_all(sandbox.path("home")).unwrap();
    let report =
        sandbox.run(&format!("verify pilot.persona.yaml {harbour} --json")).exits(0).json();
    assert_eq!(report["listedBy"], "harbour");
    let until = "2026-09-21T14:13:20Z";
    assert_eq!(
        report["succession"],
        json!([{ "did": did(RARE), "until": until, "revokedBy": "harbour", "disputed": false }])
    );
    sandbox.run(&format!("tier pilot.persona.yaml {harbour}")).says("COMMON");
}

#[test]
fn a_remembered_revocation_is_read() {
    let sandbox = rotated();
    let line = format!("verify ./old.yaml {}", source("harbour", "gone"));
    sandbox.write("old.yaml", stored().bytes("pilot.yaml"));
    sandbox.run(&line).exits(1).says("REVOKED");
}

#[test]
fn a_signed_agent_card_verifies_and_a_list_of_signers_is_written_the_same() {
    let sandbox = rotated();
    sandbox.run("verify agent-card.json --strict").exits(0).says(&did(COMMON));
    sandbox.run("export pilot.persona.yaml --to allowed-signers -o allowed_signers").exits(0);
}

/// What `apply`, `import` and `mint` leave behind.
fn worn() -> Sandbox {
    let sandbox = stored_without_sources();
    copy_folder(&repository("tests/fixtures/stored/worn"), &sandbox, ".");
    sandbox
}

#[test]
fn an_applied_block_is_updated_in_place_and_removed() {
    let sandbox = worn();
    sandbox.run("apply pilot.yaml AGENTS.md --check").exits(0);
    sandbox.write("copy.md", sandbox.read("AGENTS.md"));
    sandbox.edit("copy.md", "in turn.", "in turn.\n\nMind the weir.");
    sandbox.run("apply --remove copy.md").exits(2).says("would be lost: \"Mind the weir.\"\n");
    sandbox.edit("pilot.yaml", "Lock keeper", "Pilot");
    sandbox.run(&format!("mint pilot.yaml --key {}", sandbox.key_file(RARE))).exits(0);
    sandbox.run("apply pilot.yaml AGENTS.md").exits(0).says("UPDATED");
    assert_eq!(sandbox.read("AGENTS.md").matches("openagent:begin").count(), 1);
    sandbox.run("apply pilot.yaml AGENTS.md --remove").exits(0);
    assert_eq!(sandbox.read("AGENTS.md"), "# Harbour\n\nRun the tests first.\n");
}

#[test]
fn an_import_is_still_known_by_its_record_and_its_doubts() {
    let sandbox = worn();
    sandbox.run("doctor cast/buoy.persona.yaml").says("the source gives no rule and no quote");
    sandbox.edit("buoy.md", "Marks the channel", "Marks the wreck");
    sandbox.run("import buoy.md --out-dir cast").exits(0);
    assert_eq!(sandbox.list("cast"), ["buoy.persona.yaml"]);
    assert!(sandbox.read("cast/buoy.persona.yaml").contains("behavior: Marks the wreck"));
}

#[test]
fn the_record_of_a_key_is_read() {
    let sandbox = worn();
    sandbox.write("home/keys/pilot.key", sandbox.read(&sandbox.key_file(RARE)));
    let key = &sandbox.run("keys --json").exits(0).json()[0];
    assert_eq!([&key["did"], &key["abandoned"]], [&json!(did(RARE)), &json!(false)]);
    assert!(key.to_string().contains("/harbour/pilot.persona.yaml"), "{key}");
}

/// The folder is named after the export's own path, so it cannot be a fixture.
#[test]
fn the_record_of_an_export_is_read() {
    let sha256 = |bytes: &[u8]| hex::encode(Sha256::digest(bytes));
    let (sandbox, line) = (stored_without_sources(), "export pilot.yaml --to prompt -o prompt.md");
    sandbox.write("prompt.md", "Of no shape that we write.\n");
    sandbox.run(line).exits(2).says("--force");
    let path = sandbox.path("prompt.md").canonicalize().unwrap();
    let folder = sha256(path.as_os_str().as_encoded_bytes());
    let digest = sha256(&sandbox.bytes("prompt.md"));
    sandbox.write(&format!("home/exports/{}/{digest}", &folder[..32]), "");
    sandbox.run(line).exits(0);
}
