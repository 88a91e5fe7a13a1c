//! Who names whom, as a collaborator or as a parent.

use std::collections::{BTreeSet, HashMap};

use super::agent::Agent;
use crate::profile::rank::Rank;

/// One persona may name any number of strangers; the map shows the first few.
const MOST_ABSENT_FOR_EACH: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Collaborator,
    Parent,
}

/// A claim by the node `from` about the node `to`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Tie {
    pub(super) from: usize,
    pub(super) to: usize,
    pub(super) kind: Kind,
}

/// A graph whose nodes are the agents, followed by the absent.
pub(super) struct Ties<'a> {
    pub(super) absent: Vec<Absent<'a>>,
    /// For each agent, how many of its collaborators are past [`MOST_ABSENT_FOR_EACH`].
    pub(super) unshown: Vec<usize>,
    /// For each node, the ties that start or end at it.
    pub(super) at: Vec<Vec<Tie>>,
}

/// An id that is named, and that no agent in the gallery is known to answer to.
pub(super) struct Absent<'a> {
    pub(super) id: &'a str,
    /// Several agents have the id.
    pub(super) is_unclear: bool,
}

/// Which of the agents that share an id `speaker` means, if that is clear.
fn meant(
    agents: &[Agent],
    speaker: &Agent,
    namesakes: &[usize],
    signature: Option<&str>,
) -> Option<usize> {
    let org = |agent: &Agent| agent.view["org"]["key"].as_str().map(str::to_owned);
    let folders_shared = |agent: &Agent| {
        let both = agent.home.iter().zip(&speaker.home);
        both.flat_map(|(a, b)| a.iter().zip(b)).take_while(|(a, b)| a == b).count()
    };
    let closeness = |node: usize| {
        let agent = &agents[node];
        let is_named = signature.is_some() && agent.signature.as_deref() == signature;
        let is_colleague = org(agent).is_some() && org(agent) == org(speaker);
        // A forged copy never takes the original's ties.
        (
            is_named,
            agent.rank > Rank::Broken,
            is_colleague,
            folders_shared(agent),
            agent.signature.is_some(),
        )
    };
    let closest = namesakes.iter().map(|&node| closeness(node)).max()?;
    let mut best = namesakes.iter().copied().filter(|&node| closeness(node) == closest);
    let first = best.next()?;
    let key = |node: usize| agents[node].view["did"].as_str();
    best.all(|other| key(other).is_some() && key(other) == key(first)).then_some(first)
}

impl Tie {
    pub(super) fn other_end(self, node: usize) -> usize {
        if self.from == node { self.to } else { self.from }
    }
}

impl<'a> Ties<'a> {
    /// `agents` come most trusted first.
    pub(super) fn among(agents: &'a [Agent]) -> Self {
        let mut by_id: HashMap<&str, Vec<usize>> = HashMap::new();
        for (node, agent) in agents.iter().enumerate() {
            by_id.entry(&agent.id).or_default().push(node);
        }
        let (mut absent, mut all) = (Vec::new(), BTreeSet::new());
        let (mut absent_nodes, mut unshown) = (HashMap::new(), vec![0; agents.len()]);
        for (from, agent) in agents.iter().enumerate() {
            let parents =
                agent.parents.iter().map(|it| (Kind::Parent, &*it.id, it.signature.as_deref()));
            let collaborators =
                agent.collaborators.iter().map(|id| (Kind::Collaborator, &**id, None));
            let most_absent = absent.len() + MOST_ABSENT_FOR_EACH;
            for (kind, id, signature) in parents.chain(collaborators) {
                let namesakes = by_id.get(id).map_or(&[][..], Vec::as_slice);
                let found = meant(agents, agent, namesakes, signature);
                if found.is_none() && absent.len() < most_absent {
                    absent_nodes.entry(id).or_insert_with(|| {
                        absent.push(Absent { id, is_unclear: !namesakes.is_empty() });
                        agents.len() + absent.len() - 1
                    });
                }
                match found.or(absent_nodes.get(id).copied()) {
                    Some(to) => all.extend((to != from).then_some(Tie { from, to, kind })),
                    None => unshown[from] += usize::from(kind == Kind::Collaborator),
                }
            }
        }
        let mut at = vec![Vec::new(); agents.len() + absent.len()];
        for tie in all {
            at[tie.from].push(tie);
            at[tie.to].push(tie);
        }
        Self { absent, unshown, at }
    }

    /// The nodes that each node is tied to, either way.
    pub(super) fn neighbours(&self) -> Vec<Vec<usize>> {
        let of = |(node, ties): (usize, &Vec<Tie>)| {
            let distinct: BTreeSet<_> = ties.iter().map(|tie| tie.other_end(node)).collect();
            distinct.into_iter().collect()
        };
        self.at.iter().enumerate().map(of).collect()
    }
}
