//! MP4: a `uuid` box at the end of the file, where adding it shifts no offset in the index.

/// Identifies our `uuid` box. Any sixteen bytes would do.
const UUID: &[u8; 16] = b"openagent-rs-box";

/// A box's kind and its content.
type Part<'a> = (&'a [u8], &'a [u8]);

/// The boxes at the top, and whatever follows the last whole one.
fn boxes(mp4: &[u8]) -> (Vec<Part<'_>>, &[u8]) {
    let (mut all, mut rest) = (Vec::new(), mp4);
    while let Some(size) = rest.first_chunk().map(|size| u32::from_be_bytes(*size) as usize) {
        let has_room = size >= 8 && all.len() < crate::limits::PNG_CHUNKS;
        let Some((whole, after)) = rest.split_at_checked(size).filter(|_| has_room) else { break };
        all.push((&whole[4..8], &whole[8..]));
        rest = after;
    }
    (all, rest)
}

pub(super) fn wrap(keyword: &str, packed: &[u8]) -> Vec<u8> {
    let data = super::labelled(keyword, packed);
    [&(data.len() as u32 + 24).to_be_bytes()[..], b"uuid", UUID, &data].concat()
}

pub(super) fn find(mp4: &[u8], keyword: &str) -> Vec<Vec<u8>> {
    let ours = |(kind, data): (&[u8], &[u8])| {
        let data = data.strip_prefix(UUID).filter(|_| kind == b"uuid")?;
        super::unlabelled(keyword, data).map(<[u8]>::to_vec)
    };
    boxes(mp4).0.into_iter().filter_map(ours).take(2).collect()
}

/// All of the file before our box, if that box ends the file.
pub fn video_before_proof(mp4: &[u8]) -> Option<&[u8]> {
    let (boxes, rest) = boxes(mp4);
    let &(kind, data) = boxes.last()?;
    (rest.is_empty() && kind == b"uuid" && data.starts_with(UUID))
        .then(|| &mp4[..mp4.len() - data.len() - 8])
}

fn index(mp4: &[u8]) -> impl Iterator<Item = &[u8]> {
    boxes(mp4).0.into_iter().filter(|(kind, _)| kind == b"moov").map(|(_, data)| data)
}

/// Counts the `hdlr` boxes of a `kind` in the index, or all of them if `kind` is empty. Every track
/// has one. This byte search may overcount, but never undercounts.
fn handlers(mp4: &[u8], kind: &[u8]) -> usize {
    let is_handler = |at: &&[u8]| at.starts_with(b"hdlr") && at[12..].starts_with(kind);
    index(mp4).flat_map(|index| index.windows(16)).filter(is_handler).count()
}

pub fn has_sound(mp4: &[u8]) -> bool {
    handlers(mp4, b"soun") > 0
}

/// Whether the header of the film or of a track has a matrix that turns, scales or moves it.
fn is_turned(index: &[u8]) -> bool {
    const UPRIGHT: [u32; 9] = [1 << 16, 0, 0, 0, 1 << 16, 0, 0, 0, 1 << 30];
    (0..index.len()).any(|at| {
        // A header of version 0 has a fixed size, and version 1 has 12 more bytes before the matrix.
        let matrix = match index[at..] {
            [0, 0, 0, _, b't', b'k', b'h', b'd', version, ..] => 48 + 12 * usize::from(version),
            [0, 0, 0, _, b'm', b'v', b'h', b'd', version, ..] => 44 + 12 * usize::from(version),
            _ => return false,
        };
        index.get(at + matrix..at + matrix + 36)
            != Some(UPRIGHT.map(u32::to_be_bytes).as_flattened())
    })
}

pub(super) fn unexpected_part(mp4: &[u8]) -> Option<String> {
    let (boxes, rest) = boxes(mp4);
    let is_harmless = |&(kind, data): &(&[u8], &[u8])| {
        matches!(kind, b"ftyp" | b"moov" | b"free" | b"mdat")
            || kind == b"uuid" && data.starts_with(UUID)
    };
    if let Some((kind, _)) = boxes.iter().find(|found| !is_harmless(found)) {
        return Some(format!("a {} box", kind.escape_ascii()));
    }
    let [all, video, sound, tags] =
        [&b""[..], b"vide", b"soun", b"mdir"].map(|kind| handlers(mp4, kind));
    let has = |kind: &[u8]| index(mp4).any(|index| super::position(index, kind).is_some());
    let parts = [
        (!rest.is_empty(), "damage"),
        (video != 1 || all != video + sound + tags, "another track"),
        (has(b"covr"), "a cover picture"),
        (has(b"clap"), "a crop"),
        (index(mp4).any(is_turned), "a rotation"),
    ];
    parts.into_iter().find_map(|(is_there, part)| is_there.then(|| part.to_owned()))
}

/// A box of a kind that we write runs past the end of the file.
pub(super) fn is_cut_short(mp4: &[u8]) -> bool {
    let (_, rest) = boxes(mp4);
    let size = rest.first_chunk().map_or(0, |size| u32::from_be_bytes(*size) as usize);
    size > rest.len() && matches!(rest.get(4..8), Some(b"moov" | b"mdat" | b"uuid"))
}
