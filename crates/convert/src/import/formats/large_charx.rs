//! Reads a CHARX file that is over the size limit for a source. Most of such a file is sprites and
//! sound, and we need only the card and its icon.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom, Write};
use std::path::Path;

use serde_json::Value;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::carrier::{self, CARD};
use crate::system::encoding;
use crate::{Error, Result, limits};

/// How many bytes to read from the end of a zip. Its whole list of files must fit in these.
const TAIL: u64 = 8 << 20;

/// A new zip with only the card and its icon, or `None` if the file is not a zip.
pub fn trimmed(path: &Path) -> Result<Option<Vec<u8>>> {
    let failed = |cause: io::Error| Error::file("read", path, cause);
    let (mut file, mut tail) = (File::open(path).map_err(failed)?, Vec::new());
    let length = file.metadata().map_err(failed)?.len();
    file.seek(SeekFrom::Start(length.saturating_sub(TAIL))).map_err(failed)?;
    (&mut file).take(TAIL).read_to_end(&mut tail).map_err(failed)?;
    if !carrier::has_zip_end(&tail) {
        return Ok(None);
    }
    limits::CHARX.check(usize::try_from(length).unwrap_or(usize::MAX))?;
    carrier::check_zip(&tail)?;
    // The zip may place its file list anywhere, so read no more bytes than were just checked.
    let allowance = Cell::new(TAIL);
    let mut archive = carrier::archive(LimitedFile { file, allowance: &allowance })?;
    allowance.set(2 * (limits::IMPORT.bytes + limits::PICTURE.bytes) as u64);
    let card = carrier::entry(&mut archive, CARD, limits::IMPORT)?;
    let parsed: Value = encoding::json(&card)?;
    let icon = carrier::icon_name(&parsed)
        .and_then(|name| Some((name, carrier::entry(&mut archive, name, limits::PICTURE).ok()?)));
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    for (name, bytes) in [(CARD, card)].into_iter().chain(icon.filter(|(name, _)| *name != CARD)) {
        zip.start_file(name, stored).map_err(|cause| failed(cause.into()))?;
        zip.write_all(&bytes).map_err(failed)?;
    }
    Ok(Some(zip.finish().map_err(|cause| failed(cause.into()))?.into_inner()))
}

/// A file whose reads fail once `allowance` bytes have been read.
struct LimitedFile<'a> {
    file: File,
    allowance: &'a Cell<u64>,
}

impl Read for LimitedFile<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read(buffer)?;
        let left = self.allowance.get().checked_sub(count as u64);
        self.allowance.set(left.unwrap_or(0));
        left.map(|_| count).ok_or_else(|| io::Error::other("too much of it would have to be read"))
    }
}

impl Seek for LimitedFile<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}
