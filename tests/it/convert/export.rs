//! Each export, and the way back.

use serde_json::{Value, json};

use super::carriers::{encoded, png_with};
use super::{capabilities, import, persona, portrait, sandbox, snapshot};
use crate::support::{self, RARE, Sandbox};

/// A sandbox with `reed.yaml`, minted, whose face is `art/reed.png`.
fn with_reed() -> Sandbox {
    let sandbox = sandbox();
    sandbox.write("art/reed.png", portrait());
    sandbox.minted(
        "reed.yaml",
        &support::persona("reed").replace("generated", "art/reed.png"),
        RARE,
    );
    sandbox
}

fn frontmatter(text: &str) -> Value {
    serde_yaml::from_str(text.split("---\n").nth(1).unwrap()).unwrap()
}

#[test]
fn a_character_card_comes_back_verified() {
    for (flags, card) in [("--v2", "c.json"), ("--v3", "c.json"), ("--v2", "c.png"), ("", "c.png")]
    {
        let sandbox = with_reed();
        sandbox.run(&format!("export reed.yaml --to charactercard {flags} -o {card}")).exits(0);
        let original: Value = serde_yaml::from_str(&sandbox.read("reed.yaml")).unwrap();
        std::fs::remove_dir_all(sandbox.path("art")).unwrap();
        let run = import(&sandbox, &format!("{card} --mint")).exits(0).says("RESTORED");
        assert_eq!(persona(&sandbox, "reed"), original);
        sandbox.run("verify cast --require-signed").exits(0);
        if card == "c.png" {
            assert_eq!(sandbox.bytes("cast/art/reed.png"), portrait());
        } else {
            run.says("copy the picture there");
        }
    }
}

#[test]
fn a_restored_persona_follows_its_card_until_it_is_edited() {
    let sandbox = with_reed();
    let send = |from: &str, to: &str| {
        sandbox.edit("reed.yaml", from, to);
        sandbox.run("mint reed.yaml --key seed-3.key").exits(0);
        sandbox.run("export reed.yaml --to charactercard -o c.json").exits(0);
        import(&sandbox, "c.json")
    };
    send("Lock keeper", "Weir keeper").exits(0);
    send("Weir keeper", "Dam keeper").exits(0).says("UPDATED");
    sandbox.edit("cast/reed.persona.yaml", "flat cap", "top hat");
    let edited = snapshot(&sandbox);
    import(&sandbox, "c.json").exits(0).says("UNCHANGED");
    send("Dam keeper", "Keeper").exits(2).says("left as it is");
    assert_eq!(snapshot(&sandbox), edited);
}

#[test]
fn a_card_keeps_the_users_prompt_and_its_edits_are_reported() {
    let sandbox = with_reed();
    let mut card = sandbox.run("export reed.yaml --to charactercard").exits(0).json();
    assert!(card["data"]["system_prompt"].as_str().unwrap().starts_with("{{original}}\n"));
    sandbox.write("c.json", card.to_string());
    import(&sandbox, "c.json").exits(0).omits("changed after the export");
    card["data"]["first_mes"] = json!("Ahoy.");
    card["data"]["personality"] = json!("Loud.");
    sandbox.write("c.json", card.to_string());
    import(&sandbox, "c.json").exits(0).says("personality and first_mes changed after the export");
}

#[test]
fn a_card_cannot_choose_where_its_picture_lands() {
    use base64::Engine;
    for path in ["../out.png", ".hidden/out.png", "out.sh"] {
        let sandbox = sandbox();
        sandbox.write("reed.yaml", support::persona("reed").replace("generated", path));
        let card = sandbox.run("export reed.yaml --to charactercard").exits(0).stdout;
        let text = base64::engine::general_purpose::STANDARD.encode(card);
        sandbox.write("c.png", png_with(&[format!("tEXtccv3\0{text}").into()]));
        import(&sandbox, "c.png").exits(0);
        assert!(!sandbox.path("cast").join(path).exists());
    }
}

#[test]
fn an_older_card_leaves_no_trace() {
    let sandbox = sandbox();
    let older = encoded(&sandbox, "v3");
    sandbox.write("face.png", png_with(&[[b"tEXtccv3\0", &older[..]].concat()]));
    sandbox.write("reed.yaml", support::persona("reed").replace("generated", "face.png"));
    sandbox.run("export reed.yaml --to charactercard --v2 -o c.png").exits(0);
    assert!(!sandbox.bytes("c.png").windows(64).any(|part| part == &older[..64]));
    import(&sandbox, "c.png").exits(0).says("reed.persona.yaml");
}

#[test]
fn a_persona_with_no_picture_travels_in_generated_art() {
    let sandbox = sandbox();
    sandbox.minted("reed.yaml", &support::persona("reed"), RARE);
    sandbox.run("export reed.yaml --to charactercard -o c.png").exits(0).omits("warning");
    image::load_from_memory(&sandbox.bytes("c.png")).unwrap();
    import(&sandbox, "c.png").exits(0);
    assert_eq!(sandbox.list("cast"), ["reed.persona.yaml"]);
    sandbox.run("verify cast --require-signed").exits(0);
}

#[test]
fn a_prompt_holds_the_voice() {
    let prompt = with_reed().run("export reed.yaml --to prompt").exits(0);
    assert!(prompt.stdout.starts_with("You are Reed, Lock keeper.\n"));
    prompt.says("- say the level first").says("> Two feet to go.").says("slow and level");
}

#[test]
fn agent_files_come_back_with_their_voice() {
    for (format, file) in [("eve", "reed.agent"), ("claude", "reed.md")] {
        let sandbox = with_reed();
        sandbox.run(&format!("export reed.yaml --to {format} -o {file}")).exits(0);
        import(&sandbox, file).exits(0);
        let back = persona(&sandbox, "reed");
        assert_eq!([&back["role"], &back["behavior"]], ["Lock keeper", "Opens the gates in turn."]);
        assert_eq!(back["voice"]["written"]["rules"][0], "say the level first");
        assert_eq!(back["voice"]["written"]["sample"], "Two feet to go. Hold your line.");
    }
}

#[test]
fn models_and_tools_go_where_they_fit() {
    let sandbox = sandbox();
    sandbox.edit("in/fleet.json", r#"["get_manifest"]"#, "[]");
    import(&sandbox, "in/claude in/fleet.json").exits(0);
    let export = |id: &str, to: &str| {
        sandbox.run(&format!("export cast/{id}.persona.yaml --to {to}")).exits(0)
    };
    let reviewer = frontmatter(&export("sql-reviewer", "claude").stdout);
    assert_eq!(
        [&reviewer["model"], &reviewer["tools"]],
        ["sonnet", "Read, Grep, Agent(planner, tester)"]
    );
    assert_eq!(capabilities(&sandbox, "gate-keeper")["tools"], json!([]));
    assert_eq!(
        frontmatter(&export("gate-keeper", "claude").says("left out the model").stdout)["tools"],
        json!([])
    );
    assert_eq!(
        frontmatter(&export("dues-agent", "eve --force").says("left out the tools").stdout),
        json!({ "apiVersion": "eve/v1", "kind": "Agent", "agent": { "model": "anthropic/claude-haiku-4.5" } })
    );
}

#[test]
fn a_did_document_needs_a_signature_that_verifies() {
    let sandbox = with_reed();
    let document = sandbox.run("export reed.yaml --to did").exits(0).json();
    let did = support::key(RARE).did().to_string();
    let method = &document["verificationMethod"][0];
    assert_eq!([&document["id"], &method["controller"]], [&did, &did]);
    assert_eq!(method["publicKeyMultibase"], did["did:key:".len()..]);
    assert_eq!(document["assertionMethod"][0], method["id"]);
    sandbox.edit("reed.yaml", "Lock keeper", "Admiral");
    sandbox.run("export reed.yaml --to did").exits(1).says("changed after signing");
}

#[test]
fn an_export_never_lands_on_an_input_or_a_key() {
    let sandbox = with_reed();
    for out in ["reed.yaml", "art/reed.png", "seed-3.key"] {
        let before = sandbox.bytes(out);
        sandbox.run(&format!("export reed.yaml --to charactercard -o {out}")).exits(2);
        assert_eq!(sandbox.bytes(out), before);
    }
    sandbox.run("export reed.yaml --to prompt -o p.png").exits(2).says(".png");
    sandbox.run("export reed.yaml --to eve --v2").exits(2);
}
