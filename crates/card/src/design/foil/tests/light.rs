//! The light, the depth and the turn.

use serde_json::json;

use super::*;
use crate::draw::mark::Colour;
use crate::fixtures::{in_tier, profile};
use crate::persona::face::FaceFile;

const SKIN: [u8; 4] = [204, 150, 120, 255];

/// A head on shoulders, all of one colour, before a backdrop.
fn face(backdrop: [u8; 4]) -> FaceFile {
    let picture = image::RgbaImage::from_fn(500, 500, |x, y| {
        let is_head = x.abs_diff(250).pow(2) + y.abs_diff(170).pow(2) < 150 * 150;
        image::Rgba(if is_head || y > 300 && x.abs_diff(250) < 200 { SKIN } else { backdrop })
    });
    let mut png = std::io::Cursor::new(Vec::new());
    picture.write_to(&mut png, image::ImageFormat::Png).unwrap();
    FaceFile::given(png.get_ref()).unwrap()
}

fn distance(a: &Frame, b: &Frame) -> u64 {
    a.as_flattened().iter().zip(b.as_flattened()).map(|(a, b)| u64::from(a.abs_diff(*b))).sum()
}

#[test]
fn the_loop_has_no_seam_flat_or_turning() {
    let profile = profile(&json!({}));
    for (tier, tilt) in moving_tiers()
        .map(|tier| (tier, false))
        .chain([(Tier::Common, true), (Tier::Mythical, true)])
    {
        let options = options(CardFormat::Apng).width(200).tilt(tilt);
        let frames = with_card(&in_tier(&profile, tier), ShownFace::Robot, &options, frames);
        let steps: Vec<u64> = frames.windows(2).map(|pair| distance(&pair[0], &pair[1])).collect();
        let seam = distance(&frames[59], &frames[0]);
        assert!(
            seam > 0 && seam <= 2 * steps[0].max(steps[58]),
            "{tier}: {seam} against {steps:?}"
        );
    }
}

#[test]
fn the_foil_changes_plainly_and_skin_text_and_the_code_never_do() {
    let (profile, face) = (profile(&json!({})), face([0; 4]));
    for tier in moving_tiers() {
        let options = options(CardFormat::Apng).width(360).frames(6);
        with_card(&in_tier(&profile, tier), ShownFace::File(&face), &options, |card| {
            let behavior =
                card.layout.texts.iter().find(|text| text.field == "behavior").unwrap().area;
            let (skin, qr) =
                (Area::new(330.0, 150.0, 240.0, 320.0), card.layout.qr.unwrap().grown(-10.0));
            let frames = frames(card);
            let within = |frame: &Frame, area| -> Frame {
                let (columns, rows) = pixel_rect(area, 0.4, (360, 504));
                rows.flat_map(|y| frame[y * 360..][columns.clone()].to_vec()).collect()
            };
            assert!(within(&frames[0], skin).iter().all(|&pixel| pixel == SKIN), "{tier}");
            for area in [skin, behavior, qr] {
                assert!(
                    frames.iter().all(|frame| within(frame, area) == within(&frames[0], area)),
                    "{tier}"
                );
            }
            let is_plain = |(a, b): &(&[u8; 4], &[u8; 4])| (0..3).any(|i| a[i].abs_diff(b[i]) > 20);
            let changed = frames[0].iter().zip(&frames[3]).filter(is_plain).count();
            assert!(changed * 10 > frames[0].len(), "{tier}: {changed}");
            let is_steady = |(a, b): (&[u8; 4], &[u8; 4])| a[3] == 255 || a == b;
            assert!(frames[0].iter().zip(&frames[3]).all(is_steady), "{tier}");
        });
    }
}

#[test]
fn a_cut_out_stands_before_the_frame_from_epic_up() {
    let (profile, face) = (profile(&json!({})), face([0; 4]));
    for tier in Tier::ALL {
        let options = options(CardFormat::Png).width(450);
        let still =
            with_card(&in_tier(&profile, tier), ShownFace::File(&face), &options, frames).remove(0);
        assert_eq!(still[16 * 450 + 225] == SKIN, tier >= Tier::Epic, "{tier}");
    }
}

#[test]
fn any_portrait_lies_between_the_black_one_and_the_white_one() {
    let profile = profile(&json!({}));
    let faces = [face([0; 4]), face([250, 250, 250, 255])];
    let plain = options(CardFormat::Apng).width(240).frames(3).backdrop(Backdrop::Keep);
    for options in [plain.clone(), plain.clone().tilt(true), plain.og()] {
        for tier in [Tier::Common, Tier::Rare, Tier::Mythical] {
            let draw = |face| {
                with_card(&in_tier(&profile, tier), face, &options, frames).concat().concat()
            };
            let [darkest, lightest] =
                [Colour::BLACK, Colour::WHITE].map(|colour| draw(ShownFace::Unknown(colour)));
            for face in &faces {
                let found = draw(ShownFace::File(face));
                let outside = (0..found.len()).find(|&at| {
                    !(darkest[at].saturating_sub(2)..=lightest[at].saturating_add(2))
                        .contains(&found[at])
                });
                assert_eq!(
                    outside.map(|at| (at / 4 % 240, at / 4 / 240)),
                    None,
                    "{tier}, {options:?}"
                );
            }
        }
    }
}
