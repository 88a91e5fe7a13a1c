//! Finding and reading the bytes that `face.ref` names.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use url::Url;

use super::Persona;
use crate::identity::sha256_hex;
use crate::system::files;
use crate::system::net::{self, Network};
use crate::{Error, Result, limits};

/// The `face.ref` that asks for generated art, which therefore needs no warning.
pub(crate) const GENERATED: &str = "generated";

/// What a persona's relative paths start from.
#[derive(Clone, Debug)]
pub(crate) enum Base {
    /// The persona came from someone else, and may read no file.
    Nowhere,
    Folder(PathBuf),
}

impl Base {
    pub(crate) fn beside(file: &Path) -> Self {
        Self::Folder(files::folder_of(file).to_owned())
    }

    /// The file that a reference names: beside the persona, else in the working folder.
    pub(crate) fn file(&self, reference: &str) -> Option<PathBuf> {
        let Self::Folder(folder) = self else { return None };
        // Windows opens a network connection for `\\host\share`, outside the network rules.
        if reference.replace('\\', "/").starts_with("//") {
            return None;
        }
        let path = crate::system::expand_tilde(reference);
        let forward = PathBuf::from(reference.replace('\\', "/"));
        let beside = folder.join(&path);
        let found =
            [beside.clone(), folder.join(forward), path].into_iter().find(|path| path.exists());
        Some(found.unwrap_or(beside).components().collect())
    }
}

/// What kind of thing a reference is.
pub(crate) enum Reference<'a> {
    Generated,
    Data(&'a str),
    Web(Url),
    Path(&'a str),
}

impl<'a> Reference<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        let text = text.trim();
        if text.is_empty() || text == GENERATED {
            Self::Generated
        } else if text.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("data:")) {
            Self::Data(text)
        } else {
            net::web_url(text).map_or(Self::Path(text), Self::Web)
        }
    }

    pub(crate) fn of(persona: &'a Persona) -> Self {
        Self::new(persona.text("/face/ref").unwrap_or_default())
    }
}

/// A face's bytes, not yet decoded.
#[derive(Clone, Debug)]
pub(crate) struct Face {
    pub(crate) bytes: Arc<Vec<u8>>,
    pub(crate) sha256: String,
    /// Where it came from, for messages.
    pub(crate) origin: String,
}

impl Face {
    pub(crate) fn new(bytes: Vec<u8>, origin: impl Into<String>) -> Self {
        Self { sha256: sha256_hex(&bytes), bytes: Arc::new(bytes), origin: origin.into() }
    }

    pub(crate) fn read(path: &Path) -> Result<Self> {
        Ok(Self::new(files::read(path, limits::PICTURE)?, path.display().to_string()))
    }

    /// The persona's face, or `None` if it asks for generated art.
    pub(crate) fn load(persona: &Persona, network: &Network) -> Result<Option<Self>> {
        let face = match Reference::of(persona) {
            Reference::Generated => return Ok(None),
            Reference::Data(uri) => {
                let decoded =
                    data_url::DataUrl::process(uri).ok().and_then(|url| url.decode_to_vec().ok());
                Self::new(
                    decoded.ok_or_else(|| Error::syntax("the data URI is malformed"))?.0,
                    "the data URI",
                )
            }
            Reference::Web(url) => Self::new(network.get(&url, limits::PICTURE)?, net::shown(&url)),
            Reference::Path(path) => Self::read(&persona.base().file(path).ok_or_else(|| {
                Error::io(format!("the file {} is not at hand", crate::text::shorten(path, 80)))
            })?)?,
        };
        Ok(Some(face))
    }
}
