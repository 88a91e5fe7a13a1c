//! Comparing a picture with one drawing of a card: align, correct the colours, and score each cell.
//!
//! Nothing here knows about personas or designs.

mod align;
mod colours;
mod crop;
mod drift;
mod image;
mod least_squares;
mod patches;
mod score;
pub(super) mod sketch;

pub(super) use self::align::Landmarks;
use self::colours::{Correction, has_lost_colour, split_colour};
pub(super) use self::crop::Crop;
use self::drift::Drift;
pub(super) use self::image::Image;
use self::image::{Pixel, brightness, spread};
pub(super) use self::patches::Patch;
use self::score::{Expected, Zone, contrast, gravest};
use crate::check::perspective::Perspective;
use crate::draw::distance::inside;
use crate::draw::mark::Area;

/// Pixels to a design unit. An upright card is compared at 600×840, whatever the copy's size.
pub(super) const SCALE: f32 = 2.0 / 3.0;
/// The side of a cell, in those pixels.
const CELL: usize = 5;
/// Both pictures are blurred by this many pixels, which removes most of a codec's noise.
const SMOOTHING: f32 = 0.9;
/// The blurs that a copy is tested for, in pixels.
const BLURS: [f32; 10] = [0.0, 0.45, 0.65, 0.85, 1.05, 1.25, 1.5, 1.8, 2.2, 2.8];
/// In design units: the rim that is never compared, and the rim that a site may crop.
const RIMS: (f32, f32) = (9.0, 22.0);
/// Sites round the corners of a picture, so the corners are not compared.
const CORNER_RADIUS: f32 = 54.0;

/// Where the parts of a card are, in design units.
pub(super) struct Plan<'a> {
    pub(super) page: Area,
    pub(super) code: Area,
    pub(super) small_text: &'a [Area],
    /// What is printed and never changes with the light, the text included.
    pub(super) panel: Area,
    /// A part that the reader cannot draw.
    pub(super) unknown: Option<Area>,
}

pub(super) struct Comparison {
    /// From the card's design units to the picture.
    pub(super) place: Perspective,
    /// The copy seen face on, and the drawn card.
    pub(super) pictures: [Image; 2],
    /// Empty if the copy is within the limits everywhere.
    pub(super) patches: Vec<Patch>,
    /// The correlation of the two pictures' edges, up to 1.
    pub(super) likeness: f32,
    /// How much more blurred the copy is than the drawn card, in design units.
    pub(super) blur: f32,
    /// A typical score of a cell, which measures the damage to the whole copy.
    pub(super) noise: f32,
    /// The QR code is square and upright, as in a repost or a screenshot, and unlike a photograph.
    pub(super) is_straight: bool,
    pub(super) is_cropped: bool,
    pub(super) has_lost_colour: bool,
}

impl Comparison {
    /// How far the cells are over their limits, in all.
    pub(super) fn excess(&self) -> f32 {
        self.patches.iter().flat_map(|patch| &patch.cells).map(|(_, score)| score - 1.0).sum()
    }
}

/// `card` is drawn at [`SCALE`], and `place` is nearly where it lies in the picture.
pub(super) fn compare(crop: &Crop, place: Perspective, card: Image, plan: &Plan<'_>) -> Comparison {
    let landmarks = Landmarks::of(&card, SCALE, plan.code, plan.unknown);
    let place = crop.settle(&landmarks, place);
    let (zones, is_cropped) = zones(plan, &card, &crop.shows(place));
    let copy = crop.face_on(place, card.size(), |_, _| [0.0; 2]);
    let blur = blur_of(&copy, &card, plan.code);
    let soft = card.blurred(libm::hypotf(blur, SMOOTHING));
    let split = Image::from_fn(card.size(), |x, y| {
        let [red, green, blue, _] = soft.get(x, y).to_array();
        split_colour(Pixel::from_array([red, green, blue, spread(soft.get(x, y))]))
    });
    let (terms, sharpness) = (drift::terms(&split), SMOOTHING / libm::hypotf(blur, SMOOTHING));
    let expected = Expected { terms, contrast: contrast(&split), card: split, zones, sharpness };
    let is_seen = |x: usize, y: usize| expected.zone(x, y) != Zone::Unseen;
    let (copy_cells, card_cells) = (copy.reduced(CELL), soft.reduced(CELL));
    drop(soft);
    let correction = Correction::fit(&copy_cells, &card_cells, &is_seen);
    let has_lost_colour = has_lost_colour(&copy_cells, &card_cells);
    let corrected = |copy: &Image| {
        let mut soft = copy.blurred(SMOOTHING);
        soft.pixels.iter_mut().for_each(|pixel| *pixel = split_colour(correction.apply(*pixel)));
        soft
    };

    let mut found = corrected(&copy);
    let everywhere = |x: usize, y: usize| f32::from(u8::from(is_seen(x, y)));
    let mut drift = Drift::fit(&found, &expected.terms, &everywhere);
    let mut scores = expected.scores(&found, &drift);
    let mut shifts = Image::from_fn(scores.size(), |_, _| Pixel::ZERO);
    // A lens bends straight lines, by more than one fit can follow.
    for _ in 0..2 {
        if drift.shift() < 0.4 || scores.pixels.iter().all(|&cell| gravest(cell) < 0.7) {
            break;
        }
        shifts = Image::from_fn(shifts.size(), |x, y| shifts.get(x, y) - drift.shares.get(x, y));
        found = corrected(&crop.face_on(place, card.size(), |x, y| {
            let [_, across, down, _] = shifts.get(x / CELL, y / CELL).to_array();
            [across, down]
        }));
        drift = Drift::fit(&found, &expected.terms, &everywhere);
        scores = expected.scores(&found, &drift);
    }
    // A difference pulls the fit towards itself, which dims it and spreads it. So fit without it.
    if scores.pixels.iter().any(|&cell| gravest(cell) >= 0.7) {
        let around = scores.blurred(0.8);
        let weight = |x: usize, y: usize| {
            let score = gravest(around.get(x, y));
            everywhere(x, y) / (1.0 + score * score * score * score)
        };
        scores = expected.scores(&found, &Drift::fit(&found, &expected.terms, &weight));
    }
    expected.tighten(&mut scores);
    if has_lost_colour {
        scores.pixels.iter_mut().for_each(|cell| *cell *= Pixel::from_array([1.0, 1.0, 0.0, 1.0]));
    }
    Comparison {
        place,
        patches: patches::patches(&scores, &found.reduced(CELL), &contrast(&found)),
        likeness: crop.likeness(&landmarks, place),
        blur: blur / SCALE,
        noise: expected.noise(&scores),
        pictures: [copy, card],
        is_straight: crop.is_straight,
        is_cropped,
        has_lost_colour,
    }
}

/// Each cell's zone, and whether the picture lacks more of the card than its rim.
fn zones(plan: &Plan<'_>, card: &Image, shows: &dyn Fn([f32; 2]) -> bool) -> (Vec<Zone>, bool) {
    let (columns, unit, mut is_cropped) = (card.width / CELL, CELL as f32 / SCALE, false);
    let zone = |cell: usize| {
        let [x, y] = [cell % columns, cell / columns].map(|at| (at as f32 + 0.5) * unit);
        let depth: f32 = inside(plan.page, CORNER_RADIUS, x, y);
        let is_in = |area: &Area| area.grown(unit / 2.0).contains(x, y);
        is_cropped |= depth > RIMS.1 && !shows([x, y]);
        let corners = [[-unit, -unit], [unit, -unit], [-unit, unit], [unit, unit]];
        let is_shown = corners.into_iter().all(|[across, down]| shows([x + across, y + down]));
        if depth < RIMS.0 || !is_shown || plan.unknown.as_ref().is_some_and(is_in) {
            Zone::Unseen
        } else if plan.small_text.iter().any(is_in) {
            Zone::Text
        } else if plan.panel.contains(x, y) {
            Zone::Panel
        } else {
            Zone::Art
        }
    };
    let zones = (0..columns * (card.height / CELL)).map(zone).collect();
    (zones, is_cropped)
}

/// The blur that makes the card's QR code most like the copy's, in pixels.
fn blur_of(copy: &Image, card: &Image, code: Area) -> f32 {
    let [left, top, side] = [code.x, code.y, code.width].map(|length| (length * SCALE) as usize);
    let code_in = |it: &Image| Image::from_fn((side, side), |x, y| it.get(left + x, top + y));
    let (found, drawn) = (code_in(copy).blurred(SMOOTHING), code_in(card));
    let centred = |picture: &Image| {
        let levels = picture.pixels.iter().map(|&pixel| brightness(pixel));
        let mean = levels.clone().sum::<f32>() / picture.pixels.len() as f32;
        levels.map(|level| level - mean).collect::<Vec<f32>>()
    };
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    let found = centred(&found);
    let fits = BLURS.map(|blur| {
        let drawn = centred(&drawn.blurred(libm::hypotf(blur, SMOOTHING)));
        (dot(&found, &drawn) / dot(&drawn, &drawn).sqrt(), blur)
    });
    fits.into_iter().fold(fits[0], |best, fit| if fit.0 > best.0 { fit } else { best }).1
}
