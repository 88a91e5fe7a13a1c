//! Rendering a persona's card to a file, minting the persona first if that was allowed.

mod cache;
mod earlier;
pub(super) mod produce;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::Serialize;

pub use self::produce::{Dimensions, Mode, Status};
use self::produce::{Job, Produced};
use super::signing::{Changes, Reuse, Signer, Signing};
use super::{Context, Input, Inputs, Outcome, Summary, shown, summary};
use crate::identity::keystore::file_stem;
use crate::system::files;
use crate::{CardOptions, Design, Error, Persona, Profile, Result};

pub struct Request {
    pub options: CardOptions,
    /// The most bytes that a card may have.
    pub budget: Option<usize>,
    pub destination: Destination,
    pub mode: Mode,
    /// Whether the card may replace a file that is not an earlier card.
    pub force: bool,
    /// The user named no design, so a check accepts a card in any.
    pub any_design: bool,
    /// Whether a persona with no key is given one. Only an animation does that.
    pub may_mint: bool,
    /// Other files that the card is made from, which it must not replace.
    pub sources: Vec<PathBuf>,
}

pub enum Destination {
    File(PathBuf),
    /// `ID.card.EXT` in this folder, which is created if absent.
    Folder(PathBuf),
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// False if the card on disk is stale.
    pub ok: bool,
    #[serde(flatten)]
    pub summary: Summary,
    pub out: String,
    pub status: Status,
    pub format: &'static str,
    #[serde(flatten)]
    pub dimensions: Dimensions,
    pub animated: bool,
    pub minted: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key_path: Option<String>,
    pub registry: Option<String>,
    pub org: Option<String>,
    #[serde(skip)]
    pub tier_reason: String,
}

/// The card of a persona from a file or standard input.
pub fn card(
    context: &Context,
    input: &Input,
    request: &Request,
    clashes: &Clashes,
) -> Result<Outcome<Report>> {
    let (persona, verifier) = (input.persona()?, context.verifier()?);
    clashes.refuse(persona.id())?;
    let out = request.output(&persona)?;
    let face = verifier.face(&persona);
    let claimed = &persona.fields().provenance;
    let mints = request.may_mint
        && request.mode != Mode::Check
        && request.options.format.is_animated()
        && input.path().is_some()
        && claimed.created_by.key.is_none()
        && claimed.signature.is_none();
    if !mints {
        let profile = verifier.verify_with_face(persona, face);
        return request.run(context, &input.name(), input.path(), &profile, &out, || Ok(()));
    }
    // No key is made for a card that has nowhere to go.
    request.check_output(context, &persona, input.path(), &out)?;
    request.check_replaceable(context, &persona, &out)?;
    let (signer, changes) = (&Signer::Own(Reuse::SameContent), &Changes::minting());
    let signing =
        Signing { persona: &persona, file: input.path(), copy: None, face: &face, signer, changes };
    let signed = signing.sign(context)?;
    let profile = verifier.verify_with_face(signed.persona.clone(), face.clone());
    // The persona is changed only once its card has been drawn.
    let mut outcome = request
        .run(context, &input.name(), input.path(), &profile, &out, || signing.save(&signed))?;
    (outcome.report.minted, outcome.report.key_path) = (true, signed.key_path());
    outcome.warnings.extend(signed.warnings);
    Ok(outcome)
}

/// The card of the persona that a registry serves under a slug.
pub fn served(context: &Context, slug: &str, request: &Request) -> Result<Outcome<Report>> {
    let Outcome { report: profile, warnings } = super::registry::fetch(context, slug)?;
    let out = request.output(profile.persona())?;
    let mut outcome = request.run(context, slug, None, &profile, &out, || Ok(()))?;
    outcome.warnings.extend(warnings);
    Ok(outcome)
}

impl Request {
    fn output(&self, persona: &Persona) -> Result<PathBuf> {
        let kind = if self.options.is_og() { "og" } else { "card" };
        let name = format!("{}.{kind}.{}", file_stem(persona.id()), self.options.format);
        match (&self.destination, self.mode) {
            (Destination::File(path), _) => Ok(path.clone()),
            (Destination::Folder(folder), Mode::Check) => Ok(folder.join(name)),
            (Destination::Folder(folder), _) => files::unlinked(folder, name),
        }
    }

    /// Refuses an output that is something that the card is made from.
    fn check_output(
        &self,
        context: &Context,
        persona: &Persona,
        file: Option<&Path>,
        out: &Path,
    ) -> Result<()> {
        match (&self.destination, self.mode) {
            (_, Mode::Check) => return Ok(()),
            (Destination::Folder(folder), _) => files::create_folder(folder)?,
            (Destination::File(_), _) => {}
        }
        let mut sources = context.files.named_files(persona);
        sources.extend(self.sources.iter().cloned().chain(file.map(Path::to_owned)));
        files::check_output(out, &sources)
    }

    fn check_replaceable(&self, context: &Context, persona: &Persona, out: &Path) -> Result<()> {
        if self.force { Ok(()) } else { earlier::check_replaceable(context, out, persona) }
    }

    fn run(
        &self,
        context: &Context,
        name: &str,
        file: Option<&Path>,
        profile: &Profile,
        out: &Path,
        before_writing: impl FnOnce() -> Result<()>,
    ) -> Result<Outcome<Report>> {
        profile.require_allowed_face()?;
        let job =
            Job { profile, options: &self.options, budget: self.budget, mode: self.mode, out };
        let check = || self.check_output(context, profile.persona(), file, out);
        let before_writing = |replaces: bool| {
            if replaces {
                self.check_replaceable(context, profile.persona(), out)?;
            }
            before_writing()
        };
        let mut produced = job.produce(context, check, before_writing)?;
        let others =
            Design::ALL.into_iter().filter(|&it| self.any_design && it != self.options.design);
        for options in others.map(|design| self.options.clone().design(design)) {
            if produced.status == Status::Stale && out.is_file() && options.check().is_ok() {
                let other =
                    Job { options: &options, ..job }.produce(context, || Ok(()), |_| Ok(()))?;
                produced = if other.status == Status::Stale { produced } else { other };
            }
        }
        let Produced { status, dimensions, warnings } = produced;
        let report = Report {
            ok: status != Status::Stale,
            summary: Summary::new(name, profile),
            out: shown(out),
            status,
            format: self.options.format.extension(),
            dimensions,
            animated: dimensions.fps.is_some(),
            minted: false,
            key_path: None,
            registry: profile.registry_name(),
            org: profile.verified_domain(),
            tier_reason: profile.tier_reason(),
        };
        Ok(Outcome::new(report, summary::profile_warnings(profile).chain(warnings)))
    }
}

/// The ids that several inputs have, each with the first few of those inputs.
#[derive(Default)]
pub struct Clashes(HashMap<String, Vec<String>>);

impl Clashes {
    pub fn among(inputs: &Inputs) -> Self {
        const NAMED: usize = 3;
        let all = if inputs.many { inputs.all.as_slice() } else { &[] };
        let claimed =
            |input: &Input| Some(input.document().ok()?.value()["id"].as_str()?.to_owned());
        let mut claimants: HashMap<String, Vec<&Input>> = HashMap::new();
        for (input, id) in all.iter().zip(Vec::from_par_iter(all.par_iter().map(claimed))) {
            if let Some(id) = id {
                claimants.entry(id).or_default().push(input);
            }
        }
        // Only a valid persona gets a card. Few share an id, so few need be validated here.
        let valid = |inputs: Vec<&Input>| {
            let valid = inputs.into_iter().filter(|input| input.persona().is_ok());
            valid.take(NAMED).map(Input::name).collect::<Vec<_>>()
        };
        let shared = claimants.into_iter().filter(|(_, inputs)| inputs.len() > 1);
        let mut holders: HashMap<_, _> = shared.map(|(id, inputs)| (id, valid(inputs))).collect();
        holders.retain(|_, names| names.len() > 1);
        Self(holders)
    }

    fn refuse(&self, id: &str) -> Result<()> {
        let Some(names) = self.0.get(id) else { return Ok(()) };
        let message =
            format!("{} have the id '{id}', and would write one file", names.join(" and "));
        Err(Error::usage(message).with_hint("give each an id of its own"))
    }
}
