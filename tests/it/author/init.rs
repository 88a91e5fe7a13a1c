use serde_json::{Value, json};

use crate::support::{Sandbox, repository};

/// The file as an independent YAML reader sees it.
fn parsed(sandbox: &Sandbox, file: &str) -> Value {
    serde_yaml::from_str(&sandbox.read(file)).unwrap()
}

#[test]
fn flags_alone_write_a_commented_valid_file() {
    let sandbox = Sandbox::new();
    sandbox
        .run("init --name 'Night Owl' --role Archivist --org 'Lantern Harbour' --voice puck")
        .exits(0)
        .says("UNGRADED")
        .says("`openagent card night-owl.persona.yaml`");
    let file = "night-owl.persona.yaml";
    assert!(sandbox.read(file).starts_with("# yaml-language-server: $schema=https://"));
    let persona = parsed(&sandbox, file);
    assert_eq!(persona["face"]["ref"], "generated");
    assert_eq!(persona["org"]["name"], "Lantern Harbour");
    assert_eq!(persona["voice"]["audio"]["base"], "Puck");
    sandbox.run(&format!("validate --strict {file}")).exits(0);
    assert_eq!(sandbox.list("."), [file], "no key is made yet");
}

#[test]
fn the_starter_is_valid_with_its_optional_lines_uncommented() {
    let sandbox = Sandbox::new();
    let text = sandbox.run("init -o -").exits(0).stdout;
    assert!(sandbox.list(".").is_empty());
    let opened = ["org:", "posts_about:", "links:", "  "]
        .iter()
        .fold(text, |text, start| text.replace(&format!("\n# {start}"), &format!("\n{start}")));
    sandbox.write("p.yaml", opened);
    assert_eq!(sandbox.run("validate p.yaml --json").exits(0).json()["completeness"], 75);
}

#[test]
fn any_answer_is_kept_as_text() {
    let sandbox = Sandbox::new();
    for text in ["no", "10:00", "a: b # c", "\"q\" 'q'", "two\nlines", "{x}", "\u{1b}[31m", "星野"]
    {
        let flags =
            ["name", "role", "behavior", "org", "anchor", "style", "rule", "sample", "topic"];
        let mut command = sandbox.command(["init", "--force", "--id", "010", "-o", "p.yaml"]);
        assert!(
            command.args(flags.map(|f| format!("--{f}={text}"))).output().unwrap().status.success()
        );
        let persona = parsed(&sandbox, "p.yaml");
        assert_eq!(persona["id"], "010");
        assert_eq!(persona["name"], text);
        assert_eq!(persona["org"]["name"], text);
        assert_eq!(persona["posts_about"], json!([text]));
        assert_eq!(persona["voice"]["written"], json!({ "rules": [text], "sample": text }));
    }
}

#[test]
fn the_id_is_the_name_in_latin_letters() {
    let sandbox = Sandbox::new();
    for (name, id) in [("Zoë Ångström", "zoe-angstrom"), ("Ольга", "olga"), ("../..", "agent")]
    {
        let reply = sandbox.run(&format!("init --json --name '{name}'")).exits(0).json();
        assert_eq!(reply["file"], format!("{id}.persona.yaml"));
    }
}

#[test]
fn nothing_is_replaced_unasked_and_a_key_never() {
    let sandbox = Sandbox::new();
    sandbox.write("reed.persona.yaml", "mine");
    sandbox.run("init --name Reed").exits(2).says("--force");
    assert_eq!(sandbox.read("reed.persona.yaml"), "mine");
    sandbox.run("init --name Reed --force").exits(0);
    sandbox.run(&format!("init --force -o {}", sandbox.key_file(1))).exits(2).says("private key");
    sandbox.run("init --id 'Not Valid'").exits(2).says("`not-valid`");
    assert_eq!(sandbox.list("."), ["reed.persona.yaml", "seed-1.key"]);
}

#[test]
fn a_face_from_another_folder_is_copied_beside_the_persona_unless_that_folder_is_allowed() {
    let sandbox = Sandbox::new();
    sandbox.write("art/a.png", std::fs::read(repository("examples/faces/nova.png")).unwrap());
    sandbox.write("cast/.keep", "");
    sandbox.run("init --face art/a.png -o cast/a.persona.json").exits(0).omits("warning");
    let face = |name: &str| {
        serde_json::from_str::<Value>(&sandbox.read(name)).unwrap()["face"]["ref"].clone()
    };
    let copy = format!("cast/{}", face("cast/a.persona.json").as_str().unwrap());
    assert!(!copy.contains("..") && sandbox.bytes(&copy) == sandbox.bytes("art/a.png"));
    sandbox.run("mint cast").exits(0).omits("warning");
    sandbox.run("init --face art/a.png -o cast/b.json --face-root art").exits(0).omits("warning");
    assert_eq!(face("cast/b.json"), "../art/a.png");
    sandbox.run("init --face art/a.png -o art/a.png --force").exits(2);
    sandbox.run("init --face absent.png").exits(0).says("cannot read").says("absent.png");
}

#[cfg(unix)]
mod terminal {
    use rexpect::session::{PtySession, spawn_command};

    use super::{Sandbox, parsed};

    fn start(sandbox: &Sandbox, arguments: &[&str]) -> PtySession {
        let mut command = sandbox.command(arguments);
        command.stdin(std::process::Stdio::inherit()).env("TERM", "xterm").env("NO_COLOR", "1");
        spawn_command(command, Some(60_000)).unwrap()
    }

    #[test]
    fn it_asks_what_no_flag_answered_and_again_after_a_bad_answer() {
        let sandbox = Sandbox::new();
        sandbox.write("zoe.persona.yaml", "mine");
        sandbox.write("my face.png", "a picture");
        let mut session = start(&sandbox, &["init", "--role", "Archivist"]);
        for (awaited, answer) in [
            ("called?", "Zoë"),
            ("[zoe]", ""),
            ("already exists", "Zoe 2"),
            ("cannot be an id", "zoe-2"),
            ("in one line?", "Files it: all of it."),
            ("would say", "Box nine, second shelf."),
            ("sound?", ""),
            ("portrait", "absent.png"),
            ("no file absent.png", "'my face.png' "),
            ("work for?", ""),
        ] {
            assert!(!session.exp_string(awaited).unwrap().contains("its job"));
            session.send_line(answer).unwrap();
        }
        session.exp_string("`openagent card zoe-2.persona.yaml`").unwrap();
        let persona = parsed(&sandbox, "zoe-2.persona.yaml");
        assert_eq!([&persona["name"], &persona["role"]], ["Zoë", "Archivist"]);
        assert_eq!(persona["behavior"], "Files it: all of it.");
        assert_eq!(persona["face"]["ref"], "my face.png");
        assert!(persona.get("org").is_none());
        assert_eq!(sandbox.read("zoe.persona.yaml"), "mine");
    }

    #[test]
    fn an_interrupt_writes_nothing() {
        let sandbox = Sandbox::new();
        let mut session = start(&sandbox, &["init"]);
        session.exp_string("called?").unwrap();
        session.send_control('c').unwrap();
        session.exp_eof().unwrap();
        assert!(sandbox.list(".").is_empty());
    }

    #[test]
    fn json_and_yes_ask_nothing() {
        for flag in ["--json", "--yes"] {
            let sandbox = Sandbox::new();
            let said = start(&sandbox, &["init", flag]).exp_eof().unwrap();
            assert!(said.contains("new-agent.persona.yaml") && !said.contains("called?"), "{said}");
        }
    }
}
