//! The EXIF and XMP tags that photo programs add to a picture.

use image::metadata::Orientation;

use super::position;

/// Whether EXIF data leaves the picture as it is: it asks for no rotation, and has no thumbnail.
pub(super) fn is_harmless(exif: &[u8]) -> bool {
    let tiff = exif.strip_prefix(b"Exif\0\0").unwrap_or(exif);
    let is_upright =
        Orientation::from_exif_chunk(tiff).is_none_or(|turn| turn == Orientation::NoTransforms);
    is_upright && second_directory(tiff) == Some(0) && position(tiff, b"\xff\xd8\xff").is_none()
}

/// Whether XMP text has no rotation, thumbnail or Camera Raw edit.
pub(super) fn is_harmless_xmp(xmp: &[u8]) -> bool {
    [&b"Orientation"[..], b"Thumbnail", b"crs:"].iter().all(|tag| position(xmp, tag).is_none())
}

/// Where the directory that describes a thumbnail starts, which is 0 if there is none.
fn second_directory(tiff: &[u8]) -> Option<usize> {
    const ENTRY: usize = 12;
    let number = |at: usize, length: usize| {
        let mut bytes = tiff.get(at..)?.get(..length)?.to_vec();
        if tiff.starts_with(b"II") {
            bytes.reverse();
        }
        Some(bytes.iter().fold(0, |number, &byte| number << 8 | usize::from(byte)))
    };
    let first = number(4, 4)?;
    let entries = number(first, 2)?;
    number(first + 2 + entries * ENTRY, 4)
}
