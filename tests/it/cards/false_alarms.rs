//! An honest card is never called a forgery, however it was made or saved.

use super::with_persona;
use crate::support::{LEGENDARY, Run, Sandbox, persona, repository, with_exif};

fn verdict(sandbox: &Sandbox, file: &str, flags: &str) -> String {
    let json = sandbox.run(&format!("verify {file} --json {flags}")).json();
    json["verdict"].as_str().unwrap().to_owned()
}

#[test]
fn each_signed_example_s_card_is_verified_with_nothing_else_at_hand() {
    let sandbox = Sandbox::new();
    for (id, width) in [("moss", 160), ("tern", 173), ("quill", 240), ("ember", 251), ("nova", 320)]
    {
        let file = repository(&format!("examples/{id}.persona.yaml"));
        let flags = format!("card -o {id}.apng --frames 4 --width {width}");
        Run::of(sandbox.command(flags.split(' ')).arg(file)).exits(0).omits("warning");
        sandbox.run(&format!("verify {id}.apng --strict")).exits(0);
    }
}

/// It is Mythical by the first bundled snapshot, and its corners thicken from frame to frame.
#[test]
fn a_narrow_apng_of_the_earlier_nova_is_still_verified() {
    let sandbox = Sandbox::new();
    let files =
        ["tests/fixtures/cards/layout-2-nova.apng", "examples/faces/nova.png"].map(repository);
    let mut command = sandbox.command(["verify", "--strict"]);
    Run::of(command.arg(&files[0]).arg("--face").arg(&files[1])).exits(0).says("MYTHICAL");
}

#[test]
fn an_svg_as_an_editor_saves_it_is_the_same_card() {
    let sandbox = with_persona();
    sandbox.run("card p.yaml -o a.svg --width 160").exits(0);
    let svg = sandbox.read("a.svg");
    for saved in [format!("{svg}\n"), format!("\u{feff}{svg}\r\n"), svg.replace("><", ">\r\n  <")] {
        sandbox.write("b.svg", saved);
        assert_eq!(verdict(&sandbox, "b.svg", "--strict"), "verified");
    }
}

#[test]
fn a_jpeg_passes_with_a_harmless_tag_and_not_with_one_that_changes_what_is_shown() {
    let sandbox = with_persona();
    sandbox.run("card p.yaml -o a.jpg --width 400").exits(0);
    let jpeg = sandbox.bytes("a.jpg");
    sandbox.write("tagged.jpg", with_exif(&jpeg, 1, b"Saved by a viewer"));
    assert_eq!(verdict(&sandbox, "tagged.jpg", ""), "verified");
    assert_eq!(verdict(&sandbox, "tagged.jpg", "--strict"), "partly-verified");
    for (orientation, thumbnail) in [(6, &b""[..]), (1, &jpeg[..200])] {
        sandbox.write("changed.jpg", with_exif(&jpeg, orientation, thumbnail));
        assert_eq!(verdict(&sandbox, "changed.jpg", ""), "forged");
    }
}

#[test]
fn half_a_download_is_said_to_be_cut_short() {
    let sandbox = with_persona();
    for name in ["a.jpg", "a.gif", "a.webp", "a.svg", "a.png"] {
        sandbox.run(&format!("card p.yaml -o {name} --width 200 --frames 2")).exits(0);
        let whole = sandbox.bytes(name);
        for length in [100, whole.len() / 2, whole.len() - 20] {
            sandbox.write("half", &whole[..length]);
            assert_ne!(sandbox.run("verify half").says("cut short").code, Some(0), "{name}");
        }
    }
}

#[test]
fn emoji_chinese_japanese_and_korean_verify_with_no_fonts_installed() {
    let sandbox = Sandbox::new();
    for name in ["星野ひかり 🚀", "김하늘 ✨", "这是骨头", "這是骨頭 👍🏽"] {
        sandbox.minted("p.yaml", &persona("reed").replace("Reed", name), LEGENDARY);
        sandbox.run("card p.yaml -o a.png --width 200").exits(0).omits("warning");
        assert_eq!(verdict(&sandbox, "a.png", "--strict --no-system-fonts"), "verified");
    }
    sandbox.write("a.png", fixture("bundled-cjk-emoji.png"));
    assert_eq!(verdict(&sandbox, "a.png", "--strict --no-system-fonts"), "verified");
}

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(repository(&format!("tests/fixtures/cards/{name}"))).unwrap()
}

#[test]
fn text_in_a_font_that_is_not_here_is_named_beside_the_signed_text() {
    let sandbox = Sandbox::new();
    sandbox.write("a.png", fixture("system-fonts.png"));
    let run = sandbox.run("verify a.png --no-system-fonts").exits(1).omits("forge");
    run.says("has 🚀,").says("🚀 Hold your line.");
    // This one shows empty boxes, since the machine that made it had no such fonts.
    sandbox.write("a.png", fixture("no-fonts.png"));
    assert_eq!(verdict(&sandbox, "a.png", "--no-system-fonts"), "verified");
}

#[test]
#[ignore = "needs Debian 12's fonts-noto-cjk and fonts-noto-color-emoji"]
fn a_card_that_was_drawn_with_system_fonts_verifies_where_they_are_installed() {
    let sandbox = Sandbox::new();
    sandbox.write("a.png", fixture("system-fonts.png"));
    assert_eq!(verdict(&sandbox, "a.png", "--strict"), "verified");
}

#[test]
fn a_check_accepts_a_card_in_either_design_unless_one_is_named() {
    let (sandbox, line) = (with_persona(), "card p.yaml -o a.jpg --width 160");
    sandbox.run(&format!("{line} --design classic")).exits(0);
    sandbox.run(&format!("{line} --check")).exits(0);
    sandbox.run(&format!("{line} --check --design foil")).exits(1);
    sandbox.edit("p.yaml", "Lock keeper", "Pilot");
    sandbox.run(&format!("{line} --check")).exits(1);
}
