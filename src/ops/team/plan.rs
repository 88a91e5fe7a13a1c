//! Reading a team, and listing what is out of step.

use std::collections::HashSet;
use std::path::PathBuf;

use rayon::prelude::*;

use super::Request;
use super::file::Team;
use super::history::{History, version_of};
use super::members::{Member, Members};
use super::published::{self, Receipts};
use super::signers::{self, Signers};
use super::site;
use super::steps::{self, Action, Step};
use crate::ops::apply::{self, Mode, Status};
use crate::ops::org::OrgDocument;
use crate::ops::{Context, gallery, shown};
use crate::text::shorten;
use crate::{Diagnostic, Error, Result};

/// All that a team needs, to be in step with its file and its sources.
pub struct Plan {
    /// Empty if the team is in step.
    pub steps: Vec<Step>,
    /// What the user should know besides.
    pub warnings: Vec<Diagnostic>,
    /// A key of the team's is in the keystore, and is recorded for another checkout.
    pub has_unrecorded_keys: bool,
    pub(super) team: Team,
    pub(super) members: Members,
    pub(super) history: History,
    pub(super) signers: Signers,
    pub(super) document: Option<OrgDocument>,
    pub(super) withdrawn: Vec<PathBuf>,
    pub(super) receipts: Receipts,
}

/// Reads the team's file, its sources, its cast and its site. It writes nothing, and makes no key.
pub fn plan(context: &Context, request: &Request) -> Result<Plan> {
    let team = Team::load(&request.folder)?;
    let (members, history) = rayon::join(
        || Members::gather(context, &team, &request.renamed),
        || History::load(&team.cast),
    );
    let (mut members, history, document) = (members?, history?, signers::read_document(&team)?);
    refuse_namesakes(&members.all)?;
    site::departed(&team, &members.all, &history)?;
    let signers = match request.check {
        true => Signers::default(),
        false => Signers::find(context, &team, &members.all, document.as_ref(), request)?,
    };
    let earlier_org = document.as_ref().map(|it| it.did.as_str());
    members.all.par_iter_mut().try_for_each(|member| {
        let holds_key = signers.agents.contains_key(&member.path);
        member
            .join(context, &team, holds_key, earlier_org)
            .map_err(|it| it.about(member.path.display()))
    })?;
    let receipts = Receipts::read(context, &team, &mut members.warnings)?;
    let unpublished = members
        .all
        .iter()
        .filter(|it| it.is_active())
        .filter_map(|it| published::prompt(&team, it, &it.persona)?.err());
    members.warnings.extend(unpublished.map(Diagnostic::from));
    let (warnings, has_unrecorded_keys) =
        (std::mem::take(&mut members.warnings), signers.has_unrecorded);
    let (steps, withdrawn) = (Vec::new(), Vec::new());
    let mut plan = Plan {
        steps,
        warnings,
        has_unrecorded_keys,
        team,
        members,
        history,
        signers,
        document,
        withdrawn,
        receipts,
    };
    request.withdraw.iter().try_for_each(|version| plan.withdraw(version))?;
    let of_members = plan.members.all.par_iter().map(|member| plan.steps_of(context, member));
    let of_members = of_members.collect::<Result<Vec<_>>>()?.concat();
    plan.steps.extend(of_members);
    let stray = |file: &PathBuf| {
        Step::on_file(
            Action::Mend,
            shown(file),
            "it may run as an agent, and cannot be imported; correct it, or move it out of the folder",
        )
    };
    plan.steps.extend(plan.members.strays.iter().map(stray));
    plan.steps.extend(plan.steps_of_site(context)?);
    Ok(plan)
}

fn refuse_namesakes(members: &[Member]) -> Result<()> {
    let mut ids = HashSet::new();
    members.iter().find(|member| !ids.insert(member.id())).map_or(Ok(()), |member| {
        Err(Error::usage(format!(
            "{} has the id of another persona, '{}'",
            member.path.display(),
            member.id()
        ))
        .with_hint("give each persona an id of its own, or move one out of the cast"))
    })
}

impl Plan {
    /// How many agents the team has, the retired ones included.
    pub fn agents(&self) -> usize {
        self.members.all.len()
    }

    fn withdraw(&mut self, name: &str) -> Result<()> {
        let refuse = |why: &str, hint: &str| {
            Error::usage(format!("the version '{}' {why}", shorten(name, 60))).with_hint(hint)
        };
        let is_current = |it: &Member| it.signer.is_some() && version_of(&it.persona) == name;
        if self.members.all.iter().any(is_current) {
            return Err(refuse(
                "is an agent's present one",
                "edit the persona and sync, and then withdraw this version",
            ));
        }
        let version = self.history.take(name).ok_or_else(|| {
            refuse(
                "is not in the history",
                "an agent's page lists its earlier versions, such as 3fa9c2d1",
            )
        })?;
        let step = Step::on_file(Action::Withdraw, shown(&version.path), "you withdrew it");
        self.steps.push(Step { id: Some(version.persona.id().to_owned()), ..step });
        self.withdrawn.push(version.path);
        Ok(())
    }

    pub(super) fn can_sign(&self, member: &Member) -> bool {
        self.signers.agents.contains_key(&member.path)
            || member.key().is_none() && self.signers.makes_keys
    }

    /// Whether the team's organisation should vouch for the member, and does not yet.
    pub(super) fn lacks_attestation(&self, member: &Member) -> bool {
        let (Some(org), earlier) = (self.team.org(), self.document.as_ref()) else { return false };
        let is_attested =
            |it: &OrgDocument| it.did == org.as_str() && signers::is_attested(&member.persona, it);
        !member.has_other_org(&self.team, earlier.map(|it| it.did.as_str()))
            && !earlier.is_some_and(is_attested)
    }

    fn steps_of(&self, context: &Context, member: &Member) -> Result<Vec<Step>> {
        let mut steps = if member.is_active() { steps::of_persona(member) } else { Vec::new() };
        if let Some(source) = &member.source {
            let retired =
                Error::usage("a host can still run this retired agent").with_hint("delete it");
            let fault = member.definition.as_ref().and_then(|it| it.as_ref().err());
            let fault = fault.or(member.is_retired.then_some(&retired));
            steps.extend(fault.map(|cause| Step::to_mend(member, source.clone(), cause)));
        }
        let action = |wanted, is_possible| if is_possible { wanted } else { Action::Await };
        match &member.signer {
            None if member.is_active() => {
                let last = member.key().and_then(|did| self.history.of(&did).first());
                let reason = match member.key() {
                    Some(_)
                        if member
                            .was
                            .as_ref()
                            .is_some_and(|was| was.value() != member.persona.value()) =>
                    {
                        "the update needs a new signature"
                    }
                    Some(_) => "it has changed since it was signed",
                    None => "it has no key yet",
                };
                let fields = steps::changed_fields(last.map(|it| &it.persona), member);
                steps.push(Step {
                    fields,
                    ..Step::new(action(Action::Sign, self.can_sign(member)), member, reason)
                });
            }
            Some(_) if member.is_active() && self.lacks_attestation(member) => {
                let has_org_key = self.signers.org.is_some()
                    || self.document.is_none() && self.signers.makes_keys;
                let action = action(Action::Attest, has_org_key && self.can_sign(member));
                steps.push(Step::new(action, member, "the organisation has not vouched for it"));
            }
            Some(did) if self.history.find(did, &member.persona).is_none() => {
                steps.push(Step::new(
                    Action::Record,
                    member,
                    "its signed version is not in the history",
                ));
            }
            _ => {}
        }
        // A persona that is about to change gets its block after that.
        if member.signer.is_some() && !member.is_retired {
            for target in &member.prompts {
                let report = match apply::to_prompt(
                    context,
                    &member.persona,
                    &member.path,
                    target,
                    Mode::Check,
                ) {
                    Ok(outcome) => outcome.report,
                    Err(cause) if cause.cause() == crate::Code::Usage => {
                        steps.push(Step::to_mend(member, shown(&target.file), &cause));
                        continue;
                    }
                    Err(cause) => return Err(cause.about(target.file.display())),
                };
                let reason = if report.status == Status::Missing {
                    "it has no block"
                } else {
                    "its block is out of date"
                };
                if !report.ok {
                    steps.push(Step {
                        file: report.file,
                        ..Step::new(Action::Apply, member, reason)
                    });
                }
            }
        }
        Ok(steps)
    }

    /// A site that is not there is no drift, since many teams build theirs only in CI.
    fn steps_of_site(&self, context: &Context) -> Result<Vec<Step>> {
        let mut steps = Vec::new();
        let wanted = self.team.org().map(|org| org.as_str().to_owned());
        let is_current = |it: &OrgDocument| {
            Some(&it.did) == wanted.as_ref() && it.name.as_ref() == Some(&self.team.name)
        };
        if wanted.is_some() && !self.document.as_ref().is_some_and(is_current) {
            let file = shown(&signers::document_path(&self.team)?);
            steps.push(Step::on_file(
                Action::Publish,
                file,
                "the organisation's document is missing or out of date",
            ));
        }
        if self.team.site.exists() {
            let entries = site::entries(
                context,
                &self.team,
                &self.members.all,
                (&self.history, &self.receipts),
            )?;
            let document = self.document.clone().filter(|_| wanted.is_some());
            let document = document.map(|it| site::published_document(it, &entries));
            let stale =
                gallery::stale_files(&site::request(&self.team), &entries, document.as_ref())?;
            steps.extend(
                stale.into_iter().map(|(file, why)| Step::on_file(Action::Publish, file, why)),
            );
        }
        Ok(steps)
    }
}
