//! Other people's files, read where they lie.

use openagent::{Did, Persona, SecretKey, Tier, Verifier};

use super::support::{each, read_json, text};
use crate::support::{Run, Sandbox, shared};

#[test]
#[ignore = "needs ../shared"]
fn the_real_packs_verify_with_their_tiers() {
    for (pack, tier) in [
        ("marcus", Tier::Legendary),
        ("theo", Tier::Epic),
        ("ada", Tier::Rare),
        ("dude", Tier::Common),
    ] {
        let persona = Persona::load(shared(&format!("outside/packs/{pack}/persona.yaml"))).unwrap();
        assert_eq!(Verifier::offline().verify(persona).tier(), tier, "{pack}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_standard_s_own_suite_passes() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(["conformance", "--json", "--manifest"]);
    let found = Run::of(command.arg(shared("outside/openagent/conformance.json"))).exits(0).json();
    assert_eq!((&found["passed"], &found["total"]), (&14.into(), &14.into()));
}

#[test]
#[ignore = "needs ../shared"]
fn the_did_key_vectors_of_the_standard_hold() {
    let vectors = read_json(&shared("outside/standards/did-key-ed25519-x25519.json"));
    assert_eq!(vectors.as_object().unwrap().len(), 5);
    for (did, vector) in vectors.as_object().unwrap() {
        let seed = hex::decode(text(&vector["seed"])).unwrap().try_into().unwrap();
        assert_eq!(SecretKey::from_seed(&seed).did(), Did::parse(did).unwrap());
        assert_eq!(Did::parse(did).unwrap().as_str(), did);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn what_the_node_tool_signed_verifies() {
    for expected in each(&read_json(&shared("interop/signed/expected.json"))) {
        let persona =
            Persona::load(shared("interop/signed").join(text(&expected["file"]))).unwrap();
        assert_eq!(persona.completeness(), expected["completeness"]);
        let profile = Verifier::offline().verify(persona);
        assert_eq!(profile.did().unwrap().as_str(), expected["did"]);
        assert_eq!(profile.tier().to_string(), expected["tier"]);
        assert_eq!(
            profile.badge_names(),
            each(&expected["badges"]).iter().map(text).collect::<Vec<_>>()
        );
    }
}
