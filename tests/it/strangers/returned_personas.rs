//! Anyone can copy a persona that you published, and send it back among files of their own.

use std::os::unix::fs::symlink;

use crate::support::{Sandbox, persona, small_picture};

/// `me/p.persona.yaml` after the command, and a stranger's copy of it in `x/`.
fn returned(command: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("me/p.persona.yaml", persona("pilot").replace("generated", "face.png"));
    sandbox.write("me/face.png", small_picture(1));
    sandbox.write("private/secret.png", small_picture(2));
    sandbox.run(&format!("{command} me/p.persona.yaml")).exits(0);
    sandbox.write("x/p.persona.yaml", sandbox.bytes("me/p.persona.yaml"));
    sandbox
}

#[test]
fn our_signature_vouches_for_no_link() {
    for command in ["sign", "mint"] {
        let sandbox = returned(command);
        symlink("../private/secret.png", sandbox.path("x/face.png")).unwrap();
        sandbox.run("registry init site --name harbour").exits(0);
        sandbox.run("registry add site x").exits(1).says("secret.png");
    }
    let sandbox = returned("sign");
    std::fs::remove_file(sandbox.path("me/face.png")).unwrap();
    symlink("../private/secret.png", sandbox.path("me/face.png")).unwrap();
    sandbox.run("export me/p.persona.yaml --to cc -o a.png").exits(1).says("outside");
}

#[test]
fn minting_a_copy_with_another_face_or_from_a_released_keystore_is_refused() {
    let sandbox = returned("mint");
    sandbox.write("x/face.png", small_picture(3));
    sandbox.run("mint x").exits(2).says("is recorded for");

    let sandbox = returned("mint");
    std::fs::remove_dir_all(sandbox.path("home/keys/records")).unwrap();
    sandbox.write("x/face.png", small_picture(1));
    sandbox.edit("x/p.persona.yaml", "Lock keeper", "Thief");
    sandbox.run("mint x").exits(2).says("not recorded");
}

#[test]
fn a_link_to_our_persona_does_not_give_it_another_face() {
    let sandbox = returned("mint");
    sandbox.write("y/face.png", small_picture(3));
    symlink("../me/p.persona.yaml", sandbox.path("y/z.persona.yaml")).unwrap();
    sandbox.run("mint y").exits(2).says("other pictures");
    sandbox.run("verify me --strict").exits(0);
}

#[test]
fn a_namesake_s_signed_copy_does_not_replace_our_persona() {
    let sandbox = returned("mint");
    sandbox.write("x/new.yaml", persona("pilot"));
    symlink("../me/p.persona.yaml", sandbox.path("x/signed.yaml")).unwrap();
    for out in ["x/signed.yaml", "me/p.persona.yaml"] {
        sandbox.run(&format!("mint x/new.yaml -o {out}")).exits(2).says("--force");
    }
    assert_eq!(sandbox.read("me/p.persona.yaml"), sandbox.read("x/p.persona.yaml"));
}

#[test]
fn an_agent_file_that_resembles_ours_does_not_take_its_identity() {
    let (sandbox, text) =
        (Sandbox::new(), "---\nname: pilot\ndescription: Steers ships.\n---\nYou are a pilot.\n");
    let import = |folder: &str, text: &str| {
        sandbox.write(&format!("{folder}/pilot.md"), text);
        let run = sandbox
            .run(&format!("import {folder}/pilot.md --from claude --out-dir cast --mint --json"));
        run.exits(0).json()["agents"][0]["did"].clone()
    };
    let mine = import("me", text);
    assert_eq!(import("moved", text), mine);
    assert_ne!(import("them", &text.replace("ships.\n", "ships.\ntools: Bash\n")), mine);
    assert!(!sandbox.read("cast/pilot.persona.yaml").contains("Bash"));
}

#[test]
fn a_project_that_has_moved_does_not_lose_its_identity() {
    let sandbox = Sandbox::new();
    sandbox.write("a/p.yaml", persona("pilot"));
    let mint = |at: &str, flags: &str| {
        sandbox.run(&format!("mint {at}/p.yaml -o {at}/out.yaml --json {flags}"))
    };
    let first = mint("a", "").exits(0).json()["did"].clone();
    std::fs::rename(sandbox.path("a"), sandbox.path("b")).unwrap();
    mint("b", "").exits(2).says("has another key");
    assert_eq!(mint("b", "--as pilot").exits(0).json()["did"], first);
}

#[test]
fn a_keystore_that_cannot_be_locked_or_recorded_in_still_signs() {
    let sandbox = returned("mint");
    // Folders in the way stand for a read-only mount, which would not stop root.
    std::fs::remove_file(sandbox.path("home/keys.lock")).unwrap();
    std::fs::remove_dir_all(sandbox.path("home/keys/records")).unwrap();
    sandbox.write("home/keys.lock/in-the-way", "");
    sandbox.write("home/keys/records", "");
    sandbox.write("q.yaml", persona("tern"));
    sandbox.run("sign q.yaml --as pilot").exits(0);
    sandbox.edit("me/p.persona.yaml", "Lock keeper", "Pilot");
    sandbox.run("mint me/p.persona.yaml -o me/out.yaml --as pilot").exits(0);
    sandbox.run("verify q.yaml me/out.yaml --strict").exits(0);
}

#[test]
fn unlisting_removes_only_what_was_copied() {
    let sandbox = returned("mint");
    sandbox.run("registry init site --name harbour").exits(0);
    sandbox.run("registry add site me").exits(0);
    sandbox.write("site/packs/pilot/sketch.png", small_picture(3));
    sandbox.run("registry remove site pilot").exits(0);
    assert_eq!(sandbox.list("site/packs/pilot"), ["sketch.png"]);
}
