//! Verifying a copy of a card, which has no proof.

use std::path::Path;

use image::imageops::{self, FilterType};
use image::{Rgb, RgbImage};

use crate::measure::{Bench, median, once, row, table, time, watched};

pub fn verify(bench: &Bench, persona: &Path) {
    table(&["Picture", "Verdict", "Time", "Memory"]);
    let persona = shlex::try_quote(&persona.to_string_lossy()).expect("a plain path").into_owned();
    once(&mut bench.ours(&format!("card {persona} -o copy.png --no-embed")));
    let card = image::open(bench.path("copy.png")).expect("a card").into_rgb8();
    let mut painted = card.clone();
    let words = imageops::crop_imm(&card, 60, 1000, 300, 80).to_image();
    imageops::replace(&mut painted, &words, 300, 300);
    // These corners stand as far apart as a code's own, so each group of three must be tried.
    let ring = |at: u32| (at / 3 % 26).abs_diff(5);
    let is_dark = |x, y| matches!(ring(x).max(ring(y)), 0 | 1 | 3);
    let corners =
        RgbImage::from_fn(3000, 4000, |x, y| Rgb([if is_dark(x, y) { 0 } else { 255 }; 3]));
    for (name, picture) in [
        ("A 1080×2400 screenshot", scene(Some(&card), [1080, 2400], 1000, 1)),
        ("The same, painted on", scene(Some(&painted), [1080, 2400], 1000, 1)),
        ("12 megapixels, with grain", scene(Some(&card), [3000, 4000], 2400, 12)),
        ("The same, painted on", scene(Some(&painted), [3000, 4000], 2400, 12)),
        ("The same, with no card", scene(None, [3000, 4000], 0, 12)),
        ("12 megapixels of false QR corners", corners),
    ] {
        let mut jpeg = Vec::new();
        let encoder = image::codecs::jpeg::JpegEncoder::new_with_quality(&mut jpeg, 90);
        picture.write_with_encoder(encoder).expect("a JPEG");
        bench.write("copy.jpg", jpeg);
        let verify =
            || bench.ours(&format!("verify copy.jpg --persona {persona} --offline --json"));
        let mut verdict = String::new();
        let taken = median(|| {
            let started = std::time::Instant::now();
            let report = verify().stdout(std::process::Stdio::piped()).output().expect("a report");
            let taken = started.elapsed();
            let report: serde_json::Value = serde_json::from_slice(&report.stdout).expect("JSON");
            verdict = report["verdict"].as_str().unwrap_or_default().to_owned();
            taken
        });
        row(&[name.to_owned(), verdict, time(taken), watched(&mut verify()).1]);
    }
}

fn scene(card: Option<&RgbImage>, [width, height]: [u32; 2], side: u32, grain: u8) -> RgbImage {
    let mut picture = RgbImage::from_pixel(width, height, Rgb([0x9a, 0x86, 0x70]));
    if let Some(card) = card {
        let card = imageops::resize(card, side, side * 7 / 5, FilterType::CatmullRom);
        imageops::overlay(&mut picture, &card, ((width - side) / 2).into(), 300);
    }
    let mut random = fastrand::Rng::with_seed(1);
    picture.iter_mut().for_each(|level| *level = level.saturating_sub(random.u8(..grain)));
    picture
}
