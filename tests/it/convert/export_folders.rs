//! `export --out-dir`, output styles and OpenClaw workspaces.

use serde_json::{Value, json};

use super::{import, sandbox};
use crate::support::{Sandbox, persona};

#[test]
fn a_folder_gives_a_file_for_each_id() {
    let sandbox = Sandbox::new();
    sandbox.write("cast/a.persona.yaml", persona("reed"));
    sandbox.write("cast/b.persona.yaml", persona("sedge"));
    sandbox.run("export cast --to claude").exits(2).says("--out-dir");
    let report = sandbox.run("export cast --to claude --out-dir agents --json").exits(0).json();
    assert_eq!(report[1]["id"], "sedge");
    assert_eq!(sandbox.list("agents"), ["reed.md", "sedge.md"]);
    assert_eq!(
        sandbox.read("agents/reed.md"),
        sandbox.run("export cast/a.persona.yaml --to claude").stdout
    );

    sandbox.write("agents/sedge.md", "Mine.");
    sandbox.write("cast/c.persona.yaml", persona("reed").replace("Lock keeper", "Admiral"));
    let run = sandbox.run("export cast --to claude --out-dir agents").exits(2);
    run.says("--force").says("has the id 'reed' too");
    assert_eq!(sandbox.read("agents/sedge.md"), "Mine.");
    assert!(!sandbox.read("agents/reed.md").contains("Admiral"));
}

#[test]
fn an_output_style_keeps_the_coding_instructions_and_warns_of_lost_limits() {
    let sandbox = sandbox();
    sandbox
        .write("reed.persona.yaml", persona("reed").replace("Lock keeper", "\"a: b\\n---\\nc\""));
    let style =
        sandbox.run("export reed.persona.yaml --to output-style").exits(0).omits("limits").stdout;
    let (front, body) = style.strip_prefix("---\n").unwrap().split_once("\n---\n").unwrap();
    let wanted =
        json!({ "name": "Reed", "description": "a: b --- c", "keep-coding-instructions": true });
    assert_eq!(serde_yaml::from_str::<Value>(front).unwrap(), wanted);
    assert!(body.contains("- say the level first"));
    import(&sandbox, "in/codex").exits(0);
    sandbox.run("export cast --to openclaw --out-dir out").exits(1).says("--force");
    assert_eq!(sandbox.list("out"), [""; 0]);
    for format in ["output-style", "openclaw --force"] {
        sandbox
            .run(&format!("export cast --to {format} --out-dir out"))
            .exits(0)
            .says("cannot hold");
    }
    assert_eq!(sandbox.list("out"), ["bilge-watcher", "bilge-watcher.md"]);
}

#[test]
fn a_workspace_imports_again_and_is_written_whole_or_not_at_all() {
    let sandbox = Sandbox::new();
    sandbox.write("reed.persona.yaml", persona("reed"));
    let export = "export reed.persona.yaml --to openclaw -o claw";
    sandbox.run("export reed.persona.yaml --to openclaw").exits(2).says("-o DIR");
    sandbox.write("claw/SOUL.md", "Mine.");
    sandbox.run(export).exits(2).says("--force");
    assert_eq!(sandbox.list("claw"), ["SOUL.md"]);
    sandbox.run(&format!("{export} --force")).exits(0);
    sandbox.edit("reed.persona.yaml", "Lock keeper", "Bridge keeper");
    sandbox.run(export).exits(0);
    assert_eq!(image::open(sandbox.path("claw/avatars/avatar.png")).unwrap().width(), 512);

    import(&sandbox, "claw").exits(0);
    let back = super::persona(&sandbox, "reed");
    assert_eq!(
        (&back["role"], &back["behavior"]),
        (&json!("Bridge keeper"), &json!("Opens the gates in turn."))
    );
    assert_ne!(back["face"]["ref"], "generated");
}
