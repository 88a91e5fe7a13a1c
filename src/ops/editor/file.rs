//! The persona's file, which other programs may change at any time.

use std::path::{Path, PathBuf};

use crate::bytes::sha256_hex;
use crate::system::encoding;
use crate::system::files::{self, Keep};
use crate::{Error, Result, limits};

/// The file as it was at one moment.
pub(super) struct Snapshot {
    pub(super) path: PathBuf,
    /// `None` if it does not exist.
    bytes: Option<Vec<u8>>,
}

impl Snapshot {
    pub(super) fn read(path: &Path) -> Result<Self> {
        let bytes = path.exists().then(|| files::read(path, limits::PERSONA)).transpose()?;
        Ok(Self { path: path.to_owned(), bytes })
    }

    /// The file, if it is still the version that a draft started from.
    pub(super) fn expect(path: &Path, version: Option<&str>) -> Result<Self> {
        let now = Self::read(path)?;
        let (what, fix) = match (now.version(), version) {
            (None, _) => return Ok(now),
            (Some(found), Some(expected)) if found == expected => return Ok(now),
            (Some(_), Some(_)) => ("changed on disk since it was opened", "load it again"),
            (Some(_), None) => ("already exists", "choose another id, or open that file"),
        };
        Err(Error::rejected(format!("{} {what}, and was left as it is", path.display()))
            .with_hint(fix))
    }

    pub(super) fn version(&self) -> Option<String> {
        self.bytes.as_ref().map(sha256_hex)
    }

    /// The text as a browser's text field holds it, with bare line feeds.
    pub(super) fn text(&self) -> Result<Option<String>> {
        let text = self.bytes.as_deref().map(encoding::text).transpose();
        let text = text.map_err(|error| error.about(self.path.display()))?;
        Ok(text.map(|text| text.replace("\r\n", "\n").replace('\r', "\n")))
    }

    /// Writes `text` in the encoding and with the line ends that the file has.
    pub(super) fn replace(self, text: &str) -> Result<Self> {
        if self.text()?.as_deref() == Some(text) {
            return Ok(self);
        }
        let (old_text, encoding) = encoding::decode(self.bytes.as_deref().unwrap_or_default())?;
        let is_crlf = old_text.split_once('\n').is_some_and(|(line, _)| line.ends_with('\r'));
        let new = encoding.encode(&text.replace('\n', if is_crlf { "\r\n" } else { "\n" }));
        limits::PERSONA.check(new.len())?;
        match &self.bytes {
            Some(old) => files::replace(&self.path, old, &new)?,
            None => files::create(&self.path, &new, Keep::Durable)?,
        }
        Ok(Self { bytes: Some(new), ..self })
    }
}
