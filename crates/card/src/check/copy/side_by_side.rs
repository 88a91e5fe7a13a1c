//! A picture of a copy beside the genuine card, with the differences marked.

use std::fmt;

use tiny_skia::{Pixmap, Transform};

use super::assess::Assessment;
use super::compare::{Image, SCALE};
use crate::Renderer;
use crate::draw::mark::{Area, Colour, Ink, outline};
use crate::draw::scene::Pixels;
use crate::draw::text::{Region, Style, Typeface, Typesetter};
use crate::encode::png;

const MARGIN: usize = 28;
const CAPTION_HEIGHT: usize = 48;
const GROUND: Colour = Colour::hex(0x14151c);
const CHANGED: Colour = Colour::hex(0xff3b4e);
const DOUBTED: Colour = Colour::hex(0xffc53d);

/// A copy, seen face on, and the card that it was compared with.
#[derive(Clone)]
pub struct SideBySide {
    pictures: [Pixmap; 2],
    /// In design units.
    marks: Vec<(Area, Colour)>,
}

impl fmt::Debug for SideBySide {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "SideBySide({} marks)", self.marks.len())
    }
}

impl SideBySide {
    pub(super) fn new([copy, card]: &[Image; 2], found: &Assessment) -> Option<Self> {
        // Beside a clear change, a mark on each speck in doubt would only distract.
        let (areas, colour) = match found.changed.is_empty() {
            true => (&found.doubted, DOUBTED),
            false => (&found.changed, CHANGED),
        };
        let marks = areas.iter().map(|&area| (area, colour)).collect();
        Some(Self { pictures: [copy.to_pixmap()?, card.to_pixmap()?], marks })
    }

    /// Both pictures as one PNG. Red marks a change, and amber a part that could not be confirmed.
    pub fn to_png(&self, renderer: &Renderer) -> Vec<u8> {
        let (width, height) =
            (self.pictures[0].width() as usize, self.pictures[0].height() as usize);
        let (across, top) = (2 * width + 3 * MARGIN, MARGIN / 2 + CAPTION_HEIGHT);
        let Some(mut sheet) = Pixmap::new(across as u32, (top + height + MARGIN) as u32) else {
            return Vec::new();
        };
        sheet.data_mut().as_chunks_mut().0.fill(GROUND.0);
        let mut typesetter = Typesetter::new(&renderer.fonts, Region::of(""));
        let style = Style::new(Typeface::Bold, Ink::Solid(Colour::WHITE), &[(26.0, 1)]);
        let captions = ["The copy", "The signed card"];
        for (side, (picture, caption)) in self.pictures.iter().zip(captions).enumerate() {
            let left = MARGIN + side * (width + MARGIN);
            for (y, row) in picture.data().chunks(4 * width).enumerate() {
                sheet.data_mut()[4 * ((top + y) * across + left)..][..row.len()]
                    .copy_from_slice(row);
            }
            let to_caption = Transform::from_translate(left as f32, (MARGIN / 2 + 4) as f32);
            let letters = typesetter.set(caption, &style, width as f32).marks;
            let letters = letters.into_iter().filter_map(|mark| mark.transformed(to_caption));
            let boxes = self.marks.iter().flat_map(|&(area, colour)| {
                let (x, y) = (left as f32 + area.x * SCALE, top as f32 + area.y * SCALE);
                let area = Area::new(x, y, area.width * SCALE, area.height * SCALE).grown(13.0);
                [(Colour::BLACK, 5.5), (colour, 3.0)]
                    .map(|(colour, width)| outline().rounded(area, 8.0).stroke(colour, width))
            });
            letters.chain(boxes.flatten()).for_each(|mark| mark.paint(&mut sheet, 1.0));
        }
        png::encode(Pixels { width: across, pixels: sheet.data().as_chunks().0 })
    }
}
