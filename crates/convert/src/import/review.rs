//! What a person should check after an import. Each doubt is a YAML comment in the persona, which
//! no signature covers. The user settles a doubt by deleting the comment or by editing the field.

use std::fmt;

use serde::Serialize;

use super::record::Record;
use crate::Persona;

/// Starts each comment that says what was defaulted or left out.
pub(super) const MARK: &str = "# import:";

/// A field that an import could not fill well.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Doubt {
    /// Its dotted path.
    pub field: &'static str,
    /// What is wrong with it.
    pub reason: &'static str,
}

const fn doubt(field: &'static str, reason: &'static str) -> Doubt {
    Doubt { field, reason }
}

// Never reword these: `open` finds doubts by searching existing personas for the exact text.
pub(super) const NO_ROLE: Doubt = doubt("role", "the source gives no job title");
pub(super) const CUT_ROLE: Doubt = doubt("role", "it was cut short");
pub(super) const NO_BEHAVIOR: Doubt = doubt("behavior", "the source does not say what it does");
pub(super) const CUT_BEHAVIOR: Doubt = doubt("behavior", "it was cut short");
pub(super) const RAW_BEHAVIOR: Doubt = doubt("behavior", "it may not be a whole sentence");
pub(super) const NO_VOICE: Doubt =
    doubt("voice.written.rules", "the source gives no rule and no quote");
const ALL: [Doubt; 6] = [NO_ROLE, CUT_ROLE, NO_BEHAVIOR, CUT_BEHAVIOR, RAW_BEHAVIOR, NO_VOICE];

impl fmt::Display for Doubt {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}: {}", self.field, self.reason)
    }
}

impl Doubt {
    pub(super) fn comment(self) -> String {
        format!("check {self}. Edit it, or delete this line.")
    }
}

/// The doubts that nobody has settled yet.
pub fn open(persona: &Persona) -> Vec<Doubt> {
    let text = persona.document().text();
    let mut doubts = ALL.to_vec();
    doubts.retain(|doubt| text.contains(&format!("{MARK} {}", doubt.comment())));
    if !doubts.is_empty() {
        let record = Record::of(persona.value());
        let is_unedited =
            |field| record.as_ref().is_some_and(|it| it.is_unedited(persona.value(), field));
        doubts.retain(|it| {
            is_unedited(it.field) && (*it != NO_VOICE || is_unedited("voice.written.sample"))
        });
    }
    doubts
}
