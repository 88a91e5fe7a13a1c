//! A foil card proves itself to a stranger in every format, and is enough to adopt its agent.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use image::{Rgb, RgbImage};
use serde_json::{Value, json};

use super::proof::proof_of;
use super::{chunks, png_of};
use crate::support::{EPIC, LEGENDARY, Run, Sandbox, key, persona, repository};

const SMALL: &str = "--design foil --width 300 --frames 3";

/// A sandbox with `own/p.yaml`, minted with a face beside it.
fn author() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("own/face.png", std::fs::read(repository("examples/faces/moss.png")).unwrap());
    sandbox.minted("own/p.yaml", &persona("reed").replace("generated", "face.png"), LEGENDARY);
    sandbox
}

/// Renders a card, and gives it to someone who has nothing else.
fn send(author: &Sandbox, name: &str, flags: &str) -> Sandbox {
    author.run(&format!("card own/p.yaml -o {name} {SMALL} {flags}")).exits(0);
    let stranger = Sandbox::new();
    stranger.write(name, author.bytes(name));
    stranger
}

#[track_caller]
fn is(run: Run, code: i32, verdict: &str) -> Run {
    let run = run.exits(code);
    assert_eq!(run.json()["verdict"], verdict, "{}", run.stdout);
    run
}

fn with_proof(png: &[u8], proof: &Value) -> Vec<u8> {
    let mut all = chunks(png);
    all.retain(|(kind, _)| kind != b"iTXt");
    all.insert(1, (*b"iTXt", format!("openagent:proof\0\0\0\0\0{proof}").into_bytes()));
    png_of(&all)
}

#[test]
fn with_nothing_but_the_file_every_format_verifies_in_full() {
    let author = author();
    for format in ["png", "apng", "jpg", "gif", "webp", "svg"] {
        for flags in ["--no-tilt", "--tilt", "--og"] {
            let name = format!("a.{format}");
            let run = send(&author, &name, flags).run(&format!("verify {name} --strict --json"));
            assert_eq!(is(run, 0, "verified").json()["did"], json!(key(LEGENDARY).did()));
        }
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_video_verifies_only_with_ffmpeg() {
    let author = author();
    for flags in ["", "--no-tilt"] {
        is(send(&author, "a.mp4", flags).run("verify a.mp4 --strict --json"), 0, "verified");
    }
    let mut stranger = send(&author, "a.mp4", "");
    stranger.set("PATH", "");
    is(stranger.run("verify a.mp4 --json"), 1, "partly-verified").says("ffmpeg");
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_video_with_a_part_added_is_forged_and_one_with_no_proof_names_its_key() {
    let author = author();
    author.run("card own/p.yaml -o a.mp4 --design foil --frames 3").exits(0);
    let card = author.bytes("a.mp4");
    let proof = &card[card.windows(20).position(|at| at == b"uuidopenagent-rs-box").unwrap() - 4..];
    for (options, verdict) in [
        ("-c copy", "verified"),
        ("-f lavfi -i sine=d=0.1 -c:v copy", "forged"),
        ("-f lavfi -i testsrc=d=0.1 -map 0 -map 1 -c:v:0 copy", "forged"),
        ("-c copy -metadata:s:v rotate=180", "forged"),
        ("-c copy -frames:v 2", "forged"),
    ] {
        author.tool(&format!("ffmpeg -y -i a.mp4 {options} bare.mp4")).exits(0);
        author.write("b.mp4", [&author.bytes("bare.mp4"), proof].concat());
        is(author.run("verify b.mp4 --json"), i32::from(verdict == "forged"), verdict);
    }
    author.tool("ffmpeg -y -i a.mp4 -c copy bare.mp4").exits(0);
    is(author.run("verify bare.mp4 --json"), 1, "qr-only").says(key(LEGENDARY).did().as_str());
}

#[test]
fn a_part_that_would_change_what_a_viewer_shows_is_refused() {
    let author = author();
    let exif = b"\xff\xe1\x00\x08Exif\0\0".to_vec();
    let plain_text = [b"\x21\x01\x0c".as_slice(), &[0; 12], b"\x04bank\0"].concat();
    for (name, from_end, part) in [
        ("a.jpg", None, exif),
        ("a.gif", Some(1), plain_text),
        ("a.webp", Some(0), b"EXIF\0\0\0\0".to_vec()),
        ("a.svg", Some(7), b"<text>bank</text>".to_vec()),
    ] {
        let stranger = send(&author, name, "");
        let mut file = stranger.bytes(name);
        let at = from_end.map_or(2, |length| file.len() - length);
        file.splice(at..at, part);
        stranger.write(name, file);
        is(stranger.run(&format!("verify {name} --json")), 1, "forged");
    }
    let stranger = send(&author, "a.svg", "");
    stranger.write("a.svg", stranger.read("a.svg").replace('\n', "\r\n"));
    is(stranger.run("verify a.svg --json"), 0, "verified");
}

#[test]
fn a_portrait_that_was_not_signed_is_confirmed_only_by_the_face() {
    let author = author();
    author
        .run(&format!("card own/p.yaml -o a.png {SMALL} --focus 0.1,0.9"))
        .exits(0)
        .says("mint again");
    is(author.run("verify a.png --json"), 1, "unconfirmed");
    is(author.run("verify a.png --json --strict --face own/face.png"), 0, "verified");

    // The signer's own card of another face, with the first persona put into its proof.
    let genuine = proof_of(&author, "a.png");
    author.write("original.png", author.bytes("own/face.png"));
    author.write("own/face.png", std::fs::read(repository("examples/faces/tern.png")).unwrap());
    author.run(&format!("mint own/p.yaml --key {}", author.key_file(LEGENDARY))).exits(0);
    author.run(&format!("card own/p.yaml -o b.png {SMALL}")).exits(0);
    let mut proof = proof_of(&author, "b.png");
    (proof["persona"], proof["recipe"]["face"]) =
        (genuine["persona"].clone(), genuine["recipe"]["face"].clone());
    author.write("b.png", with_proof(&author.bytes("b.png"), &proof));
    for flags in ["", "--face original.png"] {
        is(author.run(&format!("verify b.png --json {flags}")), 1, "unconfirmed");
    }
}

#[test]
fn with_no_pin_every_pixel_is_compared_and_the_choice_of_portrait_is_not() {
    let author = author();
    author.write("own/p.yaml", persona("reed").replace("generated", "face.png"));
    author.run(&format!("sign own/p.yaml --key {}", author.key_file(EPIC))).exits(0);
    let stranger = send(&author, "a.png", "");
    is(stranger.run("verify a.png --json"), 1, "partly-verified").says("that the signer chose");
    stranger.write("theirs.png", author.bytes("own/face.png"));
    is(stranger.run("verify a.png --json --strict --face theirs.png"), 0, "verified");
    super::proof::doctor(&stranger, "a.png", 150, 100);
    stranger
        .write("b.png", with_proof(&stranger.bytes("doctored.png"), &proof_of(&stranger, "a.png")));
    is(stranger.run("verify b.png --json"), 1, "forged");
}

#[test]
fn the_proof_holds_no_metadata_no_cropped_part_and_no_lifted_backdrop() {
    const SECRET: Rgb<u8> = Rgb([250, 10, 250]);
    let is_near = |pixel: &Rgb<u8>| (0..3).all(|i| pixel[i].abs_diff(SECRET[i]) < 60);
    let is_subject = |x: u32, y: u32| x.abs_diff(200).pow(2) + y.abs_diff(200).pow(2) < 100 * 100;
    let shade = |x: u32, y: u32| Rgb([20, 100 + (x / 8) as u8, (y / 8) as u8]);
    for (framing, picture) in [
        (
            "backdrop: lift",
            RgbImage::from_fn(400, 400, |x, y| if is_subject(x, y) { shade(x, y) } else { SECRET }),
        ),
        (
            "backdrop: keep, focus: [0.3, 0.3], zoom: 4",
            RgbImage::from_fn(400, 400, |x, y| if x > 340 { SECRET } else { shade(x, y) }),
        ),
    ] {
        let author = Sandbox::new();
        let text = persona("reed").replace("generated", "face.png")
            + &format!("ext: {{ openagent-rs: {{ {framing} }} }}\n");
        author.write("own/face.png", "");
        picture.save(author.path("own/face.png")).unwrap();
        let mut face = chunks(&author.bytes("own/face.png"));
        face.insert(1, (*b"tEXt", b"Location\0the lock house".to_vec()));
        author.write("own/face.png", png_of(&face));
        author.minted("own/p.yaml", &text, LEGENDARY);
        let proof = proof_of(&send(&author, "a.png", ""), "a.png");
        let portrait = STANDARD.decode(proof["portrait"].as_str().unwrap()).unwrap();
        assert!(!portrait.windows(10).any(|at| at == b"lock house"));
        let pixels = image::load_from_memory(&portrait).unwrap().into_rgb8();
        assert!(
            !pixels.pixels().any(is_near) && pixels.pixels().any(|pixel| pixel[1] > 90),
            "{framing}"
        );
    }
}

#[test]
fn a_badge_that_the_nameplate_covers_is_not_in_the_file() {
    const BADGE: Rgb<u8> = Rgb([250, 10, 250]);
    let has_badge = |picture: RgbImage| {
        picture.pixels().any(|pixel| (0..3).all(|i| pixel[i].abs_diff(BADGE[i]) < 40))
    };
    let author = Sandbox::new();
    let text = persona("reed").replace("generated", "face.png")
        + "ext: { openagent-rs: { backdrop: keep, focus: [0.5, 0.5] } }\n";
    author.write("own/face.png", "");
    let is_badge = |x: u32, y: u32| x.abs_diff(240) < 60 && (440..470).contains(&y);
    RgbImage::from_fn(480, 480, |x, y| {
        if is_badge(x, y) { BADGE } else { Rgb([20, 100 + (x / 8) as u8, (y / 8) as u8]) }
    })
    .save(author.path("own/face.png"))
    .unwrap();
    author.minted("own/p.yaml", &text, LEGENDARY);
    let stranger = send(&author, "a.png", "");
    is(stranger.run("verify a.png --strict --json"), 0, "verified");
    let portrait = STANDARD.decode(proof_of(&stranger, "a.png")["portrait"].as_str().unwrap());
    for file in [stranger.bytes("a.png"), portrait.unwrap()] {
        assert!(!has_badge(image::load_from_memory(&file).unwrap().into_rgb8()));
    }
}

#[test]
fn a_portrait_with_its_edge_filled_in_is_confirmed_only_once_someone_signs_that() {
    let stranger = send(&author(), "a.png", "");
    stranger.run("import a.png --out-dir cast").exits(0);
    let preview = format!("card cast -o b.png --og {SMALL}");
    stranger.run(&preview).exits(0).says("its edge is filled in");
    is(stranger.run("verify b.png --json"), 1, "unconfirmed").says("filled in");
    stranger.run("mint cast --rekey").exits(0);
    stranger.run(&preview).exits(0).omits("filled in");
    is(stranger.run("verify b.png --json --strict"), 0, "verified");
}

#[test]
fn a_card_is_enough_to_grade_export_adopt_and_remix_an_agent() {
    let (author, did) = (author(), json!(key(LEGENDARY).did()));
    let stranger = send(&author, "a.gif", "");
    assert_eq!(
        stranger.run("tier a.gif --json").exits(0).says("not checked").json()["tier"],
        "Legendary"
    );
    assert_eq!(stranger.run("address a.gif --json").exits(0).json()["did"], did);
    stranger.run("export a.gif --to prompt").exits(0).says("Lock keeper");
    stranger.run("export a.gif --to cc -o cc.png").exits(0).omits("a robot stands in");

    stranger.run("export a.gif --to avatar -o avatar.png").exits(0);
    assert_ne!(super::picture(&stranger, "avatar.png")[(20, 20)].0, [0, 0, 0, 255]);

    stranger.run("import a.gif --out-dir cast").exits(0).says("RESTORED");
    stranger.run("verify cast --strict").exits(0);
    stranger.run(&format!("card cast -o b.gif {SMALL}")).exits(0);
    is(stranger.run("verify b.gif --strict --json"), 0, "verified");
    let first_frame = |name| image::load_from_memory(&stranger.bytes(name)).unwrap();
    assert!(first_frame("a.gif") == first_frame("b.gif"));

    stranger.edit("cast/reed.persona.yaml", "Lock keeper", "Ferry captain");
    stranger.run("mint cast --rekey").exits(0);
    stranger.run(&format!("card cast -o c.jpg {SMALL}")).exits(0);
    assert_ne!(is(stranger.run("verify c.jpg --strict --json"), 0, "verified").json()["did"], did);

    send(&author, "bare.png", "--no-embed")
        .run("tier bare.png")
        .exits(1)
        .says("carries no persona");
}

#[test]
fn the_text_of_a_qr_code_can_be_typed() {
    let (sandbox, did) = (Sandbox::new(), key(EPIC).did().to_string());
    let bare = did.strip_prefix("did:key:").unwrap();
    for text in [format!("openagent:{bare}"), format!("'https://harbour.example/reed/#{bare}'")] {
        assert_eq!(
            is(sandbox.run(&format!("verify {text} --json")), 1, "qr-only").json()["did"],
            did
        );
        sandbox.run(&format!("verify {text} --require-signed")).exits(1);
        sandbox.run(&format!("address {text}")).exits(0).says(&did);
    }
    sandbox.run("verify https://harbour.example/reed/#z6Mk").exits(2).says("did:key");
}

#[test]
fn a_genuine_mythical_that_we_cannot_confirm_is_not_called_a_forgery() {
    let author = author();
    for command in ["init site --name harbour", "add site own/p.yaml", "sign site --key seed-7.key"]
    {
        author.run(&format!("registry {command}")).exits(0);
    }
    let stranger =
        send(&author, "a.png", "--registry name=harbour,url=site,key=@site/registry.pub");
    let run =
        stranger.run("verify a.png").exits(1).says("UNCONFIRMED").says("the one inside is genuine");
    run.says("the rest of the picture is this persona's card").says("registry trust");
    super::proof::doctor(&stranger, "a.png", 150, 100);
    stranger
        .write("b.png", with_proof(&stranger.bytes("doctored.png"), &proof_of(&stranger, "a.png")));
    is(stranger.run("verify b.png --json"), 1, "forged");
}

#[test]
fn a_tight_budget_drops_the_proof_and_says_so() {
    author()
        .run("card own/p.yaml -o a.jpg --design foil --max-size 60KB")
        .exits(0)
        .says("carries no proof");
}

#[test]
fn minting_adds_the_portrait_s_pin_only_where_the_key_is_held() {
    let sandbox = Sandbox::new();
    sandbox
        .write("faces/ember.png", std::fs::read(repository("examples/faces/ember.png")).unwrap());
    sandbox.write("p.yaml", std::fs::read(repository("examples/ember.persona.yaml")).unwrap());
    sandbox.run("mint p.yaml").exits(0).says("UNCHANGED");
    sandbox.run("mint p.yaml --rekey").exits(0);
    assert!(sandbox.read("p.yaml").contains("portrait_sha256"));
    sandbox.edit("p.yaml", "./faces/ember.png", "generated");
    sandbox.run("mint p.yaml").exits(0);
    assert!(!sandbox.read("p.yaml").contains("_sha256"));
}

#[test]
#[ignore = "needs ffmpeg, pngcheck, webpinfo, ImageMagick and rsvg-convert"]
fn independent_readers_take_every_file_with_its_proof() {
    let author = author();
    for (name, reader) in [
        ("a.png", "pngcheck"),
        ("a.apng", "ffprobe -v error -count_frames"),
        ("a.jpg", "identify -regard-warnings"),
        ("a.gif", "identify -regard-warnings"),
        ("a.webp", "webpinfo -diag"),
        ("a.mp4", "ffprobe -v warning -count_frames"),
        ("a.svg", "rsvg-convert -o out.png"),
    ] {
        let run =
            send(&author, name, "").tool(&format!("{reader} {name}")).exits(0).omits("Warning");
        assert_eq!(run.stderr, "", "{name}");
    }
}
