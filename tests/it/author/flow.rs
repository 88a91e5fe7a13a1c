use std::path::Path;

use serde_json::Value;

use crate::support::{Sandbox, persona};

#[test]
fn the_prompt_locks_likeness_and_demeanour_and_pictures_are_absolute() {
    let sandbox = Sandbox::new();
    let face = "ref: ./a.png\n  full: https://faces.example/b.png\n  \
                recipe: { model: sketch-2, prompt: a man at a lock, seed: 12 }";
    sandbox.write("cast/p.yaml", persona("reed").replace("ref: generated", face));
    sandbox.write("cast/a.png", "a picture");
    let run = sandbox.run("flow cast/p.yaml 'winding a paddle' --engine reel-9 --json").exits(0);
    let shot = run.omits("warning:").json();
    let portrait = Path::new(shot["refs"][0].as_str().unwrap());
    assert!(portrait.is_absolute() && portrait.is_file());
    assert_eq!(shot["refs"][1], "https://faces.example/b.png");
    assert_eq!(
        [&shot["provider"], &shot["model"], &shot["engine"]],
        ["google-gemini", "sketch-2", "reel-9"]
    );
    assert_eq!(shot["seed"], 12);
    let prompt = shot["prompt"].as_str().unwrap();
    for part in
        ["winding a paddle", "Reed, Lock keeper", "flat cap", "a man at a lock", "Opens the"]
    {
        assert!(prompt.contains(part), "no {part} in {prompt}");
    }
    sandbox.run("flow cast/p.yaml 'winding a paddle'").exits(0).says(prompt).says("seed 12");
}

#[test]
fn a_persona_with_no_picture_is_warned_of() {
    let sandbox = Sandbox::new();
    sandbox.write("p.yaml", persona("reed"));
    let shot = sandbox.run("flow p.yaml quay --json").exits(0).says("will drift").json();
    assert_eq!(shot["refs"], Value::Array(Vec::new()));
    assert_eq!([&shot["provider"], &shot["seed"], &shot["engine"]], [&Value::Null; 3]);
    sandbox.edit("p.yaml", "ref: generated", "ref: absent.png");
    sandbox.run("flow p.yaml quay").exits(0).says("there is no file absent.png");
}

#[test]
fn bad_input_is_refused_and_escapes_are_inert() {
    let sandbox = Sandbox::new();
    sandbox.write("p.yaml", persona("reed").replace("name: Reed", "name: \"Re\\e[2Jed\""));
    sandbox.run("flow p.yaml 'a \u{1b}[2J scene'").exits(0).omits("\u{1b}");
    sandbox.run("flow p.yaml ' '").exits(2).says("the scene is empty");
    sandbox.write("p.yaml", "id: reed");
    sandbox.run("flow p.yaml quay").exits(1).says("missing required field 'name'");
}
