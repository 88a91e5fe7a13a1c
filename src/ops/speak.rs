//! Speaking a text in a persona's voice, to a WAV.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::{Context, Input, Outcome, shown};
use crate::identity::keystore::file_stem;
use crate::speech;
pub use crate::speech::{Choices, Provider};
use crate::system::encoding;
use crate::system::files::{self, Keep};
use crate::{Error, Persona, Result, limits};

pub struct Request<'a> {
    pub words: Words,
    /// `ID.speech.wav` by default.
    pub out: Option<PathBuf>,
    /// Whether the output may replace a recording that was not made here.
    pub force: bool,
    pub choices: Choices<'a>,
    /// Told of each wait before a retry.
    pub progress: &'a (dyn Fn(&str) + Sync),
}

pub enum Words {
    /// The persona's written sample.
    Sample,
    Text(String),
    Read(Input),
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub file: String,
    pub id: String,
    pub out: String,
    pub provider: &'static str,
    pub model: String,
    pub voice: String,
    pub seconds: f64,
    pub sample_rate: u32,
    pub bytes: usize,
    #[serde(skip)]
    pub name: String,
}

pub fn speak(context: &Context, input: &Input, request: &Request<'_>) -> Result<Outcome<Report>> {
    let persona = input.persona()?;
    let text = words(&request.words, &persona)?;
    let out = output(context, input, &persona, request)?;
    let (provider, speech) =
        speech::speak(&persona, &text, &request.choices, context.environment(), request.progress)?;
    let wav = speech.sound.to_bytes();
    files::write(&out, &wav, Keep::Durable)?;
    context.outputs().remember(&out, &wav);
    let report = Report {
        file: input.name(),
        id: persona.id().to_owned(),
        out: shown(&out),
        provider: provider.name(),
        model: speech.model,
        voice: speech.voice,
        seconds: (speech.sound.seconds() * 1000.0).round() / 1000.0,
        sample_rate: speech.sound.rate(),
        bytes: wav.len(),
        name: persona.name().to_owned(),
    };
    Ok(Outcome::new(report, speech.warnings))
}

fn words(words: &Words, persona: &Persona) -> Result<String> {
    let text = match words {
        Words::Sample => persona.fields().voice.written.sample.clone().unwrap_or_default(),
        Words::Text(text) => text.clone(),
        Words::Read(input) => encoding::text(&input.read(limits::PERSONA)?)?.replace("\r\n", "\n"),
    };
    if text.trim().is_empty() {
        return Err(Error::usage("there is no text to speak")
            .with_hint("give it after the file, in quotes"));
    }
    Ok(text.trim().to_owned())
}

fn output(
    context: &Context,
    input: &Input,
    persona: &Persona,
    request: &Request<'_>,
) -> Result<PathBuf> {
    let out = match &request.out {
        Some(out) => check_name(out).map(|()| out.clone())?,
        None => files::unlinked(Path::new(""), format!("{}.speech.wav", file_stem(persona.id())))?,
    };
    let mut sources = context.files.named_files(persona);
    sources.extend(input.path().map(Path::to_owned));
    files::check_output(&out, &sources)?;
    if !request.force {
        let is_ours = |old: &[u8]| context.outputs().include(&out, old);
        files::check_replaceable(&out, limits::CARD, "speech that this machine made", is_ours)?;
    }
    Ok(out)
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
