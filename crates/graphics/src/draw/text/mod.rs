//! Lays out text in any script. Text that does not fit is shrunk, then wrapped, then cut at a word.

mod fonts;
mod glyphs;
mod large_fonts;
mod script;
mod shape;

use std::collections::BTreeSet;

use parley::{BreakReason, PositionedLayoutItem};
use tiny_skia::Transform;
use unicode_segmentation::UnicodeSegmentation;

pub use self::fonts::{Fonts, Typeface};
use self::glyphs::Glyphs;
pub use self::large_fonts::{fetched, is_large_font};
pub use self::script::{Region, font_advice};
use self::shape::{EM, Shaped, Shaper};
use super::mark::{Ink, Mark};

/// Text is clipped to this many grapheme clusters, which is more than any block shows, so that a
/// huge text is not slow.
const MOST_CLUSTERS: usize = 480;
/// The most characters kept in a cluster. Emoji sequences fit; piles of combining marks do not.
const LONGEST_CLUSTER: usize = 10;
/// Where the baseline is below the middle of a line, in ems: half the height of a capital.
const BASELINE: f32 = 0.364;

#[derive(Clone, Copy)]
pub struct Style {
    pub typeface: Typeface,
    pub ink: Ink,
    /// The sizes to try in turn, each with the number of lines that it may take.
    pub ladder: &'static [(f32, usize)],
    /// From baseline to baseline, in ems.
    pub leading: f32,
    /// Extra space between letters, in ems, for scripts whose letters may be spaced out.
    pub tracking: f32,
    /// Each line is centred in the block.
    pub is_centred: bool,
    /// Turns off contextual alternates, which would show the `x` of `2x3` as `×`.
    pub is_literal: bool,
}

impl Style {
    pub const fn new(typeface: Typeface, ink: Ink, ladder: &'static [(f32, usize)]) -> Self {
        Self {
            typeface,
            ink,
            ladder,
            leading: 1.32,
            tracking: 0.0,
            is_centred: false,
            is_literal: false,
        }
    }

    /// The greatest height of text in this style, in a script with no tall marks.
    pub fn tallest(&self) -> f32 {
        let height = |&(size, lines): &(f32, usize)| size * (self.leading + 0.12) * lines as f32;
        self.ladder.iter().map(height).fold(0.0, f32::max)
    }
}

/// Text that has been laid out. The marks' origin is the block's top left corner.
#[derive(Default)]
pub struct Block {
    pub marks: Vec<Mark>,
    pub width: f32,
    pub height: f32,
    pub is_rtl: bool,
    /// The lines as they were broken.
    pub lines: Vec<String>,
    pub is_cut: bool,
    /// The text needs more than the small bundled fonts, so its size goes into the proof.
    pub needs_unbundled_font: bool,
    /// The characters that need fonts which are not bundled.
    pub unbundled: BTreeSet<char>,
    /// Characters that no font has.
    pub missing: BTreeSet<char>,
    /// The name and checksum of each font that was used, other than the small bundled ones.
    pub borrowed: BTreeSet<String>,
}

pub struct Typesetter<'a> {
    shaper: Shaper<'a>,
}

impl<'a> Typesetter<'a> {
    pub fn new(fonts: &'a Fonts, region: Region) -> Self {
        Self { shaper: Shaper::new(fonts, region) }
    }

    pub fn set(&mut self, text: &str, style: &Style, width: f32) -> Block {
        let (text, was_clipped) = clipped(text);
        let mut shaped = self.shaper.shape(&text, style);
        let needs_unbundled_font = shaped.needs_unbundled_font;
        let unbundled =
            if needs_unbundled_font { self.shaper.unbundled(&text, style) } else { [].into() };
        let fitting = style.ladder.iter().enumerate().find(|&(rung, &(size, lines))| {
            let is_last = rung + 1 == style.ladder.len();
            shaped.wrap(width / size) <= lines && (is_last || !splits_a_word(&shaped))
        });
        let (size, lines) =
            *fitting.map(|(_, rung)| rung).or(style.ladder.last()).unwrap_or(&(EM, 1));
        let is_cut = fitting.is_none() || was_clipped;
        if is_cut {
            shaped = self.cut(&shaped, style, width / size, lines);
        }
        Block { is_cut, needs_unbundled_font, unbundled, ..block(&shaped, style, size, width) }
    }

    /// As much of the text as fits with an ellipsis after it.
    fn cut(&mut self, whole: &Shaped, style: &Style, ems: f32, lines: usize) -> Shaped {
        let last_line =
            whole.layout.lines().take(lines).next_back().map_or(0..0, |line| line.text_range());
        let mut kept = &whole.text[..whole.text.floor_char_boundary(last_line.end)];
        loop {
            kept = kept.trim_end_matches([' ', ',', ';', ':', '.', '-', '—', '،', '、', '。']);
            let mut shaped = self.shaper.shape(&format!("{kept}…"), style);
            if shaped.wrap(ems) <= lines || kept.is_empty() {
                return shaped;
            }
            let last_word =
                kept.rfind(' ').filter(|&space| kept[space..].chars().count() < 24 && space > 0);
            kept = &kept[..last_word
                .or(kept.grapheme_indices(true).next_back().map(|(at, _)| at))
                .unwrap_or(0)];
        }
    }
}

fn clipped(text: &str) -> (String, bool) {
    let text = crate::text::one_line(&text[..text.floor_char_boundary(MOST_CLUSTERS * 64)]);
    let mut clusters = text.graphemes(true);
    let kept = clusters
        .by_ref()
        .take(MOST_CLUSTERS)
        .flat_map(|cluster| cluster.chars().take(LONGEST_CLUSTER));
    (kept.collect(), clusters.next().is_some())
}

fn splits_a_word(shaped: &Shaped) -> bool {
    shaped.layout.lines().any(|line| line.break_reason() == BreakReason::Emergency)
}

fn block(shaped: &Shaped, style: &Style, size: f32, room: f32) -> Block {
    let scale = size / EM;
    // Other scripts stack marks above and below, or fill the whole em.
    let leading = size
        * if script::is_spaceable(&shaped.text) {
            style.leading
        } else {
            style.leading.max(1.3) + 0.12
        };
    let line_width = |line: &parley::Line<'_, ()>| {
        (line.metrics().advance - line.metrics().hanging_advance) * scale
    };
    let mut block = Block {
        width: shaped.layout.lines().map(|line| line_width(&line)).fold(0.0, f32::max),
        is_rtl: shaped.layout.is_rtl(),
        missing: shaped.missing(),
        ..Block::default()
    };
    let first_baseline = size * (style.leading / 2.0 + BASELINE);
    for (index, line) in shaped.layout.lines().enumerate() {
        let baseline = first_baseline + leading * index as f32;
        // A right-to-left line keeps its trailing space on the left.
        let mut x = if block.is_rtl { block.width - line.metrics().advance * scale } else { 0.0 };
        if style.is_centred {
            x += (block.width - line_width(&line)) * if block.is_rtl { -0.5 } else { 0.5 };
        }
        for item in line.items() {
            let PositionedLayoutItem::GlyphRun(glyph_run) = item else { continue };
            let run = glyph_run.run();
            let Ok(font) = skrifa::FontRef::from_index(run.font().data.data(), run.font().index)
            else {
                continue;
            };
            block.borrowed.extend(fonts::borrowed_name(run.font().data.data(), &font));
            let coordinates: Vec<_> = run
                .normalized_coords()
                .iter()
                .map(|c| skrifa::instance::NormalizedCoord::from_bits(c.to_bits()))
                .collect();
            let glyphs = Glyphs::new(font, coordinates.as_slice().into(), size);
            for glyph in glyph_run.glyphs() {
                block.marks.extend(glyphs.marks(
                    glyph.id,
                    x + glyph.x * scale,
                    baseline + glyph.y * scale,
                    style.ink,
                ));
                x += glyph.advance * scale;
            }
        }
        block
            .lines
            .extend(shaped.text.get(line.text_range()).map(|text| text.trim_end().to_owned()));
        block.height = size * style.leading + leading * index as f32;
    }
    enclose_ink(block, room, size)
}

/// Grows a block to hold marks that reach beyond its lines, and shrinks one that is still too large.
fn enclose_ink(mut block: Block, room: f32, size: f32) -> Block {
    let (mut left, mut top, mut right, mut bottom) = (0.0_f32, 0.0_f32, block.width, block.height);
    for ink in block.marks.iter().map(Mark::bounds) {
        (left, top, right, bottom) =
            (left.min(ink.x), top.min(ink.y), right.max(ink.right()), bottom.max(ink.bottom()));
    }
    let shrink = (room / (right - left)).min((block.height + size * 0.8) / (bottom - top)).min(1.0);
    let place = Transform::from_scale(shrink, shrink).pre_translate(-left, -top);
    block.marks = block.marks.into_iter().filter_map(|mark| mark.transformed(place)).collect();
    Block { width: (right - left) * shrink, height: (bottom - top) * shrink, ..block }
}

#[cfg(test)]
mod tests;
