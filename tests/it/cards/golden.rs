//! Small pictures of what cards must look like. `UPDATE_GOLDEN=1` writes those that are missing.

use image::{Rgba, RgbaImage};

use super::picture;
use crate::support::{COMMON, EPIC, LEGENDARY, RARE, Run, Sandbox, persona, repository};

fn assert_golden(sandbox: &Sandbox, name: &str, file: &std::path::Path, flags: &str) {
    Run::of(
        sandbox
            .command(["card", "-o", "a.png", "--no-embed", "--no-system-fonts"])
            .arg(file)
            .args(flags.split(' '))
            .args(["--design", if name.starts_with("foil/") { "foil" } else { "classic" }]),
    )
    .exits(0);
    let path = repository(&format!("tests/golden/{name}.png"));
    if std::env::var_os("UPDATE_GOLDEN").is_some() && !path.exists() {
        std::fs::write(&path, sandbox.bytes("a.png")).unwrap();
    }
    let (expected, found) = (image::open(&path).unwrap().into_rgba8(), picture(sandbox, "a.png"));
    if expected != found {
        let (width, height) = found.dimensions();
        let at = |x, y| expected.get_pixel_checked(x, y).copied().unwrap_or(Rgba([0; 4]));
        let diff = RgbaImage::from_fn(width * 3, height, |x, y| match (x / width, x % width) {
            (0, x) => at(x, y),
            (1, x) => Rgba([if at(x, y) == found[(x, y)] { 0 } else { 255 }, 0, 0, 255]),
            (_, x) => found[(x, y)],
        });
        let diff_path =
            format!("{}/{}.diff.png", env!("CARGO_TARGET_TMPDIR"), name.replace('/', "-"));
        diff.save(&diff_path).unwrap();
        panic!(
            "{name} changed; {diff_path} shows it before, where it differs, and after. A released design never changes."
        );
    }
}

/// An example as it was signed when its golden picture was made.
fn assert_golden_example(name: &str, id: &str, flags: &str) {
    let (sandbox, face) = (Sandbox::new(), format!("faces/{id}.png"));
    let read = |path: String| std::fs::read(repository(&path)).unwrap();
    sandbox.write("p.yaml", read(format!("tests/fixtures/examples/{id}.persona.yaml")));
    sandbox.write(&face, read(format!("examples/{face}")));
    assert_golden(&sandbox, name, &sandbox.path("p.yaml"), flags);
}

#[test]
fn each_tier() {
    for id in ["wick", "moss", "tern", "quill", "ember", "nova"] {
        assert_golden_example(id, id, "--width 240");
    }
}

#[test]
fn the_link_preview() {
    assert_golden_example("og", "ember", "--og --width 400");
}

#[test]
fn scripts_and_generated_art() {
    for (name, words, seed) in [
        ("devanagari", ["प्रिया क्षत्रिय", "ग्राहक सहायता"], RARE),
        ("thai", ["น้องน้ำผึ้ง", "ผู้ช่วย"], EPIC),
        ("right-to-left", ["مساعد ذكي", "עוזר QA 24/7"], LEGENDARY),
    ] {
        let sandbox = Sandbox::new();
        sandbox.minted(
            "p.yaml",
            &persona(name).replace("Reed", words[0]).replace("Lock keeper", words[1]),
            seed,
        );
        assert_golden(&sandbox, name, &sandbox.path("p.yaml"), "--width 240");
    }
}

/// Robots where the tier allows, since the preparing of a portrait is free to improve.
#[test]
fn foil_in_each_tier_and_script() {
    for (name, words, seed, flags) in [
        ("ungraded", ["Reed", "Bilgi işlem"], None, "--width 200"),
        ("common", ["Unit 2x3", "Υπεύθυνη"], Some(COMMON), "--width 200"),
        ("rare", ["प्रिया क्षत्रिय", "ग्राहक सहायता"], Some(RARE), "--width 200"),
        ("epic", ["น้องน้ำผึ้ง", "ผู้ช่วย"], Some(EPIC), "--width 200"),
        ("legendary", ["مساعد ذكي", "עוזר QA 24/7"], Some(LEGENDARY), "--width 200"),
        ("cjk-emoji", ["星野ひかり 🚀", "항해사 这 1️⃣ 🇯🇵"], Some(RARE), "--width 200"),
        ("tilted", ["Reed", "Lock keeper"], Some(EPIC), "--width 200 --tilt"),
        ("og", ["Reed", "Lock keeper"], Some(LEGENDARY), "--width 320 --og"),
    ] {
        let sandbox = Sandbox::new();
        let text = persona("reed").replace("Reed", words[0]).replace("Lock keeper", words[1]);
        match seed {
            Some(seed) => sandbox.minted("p.yaml", &text, seed),
            None => sandbox.write("p.yaml", text),
        }
        assert_golden(&sandbox, &format!("foil/{name}"), &sandbox.path("p.yaml"), flags);
    }
    assert_golden_example("foil/mythical", "nova", "--width 200");
}
