//! The portrait in a proof is the part that the card shows: no less, and hardly more.

use image::{Rgba, RgbaImage};
use serde_json::json;
use tiny_skia::Pixmap;

use super::*;
use crate::fixtures::{in_tier, profile};
use crate::persona::face::FaceFile;

/// A speckled bust, which a blur would plainly change, before a speckled or a clear backdrop.
fn face(has_backdrop: bool) -> FaceFile {
    let mut random = fastrand::Rng::with_seed(9);
    let picture = RgbaImage::from_fn(480, 480, |x, y| {
        let is_bust = x.abs_diff(240).pow(2) + y.abs_diff(150).pow(2) < 130 * 130 || y > 260;
        let alpha = if has_backdrop || is_bust { 255 } else { 0 };
        Rgba([random.u8(60..), random.u8(60..), random.u8(60..), alpha])
    });
    let mut png = std::io::Cursor::new(Vec::new());
    picture.write_to(&mut png, image::ImageFormat::Png).unwrap();
    FaceFile::given(png.get_ref()).unwrap()
}

/// Runs `look` on cards of both kinds of picture, with more and less text, in every mount.
fn each_card(look: impl Fn(&Foil<'_>, &FaceFile)) {
    let long = "Opens the gates in turn, and says why. ".repeat(6);
    let profiles = [json!({ "behavior": "" }), json!({ "behavior": long, "name": long })];
    let png = || options(CardFormat::Png).width(300);
    for (face, profile) in [face(true), face(false)]
        .iter()
        .flat_map(|face| profiles.iter().map(move |changes| (face, profile(changes))))
    {
        for (tier, options) in
            [(Tier::Common, png()), (Tier::Epic, png()), (Tier::Mythical, png().og())]
        {
            let claims = in_tier(&profile, tier);
            with_card(&claims, ShownFace::File(face), &options, |card| look(&card, face));
        }
    }
}

/// The card at two opposite tilts, with another square in the place of its portrait.
fn drawn_with(card: &Foil<'_>, square: Pixmap) -> Vec<u8> {
    let Picture::Portrait(_, placement) = card.picture else { panic!("it has no portrait") };
    let purpose = Purpose { width: 300, has_depth: true, is_printed: false };
    let picture = Picture::Portrait(square, placement);
    let flat = Flat::new(card.input, &card.layout, &picture, purpose, None).unwrap();
    let draw = |tilt: (f32, f32)| {
        let mut target = Pixmap::new(flat.size().0, flat.size().1).unwrap();
        flat.draw(&mut target, Pose { light: tilt, depth: Some(tilt) }, None);
        target.take()
    };
    [draw((1.0, 1.0)), draw((-1.0, -1.0))].concat()
}

fn largest_difference(a: &[u8], b: &[u8]) -> u8 {
    a.iter().zip(b).map(|(a, b)| a.abs_diff(*b)).max().unwrap()
}

#[test]
fn leaving_out_what_is_covered_changes_neither_the_look_nor_the_pin() {
    each_card(|card, face| {
        let whole = PackedPortrait::new(&face.bytes, &Default::default()).unwrap();
        let file = card.portrait().unwrap().to_file().unwrap();
        let carried = PackedPortrait::read(&file).unwrap();
        assert_eq!(carried.digest(), whole.digest());
        assert!(carried.pixels() == card.portrait().unwrap().pixels());
        let [a, b] = [whole, carried].map(|packed| drawn_with(card, packed.pixels()));
        assert!(largest_difference(&a, &b) <= 16, "{}", largest_difference(&a, &b));
        assert!(!card.shows_filling());
    });
}

#[test]
fn every_pixel_that_a_proof_holds_is_within_a_tile_of_one_that_shows() {
    each_card(|card, _| {
        let file = card.portrait().unwrap().to_file().unwrap();
        let held = image::load_from_memory(&file).unwrap().into_rgb8();
        let (square, side) = (card.portrait().unwrap().pixels(), held.width());
        let lowest = |x: u32| (0..side).rev().find(|&y| held[(x, y)].0 != [0; 3]).unwrap();
        let first = |y: u32| (0..side).find(|&x| held[(x, y)].0 != [0; 3]).unwrap();
        let (middle, beside, low) = (side / 2, side / 6, side * 2 / 3);
        let genuine = drawn_with(card, square.clone());
        // The furthest that the proof reaches: under the tab, beside it, and to the left.
        for (x, y) in [(middle, lowest(middle)), (beside, lowest(beside)), (first(low), low)] {
            let mut marked = square.clone();
            for (index, pixel) in (0..).zip(marked.data_mut().as_chunks_mut::<4>().0) {
                if (index % side).abs_diff(x).max((index / side).abs_diff(y)) < 24 {
                    *pixel = [0, 0, 0, 255];
                }
            }
            assert!(largest_difference(&genuine, &drawn_with(card, marked)) > 16, "{x},{y}");
        }
    });
}
