//! Validate, sign and verify OpenAgent personas, and render them as trading cards.

// Much of the crate serves the command line alone.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod diagnostic;
mod limits;
mod text;

mod document;
mod identity;
mod persona;
mod profile;
mod system;
mod trust;

#[cfg(feature = "render")]
mod card;
#[cfg(feature = "render")]
mod draw;
#[cfg(feature = "render")]
mod encode;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "cli")]
mod conformance;
#[cfg(feature = "cli")]
mod convert;
#[cfg(feature = "cli")]
mod flow;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod harness;
#[cfg(feature = "cli")]
mod speech;
#[cfg(feature = "cli")]
mod web;

#[cfg(feature = "render")]
pub use card::{Card, CardFormat, CardOptions, Renderer};
pub use diagnostic::{Diagnostic, Error, ErrorKind, Location, Result};
pub use identity::{Did, SecretKey};
pub use persona::Persona;
pub use profile::{Profile, Verifier};
pub use trust::tier::Tier;
