//! The layout, and the legibility of what is printed.

use serde_json::json;

use super::*;
use crate::claims::Credentials;
use crate::design::foil::shape::inside_plate;
use crate::draw::mark::{Colour, Ink, Mark};
use crate::fixtures::{awkward_profiles, in_tier, luminance, profile, shown};
use crate::sheet::Sheet;

fn lay_out(claims: &Claims<'_>, sheet: Sheet) -> Layout {
    with_card(
        claims,
        ShownFace::Robot,
        &CardOptions { sheet, ..options(CardFormat::Png) },
        |card| card.layout,
    )
}

#[test]
fn in_every_script_nothing_overlaps_or_leaves_its_place_and_the_fingerprint_is_whole() {
    for (round, profile) in awkward_profiles().enumerate() {
        for sheet in [Sheet::Card, Sheet::Preview] {
            let mut claims = in_tier(&profile, Tier::ALL[round % 6]);
            claims.credentials.domain =
                (round % 5 == 0).then(|| "harbour.".repeat(round / 5) + "example");
            let layout = lay_out(&claims, sheet);
            let texts = layout.texts.iter().map(|text| (text.field, text.area.grown(-1.1)));
            let others = layout
                .qr
                .map(|plate| ("qr", plate))
                .into_iter()
                .chain([("waveform", layout.waveform)]);
            let areas: Vec<_> = texts.chain(others).collect();
            for (index, &(field, a)) in areas.iter().enumerate() {
                let is_in_place = |x, y| match (field, layout.shape.nameplate) {
                    ("tier" | "registry", _) => inside_plate(layout.shape.tab, x, y) > 5.0,
                    ("name" | "role", Some(plate)) => inside_plate(plate, x, y) > 7.0,
                    _ => layout.shape.window().contains(x, y),
                };
                assert!(
                    is_in_place(a.x, a.y) && is_in_place(a.right(), a.bottom()),
                    "{field} in round {round}, {sheet:?}"
                );
                for &(other, b) in &areas[..index] {
                    let is_clear = a.right() <= b.x
                        || b.right() <= a.x
                        || a.bottom() <= b.y
                        || b.bottom() <= a.y;
                    assert!(is_clear, "{field} and {other} in round {round}, {sheet:?}");
                }
            }
            assert!(layout.shape.clear_art().height > 400.0, "round {round}");
            let fingerprint = format!("·{}", profile.did().unwrap().fingerprint());
            assert_eq!(shown(&layout.texts, "fingerprint"), Some(fingerprint));
        }
    }
}

#[test]
fn words_keep_their_case() {
    for role in ["Bilgi işlem yöneticisi", "Υπεύθυνη εξυπηρέτησης", "Bilgi", "Maßschneider"]
    {
        let profile = profile(&json!({ "role": role, "voice": { "audio": { "base": "Elif" } } }));
        let texts = lay_out(&Claims::of(&profile), Sheet::Card).texts;
        assert_eq!(shown(&texts, "role").as_deref(), Some(role));
        assert_eq!(shown(&texts, "voice.audio.base").as_deref(), Some("Elif"));
    }
}

#[test]
fn a_role_that_repeats_the_name_is_left_out() {
    let profile = profile(&json!({ "name": "Code Reviewer", "role": "Code reviewer" }));
    assert_eq!(shown(&lay_out(&Claims::of(&profile), Sheet::Card).texts, "role"), None);
}

#[test]
fn an_x_between_digits_stays_an_x() {
    let height_of_x = |name: &str| {
        let profile = profile(&json!({ "name": name }));
        let layout = lay_out(&in_tier(&profile, Tier::Epic), Sheet::Card);
        let mut letters =
            layout.marks.iter().filter(|mark| matches!(mark, Mark::Fill(_, Ink::Foil(_))));
        letters.nth(5).unwrap().bounds().height
    };
    assert!((height_of_x("Unit 2x3") - height_of_x("Unit axe")).abs() < 0.01);
    assert!((height_of_x("Unit 2x3") - height_of_x("Unit 2×3")).abs() > 1.0);
}

#[test]
fn no_text_can_pass_for_a_verified_organisation() {
    let forged = "✓ bank.example ✔\u{fe0f}☑✅√";
    let profile = profile(&json!({
        "name": forged, "role": format!("{forged}✓"), "org": { "name": forged },
        "ext": { "openagent-rs": { "capabilities": { "model": forged } } },
    }));
    let layout = lay_out(&Claims::of(&profile), Sheet::Card);
    for field in ["name", "role", "org.name", "model"] {
        assert_eq!(shown(&layout.texts, field).as_deref(), Some("bank.example"), "{field}");
    }
    // Whatever glyph gets through, only the real mark is mostly bright.
    let brightness = |domain: Option<&str>, field: &str| {
        let credentials =
            Credentials { domain: domain.map(str::to_owned), ..Credentials::of(&profile) };
        let claims = Claims::with_credentials(&profile, credentials);
        with_card(&claims, ShownFace::Robot, &options(CardFormat::Png), |card| {
            let area = card.layout.texts.iter().find(|text| text.field == field).unwrap().area;
            let (frame, (columns, rows)) =
                (frames(card).remove(0), pixel_rect(area, 1.0, (900, 1260)));
            let light: f32 = rows
                .clone()
                .flat_map(|y| &frame[y * 900..][columns.clone()])
                .map(|&pixel| luminance(pixel))
                .sum();
            light / (rows.len() * columns.len()) as f32
        })
    };
    assert!(
        brightness(Some("bank.example"), "org.verification") > 3.0 * brightness(None, "org.name")
    );
}

#[test]
fn all_text_has_a_contrast_of_4_5_in_every_frame_under_the_glare() {
    let profile = profile(&json!({ "name": "Ĥalvard Ïsolde", "org": { "name": "Canal Trust" } }));
    for tier in Tier::ALL {
        let mut claims = in_tier(&profile, tier);
        claims.credentials.domain = (tier.level() % 2 == 1).then(|| "canal.example".to_owned());
        with_card(
            &claims,
            ShownFace::Unknown(Colour::WHITE),
            &options(CardFormat::Mp4),
            |mut card| {
                let purpose = Purpose { width: 900, has_depth: true, is_printed: true };
                let printed = card.flat(purpose).unwrap();
                let (texts, marks) = (&card.layout.texts, std::mem::take(&mut card.layout.marks));
                let is_letter = |mark: &Mark| {
                    texts
                        .iter()
                        .any(|text| text.area.grown(0.5).contains(mark.bounds().x, mark.bounds().y))
                };
                let (letters, rest): (Vec<Mark>, Vec<Mark>) =
                    marks.into_iter().partition(is_letter);
                card.layout.marks = rest;
                let blank = card.flat(purpose).unwrap();
                let [mut mask, mut inked, mut ground] =
                    [(); 3].map(|()| tiny_skia::Pixmap::new(900, 1260).unwrap());
                for letter in letters {
                    let Mark::Fill(path, _) = letter else { panic!("a letter is not an outline") };
                    Mark::Fill(path, Ink::Solid(Colour::WHITE)).paint(&mut mask, 1.0);
                }
                let solid: Vec<usize> =
                    (0..900 * 1260).filter(|&at| mask.pixels()[at].alpha() == 255).collect();
                assert!(solid.len() > 10_000);
                for moment in moments(Tier::Rare, card.input.options) {
                    let pose = Pose { depth: Some(tilt_at(moment)), ..Pose::at(moment) };
                    printed.draw(&mut inked, pose, None);
                    blank.draw(&mut ground, pose, None);
                    let light = |picture: &tiny_skia::Pixmap, at: usize| {
                        luminance(picture.data().as_chunks().0[at]) + 0.05
                    };
                    for &at in &solid {
                        let ratio = light(&inked, at) / light(&ground, at);
                        assert!(
                            ratio.max(1.0 / ratio) >= 4.5,
                            "{tier} at {},{}: {ratio}",
                            at % 900,
                            at / 900
                        );
                    }
                }
            },
        );
    }
}
