//! The instants at which a card's frames are drawn.

use super::{CardFormat, CardOptions};
use crate::Tier;
use crate::draw::math::sin;
use crate::draw::scene::Moment;

/// Whether a tier's card has anything to animate.
pub fn moves(tier: Tier) -> bool {
    tier >= Tier::Rare
}

pub(super) fn moments(tier: Tier, options: &CardOptions) -> Vec<Moment> {
    let count = match &options.clip {
        Some(clip) => clip.frames(options.fps),
        None if options.format.is_animated() && options.moves(tier) => options.frames,
        // Sites refuse a video of under a second or so.
        None if options.format == CardFormat::Mp4 => 2 * options.fps,
        None => 1,
    };
    let moment = |index: u32| {
        let turns = (index % options.frames) as f32 / options.frames as f32;
        // The light lingers where the card looks best, which is also where the loop joins.
        let light = if options.moves(tier) {
            turns - 0.4 * sin(turns) / std::f32::consts::TAU
        } else {
            0.0
        };
        Moment { light, progress: index as f32 / count as f32 }
    };
    (0..count).map(moment).collect()
}
