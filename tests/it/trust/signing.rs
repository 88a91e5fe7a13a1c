//! `mint`, `sign` and `verify`: what a signature covers, and what signing leaves alone.

use openagent::{Persona, Tier, Verifier};
use serde_json::{Value, json};

use super::support::{did, pilot_is, with_pilot};
use crate::support::{EPIC, RARE, Run, Sandbox, key, persona, small_picture};

fn read_back(sandbox: &Sandbox, name: &str) -> Value {
    serde_yaml::from_str(&sandbox.read(name)).unwrap()
}

#[test]
fn an_edit_ungrades_and_each_file_is_reported() {
    let sandbox = with_pilot();
    sandbox.write("good.yaml", sandbox.read("pilot.yaml"));
    sandbox.edit("pilot.yaml", "Lock keeper", "Admiral");
    assert_eq!(
        pilot_is(&sandbox, "Ungraded", "").says("changed after signing").json()["badges"],
        json!([])
    );
    let both = sandbox.run("verify good.yaml pilot.yaml --json").exits(1).json();
    assert_eq!((&both[0]["ok"], &both[1]["ok"]), (&json!(true), &json!(false)));
    let profile = Verifier::offline().verify(Persona::load(sandbox.path("pilot.yaml")).unwrap());
    assert_eq!((profile.tier(), profile.did()), (Tier::Ungraded, None));
}

#[test]
fn a_pasted_public_key_earns_nothing() {
    let sandbox = with_pilot();
    let signed = sandbox.read("pilot.yaml");
    sandbox.write("pilot.yaml", &signed[..signed.find("  signature:").unwrap()]);
    pilot_is(&sandbox, "Ungraded", "").says("nothing shows that it holds it");
    sandbox.run("verify pilot.yaml").exits(1).says("UNSIGNED");
    sandbox.run("verify pilot.yaml --require-signed").exits(1);
    sandbox.run(&format!("id pilot.yaml --check {}", key(RARE).did().fingerprint())).exits(1);
}

#[test]
fn a_swapped_face_breaks_the_signature_and_an_absent_one_does_not() {
    let sandbox = Sandbox::new();
    sandbox.write("face.png", small_picture(1));
    sandbox.minted("pilot.yaml", &persona("pilot").replace("generated", "./face.png"), RARE);
    sandbox.write("face.png", small_picture(2));
    sandbox.run("verify pilot.yaml").exits(1).says("face.png is not the picture");
    pilot_is(&sandbox, "Ungraded", "");
    sandbox.run("sign pilot.yaml --key seed-3.key").exits(0);
    pilot_is(&sandbox, "Rare", "");
    sandbox.run("mint pilot.yaml -o face.png").exits(2).says("is also an input");
    std::fs::remove_file(sandbox.path("face.png")).unwrap();
    sandbox.run("verify pilot.yaml").exits(0).says("not checked");
    sandbox.edit("pilot.yaml", "./face.png", "generated");
    sandbox.run("sign pilot.yaml --key seed-3.key").exits(0);
    assert!(!sandbox.read("pilot.yaml").contains("face_sha256"));
}

#[test]
fn sign_adds_no_pin() {
    let sandbox = Sandbox::new();
    sandbox.write("face.png", small_picture(1));
    sandbox.write("p.yaml", persona("reed").replace("generated", "face.png"));
    sandbox.run("sign p.yaml").exits(0);
    assert!(!sandbox.read("p.yaml").contains("face_sha256"));
    sandbox.run("mint p.yaml").exits(0);
    assert!(sandbox.read("p.yaml").contains("face_sha256"));
}

#[test]
fn what_is_no_persona_never_verifies() {
    let sandbox = Sandbox::new();
    sandbox.write("empty.yaml", "");
    sandbox.run("keygen -o a").exits(0);
    for file in ["empty.yaml", "a.pub", "a.key"] {
        assert_ne!(sandbox.run(&format!("verify {file}")).omits("MC4CAQ").code, Some(0), "{file}");
    }
}

#[test]
fn an_identity_changes_only_with_rekey() {
    let sandbox = with_pilot();
    sandbox.run("mint pilot.yaml --key seed-3.key --name Studio --url https://a.example").exits(0);
    let block = "org: { name: Quay, verification: { did: a, agent: b, signature: c } }\nrole:";
    sandbox.edit("pilot.yaml", "role:", block);
    let (edited, other) = (sandbox.read("pilot.yaml"), sandbox.key_file(EPIC));
    for line in ["sign pilot.yaml", "mint pilot.yaml", &format!("mint pilot.yaml --key {other}")] {
        sandbox.run(line).exits(2).says("--rekey");
        assert_eq!(sandbox.read("pilot.yaml"), edited);
    }
    sandbox.write("pilot.key", sandbox.bytes("seed-3.key"));
    assert_eq!(
        sandbox.run("sign pilot.yaml --key pilot.key --json").exits(0).json()["did"],
        did(RARE)
    );
    sandbox.run(&format!("mint pilot.yaml --rekey --key {other}")).exits(0).says("EPIC");
    let value = read_back(&sandbox, "pilot.yaml");
    assert_eq!(value["org"], json!({ "name": "Quay" }));
    assert_eq!(value["provenance"]["created_by"].as_object().unwrap().len(), 1);
}

#[test]
fn minting_again_changes_nothing() {
    let mut sandbox = with_pilot();
    let before = sandbox.read("pilot.yaml");
    assert!(before.contains("signed_at: \"2026-09-21T14:13:20Z\""), "{before}");
    sandbox.set("SOURCE_DATE_EPOCH", "1800000000");
    sandbox.run("mint pilot.yaml").exits(0).says("UNCHANGED");
    assert_eq!(sandbox.read("pilot.yaml"), before);
}

#[test]
fn only_the_added_block_differs() {
    let (sandbox, plain) = (Sandbox::new(), persona("reed"));
    let as_json: Value = serde_yaml::from_str(&plain).unwrap();
    for (before, after) in [
        (format!("# cast\n{}# the end\n", plain.replace("Reed", "'Reed'  # stage name")), ""),
        (plain.replace('\n', "\r\n"), ""),
        (plain.replace('\n', "\r"), ""),
        (plain.trim_end().to_owned(), ""),
        (format!("{plain}posts_about:\n- |\n  no final newline"), ""),
        (plain.clone(), "...\n"),
        (format!("{as_json:#}").trim_end_matches("\n}").to_owned(), "\n}\n"),
        (as_json.to_string().strip_suffix('}').unwrap().to_owned(), "}"),
    ] {
        sandbox.minted("p.yaml", &format!("{before}{after}"), RARE);
        let signed = sandbox.read("p.yaml");
        assert!(signed.starts_with(&before) && signed.ends_with(after), "{signed}");
        sandbox.run("verify p.yaml --require-signed").exits(0);
    }
}

#[test]
fn awkward_values_verify_and_what_we_write_is_quoted() {
    let sandbox = Sandbox::new();
    let source = persona("reed").replace("Opens the gates in turn.", "\" \\n\"")
        + "ext:\n  t: { v: [10:00, no, 2026-05-30, 010], big: 12345678901234567890 }\n";
    sandbox.write("p.yaml", &source);
    sandbox
        .run("mint p.yaml --name no --url 10:00 --derived-from 010:2026-05-30")
        .exits(0)
        .says("2^53");
    sandbox.run("verify p.yaml --require-signed").exits(0);
    let added = sandbox.read("p.yaml").strip_prefix(&source).unwrap().to_owned();
    for line in ["name: \"no\"", "url: \"10:00\"", "id: \"010\"", "source: \"2026-05-30\""] {
        assert!(added.contains(line), "{added}");
    }
}

#[test]
fn a_parent_s_file_gives_its_id_and_signature() {
    let sandbox = with_pilot();
    sandbox.write("fork.yaml", persona("fork"));
    sandbox.run("mint fork.yaml --derived-from pilot.yaml -o pilot.yaml").exits(2);
    sandbox.run("mint fork.yaml --derived-from pilot.yaml -o out.yaml").exits(0);
    assert_eq!(sandbox.read("fork.yaml"), persona("fork"));
    let signature = &read_back(&sandbox, "pilot.yaml")["provenance"]["signature"];
    let lineage = &read_back(&sandbox, "out.yaml")["provenance"]["derived_from"];
    assert_eq!(lineage, &json!([{ "id": "pilot", "signature": signature }]));
    sandbox.run("tier out.yaml").says("signed, remixed");
}

#[test]
fn standard_input_is_signed_to_standard_output() {
    let sandbox = with_pilot();
    sandbox.write("p.yaml", persona("pilot"));
    let file = std::fs::File::open(sandbox.path("p.yaml")).unwrap();
    let run = Run::of(sandbox.command(["mint", "-", "--key", "seed-3.key"]).stdin(file)).exits(0);
    assert_eq!(run.stdout, sandbox.read("pilot.yaml"));
}

#[cfg(unix)]
#[test]
fn a_link_stays_a_link_and_the_mode_stays() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let sandbox = Sandbox::new();
    sandbox.write("real/p.yaml", persona("reed"));
    std::fs::set_permissions(sandbox.path("real/p.yaml"), PermissionsExt::from_mode(0o640))
        .unwrap();
    symlink("real/p.yaml", sandbox.path("link.yaml")).unwrap();
    sandbox.run("mint link.yaml").exits(0);
    sandbox.run("verify real/p.yaml --require-signed").exits(0);
    assert!(sandbox.path("link.yaml").is_symlink());
    assert_eq!(sandbox.path("real/p.yaml").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}
