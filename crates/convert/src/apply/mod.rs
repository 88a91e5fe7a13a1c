//! One marked block, with a persona's identity and voice, inside a file that the user owns.
//!
//! `block` writes the block's text, `slot` finds where a format keeps its prompt, `host` edits the
//! file at that place, and `search` finds the files that belong to a persona.

mod search;
#[cfg(test)]
mod tests;

pub use self::search::{Search, Target, prompts_of};
pub use crate::block::host::{FoundBlock, Host};
pub use crate::block::{Block, BlockOwner, hand_written, is_current, lines_without_checksum};
