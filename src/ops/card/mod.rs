//! Rendering a persona's card to a file, minting the persona first if that was allowed.

mod cache;
mod earlier;
pub(super) mod produce;
mod request;
#[cfg(feature = "cli")]
mod say;
mod talk;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::Serialize;

pub use self::produce::{Dimensions, Mode, Status};
use self::produce::{Job, Produced};
pub use self::request::{Destination, Look, Platform, Request};
#[cfg(feature = "cli")]
pub use self::say::Say;
pub use self::talk::Spoken;
use super::signing::{Changes, Reuse, Signer, Signing};
use super::{Code, Context, Input, Inputs, Outcome, Summary, shown, summary};
use crate::identity::keystore::file_stem;
use crate::system::files;
use crate::{CardFormat, CardOptions, Design, Error, Persona, Profile, Result};

/// What became of one card.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// False if the card on disk is stale.
    pub ok: bool,
    /// The persona's identity, verdict and tier.
    #[serde(flatten)]
    pub summary: Summary,
    /// The card's file.
    pub out: String,
    /// Whether it was written.
    pub status: Status,
    /// The format's extension.
    pub format: &'static str,
    /// Its size and length.
    #[serde(flatten)]
    pub dimensions: Dimensions,
    /// Whether it has more than one picture.
    pub animated: bool,
    /// Whether the persona was given a key for this card.
    pub minted: bool,
    /// Where the key is, if it signed just now.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key_path: Option<String>,
    /// The registry that makes it Mythical.
    pub registry: Option<String>,
    /// The domain that provably vouches for the agent.
    pub org: Option<String>,
    /// What it says, if it talks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub says: Option<Spoken>,
    /// Why the persona has its tier.
    #[serde(skip)]
    pub tier_reason: String,
}

/// Renders the card of one persona.
pub fn card(context: &Context, input: &Input, request: Request) -> Result<Outcome<Report>> {
    Cards::new(request, &Inputs { all: Vec::new(), many: false })?.card(context, input)
}

/// One request for the cards of any number of personas. Share it across threads.
pub struct Cards {
    request: Request,
    options: CardOptions,
    /// The most bytes that a card may have.
    budget: Option<usize>,
    shared_ids: SharedIds,
}

impl Cards {
    /// Refuses a request that would fail for every input, before any card is drawn.
    pub fn new(request: Request, inputs: &Inputs) -> Result<Self> {
        let (options, budget) = request.resolve()?;
        if inputs.all.len() > 1 && matches!(request.destination, Destination::File(_)) {
            return Err(Error::usage("the output is one file, and there are several personas")
                .with_code(Code::NeedsFolder)
                .with_fact("poster", true)
                .with_hint("name a folder for them"));
        }
        inputs.refuse_shared_stdin()?;
        Ok(Self { request, options, budget, shared_ids: SharedIds::among(inputs) })
    }

    /// The format that the request came to.
    pub fn format(&self) -> CardFormat {
        self.options.format
    }

    /// Renders the card of one of the inputs.
    pub fn card(&self, context: &Context, input: &Input) -> Result<Outcome<Report>> {
        let (persona, verifier) = (input.persona()?, context.verifier()?);
        self.shared_ids.refuse(persona.id())?;
        let out = self.output(&persona)?;
        let face = verifier.face(&persona);
        let claimed = &persona.fields().provenance;
        let mints = !self.request.no_sign
            && self.request.mode != Mode::Check
            && self.options.format.is_animated()
            && self.request.key.is_none()
            && input.path().is_some()
            && claimed.created_by.key.is_none()
            && claimed.signature.is_none();
        if !mints {
            let profile = verifier.verify_with_face(persona, face);
            return self.run(context, &input.name(), input.path(), &profile, &out, || Ok(()));
        }
        // No key is made for a card that has nowhere to go.
        self.check_output(context, &persona, input.path(), &out)?;
        self.check_replaceable(context, &persona, &out)?;
        let (signer, changes) = (&Signer::Own(Reuse::SameContent), &Changes::minting());
        let signing = Signing {
            persona: &persona,
            file: input.path(),
            copy: None,
            face: &face,
            signer,
            changes,
        };
        let signed = signing.sign(context)?;
        let profile = verifier.verify_with_face(signed.persona.clone(), face.clone());
        // The persona is changed only once its card has been drawn.
        let mut outcome = self
            .run(context, &input.name(), input.path(), &profile, &out, || signing.save(&signed))?;
        (outcome.report.minted, outcome.report.key_path) = (true, signed.key_path());
        outcome.warnings.extend(signed.warnings);
        Ok(outcome)
    }

    /// Renders the card of the persona that a registry serves under a slug.
    pub fn served(&self, context: &Context, slug: &str) -> Result<Outcome<Report>> {
        let Outcome { report: profile, warnings } = super::registry::fetch(context, slug)?;
        let out = self.output(profile.persona())?;
        let mut outcome = self.run(context, slug, None, &profile, &out, || Ok(()))?;
        outcome.warnings.extend(warnings);
        Ok(outcome)
    }

    fn output(&self, persona: &Persona) -> Result<PathBuf> {
        let kind = if self.options.is_og() { "og" } else { "card" };
        let name = format!("{}.{kind}.{}", file_stem(persona.id()), self.options.format);
        match (&self.request.destination, self.request.mode) {
            (Destination::File(path), _) => Ok(path.clone()),
            (Destination::Folder(folder), Mode::Check) => Ok(folder.join(name)),
            (Destination::Folder(folder), _) => files::join_without_links(folder, name),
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
        match (&self.request.destination, self.request.mode) {
            (_, Mode::Check) => return Ok(()),
            (Destination::Folder(folder), _) => files::create_folder(folder)?,
            (Destination::File(_), _) => {}
        }
        let mut sources = context.files.named_files(persona);
        sources.extend(self.request.audio.iter().cloned().chain(file.map(Path::to_owned)));
        files::check_output(out, &sources)
    }

    fn check_replaceable(&self, context: &Context, persona: &Persona, out: &Path) -> Result<()> {
        if self.request.force {
            return Ok(());
        }
        earlier::check_replaceable(context, out, persona)?;
        let is_silent_video = self.options.format == CardFormat::Mp4 && !self.request.talks();
        if is_silent_video && out.is_file() { earlier::keep_talking_card(out) } else { Ok(()) }
    }

    #[cfg_attr(not(feature = "cli"), allow(unused_variables))]
    fn speak(
        &self,
        context: &Context,
        persona: &Persona,
        options: &mut CardOptions,
    ) -> Result<Outcome<Spoken>> {
        #[cfg(feature = "cli")]
        if let Some(say) = &self.request.say {
            return say.speak(context, persona, options);
        }
        Ok(Outcome::new(Spoken::default(), []))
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
        let (mut options, mut talk) = (self.options.clone(), None);
        if self.request.talks() && options.design.abilities().talks {
            // Speech may be paid for, so it is not asked for unless the card can be saved.
            self.check_output(context, profile.persona(), file, out)?;
            if self.request.mode != Mode::Check {
                self.check_replaceable(context, profile.persona(), out)?;
            }
            let named =
                self.request.key.as_ref().map(|key| talk::named_key(profile, key)).transpose()?;
            let key = named.map_or_else(|| talk::key_of(context, profile, file), Ok);
            let spoken = self.speak(context, profile.persona(), &mut options)?;
            talk = Some(talk::sign(key, spoken, &mut options)?);
        }
        let (says, talk_warnings) =
            talk.map(|it| (Some(it.report), it.warnings)).unwrap_or_default();
        let job =
            Job { profile, options: &options, budget: self.budget, mode: self.request.mode, out };
        let check = || self.check_output(context, profile.persona(), file, out);
        let before_writing = |replaces: bool| {
            if replaces {
                self.check_replaceable(context, profile.persona(), out)?;
            }
            before_writing()
        };
        let mut produced = job.produce(context, check, before_writing)?;
        let others = Design::ALL
            .into_iter()
            .filter(|&it| self.request.look.design.is_none() && it != self.options.design);
        for options in others.map(|design| options.clone().design(design)) {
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
            says,
            tier_reason: profile.tier_reason(),
        };
        Ok(Outcome::new(
            report,
            summary::profile_warnings(profile).chain(talk_warnings).chain(warnings),
        ))
    }
}

/// The ids that several inputs have, each with the first few of those inputs.
struct SharedIds(HashMap<String, Vec<String>>);

impl SharedIds {
    fn among(inputs: &Inputs) -> Self {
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
