//! Handshakes that name a persona.

use serde_json::json;

use super::published_team;
use crate::support::{RARE, Run, Sandbox};
use crate::trust::support::{HARBOUR, listing, publish, source, with_pilot};

const NONCE: &str = "AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=";

/// Has the agent answer with `answering`, and the reader check `hello.json` with `checking`.
fn shake(agent: &Sandbox, answering: &str, reader: &Sandbox, checking: &str) -> Run {
    let answer = agent.run(&format!("handshake respond {NONCE} {answering}")).exits(0).json();
    reader.run(&format!(
        "handshake verify --presentation hello.json --nonce {NONCE} --signature {} {checking}",
        answer["signature"]
    ))
}

#[test]
fn a_handshake_names_the_persona_and_its_organisation() {
    let (owner, reader, server) = published_team();
    let present = |id: &str| owner.run(&format!("handshake present --as {id}")).exits(0).json();
    reader.write("hello.json", present("reviewer").to_string());
    let check = |flags: &str| shake(&owner, "--as reviewer", &reader, flags);
    let persona = check("").exits(0).json()["persona"].clone();
    assert_eq!([&persona["name"], &persona["org"]], ["Reviewer", &server.url[8..]]);
    assert_eq!(
        persona["tier"],
        owner.run("tier cast/reviewer.persona.yaml --json --offline").json()["tier"]
    );
    let required = format!("--require-org {}", server.url);
    check(&required).exits(0);
    check(&format!("{required} --offline")).exits(1).says("not-vouched-for");
    check("--require-org tidewater.example").exits(1);

    let (mut borrowed, mut edited, mut bare) =
        (present("reviewer"), present("reviewer"), present("reviewer"));
    borrowed["persona"] = present("planner")["persona"].clone();
    edited["persona"]["role"] = json!("Treasurer");
    bare["persona"] = json!(null);
    for (presentation, flags) in [(borrowed, ""), (edited, ""), (bare, &required)] {
        reader.write("hello.json", presentation.to_string());
        check(flags).exits(1);
    }

    reader.write("hello.json", present("reviewer").to_string());
    owner.edit("openagent.toml", "retired = []", "retired = [\"reviewer\"]");
    owner.run("sync").exits(0);
    check("").exits(1).says("retired");
}

#[test]
fn an_answer_for_one_verifier_is_of_no_use_to_another() {
    let sandbox = with_pilot();
    sandbox.write("home/keys/pilot.key", sandbox.bytes(&sandbox.key_file(RARE)));
    sandbox.write("hello.json", sandbox.run("handshake present --as pilot.yaml").exits(0).stdout);
    for (answering, checking, exit) in
        [("bank", "bank", 0), ("relay", "bank", 1), ("", "bank", 1), ("bank", "", 1)]
    {
        let flag =
            |name: &str| if name.is_empty() { String::new() } else { format!("--verifier {name}") };
        shake(&sandbox, &flag(answering), &sandbox, &flag(checking)).exits(exit);
    }
    publish(&sandbox, "site", &listing(1), HARBOUR);
    let requiring =
        |name| format!("{} --require-registry {name}", source("harbour", "site/index.json"));
    let report = shake(&sandbox, "", &sandbox, &requiring("harbour")).exits(0).json();
    assert_eq!([&report["listedBy"], &report["persona"]["tier"]], ["harbour", "Mythical"]);
    shake(&sandbox, "", &sandbox, &requiring("other")).exits(1);
}
