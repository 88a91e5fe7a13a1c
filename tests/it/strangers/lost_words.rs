//! `apply` changes its own block, and loses nothing else that is in the file.

use crate::support::{Sandbox, persona};
use crate::trust::support::race;

fn applied() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("p.yaml", persona("reed"));
    sandbox.write("AGENTS.md", "# Harbour\n");
    sandbox.run("apply p.yaml AGENTS.md").exits(0);
    sandbox
}

#[test]
fn runs_at_once_on_one_file_keep_every_block() {
    const AGENTS: usize = 8;
    for _ in 0..3 {
        let sandbox = Sandbox::new();
        let agent =
            |n| format!("a{n}:\n  role: Pilot\n  goal: Steer\n  backstory: >\n    Old hand.\n");
        sandbox.write("agents.yaml", String::from_iter((0..AGENTS).map(agent)));
        (0..AGENTS).for_each(|n| sandbox.write(&format!("{n}.yaml"), persona(&format!("a{n}"))));
        for run in race(&sandbox, (0..AGENTS).map(|n| format!("apply {n}.yaml agents.yaml"))) {
            run.exits(0);
        }
        assert_eq!(sandbox.read("agents.yaml").matches("openagent:begin").count(), AGENTS);
    }
}

#[test]
fn a_line_that_was_written_into_the_block_is_shown_and_kept_without_force() {
    for line in
        ["apply --remove AGENTS.md", "apply p.yaml AGENTS.md --remove", "apply p.yaml AGENTS.md"]
    {
        for (from, to) in
            [("## Voice", "Mind the weir.\n\n## Voice"), ("\n- say", "\n- Mind the weir.\n- say")]
        {
            let sandbox = applied();
            sandbox.edit("AGENTS.md", from, to);
            let edited = sandbox.read("AGENTS.md");
            sandbox.run(line).exits(2).says("Mind the weir.").says("--force");
            assert_eq!(sandbox.read("AGENTS.md"), edited);
            sandbox.run(&format!("{line} --force")).exits(0).says("Mind the weir.");
            assert!(!sandbox.read("AGENTS.md").contains("weir"));
        }
    }
}

#[test]
fn a_block_that_is_only_out_of_date_needs_no_force() {
    for line in ["apply p.yaml AGENTS.md", "apply p.yaml AGENTS.md --remove"] {
        let mut sandbox = applied();
        sandbox.set("OPENAGENT_HOME", "a-teammate-s");
        sandbox.edit("p.yaml", "    style: slow and level\n", "");
        sandbox.run(line).exits(0);
        assert!(!sandbox.read("AGENTS.md").contains("slow and level"));
    }
}

#[test]
fn a_fenced_example_directly_under_a_tag_is_left_alone() {
    let sandbox = applied();
    let block = sandbox.read("AGENTS.md").replace("# Harbour\n\n", "").replace("\n\n", "\n");
    let example = format!("<example>\n```\n{}```\n</example>\n", block.replace("Reed", "Sample"));
    sandbox.write("AGENTS.md", &example);
    sandbox.run("apply p.yaml AGENTS.md").exits(0).says("APPLIED");
    assert!(sandbox.read("AGENTS.md").starts_with(&example));
    sandbox.run("apply --remove AGENTS.md").exits(0);
    assert_eq!(sandbox.read("AGENTS.md"), example);
}

#[cfg(unix)]
#[test]
fn a_read_only_file_is_not_rewritten_and_hard_links_are_not_split() {
    let sandbox = applied();
    let before = sandbox.read("AGENTS.md");
    sandbox.edit("p.yaml", "Lock keeper", "Pilot");
    for (setup, cause) in
        [("chmod 444 AGENTS.md", "read-only"), ("ln AGENTS.md CLAUDE.md", "hard-linked")]
    {
        sandbox.tool(setup).exits(0);
        for line in ["apply p.yaml AGENTS.md", "apply --remove AGENTS.md"] {
            sandbox.run(line).exits(2).says(cause);
            assert_eq!(sandbox.read("AGENTS.md"), before);
        }
        sandbox.tool("chmod 644 AGENTS.md").exits(0);
    }
}

#[test]
fn removing_a_block_names_the_very_lines_that_were_added_to_it() {
    let sandbox = Sandbox::new();
    sandbox.write("reed.yaml", persona("reed"));
    sandbox.run("apply reed.yaml A.md").exits(0);
    sandbox.edit("A.md", "Lock keeper.", "Lock keeper.\nMind the weir.");
    sandbox.run("apply --remove A.md").exits(2).says("would be lost: \"Mind the weir.\"\n");
    sandbox.run("apply reed.yaml A.md --check").exits(1).says("move your lines");
}

#[test]
fn a_signed_copy_that_was_edited_and_signed_again_is_kept() {
    let sandbox = Sandbox::new();
    sandbox.write("reed.yaml", persona("reed"));
    sandbox.run("mint reed.yaml -o signed.yaml").exits(0);
    sandbox.edit("signed.yaml", "Lock keeper", "Ferry captain");
    sandbox.run("mint signed.yaml").exits(0);
    sandbox.run("mint reed.yaml -o signed.yaml").exits(2).says("--force");
    assert!(sandbox.read("signed.yaml").contains("Ferry captain"));
}

#[test]
fn a_file_is_not_replaced_for_having_the_name_of_a_manual_page_or_a_registry_s_key() {
    let sandbox = Sandbox::new();
    sandbox.run("registry init site --name harbour").exits(0);
    sandbox.run("keygen -o harbour").exits(0);
    for (file, line) in [
        ("site/registry.pub", "registry sign site --key harbour.key"),
        ("man/openagent.1", "man --out-dir man"),
    ] {
        sandbox.write(file, "mine");
        sandbox.run(line).exits(2).says("move that file away");
        assert_eq!(sandbox.read(file), "mine");
    }
}
