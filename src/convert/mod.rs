//! Other agent formats, in and out: see [`import`] and [`export()`].

// An import goes `gather`, `source`, `formats`, `draft`, `destination`, `plan`. Only `gather` and
// `destination` read files, and only `Plan::write` writes one.

pub(crate) mod apply;
mod carried;
mod claude_tools;
mod clause;
mod destination;
mod draft;
pub(crate) mod export;
mod formats;
mod frontmatter;
mod gather;
mod in_memory;
mod markdown;
mod names;
mod picture;
pub(crate) mod plan;
mod prose;
mod record;
pub(crate) mod review;
mod search;
mod secrets;
mod source;
mod spelling;
mod tools;
mod wording;

#[cfg(any(test, fuzzing))]
mod fuzzing;

pub(crate) use self::destination::OutputFolder;
pub use self::export::{CardVersion, ExportFormat, Exported, export};
#[cfg(feature = "cli")]
pub(crate) use self::formats::IMPORTERS;
pub(crate) use self::formats::Importer;
#[cfg(any(test, fuzzing))]
pub(crate) use self::fuzzing::fuzz;
pub(crate) use self::gather::{Found, Gatherer};
pub use self::in_memory::{Imported, import};
pub(crate) use self::names::id as id_for;
pub(crate) use self::plan::Plan;
pub(crate) use self::search::Exclusions;
#[cfg(feature = "cli")]
pub(crate) use self::search::walk;
