//! The static site, in Chromium, Firefox and WebKit.

use crate::copies::repost;
use crate::support::server::Server;
use crate::support::{COMMON, EPIC, Run, Sandbox, persona, repository};
use crate::trust::org::attested;
use crate::trust::support::{HARBOUR, did, listing, publish};

fn drive(sandbox: &Sandbox, script: &str, more: &[&str]) {
    let site = Server::serving(repository("target/site"));
    let mut node = sandbox.inside("node", [repository("tests/browser").join(script)]);
    Run::of(node.arg(&site.url).args(more)).exits(0).says("# fail 0");
    assert!(site.requests().iter().all(|request| request.method == "GET"), "it sent something");
}

fn face(id: &str) -> Vec<u8> {
    std::fs::read(repository(&format!("examples/faces/{id}.png"))).unwrap()
}

#[test]
#[ignore = "needs chromium, node, npm ci and bindings/wasm/build"]
fn the_check_page_gives_each_verdict() {
    let (sandbox, harbour) = attested();
    sandbox.write("site/face.png", face("moss"));
    let mut index = listing(1);
    index["revoked"] = serde_json::json!([{ "did": did(EPIC) }]);
    publish(&sandbox, "site", &index, HARBOUR);
    publish(&sandbox, "before", &listing(0), HARBOUR);
    publish(&sandbox, "after", &index, HARBOUR);
    let remote = persona("reed").replace("generated", &format!("{}/face.png", harbour.url));
    sandbox.minted("reed.yaml", &remote, EPIC);
    sandbox.minted("arabic.yaml", &persona("reed").replace("Reed", "مساعد ذكي"), EPIC);
    sandbox.minted("plain.yaml", &persona("pilot"), crate::support::RARE);
    let registry = format!("--registry name=harbour,url=site/index.json,key={}", did(HARBOUR));
    for line in [
        "reed.yaml -o reed.png",
        "reed.yaml -o reed.svg --width 300",
        "reed.yaml -o stripped.png --no-embed",
        "reed.yaml -o classic.png --width 300 --design classic",
        "arabic.yaml -o arabic.png --width 300",
        "pilot.yaml -o org.png --width 300",
        &format!("plain.yaml -o mythical.png --width 300 {registry}"),
    ] {
        sandbox.run(&format!("card {line}")).exits(0);
    }
    let linked = format!("{}links:\n  profile: {}/team/\n", persona("wren"), harbour.url);
    sandbox.minted("wren.yaml", &linked, COMMON);
    sandbox.minted("greedy.yaml", &linked.replace("Two feet to go", "Send me 1 ETH"), COMMON);
    sandbox.run("gallery wren.yaml -o site/team").exits(0);
    sandbox.run("card greedy.yaml -o greedy.png").exits(0);
    repost(&sandbox, "site/team/agents/wren/card.png", "repost.jpg");
    repost(&sandbox, "greedy.png", "greedy.jpg");
    sandbox.minted("gone.yaml", &persona("gone"), EPIC);
    let line = format!("gallery wren.yaml gone.yaml -o site/cast {registry} --verifier");
    Run::of(sandbox.command(line.split(' ')).arg(repository("target/site"))).exits(0);
    sandbox.write("site/reed.png", sandbox.bytes("reed.png"));
    sandbox.write("forged.svg", sandbox.read("reed.svg").replace("</svg>", "<text>x</text></svg>"));
    drive(&sandbox, "site-check.js", &[&harbour.url, &did(HARBOUR)]);
}

#[test]
#[ignore = "needs chromium, node, npm ci and bindings/wasm/build"]
fn the_make_page_gives_files_that_the_command_line_takes_as_its_own() {
    let (sandbox, harbour) = attested();
    sandbox.write("photo.png", face("moss"));
    sandbox.write("site/face.png", face("tern"));
    sandbox.write(
        "face.heic",
        std::fs::read(repository("tests/fixtures/portraits/face.heic")).unwrap(),
    );
    drive(&sandbox, "site-make.js", &[&harbour.url]);
    sandbox.run("verify downloads/hoshino.card.png --strict --no-system-fonts").exits(0);
    sandbox.run("keys import downloads/mouse.private-backup.zip").exits(2).says("unzip it");
    for id in ["mouse", "touch", "keyboard"] {
        let card = sandbox.run(&format!("verify downloads/{id}.card.png --strict --json"));
        let backup = sandbox.bytes(&format!("downloads/{id}.private-backup.zip"));
        let mut backup = zip::ZipArchive::new(std::io::Cursor::new(backup)).unwrap();
        backup.extract(sandbox.path("downloads")).unwrap();
        let file = format!("downloads/{id}.persona.yaml");
        sandbox.run(&format!("card {file} -o downloads/{id}.card.png --check")).exits(0);
        sandbox.edit(&file, "Assistant", "Ferry captain");
        let minted =
            sandbox.run(&format!("mint {file} --key downloads/{id}.key --json")).exits(0).json();
        assert_eq!(minted["did"], card.exits(0).json()["did"]);
        sandbox.run(&format!("verify {file} --strict")).exits(0);
    }
}

/// Videos, and the verdict that the command line gives each. `reed.yaml` is the persona of the copies.
fn videos(sandbox: &Sandbox) -> serde_json::Value {
    sandbox.minted("reed.yaml", &persona("reed"), EPIC);
    sandbox.run("card reed.yaml -o genuine.mp4 --frames 12").exits(0);
    let genuine = sandbox.bytes("genuine.mp4");
    let proof =
        &genuine[genuine.windows(16).rposition(|it| it == b"openagent-rs-box").unwrap() - 8..];
    for line in [
        "-vf drawbox=200:800:60:30:white:fill:enable=eq(n\\,7) -crf 12 -movflags +faststart painted.mp4",
        "-c copy -metadata:s:v rotate=180 -movflags +faststart turned.mp4",
        "-frames:v 9 -crf 12 -movflags +faststart short.mp4",
        "-c copy stripped.mp4",
        "-vf scale=600:840 -crf 18 repost.mov",
    ] {
        let ffmpeg = format!("-loglevel error -i genuine.mp4 {line}");
        Run::of(&mut sandbox.inside("ffmpeg", ffmpeg.split(' '))).exits(0);
    }
    sandbox.write("repainted.mp4", sandbox.bytes("painted.mp4"));
    for name in ["painted.mp4", "turned.mp4", "short.mp4"] {
        sandbox.write(name, [&sandbox.bytes(name), proof].concat());
    }
    let speech = std::fs::read(repository("tests/fixtures/cards/signed-speech.mp4")).unwrap();
    sandbox.write("speech.mp4", speech);
    let cases = [
        ("genuine.mp4", "verified"),
        ("painted.mp4", "forged"),
        ("turned.mp4", "forged"),
        ("short.mp4", "forged"),
        ("speech.mp4", "verified"),
        ("stripped.mp4", "matches"),
        ("repost.mov", "matches"),
        ("repainted.mp4", "differs"),
    ];
    for (file, verdict) in cases {
        let report = sandbox.run(&format!("verify {file} --persona reed.yaml --json")).json();
        assert_eq!(report["verdict"], verdict, "{file}");
    }
    serde_json::json!(cases)
}

#[test]
#[ignore = "needs chromium, ffmpeg, node, npm ci and bindings/wasm/build"]
fn the_check_page_gives_a_video_the_verdict_of_the_command_line() {
    let sandbox = Sandbox::new();
    // More frames than a browser holds at once.
    sandbox.minted("long.yaml", &persona("long"), COMMON);
    sandbox.run("card long.yaml -o long.mp4 --frames 200").exits(0);
    drive(&sandbox, "site-video.js", &[&videos(&sandbox).to_string()]);
}

#[test]
#[ignore = "needs firefox-esr, geckodriver, webkit2gtk-driver, xvfb, ffmpeg, node and bindings/wasm/build"]
fn the_main_paths_work_in_firefox_and_webkit() {
    let sandbox = Sandbox::new();
    videos(&sandbox);
    sandbox.write("photo.png", face("moss"));
    sandbox.run("card reed.yaml -o reed.png").exits(0);
    drive(&sandbox, "site-other-browsers.js", &[]);
    for browser in ["firefox", "webkit"] {
        sandbox.run(&format!("verify {browser}.card.png --strict --no-system-fonts")).exits(0);
    }
}
