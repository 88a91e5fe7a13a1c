//! `init --team` and `sync`.

mod drift;
mod file;
mod month;
mod renames;
mod signing;

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::support::Sandbox;

pub const URL: &str = "https://tidewater-labs.github.io/platform/";

/// A Claude Code subagent.
pub fn agent(name: &str, job: &str) -> String {
    format!(
        "---
name: {name}
description: {job} for the platform team.
tools: Read, Grep
---

You are a careful engineer. {job}, and explain each finding.

- Keep answers short.
- Name the file and the line.
"
    )
}

pub fn add_agent(sandbox: &Sandbox, name: &str, job: &str) {
    sandbox.write(&format!(".claude/agents/{name}.md"), agent(name, job));
}

/// A repository with two agents and a team's file, which has not been synced.
pub fn started() -> Sandbox {
    let sandbox = Sandbox::new();
    add_agent(&sandbox, "reviewer", "Reviews pull requests");
    add_agent(&sandbox, "security-auditor", "Audits dependencies");
    sandbox.run(&format!("init --team --name Tidewater --url {URL}")).exits(0);
    sandbox
}

pub fn synced() -> Sandbox {
    let sandbox = started();
    sandbox.run("sync").exits(0);
    sandbox
}

pub fn did_of(sandbox: &Sandbox, id: &str) -> String {
    sandbox.run(&format!("address cast/{id}.persona.yaml")).exits(0).stdout.trim().to_owned()
}

/// Every file below a folder, with its bytes.
pub fn snapshot(sandbox: &Sandbox, folder: &str) -> BTreeMap<PathBuf, Vec<u8>> {
    let walk = ignore::WalkBuilder::new(sandbox.path(folder)).standard_filters(false).build();
    let files = walk.flatten().map(ignore::DirEntry::into_path).filter(|path| path.is_file());
    files.map(|path| (path.clone(), std::fs::read(path).unwrap())).collect()
}

/// Runs a command, and asserts that it changed no file, in the home or anywhere else.
#[track_caller]
pub fn without_writing(sandbox: &Sandbox, line: &str) -> crate::support::Run {
    let before = snapshot(sandbox, "");
    let (run, after) = (sandbox.run(line), snapshot(sandbox, ""));
    let changed = |path: &&PathBuf| before.get(*path) != after.get(*path);
    let changed: Vec<_> = before.keys().chain(after.keys()).filter(changed).collect();
    assert!(changed.is_empty(), "`{line}` changed {changed:?}");
    run
}

/// Has later runs use another home, as on another person's machine.
pub fn switch_to(sandbox: &mut Sandbox, home: &str) {
    sandbox.set("OPENAGENT_HOME", sandbox.path(home).display().to_string());
}
