//! Fetching the persona that a registry serves under a slug.

use std::path::Path;

use super::index::{Contents, Pack};
use super::source::Location;
use super::{Registries, Status};
use crate::diagnostic::Code;
use crate::identity::uri_component;
use crate::limits::{self, Size};
use crate::persona::face::{self, FaceFile, Reference};
use crate::system::files;
use crate::system::net::Network;
use crate::text::{near_matches, shorten};
use crate::trust::provenance;
use crate::{Diagnostic, Did, Error, ErrorKind, Persona, Result};

/// A served persona whose signature verifies, and which is the one that the index promises.
pub struct Fetched {
    pub persona: Persona,
    pub face: Result<Option<FaceFile>>,
    pub warnings: Vec<Diagnostic>,
}

impl Status {
    fn catalogue(&self) -> Option<&Contents> {
        self.index().map(super::Index::contents).or(self.unsigned.as_ref())
    }
}

impl Registries {
    /// Fetches the persona for a slug. Asks the user's own sources first, highest precedence first.
    pub fn fetch_pack(&self, slug: &str, network: &Network) -> Result<Fetched> {
        let served =
            || self.statuses.iter().rev().filter_map(|status| Some((status, status.catalogue()?)));
        let found = served().find_map(|(status, contents)| {
            Some((status, contents, contents.packs().iter().find(|pack| pack.slug == slug)?))
        });
        let Some((status, contents, pack)) = found else {
            let slugs =
                served().flat_map(|(_, contents)| contents.packs()).map(|pack| pack.slug.as_str());
            let refusal = Error::rejected(format!("no registry serves '{slug}'"))
                .with_code(Code::SlugNotServed);
            return Err(match near_matches(slug, slugs).as_slice() {
                [] => refusal,
                near => refusal.with_hint(format!("did you mean {}?", near.join(", "))),
            });
        };
        let name = &status.source.name;
        let mut fetched = fetch(&status.source.index, contents, pack, network)
            .map_err(|error| error.about(format!("pack '{slug}' of registry '{name}'")))?;
        if status.index().is_none() {
            let message = format!("'{slug}' was looked up in the unsigned index of '{name}'");
            fetched.warnings.push(
                Diagnostic::new("", message)
                    .with_hint("only the persona's own signature is checked"),
            );
        }
        Ok(fetched)
    }

    /// The name of a registry that serves the persona with this key, and that persona.
    pub fn fetch_pack_of(&self, did: &Did, network: &Network) -> Option<Result<(&str, Fetched)>> {
        let mut served = self.statuses.iter().rev().filter(|status| status.source.has_address());
        served.find_map(|status| {
            let (name, contents) = (status.source.name.as_str(), status.catalogue()?);
            let has_key = |pack: &&Pack| contents.did_of(&pack.slug) == Some(did.as_str());
            let pack = contents.packs().iter().find(has_key)?;
            let fetched = fetch(&status.source.index, contents, pack, network);
            Some(fetched.map(|it| (name, it)).map_err(|e| e.about(format!("registry '{name}'"))))
        })
    }
}

fn fetch(index: &Location, contents: &Contents, pack: &Pack, network: &Network) -> Result<Fetched> {
    let folder = descend(Vec::new(), &pack.path.clone().unwrap_or(format!("packs/{}", pack.slug)))?;
    let bytes = read(index, &descend(folder.clone(), "persona.yaml")?, network, limits::PERSONA)?;
    let persona = Persona::parse(bytes)
        .map_err(|error| Error::rejected(format!("its persona is not valid: {error}")))?;
    let mut escape = None;
    let face = Reference::of(&persona).load(network, |path| {
        let bytes =
            descend(folder, path).and_then(|path| read(index, &path, network, limits::PICTURE));
        escape = bytes.as_ref().err().filter(|cause| cause.kind() == ErrorKind::Rejected).cloned();
        Ok(FaceFile::new(bytes?, path))
    });
    if let Some(escape) = escape {
        return Err(escape);
    }
    let provenance = provenance::verify(&persona, face::found(&face));
    let proof = provenance.require().map_err(|error| Error::rejected(error.message()))?;
    if proof.id() != pack.slug {
        return Err(Error::rejected(format!("it holds the persona '{}'", shorten(proof.id(), 60))));
    }
    if contents.did_of(&pack.slug).is_some_and(|did| did != proof.did().as_str()) {
        return Err(Error::rejected("its persona is signed by another key than the index names"));
    }
    Ok(Fetched { persona, face, warnings: Vec::new() })
}

/// Follows a relative path from `folder`, never above the registry's root.
pub(super) fn descend(mut folder: Vec<String>, path: &str) -> Result<Vec<String>> {
    let escape = || Error::rejected(format!("'{}' points outside the registry", shorten(path, 80)));
    let decoded = percent_encoding::percent_decode_str(path).decode_utf8_lossy();
    let is_disguised = decoded != path && (decoded.contains("..") || decoded.contains('\\'));
    if path.starts_with(['/', '~']) || path.contains([':', '\\']) || is_disguised {
        return Err(escape());
    }
    for segment in path.split('/') {
        match segment {
            "" | "." => {}
            ".." => drop(folder.pop().ok_or_else(escape)?),
            name => folder.push(name.to_owned()),
        }
    }
    Ok(folder)
}

fn read(index: &Location, path: &[String], network: &Network, limit: Size) -> Result<Vec<u8>> {
    match index {
        Location::File(index) => files::read(
            &files::confined(files::folder_of(Path::new(index)), &path.join("/"))?,
            limit,
        ),
        Location::Web(index) => {
            let relative: Vec<String> = path.iter().map(|segment| uri_component(segment)).collect();
            let url = index
                .join(&relative.join("/"))
                .map_err(|cause| Error::rejected(format!("a path is unusable: {cause}")))?;
            network.get(&url, limit)
        }
    }
}
