//! Every signed version of the team's personas, kept in the cast so that git keeps them too.
//!
//! Each is a proof, as a card carries it. A file counts only if its signature holds.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::bytes::sha256_hex;
use crate::card::carried;
use crate::identity::keystore::file_stem;
use crate::system::files::{self, Keep};
use crate::trust::provenance;
use crate::{Did, Error, Persona, Result, limits};

const FOLDER: &str = "history";

pub(super) struct Version {
    /// Without its portrait.
    pub(super) persona: Persona,
    pub(super) proof: Vec<u8>,
    pub(super) path: PathBuf,
}

pub(super) struct History {
    pub(super) folder: PathBuf,
    /// For each key, the newest first.
    versions: HashMap<Did, Vec<Version>>,
}

/// Eight characters that name one signed version of a persona.
pub(super) fn version_of(persona: &Persona) -> String {
    sha256_hex(persona.fields().provenance.signature.as_deref().unwrap_or_default())[..8].to_owned()
}

impl History {
    pub(super) fn load(cast: &Path) -> Result<Self> {
        let folder = files::join_without_links(cast, FOLDER)?;
        let listed = if folder.exists() { files::list(&folder)?.collect() } else { Vec::new() };
        let mut paths: Vec<PathBuf> = listed;
        paths.retain(|path| path.extension() == Some("json".as_ref()));
        paths.sort();
        let read = |path: PathBuf| {
            let damaged = |cause: Error| {
                Error::usage(format!("{} is damaged: {}", path.display(), cause.message()))
                    .with_hint("restore it from git, or delete it to forget that version")
            };
            let file = files::join_without_links(&folder, path.file_name().unwrap_or_default())?;
            let proof = files::read(&file, limits::PROOF)?;
            let persona = carried::words(&proof).map_err(damaged)?;
            let did = provenance::verify(&persona, None).require().map_err(damaged)?.did().clone();
            Ok((did, Version { persona, proof, path }))
        };
        let all: Vec<(Did, Version)> = paths.into_par_iter().map(read).collect::<Result<_>>()?;
        let mut history = Self { folder, versions: HashMap::new() };
        all.into_iter().for_each(|(did, version)| history.insert(did, version));
        Ok(history)
    }

    fn insert(&mut self, did: Did, version: Version) {
        let time = |it: &Version| {
            crate::system::clock::parse(it.persona.fields().provenance.signed_at.as_ref()?).ok()
        };
        let versions = self.versions.entry(did).or_default();
        // Among equal times the path decides, so that every machine gets the same order.
        let is_newer = |it: &Version| (time(it), &it.path) > (time(&version), &version.path);
        versions.insert(versions.partition_point(is_newer), version);
    }

    pub(super) fn of(&self, did: &Did) -> &[Version] {
        self.versions.get(did).map_or(&[], Vec::as_slice)
    }

    /// Each key, with its newest version.
    pub(super) fn newest(&self) -> impl Iterator<Item = (&Did, &Version)> {
        self.versions.iter().filter_map(|(did, versions)| Some((did, versions.first()?)))
    }

    pub(super) fn find(&self, did: &Did, persona: &Persona) -> Option<&Version> {
        self.of(did).iter().find(|it| it.persona.value() == persona.value())
    }

    pub(super) fn add(&mut self, did: &Did, persona: &Persona, proof: String) -> Result<()> {
        let name = format!("{}.{}.json", file_stem(persona.id()), version_of(persona));
        let path = files::join_without_links(&self.folder, name)?;
        files::write(&path, proof.as_bytes(), Keep::Derived)?;
        self.insert(did.clone(), Version { persona: persona.clone(), proof: proof.into(), path });
        Ok(())
    }

    /// Forgets the version with this name, and returns it. Its file is left to the caller.
    pub(super) fn take(&mut self, name: &str) -> Option<Version> {
        self.versions.values_mut().find_map(|versions| {
            let at = versions.iter().position(|it| version_of(&it.persona) == name)?;
            Some(versions.remove(at))
        })
    }
}
