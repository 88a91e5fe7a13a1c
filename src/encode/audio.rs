//! A sound clip for a talking card, decoded by ffmpeg from whatever format it is in.

use std::path::Path;

use super::ffmpeg;
use crate::system::files::{self, Keep};
use crate::system::process::Scratch;
use crate::{Error, Result, limits};

pub(crate) const SAMPLE_RATE: u32 = 48_000;
/// Plain sound and video files only: a playlist would make ffmpeg open other files and URLs.
const FORMATS: &str = "wav,w64,aiff,caf,au,mp3,aac,flac,ogg,mov,mp4,m4a,matroska,webm";

/// Mono 16-bit sound at [`SAMPLE_RATE`].
#[derive(Debug)]
pub(crate) struct Clip {
    pub(crate) samples: Vec<i16>,
}

impl Clip {
    pub(crate) fn load(path: &Path) -> Result<Self> {
        let scratch = Scratch::new()?;
        let copy = scratch.file("clip");
        files::write(&copy, &files::read(path, limits::AUDIO)?, Keep::Derived)?;
        let mut command = ffmpeg::command();
        command
            .args(["-protocol_whitelist", "file", "-format_whitelist", FORMATS, "-i"])
            .arg(&copy);
        command.args(["-vn", "-ac", "1", "-ar", &SAMPLE_RATE.to_string()]);
        command.args(["-t", &(limits::AUDIO_SECONDS + 1).to_string(), "-f", "s16le", "-"]);
        let finished = ffmpeg::run(&mut command, |_| Ok(()))?;
        let samples: Vec<i16> =
            finished.stdout.as_chunks().0.iter().copied().map(i16::from_le_bytes).collect();
        if !finished.success || samples.is_empty() {
            return Err(Error::syntax(format!(
                "{} holds no sound that ffmpeg can read",
                path.display()
            ))
            .with_hint("give a WAV, MP3, M4A, Ogg or FLAC file"));
        }
        // A compressed clip of exactly the limit decodes a little longer.
        if samples.len() > (limits::AUDIO_SECONDS * SAMPLE_RATE + SAMPLE_RATE / 10) as usize {
            let message = format!(
                "{} is too long: the limit for a clip is {} s",
                path.display(),
                limits::AUDIO_SECONDS
            );
            return Err(Error::syntax(message).with_hint("trim it"));
        }
        Ok(Self { samples })
    }

    /// The frames that it takes to play.
    pub(crate) fn frames(&self, fps: u32) -> u32 {
        (self.samples.len() as u64 * u64::from(fps)).div_ceil(SAMPLE_RATE.into()) as u32
    }

    /// The loudness of `parts` equal stretches of it, the loudest being 1.
    pub(crate) fn loudness(&self, parts: usize) -> Vec<f32> {
        let total = self.samples.len();
        let level = |part: usize| {
            let stretch = &self.samples[part * total / parts..(part + 1) * total / parts];
            let energy: u64 =
                stretch.iter().map(|sample| u64::from(sample.unsigned_abs()).pow(2)).sum();
            (energy as f32 / stretch.len().max(1) as f32).sqrt()
        };
        let levels: Vec<f32> = (0..parts).map(level).collect();
        let loudest = levels.iter().copied().fold(1.0, f32::max);
        levels.into_iter().map(|level| level / loudest).collect()
    }
}
