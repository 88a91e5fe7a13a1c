//! AgentCards against the two official SDKs, which `.ci/install-a2a` installs.

use serde_json::{Value, json};

use super::agent_cards::{draft, of_version_0_3, signed, untidy, verify};
use super::support::{did, with_crew};
use crate::support::{RARE, Run, Sandbox, repository};

#[derive(Clone, Copy, Debug)]
enum Sdk {
    Python,
    JavaScript,
}

impl Sdk {
    fn run(self, sandbox: &Sandbox, action: &str, card: &Value) -> String {
        let (program, script) = match self {
            Self::Python => (repository("target/a2a/python/bin/python"), "tests/a2a/sdk.py"),
            Self::JavaScript => ("node".into(), "tests/a2a/sdk.js"),
        };
        sandbox.write("card.json", card.to_string());
        let mut command = sandbox.inside(program.to_str().unwrap(), [repository(script)]);
        Run::of(command.args([action, "card.json", "home/keys/pilot.key", &did(RARE)]))
            .exits(0)
            .stdout
    }
}

/// Every field of version 1.0, so that one which we failed to sign would show.
fn complete() -> Value {
    let (mut card, url) = (draft(), "https://harbour.example/x");
    let needs = json!([{ "schemes": { "code": { "list": ["read"] } } }]);
    let flow = |kind: &str, mut fields: Value| {
        (fields["refreshUrl"], fields["scopes"]) = (json!(url), json!({ "read": "Reads" }));
        json!({ "oauth2SecurityScheme": { "description": "d", "oauth2MetadataUrl": url, "flows": { kind: fields } } })
    };
    card["supportedInterfaces"][0]["tenant"] = json!("north");
    card["provider"] = json!({ "organization": "Harbour", "url": url });
    (card["documentationUrl"], card["iconUrl"]) = (json!(url), json!(url));
    card["capabilities"] = json!({
        "streaming": true, "pushNotifications": false, "extendedAgentCard": false,
        "extensions": [{ "uri": "urn:tide", "description": "d", "required": true, "params": { "a": [1] } }],
    });
    card["securitySchemes"] = json!({
        "key": { "apiKeySecurityScheme": { "description": "d", "location": "header", "name": "X-Key" } },
        "http": { "httpAuthSecurityScheme": { "description": "d", "scheme": "Bearer", "bearerFormat": "JWT" } },
        "oidc": { "openIdConnectSecurityScheme": { "description": "d", "openIdConnectUrl": url } },
        "mtls": { "mtlsSecurityScheme": { "description": "d" } },
        "code": flow("authorizationCode", json!({ "authorizationUrl": url, "tokenUrl": url, "pkceRequired": true })),
        "client": flow("clientCredentials", json!({ "tokenUrl": url })),
        "implicit": flow("implicit", json!({ "authorizationUrl": url })),
        "password": flow("password", json!({ "tokenUrl": url })),
        "device": flow("deviceCode", json!({ "deviceAuthorizationUrl": url, "tokenUrl": url })),
    });
    for name in ["examples", "inputModes", "outputModes"] {
        card["skills"][0][name] = json!(["text/plain"]);
    }
    (card["securityRequirements"], card["skills"][0]["securityRequirements"]) =
        (needs.clone(), needs);
    card
}

/// With an unknown field, and security settings that hold only empty values.
fn partly_covered() -> Value {
    let mut card = draft();
    card["x-berth"] = json!(4);
    card["securitySchemes"] = json!({ "mtls": { "mtlsSecurityScheme": {} } });
    card["securityRequirements"] = json!([{ "schemes": { "mtls": { "list": [] } } }]);
    card
}

fn agrees_in_both_directions(sdk: Sdk) {
    let mut sandbox = with_crew();
    sandbox.set("OPENAGENT_OFFLINE", "1");
    for card in [complete(), untidy(), partly_covered(), of_version_0_3()] {
        assert_eq!(sdk.run(&sandbox, "verify", &signed(&sandbox, &card)), "accepted\n", "{card}");
    }
    let mut card = signed(&sandbox, &complete());
    verify(&sandbox, &card, "--strict").exits(0);
    card["x-added"] = json!(true);
    assert_eq!(sdk.run(&sandbox, "verify", &card), "accepted\n");
    assert_eq!(
        verify(&sandbox, &card, "--strict").exits(1).json()["uncovered"],
        json!(["x-added"])
    );
    card["name"] = json!("Mate");
    assert_eq!(sdk.run(&sandbox, "verify", &card), "rejected\n");

    for card in [complete(), untidy(), partly_covered()] {
        let theirs = sdk.run(&sandbox, "sign", &card);
        sandbox.write("theirs.json", &theirs);
        let report = sandbox.run("verify theirs.json --json").json();
        let verdict = if report["uncovered"] == json!([]) { "verified" } else { "partly-verified" };
        assert_eq!([&report["did"], &report["verdict"]], [&json!(did(RARE)), &json!(verdict)]);
        sandbox.run("import theirs.json --out-dir in --json").exits(0).says("valid, by key dtwq7s");
        sandbox.write("theirs.json", theirs.replace("Sounding", "Dredging"));
        sandbox.run("verify theirs.json").exits(1).says("BROKEN");
    }
}

#[test]
#[ignore = "needs .ci/install-a2a"]
fn the_python_sdk_agrees_in_both_directions() {
    agrees_in_both_directions(Sdk::Python);
}

#[test]
#[ignore = "needs .ci/install-a2a"]
fn the_javascript_sdk_agrees_in_both_directions() {
    agrees_in_both_directions(Sdk::JavaScript);
}
