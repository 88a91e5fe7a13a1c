//! What holds of every classic card, checked on its layout and its scene.

use serde_json::{Value, json};

use super::scene::Flattened;
use super::*;
use crate::Tier;
use crate::claims::{Claims, Credentials};
use crate::draw::mark::{Area, Colour, Ink, Mark};
use crate::fixtures::{awkward_profiles, in_tier, luminance, profile, shown};
use crate::moments::{moments, moves};
use crate::sheet::Sheet;
use crate::{CardFormat, CardOptions, Renderer, waveform};

fn lay_out(claims: &Claims<'_>, sheet: Sheet) -> Layout {
    layout::lay_out(claims, sheet, &Renderer::new().without_system_fonts().fonts, None)
}

fn scene(claims: &Claims<'_>, source: &DecodedFace, width: u32, printed: bool) -> Flattened {
    let mut layout = lay_out(claims, Sheet::Card);
    layout.marks.retain(|_| printed);
    let layers =
        Layers::new(claims, &layout, source, &CardOptions::new(CardFormat::Apng).width(width))
            .unwrap();
    layers.scene(true)
}

fn frames(scene: &Flattened, tier: Tier) -> impl Iterator<Item = Vec<[u8; 4]>> {
    let mut canvas = scene.canvas();
    moments(tier, &CardOptions::new(CardFormat::Apng)).into_iter().map(move |moment| {
        scene.draw(&mut canvas, moment);
        canvas.picture().pixels.to_vec()
    })
}

fn pixels_in(scene: &Flattened, frame: &[[u8; 4]], area: Area) -> Vec<[u8; 4]> {
    let (columns, rows) = scene.pixels_of(area, Default::default());
    rows.flat_map(|y| frame[y * scene.size().0 as usize..][columns.clone()].to_vec()).collect()
}

#[test]
fn nothing_overlaps_or_leaves_the_card_and_the_fingerprint_is_whole() {
    for (round, profile) in awkward_profiles().enumerate() {
        for sheet in [Sheet::Card, Sheet::Preview] {
            let layout = lay_out(&in_tier(&profile, Tier::ALL[round % 6]), sheet);
            let areas: Vec<_> = layout
                .texts
                .iter()
                .map(|text| (text.field, text.area.grown(-1.1)))
                .chain([("waveform", layout.waveform)])
                .collect();
            let areas = [areas, layout.qr.iter().map(|&plate| ("qr", plate)).collect()].concat();
            for (index, &(field, a)) in areas.iter().enumerate() {
                let room = if matches!(field, "tier" | "registry") {
                    sheet.page()
                } else {
                    layout.frame.window()
                };
                assert!(
                    room.contains(a.x, a.y) && room.contains(a.right(), a.bottom()),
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
            assert_eq!(
                shown(&layout.texts, "fingerprint"),
                Some(format!("·{}", profile.did().unwrap().fingerprint()))
            );
        }
    }
}

#[test]
fn what_is_absent_leaves_no_hole_and_unset_is_never_shown() {
    let long = "A line that goes on for long enough to need several rows of the card. ".repeat(2);
    let full = profile(
        &json!({ "behavior": long, "voice": { "audio": { "base": "Orus" }, "written": { "rules": ["a"], "sample": long } } }),
    );
    let bare = profile(&json!({ "voice": { "audio": { "base": "UnSet", "style": "slow" } } }));
    let (full, bare) =
        (lay_out(&Claims::of(&full), Sheet::Card), lay_out(&Claims::of(&bare), Sheet::Card));
    assert_eq!(
        (shown(&bare.texts, "voice.audio.base"), shown(&bare.texts, "voice.audio.style")),
        (None, None)
    );
    assert!(
        bare.art.height > full.art.height + 60.0 && bare.waveform.height > full.waveform.height
    );
}

#[test]
fn the_waveform_follows_the_voice_and_the_id_alone() {
    let levels = |changes: Value| waveform::levels(profile(&changes).persona());
    assert_eq!(
        levels(json!({})),
        levels(
            json!({ "name": "Other", "voice": { "audio": { "base": "Orus", "style": "slow" } } })
        )
    );
    assert_ne!(levels(json!({})), levels(json!({ "id": "other" })));
    assert_ne!(
        levels(json!({})),
        levels(json!({ "voice": { "audio": { "base": "Orus", "style": "quick" } } }))
    );
    let written = |sample: &str| {
        levels(json!({ "voice": { "written": { "rules": ["a"], "sample": sample } } }))
    };
    assert_ne!(
        written("No. Go. Now."),
        written("Unquestionably magnificent craftsmanship throughout")
    );
}

#[test]
fn the_loop_has_no_seam_and_neither_skin_nor_text_nor_the_code_moves() {
    let profile = profile(&json!({}));
    let mut skin = tiny_skia::Pixmap::new(64, 64).unwrap();
    skin.fill(tiny_skia::Color::from_rgba8(204, 150, 120, 255));
    let source = DecodedFace::FaceFile(skin);
    for tier in Tier::ALL.into_iter().filter(|&tier| moves(tier)) {
        let claims = in_tier(&profile, tier);
        let (scene, layout) = (scene(&claims, &source, 360, true), lay_out(&claims, Sheet::Card));
        let frames: Vec<_> = frames(&scene, tier).collect();
        let step = |a: &[[u8; 4]], b: &[[u8; 4]]| {
            a.as_flattened()
                .iter()
                .zip(b.as_flattened())
                .map(|(a, b)| u64::from(a.abs_diff(*b)))
                .sum::<u64>()
        };
        let steps: Vec<u64> = frames.windows(2).map(|pair| step(&pair[0], &pair[1])).collect();
        let (seam, mean) = (
            step(&frames[frames.len() - 1], &frames[0]),
            steps.iter().sum::<u64>() / steps.len() as u64,
        );
        assert!(
            mean > 0 && seam <= *steps.iter().max().unwrap(),
            "{tier}: {seam} against {steps:?}"
        );

        let face = Area::new(70.0, 130.0, 760.0, 400.0);
        let is_skin = |pixel: &[u8; 4]| {
            pixel.iter().zip([204, 150, 120]).all(|(found, wanted)| found.abs_diff(wanted) <= 2)
        };
        assert!(pixels_in(&scene, &frames[0], face).iter().all(is_skin), "{tier}");
        let behavior = layout.texts.iter().find(|text| text.field == "behavior").unwrap().area;
        for area in [face, behavior, layout.qr.unwrap()] {
            assert!(
                frames
                    .iter()
                    .all(|frame| pixels_in(&scene, frame, area)
                        == pixels_in(&scene, &frames[0], area)),
                "{tier}"
            );
        }
    }
}

/// A subject of skin under dark hair, on a backdrop, and what the top tiers make of three points of it.
fn lit_portrait(backdrop: [u8; 4], tier: Tier) -> [[u8; 4]; 3] {
    let picture = image::RgbaImage::from_fn(400, 400, |x, y| {
        let from_middle = x.abs_diff(200).pow(2) + y.abs_diff(200).pow(2);
        image::Rgba(match from_middle.isqrt() {
            ..90 => [204, 150, 120, 255],
            90..185 => [36, 30, 30, 255],
            _ => backdrop,
        })
    });
    let (profile, source) =
        (profile(&json!({})), DecodedFace::FaceFile(crate::draw::mark::pixmap(picture).unwrap()));
    let frame = frames(&scene(&in_tier(&profile, tier), &source, 900, true), tier).next().unwrap();
    [(450, 420), (130, 420), (830, 70)].map(|(x, y)| frame[y * 900 + x])
}

#[test]
fn a_pale_backdrop_gives_way_and_skin_and_hair_never_do() {
    for tier in [Tier::Rare, Tier::Legendary, Tier::Mythical] {
        for backdrop in [[228, 228, 228, 255], [30, 150, 150, 255]] {
            let [skin, hair, corner] = lit_portrait(backdrop, tier);
            assert_eq!((skin, hair), ([204, 150, 120, 255], [36, 30, 30, 255]), "{tier}");
            let is_pale = backdrop[0] == backdrop[1];
            assert!(
                if is_pale { corner != backdrop } else { tier > Tier::Rare || corner == backdrop },
                "{tier}"
            );
        }
    }
}

#[test]
fn all_text_has_a_contrast_of_4_5_over_a_white_face() {
    let profile = profile(&json!({ "name": "Ĥalvard Ïsolde", "org": { "name": "Canal Trust" } }));
    for tier in Tier::ALL {
        let claims = in_tier(&profile, tier);
        let layout = lay_out(&claims, Sheet::Card);
        let [printed, blank] = [true, false]
            .map(|printed| scene(&claims, &DecodedFace::Flat(Colour::WHITE), 900, printed));
        let [inked, ground] = [&printed, &blank].map(|scene| frames(scene, tier).next().unwrap());
        for text in &layout.texts {
            let is_within =
                |mark: &&Mark| text.area.contains(mark.bounds().x + 1.0, mark.bounds().y + 1.0);
            // The last mark of a text is its face; any before it are its embossing.
            let Some(Mark::Fill(_, ink)) = layout.marks.iter().rfind(is_within) else {
                panic!("{} is blank", text.field)
            };
            let mut letters = tiny_skia::Pixmap::new(900, 1260).unwrap();
            for mark in layout.marks.iter().filter(is_within) {
                match mark {
                    Mark::Fill(path, own)
                        if std::mem::discriminant(own) == std::mem::discriminant(ink) =>
                    {
                        Mark::Fill(path.clone(), Ink::Solid(Colour::WHITE))
                            .paint(&mut letters, 1.0);
                    }
                    _ => {}
                }
            }
            let contrast =
                |at: usize| (luminance(inked[at]) + 0.05) / (luminance(ground[at]) + 0.05);
            let solid = (0..inked.len()).filter(|&at| letters.pixels()[at].alpha() == 255);
            let least =
                solid.map(contrast).map(|ratio| ratio.max(1.0 / ratio)).reduce(f32::min).unwrap();
            assert!(least >= 4.5, "{tier}, {}: {least}", text.field);
        }
    }
}

#[test]
fn a_long_domain_keeps_the_end_that_says_who_owns_it() {
    let profile = profile(&json!({}));
    let domain = format!("bank.example.{}.evil.example", "padding".repeat(20));
    let claims = Claims::with_credentials(
        &profile,
        Credentials { domain: Some(domain), ..Credentials::of(&profile) },
    );
    let shown =
        shown(&lay_out(&claims, Sheet::Card).texts, "org.verification").unwrap().replace(' ', "");
    assert!(shown.starts_with('…') && shown.ends_with(".evil.example"), "{shown}");
}
