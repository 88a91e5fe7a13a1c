//! A static site for a fleet: a grid, a page for each agent, and a map of their ties.

mod agent;
mod folder;
mod layout;
mod pages;
mod ties;

use std::cmp::Reverse;
use std::collections::HashMap;

use rayon::prelude::*;
use url::Url;

use self::agent::Agent;
pub(crate) use self::folder::Folder;
use crate::card::{CardFormat, CardOptions, Renderer};
use crate::identity::keystore::file_stem;
use crate::trust::provenance;
use crate::{Diagnostic, Persona, Profile, Result, Verifier};

const THUMBNAIL_WIDTH: u32 = 360;

pub(crate) struct Site {
    pub(crate) title: String,
    /// Where it will be served from, ending in a slash.
    pub(crate) base_url: Option<Url>,
}

/// What became of one persona.
pub(crate) struct Entry<T> {
    /// The path of its page within the site.
    pub(crate) page: String,
    /// Whether any of its pictures had to be drawn.
    pub(crate) redrawn: bool,
    pub(crate) warnings: Vec<Diagnostic>,
    pub(crate) summary: T,
}

impl Site {
    /// Writes the site, and returns an entry for each persona, in order.
    ///
    /// A profile holds its face, so each is dropped as soon as `summarise` has seen it.
    pub(crate) fn build<T: Send>(
        &self,
        personas: Vec<Persona>,
        verifier: &Verifier,
        folder: Folder,
        summarise: impl Fn(usize, &Profile) -> T + Sync,
    ) -> Result<Vec<Entry<T>>> {
        folder.claim()?;
        let renderer = Renderer::new();
        let slugs = slugs(&personas);
        let publish = |(index, (persona, slug)): (usize, (Persona, Slug))| {
            let profile = verifier.verify(persona);
            let agent = Agent::new(&profile, slug.text);
            let mut entry = Entry {
                page: format!("{}index.html", agent.folder),
                redrawn: false,
                warnings: Vec::new(),
                summary: summarise(index, &profile),
            };
            for (name, options) in self.pictures() {
                let path = format!("{}{name}", agent.folder);
                folder.write_unless_current(
                    &path,
                    renderer.fingerprint(&profile, &options),
                    || {
                        let card = renderer.render(&profile, &options)?;
                        // The other sizes would repeat the same warnings.
                        if !std::mem::replace(&mut entry.redrawn, true) {
                            entry.warnings = card.warnings;
                        }
                        Ok(card.bytes)
                    },
                )?;
            }
            let source = format!("{}{}", agent.folder, agent.source);
            folder.write(&source, &profile.persona().to_bytes())?;
            if slug.is_repeat {
                let message = format!("another persona has this id, so its page is {}", entry.page);
                entry.warnings.push(Diagnostic::new("id", message).with_hint("give each its own"));
            }
            Ok((agent, entry))
        };
        let (mut agents, entries): (Vec<_>, Vec<_>) =
            personas.into_par_iter().zip(slugs).enumerate().map(publish).collect::<Result<_>>()?;
        agents.sort_by_cached_key(|agent| {
            (Reverse(agent.standing), agent.name.to_lowercase(), agent.folder.clone())
        });
        pages::write(self, &agents, &folder)?;
        folder.finish()?;
        Ok(entries)
    }

    fn pictures(&self) -> Vec<(&'static str, CardOptions)> {
        let jpeg = || CardOptions::new(CardFormat::Jpeg);
        let mut pictures = vec![
            ("card.png", CardOptions::new(CardFormat::Png)),
            ("thumb.jpg", jpeg().width(THUMBNAIL_WIDTH)),
        ];
        // A link preview needs an absolute address.
        pictures.extend(self.base_url.as_ref().map(|_| ("og.jpg", jpeg().og())));
        pictures
    }
}

/// The name of an agent's folder.
#[derive(Clone, Default)]
struct Slug {
    text: String,
    is_repeat: bool,
}

/// The id, numbered where ids repeat. No id holds an underscore, so a number cannot clash.
fn slugs(personas: &[Persona]) -> Vec<Slug> {
    let mut order: Vec<usize> = (0..personas.len()).collect();
    // Signed personas choose first, so that a forged copy never takes over the original's address.
    order.sort_by_cached_key(|&at| provenance::verify(&personas[at], None).verified().is_none());
    let mut slugs = vec![Slug::default(); personas.len()];
    let mut uses: HashMap<&str, usize> = HashMap::new();
    for at in order {
        let id = personas[at].id();
        let count = *uses.entry(id).and_modify(|count| *count += 1).or_insert(1);
        let is_bare = count == 1 && !is_windows_device(id);
        let text = if is_bare { file_stem(id) } else { format!("{}_{count}", file_stem(id)) };
        slugs[at] = Slug { text, is_repeat: count > 1 };
    }
    slugs
}

fn is_windows_device(name: &str) -> bool {
    matches!(
        name.as_bytes(),
        b"con"
            | b"prn"
            | b"aux"
            | b"nul"
            | [b'c', b'o', b'm', b'0'..=b'9']
            | [b'l', b'p', b't', b'0'..=b'9']
    )
}
