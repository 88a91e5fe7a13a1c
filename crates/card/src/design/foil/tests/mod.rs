//! What holds of every foil card.

mod light;
mod portrait;
mod qr;
mod text;

use super::*;
use crate::claims::Claims;
use crate::draw::text::Fonts;
use crate::moments::moments;
use crate::{CardFormat, CardOptions, Design, Tier};

fn options(format: CardFormat) -> CardOptions {
    CardOptions::new(format).design(Design::Foil)
}

/// Runs `look` on a card that is laid out with the bundled fonts.
fn with_card<T>(
    claims: &Claims<'_>,
    face: ShownFace<'_>,
    options: &CardOptions,
    look: impl FnOnce(Foil<'_>) -> T,
) -> T {
    let mut fonts = Fonts::new();
    fonts.decline_system();
    look(Foil::new(Input { claims, face, fonts: &fonts, options, extents: None }))
}

type Frame = Vec<[u8; 4]>;

fn frames(card: Foil<'_>) -> Vec<Frame> {
    let moments = moments(card.input.claims.credentials.tier, card.input.options);
    let scene = Box::new(card).scene(true).unwrap();
    let mut canvas = scene.canvas();
    let frame = |moment| {
        scene.draw(&mut canvas, moment);
        canvas.picture().pixels.to_vec()
    };
    moments.into_iter().map(frame).collect()
}

fn moving_tiers() -> impl Iterator<Item = Tier> {
    Tier::ALL.into_iter().filter(|&tier| tier >= Tier::Rare)
}
