//! GIF: an application extension before the trailer.

const APPLICATION: u8 = 0xff;
const FRAME_CONTROL: u8 = 0xf9;
const LOOPING: &[u8] = b"\x0bNETSCAPE2.0";
const IDENTIFIER: &[u8; 12] = b"\x0bOPENAGENT01";

/// An extension's label and its sub-blocks, or `None` for a picture.
type Block<'a> = Option<(u8, &'a [u8])>;

/// The blocks before the trailer, or before the first damage.
fn blocks(gif: &[u8]) -> impl Iterator<Item = Block<'_>> {
    let palette = |flags: u8| if flags & 0x80 == 0 { 0 } else { 3 << ((flags & 7) + 1) };
    let mut rest =
        gif.get(10).and_then(|&flags| gif.get(13 + palette(flags)..)).unwrap_or_default();
    std::iter::from_fn(move || {
        let (label, data) = match rest {
            [0x21, label, data @ ..] => (Some(*label), data),
            // Skip an image's descriptor, its local palette and its LZW code size.
            [0x2c, ..] => (None, rest.get(11 + palette(*rest.get(9)?)..)?),
            _ => return None,
        };
        let length = sub_blocks(data).map(|block| block.len() + 1).sum::<usize>();
        rest = data.get(length + 1..)?;
        Some(label.map(|label| (label, &data[..length])))
    })
}

fn sub_blocks(mut data: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let (&length, rest) = data.split_first().filter(|(length, _)| **length > 0)?;
        let (block, rest) = rest.split_at_checked(length.into())?;
        data = rest;
        Some(block)
    })
}

pub(super) fn wrap(keyword: &str, packed: &[u8]) -> Vec<u8> {
    let mut extension = [&[0x21, APPLICATION][..], IDENTIFIER].concat();
    for piece in super::labelled(keyword, packed).chunks(255) {
        extension.push(piece.len() as u8);
        extension.extend(piece);
    }
    extension.push(0);
    extension
}

pub(super) fn find(gif: &[u8], keyword: &str) -> Vec<Vec<u8>> {
    let ours = |(label, data): (u8, &[u8])| {
        let data = data.strip_prefix(IDENTIFIER).filter(|_| label == APPLICATION)?;
        let joined: Vec<u8> = sub_blocks(data).flatten().copied().collect();
        super::unlabelled(keyword, &joined).map(<[u8]>::to_vec)
    };
    blocks(gif).flatten().filter_map(ours).take(2).collect()
}

pub(super) fn unexpected_part(gif: &[u8]) -> Option<String> {
    const COMMENT: u8 = 0xfe;
    let is_harmless = |&(label, data): &(u8, &[u8])| match label {
        // Allow only frames that stay on screen. Viewers differ on what a disposed frame leaves
        // behind.
        FRAME_CONTROL => matches!(data, [4, flags, _, _, _] if (flags >> 2) & 7 <= 1),
        APPLICATION => data.starts_with(IDENTIFIER) || data.starts_with(LOOPING),
        label => label == COMMENT,
    };
    let (label, _) = blocks(gif).flatten().find(|block| !is_harmless(block))?;
    Some(format!("an extension with the label {label:X}"))
}

/// The last block ends with a zero, and the trailer follows it.
pub(super) fn is_cut_short(gif: &[u8]) -> bool {
    !gif.trim_ascii_end().ends_with(b"\0;")
}

pub(super) fn has_no_metadata(gif: &[u8]) -> bool {
    let is_for_showing = |(label, data): (u8, &[u8])| {
        label == FRAME_CONTROL || label == APPLICATION && data.starts_with(LOOPING)
    };
    !is_cut_short(gif) && blocks(gif).flatten().all(is_for_showing)
}
