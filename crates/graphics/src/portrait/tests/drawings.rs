use std::collections::BTreeSet;

use image::imageops::{self, FilterType};

use super::*;
use crate::portrait::Outcome;

const WHITE: &str = r#"<rect width="100" height="100" fill="white"/>"#;

fn drawn(shapes: &str, backdrop: Backdrop) -> Portrait {
    let svg =
        format!(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">{shapes}</svg>"#);
    prepare(svg.as_bytes(), &with_backdrop(backdrop)).unwrap()
}

#[test]
fn a_logo_loses_a_plain_backdrop_and_is_shown_whole() {
    let logo = format!(r#"{WHITE}<circle cx="70" cy="75" r="20" fill="red"/>"#);
    let portrait = drawn(&logo, Backdrop::Auto);
    assert_eq!(portrait.report.outcome, Outcome::CutOutPlainBackdrop);
    let area = extent(&portrait, |pixel| pixel[3] > 16);
    assert!(is_visible(area) && area.width > 0.6, "{area:?}");
    assert!(portrait.pixels.pixels().iter().all(|pixel| pixel.green() < 30), "no white is left");

    let kept = drawn(&logo, Backdrop::Keep);
    assert!(is_visible(extent(&kept, |pixel| *pixel != [255; 4])));
}

#[test]
fn a_plain_backdrop_stays_where_removing_it_would_do_harm() {
    for (why, shape) in [
        (
            "a hole",
            r#"<circle cx="50" cy="50" r="30" fill="none" stroke="red" stroke-width="15"/>"#,
        ),
        ("dark", r#"<circle cx="50" cy="50" r="30"/>"#),
        (
            "an open outline",
            r#"<path d="M20 80V20H80V80" fill="none" stroke="red" stroke-width="3"/>"#,
        ),
        ("faint", r##"<circle cx="50" cy="50" r="30" fill="#eee"/>"##),
    ] {
        let shapes = format!("{WHITE}{shape}");
        assert_eq!(drawn(&shapes, Backdrop::Auto).report.outcome, Outcome::KeptNoPerson, "{why}");
        assert_eq!(
            drawn(&shapes, Backdrop::Lift).report.outcome,
            Outcome::CutOutPlainBackdrop,
            "{why}"
        );
    }
}

#[test]
fn a_logo_that_touches_its_edges_is_not_faded() {
    for shape in
        [r#"<circle cx="50" cy="50" r="50"/>"#, r#"<rect width="100" height="100" rx="25"/>"#]
    {
        let portrait = drawn(shape, Backdrop::Auto);
        let area = extent(&portrait, |pixel| pixel[3] > 16);
        assert!(is_visible(area), "{area:?}");
        assert_eq!(pixel(&portrait, 0.5, area.bottom() - 0.01)[3], 255);
        assert_eq!(pixel(&portrait, area.x + 0.01, area.y + area.height / 2.0)[3], 255);
    }
}

#[test]
fn a_bust_stands_on_the_bottom() {
    let bust = r#"<circle cx="50" cy="40" r="22" fill="teal"/><path d="M20 100L40 55H60L80 100" fill="teal"/>"#;
    assert_eq!(pixel(&drawn(bust, Backdrop::Auto), 0.5, 0.999)[3], 255);
}

#[test]
fn a_scene_has_its_subject_above_the_name() {
    let scene = r#"<linearGradient id="a"><stop stop-color="navy"/><stop offset="1" stop-color="teal"/></linearGradient>
        <rect width="100" height="100" fill="url(#a)"/><circle cx="50" cy="75" r="20" fill="red"/>"#;
    let portrait = drawn(scene, Backdrop::Auto);
    assert_eq!(portrait.report.outcome, Outcome::KeptNoPerson);
    assert!(is_visible(extent(&portrait, |pixel| pixel[0] > 240)));
}

#[test]
fn pixel_art_stays_sharp_at_any_whole_scale() {
    let art = picture("pixel-art.png");
    let portrait = prepared(&art, Options::default());
    assert!(portrait.report.is_pixel_art && portrait.pixels.width() > 450);
    let colours: BTreeSet<_> = portrait.pixels.data().as_chunks::<4>().0.iter().collect();
    assert!(colours.len() <= 5, "{colours:?}");
    let enlarged = imageops::resize(&art, 240, 240, FilterType::Nearest);
    assert!(prepared(&enlarged, Options::default()).pixels == portrait.pixels);

    let thumbnail = imageops::resize(&picture("person.jpg"), 48, 48, FilterType::Triangle);
    assert!(!prepared(&thumbnail, Options::default()).report.is_pixel_art);
}

#[test]
fn a_picture_with_nothing_in_it_is_refused() {
    let empty = encoded(&RgbaImage::new(300, 300), ImageFormat::Png);
    let error = prepare(&empty, &Options::default()).err().unwrap();
    assert!(error.message().contains("transparent"), "{error}");
    assert!(crate::portrait::check(&empty).is_err());
}
