//! Paints shapes in a movable coordinate system. Light stays fixed to the page, so a mirrored or
//! tilted part is still lit from the upper left.

use tiny_skia::{Color, FillRule, Paint, Path, Pixmap, Transform};

use super::palette::Rgb;
use super::raster::{Lattice, Limits, Stencil, whole};
use super::relief::Material;
use super::shape::{Shape, rotation};

const SHADOW: Rgb = Rgb::hex(0x1c0c38);

pub(super) struct Pen<'a> {
    pixmap: &'a mut Pixmap,
    transform: Transform,
    /// Pixels to the design unit.
    scale: f32,
    rim: Rgb,
    clip: Option<Stencil>,
}

impl<'a> Pen<'a> {
    pub fn new(pixmap: &'a mut Pixmap, transform: Transform, rim: Rgb) -> Self {
        Self { pixmap, transform, scale: transform.sx.abs(), rim, clip: None }
    }

    fn within(&mut self, frame: Transform, draw: impl FnOnce(&mut Self)) {
        let outer = self.transform;
        self.transform = outer.pre_concat(frame);
        draw(self);
        self.transform = outer;
    }

    pub fn at(&mut self, x: f32, y: f32, draw: impl FnOnce(&mut Self)) {
        self.within(Transform::from_translate(x, y), draw);
    }

    pub fn turned(&mut self, degrees: f32, draw: impl FnOnce(&mut Self)) {
        self.within(rotation(degrees), draw);
    }

    pub fn scaled(&mut self, x: f32, y: f32, draw: impl FnOnce(&mut Self)) {
        self.within(Transform::from_scale(x, y), draw);
    }

    /// Draws at (x, y), and again in mirror image at (-x, y).
    pub fn both_sides(&mut self, x: f32, y: f32, draw: impl Fn(&mut Self)) {
        for side in [-1.0, 1.0] {
            self.within(Transform::from_row(side, 0.0, 0.0, 1.0, side * x, y), &draw);
        }
    }

    /// Keeps what `draw` paints inside `shape`, in place of any outer clip.
    pub fn inside(&mut self, shape: &Shape, draw: impl FnOnce(&mut Self)) {
        if let Some(stencil) = self.place(shape).and_then(|path| self.stencil(&path)) {
            let outer = self.clip.replace(stencil);
            draw(self);
            self.clip = outer;
        }
    }

    pub fn fill(&mut self, shape: &Shape, colour: Rgb) {
        self.wash(shape, colour, 1.0);
    }

    /// A flat, translucent fill.
    pub fn wash(&mut self, shape: &Shape, colour: Rgb, alpha: f32) {
        let Some(path) = self.place(shape) else {
            return;
        };
        if self.clip.is_some() {
            let bounds = path.bounds();
            let lattice = Lattice::over(bounds, 0.0, bounds.width().max(bounds.height()).max(2.0));
            self.lay(&path, lattice, &vec![colour.bytes(alpha); lattice.columns * lattice.rows]);
        } else {
            let [red, green, blue, _] = colour.bytes(1.0);
            let mut paint = Paint::default();
            paint.set_color(Color::from_rgba8(red, green, blue, (alpha * 255.0) as u8));
            self.pixmap.fill_path(&path, &paint, FillRule::Winding, Transform::identity(), None);
        }
    }

    /// A lit, rounded body.
    pub fn solid(&mut self, shape: &Shape, material: Material) {
        let Some(path) = self.place(shape) else {
            return;
        };
        if let Some((lattice, colours)) = material.light(&path, self.scale, self.rim) {
            self.lay(&path, lattice, &colours);
        }
    }

    /// A solid that stands `height` above what is behind it, and casts a shadow there.
    pub fn raised(&mut self, shape: &Shape, material: Material, height: f32) {
        self.shadow(shape, height);
        self.solid(shape, material);
    }

    pub fn shadow(&mut self, shape: &Shape, height: f32) {
        let drop = height * self.scale;
        let path = self
            .place(shape)
            .and_then(|path| path.transform(Transform::from_translate(0.25 * drop, drop)));
        self.haze(path, SHADOW, 0.48, 2.0 + height * 0.6, true);
    }

    /// Soft light that spreads about twice `blur` beyond the shape.
    pub fn glow(&mut self, shape: &Shape, colour: Rgb, alpha: f32, blur: f32) {
        self.haze(self.place(shape), colour, alpha, blur, false);
    }

    /// A lamp: a halo, a coloured body and a hot core.
    pub fn neon(&mut self, shape: &Shape, colour: Rgb) {
        let vivid = Rgb(colour.0 * colour.0, colour.1 * colour.1, colour.2 * colour.2);
        self.glow(shape, vivid, 0.85, 13.0);
        self.fill(shape, colour.lighter(0.3));
    }

    fn haze(
        &mut self,
        path: Option<Path>,
        colour: Rgb,
        alpha: f32,
        blur: f32,
        only_on_paint: bool,
    ) -> Option<()> {
        let path = path?;
        let cell = (blur * self.scale / 1.41).max(0.7);
        let lattice = Lattice::over(path.bounds(), 2.0 * cell, cell);
        let field = lattice.blurred(&path, 1)?;
        let colours: Vec<_> = field.iter().map(|cover| colour.bytes(alpha * cover)).collect();
        let limits = Limits { shape: None, clip: self.clip.as_ref(), only_on_paint };
        lattice.paint(self.pixmap, &colours, limits)
    }

    fn lay(&mut self, path: &Path, lattice: Lattice, colours: &[[u8; 4]]) -> Option<()> {
        let stencil = self.stencil(path)?;
        let limits =
            Limits { shape: Some(&stencil), clip: self.clip.as_ref(), only_on_paint: false };
        lattice.paint(self.pixmap, colours, limits)
    }

    fn place(&self, shape: &Shape) -> Option<Path> {
        shape.transformed(self.transform).0
    }

    fn stencil(&self, path: &Path) -> Option<Stencil> {
        Stencil::new(path, self.clip.as_ref().map(Stencil::area).or(whole(self.pixmap))?)
    }
}
