//! What an operation reads: files, folders and standard input.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Code;
use crate::document::Document;
use crate::limits::{self, Size};
use crate::persona::face::{Base, FaceFile};
use crate::system::{files, paths};
use crate::{Diagnostic, Error, Persona, Result};

/// Enough of an input to tell what kind it is.
const SNIFFED: u64 = 16;

/// One thing for an operation to read.
#[derive(Clone, Debug)]
pub enum Input {
    /// A file that the user named.
    File(PathBuf),
    /// A file that was found by searching a folder.
    Found {
        /// The file.
        path: PathBuf,
        /// The folder that was searched.
        folder: PathBuf,
    },
    /// Standard input.
    Stdin,
    /// A file that the front end holds, and perhaps its face. It can name no other file.
    Given {
        /// What reports call it.
        name: String,
        /// The file's content.
        bytes: Arc<Vec<u8>>,
        /// Its picture.
        face: Option<Box<FaceFile>>,
    },
    /// A folder that could not be searched, or holds no persona.
    Unusable(PathBuf, Box<Error>),
}

impl Input {
    /// A file, or standard input for `-`.
    pub fn new(path: &Path) -> Self {
        if path == Path::new("-") { Self::Stdin } else { Self::File(path.to_owned()) }
    }

    /// A file that is already in memory, and perhaps its face.
    pub fn given(name: String, bytes: Vec<u8>, face: Option<&[u8]>) -> Result<Self> {
        let face = face.map(FaceFile::given).transpose()?.map(Box::new);
        Ok(Self::Given { name, bytes: Arc::new(bytes), face })
    }

    /// The face that came with [`Self::given`].
    pub fn given_face(&self) -> Option<FaceFile> {
        if let Self::Given { face, .. } = self { face.as_deref().cloned() } else { None }
    }

    /// The one word that it consists of, if it is no file but typed text, such as an address.
    #[cfg(feature = "draw")]
    pub(crate) fn as_text(&self) -> Option<String> {
        match self {
            Self::Given { bytes, .. } => {
                let text = str::from_utf8(bytes).ok()?.trim();
                (!text.contains(char::is_whitespace)).then(|| text.to_owned())
            }
            _ => self.path().filter(|path| !path.exists()).map(|_| self.name()),
        }
    }

    /// What reports call it.
    pub fn name(&self) -> String {
        match self {
            Self::File(path) | Self::Found { path, .. } | Self::Unusable(path, _) => {
                path.display().to_string()
            }
            Self::Stdin => "-".to_owned(),
            Self::Given { name, .. } => name.clone(),
        }
    }

    /// Its path, if it is a file on disk.
    pub fn path(&self) -> Option<&Path> {
        if let Self::File(path) | Self::Found { path, .. } = self { Some(path) } else { None }
    }

    /// What its relative paths start from.
    pub(crate) fn base(&self) -> Base {
        match self {
            Self::Given { .. } => Base::Nowhere,
            _ => self.path().map_or(Base::WorkingFolder, Base::beside),
        }
    }

    pub(crate) fn read(&self, limit: Size) -> Result<Vec<u8>> {
        match self {
            Self::File(path) | Self::Found { path, .. } => files::read(path, limit),
            Self::Stdin => read_stdin(|_| limit),
            Self::Given { bytes, .. } => limit.check(bytes.len()).map(|()| bytes.to_vec()),
            Self::Unusable(_, error) => Err(error.as_ref().clone()),
        }
    }

    /// Reads within a limit that depends on how the input starts.
    fn read_as(&self, limit: impl Fn(&[u8]) -> Size) -> Result<Vec<u8>> {
        match self {
            Self::Stdin => read_stdin(limit),
            Self::File(path) | Self::Found { path, .. } => {
                files::read(path, limit(&files::start_of(path, SNIFFED)))
            }
            Self::Given { bytes, .. } => self.read(limit(bytes)),
            Self::Unusable(..) => self.read(limit(&[])),
        }
    }

    pub(crate) fn document(&self) -> Result<Document> {
        Document::parse(&self.read(limits::PERSONA)?)
    }

    pub(crate) fn persona(&self) -> Result<Persona> {
        Ok(self.placed(Persona::from_document(self.document()?)?))
    }

    fn placed(&self, persona: Persona) -> Persona {
        persona.based_at(self.base()).with_given_face(self.given_face())
    }

    /// The bytes of a persona, or of a card, whose limit is higher.
    pub(crate) fn read_persona_or_card(&self) -> Result<Vec<u8>> {
        self.read_as(|start| if may_be_card(start) { limits::CARD } else { limits::PERSONA })
    }

    /// The persona in a file or in a card's proof, with a warning for the second.
    pub(crate) fn persona_or_card(&self) -> Result<(Persona, Option<Diagnostic>)> {
        self.persona_in(&self.read_persona_or_card()?)
    }

    pub(crate) fn persona_in(&self, bytes: &[u8]) -> Result<(Persona, Option<Diagnostic>)> {
        #[cfg(feature = "draw")]
        if may_be_card(bytes) {
            use crate::card::carried;
            let caution = Diagnostic::new("", carried::CAUTION).with_code(Code::PictureNotChecked);
            let persona = carried::persona(bytes)?;
            let face = self.given_face().or(persona.given_face().cloned());
            return Ok((persona.with_given_face(face), Some(caution)));
        }
        Ok((self.placed(Persona::parse(bytes)?), None))
    }

    /// For copying its words elsewhere: a card only if the user named it, and no link that leads out
    /// of the folder searched.
    #[cfg(feature = "convert")]
    pub(crate) fn persona_to_copy(&self) -> Result<(Persona, Option<Diagnostic>)> {
        match self {
            Self::Found { .. } => Ok((self.persona_to_publish()?, None)),
            _ => self.persona_or_card(),
        }
    }

    /// The persona as it may be published: with no comments, and no camera tags in a data URI.
    #[cfg(feature = "draw")]
    pub(crate) fn public_persona(&self) -> Result<Persona> {
        let persona = self.persona_to_publish()?;
        crate::persona::face::pixels::refuse_camera_data(&persona)?;
        persona.without_comments()
    }

    /// Refuses a link that leads out of the folder searched: the folder's author chose its target.
    pub(crate) fn persona_to_publish(&self) -> Result<Persona> {
        match self {
            Self::Found { path, folder } if !paths::is_inside(path, folder) => {
                let message =
                    format!("it is a link to {}, outside the folder", paths::real(path).display());
                Err(Error::rejected(message)
                    .with_code(Code::FileOutsideFolder)
                    .with_hint("name the file itself, if it is to be published"))
            }
            _ => self.persona(),
        }
    }
}

#[cfg(feature = "draw")]
pub(super) use crate::card::check::may_be_card;

#[cfg(not(feature = "draw"))]
pub(super) fn may_be_card(_: &[u8]) -> bool {
    false
}

fn read_stdin(limit: impl Fn(&[u8]) -> Size) -> Result<Vec<u8>> {
    let failed = |cause| Error::io(format!("cannot read standard input: {cause}"));
    let (mut stdin, mut start) = (std::io::stdin().lock(), Vec::new());
    (&mut stdin).take(SNIFFED).read_to_end(&mut start).map_err(failed)?;
    // A terminal ends its input only once, so a short one is not read again.
    let rest = stdin.take(if start.len() as u64 == SNIFFED { u64::MAX } else { 0 });
    files::read_stream(start.as_slice().chain(rest), 0, limit(&start), failed)
}

/// What the user named.
pub struct Inputs {
    /// Each file, with folders searched.
    pub all: Vec<Input>,
    /// Several files or a folder were named, so JSON output is an array.
    pub many: bool,
}

impl Inputs {
    /// Standard input can be read only once, so it cannot be one input among others.
    pub(super) fn refuse_shared_stdin(&self) -> Result<()> {
        match self.many && self.all.iter().any(|input| matches!(input, Input::Stdin)) {
            true => Err(Error::usage("- must be the only input")),
            false => Ok(()),
        }
    }

    /// One file, or standard input for `-`.
    pub fn one(path: &Path) -> Self {
        Self { all: vec![Input::new(path)], many: false }
    }

    /// These files, and the personas in these folders.
    #[cfg(feature = "convert")]
    pub fn gather(paths: &[PathBuf]) -> Self {
        let expand =
            |path: &PathBuf| if path.is_dir() { search(path) } else { vec![Input::new(path)] };
        let mut all: Vec<Input> = paths.iter().flat_map(expand).collect();
        if paths.len() > 1 {
            let mut seen = std::collections::HashSet::new();
            all.retain(|input| seen.insert(input.name()));
        }
        Self { all, many: paths.len() > 1 || paths.iter().any(|path| path.is_dir()) }
    }
}

#[cfg(feature = "convert")]
fn search(folder: &Path) -> Vec<Input> {
    let unusable = |error: Error| Input::Unusable(folder.to_owned(), Box::new(error));
    let walk =
        ignore::WalkBuilder::new(folder).require_git(false).sort_by_file_name(Ord::cmp).build();
    let found: Vec<Input> = walk
        .filter_map(|entry| match entry {
            Ok(entry) => (crate::persona::file_name::stem(entry.path()).is_some()
                && !entry.path().is_dir())
            .then(|| Input::Found { path: entry.into_path(), folder: folder.to_owned() }),
            Err(cause) => Some(unusable(Error::io(format!("cannot search the folder: {cause}")))),
        })
        .collect();
    if found.is_empty() {
        let hint = "a persona is named *.persona.yaml, .yml or .json, or persona.yaml, and is not in .gitignore";
        return vec![unusable(Error::usage("the folder holds no persona").with_hint(hint))];
    }
    found
}
