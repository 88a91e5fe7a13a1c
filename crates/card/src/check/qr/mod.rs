//! Finding the QR codes of cards in a stranger's picture, with a bounded amount of work.
//!
//! `rqrr` decodes the modules, but we find the codes ourselves: a small picture full of corner
//! patterns keeps the search in `rqrr` busy for minutes.

mod corners;
mod grid;
mod shades;

use rayon::prelude::*;
use url::Url;

use self::shades::Shades;
use super::perspective::{Perspective, distance};
use crate::draw::scene::Pixels;
use crate::system::net;
use crate::{Did, limits};

/// The shade below which a pixel counts as dark: for a clean picture, a dim one and a pale one.
const THRESHOLDS: [f32; 3] = [136.0, 88.0, 176.0];
/// A picture with more pixels is searched at half its size.
const MOST_PIXELS: usize = 16_000_000;
/// A picture with more pixels is also searched at a quarter of its size, which takes away the
/// grain of a photograph.
const GRAINY_PIXELS: usize = 1_500_000;

/// A card's QR code in a picture.
pub(super) struct Sighting {
    pub(super) text: String,
    pub(super) key: Did,
    /// The page that the code opens.
    pub(super) address: Option<Url>,
    /// From design units, counted from the code's bottom right corner, to the picture's pixels.
    pub(super) place: Perspective,
}

impl Sighting {
    pub(super) fn shown_address(&self) -> Option<String> {
        self.address.as_ref().map(net::shown)
    }

    fn is_at(&self, other: &Self) -> bool {
        let [ours, theirs] = [self, other].map(|code| code.place.map([-80.0; 2]));
        distance(ours, theirs) < 80.0 * self.place.stretch_at([0.0; 2])[0]
    }
}

/// Every OpenAgent QR code that can be read in a picture, from the top to the bottom.
pub(super) fn read(picture: Pixels<'_>) -> Vec<Sighting> {
    let pixels = picture.pixels.len();
    let mut steps = vec![if pixels > MOST_PIXELS { 2 } else { 1 }];
    steps.extend((pixels > GRAINY_PIXELS).then_some(4));
    let mut codes: Vec<Sighting> = Vec::new();
    for step in steps {
        let shades = Shades::of(picture, step);
        let found: Vec<_> = THRESHOLDS.par_iter().map(|&it| search(&shades, it, step)).collect();
        for code in found.into_iter().flatten() {
            if !codes.iter().any(|known| known.is_at(&code)) {
                let top = |code: &Sighting| code.place.map([0.0; 2])[1];
                codes.insert(codes.partition_point(|known| top(known) <= top(&code)), code);
            }
        }
    }
    codes
}

fn search(shades: &Shades, threshold: f32, step: usize) -> Vec<Sighting> {
    let corners = corners::find(shades, threshold);
    let sighting = |triple| {
        let (text, place) = grid::decode(shades, threshold, triple)?;
        let (key, address) = (Did::from_qr(&text)?.ok()?, net::web_url(&text));
        let place = place.then(Perspective::scaled(step as f32, [0.5 * step as f32; 2]));
        Some(Sighting { text, key, address, place })
    };
    corners::triples(&corners).take(limits::QR_ATTEMPTS).filter_map(sighting).collect()
}
