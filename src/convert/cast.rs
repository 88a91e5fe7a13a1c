//! The output folder: which of its files belongs to which agent, and ids for the new ones.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::comments::MARK;
use super::gather::Found;
use super::plan::{Agent, Plan, occupied};
use super::record::{self, Record};
use crate::identity::keystore::file_stem;
use crate::system::{encoding, files};
use crate::{Diagnostic, Error, Persona, Result, limits};

const ENDINGS: [&str; 3] = [".persona.yaml", ".persona.yml", ".persona.json"];

#[derive(Default)]
pub(crate) struct Cast {
    folder: PathBuf,
    /// The one file to write, when the user named it.
    target: Option<PathBuf>,
    residents: Vec<Resident>,
    /// Ids and file stems that a new agent may not have.
    taken: HashSet<String>,
    /// Files of ours that no longer load, by stem. Their agents must not be imported twice.
    broken: HashMap<String, Error>,
}

struct Resident {
    path: PathBuf,
    persona: Persona,
    record: Option<Record>,
}

/// Where an agent goes.
#[derive(Clone, Default)]
struct Seat {
    id: String,
    resident: Option<usize>,
    refusal: Option<Error>,
}

impl Cast {
    /// The personas in a folder, which need not exist yet.
    pub(crate) fn in_folder(folder: &Path) -> Result<Self> {
        let mut cast = Self { folder: folder.to_owned(), ..Self::default() };
        if !folder.exists() {
            return Ok(cast);
        }
        let mut paths: Vec<PathBuf> = files::list(folder)?.collect();
        // Shortest first, so that `reed` and not the user's `reed-copy` follows the source.
        paths.sort_by(|a, b| (a.as_os_str().len(), a).cmp(&(b.as_os_str().len(), b)));
        for path in paths {
            let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
            let stem = ENDINGS.iter().find_map(|ending| name.strip_suffix(ending));
            if let Some(stem) = stem.or((name == "persona.yaml").then_some("")) {
                cast.admit(stem, path);
            }
        }
        Ok(cast)
    }

    /// One file for one agent, whatever its id.
    pub(crate) fn in_file(file: &Path) -> Result<Self> {
        let mut cast = Self { target: Some(file.to_owned()), ..Self::default() };
        if file.metadata().is_ok_and(|file| file.len() > 0) {
            let persona = Persona::load(file).map_err(|_| occupied(file))?;
            let record = Record::of(persona.value());
            cast.residents.push(Resident { path: file.to_owned(), persona, record });
        }
        Ok(cast)
    }

    fn admit(&mut self, stem: &str, path: PathBuf) {
        self.taken.insert(stem.to_owned());
        match Persona::load(&path) {
            Ok(persona) => {
                self.taken.insert(persona.id().to_owned());
                self.residents.push(Resident {
                    record: Record::of(persona.value()),
                    persona,
                    path,
                });
            }
            Err(cause) => {
                let text = files::read(&path, limits::PERSONA).and_then(|b| encoding::text(&b));
                if text.is_ok_and(|text| text.contains(MARK) || text.contains(" imported:")) {
                    let message = format!("{} is no longer valid: {cause}", path.display());
                    let error =
                        Error::usage(message).with_hint("mend or remove it, and import again");
                    self.broken.insert(stem.to_owned(), error);
                }
            }
        }
    }

    /// For each source, the plan of each of its agents. Nothing is written.
    pub(crate) fn plan(mut self, sources: &[Found]) -> Vec<Result<Vec<Result<Plan>>>> {
        let (mut agents, mut ranges) = (Vec::new(), Vec::new());
        for found in sources {
            let start = agents.len();
            let mut namesakes: HashMap<&str, usize> = HashMap::new();
            for (importer, draft) in found.drafts() {
                let nth = namesakes.entry(&draft.key).and_modify(|n| *n += 1).or_default();
                agents.push(Agent::new(importer, draft, &format!("{}\n{nth}", found.origin)));
            }
            ranges.push(start..agents.len());
        }
        let seats = self.seat(&agents);
        let ids_of = |range: std::ops::Range<usize>| -> HashMap<(&str, &str), &str> {
            let key = |i: usize| (agents[i].importer.name, agents[i].draft.key.as_str());
            range.rev().map(|i| (key(i), seats[i].id.as_str())).collect()
        };
        let everywhere = ids_of(0..agents.len());
        let plan_source = |(found, range): (&Found, std::ops::Range<usize>)| {
            found.check()?;
            let near = ids_of(range.clone());
            let plan_agent = |i: usize| {
                self.plan_agent(&agents[i], &seats[i], |key| {
                    let key = (agents[i].importer.name, key);
                    near.get(&key).or_else(|| everywhere.get(&key)).map(|&id| id.to_owned())
                })
            };
            Ok(range.map(plan_agent).collect())
        };
        sources.iter().zip(ranges).map(plan_source).collect()
    }

    fn plan_agent(
        &self,
        agent: &Agent<'_>,
        seat: &Seat,
        id_of: impl Fn(&str) -> Option<String>,
    ) -> Result<Plan> {
        seat.refusal.clone().map_or(Ok(()), Err)?;
        let resident = seat.resident.map(|index| &self.residents[index]);
        let path = resident.map(|resident| resident.path.clone()).or(self.target.clone());
        let path = path.unwrap_or_else(|| self.folder.join(file_stem(&seat.id) + ENDINGS[0]));
        if let Some(carried) = &agent.draft.carried {
            return agent.restore(path, carried, resident.map(|resident| &resident.persona));
        }
        let fields = agent.draft.finish(&seat.id, id_of);
        if let Some(Resident { persona, record: Some(record), .. }) = resident {
            return agent.update(path, (persona, record), fields);
        }
        let mut plan = agent.create(path, fields)?;
        let wanted = agent.draft.wanted_id();
        if !wanted.is_empty() && wanted != seat.id {
            let message = format!("the id '{wanted}' is taken, so this agent is '{}'", seat.id);
            plan.warnings.push(Diagnostic::new("", message));
        }
        Ok(plan)
    }

    fn seat(&mut self, agents: &[Agent<'_>]) -> Vec<Seat> {
        let mut seats = vec![Seat::default(); agents.len()];
        let recognised = self.recognise(agents);
        let by_id: HashMap<String, usize> = self
            .residents
            .iter()
            .enumerate()
            .rev()
            .map(|(i, r)| (r.persona.id().to_owned(), i))
            .collect();
        let wanted: Vec<String> = agents.iter().map(|agent| agent.draft.wanted_id()).collect();
        // Sorted, so that who gets the bare id does not depend on the order of the sources.
        let mut order: Vec<usize> = (0..agents.len()).collect();
        order.sort_by_key(|&i| {
            let Agent { draft, origin, .. } = &agents[i];
            (draft.carried.is_none(), draft.key != wanted[i], &draft.key, origin)
        });
        for i in order {
            let resident = match &self.target {
                Some(_) => (!self.residents.is_empty()).then_some(0),
                None if agents[i].draft.carried.is_some() => by_id.get(&wanted[i]).copied(),
                None => recognised[i],
            };
            seats[i] = match resident {
                Some(index) => self.returning(&agents[i], index),
                None => self.newcomer(&agents[i], &wanted[i]),
            };
        }
        seats
    }

    fn returning(&self, agent: &Agent<'_>, index: usize) -> Seat {
        let Resident { path, persona, record } = &self.residents[index];
        let is_its_own = agent.draft.carried.is_some()
            || record.as_ref().is_some_and(|record| record.agent == agent.identity);
        let refusal = (!is_its_own).then(|| occupied(path));
        Seat { id: persona.id().to_owned(), resident: Some(index), refusal }
    }

    fn newcomer(&mut self, agent: &Agent<'_>, wanted: &str) -> Seat {
        let stem = if wanted.is_empty() { "agent" } else { wanted };
        let suffixed = (0..).map(|attempt| {
            let seed = match attempt {
                0 => agent.identity.clone(),
                _ => record::digest(&format!("{}{}{attempt}", agent.identity, agent.origin)),
            };
            format!("{stem}-{}", &seed[..6])
        });
        let mut candidates =
            Some(wanted.to_owned()).filter(|id| !id.is_empty()).into_iter().chain(suffixed);
        let is_fixed = agent.draft.carried.is_some();
        let is_open =
            |id: &String| is_fixed || !self.taken.contains(id) || self.broken.contains_key(id);
        let id = candidates.find(is_open).unwrap_or_default();
        let is_free = self.taken.insert(id.clone());
        let refusal = self.broken.get(&id).cloned().or_else(|| {
            (!is_free).then(|| occupied(&self.folder.join(file_stem(&id) + ENDINGS[0])))
        });
        Seat { id, resident: None, refusal }
    }

    /// The resident that each agent was imported to before: from the same place if there is
    /// one, else a namesake that it resembles, since sources get moved and copied.
    fn recognise(&self, agents: &[Agent<'_>]) -> Vec<Option<usize>> {
        let records =
            || self.residents.iter().enumerate().filter_map(|(i, r)| Some((i, r.record.as_ref()?)));
        let mut exact: HashMap<(&str, &str), usize> =
            records().rev().map(|(i, record)| ((&*record.agent, &*record.origin), i)).collect();
        let mut found: Vec<Option<usize>> =
            agents.iter().map(|agent| exact.remove(&(&*agent.identity, &*agent.origin))).collect();
        let claimed: HashSet<usize> = found.iter().flatten().copied().collect();
        let mut unclaimed: HashMap<&str, Vec<(usize, &Record)>> = HashMap::new();
        for (i, record) in records().filter(|(i, _)| !claimed.contains(i)) {
            unclaimed.entry(&record.agent).or_default().push((i, record));
        }
        for (agent, slot) in agents.iter().zip(&mut found).filter(|(_, slot)| slot.is_none()) {
            if let Some(namesakes) = unclaimed.get_mut(&*agent.identity) {
                *slot = closest(agent, namesakes).map(|at| namesakes.remove(at).0);
            }
        }
        found
    }
}

/// The namesake that shares most of the agent's own fields, if it shares at least half.
fn closest(agent: &Agent<'_>, namesakes: &[(usize, &Record)]) -> Option<usize> {
    let fields = agent.draft.finish("agent", |_| None);
    let mut own = record::field_digests(&fields.value);
    own.retain(|field, _| {
        !matches!(field.as_str(), "name" | "face.ref") && !fields.defaulted.contains(field)
    });
    let shared = |record: &Record| {
        own.iter().filter(|&(field, digest)| record.fields.get(field) == Some(digest)).count()
    };
    let scores = namesakes.iter().map(|(_, record)| shared(record)).enumerate();
    let (at, score) = scores.rev().max_by_key(|&(_, score)| score)?;
    (2 * score >= own.len()).then_some(at)
}
