//! Talking cards, and the signature over what they say.

use std::io::{Read, Write};

use serde_json::Value;

use super::{picture, with_persona};
use crate::author::providers::{Studio, gemini_wav};
use crate::support::{COMMON, RARE, Run, Sandbox, persona, repository};

/// Half a second each of silence, a tone, and silence.
pub fn record(sandbox: &Sandbox, name: &str, hertz: f32) {
    let spec = hound::WavSpec {
        channels: 1,
        sample_rate: 8000,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut writer = hound::WavWriter::create(sandbox.path(name), spec).unwrap();
    for at in 0..12_000 {
        let level = if (4000..8000).contains(&at) { 9000.0 } else { 0.0 };
        writer.write_sample(((at as f32 * hertz / 1273.0).sin() * level) as i16).unwrap();
    }
}

fn talking(file: &str, flags: &str, sandbox: &Sandbox) -> Run {
    record(sandbox, "a.wav", 220.0);
    sandbox.run(&format!("card {file} --audio a.wav --fps 8 --no-tilt {flags}")).exits(0)
}

/// The video before the proof's box, and the proof.
fn split(mp4: &[u8]) -> (Vec<u8>, Value) {
    let at = mp4.windows(20).position(|it| it == b"uuidopenagent-rs-box").unwrap();
    let mut json = String::new();
    let packed = &mp4[at + 20 + "openagent:proof\0".len()..];
    flate2::read::ZlibDecoder::new(packed).read_to_string(&mut json).unwrap();
    (mp4[..at - 4].to_vec(), serde_json::from_str(&json).unwrap())
}

fn joined(video: &[u8], proof: &Value) -> Vec<u8> {
    let mut packer = flate2::write::ZlibEncoder::new(
        b"uuidopenagent-rs-boxopenagent:proof\0".to_vec(),
        flate2::Compression::fast(),
    );
    packer.write_all(proof.to_string().as_bytes()).unwrap();
    let content = packer.finish().unwrap();
    [video, &(content.len() as u32 + 4).to_be_bytes(), &content].concat()
}

#[test]
#[ignore = "needs ffmpeg"]
fn only_the_sound_and_the_words_that_the_key_signed_verify() {
    let sandbox = with_persona();
    sandbox
        .run(&format!("card p.yaml --say --key {}", sandbox.key_file(RARE)))
        .exits(2)
        .says("has not signed");
    talking("p.yaml", "--say 'Slow ahead.' -o a.mp4 --key seed-7.key", &sandbox)
        .says("\"Slow ahead.\" · signed");
    assert_eq!(sandbox.run("verify a.mp4 --strict --json").exits(0).json()["says"], "Slow ahead.");
    let (video, proof) = split(&sandbox.bytes("a.mp4"));
    let verdict = |video: &[u8], proof: &Value| {
        sandbox.write("b.mp4", joined(video, proof));
        let report = sandbox.run("verify b.mp4 --json").json();
        assert_eq!(report["says"].is_string(), report["ok"] == true);
        report["verdict"].as_str().unwrap().to_owned()
    };
    assert_eq!(verdict(&video, &proof), "verified");

    record(&sandbox, "other.wav", 330.0);
    sandbox
        .tool("ffmpeg -v error -i a.mp4 -i other.wav -map 0:v -map 1:a -c:v copy dubbed.mp4")
        .exits(0);
    sandbox.tool("ffmpeg -v error -i a.mp4 -an -c:v copy mute.mp4").exits(0);
    for name in ["dubbed.mp4", "mute.mp4"] {
        assert_eq!(verdict(&sandbox.bytes(name), &proof), "forged", "{name}");
    }

    // A stranger makes the card say something else, and borrows the signature.
    sandbox.write("stranger/p.yaml", sandbox.bytes("p.yaml"));
    talking("stranger/p.yaml", "--say 'Full ahead.' -o c.mp4", &sandbox)
        .says("will not verify")
        .says("NOT signed");
    let (other_video, mut other) = split(&sandbox.bytes("c.mp4"));
    assert_eq!(verdict(&other_video, &other), "partly-verified");
    assert_eq!(verdict(&other_video, &proof), "forged");
    other["recipe"]["speech"]["signature"] = proof["recipe"]["speech"]["signature"].clone();
    assert_eq!(verdict(&other_video, &other), "forged");
    assert_eq!(verdict(&video, &other), "forged");
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_repost_of_a_talking_card_is_unconfirmed() {
    let sandbox = with_persona();
    talking("p.yaml", "--say 'Slow ahead.' -o a.mp4 --tilt", &sandbox);
    sandbox.tool("ffmpeg -v error -i a.mp4 -crf 26 repost.mp4").exits(0);
    sandbox.tool("ffmpeg -v error -ss 0.7 -i a.mp4 -frames:v 1 shot.png").exits(0);
    for name in ["repost.mp4", "shot.png"] {
        sandbox
            .run(&format!("verify {name} --persona p.yaml"))
            .exits(1)
            .says("UNCONFIRMED")
            .says("copy of a talking card");
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_repost_with_a_long_caption_is_not_taken_for_another_design() {
    let sandbox = Sandbox::new();
    // Long text lifts the silent card's nameplate, so that card is least like the talking one.
    let text =
        persona("reed").replace("turn.", "turn, sees each boat through, and says how it went.");
    sandbox.minted(
        "p.yaml",
        &text.replace("line.", "line until I tell you that it is done."),
        RARE,
    );
    talking("p.yaml", "--say 'Slow ahead, and hold your line' -o a.mp4", &sandbox);
    sandbox.tool("ffmpeg -v error -i a.mp4 -preset ultrafast repost.mp4").exits(0);
    sandbox.run("verify repost.mp4 --persona p.yaml").exits(1).says("copy of a talking card");
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_silent_card_replaces_a_talking_one_only_by_force() {
    let sandbox = Sandbox::new();
    sandbox.minted("p.yaml", &persona("reed"), COMMON);
    // Without the key, the speech is unsigned.
    for key in ["--key seed-1.key", ""] {
        talking("p.yaml", &format!("-o a.mp4 --width 200 {key}"), &sandbox);
        let before = sandbox.bytes("a.mp4");
        sandbox.run("card p.yaml -o a.mp4").exits(2).says("is a talking card").says("--force");
        assert!(sandbox.bytes("a.mp4") == before);
    }
    sandbox.run("card p.yaml -o a.mp4 --force --width 200").exits(0);
}

/// How many pixels of an area differ much between two frames.
fn changed(
    sandbox: &Sandbox,
    frames: [u32; 2],
    (x, y, width, height): (u32, u32, u32, u32),
) -> usize {
    let [a, b] = frames.map(|frame| picture(sandbox, &format!("{}.png", frame + 1)));
    let points = (y..y + height).flat_map(|y| (x..x + width).map(move |x| (x, y)));
    points.filter(|&at| a[at][1].abs_diff(b[at][1]) > 40).count()
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_photograph_glows_and_is_not_warped_and_captions_take_turns() {
    let sandbox = Sandbox::new();
    sandbox.write("face.png", std::fs::read(repository("examples/faces/moss.png")).unwrap());
    sandbox.minted("p.yaml", &persona("reed").replace("generated", "face.png"), COMMON);
    talking(
        "p.yaml",
        "--say 'Slow ahead, pilot. مرحبا بكم في الميناء' -o a.mp4 --key seed-1.key",
        &sandbox,
    );
    sandbox.run("verify a.mp4").exits(0);
    sandbox.tool("ffmpeg -v error -i a.mp4 %d.png").exits(0);
    assert_eq!(changed(&sandbox, [0, 6], (280, 220, 160, 160)), 0);
    assert!(changed(&sandbox, [0, 6], (40, 40, 640, 440)) > 3000);
    assert!(changed(&sandbox, [0, 11], (40, 40, 640, 440)) < 20);
    // The encoder is still sharpening the letters in the first frame.
    assert!(changed(&sandbox, [1, 3], (40, 680, 640, 110)) < 20);
    assert!(changed(&sandbox, [0, 11], (40, 680, 640, 110)) > 3000);
}

#[test]
#[ignore = "needs ffmpeg and espeak-ng"]
fn say_mints_and_uses_the_personas_provider_only_if_its_key_is_set() {
    let mut studio = Studio::replying([gemini_wav()]);
    let say = |sandbox: &Sandbox, flags: &str| {
        sandbox.run(&format!("card p.yaml --width 200 --fps 4 --json --say {flags}"))
    };
    studio.sandbox.write("mine.mp4", "a film");
    say(&studio.sandbox, "-o mine.mp4").exits(2);
    say(&studio.sandbox, &"long".repeat(301)).exits(2).says("at most 1200");
    say(&studio.sandbox, "--design classic").exits(2).says("no captions");
    assert!(studio.server.requests().is_empty());
    let report = say(&studio.sandbox, "").exits(0).json();
    assert_eq!((&report["minted"], &report["says"]["signed"]), (&true.into(), &true.into()));
    assert_eq!(report["says"]["provider"], "gemini");
    assert_eq!(report["says"]["words"], "Two feet to go. Hold your line.");
    studio.sandbox.set("GEMINI_API_KEY", "");
    let run = say(&studio.sandbox, "Ahoy").exits(0).says("pip install piper-tts");
    assert_eq!(run.json()["says"]["provider"], "local");
    assert_eq!(studio.server.requests().len(), 1);
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_page_plays_only_a_signed_clip_of_the_present_persona() {
    let sandbox = crate::team::synced();
    let (file, clip) = ("cast/reviewer.persona.yaml", "site/agents/reviewer/card.mp4");
    talking(file, "--say '<b>Ready.</b>' --out-dir cast --width 200", &sandbox);
    sandbox.run("sync --check").exits(1).says("talking card");
    sandbox.run("sync").exits(0);
    assert!(sandbox.bytes(clip) == sandbox.bytes("cast/reviewer.card.mp4"));
    let page = sandbox.read("site/agents/reviewer/index.html");
    assert!(page.contains("<video") && !page.contains("<b>Ready"));
    assert!(!sandbox.read("site/agents/security-auditor/index.html").contains("<video"));
    sandbox.run("sync --check").exits(0);
    sandbox.edit(".claude/agents/reviewer.md", "careful", "bold");
    sandbox.run("sync").exits(0).says("the persona has changed since it was made");
    assert!(!sandbox.path(clip).exists());

    sandbox.minted("guests/reed.persona.yaml", &persona("reed"), RARE);
    sandbox.write("copy.yaml", sandbox.bytes("guests/reed.persona.yaml"));
    talking("copy.yaml", "--out-dir guests --width 200", &sandbox);
    sandbox.run("gallery guests -o other").exits(0).says("did not sign what it says");
    assert!(!sandbox.path("other/agents/reed/card.mp4").exists());
}

#[test]
#[ignore = "needs ffmpeg"]
fn stored_talking_cards_keep_their_verdicts() {
    let verify = |name: &str| {
        Sandbox::new()
            .run(&format!("verify {}", repository("tests/fixtures/cards").join(name).display()))
    };
    verify("signed-speech.mp4").exits(0).says("\"Slow ahead. Hold your line.\"");
    verify("unsigned-sound.mp4").exits(1).says("PARTLY VERIFIED").says("no signature covers");
}
