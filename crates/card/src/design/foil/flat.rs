//! The card seen face on: its layers, and laying them over each other at a tilt.

use std::borrow::Cow;
use std::ops::Range;

use rayon::prelude::*;
use tiny_skia::Pixmap;

use super::layer::Layer;
use super::layout::Layout;
use super::material::{self, Material};
use super::placement::SUBJECT_DEPTH;
use super::shadow::Shadow;
use super::shape::{DIVIDER, Shape, THICKNESS};
use super::shift::shifted;
use super::stars::Stars;
use super::subject::{Picture, Subject};
use super::surface::{Light, Surface, Tables};
use super::talker::{self, Frame, Talker};
use super::theme::{Theme, pearl};
use super::{Pose, lettering, panel};
use crate::design::Input;
use crate::draw::lanes::{Floats, counting, pick, pixels};
use crate::draw::mark::{Area, Colour, Ink, Mark};
use crate::draw::math::{Real, ease, round};
use crate::draw::scene::Moment;
use crate::performance::Performance;
use crate::waveform::Waveform;
use crate::{CardFormat, Tier};

/// How far a full tilt shifts the backdrop, which lies deep behind the subject.
const BACKDROP_DEPTH: f32 = 15.0;

pub(super) struct Flat {
    pub(super) shape: Shape,
    pub(super) scale: f32,
    waveform: Option<Waveform>,
    tables: &'static Tables,
    /// How much of a tilt the light follows, on the frame and on the backdrop.
    swing: f32,
    backdrop_swing: f32,
    // From the back to the front.
    backdrop: Layer,
    arch: Layer,
    subject: Subject,
    frame: Layer,
    mount: Layer,
    print: Pixmap,
    fittings: Vec<Layer>,
    stars: Stars,
    talker: Option<Talker>,
}

/// What the layers will be used for.
#[derive(Clone, Copy)]
pub(super) struct Purpose {
    pub(super) width: u32,
    /// The layers will shift against each other, so the backdrop behind the subject is needed too.
    pub(super) has_depth: bool,
    /// The layout's marks are painted in, and not kept as outlines.
    pub(super) is_printed: bool,
}

impl Flat {
    pub(super) fn new(
        input: Input<'_>,
        layout: &Layout,
        picture: &Picture,
        purpose: Purpose,
        printed: Option<Pixmap>,
    ) -> Option<Self> {
        let (claims, options, shape) = (input.claims, input.options, layout.shape);
        let (tier, seed, size) =
            (claims.credentials.tier, claims.seed(), shape.sheet.pixels(purpose.width));
        let scale = size.0 as f32 / shape.sheet.page().width;
        let marks = if purpose.is_printed { layout.marks.as_slice() } else { &[] };
        let letters: Vec<&Mark> = marks.iter().filter(|mark| is_foil(mark)).collect();
        let (subject, print) = rayon::join(
            || Subject::new(picture, tier, &shape, scale, size),
            || printed.or_else(|| print(input, layout, purpose)),
        );
        let (subject, print) = (subject?, print?);
        let (material, shadow) =
            (Material::new(tier, shape, seed, scale), Shadow::new(&subject, scale));

        let theme = Theme::of(tier);
        let talker = match options.speech.as_ref().and(options.clip.as_deref()) {
            Some(clip) => {
                let script = (Performance::new(clip, seed), layout.phrases.as_slice());
                let place = |other: &Picture| Subject::new(other, tier, &shape, scale, size);
                Some(Talker::new(script, (picture, &subject), place, theme, scale)?)
            }
            None => None,
        };
        let is_nodding = talker.is_some() && matches!(picture, Picture::Robot { .. });

        let behind =
            shape.art().grown(if purpose.has_depth { BACKDROP_DEPTH + 3.0 } else { 1.0 / scale });
        let backdrop = Layer::new(&[behind], scale, size, &|x, y| {
            let mut is_hidden = subject.is_opaque(x * scale, y * scale);
            if purpose.has_depth && is_hidden.any() {
                // Well inside the subject's outline the backdrop stays hidden at every tilt.
                is_hidden &= shadow.at(x, y).above(0.9999);
            }
            if is_nodding && is_hidden.any() {
                for (across, down) in [(-1.0, 0.0), (1.0, 0.0), (0.0, -1.0)] {
                    is_hidden &= shadow
                        .at(x + across * talker::REACH, y + down * talker::REACH)
                        .above(0.9999);
                }
            }
            Surface::only(!is_hidden, || {
                material.backdrop(x, y).shadowed(0.6 * shadow.at(x - 12.0, y - 14.0))
            })
        });
        let top = Area { height: if subject.overlaps_frame { 170.0 } else { 0.0 }, ..shape.art() };
        let arch = Layer::new(&[top], scale, size, &|x, y| {
            material.arch(x, y).shadowed(0.8 * shadow.at(x - 5.0, y - 5.0))
        });
        let overlap = overlap(&shape);
        let frame = Layer::new(&edges(shape.sheet.page()), scale, size, &|x, y| {
            let is_shaded = x.within(overlap.x, overlap.right()) & y.within(overlap.y, THICKNESS);
            if subject.overlaps_frame && is_shaded.any() {
                material.frame(x, y).shadowed(pick(
                    is_shaded,
                    0.7 * shadow.at(x - 4.0, y - 3.0),
                    0.0,
                ))
            } else {
                material.frame(x, y)
            }
        });
        let mount = subject.mount.map_or_else(Layer::default, |mount| {
            Layer::new(&[shape.art()], scale, size, &|x, y| material.mount_rim(mount, x, y))
        });
        let between = match shape.nameplate {
            Some(plate) => {
                Layer::new(&[plate.grown(Material::RIM_SHADOW)], scale, size, &|x, y| {
                    material.nameplate(plate, layout.heading_width, x, y)
                })
            }
            None => {
                let bar = Area { x: DIVIDER - 28.0, width: 56.0, ..shape.window() };
                Layer::new(&[bar], scale, size, &|x, y| material.divider(x, y))
            }
        };
        let mut fittings = vec![
            between,
            Layer::new(&[shape.tab.grown(Material::RIM_SHADOW)], scale, size, &|x, y| {
                material.tab_rim(x, y)
            }),
            lettering::layer(&material, layout.name, &letters, scale, size)?,
        ];
        fittings.extend((material.jewels().into_iter()).map(|jewel| {
            Layer::new(&[jewel.area()], scale, size, &|x, y| material.jewel(jewel, x, y))
        }));

        fittings.extend(layout.qr.map(|plate| {
            Layer::new(&[plate.grown(8.0)], scale, size, &|x, y| material.qr_rim(plate, x, y))
        }));

        let bar = |at: f32| {
            if tier == Tier::Mythical {
                pearl(at).towards(Colour::WHITE, 0.2)
            } else {
                theme.accent
            }
        };
        // To keep a thrifty format small, the light travels less far. Over the backdrop it travels
        // even less when a small subject leaves much of the backdrop in view.
        let is_thrifty = is_thrifty(options.format, purpose.has_depth);
        let in_view = backdrop.pixel_count as f32 / (scale * scale);
        let swing = if is_thrifty { 0.7 } else { 1.0 };
        let backdrop_swing = if is_thrifty { swing * (260000.0 / in_view).min(1.0) } else { 1.0 };
        Some(Self {
            shape,
            scale,
            waveform: (options.speech.is_none() || options.clip.is_some()).then(|| {
                Waveform::new(
                    claims.persona,
                    options.clip.as_deref(),
                    layout.waveform,
                    bar,
                    theme.panel[0],
                )
            }),
            tables: tables(input, purpose.has_depth),
            swing,
            backdrop_swing,
            stars: Stars::new(tier, &shape, &material, seed),
            backdrop,
            arch,
            subject,
            frame,
            mount,
            print,
            fittings,
            talker,
        })
    }

    pub(super) fn size(&self) -> (u32, u32) {
        (self.print.width(), self.print.height())
    }

    pub(super) fn waveform(&self, moment: Moment) -> Vec<Mark> {
        self.waveform.as_ref().map_or(Vec::new(), |waveform| waveform.marks(moment))
    }

    /// Draws all of the card. Without a moment, the waveform is left out.
    pub(super) fn draw(&self, target: &mut Pixmap, pose: Pose, moment: Option<Moment>) {
        let lit = |swing: f32| self.tables.lit((pose.light.0 * swing, pose.light.1 * swing));
        let (light, far_light, width) =
            (&lit(self.swing), &lit(self.backdrop_swing), self.print.width() as usize);
        let art_rows = self.subject.pixels.height() as usize;
        let shift = |depth: f32| {
            let (x, y) = pose.depth.unwrap_or_default();
            (-x * depth * self.scale, y * depth * 0.5 * self.scale)
        };
        let mut backdrop = vec![[0; 4]; if pose.depth.is_some() { width * art_rows } else { 0 }];
        backdrop
            .par_chunks_mut(width)
            .enumerate()
            .for_each(|(y, row)| self.backdrop.paint(y, row, far_light));
        let subject = self.subject.pixels.data().as_chunks::<4>().0;
        let talking = self.talker.as_ref().zip(moment).map(|(talker, moment)| talker.at(moment));
        let talking = talking.as_ref();
        let posed = talking.map_or(Cow::Borrowed(subject), |frame| frame.posed(subject));
        let subject_shift = shift(if self.subject.mount.is_some() { 0.0 } else { SUBJECT_DEPTH });

        let rows = target.data_mut().as_chunks_mut::<4>().0.par_chunks_mut(width).with_min_len(16);
        rows.enumerate().for_each_init(
            || vec![[0; 4]; width],
            |figure, (y, row)| {
                row.fill([0, 0, 0, 255]);
                if y >= art_rows {
                    return self.draw_front(y, row, (&[], None), light, pose);
                }
                if pose.depth.is_some() {
                    shifted(&backdrop, y, shift(BACKDROP_DEPTH), row);
                } else {
                    self.backdrop.paint(y, row, far_light);
                }
                let nod = talking.map_or((0.0, 0.0), |frame| frame.shift(y));
                shifted(&posed, y, (subject_shift.0 + nod.0, subject_shift.1 + nod.1), figure);
                if self.subject.mount.is_some() && nod != (0.0, 0.0) {
                    // The picture moves within its mount, whose edge stays.
                    for (moved, still) in figure.iter_mut().zip(&posed[y * width..]) {
                        *moved = if moved[3].min(still[3]) < 255 { *still } else { *moved };
                    }
                }
                self.draw_front(y, row, (figure, talking), light, pose);
            },
        );
        for mark in moment.iter().flat_map(|&moment| self.waveform(moment)) {
            mark.paint(target, self.scale);
        }
        for mark in talking.iter().flat_map(|frame| frame.caption) {
            mark.paint(target, self.scale);
        }
    }

    /// Draws one row of all the layers in front of the backdrop. `figure` is that row of the
    /// subject.
    fn draw_front(
        &self,
        y: usize,
        row: &mut [[u8; 4]],
        (figure, talking): (&[[u8; 4]], Option<&Frame<'_>>),
        light: &Light<'_>,
        pose: Pose,
    ) {
        let (down, overlap) = ((y as f32 + 0.5) / self.scale, overlap(&self.shape));
        let lay = |row: &mut [[u8; 4]], top: &[[u8; 4]], columns: Range<usize>| {
            crate::draw::simd::lay(&top[columns.clone()], &mut row[columns]);
        };
        let in_front =
            if self.subject.overlaps_frame && (overlap.y..overlap.bottom()).contains(&down) {
                round(overlap.x * self.scale) as usize..round(overlap.right() * self.scale) as usize
            } else {
                0..0
            };
        self.stars
            .on_backdrop
            .iter()
            .for_each(|star| star.paint(down, row, pose.light, self.scale));
        self.arch.paint(y, row, light);
        talking.inspect(|frame| frame.paint_glow(y, row));
        lay(row, figure, 0..in_front.start);
        lay(row, figure, in_front.end..figure.len());
        self.mount.paint(y, row, light);
        self.frame.paint(y, row, light);
        lay(row, figure, in_front);
        lay(row, &self.print.data().as_chunks().0[y * row.len()..], 0..row.len());
        self.fittings.iter().for_each(|layer| layer.paint(y, row, light));
        if pose.depth.is_some() {
            // The shifted backdrop has gaps.
            pixels::update(row, |_, run| pixels::opaque(run));
        }
        self.round_corners(down, row);
        self.stars.on_jewels.iter().for_each(|star| star.paint(down, row, pose.light, self.scale));
        if let Some(tilt) = pose.depth {
            self.glare(down, row, tilt);
        }
    }

    /// Clears what lies outside the card.
    fn round_corners(&self, y: f32, row: &mut [[u8; 4]]) {
        let radius = self.shape.corner_radius();
        if y.min(self.shape.sheet.page().height - y) < radius {
            let span = (radius * self.scale) as usize;
            for column in (0..span).chain(row.len() - span..row.len()) {
                let inside = self.shape.inside_card((column as f32 + 0.5) / self.scale, y);
                match round((0.5 + inside * self.scale).clamp(0.0, 1.0) * 255.0) as u8 {
                    0 => row[column] = [0; 4],
                    alpha => row[column][3] = alpha,
                }
            }
        }
    }

    /// One faint band of reflected light, across everything.
    fn glare(&self, y: f32, row: &mut [[u8; 4]], tilt: (f32, f32)) {
        const HALF_WIDTH: f32 = 210.0;
        let middle = 700.0 - 760.0 * tilt.0 - 120.0 * tilt.1 - 0.55 * y;
        let column = |x: f32| ((x * self.scale) as usize).min(row.len());
        let (first, end) = (column(middle - HALF_WIDTH), column(middle + HALF_WIDTH));
        pixels::update(&mut row[first..end], |column, run| {
            let x = Floats::of(counting(first + column)) / self.scale;
            let strength = ease(HALF_WIDTH, 0.0, (x - middle).abs());
            let lit = pixels::blended(run, pixels::splat([255; 4]), (strength * 15.0).round());
            pixels::with_alpha_of(lit, run)
        });
    }
}

fn is_foil(mark: &Mark) -> bool {
    matches!(mark, Mark::Fill(_, Ink::Foil(_)))
}

/// The parts that are printed, and so never change.
pub(super) fn print(input: Input<'_>, layout: &Layout, purpose: Purpose) -> Option<Pixmap> {
    let size = layout.shape.sheet.pixels(purpose.width);
    let scale = size.0 as f32 / layout.shape.sheet.page().width;
    let mut print = panel::ground(input.claims, layout, scale, size)?;
    let inks = layout.marks.iter().filter(|mark| purpose.is_printed && !is_foil(mark));
    inks.for_each(|mark| mark.paint(&mut print, scale));
    Some(print)
}

/// Whether to save bytes by changing fewer pixels. APNG, GIF and WebP grow with every pixel that
/// changes between frames.
fn is_thrifty(format: CardFormat, has_depth: bool) -> bool {
    !has_depth && matches!(format, CardFormat::Apng | CardFormat::Gif | CardFormat::Webp)
}

pub(super) fn tables(input: Input<'_>, has_depth: bool) -> &'static Tables {
    let format = input.options.format;
    let is_coarse = is_thrifty(format, has_depth) && format != CardFormat::Webp;
    material::tables(input.claims.credentials.tier, is_coarse)
}

/// Where a subject may overlap the frame: along the top, clear of the card's edge and corners.
fn overlap(shape: &Shape) -> Area {
    let art = shape.art();
    Area::new(art.x + 24.0, 4.0, art.width - 48.0, THICKNESS + Material::FRAME_SHADOW)
}

/// Four strips that hold the frame and its shadow.
fn edges(page: Area) -> [Area; 4] {
    let reach = THICKNESS + Material::FRAME_SHADOW + 4.0;
    let side = Area::new(0.0, reach, reach, page.height - 2.0 * reach);
    let top = Area { height: reach, ..page };
    [top, Area { y: side.bottom(), ..top }, side, Area { x: page.width - reach, ..side }]
}
