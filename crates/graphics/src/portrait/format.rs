//! Telling a picture's format from its first bytes.

use image::ImageFormat;
use serde::Serialize;

use crate::system::encoding;
use crate::{Error, Result};

/// A format that a face may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Png,
    Jpeg,
    Gif,
    WebP,
    Tiff,
    Bmp,
    /// It may hold scripts, so a page must never be served one as it is.
    Svg,
}

impl Format {
    pub(super) fn of(bytes: &[u8]) -> Result<Self> {
        if let Some(name) = needs_conversion(bytes) {
            let extension = name.to_ascii_lowercase();
            return Err(Error::syntax(format!(
                "it is in the {name} format, which cannot be drawn"
            ))
            .with_hint(format!("convert it, as with `magick face.{extension} face.jpg`")));
        }
        match image::guess_format(bytes) {
            Ok(ImageFormat::Png) => Ok(Self::Png),
            Ok(ImageFormat::Jpeg) => Ok(Self::Jpeg),
            Ok(ImageFormat::Gif) => Ok(Self::Gif),
            Ok(ImageFormat::WebP) => Ok(Self::WebP),
            Ok(ImageFormat::Tiff) => Ok(Self::Tiff),
            Ok(ImageFormat::Bmp) => Ok(Self::Bmp),
            _ if is_svg(bytes) => Ok(Self::Svg),
            _ => Err(Self::unknown()),
        }
    }

    pub(super) fn unknown() -> Error {
        Error::syntax("it is not a PNG, JPEG, WebP, GIF, TIFF, BMP or SVG picture")
            .with_hint("convert it to one of those")
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Png => "png",
            Self::Jpeg => "jpg",
            Self::Gif => "gif",
            Self::WebP => "webp",
            Self::Tiff => "tiff",
            Self::Bmp => "bmp",
            Self::Svg => "svg",
        }
    }
}

/// `HEIC` or `AVIF`, for a picture that only another program can decode.
pub fn needs_conversion(bytes: &[u8]) -> Option<&'static str> {
    let ([length, kind], _) = bytes.as_chunks::<4>().0.split_first_chunk()?;
    let brands = bytes.get(8..u32::from_be_bytes(*length) as usize)?.as_chunks::<4>().0;
    let has = |wanted: &[&[u8; 4]]| brands.iter().any(|brand| wanted.contains(&brand));
    if kind != b"ftyp" {
        None
    } else if has(&[b"avif", b"avis"]) {
        Some("AVIF")
    } else {
        has(&[b"heic", b"heix", b"hevc", b"mif1", b"msf1"]).then_some("HEIC")
    }
}

fn is_svg(bytes: &[u8]) -> bool {
    encoding::lossy_text(&bytes[..bytes.len().min(64 * 1024)]).is_ok_and(|text| {
        let text = text.as_bytes().trim_ascii_start();
        text.starts_with(b"<") && text.windows(4).any(|tag| tag == b"<svg")
    })
}
