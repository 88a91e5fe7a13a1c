//! `keys export` and `keys import`.

use serde_json::Value;

use super::support::{as_powershell_saves, did, pem, piped, secret, with_crew};
use crate::support::{COMMON, EPIC, RARE, Sandbox, persona};

/// Writes an age identity as `NAME.txt`, and returns its recipient.
pub fn age_identity(sandbox: &Sandbox, name: &str) -> String {
    use age::secrecy::ExposeSecret;
    let identity = age::pq::Identity::generate();
    sandbox.write(&format!("{name}.txt"), identity.to_string().expose_secret());
    identity.to_public().to_string()
}

/// The crew's sandbox, with its keystore in `keys.age`, which `me.txt` opens.
fn backed_up() -> Sandbox {
    let sandbox = with_crew();
    sandbox.run(&format!("keys export -o keys.age --to {}", age_identity(&sandbox, "me"))).exits(0);
    sandbox
}

fn move_to(sandbox: &mut Sandbox, home: &str) {
    sandbox.set("OPENAGENT_HOME", sandbox.path(home).display().to_string());
}

/// Every key and record of a home.
fn keystore(sandbox: &Sandbox, home: &str) -> Vec<(String, String)> {
    let files = ["", "keys/", "keys/records/"].into_iter().flat_map(|folder| {
        let names = sandbox.list(&format!("{home}/{folder}"));
        names.into_iter().map(move |name| format!("{folder}{name}"))
    });
    let kept = files.filter(|name| [".key", ".pub", ".json"].iter().any(|it| name.ends_with(it)));
    // An imported record does not say which content its key was made for.
    let read = |name: &str| {
        let text = sandbox.read(&format!("{home}/{name}"));
        let lines = text.lines().filter(|line| !line.contains("\"content\""));
        lines.map(|line| line.trim_end_matches(',')).collect::<String>()
    };
    let is_blank_record = |text: &str| text.contains("\"madeFor\": []");
    kept.map(|name| (name.clone(), read(&name)))
        .filter(|(_, text)| !is_blank_record(text))
        .collect()
}

fn added(report: &Value) -> Vec<bool> {
    report["keys"].as_array().unwrap().iter().map(|key| key["added"] == true).collect()
}

#[test]
fn a_passphrase_restores_the_whole_keystore_and_a_wrong_one_nothing() {
    let mut sandbox = Sandbox::new();
    for id in ["pilot", "mate"] {
        sandbox.write(&format!("cast/{id}.persona.yaml"), persona(id));
    }
    sandbox.run("handshake present").exits(0);
    sandbox.run("mint cast").exits(0);
    sandbox.run("mint cast/pilot.persona.yaml --rekey").exits(0);
    sandbox.run("keys export -o keys.age").exits(2).says("OPENAGENT_PASSPHRASE");
    assert!(!sandbox.path("keys.age").exists());

    sandbox.set("OPENAGENT_PASSPHRASE", "slack water ");
    sandbox.run("keys export -o keys.age").exits(0).says("4 keys").says("(replaced)");
    assert!(!String::from_utf8_lossy(&sandbox.bytes("keys.age")).contains("PRIVATE"));
    move_to(&mut sandbox, "new");
    sandbox.set("OPENAGENT_PASSPHRASE", "slack water");
    assert_eq!(
        sandbox.run("keys import keys.age --json").exits(2).json()["code"],
        "wrong-passphrase"
    );
    assert!(!sandbox.path("new").exists());

    sandbox.set("OPENAGENT_PASSPHRASE", "slack water ");
    sandbox.run("keys import keys.age").exits(0).says("4 new keys").omits("slack");
    assert_eq!(keystore(&sandbox, "new").len(), 8);
    assert_eq!(keystore(&sandbox, "new"), keystore(&sandbox, "home"));
    #[cfg(unix)]
    for name in ["keys.age", "new/agent.key", "new/keys/pilot.key"] {
        use std::os::unix::fs::MetadataExt;
        assert_eq!(sandbox.path(name).metadata().unwrap().mode() & 0o777, 0o600, "{name}");
    }
}

#[test]
fn a_teammate_gets_the_named_keys_alone_and_signs_with_them() {
    let mut sandbox = with_crew();
    sandbox.write("home/agent.key", pem(RARE));
    let team = [age_identity(&sandbox, "first"), age_identity(&sandbox, "second")].join("\n\n");
    sandbox.write("team", as_powershell_saves(&format!("# The deck\n{team}\n")));
    age_identity(&sandbox, "outsider");
    let names = ["pilot".to_owned(), "pilot.persona.yaml".to_owned(), did(RARE)];
    for (at, name) in names.iter().enumerate() {
        move_to(&mut sandbox, "home");
        let export = format!("keys export {name} --to team -o {at}.age");
        sandbox.run(&export).exits(2).says("shares its key with this home").says("--force");
        sandbox.run(&format!("{export} --force")).says("2 recipients");
        move_to(&mut sandbox, &format!("theirs-{at}"));
        sandbox.run(&format!("keys import {at}.age")).exits(2).says("--identity");
        sandbox.run(&format!("keys import {at}.age -i outsider.txt")).exits(2).says("--identity");
        sandbox.run(&format!("keys import {at}.age -i second.txt")).exits(0).omits(&secret(RARE));
        assert_eq!(sandbox.list(&format!("theirs-{at}/keys")), ["pilot.key", "records"], "{name}");
        assert!(!sandbox.path(&format!("theirs-{at}/agent.key")).exists());
    }
    sandbox.edit("pilot.persona.yaml", "Lock keeper", "Pilot");
    sandbox.run("mint pilot.persona.yaml").exits(0).says(&did(RARE));
}

#[test]
fn an_import_overwrites_no_key_and_adds_none_twice() {
    let mut sandbox = with_crew();
    sandbox.write("home/agent.key", pem(30));
    sandbox.run(&format!("keys export -o keys.age --to {}", age_identity(&sandbox, "me"))).exits(0);
    sandbox.write("new/keys/pilot.key", pem(COMMON));
    sandbox.write("new/keys/mate.key", "damaged");
    sandbox.write("new/agent.key", pem(31));
    let before = keystore(&sandbox, "new");
    move_to(&mut sandbox, "new");
    let import = || sandbox.run("keys import keys.age -i me.txt --json").exits(0).json();
    assert_eq!(added(&import()), [true; 3]);
    let after = keystore(&sandbox, "new");
    assert!(before.iter().all(|file| after.contains(file)));
    assert_eq!(added(&import()), [false; 3]);
    for (seed, name) in [(31, "(this home)"), (COMMON, "pilot·")] {
        piped(&sandbox, pem(seed), "keys import -").exits(0).says("0 new keys").says(name);
    }
    assert_eq!(keystore(&sandbox, "new"), after);
    for (name, seed) in [("pilot", COMMON), ("pilot.persona.yaml", RARE), ("imported", 30)] {
        assert_eq!(sandbox.run(&format!("handshake present --as {name}")).json()["did"], did(seed));
    }
}

#[test]
fn an_imported_key_goes_to_no_other_persona_with_its_id() {
    let sandbox = Sandbox::new();
    sandbox.write("harbour.key", pem(EPIC));
    let me = age_identity(&sandbox, "me");
    sandbox.run(&format!("keys export harbour.key -o keys.age --to {me}")).exits(0);
    sandbox.run("keys import keys.age -i me.txt").exits(0).says(&did(EPIC));
    sandbox.write("p.yaml", persona("harbour"));
    sandbox.run("mint p.yaml").exits(0).omits(&did(EPIC));
}

#[test]
fn a_damaged_backup_writes_nothing() {
    let mut sandbox = backed_up();
    move_to(&mut sandbox, "new");
    let whole = sandbox.bytes("keys.age");
    for at in (0..whole.len()).step_by(whole.len() / 16).chain([whole.len() - 1]) {
        let mut flipped = whole.clone();
        flipped[at] ^= 4;
        for damaged in [&flipped[..], &whole[..at]] {
            piped(&sandbox, damaged, "keys import - -i me.txt").exits(2);
        }
    }
    piped(&sandbox, &whole[..whole.len() - 9], "keys import - -i me.txt").says("damaged");
    let (rare, epic) = (pem(RARE), pem(EPIC));
    for (text, fault) in [
        (format!("{rare}{}", &epic[..100]), "cut short"),
        (format!("{rare}{}", epic.replace("MC4C", "MC")), "key 2"),
        (format!("{rare}# openagent-key {{\"format\":2}}\n{epic}"), "later release"),
    ] {
        piped(&sandbox, text, "keys import -").exits(2).says(fault).omits(&secret(EPIC));
    }
    assert!(!sandbox.path("new").exists());
}

#[test]
fn an_id_in_a_backup_names_no_path() {
    let sandbox = Sandbox::new();
    let label = r#"{"format":1,"id":"../../out","home":false,"madeFor":[],"abandoned":false}"#;
    piped(&sandbox, format!("# openagent-key {label}\n{}", pem(RARE)), "keys import -").exits(0);
    assert_eq!(sandbox.list(""), ["home"]);
    assert_eq!(sandbox.list("home/keys"), ["imported.key", "records"]);
}

#[test]
#[cfg(target_os = "linux")]
fn an_interrupted_import_is_finished_by_another() {
    let mut sandbox = Sandbox::new();
    (0..60)
        .for_each(|i| sandbox.write(&format!("cast/{i}.persona.yaml"), persona(&format!("p{i}"))));
    sandbox.run("mint cast").exits(0);
    sandbox.run(&format!("keys export -o keys.age --to {}", age_identity(&sandbox, "me"))).exits(0);
    let (all, import) = (keystore(&sandbox, "home"), "keys import keys.age -i me.txt");

    move_to(&mut sandbox, "full");
    super::support::restricted(&sandbox, "trap '' XFSZ; ulimit -f 0", import).exits(2);
    move_to(&mut sandbox, "killed");
    let mut command = sandbox.command(import.split(' '));
    let mut child = command.stdout(std::process::Stdio::null()).spawn().unwrap();
    while sandbox.list("killed/keys").len() < 4 && child.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    child.kill().and_then(|()| child.wait()).unwrap();
    // A folder where a record belongs stops it at a known place.
    let obstacle = format!("stopped/{}", all.last().unwrap().0);
    std::fs::create_dir_all(sandbox.path(&obstacle)).unwrap();
    move_to(&mut sandbox, "stopped");
    sandbox.run(import).exits(2);
    std::fs::remove_dir(sandbox.path(&obstacle)).unwrap();

    sandbox.write("killed/keys/.openagent-aB3dE9", pem(RARE));
    for home in ["full", "killed", "stopped"] {
        assert!(keystore(&sandbox, home).iter().all(|file| all.contains(file)), "{home}");
        move_to(&mut sandbox, home);
        sandbox.run(import).exits(0);
        assert_eq!(keystore(&sandbox, home), all, "{home}");
        let names = sandbox.list(&format!("{home}/keys"));
        assert!(
            names.iter().all(|name| !name.starts_with('.')
                || sandbox.bytes(&format!("{home}/keys/{name}")).is_empty()),
            "{names:?}"
        );
    }
}

#[test]
fn keys_go_only_to_a_new_file_and_nothing_replaces_a_backup() {
    let sandbox = backed_up();
    let (backup, to) = (sandbox.bytes("keys.age"), age_identity(&sandbox, "other"));
    for out in ["keys.age", "pilot.persona.yaml", "-"] {
        for how in [format!("--to {to}"), "--ssh".to_owned()] {
            sandbox.run(&format!("keys export pilot {how} -o {out}")).exits(2).says("new file");
        }
    }
    sandbox.run("export pilot.persona.yaml --to prompt -o keys.age --force").exits(2);
    assert_eq!(sandbox.bytes("keys.age"), backup);
    Sandbox::new().run(&format!("keys export --to {to} -o a.age")).exits(2).says("no key");
}

#[test]
fn a_private_key_in_a_recipient_s_place_is_refused_unshown() {
    let sandbox = backed_up();
    let identity = sandbox.read("me.txt");
    for to in ["me.txt", "home/keys/pilot.key", &identity, "age1short", "absent"] {
        let run = sandbox.run(&format!("keys export -o new.age --to {to}"));
        run.exits(2).omits(&identity[20..]).omits(&secret(RARE));
    }
    sandbox.run("keys import keys.age -i home/keys/pilot.key").exits(2).omits(&secret(RARE));
    assert!(!sandbox.path("new.age").exists());
}

#[test]
#[cfg(unix)]
fn a_typed_passphrase_is_confirmed_and_never_shown() {
    let sandbox = with_crew();
    let on_a_terminal = |line: &str, prompts: &[&str]| {
        let mut command = sandbox.command(line.split(' '));
        command.stdin(std::process::Stdio::inherit()).env("TERM", "xterm").env("NO_COLOR", "1");
        let mut session = rexpect::session::spawn_command(command, Some(120_000)).unwrap();
        let mut shown = String::new();
        for prompt in prompts {
            shown += &session.exp_string(prompt).unwrap();
            session.send("slack water\r").and_then(|_| session.flush()).unwrap();
        }
        shown + &session.exp_eof().unwrap()
    };
    let shown = on_a_terminal("keys export -o keys.age", &["New passphrase", "The same again"]);
    assert!(shown.contains("EXPORTED") && !shown.contains("slack"), "{shown}");
    let shown = on_a_terminal("keys import keys.age", &["Passphrase of keys.age"]);
    assert!(shown.contains("had already") && !shown.contains("slack"), "{shown}");
    let shown = on_a_terminal("mint pilot.persona.yaml --key -", &[]);
    assert!(shown.contains("would be shown"), "{shown}");
}

#[test]
#[ignore = "needs age and ssh-keygen"]
fn age_opens_ours_and_we_open_age_s_with_each_kind_of_key() {
    let mut sandbox = with_crew();
    sandbox.tool("age-keygen -o native").exits(0);
    sandbox.write("native.pub", sandbox.tool("age-keygen -y native").exits(0).stdout);
    sandbox.tool("ssh-keygen -q -N '' -t ed25519 -f ed25519").exits(0);
    sandbox.tool("ssh-keygen -q -N '' -t rsa -b 2048 -f rsa").exits(0);
    let inline = sandbox.read("ed25519.pub");
    let to = format!("--to native.pub --to '{}' --to rsa.pub", inline.trim());
    sandbox.run(&format!("keys export {to} -o ours.age")).exits(0).says("3 recipients");
    for kind in ["native", "ed25519", "rsa"] {
        let plain = sandbox.tool(&format!("age -d -i {kind} ours.age")).exits(0).stdout;
        assert!(plain.contains(&pem(RARE)) && plain.contains(&pem(EPIC)), "{kind}");
        sandbox.write("plain", plain);
        sandbox.tool(&format!("age -R {kind}.pub -o binary.age plain")).exits(0);
        let armour = sandbox.tool(&format!("age -a -R {kind}.pub plain")).exits(0).stdout;
        sandbox.write("armour.age", as_powershell_saves(&armour));
        for file in ["ours.age", "binary.age", "armour.age"] {
            let home = format!("{kind}-{file}");
            move_to(&mut sandbox, &home);
            sandbox.run(&format!("keys import {file} --identity {kind}")).exits(0);
            assert_eq!(keystore(&sandbox, &home), keystore(&sandbox, "home"), "{home}");
        }
    }
    sandbox.tool("ssh-keygen -q -p -N 'slack water' -f ed25519").exits(0);
    sandbox.set("OPENAGENT_PASSPHRASE", "high water");
    sandbox.run("keys import ours.age -i ed25519").exits(2).says("does not unlock");
    sandbox.set("OPENAGENT_PASSPHRASE", "slack water");
    sandbox.run("keys import ours.age -i ed25519").exits(0);
}

#[test]
#[cfg(unix)]
#[ignore = "needs age"]
fn age_and_we_open_each_other_s_passphrase_files() {
    let mut sandbox = with_crew();
    sandbox.set("OPENAGENT_PASSPHRASE", "slack water");
    sandbox.run("keys export -o ours.age").exits(0);
    // age takes a passphrase only from a terminal.
    for (line, prompts) in [
        ("-d -o plain ours.age", &["Enter passphrase"][..]),
        ("-p -o theirs.age plain", &["Enter passphrase", "Confirm passphrase"]),
    ] {
        let command = sandbox.inside("age", line.split(' '));
        let mut session = rexpect::session::spawn_command(command, Some(120_000)).unwrap();
        for prompt in prompts {
            session.exp_string(prompt).and_then(|_| session.send_line("slack water")).unwrap();
        }
        session.exp_eof().unwrap();
    }
    assert!(sandbox.read("plain").contains(&pem(RARE)));
    move_to(&mut sandbox, "new");
    sandbox.run("keys import theirs.age").exits(0);
    assert_eq!(keystore(&sandbox, "new"), keystore(&sandbox, "home"));
}

#[test]
fn a_damaged_record_is_not_backed_up_as_an_abandoned_key() {
    let mut sandbox = Sandbox::new();
    sandbox.write("p.yaml", persona("pilot"));
    sandbox.run("mint p.yaml").exits(0);
    sandbox.write(&format!("home/keys/records/{}", sandbox.list("home/keys/records")[0]), "");
    sandbox.run(&format!("keys export -o keys.age --to {}", age_identity(&sandbox, "me"))).exits(0);
    move_to(&mut sandbox, "new");
    sandbox.run("keys import keys.age --identity me.txt").exits(0);
    sandbox.run("keys").exits(0).says("pilot").omits("(replaced)");
}

#[test]
fn spaces_from_pasting_damage_neither_a_backup_nor_the_key_that_opens_it() {
    use age::armor::{ArmoredWriter, Format};
    let mut sandbox = backed_up();
    let mut armour = ArmoredWriter::wrap_output(Vec::new(), Format::AsciiArmor).unwrap();
    std::io::Write::write_all(&mut armour, &sandbox.bytes("keys.age")).unwrap();
    sandbox.write("keys.age", armour.finish().unwrap());
    for name in ["keys.age", "me.txt"] {
        sandbox.write(name, format!("  {} ", sandbox.read(name).replace('\n', " \n  ")));
    }
    move_to(&mut sandbox, "new");
    sandbox.run("keys import keys.age --identity me.txt").exits(0);
    assert_eq!(keystore(&sandbox, "new"), keystore(&sandbox, "home"));
}

#[test]
#[ignore = "needs ssh-keygen"]
fn an_ssh_key_that_is_too_slow_to_unlock_opens_no_backup() {
    use base64::Engine;
    use base64::engine::general_purpose::STANDARD;
    let mut sandbox = backed_up();
    sandbox.tool("ssh-keygen -q -N secret -a 17 -t rsa -b 2048 -f rsa").exits(0);
    sandbox.run("keys export -o rsa.age --to rsa.pub").exits(0);
    sandbox.set("OPENAGENT_PASSPHRASE", "secret");
    sandbox.run("keys import rsa.age --identity rsa").exits(0);

    let text = sandbox.read("rsa");
    let lines: Vec<&str> = text.lines().collect();
    let mut key = STANDARD.decode(lines[1..lines.len() - 1].concat()).unwrap();
    let rounds = key.windows(4).position(|bytes| bytes == 17_u32.to_be_bytes()).unwrap();
    key[rounds..rounds + 4].copy_from_slice(&2001_u32.to_be_bytes());
    let body = STANDARD.encode(key);
    let body: Vec<_> = body.as_bytes().chunks(70).map(String::from_utf8_lossy).collect();
    sandbox
        .write("rsa", format!("{}\n{}\n{}\n", lines[0], body.join("\n"), lines[lines.len() - 1]));
    sandbox.run("keys import rsa.age --identity rsa").exits(2).says("2000 rounds");
}

#[test]
fn a_key_that_cannot_encrypt_is_skipped_unless_it_is_the_only_one() {
    let (sandbox, ecdsa) = (with_crew(), "ecdsa-sha2-nistp256 AAAAE2VjZHNh laptop");
    sandbox.write("team", format!("{ecdsa}\n{}\n", age_identity(&sandbox, "me")));
    sandbox
        .run("keys export --to team -o a.age")
        .exits(0)
        .says("1 recipient")
        .says("skipped: line 1");
    sandbox.write("team", ecdsa);
    sandbox.run("keys export --to team -o b.age").exits(2).says("line 1");
}
