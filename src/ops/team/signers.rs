//! Which of the team's keys are at hand: each agent's, and the organisation's.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::Request;
use super::file::Team;
use super::members::Member;
use crate::identity::keystore::{PersonaFile, Reuse, StoredKey, file_stem};
use crate::ops::keys::find;
use crate::ops::org::{self, OrgDocument};
use crate::ops::{Context, shown};
use crate::system::{encoding, files, paths};
use crate::trust::org::Attestation;
use crate::trust::provenance;
use crate::{Did, Persona, Result, limits};

/// The organisation's document, as the cast keeps it. The site's copy also has the retired agents.
const DOCUMENT: &str = "organisation.json";

pub(super) fn document_path(team: &Team) -> Result<PathBuf> {
    files::join_without_links(&team.cast, DOCUMENT)
}

pub(super) fn read_document(team: &Team) -> Result<Option<OrgDocument>> {
    let path = document_path(team)?;
    let read = || {
        encoding::json(&files::read(&path, limits::CONFIG)?).map_err(|it| it.about(path.display()))
    };
    path.exists().then(read).transpose()
}

pub(super) fn is_attested(persona: &Persona, document: &OrgDocument) -> bool {
    let provenance = provenance::verify(persona, None);
    let attestation = Attestation::of(persona).zip(provenance.verified());
    attestation.is_some_and(|(it, proof)| it.verify(proof, |_| Ok(document.clone())).is_ok())
}

#[derive(Default)]
pub(super) struct Signers {
    /// By the path of the persona that each may sign.
    pub(super) agents: HashMap<PathBuf, StoredKey>,
    pub(super) org: Option<StoredKey>,
    /// A key of the team's is in the keystore, and is not recorded for this cast.
    pub(super) has_unrecorded: bool,
    /// Whether new agents get their keys here. A key that was made on a teammate's machine or on a
    /// CI runner would be out of the owner's reach.
    pub(super) makes_keys: bool,
}

impl Signers {
    pub(super) fn find(
        context: &Context,
        team: &Team,
        members: &[Member],
        document: Option<&OrgDocument>,
        request: &Request,
    ) -> Result<Self> {
        let held = find::all(context)?;
        let mut signers = Self::default();
        let mut claims: HashMap<Did, usize> = HashMap::new();
        members.iter().filter_map(Member::key).for_each(|did| *claims.entry(did).or_default() += 1);
        // Anyone can paste a public key into a file. So a key signs only the file that it is
        // recorded for, or the one persona that has it after a rename within this cast.
        let mut key_for =
            |did: &Did, file: &Path, may_have_moved: bool| -> Result<Option<StoredKey>> {
                let Some(stored) = held.get(did) else { return Ok(None) };
                let is_ours = find::is_recorded_for(context, did, Some(file))?
                    || may_have_moved
                        && (request.my_keys || find::is_recorded_beside(context, did, file)?);
                signers.has_unrecorded |= !is_ours;
                Ok(is_ours.then(|| stored.clone()))
            };
        let mut agents = HashMap::new();
        for (member, did) in members.iter().filter_map(|it| Some((it, it.key()?))) {
            let old_path = member.import.as_ref().and_then(|it| it.renamed_from.as_ref());
            let key = key_for(&did, old_path.unwrap_or(&member.path), claims[&did] == 1)?;
            agents.extend(key.map(|key| (member.path.clone(), key)));
        }
        let mut org = request.org_key.clone();
        for did in document.iter().flat_map(|it| it.keys()).filter(|did| !claims.contains_key(did))
        {
            // A rename gives no key the right to speak for the organisation.
            org = org.or(key_for(&did, &document_path(team)?, request.my_keys)?);
        }
        let is_new_team = document.is_none()
            && !members.iter().any(|it| it.key().is_some() && it.import.is_some());
        let is_owner = is_new_team || org.is_some() || document.is_none() && !agents.is_empty();
        signers.makes_keys = is_owner && context.supplied_keys()?.is_empty();
        Ok(Self { agents, org, ..signers })
    }

    /// Writes the organisation's document if it is missing or out of date. With no key for it yet,
    /// this makes one, and records it for the document.
    pub(super) fn update_document(
        &mut self,
        context: &Context,
        team: &Team,
        old: Option<OrgDocument>,
    ) -> Result<Option<OrgDocument>> {
        let Some((org, url)) = team.org().zip(team.url.as_ref()) else { return Ok(None) };
        let path = document_path(team)?;
        let id = file_stem(&format!("team-{}", openagent_convert::id_for(&team.name)));
        let owner = PersonaFile {
            id,
            file: shown(&paths::real(&path)),
            content: "organisation".to_owned(),
        };
        if old.is_none() && self.org.is_none() && self.makes_keys {
            self.org = Some(context.keystore()?.key_for(&owner, Reuse::SameFile)?.stored);
        }
        if let (Some(stored), Ok(store)) = (&self.org, context.keystore())
            && store.contains(&stored.path)
            && !store.signs(&stored.key.did(), &owner.file)
        {
            store.claim(&stored.key.did(), &owner, false)?;
        }
        let key = self.org.as_ref().map(|stored| stored.key.did());
        if old.is_none() && key.is_none() {
            return Ok(None);
        }
        org::describe(old, &org, (&team.name, url.as_str()), key.as_ref(), None).map(Some)
    }
}
