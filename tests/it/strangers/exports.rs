//! An export replaces only an earlier export that nobody has edited.

use crate::support::{RARE, Sandbox, persona};

const OUTPUTS: [(&str, &str); 6] = [
    ("claude", "reed.md"),
    ("prompt", "AGENTS.md"),
    ("eve", "reed.agent"),
    ("did", "did.json"),
    ("charactercard", "card.json"),
    ("charactercard", "card.png"),
];

#[test]
fn the_users_own_file_is_replaced_only_by_force() {
    let sandbox = Sandbox::new();
    sandbox.minted("reed.yaml", &persona("reed"), RARE);
    for (format, file) in OUTPUTS {
        let export = format!("export reed.yaml --to {format} -o {file}");
        sandbox.write(file, "A week of my work.\n");
        sandbox.run(&export).exits(2).says("--force");
        sandbox.run(&format!("card reed.yaml --to-charactercard -o {file}")).exits(2);
        assert_eq!(sandbox.read(file), "A week of my work.\n");
        sandbox.run(&format!("{export} --force")).exits(0);
        assert_ne!(sandbox.bytes(file), b"A week of my work.\n");
    }
}

#[test]
fn an_earlier_export_is_replaced_until_it_is_edited() {
    for (format, file) in OUTPUTS {
        let sandbox = Sandbox::new();
        let export = |seed: u8, role: &str| {
            sandbox.minted("reed.yaml", &persona("reed").replace("Lock keeper", role), seed);
            sandbox.run(&format!("export reed.yaml --to {format} -o {file}"))
        };
        sandbox.write(file, "");
        export(1, "Pilot").exits(0);
        let first = sandbox.bytes(file);
        export(2, "Bosun").exits(0);
        assert_ne!(sandbox.bytes(file), first);
        let edited = [sandbox.bytes(file), b"Mind the weir.\n".to_vec()].concat();
        sandbox.write(file, &edited);
        export(3, "Cook").exits(2);
        assert_eq!(sandbox.bytes(file), edited);
    }
}

#[test]
fn other_line_ends_are_no_edit_and_one_word_is() {
    let sandbox = Sandbox::new();
    sandbox.write("reed.yaml", persona("reed"));
    let export = "export reed.yaml --to prompt -o AGENTS.md";
    sandbox.run(export).exits(0);
    sandbox.write("AGENTS.md", sandbox.read("AGENTS.md").replace('\n', "\r\n"));
    sandbox.edit("reed.yaml", "Lock keeper", "Pilot");
    sandbox.run(export).exits(0);
    sandbox.edit("AGENTS.md", "level first", "depth first");
    sandbox.run(export).exits(2);
}

#[test]
fn a_fresh_home_keeps_any_file_but_the_very_export() {
    for (format, file) in OUTPUTS {
        let sandbox = Sandbox::new();
        let export = |seed: u8, role: &str| {
            sandbox.minted("reed.yaml", &persona("reed").replace("Lock keeper", role), seed);
            let _ = std::fs::remove_dir_all(sandbox.path("home"));
            sandbox.run(&format!("export reed.yaml --to {format} -o {file}"))
        };
        export(1, "Pilot").exits(0);
        export(1, "Pilot").exits(0);
        // To this home, an export of other words is the same as one that was edited by hand.
        let before = sandbox.bytes(file);
        export(2, "Bosun").exits(2).says("--force");
        assert_eq!(sandbox.bytes(file), before);
    }
}
