//! The block's markers and words.

use crate::convert::export::text::prompt;
use crate::{Did, Persona};

pub(super) const BEGIN: &str = "<!-- openagent:begin ";
pub(super) const END: &str = "<!-- openagent:end -->";

/// Whose block it is, as its first line says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct BlockOwner {
    pub(crate) id: String,
    /// Only a persona whose signature holds gets one written.
    pub(crate) did: Option<String>,
}

impl BlockOwner {
    pub(crate) fn new(persona: &Persona, did: Option<&Did>) -> Self {
        Self { id: persona.id().to_owned(), did: did.map(Did::to_string) }
    }

    /// `None` unless the line is an opening marker.
    pub(super) fn in_marker(line: &str) -> Option<Self> {
        let mut words = line.strip_prefix(BEGIN)?.strip_suffix(" -->")?.split(' ');
        let id = words.next()?.to_owned();
        let did = words.next().filter(|word| word.starts_with("did:")).map(str::to_owned);
        Some(Self { id, did })
    }

    /// Anyone can take an id, so a block that names a key belongs to that key.
    pub(crate) fn admits(&self, other: &Self) -> bool {
        if self.did.is_some() { self.did == other.did } else { self.id == other.id }
    }
}

impl std::fmt::Display for BlockOwner {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.id)?;
        self.did.iter().try_for_each(|did| write!(f, " {did}"))
    }
}

/// The block's lines, markers included.
pub(crate) struct Block(pub(super) Vec<String>);

impl Block {
    pub(crate) fn new(persona: &Persona, owner: &BlockOwner) -> Self {
        let begin = format!("{BEGIN}{owner} (edit the persona, not this block) -->");
        let mut lines = vec![begin, String::new()];
        lines.extend(prompt(persona).split("\n\n").enumerate().flat_map(|(index, paragraph)| {
            let paragraph = inert(paragraph).trim().to_owned();
            // The behavior is the one paragraph that starts with the persona's own words.
            let is_markup = index == 1
                && persona.fields().behavior.is_some()
                && paragraph.starts_with(|c: char| c.is_ascii_punctuation());
            let text = format!("{}{}", if is_markup { "\\" } else { "" }, paragraph);
            text.lines()
                .map(|line| line.trim_end().to_owned())
                .chain([String::new()])
                .collect::<Vec<_>>()
        }));
        lines.push(END.to_owned());
        Self(lines)
    }
}

/// The text with nothing that a tool would act on before its model reads it: a comment, `@path`,
/// `{file:…}`, `${input}` or ``!`command` ``.
fn inert(text: &str) -> String {
    let mut kept = String::new();
    // YAML has no way to hold these raw.
    for c in text.chars().filter(|c| !['\u{feff}', '\u{fffe}', '\u{ffff}'].contains(c)) {
        if kept.ends_with('{') && c != ' ' || kept.ends_with('!') && c == '`' {
            kept.push(' ');
        }
        kept.push(if c == '@' && !kept.ends_with(char::is_alphanumeric) { '＠' } else { c });
    }
    kept.replace("<!--", "<\\!--").replace("-->", "--\\>")
}
