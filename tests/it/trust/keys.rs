//! The keystore, key files and dids.

use std::collections::HashSet;

use multibase::Base;
use openagent::{Did, SecretKey};

use super::support::{did, each, race, text, with_pilot};
use crate::support::{RARE, Sandbox, persona};

fn stored_dids(sandbox: &Sandbox) -> HashSet<String> {
    let keys = sandbox.run("keys --json").exits(0).json();
    each(&keys).iter().map(|key| text(&key["did"]).to_owned()).collect()
}

#[test]
fn a_fleet_has_a_did_each_and_none_is_the_home_s() {
    let sandbox = Sandbox::new();
    for i in 10..30 {
        sandbox.write(&format!("cast/{i}.persona.yaml"), persona(&format!("p{i}")));
    }
    let minted = sandbox.run("mint cast --json").exits(0).json();
    let dids: HashSet<String> = each(&minted).iter().map(|one| text(&one["did"]).into()).collect();
    assert_eq!(dids.len(), 20);
    assert_eq!(stored_dids(&sandbox), dids);
    assert!(!sandbox.path("home/agent.key").exists());
}

#[test]
fn racing_first_mints_all_leave_their_keys_on_disk() {
    for verb in ["mint", "sign"] {
        let sandbox = Sandbox::new();
        (0..8).for_each(|i| sandbox.write(&format!("{i}.yaml"), persona(&format!("p{i}"))));
        let runs = race(&sandbox, (0..8).map(|i| format!("{verb} {i}.yaml --json")));
        let dids: HashSet<String> =
            runs.into_iter().map(|run| text(&run.exits(0).json()["did"]).into()).collect();
        assert_eq!(dids.len(), 8);
        assert_eq!(stored_dids(&sandbox), dids);
    }
}

#[test]
fn racing_mints_of_one_file_agree() {
    let sandbox = Sandbox::new();
    sandbox.write("p.yaml", persona("reed"));
    let runs = race(&sandbox, vec!["mint p.yaml --json".to_owned(); 8]);
    let signer =
        sandbox.run("verify p.yaml --require-signed --json").exits(0).json()["did"].clone();
    runs.into_iter().for_each(|run| assert_eq!(run.exits(0).json()["did"], signer));
    assert_eq!(stored_dids(&sandbox).len(), 1);
}

#[test]
fn a_key_is_never_overwritten() {
    let sandbox = with_pilot();
    let runs = race(&sandbox, vec!["keygen -o a --json".to_owned(); 6]);
    let made: Vec<_> = runs.iter().filter(|run| run.code == Some(0)).collect();
    assert_eq!(made.len(), 1);
    for line in [
        "keygen -o a",
        "mint pilot.yaml -o a.key",
        "org init --url https://a.example --name A --key seed-3.key -o a.key",
        "org attest pilot.yaml --url https://a.example --key seed-3.key -o a.key",
    ] {
        sandbox.run(line).exits(2).says("a.key");
    }
    assert_eq!(
        SecretKey::load(sandbox.path("a.key")).unwrap().did().as_str(),
        made[0].json()["did"]
    );
    assert_eq!(sandbox.run("address a.pub --json").json()["did"], made[0].json()["did"]);
}

#[test]
fn a_damaged_key_is_reported_and_never_replaced() {
    let sandbox = Sandbox::new();
    sandbox.write("home/keys/reed.key", "torn");
    sandbox.write("p.yaml", persona("reed"));
    sandbox.run("mint p.yaml").exits(2).says("reed.key").says("unreadable");
    sandbox.run("keys").exits(2).says("unreadable");
    assert_eq!(sandbox.read("home/keys/reed.key"), "torn");
}

#[test]
fn a_renamed_or_rekeyed_persona_finds_its_key() {
    let sandbox = Sandbox::new();
    sandbox.write("p.yaml", persona("reed"));
    sandbox.run("mint p.yaml").exits(0);
    let rekeyed = sandbox.run("mint p.yaml --rekey --json").json();
    sandbox.edit("p.yaml", "id: reed", "id: rush");
    assert_eq!(sandbox.run("mint p.yaml --json").exits(0).json()["did"], rekeyed["did"]);
    assert_eq!(stored_dids(&sandbox).len(), 2);
}

#[cfg(unix)]
#[test]
fn only_the_owner_can_read_a_key() {
    use std::os::unix::fs::PermissionsExt;
    let sandbox = Sandbox::new();
    sandbox.write("p.yaml", persona("reed"));
    sandbox.run("handshake present").exits(0);
    sandbox.run("mint p.yaml").exits(0);
    sandbox.run("keygen -o a").exits(0);
    for name in ["a.key", "home/agent.key", "home/keys/reed.key", "home/keys"] {
        assert_eq!(
            sandbox.path(name).metadata().unwrap().permissions().mode() & 0o077,
            0,
            "{name}"
        );
    }
}

#[test]
fn a_key_file_reads_the_same_however_it_was_saved() {
    let sandbox = with_pilot();
    let pem = sandbox.read("seed-3.key");
    let utf16 = format!("\u{feff}{pem}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [format!("\n  {}\r\n", pem.replace('\n', "\r\n")).into_bytes(), utf16] {
        sandbox.write("saved.key", bytes);
        assert_eq!(SecretKey::load(sandbox.path("saved.key")).unwrap().did().as_str(), did(RARE));
    }
}

#[test]
fn the_wrong_half_of_a_pair_is_refused_by_name_and_not_shown() {
    let sandbox = with_pilot();
    sandbox.run("keygen -o a").exits(0);
    sandbox.run("mint pilot.yaml --key a.pub").exits(2).says("it is a public key");
    let secret = sandbox.read("a.key").lines().nth(1).unwrap().to_owned();
    sandbox.run("address a.key").exits(1).says("this is a private key").omits(&secret);
    let public = sandbox
        .read("pilot.yaml")
        .lines()
        .find(|line| line.contains("MCow"))
        .unwrap()
        .trim()
        .to_owned();
    sandbox.edit("pilot.yaml", &public, &secret);
    for verb in ["verify", "tier", "validate", "mint", "address"] {
        sandbox.run(&format!("{verb} pilot.yaml --json")).says("private key").omits(&secret);
    }
}

#[test]
fn a_did_of_another_kind_is_refused() {
    let key = &multibase::decode(&did(RARE)["did:key:".len()..]).unwrap().1[2..];
    let with_prefix = |prefix: &[u8]| {
        Did::parse(&format!(
            "did:key:{}",
            multibase::encode(Base::Base58Btc, [prefix, key].concat())
        ))
    };
    assert!(with_prefix(&[0xed, 1]).is_ok());
    for prefix in [&[0xed][..], &[0xec, 1], &[], &[0xed, 1, 0]] {
        assert!(with_prefix(prefix).unwrap_err().message().contains("not an ed25519 did:key"));
    }
}

#[test]
#[ignore = "needs openssl"]
fn openssl_reads_our_keys_and_its_other_kinds_are_named() {
    let sandbox = with_pilot();
    sandbox.run("keygen -o a").exits(0);
    assert_eq!(
        sandbox.tool("openssl pkey -in a.key -pubout").exits(0).stdout,
        sandbox.read("a.pub")
    );
    for (options, kind) in [
        ("RSA", "an RSA key"),
        ("EC -pkeyopt ec_paramgen_curve:P-256", "an ECDSA key"),
        ("X25519", "an X25519 key"),
        ("ED448", "an Ed448 key"),
    ] {
        sandbox.tool(&format!("openssl genpkey -out k.pem -algorithm {options}")).exits(0);
        sandbox.tool("openssl pkey -in k.pem -pubout -out k.pub").exits(0);
        sandbox.run("mint pilot.yaml --key k.pem").exits(2).says(kind);
        sandbox.run("address k.pub").exits(1).says(kind);
    }
    sandbox.tool("openssl pkey -in a.key -aes128 -passout pass:test -out k.pem").exits(0);
    sandbox.run("mint pilot.yaml --key k.pem").exits(2).says("an encrypted key");
}
