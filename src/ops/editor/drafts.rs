//! Checking and drawing what is being typed. Nothing here writes a file, so a browser runs it too.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Mutex;

use super::faces::{self, Recent};
use super::messages::*;
use super::{edits, lock, problems};
use crate::bytes::to_base64;
use crate::document::Document;
use crate::ops::Context;
use crate::ops::card::Look;
use crate::ops::starter::Answers;
use crate::persona::face::{Base, FaceFile, Reference};
use crate::persona::robot;
use crate::profile::rank::Rank;
use crate::trust::provenance::claimed_did;
use crate::{CardFormat, CardOptions, Design, Diagnostic, Did, Persona, Profile, Result, limits};

const DEFAULT_WIDTH: u32 = 600;
const WIDEST: u32 = 900;

/// What lasts from one draft of a persona to the next.
#[derive(Default)]
pub struct Drafts {
    design: Design,
    /// Where the persona's file is, or will be. Without one, a draft can name no file.
    folder: Option<PathBuf>,
    /// By `face.ref`. All are kept, since Undo may lead back to any of them.
    pub(super) dropped: Mutex<BTreeMap<String, FaceFile>>,
    fetched: Mutex<Recent<Result<Option<FaceFile>>>>,
    lightened: Mutex<Recent<FaceFile>>,
    /// The face file of the last draft, which is watched as the persona is.
    pub(super) face_file: Mutex<Option<PathBuf>>,
    /// The key that last signed here, and its path.
    pub(super) minted: Mutex<Option<(Did, String)>>,
}

impl Drafts {
    /// For a persona whose pictures are in this folder.
    pub fn in_folder(folder: PathBuf, design: Design) -> Self {
        Self { design, folder: Some(folder), ..Self::default() }
    }

    /// The first draft of a new persona.
    pub fn starter() -> String {
        Answers::default().to_yaml()
    }

    /// Applies the form's edits to the text, checks the result, and draws its card.
    pub fn draft(&self, context: &Context, request: DraftRequest) -> Result<DraftReport> {
        let edited = edits::edited(&request.text, &request.edits, request.new)?;
        let document = Document::parse(edited.text.as_bytes());
        let (mut errors, mut warnings, mut card) = (edited.refusals, Vec::new(), None);
        match document.clone().and_then(|document| self.persona(document)) {
            Ok(persona) => {
                warnings = persona.warnings().to_vec();
                card = Some(self.draw(context, persona, &request, &mut warnings)?);
            }
            Err(error) => errors.extend(error.faults()),
        }
        let document = document.ok();
        warnings.extend(document.iter().flat_map(|parsed| problems::oversights(parsed.value())));
        Ok(DraftReport {
            parses: document.as_ref().is_some_and(edits::has_fields),
            waiting: edited.waiting,
            errors: problems::placed(errors, &edited.text, document.as_ref()),
            warnings: problems::placed(warnings, &edited.text, document.as_ref()),
            value: document.map(Document::into_value),
            text: edited.text,
            card,
        })
    }

    fn draw(
        &self,
        context: &Context,
        persona: Persona,
        request: &DraftRequest,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<DraftCard> {
        *lock(&self.face_file) = context.files.face_file(&persona);
        let face = self.face(context, &persona, request.fetch);
        let face_is_remote = face.is_none();
        let face = face.unwrap_or(Ok(None)).map(|face| face.map(|face| self.lighten(face)));
        let profile = context.verifier()?.verify_with_face(persona, face);
        let width =
            request.width.unwrap_or(DEFAULT_WIDTH).clamp(*limits::STILL_WIDTH.start(), WIDEST);
        let (options, renderer) =
            (self.options(CardFormat::Jpeg).width(width).without_proof(), context.renderer()?);
        let card = match request.tier {
            Some(tier) => renderer.preview(&profile, tier, &options)?,
            None => renderer.render(&profile, &options)?,
        };
        let is_new = |found: &Diagnostic| {
            warnings.iter().all(|known| known.path != found.path || known.message != found.message)
        };
        let new: Vec<_> = card.warnings.into_iter().filter(is_new).collect();
        warnings.extend(new);
        let did = claimed_did(profile.persona());
        let minted = lock(&self.minted).clone().filter(|(own, _)| Some(own) == did.as_ref());
        let rank = Rank::of(&profile);
        Ok(DraftCard {
            name: profile.persona().name().to_owned(),
            friendly_id: profile.friendly_id(),
            tier: profile.tier(),
            standing: rank.key(),
            standing_label: rank.label(),
            reason: profile.tier_reason(),
            completeness: profile.persona().completeness(),
            moves: options.moves(profile.tier()),
            key_path: minted.map(|(_, path)| path),
            face: profile.face().map(|face| face.sha256.clone()),
            face_is_remote,
            can_zoom: self.design.abilities().frames_faces,
            robot_traits: (profile.face().is_none() && !face_is_remote).then_some(robot::TRAITS),
            picture: format!("data:image/jpeg;base64,{}", to_base64(&card.bytes)),
        })
    }

    /// Holds a dropped picture until a draft that names it is saved.
    pub fn take_face(&self, bytes: &[u8]) -> Result<HeldFace> {
        let (reference, face) = faces::dropped(bytes)?;
        let converted = (*face.bytes != bytes).then(|| to_base64(&*face.bytes));
        lock(&self.dropped).insert(reference.clone(), face);
        Ok(HeldFace { reference, converted })
    }

    /// Holds the picture that a draft already names, for a front end that has no folder to read it from.
    pub fn hold_face(&self, reference: String, bytes: &[u8]) -> Result<()> {
        lock(&self.dropped).insert(reference, faces::dropped(bytes)?.1);
        Ok(())
    }

    /// The whole face, to choose its focus on.
    pub fn portrait(&self, context: &Context, request: &PortraitRequest) -> Result<WholeFace> {
        let profile = self.profile(context, &request.text)?;
        let whole =
            profile.face().and_then(|face| faces::portrait(&self.lighten(face.clone())).ok());
        let (png, face) = whole.unzip();
        Ok(WholeFace {
            picture: png.map(|png| format!("data:image/png;base64,{}", to_base64(png))),
            face: face.flatten(),
        })
    }

    /// There is no choice of tier: only the card as it really is can be downloaded.
    pub fn download(&self, context: &Context, text: &str, format: CardFormat) -> Result<Vec<u8>> {
        Ok(context.renderer()?.render(&self.profile(context, text)?, &self.options(format))?.bytes)
    }

    fn options(&self, format: CardFormat) -> CardOptions {
        Look { format: Some(format), design: Some(self.design), ..Look::default() }.options()
    }

    pub(super) fn persona(&self, document: Document) -> Result<Persona> {
        let base = self.folder.clone().map_or(Base::Nowhere, Base::Folder);
        Ok(Persona::from_document(document)?.based_at(base))
    }

    fn profile(&self, context: &Context, text: &str) -> Result<Profile> {
        let persona = self.persona(Document::parse(text.as_bytes())?)?;
        let face = self.face(context, &persona, true).unwrap_or(Ok(None));
        Ok(context.verifier()?.verify_with_face(persona, face))
    }

    fn lighten(&self, face: FaceFile) -> FaceFile {
        let mut known = lock(&self.lightened);
        let light = known.get(&face.sha256).unwrap_or_else(|| {
            // A picture that does not decode stays as it is, for the card to warn of.
            let light = faces::lightened(&face, self.design).unwrap_or_else(|_| face.clone());
            known.put(light.sha256.clone(), light.clone());
            light
        });
        FaceFile { bytes: light.bytes, ..face }
    }

    /// The face, or `None` if it would have to be fetched and may not be.
    pub(super) fn face(
        &self,
        context: &Context,
        persona: &Persona,
        may_fetch: bool,
    ) -> Option<Result<Option<FaceFile>>> {
        let load = || context.verifier()?.face(persona);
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
            Reference::Path(path) => match lock(&self.dropped).get(path).cloned() {
                Some(dropped)
                    if self.folder.as_ref().is_none_or(|folder| !folder.join(path).exists()) =>
                {
                    Some(Ok(Some(dropped)))
                }
                _ => Some(load()),
            },
            _ => Some(load()),
        }
    }
}
