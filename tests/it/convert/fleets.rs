//! The formats of coding tools and agent frameworks, and which files of a project are agents.

use serde_json::json;

use super::refusals::refused;
use super::{capabilities, card_text, import, persona, sandbox};

#[test]
fn each_format_is_recognised_and_reads_well() {
    let sandbox = sandbox();
    for (source, format, id, card) in [
        (
            "copilot/chart-checker.agent.md",
            "copilot",
            "chart-checker",
            "Chart Checker | Hydrographic surveyor \
             | Compares each ENC update with the notices to mariners, and reports what differs. \
             | Give the number of the notice behind every change. Never move a sounding without a survey. | ",
        ),
        (
            "cursor/rope-inspector.md",
            "cursor",
            "rope-inspector",
            "Rope Inspector | Rigging surveyor | Finds chafe and kinks in the running rigging. \
             | Always name the line before the fault. | A rope tells you long before it parts.",
        ),
        (
            "gemini/noaa-forecaster.md",
            "gemini",
            "noaa-forecaster",
            "NOAA Forecaster | Marine forecaster | Specializes in NOAA bulletins and coastal fog. \
             | Give wind in knots. Say how old the bulletin is. | ",
        ),
        (
            "opencode/manifest-auditor.md",
            "opencode",
            "manifest-auditor",
            "Manifest Auditor | Customs auditor | Audits cargo manifests for undeclared goods. \
             | Never accuse a shipper without the page number. | ",
        ),
        (
            "opencode/opencode.json",
            "opencode",
            "stowage-planner",
            "Stowage Planner | Cargo superintendent | Plans where each container goes. \
             | Always load the heaviest boxes lowest. | ",
        ),
        (
            "codex/bilge-watcher.toml",
            "codex",
            "bilge-watcher",
            "Bilge Watcher | Damage control officer | Traces every rise in the water to one compartment. \
             | Do not guess at a cause. | ",
        ),
        (
            "crewai/agents.yaml",
            "crewai",
            "notice-writer",
            "Notice Writer | Notice Writer | Turns the research into a notice for the quay. \
             | Keep each notice under a page. | ",
        ),
        (
            "crewai/agents.yaml",
            "crewai",
            "freight-researcher",
            "Freight Researcher | Senior Freight Researcher | Finds the cheapest sailings from a given port. \
             | Never trust a rate that has no date on it. | ",
        ),
        (
            "eliza/purser.character.json",
            "eliza",
            "odalys",
            "Odalys | Ship's purser | Keeps the ship's accounts to the last coin. \
             | Be dry and exact. Give every sum in full. Answer the question first. \
             | A ledger is a diary that adds up.",
        ),
        (
            "eve/buoy-tender/agent/instructions.md",
            "eve",
            "buoy-tender",
            "Buoy Tender | Buoy mechanic | Keeps the channel's buoys lit and on station. \
             | Never leave a light unlit. | ",
        ),
    ] {
        let report = import(&sandbox, &format!("in/{source} --json")).exits(0).json();
        assert_eq!(report["format"], format, "{source}");
        assert_eq!(card_text(&sandbox, id), card);
    }
    // `plan` only adjusts one of OpenCode's own agents.
    assert_eq!(sandbox.list("cast").len(), 10);
}

#[test]
fn each_format_keeps_its_limits() {
    let sandbox = sandbox();
    import(&sandbox, "in").exits(0);
    for (id, key, value) in [
        ("chart-checker", "tools", json!(["read", "search", "charts/*"])),
        ("chart-checker", "forbidden_tools", json!(["agent"])),
        ("rope-inspector", "autonomy", json!("read-only")),
        ("noaa-forecaster", "budget", json!("8 turns, 2 min")),
        ("manifest-auditor", "forbidden_tools", json!(["edit", "webfetch"])),
        ("manifest-auditor", "approvals", json!(["bash"])),
        ("stowage-planner", "forbidden_tools", json!(["write", "bash"])),
        ("bilge-watcher", "autonomy", json!("read-only")),
        ("bilge-watcher", "forbidden_tools", json!(["pumps/start"])),
        ("freight-researcher", "budget", json!("5 turns")),
        ("notice-writer", "tools", json!(["pin_notice"])),
        ("odalys", "plugins", json!(["@elizaos/plugin-sql"])),
        ("buoy-tender", "model", json!("openai/gpt-5.4-mini")),
        ("buoy-tender", "forbidden_tools", json!(["bash"])),
    ] {
        assert_eq!(capabilities(&sandbox, id)[key], value, "{id} {key}");
    }
}

#[test]
fn a_tool_is_known_by_its_folder() {
    let sandbox = sandbox();
    for (folder, format) in [
        (".github", "copilot"),
        (".cursor", "cursor"),
        (".gemini", "gemini"),
        (".opencode", "opencode"),
        (".claude", "claude"),
    ] {
        let file = format!("{folder}/agents/{format}.md");
        sandbox.write(&file, "---\ndescription: Counts the boats.\n---\n");
        assert_eq!(import(&sandbox, &format!("{file} --json")).exits(0).json()["format"], format);
    }
}

#[test]
fn pages_prompts_and_templates_are_passed_over() {
    let sandbox = sandbox();
    let front =
        |extra: &str| format!("---\nname: a\ndescription: Counts boats.\n{extra}---\nHi.\n");
    for name in [
        "README.md",
        "agents/README.md",
        "sql.instructions.md",
        "fix.prompt.md",
        "agents/agent-template.md",
        "templates/a.md",
        ".claude/commands/a.md",
        ".github/ISSUE_TEMPLATE/bug.md",
    ] {
        sandbox.write(&format!("project/{name}"), front(""));
    }
    sandbox.write("project/style.md", front("applyTo: '**'\n"));
    sandbox.write("project/nightly.md", front("on: push\n"));
    sandbox.write("project/blank.md", "---\nname: '[Agent name]'\ndescription: x\n---\n");
    let sample =
        "# Contributing\n\n```ts\ninterface Agent {\n  name: string;\n  vibe: string;\n}\n```\n";
    sandbox.write("project/CONTRIBUTING.md", sample);
    sandbox.write("project/guide.md", sample);
    sandbox.write("project/.codex/config.toml", "developer_instructions = 'Be brief.'\n");
    sandbox.write("project/.claude/agents/templates/real.md", front(""));
    let report = import(&sandbox, "project --json").exits(0).json();
    assert_eq!(report.as_array().unwrap().len(), 1, "{report:#}");
    assert!(report[0]["file"].as_str().unwrap().ends_with("real.md"));
    import(&sandbox, "project/sql.instructions.md").exits(2).says("no agent");
    import(&sandbox, "project/sql.instructions.md --from copilot").exits(0);
}

#[test]
fn malformed_sources_are_refused_with_their_cause() {
    let sandbox = sandbox();
    let opencode = |prompt| json!({ "agent": { "a": { "prompt": prompt } } }).to_string();
    sandbox.write("secret.md", "You are a secret.");
    for (name, content, cause) in [
        ("a.toml", "description = 'x'\ndeveloper_instructions = \"open\n".to_owned(), "line 2"),
        (
            "agents.yaml",
            "a: {role: r, goal: g, backstory: b}\nb: {role: r}".to_owned(),
            "agent 'b': 'goal' is missing",
        ),
        ("e.json", r#"{"name": "", "bio": [], "lore": []}"#.to_owned(), "'name' must be text"),
        ("up/opencode.json", opencode("{file:../secret.md}"), "inside the folder"),
        ("env/opencode.json", opencode("{file:./.env}"), "inside the folder"),
    ] {
        sandbox.write(name, content);
        refused(&sandbox, name, cause);
    }
}

#[test]
fn a_crews_stated_role_stands_in_any_language() {
    let sandbox = sandbox();
    sandbox.edit("in/crewai/agents.yaml", "role: Notice Writer", "role: Редактор объявлений");
    import(&sandbox, "in/crewai").exits(0);
    assert_eq!(persona(&sandbox, "notice-writer")["role"], "Редактор объявлений");
}

#[test]
fn a_translated_identity_is_read() {
    let sandbox = sandbox();
    sandbox.write("w/IDENTITY.md", "# IDENTITY.md\n\n- **名称：** 小舟\n- **生物类型：** 渡口的水獭\n- **气质：** 沉稳，守时\n");
    import(&sandbox, "w").exits(0);
    assert_eq!(persona(&sandbox, "xiao-zhou")["role"], "渡口的水獭");
}

#[test]
fn a_character_written_as_traits_has_a_job_and_rules() {
    let sandbox = sandbox();
    let traits = "[character(\"Marlo\")\n{\nSpecies(\"Otter\")\nOccupation(\"Ferry captain\")\n\
        Personality(\"Dry\" + \"Patient\" + \"Punctual\")\n\
        Description(\"{{char}} runs the dawn ferry\" + \"Never leaves {{user}} behind\")\n}]";
    let card =
        json!({ "name": "Marlo", "description": traits, "first_mes": "\"We sail at six.\"" });
    sandbox.write("marlo.json", card.to_string());
    import(&sandbox, "marlo.json").exits(0);
    assert_eq!(
        card_text(&sandbox, "marlo"),
        "Marlo | Ferry captain | Runs the dawn ferry. Never leaves the user behind. \
         | Be dry, patient and punctual. | We sail at six."
    );
}

#[test]
fn ids_stay_readable() {
    let sandbox = sandbox();
    for (file, name) in [("a", "C# Expert"), ("b", "C++ Expert"), ("c", "مساعد ذكي")] {
        sandbox.write(
            &format!("x/{file}.md"),
            format!("---\nname: \"{name}\"\ndescription: Helps.\n---\n"),
        );
    }
    import(&sandbox, "x").exits(0);
    let ids = ["cpp-expert", "csharp-expert", "masad-dhaki"];
    assert_eq!(sandbox.list("cast"), ids.map(|id| format!("{id}.persona.yaml")));
}

#[test]
fn comments_and_trailing_commas_in_json_change_nothing() {
    let (clean, commented) = (sandbox(), sandbox());
    let file = "in/opencode/opencode.json";
    let lines = commented.read(file).replace("false }", "false, }, /* none */");
    let lines: Vec<String> = lines.lines().map(|line| format!("// a note\n{line}\n")).collect();
    commented.write(file, lines.concat());
    let [clean, commented] = [clean, commented].map(|sandbox| {
        import(&sandbox, file).exits(0);
        (card_text(&sandbox, "stowage-planner"), capabilities(&sandbox, "stowage-planner"))
    });
    assert_eq!(commented, clean);
}

#[test]
fn an_eve_project_with_an_unreadable_file_is_not_imported_without_it() {
    for name in ["agent.ts", "tools/bash.ts"] {
        let (sandbox, file) = (sandbox(), format!("in/eve/buoy-tender/agent/{name}"));
        sandbox.write(&file, [b"// caf\xe9\n", &sandbox.bytes(&file)[..]].concat());
        refused(&sandbox, "in/eve/buoy-tender/agent/instructions.md", "is not UTF-8");
        std::fs::File::create(sandbox.path(&file)).unwrap().set_len(33 << 20).unwrap();
        refused(&sandbox, "in/eve/buoy-tender/agent/instructions.md", "32 MiB");
    }
}
