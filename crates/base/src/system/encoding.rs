//! Decodes text files as editors save them, and encodes the text back to the same bytes.

use crate::{Error, Result, limits};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Form {
    #[default]
    Utf8,
    Utf8WithBom,
    Utf16Le,
    Utf16Be,
}

/// How a text was stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Encoding {
    form: Form,
    /// Every line ended in a bare carriage return.
    carriage_returns: bool,
}

impl Encoding {
    pub fn encode(self, text: &str) -> Vec<u8> {
        let text = if self.carriage_returns { text.replace('\n', "\r") } else { text.to_owned() };
        let marked = || format!("\u{feff}{text}");
        match self.form {
            Form::Utf8 => text.into_bytes(),
            Form::Utf8WithBom => marked().into_bytes(),
            Form::Utf16Le => marked().encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Form::Utf16Be => marked().encode_utf16().flat_map(u16::to_be_bytes).collect(),
        }
    }
}

/// Decodes UTF-8, with or without a byte order mark, or UTF-16 with one.
pub fn decode(bytes: &[u8]) -> Result<(String, Encoding)> {
    let (text, form) = match bytes {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => return Err(refusal("it is UTF-32")),
        [0xff, 0xfe, rest @ ..] => (utf16(rest, u16::from_le_bytes)?, Form::Utf16Le),
        [0xfe, 0xff, rest @ ..] => (utf16(rest, u16::from_be_bytes)?, Form::Utf16Be),
        [0xef, 0xbb, 0xbf, rest @ ..] => (utf8(rest)?, Form::Utf8WithBom),
        [0, 1..=255, ..] | [1..=255, 0, ..] => {
            return Err(refusal("it looks like UTF-16 with no BOM"));
        }
        _ => (utf8(bytes)?, Form::Utf8),
    };
    let carriage_returns = !text.contains('\n') && text.contains('\r');
    let text = if carriage_returns { text.replace('\r', "\n") } else { text };
    Ok((text, Encoding { form, carriage_returns }))
}

/// The text alone, for files that are never written back.
pub fn text(bytes: &[u8]) -> Result<String> {
    Ok(decode(bytes)?.0)
}

/// Like [`text`], but broken UTF-8 becomes U+FFFD, and spoils only the part that holds it.
pub fn lossy_text(bytes: &[u8]) -> Result<String> {
    match bytes {
        [0xfe | 0xff, ..] => text(bytes),
        _ => text(String::from_utf8_lossy(bytes).as_bytes()),
    }
}

/// A JSON file in any supported encoding.
pub fn json<T: serde::de::DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let text = text(bytes)?;
    check_json(&text)?;
    serde_json::from_str(&text).map_err(|cause| {
        let fault = if cause.is_data() { "unexpected content" } else { "not valid JSON" };
        Error::syntax(format!("{fault}: {}", crate::text::shorten(&cause.to_string(), 200)))
    })
}

/// Refuses JSON past the limits before parsing it, since a parsed node takes many times more memory
/// than its text.
pub fn check_json(text: &str) -> Result<()> {
    count_nodes(text, 0).map(drop)
}

/// Like [`check_json`], for several texts that share one limit. Returns `nodes` plus the number of
/// nodes in this text.
pub fn count_nodes(text: &str, mut nodes: usize) -> Result<usize> {
    let (mut depth, mut in_word) = (0_usize, false);
    let mut bytes = text.bytes();
    while let Some(byte) = bytes.next() {
        let was_in_word = std::mem::take(&mut in_word);
        match byte {
            b'"' => {
                nodes += 1;
                while bytes.find(|byte| matches!(byte, b'"' | b'\\')) == Some(b'\\') {
                    bytes.next();
                }
            }
            b'[' | b'{' => (nodes, depth) = (nodes + 1, depth + 1),
            b']' | b'}' => depth = depth.saturating_sub(1),
            b',' | b':' | b' ' | b'\t' | b'\r' | b'\n' => {}
            _ => (nodes, in_word) = (nodes + usize::from(!was_in_word), true),
        }
        if nodes > limits::JSON_NODES {
            let message = format!("too large: the limit is {} nodes", limits::JSON_NODES);
            return Err(Error::syntax(message).with_hint("split it into smaller files"));
        }
        if depth > limits::JSON_DEPTH {
            let message = format!("too deep: the limit is {} levels", limits::JSON_DEPTH);
            return Err(Error::syntax(message).with_hint("flatten the data"));
        }
    }
    Ok(nodes)
}

fn utf8(bytes: &[u8]) -> Result<String> {
    std::str::from_utf8(bytes).map(str::to_owned).map_err(|fault| {
        let line = bytes[..fault.valid_up_to()].iter().filter(|&&byte| byte == b'\n').count() + 1;
        refusal(&format!("line {line} is not UTF-8"))
    })
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String> {
    let (pairs, odd_byte) = bytes.as_chunks();
    let text = char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<String, _>>();
    text.ok().filter(|_| odd_byte.is_empty()).ok_or_else(|| refusal("it is broken UTF-16"))
}

fn refusal(cause: &str) -> Error {
    Error::syntax(format!("unsupported text encoding: {cause}")).with_hint("save the file as UTF-8")
}
