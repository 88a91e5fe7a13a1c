//! Converting HEIC and AVIF with a program on this machine. Their codecs are too large to bundle.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use super::Format;
use super::format::needs_conversion;
use crate::system::process::{self, Scratch};
use crate::{Error, Result, limits};

/// ffmpeg is last, since some of its versions give only one tile of a phone's photograph.
/// On Windows, `convert` is a disk tool and not ImageMagick.
const PROGRAMS: &[&str] = if cfg!(windows) {
    &["magick", "heif-convert", "ffmpeg"]
} else {
    &["magick", "heif-convert", "sips", "convert", "ffmpeg"]
};

/// A HEIC or AVIF picture in a format that can be drawn; nothing for any other bytes.
pub fn to_drawable(bytes: &[u8]) -> Result<Option<(Vec<u8>, Format)>> {
    let Some(name) = needs_conversion(bytes) else { return Ok(None) };
    limits::PICTURE.check(bytes.len())?;
    // HEIC comes from cameras. AVIF comes from the web, and may be transparent.
    let format = if name == "HEIC" { Format::Jpeg } else { Format::Png };
    let (scratch, extension) = (Scratch::new()?, name.to_ascii_lowercase());
    let input = scratch.file(format!("face.{extension}"));
    std::fs::write(&input, bytes).map_err(|cause| Error::file("write", &input, cause))?;

    let mut complaint = None;
    for program in PROGRAMS {
        let output = scratch.file(format!("{program}.{}", format.extension()));
        let mut command = command(program, &input, &output, format);
        let Ok(finished) = process::run(&mut command, limits::CONVERT_DEADLINE, |_| Ok(())) else {
            continue;
        };
        match std::fs::read(&output) {
            Ok(converted) if finished.success => {
                return super::check(&converted).map(|format| Some((converted, format)));
            }
            _ => {
                complaint =
                    complaint.or(Some(format!("{program} failed ({})", finished.complaint())))
            }
        }
    }
    let cause = complaint.unwrap_or_else(|| "no program here converts it".to_owned());
    Err(Error::syntax(format!("it is in the {name} format, and {cause}")).with_hint(format!(
        "export it as a JPEG, or install ImageMagick and run `magick face.{extension} face.jpg`"
    )))
}

/// Tells ffmpeg and ImageMagick the input's format, so that a disguised file reaches no other
/// decoder.
fn command(program: &str, input: &Path, output: &Path, format: Format) -> Command {
    let mut command = Command::new(program);
    match program {
        "heif-convert" => command.args(["-q", "95"]).arg(input),
        "sips" => {
            let format = if format == Format::Jpeg { "jpeg" } else { "png" };
            command.args(["-s", "format", format]).arg(input).arg("--out")
        }
        "ffmpeg" => {
            command.args(["-loglevel", "error", "-nostdin", "-f", "mov", "-i"]).arg(input);
            command.args(["-frames:v", "1", "-q:v", "2"])
        }
        _ => {
            let first_picture =
                OsString::from_iter(["heic:".as_ref(), input.as_os_str(), "[0]".as_ref()]);
            // Keep only the colour profile. Other metadata may say where the photo was taken.
            command.arg(first_picture).args(["+profile", "!icc,*", "-quality", "95"])
        }
    };
    command.arg(output);
    command
}
