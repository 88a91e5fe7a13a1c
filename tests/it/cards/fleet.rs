//! Many cards at once.

use crate::support::{EPIC, LEGENDARY, RARE, Sandbox, persona};

const RENDER: &str = "card cast --static --width 200 --out-dir cards --json";

fn cast() -> Sandbox {
    let sandbox = Sandbox::new();
    for (id, seed) in [("a", RARE), ("b", EPIC), ("c", LEGENDARY)] {
        sandbox.minted(&format!("cast/{id}.persona.yaml"), &persona(id), seed);
    }
    sandbox
}

fn statuses(sandbox: &Sandbox, flags: &str, code: i32) -> Vec<String> {
    let json = sandbox.run(&format!("{RENDER} {flags}")).exits(code).json();
    json.as_array()
        .unwrap()
        .iter()
        .map(|card| card["status"].as_str().unwrap_or("failed").to_owned())
        .collect()
}

#[test]
fn only_what_changed_is_written_and_check_finds_it() {
    let sandbox = cast();
    assert_eq!(statuses(&sandbox, "--check", 1), ["stale"; 3]);
    assert!(!sandbox.path("cards").exists());
    assert_eq!(statuses(&sandbox, "", 0), ["written"; 3]);
    assert_eq!(statuses(&sandbox, "", 0), ["up-to-date"; 3]);
    assert_eq!(statuses(&sandbox, "--check", 0), ["up-to-date"; 3]);

    sandbox.edit("cast/a.persona.yaml", "Lock keeper", "Admiral");
    sandbox.write("cards/c.card.png", "overwritten");
    assert_eq!(statuses(&sandbox, "--check", 1), ["stale", "up-to-date", "stale"]);
    assert_eq!(statuses(&sandbox, "", 2), ["written", "up-to-date", "failed"]);
    assert_eq!(statuses(&sandbox, "--force", 0), ["up-to-date", "up-to-date", "written"]);
    assert_eq!(statuses(&sandbox, "--no-embed", 0), ["up-to-date", "written", "written"]);
}

#[test]
fn a_damaged_memo_costs_only_a_render() {
    let sandbox = cast();
    statuses(&sandbox, "", 0);
    let memos = sandbox.list("home/card-cache");
    assert_eq!(memos.len(), 3);
    memos.iter().for_each(|name| sandbox.write(&format!("home/card-cache/{name}"), "{"));
    assert_eq!(statuses(&sandbox, "", 0), ["up-to-date"; 3]);
}

#[test]
fn a_bad_file_and_a_shared_id_do_not_stop_the_others() {
    let sandbox = cast();
    sandbox.write("cast/aa.persona.yaml", "id: [");
    sandbox.write("cast/twin.persona.yaml", persona("b"));
    assert_eq!(statuses(&sandbox, "", 2), ["written", "failed", "failed", "written", "failed"]);
    assert_eq!(sandbox.list("cards"), ["a.card.png", "c.card.png"]);
    sandbox.run(RENDER).exits(2).says("would write one file");
    sandbox.run("card cast -o one.png").exits(2).says("--out-dir");
}

#[test]
fn the_bytes_are_the_same_for_every_number_of_jobs() {
    let sandbox = cast();
    for format in ["png", "jpg", "svg", "apng", "gif", "webp"] {
        let line = format!(
            "card cast -f {format} --width 200 --frames 12 --out-dir cards --design classic"
        );
        sandbox.run(&format!("{line} --jobs 1")).exits(0);
        for jobs in [2, 7] {
            sandbox.run(&format!("{line} --jobs {jobs} --check")).exits(0);
        }
    }
}
