//! The one place that decides which files a persona may make us use.
//!
//! A picture is used if it lies in the persona's own folder once links are resolved, if it matches
//! the persona's pin, or if it lies under a folder that the user allowed. No other file is.
//!
//! A confined resolver is stricter: it finds only the files that `confinement::admit` allows.

use std::path::{Path, PathBuf};

use crate::diagnostic::Code;
use crate::persona::face::{Base, FaceFile, Reference, UNLIKE_PIN};
use crate::system::net::Network;
use crate::system::{Environment, confinement, files, paths};
use crate::text::shorten;
use crate::{Error, Persona, Result, limits};

/// Finds the files that a persona names. The default does not expand `~`, and allows no folder
/// besides the persona's own.
#[derive(Debug, Default)]
pub struct Resolver {
    user_folder: Option<PathBuf>,
    /// The folders that the user allowed, with their links resolved.
    roots: Vec<PathBuf>,
    is_confined: bool,
}

/// A file that a persona names.
pub struct Located {
    /// The path as the persona names it.
    pub path: PathBuf,
    /// The same path with its links resolved.
    pub real: PathBuf,
    /// The file was not found beside the persona, so the name was looked up in the working folder.
    is_guess: bool,
}

impl Resolver {
    pub fn new(environment: &Environment, roots: &[PathBuf]) -> Result<Self> {
        let resolve = |root: &PathBuf| match root.canonicalize() {
            Ok(real) if real.is_dir() => Ok(real),
            Ok(_) => Err(Error::usage(format!("{} is not a folder", root.display()))),
            Err(cause) => Err(Error::file("find", root, cause)),
        };
        Ok(Self {
            roots: roots.iter().map(resolve).collect::<Result<_>>()?,
            ..Self::for_user(environment)
        })
    }

    /// A resolver that expands `~`, and allows no folder besides the persona's own.
    pub fn for_user(environment: &Environment) -> Self {
        Self { user_folder: environment.user_folder().map(Path::to_owned), ..Self::default() }
    }

    pub fn confined(self, is_confined: bool) -> Self {
        Self { is_confined, ..self }
    }

    /// The persona's face, or `None` if it asks for generated art.
    pub fn face(&self, persona: &Persona, network: &Network) -> Result<Option<FaceFile>> {
        match (Reference::of(persona), persona.given_face()) {
            (Reference::Path(_) | Reference::Web(_), Some(given)) => Ok(Some(given.clone())),
            (reference, _) => reference.load(network, |path| self.picture(persona, path)),
        }
    }

    /// The file at one of the persona's paths.
    pub fn picture(&self, persona: &Persona, path: &str) -> Result<FaceFile> {
        let file = self.locate(persona, path)?;
        // Read the resolved path, since that is the path that `is_allowed` checks.
        let readable = if file.real.is_file() { &file.real } else { &file.path };
        let read = || {
            let bytes = files::read(readable, limits::PICTURE)?;
            Ok(FaceFile::new(bytes, file.path.display().to_string()))
        };
        if self.is_allowed(persona, &file.real) || !file.path.is_file() {
            return read();
        }
        let is_face = matches!(Reference::of(persona), Reference::Path(own) if own == path);
        if !is_face || persona.face_pin().is_none() {
            return Err(outside(&file));
        }
        match read() {
            Ok(face) if face.is_pinned_by(persona) => Ok(face),
            // A file in the working folder may only share the name, so it cannot break the
            // signature.
            _ if file.is_guess => Err(outside(&file)),
            Err(cause) if cause.cause() != Code::TooLarge => Err(outside(&file)),
            _ => Err(outside(&file).with_fact(UNLIKE_PIN, true)),
        }
    }

    /// Looks for a file beside the persona, then in the working folder. The file may not exist.
    pub fn locate(&self, persona: &Persona, reference: &str) -> Result<Located> {
        let shown = shorten(reference, 80);
        let folder = match persona.base() {
            Base::Nowhere => return Err(Error::io(format!("the file {shown} is not at hand"))),
            Base::WorkingFolder => None,
            Base::Folder(folder) => Some(folder),
        };
        if paths::is_network_path(reference) {
            return Err(Error::io(format!(
                "the file {shown} is not at hand: it is a network path"
            ))
            .with_code(Code::FileOutsideFolder)
            .with_hint("copy the picture beside the persona"));
        }
        let start = folder.map_or(Path::new("."), PathBuf::as_path);
        if self.is_confined {
            let path: PathBuf = start.join(reference.replace('\\', "/")).components().collect();
            confinement::admit(&path)?;
            return Ok(Located { real: paths::real(&path), path, is_guess: false });
        }
        let named = paths::expand_tilde(reference, self.user_folder.as_deref());
        let spellings = [named.clone(), reference.replace('\\', "/").into()];
        let beside = spellings.iter().map(|path| start.join(path)).find(|path| path.exists());
        let (path, is_guess) = match beside {
            Some(path) => (path, folder.is_none() && named.is_relative()),
            None if named.exists() => (named, true),
            None => (start.join(named), false),
        };
        let path: PathBuf = path.components().collect();
        Ok(Located { real: paths::real(&path), path, is_guess })
    }

    /// The file that the persona's face is in, unless it is generated, inline or remote.
    pub fn face_file(&self, persona: &Persona) -> Option<PathBuf> {
        let Reference::Path(path) = Reference::of(persona) else { return None };
        self.locate(persona, path).ok().map(|file| file.path)
    }

    /// Every file that the persona names, none of which an output may replace.
    pub fn named_files(&self, persona: &Persona) -> Vec<PathBuf> {
        let file = |text: &String| match Reference::new(text) {
            Reference::Path(path) => self.locate(persona, path).ok().map(|file| file.path),
            _ => None,
        };
        persona.references().filter_map(file).collect()
    }

    /// Whether a path lies in the persona's own folder, or under a root that the user named.
    fn is_allowed(&self, persona: &Persona, real: &Path) -> bool {
        matches!(persona.base(), Base::Folder(folder) if real.starts_with(paths::real(folder)))
            || self.is_under_root(real)
    }

    pub fn is_under_root(&self, real: &Path) -> bool {
        self.roots.iter().any(|root| real.starts_with(root))
    }
}

fn outside(file: &Located) -> Error {
    let message = format!("{} is outside the persona's folder", file.real.display());
    Error::rejected(message)
        .with_code(Code::FileOutsideFolder)
        .with_fact("folder", files::folder_of(&file.real).display())
        .with_hint("if it is a picture to share, move it beside the persona")
}
