//! Crops a picture to the chosen square, and fills or fades wherever the picture ends inside it.

use tiny_skia::Pixmap;

use super::framing::{bounds, overlap};
use super::grid::{Grid, blend};
use super::subject::{self, is_solid};
use crate::draw::mark::{self, Area, scaled};
use crate::draw::math::{ease, length, mix, round};

const SIDES: std::ops::RangeInclusive<u32> = 480..=900;
/// Edge widths as fractions of the side: a cut-out fades over `FADE`, and a picture that keeps its
/// backdrop blurs over `FEATHER`.
const FADE: f32 = 0.15;
const FEATHER: f32 = 0.08;

/// What fills the rest of the square, around a picture that keeps its backdrop.
#[derive(Clone, Copy)]
pub(super) enum Fill<'a> {
    /// The colour of its backdrop.
    Plain([u8; 4]),
    /// A blur of the picture's edge. The value is the person's mask, if there is a person.
    Blur(Option<&'a Grid<1>>),
}

pub(super) struct Crop {
    /// The chosen square, and the `part` of the picture inside it. Both are in the picture's
    /// pixels.
    square: Area,
    pub(super) part: Area,
    /// The part, at the portrait's resolution.
    pub(super) pixels: Pixmap,
    side: usize,
    /// The pixels between the part and the square's left, top, right and bottom.
    gaps: [usize; 4],
}

impl Crop {
    pub(super) fn new(picture: &Pixmap, square: Area, is_pixel_art: bool) -> Option<Self> {
        let (own, part) = (square.width as u32, overlap(square, bounds(picture)));
        let factor = (SIDES.end() / own).max(1);
        let side =
            if is_pixel_art { own * factor } else { own.clamp(*SIDES.start(), *SIDES.end()) };
        let span = |start: f32, size: f32| {
            let [from, to] =
                [start, start + size].map(|x| round(x * side as f32 / square.width) as u32);
            let from = from.min(side - 1);
            (from, to.clamp(from + 1, side) - from)
        };
        let ((left, width), (top, height)) =
            (span(part.x - square.x, part.width), span(part.y - square.y, part.height));
        let pixels = if part.width < 1.0 || part.height < 1.0 {
            None
        } else if is_pixel_art {
            enlarged(picture, part, factor)
        } else {
            mark::resized(picture, Some(part), width, height)
        }?;
        let gaps = [left, top, side - left - width, side - top - height].map(|gap| gap as usize);
        Some(Self { square, part, pixels, side: side as usize, gaps })
    }

    /// Converts an area from the picture's pixels to fractions of the square's side.
    pub(super) fn place(&self, area: Area) -> Area {
        let Area { x, y, width: side, .. } = self.square;
        Area::new((area.x - x) / side, (area.y - y) / side, area.width / side, area.height / side)
    }

    fn size(&self) -> (usize, usize) {
        (self.pixels.width() as usize, self.pixels.height() as usize)
    }

    /// Along the left, top, right and bottom: where the picture ends inside the square, and cuts the subject.
    fn cuts(&self) -> [Vec<bool>; 4] {
        std::array::from_fn(|edge| {
            let is_cut = self.gaps[edge] > 0 && subject::is_cut(&self.pixels, edge, is_solid);
            subject::line(&self.pixels, edge, 0).map(|pixel| is_cut && is_solid(pixel)).collect()
        })
    }

    /// Whether the picture's edge takes so much of a cut-out head that no fade could hide it.
    pub(super) fn cuts_head(&self, face: Area) -> bool {
        let face = self.place(face);
        let mouth = ((face.y + 0.75 * face.height) * self.side as f32) as usize;
        let rows = mouth.saturating_sub(self.gaps[1]);
        let [left, top, right, _] = self.cuts();
        let length =
            |cut: &[bool]| cut.iter().filter(|&&is_cut| is_cut).count() as f32 / self.side as f32;
        let beside = |cut: &[bool]| length(&cut[..rows.min(cut.len())]);
        length(&top) > 0.1 || beside(&left).max(beside(&right)) > 0.36
    }

    /// The square of a cut-out. A subject that the picture's edge cuts fades out before that edge.
    pub(super) fn faded(mut self, face: Option<Area>, fades_bottom: bool) -> Option<Pixmap> {
        let ((width, height), side) = (self.size(), self.side as f32);
        let room = self.room(face);
        let chin = face.map_or(0.0, |face| self.place(face).bottom()) * side - self.gaps[1] as f32;
        let is_cut = face.is_some() || subject::is_bust(&self.pixels, is_solid);
        let edges = self.cuts().into_iter().take(if fades_bottom { 4 } else { 3 });
        for (edge, cut) in edges.enumerate().filter(|_| is_cut) {
            let beside_face = room[edge].clamp(0.03, FADE) * side;
            // Fade more widely below the face, where there is room. That also curves the fade's
            // edge.
            let below_face = if edge % 2 == 0 {
                (1.4 * FADE * side).min(0.3 * width as f32)
            } else {
                beside_face
            };
            let pixels = self.pixels.data_mut().as_chunks_mut::<4>().0;
            for (along, apart) in distances(&cut).into_iter().enumerate() {
                let reach = mix(
                    beside_face,
                    below_face,
                    ease(-0.15 * side, 0.25 * side, along as f32 - chin),
                );
                let deepest = if apart < reach { reach as usize } else { 0 };
                for depth in 0..deepest.min([width, height][edge % 2]) {
                    let (x, y) = [
                        (depth, along),
                        (along, depth),
                        (width - 1 - depth.min(width - 1), along),
                        (along, height - 1 - depth.min(height - 1)),
                    ][edge];
                    if pixels[y * width + x][3] == 0 {
                        continue;
                    }
                    let kept = round(255.0 * ease(0.0, reach, length(depth as f32, apart))) as u8;
                    pixels[y * width + x] = pixels[y * width + x].map(|level| scaled(level, kept));
                }
            }
        }
        let mut square = Pixmap::new(self.side as u32, self.side as u32)?;
        let rows = square.data_mut().chunks_exact_mut(4 * self.side).skip(self.gaps[1]);
        for (to, from) in rows.zip(self.pixels.data().chunks_exact(4 * width)) {
            to[4 * self.gaps[0]..][..from.len()].copy_from_slice(from);
        }
        Some(square)
    }

    /// The distance from the face to each edge of the part, as fractions of the side.
    fn room(&self, face: Option<Area>) -> [f32; 4] {
        let Some(face) = face else { return [0.1; 4] };
        let (face, part) = (self.place(face), self.place(self.part));
        [
            face.x - part.x,
            face.y - part.y,
            part.right() - face.right(),
            part.bottom() - face.bottom(),
        ]
    }

    /// The opaque square for a picture that keeps its backdrop. `fill` covers what the picture does
    /// not.
    pub(super) fn extended(&self, face: Option<Area>, fill: Fill<'_>) -> Option<Pixmap> {
        let ((width, height), side) = (self.size(), self.side);
        let mut square = Pixmap::new(side as u32, side as u32)?;
        let (blur, widest) = match fill {
            _ if self.gaps == [0; 4] => (Grid::from_fn(1, |_, _| [0.0; 4]), 0.0),
            Fill::Plain(colour) => {
                (Grid::from_fn(1, |_, _| colour.map(|level| f32::from(level) / 255.0)), 0.002)
            }
            Fill::Blur(person) => (self.blur(person, face)?, FEATHER),
        };
        let feathers = self.room(face).map(|room| (room * 0.7).max(0.02).min(widest) * side as f32);
        let sharpness = |at: usize, edge: usize, size: usize| {
            let Some(from) = at.checked_sub(self.gaps[edge]).filter(|&from| from < size) else {
                return 0.0;
            };
            let near = |edge: usize, depth: usize| {
                if self.gaps[edge] == 0 {
                    1.0
                } else {
                    ease(0.0, feathers[edge], depth as f32 + 0.5)
                }
            };
            near(edge, from) * near(edge + 2, size - 1 - from)
        };
        let columns: Vec<f32> = (0..side).map(|x| sharpness(x, 0, width)).collect();
        let (own, middle) =
            (self.pixels.data().as_chunks::<4>().0, |at: usize| (at as f32 + 0.5) / side as f32);
        for (y, row) in square.data_mut().as_chunks_mut::<4>().0.chunks_exact_mut(side).enumerate()
        {
            let down = sharpness(y, 1, height);
            for (x, (pixel, across)) in row.iter_mut().zip(&columns).enumerate() {
                let share = across * down;
                if share > 0.0 {
                    *pixel = own[(y - self.gaps[1]) * width + x - self.gaps[0]];
                }
                if share < 1.0 {
                    let behind = blur.sample(middle(x), middle(y)).map(|share| share * 255.0);
                    *pixel =
                        blend(behind, pixel.map(f32::from), share).map(|level| round(level) as u8);
                }
                pixel[3] = 255;
            }
        }
        Some(square)
    }

    /// The square, blurred. Only the part's outermost colours spread, so a head leaves no ghost.
    fn blur(&self, person: Option<&Grid<1>>, face: Option<Area>) -> Option<Grid<4>> {
        const SIDE: usize = 64;
        let colours = Grid::of(&self.pixels, None, SIDE)?;
        let inside = Grid::from_fn(SIDE, |x, y| {
            let point = self.within(colours.middle(x), colours.middle(y));
            point.map(|[x, y]| colours.sample(x, y)).map_or([0.0; 4], |[r, g, b]| [r, g, b, 1.0])
        });
        let cover = inside.blurred(1);
        let (person, chin) = (
            person.map(|mask| mask.halved().halved().blurred(1)),
            face.map(|face| self.place(face).bottom()),
        );
        let rim = Grid::from_fn(SIDE, |x, y| {
            let point = self
                .within(colours.middle(x), colours.middle(y))
                .filter(|_| cover.at(x, y)[3] < 0.99);
            let Some([across, down]) = point else { return [0.0; 4] };
            // Spread the shoulders past the edge, but not hair that touches it, which would smear.
            let is_head = chin.is_some_and(|chin| colours.middle(y) < chin - 0.08)
                && person.as_ref().is_some_and(|mask| mask.sample(across, down)[0] > 0.05);
            inside.at(x, y).map(|value| if is_head { value * 0.02 } else { value })
        });
        let around = rim.filled();
        let (sharp, soft) = (around.blurred(1), around.blurred(3).blurred(3));
        let depth = inside.blurred(4);
        let whole = Grid::from_fn(SIDE, |x, y| {
            let outside = blend(soft.at(x, y), sharp.at(x, y), ease(0.0, 0.45, depth.at(x, y)[3]));
            blend(outside, inside.at(x, y), inside.at(x, y)[3])
        });
        Some(whole.blurred(1).blurred(1))
    }

    /// Converts a point from fractions of the square to fractions of the part. `None` if outside.
    fn within(&self, x: f32, y: f32) -> Option<[f32; 2]> {
        let part = self.place(self.part);
        part.contains(x, y).then(|| [(x - part.x) / part.width, (y - part.y) / part.height])
    }
}

/// For each index, the distance to the nearest marked index.
fn distances(marked: &[bool]) -> Vec<f32> {
    let mut distances: Vec<f32> =
        marked.iter().map(|&is| if is { 0.0 } else { f32::INFINITY }).collect();
    for _ in 0..2 {
        (1..distances.len()).for_each(|i| distances[i] = distances[i].min(distances[i - 1] + 1.0));
        distances.reverse();
    }
    distances
}

fn enlarged(picture: &Pixmap, part: Area, factor: u32) -> Option<Pixmap> {
    let mut large = Pixmap::new(part.width as u32 * factor, part.height as u32 * factor)?;
    let width = large.width();
    for (index, pixel) in (0..).zip(large.pixels_mut()) {
        *pixel = picture.pixel(
            part.x as u32 + index % width / factor,
            part.y as u32 + index / width / factor,
        )?;
    }
    Some(large)
}
