//! Folders, URLs, standard input, and files as editors save them.

use super::{import, persona, portrait, sandbox, snapshot};
use crate::support::Run;
use crate::support::server::Server;

#[test]
fn byte_order_marks_and_line_ends_change_nothing() {
    let clean = sandbox();
    import(&clean, "in").exits(0);
    let saves: [fn(String) -> Vec<u8>; 2] =
        [String::into_bytes, |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect()];
    for save in saves {
        let sandbox = sandbox();
        for entry in ignore::Walk::new(sandbox.path("in")).flatten() {
            if let Ok(text) = std::fs::read_to_string(entry.path()) {
                let text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
                std::fs::write(entry.path(), save(text)).unwrap();
            }
        }
        import(&sandbox, "in").exits(0);
        assert_eq!(snapshot(&sandbox), snapshot(&clean));
    }
}

#[test]
fn text_pasted_from_a_page_reads_the_same() {
    let (clean, pasted) = (sandbox(), sandbox());
    for name in ["in/claude/log-reader.md", "in/openclaw/IDENTITY.md", "in/eve/fog_watch.agent"] {
        pasted.write(name, pasted.read(name).replace(' ', "\u{a0}"));
    }
    import(&clean, "in").exits(0);
    import(&pasted, "in").exits(0);
    // A host sees the other spaces, so the prompt's pin does too.
    let words = |sandbox| -> Vec<String> {
        let texts = snapshot(sandbox)
            .into_iter()
            .map(|(_, bytes)| String::from_utf8_lossy(&bytes).into_owned());
        texts
            .map(|text| text.lines().filter(|line| !line.contains("prompt_sha256")).collect())
            .collect()
    };
    assert_eq!(words(&pasted), words(&clean));
}

#[test]
fn a_project_is_searched_for_agents_alone() {
    let sandbox = sandbox();
    let subagent = sandbox.read("in/claude/sql-reviewer.md");
    for name in [".claude/agents/a.md", ".claude/skills/b/SKILL.md", "node_modules/c/c.md"] {
        sandbox.write(&format!("project/{name}"), &subagent);
    }
    sandbox.write("project/.gitignore", ".claude\n");
    sandbox.write("project/logo.png", portrait());
    sandbox.write("project/cut.json", "{\"a\": [");
    import(&sandbox, "project").exits(0).says("1 agent: 1 new").says("cut.json: not valid JSON");
    import(&sandbox, "project --from eve").exits(2).says("no file in the folder");
    import(&sandbox, "in --from a2a").exits(0).says("2 agents");
}

#[test]
fn the_two_files_of_a_workspace_are_one_agent_with_its_avatar() {
    let sandbox = sandbox();
    sandbox.write("in/openclaw/me.png", portrait());
    sandbox.write("in/other.png", portrait());
    sandbox.edit("in/openclaw/IDENTITY.md", "**Avatar:**", "**Avatar:** ../other.png");
    import(&sandbox, "in/openclaw/SOUL.md in/openclaw/IDENTITY.md").exits(0).says("1 agent:");
    assert_eq!(persona(&sandbox, "barnacle")["face"]["ref"], "generated");
    sandbox.edit("in/openclaw/IDENTITY.md", "../other.png", "me.png");
    import(&sandbox, "in/openclaw").exits(0);
    let face = persona(&sandbox, "barnacle")["face"]["ref"].as_str().unwrap().to_owned();
    assert_eq!(sandbox.bytes(&format!("cast/{face}")), portrait());
}

#[test]
fn a_url_is_fetched_with_the_files_beside_it() {
    let mut sandbox = sandbox();
    sandbox.set("OPENAGENT_OFFLINE", "0");
    sandbox.write("in/.well-known/agent.json", sandbox.read("in/a2a/chandler-1.0.json"));
    let server = Server::serving(sandbox.path("in"));
    let url = &server.url;
    import(&sandbox, &format!("{url} {url}/unoverse/agents/marlow/agent.yaml")).exits(0);
    assert_eq!(
        persona(&sandbox, "chandler")["links"]["agent_card"],
        format!("{url}/.well-known/agent.json")
    );
    assert_eq!(
        persona(&sandbox, "marlow")["voice"]["written"]["rules"][0],
        "Give the berth number first."
    );
    import(&sandbox, &format!("{url}/absent.json?key=hunter2"))
        .exits(2)
        .says("404")
        .omits("hunter2");

    sandbox.edit("in/unoverse/agents/marlow/agent.yaml", "soul.md", "x/%2e%2e/%2e%2e/soul.md");
    import(&sandbox, &format!("{url}/unoverse/agents/marlow/agent.yaml"))
        .exits(2)
        .says("leads out");
}

#[test]
fn standard_input_is_a_source() {
    let sandbox = sandbox();
    let fleet = std::fs::File::open(sandbox.path("in/fleet.json")).unwrap();
    Run::of(sandbox.command(["import", "-", "--out-dir", "cast"]).stdin(fleet)).exits(0);
    assert_eq!(sandbox.list("cast").len(), 2);
}
