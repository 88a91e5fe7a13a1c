//! A Character Card replaces a persona only with a later signature by the same key.

use crate::support::{RARE, Sandbox, persona};

const RESTORED: &str = "cast/reed.persona.yaml";

fn with_card() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.minted("reed.yaml", &persona("reed"), RARE);
    sandbox.run("export reed.yaml --to charactercard -o card.json").exits(0);
    sandbox.write("forged.json", sandbox.read("card.json").replace("Lock keeper", "Admiral"));
    sandbox
}

#[test]
fn an_edited_card_leaves_the_genuine_persona() {
    let sandbox = with_card();
    sandbox.run("import card.json --out-dir cast").exits(0);
    let genuine = sandbox.read(RESTORED);
    sandbox
        .write("bare.json", sandbox.read("forged.json").replace("\"signature\"", "\"signed_at\""));
    for line in [
        "import forged.json --out-dir cast",
        "import forged.json --out-dir cast --mint",
        "card forged.json --from-charactercard -o cast/reed.persona.yaml",
    ] {
        sandbox.run(line).exits(1).says("changed after signing").omits("openagent mint");
    }
    sandbox.run("import bare.json --out-dir cast").exits(1).says("has no signature");
    assert_eq!(sandbox.read(RESTORED), genuine);
}

#[test]
fn an_older_card_leaves_the_newer_persona() {
    let mut sandbox = with_card();
    sandbox.set("SOURCE_DATE_EPOCH", "1790000600");
    sandbox.edit("reed.yaml", "Lock keeper", "Weir keeper");
    sandbox.run("mint reed.yaml --key seed-3.key").exits(0);
    sandbox.run("export reed.yaml --to charactercard -o newer.json").exits(0);
    sandbox.run("import newer.json --out-dir cast").exits(0);
    sandbox.run("import card.json --out-dir cast").exits(2).says("older version");
    assert!(sandbox.read(RESTORED).contains("Weir keeper"));
}

#[test]
fn nobody_is_told_to_sign_an_edited_card() {
    let sandbox = with_card();
    sandbox
        .run("import forged.json --out-dir cast")
        .exits(1)
        .omits("openagent mint")
        .says("author");
    sandbox.run("import card.json --out-dir cast").exits(0).says("RESTORED");
    sandbox.run("verify cast --require-signed").exits(0);
}
