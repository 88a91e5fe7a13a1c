//! One persona in each format: against another tool, against the encoder alone, and by memory.

use std::path::Path;

use openagent::{CardFormat, CardOptions, Persona, SecretKey, Verifier};

use crate::measure::{Bench, median, once, row, table, time, watched};

/// Each format with its width, frames and frame rate.
const JOBS: [(CardFormat, u32, u32, u32); 5] = [
    (CardFormat::Png, 900, 2, 1),
    (CardFormat::Apng, 480, 30, 5),
    (CardFormat::Mp4, 720, 90, 15),
    (CardFormat::Gif, 720, 90, 15),
    (CardFormat::Webp, 720, 90, 15),
];

fn quoted(path: &Path) -> String {
    shlex::try_quote(&path.to_string_lossy()).expect("a plain path").into_owned()
}

fn card_line(persona: &Path, (format, width, frames, fps): (CardFormat, u32, u32, u32)) -> String {
    let motion = if format.is_animated() {
        format!(" --width {width} --frames {frames} --fps {fps}")
    } else {
        String::new()
    };
    format!("card {} -o out.{format}{motion}", quoted(persona))
}

pub fn compare(bench: &Bench, persona: &Path, against: Option<&[String]>) {
    let profile = Verifier::offline().verify(Persona::load(persona).expect("a valid persona"));
    table(&[
        "Job",
        "Ours",
        "Memory",
        "Size",
        "Encoder alone",
        "Ours ÷ encoder",
        "Other tool",
        "Its size",
        "Faster by",
    ]);
    let validate = ("validate".to_owned(), format!("validate {}", quoted(persona)), None);
    let cards = JOBS.map(|job @ (format, width, frames, fps)| {
        let motion = if format.is_animated() {
            format!(", {frames} frames at {fps}")
        } else {
            String::new()
        };
        let options = CardOptions::new(format).width(width).frames(frames).fps(fps);
        (
            format!("{format} {width} px{motion}"),
            card_line(persona, job) + " --no-registry",
            Some((format, options)),
        )
    });
    for (name, line, card) in std::iter::once(validate).chain(cards) {
        let size = || {
            let file = card
                .as_ref()
                .and_then(|(format, _)| bench.path(&format!("out.{format}")).metadata().ok());
            file.map_or(String::new(), |file| format!("{} KB", file.len() / 1000))
        };
        // Ours refuses to replace the other tool's card, and replacing its own is another job.
        let afresh = |mut command| {
            if let Some((format, _)) = &card {
                let _ = std::fs::remove_file(bench.path(&format!("out.{format}")));
            }
            once(&mut command)
        };
        let (mut our_times, mut their_size) = (Vec::new(), String::new());
        // The two take turns, so that a busy moment slows both.
        let theirs = against.map(|tool| {
            median(|| {
                our_times.extend((0..3).map(|_| afresh(bench.ours(&line))));
                let time = afresh(bench.command(tool, &line));
                their_size = size();
                time
            })
        });
        our_times.sort();
        let ours = our_times
            .get(our_times.len() / 2)
            .copied()
            .unwrap_or_else(|| median(|| afresh(bench.ours(&line))));
        afresh(bench.ours(&line));
        let mut cells = vec![name, time(ours), watched(&mut bench.ours(&line)).1, size()];
        let floor = card.as_ref().map(|(_, options)| {
            median(|| openagent::harness::encoder_floor(&profile, options).expect("it encodes"))
        });
        cells.extend(floor.map_or(Default::default(), |floor| {
            [time(floor), format!("{:.2}", ours.div_duration_f64(floor))]
        }));
        cells.extend(theirs.map_or(Default::default(), |theirs| {
            [time(theirs), their_size, format!("{:.2}×", theirs.div_duration_f64(ours))]
        }));
        row(&cells);
    }
}

/// Each format at its defaults: making the card, and verifying it with nothing but the file.
pub fn verify(bench: &Bench, persona: &Path) {
    table(&["Format", "`card`", "`verify`"]);
    for format in ["png", "jpg", "svg", "mp4", "webp", "gif", "apng"] {
        let lines =
            [format!("card {} -o own.{format}", quoted(persona)), format!("verify own.{format}")];
        let [card, verify] = lines.map(|line| time(median(|| once(&mut bench.ours(&line)))));
        row(&[format.to_owned(), card, verify]);
    }
}

/// Memory against the number of frames, and the same persona as Mythical.
pub fn memory(bench: &Bench, persona: &Path) {
    let id = Persona::load(persona).expect("a valid persona").id().to_owned();
    let key = SecretKey::generate().expect("a key");
    key.save(bench.path("mythical.key")).expect("a key file");
    bench.write("mythical/index.json", format!("{{\"slugs\": [\"{id}\"]}}"));
    once(&mut bench.ours("registry sign mythical --key mythical.key"));
    let registry = format!("--registry name=bench,url=mythical,key={}", key.did());
    table(&["Format", "24 frames", "240 frames", "Output at 240", "As rolled", "As Mythical"]);
    for job @ (format, ..) in JOBS {
        let peak =
            |frames| watched(&mut bench.ours(&card_line(persona, (format, 720, frames, 15)))).1;
        let mut cells = vec![format.to_string(), peak(24), peak(240)];
        cells.push(format!(
            "{:.1} MB",
            bench.path(&format!("out.{format}")).metadata().expect("a card").len() as f64 / 1e6
        ));
        for flags in ["--no-registry", &registry] {
            let line = format!("{} {flags}", card_line(persona, job));
            cells.push(format!(
                "{}, {}",
                time(median(|| once(&mut bench.ours(&line)))),
                watched(&mut bench.ours(&line)).1
            ));
        }
        row(&cells);
    }
}
