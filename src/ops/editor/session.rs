//! The editor with a file behind it: opening, saving and minting.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::file::Snapshot;
use super::messages::*;
use super::{Drafts, faces, lock};
use crate::document::Document;
use crate::ops::signing::{self, Changes, Reuse, Signer, Signing, StoredKey};
use crate::ops::{Context, init};
use crate::persona::face::Reference;
use crate::persona::schema::is_id;
use crate::persona::{file_name, text_at};
use crate::system::files;
use crate::trust::provenance::claimed_key;
use crate::{CardFormat, Design, Error, Result, limits};

/// The editor's hold on one persona's file.
pub struct Session {
    context: Context,
    drafts: Drafts,
    /// There was no file when the editor opened, so a key recorded for that path is another agent's.
    is_new: bool,
    /// The key that signed here last.
    key: Mutex<Option<StoredKey>>,
    /// `None` until a new persona is first saved. Locked while the file is read or written.
    path: Mutex<Option<PathBuf>>,
    starter: String,
}

impl Session {
    /// Opens a file, which need not be valid or exist.
    pub fn open(context: Context, path: Option<&Path>, design: Design) -> Result<Self> {
        if path.is_some_and(|path| path == Path::new("-") || path.is_dir()) {
            return Err(Error::usage("the editor takes one file")
                .with_hint("name a persona's file, or make a gallery of a folder"));
        }
        path.iter().try_for_each(|path| files::check_output(path, files::NO_INPUTS))?;
        let named = path.unwrap_or(Path::new(""));
        let session = Self {
            context,
            drafts: Drafts::in_folder(files::folder_of(named).to_owned(), design),
            is_new: !named.exists(),
            key: Mutex::default(),
            path: Mutex::new(path.map(Path::to_owned)),
            starter: init::text_for(&init::Answers::default(), named)?,
        };
        session.file()?;
        Ok(session)
    }

    /// The file as it is on disk.
    pub fn file(&self) -> Result<FileReport> {
        let path = lock(&self.path);
        self.describe(path.as_deref().map(Snapshot::read).transpose()?.as_ref())
    }

    /// Checks a draft, and draws its card.
    pub fn draft(&self, request: DraftRequest) -> Result<DraftReport> {
        self.drafts.draft(&self.context, request)
    }

    /// Holds a picture until the draft that names it is saved.
    pub fn take_face(&self, bytes: &[u8]) -> Result<HeldFace> {
        self.drafts.take_face(bytes)
    }

    /// The draft's face before it is framed.
    pub fn portrait(&self, request: &PortraitRequest) -> Result<WholeFace> {
        self.drafts.portrait(&self.context, request)
    }

    /// The draft's card. It never signs.
    pub fn download(&self, text: &str, format: CardFormat) -> Result<Vec<u8>> {
        self.drafts.download(&self.context, text, format)
    }

    /// Writes the draft, unless the file has changed since the draft began.
    pub fn save(&self, request: &SaveRequest) -> Result<FileReport> {
        self.write(request, |_| Ok(request.text.clone()))
    }

    /// Signs the draft and saves it. The key stays in this process; the page learns its path.
    pub fn mint(&self, request: &SaveRequest) -> Result<MintReport> {
        let persona = &self.drafts.persona(Document::parse(request.text.as_bytes())?)?;
        let face = &self.drafts.face(&self.context, persona, true).unwrap_or(Ok(None));
        // Undoing a mint and minting again must not roll a second identity.
        let undone = lock(&self.key).clone().filter(|_| claimed_key(persona).is_none());
        let reuse = if self.is_new { Reuse::Never } else { Reuse::SameFile };
        let signer = &undone.map_or(Signer::Own(reuse), Signer::Given);
        let (mut key_path, mut warnings) = (None, Vec::new());
        let file = self.write(request, |path| {
            let signing = Signing {
                persona,
                file: Some(path),
                copy: None,
                face,
                signer,
                changes: &Changes::minting(),
            };
            let signed =
                signing.sign(&self.context).map_err(|error| error.about("it cannot be signed"))?;
            key_path = signed.key_path();
            if let Some((stored, path)) = signed.key.clone().zip(signed.key_path()) {
                *lock(&self.drafts.minted) = Some((stored.key.did(), path));
                *lock(&self.key) = Some(stored);
            }
            warnings = [signed.warnings, signing::face_warnings(face, &signed.persona)].concat();
            Ok(signed.persona.document().text().to_owned())
        })?;
        Ok(MintReport { file, key_path, warnings })
    }

    /// Saves what `finish` makes of a draft, once the file is known to be the version expected.
    fn write(
        &self,
        request: &SaveRequest,
        finish: impl FnOnce(&Path) -> Result<String>,
    ) -> Result<FileReport> {
        limits::PERSONA.check(request.text.len())?;
        let mut path = lock(&self.path);
        let target = path.clone().map_or_else(|| name_after_id(&request.text), Ok)?;
        let before = Snapshot::expect(&target, request.version.as_deref())?;
        let text = finish(&target)?;
        // By its text, so that the face of a draft that does not parse is kept too.
        for (reference, face) in
            lock(&self.drafts.dropped).iter().filter(|(it, _)| text.contains(*it))
        {
            faces::store(face, files::folder_of(&target), reference)?;
        }
        let after = before.replace(&text)?;
        *path = Some(target);
        self.describe(Some(&after))
    }

    fn missing_face(&self, text: &str) -> Option<String> {
        let persona = self.drafts.persona(Document::parse(text.as_bytes()).ok()?).ok()?;
        let Reference::Path(path) = Reference::of(&persona) else { return None };
        let file = self.context.files.locate(&persona, path).ok()?;
        (!file.path.exists()).then(|| path.to_owned())
    }

    fn describe(&self, file: Option<&Snapshot>) -> Result<FileReport> {
        let text = file.map(Snapshot::text).transpose()?.flatten();
        Ok(FileReport {
            name: file
                .and_then(|file| file.path.file_name())
                .map(|name| name.to_string_lossy().into()),
            missing_face: text.as_deref().and_then(|text| self.missing_face(text)),
            text: text.unwrap_or_else(|| self.starter.clone()),
            version: file.and_then(Snapshot::version),
            face_stamp: lock(&self.drafts.face_file).as_deref().map(files::stamp),
        })
    }
}

fn name_after_id(text: &str) -> Result<PathBuf> {
    let document = Document::parse(text.as_bytes())?;
    let id = text_at(document.value(), "/id").filter(|id| is_id(id)).ok_or_else(|| {
        Error::usage("a new persona's file is named after its id")
            .with_hint("give it one of lower-case letters, digits and hyphens")
    })?;
    Ok(file_name::for_id(id).into())
}
