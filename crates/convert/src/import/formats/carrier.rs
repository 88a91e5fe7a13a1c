//! The containers that a Character Card travels in: PNG and CHARX.

use std::io::{Cursor, Read, Seek};

use serde_json::Value;
use zip::ZipArchive;

use crate::bytes::from_base64;
use crate::encode::chunks::{self, SIGNATURE};
use crate::limits::{self, Size};
use crate::picture::{FacePicture, has_keyword};
use crate::system::{encoding, files};
use crate::values::members;
use crate::{Error, Result};

pub(super) const CARD: &str = "card.json";

/// A card, and its portrait if it names one.
pub(super) type Opened = (Value, Option<Result<FacePicture>>);

fn is_png(bytes: &[u8]) -> bool {
    bytes.starts_with(&SIGNATURE[..])
}

/// Some tools put the zip behind a JPEG, so that the file previews as a picture.
fn is_zip(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || has_zip_end(bytes)
}

pub(super) fn has_zip_end(bytes: &[u8]) -> bool {
    bytes[bytes.len().saturating_sub(1024)..].windows(4).any(|window| window == b"PK\x05\x06")
}

pub(super) fn is_carrier(bytes: &[u8]) -> bool {
    is_png(bytes) || is_zip(bytes)
}

/// Whether the bytes seem to contain a card. This quick test also accepts a damaged PNG or zip, so
/// that the damage is reported and the file is not skipped silently.
pub(super) fn holds_card(bytes: &[u8]) -> bool {
    let holds = |mark: &[u8]| bytes.windows(mark.len()).any(|part| part.eq_ignore_ascii_case(mark));
    is_png(bytes) && (holds(b"Xtchara\0") || holds(b"Xtccv3\0"))
        || is_zip(bytes) && holds(b"card.json")
}

pub fn open(bytes: &[u8]) -> Result<Opened> {
    if is_png(bytes) { open_png(bytes) } else { open_charx(bytes) }
}

fn open_png(png: &[u8]) -> Result<Opened> {
    let chunks = chunks::chunks(png)?;
    let find = |keyword: &str| chunks.iter().find(|chunk| has_keyword(chunk, keyword));
    let chunk = find("ccv3").or_else(|| find("chara")).ok_or_else(|| {
        Error::syntax("the PNG holds no Character Card (no `chara` or `ccv3` chunk)")
            .with_hint("use the original file: many sites remove the card from a picture")
    })?;
    let text = chunk.text(limits::IMPORT)?;
    let json = if text.starts_with(b"{") { Some(text) } else { from_base64(text) };
    let json = json.ok_or_else(|| Error::syntax("the card's chunk is not base64"))?;
    Ok((encoding::json(&json)?, Some(FacePicture::new(png))))
}

fn open_charx(bytes: &[u8]) -> Result<Opened> {
    check_zip(bytes)?;
    let mut archive = archive(Cursor::new(bytes))?;
    let card: Value = encoding::json(&entry(&mut archive, CARD, limits::IMPORT)?)?;
    let portrait =
        icon_name(&card).map(|name| FacePicture::new(&entry(&mut archive, name, limits::PICTURE)?));
    Ok((card, portrait))
}

pub(super) fn archive<R: Read + Seek>(zip: R) -> Result<ZipArchive<R>> {
    ZipArchive::new(zip).map_err(|cause| Error::syntax(format!("the zip is damaged: {cause}")))
}

/// Where the card's icon is in its zip.
pub(super) fn icon_name(card: &Value) -> Option<&str> {
    let uri = icon_uri(card)?;
    ["embeded://", "embedded://", "__asset:"].iter().find_map(|scheme| uri.strip_prefix(scheme))
}

/// Refuses a zip that would be costly to open. The zip reader lists all entries at once, and starts
/// over at each end-of-archive signature. A zip can lie about its number of entries, so we count
/// the signatures ourselves.
pub(super) fn check_zip(bytes: &[u8]) -> Result<()> {
    const MOST_ENDS: usize = 16;
    let count = |mark: &[u8]| bytes.windows(4).filter(|window| *window == mark).count();
    if count(b"PK\x01\x02") > limits::ZIP_ENTRIES {
        let message = format!("too large: the limit for a zip is {} files", limits::ZIP_ENTRIES);
        return Err(Error::syntax(message));
    }
    if count(b"PK\x05\x06") > MOST_ENDS {
        return Err(Error::syntax("the zip is damaged: it has many ends"));
    }
    Ok(())
}

/// The `icon` asset named `main`, else the first icon.
pub(super) fn icon_uri(card: &Value) -> Option<&str> {
    let assets = members(&card["data"]["assets"]).into_iter().map(|(_, asset)| asset);
    let icons = assets.filter(|asset| asset["type"] == "icon");
    icons.min_by_key(|icon| icon["name"] != "main")?["uri"].as_str()
}

pub(super) fn entry(
    archive: &mut ZipArchive<impl Read + Seek>,
    name: &str,
    limit: Size,
) -> Result<Vec<u8>> {
    let unreadable = |cause: &dyn std::fmt::Display| {
        Error::syntax(format!("cannot read {name} in the zip: {cause}"))
    };
    let file = archive.by_name(name).map_err(|cause| unreadable(&cause))?;
    // Check the declared size first. If the zip lies about the size, the bounded read stops it.
    limit.check(usize::try_from(file.size()).unwrap_or(usize::MAX)).map_err(|e| e.about(name))?;
    files::read_stream(file, 0, limit, |cause| unreadable(&cause))
}
