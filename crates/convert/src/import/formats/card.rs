//! Our own cards, whose proof carries the whole persona.

use super::Importer;
use crate::Result;
use crate::card::carried;
use crate::import::carried::drop_outside_paths;
use crate::import::draft::AgentDraft;
use crate::import::source::SourceFile;
use crate::picture::FacePicture;

pub(super) const IMPORTER: Importer = Importer {
    name: "card",
    what: "an OpenAgent card",
    caution: Some(carried::CAUTION),
    sniff: |source| carried::has_proof(source.bytes),
    parse,
};

fn parse(source: &SourceFile<'_>) -> Result<Vec<AgentDraft>> {
    let persona = carried::persona(source.bytes)?;
    let mut draft = AgentDraft::named(persona.id(), persona.name());
    if let Some(portrait) = persona.given_face() {
        draft.offer_picture(FacePicture::new(&portrait.bytes));
    }
    draft.published_prompt = carried::prompt(source.bytes);
    draft.carried = Some(drop_outside_paths(persona.with_given_face(None), &mut draft)?);
    Ok(vec![draft])
}
