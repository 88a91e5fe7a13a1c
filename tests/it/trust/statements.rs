//! Handshakes, receipts, delegations, friendly ids and URIs.

use serde_json::{Value, json};

use super::support::{HARBOUR, listing, publish, source};
use super::support::{assert_as_recorded, did, each, home_of, recorded, seed_of, text, with_pilot};
use crate::support::{RARE, Run, Sandbox, key, persona};

/// Runs a command with a flag for each of `options` that is text.
fn run_with(sandbox: &Sandbox, line: &str, options: &[(&str, &Value)]) -> Run {
    let flags =
        options.iter().filter_map(|(name, value)| Some(format!("--{name}={}", value.as_str()?)));
    Run::of(sandbox.command(line.split(' ')).args(flags))
}

#[test]
fn handshakes_are_as_recorded() {
    for vector in each(&recorded("statements.json")["handshake"]) {
        let (sandbox, shown) = (home_of(seed_of(&vector["seed_hex"])), &vector["presentation"]);
        let options = [("handle", &shown["handle"]), ("url", &shown["cardUrl"])];
        assert_eq!(&run_with(&sandbox, "handshake present", &options).json(), shown);
        let response = sandbox.run(&format!("handshake respond {}", vector["nonce"])).json();
        assert_eq!(response["signature"], vector["signature"]);
        sandbox.write("p.json", shown.to_string());
        let verify = |nonce: &Value| {
            let options = [("nonce", nonce), ("signature", &vector["signature"])];
            run_with(&sandbox, "handshake verify --presentation p.json", &options)
        };
        assert_as_recorded(&vector["result"], &verify(&vector["nonce"]).exits(0).json());
        verify(&sandbox.run("handshake challenge").json()["nonce"]).exits(1);
        sandbox.edit("p.json", text(&shown["did"]), &did(9));
        verify(&vector["nonce"]).exits(1).says("does not derive");
    }
}

#[test]
fn receipts_are_as_recorded() {
    for vector in each(&recorded("statements.json")["receipts"]) {
        let body = &vector["cosigned"]["receipt"];
        let options = [
            ("task", &vector["task_text"]),
            ("result", &vector["result_text"]),
            ("to", &body["to"]),
            ("at", &body["at"]),
            ("title", &body["title"]),
        ];
        let half = run_with(&home_of(seed_of(&vector["from_seed_hex"])), "receipt sign", &options);
        let peer = home_of(seed_of(&vector["to_seed_hex"]));
        peer.write("half.json", half.exits(0).stdout);
        let whole = run_with(&peer, "receipt cosign half.json", &options[..2]).exits(0);
        assert_eq!(whole.json(), vector["cosigned"]);
        peer.write("whole.json", whole.stdout);
        assert_as_recorded(
            &vector["result"],
            &peer.run("receipt verify whole.json").exits(0).json(),
        );
        assert_eq!(
            run_with(&peer, "receipt cosign whole.json", &options[..2]).json(),
            vector["cosigned"]
        );
    }
}

#[test]
fn delegations_and_revocations_are_as_recorded() {
    let vectors = recorded("statements.json");
    for (group, line) in [("delegations", "delegation mint"), ("revocations", "delegation revoke")]
    {
        for vector in each(&vectors[group]) {
            let (sandbox, said) =
                (home_of(seed_of(&vector["signer_seed_hex"])), &vector["statement"]);
            let options = [
                ("leaf", &said["leaf"]),
                ("role", &said["role"]),
                ("at", &said["revoked_at"]),
                ("not-before", &said["not_before"]),
                ("not-after", &said["not_after"]),
            ];
            sandbox.write("s.json", said.to_string());
            let (made, checked) =
                (run_with(&sandbox, line, &options), sandbox.run("delegation verify s.json"));
            // The Node tool writes and accepts a time that no one can read.
            if vector["name"] == "unparseable_time" {
                made.exits(2).says("'yesterday' is not a time");
                checked.exits(1).says("is not a time");
            } else {
                assert_eq!(&made.exits(0).json(), said);
                assert_as_recorded(&vector["result"], &checked.exits(0).json());
            }
        }
    }
}

#[test]
fn attribution_is_as_recorded_and_an_unreadable_time_fails_closed() {
    let (vectors, sandbox) = (recorded("statements.json"), Sandbox::new());
    for vector in each(&vectors["attribution"]) {
        let named = |group: &str| -> Vec<&Value> {
            let is_named =
                |known: &&Value| vector[group].as_array().unwrap().contains(&known["name"]);
            each(&vectors[group]).iter().filter(is_named).map(|known| &known["statement"]).collect()
        };
        sandbox.write("r.json", vector["cosigned"].to_string());
        sandbox.write("d.json", json!(named("delegations")).to_string());
        sandbox.write(
            "v.jsonl",
            named("revocations").iter().map(|s| format!("{s}\n")).collect::<String>(),
        );
        let run =
            sandbox.run("delegation attribute r.json --delegations d.json --revocations v.jsonl");
        match text(&vector["name"]) {
            "unparseable-time" => drop(run.exits(1).says("'soon' is not a time")),
            "revocation-time-unparseable" => {
                assert_eq!(
                    run.says("is not a time").json()["attribution"][did(RARE)]["anchored"],
                    false
                );
            }
            _ => assert_as_recorded(&vector["result"], &run.exits(0).json()),
        }
    }
}

#[test]
fn friendly_ids_and_uris_are_as_recorded() {
    let (vectors, sandbox) = (recorded("statements.json"), Sandbox::new());
    let (composed, own) = (&vectors["friendly_id"]["composed"], did(RARE));
    let found =
        run_with(&sandbox, &format!("id {own} --json"), &[("handle", &composed["handle"])]).json();
    assert_eq!(
        (&found["display"], &found["urlSafe"]),
        (&composed["display"], &composed["urlSafe"])
    );
    for vector in each(&vectors["friendly_id"]["checks"]) {
        let options = [("handle", &vector["handle"]), ("check", &vector["claim"])];
        run_with(&sandbox, &format!("id {own}"), &options).exits(i32::from(vector["ok"] != true));
    }
    for vector in each(&vectors["uris"]) {
        let name = vector.get("name").unwrap_or(&json!("")).to_string();
        let links = vector.get("url").map(|url| format!("links: {{ profile: {url} }}\n"));
        let source = persona("reed").replace("Reed", &name) + &links.unwrap_or_default();
        sandbox.write(
            "p.yaml",
            openagent::Persona::parse(source).unwrap().mint(&key(RARE)).unwrap().to_bytes(),
        );
        let found = sandbox.run("address p.yaml --json").json();
        assert_eq!(
            (&found["uri"], &found["short"]),
            (&vector["uri"], &vectors["friendly_id"]["short_did"])
        );
        assert_eq!(
            Run::of(&mut sandbox.command(["address", text(&vector["uri"])])).stdout.trim(),
            own
        );
    }
}

#[test]
fn bad_arguments_are_refused_before_a_key_is_made() {
    let (sandbox, peer) = (Sandbox::new(), did(4));
    for (line, cause) in [
        ("handshake respond '{\"v\":1}'".to_owned(), "a nonce is 32 bytes"),
        (format!("delegation revoke --leaf {peer} --at yesterday"), "is not a time"),
        (
            format!("delegation mint --leaf {peer} --not-before 2027-01-02 --not-after 2027-01-01"),
            "later than",
        ),
        (format!("receipt sign --task a --result b --to {peer} --at soon"), "is not a time"),
        ("receipt sign --task a --result b --to pilot".to_owned(), "not an ed25519"),
    ] {
        sandbox.run(&line).exits(2).says(cause);
    }
    assert!(!sandbox.path("home").exists());
}

#[test]
fn only_a_party_cosigns_and_only_what_verifies() {
    let half =
        home_of(3).run(&format!("receipt sign --task a --result b --title Bay --to {}", did(4)));
    let (peer, stranger) = (home_of(4), home_of(6));
    stranger.write("r.json", &half.stdout);
    stranger.run("receipt cosign r.json --task a --result b").exits(1).says("not a party");
    peer.write("r.json", half.stdout.replace("Bay", "Ocean"));
    peer.run("receipt cosign r.json --task a --result b").exits(1).says("does not match");
    peer.run(&format!("receipt sign --task a --result b --to {}", did(4)))
        .exits(2)
        .says("different");
    for (copies, cause) in [(2, "not signed by"), (65, "the limit for a receipt is 64")] {
        let mut padded = half.json();
        padded["sigs"] = json!(vec![half.json()["sigs"][0].clone(); copies]);
        peer.write("r.json", padded.to_string());
        peer.run("receipt verify r.json").exits(1).says(cause);
    }
}

#[test]
fn a_history_reads_receipts_as_they_were_printed() {
    let (owner, peer) = (home_of(3), home_of(4));
    let receipts = ["a", "b"].map(|task| {
        peer.write(
            "r.json",
            owner.run(&format!("receipt sign --task {task} --result x --to {}", did(4))).stdout,
        );
        peer.run(&format!("receipt cosign r.json --task {task} --result x")).stdout
    });
    owner.write("log", receipts.concat());
    assert_eq!(owner.run("receipt history log").json()["valid"], 2);
    assert_eq!(owner.run(&format!("receipt history log --self {}", did(6))).json()["valid"], 0);
    owner.write("log", format!("{0}{1}\n{2}{0}", receipts[0], &receipts[1][..99], receipts[1]));
    let expected = json!({ "total": 4, "valid": 2, "counterparties": [did(4)], "bad": ["parse", "duplicate"] });
    assert_eq!(owner.run("receipt history log").json(), expected);
}

#[test]
fn as_picks_a_persona_s_key() {
    let sandbox = with_pilot();
    sandbox.write("a.yaml", persona("a"));
    sandbox.write("b.yaml", persona("b"));
    let minted = sandbox.run("mint a.yaml b.yaml --json").json();
    sandbox.run("handshake present").exits(2).says("several agents").says("--as");
    assert_eq!(sandbox.run("handshake present --as b").json()["did"], minted[1]["did"]);
    sandbox.run("handshake present --as pilot").exits(2).says("no key for 'pilot'");
    let rekeyed = sandbox.run("mint b.yaml --rekey --json").json();
    assert_eq!(sandbox.run("handshake present --as b").json()["did"], rekeyed["did"]);
    for key in [&minted[1], &rekeyed] {
        let run = sandbox.run(&format!("handshake present --as b.{}", text(&key["fingerprint"])));
        assert_eq!(run.json()["did"], key["did"]);
    }
}

#[test]
fn a_lone_agent_speaks_with_no_flag_and_never_with_a_key_that_it_gave_up() {
    // An earlier release gave the first persona the home's key.
    let sandbox = home_of(RARE);
    sandbox.write("a.yaml", persona("a"));
    for flags in [format!("--as {}", did(RARE)), "--rekey".to_owned()] {
        let own =
            sandbox.run(&format!("mint a.yaml {flags} --json")).exits(0).json()["did"].clone();
        for line in [
            "handshake present".to_owned(),
            format!("receipt sign --task a --result b --to {}", did(4)),
            format!("delegation revoke --leaf {}", did(4)),
        ] {
            sandbox.run(&line).exits(0).says(text(&own)).omits("warning");
        }
    }
}

#[test]
fn a_handle_is_only_a_claim_until_a_registry_lists_it_with_the_key() {
    for (seed, listed_by) in [(RARE, json!("harbour")), (4, json!(null))] {
        let sandbox = home_of(seed);
        publish(&sandbox, "site", &listing(1), HARBOUR);
        sandbox.write("hello", sandbox.run("handshake present --handle pilot").exits(0).stdout);
        let nonce = sandbox.run("handshake challenge").json()["nonce"].clone();
        let signature = &sandbox.run(&format!("handshake respond {nonce}")).json()["signature"];
        let line = format!(
            "handshake verify --presentation hello --nonce {nonce} --signature {signature}"
        );
        let answer = sandbox.run(&format!("{line} {}", source("harbour", "site"))).exits(0).json();
        assert_eq!([&answer["claimedHandle"], &answer["listedBy"]], [&json!("pilot"), &listed_by]);
        assert_eq!(text(&answer["reason"]).contains("only its claim"), listed_by.is_null());
    }
}

#[test]
fn neither_byte_order_marks_nor_many_cut_records_cost_a_history_a_receipt() {
    let sandbox = Sandbox::new();
    let [first, second] = ["2026-01-01", "2026-01-02"].map(|at| super::support::receipt(3, 7, at));
    let half_a_letter = b"{\"receipt\":{\"title\":\"\xc3\n";
    for (log, total) in [
        (format!("\u{feff}{first}\u{feff}{second}").into_bytes(), 2),
        (format!("{first}{}{second}", "{\"receipt\":{\"v\n".repeat(60)).into_bytes(), 62),
        ([first.as_bytes(), half_a_letter, second.as_bytes()].concat(), 3),
    ] {
        sandbox.write("log", log);
        let history = sandbox.run(&format!("receipt history log --self {}", did(3))).json();
        assert!(history["total"] == total && history["valid"] == 2, "{history}");
    }
}
