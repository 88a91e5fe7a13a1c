//! The largest cards and faces that are allowed, under a cap on memory and processor time.

#![cfg(target_os = "linux")]

use super::with_persona;
use crate::support::{Run, Sandbox};

fn capped(sandbox: &Sandbox, line: &str) -> Run {
    let script = format!("ulimit -d 1000000; ulimit -t 120; exec \"$0\" {line}");
    Run::of(&mut sandbox.inside("sh", ["-c", &script, env!("CARGO_BIN_EXE_openagent")]))
}

#[test]
fn the_widest_and_the_longest_cards_render() {
    let sandbox = with_persona();
    capped(&sandbox, "card p.yaml -o a.png --width 3600 --jobs 2").exits(0).says("3600×5040");
    capped(&sandbox, "card p.yaml -o a.apng --width 1800 --frames 4 --jobs 2")
        .exits(0)
        .says("1800×2520");
    capped(&sandbox, "card p.yaml -o a.gif --width 160 --frames 240 --fps 60 --jobs 2")
        .exits(0)
        .says("240f")
        .says("50 fps")
        .says("240f@50fps");
}

#[test]
fn a_face_at_the_pixel_limit_is_drawn_and_one_row_more_is_not() {
    let sandbox = with_persona();
    sandbox.edit("p.yaml", "generated", "face.png");
    for (height, is_refused) in [(8000, false), (8001, true)] {
        image::GrayImage::new(8000, height).save(sandbox.path("face.png")).unwrap();
        let run = capped(&sandbox, "card p.yaml -o a.png --jobs 2").exits(0);
        assert_eq!(run.stderr.contains("64 megapixels"), is_refused, "{}", run.stderr);
    }
}

#[test]
fn a_megabyte_of_text_costs_no_more_than_a_paragraph() {
    let sandbox = with_persona();
    sandbox.edit("p.yaml", "Lock keeper", &"مساعد ".repeat(40_000));
    sandbox.edit("p.yaml", "Reed", &format!("e{}", "\u{301}".repeat(250_000)));
    capped(&sandbox, "card p.yaml -o a.png --jobs 2").exits(0);
}
