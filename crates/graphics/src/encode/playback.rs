//! Reading the frames of a stranger's MP4, through ffmpeg.

use std::io::{self, Read};
use std::process::Command;

use super::ffmpeg;
use crate::system::files::{self, Keep};
use crate::system::process::{self, Scratch};
use crate::{Error, Result, limits};

pub enum Played {
    Whole,
    /// With ffmpeg's complaint.
    Unreadable(String),
    NoFfmpeg,
}

/// ffmpeg may open this one file, as H.264 in an MP4, and ignores any edit that would hide frames.
fn command(mp4: &[u8], scratch: &Scratch, most_pixels: u64) -> Result<Command> {
    const INPUT: &str = "-xerror -protocol_whitelist file -f mp4 -ignore_editlist 1 -c:v h264";
    let (file, mut command) = (scratch.file("card.mp4"), ffmpeg::command());
    files::write(&file, mp4, Keep::Derived)?;
    command.args(INPUT.split(' ')).args(["-max_pixels", &most_pixels.to_string(), "-i"]).arg(file);
    Ok(command)
}

/// Passes each frame to `take` as RGBA, and stops at the first error. If the video is not the given
/// size, the frames are noise.
pub fn each_frame(
    mp4: &[u8],
    (width, height): (u32, u32),
    mut take: impl FnMut(&[u8]) -> Result<()> + Send,
) -> Result<Played> {
    // One frame a second in and out, so that none is dropped or repeated.
    const OUTPUT: &str = "-map 0:v:0 -vf setpts=N/TB -r 1 -f rawvideo -pix_fmt rgba pipe:1";
    let scratch = Scratch::new()?;
    // The decoder rounds its picture up to whole blocks.
    let mut command = command(mp4, &scratch, u64::from(width + 64) * u64::from(height + 64))?;
    let length = u64::from(width) * u64::from(height) * 4;
    let read = |pipe: &mut dyn Read| {
        let mut frame = Vec::new();
        loop {
            frame.clear();
            match pipe.take(length).read_to_end(&mut frame) {
                Ok(0) => return Ok(true),
                Ok(read) if read as u64 == length => take(&frame)?,
                _ => return Ok(false),
            }
        }
    };
    match process::read(command.args(OUTPUT.split(' ')), limits::FFMPEG_DEADLINE, read) {
        Ok((_, Err(refusal))) => Err(refusal),
        Ok((finished, Ok(true))) if finished.success => Ok(Played::Whole),
        Ok((finished, _)) => Ok(Played::Unreadable(finished.complaint())),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(Played::NoFfmpeg),
        Err(cause) => Err(Error::io(format!("cannot run ffmpeg: {cause}"))),
    }
}

/// The first frame as a PNG, if there is an ffmpeg and it can read one.
pub fn first_frame(mp4: &[u8]) -> Option<Vec<u8>> {
    const OUTPUT: &str = "-map 0:v:0 -frames:v 1 -pix_fmt gray -c:v png -f image2pipe pipe:1";
    let scratch = Scratch::new().ok()?;
    let mut command = command(mp4, &scratch, limits::QR_PIXELS / 4).ok()?;
    let finished =
        process::run(command.args(OUTPUT.split(' ')), limits::FIRST_FRAME_DEADLINE, |_| Ok(()))
            .ok()?;
    Some(finished.stdout).filter(|png| finished.success && !png.is_empty())
}
