//! SVG: a `<metadata>` element after the title, which holds the data in base64.

use std::ops::Range;

use super::position;
use crate::bytes::{from_base64, to_base64};

const END: &[u8] = b"</metadata>";

fn start(keyword: &str) -> String {
    format!("<metadata id=\"{}\">", keyword.replace(':', "-"))
}

/// Where the first such element is, and where its text is.
fn element(svg: &[u8], keyword: &str) -> Option<(Range<usize>, Range<usize>)> {
    let (start, at) = (start(keyword), position(svg, start(keyword).as_bytes())?);
    let text = at + start.len();
    let end = text + position(&svg[text..], END)?;
    Some((at..end + END.len(), text..end))
}

pub(super) fn place(svg: &[u8]) -> usize {
    const TITLE_END: &[u8] = b"</title>";
    position(svg, TITLE_END).map_or(svg.len(), |at| at + TITLE_END.len())
}

pub(super) fn wrap(keyword: &str, packed: &[u8]) -> Vec<u8> {
    [start(keyword).as_bytes(), to_base64(packed).as_bytes(), END].concat()
}

pub(super) fn find(svg: &[u8], keyword: &str) -> Vec<Vec<u8>> {
    let data = |(_, text): (_, Range<usize>)| from_base64(&svg[text]).unwrap_or_default();
    element(svg, keyword).map(data).into_iter().collect()
}

/// The file without a byte order mark, or the blank space that an editor puts around it.
pub(super) fn trimmed(svg: &[u8]) -> &[u8] {
    svg.strip_prefix("\u{feff}".as_bytes()).unwrap_or(svg).trim_ascii()
}

/// Whether `svg` equals `fresh` plus our metadata element in its usual place. White space between
/// tags is ignored: our cards have no text element, so the space draws nothing.
pub fn is_same(svg: &[u8], keyword: &str, fresh: &[u8]) -> bool {
    let Some((whole, _)) = element(svg, keyword) else { return false };
    let (before, after) = (trimmed(&svg[..whole.start]), &svg[whole.end..]);
    before.ends_with(b"</title>") && tags(before).chain(tags(after)).eq(tags(fresh))
}

fn tags(svg: &[u8]) -> impl Iterator<Item = &[u8]> {
    let tags = svg.split_inclusive(|&byte| byte == b'>').map(<[u8]>::trim_ascii_start);
    tags.filter(|tag| !tag.is_empty())
}
