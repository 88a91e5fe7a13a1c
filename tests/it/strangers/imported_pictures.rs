//! A card's author chooses its paths, so importing it reads and writes only in the output folder.

use crate::support::{Sandbox, persona, repository};

fn portrait() -> Vec<u8> {
    std::fs::read(repository("tests/fixtures/contract/files/epic.png")).unwrap()
}

/// A sandbox with a private picture, and a stranger's `card.json` that carries this persona.
fn with_card(text: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("theirs/reed.yaml", text);
    sandbox.run("export theirs/reed.yaml --to charactercard -o card.json").exits(0);
    sandbox.write("private/x.png", portrait());
    sandbox.write("cast/notes.txt", "");
    sandbox
}

#[test]
fn a_path_that_leads_out_of_the_folder_is_left_out() {
    for path in ["../private/x.png", "~/private/x.png", "/private/x.png", r"..\private\x.png"] {
        let text = persona("reed")
            .replace("generated", &format!("{path}\n  full: {path}\n  sprite: {path}"))
            .replace("base: Orus", &format!("base: Orus\n    ref: {path}"));
        let sandbox = with_card(&text);
        sandbox.run("import card.json --out-dir cast --mint").exits(0).says("outside its folder");
        let restored = sandbox.read("cast/reed.persona.yaml");
        assert!(restored.contains("ref: generated") && restored.contains("signature"));
        assert!(!restored.contains("private") && !restored.contains("face_sha256"), "{restored}");
    }
}

#[test]
fn a_picture_in_the_working_folder_is_not_pinned_now_or_drawn_later() {
    let import = "import card.json --out-dir cast --mint";
    let sandbox = with_card(&persona("reed").replace("generated", "private/x.png"));
    sandbox.run(import).exits(1).says("--face-root");
    assert_eq!(sandbox.list("cast"), ["notes.txt"]);

    let sandbox = with_card(&persona("reed").replace("generated", "private/later.png"));
    sandbox.run(import).exits(0);
    sandbox.write("private/later.png", portrait());
    sandbox.run("card cast/reed.persona.yaml -o a.png").exits(1).says("--face-root");
}

#[test]
fn a_picture_that_does_not_decode_is_not_copied() {
    let sandbox = Sandbox::new();
    sandbox.write("theirs/IDENTITY.md", "- **Name:** Reed\n- **Avatar:** a.jpg\n");
    sandbox.write("theirs/a.jpg", b"\xff\xd8\xff and then a secret");
    sandbox.run("import theirs --out-dir cast").exits(0).says("the picture (");
    assert_eq!(sandbox.list("cast"), ["reed.persona.yaml"]);
}

#[cfg(unix)]
#[test]
fn a_link_out_of_a_searched_folder_is_not_followed() {
    let sandbox = Sandbox::new();
    let agent =
        |name: &str| format!("---\nname: {name}\ndescription: Keeps the {name} plan.\n---\n");
    sandbox.write("private/agent.md", agent("secret"));
    sandbox.write("private/x.png", portrait());
    sandbox.write("theirs/IDENTITY.md", "- **Name:** Reed\n- **Avatar:** a.png\n");
    for (link, target) in [("a.md", "agent.md"), ("SOUL.md", "agent.md"), ("a.png", "x.png")] {
        let link = sandbox.path("theirs").join(link);
        std::os::unix::fs::symlink(sandbox.path("private").join(target), link).unwrap();
    }
    sandbox.run("import theirs --out-dir cast").says("outside the folder");
    for name in sandbox.list("cast") {
        assert_eq!(name, "reed.persona.yaml");
        assert!(!sandbox.read("cast/reed.persona.yaml").contains("secret"));
    }
    sandbox.run("import theirs/a.md --out-dir cast").exits(0).says("secret");
}

#[cfg(unix)]
#[test]
fn a_picture_is_not_written_through_a_link() {
    let sandbox = Sandbox::new();
    sandbox.write("theirs/art/reed.png", portrait());
    sandbox.write("theirs/reed.yaml", persona("reed").replace("generated", "art/reed.png"));
    sandbox.run("export theirs/reed.yaml --to charactercard -o card.png").exits(0);
    sandbox.write("cast/notes.txt", "");
    sandbox.write("elsewhere/notes.txt", "");
    std::os::unix::fs::symlink("../elsewhere", sandbox.path("cast/art")).unwrap();
    sandbox.run("import card.png --out-dir cast").exits(2).says("is a link");
    assert_eq!(sandbox.list("elsewhere"), ["notes.txt"]);
}

#[test]
fn the_library_exports_no_picture_from_elsewhere() {
    use openagent::convert::{CardVersion, ExportFormat, export};
    let sandbox = Sandbox::new();
    sandbox.write("private/x.png", portrait());
    sandbox.write("theirs/reed.yaml", persona("reed").replace("generated", "../private/x.png"));
    let theirs = openagent::Persona::load(sandbox.path("theirs/reed.yaml")).unwrap();
    let profile = openagent::Verifier::offline().verify(theirs);
    let refusal = export(&profile, ExportFormat::CharacterCardPng(CardVersion::V3)).unwrap_err();
    assert_eq!(refusal.code(), "file-outside-folder");
}
