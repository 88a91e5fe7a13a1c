//! Other agent formats, in and out.
//!
//! An import goes `gather` → `Source` → `formats` → `Draft` → `cast` → `Plan`. Only `gather` and
//! `cast` read anything, and only `Plan::write` writes.

mod cast;
mod comments;
mod draft;
pub(crate) mod export;
mod formats;
mod frontmatter;
mod gather;
mod markdown;
mod names;
mod picture;
mod plan;
mod prose;
mod record;
mod secrets;
mod source;

#[cfg(any(test, fuzzing))]
mod fuzzing;

pub(crate) use self::cast::Cast;
pub(crate) use self::formats::{CHARACTER_CARD, IMPORTERS, Importer};
#[cfg(any(test, fuzzing))]
pub(crate) use self::fuzzing::fuzz;
pub(crate) use self::gather::{Found, Gatherer};
pub(crate) use self::names::id as id_for;
pub(crate) use self::plan::{Plan, Status};
