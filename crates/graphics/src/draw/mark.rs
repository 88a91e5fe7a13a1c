//! Vector marks, in design units: painted for pictures, and written as they are to SVG.

use tiny_skia::{
    BlendMode, FillRule, FilterQuality, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap,
    PixmapPaint, Stroke, Transform,
};

use super::math::mix;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour(pub [u8; 4]);

impl Colour {
    pub const WHITE: Self = Self::hex(0xffffff);
    pub const BLACK: Self = Self::hex(0);

    pub const fn hex(rgb: u32) -> Self {
        Self((rgb << 8 | 0xff).to_be_bytes())
    }

    pub fn faded(self, opacity: f32) -> Self {
        let [r, g, b, _] = self.0;
        Self([r, g, b, (opacity * 255.0 + 0.5) as u8])
    }

    pub fn towards(self, other: Self, share: f32) -> Self {
        Self(std::array::from_fn(|i| (mix(self.0[i].into(), other.0[i].into(), share) + 0.5) as u8))
    }

    /// The colour at `at`, from 0 to 1, along evenly spaced stops.
    pub fn along(stops: &[Self], at: f32) -> Self {
        let position = at.clamp(0.0, 1.0) * (stops.len() - 1) as f32;
        let index = (position as usize).min(stops.len() - 2);
        stops[index].towards(stops[index + 1], position - index as f32)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Area {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

impl Area {
    pub const fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self { x, y, width, height }
    }

    pub fn right(self) -> f32 {
        self.x + self.width
    }

    pub fn bottom(self) -> f32 {
        self.y + self.height
    }

    pub fn centre(self) -> (f32, f32) {
        (self.x + self.width / 2.0, self.y + self.height / 2.0)
    }

    pub fn grown(self, by: f32) -> Self {
        Self::new(self.x - by, self.y - by, self.width + 2.0 * by, self.height + 2.0 * by)
    }

    pub fn contains(self, x: f32, y: f32) -> bool {
        self.x <= x && x < self.right() && self.y <= y && y < self.bottom()
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Ink {
    Solid(Colour),
    /// A hole through which the foil shows. SVG has no foil, and uses this gradient from the top down.
    Foil([Colour; 2]),
}

#[derive(Clone, Debug)]
pub enum Mark {
    Fill(Path, Ink),
    Stroke(Path, Colour, f32),
    Bitmap(Pixmap, Area),
}

impl Mark {
    pub fn transformed(self, by: Transform) -> Option<Self> {
        Some(match self {
            Self::Fill(path, ink) => Self::Fill(path.transform(by)?, ink),
            Self::Stroke(path, colour, width) => {
                Self::Stroke(path.transform(by)?, colour, width * by.sx.abs().max(by.kx.abs()))
            }
            Self::Bitmap(pixels, at) => Self::Bitmap(
                pixels,
                Area::new(
                    at.x * by.sx + by.tx,
                    at.y * by.sy + by.ty,
                    at.width * by.sx,
                    at.height * by.sy,
                ),
            ),
        })
    }

    pub fn bounds(&self) -> Area {
        let of = |path: &Path| {
            let bounds = path.bounds();
            Area::new(bounds.x(), bounds.y(), bounds.width(), bounds.height())
        };
        match self {
            Self::Fill(path, _) => of(path),
            Self::Stroke(path, _, width) => of(path).grown(width / 2.0),
            Self::Bitmap(_, area) => *area,
        }
    }

    pub fn paint(&self, pixmap: &mut Pixmap, scale: f32) {
        let transform = Transform::from_scale(scale, scale);
        let solid = |Colour([r, g, b, a]): Colour| {
            let mut paint = Paint::default();
            paint.set_color_rgba8(r, g, b, a);
            paint
        };
        match self {
            Self::Fill(path, ink) => {
                let paint = match ink {
                    Ink::Solid(colour) => solid(*colour),
                    Ink::Foil(_) => {
                        Paint { blend_mode: BlendMode::DestinationOut, ..solid(Colour::BLACK) }
                    }
                };
                pixmap.fill_path(path, &paint, FillRule::Winding, transform, None);
            }
            Self::Stroke(path, colour, width) => {
                let stroke = Stroke {
                    width: *width,
                    line_cap: LineCap::Round,
                    line_join: LineJoin::Round,
                    ..Stroke::default()
                };
                pixmap.stroke_path(path, &solid(*colour), &stroke, transform, None);
            }
            Self::Bitmap(pixels, at) => {
                let size = |units: f32| ((units * scale).round() as u32).max(1);
                if let Some(fitted) = resized(pixels, None, size(at.width), size(at.height)) {
                    let paint =
                        PixmapPaint { quality: FilterQuality::Nearest, ..PixmapPaint::default() };
                    let (x, y) = ((at.x * scale).round() as i32, (at.y * scale).round() as i32);
                    pixmap.draw_pixmap(x, y, fitted.as_ref(), &paint, Transform::identity(), None);
                }
            }
        }
    }
}

/// Part of a picture at another size. The filter is a polynomial, so no platform's `sin` is involved.
pub fn resized(source: &Pixmap, crop: Option<Area>, width: u32, height: u32) -> Option<Pixmap> {
    use fast_image_resize::images::{TypedImage, TypedImageRef};
    use fast_image_resize::pixels::U8x4;
    use fast_image_resize::{FilterType, ResizeAlg, ResizeOptions, Resizer};
    let mut target = Pixmap::new(width, height)?;
    let mut options = ResizeOptions::new()
        .resize_alg(ResizeAlg::Convolution(FilterType::CatmullRom))
        .use_alpha(false);
    if let Some(crop) = crop {
        let fits = |start: f32, size: f32, whole: u32| {
            f64::from(size).min(f64::from(whole) - f64::from(start))
        };
        options = options.crop(
            crop.x.into(),
            crop.y.into(),
            fits(crop.x, crop.width, source.width()),
            fits(crop.y, crop.height, source.height()),
        );
    }
    let from = TypedImageRef::<U8x4>::from_buffer(source.width(), source.height(), source.data());
    let mut to = TypedImage::from_buffer(width, height, target.data_mut()).ok()?;
    Resizer::new().resize_typed(&from.ok()?, &mut to, &options).ok()?;
    // The filter overshoots, and a premultiplied colour may not exceed its alpha.
    keep_within_alpha(&mut target);
    Some(target)
}

/// Lowers each colour that exceeds its pixel's alpha.
pub fn keep_within_alpha(pixmap: &mut Pixmap) {
    super::lanes::pixels::update(pixmap.data_mut().as_chunks_mut().0, |_, run| {
        super::lanes::pixels::within_alpha(run)
    });
}

/// A transparent pixmap. The zeros are written explicitly, because a memory page that is read
/// before it is written causes two page faults in place of one.
pub fn blank(width: u32, height: u32) -> Option<Pixmap> {
    let mut bytes = Vec::new();
    bytes.resize(width as usize * height as usize * 4, std::hint::black_box(0));
    Pixmap::from_vec(bytes, tiny_skia::IntSize::from_wh(width, height)?)
}

/// Straight RGBA as a pixmap, which is premultiplied.
pub fn pixmap(picture: image::RgbaImage) -> Option<Pixmap> {
    let size = tiny_skia::IntSize::from_wh(picture.width(), picture.height())?;
    let mut bytes = picture.into_raw();
    for pixel in bytes.as_chunks_mut::<4>().0.iter_mut().filter(|pixel| pixel[3] < 255) {
        let [r, g, b, a] = *pixel;
        *pixel = [scaled(r, a), scaled(g, a), scaled(b, a), a];
    }
    Pixmap::from_vec(bytes, size)
}

/// `value × share / 255`, rounded.
#[inline]
pub fn scaled(value: u8, share: u8) -> u8 {
    let product = u16::from(value) * u16::from(share) + 128;
    ((product + (product >> 8)) >> 8) as u8
}

/// Colour channels are rounded to multiples of this. That moves a channel by at most one level in
/// 255, which is invisible, and makes a card's PNG about a quarter smaller.
pub const FINE_STEP: u16 = 3;

/// A pixel with each channel [`scaled`], two channels to a multiplication.
#[inline]
pub fn dimmed(pixel: [u8; 4], share: u8) -> [u8; 4] {
    const LANES: u32 = 0x00ff_00ff;
    let pair = |channels: u32| {
        let product = (channels & LANES) * u32::from(share) + 0x0080_0080;
        ((product + (product >> 8 & LANES)) >> 8) & LANES
    };
    let bits = u32::from_le_bytes(pixel);
    (pair(bits) | pair(bits >> 8) << 8).to_le_bytes()
}

/// `from` moved towards `to` by `share` 256ths, two channels to a multiplication.
#[inline]
pub fn blended(from: [u8; 4], to: [u8; 4], share: u32) -> [u8; 4] {
    const LANES: u32 = 0x00ff_00ff;
    let pair = |from: u32, to: u32| {
        (((from & LANES) * (256 - share) + (to & LANES) * share + 0x0080_0080) >> 8) & LANES
    };
    let (from, to) = (u32::from_le_bytes(from), u32::from_le_bytes(to));
    (pair(from, to) | pair(from >> 8, to >> 8) << 8).to_le_bytes()
}

/// A channel rounded to a multiple of `STEP`, or to 255.
#[inline]
pub fn snapped<const STEP: u16>(channel: u8) -> u8 {
    ((u16::from(channel) + STEP / 2) / STEP * STEP).min(255) as u8
}

/// `top` over `under`, both premultiplied.
#[inline]
pub fn over(top: [u8; 4], under: [u8; 4]) -> [u8; 4] {
    match top[3] {
        0 => under,
        255 => top,
        alpha => {
            let [r, g, b, a] = dimmed(under, !alpha);
            [
                r.saturating_add(top[0]),
                g.saturating_add(top[1]),
                b.saturating_add(top[2]),
                a + alpha,
            ]
        }
    }
}

/// A path being built, with the shapes that cards are made of.
#[derive(Default)]
pub struct Outline(pub PathBuilder);

impl Outline {
    pub fn line(mut self, points: impl IntoIterator<Item = (f32, f32)>) -> Self {
        for (index, (x, y)) in points.into_iter().enumerate() {
            if index == 0 { self.0.move_to(x, y) } else { self.0.line_to(x, y) }
        }
        self
    }

    pub fn polygon(self, points: impl IntoIterator<Item = (f32, f32)>) -> Self {
        let mut outline = self.line(points);
        outline.0.close();
        outline
    }

    pub fn circle(mut self, x: f32, y: f32, radius: f32) -> Self {
        self.0.push_circle(x, y, radius);
        self
    }

    pub fn rounded(mut self, area: Area, radius: f32) -> Self {
        let radius = radius.min(area.width / 2.0).min(area.height / 2.0);
        // How far from a corner the control points of a quarter circle stand.
        let pull = radius * 0.4477;
        let (left, top, right, bottom) = (area.x, area.y, area.right(), area.bottom());
        let path = &mut self.0;
        path.move_to(left + radius, top);
        path.line_to(right - radius, top);
        path.cubic_to(right - pull, top, right, top + pull, right, top + radius);
        path.line_to(right, bottom - radius);
        path.cubic_to(right, bottom - pull, right - pull, bottom, right - radius, bottom);
        path.line_to(left + radius, bottom);
        path.cubic_to(left + pull, bottom, left, bottom - pull, left, bottom - radius);
        path.line_to(left, top + radius);
        path.cubic_to(left, top + pull, left + pull, top, left + radius, top);
        path.close();
        self
    }

    /// A four-pointed star with hollow sides.
    pub fn star(mut self, x: f32, y: f32, reach: f32) -> Self {
        let waist = reach * 0.015;
        self.0.move_to(x, y - reach);
        self.0.quad_to(x + waist, y - waist, x + reach, y);
        self.0.quad_to(x + waist, y + waist, x, y + reach);
        self.0.quad_to(x - waist, y + waist, x - reach, y);
        self.0.quad_to(x - waist, y - waist, x, y - reach);
        self.0.close();
        self
    }

    pub fn fill(self, colour: Colour) -> Option<Mark> {
        Some(Mark::Fill(self.0.finish()?, Ink::Solid(colour)))
    }

    pub fn stroke(self, colour: Colour, width: f32) -> Option<Mark> {
        Some(Mark::Stroke(self.0.finish()?, colour, width))
    }
}

pub fn outline() -> Outline {
    Outline::default()
}
