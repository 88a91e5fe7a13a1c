//! The files that belong to a persona: its source, and any that bears its block.
//!
//! A persona may be a stranger's, so no path is ever taken from one. The folders that the user
//! names are searched, and an import record only picks among the agents that are found there.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::block::{BEGIN, BlockOwner};
use super::host::Host;
use super::slot::Syntax;
use crate::convert::Importer;
use crate::convert::destination::closest;
use crate::convert::draft::AgentDraft;
use crate::convert::gather::{Gatherer, absolute};
use crate::convert::plan::Agent;
use crate::convert::record::Record;
use crate::convert::search;
use crate::system::net::Network;
use crate::system::{encoding, files, paths};
use crate::{Error, Persona, Result, limits};

/// One prompt in one file.
#[derive(Clone)]
pub(crate) struct Target {
    pub(crate) file: PathBuf,
    pub(crate) slot: usize,
    /// It is taken for a source by its words, and is not where that source was.
    pub(crate) has_moved: bool,
}

impl Target {
    pub(crate) fn new(file: &Path, slot: usize) -> Self {
        Self { file: file.to_owned(), slot, has_moved: false }
    }

    /// The same for every path that leads to the prompt.
    pub(crate) fn key(&self) -> (PathBuf, usize) {
        (paths::real(&self.file), self.slot)
    }
}

/// An agent that could be imported.
struct Candidate {
    file: PathBuf,
    importer: &'static Importer,
    draft: AgentDraft,
    /// How many agents before it in the file have its key.
    nth: usize,
    is_alone: bool,
    is_in_other_checkout: bool,
}

#[derive(Default)]
pub(crate) struct Search {
    /// By the digest that a record has of the agent.
    sources: HashMap<String, Vec<Candidate>>,
    blocks: Vec<(BlockOwner, Target)>,
    /// Files with a marker that could not be read, and why.
    pub(crate) damaged: Vec<(PathBuf, Error)>,
}

impl Search {
    pub(crate) fn new(folders: &[PathBuf]) -> Result<Self> {
        let mut search = Self::default();
        let mut gatherer = Gatherer::new(None, Path::new("."), Network::offline());
        for folder in folders {
            drop(files::list(folder)?);
            gatherer.add_folder(folder);
            search.add_blocks(folder);
        }
        for found in &gatherer.found {
            let mut namesakes: HashMap<&str, usize> = HashMap::new();
            let is_alone = found.drafts().count() == 1;
            for (importer, draft) in found.drafts() {
                let nth = *namesakes.entry(&draft.key).and_modify(|n| *n += 1).or_default();
                let Some(file) = found.path.clone() else { continue };
                let is_in_other_checkout = !folders.iter().any(|it| is_own_file(it, &file));
                let draft = draft.clone();
                let identity = Agent::new(importer, &draft, "").identity;
                let source =
                    Candidate { file, importer, draft, nth, is_alone, is_in_other_checkout };
                search.sources.entry(identity).or_default().push(source);
            }
        }
        Ok(search)
    }

    fn add_blocks(&mut self, folder: &Path) {
        // Another checkout inside this one has personas of its own.
        let walk = search::walk(folder, |path| !is_checkout(path)).build();
        for entry in walk.flatten().filter(|entry| entry.file_type().is_some_and(|it| it.is_file()))
        {
            let file = entry.into_path();
            let bytes = Syntax::of(&file).and_then(|_| files::read(&file, limits::IMPORT).ok());
            let is_marked =
                |bytes: &Vec<u8>| encoding::text(bytes).is_ok_and(|it| it.contains(BEGIN));
            let Some(bytes) = bytes.filter(is_marked) else { continue };
            let read = Host::open(&file, Some(&bytes)).and_then(|host| {
                (0..host.agents().count()).try_for_each(|slot| {
                    let target = Target::new(&file, slot);
                    self.blocks.extend(host.block(slot)?.map(|block| (block.owner, target)));
                    Ok(())
                })
            });
            self.damaged.extend(read.err().map(|fault| (file, fault)));
        }
    }

    /// The prompts whose block has this id, or this key.
    pub(crate) fn marked<'a>(
        &'a self,
        owner: &'a BlockOwner,
    ) -> impl Iterator<Item = &'a (BlockOwner, Target)> {
        self.blocks.iter().filter(move |(found, _)| found.id == owner.id || found.admits(owner))
    }

    /// The prompt that the persona in `file` was imported from, or why it has none here. `None` if
    /// it was not imported.
    pub(crate) fn source(&self, persona: &Persona, file: &Path) -> Option<Result<Target>> {
        let record = Record::of(persona.value())?;
        let folder = absolute(files::folder_of(file));
        let namesakes = self.sources.get(&record.agent).map_or(&[][..], Vec::as_slice);
        let in_place = namesakes.iter().find(|source| {
            let origin =
                format!("{}\n{}", paths::relative(&absolute(&source.file), &folder), source.nth);
            Agent::new(source.importer, &source.draft, &origin).origin == record.origin
        });
        // A name and a path can be guessed. The digests of the agent's own words cannot.
        let resembles = |source: &&Candidate| {
            closest(&Agent::new(source.importer, &source.draft, ""), &[(0, &record)]).is_some()
        };
        let candidates = in_place.map_or(namesakes, std::slice::from_ref);
        // A copy in another checkout is that checkout's, unless it is the very file that was imported.
        let is_ours = |source: &&Candidate| in_place.is_some() || !source.is_in_other_checkout;
        let resembling: Vec<&Candidate> =
            candidates.iter().filter(is_ours).filter(resembles).collect();
        Some(match resembling.as_slice() {
            [source] => source.target().map(|it| Target { has_moved: in_place.is_none(), ..it }),
            [] if candidates.iter().any(|source| is_ours(&source)) => {
                Err(Error::usage("an agent here has the name of its source, and other words")
                    .with_hint("if that is its source, import it again, or name the file"))
            }
            [] => Err(Error::usage("its source is not in the folders that were searched")
                .with_code(crate::diagnostic::Code::SourceNotFound)
                .with_hint("name the file")),
            _ => Err(Error::usage("its source has moved, and there are several like it")
                .with_hint("name the file")),
        })
    }
}

fn is_checkout(folder: &Path) -> bool {
    folder.join(".git").exists()
}

/// Whether a file is under `folder`, with no other checkout between them.
fn is_own_file(folder: &Path, file: &Path) -> bool {
    let (folder, file) = (absolute(folder), absolute(file));
    file.starts_with(&folder) && !file.ancestors().take_while(|it| *it != folder).any(is_checkout)
}

impl Candidate {
    fn target(&self) -> Result<Target> {
        let no_prompt = || {
            Error::usage(format!("{} has no prompt of this agent's own", self.file.display()))
                .with_hint("name the file that the agent reads")
        };
        let file = match &self.draft.prompt_file {
            // The source's author chose this name.
            Some(name) => {
                let folder = files::folder_of(&self.file);
                let file: PathBuf = folder.join(name).components().collect();
                if file.symlink_metadata().is_ok() {
                    files::confined(folder, name)?;
                }
                file
            }
            None => self.file.clone(),
        };
        let is_prose = Syntax::of(&file).ok_or_else(no_prompt)? == Syntax::Markdown;
        let slot = if is_prose {
            (self.is_alone || self.draft.prompt_file.is_some()).then_some(0)
        } else {
            let host = Host::open(&file, Some(&files::read(&file, limits::IMPORT)?))?;
            host.agents().position(|key| key.is_none_or(|key| key == self.draft.key))
        };
        Ok(Target::new(&file, slot.ok_or_else(no_prompt)?))
    }
}
