//! Finding the face to frame on.

use tiny_skia::Pixmap;

use super::framing::{bounds, overlap, shrunk, square_around};
use super::grid::over_grey;
use super::model::{FACE_DETECTION, logistic};
use crate::draw::mark::{self, Area};
use crate::draw::math::length;

/// A candidate that scores above `LIKELY` is checked in close-up, where it must score above `SURE`.
const LIKELY: f32 = 0.5;
const SURE: f32 = 0.72;
const CLOSER_LOOKS: usize = 3;
/// The model misses a face narrower than about a seventh of its input, so we search ever smaller
/// tiles. These are the tile sizes, as fractions of the picture's shorter side. Tiles with too few
/// pixels are skipped.
const TILES: [f32; 3] = [1.0, 0.6, 0.3];
const SMALLEST_TILE: f32 = 200.0;
const MOST_TILES: usize = 48;
/// Tiles are cut from a copy that is no larger than this.
const OVERVIEW: f32 = 1200.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct DetectedFace {
    /// From the brow to the chin, in the picture's pixels.
    pub(super) area: Area,
    pub(super) score: f32,
}

impl DetectedFace {
    /// Drawings and animals can pass for faces, but seldom score this high.
    pub(super) fn is_human(self) -> bool {
        self.score > 0.85
    }

    pub(super) fn middle(self) -> [f32; 2] {
        [self.area.x + self.area.width / 2.0, self.area.y + self.area.height / 2.0]
    }
}

/// Finds a face that fills much of the picture. This scans one square; [`find`] may scan dozens.
pub(super) fn find_large(picture: &Pixmap) -> Option<DetectedFace> {
    let whole = bounds(picture);
    let side = whole.width.max(whole.height);
    let face =
        *detect(picture, square_around([whole.width / 2.0, whole.height / 2.0], side)).first()?;
    confirm(picture, face, side)
}

/// The face at `focus` (in pixels), or else the most prominent one.
pub(super) fn find(picture: &Pixmap, focus: Option<[f32; 2]>) -> Option<DetectedFace> {
    let whole = bounds(picture);
    let (shorter, longer) = (whole.width.min(whole.height), whole.width.max(whole.height));
    let overview = shrunk(picture, OVERVIEW);
    let (overview, scale) = (overview.as_ref().unwrap_or(picture), (OVERVIEW / longer).min(1.0));

    let sides = TILES.map(|share| share * shorter).into_iter();
    let sides = sides.filter(|&side| side < 0.85 * longer && side >= SMALLEST_TILE.min(shorter));
    std::iter::once(longer).chain(sides).find_map(|side| {
        let mut faces: Vec<DetectedFace> = tiles(bounds(overview), side * scale)
            .into_iter()
            .filter(|tile| {
                focus.is_none_or(|[x, y]| tile.grown(1.0).contains(x * scale, y * scale))
            })
            .flat_map(|tile| detect(overview, tile))
            .map(|DetectedFace { area, score }| {
                let [x, y, width, height] =
                    [area.x, area.y, area.width, area.height].map(|v| v / scale);
                DetectedFace { area: Area::new(x, y, width, height), score }
            })
            .collect();
        let away = |face: &DetectedFace, [x, y]: [f32; 2]| {
            length(face.middle()[0] - x, face.middle()[1] - y)
        };
        faces.retain(|face| focus.is_none_or(|focus| away(face, focus) < face.area.width));
        let rank = |face: &DetectedFace| match focus {
            Some(focus) => away(face, focus),
            None => -face.area.width * face.score * face.score,
        };
        faces.sort_by(|a, b| rank(a).total_cmp(&rank(b)));
        faces.into_iter().take(CLOSER_LOOKS).find_map(|face| confirm(picture, face, side))
    })
}

/// Squares that cover a picture, and overlap by more than any face that a larger tile would miss.
fn tiles(whole: Area, side: f32) -> Vec<Area> {
    let starts = |size: f32| -> Vec<f32> {
        let steps = (((size - side) / (side * 0.72) + 0.99) as usize).min(MOST_TILES);
        let share = |step: usize| if steps == 0 { 0.5 } else { step as f32 / steps as f32 };
        (0..=steps).map(|step| (size - side) * share(step)).collect()
    };
    let (columns, rows) = (starts(whole.width), starts(whole.height));
    let all = rows.iter().flat_map(|&y| columns.iter().map(move |&x| Area::new(x, y, side, side)));
    all.take(MOST_TILES).collect()
}

/// Checks a face again in close-up, unless the face was already large and certain in its tile.
fn confirm(picture: &Pixmap, face: DetectedFace, tile: f32) -> Option<DetectedFace> {
    if face.is_human() && face.area.width > 0.18 * tile {
        return Some(face);
    }
    let closer = detect(picture, square_around(face.middle(), 2.4 * face.area.width));
    let same = closer.into_iter().find(|other| likeness(other.area, face.area) > 0.3)?;
    (same.score > SURE).then_some(same)
}

/// The faces in a square, which may reach past the picture; the likeliest first.
fn detect(picture: &Pixmap, square: Area) -> Vec<DetectedFace> {
    let Some(colours) = input(picture, square) else { return Vec::new() };
    let outputs = FACE_DETECTION.run(colours);
    let anchors = outputs[0].as_chunks::<16>().0.iter().zip(&outputs[1]).enumerate();
    let mut found: Vec<DetectedFace> = anchors
        .map(|(anchor, (offsets, &logit))| DetectedFace {
            area: place(anchor, offsets, square),
            score: logistic(logit),
        })
        .filter(|face| face.score > LIKELY && face.area.width >= 1.0)
        .collect();
    found.sort_by(|a, b| b.score.total_cmp(&a.score));
    let mut faces = Vec::new();
    while let Some(best) = (!found.is_empty()).then(|| found.remove(0)) {
        // Neighbouring anchors see the same face, and their mean is steadier than any one.
        let same = found.extract_if(.., |other| likeness(other.area, best.area) > 0.3);
        let sums = same.chain([best]).fold([0.0; 5], |sums, DetectedFace { area, score }| {
            let values = [area.x, area.y, area.width, area.height, 1.0];
            std::array::from_fn(|i| sums[i] + values[i] * score)
        });
        let [x, y, width, height, _] = sums.map(|sum| sum / sums[4]);
        faces.push(DetectedFace { area: Area::new(x, y, width, height), score: best.score });
    }
    faces.retain(|face| bounds(picture).contains(face.middle()[0], face.middle()[1]));
    faces
}

/// The model's view of a square: colours from -1 to 1, and grey outside the picture.
fn input(picture: &Pixmap, square: Area) -> Option<Vec<f32>> {
    let (side, part) = (FACE_DETECTION.side, overlap(square, bounds(picture)));
    let cell = |offset: f32| ((offset / square.width * side as f32 + 0.5) as usize).min(side);
    let (left, top) = (cell(part.x - square.x), cell(part.y - square.y));
    let width = cell(part.right() - square.x).checked_sub(left)?;
    let height = cell(part.bottom() - square.y).checked_sub(top)?;
    let small = mark::resized(picture, Some(part), width as u32, height as u32)?;
    let mut colours = vec![[0.0; 3]; side * side];
    for (y, row) in small.data().as_chunks().0.chunks_exact(width).enumerate() {
        for (colour, pixel) in colours[(top + y) * side + left..].iter_mut().zip(row) {
            *colour = over_grey(pixel).map(|share| share * 2.0 - 1.0);
        }
    }
    Some(colours.into_flattened())
}

/// The anchors are two for each cell of a 16² grid, and then six for each of an 8² grid.
fn place(anchor: usize, offsets: &[f32; 16], square: Area) -> Area {
    let (cell, cells) = if anchor < 512 { (anchor / 2, 16) } else { ((anchor - 512) / 6, 8) };
    let middle = |index: usize| (index as f32 + 0.5) / cells as f32 * square.width;
    let [x, y, width, height, ..] = offsets.map(|x| x * square.width / FACE_DETECTION.side as f32);
    let (x, y) = (square.x + middle(cell % cells) + x, square.y + middle(cell / cells) + y);
    Area::new(x - width / 2.0, y - height / 2.0, width, height)
}

/// The intersection over the union.
fn likeness(a: Area, b: Area) -> f32 {
    let size = |area: Area| area.width * area.height;
    let shared = size(overlap(a, b));
    shared / (size(a) + size(b) - shared)
}
