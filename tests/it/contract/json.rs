//! Every command's `--json`: in success, with a verdict of no, and in error.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use super::recording::Recording;
use super::released_files;
use crate::author::providers::{Studio, gemini_error, gemini_wav};
use crate::support::{COMMON, EPIC, RARE, Run, Sandbox, persona, repository};
use crate::trust::org::attested;
use crate::trust::support::{HARBOUR, STRANGER, copy_folder, did};

/// The released files, some test keys, and a persona with each kind of fault.
fn start() -> (Sandbox, Recording) {
    let sandbox = released_files();
    for seed in [COMMON, RARE, EPIC, HARBOUR, STRANGER] {
        sandbox.key_file(seed);
    }
    sandbox.write("plain.yaml", persona("plain"));
    sandbox.write("edited.yaml", sandbox.read("robot.yaml").replace("Lock keeper", "Admiral"));
    sandbox.write("invalid.yaml", persona("Not An Id").replace("role:", "rolle:"));
    sandbox.write("syntax.yaml", "id: [unclosed\n");
    sandbox.write("faceless.yaml", persona("faceless").replace("generated", "./gone.png"));
    sandbox.write("one/a.persona.yaml", persona("alone"));
    sandbox.write("none/notes.txt", "");
    (sandbox, Recording::default())
}

#[test]
fn commands_that_read_personas() {
    let (sandbox, mut recording) = start();
    for command in ["validate", "tier", "verify", "doctor --no-system-fonts"] {
        let inputs = [
            "rare.yaml",
            "full.yaml",
            "plain.yaml",
            "edited.yaml",
            "invalid.yaml",
            "syntax.yaml",
            "faceless.yaml",
            "missing.yaml",
            "robot.yaml invalid.yaml missing.yaml",
            "one",
            "none",
            "",
        ];
        for input in inputs {
            recording.run(&sandbox, &format!("{command} {input}"));
        }
        recording.pipe(&sandbox, "robot.yaml", &format!("{command} -"));
    }
    sandbox.write("crowded.yaml", persona("robot").replace("Reed", &"\u{10ff00} Reed ".repeat(60)));
    recording.run_all(
        &sandbox,
        "validate edited.yaml --strict
        validate invalid.yaml --format github
        tier mythical.yaml $REGISTRY
        tier rare.yaml --registry nonsense
        verify plain.yaml --require-signed
        verify rare.yaml --face epic.png
        doctor mythical.yaml --no-system-fonts $REGISTRY
        doctor crowded.yaml robot.yaml legendary.yaml --no-system-fonts
        flow full.yaml 'on the quay' --engine veo
        flow faceless.yaml 'on the quay'
        flow invalid.yaml 'on the quay'
        flow plain.yaml ''
        address rare.yaml
        address edited.yaml
        address site/registry.pub
        address plain.yaml
        address missing.yaml
        id rare.yaml
        id edited.yaml
        id site/registry.pub
        id site/registry.pub --check harbour-000000",
    );
    recording.run(&sandbox, &format!("address {}", did(RARE)));
    recording.run(&sandbox, &format!("id rare.yaml --check rare-{}", fingerprint(RARE)));
    std::fs::remove_file(sandbox.path("rare.jpg")).unwrap();
    recording.run_all(&sandbox, "verify rare.yaml\nverify rare.yaml --strict");
    recording.holds("personas");
}

fn fingerprint(seed: u8) -> String {
    crate::support::key(seed).did().fingerprint()
}

#[test]
fn commands_that_write_personas_and_keys() {
    let (sandbox, mut recording) = start();
    sandbox.write("second.yaml", persona("second"));
    recording.run(&sandbox, "keys");
    // The release made the home's own key as it signed the first persona.
    sandbox.run("handshake present").exits(0);
    recording.run_all(
        &sandbox,
        "init --yes
        init --yes
        init --name Nova --face gone.png -o -
        init --id 'Not An Id'
        sign second.yaml --name Studio
        sign second.yaml
        sign invalid.yaml missing.yaml
        mint plain.yaml
        mint plain.yaml
        mint plain.yaml --rekey --derived-from rare.yaml -o fork.yaml
        mint faceless.yaml
        mint edited.yaml
        mint invalid.yaml
        mint syntax.yaml
        mint one
        mint plain.yaml invalid.yaml missing.yaml
        mint plain.yaml second.yaml -o both.yaml
        keygen -o pair
        keygen -o pair
        keys",
    );
    sandbox.write("piped.yaml", persona("piped"));
    recording.pipe(&sandbox, "piped.yaml", "mint - --key seed-3.key");
    sandbox.write("home/keys/damaged.key", "not a key");
    recording.run(&sandbox, "keys");
    recording.holds("keys");
}

#[test]
fn cards_and_their_verdicts() {
    let (sandbox, mut recording) = start();
    let small = "$DESIGN --no-system-fonts --width 160 --frames 2";
    for arguments in [
        "rare.yaml -o a.png",
        "rare.yaml -o a.png --check",
        "robot.yaml -o a.png --check",
        "legendary.yaml -o a.gif",
        "plain.yaml -o a.apng",
        "edited.yaml -o a.jpg",
        "faceless.yaml -o a.svg",
        "mythical.yaml -o a.webp $REGISTRY",
        "--handle mythical -o a.png --offline $REGISTRY",
        "--handle nobody -o a.png --offline",
        "robot.yaml invalid.yaml --static --out-dir out",
        "robot.yaml --static --out-dir out",
        "missing.yaml -o a.png",
        "robot.yaml -o a.txt",
    ] {
        recording.run(&sandbox, &format!("card {arguments} {small}"));
    }
    sandbox.write("a.mp4", b"\0\0\0\x20ftypisom\0\0\0\0");
    recording.run_all(
        &sandbox,
        "verify cards/robot.png
        verify cards/mythical.png $REGISTRY
        verify cards/mythical.png
        verify cards/robot.png cards/legendary.apng rare.yaml
        verify cards/repainted.png
        verify cards/robot.jpg --require-signed
        verify epic.png
        verify a.mp4
        gallery robot.yaml edited.yaml invalid.yaml -o web
        gallery robot.yaml -o web
        gallery invalid.yaml -o web
        gallery robot.yaml -o plain.yaml",
    );
    std::fs::remove_file(sandbox.path("rare.jpg")).unwrap();
    recording.run_all(&sandbox, "verify cards/rare.png\nverify cards/rare.png --strict");
    recording.holds("cards");
}

#[test]
fn import_and_export() {
    let (sandbox, mut recording) = start();
    copy_folder(&repository("tests/fixtures/import"), &sandbox, "from");
    recording.run_all(
        &sandbox,
        "import from/claude/log-reader.md --out-dir cast
        import from/claude/log-reader.md --out-dir cast
        import from/claude/log-reader.md --out-dir cast --mint
        import from --out-dir all
        import from/fleet.json missing.md --out-dir fleet
        import missing.md
        import syntax.yaml
        export robot.yaml --to charactercard
        export robot.yaml --to cc -o robot.json
        export faceless.yaml --to cc -o faceless.png
        export edited.yaml --to claude
        export robot.yaml --to eve -o robot.agent
        export robot.yaml --to prompt
        export robot.yaml --to did
        export plain.yaml --to did
        export invalid.yaml --to prompt
        export robot.yaml --to prompt --v2
        import robot.json --out-dir back
        card robot.yaml --to-charactercard --v2
        card from/character/v2.json --from-charactercard
        card from/character/v3.json --from-charactercard -o v3.yaml
        card missing.json --from-charactercard",
    );
    recording.pipe(&sandbox, "from/a2a/pilot-0.3.json", "import - --out-dir piped");
    sandbox.edit("from/claude/log-reader.md", "description: ", "description: Hums. ");
    // A released persona pins no prompt.
    sandbox.edit("cast/log-reader.persona.yaml", "prompt_sha256:", "unused:");
    sandbox.edit("cast/log-reader.persona.yaml", "behavior: ", "behavior: Sings. ");
    recording.run(&sandbox, "import from/claude/log-reader.md --out-dir cast");
    recording.holds("convert");
}

#[test]
fn registries() {
    let (sandbox, mut recording) = start();
    recording.run_all(
        &sandbox,
        "registry --offline
        registry --no-registry
        registry --offline $REGISTRY
        registry init new --name quay --expires 2999-01-01
        registry init new --name quay
        registry add new rare.yaml
        registry add new robot.yaml plain.yaml invalid.yaml
        registry add missing rare.yaml
        registry remove new robot
        registry remove new nobody
        registry sign new --key seed-21.key
        registry sign new --key seed-20.key
        registry sign new --key missing.key
        registry trust quay new/index.json --key new/registry.pub --require-keys
        registry trust quay new/index.json --key missing.pub
        registry --offline",
    );
    sandbox.edit("new/index.json", "quay", "pier");
    recording.run(&sandbox, "registry --offline");
    recording.holds("registry");
}

#[test]
fn organisations() {
    let ((sandbox, _server), mut recording) = (attested(), Recording::default());
    sandbox.write("plain.yaml", persona("plain"));
    let harbour = "--url https://harbour.example --key seed-20.key";
    recording.run_all(
        &sandbox,
        &format!(
            "org verify pilot.yaml
            org verify plain.yaml
            org verify missing.yaml
            tier pilot.yaml
            doctor pilot.yaml --no-system-fonts
            card pilot.yaml -o a.png --width 160 --no-system-fonts $DESIGN
            verify a.png
            org init {harbour} --name Harbour
            org init {harbour} --name Harbour -o openagent.json
            org init --url nonsense --key seed-20.key --name Harbour
            org attest pilot.yaml {harbour} -o attested.yaml
            org attest plain.yaml {harbour}
            org attest plain.yaml {harbour} --agent {}
            org attest missing.yaml {harbour}",
            did(EPIC)
        ),
    );
    recording.holds("org");
}

#[test]
fn statements() {
    let (sandbox, mut recording) = start();
    sandbox.write("home/agent.key", sandbox.bytes("seed-3.key"));
    sandbox.write("home/keys/mate.key", sandbox.bytes("seed-11.key"));
    let (mate, nonce) = (did(EPIC), format!("{}=", "A".repeat(43)));
    let mut save = |name: &str, line: &str| {
        let json = recording.run(&sandbox, line);
        sandbox.write(name, json.to_string());
        json
    };
    save("me.json", "handshake present --handle reed --url https://harbour.example/reed");
    let answer = save("answer.json", &format!("handshake respond {nonce}"));
    save("half.json", &format!("receipt sign --task a --result b --title c --to {mate}"));
    save("blind.json", "receipt cosign half.json --as mate");
    let both =
        sandbox.run("receipt cosign half.json --as mate --task a --result b").exits(0).json();
    sandbox.write("both.json", both.to_string());
    let leaf = format!("--leaf {mate} --role pilot");
    save("grant.json", &format!("delegation mint {leaf} --not-before 2020-01-01"));
    save("end.json", &format!("delegation revoke {leaf} --at 2021-01-01"));
    sandbox.write("log.jsonl", format!("{both}\n{both}\nnonsense\n"));
    sandbox.write("forged.json", sandbox.read("grant.json").replace("pilot", "admiral"));
    let answered = format!("--presentation me.json --signature {}", answer["signature"]);
    recording.run_all(
        &sandbox,
        &format!(
            "handshake present
            handshake present --as nobody
            handshake challenge
            handshake verify {answered} --nonce {nonce}
            handshake verify {answered} --nonce B{}
            receipt sign --task a --result b --to nonsense
            receipt cosign grant.json
            receipt verify both.json
            receipt verify half.json
            receipt verify half.json --one-sided-ok
            receipt verify missing.json
            receipt history log.jsonl
            delegation mint --leaf {mate} --not-before 2020-01-01 --not-after 2021-01-01
            delegation mint --leaf {mate} --not-before nonsense
            delegation verify grant.json
            delegation verify end.json
            delegation verify forged.json
            delegation attribute both.json --delegations grant.json
            delegation attribute both.json --delegations grant.json --revocations end.json
            delegation attribute half.json",
            &nonce[1..]
        ),
    );
    recording.holds("statements");
}

#[test]
fn commands_for_tool_authors() {
    let (sandbox, mut recording) = start();
    let case = r#"{"name": "empty", "spec": "0.1", "expect": "valid", "doc": {}}"#;
    sandbox.write("suite.json", format!(r#"{{"spec_levels": ["0.1"], "cases": [{case}]}}"#));
    recording.run_all(
        &sandbox,
        "conformance
        conformance 0.1
        conformance --manifest suite.json
        conformance 9.9
        badge
        badge --verify --svg
        badge --level 9.9
        completions bash
        man org attest
        man keys --out-dir man
        man nonsense
        nonsense",
    );
    assert!(sandbox.run("schema --json").exits(0).json()["properties"]["id"].is_object());
    recording.holds("tools");
}

#[test]
fn speech() {
    let studio = Studio::replying([gemini_wav(), gemini_error(400, "no", &().into())]);
    let mut recording = Recording::default();
    recording.run_all(&studio.sandbox, "speak p.yaml\nspeak p.yaml Again\nspeak p.yaml -o a.mp3");
    recording.holds("speak");
}

#[test]
fn the_editor_announces_itself_on_one_line() {
    let (sandbox, mut recording) = start();
    for line in ["preview --no-open --json", "preview plain.yaml --no-open --json"] {
        let mut editor = sandbox.command(line.split(' ')).stdout(Stdio::piped()).spawn().unwrap();
        let mut stdout = String::new();
        BufReader::new(editor.stdout.take().unwrap()).read_line(&mut stdout).unwrap();
        editor.kill().unwrap();
        editor.wait().unwrap();
        recording.add(line, &Run { code: None, stdout, stderr: String::new() });
    }
    recording.run(&sandbox, "preview one --no-open");
    recording.holds("preview");
}
