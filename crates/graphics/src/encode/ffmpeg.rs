//! Running ffmpeg, and saying plainly what went wrong with it.

use std::io::{self, Write};
use std::process::Command;
use std::sync::OnceLock;

use crate::limits::FFMPEG_DEADLINE;
use crate::system::process::{self, Finished};
use crate::{Error, Result};
use openagent_base::diagnostic::Code;

/// The best first.
pub(super) const H264_ENCODERS: [&str; 4] =
    ["libx264", "libopenh264", "h264_videotoolbox", "h264_mf"];

/// An error that says MP4 cannot be encoded here, and suggests another format.
pub(super) fn unavailable(message: impl Into<String>) -> Error {
    Error::io(message)
        .with_code(Code::NoEncoder)
        .with_hint("install ffmpeg with an H.264 encoder, or choose apng, gif or webp")
}

pub(super) fn command() -> Command {
    let mut command = Command::new("ffmpeg");
    command.args(["-hide_banner", "-loglevel", "error", "-nostdin"]);
    command
}

pub(super) fn run(
    command: &mut Command,
    feed: impl FnOnce(&mut dyn Write) -> io::Result<()> + Send,
) -> Result<Finished> {
    process::run(command, FFMPEG_DEADLINE, feed).map_err(|cause| match cause.kind() {
        io::ErrorKind::NotFound => unavailable("MP4 needs ffmpeg, and there is none on PATH"),
        _ => unavailable(format!("cannot run ffmpeg: {cause}")),
    })
}

/// The best H.264 encoder of the ffmpeg on `PATH`.
pub(super) fn h264_encoder() -> Option<&'static str> {
    static ENCODER: OnceLock<Option<&str>> = OnceLock::new();
    *ENCODER.get_or_init(|| {
        let listing = run(command().arg("-encoders"), |_| Ok(())).ok()?.stdout;
        let listing = String::from_utf8_lossy(&listing);
        H264_ENCODERS.into_iter().find(|name| listing.split_whitespace().any(|word| word == *name))
    })
}
