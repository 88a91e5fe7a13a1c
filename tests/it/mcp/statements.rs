//! Handshakes and receipts between agents that each have a server.

use serde_json::json;

use super::Client;
use crate::support::{Sandbox, persona};

#[test]
fn only_a_server_with_a_persona_signs_and_any_server_checks() {
    let sandbox = Sandbox::new();
    for id in ["pilot", "mate"] {
        sandbox.write(&format!("{id}.persona.yaml"), persona(id));
        sandbox.run(&format!("mint {id}.persona.yaml")).exits(0);
    }
    sandbox.run("mcp desk --as nobody").exits(2);
    let [mut pilot, mut mate] =
        ["pilot", "mate"].map(|id| Client::with_flags(&sandbox, &["--as", id]));
    let mut reader = Client::start(&sandbox);
    let offered = reader.request("tools/list", json!({})).to_string();
    for tool in ["answer_handshake", "sign_receipt", "cosign_receipt"] {
        assert!(!offered.contains(tool));
        assert!(reader.request("tools/call", json!({ "name": tool }))["error"].is_object());
    }

    let nonce = reader.call("new_challenge", json!({}))["nonce"].clone();
    let answer = mate.call("answer_handshake", json!({ "nonce": nonce, "verifier": "desk" }));
    let mut check = json!({ "presentation": answer["presentation"], "signature": answer["signature"], "nonce": nonce, "verifier": "desk" });
    let live = reader.call("verify_handshake", check.clone());
    assert_eq!(live["persona"]["id"], "mate");
    check["verifier"] = json!("bank");
    reader.answer("verify_handshake", check, true);
    mate.answer("answer_handshake", json!({ "nonce": "{\"id\":\"mate\"}" }), true);

    let half = pilot.call("sign_receipt", json!({ "task": "t", "result": "r", "to": live["did"] }));
    let work = |signed: &serde_json::Value, result| json!({ "receipt": signed["receipt"], "task": "t", "result": result });
    reader.answer("verify_receipt", work(&half, "r"), true);
    mate.refuses("cosign_receipt", work(&half, "other"), "other-work");
    let whole = mate.call("cosign_receipt", work(&half, "r"));
    assert_eq!(reader.call("verify_receipt", work(&whole, "r"))["signers"][1], live["did"]);
}
