//! The name of each agent's folder in the site.

use std::collections::{HashMap, HashSet};

use crate::card::check::copy::find::proof_path;
use crate::identity::keystore::{file_stem, is_windows_device};
use crate::trust::provenance;
use crate::{Did, Persona};

#[derive(Clone, Default)]
pub(crate) struct Slug {
    pub(super) text: String,
    /// An earlier persona has the same id.
    pub(crate) is_repeat: bool,
    /// The key that signed the persona, if its signature holds.
    key: Option<Did>,
    /// No earlier persona has that key.
    is_first_with_key: bool,
    /// The folders that the agent had under its earlier ids, which still lead to it.
    former: Vec<String>,
}

impl Slug {
    /// The id, numbered where ids repeat. No id holds an underscore, so a number cannot clash.
    pub(crate) fn for_each(personas: &[&Persona]) -> Vec<Self> {
        let signer =
            |persona: &&Persona| Some(provenance::verify(persona, None).verified()?.did().clone());
        let keys: Vec<Option<Did>> = personas.iter().map(signer).collect();
        let mut order: Vec<usize> = (0..personas.len()).collect();
        // Signed personas choose first, so that a forged copy never takes over the original's address.
        order.sort_by_key(|&at| keys[at].is_none());
        let mut seen = HashSet::new();
        let mut slugs = vec![Self::default(); personas.len()];
        let mut uses: HashMap<&str, usize> = HashMap::new();
        for at in order {
            let id = personas[at].id();
            let count = *uses.entry(id).and_modify(|count| *count += 1).or_insert(1);
            let is_bare = count == 1 && !is_windows_device(id);
            let text = if is_bare {
                file_stem(id)
            } else {
                format!("{}_{count}", file_stem(id).trim_end_matches('_'))
            };
            let (key, is_first_with_key) = (keys[at].clone(), seen.insert(&keys[at]));
            slugs[at] =
                Self { text, is_repeat: count > 1, key, is_first_with_key, former: Vec::new() };
        }
        slugs
    }

    /// Gives each agent the folders of its former ids, unless another agent has them now.
    pub(crate) fn keep_former<'a>(
        slugs: &mut [Self],
        former_ids: impl Iterator<Item = &'a [String]>,
    ) {
        let mut taken: HashSet<String> = slugs.iter().map(|slug| slug.text.clone()).collect();
        for (slug, ids) in slugs.iter_mut().zip(former_ids) {
            let folders = ids.iter().filter(|id| !is_windows_device(id)).map(|id| file_stem(id));
            slug.former = folders.filter(|folder| taken.insert(folder.clone())).collect();
        }
    }

    /// Like [`Self::path`], in each former folder.
    pub(crate) fn former_paths(&self, name: &str) -> impl Iterator<Item = String> {
        self.former.iter().map(move |folder| format!("agents/{folder}/{name}"))
    }

    /// The path within the site of one of the agent's files.
    pub(crate) fn path(&self, name: &str) -> String {
        format!("agents/{}/{name}", self.text)
    }

    /// Where the agent's proof is published. A QR code may open the agent's page or the front page,
    /// so the proof lies beside both.
    pub(crate) fn proof_paths(&self) -> Vec<String> {
        let Some(path) = self.key.as_ref().map(proof_path) else { return Vec::new() };
        let beside_pages = [self.path(&path)].into_iter().chain(self.former_paths(&path));
        beside_pages.chain(self.is_first_with_key.then(|| path.clone())).collect()
    }

    /// Not `*.persona.*`, or a later search of a parent folder would find the copies too.
    pub(crate) fn copy_name(&self, persona: &Persona) -> String {
        format!("{}.agent.{}", self.text, if persona.is_json() { "json" } else { "yaml" })
    }
}
