//! Doing what a plan lists. Each step leaves files from which a later run can go on.

use serde::Serialize;

use super::members::Member;
use super::plan::Plan;
use super::signers;
use super::site;
use super::steps::{Action, Step};
use crate::card::carried;
use crate::ops::apply::{self, Mode, Status};
use crate::ops::org::{self, AttestRequest, OrgName};
use crate::ops::{Context, Input, Outcome, gallery, mint, shown};
use crate::system::files;
use crate::text::pretty_json;
use crate::{Design, Diagnostic, Error, Persona, Result};

/// What a sync did.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Report {
    /// How many agents the team has.
    pub agents: usize,
    /// The ids of the personas that were signed.
    pub signed: Vec<String>,
    /// The prompts whose block was added or updated.
    pub applied: Vec<String>,
    /// What someone else has to do, such as a signature whose key is not at hand.
    pub waiting: Vec<Step>,
    /// The site's front page, unless no agent has been signed yet.
    pub index: Option<String>,
    /// How many agents' cards were drawn again.
    pub redrawn: usize,
    /// Whether a key was made, which the owner should now back up.
    pub made_keys: bool,
    /// Each agent or file that failed, which does not stop the others.
    #[serde(skip)]
    pub failures: Vec<(String, Error)>,
}

impl Plan {
    /// Carries the plan out. `progress` is called once for each agent on the site.
    pub fn carry_out(
        mut self,
        context: &Context,
        progress: impl Fn() + Sync,
    ) -> Result<Outcome<Report>> {
        context.clock.stamp()?;
        files::create_folder(&self.history.folder)?;
        let _lock = files::lock_folder(&self.history.folder);
        let (mut report, mut warnings) =
            (Report { agents: self.agents(), ..Report::default() }, Vec::new());
        let has_org_key = self.signers.org.is_some();
        let document = self.signers.update_document(context, &self.team, self.document.clone())?;
        report.made_keys = self.signers.org.is_some() && !has_org_key;
        let (path, text) =
            (signers::document_path(&self.team)?, document.as_ref().map(pretty_json));
        let save_document = || {
            text.iter()
                .try_for_each(|it| files::refresh(&path, format!("{it}\n").as_bytes()).map(drop))
        };
        if self.document.is_none() {
            save_document()?;
            self.document.clone_from(&document);
        }
        let mut members = std::mem::take(&mut self.members.all);
        for member in &mut members {
            if let Err(cause) = self.bring_into_step(context, member, &mut report, &mut warnings) {
                report.failures.push((shown(&member.path), cause));
            }
        }
        // After a change of address, the old document tells which attestations are still to renew.
        save_document()?;
        self.withdrawn.iter().try_for_each(|version| files::remove(version))?;
        report.waiting = self
            .steps
            .extract_if(.., |it| {
                matches!(it.action, Action::Await | Action::Resolve | Action::Mend)
            })
            .collect();

        let entries =
            site::entries(context, &self.team, &members, (&self.history, &self.receipts))?;
        let document = document.map(|it| site::published_document(it, &entries));
        let built = gallery::build_from(
            context,
            entries,
            document.as_ref(),
            &site::request(&self.team),
            progress,
        )?;
        report.index = built.index;
        for Outcome { report: page, warnings: found } in built.agents {
            report.redrawn += usize::from(page.redrawn);
            warnings.extend(
                found.into_iter().filter(|_| page.redrawn).map(|it| about(it, &page.summary.file)),
            );
        }
        Ok(Outcome::new(report, warnings))
    }

    fn bring_into_step(
        &mut self,
        context: &Context,
        member: &mut Member,
        report: &mut Report,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<()> {
        if member.is_active() {
            self.write(context, member)?;
            self.sign(context, member, report, warnings)?;
        }
        if member.signer.is_some() {
            self.record(context, &member.persona)?;
        }
        // A persona whose signature awaits renewal is not applied, so its block stays as it is.
        if member.is_retired || member.signer.is_none() && member.key().is_some() {
            return Ok(());
        }
        for target in &member.prompts {
            let apply =
                |mode| apply::to_prompt(context, &member.persona, &member.path, target, mode);
            let is_own = |owner: &openagent_convert::apply::BlockOwner| {
                owner.did.as_ref().map_or(owner.id == member.id(), |did| {
                    Some(did) == member.key().map(|it| it.to_string()).as_ref()
                })
            };
            // An agent's file is often begun as a copy of another's, block and all.
            let pasted = self.members.blocks.get(&target.key()).filter(|owner| !is_own(owner));
            let applied = pasted
                .map_or(Ok(()), |_| apply::clear(target))
                .and_then(|()| apply(Mode::Write { force: false }));
            match applied {
                Ok(Outcome { report: block, warnings: found })
                    if block.status != Status::Unchanged =>
                {
                    warnings.extend(found.into_iter().map(|it| about(it, &block.file)));
                    report.applied.push(block.file);
                }
                Ok(_) => {}
                Err(cause) => report.failures.push((shown(&target.file), cause)),
            }
        }
        Ok(())
    }

    fn write(&mut self, context: &Context, member: &mut Member) -> Result<()> {
        let is_reworded = member.import.as_ref().is_some_and(|it| !it.updated.is_empty());
        // Cards of the version that was signed before the team took it over may be about. But if
        // its words are being replaced, they may never have been public, so they are not kept.
        if let Some(was) =
            member.was.as_ref().filter(|it| !is_reworded && it.value() != member.persona.value())
        {
            self.record(context, was)?;
        }
        match (&mut member.import, &member.was) {
            (Some(import), _) => {
                import.persona = member.persona.clone();
                import.write()
            }
            (None, Some(was)) if was.value() != member.persona.value() => {
                files::replace(&member.path, &was.to_bytes(), &member.persona.to_bytes())
            }
            (None, _) => Ok(()),
        }
    }

    fn sign(
        &self,
        context: &Context,
        member: &mut Member,
        report: &mut Report,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<()> {
        if !self.can_sign(member) {
            return Ok(());
        }
        let (input, key) =
            (Input::File(member.path.clone()), self.signers.agents.get(&member.path));
        let before = member.persona.to_bytes();
        let reload =
            |member: &mut Member| Persona::load(&member.path).map(|it| member.update(context, it));
        let is_recorded = |key: &crate::ops::keys::StoredKey| {
            crate::ops::keys::find::is_recorded_for(context, &key.key.did(), Some(&member.path))
                .unwrap_or(false)
        };
        if member.signer.is_none() || !key.is_some_and(is_recorded) {
            report.made_keys |= member.key().is_none();
            let minted = mint::mint(
                context,
                &input,
                &mint::Request { key: key.cloned(), ..Default::default() },
            )?;
            warnings.extend(minted.warnings.into_iter().map(|it| about(it, &input.name())));
            reload(member)?;
        }
        if let Some((org_key, url)) = self
            .signers
            .org
            .as_ref()
            .zip(self.team.url.as_ref())
            .filter(|_| self.lacks_attestation(member))
        {
            let request = AttestRequest {
                org: OrgName::Url(url.to_string()),
                name: Some(self.team.name.clone()),
                key: org_key.key.clone(),
                key_id: None,
                agent: None,
                issued_at: None,
                out: None,
                force: false,
            };
            org::attest_as(context, &input, &request, key.cloned())?;
            reload(member)?;
        }
        if let (Some(stored), Ok(store)) = (key, context.keystore()) {
            let former_ids = self.history.of(&stored.key.did()).iter().map(|it| it.persona.id());
            store.rename(stored, former_ids, member.id())?;
        }
        report.signed.extend((member.persona.to_bytes() != before).then(|| member.id().to_owned()));
        Ok(())
    }

    /// Adds a persona to the history, if its signature holds and it is not there yet.
    fn record(&mut self, context: &Context, persona: &Persona) -> Result<()> {
        let claimed = crate::trust::provenance::claimed_did(persona);
        if claimed.is_none_or(|did| self.history.find(&did, persona).is_some()) {
            return Ok(());
        }
        let profile = context.grade(persona.clone(), context.face(persona))?;
        let Some(did) = profile.did() else { return Ok(()) };
        self.history.add(
            did,
            persona,
            carried::proof_file(context.renderer()?, &profile, Design::default())?,
        )
    }
}

fn about(warning: Diagnostic, file: &str) -> Diagnostic {
    let message = format!("{file}: {}", warning.summary());
    warning.at("").with_message(message).with_fact("file", file)
}
