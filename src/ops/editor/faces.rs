//! The faces of drafts: dropped in and not yet saved, fetched once, or on disk.

use std::collections::VecDeque;
#[cfg(feature = "cli")]
use std::path::Path;

use image::RgbaImage;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};

use crate::card::decode_upright;
use crate::persona::face::FaceFile;
#[cfg(feature = "cli")]
use crate::system::files::{self, Keep};
use crate::{Design, Error, Result, portrait};

/// A face that is forgotten is fetched or scaled again.
const REMEMBERED: usize = 8;
const PORTRAIT_SIZE: u32 = 360;
/// Large enough that a small face is framed as it is in the picture itself.
const DRAFT_SIZE: u32 = 2000;

/// The last few values, by the `face.ref` or the digest that names them.
pub(super) struct Recent<T>(VecDeque<(String, T)>);

impl<T> Default for Recent<T> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<T: Clone> Recent<T> {
    pub(super) fn get(&self, reference: &str) -> Option<T> {
        self.0.iter().find(|(known, _)| known == reference).map(|(_, value)| value.clone())
    }

    pub(super) fn put(&mut self, reference: String, value: T) {
        self.0.retain(|(known, _)| *known != reference);
        self.0.push_front((reference, value));
        self.0.truncate(REMEMBERED);
    }
}

/// A dropped picture, and the `face.ref` that it will have once it is saved beside the persona.
/// HEIC and AVIF are converted, where other programs can be run.
pub(in crate::ops) fn dropped(bytes: &[u8]) -> Result<(String, FaceFile)> {
    #[cfg(feature = "cli")]
    let converted = portrait::convert::to_drawable(bytes)?;
    #[cfg(not(feature = "cli"))]
    let converted = None;
    let (bytes, format) = match converted {
        Some(converted) => converted,
        None => (bytes.to_vec(), portrait::check(bytes)?),
    };
    let face = FaceFile::new(bytes, "the dropped picture");
    // Named after its content, so that it never replaces another picture.
    Ok((format!("./face-{}.{}", &face.sha256[..12], format.extension()), face))
}

/// Writes a dropped picture where `reference` says, in `folder`.
#[cfg(feature = "cli")]
pub(in crate::ops) fn store(face: &FaceFile, folder: &Path, reference: &str) -> Result<()> {
    let path = folder.join(reference);
    if files::holds(&path, &face.bytes) {
        Ok(())
    } else if path.exists() {
        Err(Error::io(format!("{} already exists, and is another picture", path.display()))
            .with_hint("rename that file, and save again"))
    } else {
        files::write(&path, &face.bytes, Keep::Durable)
    }
}

/// The whole picture as a small PNG, and where the face is in it. It is encoded afresh, so no file's
/// own bytes reach the page.
pub(super) fn portrait(face: &FaceFile) -> Result<(Vec<u8>, Option<[f32; 2]>)> {
    Ok((quick_png(&scaled(face, PORTRAIT_SIZE)?)?, portrait::face_place(&face.bytes)?))
}

/// A stand-in that decodes quickly, since a draft's face is decoded at every keystroke.
/// It keeps the original's digest, which is what a signature pins.
pub(super) fn lightened(face: &FaceFile, design: Design) -> Result<FaceFile> {
    // A portrait from a card is small already, and its pin covers more than its pixels.
    if portrait::packed::is_packed(&face.bytes) {
        return Ok(face.clone());
    }
    let picture = if !design.abilities().frames_faces {
        // Such a design reads fewer formats, and no colour profiles.
        let picture = decode_upright(&face.bytes)?;
        let is_large = picture.width().max(picture.height()) > DRAFT_SIZE;
        if is_large { picture.thumbnail(DRAFT_SIZE, DRAFT_SIZE) } else { picture }.into_rgba8()
    } else {
        scaled(face, DRAFT_SIZE)?
    };
    Ok(FaceFile { bytes: quick_png(&picture)?.into(), ..face.clone() })
}

fn scaled(face: &FaceFile, longest: u32) -> Result<RgbaImage> {
    let pixmap = portrait::whole(&face.bytes, longest)?;
    Ok(RgbaImage::from_fn(pixmap.width(), pixmap.height(), |x, y| {
        let colour = pixmap.pixels()[(y * pixmap.width() + x) as usize].demultiply();
        [colour.red(), colour.green(), colour.blue(), colour.alpha()].into()
    }))
}

fn quick_png(picture: &RgbaImage) -> Result<Vec<u8>> {
    let mut png = Vec::new();
    let encoder =
        PngEncoder::new_with_quality(&mut png, CompressionType::Uncompressed, FilterType::NoFilter);
    picture
        .write_with_encoder(encoder)
        .map_err(|cause| Error::io(format!("cannot encode the picture: {cause}")))?;
    Ok(png)
}
