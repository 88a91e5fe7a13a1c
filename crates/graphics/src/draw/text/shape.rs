//! Shaping, with the bundled fonts alone unless the text needs more.

use std::collections::BTreeSet;

use parley::{FontContext, FontWeight, Layout, LayoutContext, OverflowWrap, StyleProperty};
use unicode_segmentation::UnicodeSegmentation;

use super::large_fonts::LargeFont;
use super::{Fonts, Region, Style, fonts, script};

/// Text is shaped once at this size, and scaled to each size that is tried.
pub(super) const EM: f32 = 100.0;

pub(super) struct Shaped {
    pub(super) text: String,
    pub(super) layout: Layout<()>,
    pub(super) needs_unbundled_font: bool,
}

impl Shaped {
    /// Breaks it to a width in ems, and counts the lines.
    pub(super) fn wrap(&mut self, ems: f32) -> usize {
        self.layout.break_all_lines(Some(ems * EM));
        self.layout.len()
    }

    pub(super) fn missing(&self) -> BTreeSet<char> {
        let clusters =
            self.layout.lines().flat_map(|line| line.runs()).flat_map(|run| run.clusters());
        let blank = clusters.filter(|cluster| cluster.glyphs().any(|glyph| glyph.id == 0));
        blank.filter_map(|cluster| self.text.get(cluster.text_range())?.chars().next()).collect()
    }
}

pub(super) struct Shaper<'a> {
    fonts: &'a Fonts,
    region: Region,
    own: FontContext,
    with_system: Option<FontContext>,
    layouts: LayoutContext<()>,
}

/// Which fonts an attempt may use.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reach {
    Bundled,
    Own,
    System,
}

impl<'a> Shaper<'a> {
    pub(super) fn new(fonts: &'a Fonts, region: Region) -> Self {
        Self { fonts, region, own: fonts.own(), with_system: None, layouts: LayoutContext::new() }
    }

    pub(super) fn shape(&mut self, text: &str, style: &Style) -> Shaped {
        let wants_colour = text.graphemes(true).any(script::is_emoji);
        let bundled = self.attempt(text, style, Reach::Bundled, &[]);
        if !wants_colour && bundled.missing().is_empty() {
            return bundled;
        }
        let mut large = Vec::new();
        let has_colour =
            self.fonts.has_emoji() || wants_colour && self.add(LargeFont::EMOJI, &mut large);
        // One font is added at a time, so that a browser fetches only those that the text needs.
        loop {
            let own = self.attempt(text, style, Reach::Own, &large);
            let missing = own.missing();
            if (!wants_colour || has_colour) && missing.is_empty() {
                return own;
            }
            let is_bold = style.typeface.weight() > 400.0;
            let next = LargeFont::candidates(&missing, self.region, is_bold)
                .find(|it| !large.contains(it));
            if !next.is_some_and(|font| self.add(font, &mut large)) {
                break;
            }
        }
        self.with_system = self.with_system.take().or_else(|| self.fonts.with_system());
        self.attempt(text, style, Reach::System, &large)
    }

    /// Adds a font to a list if it is at hand, and says whether it did.
    fn add(&self, font: LargeFont, large: &mut Vec<LargeFont>) -> bool {
        let is_at_hand = self.fonts.uses_large && font.bytes().is_some();
        large.extend(is_at_hand.then_some(font));
        is_at_hand
    }

    /// The characters that the bundled fonts lack, plus all emoji, since no bundled font has
    /// colour.
    pub(super) fn unbundled(&mut self, text: &str, style: &Style) -> BTreeSet<char> {
        let emoji = text.graphemes(true).filter(|cluster| script::is_emoji(cluster));
        let mut characters = self.attempt(text, style, Reach::Bundled, &[]).missing();
        characters.extend(emoji.filter_map(|cluster| cluster.chars().next()));
        characters
    }

    fn attempt(&mut self, text: &str, style: &Style, reach: Reach, large: &[LargeFont]) -> Shaped {
        let context =
            self.with_system.as_mut().filter(|_| reach == Reach::System).unwrap_or(&mut self.own);
        for font in large {
            if let (None, Some(bytes)) = (context.collection.family_id(font.family()), font.bytes())
            {
                fonts::register(&mut context.collection, font.family(), bytes);
            }
        }
        let region = self.region;
        let outside = (reach != Reach::Bundled).then_some(region);
        let keep_phrases =
            move |at: parley::LineBreakContext| region.joins(at.before, at.after).then_some(false);
        let mut builder = self.layouts.ranged_builder(context, text, 1.0, false);
        builder.set_line_break_override(Some(&keep_phrases));
        builder.push_default(StyleProperty::FontFamily(self.fonts.stack(
            style.typeface,
            outside,
            large,
            false,
        )));
        builder.push_default(StyleProperty::FontSize(EM));
        builder.push_default(StyleProperty::FontWeight(FontWeight::new(style.typeface.weight())));
        builder.push_default(StyleProperty::OverflowWrap(OverflowWrap::Anywhere));
        if script::is_spaceable(text) {
            builder.push_default(StyleProperty::LetterSpacing(style.tracking * EM));
        }
        for (at, cluster) in text
            .grapheme_indices(true)
            .filter(|(_, cluster)| outside.is_some() && script::is_emoji(cluster))
        {
            builder.push(
                StyleProperty::FontFamily(self.fonts.stack(style.typeface, outside, large, true)),
                at..at + cluster.len(),
            );
            // Letter spacing would break the ligatures that form flag and family emoji.
            builder.push(StyleProperty::LetterSpacing(0.0), at..at + cluster.len());
        }
        if style.is_literal {
            // Only for ASCII: other scripts need their contextual forms to be spelt rightly.
            let mut start = 0;
            for run in text.as_bytes().chunk_by(|a, b| a.is_ascii() == b.is_ascii()) {
                if run[0].is_ascii() && run.iter().any(u8::is_ascii_graphic) {
                    // The digit of 1️⃣ must keep the style of the rest of that emoji.
                    let end = start + run.len();
                    let is_keycap =
                        large.contains(&LargeFont::EMOJI) && text[end..].starts_with('\u{fe0f}');
                    builder.push(
                        StyleProperty::FontFeatures("\"calt\" 0".into()),
                        start..end - usize::from(is_keycap),
                    );
                }
                start += run.len();
            }
        }
        let mut layout = builder.build(text);
        layout.break_all_lines(None);
        Shaped { text: text.to_owned(), layout, needs_unbundled_font: outside.is_some() }
    }
}
