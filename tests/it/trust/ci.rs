//! Signing with no key on disk, and keeping a key out of logs and other programs.

use super::backups::age_identity;
use super::support::{HARBOUR, as_powershell_saves, did, pem, piped, secret, with_crew};
use crate::support::{COMMON, EPIC, RARE, Run, Sandbox, persona};

/// A fresh checkout of the crew, with their keys and records in the environment alone.
fn runner() -> Sandbox {
    let (lead, mut runner) = (with_crew(), Sandbox::new());
    for name in ["pilot", "mate"] {
        let file = format!("cast/{name}.persona.yaml");
        lead.write(&file, lead.bytes(&format!("{name}.persona.yaml")));
        lead.run(&format!("mint {file} --as {name}")).exits(0);
    }
    lead.run(&format!("keys export -o ci.age --to {}", age_identity(&lead, "me"))).exits(0);
    let identity: age::pq::Identity = lead.read("me.txt").parse().unwrap();
    let keys = age::decrypt(&identity, &lead.bytes("ci.age")).unwrap();
    runner.set("OPENAGENT_KEYS", String::from_utf8(keys).unwrap());
    for name in ["pilot.persona.yaml", "mate.persona.yaml"] {
        runner.write(&format!("cast/{name}"), lead.bytes(name));
    }
    runner
}

#[test]
fn a_runner_signs_edits_and_statements_and_writes_no_key() {
    let sandbox = runner();
    sandbox.edit("cast/pilot.persona.yaml", "Lock keeper", "Pilot");
    let run = sandbox.run("mint cast").exits(0).says("from OPENAGENT_KEYS").says(&did(RARE));
    assert_eq!(run.omits(&secret(RARE)).stderr, "");
    sandbox.run("verify cast --strict").exits(0);
    for name in ["mate", "cast/mate.persona.yaml", &did(EPIC)] {
        assert_eq!(sandbox.run(&format!("handshake present --as {name}")).json()["did"], did(EPIC));
    }
    assert_eq!(sandbox.list(""), ["cast"]);
}

#[test]
fn plain_keys_sign_however_a_secret_store_wrapped_them() {
    let keys = pem(EPIC) + &pem(RARE);
    for text in [keys.clone(), keys.replace('\n', "\r\n"), keys.replace('\n', " ")] {
        let mut sandbox = Sandbox::new();
        sandbox.write("p.yaml", persona("pilot"));
        piped(&sandbox, pem(RARE), "mint p.yaml --key -").exits(0).says("from standard input");
        sandbox.edit("p.yaml", "Lock keeper", "Pilot");
        sandbox.set("OPENAGENT_KEYS", text);
        sandbox.run("mint p.yaml").exits(2).says(&format!("--as {}", did(RARE)));
        sandbox.run(&format!("mint p.yaml --as {}", did(RARE))).exits(0);
        assert_eq!(sandbox.list(""), ["p.yaml"]);
    }
}

#[test]
fn a_runner_makes_no_key_that_would_be_lost_with_it() {
    let sandbox = runner();
    sandbox.write("new.yaml", persona("pilot"));
    for line in ["mint new.yaml", "sign new.yaml", "mint cast/pilot.persona.yaml --rekey"] {
        assert_eq!(sandbox.run(&format!("{line} --json")).exits(2).json()["code"], "no-key-made");
    }
    sandbox.run("handshake present").exits(2).says("--as");
    sandbox.run("card new.yaml -o new.apng --width 160 --frames 2").says("OPENAGENT_KEYS");
    assert_eq!(sandbox.read("new.yaml"), persona("pilot"));
    assert!(!sandbox.path("home/keys").exists());
}

#[test]
fn a_file_with_an_agent_s_public_key_pasted_in_is_not_signed() {
    let mut sandbox = runner();
    let copy = sandbox.read("cast/pilot.persona.yaml").replace("Lock keeper", "Treasurer");
    let renamed = copy.replace("id: pilot", "id: purser");
    let added = [
        ("cast/copy.persona.yaml", &copy),
        ("cast/more/pilot.persona.yaml", &copy),
        ("cast/more/cast/pilot.persona.yaml", &copy),
        ("cast/purser.persona.yaml", &renamed),
    ];
    for has_records in [true, false] {
        if !has_records {
            sandbox.set("OPENAGENT_KEYS", pem(RARE));
        }
        for (name, text) in added {
            sandbox.write(name, text);
            sandbox.run("mint cast").exits(2).says("not recorded for this file");
            assert_eq!(sandbox.read(name), *text);
            std::fs::remove_file(sandbox.path(name)).unwrap();
        }
    }
    sandbox.write("copy.yaml", &copy);
    sandbox.run("handshake present --as copy.yaml").exits(2).says("cannot act as");
    sandbox.run(&format!("mint copy.yaml --as {}", did(RARE))).exits(0);
}

#[test]
fn a_registry_s_and_an_organisation_s_key_come_from_standard_input() {
    let (sandbox, key) = (runner(), as_powershell_saves(&pem(HARBOUR)));
    let url = "--url https://harbour.example";
    piped(&sandbox, &key, &format!("org init {url} --name Harbour --key -")).exits(0);
    sandbox.write("cast/unsigned.persona.yaml", persona("unsigned"));
    let report =
        piped(&sandbox, &key, &format!("org attest cast {url} --key - --json")).exits(1).json();
    let signed: Vec<bool> = (0..3).map(|at| report[at]["signed"] == true).collect();
    assert_eq!(signed, [true, true, false]);
    std::fs::remove_file(sandbox.path("cast/unsigned.persona.yaml")).unwrap();
    assert!(sandbox.read("cast/mate.persona.yaml").contains("did:web:harbour.example"));
    piped(&sandbox, &key, &format!("org attest cast {url} --key - -o one.yaml")).exits(2);

    sandbox.run("registry init site --name harbour").exits(0);
    sandbox.run("registry add site cast").exits(0);
    let signed = piped(&sandbox, &key, "registry sign site --key - --json").exits(0).json();
    assert_eq!((&signed["did"], &signed["members"]), (&did(HARBOUR).into(), &2.into()));
    piped(&sandbox, &key, "mint - --key -").exits(2).says("only one thing");
    piped(&sandbox, pem(RARE) + &pem(EPIC), "mint cast --key -").exits(2).says("several keys");
}

#[test]
fn a_key_in_the_wrong_place_is_never_quoted() {
    let (mut sandbox, key) = (with_crew(), pem(COMMON));
    let body = key.lines().nth(1).unwrap();
    for argument in [&key[..], body] {
        for line in [&["mint", "pilot.persona.yaml", "--key"][..], &["verify", "--json"], &[]] {
            let run = Run::of(sandbox.command(line).arg(argument));
            run.exits(2).says("holds a private key").omits(&secret(COMMON));
        }
    }
    sandbox.write("a.key", &key);
    for line in [
        "validate a.key",
        "verify a.key --json",
        "mint a.key",
        "doctor a.key",
        "import a.key",
        "receipt verify a.key",
        "receipt history a.key",
        "handshake present --as ./a.key",
        "export pilot.persona.yaml --to a2a --card a.key",
        "registry trust harbour site --key a.key",
    ] {
        sandbox.run(line).omits(&secret(COMMON)[..8]);
    }
    sandbox.write("p.yaml", persona("other"));
    for damaged in [&key[..90], body, &key.replace('\n', "\\n"), &key.replace("MC4C", "MC")] {
        sandbox.set("OPENAGENT_KEYS", damaged);
        sandbox.run("mint p.yaml").exits(2).says("OPENAGENT_KEYS").omits(&secret(COMMON)[..8]);
        piped(&sandbox, damaged, "mint p.yaml --key -").omits(&secret(COMMON)[..8]);
        sandbox.write("p.yaml", persona("other"));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn no_child_process_inherits_a_key_or_a_passphrase() {
    use std::process::Stdio;

    let mut sandbox = runner();
    sandbox.write(
        "script",
        "#!/bin/sh\nenv >\"$HOME/draft\"\nmv \"$HOME/draft\" \"$HOME/${0##*/}.env\"\n",
    );
    sandbox.set("OPENAGENT_PASSPHRASE", "slack water");
    sandbox.set("REGISTRY_KEY", pem(RARE));
    sandbox.set("PATH", format!("{}:/usr/bin:/bin", sandbox.path("bin").display()));
    for (program, line) in [
        ("espeak-ng", "speak cast/pilot.persona.yaml --provider local -o a.wav"),
        ("xdg-open", "preview cast/pilot.persona.yaml"),
    ] {
        // Copied by another process, since a file that this one holds open cannot be run.
        sandbox.tool(&format!("install -D script bin/{program}")).exits(0);
        let mut command = sandbox.command(line.split(' '));
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let record = format!("{program}.env");
        for _ in 0..6000 {
            if sandbox.path(&record).exists() || child.try_wait().unwrap().is_some() {
                break;
            }
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        child.kill().and_then(|()| child.wait()).unwrap();
        let seen = sandbox.read(&record);
        assert!(seen.contains("OPENAGENT_HOME"), "{program}");
        assert!(!seen.contains(&secret(RARE)) && !seen.contains("slack"), "{program}");
    }
}
