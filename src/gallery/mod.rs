//! A static site for a fleet: a grid, a page for each agent, and a map of their ties.

mod agent;
mod arrows;
mod clip;
mod folder;
mod layout;
mod pages;
mod past;
mod registry;
mod slug;
mod ties;
mod verifier;

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::Path;

use url::Url;

pub(crate) use self::agent::Agent;
pub(crate) use self::clip::{CLIP, Clip};
pub(crate) use self::folder::SiteFolder;
pub(crate) use self::past::{Past, RECEIPTS, ShownReceipt};
use self::registry::Registry;
pub(crate) use self::slug::Slug;
use self::verifier::CheckSite;
use crate::diagnostic::Code;
use crate::system::net::web_url;
use crate::trust::org::{OrgDocument, WebDid};
use crate::{CardFormat, CardOptions, Design, Error, Persona, Profile, Result, Tier};

pub(crate) const THUMBNAIL: &str = "thumb.jpg";
pub(crate) const THUMBNAIL_WIDTH: u32 = 360;
/// Holds a digest of what the posters show.
pub(crate) const POSTERS_RECORD: &str = "assets/posters.txt";
const ANIMATION: &str = "card.webp";

pub(crate) struct Site {
    title: String,
    /// Where it will be served from, ending in a slash.
    base_url: Option<Url>,
    design: Design,
    has_animations: bool,
    verifier: Option<CheckSite>,
}

impl Site {
    pub(crate) fn new(
        title: &str,
        base_url: Option<&str>,
        (design, has_animations): (Design, bool),
        verifier: Option<&Path>,
    ) -> Result<Self> {
        let base_url = base_url.map(folder_url).transpose()?;
        let verifier = verifier.map(|place| CheckSite::at(place, base_url.as_ref())).transpose()?;
        Ok(Self { title: title.to_owned(), base_url, design, has_animations, verifier })
    }

    /// The files that are copied from the verifier's site, by their paths in the gallery.
    pub(crate) fn verifier_files(&self) -> impl Iterator<Item = (&String, &Vec<u8>)> {
        self.verifier.as_ref().and_then(CheckSite::files).into_iter().flatten()
    }

    /// The registry that a reader must trust to confirm the tier. `out` is the gallery's folder.
    pub(crate) fn registry(
        &self,
        profile: &Profile,
        verifier: &crate::profile::Verifier,
        out: &Path,
    ) -> Option<Registry> {
        Registry::of(profile, verifier, (out, self.base_url.as_ref()))
    }

    fn has_animation(&self, tier: Tier) -> bool {
        self.has_animations && crate::card::moves(tier)
    }

    /// Where the site keeps an organisation's document, if the document's address is in the site.
    pub(crate) fn document_path(&self, document: &OrgDocument) -> Option<String> {
        let url = WebDid::parse(&document.did).ok()?.document_url();
        Some(url.as_str().strip_prefix(self.base_url.as_ref()?.as_str())?.to_owned())
    }

    /// The address of an agent's page, if the site's is known.
    pub(crate) fn url(&self, slug: &Slug) -> Option<String> {
        self.base_url.as_ref().map(|base| format!("{base}{}", slug.path("")))
    }

    /// Whether the card's QR code could open the agent's page, and does not.
    pub(crate) fn qr_could_open(&self, profile: &Profile, slug: &Slug) -> bool {
        let (Some(did), Some(url)) = (profile.did(), self.url(slug)) else { return false };
        let could_open = |url: &str| crate::card::qr_could_open(did, profile.persona(), url);
        // The front page leads to the agent's page too.
        let front = self.base_url.as_ref().map_or("", Url::as_str);
        self.design.abilities().links_to_page && could_open(&url) && could_open(front)
    }

    /// Each picture that is drawn for an agent of this tier, by its name in the agent's folder.
    pub(crate) fn pictures(&self, tier: Tier) -> Vec<(&'static str, CardOptions)> {
        let options = |format| CardOptions::new(format).design(self.design);
        let mut pictures = vec![("card.png", options(CardFormat::Png))];
        // A link preview needs an absolute address.
        pictures.extend(
            self.base_url
                .as_ref()
                .map(|_| ("og.jpg", options(CardFormat::Jpeg).og().without_proof())),
        );
        pictures.extend(self.has_animation(tier).then(|| (ANIMATION, options(CardFormat::Webp))));
        pictures
    }

    /// Every file that the site may have but the map, which it has only if its agents have ties.
    pub(crate) fn files(&self, personas: &[&Persona], slugs: &[Slug]) -> BTreeSet<String> {
        let shared = pages::ASSETS.iter().map(|(path, _)| *path).chain(["index.html"]);
        let mut files: BTreeSet<String> = shared.map(str::to_owned).collect();
        files.extend(self.verifier_files().map(|(path, _)| path.clone()));
        let names: Vec<&str> = self
            .pictures(Tier::Mythical)
            .iter()
            .map(|(name, _)| *name)
            .chain(["index.html", THUMBNAIL, CLIP])
            .collect();
        for (persona, slug) in personas.iter().zip(slugs) {
            files.extend(names.iter().map(|name| slug.path(name)));
            files.insert(slug.path(&slug.copy_name(persona)));
            files.extend(slug.proof_paths());
            files.extend(slug.former_paths("index.html").chain(slug.former_paths("card.png")));
        }
        files
    }

    pub(crate) fn write_pages(
        &self,
        mut agents: Vec<Agent>,
        folder: &mut SiteFolder,
    ) -> Result<()> {
        agents.sort_by_cached_key(|agent| {
            (Reverse(agent.rank), agent.name.to_lowercase(), agent.folder.clone())
        });
        for agent in &agents {
            let has = |key: &str| !agent.view[key].is_null();
            let files = [(ANIMATION, has("animation")), (CLIP, has("clip"))];
            for (name, _) in files.into_iter().filter(|(_, is_there)| !is_there) {
                folder.unplan(&format!("{}{name}", agent.folder));
            }
        }
        pages::write(self, &agents, folder)
    }
}

/// Whether an address has nothing after its path, and no password.
fn is_plain(url: &Url) -> bool {
    let extras = [url.query(), url.fragment(), url.password()];
    url.username().is_empty() && extras.iter().all(Option::is_none)
}

pub(crate) fn folder_url(text: &str) -> Result<Url> {
    let mut url = web_url(text).filter(is_plain).ok_or_else(|| {
        Error::usage("the base URL must be an http or https address, with no query or password")
            .with_code(Code::BadBaseUrl)
            .with_hint("write it like https://example.com/cast/")
    })?;
    url.set_path(&format!("{}/", url.path().trim_end_matches("/index.html").trim_end_matches('/')));
    Ok(url)
}
