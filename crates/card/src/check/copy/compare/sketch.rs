//! Small drawings of a card, for finding the card and choosing among its looks quickly.

use super::align::Landmarks;
use super::colours::Correction;
use super::crop::Crop;
use super::image::{Image, Pixel, all};
use crate::check::perspective::Perspective;
use crate::draw::mark::Area;

/// Pixels to a design unit at which a sketch is drawn. It is compared at half of that.
pub(in crate::check::copy) const SKETCH_SCALE: f32 = 0.25;
/// The rim of a sketch that is not compared, in its pixels.
const RIM: usize = 1;

pub(in crate::check::copy) struct Sketch {
    colours: Image,
    /// The colours less their wide blur, which takes away a photograph's shading.
    detail: Image,
}

impl Sketch {
    /// `drawn` is at [`SKETCH_SCALE`].
    pub(in crate::check::copy) fn of(drawn: &Image) -> Self {
        Self::new(drawn.reduced(2))
    }

    fn new(colours: Image) -> Self {
        let (width, height) = colours.size();
        let wide = colours.reduced(4).blurred(3.0);
        let detail = Image::from_fn((width - 2 * RIM, height - 2 * RIM), |x, y| {
            let place = [x, y].map(|at| ((at + RIM) as f32 + 0.5) / 4.0);
            colours.get(x + RIM, y + RIM) - wide.between(place)
        });
        Self { colours, detail }
    }

    /// A sketch of the copy that lies at `place`, with its colours corrected towards this one's.
    pub(in crate::check::copy) fn of_copy(&self, crop: &Crop, place: Perspective) -> Self {
        let (size, scale) = (self.colours.size(), SKETCH_SCALE / 2.0);
        let (copy, shows) = (crop.thumbnail(place, size, scale), crop.shows(place));
        let is_seen = |x: usize, y: usize| shows([x as f32 / scale, y as f32 / scale]);
        let correction = Correction::fit(&copy, &self.colours, &is_seen);
        Self::new(Image::from_fn(size, |x, y| correction.apply(copy.get(x, y))))
    }

    /// The mean difference of their detail, in levels of 255. No pixel adds more than 40, and those
    /// in `stressed` count eight times more.
    pub(in crate::check::copy) fn distance(&self, other: &Self, stressed: Option<Area>) -> f32 {
        let sum = |ours: &[Pixel], theirs: &[Pixel]| {
            let pairs = ours.iter().zip(theirs);
            pairs.fold(Pixel::ZERO, |sum, (&a, &b)| sum + (a - b).abs().fast_min(all(40.0)))
        };
        let mut total = sum(&self.detail.pixels, &other.detail.pixels);
        if let Some(area) = stressed {
            let [left, top, right, bottom] = [area.x, area.y, area.right(), area.bottom()]
                .map(|at| ((at * SKETCH_SCALE / 2.0) as usize).saturating_sub(RIM));
            for y in top..=bottom {
                let [ours, theirs] = [self, other].map(|it| &it.detail.row(y)[left..right]);
                total += sum(ours, theirs) * all(8.0);
            }
        }
        let [red, green, blue, _] = total.to_array();
        (red + green + blue) / (3 * self.detail.pixels.len()) as f32
    }
}

/// What a card that is drawn at [`SKETCH_SCALE`] offers to be aligned by, outside `without`.
pub(in crate::check::copy) fn landmarks(
    drawn: &Image,
    code: Area,
    without: Option<Area>,
) -> Landmarks {
    Landmarks::of(drawn, SKETCH_SCALE, code, without)
}
