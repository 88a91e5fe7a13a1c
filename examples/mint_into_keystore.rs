//! Writes a persona, mints it with a key that the keystore keeps, and renders its card.
//!
//! `cargo run --example mint_into_keystore`

use openagent::ops::{Context, Input, Settings, card, init, mint};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // A real program would keep its folder, and take `Settings::of_user()` for the user's own keys.
    let folder = tempfile::tempdir()?;
    let context = Context::new(Settings::with_home(folder.path().join("home")))?;

    let file = folder.path().join("pilot.persona.yaml");
    let answers = init::Answers { name: Some("Pilot".into()), ..Default::default() };
    let destination = init::Destination::File { path: Some(file.clone()), force: false };
    init::init(&context, init::Request { answers, destination })?;

    let persona = Input::File(file);
    let minted = mint::mint(&context, &persona, &mint::Request::default())?.report;
    println!("{} is {}", minted.summary.friendly_id(), minted.summary.tier);

    // The old key signs that the new one takes its place.
    let rekey = mint::Request { rekey: true, ..Default::default() };
    assert_eq!(mint::mint(&context, &persona, &rekey)?.report.succeeds, minted.summary.did);

    let destination = card::Destination::File(folder.path().join("pilot.png"));
    let card = card::card(&context, &persona, card::Request { destination, ..Default::default() })?;
    println!("its card has {} bytes", card.report.dimensions.bytes);
    Ok(())
}

#[test]
fn it_runs() {
    main().unwrap();
}
