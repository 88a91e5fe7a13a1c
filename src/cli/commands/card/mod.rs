mod args;

use std::num::NonZeroUsize;

pub(super) use self::args::Args;
use super::convert;
use crate::card::fit::byte_size;
use crate::cli::advice;
use crate::cli::batch::Batch;
use crate::cli::flags::Global;
use crate::cli::report::{Exit, Report};
use crate::cli::terminal::Text;
use crate::limits::JOBS;
use crate::ops::card::{self, Cards, Spoken, Status};
use crate::ops::speak::Choices;
use crate::ops::{Inputs, NextStep, Outcome, Settings};
use crate::text::shorten;
use crate::{CardFormat, Error, Result};

pub(super) fn run(args: &Args, global: &Global) -> Result<Exit> {
    if args.files.is_empty() && args.handle.is_none() {
        return Err(Error::usage("card needs a persona file, a folder or --handle ID").with_hint(
            match args.say {
                Some(Some(_)) => "name the persona before --say",
                _ => "`openagent init` writes a persona",
            },
        ));
    }
    if args.voice.choices() != Choices::default() && (args.say.is_none() || args.audio.is_some()) {
        return Err(Error::usage("a voice is chosen, and nothing is to be spoken")
            .with_hint("pass --say, and no --audio"));
    }
    if args.to_charactercard || args.from_charactercard {
        let ([file], out) = (args.files.as_slice(), args.out.as_deref()) else {
            return Err(Error::usage("a character card is converted from one file")
                .with_hint("`openagent import` takes many"));
        };
        return if args.to_charactercard {
            convert::to_character_card(file, args.v2, out, args.force, global)
        } else {
            convert::from_character_card(file, out, global)
        };
    }
    let inputs = Inputs::gather(&args.files);
    let is_fleet = inputs.many || args.out_dir.is_some();
    if let Some(jobs) = args.jobs {
        start_threads(jobs)?;
    }
    let cards = Cards::new(args.request(is_fleet), &inputs)?;
    let settings = global.settings().registries(&args.registries).fonts(&args.fonts);
    let context = Settings { contact_built_in: args.handle.is_some(), ..settings }.load()?;
    let describe = |outcome| describe(outcome, cards.format(), is_fleet);
    if let Some(slug) = &args.handle {
        return Ok(describe(cards.served(&context, slug)?).print(global.format()));
    }
    let batch = Batch::new(global.format()).with_progress(args.jobs);
    Ok(batch.run(&inputs, |input| cards.card(&context, input).map(describe)))
}

/// The pool belongs to the process, so only a front end may size it.
fn start_threads(jobs: NonZeroUsize) -> Result<()> {
    if jobs.get() > JOBS {
        return Err(Error::usage(format!("--jobs is {jobs}, and the limit is {JOBS}")));
    }
    let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs.get()).build_global();
    pool.map_err(|cause| Error::io(format!("cannot start {jobs} threads: {cause}")))
}

fn describe(
    Outcome { report, warnings }: Outcome<card::Report>,
    asked: CardFormat,
    is_fleet: bool,
) -> Report {
    let (summary, size, format) = (&report.summary, report.dimensions, report.format);
    let mut details = vec![format.to_owned(), format!("{}×{}", size.width, size.height)];
    details.extend(size.fps.map(|fps| format!("{}f@{fps}fps", size.frames)));
    details.push(byte_size(size.bytes));
    let word = match report.status {
        Status::Written => "CARD",
        Status::UpToDate => "UP TO DATE",
        Status::Stale => "STALE",
    };
    let is_held_still = asked.is_animated() && !report.animated;
    let note = format!("{} does not move, so this {format} holds one picture", summary.tier);
    let minted = |key| format!("{} is now signed; its key is {key} (back it up)", summary.file);
    let next = match summary.next {
        _ if !report.ok => Some("run this again without --check".to_owned()),
        _ if is_fleet => None,
        _ if report.minted => Some(format!(
            "{} checks it; mint again after any edit",
            advice::command("doctor", &summary.file)
        )),
        NextStep::Mint | NextStep::SignWithNamedKey => Some(advice::next_step(summary)),
        _ => None,
    };
    let text = Text::verdict(report.ok, word)
        .plain(format!("{} ({}) — ", report.out, details.join(" · ")))
        .identity(summary)
        .field_if("tier", report.registry.as_ref().and(Some(&report.tier_reason)))
        .field_if("says", report.says.as_ref().map(says))
        .field_if("note", is_held_still.then_some(note))
        .field_if("minted", report.key_path.as_ref().map(minted))
        .field_if("next", next);
    Report::new(Exit::verdict(report.ok), &report, text).warn(warnings)
}

fn says(spoken: &Spoken) -> String {
    let words = match spoken.words.as_str() {
        "" => "a recording, with no captions".to_owned(),
        words => format!("\"{}\"", shorten(words, 80)),
    };
    let voice = spoken.voice.as_ref().map(|voice| format!(" · {voice}")).unwrap_or_default();
    format!("{words}{voice} · {}", if spoken.signed { "signed" } else { "NOT signed" })
}
