//! Validate, sign and verify OpenAgent personas, and render them as trading cards.
//!
//! A [`Persona`] is a valid file. A [`Verifier`] turns it into a [`Profile`], which is the only
//! thing that has a [`Tier`], and the only thing that can be rendered.
//!
//! ```
//! use openagent::{Persona, SecretKey, Tier, Verifier};
//!
//! let persona = Persona::parse(
//!     "id: pilot
//! name: Pilot
//! role: Harbour pilot
//! behavior: Brings each release in through the narrows.
//! face: { ref: generated, anchor: peaked cap }
//! voice: { audio: { base: Orus } }
//! ",
//! )?;
//! let key = SecretKey::generate()?;
//! let signed = persona.mint(&key)?;
//!
//! let verifier = Verifier::offline();
//! let profile = verifier.verify(signed.clone());
//! assert_eq!(profile.did(), Some(&key.did()));
//! assert!(profile.tier() >= Tier::Common);
//!
//! let edited = String::from_utf8_lossy(&signed.to_bytes()).replace("Harbour", "Chief");
//! assert_eq!(verifier.verify(Persona::parse(edited)?).tier(), Tier::Ungraded);
//! # Ok::<(), openagent::Error>(())
//! ```
//!
//! Those short calls work on what a program holds in memory. [`ops`] does all that the command line
//! does: it mints into a keystore, verifies any file, imports, applies and publishes. The programs in
//! `examples/` show each.
//!
//! With no features the crate validates, signs, verifies and grades. `render` adds cards, `net`
//! adds HTTP, `convert` adds import and export, and `cli`, the default, adds them all and the binary.
//! `draw` is `render` in Rust alone, without `webp`, `mp4` and `system-fonts`.

#![warn(missing_docs, unnameable_types)]

/// Files under `assets/web`, joined into one string in the binary.
#[cfg(feature = "cli")]
macro_rules! asset {
    ($($path:literal),+) => {
        concat!($(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/web/", $path))),+)
    };
}

pub mod ops;
pub mod statements;
mod verifier;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "cli")]
mod conformance;
#[cfg(feature = "convert")]
pub mod convert;
#[cfg(feature = "cli")]
mod gallery;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod harness;
#[cfg(feature = "cli")]
mod mcp;
#[cfg(feature = "cli")]
mod speech;
#[cfg(feature = "cli")]
mod web;

pub use openagent_base::diagnostic::{Code, Diagnostic, Error, ErrorKind, Location, Result};
use openagent_base::{bytes, diagnostic, limits, system, text};
#[cfg(feature = "draw")]
use openagent_card as card;
/// ```
/// use openagent::{CardFormat, CardOptions, Persona, Renderer, Verifier};
///
/// let profile = Verifier::offline().verify(Persona::load("examples/ember.persona.yaml")?);
/// let options = CardOptions::new(CardFormat::Gif).width(360).frames(12);
/// let card = Renderer::new().render(&profile, &options)?;
/// assert_eq!((card.width, card.height, card.frames), (360, 504, 12));
/// assert!(card.bytes.starts_with(b"GIF89a"));
/// # Ok::<(), openagent::Error>(())
/// ```
#[cfg(feature = "draw")]
pub use openagent_card::Renderer;
#[cfg(feature = "draw")]
pub use openagent_card::{Card, CardFormat, CardOptions, Design, check::CardCheck};
/// ```
/// let key = openagent::SecretKey::generate()?;
/// assert_eq!(openagent::SecretKey::parse(key.to_pem()?.as_ref())?.did(), key.did());
/// # Ok::<(), openagent::Error>(())
/// ```
pub use openagent_core::SecretKey;
pub use openagent_core::{Did, Persona, Profile, Tier, Verdict};
use openagent_core::{document, identity, persona, profile, resolver, trust};
#[cfg(feature = "convert")]
use openagent_graphics::portrait;
#[cfg(feature = "draw")]
pub use openagent_graphics::portrait::Backdrop;

pub use self::verifier::Verifier;

/// The typed fields of a [`Persona`].
///
/// ```
/// let persona = openagent::Persona::load("examples/ember.persona.yaml")?;
/// let fields = persona.fields();
/// assert_eq!(fields.face.reference.as_deref(), persona.text("/face/ref"));
/// assert!(!fields.voice.written.rules.is_empty());
/// # Ok::<(), openagent::Error>(())
/// ```
pub mod fields {
    pub use crate::persona::extension::{Capabilities, Extension};
    pub use crate::persona::fields::{
        Audio, Author, Face, Fields, Org, Parent, Provenance, Recipe, Voice, Written,
    };
}
