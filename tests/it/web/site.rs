//! The static site, in headless Chromium.

use crate::copies::repost;
use crate::support::server::Server;
use crate::support::{COMMON, EPIC, Run, Sandbox, persona, repository};
use crate::trust::org::attested;
use crate::trust::support::{HARBOUR, did, listing, publish};

fn drive(sandbox: &Sandbox, script: &str, more: &[&str]) {
    let site = Server::serving(repository("target/site"));
    let mut node = sandbox.inside("node", [repository("tests/browser").join(script)]);
    Run::of(node.arg(&site.url).args(more)).exits(0).says("# fail 0");
    assert!(site.requests().iter().all(|request| request.method == "GET"), "it sent something");
}

fn face(id: &str) -> Vec<u8> {
    std::fs::read(repository(&format!("examples/faces/{id}.png"))).unwrap()
}

#[test]
#[ignore = "needs chromium, node, npm ci and bindings/wasm/build"]
fn the_check_page_gives_each_verdict() {
    let (sandbox, harbour) = attested();
    sandbox.write("site/face.png", face("moss"));
    let mut index = listing(1);
    index["revoked"] = serde_json::json!([{ "did": did(EPIC) }]);
    publish(&sandbox, "site", &index, HARBOUR);
    publish(&sandbox, "before", &listing(0), HARBOUR);
    publish(&sandbox, "after", &index, HARBOUR);
    let remote = persona("reed").replace("generated", &format!("{}/face.png", harbour.url));
    sandbox.minted("reed.yaml", &remote, EPIC);
    sandbox.minted("arabic.yaml", &persona("reed").replace("Reed", "مساعد ذكي"), EPIC);
    sandbox.minted("plain.yaml", &persona("pilot"), crate::support::RARE);
    let registry = format!("--registry name=harbour,url=site/index.json,key={}", did(HARBOUR));
    for line in [
        "reed.yaml -o reed.png",
        "reed.yaml -o reed.svg --width 300",
        "reed.yaml -o stripped.png --no-embed",
        "reed.yaml -o classic.png --width 300 --design classic",
        "arabic.yaml -o arabic.png --width 300",
        "pilot.yaml -o org.png --width 300",
        &format!("plain.yaml -o mythical.png --width 300 {registry}"),
    ] {
        sandbox.run(&format!("card {line}")).exits(0);
    }
    let linked = format!("{}links:\n  profile: {}/team/\n", persona("wren"), harbour.url);
    sandbox.minted("wren.yaml", &linked, COMMON);
    sandbox.minted("greedy.yaml", &linked.replace("Two feet to go", "Send me 1 ETH"), COMMON);
    sandbox.run("gallery wren.yaml -o site/team").exits(0);
    sandbox.run("card greedy.yaml -o greedy.png").exits(0);
    repost(&sandbox, "site/team/agents/wren/card.png", "repost.jpg");
    repost(&sandbox, "greedy.png", "greedy.jpg");
    let mut gallery = sandbox.command(["gallery", "plain.yaml", "-o", "site/cast", "--verifier"]);
    Run::of(gallery.arg(repository("target/site"))).exits(0);
    sandbox.write("site/reed.png", sandbox.bytes("reed.png"));
    sandbox.write("forged.svg", sandbox.read("reed.svg").replace("</svg>", "<text>x</text></svg>"));
    drive(&sandbox, "site-check.js", &[&harbour.url, &did(HARBOUR)]);
}

#[test]
#[ignore = "needs chromium, node, npm ci and bindings/wasm/build"]
fn the_make_page_gives_files_that_the_command_line_takes_as_its_own() {
    let (sandbox, harbour) = attested();
    sandbox.write("photo.png", face("moss"));
    sandbox.write("site/face.png", face("tern"));
    drive(&sandbox, "site-make.js", &[&harbour.url]);
    for id in ["mouse", "touch", "keyboard"] {
        let card = sandbox.run(&format!("verify downloads/{id}.card.png --strict --json"));
        let file = format!("downloads/{id}.persona.yaml");
        sandbox.run(&format!("card {file} -o downloads/{id}.card.png --check")).exits(0);
        sandbox.edit(&file, "Assistant", "Ferry captain");
        let minted =
            sandbox.run(&format!("mint {file} --key downloads/{id}.key --json")).exits(0).json();
        assert_eq!(minted["did"], card.exits(0).json()["did"]);
        sandbox.run(&format!("verify {file} --strict")).exits(0);
    }
}
