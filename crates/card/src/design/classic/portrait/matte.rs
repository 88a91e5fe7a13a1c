//! Telling a subject from its backdrop, so that a tier's light can go behind it.
//!
//! Only a plain, pale, colourless backdrop, as in a studio portrait, is removed. When in doubt, the
//! picture is left unchanged.

use tiny_skia::Pixmap;

use super::skin_likeness;

/// Cells across the grid on which the backdrop is flooded, whatever the card's size.
const GRID: usize = 210;
/// How many cells into hair the backdrop is still looked for.
const FRINGE: u8 = 18;
/// The share of backdrop, in 256ths, in a pixel of pure backdrop. It is over 256 so that the
/// backdrop's noise does not stay behind as a haze.
const GENEROUS: i32 = 266;
const DARKEST_BACKDROP: i32 = 110;
/// The largest step between two cells of one backdrop, in any channel.
const SMOOTH: i32 = 4;

type Rgb = [i32; 3];

/// Whether the picture comes with no backdrop of its own.
pub(super) fn is_cut_out(picture: &Pixmap) -> bool {
    let top = &picture.pixels()[..picture.width() as usize];
    top.iter().filter(|pixel| pixel.alpha() < 128).count() * 4 > top.len()
}

/// How surely each pixel is skin, which no foil may tint, or dark enough to be hair or spectacles.
pub(super) fn subject(picture: &Pixmap) -> Vec<u8> {
    let darkness = |[r, g, b, _]: [u8; 4]| 130_u8.saturating_sub(r.max(g).max(b)).saturating_mul(5);
    picture
        .data()
        .as_chunks()
        .0
        .iter()
        .map(|&pixel| skin_likeness(pixel).max(darkness(pixel)))
        .collect()
}

/// How far a colour's tint is from that of `like`, whatever their brightness.
fn tint_gap([r, g, b]: Rgb, like: Rgb) -> i32 {
    ((r - g) - (like[0] - like[1])).abs().max(((r - b) - (like[0] - like[2])).abs())
}

struct Grid {
    step: usize,
    columns: usize,
    colours: Vec<Rgb>,
}

impl Grid {
    fn new(picture: &Pixmap) -> Self {
        let (width, height) = (picture.width() as usize, picture.height() as usize);
        let (step, pixels) = (width.div_ceil(GRID), picture.data().as_chunks::<4>().0);
        let columns = width.div_ceil(step);
        let mean = |cell: usize| {
            let (x, y) = (cell % columns * step, cell / columns * step);
            let (far_x, far_y) = ((x + step / 2).min(width - 1), (y + step / 2).min(height - 1));
            let corners = [(x, y), (far_x, y), (x, far_y), (far_x, far_y)]
                .map(|(x, y)| pixels[y * width + x]);
            std::array::from_fn(|i| {
                corners.iter().map(|pixel| i32::from(pixel[i])).sum::<i32>() / 4
            })
        };
        Self { step, columns, colours: (0..columns * height.div_ceil(step)).map(mean).collect() }
    }

    fn neighbours(&self, cell: usize) -> impl Iterator<Item = usize> + use<> {
        let (x, below) = (cell % self.columns, cell + self.columns);
        let beside = [(x > 0).then(|| cell - 1), (x + 1 < self.columns).then_some(cell + 1)];
        beside
            .into_iter()
            .chain([cell.checked_sub(self.columns), (below < self.colours.len()).then_some(below)])
            .flatten()
    }

    /// The cells of a plain backdrop, flooded from the top corners.
    fn backdrop(&self) -> Option<Vec<usize>> {
        let is_plain = |colour: Rgb| {
            colour[1] > DARKEST_BACKDROP
                && tint_gap(colour, [0; 3]) < 30
                && colour[0] - colour[2] < 14
        };
        let mut found: Vec<usize> = vec![0, self.columns - 1];
        if !found.iter().all(|&corner| is_plain(self.colours[corner])) {
            return None;
        }
        let reference = self.colours[0];
        // Wide hair can split the backdrop, so also start from matching cells further down the
        // sides.
        let sides = (self.columns..self.colours.len())
            .step_by(self.columns)
            .flat_map(|left| [left, left + self.columns - 1]);
        found.extend(sides.filter(|&cell| {
            (0..3).all(|i| {
                (self.colours[cell][i] - self.colours[cell % self.columns][i]).abs() <= SMOOTH
            })
        }));
        let mut seen = vec![false; self.colours.len()];
        found.iter().for_each(|&cell| seen[cell] = true);
        let mut next = 0;
        while let Some(&cell) = found.get(next) {
            for other in self.neighbours(cell) {
                let (here, there) = (self.colours[cell], self.colours[other]);
                let is_smooth = (0..3).all(|i| (here[i] - there[i]).abs() <= SMOOTH);
                if !seen[other] && is_smooth && is_plain(there) && tint_gap(there, reference) < 16 {
                    seen[other] = true;
                    found.push(other);
                }
            }
            next += 1;
        }
        // A flood that reaches the middle has leaked into the subject. With no colour in the
        // picture, as in a black-and-white photograph, skin could not be told from the backdrop.
        let rows = self.colours.len() / self.columns;
        let has_leaked =
            (3..7).any(|tenth| seen[rows * tenth / 10 * self.columns + self.columns / 2]);
        let coloured =
            self.colours.iter().filter(|&&colour| tint_gap(colour, reference) > 30).count();
        (!has_leaked && found.len() * 50 > seen.len() && coloured * 40 > seen.len())
            .then_some(found)
    }
}

/// Makes a plain backdrop transparent, and says whether there was one.
pub(super) fn lift_backdrop(picture: &mut Pixmap) -> bool {
    let grid = Grid::new(picture);
    let Some(mut reached) = grid.backdrop() else { return false };
    // Carry the backdrop's colour a little way into the subject, counting the steps.
    let mut steps = vec![u8::MAX; grid.colours.len()];
    reached.iter().for_each(|&cell| steps[cell] = 0);
    reached.retain(|&cell| grid.neighbours(cell).any(|other| steps[other] != 0));
    let mut is_shore = vec![false; steps.len()];
    reached.iter().for_each(|&cell| is_shore[cell] = true);
    let (mut behind, mut past_hair, mut next) = (grid.colours.clone(), vec![false; steps.len()], 0);
    while let Some(&cell) = reached.get(next) {
        for other in grid.neighbours(cell) {
            let cost = resistance(grid.colours[other], behind[cell], past_hair[cell]);
            let further = steps[cell] + cost;
            if further < steps[other] && further <= FRINGE {
                (steps[other], behind[other], past_hair[other]) =
                    (further, behind[cell], cost == 1);
                reached.push(other);
            }
        }
        next += 1;
    }
    let (width, height) = (picture.width() as usize, picture.height() as usize);
    let pixels = picture.data_mut().as_chunks_mut::<4>().0;
    for cell in (0..steps.len()).filter(|&cell| steps[cell] <= FRINGE) {
        let (left, top) = (cell % grid.columns * grid.step, cell / grid.columns * grid.step);
        let is_open = steps[cell] == 0 && !is_shore[cell];
        // Deep in the subject, remove only pixels that are almost all backdrop. This spares grey
        // hair.
        let least =
            if past_hair[cell] { (i32::from(steps[cell]) * 12 - 24).clamp(0, 140) } else { 0 };
        let reciprocals = if is_open {
            [0; 3]
        } else {
            behind[cell].map(|channel| (GENEROUS << 12) / channel.max(1))
        };
        for y in top..(top + grid.step).min(height) {
            let row = &mut pixels[y * width + left..y * width + (left + grid.step).min(width)];
            if is_open {
                row.fill([0; 4]);
            } else {
                row.iter_mut()
                    .for_each(|pixel| *pixel = unmixed(*pixel, (behind[cell], reciprocals), least));
            }
        }
    }
    true
}

/// The cost of extending the backdrop search into a cell. Hair is cheap, so the search reaches the
/// gaps in hair. Skin is costly, or eyes and teeth would be mistaken for gaps. Anything pale that
/// touches the backdrop, such as a white shirt, is costly too.
fn resistance(colour: Rgb, backdrop: Rgb, is_past_hair: bool) -> u8 {
    match (colour[0], tint_gap(colour, backdrop)) {
        (..150, _) | (_, 16..60) => 1,
        (_, ..16) if is_past_hair => 1,
        _ => 6,
    }
}

/// Takes the backdrop's share out of a pixel at the subject's edge, leaving skin as it is. Shares
/// are in 256ths, and a share below `least` counts as zero.
fn unmixed(pixel: [u8; 4], (backdrop, reciprocals): (Rgb, Rgb), least: i32) -> [u8; 4] {
    let colour = [i32::from(pixel[0]), i32::from(pixel[1]), i32::from(pixel[2])];
    let most = (0..3).map(|i| (colour[i] * reciprocals[i]) >> 12).fold(256, i32::min);
    let plainness = ((44 - tint_gap(colour, backdrop)) * 8).min(256);
    if most <= least || plainness <= 0 {
        return pixel;
    }
    let share = (most - least) * plainness / (256 - least);
    let alpha = (i32::from(pixel[3]) - share * 255 / 256).max(0);
    let rest = |i: usize| (colour[i] - backdrop[i] * share / 256).clamp(0, alpha) as u8;
    [rest(0), rest(1), rest(2), alpha as u8]
}
