//! Imports a Claude Code subagent as a signed persona, and puts its voice into `AGENTS.md`.
//!
//! `cargo run --example import_and_apply`

use openagent::ops::{Context, Settings, apply, import};

const SUBAGENT: &str = "---
name: tide-analyst
description: Use this agent when you need to find a safe time to sail.
---
You are a tide analyst. Never guess a time.
";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    let path = |name: &str| folder.path().join(name);
    let context = Context::new(Settings::with_home(path("home")))?;
    std::fs::write(path("tide-analyst.md"), SUBAGENT)?;

    let request = import::Request {
        sources: vec![path("tide-analyst.md")],
        output: import::Output::Folder(path("cast")),
        mint: true,
        ..Default::default()
    };
    // One source or agent that fails does not stop the others, so each has a result of its own.
    for source in import::import(&context, &request)?.report {
        for agent in source.outcome?.report.agents {
            let request = apply::Request {
                paths: vec![agent?.report.summary.file.into(), path("AGENTS.md")],
                within: Vec::new(),
                mode: apply::Mode::Write { force: false },
            };
            for item in apply::apply(&context, &request)?.report {
                println!("wrote {}", item.outcome?.report.file);
            }
        }
    }
    assert!(std::fs::read_to_string(path("AGENTS.md"))?.contains("Never guess a time."));
    Ok(())
}

#[test]
fn it_runs() {
    main().unwrap();
}
