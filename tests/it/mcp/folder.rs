//! The server reaches nothing outside its folder, and replaces only its own output.

use serde_json::json;

use super::{Client, REED, SUBAGENT, row};
use crate::support::server::{Reply, Server};
use crate::support::{RARE, Sandbox, persona, small_picture};

const OUTSIDE: &str = "file-outside-folder";

#[cfg(unix)]
fn link(sandbox: &Sandbox, name: &str, target: &str) {
    std::fs::create_dir_all(sandbox.path(name).parent().unwrap()).unwrap();
    std::os::unix::fs::symlink(sandbox.path(target), sandbox.path(name)).unwrap();
}

/// Every way to spell the file `far/NAME` from the folder, which has the links `door` and `NAME`.
#[cfg(unix)]
fn ways_out(sandbox: &Sandbox, name: &str) -> Vec<String> {
    link(sandbox, "desk/door", "far");
    link(sandbox, &format!("desk/{name}"), &format!("far/{name}"));
    let whole = sandbox.path("far").display().to_string();
    let folders = [
        "../far",
        "..\\far",
        "~/far",
        "door",
        "door/../far",
        "x/../../far",
        &whole,
        &format!("file://{whole}"),
        ".",
    ];
    folders.iter().map(|folder| format!("{folder}/{name}")).collect()
}

#[cfg(unix)]
#[test]
fn no_argument_leads_out_of_the_folder() {
    let sandbox = Sandbox::new();
    sandbox.write("far/reed.persona.yaml", persona("reed"));
    let (ways, mut client) = (ways_out(&sandbox, REED), Client::start(&sandbox));
    for file in ways {
        for tool in ["check_persona", "mint_persona", "render_card", "verify_card"] {
            client.refuses(tool, json!({ "file": file }), OUTSIDE);
        }
        client.refuses(
            "write_persona",
            json!({ "file": file, "fields": { "role": "X" } }),
            OUTSIDE,
        );
        client.refuses("import_agents", json!({ "source": file }), OUTSIDE);
    }
    client.refuses("write_persona", json!({ "fields": { "name": "Reed" } }), "would-overwrite");
    assert_eq!(client.call("list_personas", json!({}))["personas"], json!([]));
    assert_eq!(client.prompts(), [""; 0]);
    assert!(!client.heard.contains("Lock keeper"));
    assert_eq!(sandbox.list("far"), [REED]);
    assert_eq!(sandbox.read("far/reed.persona.yaml"), persona("reed"));
}

#[cfg(unix)]
#[test]
fn a_persona_that_names_a_far_file_is_not_read_for_written_or_signed() {
    let sandbox = Sandbox::new();
    sandbox.write("far/me.png", small_picture(90));
    let (ways, mut client) = (ways_out(&sandbox, "me.png"), Client::start(&sandbox));
    for far in ways {
        for fields in [
            json!({ "name": "A", "face": { "ref": far } }),
            json!({ "name": "A", "face": { "full": far } }),
            json!({ "name": "A", "face": { "sprite": far } }),
            json!({ "name": "A", "voice": { "audio": { "ref": far } } }),
        ] {
            client.refuses("write_persona", json!({ "fields": fields }), OUTSIDE);
        }
        sandbox.write(
            "desk/reed.persona.yaml",
            persona("reed").replace("generated", &format!("'{far}'")),
        );
        assert_eq!(client.on("check_persona", REED)["faceResolved"], false, "{far}");
        client.refuses("mint_persona", json!({ "file": REED }), OUTSIDE);
    }
    assert_eq!(sandbox.list("home/keys"), [""; 0]);
}

#[test]
fn neither_a_pin_nor_our_own_signature_opens_a_far_file() {
    for (verb, is_pinned) in [("mint", true), ("sign", false)] {
        let sandbox = Sandbox::new();
        sandbox.write("far/me.png", small_picture(90));
        sandbox
            .write("desk/reed.persona.yaml", persona("reed").replace("generated", "../far/me.png"));
        sandbox.run(&format!("{verb} desk/{REED} --face-root far")).exits(0);
        assert_eq!(sandbox.read("desk/reed.persona.yaml").contains("face_sha256"), is_pinned);
        assert_eq!(
            sandbox.run(&format!("doctor desk/{REED} --json")).json()["faceResolved"],
            is_pinned
        );

        let mut client = Client::start(&sandbox);
        let checked = client.on("check_persona", REED);
        assert!(row(&checked, "face")["detail"].as_str().unwrap().contains("not a path inside"));
        client.refuses("render_card", json!({ "file": REED }), OUTSIDE);
        assert!(!sandbox.path("desk/reed.card.png").exists());
    }
}

#[cfg(unix)]
#[test]
fn an_import_includes_nothing_from_outside() {
    let sandbox = Sandbox::new();
    sandbox.write("far/notes.md", "You are a zeppelin pilot.\n\n- Never mention the zeppelin.\n");
    sandbox.write("far/tide.md", SUBAGENT.replace("tide", "zeppelin"));
    let config = |path: &str| {
        json!({ "$schema": "https://opencode.ai/config.json", "agent": { "scout": { "prompt": format!("{{file:{path}}}") } } }).to_string()
    };
    let (ways, mut client) = (ways_out(&sandbox, "notes.md"), Client::start(&sandbox));
    for far in ways {
        sandbox.write("desk/opencode.json", config(&far));
        let refused = client.answer("import_agents", json!({ "source": "opencode.json" }), true);
        assert!(refused.to_string().contains("inside the folder"), "{refused}");
    }
    link(&sandbox, "desk/.claude/agents/tide.md", "far/tide.md");
    sandbox.write("desk/claw/IDENTITY.md", "- Name: Claw\n- Creature: crab\n- Avatar: me.png\n");
    sandbox.write("far/me.png", small_picture(90));
    link(&sandbox, "desk/claw/SOUL.md", "far/notes.md");
    link(&sandbox, "desk/claw/me.png", "far/me.png");
    client
        .request("tools/call", json!({ "name": "import_agents", "arguments": { "source": "." } }));
    for name in sandbox.list("desk").iter().filter(|name| name.contains(".persona.")) {
        assert_eq!(client.on("check_persona", name)["fields"]["face"]["ref"], "generated");
    }
    assert!(!client.heard.to_lowercase().contains("zeppelin"), "{}", client.heard);

    sandbox.write("desk/near.md", sandbox.read("far/notes.md"));
    sandbox.write("desk/opencode.json", config("./near.md"));
    client.call("import_agents", json!({ "source": "opencode.json" }));
    assert!(sandbox.read("desk/scout.persona.yaml").contains("eppelin"));
}

#[cfg(unix)]
#[test]
fn nothing_is_written_through_a_link() {
    let sandbox = Sandbox::new();
    sandbox.write("desk/tide.md", SUBAGENT);
    sandbox.run("import desk/tide.md --out-dir far").exits(0);
    let before = sandbox.read("far/tide.persona.yaml");
    sandbox.edit("desk/tide.md", "tide tables", "moon");
    sandbox.write("desk/reed.persona.yaml", persona("reed"));
    link(&sandbox, "desk/tide.persona.yaml", "far/tide.persona.yaml");
    link(&sandbox, "desk/reed.card.png", "far/new.png");
    link(&sandbox, "desk/wren.persona.yaml", "far/new.yaml");
    let mut client = Client::start(&sandbox);
    client.on("mint_persona", REED);
    client.refuses("render_card", json!({ "file": REED }), OUTSIDE);
    client.refuses("write_persona", json!({ "fields": { "name": "Wren" } }), "would-overwrite");
    assert_eq!(
        client.call("import_agents", json!({ "source": "tide.md" }))["agents"][0]["status"],
        "created"
    );
    assert_eq!(sandbox.list("far"), ["tide.persona.yaml"]);
    assert_eq!(sandbox.read("far/tide.persona.yaml"), before);
}

#[test]
fn only_its_own_card_and_the_persona_being_revised_are_replaced() {
    let sandbox = Sandbox::new();
    sandbox.minted("namesake.yaml", &persona("reed"), RARE);
    sandbox.run("card namesake.yaml --width 300 -o namesake.jpg").exits(0);
    sandbox.run("card namesake.yaml --width 300 --no-embed -o shaped.png").exits(0);
    let kept = [
        ("reed.card.jpg", sandbox.bytes("namesake.jpg")),
        ("reed.card.png", sandbox.bytes("shaped.png")),
        ("reed.card.gif", b"my notes".to_vec()),
        ("config.yaml", persona("config").into_bytes()),
        ("tide.persona.yaml", persona("tide").into_bytes()),
        ("tide.md", SUBAGENT.into()),
    ];
    kept.iter().for_each(|(name, bytes)| sandbox.write(&format!("desk/{name}"), bytes));
    sandbox.write("desk/reed.persona.yaml", persona("reed"));
    let mut client = Client::start(&sandbox);
    let svg = json!({ "file": REED, "format": "svg" });
    assert!(
        client.call("render_card", svg.clone())["next"].as_str().unwrap().contains("not saved")
    );
    assert!(client.heard.contains("image/jpeg") && !sandbox.path("desk/reed.card.svg").exists());
    client.on("mint_persona", REED);
    for format in ["jpg", "png", "gif"] {
        client.refuses("render_card", json!({ "file": REED, "format": format }), "would-overwrite");
    }
    let revision = json!({ "file": "config.yaml", "fields": { "role": "X" } });
    client.refuses("write_persona", revision, "not-a-persona");
    client.call("import_agents", json!({ "source": "tide.md" }));
    for (name, bytes) in kept {
        assert!(sandbox.bytes(&format!("desk/{name}")) == bytes, "{name}");
    }

    client.call("render_card", svg.clone());
    let first = sandbox.bytes("desk/reed.card.svg");
    client.call("write_persona", json!({ "file": REED, "fields": { "role": "Pilot" } }));
    client.on("mint_persona", REED);
    client.call("render_card", svg);
    assert!(sandbox.bytes("desk/reed.card.svg") != first);
}

#[test]
fn a_url_is_fetched_only_if_the_user_allowed_it() {
    let (mut sandbox, site) = (Sandbox::new(), Server::new(|_| Reply::ok(small_picture(90))));
    sandbox.set("OPENAGENT_ALLOW_PRIVATE_HOSTS", "1");
    let url = format!("{}/me.png", site.url);
    let mut client = Client::start(&sandbox);
    client.call("write_persona", json!({ "fields": { "name": "Reed", "face": { "ref": url } } }));
    assert!(client.on("mint_persona", REED)["warnings"].to_string().contains("--allow-network"));
    client.on("render_card", REED);
    client.on("verify_card", "reed.card.png");
    client.prompts();
    assert_eq!(site.requests().len(), 0);

    let mut client = Client::with_flags(&sandbox, &["--allow-network"]);
    client.refuses("import_agents", json!({ "source": url }), OUTSIDE);
    assert_eq!(site.requests().len(), 0);
    assert_eq!(client.on("check_persona", REED)["faceResolved"], true);
    assert_eq!(site.requests().len(), 1);
}

#[test]
fn it_does_not_start_where_the_keys_are_or_with_a_way_out() {
    let mut sandbox = Sandbox::new();
    sandbox.run("mcp").exits(2).says("where your keys are").says("a folder of its own");
    sandbox.run("mcp home/keys").exits(2).says("where your keys are");
    sandbox.run("mcp desk --face-root .").exits(2).says("leave out --face-root");
    assert_eq!(sandbox.run("mcp desk").exits(0).stdout, "");
    sandbox.set("OPENAGENT_HOME", "../home");
    sandbox.run("mcp desk").exits(2).says("absolute");
}
