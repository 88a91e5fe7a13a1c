//! The verified cache, and rollbacks.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::{Value, json};

use super::support::{HARBOUR, listing, pilot_is, publish, signature, source, with_pilot};
use crate::support::server::{Reply, Server};
use crate::support::{Run, Sandbox};

/// A sandbox that has read version 2 of a registry once.
struct Reader {
    sandbox: Sandbox,
    server: Server,
    is_down: Arc<AtomicBool>,
    flag: String,
    /// The path of the cached index.
    cached: String,
}

impl Reader {
    fn new() -> Self {
        let (sandbox, is_down) = (with_pilot(), Arc::new(AtomicBool::new(false)));
        let (root, down) = (sandbox.path("site"), Arc::clone(&is_down));
        let server = Server::new(move |request| {
            if down.load(Ordering::SeqCst) { Reply::HangUp } else { Reply::file(&root, request) }
        });
        publish(&sandbox, "site", &listing(2), HARBOUR);
        let flag = source("harbour", &server.url);
        pilot_is(&sandbox, "Mythical", &flag);
        let cached =
            format!("home/registry-cache/{}/index", sandbox.list("home/registry-cache")[0]);
        Self { sandbox, server, is_down, flag, cached }
    }

    fn offline(&self) -> String {
        format!("{} --offline", self.flag)
    }

    fn store(&self, index: &Value, days_ago: i64) {
        let fetched = jiff::Timestamp::now().as_second() - days_ago * 86_400;
        let signature = signature(HARBOUR, index.to_string());
        let header = json!({ "format": 1, "fetchedAt": fetched, "signature": signature });
        self.sandbox.write(&self.cached, format!("{header}\n{index}"));
    }
}

#[test]
fn the_cache_serves_a_source_that_is_not_contacted_or_not_reachable() {
    let mut reader = Reader::new();
    assert_eq!(pilot_is(&reader.sandbox, "Mythical", &reader.offline()).stderr, "");
    reader.sandbox.set("OPENAGENT_OFFLINE", "1");
    pilot_is(&reader.sandbox, "Mythical", &reader.flag);
    assert_eq!(reader.server.requests().len(), 2);
    reader.sandbox.set("OPENAGENT_OFFLINE", "0");
    reader.is_down.store(true, Ordering::SeqCst);
    pilot_is(&reader.sandbox, "Mythical", &reader.flag).says("read from the cache");
    let status =
        &reader.sandbox.run(&format!("registry --json {}", reader.flag)).json()["sources"][1];
    assert_eq!((&status["cached"], &status["reachable"]), (&json!(true), &json!(false)));
}

#[test]
fn the_cache_never_covers_for_a_bad_answer() {
    let reader = Reader::new();
    reader.sandbox.edit("site/index.json", "{", "{ ");
    pilot_is(&reader.sandbox, "Rare", &reader.flag).says("does not match");
}

#[test]
fn the_cache_lasts_seven_days_or_until_the_index_expires() {
    let reader = Reader::new();
    for (days_ago, tier) in [(6, "Mythical"), (8, "Rare"), (-1, "Rare")] {
        reader.store(&listing(2), days_ago);
        pilot_is(&reader.sandbox, tier, &reader.offline());
    }
    let mut expired = listing(2);
    expired["expires"] = json!("2020-01-01T00:00:00Z");
    reader.store(&expired, 0);
    pilot_is(&reader.sandbox, "Rare", &reader.offline()).says("expired");
}

#[test]
fn yesterday_s_index_confers_nothing_from_the_server_or_the_cache() {
    let reader = Reader::new();
    publish(&reader.sandbox, "site", &json!({ "slugs": [], "version": 3 }), HARBOUR);
    pilot_is(&reader.sandbox, "Rare", &reader.flag).omits("warning: ");
    for old in [listing(2), json!({ "slugs": ["pilot"] })] {
        publish(&reader.sandbox, "site", &old, HARBOUR);
        pilot_is(&reader.sandbox, "Rare", &reader.flag).says("older than version 3");
        reader.store(&old, 0);
        pilot_is(&reader.sandbox, "Rare", &reader.offline()).says("rolled back");
    }
}

#[test]
fn without_versions_the_signing_time_tells_old_from_new() {
    let (sandbox, flag) = (with_pilot(), source("harbour", "site"));
    for (day, tier) in
        [("2026-06-24", "Mythical"), ("2026-06-23", "Rare"), ("2026-06-25", "Mythical")]
    {
        publish(&sandbox, "site", &json!({ "slugs": ["pilot"], "signedAt": day }), HARBOUR);
        pilot_is(&sandbox, tier, &flag);
    }
}

#[test]
fn a_corrupt_cache_confers_nothing_forgets_no_version_and_heals() {
    let reader = Reader::new();
    let (sandbox, whole) = (&reader.sandbox, reader.sandbox.read(&reader.cached));
    for damaged in
        ["", "\n", "\0\0\0", &whole[..40], &whole[..whole.len() - 1], &whole.replace(":2", ":9")]
    {
        sandbox.write(&reader.cached, damaged);
        pilot_is(sandbox, "Rare", &reader.offline()).says("the cached copy");
    }
    publish(sandbox, "site", &listing(1), HARBOUR);
    pilot_is(sandbox, "Rare", &reader.flag).says("rolled back");
    publish(sandbox, "site", &listing(2), HARBOUR);
    pilot_is(sandbox, "Mythical", &reader.flag);
    pilot_is(sandbox, "Mythical", &reader.offline());
}

#[test]
fn a_cache_that_cannot_be_written_is_a_warning() {
    let sandbox = with_pilot();
    sandbox.write("home/registry-cache", "a file, where a folder belongs");
    publish(&sandbox, "site", &listing(1), HARBOUR);
    pilot_is(&sandbox, "Mythical", &source("harbour", "site")).says("is not cached");
}

#[test]
fn racing_readers_never_lower_the_newest_version_seen() {
    let sandbox = with_pilot();
    // Each reader comes through a proxy of its own, which serves it another version of one source.
    let origin = Server::new(|_| Reply::status(404, ""));
    let flag = source("harbour", &origin.url);
    let read = |version: u64| {
        let index = listing(version).to_string();
        let proxy = Server::new(move |request| {
            Reply::ok(if request.path.ends_with(".sig") {
                signature(HARBOUR, &index)
            } else {
                index.clone()
            })
        });
        let mut command = sandbox.command(format!("tier pilot.yaml {flag}").split(' '));
        Run::of(command.env("HTTP_PROXY", proxy.url)).exits(0).omits("not cached")
    };
    std::thread::scope(|scope| {
        for version in [5, 8, 2, 7, 1, 6, 3, 4] {
            scope.spawn(move || read(version));
        }
    });
    read(7).says("RARE").says("older than version 8");
    read(8).says("MYTHICAL");
    pilot_is(&sandbox, "Mythical", &format!("{flag} --offline"));
    assert!(origin.requests().is_empty());
}
