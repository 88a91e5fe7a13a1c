//! When the network is used, and where a URL from a file may lead.

use super::support::{HARBOUR, listing, pilot_is, publish, source};
use crate::support::server::{Reply, Server};
use crate::support::{RARE, Sandbox, persona};

fn with_face_at(url: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("pilot.yaml", persona("pilot").replace("generated", url));
    sandbox.run(&format!("sign pilot.yaml --key {}", sandbox.key_file(RARE))).exits(0);
    sandbox
}

fn finds_face(sandbox: &Sandbox, flags: &str) -> bool {
    pilot_is(sandbox, "Rare", flags).json()["faceResolved"] == true
}

#[test]
fn a_persona_s_url_reaches_loopback_only_when_allowed() {
    let server = Server::new(|_| Reply::ok("a face"));
    for host in ["127.0.0.1", "localhost", "2130706433", "0x7f.1", "[::ffff:127.0.0.1]"] {
        let sandbox = with_face_at(&server.url.replace("127.0.0.1", host));
        assert!(!finds_face(&sandbox, ""));
        sandbox.run("mint pilot.yaml").exits(0).says("private or loopback");
    }
    assert!(server.requests().is_empty());
    let mut sandbox = with_face_at(&server.url);
    sandbox.set("OPENAGENT_ALLOW_PRIVATE_HOSTS", "1");
    assert!(!finds_face(&sandbox, "--offline"));
    sandbox.run("validate pilot.yaml").exits(0);
    assert!(server.requests().is_empty());
    assert!(finds_face(&sandbox, ""));
}

#[test]
fn a_named_origin_is_allowed_and_each_hop_from_it_is_checked() {
    let elsewhere = Server::new(|_| Reply::ok("a face"));
    let target = elsewhere.url.clone();
    let named = Server::new(move |request| match request.path.as_str() {
        "/away" => Reply::redirect(&target),
        _ => Reply::ok("a face"),
    });
    let flag = source("harbour", &named.url);
    assert!(finds_face(&with_face_at(&format!("{}/face", named.url)), &flag));
    assert!(!finds_face(&with_face_at(&format!("{}/away", named.url)), &flag));
    assert!(elsewhere.requests().is_empty());
}

#[test]
fn five_redirects_are_followed_and_six_are_not() {
    let server = Server::new(|request| match request.path[1..].parse::<u8>().unwrap() {
        0 => Reply::ok("a face"),
        left => Reply::redirect(&format!("/{}", left - 1)),
    });
    for (hops, arrives) in [(5, true), (6, false)] {
        let mut sandbox = with_face_at(&format!("{}/{hops}", server.url));
        sandbox.set("OPENAGENT_ALLOW_PRIVATE_HOSTS", "1");
        assert_eq!(finds_face(&sandbox, ""), arrives);
    }
}

#[test]
fn only_registry_contacts_the_built_in_source_and_its_key_stays() {
    let mut sandbox = with_face_at("generated");
    publish(&sandbox, "mirror", &listing(1), HARBOUR);
    let mirror = Server::serving(sandbox.path("mirror"));
    sandbox.set("OPENAGENT_ANCHOR_URL", format!("{}/index.json", mirror.url));
    assert_eq!(pilot_is(&sandbox, "Rare", "").stderr, "");
    sandbox.run("registry --offline").exits(0);
    sandbox.run("registry --no-registry").exits(0);
    assert!(mirror.requests().is_empty());
    sandbox.run("registry").exits(0).says("'5dive' confers nothing: the signature does not match");
}

#[test]
fn the_proxy_variables_are_honoured() {
    let (mut sandbox, proxy) = (with_face_at("generated"), Server::new(|_| Reply::status(502, "")));
    publish(&sandbox, "site", &listing(1), HARBOUR);
    let flag = source("harbour", &Server::serving(sandbox.path("site")).url);
    sandbox.set("HTTP_PROXY", &proxy.url);
    pilot_is(&sandbox, "Rare", &flag).says("HTTP 502");
    sandbox.set("NO_PROXY", "127.0.0.1");
    pilot_is(&sandbox, "Mythical", &flag);
}

#[test]
fn secrets_in_a_url_are_never_printed() {
    let (sandbox, server) = (with_face_at("generated"), Server::new(|_| Reply::HangUp));
    let url = server.url.replace("//", "//user:hunter2@") + "/index.json?token=hunter2";
    for line in ["registry", "registry --json"] {
        sandbox
            .run(&format!("{line} {}", source("harbour", &url)))
            .says("cannot reach")
            .omits("hunter2");
    }
}
