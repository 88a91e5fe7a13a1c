//! What a build with no features must get right. It has a package of its own, so that
//! `cargo test --package openagent-no-features` turns on no feature for other tests' sake.

use openagent::{Persona, Verdict, Verifier};

/// It has no decoder, and the portrait in a card is pinned by its pixels.
#[test]
fn a_portrait_that_came_out_of_a_card_breaks_no_signature() {
    let load = || Persona::load("../fixtures/stored/adopted/reed.persona.yaml").unwrap();
    assert_eq!(Verifier::offline().verify(load()).verdict(), Verdict::Verified);
    let other = load().with_face(std::fs::read("../../examples/faces/tern.png").unwrap()).unwrap();
    assert_eq!(Verifier::offline().verify(other).verdict(), Verdict::Broken);
}
