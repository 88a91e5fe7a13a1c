//! What is said of a copy whose persona is at hand.

use image::imageops;
use image::{Rgba, RgbaImage};
use serde_json::{Value, json};

use super::{repost, resized, save_jpeg};
use crate::support::{COMMON, EPIC, LEGENDARY, Run, Sandbox, key, persona, repository};
use crate::trust::support::{HARBOUR, did, publish, source};

/// A sandbox with the signed `p.yaml` and its card `a.png`, and `forged.png`, the card that the
/// same key would have after an edit.
fn with_forgery(from: &str, to: &str) -> Sandbox {
    let (sandbox, text) = (Sandbox::new(), persona("reed").replace("Two feet", "Pay 500 feet"));
    sandbox.minted("p.yaml", &text, LEGENDARY);
    sandbox.minted("edited.yaml", &text.replace(from, to), LEGENDARY);
    sandbox.run("card p.yaml -o a.png").exits(0);
    sandbox.run("card edited.yaml -o forged.png").exits(0);
    sandbox
}

#[track_caller]
fn verify(sandbox: &Sandbox, line: &str, verdict: &str) -> Value {
    let run = sandbox.run(&format!("verify {line} --persona p.yaml --offline --json"));
    assert_eq!(run.json()["verdict"], verdict, "{}", run.stdout);
    run.exits(i32::from(verdict != "matches")).json()
}

fn fill(picture: &mut RgbaImage, [x, y, width, height]: [u32; 4], colour: [u8; 4]) {
    imageops::replace(
        picture,
        &RgbaImage::from_pixel(width, height, Rgba(colour)),
        x.into(),
        y.into(),
    );
}

#[test]
fn a_repost_matches_and_one_changed_digit_differs_in_the_quote() {
    let sandbox = with_forgery("500", "600");
    repost(&sandbox, "a.png", "a.jpg");
    repost(&sandbox, "forged.png", "forged.jpg");
    let report = verify(&sandbox, "a.jpg", "matches");
    assert_eq!([&report["kind"], &report["personaFrom"]], ["copy", "p.yaml"]);
    assert_eq!(report["did"], key(LEGENDARY).did().as_str());
    let run = sandbox.run("verify a.jpg --persona a.png").exits(0).says("✓ MATCHES");
    run.says("from a.png").says("no organisation").says("whatever lies around the card");
    verify(&sandbox, "a.jpg --strict", "partly-verified");
    sandbox.run("verify a.jpg").exits(1).says("QR ONLY").says("--persona FILE");

    let quote = "Pay 500 feet to go. Hold your line.";
    let differences = json!([{ "place": "the quote", "signedText": quote }]);
    assert_eq!(verify(&sandbox, "forged.jpg", "differs")["differences"], differences);
    sandbox.run("verify forged.jpg --persona p.yaml").exits(1).says(quote).omits("✓");
}

#[test]
fn an_emoji_excuses_a_difference_only_in_its_own_text() {
    let (sandbox, text) = (Sandbox::new(), persona("reed").replace("Lock keeper", "Keeper 🐛"));
    sandbox.minted("p.yaml", &text, LEGENDARY);
    for (from, to, verdict) in [("Two feet", "Ten feet", "differs"), ("🐛", "🚀", "unconfirmed")]
    {
        sandbox.minted("edited.yaml", &text.replace(from, to), LEGENDARY);
        sandbox.run("card edited.yaml -o forged.png").exits(0);
        repost(&sandbox, "forged.png", "forged.jpg");
        verify(&sandbox, "forged.jpg", verdict);
    }
    sandbox.run("verify forged.jpg --persona p.yaml").says("ask for the original card");
    sandbox.minted("other.yaml", &text, COMMON);
    sandbox.run("verify forged.jpg --persona other.yaml").exits(1).says("has another key");
}

#[test]
fn the_diff_marks_the_change_and_replaces_only_its_own_picture() {
    let sandbox = with_forgery("Lock keeper", "Treasurer");
    repost(&sandbox, "forged.png", "forged.jpg");
    for _ in 0..2 {
        verify(&sandbox, "forged.jpg --diff diff.png", "differs");
    }
    let diff = image::load_from_memory(&sandbox.bytes("diff.png")).unwrap().into_rgba8();
    let red = diff.enumerate_pixels().filter(|(_, _, pixel)| pixel.0 == [0xff, 0x3b, 0x4e, 0xff]);
    let (columns, rows): (Vec<u32>, Vec<u32>) = red.map(|(x, y, _)| (x, y)).unzip();
    assert!(columns.iter().any(|&x| x < 600) && columns.iter().any(|&x| x > 700));
    assert!(rows.iter().all(|y| (500..760).contains(y)), "{rows:?}");
    for taken in ["a.png", "forged.jpg", "seed-7.key"] {
        let before = sandbox.bytes(taken);
        sandbox.run(&format!("verify forged.jpg --persona p.yaml --diff {taken}")).exits(2);
        assert_eq!(sandbox.bytes(taken), before);
    }
}

#[test]
fn a_copy_that_is_too_poor_to_tell_is_unconfirmed() {
    let sandbox = with_forgery("500", "600");
    let card = resized(&sandbox, "a.png", 900);
    let mut thumb = card.clone();
    fill(&mut thumb, [0, 300, 200, 160], [214, 160, 130, 255]);
    for (picture, why) in [
        (imageops::blur(&card, 2.9), "too blurred"),
        (imageops::crop_imm(&card, 0, 300, 900, 960).to_image(), "cropped"),
        (thumb, "covered"),
        (image::DynamicImage::from(card.clone()).grayscale().into_rgba8(), "black and white"),
        (imageops::flip_horizontal(&card), "does not line up"),
    ] {
        save_jpeg(&sandbox, "poor.jpg", &picture);
        let reason = verify(&sandbox, "poor.jpg", "unconfirmed")["reason"].to_string();
        assert!(reason.contains(why), "{why}: {reason}");
    }
}

#[test]
fn text_that_hides_from_an_average_does_not_match() {
    let sandbox = with_forgery("500", "600");
    let card = resized(&sandbox, "a.png", 1800);
    let strokes = |paint: &dyn Fn(u32, u32, [u8; 4]) -> [u8; 4]| {
        RgbaImage::from_fn(1800, 2520, |x, y| {
            let is_stroke = (1000..1200).contains(&x) && x % 40 < 12 && (2040..2090).contains(&y);
            Rgba(if is_stroke { paint(x, y, card[(x, y)].0) } else { card[(x, y)].0 })
        })
    };
    // A white page shows through the first, and the second has the panel's mean brightness.
    let clear = strokes(&|_, _, [r, g, b, _]| [r, g, b, 0]);
    let dots = strokes(&|x, y, _| if x % 4 == 0 && y % 3 == 0 { [255; 4] } else { [0, 0, 0, 255] });
    let faint = strokes(&|_, _, [r, g, b, a]| [r, g, b, a].map(|level| level.saturating_add(30)));
    card.save(sandbox.path("large.png")).unwrap();
    verify(&sandbox, "large.png", "matches");
    for picture in [clear, dots, faint] {
        picture.save(sandbox.path("large.png")).unwrap();
        verify(&sandbox, "large.png", "differs");
    }
}

#[test]
fn each_card_in_a_picture_gets_a_verdict() {
    let sandbox = with_forgery("Reed", "Reid");
    sandbox.minted("other.yaml", &persona("wren"), COMMON);
    sandbox.run("card other.yaml -o other.png").exits(0);
    let mut page = RgbaImage::from_pixel(1500, 900, Rgba([255; 4]));
    for (card, at) in ["a.png", "forged.png", "other.png"].into_iter().zip(0..) {
        imageops::overlay(&mut page, &resized(&sandbox, card, 450), 30 + 490 * at, 40 + 60 * at);
    }
    save_jpeg(&sandbox, "page.jpg", &page);
    let cards = verify(&sandbox, "page.jpg", "differs")["cards"].clone();
    let verdicts: Vec<&Value> = cards.as_array().unwrap().iter().map(|it| &it["verdict"]).collect();
    assert_eq!(verdicts, ["matches", "differs", "qr-only"]);
    assert_eq!(cards[1]["differences"][0]["place"], "the name");
    assert!(cards[1]["corners"][0][0].as_i64().unwrap().abs_diff(520) < 3, "{cards}");
    sandbox.run("verify page.jpg --persona p.yaml").exits(1).says("card 3 of 3");
    // This folder also has the forged persona, which the same key did sign.
    sandbox.run("verify page.jpg --persona .").exits(0);
}

#[test]
fn every_design_and_sheet_matches_and_a_turned_picture_too() {
    let sandbox = with_forgery("500", "600");
    for flags in ["--og", "--design classic", "--design classic --og", "--tilt"] {
        sandbox.run(&format!("card p.yaml -o b.png --force {flags}")).exits(0);
        save_jpeg(&sandbox, "b.jpg", &imageops::rotate90(&resized(&sandbox, "b.png", 700)));
        verify(&sandbox, "b.jpg", "matches");
    }
}

#[test]
fn every_frame_of_an_animation_is_compared() {
    let sandbox = with_forgery("500", "600");
    let frames = |file: &str| {
        sandbox.run(&format!("card {file} -o b.gif --force --frames 5 --no-embed")).exits(0);
        let gif = image::codecs::gif::GifDecoder::new(std::io::Cursor::new(sandbox.bytes("b.gif")));
        image::AnimationDecoder::into_frames(gif.unwrap()).collect_frames().unwrap()
    };
    let (forged, mut mixed) = (frames("edited.yaml"), frames("p.yaml"));
    verify(&sandbox, "b.gif", "matches");
    mixed[3] = forged[3].clone();
    let file = std::fs::File::create(sandbox.path("mixed.gif")).unwrap();
    image::codecs::gif::GifEncoder::new_with_speed(file, 10).encode_frames(mixed).unwrap();
    assert_eq!(verify(&sandbox, "mixed.gif", "differs")["differences"][0]["place"], "the quote");
}

#[test]
fn a_portrait_counts_only_if_it_is_the_signed_one_and_is_at_hand() {
    let (sandbox, text) = (Sandbox::new(), persona("reed").replace("generated", "face.png"));
    let face = |id: &str| std::fs::read(repository(&format!("examples/faces/{id}.png"))).unwrap();
    for (id, file) in [("tern", "edited.yaml"), ("moss", "p.yaml")] {
        sandbox.write("face.png", face(id));
        sandbox.minted(file, &text, EPIC);
        sandbox.run(&format!("card {file} -o {id}.png")).exits(0);
        repost(&sandbox, &format!("{id}.png"), &format!("{id}.jpg"));
    }
    verify(&sandbox, "moss.jpg", "matches");
    assert_eq!(verify(&sandbox, "tern.jpg", "differs")["differences"][0]["place"], "the portrait");
    // The forger's own picture, put beside the persona, is not the pinned one.
    sandbox.write("face.png", face("tern"));
    for copy in ["moss.jpg", "tern.jpg"] {
        assert!(verify(&sandbox, copy, "unconfirmed")["fix"].to_string().contains("--face"));
    }
    sandbox.run("verify moss.jpg --persona moss.png").exits(0);
}

#[test]
fn mythical_is_confirmed_by_the_readers_registry_and_revocation_comes_first() {
    let sandbox = with_forgery("500", "600");
    let index = json!({ "slugs": ["reed"], "members": { "reed": did(LEGENDARY) }, "version": 1 });
    publish(&sandbox, "site", &index, HARBOUR);
    let registry = source("harbour", "site/index.json");
    sandbox.run(&format!("card p.yaml -o mythical.png {registry}")).exits(0);
    repost(&sandbox, "mythical.png", "mythical.jpg");
    repost(&sandbox, "a.png", "rolled.jpg");
    assert!(
        verify(&sandbox, "mythical.jpg", "unconfirmed")["reason"].to_string().contains("Mythical")
    );
    verify(&sandbox, &format!("mythical.jpg {registry}"), "matches");
    verify(&sandbox, &format!("rolled.jpg {registry}"), "matches");
    let index = json!({ "slugs": [], "version": 2, "revoked": [{ "did": did(LEGENDARY) }] });
    publish(&sandbox, "site", &index, HARBOUR);
    verify(&sandbox, &format!("rolled.jpg {registry}"), "revoked");
}

#[test]
#[ignore = "needs ffmpeg and ImageMagick"]
fn a_video_with_sound_never_matches_and_a_resized_card_may_keep_its_proof() {
    let sandbox = with_forgery("500", "600");
    sandbox.run("card p.yaml -o a.mp4 --frames 6").exits(0);
    let tool = |line: &str| -> Run { sandbox.tool(line).exits(0) };
    tool("ffmpeg -v error -i a.mp4 -c:v libvpx-vp9 -crf 24 -b:v 0 -cpu-used 6 silent.webm");
    tool("ffmpeg -v error -i a.mp4 -f lavfi -i sine -shortest -crf 22 sound.mp4");
    verify(&sandbox, "silent.webm", "matches");
    assert!(verify(&sandbox, "sound.mp4", "unconfirmed")["reason"].to_string().contains("sound"));

    tool("convert a.png -resize 50% -strip half.png");
    let mut chunks = crate::cards::chunks(&sandbox.bytes("half.png"));
    let proof =
        crate::cards::chunks(&sandbox.bytes("a.png")).into_iter().find(|it| it.0 == *b"iTXt");
    chunks.insert(1, proof.unwrap());
    sandbox.write("half.png", crate::cards::png_of(&chunks));
    sandbox.run("verify half.png").exits(0).says("MATCHES").says("the proof in the file");
}

#[test]
fn a_copy_that_a_dark_mode_inverted_is_compared_in_its_own_colours() {
    let sandbox = with_forgery("500", "600");
    for (card, verdict) in [("a.png", "matches"), ("forged.png", "differs")] {
        let mut picture = super::resized(&sandbox, card, 720);
        imageops::invert(&mut picture);
        picture.save(sandbox.path("dark.png")).unwrap();
        verify(&sandbox, "dark.png", verdict);
    }
}
