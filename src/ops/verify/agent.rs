//! The report on the file that an agent runs on: who signed it, and whether it has changed since.

use std::path::PathBuf;

use openagent_convert::apply::{Block, BlockOwner};
use openagent_convert::import::agent_files::{DefinedAgent, agent_files, agents_in};
use openagent_convert::import::definition::Definition;
use serde::Serialize;

use super::personas::KnownPersona;
use super::{Checked, Report, Request, Standing, Subject};
use crate::card::check::copy::find;
use crate::ops::{Code, Context, Input, Inputs, Signer, team};
use crate::persona::file_name;
use crate::profile::findings_on_key;
use crate::profile::verdict::{Finding, Findings};
use crate::system::paths;
use crate::trust::provenance::claimed_did;
use crate::{Did, Error, Persona, Profile, Result, limits};

/// What is known of one agent.
#[derive(Clone, Serialize)]
#[serde(tag = "kind", rename = "agent", rename_all = "camelCase")]
pub struct AgentFacts {
    /// The file's name, or `-` for standard input.
    pub file: String,
    /// The file's own name for the agent.
    pub agent: String,
    /// Whether the file holds the persona's block, with its voice.
    pub has_block: bool,
    /// Its persona, if one was found whose signature holds.
    #[serde(flatten)]
    pub signer: Option<Signer>,
    /// Where the persona came from.
    pub persona_from: Option<String>,
}

/// Like [`Inputs::gather`], and a folder also gives each file that an agent runs on.
pub fn gather(named: &[PathBuf]) -> Inputs {
    let mut inputs = Inputs::gather(named);
    for folder in named.iter().filter(|path| path.is_dir()) {
        let found = |path| Input::Found { path, folder: folder.clone() };
        let agents: Vec<Input> = agent_files(folder).into_iter().map(found).collect();
        // A folder of agents need hold no persona.
        inputs.all.retain(|input| {
            agents.is_empty() || !matches!(input, Input::Unusable(it, cause) if it == folder && cause.cause() == Code::Usage)
        });
        inputs.all.extend(agents);
    }
    let mut seen = std::collections::HashSet::new();
    inputs.all.retain(|input| named.len() == 1 || seen.insert(input.name()));
    inputs
}

/// Refuses an agent's file that a search found, if it is a link that cannot be followed.
pub(super) fn refuse_link(input: &Input) -> Result<()> {
    match input {
        Input::Found { path, folder }
            if file_name::stem(path).is_none()
                && (path.is_dir() || !paths::is_inside(path, folder)) =>
        {
            Err(Error::rejected(format!(
                "it is a link to {}, which was not checked",
                paths::real(path).display()
            ))
            .with_code(Code::FileOutsideFolder)
            .with_hint("name the link's target too"))
        }
        _ => Ok(()),
    }
}

/// `None` if the file defines no agent.
pub(super) fn of_file(
    context: &Context,
    input: &Input,
    bytes: &[u8],
    request: &Request,
) -> Result<Option<Report>> {
    let is_named_as_persona = input.path().is_some_and(|path| file_name::stem(path).is_some());
    let is_markdown = input.name().to_lowercase().ends_with(".md");
    if is_named_as_persona || !is_markdown && Persona::parse(bytes).is_ok() {
        return Ok(None);
    }
    let agents = agents_in(input.path(), &input.name(), bytes, context.is_confined());
    let checks = agents.iter().map(|agent| check(context, input, agent, request));
    let checks = checks.collect::<Result<Vec<Checked>>>()?;
    let gravest = (0..checks.len()).min_by_key(|&at| checks[at].findings.rank());
    let mut agents: Vec<Report> = checks.into_iter().map(|it| it.report(request)).collect();
    Ok(gravest.map(|at| match agents.len() {
        1 => agents.remove(0),
        _ => Report { agents: agents.clone(), ..agents.remove(at) },
    }))
}

fn check(
    context: &Context,
    input: &Input,
    agent: &DefinedAgent,
    request: &Request,
) -> Result<Checked> {
    let blocks = agent.definition.as_ref().map_or(&[][..], |it| &it.blocks);
    let key = blocks.first().and_then(|block| Did::parse(block.owner.did.as_ref()?).ok());
    let facts = AgentFacts {
        file: input.name(),
        agent: agent.key.clone(),
        has_block: !blocks.is_empty(),
        signer: None,
        persona_from: None,
    };
    let compare = |known: &KnownPersona| with_persona(context, agent, known, facts.clone());
    let (finding, cause) = match personas(context, input, agent, key.as_ref(), request) {
        Ok(found) if !found.is_empty() => {
            // If it fits none, the report is on the first, which is the present version.
            let all = found.iter().rev().take(limits::COPY_VERSIONS + 1).map(compare);
            let best =
                all.collect::<Result<Vec<_>>>()?.into_iter().max_by_key(|it| it.findings.rank());
            return best.ok_or_else(|| Error::rejected("no persona was found"));
        }
        Ok(_) if key.is_none() => (
            Finding::Unsigned,
            Error::rejected("no persona was found for this agent, so anyone may have written it"),
        ),
        Ok(_) => (
            Finding::Unconfirmed,
            Error::rejected("its block names a key, and that key's persona was not found"),
        ),
        Err(cause) => (Finding::Unconfirmed, cause.about("its persona was not found")),
    };
    let (mut findings, mut standing) = (Findings::default(), Standing::default());
    findings.add(
        finding,
        cause.with_code(Code::PersonaNotFound).with_hint("ask its author for the signed persona"),
    );
    if let Some(key) = &key {
        let registries = &context.verifier()?.registries;
        findings.extend(findings_on_key(key, registries));
        standing = Standing::of_key(key, registries);
    }
    Ok(Checked {
        findings,
        signed: false,
        subject: Subject::Agent(Box::new(facts)),
        standing,
        proved: String::new(),
    })
}

/// The first place that has a persona for the agent decides. Otherwise a forger could sign the changed
/// file with a key of their own, and have its block lead past the persona that the reader has.
fn personas(
    context: &Context,
    input: &Input,
    agent: &DefinedAgent,
    key: Option<&Did>,
    request: &Request,
) -> Result<Vec<KnownPersona>> {
    let among = |known: &[KnownPersona]| -> Vec<KnownPersona> {
        known
            .iter()
            .filter(|it| agent.is_claimed_by(&it.persona))
            .take(limits::COPY_PERSONAS)
            .cloned()
            .collect()
    };
    if !request.personas.is_empty() {
        let found = Some(among(&request.personas)).filter(|it| !it.is_empty());
        return found.ok_or_else(|| Error::rejected("none of those that you gave is this agent's"));
    }
    let in_cast =
        input.path().map(|file| among(&team::cast_for(context, file))).unwrap_or_default();
    let Some(key) = key.filter(|_| in_cast.is_empty()) else { return Ok(in_cast) };
    let verifier = context.verifier()?;
    let address = agent.definition.as_ref().ok().and_then(|it| it.blocks.first()?.address());
    let is_alike =
        |a: &Persona, b: &Persona| a.prompt_pin() == b.prompt_pin() && block_of(a) == block_of(b);
    match address
        .filter(|_| !verifier.has_revoked(key))
        .map(|page| find::at_address(&verifier.network, &page, key, is_alike))
    {
        Some(Ok(found)) => Ok(found),
        at_address => match find::in_registries(&verifier.registries, &verifier.network, key)? {
            listed if listed.is_empty() => at_address.unwrap_or(Ok(listed)),
            listed => Ok(listed),
        },
    }
}

fn block_of(persona: &Persona) -> Block {
    Block::new(persona, &BlockOwner::new(persona, claimed_did(persona).as_ref()))
}

fn with_persona(
    context: &Context,
    agent: &DefinedAgent,
    known: &KnownPersona,
    facts: AgentFacts,
) -> Result<Checked> {
    // The agent runs the same with any face, so none is read.
    let profile: Profile = context.verifier()?.verify_with_face(known.persona.clone(), Ok(None));
    let mut findings = profile.findings.clone();
    if profile.did().is_some() {
        match &agent.definition {
            Ok(definition) => {
                findings.extend(changes(definition, agent.can_be_pinned, &known.persona))
            }
            Err(cause) => findings
                .add(Finding::Unconfirmed, cause.clone().about("its definition cannot be checked")),
        }
    }
    if known.is_retired {
        findings.add(
            Finding::Retired,
            Error::rejected("its team has retired this agent")
                .with_code(Code::Retired)
                .with_hint("stop running it"),
        );
    } else if known.successor.is_some() {
        findings.add(
            Finding::Outdated,
            Error::rejected("it is an earlier version, and its key has signed another since")
                .with_code(Code::Outdated)
                .with_hint("get the present version from its team"),
        );
    }
    let facts = AgentFacts {
        signer: Signer::of(&profile),
        persona_from: Some(known.origin.clone()),
        ..facts
    };
    Ok(Checked {
        findings,
        signed: known.persona.fields().provenance.signature.is_some(),
        subject: Subject::Agent(Box::new(facts)),
        standing: Standing::of_profile(&profile, context)?,
        proved: "its prompt, tools, limits and hooks are as they were signed".to_owned(),
    })
}

fn changes(
    definition: &Definition,
    can_be_pinned: bool,
    persona: &Persona,
) -> Vec<(Finding, Error)> {
    let changed = |what: &str| {
        let hint =
            "do not run it until you have read the change; if the change is yours, sign it again";
        (Finding::Differs, Error::rejected(what).with_code(Code::PromptChanged).with_hint(hint))
    };
    let unchecked = |what: &str, code, hint: &str| {
        (Finding::ShownUnchecked, Error::rejected(what).with_code(code).with_hint(hint))
    };
    let block = block_of(persona);
    let mut found = Vec::from_iter(match persona.prompt_pin() {
        _ if !can_be_pinned => Some(unchecked(
            "the text around the block, which no persona pins",
            Code::NotCovered,
            "read it, or name the file that defines the agent",
        )),
        None => Some(unchecked(
            "the prompt, since the persona pins none",
            Code::PromptNotPinned,
            "its owner must sign it again",
        )),
        Some(pin) if *pin != definition.digest => {
            Some(changed("its prompt, tools, limits or hooks have changed since it was signed"))
        }
        Some(_) => None,
    });
    if !definition.blocks.iter().all(|found| found.is(&block)) {
        found.push(changed("its block is not the one that the signed persona gives"));
    } else if can_be_pinned
        && definition.blocks.is_empty()
        && persona.fields().extension.requires_block
    {
        found.push(changed("its block, with the persona's voice and rules, has been taken out"));
    }
    found
}
