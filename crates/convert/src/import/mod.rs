//! Turning another tool's agent into a persona.
//!
//! An import goes through `gather`, `source`, `formats`, `draft`, `destination` and `plan`. Only
//! `gather` and `destination` read files, and only `Plan::write` writes one.

pub mod adopted;
pub mod agent_files;
mod carried;
pub mod definition;
pub(crate) mod destination;
pub(crate) mod draft;
pub(crate) mod formats;
pub(crate) mod fuzzing;
pub(crate) mod gather;
pub mod in_memory;
mod markdown;
mod mentions;
pub mod plan;
pub(crate) mod record;
pub mod review;
pub(crate) mod search;
mod secrets;
mod source;
mod wording;
