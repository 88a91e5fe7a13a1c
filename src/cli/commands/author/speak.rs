use std::path::{Path, PathBuf};

use clap::builder::NonEmptyStringValueParser as NonEmpty;
use serde_json::json;

use crate::cli::batch::Batch;
use crate::cli::input::{Input, Inputs};
use crate::cli::report::{Exit, Format, Report};
use crate::cli::summary;
use crate::cli::terminal::{self, DIM, Text};
use crate::identity::keystore::file_stem;
use crate::speech::{self, Choices, Provider};
use crate::system::encoding;
use crate::system::files::{self, Keep};
use crate::{Error, Persona, Result, limits};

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

pub(super) fn run(args: &Args, format: Format) -> Result<Exit> {
    let input = Input::new(&args.file);
    if input.path().is_none() && args.text.as_deref() == Some("-") {
        return Err(Error::usage("standard input cannot hold both the persona and the text"));
    }
    args.out.as_deref().map_or(Ok(()), check_name)?;
    let inputs = Inputs { all: vec![input], many: false };
    Ok(Batch::new(format).run(&inputs, |input| speak(args, input)))
}

fn check_name(out: &Path) -> Result<()> {
    // A longer ending is no format's: `mktemp` makes names like tmp.Xq3vTz81Lw.
    let names_other_format =
        |end: &std::ffi::OsStr| end.len() <= 4 && !end.eq_ignore_ascii_case("wav");
    if out == Path::new("-") || out.extension().is_some_and(names_other_format) {
        let message = format!("the output is a WAV file, and cannot be {}", out.display());
        return Err(Error::usage(message).with_hint("give it a name that ends in .wav"));
    }
    Ok(())
}

fn speak(args: &Args, input: &Input) -> Result<Report> {
    let persona = input.persona()?;
    let text = words(args, &persona)?;
    let out = args
        .out
        .clone()
        .unwrap_or_else(|| format!("{}.speech.wav", file_stem(persona.id())).into());
    let recording = persona.text("/voice/audio/ref").and_then(|clip| persona.base().file(clip));
    let sources: Vec<&Path> = input.path().into_iter().chain(recording.as_deref()).collect();
    files::check_output(&out, &sources)?;
    let choices = Choices {
        provider: args.provider,
        voice: args.voice.as_deref(),
        model: args.model.as_deref(),
        language: args.language.as_deref(),
    };
    let progress = |news: &str| terminal::err(Text::new().styled(DIM, news).end().as_str());
    let (provider, speech) = speech::speak(&persona, &text, &choices, &progress)?;
    let wav = speech.clip.to_wav();
    files::write(&out, &wav, Keep::Durable)?;

    let (out, seconds) = (out.display().to_string(), speech.clip.seconds());
    let next = next_step(&input.name(), &out, seconds);
    let json = json!({
        "ok": true,
        "file": input.name(),
        "id": persona.id(),
        "out": out,
        "provider": provider.name(),
        "model": speech.model,
        "voice": speech.voice,
        "seconds": (seconds * 1000.0).round() / 1000.0,
        "sampleRate": speech.clip.rate(),
        "bytes": wav.len(),
        "next": next,
    });
    let details = format!("{} · {} · {seconds:.1} s", speech.model, speech.voice);
    let text =
        Text::verdict(true, "SPOKEN").plain(format!("{out} ({details}) — {}", persona.name()));
    Ok(Report::success(json, text.end().field("next", next)).warn(speech.warnings))
}

fn words(args: &Args, persona: &Persona) -> Result<String> {
    let text = match args.text.as_deref() {
        Some("-") => encoding::text(&Input::Stdin.read(limits::PERSONA)?)?.replace("\r\n", "\n"),
        Some(text) => text.to_owned(),
        None => persona.text("/voice/written/sample").unwrap_or_default().to_owned(),
    };
    if text.trim().is_empty() {
        return Err(Error::usage("there is no text to speak")
            .with_hint("give it after the file, in quotes"));
    }
    Ok(text.trim().to_owned())
}

fn next_step(file: &str, out: &str, seconds: f64) -> String {
    if seconds > f64::from(limits::AUDIO_SECONDS) {
        return format!("for a talking card, speak a text of at most {} s", limits::AUDIO_SECONDS);
    }
    let out = if out.starts_with('-') { format!("./{out}") } else { out.to_owned() };
    let verb = format!("card --audio {}", shlex::try_quote(&out).unwrap_or("FILE".into()));
    format!("make the card talk: {}", summary::command(&verb, file))
}
