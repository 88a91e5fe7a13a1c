//! What the QR code holds, and that it can be scanned.

use serde_json::{Value, json};

use super::*;
use crate::encode::jpeg;
use crate::fixtures::{in_tier, profile, shown};

/// The text that an independent reader finds in the card's first frame, saved as a JPEG.
fn scanned(card: Foil<'_>) -> Option<String> {
    let jpeg = jpeg::encode(Box::new(card).scene(false).unwrap().into_still().picture()).unwrap();
    let grey = image::load_from_memory(&jpeg).unwrap().into_luma8();
    // As a phone does, it looks at the corner that holds the code, closely.
    let (width, height) = grey.dimensions();
    let corner =
        image::imageops::crop_imm(&grey, width * 3 / 5, height * 7 / 10, width, height).to_image();
    let near = image::imageops::resize(
        &corner,
        corner.width() * 4,
        corner.height() * 4,
        image::imageops::CatmullRom,
    );
    let mut prepared = rqrr::PreparedImage::prepare_from_bitmap(
        near.width() as usize,
        near.height() as usize,
        |x, y| near[(x as u32, y as u32)][0] < 136,
    );
    prepared.detect_grids().into_iter().find_map(|grid| Some(grid.decode().ok()?.1))
}

fn linked(address: &str) -> Value {
    json!({ "links": { "profile": address } })
}

#[test]
fn the_code_scans_at_400_px_and_from_a_tilted_first_frame() {
    let longest = format!("https://agents.example/{}", "p".repeat(34));
    for address in ["", "https://a.io/", "https://agents.example/reed", &longest] {
        let profile = profile(&if address.is_empty() { json!({}) } else { linked(address) });
        let key = profile.did().unwrap().multibase();
        let wanted = if address.is_empty() {
            format!("openagent:{key}")
        } else {
            format!("{address}#{key}")
        };
        for options in [options(CardFormat::Jpeg).width(400), options(CardFormat::Mp4)] {
            for tier in [Tier::Rare, Tier::Mythical] {
                let found =
                    with_card(&in_tier(&profile, tier), ShownFace::Robot, &options, scanned);
                assert_eq!(found.as_ref(), Some(&wanted), "{tier}, {}", options.format);
            }
        }
    }
}

#[test]
fn only_a_short_https_address_is_used_and_its_host_is_printed() {
    let outcome = |changes: Value| {
        with_card(
            &Claims::of(&profile(&changes)),
            ShownFace::Robot,
            &options(CardFormat::Png),
            |card| (shown(card.texts(), "host"), card.warnings().len()),
        )
    };
    let host = |name: &str| (Some(name.to_owned()), 0);
    assert_eq!(outcome(json!({})), (None, 0));
    assert_eq!(outcome(linked("https://Agents.Example/reed#top")), host("agents.example"));
    assert_eq!(outcome(linked("https://b\u{430}nk.example/")), host("xn--bnk-6cd.example"));
    let both = json!({ "links": { "profile": "https://a.example" }, "ext": { "openagent-rs": { "url": "https://b.example" } } });
    assert_eq!(outcome(both), host("b.example"));
    let too_long = format!("https://agents.example/{}", "p".repeat(35));
    for address in ["http://agents.example", "https://bank.example@evil.example", &too_long] {
        assert_eq!(outcome(linked(address)), (None, 1), "{address}");
    }
}
