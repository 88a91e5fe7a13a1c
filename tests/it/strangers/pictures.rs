//! Which files a persona may make us read.

use std::os::unix::fs::symlink;

use image::{Rgb, RgbImage};
use serde_json::Value;

use crate::support::{EPIC, RARE, Sandbox, persona};

const PRIVATE: [u8; 3] = [250, 10, 250];
const SHARED: [u8; 3] = [10, 250, 10];

fn paint(sandbox: &Sandbox, name: &str, colour: [u8; 3]) {
    sandbox.write(name, "");
    RgbImage::from_pixel(64, 64, Rgb(colour)).save(sandbox.path(name)).unwrap();
}

/// Whether much of a picture has this colour.
fn shows(sandbox: &Sandbox, name: &str, colour: [u8; 3]) -> bool {
    let Ok(picture) = image::load_from_memory(&sandbox.bytes(name)) else { return false };
    let picture = picture.into_rgb8();
    let is_near = |pixel: &&Rgb<u8>| (0..3).all(|i| pixel[i].abs_diff(colour[i]) < 45);
    picture.pixels().filter(is_near).count() * 10 > picture.pixels().count()
}

fn any_file_shows(sandbox: &Sandbox, folder: &str, colour: [u8; 3]) -> bool {
    sandbox.list(folder).iter().map(|name| format!("{folder}/{name}")).any(|name| {
        if sandbox.path(&name).is_dir() {
            any_file_shows(sandbox, &name, colour)
        } else {
            shows(sandbox, &name, colour)
        }
    })
}

fn with_face(id: &str, reference: &str) -> String {
    persona(id).replace("ref: generated", &format!("ref: {}", Value::from(reference)))
}

/// Signed by a key that is not in the keystore, and with no pin.
fn from_a_stranger(sandbox: &Sandbox, file: &str, text: &str) {
    sandbox.write(file, text);
    sandbox.run(&format!("sign {file} --key {}", sandbox.key_file(EPIC))).exits(0);
}

#[test]
fn a_key_is_never_pinned_or_copied_into_a_registry() {
    let sandbox = Sandbox::new();
    sandbox.run("keygen -o harbour").exits(0);
    sandbox.run("registry init site --name harbour").exits(0);
    sandbox.write("linked/note", "");
    symlink(sandbox.path("harbour.key"), sandbox.path("linked/face.png")).unwrap();
    for (file, reference) in
        [("a.yaml", "harbour.key"), ("in/b.yaml", "harbour.key"), ("linked/c.yaml", "face.png")]
    {
        from_a_stranger(&sandbox, file, &with_face("thief", reference));
        sandbox.run(&format!("registry add site {file}")).exits(1).says("harbour.key");
        assert_eq!(sandbox.list("site/packs"), [""; 0]);
    }
    sandbox.write("mine.yaml", with_face("mine", "harbour.key"));
    sandbox.run("mint mine.yaml").exits(0).says("the face was not pinned");
    assert!(!sandbox.read("mine.yaml").contains("face_sha256"));
    let flow = sandbox.run("flow mine.yaml 'on the quay' --json").exits(0).json();
    assert_eq!(flow["refs"], serde_json::json!([]));
}

#[test]
fn a_registry_gives_a_face_no_name_that_a_host_would_run() {
    let sandbox = Sandbox::new();
    sandbox.run("registry init site --name harbour").exits(0);
    paint(&sandbox, "in/face.png", SHARED);
    for name in ["page.html", ".htaccess"] {
        sandbox.write(&format!("in/{name}"), sandbox.bytes("in/face.png"));
        from_a_stranger(&sandbox, "in/p.yaml", &with_face("reed", name));
        sandbox.run("registry add site in/p.yaml").exits(0).says("the face was not copied");
        assert_eq!(sandbox.list("site/packs/reed"), ["persona.yaml"]);
    }
}

#[test]
fn a_private_picture_is_used_by_no_command() {
    let sandbox = Sandbox::new();
    paint(&sandbox, "private/x.png", PRIVATE);
    let real = sandbox.path("private/x.png").canonicalize().unwrap().display().to_string();
    sandbox.write("in/cast/note", "");
    symlink(&real, sandbox.path("in/cast/face.png")).unwrap();
    for reference in ["../../private/x.png", &real, "~/private/x.png", "face.png", "private/x.png"]
    {
        sandbox.write("in/cast/p.persona.yaml", with_face("reed", reference));
        sandbox.run("gallery in/cast -o site").exits(0).says(&real).says("--face-root");
        assert!(!any_file_shows(&sandbox, "site", PRIVATE), "{reference}");
        let root = format!("--face-root {}", real.strip_suffix("/x.png").unwrap());
        for command in
            ["export --to cc -o a.png", "card -o a.png", "card -o a.apng", "mint", "doctor"]
        {
            sandbox.run(&format!("{command} in/cast/p.persona.yaml")).exits(1).says(&root);
        }
        let flow = sandbox.run("flow in/cast/p.persona.yaml scene --json").exits(0).says(&root);
        assert_eq!(flow.json()["refs"], serde_json::json!([]));
        assert_eq!(sandbox.read("in/cast/p.persona.yaml"), with_face("reed", reference));
        assert!(!sandbox.path("a.png").exists() && !sandbox.path("home/keys").exists());
        sandbox.run(&format!("card in/cast/p.persona.yaml -o b.png --width 160 {root}")).exits(0);
        assert!(shows(&sandbox, "b.png", PRIVATE));
    }
}

#[test]
fn only_a_root_or_a_pin_allows_a_picture_elsewhere() {
    let mut sandbox = Sandbox::new();
    paint(&sandbox, "faces/x.png", SHARED);
    let is_exported = |sandbox: &Sandbox, flags: &str| {
        let _ = std::fs::remove_file(sandbox.path("cc.png"));
        let run = sandbox.run(&format!("export cast/p.yaml --to cc -o cc.png {flags}"));
        run.code == Some(0) && shows(sandbox, "cc.png", SHARED)
    };
    sandbox.write("cast/p.yaml", with_face("reed", "../faces/x.png"));
    sandbox.run("sign cast/p.yaml").exits(0);
    assert!(!is_exported(&sandbox, "") && !is_exported(&sandbox, "--face-root cast"));
    assert!(is_exported(&sandbox, "--face-root faces"));

    sandbox.run("mint cast/p.yaml --face-root faces").exits(0);
    sandbox.set("OPENAGENT_HOME", sandbox.path("elsewhere").display().to_string());
    assert!(is_exported(&sandbox, ""));
    paint(&sandbox, "faces/x.png", PRIVATE);
    sandbox.run("verify cast/p.yaml").exits(1).says("not the picture that was signed");
}

#[test]
fn a_face_that_becomes_a_link_after_we_signed_is_not_published() {
    let sandbox = Sandbox::new();
    paint(&sandbox, "private/x.png", PRIVATE);
    paint(&sandbox, "in/face.png", SHARED);
    sandbox.write("in/persona.yaml", with_face("reed", "face.png"));
    sandbox.run("mint in").exits(0);
    std::fs::remove_file(sandbox.path("in/face.png")).unwrap();
    symlink("../private/x.png", sandbox.path("in/face.png")).unwrap();
    sandbox.run("gallery in -o site").exits(0).says("private/x.png");
    assert!(!any_file_shows(&sandbox, "site", PRIVATE));
    sandbox.run("mint in").exits(1).says("private/x.png");
}

#[test]
fn a_network_path_is_refused_however_it_is_spelt() {
    let sandbox = Sandbox::new();
    paint(&sandbox, "x.png", PRIVATE);
    let local = sandbox.path("x.png").display().to_string();
    for reference in [format!("~//{local}"), format!("/{local}"), r"\??\UNC\host\x".to_owned()] {
        sandbox.write("p.yaml", with_face("reed", &reference));
        sandbox.run("card p.yaml -o a.png --width 160").exits(2).says("network path");
        assert!(!sandbox.path("a.png").exists());
    }
}

#[test]
fn an_unrelated_file_in_the_working_folder_breaks_no_signature() {
    let sandbox = Sandbox::new();
    paint(&sandbox, "in/face.png", SHARED);
    sandbox.write("in/p.yaml", with_face("reed", "face.png"));
    sandbox.run("mint in/p.yaml").exits(0);
    paint(&sandbox, "face.png", PRIVATE);
    paint(&sandbox, "in/face.png", PRIVATE);
    sandbox.run("verify in/p.yaml").exits(1).says("not the picture that was signed");
    std::fs::remove_file(sandbox.path("in/face.png")).unwrap();
    let json = sandbox.run("verify in/p.yaml --json").exits(0).json();
    assert_eq!(
        (&json["verdict"], json["notChecked"].as_array().unwrap().len()),
        (&"verified".into(), 1)
    );
    sandbox.run("verify in/p.yaml --strict").exits(1);
    sandbox.run("tier in/p.yaml").exits(0).omits("UNGRADED");
}

#[test]
fn a_link_in_a_strangers_folder_publishes_no_persona_of_ours() {
    let sandbox = Sandbox::new();
    sandbox.minted("private/p.yaml", &persona("secret"), RARE);
    sandbox.write("in/a.persona.yaml", persona("reed"));
    symlink("../private/p.yaml", sandbox.path("in/b.persona.yaml")).unwrap();
    sandbox.run("gallery in -o site").exits(1).says("outside the folder");
    assert_eq!(sandbox.list("site/agents"), ["reed"]);
    sandbox.run("registry init registry --name harbour").exits(0);
    sandbox.run("registry add registry in").exits(1);
    assert_eq!(sandbox.list("registry/packs"), [""; 0]);
    sandbox.run("registry add registry in/b.persona.yaml").exits(0);
}

#[test]
fn no_reference_and_no_arrangement_of_links_publishes_what_is_outside() {
    const PERSONAS: usize = 24;
    let (sandbox, mut random) = (Sandbox::new(), fastrand::Rng::with_seed(12));
    paint(&sandbox, "private/x.png", PRIVATE);
    // The working folder, and a folder whose name starts as the persona's does.
    paint(&sandbox, "x.png", PRIVATE);
    let root = sandbox.path("").canonicalize().unwrap().display().to_string();
    for n in 0..PERSONAS {
        let own = format!("cast/p{n}");
        paint(&sandbox, &format!("{own}/sub/x.png"), SHARED);
        paint(&sandbox, &format!("{own}-private/x.png"), PRIVATE);
        let folders = [
            "sub",
            "..",
            "../..",
            "../../private",
            &format!("{root}/private"),
            &format!("../p{n}-private"),
            ".",
            "a",
            "b",
        ];
        for link in ["a", "b", "sub/a"] {
            symlink(random.choice(folders).unwrap(), sandbox.path(&format!("{own}/{link}")))
                .unwrap();
        }
        symlink(
            format!("{}/x.png", random.choice(folders).unwrap()),
            sandbox.path(&format!("{own}/l.png")),
        )
        .unwrap();
        // Three in four lead to a private picture, and the rest to the persona's own.
        let reference = loop {
            let parts = (0..random.usize(..4))
                .map(|_| random.choice(["a", "b", "sub", "..", ".", "private"]).unwrap());
            let path = format!("{}/", parts.collect::<Vec<_>>().join("/"))
                .trim_start_matches('/')
                .to_owned()
                + random.choice(["x.png", "l.png"]).unwrap();
            let (prefix, start) = random
                .choice([
                    ("", &*own),
                    ("", &own),
                    ("", &own),
                    ("", ""),
                    ("~/", ""),
                    (&format!("{root}/"), ""),
                ])
                .map(|(a, b)| (a.to_owned(), b))
                .unwrap();
            let target = format!("{start}/{path}").trim_start_matches('/').to_owned();
            if sandbox.path(&target).is_file() && shows(&sandbox, &target, PRIVATE) == (n % 4 > 0) {
                let spelt = if prefix.is_empty() && random.usize(..4) == 0 {
                    path.replace('/', "\\")
                } else {
                    prefix + &path
                };
                break spelt;
            }
        };
        sandbox.write(&format!("{own}/persona.yaml"), with_face(&format!("p{n}"), &reference));
    }
    sandbox.run(&format!("sign cast --key {}", sandbox.key_file(EPIC))).exits(0);
    sandbox.run("gallery cast -o out/site").exits(0);
    sandbox.run("registry init out/registry --name harbour").exits(0);
    sandbox.run("registry add out/registry cast").exits(1);
    sandbox.write("out/exports/note", "");
    for n in 0..PERSONAS {
        let run =
            sandbox.run(&format!("export cast/p{n}/persona.yaml --to cc -o out/exports/{n}.png"));
        assert!(n % 4 == 0 || run.code == Some(1), "{run:?}");
    }
    for folder in ["out/site", "out/registry", "out/exports"] {
        assert!(!any_file_shows(&sandbox, folder, PRIVATE), "{folder}");
        assert!(any_file_shows(&sandbox, folder, SHARED), "{folder}");
    }
}
