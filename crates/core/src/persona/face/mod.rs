//! Parses references to pictures, and holds a face's bytes. `resolver` decides which files to read.

#[cfg_attr(not(feature = "draw"), path = "no_pixels.rs")]
pub mod pixels;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use url::Url;

use super::Persona;
use crate::bytes::sha256_hex;
use crate::diagnostic::Code;
use crate::system::files;
use crate::system::net::{self, Network};
use crate::{Error, Result, limits};

/// The `face.ref` that asks for generated art, which therefore needs no warning.
pub const GENERATED: &str = "generated";

/// The keyword that `portrait::packed` writes into its files. It is repeated here because a build
/// with no decoders lacks that module.
const PORTRAIT_KEYWORD: &str = "openagent:portrait";

/// What a persona's relative paths start from.
#[derive(Clone, Debug)]
pub enum Base {
    /// The persona was given as bytes, so no file may be read for it.
    Nowhere,
    /// The persona came on standard input, so it has no folder of its own.
    WorkingFolder,
    Folder(PathBuf),
}

impl Base {
    pub fn beside(file: &Path) -> Self {
        Self::Folder(files::folder_of(file).to_owned())
    }
}

/// What kind of thing a reference is.
pub enum Reference<'a> {
    Generated,
    Data(&'a str),
    Web(Url),
    Path(&'a str),
}

impl<'a> Reference<'a> {
    pub fn new(text: &'a str) -> Self {
        let text = text.trim();
        if text.is_empty() || text == GENERATED {
            Self::Generated
        } else if text.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("data:")) {
            Self::Data(text)
        } else {
            net::web_url(text).map_or(Self::Path(text), Self::Web)
        }
    }

    pub fn of(persona: &'a Persona) -> Self {
        Self::new(persona.fields().face.reference.as_deref().unwrap_or_default())
    }

    /// The face, or `None` for generated art. A path is left to `read_path`.
    pub fn load(
        self,
        network: &Network,
        read_path: impl FnOnce(&str) -> Result<FaceFile>,
    ) -> Result<Option<FaceFile>> {
        Ok(Some(match self {
            Self::Generated => return Ok(None),
            Self::Data(uri) => {
                let decoded =
                    data_url::DataUrl::process(uri).ok().and_then(|url| url.decode_to_vec().ok());
                let (bytes, _) =
                    decoded.ok_or_else(|| Error::syntax("the data URI is malformed"))?;
                FaceFile::new(bytes, "the data URI")
            }
            Self::Web(url) => FaceFile::new(network.get(&url, limits::PICTURE)?, net::shown(&url)),
            Self::Path(path) => read_path(path)?,
        }))
    }
}

/// A face's bytes, not yet decoded.
#[derive(Clone, Debug)]
pub struct FaceFile {
    #[doc(hidden)]
    pub bytes: Arc<Vec<u8>>,
    #[doc(hidden)]
    pub sha256: String,
    /// Where it came from, for messages.
    #[doc(hidden)]
    pub origin: String,
    #[doc(hidden)]
    pub decodes: Arc<OnceLock<Result<()>>>,
}

impl FaceFile {
    #[doc(hidden)]
    pub fn new(bytes: Vec<u8>, origin: impl Into<String>) -> Self {
        Self {
            sha256: sha256_hex(&bytes),
            bytes: Arc::new(bytes),
            origin: origin.into(),
            decodes: Arc::default(),
        }
    }

    /// Bytes that a program supplied.
    pub fn given(bytes: &[u8]) -> Result<Self> {
        limits::PICTURE.check(bytes.len())?;
        Ok(Self::new(bytes.to_vec(), "the picture given"))
    }

    /// A file that the user named.
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self::new(files::read(path, limits::PICTURE)?, path.display().to_string()))
    }

    /// Whether the persona pins this picture, either as its face or as the portrait from its card.
    #[doc(hidden)]
    pub fn is_pinned_by(&self, persona: &Persona) -> bool {
        persona.pins(&self.sha256)
            || pixels::carried_digest(&self.bytes).is_some_and(|it| persona.pins(&it))
    }

    /// Refuses bytes that do not decode as a picture. A build with no decoders refuses nothing.
    #[doc(hidden)]
    pub fn require_picture(&self) -> Result<()> {
        let decode = || pixels::require_decodable(&self.bytes);
        let named = |cause: Error| cause.about(&self.origin).with_code(Code::NotAPicture);
        self.decodes.get_or_init(decode).clone().map_err(named)
    }
}

/// The face, if one was found.
pub fn found(face: &Result<Option<FaceFile>>) -> Option<&FaceFile> {
    face.as_ref().ok()?.as_ref()
}

/// Fails if the face is a file outside the persona's folder that the user has not allowed.
pub(crate) fn require_allowed(face: &Result<Option<FaceFile>>) -> Result<()> {
    match face {
        Err(cause) if cause.cause() == Code::FileOutsideFolder => Err(cause.clone()),
        _ => Ok(()),
    }
}

/// The name of an error's fact that says: the file exists where the persona says, but is not the
/// pinned picture.
pub(crate) const UNLIKE_PIN: &str = "unlikePin";

/// Whether the reason that a face did not load also shows that it is not the pinned picture.
pub fn contradicts_pin(cause: &Error, persona: &Persona) -> bool {
    // No picture over the limit can have been pinned.
    persona.face_pin().is_some()
        && (cause.cause() == Code::TooLarge || cause.facts().get(UNLIKE_PIN).is_some())
}

/// Returns the face, or an error if this build cannot compare the face with its pin. A portrait
/// taken from a card is pinned by its pixels, which only a build with `draw` can decode.
pub(crate) fn comparable(
    face: Result<Option<FaceFile>>,
    persona: &Persona,
) -> Result<Option<FaceFile>> {
    let needs_decoder = |face: &FaceFile| {
        let keyword = PORTRAIT_KEYWORD.as_bytes();
        persona.fields().extension.portrait_sha256.is_some()
            && !persona.pins(&face.sha256)
            && face.bytes.windows(keyword.len()).any(|at| at == keyword)
    };
    if !pixels::HAS_DECODERS && found(&face).is_some_and(needs_decoder) {
        return Err(Error::not_in_build("check a portrait that came out of a card", "draw"));
    }
    face
}

/// Whether a file's extension is that of a plain picture. An SVG is not: it can hold a script.
pub fn is_picture_extension(extension: &OsStr) -> bool {
    ["png", "apng", "jpg", "jpeg", "jfif", "gif", "webp", "bmp", "tif", "tiff", "heic", "avif"]
        .iter()
        .any(|known| extension.eq_ignore_ascii_case(known))
}
