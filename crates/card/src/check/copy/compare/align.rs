//! Laying a card over its copy.
//!
//! The QR code gives a first guess, which is good only near the code. The guess is then refined
//! over a wider and wider circle around the code, until the circle holds the whole card.

use super::image::{Image, Pixel, Point, all, brightness};
use super::least_squares::LeastSquares;
use crate::check::perspective::{Perspective, distance};
use crate::draw::mark::Area;

/// The size of a pixel of the fine and of the coarse edges, in design units.
const STEPS: [f32; 2] = [4.0, 8.0];
/// Each round's edges, and the radius of its circle in design units.
const ROUNDS: [(usize, f32); 8] = [
    (1, 200.0),
    (0, 260.0),
    (1, 400.0),
    (1, 600.0),
    (1, 850.0),
    (1, 1150.0),
    (1, f32::MAX),
    (0, f32::MAX),
];
/// A card's edges within this distance of its rim depend on what lies around the card.
const RIM: f32 = 14.0;
/// The unknowns of a refinement are scaled by this length, so that they have similar sizes.
const LEVER: f32 = 1000.0;

/// A picture's edges, with the same strength in its dim parts as in its bright parts.
struct EdgeMap {
    edges: Image,
    /// How many of the picture's pixels make one pixel here.
    by: usize,
}

pub(in crate::check::copy) struct Edges([EdgeMap; 2]);

impl Edges {
    /// `scale` is the number of pixels to a design unit.
    pub(super) fn of(picture: &Image, scale: f32) -> Self {
        Self(STEPS.map(|step| {
            let by = ((step * scale + 0.5) as usize).max(1);
            let sigma = 1.1 * step * scale / by as f32;
            let near = picture.reduced(by).blurred(sigma);
            let wide = near.blurred(2.0 * sigma);
            let detail = Image::from_fn(near.size(), |x, y| {
                let edge = brightness(near.get(x, y) - wide.get(x, y));
                Pixel::from_array([edge, edge * edge, 0.0, 0.0])
            });
            let usual = detail.reduced(4).blurred(sigma);
            let edges = Image::from_fn(near.size(), |x, y| {
                let place = [x, y].map(|at| (at as f32 + 0.5) / 4.0);
                detail.get(x, y) * all(1.0 / (usual.between(place).to_array()[1] + 16.0).sqrt())
            });
            EdgeMap { edges, by }
        }))
    }
}

/// A point of the card that lies on or beside an edge.
struct Landmark {
    place: Point,
    edge: f32,
    /// How `edge` changes with each of the eight unknowns of a refinement.
    slopes: [f32; 8],
}

/// What a drawn card offers to be aligned by.
pub(in crate::check::copy) struct Landmarks {
    /// For the fine and the coarse edges.
    points: [Vec<Landmark>; 2],
    /// The middle of the QR code.
    centre: Point,
}

impl Landmarks {
    /// `card` has `scale` pixels to a design unit. No landmark lies in `without`.
    pub(super) fn of(card: &Image, scale: f32, code: Area, without: Option<Area>) -> Self {
        let page = Area::new(0.0, 0.0, card.width as f32 / scale, card.height as f32 / scale);
        let (inner, centre) = (page.grown(-RIM), <[f32; 2]>::from(code.centre()));
        let points = Edges::of(card, scale).0.map(|EdgeMap { edges, by }| {
            let (unit, mut points) = (by as f32 / scale, Vec::new());
            let edge = |x: usize, y: usize| edges.get(x, y).to_array()[0];
            for y in 1..edges.height {
                // Every other pixel is enough, since the edges are blurred.
                for x in (1 + y % 2..edges.width).step_by(2) {
                    let place = [x, y].map(|at| (at as f32 + 0.5) * unit);
                    let across = (edge(x + 1, y) - edge(x - 1, y)) / (2.0 * unit);
                    let down = (edge(x, y + 1) - edge(x, y - 1)) / (2.0 * unit);
                    let is_flat = (across.abs() + down.abs()) * unit + edge(x, y).abs() < 0.35;
                    let is_left_out = without.is_some_and(|it| it.contains(place[0], place[1]));
                    if is_flat || is_left_out || !inner.contains(place[0], place[1]) {
                        continue;
                    }
                    let [u, v] = [0, 1].map(|axis| (place[axis] - centre[axis]) / LEVER);
                    let outward = -(across * u + down * v);
                    let [a, b, c] = [across, down, outward].map(|slope| [slope * u, slope * v]);
                    let slopes = [a[0], a[1], across, b[0], b[1], down, c[0], c[1]];
                    points.push(Landmark { place, edge: edge(x, y), slopes });
                }
            }
            points
        });
        Self { points, centre }
    }

    /// Refines a guess that comes from the QR code alone. Both map the card to `copy`'s picture.
    pub(super) fn find(&self, copy: &Edges, guess: Perspective) -> Perspective {
        ROUNDS.into_iter().fold(guess, |guess, round| self.refined(copy, guess, round))
    }

    /// Refines a guess that is nearly right over the whole card.
    pub(super) fn settle(&self, copy: &Edges, guess: Perspective) -> Perspective {
        [1, 0].into_iter().fold(guess, |guess, level| self.refined(copy, guess, (level, f32::MAX)))
    }

    /// The correlation of the card's edges with the copy's, which is 1 for a perfect copy.
    pub(super) fn likeness(&self, copy: &Edges, place: Perspective) -> f32 {
        let (mut both, mut ours, mut theirs) = (0.0, 1.0, 1.0);
        self.pair_up(copy, place, (0, f32::MAX), &mut |point, found| {
            both += point.edge * found;
            ours += point.edge * point.edge;
            theirs += found * found;
        });
        both / f32::sqrt(ours * theirs)
    }

    /// Calls `take` with each landmark in the circle, and the edge that the copy has there.
    fn pair_up(
        &self,
        copy: &Edges,
        place: Perspective,
        (level, radius): (usize, f32),
        take: &mut impl FnMut(&Landmark, f32),
    ) {
        let EdgeMap { edges, by } = &copy.0[level];
        let to_edges = place.then(Perspective::scaled(1.0 / *by as f32, [0.0; 2]));
        for point in self.points[level].iter().filter(|it| distance(it.place, self.centre) < radius)
        {
            let there = to_edges.map(point.place);
            if edges.contains(there) {
                take(point, edges.between(there).to_array()[0]);
            }
        }
    }

    /// Gauss-Newton steps, in which a landmark counts for less the worse it fits.
    fn refined(&self, copy: &Edges, mut place: Perspective, round: (usize, f32)) -> Perspective {
        let [x, y] = self.centre;
        let to_lever = Perspective::scaled(1.0 / LEVER, [-x / LEVER, -y / LEVER]);
        let reach = round.1.min(1400.0) / LEVER;
        for _ in 0..14 {
            let mut fit = LeastSquares::new();
            self.pair_up(copy, place, round, &mut |point, found| {
                let error = point.edge - found;
                fit.add(point.slopes, error, 1.0 / (1.0 + 0.5 * error * error));
            });
            let step = fit.solve([0.002, 0.002, 0.002, 0.002, 0.002, 0.002, 0.01, 0.01]);
            let [a, b, c, d, e, f, g, h] = step.map(|it| 1.3 * it / LEVER);
            let change = Perspective([[1.0 + a, b, c], [d, 1.0 + e, f], [g, h, 1.0]]);
            place = to_lever.then(change).then(Perspective::scaled(LEVER, self.centre)).then(place);
            let far = [-0.6 * reach, -0.8 * reach];
            let moved = distance(far, change.map(far)) + distance([0.0; 2], change.map([0.0; 2]));
            if moved * LEVER < STEPS[round.0] / 30.0 {
                break;
            }
        }
        place
    }
}
