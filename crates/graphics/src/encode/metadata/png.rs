//! PNG: an `iTXt` chunk.

use crate::Result;
use crate::encode::chunks::{self, Chunk};
use crate::limits::Size;

pub(super) fn wrap(keyword: &str, packed: &[u8]) -> Vec<u8> {
    const COMPRESSED_WITH_NO_LANGUAGE: [u8; 4] = [1, 0, 0, 0];
    let data = super::labelled(keyword, &[&COMPRESSED_WITH_NO_LANGUAGE, packed].concat());
    chunks::chunk(b"iTXt", &data)
}

/// Any of the three kinds of text chunk will do, compressed or not.
pub(super) fn find(png: &[u8], keyword: &str, limit: Size) -> Result<Option<Vec<u8>>> {
    let found = chunks::chunks(png)?
        .into_iter()
        .filter(|chunk| chunk.keyword() == Some(keyword.as_bytes()));
    super::only(found, keyword)?.map(|chunk| chunk.text(limit)).transpose()
}

pub(super) fn unexpected_part(png: &[u8]) -> Option<String> {
    const SRGB_GAMMA: [u8; 4] = 45_455_u32.to_be_bytes();
    let is_harmless = |chunk: &Chunk<'_>| match &chunk.kind {
        b"IHDR" | b"PLTE" | b"tRNS" | b"IDAT" | b"IEND" | b"acTL" | b"fcTL" | b"fdAT" => true,
        b"sRGB" | b"pHYs" | b"tIME" => true,
        b"eXIf" => super::exif::is_harmless(chunk.data),
        b"gAMA" => chunk.data == SRGB_GAMMA,
        _ => chunk.keyword().is_some(),
    };
    let Ok(chunks) = chunks::chunks(png) else { return Some("damage".to_owned()) };
    let chunk = chunks.iter().find(|chunk| !is_harmless(chunk))?;
    Some(format!("a {} chunk", chunk.kind.escape_ascii()))
}

pub(super) fn has_camera_data(png: &[u8]) -> bool {
    // ImageMagick keeps EXIF data in text chunks.
    let marks = [&b"XML:com.adobe.xmp"[..], b"Raw profile type", b"exif:"];
    let is_tag = |keyword: &[u8]| marks.iter().any(|mark| keyword.starts_with(mark));
    let mut all = chunks::chunks(png).into_iter().flatten();
    all.any(|chunk| chunk.kind == *b"eXIf" || chunk.keyword().is_some_and(is_tag))
}

pub(super) fn has_no_metadata(png: &[u8]) -> bool {
    const CHUNK_FRAME: usize = 12;
    chunks::chunks(png).is_ok_and(|all| {
        let length: usize = all.iter().map(|chunk| CHUNK_FRAME + chunk.data.len()).sum();
        all.iter().all(Chunk::is_for_showing) && chunks::SIGNATURE.len() + length == png.len()
    })
}
