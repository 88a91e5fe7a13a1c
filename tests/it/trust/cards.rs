//! What a card may claim, and `card --handle`.

use serde_json::{Value, json};

use super::org::attested;
use super::support::{HARBOUR, copy_folder, did, publish, signature, source, with_pilot};
use crate::support::server::Server;
use crate::support::{COMMON, RARE, Run, Sandbox, key, persona, repository, shared};

const SMALL: &str = "--width 240 --no-system-fonts";

fn qr_codes(sandbox: &Sandbox, name: &str) -> Vec<String> {
    let picture = image::load_from_memory(&sandbox.bytes(name)).unwrap().into_luma8();
    let (width, height) = (picture.width() as usize, picture.height() as usize);
    let shade = |x: usize, y: usize| picture.as_raw()[y * width + x];
    let mut prepared = rqrr::PreparedImage::prepare_from_greyscale(width, height, shade);
    prepared.detect_grids().iter().filter_map(|grid| Some(grid.decode().ok()?.1)).collect()
}

/// A sandbox with a pilot that has a real face, and the same two files under `site/packs/pilot`.
fn with_pack() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("face.png", std::fs::read(repository("examples/faces/wick.png")).unwrap());
    sandbox.minted("pilot.yaml", &persona("pilot").replace("generated", "./face.png"), RARE);
    sandbox.run("registry init site --name harbour").exits(0);
    sandbox.run("registry add site pilot.yaml").exits(0);
    sandbox
}

fn index(path: &str) -> Value {
    json!({ "slugs": ["pilot"], "packs": [{ "slug": "pilot", "path": path, "did": did(RARE) }] })
}

fn by_handle(sandbox: &Sandbox, flags: &str) -> Run {
    sandbox.run(&format!("card --handle pilot -o served.png {SMALL} {flags}"))
}

#[test]
fn an_edited_persona_has_no_grade_no_qr_and_is_not_signed_again() {
    let sandbox = with_pilot();
    sandbox.run("card pilot.yaml -o c.png").exits(0).says("RARE");
    assert!(qr_codes(&sandbox, "c.png").concat().contains(&did(RARE)["did:key:".len()..]));
    let signed = sandbox.read("pilot.yaml");
    sandbox.write("pilot.key", sandbox.bytes("seed-3.key"));
    let pasted_key = signed[..signed.find("  signature:").unwrap()].to_owned();
    for text in [signed.replace("Lock keeper", "Admiral"), pasted_key] {
        sandbox.write("pilot.yaml", &text);
        let found = sandbox.run("card pilot.yaml -o c.png --json").exits(0).json();
        assert_eq!((&found["tier"], &found["badges"]), (&json!("Ungraded"), &json!([])));
        assert_eq!(qr_codes(&sandbox, "c.png"), [""; 0]);
        sandbox
            .run(&format!("card pilot.yaml -o c.gif {SMALL}"))
            .says("UNGRADED")
            .says("openagent mint pilot.yaml");
        assert_eq!(sandbox.read("pilot.yaml"), text);
    }
}

#[test]
fn a_swapped_face_ungrades_the_card() {
    let sandbox = with_pack();
    sandbox.write("face.png", std::fs::read(repository("examples/faces/tern.png")).unwrap());
    sandbox.run(&format!("card pilot.yaml -o c.png {SMALL}")).says("UNGRADED").says("face.png");
}

#[test]
fn bad_arguments_leave_the_persona_untouched() {
    let sandbox = Sandbox::new();
    sandbox.write("p.yaml", persona("reed"));
    for flags in ["--format bogus", "--static -o p.yaml", "-o absent/c.gif", "--fps 0"] {
        sandbox.run(&format!("card p.yaml {flags}")).exits(2);
        assert_eq!(
            (sandbox.list(""), sandbox.read("p.yaml")),
            (vec!["p.yaml".to_owned()], persona("reed"))
        );
    }
}

#[test]
fn the_verified_domain_is_drawn_in_each_format() {
    let (sandbox, server) = attested();
    for format in ["png", "jpg", "svg", "apng", "gif", "webp"] {
        let render = |flags: &str| {
            let line = format!(
                "card pilot.yaml -o c.{format} --json --no-embed --frames 2 {SMALL} {flags}"
            );
            (
                sandbox.run(&line).exits(0).json()["org"].clone(),
                sandbox.bytes(&format!("c.{format}")),
            )
        };
        let (verified, unverified) = (render(""), render("--offline"));
        assert_eq!((verified.0, unverified.0), (json!(server.url[8..]), Value::Null));
        assert!(verified.1 != unverified.1, "{format}");
    }
}

#[test]
fn a_handle_gives_the_same_bytes_as_a_local_render() {
    let sandbox = with_pack();
    sandbox.run(&format!("registry sign site --key {}", sandbox.key_file(HARBOUR))).exits(0);
    let server = Server::serving(sandbox.path(""));
    for place in [format!("{}/site/", server.url), "site".to_owned()] {
        let flag = source("harbour", &place);
        sandbox.run(&format!("card pilot.yaml -o local.png {SMALL} {flag}")).exits(0);
        by_handle(&sandbox, &flag).exits(0).says("MYTHICAL").says("harbour");
        assert!(sandbox.bytes("served.png") == sandbox.bytes("local.png"));
    }
    let flag = source("harbour", "site");
    sandbox.run(&format!("card --handle pilto {flag}")).exits(1).says("did you mean pilot?");
    assert!(!sandbox.path("home/keys").exists());
}

#[test]
fn an_unsigned_index_serves_only_from_the_built_in_source_and_a_wrongly_signed_one_never() {
    let mut sandbox = with_pack();
    let server = Server::serving(sandbox.path("site"));
    by_handle(&sandbox, &source("harbour", &server.url)).exits(1).says("is unsigned");
    sandbox.set("OPENAGENT_ANCHOR_URL", format!("{}/index.json", server.url));
    by_handle(&sandbox, "").exits(0).says("RARE").says("unsigned index of '5dive'");
    sandbox.write("site/index.json.sig", signature(HARBOUR, sandbox.bytes("site/index.json")));
    by_handle(&sandbox, "").exits(1).says("does not match");
}

#[test]
fn the_served_persona_must_be_the_one_that_the_index_promises() {
    let (sandbox, path) = (with_pack(), "site/packs/pilot/persona.yaml");
    publish(&sandbox, "site", &index("packs/pilot"), HARBOUR);
    let refused =
        |cause: &str| drop(by_handle(&sandbox, &source("harbour", "site")).exits(1).says(cause));
    sandbox.write("site/packs/pilot/face.png", "another face");
    refused("not the picture");
    sandbox.edit(path, "Lock keeper", "Admiral");
    refused("changed after signing");
    sandbox.write(path, persona("pilot"));
    refused("not signed");
    sandbox.minted(path, &persona("pilot"), COMMON);
    refused("another key");
    sandbox.minted(path, &persona("mate"), RARE);
    refused("holds the persona 'mate'");
    assert!(!sandbox.path("served.png").exists());
}

#[test]
fn a_path_or_a_face_that_leaves_the_registry_is_refused() {
    let (sandbox, served) = (with_pack(), "site/packs/pilot/persona.yaml");
    let server = Server::serving(sandbox.path(""));
    let refused = || {
        for place in [format!("{}/site/", server.url), "site".to_owned()] {
            by_handle(&sandbox, &source("harbour", &place)).exits(1).says("outside the registry");
        }
    };
    sandbox.write("persona.yaml", sandbox.read("pilot.yaml"));
    let root = sandbox.path("").display().to_string();
    for path in
        ["..", "packs/../..", "%2e%2e", "..\\", "~", &root, &format!("file://{root}"), &server.url]
    {
        publish(&sandbox, "site", &index(path), HARBOUR);
        refused();
    }
    publish(&sandbox, "site", &index("packs/pilot"), HARBOUR);
    for folder in ["../../../", "~/", &root, &format!("file://{root}")] {
        let source = persona("pilot").replace("generated", &format!("{folder}face.png"));
        let signed = openagent::Persona::parse(&source).unwrap().mint(&key(RARE)).unwrap();
        sandbox.write(served, signed.to_bytes());
        refused();
    }
    assert!(server.requests().iter().all(|request| request.path.starts_with("/site/")));
}

#[cfg(unix)]
#[test]
fn a_link_out_of_a_local_registry_is_not_followed() {
    let (sandbox, face) = (with_pack(), "site/packs/pilot/face.png");
    publish(&sandbox, "site", &index("packs/pilot"), HARBOUR);
    std::fs::remove_file(sandbox.path(face)).unwrap();
    std::os::unix::fs::symlink(sandbox.path("face.png"), sandbox.path(face)).unwrap();
    by_handle(&sandbox, &source("harbour", "site")).exits(1).says("leads out of");
}

#[test]
#[ignore = "needs ../shared"]
fn the_real_packs_render_by_handle_as_they_do_locally() {
    let mut sandbox = Sandbox::new();
    copy_folder(&shared("outside/packs"), &sandbox, "mirror/packs");
    let slugs = ["ada", "dude", "marcus", "theo"];
    let packs = slugs.map(|slug| json!({ "slug": slug, "path": format!("packs/{slug}") }));
    sandbox.write("mirror/index.json", json!({ "registryFormat": 1, "packs": packs }).to_string());
    sandbox.set("OPENAGENT_ANCHOR_URL", "mirror/index.json");
    for slug in slugs {
        for subject in [
            format!("--handle {slug} -o a.png"),
            format!("mirror/packs/{slug}/persona.yaml -o b.png"),
        ] {
            sandbox.run(&format!("card {subject} --offline {SMALL}")).exits(0).omits("UNGRADED");
        }
        assert!(sandbox.bytes("a.png") == sandbox.bytes("b.png"), "{slug}");
    }
}
