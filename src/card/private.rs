//! Leaving out of whatever we publish what its owner did not mean to share.

use super::{CardFormat, CardOptions};
use crate::diagnostic::Code;
use crate::encode::metadata::Container;
use crate::persona::face::{Face, Reference};
use crate::portrait::packed::Packed;
use crate::system::net::Network;
use crate::{Error, Persona, Result};

/// Fails if a picture inside the persona has EXIF or XMP tags. A signature covers every byte of a
/// data URI, so the tags could not be taken out later, and every card would carry them.
pub(crate) fn refuse_camera_data(persona: &Persona) -> Result<()> {
    let has_tags = |uri: Reference<'_>| {
        let picture = uri.load(&Network::offline(), |_| Err(Error::io("no file is read")));
        picture.ok().flatten().is_some_and(|Face { bytes, .. }| {
            Container::of(&bytes).is_some_and(|kind| kind.has_camera_data(&bytes))
        })
    };
    let references = persona.references().map(|text| Reference::new(text));
    if references.filter(|it| matches!(it, Reference::Data(_))).any(has_tags) {
        let message =
            "a picture in one of its data URIs has camera tags, which may say where it was taken";
        return Err(Error::rejected(message)
            .with_code(Code::CameraData)
            .with_hint("save the picture as a file beside the persona, name that file, and mint"));
    }
    Ok(())
}

/// The face as it may be published. One with tags or comments gives way to the portrait that is
/// prepared from it, which the signature pins too, and which draws the same card.
pub(crate) fn public_face(persona: &Persona, face: &Face) -> Result<Face> {
    let bytes = &face.bytes;
    // A BMP has no place for tags.
    let is_bare = |file: &[u8]| {
        Container::of(file).is_some_and(|kind| kind.is_bare(file)) || file.starts_with(b"BM")
    };
    if is_bare(bytes) {
        return Ok(face.clone());
    }
    let framing = CardOptions::new(CardFormat::Png).framing(persona);
    let portrait = Face::new(Packed::new(bytes, &framing)?.to_file()?, &face.origin);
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
