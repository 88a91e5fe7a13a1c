//! Faces as people really have them.

use std::io::Cursor;

use image::{DynamicImage, ImageFormat, Rgba, RgbaImage};

use super::{chunks, picture, png_of};
use crate::support::server::{Reply, Server};
use crate::support::{Run, Sandbox, persona};

const RED: Rgba<u8> = Rgba([210, 30, 30, 255]);
const BLUE: Rgba<u8> = Rgba([30, 60, 210, 255]);

/// Red above, and blue below.
fn halves() -> DynamicImage {
    RgbaImage::from_fn(120, 120, |_, y| if y < 40 { RED } else { BLUE }).into()
}

fn encoded(picture: &DynamicImage, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    picture.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn render(sandbox: &Sandbox, reference: &str, flags: &str) -> (Run, RgbaImage) {
    sandbox.write("p.yaml", persona("reed").replace("generated", reference));
    (
        sandbox.run(&format!("card p.yaml -o card.png --width 300 {flags}")).exits(0),
        picture(sandbox, "card.png"),
    )
}

fn is_near(found: Rgba<u8>, wanted: Rgba<u8>) -> bool {
    found.0.iter().zip(wanted.0).all(|(a, b)| a.abs_diff(b) < 24)
}

#[track_caller]
fn assert_upright(sandbox: &Sandbox, reference: &str) {
    let (run, card) = render(sandbox, reference, "");
    run.omits("warning");
    let found = [card[(200, 50)], card[(60, 170)], card[(240, 170)]];
    assert!(
        is_near(found[0], RED) && is_near(found[1], BLUE) && is_near(found[2], BLUE),
        "{found:?}"
    );
}

#[test]
fn the_bytes_decide_the_format() {
    let sandbox = Sandbox::new();
    let deep = DynamicImage::from(halves().to_rgb16());
    let tiny = halves().resize_exact(32, 32, image::imageops::Nearest);
    let formats = [ImageFormat::WebP, ImageFormat::Gif, ImageFormat::Jpeg]
        .map(|format| encoded(&halves().to_rgb8().into(), format));
    for bytes in
        formats.into_iter().chain([deep, tiny].map(|picture| encoded(&picture, ImageFormat::Png)))
    {
        sandbox.write("face.png", bytes);
        assert_upright(&sandbox, "face.png");
    }
}

#[test]
#[ignore = "needs ImageMagick"]
fn a_cmyk_jpeg_keeps_its_colours() {
    let sandbox = Sandbox::new();
    sandbox.write("rgb.png", encoded(&halves(), ImageFormat::Png));
    sandbox.tool("convert rgb.png -colorspace CMYK face.jpg").exits(0);
    assert_upright(&sandbox, "face.jpg");
}

#[test]
fn an_exif_rotation_is_applied() {
    let sandbox = Sandbox::new();
    let jpeg = encoded(&halves().rotate270().to_rgb8().into(), ImageFormat::Jpeg);
    let orientation_6 =
        b"\xff\xe1\0\x22Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    sandbox.write("face.jpg", [&jpeg[..2], orientation_6, &jpeg[2..]].concat());
    assert_upright(&sandbox, "face.jpg");
}

#[test]
fn a_face_may_be_a_data_uri_or_a_url() {
    use base64::Engine;
    let (mut sandbox, png) = (Sandbox::new(), encoded(&halves(), ImageFormat::Png));
    assert_upright(
        &sandbox,
        &format!("data:image/png;base64,{}", base64::prelude::BASE64_STANDARD.encode(&png)),
    );
    let server = Server::new(move |_| Reply::ok(png.clone()));
    render(&sandbox, &server.url, "").0.says("private or loopback");
    assert!(server.requests().is_empty());
    sandbox.set("OPENAGENT_ALLOW_PRIVATE_HOSTS", "1");
    assert_upright(&sandbox, &server.url);
}

#[test]
fn transparency_shows_the_backdrop_and_not_the_hidden_colour() {
    let sandbox = Sandbox::new();
    let cut_out = RgbaImage::from_fn(120, 120, |x, y| {
        if x.abs_diff(60) < 20 && y > 30 { RED } else { Rgba([0, 255, 0, 0]) }
    });
    sandbox.write("face.png", encoded(&cut_out.into(), ImageFormat::Png));
    let card = render(&sandbox, "face.png", "").1;
    let [r, g, _, a] = card[(50, 120)].0;
    assert!(is_near(card[(150, 120)], RED) && r.abs_diff(g) < 10 && r > 60 && a == 255);
}

#[test]
fn the_crop_finds_a_subject_that_is_off_centre_unless_told_otherwise() {
    let sandbox = Sandbox::new();
    for (width, height, x, y) in [
        (1600, 600, 1400_u32, 260_u32),
        (1600, 600, 190, 260),
        (600, 1400, 300, 1050),
        (600, 1400, 300, 220),
    ] {
        let is_subject =
            |px: u32, py: u32| px.abs_diff(x).pow(2) + py.abs_diff(y).pow(2) < 130 * 130;
        let face =
            RgbaImage::from_fn(width, height, |px, py| if is_subject(px, py) { RED } else { BLUE });
        sandbox.write("face.png", encoded(&face.into(), ImageFormat::Png));
        let red = |flags: &str| {
            render(&sandbox, "face.png", flags)
                .1
                .pixels()
                .filter(|&&pixel| is_near(pixel, RED))
                .count()
        };
        // The whole disc is about 11,000 pixels of this card.
        assert!(red("") > 10_000, "{width}×{height} at {x},{y}");
        assert_eq!(
            red(&format!("--focus {},{}", u8::from(x < width / 2), u8::from(y < height / 2))),
            0
        );
    }
}

#[test]
fn an_unusable_face_is_a_warning_that_names_the_cause_and_generated_art() {
    let sandbox = Sandbox::new();
    let generated = render(&sandbox, "generated", "").1;
    let png = encoded(&halves(), ImageFormat::Png);
    let mut huge = chunks(&png);
    huge[0].1[..8].copy_from_slice([20_000_u32.to_be_bytes(); 2].as_flattened());
    sandbox.write("huge.png", png_of(&huge));
    sandbox.write("text.png", "not a picture");
    sandbox.write("cut.png", &png[..png.len() / 2]);
    std::fs::File::create(sandbox.path("heavy.png")).unwrap().set_len((32 << 20) + 1).unwrap();
    let mut cases = vec![
        ("huge.png", "64 megapixels"),
        ("heavy.png", "32 MiB"),
        ("text.png", "not a PNG, JPEG"),
        ("cut.png", "damaged"),
        ("absent.png", "absent.png: no such file"),
        ("data:image/png;base64,@", "data URI"),
    ];
    if cfg!(unix) {
        sandbox.tool("mkfifo pipe.png").exits(0);
        cases.extend([("pipe.png", "not a regular file"), ("/dev/zero", "not a regular file")]);
    }
    for (reference, cause) in cases {
        let (run, card) = render(&sandbox, reference, "");
        run.says("a robot stands in").says(cause);
        assert!(card == generated, "{reference}");
    }
}
