//! Other agent formats, in and out, with no file read or written: see [`import`] and [`export()`].

/// ```
/// use openagent::convert::{CardVersion, ExportFormat, export, import};
/// use openagent::{Persona, Verifier};
///
/// let verifier = Verifier::offline();
/// let profile = verifier.verify(Persona::load("examples/tern.persona.yaml")?);
/// let card = export(&profile, ExportFormat::CharacterCardPng(CardVersion::V3))?;
///
/// let back = import(card.bytes, "tern.png")?.remove(0).persona;
/// assert!(profile.did().is_some());
/// assert_eq!(verifier.verify(back).did(), profile.did());
/// # Ok::<(), openagent::Error>(())
/// ```
pub use openagent_convert::export::export;
/// ```
/// let subagent = "---
/// name: tide-reader
/// description: Reads the tide tables before each sailing.
/// ---
/// You are a tide analyst.";
/// let agents = openagent::convert::import(subagent, "tide-reader.md")?;
/// assert_eq!(agents[0].format, "claude");
/// assert_eq!(agents[0].persona.fields().role.as_deref(), Some("Tide analyst"));
/// # Ok::<(), openagent::Error>(())
/// ```
pub use openagent_convert::import::in_memory::import;
pub use openagent_convert::{CardVersion, ExportFormat, Exported, Imported};
