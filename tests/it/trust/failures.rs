//! A full disk, a read-only folder and a kill lose no key and no persona.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
use std::os::unix::process::CommandExt;
use std::process::Stdio;

use super::support::{restricted, with_pilot};
use crate::support::{Run, Sandbox, persona};

const NOBODY: u32 = 65534;

fn is_root(sandbox: &Sandbox) -> bool {
    sandbox.path("").metadata().unwrap().uid() == 0
}

#[test]
fn a_full_disk_leaves_the_old_file_whole_and_no_draft() {
    let sandbox = Sandbox::new();
    let original = format!("{}# {}\n", persona("reed"), "x".repeat(4000));
    sandbox.write("p.yaml", &original);
    // With no room, the key cannot be written; with one block, the persona cannot.
    for (blocks, keys) in [(0, &["records"][..]), (1, &["records", "reed.key"])] {
        restricted(&sandbox, &format!("trap '' XFSZ; ulimit -f {blocks}"), "mint p.yaml")
            .exits(2)
            .says("free some space");
        assert_eq!(sandbox.read("p.yaml"), original);
        assert_eq!(sandbox.list(""), ["home", "p.yaml"]);
        assert_eq!(sandbox.list("home/keys"), keys);
    }
    restricted(&sandbox, "trap '' XFSZ; ulimit -f 0", "keygen -o a").exits(2);
    assert_eq!(sandbox.list(""), ["home", "p.yaml"]);
    sandbox.run("mint p.yaml").exits(0);
}

#[test]
fn a_death_in_the_middle_of_the_write_leaves_the_old_file_whole() {
    let sandbox = with_pilot();
    let original = format!("{}# {}\n", persona("reed"), "x".repeat(4000));
    sandbox.write("p.yaml", &original);
    // Left at its default, the signal kills the process as it passes the size limit.
    let run = restricted(&sandbox, "ulimit -c 0; ulimit -f 1", "mint p.yaml --key seed-3.key");
    assert_eq!(run.code, None);
    assert_eq!(sandbox.read("p.yaml"), original);
}

#[test]
fn a_fleet_stopped_midway_has_whole_files_and_every_signer_s_key() {
    for signal in ["KILL", "INT", "TERM"] {
        let sandbox = Sandbox::new();
        (0..60).for_each(|i| {
            sandbox.write(&format!("cast/{i}.persona.yaml"), persona(&format!("p{i}")))
        });
        let mut child = sandbox.command(["mint", "cast"]).stdout(Stdio::null()).spawn().unwrap();
        while sandbox.list("home/keys").len() < 4 && child.try_wait().unwrap().is_none() {
            std::thread::yield_now();
        }
        if child.try_wait().unwrap().is_none() {
            sandbox.tool(&format!("sh -c 'kill -{signal} {}'", child.id())).exits(0);
        }
        child.wait().unwrap();
        let keys = sandbox.run("keys --json").exits(0).stdout;
        for file in sandbox.run("verify cast --json").json().as_array().unwrap() {
            assert!(file["did"].as_str().is_none_or(|did| keys.contains(did)), "{file}");
        }
        if signal != "KILL" {
            let names = ["cast", "home", "home/keys"].map(|folder| sandbox.list(folder)).concat();
            assert!(names.iter().all(|name| !name.starts_with('.')), "{names:?}");
        }
        sandbox.run("mint cast").exits(0);
    }
}

#[test]
fn a_read_only_folder_is_a_clear_error() {
    let sandbox = with_pilot();
    sandbox.write("p.yaml", persona("reed"));
    // A copy, since another user may not be able to enter the build folder.
    sandbox.tool(&format!("cp '{}' openagent", env!("CARGO_BIN_EXE_openagent"))).exits(0);
    let chmod = |name: &str, mode| {
        fs::set_permissions(sandbox.path(name), PermissionsExt::from_mode(mode)).unwrap()
    };
    ["p.yaml", "seed-3.key", "openagent", ""].into_iter().for_each(|name| chmod(name, 0o555));
    let runs = ["mint p.yaml", "mint p.yaml --key seed-3.key", "keygen -o a"].map(|line| {
        let mut command =
            sandbox.inside(sandbox.path("openagent").to_str().unwrap(), line.split(' '));
        if is_root(&sandbox) {
            command.uid(NOBODY);
        }
        Run::of(&mut command)
    });
    chmod("", 0o700);
    runs.into_iter().for_each(|run| drop(run.exits(2).says("check the permissions")));
    assert_eq!(sandbox.read("p.yaml"), persona("reed"));
}

#[test]
fn a_signed_file_keeps_its_owner() {
    let sandbox = Sandbox::new();
    sandbox.write("p.yaml", persona("reed"));
    if is_root(&sandbox) {
        chown(sandbox.path("p.yaml"), Some(NOBODY), None).unwrap();
    }
    let owner = || sandbox.path("p.yaml").metadata().unwrap().uid();
    let before = owner();
    sandbox.run("mint p.yaml").exits(0);
    assert_eq!(owner(), before);
}
