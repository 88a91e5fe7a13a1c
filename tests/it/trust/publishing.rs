//! `registry init`, `add`, `remove`, `sign` and `trust`.

use serde_json::json;

use super::support::{
    HARBOUR, STRANGER, did, pilot_is, publish, race, read_json, source, with_pilot,
};
use crate::support::server::Server;
use crate::support::{COMMON, RARE, Sandbox, persona, small_picture};

/// A sandbox whose `site` lists the pilot, and is signed.
fn published() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("art/face.png", small_picture(1));
    sandbox.minted("pilot.yaml", &persona("pilot").replace("generated", "./art/face.png"), RARE);
    sandbox.run("registry init site --name harbour").exits(0);
    sandbox.run("registry add site pilot.yaml").exits(0);
    sandbox
        .run(&format!("registry sign site --key {}", sandbox.key_file(HARBOUR)))
        .exits(0)
        .says("version 1");
    sandbox
}

#[test]
fn three_commands_give_a_folder_that_a_static_host_can_serve() {
    let sandbox = published();
    assert_eq!(
        sandbox.list("site"),
        [".gitattributes", "index.json", "index.json.sig", "packs", "registry.pub"]
    );
    sandbox
        .run("verify site/packs/pilot/persona.yaml")
        .exits(0)
        .says("is the picture that was signed");
    let server = Server::serving(sandbox.path("site"));
    for _ in 0..2 {
        sandbox
            .run(&format!("registry trust harbour {} --key site/registry.pub", server.url))
            .exits(0);
    }
    assert_eq!(
        read_json(&sandbox.path("home/registries.json"))["registries"].as_array().unwrap().len(),
        1
    );
    pilot_is(&sandbox, "Mythical", "").says("harbour");
    sandbox.run("registry").exits(0).says("verified, 1 member, version 1").says(&did(RARE));

    sandbox.run("registry remove site pilot").exits(0);
    sandbox.run("registry sign site --key seed-20.key").exits(0).says("version 2");
    assert_eq!(pilot_is(&sandbox, "Rare", "").stderr, "");
    assert!(sandbox.list("site/packs").is_empty());
}

#[test]
fn only_a_persona_that_verifies_is_added_and_a_slug_keeps_its_key() {
    let sandbox = published();
    sandbox.write("unsigned.yaml", persona("mate"));
    sandbox.write("edited.yaml", sandbox.read("pilot.yaml").replace("Lock", "Light"));
    sandbox.minted("usurper.yaml", &persona("pilot"), COMMON);
    sandbox.write("cast/far.yaml", persona("far").replace("generated", "../art/face.png"));
    sandbox.run("mint cast/far.yaml --face-root art").exits(0);
    for (file, cause) in [
        ("unsigned.yaml", "not signed"),
        ("edited.yaml", "changed after signing"),
        ("usurper.yaml", "another key"),
        ("cast/far.yaml", "own folder"),
    ] {
        sandbox.run(&format!("registry add site {file}")).exits(1).says(cause);
    }
    assert_eq!(sandbox.list("site/packs"), ["pilot"]);
    pilot_is(&sandbox, "Mythical", &source("harbour", "site"));
}

#[test]
fn a_refusal_leaves_the_registry_as_it_was() {
    let sandbox = published();
    publish(&sandbox, "site", &json!({ "slugs": ["pilot"], "contact": "harbour office" }), HARBOUR);
    sandbox.write("site/deep/inside.key", sandbox.bytes("seed-20.key"));
    for (line, cause) in [
        ("init site --name again", "already holds"),
        ("add site absent.yaml", "absent.yaml"),
        ("trust quay quay.example/index.json --key site/registry.pub", "https://"),
        ("remove site mate", "not in this registry"),
        ("sign site --key site/deep/inside.key", "inside the folder"),
        ("sign site --key seed-20.key --expires 2020-01-01", "expired"),
        ("sign site --key seed-20.key --expires soon", "not a time"),
    ] {
        sandbox.run(&format!("registry {line}")).exits(2).says(cause);
        pilot_is(&sandbox, "Mythical", &source("harbour", "site"));
    }
    sandbox.run("registry sign site --key seed-20.key --expires 2999-01-01").exits(0);
    let index = read_json(&sandbox.path("site/index.json"));
    assert_eq!(
        (&index["contact"], &index["expires"]),
        (&json!("harbour office"), &json!("2999-01-01T00:00:00Z"))
    );
}

#[test]
fn signing_with_another_key_warns_that_readers_will_refuse() {
    let sandbox = published();
    sandbox
        .run(&format!("registry sign site --key {}", sandbox.key_file(STRANGER)))
        .exits(0)
        .says("another key");
}

#[test]
fn racing_edits_lose_no_member_and_no_source() {
    let sandbox = published();
    (0..6).for_each(|i| sandbox.minted(&format!("{i}.yaml"), &persona(&format!("p{i}")), i));
    let lines = (0..6).flat_map(|i| {
        [
            format!("registry add site {i}.yaml"),
            format!("registry trust r{i} site --key {}", did(i)),
        ]
    });
    race(&sandbox, lines).into_iter().for_each(|run| drop(run.exits(0)));
    assert_eq!(read_json(&sandbox.path("site/index.json"))["slugs"].as_array().unwrap().len(), 7);
    assert_eq!(
        read_json(&sandbox.path("home/registries.json"))["registries"].as_array().unwrap().len(),
        6
    );
}

#[test]
#[ignore = "needs openssl"]
fn openssl_verifies_our_index_and_we_verify_a_plain_one_of_its() {
    let ours = published();
    ours.tool("openssl base64 -d -A -in site/index.json.sig -out raw.sig").exits(0);
    ours.tool("openssl pkeyutl -verify -pubin -inkey site/registry.pub -rawin -in site/index.json -sigfile raw.sig").exits(0);

    let (theirs, flag) = (with_pilot(), "--registry name=plain,url=index.json,key=@k.pub");
    theirs.write("index.json", "{\"slugs\": [\"pilot\"]}\n");
    theirs.tool("openssl genpkey -algorithm ed25519 -out k.pem").exits(0);
    theirs.tool("openssl pkey -in k.pem -pubout -out k.pub").exits(0);
    theirs
        .tool("openssl pkeyutl -sign -inkey k.pem -rawin -in index.json -out index.json.sig")
        .exits(0);
    pilot_is(&theirs, "Mythical", flag);
    theirs.write("index.json.sig", theirs.tool("openssl base64 -in index.json.sig").stdout);
    pilot_is(&theirs, "Mythical", flag);
}
