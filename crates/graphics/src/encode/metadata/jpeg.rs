//! JPEG: `APP15` segments, each with the keyword and the next piece of the data.

use super::exif;

const APP0: u8 = 0xe0;
/// EXIF or XMP.
const APP1: u8 = 0xe1;
const APP15: u8 = 0xef;
const COMMENT: u8 = 0xfe;
const START_OF_SCAN: u8 = 0xda;
const END: &[u8] = b"\xff\xd9";
/// The length of a JFIF header with no thumbnail.
const PLAIN_JFIF: usize = 14;
/// The most data in one segment, which leaves room for the segment's length and our keyword.
const PIECE: usize = 65_000;

/// Each segment's marker and data up to the first scan, and whatever follows them.
fn segments(jpeg: &[u8]) -> (Vec<(u8, &[u8])>, &[u8]) {
    let (mut all, mut rest) = (Vec::new(), jpeg.get(2..).unwrap_or_default());
    while let [0xff, marker, high, low, after @ ..] = rest {
        let length = usize::from(u16::from_be_bytes([*high, *low])).checked_sub(2);
        let Some((data, after)) = length.and_then(|length| after.split_at_checked(length)) else {
            break;
        };
        if all.len() == crate::limits::PNG_CHUNKS {
            break;
        }
        all.push((*marker, data));
        rest = after;
        if *marker == START_OF_SCAN {
            break;
        }
    }
    (all, rest)
}

/// Where to insert our segments: after the JFIF segment, which must come first.
pub(super) fn place(jpeg: &[u8]) -> usize {
    match segments(jpeg).0.first() {
        Some((APP0, data)) => 6 + data.len(),
        _ => 2,
    }
}

pub(super) fn wrap(keyword: &str, packed: &[u8]) -> Vec<u8> {
    let segment = |piece| {
        let data = super::labelled(keyword, piece);
        [&[0xff, APP15], &(data.len() as u16 + 2).to_be_bytes(), &data[..]].concat()
    };
    packed.chunks(PIECE).flat_map(segment).collect()
}

pub(super) fn find(jpeg: &[u8], keyword: &str) -> Vec<Vec<u8>> {
    let ours = segments(jpeg).0.into_iter().filter(|&(marker, _)| marker == APP15);
    let pieces: Vec<&[u8]> =
        ours.filter_map(|(_, data)| super::unlabelled(keyword, data)).collect();
    if pieces.is_empty() { Vec::new() } else { vec![pieces.concat()] }
}

pub(super) fn unexpected_part(jpeg: &[u8]) -> Option<String> {
    const TABLES_AND_BASELINE_FRAME: [u8; 4] = [0xdb, 0xc4, 0xdd, 0xc0];
    let (segments, scan) = segments(jpeg);
    let is_harmless = |&(marker, data): &(u8, &[u8])| match marker {
        APP0 => data.len() == PLAIN_JFIF,
        APP1 if data.starts_with(b"Exif") => exif::is_harmless(data),
        APP1 => exif::is_harmless_xmp(data),
        APP15 | COMMENT | START_OF_SCAN => true,
        _ => TABLES_AND_BASELINE_FRAME.contains(&marker),
    };
    if let Some((marker, _)) = segments.iter().find(|segment| !is_harmless(segment)) {
        return Some(format!("a segment with the marker {marker:X}"));
    }
    // Within a scan, FF is followed by zero or by a restart marker.
    let next_marker =
        scan.windows(2).position(|pair| pair[0] == 0xff && !matches!(pair[1], 0 | 0xd0..=0xd7));
    (next_marker.map(|at| &scan[at..]) != Some(END)).then(|| "a second picture".to_owned())
}

pub(super) fn is_cut_short(jpeg: &[u8]) -> bool {
    let (segments, rest) = segments(jpeg);
    let has_scan = segments.last().is_some_and(|(marker, _)| *marker == START_OF_SCAN);
    // The remains of a truncated segment may contain the end marker's bytes by chance.
    let is_in_segment = !has_scan && !rest.ends_with(END);
    is_in_segment || super::position(rest, END).is_none()
}

pub(super) fn has_camera_data(jpeg: &[u8]) -> bool {
    segments(jpeg).0.iter().any(|(marker, _)| *marker == APP1)
}

pub(super) fn has_no_metadata(jpeg: &[u8]) -> bool {
    let (segments, scans) = segments(jpeg);
    let is_for_showing = |&(marker, data): &(u8, &[u8])| match marker {
        APP0 => data.len() == PLAIN_JFIF,
        0xe2 => data.starts_with(b"ICC_PROFILE\0"),
        0xee => data.starts_with(b"Adobe"),
        APP15 => data.starts_with(b"openagent:portrait\0"),
        _ => marker < APP0,
    };
    // Phones put a video or a depth map after the end, and a tag may stand between two scans.
    let is_tag = |pair: &[u8]| pair[0] == 0xff && (APP0..=COMMENT).contains(&pair[1]);
    segments.iter().all(is_for_showing)
        && super::position(scans, END).is_some_and(|at| at + END.len() == scans.len())
        && !scans.windows(2).any(is_tag)
}
