//! `mint --rekey`, and the succession that it records.

use serde_json::{Value, json};

use super::support::{HARBOUR, did, listing, publish, receipt, signature, source, text, with_crew};
use crate::support::{COMMON, EPIC, LEGENDARY, RARE, Sandbox, persona};

/// The harness signs in September 2026.
const BEFORE: &str = "2026-01-01";
const AFTER: &str = "2027-01-01";

fn rekey(sandbox: &Sandbox, seed: u8, flags: &str) -> Value {
    let key = sandbox.key_file(seed);
    sandbox
        .run(&format!("mint pilot.persona.yaml --rekey --key {key} {flags} --json"))
        .exits(0)
        .json()
}

fn predecessors(sandbox: &Sandbox, file: &str) -> Vec<String> {
    let report = sandbox.run(&format!("verify {file} --strict --json")).exits(0).json();
    let keys = report["succession"].as_array().into_iter().flatten();
    keys.map(|key| text(&key["did"]).to_owned()).collect()
}

fn robot(sandbox: &Sandbox, file: &str) -> Vec<u8> {
    sandbox.run(&format!("export {file} --to avatar -o robot.png --force")).exits(0);
    sandbox.bytes("robot.png")
}

fn value(sandbox: &Sandbox, file: &str) -> Value {
    serde_yaml::from_str(&sandbox.read(file)).unwrap()
}

#[test]
fn both_keys_sign_the_succession_and_the_tier_is_the_new_key_s() {
    let sandbox = with_crew();
    let report = rekey(&sandbox, COMMON, "");
    assert_eq!((&report["tier"], &report["succeeds"]), (&json!("Common"), &json!(did(RARE))));
    let entry = &value(&sandbox, "pilot.persona.yaml")["ext"]["openagent-rs"]["succession"][0];
    let (at, from, to) = (&entry["at"], did(RARE), did(COMMON));
    let signed =
        format!(r#"{{"at":{at},"from":"{from}","to":"{to}","typ":"openagent/succession","v":1}}"#);
    assert_eq!(entry["from_signature"], signature(RARE, &signed));
    assert_eq!(entry["to_signature"], signature(COMMON, &signed));
    sandbox.run("verify pilot.persona.yaml").exits(0).says("succeeds").says(&did(RARE));
    sandbox.run("validate pilot.persona.yaml --strict").exits(0);
}

#[test]
fn the_robot_keeps_its_face_through_every_key() {
    let sandbox = with_crew();
    let first = robot(&sandbox, "pilot.persona.yaml");
    rekey(&sandbox, COMMON, "");
    rekey(&sandbox, LEGENDARY, "--old-key seed-1.key");
    assert_eq!(predecessors(&sandbox, "pilot.persona.yaml"), [did(RARE), did(COMMON)]);
    assert!(robot(&sandbox, "pilot.persona.yaml") == first);
    sandbox.run("card pilot.persona.yaml -o card.png --width 240 --no-system-fonts").exits(0);
    assert_eq!(predecessors(&sandbox, "card.png"), [did(RARE), did(COMMON)]);

    rekey(&sandbox, COMMON, "--old-key seed-7.key");
    assert_eq!(predecessors(&sandbox, "pilot.persona.yaml"), [did(RARE)]);
    rekey(&sandbox, LEGENDARY, "--no-succession");
    assert!(!sandbox.read("pilot.persona.yaml").contains("succession"));
    assert!(robot(&sandbox, "pilot.persona.yaml") != first);
}

#[test]
fn a_history_follows_the_chain_up_to_each_key_s_last_day() {
    let sandbox = with_crew();
    rekey(&sandbox, COMMON, "");
    let receipts = [
        receipt(RARE, EPIC, BEFORE),
        receipt(EPIC, COMMON, AFTER),
        receipt(RARE, EPIC, AFTER),
        receipt(RARE, COMMON, BEFORE),
    ];
    sandbox.write("log", receipts.concat());
    for owner in ["--self", "--as"] {
        let history =
            sandbox.run(&format!("receipt history log {owner} pilot.persona.yaml")).json();
        assert_eq!((&history["valid"], &history["inherited"]), (&json!(2), &json!(1)));
        assert_eq!(history["counterparties"], json!([did(EPIC)]));
        assert!(text(&history["bad"][0]).contains("was replaced"));
        assert_eq!(history["bad"][1], "both parties are the owner");
    }
    sandbox.run("mint mate.persona.yaml --rekey").exits(0).says("succeeds");
    let mate = sandbox.run("address mate.persona.yaml").stdout;
    assert_eq!(sandbox.run(&format!("receipt history log --self {mate}")).json()["inherited"], 1);
}

#[test]
fn a_fork_or_a_file_with_a_pasted_key_gets_no_succession() {
    let mut sandbox = with_crew();
    let pilot = sandbox.read("pilot.persona.yaml");
    for (flags, note) in [("--no-succession", "MINTED"), ("--derived-from pilot", "MINTED")] {
        sandbox.write("fork.yaml", &pilot);
        sandbox.run(&format!("mint fork.yaml --rekey {flags}")).exits(0).says(note);
        assert_eq!(predecessors(&sandbox, "fork.yaml"), [""; 0]);
    }
    std::fs::remove_file(sandbox.path("pilot.persona.yaml")).unwrap();
    sandbox.write("pasted.yaml", pilot.replace("Lock keeper", "Treasurer"));
    sandbox.run("mint pasted.yaml --rekey").exits(2).says("--old-key").says("--no-succession");

    sandbox.write("p.yaml", &pilot);
    sandbox.run("mint p.yaml --rekey --old-key home/keys/mate.key").exits(2);
    assert_eq!(sandbox.read("p.yaml"), pilot);
    sandbox.set("OPENAGENT_HOME", "elsewhere");
    sandbox.run("mint p.yaml --rekey").exits(0).says("you do not hold the old key");
}

#[test]
fn a_succession_that_both_keys_did_not_sign_counts_for_nothing() {
    let sandbox = with_crew();
    rekey(&sandbox, COMMON, "");
    sandbox.write("log", receipt(RARE, EPIC, BEFORE));
    let genuine = value(&sandbox, "pilot.persona.yaml");
    let entry = &genuine["ext"]["openagent-rs"]["succession"][0];
    for (pointer, forged) in [
        ("/0/from", json!(did(EPIC))),
        ("/0/to", json!(did(EPIC))),
        ("/0/at", json!("2030-01-01T00:00:00Z")),
        ("/0/from_signature", entry["to_signature"].clone()),
        ("/0/to_signature", entry["from_signature"].clone()),
        ("", json!([entry, entry])),
        ("", json!(vec![entry; 101])),
        ("", json!("all of them")),
    ] {
        let mut persona = genuine.clone();
        *persona.pointer_mut(&format!("/ext/openagent-rs/succession{pointer}")).unwrap() = forged;
        sandbox.write("p.json", persona.to_string());
        sandbox.run("mint p.json --key seed-1.key").exits(0);
        sandbox.run("verify p.json").exits(0).says("counts for nothing").omits("succeeds");
        assert_eq!(sandbox.run("receipt history log --self p.json").json()["valid"], 0);
    }
}

#[test]
fn a_succession_confers_no_mythical() {
    let sandbox = Sandbox::new();
    sandbox.minted("pilot.persona.yaml", &persona("pilot"), RARE);
    publish(&sandbox, "site", &listing(1), HARBOUR);
    let tier = format!("tier pilot.persona.yaml --json {}", source("harbour", "site"));
    assert_eq!(sandbox.run(&tier).json()["tier"], "Mythical");
    assert_eq!(rekey(&sandbox, COMMON, "--old-key seed-3.key")["succeeds"], did(RARE));
    assert_eq!(sandbox.run(&tier).json()["tier"], "Common");
}

#[test]
fn a_rekey_that_is_refused_leaves_the_keystore_as_it_was() {
    let sandbox = Sandbox::new();
    sandbox.write("p.yaml", persona("reed"));
    sandbox.run("mint p.yaml").exits(0);
    // With no room left for the succession.
    let signed = sandbox.read("p.yaml");
    sandbox.write("p.yaml", format!("#{}\n{signed}", "-".repeat((1 << 20) - signed.len() - 20)));
    let keys = sandbox.list("home/keys");
    sandbox.run("mint p.yaml --rekey").exits(2).says("1 MiB");
    assert_eq!(sandbox.list("home/keys"), keys);
}

#[test]
fn an_abandoned_home_key_is_not_offered_to_the_next_persona() {
    let sandbox = Sandbox::new();
    sandbox.write("a.yaml", persona("reed"));
    sandbox.write("z.yaml", persona("rush"));
    sandbox.run("mint a.yaml").exits(0);
    sandbox.run("mint a.yaml --rekey").exits(0);
    sandbox.run("sign z.yaml").exits(0).omits("--as");
}
