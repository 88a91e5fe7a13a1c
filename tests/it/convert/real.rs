//! Other people's files, read in place.

use std::collections::HashSet;

use super::{persona, sandbox};
use crate::support::{Run, shared};

#[test]
#[ignore = "needs ../shared"]
fn real_agents_import_and_mint() {
    let sandbox = sandbox();
    let mut command = sandbox.command(["import", "--mint", "--json", "--out-dir", "cast"]);
    let sources = [shared("outside/agents"), shared("outside/formats/fleet.json")];
    let report = Run::of(command.args(sources)).exits(0).json();
    let agents = report.as_array().unwrap().iter().flat_map(|s| s["agents"].as_array().unwrap());
    let dids: HashSet<&str> = agents.map(|agent| agent["did"].as_str().unwrap()).collect();
    assert_eq!(dids.len(), 7 + 5);
    sandbox.run("validate cast --strict").exits(0);
    sandbox.run("verify cast --require-signed").exits(0);
    assert_eq!(persona(&sandbox, "billing-agent")["name"], "Billing Agent");
}
