//! What we publish holds no camera tags and no comments, and git is kept away from new keys.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::cards::{chunks, png_of};
use crate::support::{RARE, Sandbox, persona, repository, with_exif};
use crate::trust::support::{HARBOUR, source};

const PLACE: &[u8] = b"GPS 51.5007N 0.1246W";
const COMMENT: &str = "ask finance about this";

fn photograph() -> Vec<u8> {
    std::fs::read(repository("tests/fixtures/portraits/person.jpg")).unwrap()
}

/// Pictures that each keep a place somewhere, by their names.
fn tagged_pictures() -> [(&'static str, Vec<u8>); 3] {
    let mut png = chunks(&std::fs::read(repository("examples/faces/moss.png")).unwrap());
    png.insert(1, (*b"tEXt", [b"Comment\0", PLACE].concat()));
    [
        ("tag.jpg", with_exif(&photograph(), 1, PLACE)),
        ("trailer.jpg", [&photograph(), PLACE].concat()),
        ("text.png", png_of(&png)),
    ]
}

fn leaks(sandbox: &Sandbox, path: &str) -> bool {
    if sandbox.path(path).is_dir() {
        return sandbox.list(path).iter().any(|name| leaks(sandbox, &format!("{path}/{name}")));
    }
    let bytes = sandbox.bytes(path);
    [PLACE, COMMENT.as_bytes()]
        .iter()
        .any(|secret| bytes.windows(secret.len()).any(|at| at == *secret))
}

#[test]
fn a_registry_a_gallery_and_an_export_hold_no_tags_and_no_comments() {
    for (name, picture) in tagged_pictures() {
        let sandbox = Sandbox::new();
        sandbox.write(&format!("own/{name}"), picture);
        let text = format!("# {COMMENT}\n{}", persona("pilot").replace("generated", name));
        sandbox.minted("own/p.yaml", &text, RARE);
        assert!(leaks(&sandbox, &format!("own/{name}")) && leaks(&sandbox, "own/p.yaml"));
        let trusted = source("harbour", "out/site");
        for line in [
            "registry init out/site --name harbour",
            "registry add out/site own/p.yaml",
            &format!("registry sign out/site --key {}", sandbox.key_file(HARBOUR)),
            "verify out/site/packs/pilot/persona.yaml --strict",
            &format!("card --handle pilot -o out/served.png --width 200 {trusted}"),
            &format!("verify out/served.png --strict {trusted}"),
            "gallery own/p.yaml -o out/gallery --design classic",
            "verify out/gallery/agents/pilot/pilot.agent.yaml",
            "export own/p.yaml --to charactercard -o out/character.png",
        ] {
            sandbox.run(line).exits(0);
        }
        assert!(!leaks(&sandbox, "out"), "{name}");
    }
}

#[test]
fn tags_that_cannot_be_left_out_stop_the_command() {
    let (sandbox, picture) = (Sandbox::new(), with_exif(&photograph(), 1, PLACE));
    let uri = format!("data:image/jpeg;base64,{}", STANDARD.encode(&picture));
    sandbox.write("inline.yaml", persona("pilot").replace("generated", &uri));
    for line in ["mint inline.yaml", "export inline.yaml --to cc", "gallery inline.yaml -o site"] {
        sandbox.run(line).exits(1).says("camera tags");
    }

    // The first release pinned the file, and no portrait.
    use sha2::Digest;
    let pin = hex::encode(sha2::Sha256::digest(&picture));
    let text = persona("pilot").replace("generated", "a.jpg");
    sandbox.write("a.jpg", picture);
    sandbox.write("p.yaml", format!("{text}ext: {{openagent-rs: {{face_sha256: '{pin}'}}}}\n"));
    sandbox.run("sign p.yaml").exits(0);
    sandbox.run("registry init site --name harbour").exits(0);
    sandbox.run("registry add site p.yaml").exits(1).says("mint the persona again");
    assert!(!leaks(&sandbox, "site"));
    sandbox.run("mint p.yaml").exits(0);
    sandbox.run("registry add site p.yaml").exits(0);
}

#[test]
#[ignore = "needs git"]
fn git_leaves_every_new_key_out_of_a_commit() {
    let sandbox = Sandbox::new();
    sandbox.tool("git init --quiet").exits(0);
    sandbox.write(".gitignore", "!*.key");
    sandbox.write("deep/p.yaml", persona("pilot"));
    sandbox.run("keygen -o org").exits(0).says(".gitignore lists the private key");
    for line in [
        "keygen -o 'deep/a [b]'",
        "handshake present",
        "mint deep/p.yaml",
        "keys export pilot --ssh -o id",
    ] {
        sandbox.run(line).exits(0);
    }
    sandbox.tool("git add --all").exits(0);
    sandbox.tool("git grep --cached -l 'PRIVATE KEY'").exits(1);
    sandbox.tool("git ls-files").says("org.pub").says("deep/p.yaml");
}
