//! Turning a coarse mask into a clean cut-out.
//!
//! Two estimates of alpha are mixed. The first, a guided filter, snaps the mask's edge to edges in
//! the picture, and works on any backdrop. The second reads each pixel's colour as a mix of
//! backdrop and person. It finds single hairs, but needs a smooth backdrop that differs from the
//! person.

use rayon::prelude::*;
use tiny_skia::Pixmap;

use super::grid::{Grid, blend, dot, minus, over_grey};
use super::person::Mask;
use crate::draw::mark::Area;
use crate::draw::math::{ease, length, mix, ramp, round};

/// The side of the grids, in cells. Only the last step works at the picture's full resolution.
pub(super) const SIDE: usize = 128;

/// The estimates around one point. Grids store them as arrays, so that they can be interpolated.
struct Local {
    /// The guided filter: alpha is `slope · colour + offset`.
    slope: [f32; 3],
    offset: f32,
    backdrop: [f32; 3],
    /// How far the backdrop's colours stray from `backdrop`.
    noise: f32,
    person: [f32; 3],
    /// The weight of the estimate from colour.
    trust: f32,
    /// The least and the most that the mask allows the estimate from colour to be.
    limits: [f32; 2],
    mask: f32,
    /// A pixel is opaque once at least this fraction of its colour comes from the person.
    opaque: f32,
}

impl Local {
    fn to_cell(&self) -> [f32; 16] {
        let Self { slope: s, backdrop: b, person: p, limits: l, .. } = self;
        let parts = [
            [s[0], s[1], s[2], self.offset],
            [b[0], b[1], b[2], self.noise],
            [p[0], p[1], p[2], self.trust],
            [l[0], l[1], self.mask, self.opaque],
        ];
        std::array::from_fn(|i| parts[i / 4][i % 4])
    }

    fn from_cell(cell: [f32; 16]) -> Self {
        let three = |i: usize| [cell[i], cell[i + 1], cell[i + 2]];
        Self {
            slope: three(0),
            offset: cell[3],
            backdrop: three(4),
            noise: cell[7],
            person: three(8),
            trust: cell[11],
            limits: [cell[12], cell[13]],
            mask: cell[14],
            opaque: cell[15],
        }
    }

    /// Removes the backdrop from a pixel's `colour`, and returns the premultiplied result.
    fn cut(&self, colour: [f32; 3]) -> [u8; 4] {
        let guided =
            ease(0.38, 0.72, dot(self.slope, colour) + self.offset) * ramp(0.05, 0.3, self.mask);
        let (seen, full) = (minus(colour, self.backdrop), minus(self.person, self.backdrop));
        let contrast = dot(full, full) + 1e-4;
        let share = dot(seen, full) / contrast;
        // A colour that no mix of the two explains is some other part of the person, such as an ear.
        let unexplained = (dot(seen, seen) - share * share * contrast).max(0.0).sqrt();
        let floor = (0.04 + 1.5 * self.noise / contrast.sqrt()).min(0.4);
        let other = ease(0.05, 0.16, unexplained - 2.0 * self.noise) * ease(0.5, 0.95, self.mask);
        let keyed = ramp(floor, self.opaque, share).max(other);
        let alpha = mix(guided, keyed.max(self.limits[0]).min(self.limits[1]), self.trust);

        // Remove more backdrop colour than alpha implies: a dark fringe is unseen, but a pale one
        // glows.
        let doubt = self.trust * (1.0 - self.limits[0]) * (1.0 - other);
        let own = mix(alpha, share.max(0.0).min(alpha), 0.8 * doubt);
        let unmixed = blend(self.backdrop, colour, 1.0 / own.max(0.05)).map(|x| x.clamp(0.0, 1.0));
        let [r, g, b] = blend(
            self.person,
            unmixed,
            own * own * mix(ease(0.5, 0.95, self.mask), 1.0, self.trust),
        );
        [r, g, b, 1.0].map(|share| round(share.clamp(0.0, 1.0) * alpha * 255.0) as u8)
    }
}

/// Makes all but the person transparent. `colours` and `mask` cover exactly `crop`.
pub(super) fn cut_out(crop: &mut Pixmap, colours: &Grid<3>, mask: &Mask) {
    let locals = survey(colours, &mask.grid.halved(), mask.face());
    // Mark cells that are surely person (1) or backdrop (-1), whose pixels need no calculation.
    let settled = locals.map(|cell| {
        let Local { limits: [least, most], mask, .. } = Local::from_cell(cell);
        [if least > 0.999 && mask > 0.98 {
            1.0
        } else if most < 0.02 && mask < 0.05 {
            -1.0
        } else {
            0.0
        }]
    });

    let (width, height) = (crop.width() as usize, crop.height() as usize);
    let columns: Vec<_> =
        (0..width).map(|x| locals.between((x as f32 + 0.5) / width as f32)).collect();
    let runs: Vec<_> = columns.chunk_by(|a, b| a.0 == b.0).collect();
    let rows = crop.data_mut().as_chunks_mut::<4>().0.par_chunks_exact_mut(width);
    rows.enumerate().for_each(|(y, row)| {
        let (top, bottom, down) = locals.between((y as f32 + 0.5) / height as f32);
        let mut rest = row;
        // A run of pixels lies between the same four cells.
        for run in &runs {
            let (left, right, _) = run[0];
            let Some(pixels) = rest.split_off_mut(..run.len()) else { break };
            let corners = [(left, top), (right, top), (left, bottom), (right, bottom)];
            let state: f32 = corners.into_iter().map(|(x, y)| settled.at(x, y)[0]).sum();
            if state == -4.0 {
                pixels.fill([0; 4]);
            } else if state < 4.0 {
                let column = |x| blend(locals.at(x, top), locals.at(x, bottom), down);
                let (left, right) = (column(left), column(right));
                for (pixel, &(_, _, across)) in pixels.iter_mut().zip(*run) {
                    *pixel = Local::from_cell(blend(left, right, across)).cut(over_grey(pixel));
                }
            }
        }
    });
}

fn survey(colours: &Grid<3>, mask: &Grid<1>, face: Area) -> Grid<16> {
    let solid = mask.map(|[value]| [ease(0.2, 0.8, value)]);
    let (close, near) = (solid.blurred(1), solid.blurred(3));
    let ((guide, far), (person, backdrop)) = rayon::join(
        || (guided_filter(colours, mask), solid.blurred(9)),
        || {
            let backdrop = backdrop(colours, mask, &near);
            (person(colours, &close, &backdrop), backdrop)
        },
    );
    Grid::from_fn(SIDE, |x, y| {
        let ([r, g, b, noise], [pr, pg, pb, _]) = (backdrop.at(x, y), person.at(x, y));
        let (backdrop, person) = ([r, g, b], [pr, pg, pb]);
        let contrast = dot(minus(person, backdrop), minus(person, backdrop)).sqrt();
        let trust = ease(0.15, 0.35, contrast) * ease(0.2, 0.1, noise / (contrast + 1e-3));

        // The backdrop shows through hair well inside the outline, but not through a face or clothes.
        let across = (colours.middle(x) - face.x) / face.width - 0.5;
        let down = (colours.middle(y) - face.y) / face.height - 0.5;
        // Cut only gaps that are paler than the hair, since a darker gap looks just like a shadow.
        let paler = dot(minus(backdrop, person), [0.58; 3]);
        let hair = ease(0.55, 0.7, length(across, down * 0.8))
            * ease(1.0, 0.5, down)
            * ease(0.2, 0.5, paler);
        let ([close], [near], [far]) = (close.at(x, y), near.at(x, y), far.at(x, y));
        let shallow = mix(ease(0.65, 0.85, near), ease(0.85, 0.99, near), ease(-0.1, 0.1, paler));
        let least = mix(shallow, ease(0.9, 0.99, far), hair);
        let most = mix(ease(0.01, 0.1, near), ease(0.06, 0.2, far), hair * ease(0.04, 0.02, noise));
        // Further in, a pale pixel is more likely a highlight than a gap.
        let opaque = mix(0.95, 0.65, ease(0.7, 1.0, near));
        let [sr, sg, sb, offset] = guide.at(x, y);
        Local {
            slope: [sr, sg, sb],
            offset,
            backdrop,
            noise,
            person,
            trust,
            limits: [least, most],
            mask: close,
            opaque,
        }
        .to_cell()
    })
}

/// Estimates the backdrop's colour and noise everywhere, including behind the person.
fn backdrop(colours: &Grid<3>, mask: &Grid<1>, near: &Grid<1>) -> Grid<4> {
    let samples = Grid::from_fn(SIDE, |x, y| {
        let colour = colours.at(x, y);
        let weight =
            ease(0.2, 0.05, mask.at(x, y)[0]) * (0.002 + ease(0.08, 0.0, near.at(x, y)[0]));
        [colour[0], colour[1], colour[2], dot(colour, colour), 1.0]
            .map(|value| value * weight.min(1.0))
    });
    samples
        .halved()
        .blurred(1)
        .filled()
        .doubled()
        .map(|[r, g, b, square, _]| [r, g, b, (square - dot([r, g, b], [r, g, b])).max(0.0).sqrt()])
}

/// Estimates the person's colour everywhere, including past the outline. Colours unlike the
/// backdrop weigh most, since they have the least backdrop mixed in.
fn person(colours: &Grid<3>, close: &Grid<1>, backdrop: &Grid<4>) -> Grid<4> {
    let samples = Grid::from_fn(SIDE, |x, y| {
        let ([r, g, b], [br, bg, bb, _]) = (colours.at(x, y), backdrop.at(x, y));
        let apart = minus([r, g, b], [br, bg, bb]);
        let inside = ease(0.7, 1.0, close.at(x, y)[0]);
        let weight = inside * (0.02 + dot(apart, apart));
        [r * weight, g * weight, b * weight, weight, inside]
    });
    let means = samples.blurred(1).map(|[r, g, b, weight, inside]| {
        [r, g, b, weight].map(|sum| sum / (weight + 1e-9) * inside)
    });
    means.filled()
}

/// He, Sun and Tang's guided filter: around each cell, the linear function of colour that best
/// gives the mask.
fn guided_filter(colours: &Grid<3>, mask: &Grid<1>) -> Grid<4> {
    // Differences in colour with less variance than this are taken for noise.
    let stiffness = 0.002;
    let moments = Grid::from_fn(SIDE, |x, y| {
        let ([r, g, b], m) = (colours.at(x, y), ease(0.1, 0.9, mask.at(x, y)[0]));
        [r, g, b, m, r * m, g * m, b * m, r * r, r * g, r * b, g * g, g * b, b * b]
    });
    let fits = moments.blurred(2).map(|[r, g, b, m, rm, gm, bm, rr, rg, rb, gg, gb, bb]| {
        let with_mask = [rm - r * m, gm - g * m, bm - b * m];
        let (rr, gg, bb) = (rr - r * r + stiffness, gg - g * g + stiffness, bb - b * b + stiffness);
        let (rg, rb, gb) = (rg - r * g, rb - r * b, gb - g * b);
        let cofactors = [
            [gg * bb - gb * gb, gb * rb - rg * bb, rg * gb - gg * rb],
            [gb * rb - rg * bb, rr * bb - rb * rb, rg * rb - rr * gb],
            [rg * gb - gg * rb, rg * rb - rr * gb, rr * gg - rg * rg],
        ];
        let inverse = 1.0 / dot(cofactors[0], [rr, rg, rb]);
        let slope = cofactors.map(|row| dot(row, with_mask) * inverse);
        [slope[0], slope[1], slope[2], m - dot(slope, [r, g, b])]
    });
    fits.blurred(1)
}
