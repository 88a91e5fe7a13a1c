//! `validate`, and what every command shares: inputs, exit codes and safe output.

use std::process::Stdio;

use crate::support::{RARE, Run, Sandbox, persona, repository};

#[test]
fn every_error_comes_at_once_with_its_place_and_fix() {
    let sandbox = Sandbox::new();
    let text = persona("Bad Id").replace("\"0.2\"", "0.2").replace("behavior", "behaviour");
    sandbox.write("p.yaml", text.replace("- say the level first", "- 7"));
    let run = sandbox.run("validate p.yaml").exits(1).says("5 errors").says("p.yaml:5:1");
    run.says("5 | behaviour: Opens")
        .says("rename it to `behavior`")
        .says("put it in quotes: \"0.2\"");
    let json = sandbox.run("validate p.yaml --json").exits(1).json();
    let last = &json["diagnostics"][4];
    assert_eq!(
        (&last["path"], &last["line"], &last["column"]),
        (&"voice.written.rules[0]".into(), &15.into(), &9.into())
    );
}

#[test]
fn folders_honour_gitignore_and_the_worst_exit_code_wins() {
    let sandbox = Sandbox::new();
    sandbox.write("cast/a.persona.yaml", persona("a"));
    sandbox.write("cast/deep/persona.yaml", "id: b");
    sandbox.write("cast/drafts/c.persona.yml", "[");
    sandbox.write("cast/notes.yaml", "[");
    sandbox.write("cast/.gitignore", "drafts\n");
    let json = sandbox.run("validate cast --json").exits(1).json();
    assert_eq!(
        json.as_array().unwrap().iter().map(|file| file["ok"] == true).collect::<Vec<_>>(),
        [true, false]
    );
    sandbox.run("validate absent.yaml cast").exits(2).says("PASS").says("FAIL").says("absent.yaml");
    sandbox.write("empty/readme.txt", "");
    sandbox.run("validate empty").exits(2).says("holds no persona");
}

#[test]
fn standard_input_is_a_file() {
    let sandbox = Sandbox::new();
    sandbox.write("p.yaml", persona("reed"));
    let file = std::fs::File::open(sandbox.path("p.yaml")).unwrap();
    Run::of(sandbox.command(["validate", "-"]).stdin(file)).exits(0).says("(id: reed)");
}

#[test]
fn a_broken_signature_is_a_warning_until_strict() {
    let sandbox = Sandbox::new();
    sandbox.minted("p.yaml", &persona("reed"), RARE);
    sandbox
        .run("validate p.yaml --strict")
        .exits(0)
        .says("✓ PASS p.yaml (id: reed) — RARE · 63% complete");
    sandbox.edit("p.yaml", "Lock keeper", "Admiral");
    sandbox.run("validate p.yaml").exits(0).says("UNGRADED").says("changed after signing");
    sandbox.run("validate p.yaml --strict").exits(1);
}

#[test]
fn github_annotations_point_at_the_line_and_cannot_be_forged() {
    let sandbox = Sandbox::new();
    sandbox.write("a,b.yaml", persona("reed") + "\"x\\n::add-mask::100%\": 1\n");
    let run = sandbox.run("validate a,b.yaml --format github").exits(1);
    let commands: Vec<_> = run.stdout.lines().filter(|line| line.starts_with("::")).collect();
    assert_eq!(commands.len(), 1);
    assert!(
        commands[0].starts_with("::error file=a%2Cb.yaml,line=17,col=1,")
            && commands[0].contains("100%25")
    );
}

#[test]
fn controls_from_a_file_never_reach_the_terminal() {
    let sandbox = Sandbox::new();
    sandbox.write("p.yaml", persona("reed") + "\"\\e[2J\u{202e}\\x9b\": 1\n");
    for line in ["validate p.yaml", "validate p.yaml --json", "tier p.yaml", "mint p.yaml"] {
        sandbox
            .run(line)
            .exits(1)
            .says("unknown field")
            .omits("\u{1b}")
            .omits("\u{202e}")
            .omits("\u{9b}");
    }
}

#[test]
fn other_encodings_are_refused_by_name() {
    let sandbox = Sandbox::new();
    sandbox.write("latin1.yaml", b"id: a\nname: Caf\xe9\n");
    sandbox
        .run("validate latin1.yaml")
        .exits(1)
        .says("line 2 is not UTF-8")
        .says("save the file as UTF-8");
    sandbox.write("bare.yaml", b"i\0d\0:\0");
    sandbox.run("validate bare.yaml").exits(1).says("UTF-16");
}

#[test]
fn usage_errors_are_json_on_request() {
    let json = Sandbox::new().run("validate --json --bogus").exits(2).json();
    assert!(json["ok"] == false && json["error"].as_str().unwrap().contains("--bogus"));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let sandbox = Sandbox::new();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let run = Run::of(sandbox.command(["schema"]).stdout(writer).stderr(Stdio::piped())).exits(0);
    assert_eq!(run.stderr, "");
}

#[test]
fn the_examples_hold_one_persona_of_each_tier() {
    let json = Run::of(
        Sandbox::new().command(["validate", "--strict", "--json"]).arg(repository("examples")),
    )
    .exits(0)
    .json();
    let mut tiers: Vec<_> =
        json.as_array().unwrap().iter().map(|file| file["tier"].as_str().unwrap()).collect();
    tiers.sort_unstable();
    assert_eq!(tiers, ["Common", "Epic", "Legendary", "Mythical", "Rare", "Ungraded"]);
}

#[test]
fn every_help_has_examples() {
    let sandbox = Sandbox::new();
    let mut pending = vec![String::new()];
    while let Some(command) = pending.pop() {
        let help = sandbox.run(&format!("{command} --help")).exits(0).says("Examples:").stdout;
        let listed = help
            .lines()
            .skip_while(|line| *line != "Commands:")
            .skip(1)
            .take_while(|line| !line.is_empty());
        let names = listed
            .filter(|line| !line.starts_with("   "))
            .filter_map(|line| line.split_whitespace().next());
        pending
            .extend(names.filter(|name| *name != "help").map(|name| format!("{command} {name}")));
    }
}

#[test]
fn an_id_in_place_of_a_file_gets_the_files_name() {
    let sandbox = Sandbox::new();
    sandbox.write("reed.persona.yaml", persona("reed"));
    sandbox.run("card reed").exits(2).says("did you mean reed.persona.yaml?");
    sandbox.run("validate rush").exits(2).omits("did you mean");
}
