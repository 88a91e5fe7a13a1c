//! The flags of `card`, and what it does to the persona.

use super::{picture, with_persona};
use crate::support::{COMMON, EPIC, Sandbox, persona};

#[test]
fn without_ffmpeg_the_default_is_an_apng_and_mints_a_blank_persona() {
    let mut sandbox = Sandbox::new();
    sandbox.set("PATH", "");
    sandbox.write("p.yaml", persona("reed"));
    sandbox
        .run("card p.yaml --static")
        .exits(0)
        .says("reed.card.png (png · 900×1260")
        .says("UNGRADED")
        .says("openagent mint p.yaml");
    sandbox.run("card p.yaml --no-sign --width 160").exits(0).says("UNGRADED");
    assert_eq!(sandbox.read("p.yaml"), persona("reed"));
    sandbox
        .run("card p.yaml")
        .exits(0)
        .says("reed.card.apng (apng · 720×1008")
        .says("is now signed")
        .says("reed.key");
    sandbox.run("verify p.yaml reed.card.apng --strict").exits(0);
}

#[test]
fn bad_arguments_write_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("p.yaml", persona("reed").replace("generated", "face.png"));
    sandbox.write("face.png", "kept");
    let before = sandbox.list("");
    for (arguments, cause) in [
        ("--format bogus", "bogus"),
        ("--static -o p.yaml", "not a card format"),
        ("-o face.png", "also an input"),
        ("-o no/such.gif", "does not exist"),
        ("-o a.png --format gif", "extension"),
        ("--static -o a.gif", "a still does not go with"),
        ("-f gif --width 1801", "160 to 1800"),
        ("-f png --width 3601", "160 to 3600"),
        ("-f png --width 159", "160 to 3600"),
        ("-f gif --frames 241", "2 to 240"),
        ("-f gif --frames 1", "2 to 240"),
        ("-f apng --fps 61", "1 to 60"),
        ("-f gif --focus 2,0", "0 to 1"),
        ("-f gif --max-size lots", "500KB"),
        ("-f gif --font p.yaml", "not a font"),
        ("-f gif --audio a.wav", "no sound"),
        ("-f apng --for discord", "does not play"),
    ] {
        sandbox.run(&format!("card p.yaml {arguments}")).exits(2).says(cause);
    }
    assert_eq!((sandbox.list(""), sandbox.read("face.png")), (before, "kept".to_owned()));
    assert!(!sandbox.read("p.yaml").contains("provenance"));
}

#[test]
fn an_edited_persona_is_ungraded_has_no_code_and_is_not_signed_again() {
    let sandbox = with_persona();
    sandbox.edit("p.yaml", "Lock keeper", "Admiral");
    let edited = sandbox.read("p.yaml");
    sandbox.run("card p.yaml -o a.apng").exits(0).says("UNGRADED").says("`openagent mint p.yaml`");
    assert_eq!(sandbox.read("p.yaml"), edited);
    sandbox.run("verify a.apng").exits(1).says("no OpenAgent QR code");
}

#[test]
fn a_still_tier_makes_a_small_animation_and_says_so() {
    let sandbox = Sandbox::new();
    sandbox.minted("p.yaml", &persona("reed"), COMMON);
    for format in ["apng", "gif", "webp"] {
        sandbox.run(&format!("card p.yaml -o a.{format}")).exits(0).says("Common does not move");
        assert!(sandbox.bytes(&format!("a.{format}")).len() < 600_000);
        assert_eq!(picture(&sandbox, &format!("a.{format}")).dimensions(), (720, 1008));
    }
}

#[test]
fn a_site_picks_a_format_that_plays_there() {
    let mut sandbox = with_persona();
    sandbox.set("PATH", "");
    for (site, format) in [
        ("discord", "webp"),
        ("x", "gif"),
        ("telegram", "gif"),
        ("github", "gif"),
        ("slack", "gif"),
        ("bluesky", "gif"),
    ] {
        let json = sandbox
            .run(&format!("card p.yaml --for {site} --frames 2 --width 160 --json"))
            .exits(0)
            .json();
        assert_eq!(json["out"], format!("reed.card.{format}"));
    }
    sandbox.run("card p.yaml --for x --width 900").exits(2).says("1024");
    sandbox.run("card p.yaml --for x -f mp4 --frames 4").exits(2).says("half a second");
}

#[test]
fn a_size_budget_is_met_or_refused() {
    let sandbox = with_persona();
    sandbox.run("card p.yaml -o a.gif --max-size 600KB").exits(0).says("to fit 600KB");
    assert!((250_000..=600_000).contains(&sandbox.bytes("a.gif").len()));
    sandbox.run("card p.yaml -o b.png --max-size 5KB").exits(1).says("cannot fit 5KB");
    assert!(!sandbox.path("b.png").exists());
}

#[test]
fn the_link_preview_has_its_own_size_and_name_and_proves_itself() {
    let sandbox = with_persona();
    sandbox.run("card p.yaml --og").exits(0);
    assert_eq!(picture(&sandbox, "reed.og.png").dimensions(), (1200, 630));
    sandbox.run("verify reed.og.png --strict").exits(0);
}

#[test]
fn a_missing_glyph_is_named_with_what_to_install() {
    let sandbox = Sandbox::new();
    sandbox.minted("p.yaml", &persona("reed").replace("Reed", "丂 🦉"), EPIC);
    let run = sandbox.run("card p.yaml -o a.png --width 160 --no-system-fonts").exits(0);
    run.says("name: no font has '丂' (U+4E02)").says("fonts-noto-cjk").omits("🦉");
}

#[test]
#[ignore = "needs system fonts"]
fn installed_fonts_change_nothing_for_bundled_scripts_and_are_declared_otherwise() {
    let sandbox = Sandbox::new();
    let text =
        persona("reed").replace("Opens the gates", "Tiếng Ελληνικά Жук مساعد עוזר प्रिया ผึ้ง →");
    sandbox.minted("p.yaml", &text, EPIC);
    sandbox.run("card p.yaml -o a.png").exits(0).omits("warning");
    sandbox.run("card p.yaml -o a.png --no-system-fonts --check").exits(0);

    sandbox.minted("q.yaml", &text.replace("Reed", "丂丄丅"), EPIC);
    sandbox.run("card q.yaml -o b.png").exits(0).says("is not bundled").omits("no font has");
    let font = sandbox.tool("fc-match -f %{file} 'Noto Sans CJK JP:bold'").exits(0).stdout;
    sandbox.run(&format!("card q.yaml -o b.png --no-system-fonts --font {font} --check")).exits(0);
}
