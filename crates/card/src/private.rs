//! Keeping a face's private metadata, such as camera tags, out of what we publish.

use crate::diagnostic::Code;
use crate::encode::metadata::Container;
use crate::persona::face::FaceFile;
use crate::persona::face::pixels::framing;
use crate::portrait::packed::PackedPortrait;
use crate::{Error, Persona, Result};

/// The face as it may be published. A face with tags or comments is replaced by its prepared
/// portrait. The signature pins that portrait too, and the portrait draws the same card.
pub fn public_face(persona: &Persona, face: &FaceFile) -> Result<FaceFile> {
    let bytes = &face.bytes;
    // A BMP has no place for tags.
    let is_bare = |file: &[u8]| {
        Container::of(file).is_some_and(|kind| kind.has_no_metadata(file))
            || file.starts_with(b"BM")
    };
    if is_bare(bytes) {
        return Ok(face.clone());
    }
    let portrait =
        FaceFile::new(PackedPortrait::new(bytes, &framing(persona))?.to_file()?, &face.origin);
    if !is_bare(&portrait.bytes) || persona.face_pin().is_some() && !portrait.is_pinned_by(persona)
    {
        let message = format!(
            "{} has tags or comments that may be private, and the signature pins no copy without them",
            face.origin
        );
        return Err(Error::rejected(message)
            .with_code(Code::CameraData)
            .with_hint("mint the persona again, which pins its portrait"));
    }
    Ok(portrait)
}
