//! Scripts written for the Node tool keep working: its recorded runs, replayed.

use serde_json::{Value, json};

use super::support::{copy_folder, departures, each, home_of, recorded, seed_of, text};
use crate::support::server::{Reply, Server};
use crate::support::{Run, Sandbox, repository};

/// A recorded run, with the differences that its `ours` note describes.
fn expected(run: &Value, found: &Value) -> (Value, Value) {
    let (mut exit, mut json) = (run["exit"].clone(), run["json"].clone());
    let mut adopt = |keys: &[&str]| {
        for &key in keys {
            assert_eq!(
                std::mem::discriminant(&json[key]),
                std::mem::discriminant(&found[key]),
                "{key}"
            );
            json[key] = found[key].clone();
        }
    };
    match (run.get("ours").map(|_| text(&run["argv"][0])), run["argv"][1].as_str()) {
        // Exit 0 says that a file is genuine, which nothing shows of an unsigned one.
        (None, Some("unsigned.yaml")) if run["argv"][0] == "verify" => exit = json!(1),
        (None, _) => {}
        (Some("tier"), Some("missing.yaml")) => exit = json!(2),
        (Some("tier"), _) => {
            (json["tier"], json["level"]) = (json!("Ungraded"), json!(0));
            json["badges"] = json!(["face-recipe"]);
            (json["gates"]["graded"], json["gates"]["signed"]) = (json!(false), json!(false));
        }
        (Some("doctor"), _) => {
            (json["tier"], json["checks"][3]["status"]) = (json!("Ungraded"), json!("warn"));
        }
        (Some("registry"), _) => adopt(&["signedAt", "snapshotOf", "bundled"]),
        (Some("conformance"), _) => {
            adopt(&["total", "passed"]);
            let like_the_first = |result: &Value| {
                let mut shape = json["results"][0].clone();
                shape["spec"] = result["spec"].clone();
                shape
            };
            json["results"] = each(&found["results"]).iter().map(like_the_first).collect();
        }
        (Some(other), _) => panic!("no rule for how {other} differs"),
    }
    (exit, json)
}

fn replay(run: &Value) -> Vec<String> {
    let mut sandbox =
        run.get("keystore_seed_hex").map_or_else(Sandbox::new, |hex| home_of(seed_of(hex)));
    sandbox.set("OPENAGENT_OFFLINE", "1");
    sandbox.set("OPENAGENT_ANCHOR_URL", Server::new(|_| Reply::HangUp).url);
    copy_folder(&repository("tests/fixtures/interop/cli/inputs"), &sandbox, ".");
    let mut command = sandbox.command(each(&run["argv"]).iter().map(text));
    // The Node tool cosigns without seeing the work.
    if run["argv"][1] == "cosign" {
        command.args(["--task", "sound the east channel", "--result", "four fathoms at low water"]);
    }
    let found = Run::of(&mut command);
    let mut printed = found.json();
    // The Node tool has no such check. It comes last, so the others keep their places.
    if let Some(checks) = printed.get_mut("checks").and_then(Value::as_array_mut) {
        checks.pop_if(|check| check["id"] == "portrait");
    }
    let (exit, json) = expected(run, &printed);
    let mut faults = departures(&json, &printed, "");
    faults.extend(departures(&exit, &json!(found.code), "the exit code"));
    faults.into_iter().map(|fault| format!("{}: {fault}", run["argv"])).collect()
}

#[test]
fn every_recorded_run_has_its_exit_code_and_its_json() {
    let runs = recorded("cli/shapes.json");
    let faults: Vec<String> = each(&runs).iter().flat_map(replay).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
