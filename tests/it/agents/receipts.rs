//! Receipts that are compared with their work, and shown on a team's site.

use super::add_setting;
use crate::team::{did_of, synced};

#[test]
fn a_receipt_is_signed_only_for_its_work_and_shown_only_with_both_signatures() {
    let sandbox = synced();
    let half = |title: &str| {
        let to = did_of(&sandbox, "security-auditor");
        sandbox
            .run(&format!(
                "receipt sign --as reviewer --to {to} --task audit --result clean --title '{title}'"
            ))
            .exits(0)
            .stdout
    };
    sandbox.write("half.json", half("<i>Audit</i>"));
    let cosign =
        |work: &str| sandbox.run(&format!("receipt cosign half.json --as security-auditor {work}"));
    cosign("").exits(2).says("--task");
    cosign("--task pay --result clean").exits(1).says("another task").omits("sigs");
    cosign("--task audit --result dirty").exits(1).says("another result");
    let whole = cosign("--task audit --result clean").exits(0).stdout;
    sandbox.write("whole.json", &whole);
    assert_eq!(
        sandbox.run("receipt verify whole.json --task audit").exits(0).json()["compared"][0],
        "task"
    );
    sandbox.run("receipt verify whole.json --task audit --result dirty").exits(1);

    let noted = whole.replacen('{', "{ \"note\": \"Private\",", 1);
    sandbox.write(
        "log.jsonl",
        [noted, whole.clone(), half("Half"), whole.replace("Audit", "Forged")].concat(),
    );
    add_setting(&sandbox, "receipts = [\"log.jsonl\"]");
    sandbox.run("sync --check").exits(1);
    sandbox.run("sync").exits(0).says("3 of 4 receipts do not count");
    let page = sandbox.read("site/agents/reviewer/index.html");
    assert!(page.contains("1 signed by both parties") && page.contains("&lt;i&gt;Audit"));
    let published = sandbox.read("site/agents/reviewer/receipts.jsonl");
    assert!(
        ["Half", "Forged", "Private"]
            .iter()
            .all(|it| !page.contains(it) && !published.contains(it))
    );
    sandbox.run("receipt verify site/agents/reviewer/receipts.jsonl").exits(0);

    sandbox.edit("openagent.toml", "[\"log.jsonl\"]", "[]");
    sandbox.run("sync --check").exits(1);
    sandbox.run("sync").exits(0);
    assert!(!sandbox.path("site/agents/reviewer/receipts.jsonl").exists());
}
