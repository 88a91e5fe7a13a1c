//! Mints a persona with a throwaway key, renders its card and verifies it.
//!
//! `cargo run --example mint_and_render`

use openagent::{CardFormat, CardOptions, Persona, Renderer, SecretKey, Verdict, Verifier};

#[rustfmt::skip]
fn main() -> Result<(), Box<dyn std::error::Error>> {
    let persona = Persona::load("examples/wick.persona.yaml")?.mint(&SecretKey::generate()?)?;
    let (verifier, renderer) = (Verifier::offline(), Renderer::new());
    let card = renderer.render(&verifier.verify(persona), &CardOptions::new(CardFormat::Png))?;
    let face = std::fs::read("examples/faces/wick.png")?;
    assert_eq!(verifier.verify_card(&card.bytes, Some(&face), &renderer)?.verdict, Verdict::Verified);
    println!("verified a card of {}×{}", card.width, card.height);
    Ok(())
}

#[test]
fn it_runs() {
    main().unwrap();
}
