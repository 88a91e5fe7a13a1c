//! Telling a person from the backdrop, coarsely, and judging whether that can be trusted.

use tiny_skia::Pixmap;

use super::faces::DetectedFace;
use super::framing::{Head, bounds, overlap, square_around};
use super::grid::{Grid, dot, flood, minus};
use super::model::SEGMENTATION;
use crate::draw::mark::Area;

/// Limits on the fraction of the person for which the mask is undecided. Above `USABLE`, the mask
/// is not trusted. The stricter `CLEAR` applies to a face that may be a drawing, and half of
/// `CLEAR` to skipping the second pass.
const USABLE: f32 = 0.18;
const CLEAR: f32 = 0.08;

/// How surely each point of part of a picture is the person.
#[derive(Clone)]
pub(super) struct Mask {
    /// In the picture's pixels.
    pub(super) part: Area,
    pub(super) grid: Grid<1>,
    face: DetectedFace,
}

impl Mask {
    /// A first look, wide enough to hold any hair or hat.
    pub(super) fn around(picture: &Pixmap, face: DetectedFace) -> Option<Self> {
        let [x, y] = face.middle();
        let size = face.area.width;
        let part = overlap(square_around([x, y + 0.2 * size], 3.8 * size), bounds(picture));
        let grid = segment(Grid::of(picture, Some(part), SEGMENTATION.side)?);
        Some(Self { part, grid, face })
    }

    /// The file's own transparency, in place of the model's guess.
    pub(super) fn of_alpha(picture: &Pixmap, face: DetectedFace) -> Self {
        let (width, height, side) = (picture.width() as usize, picture.height() as usize, 256);
        let grid = Grid::from_fn(side, |x, y| {
            let pixel = picture.pixels()[y * height / side * width + x * width / side];
            [f32::from(pixel.alpha()) / 255.0]
        });
        Self { part: bounds(picture), grid, face }
    }

    /// The mask of the framed `part`, whose pixels are `crop`.
    ///
    /// This mask is reused if it is clear and covers nearly the same area. Otherwise the model runs
    /// again on the mirror image, where it makes different mistakes. The mean of the two masks is
    /// then undecided wherever either is wrong.
    pub(super) fn framed(&self, crop: &Pixmap, part: Area) -> Option<Self> {
        let size = |area: Area| area.width * area.height;
        let seen = size(overlap(part, self.part));
        if self.undecided() < CLEAR / 2.0
            && seen > 0.999 * size(part)
            && seen > 0.5 * size(self.part)
        {
            return Some(self.moved_to(part));
        }
        let mut grid = segment(Grid::of(crop, None, SEGMENTATION.side)?.mirrored()).mirrored();
        let side = grid.side;
        for (index, [value]) in grid.cells.iter_mut().enumerate() {
            let share = |index: usize| (index as f32 + 0.5) / side as f32;
            let (x, y) = (
                part.x + share(index % side) * part.width,
                part.y + share(index / side) * part.height,
            );
            if self.part.contains(x, y) {
                *value = (*value + self.at(x, y)) / 2.0;
            }
        }
        Some(Self { part, grid, face: self.face })
    }

    /// The same mask over a slightly different part.
    pub(super) fn moved_to(&self, part: Area) -> Self {
        if part == self.part {
            return self.clone();
        }
        let grid = Grid::from_fn(self.grid.side, |x, y| {
            let (x, y) = (self.grid.middle(x), self.grid.middle(y));
            [self.at(part.x + x * part.width, part.y + y * part.height)]
        });
        Self { part, grid, ..*self }
    }

    fn at(&self, x: f32, y: f32) -> f32 {
        let [x, y] = self.shares([x, y]);
        self.grid.sample(x, y)[0]
    }

    fn shares(&self, [x, y]: [f32; 2]) -> [f32; 2] {
        [(x - self.part.x) / self.part.width, (y - self.part.y) / self.part.height]
    }

    fn cell(&self, point: [f32; 2]) -> [usize; 2] {
        let side = self.grid.side;
        self.shares(point).map(|share| ((share * side as f32) as usize).min(side - 1))
    }

    /// The face, in shares of the part.
    pub(super) fn face(&self) -> Area {
        let area = self.face.area;
        let [x, y] = self.shares([area.x, area.y]);
        Area::new(x, y, area.width / self.part.width, area.height / self.part.height)
    }

    /// The cells of the mask that are connected to the face.
    fn attached(&self) -> Vec<bool> {
        let start = self.cell(self.face.middle());
        flood([self.grid.side; 2], [start], |index| self.grid.cells[index][0] > 0.5)
    }

    /// Clears the parts of the mask that are not connected to the person, such as a passer-by.
    pub(super) fn drop_strays(&mut self) {
        let (attached, side) = (self.attached(), self.grid.side);
        let near = Grid::from_fn(side, |x, y| [f32::from(attached[y * side + x])]).blurred(4);
        for ([value], [near]) in self.grid.cells.iter_mut().zip(near.cells) {
            *value *= (near * 8.0).min(1.0);
        }
    }

    /// The head with its hair. If the mask missed the hair, typical proportions are assumed.
    pub(super) fn head(&self) -> Head {
        let (face, attached, side) = (self.face.area, self.attached(), self.grid.side);
        let [middle, _] = self.face.middle();
        let [left, first] = self.cell([middle - 0.6 * face.width, face.y - 1.5 * face.height]);
        let [right, brow] = self.cell([middle + 0.6 * face.width, face.y]);
        let row = (first..=brow).find(|y| attached[y * side..][left..=right].contains(&true));
        let top = row.map(|row| self.part.y + row as f32 / side as f32 * self.part.height);
        let top = top.filter(|&top| top < face.y - 0.2 * face.height);
        let top = top.unwrap_or(face.y - 0.55 * face.height).max(0.0);
        let (eyes, chin) = (face.y + 0.27 * face.height, face.bottom() + 0.04 * face.height);
        Head { middle, top, eyes, chin, is_cut: top < 0.01 * (chin - top) }
    }

    /// Whether the outline is decided, the face is whole, there is a body under it, and nothing
    /// is left out. `colours` covers the same part.
    pub(super) fn is_sure(&self, colours: &Grid<3>) -> bool {
        self.undecided() < if self.face.is_human() { USABLE } else { CLEAR }
            && self.face_cover() > 0.95
            && self.has_body()
            && self.left_out(colours) < 0.012
    }

    fn undecided(&self) -> f32 {
        let count = |low: f32, high: f32| {
            self.grid.cells.iter().filter(|[value]| (low..=high).contains(value)).count() as f32
        };
        count(0.15, 0.85) / count(0.5, 1.0).max(1.0)
    }

    /// How much the mask missed, such as a hat's brim, as a fraction of the person. This can be
    /// measured only on a plain backdrop, and is 0 on any other.
    fn left_out(&self, colours: &Grid<3>) -> f32 {
        let near = self.grid.halved().blurred(1);
        let outside = || colours.cells.iter().zip(&near.cells).filter(|(_, [near])| *near < 0.3);
        let mut backdrop: Vec<[f32; 3]> = outside().map(|(&colour, _)| colour).collect();
        if backdrop.is_empty() {
            return 0.0;
        }
        let (count, brightness) = (backdrop.len(), |colour: &[f32; 3]| dot(*colour, [1.0; 3]));
        let usual = *backdrop
            .select_nth_unstable_by(count / 2, |a, b| brightness(a).total_cmp(&brightness(b)))
            .1;
        let apart = |colour: [f32; 3]| dot(minus(colour, usual), minus(colour, usual)).sqrt();
        if backdrop.iter().filter(|&&colour| apart(colour) < 0.2).count() * 100 < count * 80 {
            return 0.0;
        }
        let is_person = |index: usize| near.cells[index][0] >= 0.3;
        let start = self.cell(self.face.middle()).map(|index| index / 2);
        let whole = flood([near.side; 2], [start], |index| {
            is_person(index) || apart(colours.cells[index]) > 0.35
        });
        let left_out = (0..whole.len()).filter(|&index| whole[index] && !is_person(index)).count();
        left_out as f32 / (whole.len() - count).max(1) as f32
    }

    /// The mean of the mask over the middle of the face.
    pub(super) fn face_cover(&self) -> f32 {
        let face = self.face();
        let along = |step: usize| 0.25 + step as f32 * 0.1;
        let points = (0..36)
            .map(|i| [face.x + face.width * along(i % 6), face.y + face.height * along(i / 6)]);
        points.map(|[x, y]| self.grid.sample(x, y)[0]).sum::<f32>() / 36.0
    }

    /// Every row below the chin has at least a neck in it, and none is much narrower than those above.
    fn has_body(&self) -> bool {
        let (side, face) = (self.grid.side, self.face());
        let (attached, face_width) = (self.attached(), face.width * side as f32);
        let rows = attached.chunks_exact(side).skip((face.bottom() * side as f32) as usize);
        let mut widest: f32 = 0.0;
        rows.map(|row| row.iter().filter(|&&is_person| is_person).count() as f32).all(|width| {
            widest = widest.max(width);
            width > 0.35 * face_width && width > 0.55 * widest
        })
    }
}

fn segment(colours: Grid<3>) -> Grid<1> {
    let values = SEGMENTATION.run(colours.cells.into_flattened()).swap_remove(0);
    Grid { side: colours.side, cells: values.into_iter().map(|value| [value]).collect() }
}
