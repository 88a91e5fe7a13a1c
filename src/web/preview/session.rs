//! What the editor can do with one persona.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use clap::ValueEnum;
use serde::Deserialize;
use serde_json::{Value, json};

use super::disk::Snapshot;
use super::draft::{self, Edit};
use super::faces::{self, Recent};
use crate::card::{CardFormat, CardOptions, Renderer};
use crate::document::Document;
use crate::identity::keystore::file_stem;
use crate::identity::to_base64;
use crate::persona::check::is_id;
use crate::persona::face::{Base, Face, Reference};
use crate::persona::text_at;
use crate::system::files;
use crate::trust::mint::Changes;
use crate::trust::signer::Signer;
use crate::web::standing::Standing;
use crate::{Error, Persona, Profile, Result, Tier, Verifier, limits};

const DEFAULT_WIDTH: u32 = 600;
const WIDEST: u32 = 900;
const MOST_PROBLEMS: usize = 100;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct DraftRequest {
    text: String,
    #[serde(default)]
    edits: Vec<Edit>,
    /// A tier to see the design in.
    tier: Option<Tier>,
    width: Option<u32>,
    /// Whether a face at a URL not seen before may be fetched.
    #[serde(default)]
    fetch: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct PortraitRequest {
    text: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SaveRequest {
    text: String,
    /// The version of the file that the draft started from, or none for a new one.
    version: Option<String>,
}

/// It has no tier: only the card as it really is can be downloaded.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct DownloadRequest {
    text: String,
    format: String,
}

pub(crate) struct Session {
    /// `None` until a new persona is first saved. Locked while the file is read or written.
    path: Mutex<Option<PathBuf>>,
    folder: PathBuf,
    starter: String,
    verifier: Verifier,
    renderer: Renderer,
    dropped: Mutex<Recent<Face>>,
    fetched: Mutex<Recent<Result<Option<Face>>>>,
    lightened: Mutex<Recent<Face>>,
    /// The face file of the last draft, which is watched as the persona is.
    face_file: Mutex<Option<PathBuf>>,
}

impl Session {
    /// Opens a file, which need not be valid or exist. A new one begins as `starter`.
    pub(crate) fn open(path: Option<&Path>, starter: String, verifier: Verifier) -> Result<Self> {
        path.iter().try_for_each(|path| files::check_output(path, &[]))?;
        let session = Self {
            path: Mutex::new(path.map(Path::to_owned)),
            folder: files::folder_of(path.unwrap_or(Path::new(""))).to_owned(),
            starter,
            verifier,
            renderer: Renderer::new(),
            dropped: Mutex::default(),
            fetched: Mutex::default(),
            lightened: Mutex::default(),
            face_file: Mutex::default(),
        };
        session.file()?;
        Ok(session)
    }

    pub(super) fn file(&self) -> Result<Value> {
        let path = lock(&self.path);
        self.describe(path.as_deref().map(Snapshot::read).transpose()?.as_ref())
    }

    /// The draft after its edits, its problems, and its card if it is a valid persona.
    pub(super) fn draft(&self, request: DraftRequest) -> Result<Value> {
        let text = draft::edited(request.text, request.edits)?;
        let document = Document::parse(text.as_bytes());
        let mut answer = json!({
            "text": text,
            "parses": document.is_ok() || text.trim().is_empty(),
            "value": document.as_ref().ok().map(Document::value),
            "errors": [],
            "warnings": [],
            "card": null,
        });
        let persona = document.and_then(|document| self.persona(document));
        let persona = match persona {
            Ok(persona) => persona,
            Err(error) => {
                answer["errors"] =
                    error.faults().iter().take(MOST_PROBLEMS).map(|e| json!(e)).collect();
                return Ok(answer);
            }
        };
        *lock(&self.face_file) = faces::file_of(&persona);
        let face = self.face(&persona, request.fetch);
        let is_remote = face.is_none();
        let face = face.unwrap_or(Ok(None)).map(|face| face.map(|face| self.lighten(face)));
        let profile = self.verifier.verify_with_face(persona, face);
        let width =
            request.width.unwrap_or(DEFAULT_WIDTH).clamp(*limits::STILL_WIDTH.start(), WIDEST);
        let options = CardOptions::new(CardFormat::Jpeg).width(width).without_proof();
        let card = match request.tier {
            Some(tier) => self.renderer.preview(&profile, tier, &options)?,
            None => self.renderer.render(&profile, &options)?,
        };
        let warnings = profile.persona().warnings().iter().chain(&card.warnings);
        answer["warnings"] = warnings.take(MOST_PROBLEMS).map(|warning| json!(warning)).collect();
        let standing = Standing::of(&profile);
        answer["card"] = json!({
            "name": profile.persona().name(),
            "friendlyId": profile.friendly_id(),
            "tier": profile.tier(),
            "standing": standing.key(),
            "standingLabel": standing.label(),
            "reason": profile.tier_reason(),
            "completeness": profile.persona().completeness(),
            "face": profile.face().map(|face| &face.sha256),
            "faceIsRemote": is_remote,
            "picture": format!("data:image/jpeg;base64,{}", to_base64(&card.bytes)),
        });
        Ok(answer)
    }

    /// Holds a dropped picture until a draft that names it is saved.
    pub(super) fn take_face(&self, bytes: &[u8]) -> Result<Value> {
        let (reference, face) = faces::dropped(bytes)?;
        lock(&self.dropped).put(reference.clone(), face);
        Ok(json!({ "ref": reference }))
    }

    /// The whole face, to choose its focus on. The card's warnings say why there may be none.
    pub(super) fn portrait(&self, request: PortraitRequest) -> Result<Value> {
        let profile = self.profile(&request.text)?;
        let png = profile.face().and_then(|face| faces::portrait(&self.lighten(face.clone())).ok());
        Ok(json!({ "picture": png.map(|png| format!("data:image/png;base64,{}", to_base64(png))) }))
    }

    pub(super) fn save(&self, request: SaveRequest) -> Result<Value> {
        self.write(&request, |_| Ok(request.text.clone()))
    }

    /// Signs the draft and saves it. The key stays in this process; the page learns its path.
    pub(super) fn mint(&self, request: SaveRequest) -> Result<Value> {
        let profile = self.profile(&request.text)?;
        let mut key_path = None;
        let file = self.write(&request, |path| {
            let (persona, changes) = (profile.persona(), Changes::minting());
            let minted = Signer::PerPersona.mint(persona, Some(path), profile.face(), &changes);
            let minted = minted.map_err(|error| error.about("`openagent mint` cannot sign it"))?;
            key_path = minted.key_path.map(|path| path.display().to_string());
            Ok(minted.persona.document().text().to_owned())
        })?;
        Ok(json!({ "file": file, "keyPath": key_path }))
    }

    pub(super) fn download(&self, request: DownloadRequest) -> Result<Vec<u8>> {
        let format = CardFormat::from_str(&request.format, true).map_err(Error::usage)?;
        Ok(self.renderer.render(&self.profile(&request.text)?, &CardOptions::new(format))?.bytes)
    }

    /// Saves what `finish` makes of a draft, once the file is known to be the version expected.
    fn write(
        &self,
        request: &SaveRequest,
        finish: impl FnOnce(&Path) -> Result<String>,
    ) -> Result<Value> {
        limits::PERSONA.check(request.text.len())?;
        let mut path = lock(&self.path);
        let target = path.clone().map_or_else(|| name_after_id(&request.text), Ok)?;
        let before = Snapshot::expect(&target, request.version.as_deref())?;
        let text = finish(&target)?;
        // By its text, so that the face of a draft that does not parse is kept too.
        for (reference, face) in lock(&self.dropped).named_in(&text) {
            faces::store(face, &self.folder, reference)?;
        }
        let after = before.replace(&text)?;
        *path = Some(target);
        self.describe(Some(&after))
    }

    fn describe(&self, file: Option<&Snapshot>) -> Result<Value> {
        let text = file.map(Snapshot::text).transpose()?.flatten();
        Ok(json!({
            "name": file.and_then(|file| file.path.file_name()).map(|name| name.to_string_lossy()),
            "text": text.as_ref().unwrap_or(&self.starter),
            "version": file.and_then(Snapshot::version),
            "faceStamp": lock(&self.face_file).as_deref().map(files::stamp),
        }))
    }

    fn persona(&self, document: Document) -> Result<Persona> {
        Ok(Persona::from_document(document)?.based_at(Base::Folder(self.folder.clone())))
    }

    fn profile(&self, text: &str) -> Result<Profile> {
        let persona = self.persona(Document::parse(text.as_bytes())?)?;
        let face = self.face(&persona, true).unwrap_or(Ok(None));
        Ok(self.verifier.verify_with_face(persona, face))
    }

    fn lighten(&self, face: Face) -> Face {
        let mut known = lock(&self.lightened);
        known.get(&face.sha256).unwrap_or_else(|| {
            // A picture that does not decode stays as it is, for the card to warn of.
            let light = faces::lightened(&face).unwrap_or(face);
            known.put(light.sha256.clone(), light.clone());
            light
        })
    }

    /// The face, or `None` if it would have to be fetched and may not be.
    fn face(&self, persona: &Persona, may_fetch: bool) -> Option<Result<Option<Face>>> {
        let load = || Face::load(persona, &self.verifier.network);
        match Reference::of(persona) {
            Reference::Web(url) => {
                let known = lock(&self.fetched).get(url.as_str());
                // A failure is tried again only when the page asks, never at each keystroke.
                if !may_fetch || matches!(known, Some(Ok(_))) {
                    return known;
                }
                let face = load();
                lock(&self.fetched).put(url.into(), face.clone());
                Some(face)
            }
            Reference::Path(path) if !self.folder.join(path).exists() => {
                let dropped = lock(&self.dropped).get(path);
                Some(dropped.map_or_else(load, |face| Ok(Some(face))))
            }
            _ => Some(load()),
        }
    }
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

fn name_after_id(text: &str) -> Result<PathBuf> {
    let document = Document::parse(text.as_bytes())?;
    let id = text_at(document.value(), "/id").filter(|id| is_id(id)).ok_or_else(|| {
        Error::usage("a new persona's file is named after its id")
            .with_hint("give it one of lower-case letters, digits and hyphens")
    })?;
    Ok(format!("{}.persona.yaml", file_stem(id)).into())
}
