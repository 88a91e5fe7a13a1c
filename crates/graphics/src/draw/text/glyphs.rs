//! From a glyph to marks: an outline, a colour bitmap, or colour layers.

use skrifa::bitmap::{BitmapData, Origin};
use skrifa::color::{Brush, ColorPainter, CompositeMode};
use skrifa::instance::{LocationRef, Size};
use skrifa::outline::{DrawSettings, OutlinePen};
use skrifa::raw::TableProvider;
use skrifa::raw::types::BoundingBox;
use skrifa::{FontRef, GlyphId, MetadataProvider};
use tiny_skia::{Path, PathBuilder, Transform};

use crate::draw::mark::{self, Area, Colour, Ink, Mark};

pub(super) fn has_colour(font: &FontRef<'_>) -> bool {
    font.colr().is_ok() || font.cbdt().is_ok() || font.sbix().is_ok()
}

/// One font at one size.
pub(super) struct Glyphs<'a> {
    font: FontRef<'a>,
    outlines: skrifa::OutlineGlyphCollection<'a>,
    location: LocationRef<'a>,
    size: f32,
    /// Design units for each unit of the font.
    unit: f32,
    is_colour: bool,
}

impl<'a> Glyphs<'a> {
    pub(super) fn new(font: FontRef<'a>, location: LocationRef<'a>, size: f32) -> Self {
        let unit = size / f32::from(font.head().map_or(1000, |head| head.units_per_em()).max(1));
        Self {
            outlines: font.outline_glyphs(),
            is_colour: has_colour(&font),
            font,
            location,
            size,
            unit,
        }
    }

    /// The glyph with its origin at `(x, y)`.
    pub(super) fn marks(&self, id: u32, x: f32, y: f32, ink: Ink) -> Vec<Mark> {
        let id = GlyphId::new(id);
        let place = Transform::from_row(self.unit, 0.0, 0.0, -self.unit, x, y);
        let coloured = || self.layers(id, place).or_else(|| Some(vec![self.bitmap(id, x, y)?]));
        let plain = || self.path(id, place).map(|path| Mark::Fill(path, ink)).into_iter().collect();
        self.is_colour.then(coloured).flatten().unwrap_or_else(plain)
    }

    fn path(&self, id: GlyphId, place: Transform) -> Option<Path> {
        let mut pen = Pen(PathBuilder::new());
        self.outlines
            .get(id)?
            .draw(DrawSettings::unhinted(Size::unscaled(), self.location), &mut pen)
            .ok()?;
        pen.0.finish()?.transform(place)
    }

    fn bitmap(&self, id: GlyphId, x: f32, y: f32) -> Option<Mark> {
        let glyph = self.font.bitmap_strikes().glyph_for_size(Size::unscaled(), id)?;
        let BitmapData::Png(png) = glyph.data else { return None };
        let pixels = mark::pixmap(image::load_from_memory(png).ok()?.into_rgba8())?;
        let pixel = self.size / glyph.ppem_y.max(1.0);
        let (width, height) = (pixels.width() as f32 * pixel, pixels.height() as f32 * pixel);
        let left = x + glyph.bearing_x * self.unit + glyph.inner_bearing_x * pixel;
        let edge = y - glyph.bearing_y * self.unit - glyph.inner_bearing_y * pixel;
        let top = if glyph.placement_origin == Origin::TopLeft { edge } else { edge - height };
        Some(Mark::Bitmap(pixels, Area::new(left, top, width, height)))
    }

    fn layers(&self, id: GlyphId, place: Transform) -> Option<Vec<Mark>> {
        let mut layers = Layers {
            glyphs: self,
            places: vec![place],
            clips: Vec::new(),
            blends: Vec::new(),
            marks: Vec::new(),
        };
        self.font.color_glyphs().get(id)?.paint(self.location, &mut layers).ok()?;
        Some(layers.marks)
    }
}

struct Pen(PathBuilder);

impl OutlinePen for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to(x, y);
    }

    fn quad_to(&mut self, cx: f32, cy: f32, x: f32, y: f32) {
        self.0.quad_to(cx, cy, x, y);
    }

    fn curve_to(&mut self, cx0: f32, cy0: f32, cx1: f32, cy1: f32, x: f32, y: f32) {
        self.0.cubic_to(cx0, cy0, cx1, cy1, x, y);
    }

    fn close(&mut self) {
        self.0.close();
    }
}

/// A COLR glyph in flat colour: a gradient becomes its average, and blended shading is left out.
struct Layers<'a> {
    glyphs: &'a Glyphs<'a>,
    places: Vec<Transform>,
    clips: Vec<Option<Path>>,
    blends: Vec<CompositeMode>,
    marks: Vec<Mark>,
}

impl Layers<'_> {
    fn place(&self) -> Transform {
        self.places.last().copied().unwrap_or_default()
    }

    fn colour(&self, index: u16, alpha: f32) -> Colour {
        let palettes = self.glyphs.font.color_palettes();
        let entry =
            palettes.get(0).and_then(|palette| palette.colors().get(usize::from(index)).copied());
        let colour = entry.map_or(Colour::WHITE, |entry| {
            Colour([entry.red, entry.green, entry.blue, entry.alpha])
        });
        colour.faded(alpha * f32::from(colour.0[3]) / 255.0)
    }
}

impl ColorPainter for Layers<'_> {
    fn push_transform(&mut self, by: skrifa::color::Transform) {
        self.places.push(
            self.place().pre_concat(Transform::from_row(by.xx, by.yx, by.xy, by.yy, by.dx, by.dy)),
        );
    }

    fn pop_transform(&mut self) {
        self.places.pop();
    }

    fn push_clip_glyph(&mut self, id: GlyphId) {
        self.clips.push(self.glyphs.path(id, self.place()));
    }

    fn push_clip_box(&mut self, _: BoundingBox<f32>) {
        self.clips.push(None);
    }

    fn pop_clip(&mut self) {
        self.clips.pop();
    }

    fn fill(&mut self, brush: Brush<'_>) {
        let colour = match brush {
            Brush::Solid { palette_index, alpha } => self.colour(palette_index, alpha),
            Brush::LinearGradient { color_stops, .. }
            | Brush::RadialGradient { color_stops, .. }
            | Brush::SweepGradient { color_stops, .. } => {
                let stops =
                    color_stops.iter().map(|stop| self.colour(stop.palette_index, stop.alpha));
                stops.zip(1..).fold(Colour::BLACK, |mean, (stop, count)| {
                    mean.towards(stop, 1.0 / count as f32)
                })
            }
        };
        if self.blends.iter().all(|blend| *blend == CompositeMode::SrcOver) {
            let shape = self.clips.iter().rev().flatten().next();
            self.marks.extend(shape.map(|path| Mark::Fill(path.clone(), Ink::Solid(colour))));
        }
    }

    fn push_layer(&mut self, blend: CompositeMode) {
        self.blends.push(blend);
    }

    fn pop_layer(&mut self) {
        self.blends.pop();
    }
}
