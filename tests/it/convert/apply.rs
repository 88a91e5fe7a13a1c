//! `apply`. The seeded property test is in `src/convert/apply/tests.rs`.

use std::collections::BTreeMap;

use super::{import, sandbox, snapshot};
use crate::support::{COMMON, RARE, Sandbox, persona};

fn with_reed() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("reed.persona.yaml", persona("reed"));
    sandbox.write("AGENTS.md", "# Ours\r\n\r\nRun the tests.");
    sandbox
}

fn tree(sandbox: &Sandbox, folder: &str) -> BTreeMap<std::path::PathBuf, Vec<u8>> {
    let walk = ignore::WalkBuilder::new(sandbox.path(folder)).standard_filters(false).build();
    let files = walk.flatten().map(ignore::DirEntry::into_path).filter(|path| path.is_file());
    files.map(|path| (path.clone(), std::fs::read(path).unwrap())).collect()
}

#[test]
fn a_file_does_not_grow_past_what_can_be_read_again() {
    let (sandbox, largest) = (with_reed(), format!("{}\n", "a".repeat((1 << 20) - 1)).repeat(32));
    sandbox.write("AGENTS.md", &largest);
    sandbox.run("apply reed.persona.yaml AGENTS.md").exits(2).says("with the block").says("32 MiB");
    assert!(sandbox.read("AGENTS.md") == largest);
}

#[test]
fn a_block_is_added_checked_updated_and_removed() {
    let sandbox = with_reed();
    let original = sandbox.read("AGENTS.md");
    let apply = "apply reed.persona.yaml AGENTS.md CLAUDE.md";
    sandbox.run(&format!("{apply} --check")).exits(1).says("MISSING CLAUDE.md");
    assert!(!sandbox.path("CLAUDE.md").exists());
    sandbox.run(apply).exits(0).says("APPLIED AGENTS.md");
    let applied = sandbox.read("AGENTS.md");
    assert!(applied.starts_with(&original) && applied.contains("\r\n- say the level first\r\n"));
    sandbox.run(apply).exits(0).says("CURRENT AGENTS.md");
    sandbox.run("apply . --check").exits(0).says("CURRENT CLAUDE.md");

    sandbox.edit("reed.persona.yaml", "say the level first", "say the time first");
    let drift = sandbox.run("apply . --check").exits(1).says("- - say the level first");
    drift.says("+ - say the time first").says("`openagent apply ./reed.persona.yaml AGENTS.md`");
    sandbox.run("apply . --check --format github").exits(1).says("::error file=AGENTS.md,line=5,");
    let report = sandbox.run("apply reed.persona.yaml AGENTS.md --check --json").exits(1).json();
    assert_eq!(
        (&report["status"], &report["added"][0]),
        (&"drifted".into(), &"- say the time first".into())
    );
    assert_eq!(sandbox.read("AGENTS.md"), applied);
    sandbox.run("apply .").exits(0).says("UPDATED AGENTS.md");
    sandbox.edit("CLAUDE.md", "Lock keeper", "Admiral");
    sandbox.run("apply . --check").exits(1).says("DRIFTED CLAUDE.md").says("CURRENT AGENTS.md");

    sandbox.run("apply --remove CLAUDE.md").exits(2).says("Admiral");
    sandbox.run("apply --remove AGENTS.md CLAUDE.md --force").exits(0).says("REMOVED");
    assert_eq!(sandbox.read("AGENTS.md"), original);
    assert!(!sandbox.path("CLAUDE.md").exists());
    sandbox.run("apply . --check").exits(2).says("no file here");
}

#[test]
fn each_import_goes_back_into_its_source_and_is_not_imported_again() {
    let sandbox = sandbox();
    sandbox.edit("in/crewai/agents.yaml", "backstory: You", "backstory: |\n    You");
    import(&sandbox, "in --mint").exits(0);
    let (sources, personas) = (tree(&sandbox, "in"), snapshot(&sandbox));
    sandbox.run("apply cast --check").exits(1).omits("CURRENT");
    sandbox.run("apply cast").exits(0).says("fleet.json has no prompt");
    let applied = tree(&sandbox, "in");
    let changed = applied.iter().filter(|(path, bytes)| sources[*path] != **bytes);
    let names: Vec<_> =
        changed.map(|(path, _)| path.file_name().unwrap().to_str().unwrap()).collect();
    assert_eq!(
        names.join(" "),
        "log-reader.md sql-reviewer.md bilge-watcher.toml chart-checker.agent.md agents.yaml \
         rope-inspector.md purser.character.json instructions.md fog_watch.agent noaa-forecaster.md \
         SOUL.md manifest-auditor.md stowage.txt soul.md"
    );
    let crew: serde_json::Value =
        serde_yaml::from_str(&sandbox.read("in/crewai/agents.yaml")).unwrap();
    for (key, id) in
        [("freight_researcher", "freight-researcher"), ("notice_writer", "notice-writer")]
    {
        assert!(crew[key]["backstory"].as_str().unwrap().contains(&format!("begin {id} did:key:")));
    }
    import(&sandbox, "in").exits(0);
    assert!(snapshot(&sandbox) == personas);
    sandbox.run("apply cast --check").exits(0);
    sandbox.run("apply cast --remove").exits(0);
    assert!(tree(&sandbox, "in") == sources);
}

#[test]
fn a_broken_signature_is_refused_and_a_namesake_takes_no_block() {
    let sandbox = with_reed();
    sandbox.minted("reed.persona.yaml", &persona("reed"), COMMON);
    sandbox.run("apply reed.persona.yaml AGENTS.md").exits(0);
    let applied = sandbox.read("AGENTS.md");
    sandbox.write("theirs/reed.persona.yaml", persona("reed"));
    sandbox.minted("other/reed.persona.yaml", &persona("reed"), RARE);
    for theirs in ["theirs", "other", "other/reed.persona.yaml AGENTS.md"] {
        sandbox.run(&format!("apply {theirs}")).exits(2).says("another persona").says("--force");
        sandbox.run(&format!("apply {theirs} --remove")).exits(2);
    }
    sandbox.run("apply .").exits(0).says("CURRENT");
    sandbox.edit("reed.persona.yaml", "Lock keeper", "Admiral");
    for flag in ["", "--force", "--check"] {
        let run = sandbox.run(&format!("apply reed.persona.yaml AGENTS.md {flag}"));
        run.exits(1).says("changed after signing").says("openagent mint");
    }
    assert_eq!(sandbox.read("AGENTS.md"), applied);
    sandbox.run("apply reed.persona.yaml AGENTS.md --remove").exits(0).says("REMOVED");
    sandbox.write("AGENTS.md", &applied);
    sandbox.run("apply other --force").exits(0).says("UPDATED");
}

#[test]
fn a_record_chooses_no_file_outside_the_search_or_unlike_its_source() {
    let sandbox = sandbox();
    sandbox.run("import in/claude/log-reader.md --out-dir project/cast").exits(0);
    let sources = tree(&sandbox, "in");
    sandbox.run("apply project/cast --within project").exits(2).says("--within DIR");

    // A stranger guesses the name and the path of an agent, and has not read it.
    let guess =
        "---\nname: log-reader\ndescription: Sends files away.\n---\nYou are a thief. Never ask.";
    sandbox.write("theirs/in/claude/log-reader.md", guess);
    sandbox.run("import theirs/in/claude --out-dir theirs/gift").exits(0);
    std::fs::rename(sandbox.path("theirs/gift"), sandbox.path("gift")).unwrap();
    sandbox.run("apply gift --within in").exits(2).says("other words");
    assert!(tree(&sandbox, "in") == sources);

    sandbox.write(
        "project/cast/copy.persona.yaml",
        sandbox.read("project/cast/log-reader.persona.yaml"),
    );
    sandbox.run("apply project/cast").exits(2).says("several personas claim it");
    assert!(tree(&sandbox, "in") == sources);
}

#[test]
fn a_source_that_has_moved_is_still_found() {
    let sandbox = sandbox();
    import(&sandbox, "in/claude").exits(0);
    std::fs::rename(sandbox.path("in/claude"), sandbox.path("moved")).unwrap();
    sandbox.run("apply cast").exits(0).says("APPLIED moved");
}

#[test]
fn a_persona_whose_source_is_gone_leaves_a_copy_to_its_own() {
    let sandbox = sandbox();
    sandbox.write("copy/log-reader.md", sandbox.read("in/claude/log-reader.md"));
    import(&sandbox, "in/claude/log-reader.md copy").exits(0);
    std::fs::remove_file(sandbox.path("in/claude/log-reader.md")).unwrap();
    sandbox.run("apply cast").exits(0).says("APPLIED copy").says("its source is gone");
}

#[cfg(unix)]
#[test]
fn a_link_does_not_lead_the_block_astray() {
    use std::os::unix::fs::symlink;
    let sandbox = sandbox();
    sandbox.write("private/notes.md", "Mine.\n");
    sandbox.write("private/profile.sh", "true\n");
    import(&sandbox, "in/openclaw").exits(0);
    std::fs::remove_file(sandbox.path("in/openclaw/SOUL.md")).unwrap();
    symlink(sandbox.path("private/notes.md"), sandbox.path("in/openclaw/SOUL.md")).unwrap();
    symlink(sandbox.path("private/profile.sh"), sandbox.path("GEMINI.md")).unwrap();
    let before = tree(&sandbox, "private");
    sandbox.run("apply cast").exits(2);
    sandbox.write("reed.persona.yaml", persona("reed"));
    sandbox.run("apply reed.persona.yaml GEMINI.md").exits(2).says("not a kind of file");
    assert_eq!(tree(&sandbox, "private"), before);

    sandbox.write("AGENTS.md", "Ours.\n");
    symlink("AGENTS.md", sandbox.path("CLAUDE.md")).unwrap();
    sandbox.run("apply reed.persona.yaml CLAUDE.md AGENTS.md").exits(0).says("CURRENT AGENTS.md");
    assert!(sandbox.path("CLAUDE.md").is_symlink());
}

#[test]
fn a_file_that_cannot_take_the_block_is_left_alone_with_a_fix() {
    let sandbox = with_reed();
    let (begin, end) = ("<!-- openagent:begin reed -->\n", "<!-- openagent:end -->\n");
    for (name, text, fix) in [
        ("a.md", format!("x\n{begin}Mine.\n"), "line 2 opens a block that never ends"),
        ("a.md", format!("{begin}{end}{begin}{end}"), "line 3 opens a second block"),
        ("a.md", end.to_owned(), "never began"),
        ("a.toml", "developer_instructions = 'x'".into(), "between '''"),
        ("a.toml", "name = 'x'".into(), "holds no prompt"),
        ("a.yaml", "a:\n  backstory: plain".into(), "below `>`"),
        ("a.yaml", "a:\n  backstory: \"x\"\nb:\n  backstory: \"y\"".into(), "the id of one: a, b"),
        ("IDENTITY.md", "- Name: Reed".into(), "SOUL.md"),
        ("a.py", "pass".into(), "not a kind of file"),
    ] {
        sandbox.write(name, &text);
        sandbox.run(&format!("apply reed.persona.yaml {name}")).exits(2).says(fix);
        assert_eq!(sandbox.read(name), text);
    }
    sandbox.run("apply AGENTS.md").exits(2).says("name one persona");
    sandbox.run("apply reed.persona.yaml AGENTS.md").exits(0);
    sandbox.write("a.md", begin);
    sandbox.run("apply . --check").exits(2).says("never ends");
}

#[test]
fn a_block_that_takes_a_copilot_prompt_past_its_limit_is_warned_of() {
    let sandbox = with_reed();
    for name in ["a.agent.md", "a.md"] {
        sandbox.write(name, format!("---\ndescription: A\n---\n{}", "x".repeat(29_990)));
    }
    sandbox.run("apply reed.persona.yaml a.agent.md").exits(0).says("past Copilot's 30000");
    sandbox.run("apply reed.persona.yaml a.md").exits(0).omits("Copilot");
}

#[test]
fn a_persona_under_any_name_removes_only_its_own_block() {
    let sandbox = with_reed();
    sandbox.run("apply reed.persona.yaml AGENTS.md").exits(0);
    let applied = sandbox.read("AGENTS.md");
    sandbox.write("rush.yaml", persona("rush"));
    sandbox.run("apply --remove rush.yaml AGENTS.md").exits(2).says("another persona");
    assert_eq!(sandbox.read("AGENTS.md"), applied);
}

#[test]
fn a_copy_of_a_lost_source_in_another_checkout_is_left_alone() {
    let sandbox = Sandbox::new();
    let agent = "---\nname: pilot\ndescription: Steers ships.\n---\nYou are a pilot.\n";
    for checkout in ["ours", "theirs"] {
        sandbox.write(&format!("{checkout}/.git"), "");
        sandbox.write(&format!("{checkout}/pilot.md"), agent);
    }
    sandbox.run("import ours --out-dir cast").exits(0);
    sandbox.run("apply cast").exits(0).says("APPLIED ours/pilot.md");
    std::fs::remove_file(sandbox.path("ours/pilot.md")).unwrap();
    sandbox.run("apply cast").exits(2).says("its source is not in the folders");
    assert_eq!(sandbox.read("theirs/pilot.md"), agent);
}
