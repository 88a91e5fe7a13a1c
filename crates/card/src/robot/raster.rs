//! A compositor for smooth shading. Colour is computed on a coarse lattice and interpolated,
//! and masks are only as large as their shape: tiny-skia's gradients and clips cost far more.

use tiny_skia::{FillRule, IntRect, Mask, Path, Pixmap, Rect, Transform};

/// Pixels blended at a time. A fixed count lets the compiler use vector instructions.
const RUN: usize = 16;
type Run = [[u8; 4]; RUN];

/// A shape's coverage of the pixels inside its bounds.
pub(super) struct Stencil {
    area: IntRect,
    mask: Mask,
}

impl Stencil {
    /// `path` is in pixels. `None` when it lies outside `limit`.
    pub fn new(path: &Path, limit: IntRect) -> Option<Self> {
        let area = path.bounds().outset(1.0, 1.0)?.round_out()?.intersect(&limit)?;
        let mut mask = Mask::new(area.width(), area.height())?;
        let shift = Transform::from_translate(-area.x() as f32, -area.y() as f32);
        mask.fill_path(path, FillRule::Winding, true, shift);
        Some(Self { area, mask })
    }

    pub fn area(&self) -> IntRect {
        self.area
    }

    /// Row `y` from column `x` onwards; empty outside the bounds.
    fn row(&self, x: i32, y: i32) -> &[u8] {
        if !(self.area.top()..self.area.bottom()).contains(&y) || x < self.area.x() {
            return &[];
        }
        let width = self.area.width() as usize;
        let row = &self.mask.data()[(y - self.area.y()) as usize * width..][..width];
        row.get((x - self.area.x()) as usize..).unwrap_or(&[])
    }
}

/// What limits a layer of paint.
#[derive(Clone, Copy, Default)]
pub(super) struct Limits<'a> {
    pub shape: Option<&'a Stencil>,
    pub clip: Option<&'a Stencil>,
    /// Leaves transparent pixels alone, so that a shadow never hangs in the air.
    pub only_on_paint: bool,
}

/// Square cells laid over part of the pixmap, with a value at the centre of each.
#[derive(Clone, Copy)]
pub(super) struct Lattice {
    left: f32,
    top: f32,
    pub cell: f32,
    pub columns: usize,
    pub rows: usize,
}

impl Lattice {
    pub fn over(bounds: Rect, margin: f32, cell: f32) -> Self {
        let margin = margin + 2.0 * cell;
        let count = |length: f32| ((length + 2.0 * margin) / cell) as usize + 1;
        Self {
            left: bounds.left() - margin,
            top: bounds.top() - margin,
            cell,
            columns: count(bounds.width()),
            rows: count(bounds.height()),
        }
    }

    pub fn centre(&self, column: usize, row: usize) -> (f32, f32) {
        (self.left + (column as f32 + 0.5) * self.cell, self.top + (row as f32 + 0.5) * self.cell)
    }

    /// The coverage of `path`, blurred over about three times `radius` cells.
    pub fn blurred(&self, path: &Path, radius: usize) -> Option<Vec<f32>> {
        let mut mask = Mask::new(self.columns as u32, self.rows as u32)?;
        let to_cells = Transform::from_scale(1.0 / self.cell, 1.0 / self.cell)
            .pre_translate(-self.left, -self.top);
        mask.fill_path(path, FillRule::Winding, true, to_cells);
        let mut field: Vec<f32> = mask.data().iter().map(|&byte| f32::from(byte) / 255.0).collect();
        let mut spare = vec![0.0; field.len()];
        // The margins are empty, so a sideways blur may run on from one row into the next.
        for stride in [1, 1, 1, self.columns, self.columns, self.columns] {
            crate::widest!(_ => box_blur(&field, &mut spare, stride, radius));
            std::mem::swap(&mut field, &mut spare);
        }
        Some(field)
    }

    /// Interpolates one premultiplied colour for each cell and lays the result over the pixmap.
    pub fn paint(&self, pixmap: &mut Pixmap, colours: &[[u8; 4]], limits: Limits) -> Option<()> {
        crate::widest!(_ => self.paint_rows(pixmap, colours, limits))
    }

    #[inline(always)]
    fn paint_rows(&self, pixmap: &mut Pixmap, colours: &[[u8; 4]], limits: Limits) -> Option<()> {
        let (left, top) = self.centre(0, 0);
        let (right, bottom) = self.centre(self.columns - 1, self.rows - 1);
        let mut area =
            Rect::from_ltrb(left, top, right, bottom)?.round()?.intersect(&whole(pixmap)?)?;
        for stencil in limits.shape.iter().chain(&limits.clip) {
            area = area.intersect(&stencil.area)?;
        }
        let locate = |pixel: i32, origin: f32, count: usize| {
            let position = ((pixel as f32 + 0.5 - origin) / self.cell).max(0.0);
            let index = (position as usize).min(count - 2);
            (index, ((position - index as f32) * 256.0).min(256.0) as u16)
        };
        let across: Vec<_> =
            (area.left()..area.right()).map(|x| locate(x, left, self.columns)).collect();
        let stretch = |row: usize, line: &mut [[u8; 4]]| {
            let cells = &colours[row * self.columns..][..self.columns];
            for (pixel, &(index, weight)) in line.iter_mut().zip(&across) {
                let (from, to) = (spread(cells[index]), spread(cells[index + 1]));
                *pixel = gather(from * u64::from(256 - weight) + to * u64::from(weight));
            }
        };
        // The padding stays transparent, so the last run of a line paints nothing past the line's
        // end.
        let padded = across.len().next_multiple_of(RUN);
        let [mut above, mut below] = [(); 2].map(|()| vec![[0; 4]; padded]);
        let mut cover = vec![0; padded];
        let mut stretched = None;
        for y in area.top()..area.bottom() {
            let (row, weight) = locate(y, top, self.rows);
            if stretched != Some(row) {
                if stretched.is_some_and(|last| last + 1 == row) {
                    std::mem::swap(&mut above, &mut below);
                } else {
                    stretch(row, &mut above);
                }
                stretch(row + 1, &mut below);
                stretched = Some(row);
            }

            limits.cover(&mut cover, area.x(), y);
            let ends = above.as_chunks().0.iter().zip(below.as_chunks().0);
            let runs = pixels_from(pixmap, area.x(), y).chunks_mut(RUN).zip(cover.as_chunks().0);
            for ((pixels, cover), (above, below)) in runs.zip(ends) {
                if *cover != [0; RUN] {
                    blend(pixels, &between(above, below, weight), cover, limits.only_on_paint);
                }
            }
        }
        Some(())
    }
}

impl Limits<'_> {
    #[inline(always)]
    fn cover(&self, cover: &mut [u8], x: i32, y: i32) {
        cover.fill(255);
        for stencil in self.shape.iter().chain(&self.clip) {
            for (amount, &byte) in cover.iter_mut().zip(stencil.row(x, y)) {
                *amount = ((u16::from(*amount) * (u16::from(byte) + 1)) >> 8) as u8;
            }
        }
    }
}

pub(super) fn whole(pixmap: &Pixmap) -> Option<IntRect> {
    IntRect::from_xywh(0, 0, pixmap.width(), pixmap.height())
}

fn pixels_from(pixmap: &mut Pixmap, x: i32, y: i32) -> &mut [[u8; 4]] {
    let start = y as usize * pixmap.width() as usize + x as usize;
    &mut pixmap.data_mut().as_chunks_mut().0[start..]
}

#[inline(always)]
fn box_blur(source: &[f32], target: &mut [f32], stride: usize, radius: usize) {
    let weight = 1.0 / (2 * radius + 1) as f32;
    target.copy_from_slice(source);
    for step in 1..=radius {
        let shift = (step * stride).min(source.len());
        for (sum, value) in target.iter_mut().zip(&source[shift..]) {
            *sum += value;
        }
        for (sum, value) in target[shift..].iter_mut().zip(source) {
            *sum += value;
        }
    }
    for sum in target {
        *sum *= weight;
    }
}

#[inline(always)]
fn between(from: &Run, to: &Run, weight: u16) -> Run {
    let mut run = [[0; 4]; RUN];
    let ends = from.as_flattened().iter().zip(to.as_flattened());
    for (byte, (&from, &to)) in run.as_flattened_mut().iter_mut().zip(ends) {
        *byte = ((u16::from(from) * (256 - weight) + u16::from(to) * weight) >> 8) as u8;
    }
    run
}

/// Most runs lie wholly inside an opaque shape or outside a glow, and need no arithmetic.
#[inline(always)]
fn blend(pixels: &mut [[u8; 4]], colours: &Run, cover: &[u8; RUN], only_on_paint: bool) {
    let packed = colours.map(u32::from_le_bytes);
    let opaque = packed.iter().fold(u32::MAX, |all, colour| all & colour) >> 24 == 255;
    if opaque && *cover == [255; RUN] && !only_on_paint && pixels.len() == RUN {
        pixels.copy_from_slice(colours);
    } else if packed.iter().fold(0, |any, colour| any | colour) != 0 {
        let always = if only_on_paint { 0 } else { 255 };
        for ((pixel, &colour), &cover) in pixels.iter_mut().zip(&packed).zip(cover) {
            let ground = u32::from_le_bytes(*pixel);
            let source = fade(colour, u32::from(cover) + 1);
            let landed = fade(source, ((ground >> 24) | always) + 1);
            *pixel = (landed + fade(ground, 256 - (source >> 24))).to_le_bytes();
        }
    }
}

/// Scales all four channels by `amount / 256`.
#[inline(always)]
fn fade(pixel: u32, amount: u32) -> u32 {
    const PAIR: u32 = 0x00ff_00ff;
    ((((pixel & PAIR) * amount) >> 8) & PAIR) | ((((pixel >> 8) & PAIR) * amount) & !PAIR)
}

const LANES: u64 = 0x00ff_00ff_00ff_00ff;

/// Gives each channel 16 bits, so that one multiplication scales all four.
fn spread(pixel: [u8; 4]) -> u64 {
    let packed = u64::from(u32::from_le_bytes(pixel));
    (packed | packed << 24) & LANES
}

/// Undoes `spread` and divides by 256.
fn gather(lanes: u64) -> [u8; 4] {
    let lanes = (lanes >> 8) & LANES;
    ((lanes | lanes >> 24) as u32).to_le_bytes()
}
