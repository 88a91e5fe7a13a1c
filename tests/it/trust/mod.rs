//! Signing, keys, registries, organisations and statements.

mod agent_card_sdks;
mod agent_cards;
pub mod backups;
mod cache;
mod cards;
mod ci;
mod conformance;
#[cfg(target_os = "linux")]
mod failures;
mod git;
mod keys;
#[cfg(target_os = "linux")]
mod limits;
mod network;
pub mod org;
mod publishing;
mod registries;
mod revocation;
mod rotation;
mod shapes;
mod signing;
mod statements;
mod stored;
pub mod support;
mod upstream;
