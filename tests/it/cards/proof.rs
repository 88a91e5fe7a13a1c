//! A card that proves itself, and the ways to forge one.

use image::Rgba;
use serde_json::{Value, json};

use super::{chunks, picture, png_of, with_persona};
use crate::support::{COMMON, EPIC, LEGENDARY, Run, Sandbox, key, persona, repository};

const HEADER: &[u8] = b"openagent:proof\0\0\0\0\0";

pub fn proof_of(sandbox: &Sandbox, name: &str) -> Value {
    let text =
        chunks(&sandbox.bytes(name)).into_iter().find(|(kind, _)| kind == b"iTXt").unwrap().1;
    let (is_compressed, rest) = (!text.starts_with(HEADER), &text[HEADER.len()..]);
    let json: Box<dyn std::io::Read> =
        if is_compressed { Box::new(flate2::read::ZlibDecoder::new(rest)) } else { Box::new(rest) };
    serde_json::from_reader(std::io::BufReader::new(json)).unwrap()
}

/// Writes `forged.png`: the picture of `name` with this proof, and verifies it.
pub fn verify_with(sandbox: &Sandbox, name: &str, proof: &Value, flags: &str) -> Run {
    let mut all = chunks(&sandbox.bytes(name));
    all.retain(|(kind, _)| kind != b"iTXt");
    all.insert(1, (*b"iTXt", [HEADER, proof.to_string().as_bytes()].concat()));
    sandbox.write("forged.png", png_of(&all));
    sandbox.run(&format!("verify forged.png {flags}"))
}

/// Writes `doctored.png`: the picture of `name` with a small square painted on it.
pub fn doctor(sandbox: &Sandbox, name: &str, x: u32, y: u32) {
    let mut card = picture(sandbox, name);
    (0..9).for_each(|i| card[(x + i % 3, y + i / 3)] = Rgba([0, 255, 0, 255]));
    card.save(sandbox.path("doctored.png")).unwrap();
}

fn with_face() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("own/face.png", std::fs::read(repository("examples/faces/moss.png")).unwrap());
    sandbox.minted("own/p.yaml", &persona("reed").replace("generated", "face.png"), LEGENDARY);
    sandbox.run("card own/p.yaml -o a.png").exits(0);
    sandbox
}

#[test]
fn a_genuine_card_verifies_whole_and_keeps_comments_private() {
    let sandbox = with_persona();
    sandbox.edit("p.yaml", "name:", "# ask finance about this\nname:");
    for output in
        ["a.png", "a.apng --width 200 --frames 5 --fps 7", "b.png --width 333 --focus 0.1,0.9"]
    {
        sandbox.run(&format!("card p.yaml -o {output}")).exits(0);
        let name = output.split(' ').next().unwrap();
        let json = sandbox.run(&format!("verify {name} --json --strict")).exits(0).json();
        assert_eq!(
            (&json["did"], &json["tier"]),
            (&json!(key(LEGENDARY).did()), &json!("Legendary"))
        );
        assert!(!proof_of(&sandbox, name).to_string().contains("finance"));
    }
}

#[test]
fn a_real_proof_on_another_picture_is_refused() {
    let sandbox = with_persona();
    sandbox.run("card p.yaml -o a.png").exits(0);
    let proof = proof_of(&sandbox, "a.png");
    for (x, y) in [(450, 300), (100, 40), (100, 900), (700, 1100)] {
        doctor(&sandbox, "a.png", x, y);
        verify_with(&sandbox, "doctored.png", &proof, "")
            .exits(1)
            .says(&format!("differs from a fresh render at {x},{y}"));
    }
    sandbox.run("card p.yaml -o small.png --width 400").exits(0);
    // At another size it is a copy, and is compared as one.
    verify_with(&sandbox, "small.png", &proof, "").exits(0).says("MATCHES");
    sandbox.run("card p.yaml -o tiny.png --width 160").exits(0);
    verify_with(&sandbox, "tiny.png", &proof, "").exits(1).says("not 900×1260");
}

#[test]
fn a_doctored_later_frame_is_found() {
    let sandbox = with_persona();
    sandbox.minted("q.yaml", &persona("other"), EPIC);
    for id in ["p", "q"] {
        sandbox.run(&format!("card {id}.yaml -o {id}.apng --width 200 --frames 3")).exits(0);
    }
    let (mut ours, theirs) = (chunks(&sandbox.bytes("p.apng")), chunks(&sandbox.bytes("q.apng")));
    ours.splice(ours.len() - 3.., theirs[theirs.len() - 3..].to_vec());
    sandbox.write("spliced.apng", png_of(&ours));
    sandbox.run("verify spliced.apng").exits(1).says("of frame 3");
}

#[test]
fn nothing_may_be_added_that_changes_what_a_viewer_shows() {
    let sandbox = with_persona();
    sandbox.run("card p.yaml -o a.apng --width 200 --frames 3").exits(0);
    let genuine = chunks(&sandbox.bytes("a.apng"));
    let verify = |all: &[([u8; 4], Vec<u8>)]| {
        sandbox.write("b.apng", png_of(all));
        sandbox.run("verify b.apng --strict")
    };
    let (end, with) = (genuine.len() - 1, |at: usize, added: &[_]| {
        [&genuine[..at], added, &genuine[at..]].concat()
    });
    verify(&with(end, &genuine[end - 2..end])).exits(1).says("its frames were changed");
    let mut slowed = genuine.clone();
    slowed[end - 2].1[20] = 9;
    verify(&slowed).exits(1).says("its frames were changed");
    for kind in [b"gAMA", b"eXIf", b"iCCP", b"cHRM"] {
        verify(&with(1, &[(*kind, vec![0, 0, 0, 1])])).exits(1).says("chunk was added");
    }
    verify(&with(1, &[(*b"tEXt", b"Comment\0hello".to_vec())])).exits(0);
}

#[test]
fn generated_art_in_place_of_a_signed_face_is_never_fully_verified() {
    let sandbox = with_face();
    sandbox.write("bare/p.yaml", sandbox.read("own/p.yaml"));
    sandbox.run("card bare/p.yaml -o own/robot.png").exits(0);
    sandbox.run("verify own/robot.png --strict").exits(1).says("a robot stands in");
}

#[test]
fn a_listing_by_name_cannot_be_shown_as_bound_to_the_key() {
    let sandbox = with_persona();
    sandbox.write("site/index.json", r#"{"slugs": ["reed"]}"#);
    sandbox.run(&format!("registry sign site --key {}", sandbox.key_file(COMMON))).exits(0);
    sandbox.run("registry trust harbour site --key site/registry.pub").exits(0);
    sandbox.run("card p.yaml -o a.png --width 200").exits(0).says("by name only");
    sandbox.run("verify a.png --strict").exits(0);
    let mut proof = proof_of(&sandbox, "a.png");
    proof["recipe"]["byNameOnly"] = json!(false);
    verify_with(&sandbox, "a.png", &proof, "").exits(1).says("list only its name");
}

#[test]
fn the_recipe_cannot_claim_what_the_reader_cannot_confirm() {
    let sandbox = Sandbox::new();
    sandbox.minted("p.yaml", &persona("reed"), COMMON);
    sandbox.run("card p.yaml -o a.png --width 200").exits(0);
    let edited =
        proof_of(&sandbox, "a.png")["persona"].as_str().unwrap().replace("Lock keeper", "Admiral");
    for (pointer, value, cause) in [
        ("/recipe/tier", json!("Legendary"), "does not roll"),
        ("/recipe/tier", json!("Mythical"), "none of your registries"),
        ("/recipe/domain", json!("bank.example"), "cannot be confirmed"),
        ("/recipe/face", json!("00"), "does not go with its recipe"),
        ("/recipe/width", json!(4_000_000), "malformed"),
        ("/recipe", json!(7), "malformed"),
        ("/persona", json!(edited), "changed after signing"),
        ("/persona", json!(persona("reed")), "not signed"),
        ("/layout", json!(0), "malformed"),
        ("/v", json!(2), "cannot read"),
    ] {
        let mut proof = proof_of(&sandbox, "a.png");
        *proof.pointer_mut(pointer).unwrap() = value;
        verify_with(&sandbox, "a.png", &proof, "").exits(1).says(cause);
    }
}

#[test]
fn mythical_is_reported_only_if_the_readers_registries_confer_it() {
    let sandbox = Sandbox::new();
    let render = |flags: &[&str]| {
        Run::of(
            sandbox
                .command(["card", "-o", "a.png", "--width", "200"])
                .args(flags)
                .arg(repository("examples/nova.persona.yaml")),
        )
        .exits(0)
    };
    render(&[]);
    assert_eq!(sandbox.run("verify a.png --json").exits(0).json()["tier"], "Mythical");
    assert_eq!(sandbox.run("verify a.png --json --no-registry").exits(1).json()["tier"], "Rare");
    render(&["--no-registry"]);
    assert_eq!(sandbox.run("verify a.png --json").exits(0).json()["tier"], "Mythical");
}

#[test]
fn without_the_face_all_of_a_classic_card_but_the_portrait_is_still_checked() {
    let sandbox = with_face();
    sandbox.run("card own/p.yaml -o a.png --design classic").exits(0);
    sandbox
        .run("verify a.png")
        .exits(1)
        .says("PARTLY VERIFIED")
        .says("the portrait: the face is not at hand");
    sandbox.run("verify a.png --strict").exits(1);
    sandbox.run("verify a.png --strict --face own/face.png").exits(0);
    let mut proof = proof_of(&sandbox, "a.png");
    doctor(&sandbox, "a.png", 100, 900);
    verify_with(&sandbox, "doctored.png", &proof, "").exits(1).says("FORGED");
    doctor(&sandbox, "a.png", 450, 300);
    verify_with(&sandbox, "doctored.png", &proof, "").exits(1).says("PARTLY VERIFIED");
    verify_with(&sandbox, "doctored.png", &proof, "--face own/face.png").exits(1).says("FORGED");
    proof["recipe"]["face"] = json!("00");
    verify_with(&sandbox, "doctored.png", &proof, "").exits(1).says("another face");
}

#[test]
fn an_unknown_layout_leaves_the_picture_unchecked_and_says_so() {
    let sandbox = with_persona();
    sandbox.run("card p.yaml -o a.png --width 200").exits(0);
    let mut proof = proof_of(&sandbox, "a.png");
    (proof["layout"], proof["recipe"]) = (json!(999), json!("anything"));
    verify_with(&sandbox, "a.png", &proof, "")
        .exits(1)
        .says("UNCONFIRMED")
        .says("the picture: it has layout version 999");
    assert_eq!(
        verify_with(&sandbox, "a.png", &proof, "--require-signed --json").exits(1).json()["ok"],
        false
    );
}

#[test]
#[ignore = "needs system fonts"]
fn without_a_font_all_but_that_text_is_still_checked() {
    let sandbox = Sandbox::new();
    sandbox.minted("p.yaml", &persona("reed").replace("Reed", "丂丄丅"), LEGENDARY);
    sandbox.run("card p.yaml -o a.png").exits(0);
    sandbox.run("verify a.png --strict").exits(0);
    sandbox.run("verify a.png --no-system-fonts").exits(1).says("the text of name");
    doctor(&sandbox, "a.png", 100, 1100);
    verify_with(&sandbox, "doctored.png", &proof_of(&sandbox, "a.png"), "--no-system-fonts")
        .exits(1)
        .says("differs from a fresh render");
}

#[test]
fn with_no_proof_the_code_names_a_key_and_proves_nothing() {
    let sandbox = with_persona();
    for output in
        ["a.png", "a.jpg --width 400", "a.gif --frames 2", "a.webp --frames 2", "og.jpg --og"]
    {
        sandbox.run(&format!("card p.yaml --no-embed -o {output}")).exits(0);
        let name = output.split(' ').next().unwrap();
        let run =
            sandbox.run(&format!("verify {name} --json")).exits(1).says("which anyone can copy");
        let expected = [json!(key(LEGENDARY).did()), json!("Legendary"), json!(false)];
        assert_eq!(["did", "tier", "ok"].map(|key| run.json()[key].clone()), expected);
        sandbox
            .run(&format!("verify {name} --require-signed"))
            .exits(1)
            .says(&key(LEGENDARY).did().fingerprint());
    }
}

fn stored_card_of_layout_2_verifies(format: &str) {
    let (sandbox, name) = (Sandbox::new(), format!("layout-2.{format}"));
    sandbox.write(&name, std::fs::read(repository("tests/fixtures/cards").join(&name)).unwrap());
    let json = sandbox.run(&format!("verify {name} --strict --json")).json();
    assert_eq!(json["did"], json!(key(LEGENDARY).did()));
    // These two are 160 px wide, and are not what today's encoders give.
    if ["webp", "mp4"].contains(&format) && json["ok"] == false {
        assert_eq!(json["verdict"], "partly-verified");
        assert!(json["notChecked"][0].as_str().unwrap().contains("too small"), "{json}");
        assert_eq!(json["notChecked"].as_array().unwrap().len(), 1);
    } else {
        assert_eq!(json["verdict"], "verified", "{json}");
    }
}

#[test]
fn stored_cards_of_layout_2_still_verify() {
    ["png", "jpg", "svg", "apng", "gif", "webp"]
        .into_iter()
        .for_each(stored_card_of_layout_2_verifies);
}

#[test]
#[ignore = "needs ffmpeg"]
fn the_stored_video_of_layout_2_still_verifies() {
    stored_card_of_layout_2_verifies("mp4");
}

/// The fixtures are never regenerated: every later release must open them.
#[test]
fn stored_cards_of_layout_1_still_verify() {
    for name in ["layout-1.png", "layout-1.apng"] {
        let json = Run::of(
            Sandbox::new()
                .command(["verify", "--json"])
                .arg(repository("tests/fixtures/cards").join(name)),
        )
        .exits(0)
        .json();
        assert_eq!(
            (&json["did"], &json["tier"], &json["ok"]),
            (&json!(key(LEGENDARY).did()), &json!("Legendary"), &json!(true))
        );
    }
}
