//! Finds a quote that was never closed. The parser reads on to the next quote, and so often reports
//! the error many lines too late.

use super::Span;

/// The offset of a quote that its line does not close, between the last scalar that was read and
/// the place where the parser `stopped`.
pub(super) fn unclosed_quote(text: &str, last_scalar: &Span, stopped: usize) -> Option<usize> {
    let stopped = text.floor_char_boundary(stopped);
    let last = text.get(last_scalar.clone())?;
    let unread = text.get(last_scalar.end..stopped).unwrap_or_default();
    // The last scalar spans lines and the parser failed right after it. Its apparent closing quote
    // was really the opening quote of a later value.
    if last.starts_with(['"', '\'']) && last.contains('\n') && !unread.contains('\n') {
        return Some(last_scalar.start);
    }
    let mut start = last_scalar.end;
    for line in text[start..].split_inclusive('\n') {
        if start > stopped {
            break;
        }
        if let Some(quote) = left_open(line) {
            return Some(start + quote);
        }
        start += line.len();
    }
    None
}

/// The offset of a quote that this line opens and does not close. A quote counts only where a value
/// can start, so the apostrophe in `it's` opens nothing.
fn left_open(line: &str) -> Option<usize> {
    let (mut open, mut may_open, mut is_flow) = (None, true, line.starts_with(','));
    let mut bytes = line.bytes().enumerate().peekable();
    while let Some((at, byte)) = bytes.next() {
        let next = bytes.peek().map(|&(_, next)| next);
        match (open, byte) {
            (Some((_, b'"')), b'\\') => drop(bytes.next()),
            (Some((_, b'\'')), b'\'') if next == Some(b'\'') => drop(bytes.next()),
            (Some((_, quote)), _) if byte == quote => (open, may_open) = (None, false),
            (Some(_), _) => {}
            (None, b'"' | b'\'') if may_open => open = Some((at, byte)),
            (None, b'#') if at == 0 => break,
            (None, b' ' | b'\t') if next == Some(b'#') => break,
            (None, b' ' | b'\t') => {}
            (None, b'[' | b'{') if may_open => is_flow = true,
            (None, b'-') if may_open && next == Some(b' ') => {}
            (None, b':') => may_open = matches!(next, Some(b' ' | b'"')),
            (None, _) => may_open = is_flow && byte == b',',
        }
    }
    open.map(|(at, _)| at)
}
