//! Handing a drawing to the encoder of its format.

use super::claims::Claims;
use super::design::Drawing;
use super::{CardFormat, CardOptions};
use crate::draw::scene::{Moment, Pixels, Scene};
use crate::encode::metadata::{self, Container};
use crate::encode::{self, Film};
use crate::system::files::Sink;
use crate::text::shorten;
use crate::{Error, Result};

/// The size in pixels of the file's picture.
pub(super) fn size(options: &CardOptions) -> (u32, u32) {
    let size = options.sheet.pixels(options.pixel_width());
    match options.format {
        #[cfg(feature = "mp4")]
        CardFormat::Mp4 => encode::mp4::size(size),
        _ => size,
    }
}

pub(super) fn container(format: CardFormat) -> Container {
    match format {
        CardFormat::Png | CardFormat::Apng => Container::Png,
        CardFormat::Jpeg => Container::Jpeg,
        CardFormat::Svg => Container::Svg,
        CardFormat::Gif => Container::Gif,
        CardFormat::Webp => Container::Webp,
        CardFormat::Mp4 => Container::Mp4,
    }
}

/// As much of a card as can be made before its proof is ready.
pub(super) enum Painted {
    Still(Vec<u8>),
    Moving(Box<dyn Scene>),
}

impl Painted {
    /// Writes the card's file. `metadata` is the result of [`Container::wrap`], or is empty.
    pub(super) fn write(
        self,
        moments: &[Moment],
        options: &CardOptions,
        metadata: &[u8],
        out: &mut dyn Sink,
    ) -> Result<()> {
        match self {
            Self::Still(mut file) => {
                metadata::insert(&mut file, metadata);
                out.add(&file)
            }
            Self::Moving(scene) => encode_film(
                Film { metadata, ..Film::new(&*scene, moments, options.fps) },
                options,
                out,
            ),
        }
    }
}

pub(super) fn paint(
    drawing: Box<dyn Drawing + '_>,
    claims: &Claims<'_>,
    options: &CardOptions,
    moments: &[Moment],
) -> Result<Painted> {
    if options.format.is_animated() {
        drawing.scene(moments.len() > 1).map(Painted::Moving)
    } else {
        still(drawing, claims, options).map(Painted::Still)
    }
}

/// A still's file, with no proof.
pub(super) fn still(
    drawing: Box<dyn Drawing + '_>,
    claims: &Claims<'_>,
    options: &CardOptions,
) -> Result<Vec<u8>> {
    if options.format == CardFormat::Svg {
        let outlines = drawing.outlines()?;
        return encode::svg::encode(&encode::svg::Parts {
            title: &format!("{}, {}", shorten(claims.persona.name(), 200), claims.credentials.tier),
            page: options.sheet.page(),
            corner_radius: outlines.corner_radius,
            ground: outlines.ground.picture(),
            marks: &outlines.marks,
        });
    }
    encode_still(drawing.scene(false)?.into_still().picture(), options)
}

pub(super) fn encode_film(film: Film<'_>, options: &CardOptions, out: &mut dyn Sink) -> Result<()> {
    match options.format {
        CardFormat::Apng => encode::apng::encode(film, out),
        CardFormat::Gif => encode::gif::encode(film, out),
        #[cfg(feature = "webp")]
        CardFormat::Webp => encode::webp::encode(film, out),
        #[cfg(feature = "mp4")]
        CardFormat::Mp4 => encode::mp4::encode(film, options.clip.as_deref(), out),
        format => Err(Error::usage(format!("this build cannot write {format}")).with_hint(
            format!("choose apng or gif, or build openagent with its `{format}` feature"),
        )),
    }
}

pub(super) fn encode_still(picture: Pixels<'_>, options: &CardOptions) -> Result<Vec<u8>> {
    match options.format {
        CardFormat::Jpeg => encode::jpeg::encode(picture),
        _ => Ok(encode::png::encode(picture)),
    }
}
