//! Finding a QR code's three corner marks (finder patterns), which are nested squares. Any line
//! through a mark's middle crosses dark, light, dark, light and dark in the proportions 1:1:3:1:1.

use std::f32::consts::FRAC_1_SQRT_2;

use super::shades::{Point, Shades};
use crate::limits;

/// How many of the nearest corners are tried as partners of each corner.
const NEIGHBOURS: usize = 8;
/// Modules between the middles of two corners: 14 in the smallest code, 70 in version 15.
const SPACING: std::ops::Range<f32> = 11.0..80.0;

#[derive(Clone, Copy)]
pub(super) struct Corner {
    pub(super) middle: Point,
    /// The side of one module, in pixels.
    pub(super) module: f32,
}

impl Corner {
    pub(super) fn distance(&self, [x, y]: Point) -> f32 {
        let (across, down) = (x - self.middle[0], y - self.middle[1]);
        (across * across + down * down).sqrt()
    }
}

/// The corners from top to bottom. The search stops at the limit on steps or on corners.
pub(super) fn find(shades: &Shades, threshold: f32) -> Vec<Corner> {
    let mut search = Search { shades, threshold, steps_left: limits::QR_STEPS };
    let (mut corners, mut edges) = (Vec::<Corner>::new(), Vec::new());
    // The middle of a corner is three modules tall, so every other row is enough.
    for (y, row) in shades.rows().enumerate().step_by(2) {
        edges.clear();
        let (mut before, limit) = (255, threshold as u8);
        for (x, &shade) in row.iter().chain(&[255]).enumerate() {
            if (before < limit) != (shade < limit) {
                let share = crossing(before.into(), shade.into(), threshold);
                edges.extend(share.map(|share| x as f32 - 1.0 + share));
            }
            before = shade;
        }
        // The row starts light, so every other edge begins a dark run.
        for (middle, module) in edges.windows(6).step_by(2).filter_map(measure) {
            if search.steps_left == 0 || corners.len() == limits::QR_CORNERS {
                return corners;
            }
            let Some(new) = search.confirm([middle, y as f32], module) else { continue };
            search.steps_left = search.steps_left.saturating_sub(corners.len() / 8);
            if corners.iter().rev().all(|old| old.distance(new.middle) > 2.0 * old.module) {
                corners.push(new);
            }
        }
    }
    corners
}

/// Where the threshold lies between two shades, from 0 to 1. `None` if it is not between them.
fn crossing(from: f32, to: f32, threshold: f32) -> Option<f32> {
    ((from < threshold) != (to < threshold)).then(|| (threshold - from) / (to - from))
}

/// The middle and the module size, if six edges have a corner's proportions. Each dark run is
/// measured together with a light run, since blur widens dark runs by as much as it narrows light
/// runs.
fn measure(edges: &[f32]) -> Option<(f32, f32)> {
    let module = (edges[4] - edges[0] + edges[5] - edges[1]) / 12.0;
    let fits = |(at, modules): (usize, f32)| {
        (edges[at + 2] - edges[at] - modules * module).abs() < 0.55 * module
    };
    (module >= 1.0 && [2.0, 4.0, 4.0, 2.0].into_iter().enumerate().all(fits))
        .then(|| (edges.iter().sum::<f32>() / 6.0, module))
}

struct Search<'a> {
    shades: &'a Shades,
    threshold: f32,
    steps_left: usize,
}

impl Search<'_> {
    /// The corner around a point, if it has the proportions in every direction.
    fn confirm(&mut self, mut middle: Point, module: f32) -> Option<Corner> {
        const SLANT: f32 = FRAC_1_SQRT_2;
        let mut smallest = f32::MAX;
        for [across, down] in [[0.0, 1.0], [1.0, 0.0], [SLANT, SLANT], [SLANT, -SLANT]] {
            let [c, b, a] = self.edges(middle, [-across, -down], module)?;
            let [d, e, f] = self.edges(middle, [across, down], module)?;
            let (shift, module) = measure(&[-a, -b, -c, d, e, f])?;
            middle = [middle[0] + shift * across, middle[1] + shift * down];
            // A line that is not square to the code makes its modules look longer.
            smallest = smallest.min(module);
        }
        Some(Corner { middle, module: smallest })
    }

    /// The distances to the next three edges from a dark point.
    fn edges(&mut self, [x, y]: Point, [across, down]: Point, module: f32) -> Option<[f32; 3]> {
        let stride = (module / 4.0).max(0.5);
        let mut before = Some(self.shades.at([x, y])).filter(|&shade| shade < self.threshold)?;
        let mut edges = (1..=(7.0 * module / stride) as usize).filter_map(|step| {
            self.steps_left = self.steps_left.saturating_sub(1);
            let distance = step as f32 * stride;
            let shade = self.shades.at([x + distance * across, y + distance * down]);
            let share = crossing(std::mem::replace(&mut before, shade), shade, self.threshold)?;
            Some(distance - stride * (1.0 - share))
        });
        Some([edges.next()?, edges.next()?, edges.next()?])
    }
}

/// Sets of three similar-sized corners arranged as in a QR code. The corner at the right angle
/// comes first.
pub(super) fn triples(corners: &[Corner]) -> impl Iterator<Item = [Corner; 3]> {
    corners.iter().flat_map(move |&first| {
        let distance = |other: &Corner| first.distance(other.middle);
        let is_partner = |other: &Corner| {
            (0.67..1.5).contains(&(other.module / first.module))
                && SPACING.contains(&(distance(other) / first.module))
        };
        let mut near: Vec<Corner> = corners.iter().copied().filter(is_partner).collect();
        near.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        near.truncate(NEIGHBOURS);
        let mut found = Vec::new();
        for (at, second) in near.iter().enumerate() {
            for third in &near[at + 1..] {
                let (short, long, far) =
                    (distance(second), distance(third), second.distance(third.middle));
                let cosine = (short * short + long * long - far * far) / (2.0 * short * long);
                if long < 1.4 * short && cosine.abs() < 0.35 {
                    found.push([first, *second, *third]);
                }
            }
        }
        found
    })
}
