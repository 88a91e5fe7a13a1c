//! One marked block, with a persona's identity and voice, inside a file that the user owns.
//!
//! `block` words it, `slot` finds where a format keeps its prompt, `host` edits that place, and
//! `search` finds the files that belong to a persona.

mod block;
mod host;
mod search;
mod slot;
#[cfg(test)]
mod tests;

pub(crate) use self::block::{Block, BlockOwner, hand_written, is_current, unproven};
pub(crate) use self::host::Host;
pub(super) use self::host::without_blocks;
pub(crate) use self::search::{Search, Target};
