//! Reading sources: files, folders, URLs and standard input.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use url::Url;

use super::draft::AgentDraft;
use super::formats::{self, Importer};
use super::search::{self, Exclusions};
use super::source::{SourceFile, SourceLocation};
use crate::card::carried;
use crate::card::check::copy::find;
use crate::card::check::may_be_card;
use crate::diagnostic::Code;
use crate::limits::{self, Size};
use crate::system::net::{self, Network};
use crate::system::{confinement, files, paths};
use crate::trust::provenance::claimed_did;
use crate::{Diagnostic, Did, Error, Result};

/// Where an A2A server publishes its card: the path since A2A 0.3, then the older path.
const WELL_KNOWN: [&str; 2] = ["/.well-known/agent-card.json", "/.well-known/agent.json"];

/// One source, and the agents in it.
pub struct GatheredSource {
    /// The source's name for messages.
    pub name: String,
    /// The source's location relative to the output folder, which is the same in every checkout.
    pub(crate) origin: String,
    /// For a file on disk.
    pub(crate) path: Option<PathBuf>,
    content: Result<(&'static Importer, Vec<AgentDraft>)>,
    /// The file, if it is a picture or a video in no format that is imported. It may be a copy of a
    /// card.
    pub picture: Option<Vec<u8>>,
    /// It is a proof alone, so no picture of it went unchecked.
    is_proof: bool,
}

impl GatheredSource {
    /// Its format, or why it cannot be imported.
    pub fn importer(&self) -> Result<&'static Importer> {
        self.content.as_ref().map(|(importer, _)| *importer).map_err(Error::clone)
    }

    /// What the user should know before publishing its agents.
    pub fn warning(&self) -> Option<Diagnostic> {
        self.importer().ok().filter(|_| !self.is_proof)?.warning()
    }

    /// Imports the proof of the card that [`Self::picture`] is a copy of, or fails with the reason.
    pub fn replace_with_proof(&mut self, proof: Result<String>) {
        self.is_proof = true;
        self.content = proof.and_then(|proof| {
            let importer = Importer::named("card")?;
            let source = SourceFile::new(proof.as_bytes(), SourceLocation::default());
            Ok((importer, importer.read(&source)?))
        });
    }

    fn new(
        name: String,
        origin: String,
        bytes: &[u8],
        content: Result<(&'static Importer, Vec<AgentDraft>)>,
    ) -> Self {
        let picture = (content.is_err() && may_be_card(bytes) && !carried::has_proof(bytes))
            .then(|| bytes.to_vec());
        let is_proof =
            content.as_ref().is_ok_and(|(it, _)| it.name == "card") && !may_be_card(bytes);
        Self { name, origin, path: None, content, picture, is_proof }
    }

    pub(crate) fn drafts(&self) -> impl Iterator<Item = (&'static Importer, &AgentDraft)> {
        self.content.iter().flat_map(|(importer, drafts)| drafts.iter().map(|d| (*importer, d)))
    }

    /// Forgets the pictures, for output that has no folder to put them in.
    pub fn drop_pictures(&mut self) {
        for draft in self.content.iter_mut().flat_map(|(_, drafts)| drafts) {
            if draft.picture.take().is_some() {
                draft.left_out.push("the picture (it needs an output file)".to_owned());
            }
        }
    }
}

pub struct Gatherer {
    /// The format that the user named.
    from: Option<&'static Importer>,
    pub exclusions: Exclusions,
    /// Only what `confinement` admits is read.
    pub is_confined: bool,
    /// The user typed each URL, which may therefore be a private address.
    pub trusts_addresses: bool,
    /// A search of a folder reads no picture.
    pub(super) passes_over_pictures: bool,
    out_dir: PathBuf,
    network: Network,
    seen: HashSet<PathBuf>,
    pub found: Vec<GatheredSource>,
    /// Files in a folder that could not be read well enough to tell what they are.
    pub warnings: Vec<Diagnostic>,
}

impl Gatherer {
    pub fn new(from: Option<&'static Importer>, out_dir: &Path, network: Network) -> Self {
        let out_dir = absolute(out_dir);
        Self {
            from,
            exclusions: Exclusions::none(),
            is_confined: false,
            trusts_addresses: true,
            passes_over_pictures: false,
            out_dir,
            network,
            seen: HashSet::new(),
            found: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// Adds a file, a folder or a URL.
    pub fn add(&mut self, source: &Path) {
        match source.to_str().and_then(net::web_url) {
            Some(url) => self.add_url(&url),
            None if source.is_dir() => self.add_folder(source),
            None if self.exclusions.cover(source, None) => {
                let message = format!("passed over {}, which is excluded", source.display());
                self.warnings.push(Diagnostic::new("", message));
            }
            None => self.add_file(source, None),
        }
    }

    /// Adds a source that has no folder, and perhaps no name.
    pub fn add_bytes(&mut self, bytes: Result<&[u8], &Error>, file_name: &str) {
        let location = SourceLocation { file_name, ..SourceLocation::default() };
        let content = bytes
            .map_err(Error::clone)
            .and_then(|bytes| self.parse(&SourceFile::new(bytes, location)));
        let bytes = bytes.unwrap_or_default();
        self.found.push(GatheredSource::new("-".to_owned(), "-".to_owned(), bytes, content));
    }

    fn parse(&self, source: &SourceFile<'_>) -> Result<(&'static Importer, Vec<AgentDraft>)> {
        let importer = self.from.or_else(|| formats::detect(source));
        let importer = importer.ok_or_else(|| formats::unknown(source))?;
        Ok((importer, importer.read(source)?))
    }

    pub(crate) fn add_folder(&mut self, folder: &Path) {
        let before = (self.found.len(), self.seen.len());
        let mut was_seen = false;
        for entry in search::walk(folder, |_| true).build() {
            match entry {
                Ok(entry) if self.is_candidate(entry.path(), folder) => {
                    was_seen |= self.seen.contains(&absolute(entry.path()));
                    self.add_file(entry.path(), Some(folder));
                }
                Ok(_) => {}
                Err(cause) => self.warnings.push(Diagnostic::new("", format!("skipped {cause}"))),
            }
        }
        if before == (self.found.len(), self.seen.len()) && !was_seen {
            let wanted = self.from.map_or("a format that can be imported", |from| from.what);
            let error = Error::usage(format!("no file in the folder is {wanted}"))
                .with_hint("name one file to see why it is not recognised");
            let name = folder.display().to_string();
            self.found.push(GatheredSource::new(name, String::new(), &[], Err(error)));
        }
    }

    fn is_candidate(&self, path: &Path, folder: &Path) -> bool {
        path.strip_prefix(folder).is_ok_and(search::is_candidate)
            && !(self.passes_over_pictures
                && path.extension().is_some_and(|end| end == "png" || end == "charx"))
            && path.is_file()
            && !self.exclusions.cover(&formats::principal_file(path), Some(folder))
    }

    /// A file that was found in a `searched` folder is skipped unless it looks like an agent.
    fn add_file(&mut self, named: &Path, searched: Option<&Path>) {
        let path = &formats::principal_file(named);
        let whole = absolute(path);
        if self.seen.contains(&whole) {
            return;
        }
        let (file_name, folder_name) = (last_name(&whole), last_name(files::folder_of(&whole)));
        let folders: Vec<String> = files::folder_of(&whole)
            .iter()
            .map(|name| name.to_string_lossy().into_owned())
            .collect();
        let is_confined = self.is_confined;
        let admit = |path: &Path| if is_confined { confinement::admit(path) } else { Ok(()) };
        let neighbours = |name: &str, limit: Size| {
            admit(&files::folder_of(path).join(name))?;
            files::read(&files::confined(files::folder_of(path), name)?, limit)
        };
        let place = SourceLocation {
            file_name: &file_name,
            folder_name: &folder_name,
            folders: &folders,
            url: None,
            folder: Some(files::folder_of(path)),
            neighbours: Some(&neighbours),
        };
        // Follow a link only if the user named that very file. In other cases the folder's author
        // chose the link's target, so the target must be inside the folder.
        let bytes = admit(path).and_then(|()| {
            match searched.or((path != named).then(|| files::folder_of(named))) {
                Some(folder) if !paths::is_inside(path, folder) => Err(Error::rejected(format!(
                    "it is a link to {}, outside the folder; name the file itself to import it",
                    paths::real(path).display()
                ))),
                _ => read(path),
            }
        });
        let source =
            bytes.as_deref().map(|bytes| SourceFile::new(bytes, place)).map_err(Error::clone);
        if searched.is_some() && !self.is_wanted(&source, path) {
            return;
        }
        let content = source.and_then(|source| self.parse(&source));
        let origin = paths::relative(&whole, &self.out_dir);
        self.seen.insert(whole);
        let (name, bytes) = (path.display().to_string(), bytes.as_deref().unwrap_or_default());
        let found = GatheredSource::new(name, origin, bytes, content);
        self.found.push(GatheredSource { path: Some(path.clone()), ..found });
    }

    fn is_wanted(&mut self, source: &Result<SourceFile<'_>>, path: &Path) -> bool {
        let fault = match source {
            Err(fault) => Some(fault.clone()),
            // A site and a cast keep proofs of personas that are also there themselves.
            Ok(source) if !may_be_card(source.bytes) && carried::has_proof(source.bytes) => None,
            Ok(source) if self.from.is_some_and(|from| (from.sniff)(source)) => return true,
            Ok(source) => match formats::detect(source) {
                // A Markdown agent may not show which tool it is for, so accept the whole family.
                Some(found) => return self.from.is_none_or(|from| from.family() == found.name),
                None if source.has_extension(&["json", "yaml", "yml"]) => source.data().err(),
                None if source.has_extension(&["md"]) => source.text().err(),
                None => None,
            },
        };
        let skipped = |fault: Error| format!("skipped {}: {}", path.display(), fault.message());
        self.warnings.extend(fault.map(|fault| Diagnostic::new("", skipped(fault))));
        false
    }

    fn add_url(&mut self, named: &Url) {
        let mut network = self.network.clone();
        if self.trusts_addresses {
            network.name(named);
        }
        let fetched = fetch(&network, named);
        let content = fetched.as_ref().map_err(Error::clone).and_then(|(url, bytes)| {
            let mut segments = url.path().rsplit('/').map(|segment| {
                percent_encoding::percent_decode_str(segment).decode_utf8_lossy().into_owned()
            });
            let file_name = segments.next().unwrap_or_default();
            let folders: Vec<String> = segments.collect::<Vec<_>>().into_iter().rev().collect();
            let folder_name = folders.last().cloned().unwrap_or_default();
            let neighbours = |name: &str, limit: Size| network.get(&url_beside(url, name)?, limit);
            let shown = net::shown(url);
            let place = SourceLocation {
                file_name: &file_name,
                folder_name: &folder_name,
                folders: &folders,
                url: Some(&shown),
                folder: None,
                neighbours: Some(&neighbours),
            };
            self.parse(&SourceFile::new(bytes, place))
        });
        let name = net::shown(named);
        if self.seen.insert(named.as_str().into()) {
            let bytes = fetched.as_ref().map_or(&[][..], |(_, bytes)| bytes);
            self.found.push(GatheredSource::new(name.clone(), name, bytes, content));
        }
    }
}

/// Downloads a URL. For the address in a card's QR code, or of an agent's page, it downloads the
/// agent's proof or card. For a URL that ends in a slash, it first looks for the server's A2A card.
fn fetch(network: &Network, url: &Url) -> Result<(Url, Vec<u8>)> {
    if let Some(Ok(key)) = url.fragment().map(|key| Did::parse(&format!("did:key:{key}"))) {
        return find::published(network, url, &key);
    }
    if url.path().ends_with('/') {
        for card in WELL_KNOWN.iter().filter_map(|path| url.join(&format!(".{path}")).ok()) {
            let response = network.request(&card, limits::IMPORT)?;
            if response.status != 404 {
                return response.success(&card).map(|bytes| (card, bytes));
            }
        }
    }
    let bytes = network.get(url, limits::IMPORT)?;
    if !find::is_page(&bytes) {
        return Ok((url.clone(), bytes));
    }
    // A team that publishes its prompts puts each into the agent's proof, and not into its card.
    let card = find::card_of_page(network, url)?;
    let pinned = carried::words(&card.1).ok().filter(|it| it.prompt_pin().is_some());
    let proof = pinned.and_then(|it| find::published(network, url, &claimed_did(&it)?).ok());
    Ok(proof.filter(|(_, proof)| carried::prompt(proof).is_some()).unwrap_or(card))
}

fn url_beside(url: &Url, name: &str) -> Result<Url> {
    let inside = url.join(name).ok().zip(url.join(".").ok()).filter(|(joined, folder)| {
        let hides_a_slash = ["%2f", "%5c"].iter().any(|code| name.to_lowercase().contains(code));
        joined.as_str().starts_with(folder.as_str()) && !hides_a_slash
    });
    let outside = || Error::rejected(format!("'{name}' leads out of the agent's folder"));
    inside.map(|(joined, _)| joined).ok_or_else(outside)
}

fn read(path: &Path) -> Result<Vec<u8>> {
    // An eve agent may be a folder of instructions, whose files its importer reads.
    if path.is_dir() {
        return Ok(Vec::new());
    }
    files::read(path, limits::IMPORT).or_else(|fault| match fault.cause() {
        Code::TooLarge => formats::large_charx::trimmed(path)?.ok_or(fault),
        _ => Err(fault),
    })
}

fn last_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// The absolute path with `..` folded away, whether or not it exists.
pub(crate) fn absolute(path: &Path) -> PathBuf {
    let mut folded = PathBuf::new();
    for part in std::path::absolute(path).unwrap_or_else(|_| path.to_owned()).components() {
        match part {
            Component::ParentDir => drop(folded.pop()),
            other => folded.push(other),
        }
    }
    folded
}
