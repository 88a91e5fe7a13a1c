//! `registry revoke`, `registry add --list-only`, and what their readers see.

use openagent::{Persona, Tier, Verifier};
use serde_json::{Value, json};

use super::support::{
    HARBOUR, STRANGER, did, listing, pilot_is, piped, publish, read_json, receipt, source,
    with_crew, with_pilot,
};
use crate::support::server::{Reply, Server};
use crate::support::{COMMON, EPIC, LEGENDARY, RARE, Sandbox, key};

fn revoking(seed: u8, version: u64) -> Value {
    json!({ "slugs": [], "version": version, "revoked": [{ "did": did(seed) }] })
}

fn sign(sandbox: &Sandbox) {
    sandbox.run(&format!("registry sign site --key {}", sandbox.key_file(HARBOUR))).exits(0);
}

/// The crew, in a registry that this home trusts.
fn with_registry() -> Sandbox {
    let sandbox = with_crew();
    sandbox.run("registry init site --name harbour").exits(0);
    sandbox.run("registry add site pilot.persona.yaml mate.persona.yaml").exits(0);
    sign(&sandbox);
    sandbox.run("registry trust harbour site --key site/registry.pub").exits(0);
    sandbox
}

fn revoke_pilot(sandbox: &Sandbox) {
    sandbox.run(&format!("registry revoke site {}", did(RARE))).exits(0).says("pilot");
    sign(sandbox);
}

#[track_caller]
fn is_revoked(sandbox: &Sandbox, arguments: &str) {
    let report = sandbox.run(&format!("verify {arguments} --json")).exits(1).json();
    assert_eq!((&report["verdict"], &report["revokedBy"]), (&json!("revoked"), &json!("harbour")));
    assert!(report["tier"].is_null() || report["tier"] == "Ungraded", "{report}");
}

#[test]
fn a_revoked_key_s_persona_card_and_code_fail_for_those_who_trust_the_registry() {
    let sandbox = with_registry();
    let card = "card pilot.persona.yaml --width 480 --no-system-fonts";
    sandbox.run(&format!("{card} -o old.png --no-registry")).exits(0);
    image::open(sandbox.path("old.png")).unwrap().save(sandbox.path("shot.png")).unwrap();
    revoke_pilot(&sandbox);
    let code = did(RARE).replace("did:key", "openagent");
    for file in ["pilot.persona.yaml", "old.png", "shot.png", &code] {
        is_revoked(&sandbox, file);
        let is_only_a_code = file == "shot.png" || file == code;
        sandbox
            .run(&format!("verify {file} --no-registry"))
            .exits(is_only_a_code.into())
            .omits("REVOKED");
    }
    sandbox.run("tier pilot.persona.yaml").says("UNGRADED").says("mint --rekey");
    sandbox.run("doctor pilot.persona.yaml").exits(1).says("has revoked");
    sandbox.run(&format!("{card} -o new.png")).exits(0).says("UNGRADED").says("has revoked");
    sandbox.run("verify new.png").exits(1);
    sandbox.run("registry --offline").says("revoked").says(&did(RARE));
    sandbox.run("verify mate.persona.yaml --strict").exits(0).says("listed by");
}

#[test]
fn a_gallery_says_that_the_key_is_revoked() {
    let sandbox = with_registry();
    revoke_pilot(&sandbox);
    sandbox.run("gallery pilot.persona.yaml -o out --no-system-fonts").exits(0).says("has revoked");
    let page = sandbox.read("out/index.html");
    assert!(page.contains("Key revoked") && !page.contains("Signature broken"), "{page}");
    assert!(!page.contains(&did(RARE)));
}

#[test]
fn a_revoked_key_s_persona_is_not_applied_but_can_be_taken_out() {
    let sandbox = with_registry();
    sandbox.write("AGENTS.md", "# Mine\n");
    sandbox.write("CLAUDE.md", "# Mine\n");
    sandbox.run("apply pilot.persona.yaml AGENTS.md").exits(0);
    revoke_pilot(&sandbox);
    sandbox.run("apply pilot.persona.yaml CLAUDE.md").exits(1).says("has revoked");
    assert_eq!(sandbox.read("CLAUDE.md"), "# Mine\n");
    sandbox.run("apply pilot.persona.yaml AGENTS.md --remove").exits(0);
    assert_eq!(sandbox.read("AGENTS.md"), "# Mine\n");
}

#[test]
fn revoking_unlists_the_member_for_good() {
    let sandbox = with_registry();
    revoke_pilot(&sandbox);
    let index = read_json(&sandbox.path("site/index.json"));
    assert_eq!(index["slugs"], json!(["mate"]));
    assert_eq!(sandbox.list("site/packs"), ["mate"]);
    sandbox.run("registry add site pilot.persona.yaml").exits(1).says("has revoked");
    sandbox.run(&format!("registry revoke site {}", did(RARE))).exits(0);
    sandbox.run("registry revoke site pilot").exits(2);
    assert_eq!(read_json(&sandbox.path("site/index.json")), index);
    sandbox.run(&format!("registry revoke site {}", did(COMMON))).exits(0).says("no member has");
}

#[test]
fn a_revocation_outlasts_a_rollback_an_expiry_an_outage_and_another_registry_s_word() {
    let (sandbox, harbour) = (with_pilot(), source("harbour", "site"));
    let mut expired = revoking(RARE, 2);
    expired["expires"] = json!("2020-01-01");
    publish(&sandbox, "site", &expired, HARBOUR);
    is_revoked(&sandbox, &format!("pilot.yaml {harbour}"));
    for version in [1, 3] {
        publish(&sandbox, "site", &listing(version), HARBOUR);
        is_revoked(&sandbox, &format!("pilot.yaml {harbour}"));
    }
    std::fs::remove_dir_all(sandbox.path("site")).unwrap();
    publish(&sandbox, "other", &listing(1), STRANGER);
    let other = format!("--registry name=other,url=other,key={}", did(STRANGER));
    pilot_is(&sandbox, "Ungraded", &format!("{harbour} {other}"));
    pilot_is(&sandbox, "Mythical", &other);
}

#[test]
fn only_the_registry_s_own_key_revokes() {
    let (sandbox, harbour) = (with_pilot(), source("harbour", "site"));
    publish(&sandbox, "site", &revoking(RARE, 1), STRANGER);
    sandbox.run(&format!("verify pilot.yaml {harbour}")).exits(1).says("UNCONFIRMED");
    let escaping = json!({ "slugs": [], "revoked": [{ "did": "did:key:../../../out" }] });
    publish(&sandbox, "site", &escaping, HARBOUR);
    pilot_is(&sandbox, "Rare", &harbour).says("no ed25519 did:key");
    assert!(!sandbox.path("home/revoked").exists());
}

#[test]
fn a_registry_that_could_not_be_asked_confirms_no_key_unless_it_is_cached() {
    let sandbox = with_pilot();
    sandbox.write("receipt.json", receipt(RARE, EPIC, "2026-01-01"));
    let site = sandbox.path("site");
    let server =
        Server::new(
            move |request| if site.exists() { Reply::file(&site, request) } else { Reply::HangUp },
        );
    let harbour = source("harbour", &format!("{}/index.json", server.url));
    for (is_served, code) in [(false, 1), (true, 0)] {
        if is_served {
            publish(&sandbox, "site", &listing(1), HARBOUR);
        }
        sandbox.run(&format!("mint pilot.yaml {harbour}")).exits(code);
        for line in ["verify pilot.yaml", "receipt verify receipt.json"] {
            sandbox.run(&format!("{line} {harbour}")).exits(code);
            sandbox.run(&format!("{line} {harbour} --strict")).exits(code);
        }
    }
    std::fs::remove_dir_all(sandbox.path("site")).unwrap();
    for line in ["verify pilot.yaml", "receipt verify receipt.json"] {
        sandbox.run(&format!("{line} {harbour}")).exits(0);
        sandbox.run(&format!("{line} {harbour} --strict")).exits(1).says("its cache was read");
    }
    sandbox.run(&format!("verify pilot.yaml {harbour} --strict --offline")).exits(0);
}

#[test]
fn a_revoked_key_s_statements_fail() {
    let sandbox = with_registry();
    let save = |name: &str, line: &str| sandbox.write(name, sandbox.run(line).exits(0).stdout);
    let (nonce, mate) = (sandbox.run("handshake challenge").json()["nonce"].clone(), did(EPIC));
    let answer = sandbox.run(&format!("handshake respond {nonce} --as pilot")).json();
    save("hello", "handshake present --as pilot");
    save("half", &format!("receipt sign --as pilot --to {mate} --task t --result r"));
    save("whole", "receipt cosign half --as mate --task t --result r");
    save("grant", &format!("delegation mint --as pilot --leaf {mate} --not-before 2026-01-01"));
    let lines = [
        &format!(
            "handshake verify --presentation hello --nonce {nonce} --signature {}",
            answer["signature"]
        ),
        "receipt cosign half --as mate --task t --result r",
        "receipt verify whole",
        "delegation verify grant",
        "delegation attribute whole --delegations grant",
    ];
    for line in lines {
        sandbox.run(line).exits(0);
    }
    revoke_pilot(&sandbox);
    for line in lines {
        sandbox.run(line).exits(1).says("has revoked");
    }
    assert_eq!(sandbox.run("receipt history whole --as mate").json()["valid"], 0);
}

#[test]
fn a_thief_s_succession_is_disputed_and_inherits_nothing_even_if_the_thief_is_a_member() {
    let sandbox = with_registry();
    let (log, stolen) = (receipt(RARE, LEGENDARY, "2026-01-01"), "--old-key home/keys/pilot.key");
    let pilot = sandbox.read("pilot.persona.yaml");
    sandbox.write("outsider.yaml", &pilot);
    sandbox.write("member.yaml", pilot.replace("id: pilot", "id: mate"));
    for (file, seed) in [("outsider.yaml", COMMON), ("member.yaml", EPIC)] {
        sandbox
            .run(&format!("mint {file} --rekey {stolen} --key {}", sandbox.key_file(seed)))
            .exits(0);
    }
    revoke_pilot(&sandbox);
    for file in ["outsider.yaml", "member.yaml"] {
        sandbox.run(&format!("verify {file}")).exits(0).says("a thief may have signed");
        assert_eq!(
            piped(&sandbox, &log, &format!("receipt history - --self {file}")).json()["valid"],
            0
        );
    }
}

#[test]
fn a_listed_agent_is_served_and_keeps_its_roll() {
    let sandbox = with_registry();
    sandbox
        .run("registry add site pilot.persona.yaml --list-only")
        .exits(0)
        .says("no longer Mythical");
    sign(&sandbox);
    assert_eq!(read_json(&sandbox.path("site/index.json"))["slugs"], json!(["mate"]));
    assert_eq!(sandbox.run("tier pilot.persona.yaml --json").json()["tier"], "Rare");
    assert_eq!(sandbox.run("verify pilot.persona.yaml --json").json()["listedBy"], "harbour");
    sandbox.run("registry --offline").says("2 members").says("listed, not Mythical");
    sandbox.run("card --handle pilot -o a.png --width 240 --offline").exits(0).says("RARE");
    sandbox.minted("other.yaml", &crate::support::persona("pilot"), COMMON);
    sandbox.run("registry add site other.yaml --list-only").exits(1).says("already bound");
    sandbox.run("registry remove site pilot").exits(0);
    assert_eq!(sandbox.list("site/packs"), ["mate"]);
}

#[test]
fn the_library_heeds_an_index_that_it_is_given() {
    let sandbox = with_pilot();
    let mut verifier = Verifier::offline();
    for index in [revoking(RARE, 2), listing(1)] {
        publish(&sandbox, "site", &index, HARBOUR);
        let (index, signature) =
            (sandbox.bytes("site/index.json"), sandbox.bytes("site/index.json.sig"));
        verifier =
            verifier.with_registry("harbour", index, signature, &key(HARBOUR).did()).unwrap();
        let profile = verifier.verify(Persona::parse(sandbox.bytes("pilot.yaml")).unwrap());
        assert_eq!(
            (profile.is_revoked(), profile.tier(), profile.did()),
            (true, Tier::Ungraded, None)
        );
    }
    assert!(verifier.has_revoked(&key(RARE).did()) && !verifier.has_revoked(&key(EPIC).did()));
}

#[test]
fn a_full_list_of_revocations_takes_no_more_and_loses_no_member() {
    let sandbox = with_registry();
    let mut index = read_json(&sandbox.path("site/index.json"));
    index["revoked"] = vec![json!({ "did": did(STRANGER) }); 10_000].into();
    sandbox.write("site/index.json", index.to_string());
    sandbox.run(&format!("registry revoke site {}", did(RARE))).exits(2).says("10000 revoked keys");
    assert_eq!(read_json(&sandbox.path("site/index.json")), index);
}
