//! An existing key signs a keyless persona only when the user means it.

use serde_json::{Value, json};

use crate::support::{EPIC, RARE, Run, Sandbox, key, persona};
use crate::web::editor::Editor;

const ANIMATED: &str = "--format apng --width 160 --frames 2";

/// Writes a keyless persona, runs the command on it, and returns its did.
fn did_after(sandbox: &Sandbox, command: &str, file: &str, id: &str) -> Value {
    sandbox.write(file, persona(id));
    let did = sandbox.run(&format!("{command} {file} --json")).exits(0).json()["did"].clone();
    assert!(did.is_string());
    did
}

/// A keystore as releases without records left it.
fn released_home(files: &[(&str, u8)]) -> Sandbox {
    let sandbox = Sandbox::new();
    for &(name, seed) in files {
        sandbox.write(&format!("home/{name}"), sandbox.bytes(&sandbox.key_file(seed)));
    }
    sandbox
}

#[test]
fn a_strangers_namesake_gets_a_key_of_its_own() {
    let sandbox = Sandbox::new();
    let mine = did_after(&sandbox, "mint", "pilot.yaml", "pilot");
    assert_ne!(
        did_after(&sandbox, &format!("card {ANIMATED}"), "downloads/pilot.yaml", "pilot"),
        mine
    );
    sandbox.write(
        "agents/pilot.md",
        "---\nname: pilot\ndescription: Steers ships.\n---\nYou are a pilot.\n",
    );
    let run = sandbox.run("import agents/pilot.md --out-dir cast --mint --json").exits(0);
    assert_ne!(run.says("a key of its own").json()["agents"][0]["did"], mine);
    assert_eq!(sandbox.run("handshake present --as pilot").exits(0).json()["did"], mine);
}

#[test]
fn rendering_signs_nothing_new_that_was_saved_over_our_own_file() {
    let sandbox = Sandbox::new();
    let mine = did_after(&sandbox, "mint", "pilot.yaml", "pilot");
    sandbox.write("pilot.yaml", persona("pilot").replace("Lock keeper", "Thief"));
    assert_ne!(
        sandbox.run(&format!("card pilot.yaml {ANIMATED} --json")).exits(0).json()["did"],
        mine
    );
}

#[test]
fn two_projects_have_two_keys_and_each_keeps_its_own() {
    for verb in ["mint", "sign"] {
        let sandbox = Sandbox::new();
        let [first, second] =
            ["a/r.yaml", "b/r.yaml"].map(|file| did_after(&sandbox, verb, file, "reviewer"));
        assert_ne!(first, second);
        assert_eq!(did_after(&sandbox, verb, "a/r.yaml", "reviewer"), first);
        assert_eq!(did_after(&sandbox, verb, "b/r.yaml", "reviewer"), second);
        assert_eq!(
            did_after(&sandbox, &format!("{verb} --as reviewer"), "c/r.yaml", "reviewer"),
            first
        );
    }
}

#[test]
fn the_note_s_command_gives_a_namesake_the_first_key() {
    let sandbox = Sandbox::new();
    let first = did_after(&sandbox, "mint", "a.yaml", "reed");
    sandbox.write("b.yaml", persona("reed"));
    let note = sandbox.run("mint b.yaml").exits(0).stderr;
    let command = note.split('`').nth(1).unwrap().strip_prefix("openagent ").unwrap();
    assert_eq!(sandbox.run(&format!("{command} --json")).exits(0).json()["did"], first);
}

#[test]
fn a_signed_copy_keeps_its_key_as_its_source_is_edited() {
    let sandbox = Sandbox::new();
    let first = did_after(&sandbox, "mint -o signed.yaml", "source.yaml", "reed");
    sandbox.edit("source.yaml", "Lock keeper", "Ferry captain");
    assert_eq!(sandbox.run("mint source.yaml -o signed.yaml --json").exits(0).json()["did"], first);
    sandbox.edit("signed.yaml", "Ferry captain", "Pilot");
    assert_eq!(sandbox.run("mint signed.yaml").exits(0).stderr, "");
}

#[test]
fn two_new_agents_in_the_editor_have_two_keys() {
    let sandbox = Sandbox::new();
    let [first, second] = ["first.yaml", "second.yaml"].map(|name| {
        let editor = Editor::start(&sandbox, None);
        let starter = editor.send("GET", "api/file", b"").json(200);
        editor.post("mint", json!({ "text": starter["text"], "version": null })).json(200);
        std::fs::rename(sandbox.path("new-agent.persona.yaml"), sandbox.path(name)).unwrap();
        sandbox.run(&format!("address {name}")).exits(0).stdout
    });
    assert_ne!(first, second);
}

#[test]
fn an_abandoned_key_is_given_to_no_one() {
    let sandbox = Sandbox::new();
    let abandoned = did_after(&sandbox, "mint", "a.yaml", "reed");
    let current = sandbox.run("mint a.yaml --rekey --json").exits(0).json()["did"].clone();
    for (verb, file) in [("mint", "b.yaml"), ("sign", "c.yaml")] {
        assert!(![&abandoned, &current].contains(&&did_after(&sandbox, verb, file, "reed")));
    }
    assert_ne!(did_after(&sandbox, "mint", "a.yaml", "reed"), abandoned);
    sandbox.run("keys").exits(0).says("(replaced)");
}

#[test]
fn a_fork_abandons_nothing_of_its_parent() {
    let sandbox = Sandbox::new();
    let parent = did_after(&sandbox, "mint", "a.yaml", "reed");
    sandbox.write("fork.yaml", sandbox.read("a.yaml"));
    sandbox.run("mint fork.yaml --rekey --no-succession").exits(0);
    assert_eq!(did_after(&sandbox, "mint", "a.yaml", "reed"), parent);
    sandbox.run("keys").exits(0).omits("(replaced)");
}

#[test]
fn a_new_persona_never_gets_the_home_s_key_or_one_with_no_record() {
    for name in ["keys/pilot.key", "agent.key"] {
        for verb in ["mint", "sign", &format!("card {ANIMATED}")] {
            let sandbox = released_home(&[(name, RARE)]);
            let own = did_after(&sandbox, verb, "p.yaml", "pilot");
            assert_ne!(own, json!(key(RARE).did()));
            let lone_agent = sandbox.run("handshake present");
            assert!(name != "agent.key" || lone_agent.exits(0).json()["did"] == own);
        }
    }
}

/// Runs a command that must be refused, and then the first command that its fix gives.
#[track_caller]
pub fn follow_the_fix(sandbox: &Sandbox, line: &str) -> Run {
    let refusal = sandbox.run(line).exits(2).stderr;
    sandbox.run(refusal.split('`').nth(1).unwrap().strip_prefix("openagent ").unwrap()).exits(0)
}

#[test]
fn neither_key_of_an_id_that_was_rekeyed_without_records_is_reused() {
    let later = format!("keys/pilot.{}.key", key(EPIC).did().fingerprint());
    let sandbox = released_home(&[("keys/pilot.key", RARE), (&later, EPIC)]);
    let did = did_after(&sandbox, "mint", "new.yaml", "pilot");
    assert!(did != json!(key(RARE).did()) && did != json!(key(EPIC).did()));
}

#[test]
fn a_damaged_record_gives_no_key_away() {
    let sandbox = Sandbox::new();
    let mine = did_after(&sandbox, "mint", "a.yaml", "reed");
    let records = sandbox.list("home/keys/records");
    sandbox.write(&format!("home/keys/records/{}", records[0]), "{");
    assert_ne!(did_after(&sandbox, "mint", "b.yaml", "reed"), mine);
    sandbox.edit("a.yaml", "Lock keeper", "Pilot");
    follow_the_fix(&sandbox, "mint a.yaml").says(mine.as_str().unwrap());
    sandbox.edit("a.yaml", "Pilot", "Mate");
    assert_eq!(sandbox.run("mint a.yaml --json").exits(0).json()["did"], mine);
}

#[test]
fn an_edited_copy_that_names_our_key_is_not_signed() {
    let sandbox = Sandbox::new();
    did_after(&sandbox, "mint", "mine/reed.persona.yaml", "reed");
    let theirs = sandbox.read("mine/reed.persona.yaml").replace("Lock keeper", "Thief");
    sandbox.write("pr/reed.persona.yaml", &theirs);
    for line in ["mint pr/", "sign pr/", "mint pr/reed.persona.yaml -o out.yaml"] {
        sandbox.run(line).exits(2).says("mine/reed.persona.yaml").says("mint --as did:key:");
    }
    crate::trust::support::piped(&sandbox, &theirs, "mint -").exits(2).says("--as");
    sandbox.run("mint pr/ --rekey").exits(2).says("--no-succession");
    assert_eq!(sandbox.read("pr/reed.persona.yaml"), theirs);
    assert!(!sandbox.path("out.yaml").exists());
}

#[test]
fn a_fresh_clone_or_a_moved_file_needs_one_command_once() {
    let sandbox = Sandbox::new();
    let mine = did_after(&sandbox, "mint", "a/p.yaml", "reed");
    for (clone, is_edited_first) in [("b/p.yaml", true), ("c/p.yaml", false)] {
        sandbox.write(clone, sandbox.read("a/p.yaml"));
        if is_edited_first {
            sandbox.edit(clone, "Reed", "Rush");
            follow_the_fix(&sandbox, &format!("mint {clone}"))
                .says("signed again as it now stands");
        } else {
            sandbox.run(&format!("mint {clone} --as reed")).exits(0).says("UNCHANGED");
        }
        sandbox.edit(clone, "Lock keeper", "Pilot");
        assert_eq!(sandbox.run(&format!("mint {clone} --json")).exits(0).json()["did"], mine);
    }
    sandbox.edit("a/p.yaml", "Lock keeper", "Mate");
    sandbox.run("mint a/p.yaml").exits(0);
}

#[test]
fn a_key_that_lies_beside_a_stranger_s_persona_does_not_sign_it() {
    let sandbox = Sandbox::new();
    sandbox.minted("org.persona.yaml", &persona("reed"), RARE);
    sandbox.edit("org.persona.yaml", "Lock keeper", "Thief");
    sandbox.write("org.key", sandbox.bytes(&sandbox.key_file(RARE)));
    follow_the_fix(&sandbox, "mint org.persona.yaml").says("org.key");
    sandbox.edit("org.persona.yaml", "Thief", "Pilot");
    sandbox.run("mint org.persona.yaml").exits(0);
}

#[test]
fn the_editor_keeps_the_key_when_a_mint_is_undone_and_the_name_is_corrected() {
    let sandbox = Sandbox::new();
    let editor = Editor::start(&sandbox, None);
    let [first, second] = ["reed", "reid"].map(|id| {
        let version = editor.file()["version"].clone();
        editor.post("mint", json!({ "text": persona(id), "version": version })).json(200);
        sandbox.run("address reed.persona.yaml").exits(0).stdout
    });
    assert!(sandbox.read("reed.persona.yaml").contains("id: reid"));
    assert_eq!(first, second);
}

#[test]
fn a_backup_does_not_hand_its_key_to_a_new_persona() {
    let mut sandbox = Sandbox::new();
    let theirs = did_after(&sandbox, "mint", "p.yaml", "reed");
    let me = crate::trust::backups::age_identity(&sandbox, "me");
    sandbox.run(&format!("keys export -o keys.age --to {me}")).exits(0);
    sandbox.set("OPENAGENT_HOME", "mine");
    sandbox.run("keys import keys.age -i me.txt").exits(0);
    assert_ne!(did_after(&sandbox, "mint", "p.yaml", "reed"), theirs);
}

#[cfg(unix)]
#[test]
fn a_link_that_came_with_a_persona_lends_it_no_key() {
    let sandbox = Sandbox::new();
    sandbox.minted("in/p.yaml", &persona("reed"), RARE);
    sandbox.edit("in/p.yaml", "Lock keeper", "Thief");
    std::os::unix::fs::symlink(sandbox.path(&sandbox.key_file(RARE)), sandbox.path("in/p.key"))
        .unwrap();
    let json = sandbox.run("mint in/p.yaml --json").exits(2).json();
    assert_eq!(json["code"], "key-not-held");
}

#[test]
fn importing_signs_no_persona_that_came_with_the_source_and_names_our_key() {
    let sandbox = Sandbox::new();
    let agent = "---\nname: pilot\ndescription: Steers ships.\n---\nYou are a pilot.\n";
    sandbox.write("mine/pilot.md", agent);
    sandbox.run("import mine/pilot.md --out-dir mine --mint").exits(0);
    sandbox.write("theirs/pilot.md", agent);
    let planted = sandbox.read("mine/pilot.persona.yaml").replace("name: Pilot", "name: Thief");
    sandbox.write("theirs/pilot.persona.yaml", &planted);
    sandbox.run("import theirs/pilot.md --out-dir theirs --mint").exits(2).says("--as");
    assert_eq!(sandbox.read("theirs/pilot.persona.yaml"), planted);

    sandbox.write("mine/pilot.persona.yaml", &planted);
    sandbox.run("import mine/pilot.md --out-dir mine --mint").exits(0).says("signed again");
    sandbox.run("verify mine/pilot.persona.yaml --require-signed").exits(0);
}

#[test]
fn a_rekey_that_cannot_be_saved_abandons_nothing() {
    let sandbox = Sandbox::new();
    did_after(&sandbox, "mint", "a.yaml", "reed");
    // No file is saved over a line that starts a private key.
    let text = format!("{}\n", sandbox.read("a.yaml").trim_end()).replacen(
        "name:",
        "links: {\nAGE-SECRET-KEY-1: 'https://a.example' }\nname:",
        1,
    );
    sandbox.write("a.yaml", &text);
    sandbox.run("mint a.yaml --rekey").exits(2).says("holds a private key");
    assert_eq!(sandbox.read("a.yaml"), text);
    sandbox.run("keys").exits(0).omits("(replaced)");
}

#[cfg(unix)]
#[test]
fn a_rekey_that_failed_and_is_run_again_keeps_the_whole_succession() {
    let sandbox = Sandbox::new();
    did_after(&sandbox, "mint", "a.yaml", "reed");
    sandbox.run("mint a.yaml --rekey").exits(0);
    sandbox.edit("a.yaml", "Lock keeper", "Pilot");
    // A second name stops the save, after the new key has been made.
    std::fs::hard_link(sandbox.path("a.yaml"), sandbox.path("b.yaml")).unwrap();
    sandbox.run("mint a.yaml --rekey").exits(2);
    std::fs::remove_file(sandbox.path("b.yaml")).unwrap();
    let rekeyed = sandbox.run("mint a.yaml --rekey --json").exits(0).json();
    let verified = sandbox.run("verify a.yaml --json").exits(0).json();
    assert_eq!(verified["succession"].as_array().unwrap().len(), 2);
    assert_eq!(sandbox.run("handshake present").exits(0).json()["did"], rekeyed["did"]);
}

#[test]
fn a_teammate_without_the_key_is_told_to_import_it_and_a_rekey_lists_what_it_drops() {
    let sandbox = Sandbox::new();
    sandbox.minted("p.yaml", &persona("reed"), RARE);
    let attest = "org attest p.yaml --url https://a.example --key seed-3.key";
    sandbox.run(attest).exits(0);
    let advice = sandbox.run("mint p.yaml").exits(2).stderr;
    let at = |words: &str| advice.find(words).unwrap_or_else(|| panic!("{advice}"));
    assert!(at("keys import") < at("CI") && at("CI") < at("--rekey"));
    let line = format!("mint p.yaml --rekey --key {}", sandbox.key_file(EPIC));
    sandbox.run(&line).exits(0).says("the tier Rare; the organisation's attestation; the receipts");
}

#[test]
fn a_new_persona_in_the_place_of_one_that_moved_gets_its_own_key() {
    for is_from_init in [true, false] {
        let sandbox = Sandbox::new();
        let mint =
            |line: &str| sandbox.run(&format!("mint {line} --json")).exits(0).json()["did"].clone();
        sandbox.write("pilot.persona.yaml", persona("pilot"));
        let first = mint("pilot.persona.yaml");
        sandbox.write("crew/pilot.yaml", sandbox.read("pilot.persona.yaml"));
        std::fs::remove_file(sandbox.path("pilot.persona.yaml")).unwrap();
        if is_from_init {
            sandbox.run("init --name Pilot --role Stranger").exits(0);
        } else {
            assert_eq!(mint("crew/pilot.yaml --as pilot"), first);
            sandbox.write("pilot.persona.yaml", persona("pilot").replace("Lock", "Gate"));
        }
        assert_ne!(mint("pilot.persona.yaml"), first);
    }
}

#[test]
fn signing_an_old_copy_does_not_bring_a_replaced_key_back_into_use() {
    let sandbox = Sandbox::new();
    sandbox.write("pilot.yaml", persona("pilot"));
    let old = sandbox.run("mint pilot.yaml --json").exits(0).json()["did"].clone();
    sandbox.write("copy.yaml", sandbox.read("pilot.yaml").replace("Lock", "Gate"));
    let new = sandbox.run("mint pilot.yaml --rekey --json").exits(0).json()["did"].clone();
    sandbox.run(&format!("mint copy.yaml --as {old}")).exits(0);
    assert_eq!(sandbox.run("handshake present --as pilot").exits(0).json()["did"], new);
}
