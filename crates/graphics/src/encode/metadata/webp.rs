//! WebP: an XMP chunk, whose one property holds the data in base64.

use crate::bytes::{from_base64, to_base64};

const XMP: &[u8; 4] = b"XMP ";
const BEFORE: &str = "<x:xmpmeta xmlns:x=\"adobe:ns:meta/\">\
    <rdf:RDF xmlns:rdf=\"http://www.w3.org/1999/02/22-rdf-syntax-ns#\">\
    <rdf:Description rdf:about=\"\" xmlns:openagent=\"urn:openagent:\" ";
const AFTER: &str = "\"/></rdf:RDF></x:xmpmeta>";

fn chunks(webp: &[u8]) -> impl Iterator<Item = (&[u8; 4], &[u8])> {
    let mut rest = webp.get(12..).unwrap_or_default();
    std::iter::from_fn(move || {
        let (kind, after) = rest.split_first_chunk()?;
        let (length, after) = after.split_first_chunk()?;
        let (data, after) = after.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        rest = after.get(data.len() % 2..).unwrap_or_default();
        Some((kind, data))
    })
}

pub(super) fn wrap(keyword: &str, packed: &[u8]) -> Vec<u8> {
    let packet = format!("{BEFORE}{keyword}=\"{}{AFTER}", to_base64(packed));
    let (length, padding) = ((packet.len() as u32).to_le_bytes(), &[0][..packet.len() % 2]);
    [XMP, &length, packet.as_bytes(), padding].concat()
}

pub(super) fn find(webp: &[u8], keyword: &str) -> Vec<Vec<u8>> {
    let start = format!("{BEFORE}{keyword}=\"");
    let ours = |(kind, data): (&[u8; 4], &[u8])| {
        let packet = data.strip_prefix(start.as_bytes()).filter(|_| kind == XMP)?;
        Some(from_base64(packet.strip_suffix(AFTER.as_bytes())?).unwrap_or_default())
    };
    chunks(webp).filter_map(ours).take(2).collect()
}

pub(super) fn unexpected_part(webp: &[u8]) -> Option<String> {
    const DISPOSES: u8 = 1;
    let is_harmless = |&(kind, data): &(&[u8; 4], &[u8])| match kind {
        b"VP8X" => true,
        // Viewers differ on the background colour, which shows wherever a frame is disposed of.
        b"ANIM" => data.starts_with(&[0; 4]),
        b"ANMF" => data.get(15).is_some_and(|flags| flags & DISPOSES == 0),
        XMP => data.starts_with(BEFORE.as_bytes()),
        b"EXIF" => super::exif::is_harmless(data),
        _ => false,
    };
    let (kind, _) = chunks(webp).find(|chunk| !is_harmless(chunk))?;
    Some(format!("a {} chunk", kind.trim_ascii().escape_ascii()))
}

/// The length of the file, as its header gives it.
fn stated_length(webp: &[u8]) -> u64 {
    let length = webp.get(4..).and_then(<[u8]>::first_chunk).copied().unwrap_or_default();
    u64::from(u32::from_le_bytes(length)) + 8
}

pub(super) fn is_cut_short(webp: &[u8]) -> bool {
    (webp.len() as u64) < stated_length(webp)
}

pub(super) fn has_camera_data(webp: &[u8]) -> bool {
    chunks(webp)
        .any(|(kind, data)| kind == b"EXIF" || kind == XMP && !data.starts_with(BEFORE.as_bytes()))
}

pub(super) fn has_no_metadata(webp: &[u8]) -> bool {
    let kinds = [b"VP8 ", b"VP8L", b"VP8X", b"ALPH", b"ANIM", b"ANMF", b"ICCP"];
    webp.len() as u64 == stated_length(webp) && chunks(webp).all(|(kind, _)| kinds.contains(&kind))
}
