//! What cannot be confirmed never exits 0 because of something that a forger can write.

use serde_json::{Value, json};

use crate::cards::proof::{doctor, proof_of, verify_with};
use crate::support::{RARE, Run, Sandbox, persona, repository};

#[track_caller]
fn is(run: Run, code: i32, verdict: &str) {
    assert_eq!(run.exits(code).json()["verdict"], verdict);
}

/// A sandbox with `a.png`, the card of `text` signed by `verb`, and the card's proof.
fn with_card(text: &str, verb: &str) -> (Sandbox, Value) {
    let sandbox = Sandbox::new();
    sandbox.write("face.png", std::fs::read(repository("examples/faces/moss.png")).unwrap());
    sandbox.write("p.yaml", text);
    sandbox.run(&format!("{verb} p.yaml --key {}", sandbox.key_file(RARE))).exits(0);
    sandbox.run("card p.yaml -o a.png --width 450 --no-system-fonts").exits(0);
    let proof = proof_of(&sandbox, "a.png");
    (sandbox, proof)
}

#[test]
fn a_repainted_card_gains_nothing_by_an_unknown_layout() {
    let (sandbox, mut proof) = with_card(&persona("reed"), "mint");
    doctor(&sandbox, "a.png", 200, 200);
    is(sandbox.run("verify doctored.png --json"), 1, "qr-only");
    proof["layout"] = json!(99);
    is(verify_with(&sandbox, "doctored.png", &proof, "--json"), 1, "unconfirmed");
}

#[test]
fn nor_by_claiming_another_face_than_the_one_at_hand() {
    let (sandbox, mut proof) = with_card(&persona("reed").replace("generated", "face.png"), "sign");
    is(sandbox.run("verify a.png --json"), 1, "partly-verified");
    doctor(&sandbox, "a.png", 200, 200);
    proof["recipe"]["face"] = json!("0".repeat(64));
    is(verify_with(&sandbox, "a.png", &proof, "--json"), 1, "unconfirmed");
    is(verify_with(&sandbox, "doctored.png", &proof, "--json"), 1, "forged");

    sandbox.run("card p.yaml -o a.png --width 450 --design classic").exits(0);
    let mut proof = proof_of(&sandbox, "a.png");
    doctor(&sandbox, "a.png", 200, 200);
    proof["recipe"]["face"] = json!("0".repeat(64));
    is(verify_with(&sandbox, "doctored.png", &proof, "--json"), 1, "unconfirmed");
}

#[test]
fn nor_by_showing_a_robot_in_place_of_the_face_that_was_signed() {
    let (sandbox, _) = with_card(&persona("reed").replace("generated", "face.png"), "mint");
    std::fs::remove_file(sandbox.path("face.png")).unwrap();
    is(sandbox.run("verify a.png --json"), 0, "verified");
    sandbox.run("card p.yaml -o robot.png --width 200").exits(0);
    is(sandbox.run("verify robot.png --json"), 1, "unconfirmed");
}

#[test]
fn nor_by_claiming_other_fonts() {
    let (sandbox, mut proof) = with_card(&persona("reed").replace("Reed", "葦"), "mint");
    is(sandbox.run("verify a.png --json --no-system-fonts"), 0, "verified");
    proof["recipe"]["fonts"] = json!(["No Such Font"]);
    is(verify_with(&sandbox, "a.png", &proof, "--json --no-system-fonts"), 1, "unconfirmed");
}

#[test]
fn nor_by_naming_another_registry() {
    let (sandbox, _) = with_card(&persona("reed"), "mint");
    for command in ["init site --name harbour", "add site p.yaml", "sign site --key seed-3.key"] {
        sandbox.run(&format!("registry {command}")).exits(0);
    }
    let trusting =
        |name: &str| format!("--json --registry name={name},url=site,key=@site/registry.pub");
    sandbox.run(&format!("card p.yaml -o a.png --width 200 {}", trusting("bank.example"))).exits(0);
    is(sandbox.run(&format!("verify a.png {}", trusting("bank.example"))), 0, "verified");
    is(sandbox.run(&format!("verify a.png {}", trusting("harbour"))), 1, "unconfirmed");
    is(sandbox.run("verify a.png --json"), 1, "unconfirmed");
}
