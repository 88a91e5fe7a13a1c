//! What the foil design adds to a gallery: QR codes that open a page.

use crate::support::{COMMON, LEGENDARY, Sandbox, persona};

const BUILD: &str = "gallery reed.yaml -o site --design foil";

#[test]
fn a_base_url_says_how_to_point_each_code_at_its_page() {
    let (sandbox, page) = (Sandbox::new(), "https://quay.example/agents/reed/");
    let build = |base: &str| sandbox.run(&format!("{BUILD} --base-url {base}")).exits(0);
    sandbox.minted("reed.yaml", &persona("reed"), COMMON);
    build("https://quay.example").says("ext.openagent-rs.url").says(page);
    assert_eq!(build("https://quay.example --json").json()["agents"][0]["url"], page);
    build("http://quay.example").omits("ext.openagent-rs.url");
    let pointed = persona("reed") + &format!("ext: {{openagent-rs: {{url: '{page}'}}}}\n");
    sandbox.minted("reed.yaml", &pointed, COMMON);
    build("https://quay.example").omits("ext.openagent-rs.url");
}

#[test]
fn on_request_a_page_offers_an_animation_that_verifies() {
    let sandbox = Sandbox::new();
    sandbox.minted("cast/reed.persona.yaml", &persona("reed"), LEGENDARY);
    sandbox.run("gallery cast -o site --animations").exits(0);
    assert!(sandbox.read("site/agents/reed/index.html").contains("href=\"card.webp\""));
    sandbox.run("verify site/agents/reed/card.webp").exits(0);
    sandbox.run("gallery cast -o site").exits(0);
    assert!(!sandbox.path("site/agents/reed/card.webp").exists());
}
