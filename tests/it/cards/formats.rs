//! Each format as other programs see it.

use super::{chunks, picture, png_of, with_persona};
use crate::support::{EPIC, Sandbox, persona};

#[test]
fn an_apng_stripped_of_its_animation_is_the_still() {
    let sandbox = with_persona();
    sandbox.run("card p.yaml -o a.apng --width 300 --frames 4 --design classic").exits(0);
    sandbox.run("card p.yaml -o still.png --width 300 --design classic").exits(0);
    let mut stripped = chunks(&sandbox.bytes("a.apng"));
    stripped.retain(|(kind, _)| !matches!(kind, b"acTL" | b"fcTL" | b"fdAT"));
    sandbox.write("stripped.png", png_of(&stripped));
    assert!(picture(&sandbox, "stripped.png") == picture(&sandbox, "still.png"));
}

#[test]
fn corners_are_transparent_or_black() {
    let sandbox = with_persona();
    for (format, alpha) in [("png", 0), ("gif", 0), ("webp", 0), ("jpg", 255)] {
        sandbox.run(&format!("card p.yaml -o a.{format} --frames 2")).exits(0);
        let card = picture(&sandbox, &format!("a.{format}"));
        let corner = card[(1, 1)].0;
        assert!(
            corner[3] == alpha && (alpha == 0 || corner[0] < 16) && card[(100, 0)][3] == 255,
            "{format}"
        );
    }
}

#[test]
fn a_hostile_name_is_inert_in_the_svg_and_the_terminal() {
    let sandbox = Sandbox::new();
    sandbox.minted(
        "p.yaml",
        &persona("reed").replace("Reed", r#""\e[2J</title></svg><script>\u202e\uffff""#),
        EPIC,
    );
    sandbox.run("card p.yaml -o a.svg").exits(0).omits("\u{1b}");
    let svg = sandbox.read("a.svg");
    assert!(
        !svg.contains("<script")
            && !svg.contains(['\u{1b}', '\u{202e}', '\u{ffff}'])
            && svg.matches("</svg>").count() == 1
    );
    assert!(
        !svg.contains("<text")
            && svg.matches("href=\"").count() == svg.matches("href=\"data:").count()
    );
    sandbox.run("card p.yaml -o a.png").exits(0);
    sandbox.run("verify a.png").exits(0).says("<script>").omits("\u{1b}").omits("\u{202e}");
}

#[test]
#[ignore = "needs rsvg-convert"]
fn the_svg_looks_like_the_png() {
    let sandbox = with_persona();
    sandbox.run("card p.yaml -o a.svg").exits(0);
    sandbox.run("card p.yaml -o a.png").exits(0);
    sandbox.tool("rsvg-convert a.svg -o b.png").exits(0);
    let (ours, theirs) = (picture(&sandbox, "a.png"), picture(&sandbox, "b.png"));
    let error: u64 = ours.iter().zip(theirs.iter()).map(|(a, b)| u64::from(a.abs_diff(*b))).sum();
    assert!(ours.dimensions() == theirs.dimensions() && error / (ours.len() as u64) < 3);
}

#[test]
#[ignore = "needs pngcheck and ffmpeg"]
fn other_programs_read_every_frame() {
    let sandbox = with_persona();
    for format in ["png", "apng", "gif", "mp4"] {
        sandbox.run(&format!("card p.yaml -o a.{format} --frames 12 --width 301")).exits(0);
        let frames = sandbox.tool(&format!("ffprobe -v error -count_frames -show_entries stream=nb_read_frames -of csv=p=0 a.{format}"));
        assert_eq!(
            (frames.stdout.trim(), frames.stderr.as_str()),
            (if format == "png" { "1" } else { "12" }, "")
        );
    }
    sandbox.tool("pngcheck a.png a.apng").exits(0);
    let stream = sandbox
        .tool("ffprobe -v error -show_streams a.mp4")
        .says("codec_name=h264")
        .says("pix_fmt=yuv420p");
    stream
        .says("color_space=bt709")
        .says("color_transfer=bt709")
        .says("color_primaries=bt709")
        .says("color_range=tv");
    let mp4 = sandbox.bytes("a.mp4");
    let position = |name: &[u8]| mp4.windows(4).position(|at| at == name).unwrap();
    assert!(position(b"moov") < position(b"mdat"));
    sandbox.run("card p.yaml -o a.mp4 --frames 12 --width 301 --jobs 1 --check").exits(0);
    sandbox.run("card p.yaml --frames 2").exits(0).says("reed.card.mp4");
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_talking_card_follows_its_clip_and_refuses_what_is_not_one() {
    let sandbox = with_persona();
    sandbox.tool("ffmpeg -v error -f lavfi -i sine=d=1 -af apad=whole_dur=2 half.wav").exits(0);
    sandbox
        .run("card p.yaml --audio half.wav -o a.mp4 --design classic")
        .exits(0)
        .says("40f@20fps");
    sandbox
        .tool("ffmpeg -v error -i a.mp4 -vf select=eq(n\\\\,18) -frames:v 1 talking.png")
        .exits(0);
    sandbox.run("card p.yaml -o still.png --width 720 --design classic").exits(0);
    // Where the bars differ from the seeded ones, they are tall over the tone and flat over the silence.
    let (talking, still) = (picture(&sandbox, "talking.png"), picture(&sandbox, "still.png"));
    let gained = |columns: std::ops::Range<u32>| -> i64 {
        let points = columns.flat_map(|x| (780..850).map(move |y| (x, y)));
        points.map(|at| i64::from(talking[at][0]) - i64::from(still[at][0])).sum()
    };
    assert!(
        gained(60..240) > 100_000 && gained(300..480) < -50_000,
        "{} {}",
        gained(60..240),
        gained(300..480)
    );

    sandbox.tool("ffmpeg -v error -f lavfi -i sine=d=61:r=8000 long.wav").exits(0);
    sandbox.run("card p.yaml --audio long.wav").exits(2).says("60 s");
    sandbox.write("list.txt", "ffconcat version 1.0\nfile half.wav\n");
    sandbox.run("card p.yaml --audio list.txt").exits(2).says("no sound");
    std::fs::File::create(sandbox.path("heavy.wav")).unwrap().set_len((32 << 20) + 1).unwrap();
    sandbox.run("card p.yaml --audio heavy.wav").exits(2).says("32 MiB");
}

#[cfg(unix)]
mod with_a_broken_ffmpeg {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    fn with_ffmpeg(script: &str) -> Sandbox {
        let mut sandbox = Sandbox::new();
        sandbox.write("p.yaml", persona("reed"));
        sandbox.write("script", format!("#!/bin/sh\n{script}\n"));
        std::fs::set_permissions(sandbox.path("script"), PermissionsExt::from_mode(0o755)).unwrap();
        // A copy made by another process, since a file that any thread has open cannot be run.
        sandbox.tool("mkdir bin tmp").exits(0);
        sandbox.tool("cp script bin/ffmpeg").exits(0);
        sandbox.set("PATH", format!("{}:/bin:/usr/bin", sandbox.path("bin").display()));
        sandbox.set("TMPDIR", sandbox.path("tmp").display().to_string());
        sandbox
    }

    #[test]
    fn each_failure_is_named_and_leaves_nothing() {
        let dying = "case \"$*\" in *-encoders*) echo ' V libx264';; *) echo 'out of memory' >&2; exit 9;; esac";
        for (script, cause) in [("exit 1", "no H.264 encoder"), (dying, "out of memory")] {
            let mut sandbox = with_ffmpeg(script);
            sandbox.run("card p.yaml -o a.mp4 --width 160").exits(2).says(cause).says("apng");
            sandbox.set("PATH", "");
            sandbox.run("card p.yaml -o a.mp4 --width 160").exits(2).says("none on PATH");
            assert!(!sandbox.path("a.mp4").exists() && sandbox.list("tmp").is_empty());
            assert_eq!(sandbox.read("p.yaml"), persona("reed"));
        }
        with_ffmpeg("exit 1").run("card p.yaml --width 160").exits(0).says("reed.card.apng");
    }

    #[test]
    fn an_interrupt_leaves_no_file_and_no_ffmpeg() {
        let sandbox = with_ffmpeg("echo $$ > pid; kill -INT $PPID; exec sleep 60");
        sandbox.run("card p.yaml -o a.mp4").exits(130);
        assert!(!sandbox.path("a.mp4").exists() && sandbox.list("tmp").is_empty());
        assert_ne!(
            sandbox.tool(&format!("sh -c 'kill -0 {}'", sandbox.read("pid").trim())).code,
            Some(0)
        );
    }
}

#[test]
fn a_streamed_animation_has_the_bytes_of_one_made_in_memory() {
    let sandbox = with_persona();
    for format in ["apng", "gif", "webp"] {
        // More frames than a batch holds, shared out differently each time.
        let line = format!("card p.yaml -o a.{format} --width 160 --frames 53");
        let size = sandbox.run(&format!("{line} --jobs 1 --json")).exits(0).json()["bytes"].clone();
        assert_eq!(size, sandbox.bytes(&format!("a.{format}")).len());
        sandbox.run(&format!("{line} --jobs 5 --check")).exits(0);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn an_animation_that_cannot_be_finished_leaves_the_old_card_and_nothing_else() {
    let sandbox = with_persona();
    sandbox.run("card p.yaml -o a.apng --width 160 --frames 2").exits(0);
    let (card, files) = (sandbox.bytes("a.apng"), sandbox.list("."));
    let full_disk = "trap '' XFSZ; ulimit -f 400";
    let line = "card p.yaml -o a.apng --width 300 --frames 40";
    crate::trust::support::restricted(&sandbox, full_disk, line)
        .exits(2)
        .says("cannot write a.apng");
    assert!(sandbox.bytes("a.apng") == card && sandbox.list(".") == files);
}
