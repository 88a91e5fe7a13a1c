//! Nothing that the user wrote is replaced without `--force`.

use serde_json::json;

use crate::support::{EPIC, RARE, Sandbox, persona, repository};

fn with_reed() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.minted("p.yaml", &persona("reed"), RARE);
    sandbox
}

/// The command leaves the file alone, and replaces it once it is forced.
#[track_caller]
fn needs_force(sandbox: &Sandbox, command: &str, file: &str) {
    let before = sandbox.bytes(file);
    sandbox.run(command).exits(2).says("--force");
    assert_eq!(sandbox.bytes(file), before);
    sandbox.run(&format!("{command} --force")).exits(0);
    assert_ne!(sandbox.bytes(file), before);
    sandbox.run(command).exits(0);
}

#[test]
fn a_second_key_is_added_to_an_org_s_document() {
    let sandbox = Sandbox::new();
    let init = |seed, flags: &str| {
        let key = sandbox.key_file(seed);
        sandbox.run(&format!(
            "org init --url https://a.example --name A --key {key} -o org.json {flags}"
        ))
    };
    let ids = || {
        let document: serde_json::Value =
            serde_json::from_slice(&sandbox.bytes("org.json")).unwrap();
        json!(document["keys"].as_array().unwrap().iter().map(|key| &key["id"]).collect::<Vec<_>>())
    };
    init(RARE, "").exits(0);
    sandbox.edit("org.json", "{", "{\"contact\": \"desk\",");
    init(EPIC, "--key-id org-1").exits(2).says("another key named 'org-1'");
    for seed in [EPIC, RARE] {
        init(seed, "").exits(0);
        assert_eq!(ids(), json!(["org-1", "org-2"]));
    }
    assert!(sandbox.read("org.json").contains("desk"));
    init(EPIC, "--force").exits(0);
    assert_eq!(ids(), json!(["org-1"]));
    needs_force(
        &sandbox,
        "org init --url https://b.example --name B --key seed-3.key -o org.json",
        "org.json",
    );
}

#[test]
fn a_signed_copy_replaces_only_an_unedited_earlier_one() {
    let sandbox = with_reed();
    sandbox.write("other.yaml", persona("rush"));
    needs_force(&sandbox, "mint p.yaml -o other.yaml", "other.yaml");
    sandbox.edit("other.yaml", "Lock keeper", "An evening's work");
    needs_force(&sandbox, "mint p.yaml -o other.yaml", "other.yaml");
    sandbox.write("notes.md", "mine");
    needs_force(
        &sandbox,
        "org attest p.yaml --url https://a.example --key seed-3.key -o notes.md",
        "notes.md",
    );
}

#[test]
fn a_card_replaces_a_card_and_not_the_user_s_picture() {
    let sandbox = with_reed();
    for (name, source) in
        [("a.png", "examples/faces/moss.png"), ("a.svg", "examples/faces/src/moss.svg")]
    {
        sandbox.write(name, std::fs::read(repository(source)).unwrap());
        needs_force(&sandbox, &format!("card p.yaml -o {name} --width 173"), name);
    }
    for name in ["b.jpg", "b.gif", "b.webp", "b.apng"] {
        for flags in ["--width 161", "--og --width 333", "--width 160"] {
            sandbox.run(&format!("card p.yaml -o {name} --frames 2 {flags}")).exits(0);
        }
    }
}

#[test]
#[ignore = "needs ffmpeg and espeak-ng"]
fn a_video_or_a_recording_of_the_user_s_is_not_replaced() {
    let sandbox = with_reed();
    sandbox
        .tool("ffmpeg -f lavfi -i testsrc=d=0.2 holiday.mp4 -f lavfi -i sine=d=0.2 -map 1 memo.wav")
        .exits(0);
    needs_force(&sandbox, "speak p.yaml --provider local -o memo.wav", "memo.wav");
    needs_force(&sandbox, "card p.yaml -o holiday.mp4 --width 161 --audio memo.wav", "holiday.mp4");
}

#[cfg(unix)]
#[test]
fn no_output_that_a_stranger_named_is_written_through_a_link() {
    let sandbox = with_reed();
    sandbox.write("diary/entry", "mine");
    sandbox.run("registry init registry --name harbour").exits(0);
    sandbox.write("site/.openagent-gallery.json", r#"{"index.html": null}"#);
    for (link, target, command) in [
        ("reed.card.png", "diary/entry", "card p.yaml --static"),
        ("reed.speech.wav", "diary/entry", "speak p.yaml --provider local"),
        ("site/index.html", "diary/entry", "gallery p.yaml -o site"),
        ("registry/packs", "diary", "registry add registry p.yaml"),
        ("registry/registry.pub", "diary/entry", "registry sign registry --key seed-3.key"),
    ] {
        std::os::unix::fs::symlink(sandbox.path(target), sandbox.path(link)).unwrap();
        sandbox.run(command).exits(2).says("is a link");
        assert_eq!((sandbox.list("diary").len(), sandbox.read("diary/entry")), (1, "mine".into()));
    }
}

#[test]
fn a_registry_removes_its_copies_and_keeps_the_user_s_files() {
    let sandbox = with_reed();
    sandbox.run("registry init site --name harbour").exits(0);
    sandbox.write("site/packs/reed/persona.yaml", "a draft");
    sandbox.run("registry add site p.yaml").exits(2).says("already exists");
    std::fs::rename(
        sandbox.path("site/packs/reed/persona.yaml"),
        sandbox.path("site/packs/reed/notes.md"),
    )
    .unwrap();
    sandbox.run("registry add site p.yaml").exits(0);
    sandbox.run("registry remove site reed").exits(0);
    assert_eq!(sandbox.list("site/packs/reed"), ["notes.md"]);
}

#[test]
fn a_registry_keeps_its_line_ends_and_names_them_when_they_change() {
    let sandbox = with_reed();
    sandbox.write("site/.gitattributes", "*.md text");
    sandbox.run("registry init site --name harbour").exits(0);
    assert!(sandbox.read("site/.gitattributes").starts_with("*.md text\nindex.json -text\n"));
    sandbox.run("registry sign site --key seed-3.key").exits(0);
    sandbox.write("site/index.json", sandbox.read("site/index.json").replace('\n', "\r\n"));
    let run = sandbox.run("tier p.yaml --registry name=harbour,url=site,key=@site/registry.pub");
    run.exits(0).says("line ends").omits("tampered");
}

#[test]
fn a_card_replaces_no_note_no_heic_and_no_age_key() {
    let sandbox = with_reed();
    sandbox.write("notes.txt", "mine");
    sandbox.run("card p.yaml --format png -o notes.txt --width 160").exits(2);
    assert_eq!(sandbox.read("notes.txt"), "mine");
    sandbox.write("phone.jpg", b"\0\0\0\x18ftypheic\0\0\0\0mif1heic");
    needs_force(&sandbox, "card p.yaml -o phone.jpg --width 160", "phone.jpg");
    sandbox.write("me.txt", "# public key: age1\nAGE-SECRET-KEY-1EXAMPLE\n");
    sandbox.run("export p.yaml --to prompt -o me.txt --force").exits(2).says("private key");
}

#[test]
fn an_attested_namesake_does_not_replace_our_own_persona() {
    let sandbox = with_reed();
    sandbox.write("mine.yaml", persona("reed"));
    sandbox.run("mint mine.yaml").exits(0);
    let attest = "org attest p.yaml --url https://a.example --key seed-3.key -o mine.yaml";
    let before = sandbox.read("mine.yaml");
    sandbox.run(attest).exits(2).says("has another key");
    assert_eq!(sandbox.read("mine.yaml"), before);
}

#[test]
fn a_card_s_name_or_shape_does_not_make_a_picture_ours() {
    let sandbox = with_reed();
    for (name, flags) in [("art.png", "-o art.png"), ("reed.card.png", "--static")] {
        image::RgbImage::new(500, 700).save(sandbox.path(name)).unwrap();
        needs_force(&sandbox, &format!("card p.yaml {flags} --width 160"), name);
    }
}

#[test]
fn a_fresh_home_replaces_only_an_untouched_card_of_the_same_agent() {
    let mut sandbox = with_reed();
    sandbox.minted("namesake.yaml", &persona("reed"), EPIC);
    for (file, out) in [("p.yaml", "own.png"), ("namesake.yaml", "theirs.png")] {
        sandbox.run(&format!("card {file} -o {out} --width 200")).exits(0);
    }
    crate::cards::proof::doctor(&sandbox, "own.png", 90, 90);
    let proof = crate::cards::proof::proof_of(&sandbox, "own.png");
    crate::cards::proof::verify_with(&sandbox, "doctored.png", &proof, "").exits(1);
    sandbox.set("OPENAGENT_HOME", "fresh");
    sandbox.run("card p.yaml -o own.png --width 160").exits(0);
    for kept in ["theirs.png", "forged.png"] {
        needs_force(&sandbox, &format!("card p.yaml -o {kept} --width 160"), kept);
    }
}

#[test]
#[ignore = "needs espeak-ng"]
fn speech_replaces_no_recording_of_the_same_kind() {
    let sandbox = with_reed();
    for (name, flags) in [("memo.wav", "-o memo.wav"), ("reed.speech.wav", "")] {
        sandbox.tool(&format!("espeak-ng -w {name} 'my own memo'")).exits(0);
        needs_force(&sandbox, &format!("speak p.yaml --provider local {flags}"), name);
    }
}

#[test]
fn a_gallery_keeps_a_page_that_was_edited_and_does_not_guess_past_a_damaged_manifest() {
    let sandbox = with_reed();
    let build = "gallery p.yaml -o site --design classic";
    sandbox.run(build).exits(0);
    sandbox.edit("site/index.html", "<body", "<!-- mine --><body");
    needs_force(&sandbox, build, "site/index.html");
    sandbox.write("site/.openagent-gallery.json", "<<<<<<< HEAD");
    sandbox.write("site/index.html", "mine");
    needs_force(&sandbox, build, "site/index.html");
}

#[test]
fn a_comment_in_a_signed_copy_is_the_user_s_work() {
    let sandbox = with_reed();
    sandbox.run("mint p.yaml -o copy.yaml").exits(0);
    sandbox.edit("copy.yaml", "name:", "# agreed with finance\nname:");
    needs_force(&sandbox, "mint p.yaml -o copy.yaml", "copy.yaml");
}
