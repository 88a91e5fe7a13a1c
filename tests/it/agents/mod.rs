//! The signature on the agent that really runs: its file, its handshakes and its receipts.

mod adopting;
mod files;
mod handshakes;
mod pins;
mod receipts;

use serde_json::Value;

use crate::support::Sandbox;
use crate::support::server::{Reply, Server};
use crate::team::add_agent;
use crate::trust::org::serve;

const REVIEWER: &str = ".claude/agents/reviewer.md";

/// Runs `verify`, and asserts the verdict and the exit code that goes with it.
#[track_caller]
fn verdict(sandbox: &Sandbox, arguments: &str, expected: &str) -> Value {
    let run = sandbox.run(&format!("verify {arguments} --json"));
    assert_eq!(run.json()["verdict"], expected, "{arguments}: {}", run.stdout);
    run.exits(i32::from(expected != "verified")).json()
}

/// A team of two whose site is being served, and a reader on another machine.
fn published_team() -> (Sandbox, Sandbox, Server) {
    let (owner, mut reader) = (Sandbox::new(), Sandbox::new());
    let root = owner.path("site");
    let server = serve(&mut reader, move |request| Reply::file(&root, request));
    add_agent(&owner, "reviewer", "Reviews pull requests");
    add_agent(&owner, "planner", "Plans releases");
    owner.run(&format!("init --team --name Tidewater --url {}", server.url)).exits(0);
    owner.run("sync").exits(0);
    (owner, reader, server)
}

fn add_setting(owner: &Sandbox, line: &str) {
    owner.write("openagent.toml", format!("{}{line}\n", owner.read("openagent.toml")));
}
