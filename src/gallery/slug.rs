//! The name of each agent's folder in the site.

use std::collections::HashMap;

use crate::Persona;
use crate::identity::keystore::file_stem;
use crate::trust::provenance;

#[derive(Clone, Default)]
pub(crate) struct Slug {
    pub(super) text: String,
    /// An earlier persona has the same id.
    pub(crate) is_repeat: bool,
}

impl Slug {
    /// The id, numbered where ids repeat. No id holds an underscore, so a number cannot clash.
    pub(crate) fn for_each(personas: &[Persona]) -> Vec<Self> {
        let mut order: Vec<usize> = (0..personas.len()).collect();
        // Signed personas choose first, so that a forged copy never takes over the original's address.
        order
            .sort_by_cached_key(|&at| provenance::verify(&personas[at], None).verified().is_none());
        let mut slugs = vec![Self::default(); personas.len()];
        let mut uses: HashMap<&str, usize> = HashMap::new();
        for at in order {
            let id = personas[at].id();
            let count = *uses.entry(id).and_modify(|count| *count += 1).or_insert(1);
            let is_bare = count == 1 && !is_windows_device(id);
            let text = if is_bare { file_stem(id) } else { format!("{}_{count}", file_stem(id)) };
            slugs[at] = Self { text, is_repeat: count > 1 };
        }
        slugs
    }

    /// The path within the site of one of the agent's files.
    pub(crate) fn path(&self, name: &str) -> String {
        format!("agents/{}/{name}", self.text)
    }

    /// Not `*.persona.*`, or a later search of a parent folder would find the copies too.
    pub(crate) fn copy_name(&self, persona: &Persona) -> String {
        format!("{}.agent.{}", self.text, if persona.is_json() { "json" } else { "yaml" })
    }
}

pub(super) fn is_windows_device(name: &str) -> bool {
    matches!(
        name.as_bytes(),
        b"con"
            | b"prn"
            | b"aux"
            | b"nul"
            | [b'c', b'o', b'm', b'0'..=b'9']
            | [b'l', b'p', b't', b'0'..=b'9']
    )
}
