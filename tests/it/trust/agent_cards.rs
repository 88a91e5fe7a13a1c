//! Signed A2A AgentCards.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde_json::{Value, json};

use super::support::{
    HARBOUR, as_powershell_saves, did, pem, piped, publish, source, text, with_crew,
};
use crate::support::{EPIC, RARE, Run, Sandbox};

pub fn draft() -> Value {
    json!({
        "name": "Pilot",
        "description": "Brings ships in. Ærø, 港 and ⚓🚢.",
        "version": "1.2.0",
        "supportedInterfaces": [
            { "url": "https://harbour.example/a2a", "protocolBinding": "JSONRPC", "protocolVersion": "1.0" }
        ],
        "capabilities": { "streaming": false },
        "defaultInputModes": ["text/plain"],
        "defaultOutputModes": ["text/plain"],
        "skills": [{ "id": "sound", "name": "Sounding", "description": "Gives the depth.", "tags": ["tide"] }],
    })
}

/// The draft, with empty and default values in it.
pub fn untidy() -> Value {
    let mut card = draft();
    card["iconUrl"] = json!("");
    card["provider"] = json!({});
    card["securityRequirements"] = json!([]);
    card["skills"][0]["examples"] = json!(["", "How deep?"]);
    card["capabilities"]["extensions"] = json!([{
        "uri": "urn:tide", "required": false,
        "params": { "zero": 0, "off": false, "none": null, "list": [[], 1.5, 1e21], "é": 1, "😀": 2, "ｚ": 3 },
    }]);
    card
}

pub fn of_version_0_3() -> Value {
    let mut card = draft();
    card.as_object_mut().unwrap().remove("supportedInterfaces");
    card["url"] = json!("https://harbour.example/a2a");
    card["protocolVersion"] = json!("0.3.0");
    card["additionalInterfaces"] = json!([{ "url": "harbour.example:443", "transport": "GRPC" }]);
    card["supportsAuthenticatedExtendedCard"] = json!(true);
    card
}

fn export(sandbox: &Sandbox, card: &Value) -> Run {
    piped(sandbox, card.to_string(), "export pilot.persona.yaml --to a2a --card -")
}

pub fn signed(sandbox: &Sandbox, card: &Value) -> Value {
    export(sandbox, card).exits(0).json()
}

pub fn verify(sandbox: &Sandbox, card: &Value, flags: &str) -> Run {
    piped(sandbox, card.to_string(), &format!("verify - --json {flags}"))
}

#[test]
fn no_card_is_signed_past_what_a_reader_takes() {
    let sandbox = with_crew();
    // Other signatures are kept only on a card that signing leaves unchanged.
    let mut card = signed(&sandbox, &draft());
    let others = |count: usize| {
        let signature = |n| json!({ "protected": "e30", "signature": format!("A{n}") });
        (0..count).map(signature).collect::<Value>()
    };
    card["signatures"] = others(63);
    let full = signed(&sandbox, &card);
    assert_eq!(full["signatures"].as_array().unwrap().len(), 64);
    verify(&sandbox, &full, "").exits(0);
    verify(&sandbox, &full, "--strict").exits(1);
    card["signatures"] = others(64);
    export(&sandbox, &card).exits(2).says("64 signatures");
    for (room, part) in [(0, "the card"), (600, "the signed card")] {
        let mut card = draft();
        card["description"] = "a".repeat((1 << 20) - room).into();
        export(&sandbox, &card).exits(2).says(part).says("an AgentCard is 1 MiB");
    }
}

#[test]
fn a_signed_card_names_the_persona_and_holds_no_empty_value() {
    let sandbox = with_crew();
    let card = signed(&sandbox, &untidy());
    for empty in ["\"\"", "[]", "{}", "null", "\"required\""] {
        assert!(!card.to_string().contains(empty), "{empty} in {card}");
    }
    assert_eq!(
        card["capabilities"]["extensions"][1]["params"],
        json!({ "did": did(RARE), "id": "pilot" })
    );
    let header = URL_SAFE_NO_PAD.decode(text(&card["signatures"][0]["protected"])).unwrap();
    let header: Value = serde_json::from_slice(&header).unwrap();
    assert_eq!(header, json!({ "alg": "EdDSA", "typ": "JOSE", "kid": did(RARE) }));
    assert_eq!(signed(&sandbox, &card), card);

    sandbox.write("card.json", as_powershell_saves(&format!("{card:#}")));
    sandbox.run("verify card.json --strict").exits(0).says("VERIFIED").says(&did(RARE));
    sandbox.run("import card.json --out-dir in").exits(0).says("valid, by key dtwq7s");
}

#[test]
fn a_changed_card_fails_and_is_not_imported() {
    let sandbox = with_crew();
    let genuine = signed(&sandbox, &draft());
    let none = URL_SAFE_NO_PAD.encode(json!({ "alg": "none", "kid": did(RARE) }).to_string());
    for (pointer, forged) in [
        ("/supportedInterfaces/0/url", json!("https://elsewhere.example")),
        ("/capabilities/streaming", json!(null)),
        ("/capabilities/extensions/0/params/id", json!("mate")),
        ("/capabilities/extensions/0/params/did", json!(did(EPIC))),
        ("/capabilities/extensions", json!([])),
        ("/signatures/0", json!({ "protected": none, "signature": "" })),
        ("/signatures/0", json!(7)),
        ("/signatures", json!("signed")),
        ("/signatures", json!(vec![&genuine["signatures"][0]; 65])),
    ] {
        let mut card = genuine.clone();
        *card.pointer_mut(pointer).unwrap() = forged;
        assert_eq!(verify(&sandbox, &card, "").exits(1).json()["verdict"], "broken", "{pointer}");
        sandbox.write("card.json", card.to_string());
        sandbox.run("import card.json --out-dir in").exits(1);
    }
    assert_eq!(sandbox.list("in"), [""; 0]);
}

#[test]
fn what_is_added_afterwards_is_reported_and_not_imported() {
    let sandbox = with_crew();
    let mut card = signed(&sandbox, &draft());
    card["url"] = json!("https://elsewhere.example");
    card["skills"][0]["price"] = json!(5);
    card["securityRequirements"] = json!([{}]);
    card["signatures"][0]["header"] = json!({ "jku": "https://elsewhere.example" });
    let report = verify(&sandbox, &card, "").exits(1).json();
    assert_eq!(report["verdict"], "partly-verified");
    let uncovered = ["skills[0].price", "url", "securityRequirements[0]", "signatures[0].header"];
    let mut found: Vec<&str> = report["uncovered"].as_array().unwrap().iter().map(text).collect();
    found.retain(|path| !uncovered.contains(path));
    assert_eq!((found.len(), report["notChecked"].as_array().unwrap().len()), (0, 4), "{report}");
    sandbox.write("card.json", card.to_string());
    sandbox.run("import card.json --out-dir in").exits(0).says("does not cover");
    assert!(!sandbox.read("in/pilot.persona.yaml").contains("elsewhere"));
}

#[test]
fn an_unsigned_card_or_another_signer_s_proves_no_did() {
    let sandbox = with_crew();
    let mut card = signed(&sandbox, &draft());
    card["signatures"] = json!([]);
    assert_eq!(
        verify(&sandbox, &card, "").exits(1).omits(&did(RARE)).json()["verdict"],
        "unsigned"
    );
    let mut card = draft();
    let header = URL_SAFE_NO_PAD.encode(r#"{"alg":"ES256","kid":"key-1"}"#);
    card["signatures"] = json!([{ "protected": header, "signature": "AAAA" }]);
    assert_eq!(verify(&sandbox, &card, "").exits(1).json()["verdict"], "unconfirmed");
    export(&sandbox, &card).exits(0).says("left out 1 signature");
}

#[test]
fn an_old_card_s_endpoints_are_signed_and_a_requirement_is_never_dropped() {
    let sandbox = with_crew();
    let card = export(&sandbox, &of_version_0_3()).exits(0).says("does not cover").json();
    assert_eq!(card["supportedInterfaces"][0]["url"], card["url"]);
    assert_eq!(card["supportedInterfaces"][1]["protocolBinding"], "GRPC");
    let mut card = draft();
    card["securityRequirements"] = json!([{ "schemes": { "bearer": { "list": [] } } }]);
    let run = export(&sandbox, &card).exits(0).says("does not cover securityRequirements[0]");
    assert_eq!(run.json()["securityRequirements"], card["securityRequirements"]);
}

#[test]
fn a_card_that_the_sdks_would_read_otherwise_is_not_signed() {
    let sandbox = with_crew();
    let two_kinds = json!({ "a": { "mtlsSecurityScheme": {}, "apiKeySecurityScheme": {} } });
    for (name, value, fault) in [
        ("version", json!(1), "version has the wrong type"),
        ("capabilities", json!(["streaming"]), "capabilities has the wrong type"),
        ("icon_url", json!("https://harbour.example/a.png"), "must be spelt iconUrl"),
        ("securitySchemes", two_kinds, "only one kind"),
        ("security", json!([{ "bearer": [] }]), "A2A 0.3"),
        ("supportedInterfaces", json!([]), "no endpoint"),
    ] {
        let mut card = draft();
        card[name] = value;
        export(&sandbox, &card).exits(2).says(fault);
    }
    export(&sandbox, &json!([])).exits(2).says("not an A2A AgentCard");
}

#[test]
fn only_the_key_of_a_verified_unrevoked_persona_signs() {
    let mut sandbox = with_crew();
    let card = signed(&sandbox, &draft());
    sandbox.write("draft.json", draft().to_string());
    let line = "export pilot.persona.yaml --to a2a --card draft.json";
    sandbox.run(&format!("{line} -o draft.json")).exits(2).says("also an input");
    sandbox.set("OPENAGENT_HOME", "elsewhere");
    sandbox.run(line).exits(2).says(&did(RARE));
    piped(&sandbox, pem(EPIC), &format!("{line} --key -")).exits(2).says("another key");
    sandbox.set("OPENAGENT_KEYS", pem(RARE));
    assert_eq!(sandbox.run(line).exits(0).json(), card);

    publish(&sandbox, "site", &json!({ "slugs": [], "revoked": [{ "did": did(RARE) }] }), HARBOUR);
    let harbour = source("harbour", "site");
    assert_eq!(verify(&sandbox, &card, &harbour).exits(1).json()["verdict"], "revoked");
    sandbox.run(&format!("{line} {harbour}")).exits(1).says("has revoked");
    sandbox.edit("pilot.persona.yaml", "Lock keeper", "Treasurer");
    sandbox.run(line).exits(1);
}
