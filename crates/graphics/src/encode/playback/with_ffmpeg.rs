//! Reading the frames of a stranger's video, through ffmpeg.

use std::io::{self, BufRead, BufReader, Read};
use std::process::Command;

use super::Played;
use crate::draw::scene::Pixels;
use crate::encode::ffmpeg;
use crate::system::files::{self, Keep};
use crate::system::process::{self, Scratch};
use crate::{Error, Result, limits};

/// How ffmpeg reads our own MP4: as H.264, ignoring any edit that would hide frames.
const ORIGINAL: &str = "-xerror -f mp4 -ignore_editlist 1 -c:v h264";
/// How ffmpeg reads a copy: in the containers that sites and phones write.
const COPY: &str = "-format_whitelist mov,mp4,matroska,webm";
/// One frame a second in and out, so that none is dropped or repeated.
const EVERY_FRAME: &str = "-map 0:v:0 -vf setpts=N/TB -r 1 -pix_fmt rgba";

/// ffmpeg may open this one file, and nothing that the file names.
fn command(video: &[u8], input: &str, scratch: &Scratch, most_pixels: u64) -> Result<Command> {
    let (file, mut command) = (scratch.file("card"), ffmpeg::command());
    files::write(&file, video, Keep::Derived)?;
    command.args(["-protocol_whitelist", "file"]).args(input.split(' '));
    command.args(["-max_pixels", &most_pixels.to_string(), "-i"]).arg(file);
    Ok(command)
}

/// Passes each frame to `take` as RGBA, and stops at the first error. If the video is not the given
/// size, the frames are noise.
pub(super) fn each_frame(
    mp4: &[u8],
    (width, height): (u32, u32),
    mut take: impl FnMut(&[u8]) -> Result<()> + Send,
) -> Result<Played> {
    let scratch = Scratch::new()?;
    // The decoder rounds its picture up to whole blocks.
    let mut command =
        command(mp4, ORIGINAL, &scratch, u64::from(width + 64) * u64::from(height + 64))?;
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
    play(command.args(EVERY_FRAME.split(' ')).args(["-f", "rawvideo", "pipe:1"]), read)
}

/// `read` returns whether the frames came whole.
fn play(
    command: &mut Command,
    read: impl FnOnce(&mut dyn Read) -> Result<bool> + Send,
) -> Result<Played> {
    match process::read(command, limits::FFMPEG_DEADLINE, read) {
        Ok((_, Err(refusal))) => Err(refusal),
        Ok((finished, Ok(true))) if finished.success => Ok(Played::Whole),
        Ok((finished, _)) => Ok(Played::Unreadable(finished.complaint())),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(Played::NoDecoder),
        Err(cause) => Err(Error::io(format!("cannot run ffmpeg: {cause}"))),
    }
}

/// Passes each frame of a video of any size to `take`, for as long as `take` returns true.
pub(super) fn each_picture(
    video: &[u8],
    take: &mut (dyn FnMut(Pixels<'_>) -> bool + Send),
) -> Result<Played> {
    let (scratch, mut is_stopped) = (Scratch::new()?, false);
    let mut command = command(video, COPY, &scratch, limits::QR_PIXELS / 4)?;
    // Each PAM picture states its size in a few lines of text, and then has its pixels as they are.
    let read = |pipe: &mut dyn Read| {
        let (mut pipe, mut frame) = (BufReader::new(pipe), Vec::new());
        while !is_stopped {
            let lines = pipe.by_ref().lines().map_while(io::Result::ok);
            let header: Vec<String> = lines.take_while(|line| line != "ENDHDR").take(16).collect();
            let field = |name| header.iter().find_map(|it| it.strip_prefix(name)?.parse().ok());
            let Some((width @ 1.., height)): Option<(usize, usize)> =
                field("WIDTH ").zip(field("HEIGHT "))
            else {
                return Ok(header.is_empty());
            };
            frame.resize(4 * width * height, 0);
            if pipe.read_exact(&mut frame).is_err() {
                return Ok(false);
            }
            is_stopped = !take(Pixels { width, pixels: frame.as_chunks().0 });
        }
        Ok(true)
    };
    let output = ["-c:v", "pam", "-f", "image2pipe", "pipe:1"];
    let played = play(command.args(EVERY_FRAME.split(' ')).args(output), read)?;
    Ok(if is_stopped { Played::Whole } else { played })
}

/// Whether a video has one track of pictures, and no sound, subtitles or other pictures.
pub(super) fn is_picture_alone(video: &[u8]) -> bool {
    const LIST: &str = "-map 0:v? -map 0:a? -map 0:s? -c copy -f streamhash -hash crc32 pipe:1";
    let tracks = || {
        let scratch = Scratch::new().ok()?;
        let mut command = command(video, COPY, &scratch, limits::QR_PIXELS / 4).ok()?;
        process::run(command.args(LIST.split(' ')), limits::TRACKS_DEADLINE, |_| Ok(())).ok()
    };
    tracks().is_some_and(|it| it.success && it.stdout.lines().count() == 1)
}
