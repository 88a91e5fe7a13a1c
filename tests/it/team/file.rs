//! Writing and reading `openagent.toml`.

use super::{add_agent, started, without_writing};
use crate::support::Sandbox;

#[test]
fn init_finds_the_agents_and_replaces_nothing() {
    let sandbox = started();
    assert!(sandbox.read("openagent.toml").contains(r#"sources = [".claude/agents"]"#));
    without_writing(&sandbox, "init --team --name Other").exits(2).says("already exists");
    sandbox.run("init --team --workflow").exits(0);
    assert!(sandbox.read(".github/workflows/openagent.yml").contains(r#"path: "site""#));
    without_writing(&sandbox, "init --team --workflow").exits(2).says("already exists");
}

#[test]
fn a_mistake_names_its_line_and_its_fix() {
    let sandbox = Sandbox::new();
    without_writing(&sandbox, "sync").exits(2).says("openagent init --team");
    add_agent(&sandbox, "reviewer", "Reviews pull requests");
    let long = format!("url = \"https://example.github.io/{}/\"", "team".repeat(30));
    for (line, fix) in [
        ("sorces = []", "did you mean 'sources'?"),
        ("sources = \".claude\"", "sources = [\"one\", \"two\"]"),
        ("url = tidewater.example", "double quotes"),
        ("url = \"http://tidewater.example\"", "https://example.github.io/team/"),
        (&long, "a shorter name"),
        ("sources = [\"agents\"]", "correct its path"),
        ("sources = [\"../elsewhere\"]", "no `..`"),
        ("sources = [\"/etc\"]", "no `..`"),
        ("site = \"~/public\"", "no `..`"),
        ("site = \".github\"", "a plain folder"),
        ("cast = \".\"", "a plain folder"),
        ("cast = \"site/cast\"", "a folder of its own"),
        ("retired = [\"reviewr\"]\nsources = [\".claude\"]", "did you mean 'reviewer'?"),
    ] {
        sandbox.write("openagent.toml", format!("name = \"Tidewater\"\n{line}\n"));
        without_writing(&sandbox, "sync").says("openagent.toml:2:").says(fix).exits(2);
    }
}

#[test]
fn the_file_reads_the_same_as_windows_saves_it() {
    let sandbox = started();
    let plan = sandbox.run("sync --dry-run").exits(0).stdout;
    let text =
        sandbox.read("openagent.toml").replace('\n', "\r\n").replace(".claude/", ".claude\\\\");
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [format!("\u{feff}{text}").into_bytes(), utf16] {
        sandbox.write("openagent.toml", bytes);
        assert_eq!(sandbox.run("sync --dry-run").exits(0).stdout, plan);
    }
}

#[cfg(unix)]
#[test]
fn no_link_leads_out_of_the_repository() {
    let outside = Sandbox::new();
    add_agent(&outside, "private", "Keeps secrets");
    for (link, line) in [
        ("site", ""),
        ("cast", ""),
        ("cast/history", ""),
        ("public", "site = \"public/team\""),
        ("agents", "sources = [\"agents\"]"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("openagent.toml", format!("name = \"Tidewater\"\n{line}\n"));
        std::fs::create_dir_all(sandbox.path(link).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(outside.path(".claude"), sandbox.path(link)).unwrap();
        without_writing(&sandbox, "sync").exits(2).says("link");
    }
    assert_eq!(outside.list(".claude"), ["agents"]);
}
