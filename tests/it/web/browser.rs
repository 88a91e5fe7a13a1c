//! Runs the scripts of `tests/browser` in headless Chromium. They need `npm ci` first.

use super::editor::Editor;
use super::fleet::{cast, crowd};
use crate::support::{Run, Sandbox, binary, persona, repository, small_picture};

fn drive(sandbox: &Sandbox, script: &str, arguments: &[&str]) {
    let mut node = sandbox.inside("node", [repository("tests/browser").join(script)]);
    Run::of(node.args(arguments)).exits(0).says("# fail 0");
}

#[test]
#[ignore = "needs chromium, node and npm ci"]
fn the_gallery_works_in_a_browser() {
    let sandbox = cast();
    sandbox.run("gallery cast -o site --design foil").exits(0);
    drive(&sandbox, "gallery.js", &[]);
    sandbox.run("verify --require-signed downloads/reed.card.png").exits(0);
    sandbox.run("verify --require-signed downloads/reed.persona.yaml").exits(0);
}

#[test]
#[ignore = "needs chromium, node and npm ci"]
fn a_crowded_gallery_works_by_mouse_and_touch() {
    let sandbox = crowd();
    sandbox.write("check/index.html", "<!doctype html><title>Check</title>");
    sandbox.write("check/openagent-site.json", r#"{"v":1,"files":["index.html"]}"#);
    sandbox.run("gallery cast -o site --no-system-fonts --verifier check").exits(0);
    drive(&sandbox, "gallery-crowd.js", &[]);
}

#[test]
#[ignore = "needs chromium, ffmpeg, node and npm ci"]
fn a_browser_opens_a_card_of_every_format() {
    let (sandbox, names) =
        (cast(), ["a.png", "a.apng", "a.jpg", "a.gif", "a.webp", "a.svg", "a.mp4"]);
    for name in names {
        sandbox
            .run(&format!(
                "card cast/reed.persona.yaml -o {name} --design foil --width 300 --frames 4"
            ))
            .exits(0);
    }
    drive(&sandbox, "cards.js", &names);
}

#[test]
#[ignore = "needs chromium, node and npm ci"]
fn the_editor_works_in_a_browser() {
    let sandbox = Sandbox::new();
    sandbox.write("reed.persona.yaml", persona("reed").replace("Reed", "Reed # for now"));
    let editor = Editor::start(&sandbox, Some("reed.persona.yaml"));
    let face = repository("examples/faces/moss.png");
    drive(&sandbox, "editor.js", &[&editor.url, face.to_str().unwrap()]);
    sandbox.run("verify --require-signed reed.persona.yaml").exits(0);
    sandbox.run("verify --require-signed downloads/reed.card.png").exits(0);
}

#[test]
#[ignore = "needs chromium, ffmpeg, node and npm ci"]
fn an_agents_page_plays_its_clip_and_can_be_shared() {
    let sandbox = Sandbox::new();
    sandbox.minted("cast/reed.persona.yaml", &persona("reed"), crate::support::RARE);
    crate::cards::talking::record(&sandbox, "a.wav", 220.0);
    sandbox
        .run("card cast --audio a.wav --say --out-dir cast --width 300 --key seed-3.key")
        .exits(0);
    sandbox.run("gallery cast -o site --base-url https://harbour.example/").exits(0);
    drive(&sandbox, "gallery-clip.js", &[]);
}

/// Each test of these scripts starts an editor of its own.
fn drive_editors(script: &str) {
    let sandbox = Sandbox::new();
    sandbox.write("reed.yaml", persona("reed"));
    sandbox.write("face.png", small_picture(90));
    let person =
        image::open(repository("tests/fixtures/portraits/person.jpg")).unwrap().into_rgb8();
    let mut wide = image::RgbImage::new(person.width() * 5 / 2, person.height());
    image::imageops::replace(&mut wide, &person, (person.width() * 3 / 2).into(), 0);
    wide.save(sandbox.path("off-centre.png")).unwrap();
    drive(&sandbox, script, &[&binary(), "reed.yaml", "face.png"]);
}

#[test]
#[ignore = "needs chromium, node and npm ci"]
fn the_editor_loses_no_work() {
    drive_editors("editor-rescue.js");
}

#[test]
#[ignore = "needs chromium, node and npm ci"]
fn the_editors_form_works_by_mouse_touch_and_keyboard() {
    drive_editors("editor-form.js");
}
