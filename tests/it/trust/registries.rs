//! Who is Mythical, where sources come from, and servers that misbehave.

use serde_json::json;

use super::support::{
    HARBOUR, STRANGER, did, listing, pilot_is, publish, signature, source, with_pilot,
};
use crate::support::server::{Reply, Server};
use crate::support::{COMMON, RARE, Run, Sandbox, persona, repository};

#[test]
fn a_slug_is_mythical_only_for_its_key_and_only_while_it_verifies() {
    let packs = json!({ "slugs": ["pilot"], "packs": [{ "slug": "pilot", "did": did(RARE) }] });
    for index in [listing(1), packs] {
        let (sandbox, flag) = (with_pilot(), source("harbour", "site"));
        publish(&sandbox, "site", &index, HARBOUR);
        let found = pilot_is(&sandbox, "Mythical", &flag).json();
        assert_eq!((&found["registry"], &found["byNameOnly"]), (&json!("harbour"), &json!(false)));
        pilot_is(&sandbox, "Rare", &format!("{flag} --no-registry"));
        sandbox.edit("pilot.yaml", "Lock keeper", "Admiral");
        pilot_is(&sandbox, "Ungraded", &flag);
        sandbox.write("pilot.yaml", persona("pilot"));
        pilot_is(&sandbox, "Ungraded", &flag);
        sandbox.minted("pilot.yaml", &persona("pilot"), COMMON);
        pilot_is(&sandbox, "Common", &flag);
    }
}

#[test]
fn the_bundled_snapshot_confers_by_key() {
    let sandbox = Sandbox::new();
    let tier = |flags: &[&str]| {
        Run::of(sandbox.command(["tier"]).args(flags).arg(repository("examples/nova.persona.yaml")))
    };
    tier(&[]).says("MYTHICAL").says("'openagent'");
    tier(&["--no-registry"]).exits(0).omits("MYTHICAL");
    sandbox.minted("pilot.yaml", &persona("nova"), RARE);
    pilot_is(&sandbox, "Rare", "");
}

#[test]
fn a_listing_without_a_did_says_so_and_packs_confer_nothing() {
    let (sandbox, flag) = (with_pilot(), source("harbour", "site"));
    publish(&sandbox, "site", &json!({ "slugs": ["pilot"] }), HARBOUR);
    pilot_is(&sandbox, "Mythical", &flag).says("by name only");
    pilot_is(&sandbox, "Rare", &format!("{flag},requireKeys=true"));
    publish(
        &sandbox,
        "site",
        &json!({ "packs": [{ "slug": "pilot", "did": did(RARE) }] }),
        HARBOUR,
    );
    pilot_is(&sandbox, "Rare", &flag);
}

#[test]
fn for_one_name_the_flag_beats_the_environment_which_beats_the_file() {
    let mut sandbox = with_pilot();
    publish(&sandbox, "yes", &listing(1), HARBOUR);
    publish(&sandbox, "no", &json!({ "slugs": [] }), HARBOUR);
    sandbox.write("harbour.pub", did(HARBOUR));
    let entry = |name: &str, url: &str| json!({ "//": "a note", "name": name, "url": url, "publicKeyPath": "~/harbour.pub" });
    sandbox.write(
        "home/registries.json",
        json!({ "registries": [entry("harbour", "~/yes")] }).to_string(),
    );
    pilot_is(&sandbox, "Mythical", "");
    sandbox.set("OPENAGENT_REGISTRIES", json!([entry("quay", "no")]).to_string());
    pilot_is(&sandbox, "Mythical", "");
    sandbox.write("more.json", json!({ "registries": [entry("harbour", "no")] }).to_string());
    sandbox.set("OPENAGENT_REGISTRIES", "more.json");
    pilot_is(&sandbox, "Rare", "");
    pilot_is(&sandbox, "Mythical", "--registry name=harbour,url=yes/index.json,key=@harbour.pub");
    std::fs::rename(sandbox.path("yes/index.json.sig"), sandbox.path("apart.sig")).unwrap();
    pilot_is(&sandbox, "Mythical", &format!("{},sig=apart.sig", source("harbour", "yes")));
}

#[test]
fn a_source_that_is_configured_wrongly_is_an_error() {
    let sandbox = with_pilot();
    for (flag, cause) in [
        ("--registry name=a,url=site,key=@absent.pub".to_owned(), "absent.pub"),
        ("--registry name=a,url=site,key=@seed-3.key".to_owned(), "a private key"),
        ("--registry name=a,url=site".to_owned(), "no public key"),
        (source("a", "site") + ",colour=red", "unknown option 'colour'"),
        (source("a", "site") + ",requireKeys=yes", "true or false"),
        (source("a", "ftp://a.example/"), "neither"),
        (source("5dive", "site"), "built-in"),
        (source("OpenAgent", "site"), "built-in"),
    ] {
        sandbox.run(&format!("tier pilot.yaml {flag}")).exits(2).says(cause);
    }
    let misspelt =
        json!([{ "name": "a", "url": "site", "publicKey": did(HARBOUR), "require_keys": true }]);
    for (config, cause) in [
        ("{\"registries\": [", "not valid JSON"),
        ("{\"sources\": []}", "expected"),
        (&misspelt.to_string(), "requireKeys"),
    ] {
        sandbox.write("home/registries.json", config);
        sandbox.run("tier pilot.yaml").exits(2).says("registries.json").says(cause);
    }
}

#[test]
fn each_misbehaving_server_confers_nothing_says_why_and_spoils_no_other() {
    let sandbox = with_pilot();
    sandbox.minted("mate.yaml", &persona("mate"), COMMON);
    let good = listing(2).to_string();
    let signed_by = |seed: u8, index: &str| (Reply::ok(index), Reply::ok(signature(seed, index)));
    let both = |reply: Reply| (reply.clone(), reply);
    let with_index = |index: Reply| (index, Reply::ok(signature(HARBOUR, &good)));
    let cases = [
        ("unsigned", "is unsigned", (Reply::ok(&*good), Reply::status(404, ""))),
        ("tampered", "does not match", with_index(Reply::ok(format!("{good} ")))),
        ("wrong-key", "does not match", signed_by(9, &good)),
        ("other-source", "does not match", signed_by(STRANGER, &good)),
        ("torn-signature", "signature is malformed", (Reply::ok(&*good), Reply::ok("AAAA"))),
        ("malformed", "index is malformed", signed_by(HARBOUR, r#"{"slugs":"pilot"}"#)),
        ("expired", "expired", signed_by(HARBOUR, r#"{"slugs":["pilot"],"expires":"2020-01-01"}"#)),
        ("oversized", "32 MiB", with_index(Reply::ok(vec![b' '; (32 << 20) + 1]))),
        ("endless", "32 MiB", with_index(Reply::Endless)),
        ("stalled", "timed out", with_index(Reply::Stall)),
        ("stalled-signature", "timed out", (Reply::ok(&*good), Reply::Stall)),
        ("hung-up", "cannot reach", both(Reply::HangUp)),
        ("loop", "redirects more than 5 times", both(Reply::redirect("/index.json"))),
        ("absent", "HTTP 404", both(Reply::status(404, ""))),
        ("broken", "HTTP 500", both(Reply::status(500, &*good))),
        ("html", "HTML page", both(Reply::ok("<!doctype html><p>Sign in"))),
    ];
    let mut flags = String::new();
    for (name, _, (index, signature)) in cases.clone() {
        let server = Server::new(move |request| {
            if request.path.ends_with(".sig") { &signature } else { &index }.clone()
        });
        flags += &(source(name, &server.url) + " ");
    }
    let host = Server::serving(sandbox.path(""));
    flags += &source("rolled-back", &format!("{}/old/", host.url));
    publish(&sandbox, "old", &listing(2), HARBOUR);
    pilot_is(&sandbox, "Mythical", &source("rolled-back", &format!("{}/old/", host.url)));
    publish(&sandbox, "old", &listing(1), HARBOUR);
    publish(&sandbox, "quay", &json!({ "slugs": ["mate"] }), STRANGER);
    flags += &format!(" --registry name=quay,url={}/quay/,key={}", host.url, did(STRANGER));
    flags += &format!(" {}", source("dripping", &dripping_server()));

    let run = sandbox.run(&format!("tier pilot.yaml mate.yaml --json {flags}")).exits(0);
    assert_eq!(
        (&run.json()[0]["tier"], &run.json()[1]["tier"]),
        (&json!("Rare"), &json!("Mythical"))
    );
    let reasons = cases.iter().map(|(name, reason, _)| (*name, *reason));
    for (name, reason) in reasons.chain([("rolled-back", "rolled back"), ("dripping", "timed out")])
    {
        let line =
            run.stderr.lines().find(|line| line.contains(&format!("'{name}' confers nothing")));
        assert!(line.is_some_and(|line| line.contains(reason)), "{name}\n{}", run.stderr);
    }
}

/// Never silent for long, so only a deadline on the whole transfer ends it.
fn dripping_server() -> String {
    use std::io::{Read, Write};
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let drip = |mut stream: std::net::TcpStream| -> std::io::Result<()> {
        let _request = stream.read(&mut [0; 4096])?;
        stream.write_all(b"HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n")?;
        (0..200).try_for_each(|_| {
            std::thread::sleep(std::time::Duration::from_millis(200));
            stream.write_all(b" ")
        })
    };
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            std::thread::spawn(move || drip(stream));
        }
    });
    url
}
