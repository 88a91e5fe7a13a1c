//! What version 0.1 left on disk still opens. `trust::stored` has registries and their cache.

use serde_json::{Value, json};

use super::released_files;
use crate::support::{COMMON, EPIC, RARE, persona};
use crate::trust::support::did;

#[test]
fn a_released_gallery_is_rebuilt_and_loses_the_agents_that_left() {
    let sandbox = released_files();
    let manifest = sandbox.read("gallery-manifest-1.json");
    let files: serde_json::Map<String, Value> = serde_json::from_str(&manifest).unwrap();
    for (path, stamp) in &files {
        let size = stamp["size"].as_u64().unwrap_or(1) as usize;
        sandbox.write(&format!("web/{path}"), vec![b'x'; size]);
    }
    sandbox.write("web/.openagent-gallery.json", manifest);
    sandbox.write("web/CNAME", "harbour.example");
    sandbox.run("gallery robot.yaml -o web").exits(0);
    let departed: Vec<_> = files.keys().filter(|path| path.contains("legendary")).collect();
    assert!(!departed.is_empty());
    for path in departed {
        assert!(!sandbox.path(&format!("web/{path}")).exists(), "{path}");
    }
    assert!(sandbox.read("web/index.html").contains("Reed"));
    assert_eq!(sandbox.read("web/CNAME"), "harbour.example");
}

#[test]
fn a_released_import_record_tells_the_users_edits_from_the_sources() {
    let sandbox = released_files();
    let import = || {
        let run = sandbox.run("import imported/tide-reader.md --out-dir imported --json");
        run.exits(0).json()["agents"][0].clone()
    };
    assert_eq!(import()["did"], did(RARE));
    sandbox.edit("imported/tide-reader.persona.yaml", "behavior: Reads", "behavior: Studies");
    sandbox.edit("imported/tide-reader.md", "description: Reads", "description: Checks");
    sandbox.edit("imported/tide-reader.md", "model: haiku", "model: opus");
    let agent = import();
    assert_eq!((&agent["status"], &agent["kept"]), (&json!("updated"), &json!(["behavior"])));
    let text = sandbox.read("imported/tide-reader.persona.yaml");
    assert!(text.contains("Studies") && text.contains("opus"), "{text}");
}

#[test]
fn a_released_pin_still_binds_the_face() {
    let sandbox = released_files();
    sandbox.run("verify rare.yaml --strict").exits(0);
    sandbox.write("rare.jpg", sandbox.bytes("busy.jpg"));
    sandbox.run("verify rare.yaml").exits(1);
}

#[test]
fn a_released_character_card_gives_its_persona_back() {
    let sandbox = released_files();
    for (card, id, seed) in [("robot.v2.json", "robot", COMMON), ("epic.v3.png", "epic", EPIC)] {
        sandbox.run(&format!("import exported/{card} --out-dir back")).exits(0);
        let verdict = sandbox.run(&format!("verify back/{id}.persona.yaml --json")).exits(0).json();
        assert_eq!((&verdict["ok"], &verdict["did"]), (&json!(true), &json!(did(seed))));
    }
}

/// The released layout: the home's own key, `keys/ID.key`, and `keys/ID.FINGERPRINT.key`.
#[test]
fn a_released_keystore_still_signs() {
    let sandbox = released_files();
    let stored = [("agent", EPIC), ("keys/pilot", RARE), ("keys/robot", EPIC)];
    let rekeyed = format!("keys/robot.{}", crate::support::key(COMMON).did().fingerprint());
    for (name, seed) in stored.into_iter().chain([(rekeyed.as_str(), COMMON)]) {
        sandbox.write(&format!("home/{name}.key"), sandbox.bytes(&sandbox.key_file(seed)));
    }
    assert_eq!(sandbox.run("keys --json").exits(0).json().as_array().unwrap().len(), 4);
    sandbox.write("pilot.yaml", persona("pilot"));
    sandbox.write("other.yaml", persona("other"));
    sandbox.edit("robot.yaml", "Lock keeper", "Admiral");
    for (file, seed) in [("pilot.yaml", RARE), ("other.yaml", EPIC), ("robot.yaml", COMMON)] {
        let line = format!("mint {file} --as {} --json", did(seed));
        assert_eq!(sandbox.run(&line).exits(0).json()["did"], did(seed));
        sandbox.edit(file, "Reed", "Rush");
        assert_eq!(sandbox.run(&format!("mint {file} --json")).exits(0).json()["did"], did(seed));
    }
}
