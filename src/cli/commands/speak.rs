use std::path::PathBuf;

use clap::builder::NonEmptyStringValueParser as NonEmpty;

use crate::cli::advice;
use crate::cli::batch::Batch;
use crate::cli::flags::Global;
use crate::cli::report::{Exit, Report};
use crate::cli::terminal::{self, DIM, Text};
use crate::ops::speak::{self, Choices, Provider, Request, Words};
use crate::ops::{Input, Inputs, Outcome};
use crate::{Error, Result, limits};

/// Speak a text in a persona's voice, to a WAV
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  openagent speak nova.persona.yaml 'Pick two by noon.' -o nova.wav
  openagent speak nova.persona.yaml --provider local
  openagent speak nova.persona.yaml 'Elige dos.' --provider local --language es

Keys are read from GEMINI_API_KEY, OPENAI_API_KEY and ELEVENLABS_API_KEY.
The local voice needs no key, only espeak-ng.")]
pub(in crate::cli) struct Args {
    /// A persona, or - for standard input
    file: PathBuf,
    /// What to say, or - for standard input [default: the persona's written sample]
    text: Option<String>,
    /// Where to write the sound [default: ID.speech.wav]
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Replace a file that this command did not write
    #[arg(long)]
    force: bool,
    /// gemini, openai, elevenlabs or local [default: voice.audio.provider, else gemini]
    #[arg(long, value_name = "NAME", value_parser = provider)]
    provider: Option<Provider>,
    /// A voice of the provider's, in place of the persona's
    #[arg(long, value_name = "NAME", value_parser = NonEmpty::new())]
    voice: Option<String>,
    /// The provider's speech model (for Gemini, also OPENAGENT_TTS_MODEL)
    #[arg(long, value_name = "NAME", value_parser = NonEmpty::new())]
    model: Option<String>,
    /// The text's language, for the local voice [default: by its script]
    #[arg(long, value_name = "CODE", value_parser = NonEmpty::new())]
    language: Option<String>,
}

fn provider(name: &str) -> Result<Provider, &'static str> {
    Provider::named(name).ok_or("choose gemini, openai, elevenlabs or local")
}

pub(super) fn run(args: &Args, global: &Global) -> Result<Exit> {
    let words = match args.text.as_deref() {
        Some("-") if args.file.as_os_str() == "-" => {
            return Err(Error::usage("standard input cannot hold both the persona and the text"));
        }
        Some("-") => Words::Read(Input::Stdin),
        Some(text) => Words::Text(text.to_owned()),
        None => Words::Sample,
    };
    let choices = Choices {
        provider: args.provider,
        voice: args.voice.as_deref(),
        model: args.model.as_deref(),
        language: args.language.as_deref(),
    };
    let progress = &|news: &str| terminal::err(Text::new().styled(DIM, news).end().as_str());
    let request = Request { words, out: args.out.clone(), force: args.force, choices, progress };
    let context = global.context()?;
    Ok(Batch::new(global.format()).run(&Inputs::one(&args.file), |input| {
        speak::speak(&context, input, &request).map(describe)
    }))
}

fn describe(Outcome { report, warnings }: Outcome<speak::Report>) -> Report {
    let next = if report.seconds > f64::from(limits::AUDIO_SECONDS) {
        format!("for a talking card, speak a text of at most {} s", limits::AUDIO_SECONDS)
    } else {
        let verb = format!("card --audio {}", advice::quoted(&report.out));
        format!("make the card talk: {}", advice::command(&verb, &report.file))
    };
    let details = format!("{} · {} · {:.1} s", report.model, report.voice, report.seconds);
    let text = Text::verdict(true, "SPOKEN")
        .plain(format!("{} ({details}) — {}", report.out, report.name));
    Report::success(&report, text.end().field("next", &next)).with("next", next).warn(warnings)
}
