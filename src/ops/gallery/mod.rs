//! Building a static site for a fleet.

mod posters;
mod request;

use std::collections::BTreeSet;
use std::path::Path;

use rayon::prelude::*;
use serde::Serialize;

use self::posters::Posters;
pub(super) use self::request::Entry;
pub use self::request::Request;
use super::card::produce::Job;
use super::card::{Mode, Status};
use super::{Context, Input, Outcome, Summary, shown, summary};
use crate::card::carried;
use crate::gallery::{
    Agent, CLIP, Clip, Past, RECEIPTS, Site, SiteFolder, Slug, THUMBNAIL, THUMBNAIL_WIDTH,
};
use crate::profile::rank::Rank;
use crate::system::files;
use crate::system::outputs::with_bare_line_feeds;
use crate::text::pretty_json;
use crate::trust::org::OrgDocument;
use crate::trust::provenance::claimed_did;
use crate::{Diagnostic, Error, Persona, Profile, Result, Tier, limits};

/// What was built.
pub struct Report {
    /// The path of the first page, or `None` if there was no valid persona and nothing was written.
    pub index: Option<String>,
    /// Each agent that has a page.
    pub agents: Vec<Outcome<Published>>,
    /// Each file that was left out, and why.
    pub skipped: Vec<(String, Error)>,
}

/// One agent's page.
#[derive(Serialize)]
pub struct Published {
    /// The persona's identity, verdict and tier.
    #[serde(flatten)]
    pub summary: Summary,
    /// The path of its page within the site.
    pub page: String,
    /// The address of that page, if the site's was given.
    pub url: Option<String>,
    /// Whether any of its pictures changed.
    pub redrawn: bool,
    /// Whether its card's QR code could open that page, and does not.
    #[serde(skip)]
    pub qr_could_open_page: bool,
}

/// `progress` is called once for each persona.
pub fn build(
    context: &Context,
    inputs: &[Input],
    request: &Request,
    progress: impl Fn() + Sync,
) -> Result<Report> {
    let paths: Vec<&Path> =
        inputs.iter().filter_map(Input::path).chain(request.verifier.as_deref()).collect();
    let site = request.site()?;
    SiteFolder::check(&request.out, &site, &paths)?;
    let loaded: Vec<_> =
        inputs.par_iter().map(|input| (input.name(), input.public_persona())).collect();
    let (mut entries, mut skipped) = (Vec::new(), Vec::new());
    for (file, persona) in loaded {
        match persona {
            Ok(persona) => entries.push(Entry { file, persona, past: None }),
            Err(error) => skipped.push((file, error)),
        }
    }
    Ok(Report { skipped, ..write(context, (request, &site), entries, None, progress)? })
}

impl Request {
    fn site(&self) -> Result<Site> {
        Site::new(
            &self.title,
            self.base_url.as_deref(),
            (self.design, self.animations),
            self.verifier.as_deref(),
        )
    }
}

/// Builds a team's site, which also publishes the team's `document`.
pub(super) fn build_from(
    context: &Context,
    entries: Vec<Entry>,
    document: Option<&OrgDocument>,
    request: &Request,
    progress: impl Fn() + Sync,
) -> Result<Report> {
    let site = request.site()?;
    SiteFolder::check(&request.out, &site, &[])?;
    document
        .iter()
        .try_for_each(|it| context.verifier().map(|verifier| verifier.assume_published(it)))?;
    write(context, (request, &site), entries, document, progress)
}

/// Each file of a team's site that a build would change, and why. It draws nothing, and goes by the
/// persona that each card and each proof holds.
pub(super) fn stale_files(
    request: &Request,
    entries: &[Entry],
    document: Option<&OrgDocument>,
) -> Result<Vec<(String, &'static str)>> {
    let (site, out) = (request.site()?, &request.out);
    let posters = Posters::of(request, entries);
    let (slugs, planned) = lay_out(&site, entries, document, &posters);
    // Git may have converted the line ends.
    let is_missing = |path: &str, bytes: &[u8]| {
        !files::read(&out.join(path), limits::STATEMENTS)
            .is_ok_and(|it| it == bytes || with_bare_line_feeds(&it) == bytes)
    };
    let of_agent = |(entry, slug): (&Entry, &Slug)| {
        let (card, proof) = (slug.path("card.png"), entry.past.as_ref().map_or("", |it| &it.proof));
        if !files::read(&out.join(&card), limits::CARD)
            .is_ok_and(|it| carried::holds(&it, &entry.persona))
        {
            return Some((card, "it is not the card of the persona as it was last signed"));
        }
        let clip = clip_of(&entry.persona, entry.past.as_ref()).and_then(Result::ok);
        let shown = out.join(slug.path(CLIP));
        if clip.map_or(shown.exists(), |clip| !files::holds(&shown, &clip.video)) {
            return Some((slug.path(CLIP), "it is not the agent's present talking card"));
        }
        let tier = claimed_did(&entry.persona).map(|did| Tier::rolled_by(&did));
        let mut pictures =
            tier.into_iter().flat_map(|tier| site.pictures(tier)).map(|(name, _)| slug.path(name));
        if let Some(absent) =
            pictures.find(|path| path.ends_with(".webp") && !out.join(path).exists())
        {
            return Some((absent, "it is missing"));
        }
        let receipts = entry.past.as_ref().and_then(Past::receipts_file);
        if receipts.is_some_and(|it| is_missing(&slug.path(RECEIPTS), it.as_bytes())) {
            return Some((slug.path(RECEIPTS), "it lacks the agent's present receipts"));
        }
        let stale = slug.proof_paths().into_iter().find(|path| is_missing(path, proof.as_bytes()));
        stale.map(|path| (path, "it is not the agent's present proof"))
    };
    let mut stale: Vec<_> = entries.par_iter().zip(&slugs).filter_map(of_agent).collect();
    if let Some((document, path)) = document.and_then(|it| Some((it, site.document_path(it)?)))
        && is_missing(&path, pretty_json(document).as_bytes())
    {
        stale.push((path, "it is not the organisation's present document"));
    }
    stale.extend(
        posters.stale().map(|(path, ..)| (path.clone(), "it does not show the team as it is now")),
    );
    let known: BTreeSet<String> = stale.iter().map(|(path, _)| path.clone()).collect();
    stale.extend(
        SiteFolder::survey(out, &planned)?.into_iter().filter(|(path, _)| !known.contains(path)),
    );
    Ok(stale.into_iter().map(|(path, why)| (shown(&out.join(path)), why)).collect())
}

/// Each agent's folder, and every file that the site may have.
fn lay_out(
    site: &Site,
    entries: &[Entry],
    document: Option<&OrgDocument>,
    posters: &Posters<'_>,
) -> (Vec<Slug>, BTreeSet<String>) {
    let personas: Vec<&Persona> = entries.iter().map(|entry| &entry.persona).collect();
    let mut slugs = Slug::for_each(&personas);
    Slug::keep_former(
        &mut slugs,
        entries.iter().map(|it| it.past.as_ref().map_or(&[][..], |past| &past.former_ids)),
    );
    let mut planned = site.files(&personas, &slugs);
    let has_receipts =
        |entry: &Entry| entry.past.as_ref().is_some_and(|it| !it.receipts.is_empty());
    planned.extend(
        entries
            .iter()
            .zip(&slugs)
            .filter(|(it, _)| has_receipts(it))
            .map(|(_, slug)| slug.path(RECEIPTS)),
    );
    planned.extend(document.and_then(|it| site.document_path(it)));
    planned.extend(posters.paths());
    (slugs, planned)
}

fn write(
    context: &Context,
    (request, site): (&Request, &Site),
    entries: Vec<Entry>,
    document: Option<&OrgDocument>,
    progress: impl Fn() + Sync,
) -> Result<Report> {
    context.verifier()?;
    if entries.is_empty() {
        return Ok(Report { index: None, agents: Vec::new(), skipped: Vec::new() });
    }
    let posters = Posters::of(request, &entries);
    let (slugs, planned) = lay_out(site, &entries, document, &posters);
    let mut folder = SiteFolder::claim(&request.out, site, planned, request.force)?;
    let publish = |(entry, slug)| {
        publish(context, request, site, &folder, entry, slug).inspect(|_| progress())
    };
    let current: Vec<_> =
        entries.iter().map(|it| (!it.is_retired()).then(|| it.persona.clone())).collect();
    let (agents, published): (Vec<Agent>, Vec<Outcome<Published>>) =
        entries.into_par_iter().zip(slugs).map(publish).collect::<Result<_>>()?;
    if let Some((document, path)) = document.and_then(|it| Some((it, site.document_path(it)?))) {
        folder.write(&path, pretty_json(document).as_bytes())?;
    }
    let team: Vec<(Rank, Persona)> =
        agents.iter().zip(current).filter_map(|(agent, it)| Some((agent.rank, it?))).collect();
    posters.write(context, &folder, team, published.iter().any(|it| it.report.redrawn))?;
    site.write_pages(agents, &mut folder)?;
    folder.finish()?;
    Ok(Report {
        index: Some(shown(&request.out.join("index.html"))),
        agents: published,
        skipped: Vec::new(),
    })
}

/// Writes one persona's pictures and its copy. The profile holds its face, so it is not kept.
fn publish(
    context: &Context,
    request: &Request,
    site: &Site,
    folder: &SiteFolder,
    Entry { file, persona, past }: Entry,
    slug: Slug,
) -> Result<(Agent, Outcome<Published>)> {
    let profile = context.verifier()?.verify(persona);
    let mut warnings: Vec<Diagnostic> = summary::profile_warnings(&profile).collect();
    warnings.retain(|it| past.is_none() || it.code != crate::Code::Retired);
    let (mut redrawn, thumbnail) = (false, folder.file(&slug.path(THUMBNAIL))?);
    // The old thumbnail goes first, so that an interrupted build cannot leave it beside a new card.
    let before_writing = |is_changing: bool| match is_changing && thumbnail.exists() {
        true => files::remove(&thumbnail),
        false => Ok(()),
    };
    for (index, (name, options)) in site.pictures(profile.tier()).iter().enumerate() {
        let out = &folder.file(&slug.path(name))?;
        let job = Job { profile: &profile, options, budget: None, mode: Mode::Refresh, out };
        let produced = job.produce(context, || Ok(()), before_writing)?;
        redrawn |= produced.status == Status::Written;
        // The other sizes would repeat the same warnings.
        if index == 0 {
            warnings.extend(produced.warnings);
        }
    }
    if !thumbnail.exists() {
        let card = files::read(&folder.file(&slug.path("card.png"))?, limits::CARD)?;
        folder.write(&slug.path(THUMBNAIL), &crate::card::thumbnail(&card, THUMBNAIL_WIDTH)?)?;
        redrawn = true;
    }
    folder.write(&slug.path(&slug.copy_name(profile.persona())), &profile.persona().to_bytes())?;
    match &past {
        Some(past) => {
            slug.proof_paths().iter().try_for_each(|it| folder.write(it, past.proof.as_bytes()))?
        }
        None => publish_proof(context, request, folder, (&profile, &slug), redrawn)?,
    }
    if let Some(receipts) = past.as_ref().and_then(Past::receipts_file) {
        folder.write(&slug.path(RECEIPTS), receipts.as_bytes())?;
    }
    // A README may show the card from the agent's old address.
    for path in slug.former_paths("card.png") {
        folder.write(&path, &files::read(&folder.file(&slug.path("card.png"))?, limits::CARD)?)?;
    }
    let page = slug.path("index.html");
    if slug.is_repeat {
        let message = format!("another persona has this id, so its page is {page}");
        warnings.push(Diagnostic::new("id", message).with_hint("give each its own"));
    }
    let registry = site.registry(&profile, context.verifier()?, &request.out);
    warnings.extend(registry.as_ref().and_then(|registry| registry.warning()));
    let has_proof = request.verifier.is_some()
        && carried::has_proof(&files::read(&folder.file(&slug.path("card.png"))?, limits::CARD)?);
    let clip = clip_of(profile.persona(), past.as_ref()).filter(|_| profile.did().is_some());
    let clip = clip.and_then(|clip| clip.map_err(|why| warnings.push(why)).ok());
    clip.iter().try_for_each(|clip| folder.write(&slug.path(CLIP), &clip.video))?;
    let agent = Agent::new(
        site,
        &profile,
        &slug,
        registry.as_ref(),
        has_proof,
        past.as_ref(),
        clip.as_ref(),
    );
    let url = site.url(&slug);
    let qr_could_open_page = site.qr_could_open(&profile, &slug);
    let summary = Summary::new(&file, &profile);
    let published = Published { summary, page, url, redrawn, qr_could_open_page };
    Ok((agent, Outcome::new(published, warnings)))
}

/// A retired agent no longer speaks for its team.
fn clip_of(persona: &Persona, past: Option<&Past>) -> Option<Result<Clip, Diagnostic>> {
    Clip::beside(persona).filter(|_| !past.is_some_and(|past| past.is_retired))
}

/// Writes the proof that a copy of the agent's card is checked against.
fn publish_proof(
    context: &Context,
    request: &Request,
    folder: &SiteFolder,
    (profile, slug): (&Profile, &Slug),
    is_redrawn: bool,
) -> Result<()> {
    let paths = slug.proof_paths();
    let Some(first) = paths.first() else { return Ok(()) };
    // Making a proof prepares the portrait, which takes longer than the rest of a rebuild.
    let earlier = files::read(&folder.file(first)?, limits::PROOF).ok();
    let proof = match earlier.filter(|it| !is_redrawn && carried::holds(it, profile.persona())) {
        Some(earlier) => earlier,
        None => carried::proof_file(context.renderer()?, profile, request.design)?.into_bytes(),
    };
    paths.iter().try_for_each(|path| folder.write(path, &proof))
}
