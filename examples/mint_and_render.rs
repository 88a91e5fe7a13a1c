//! Mints a persona with a throwaway key, and writes its card.
//!
//! `cargo run --example mint_and_render -- examples/wick.persona.yaml`

use openagent::{CardFormat, CardOptions, Persona, Renderer, SecretKey, Verifier};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let file = std::env::args().nth(1).ok_or("name an unsigned persona file")?;
    let persona = Persona::load(file)?.mint(&SecretKey::generate()?)?;
    let profile = Verifier::offline().verify(persona);
    let card = Renderer::new().render(&profile, &CardOptions::new(CardFormat::Png))?;

    let output = format!("{}.card.png", profile.persona().id());
    std::fs::write(&output, &card.bytes)?;
    println!("{output}: {} rolled {}", profile.persona().name(), profile.tier());
    Ok(())
}
