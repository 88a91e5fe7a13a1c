//! Reading a sound file, in whatever format, through ffmpeg.

use std::path::Path;

use super::{SAMPLE_RATE, Soundtrack};
use crate::encode::ffmpeg;
use crate::system::files::{self, Keep};
use crate::system::process::Scratch;
use crate::{Error, Result, limits};

/// Plain sound and video files only: a playlist would make ffmpeg open other files and URLs.
const FORMATS: &str = "wav,w64,aiff,caf,au,mp3,aac,flac,ogg,mov,mp4,m4a,matroska,webm";

impl Soundtrack {
    pub fn load(path: &Path) -> Result<Self> {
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
        Ok(Self::new(samples))
    }
}
