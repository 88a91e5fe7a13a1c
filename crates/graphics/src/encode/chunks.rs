//! The chunks of a PNG file.

use flate2::read::ZlibDecoder;

use crate::limits::Size;
use crate::system::files;
use crate::{Error, Result};

pub const SIGNATURE: &[u8; 8] = b"\x89PNG\r\n\x1a\n";
pub(super) const HEADER_END: usize = SIGNATURE.len() + 25;

#[derive(Clone, Copy)]
pub struct Chunk<'a> {
    pub kind: [u8; 4],
    pub data: &'a [u8],
}

fn checksum(kind: &[u8; 4], data: &[u8]) -> [u8; 4] {
    let mut crc = crc32fast::Hasher::new();
    crc.update(kind);
    crc.update(data);
    crc.finalize().to_be_bytes()
}

fn damaged(how: &str) -> Error {
    Error::syntax(format!("the PNG is damaged: {how}"))
}

/// Every chunk up to and including `IEND`, each checked against its CRC.
pub fn chunks(png: &[u8]) -> Result<Vec<Chunk<'_>>> {
    fn split(bytes: &[u8]) -> Option<(Chunk<'_>, &[u8; 4], &[u8])> {
        let (length, rest) = bytes.split_first_chunk()?;
        let (kind, rest) = rest.split_first_chunk()?;
        let (data, rest) = rest.split_at_checked(u32::from_be_bytes(*length) as usize)?;
        let (crc, rest) = rest.split_first_chunk()?;
        Some((Chunk { kind: *kind, data }, crc, rest))
    }
    let mut rest = png.strip_prefix(SIGNATURE).ok_or_else(|| Error::syntax("not a PNG file"))?;
    let mut all = Vec::new();
    loop {
        let (chunk, crc, after) =
            split(rest).ok_or_else(|| damaged("it is cut short").with_hint("download it again"))?;
        if checksum(&chunk.kind, chunk.data) != *crc {
            return Err(damaged("a chunk fails its checksum"));
        }
        if all.len() == crate::limits::PNG_CHUNKS {
            return Err(Error::syntax(format!("too large: the limit is {} chunks", all.len())));
        }
        all.push(chunk);
        if &chunk.kind == b"IEND" {
            return Ok(all);
        }
        rest = after;
    }
}

pub fn write_chunk(png: &mut Vec<u8>, kind: &[u8; 4], data: &[u8]) {
    png.extend((data.len() as u32).to_be_bytes());
    png.extend(kind);
    png.extend(data);
    png.extend(checksum(kind, data));
}

pub fn chunk(kind: &[u8; 4], data: &[u8]) -> Vec<u8> {
    let mut chunk = Vec::new();
    write_chunk(&mut chunk, kind, data);
    chunk
}

/// The data of an uncompressed `iTXt` chunk with no language.
pub fn international_text(keyword: &str, text: &str) -> Vec<u8> {
    [keyword.as_bytes(), &[0; 5], text.as_bytes()].concat()
}

impl<'a> Chunk<'a> {
    /// Whether the chunk holds pixels or says how to show them. Any other chunk may be private
    /// data.
    pub(crate) fn is_for_showing(&self) -> bool {
        let kinds =
            b"IHDR PLTE tRNS IDAT IEND acTL fcTL fdAT sRGB gAMA cHRM iCCP cICP sBIT bKGD pHYs";
        kinds.split(|&byte| byte == b' ').any(|kind| kind == self.kind)
            || self.keyword() == Some(b"openagent:portrait")
    }

    /// The keyword, if this is a text chunk of any of the three kinds.
    pub fn keyword(&self) -> Option<&'a [u8]> {
        matches!(&self.kind, b"tEXt" | b"zTXt" | b"iTXt")
            .then(|| self.data.split(|&byte| byte == 0).next())
            .flatten()
    }

    /// The text after the keyword, inflated if need be.
    pub fn text(&self, limit: Size) -> Result<Vec<u8>> {
        let malformed = || damaged("a text chunk is malformed");
        let body = self
            .keyword()
            .and_then(|keyword| self.data.get(keyword.len() + 1..))
            .ok_or_else(malformed)?;
        let (is_compressed, text) = match (&self.kind, body) {
            (b"tEXt", text) => (false, text),
            (b"zTXt", [0, text @ ..]) => (true, text),
            (b"iTXt", [flag, _, rest @ ..]) => {
                (*flag != 0, rest.splitn(3, |&byte| byte == 0).nth(2).ok_or_else(malformed)?)
            }
            _ => return Err(malformed()),
        };
        if is_compressed {
            files::read_stream(ZlibDecoder::new(text), 0, limit, |_| malformed())
        } else {
            limit.check(text.len()).map(|()| text.to_vec())
        }
    }
}
