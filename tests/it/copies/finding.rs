//! Where the persona of a copy is found: at its QR code's address, or in a registry.

use super::{repost, resized, save_jpeg};
use crate::support::server::{Reply, Server};
use crate::support::{EPIC, RARE, Sandbox, key, persona, repository};
use crate::trust::org::serve;

/// A gallery at `/team/`, of `reed`, whose QR code opens `page`. `a.jpg` is a repost of its card.
fn published(page: &str) -> (Sandbox, Server) {
    let mut sandbox = Sandbox::new();
    let root = sandbox.path("www");
    let server = serve(&mut sandbox, move |request| {
        let mut request = request.clone();
        request.path += if request.path.ends_with('/') { "index.html" } else { "" };
        Reply::file(&root, &request)
    });
    sandbox.write("cast/face.png", std::fs::read(repository("examples/faces/moss.png")).unwrap());
    let text = persona("reed").replace("generated", "face.png");
    let text = format!("{text}links:\n  profile: {}/team{page}\n", server.url);
    sandbox.minted("cast/reed.persona.yaml", &text, EPIC);
    sandbox.run(&format!("gallery cast -o www/team --base-url {}/team/", server.url)).exits(0);
    repost(&sandbox, "www/team/agents/reed/card.png", "a.jpg");
    (sandbox, server)
}

fn proof_path() -> String {
    format!("proofs/{}.json", &key(EPIC).did().as_str()["did:key:".len()..])
}

#[test]
fn the_address_of_the_front_page_or_of_the_agents_page_leads_to_the_proof() {
    for (page, folder) in [("", "team"), ("/agents/reed/", "team/agents/reed")] {
        let (sandbox, server) = published(page);
        let proof = format!("{}/{folder}/{}", server.url, proof_path());
        sandbox.run("verify a.jpg").exits(0).says("MATCHES").says(&format!("from {proof}"));
        assert_eq!(server.requests().len(), 1);
        save_jpeg(&sandbox, "og.jpg", &resized(&sandbox, "www/team/agents/reed/og.jpg", 600));
        sandbox.run("verify og.jpg").exits(0).says("MATCHES");
    }
}

#[test]
fn a_site_with_no_proofs_still_serves_the_card() {
    let (sandbox, _server) = published("/agents/reed/");
    std::fs::remove_dir_all(sandbox.path("www/team/agents/reed/proofs")).unwrap();
    sandbox.run("verify a.jpg").exits(0).says("agents/reed/card.png");
}

#[test]
fn the_address_is_read_under_the_network_rules_and_believed_only_for_the_signature() {
    let (mut sandbox, server) = published("");
    let address = format!("{}/team", server.url);
    let is_qr_only = |sandbox: &Sandbox, flags: &str, why: &str| {
        sandbox
            .run(&format!("verify a.jpg {flags}"))
            .exits(1)
            .says("QR ONLY")
            .says(&address)
            .says(why);
    };
    is_qr_only(&sandbox, "--offline", "offline");
    sandbox.run("verify a.jpg --persona cast").exits(0).says("from cast/reed.persona.yaml");
    assert_eq!(server.requests().len(), 0);
    sandbox.edit(&format!("www/team/{}", proof_path()), "Lock keeper", "Treasurer");
    is_qr_only(&sandbox, "", "holds no persona that this key signed");
    sandbox.set("OPENAGENT_ALLOW_PRIVATE_HOSTS", "0");
    let asked = server.requests().len();
    is_qr_only(&sandbox, "", "private or loopback");
    assert_eq!(server.requests().len(), asked);
}

#[test]
fn a_registry_of_the_readers_serves_the_persona() {
    let sandbox = Sandbox::new();
    sandbox.minted("p.yaml", &persona("reed"), RARE);
    sandbox.run("card p.yaml -o a.png").exits(0);
    repost(&sandbox, "a.png", "a.jpg");
    let key = sandbox.key_file(20);
    for line in ["init site --name harbour", "add site p.yaml", &format!("sign site --key {key}")] {
        sandbox.run(&format!("registry {line}")).exits(0);
    }
    let registry = "--registry name=harbour,url=site/index.json,key=@site/registry.pub";
    sandbox.run(&format!("verify a.jpg {registry}")).exits(0).says("from the registry 'harbour'");
}

#[test]
fn verify_and_import_take_the_address_of_a_card_or_of_a_page() {
    let (sandbox, server) = published("");
    let (site, did) = (format!("{}/team", server.url), key(EPIC).did());
    let scanned = format!("{site}#{}", &did.as_str()["did:key:".len()..]);
    for (number, page) in ["", "index.html", "card.png"].into_iter().enumerate() {
        let url = format!("{site}/agents/reed/{page}");
        sandbox.run(&format!("verify {url}")).exits(0).says("VERIFIED").says("reed/card.png");
        sandbox.run(&format!("import {url} --out-dir {number}")).exits(0).says("RESTORED");
    }
    sandbox.run(&format!("verify {site}/")).exits(2).says("one agent's page");
    // The text of a QR code says nothing of the card that it was scanned from.
    sandbox.run(&format!("verify '{scanned}'")).exits(1).says("QR ONLY");
    sandbox.run(&format!("import '{scanned}' --out-dir scanned")).exits(0).omits("not checked");
    sandbox.run("verify scanned --strict").exits(0).says(did.as_str());
}

#[test]
fn import_takes_a_copy_only_if_it_matches() {
    let (sandbox, _server) = published("");
    sandbox.run("import a.jpg --out-dir adopted").exits(0).says("RESTORED").omits("not checked");
    sandbox.run("card adopted/reed.persona.yaml -o again.png").exits(0);
    sandbox.run("verify again.png --strict").exits(0);
    let mut painted = resized(&sandbox, "a.jpg", 500);
    let letters = image::imageops::crop_imm(&painted, 40, 560, 150, 60).to_image();
    image::imageops::replace(&mut painted, &letters, 170, 200);
    save_jpeg(&sandbox, "painted.jpg", &painted);
    sandbox.run("import painted.jpg --out-dir refused").exits(1).says("differs in the portrait");
    assert!(!sandbox.path("refused").exists());
}

#[test]
fn a_gallery_takes_back_the_proof_of_an_agent_that_left() {
    let (sandbox, _server) = published("");
    sandbox.write("cast/reed.persona.yaml", persona("wren"));
    sandbox.run("gallery cast -o www/team").exits(0);
    assert_eq!(sandbox.list("www/team/agents"), ["wren"]);
    assert!(!sandbox.path("www/team/proofs").exists());
}
