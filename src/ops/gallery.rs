//! Building a static site for a fleet.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::Serialize;

use super::card::produce::Job;
use super::card::{Mode, Status};
use super::{Context, Input, Outcome, Summary, shown, summary};
use crate::card::carried;
use crate::gallery::{Agent, Site, SiteFolder, Slug};
use crate::system::files;
use crate::{Design, Diagnostic, Error, Persona, Profile, Result, limits};

/// The site to build.
pub struct Request {
    /// The folder to write.
    pub out: PathBuf,
    /// The heading.
    pub title: String,
    /// Where the site will be served.
    pub base_url: Option<String>,
    /// The design of the cards.
    pub design: Design,
    /// The folder or the http(s) address of a site that checks cards.
    pub verifier: Option<PathBuf>,
    /// Whether a file of the gallery's that was edited may be replaced.
    pub force: bool,
}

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
    let Request { out, title, base_url, design, verifier, force } = request;
    let site = Site::new(title, base_url.as_deref(), *design, verifier.as_deref())?;
    let paths: Vec<&Path> =
        inputs.iter().filter_map(Input::path).chain(verifier.as_deref()).collect();
    SiteFolder::check(out, &site, &paths)?;
    context.verifier()?;
    let loaded: Vec<_> =
        inputs.par_iter().map(|input| (input.name(), input.public_persona())).collect();
    let (mut names, mut personas, mut skipped) = (Vec::new(), Vec::new(), Vec::new());
    for (name, persona) in loaded {
        match persona {
            Ok(persona) => {
                names.push(name);
                personas.push(persona);
            }
            Err(error) => skipped.push((name, error)),
        }
    }
    if personas.is_empty() {
        return Ok(Report { index: None, agents: Vec::new(), skipped });
    }
    let slugs = Slug::for_each(&personas);
    let planned: BTreeSet<String> = site.files(&personas, &slugs);
    let mut folder = SiteFolder::claim(out, &site, planned, *force)?;
    let publish = |((persona, slug), name): ((Persona, Slug), String)| {
        publish(context, request, &site, &folder, persona, slug, &name).inspect(|_| progress())
    };
    let (agents, published) =
        personas.into_par_iter().zip(slugs).zip(names).map(publish).collect::<Result<_>>()?;
    site.write_pages(agents, &mut folder)?;
    folder.finish()?;
    Ok(Report { index: Some(shown(&out.join("index.html"))), agents: published, skipped })
}

/// Writes one persona's pictures and its copy. The profile holds its face, so it is not kept.
fn publish(
    context: &Context,
    request: &Request,
    site: &Site,
    folder: &SiteFolder,
    persona: Persona,
    slug: Slug,
    file: &str,
) -> Result<(Agent, Outcome<Published>)> {
    let profile = context.verifier()?.verify(persona);
    let mut warnings: Vec<Diagnostic> = summary::profile_warnings(&profile).collect();
    let mut redrawn = false;
    for (index, (name, options)) in site.pictures(profile.tier()).iter().enumerate() {
        let out = &folder.file(&slug.path(name))?;
        let job = Job { profile: &profile, options, budget: None, mode: Mode::Refresh, out };
        let produced = job.produce(context, || Ok(()), |_| Ok(()))?;
        redrawn |= produced.status == Status::Written;
        // The other sizes would repeat the same warnings.
        if index == 0 {
            warnings.extend(produced.warnings);
        }
    }
    folder.write(&slug.path(&slug.copy_name(profile.persona())), &profile.persona().to_bytes())?;
    publish_proof(context, request, folder, (&profile, &slug), redrawn)?;
    let page = slug.path("index.html");
    if slug.is_repeat {
        let message = format!("another persona has this id, so its page is {page}");
        warnings.push(Diagnostic::new("id", message).with_hint("give each its own"));
    }
    let registry = site.registry(&profile, context.verifier()?, &request.out);
    warnings.extend(registry.as_ref().and_then(|registry| registry.warning()));
    let has_proof = request.verifier.is_some()
        && carried::has_proof(&files::read(&folder.file(&slug.path("card.png"))?, limits::CARD)?);
    let agent = Agent::new(site, &profile, &slug, registry.as_ref(), has_proof);
    let url = site.url(&slug);
    let qr_could_open_page = site.qr_could_open(&profile, &slug);
    let summary = Summary::new(file, &profile);
    let published = Published { summary, page, url, redrawn, qr_could_open_page };
    Ok((agent, Outcome::new(published, warnings)))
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
