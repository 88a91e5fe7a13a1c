//! The bundled fonts, the user's own, and the system's as a last resort.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use fontique::{Blob, Collection, CollectionOptions, FontInfoOverride, SourceCache};
use parley::{FontContext, FontFamily, FontFamilyName};

use super::large_fonts::LargeFont;
use super::script::Region;
use crate::{Error, Result};

/// Registered under our own names, so that an installed font is never chosen in their place.
static BUNDLED: &[(&str, &[u8])] = &[
    ("card-body", openagent_fonts::INTER_REGULAR),
    ("card-body", openagent_fonts::INTER_BOLD),
    ("card-italic", openagent_fonts::INTER_ITALIC),
    ("card-display", openagent_fonts::INTER_DISPLAY_EXTRA_BOLD),
    ("card-mono", openagent_fonts::JETBRAINS_MONO_BOLD),
    #[cfg(feature = "all-scripts")]
    ("card-arabic", openagent_fonts::NOTO_SANS_ARABIC_REGULAR),
    #[cfg(feature = "all-scripts")]
    ("card-arabic", openagent_fonts::NOTO_SANS_ARABIC_BOLD),
    #[cfg(feature = "all-scripts")]
    ("card-hebrew", openagent_fonts::NOTO_SANS_HEBREW_REGULAR),
    #[cfg(feature = "all-scripts")]
    ("card-hebrew", openagent_fonts::NOTO_SANS_HEBREW_BOLD),
    #[cfg(feature = "all-scripts")]
    ("card-devanagari", openagent_fonts::NOTO_SANS_DEVANAGARI_REGULAR),
    #[cfg(feature = "all-scripts")]
    ("card-devanagari", openagent_fonts::NOTO_SANS_DEVANAGARI_BOLD),
    #[cfg(feature = "all-scripts")]
    ("card-thai", openagent_fonts::NOTO_SANS_THAI_REGULAR),
    #[cfg(feature = "all-scripts")]
    ("card-thai", openagent_fonts::NOTO_SANS_THAI_BOLD),
];
/// Without `all-scripts`, `card-mono` is left out: it might draw characters that a full build draws
/// with one of the script fonts.
const FALLBACKS: &[&str] = if cfg!(feature = "all-scripts") {
    &["card-body", "card-arabic", "card-hebrew", "card-devanagari", "card-thai", "card-mono"]
} else {
    &["card-body"]
};
const EMOJI: [&str; 5] =
    ["Noto Color Emoji", "Apple Color Emoji", "Segoe UI Emoji", "Twemoji", "Twemoji Mozilla"];
const SYMBOLS: [&str; 6] = [
    "Noto Sans Symbols",
    "Noto Sans Symbols2",
    "Noto Sans Math",
    "DejaVu Sans",
    "Segoe UI Symbol",
    "Apple Symbols",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Typeface {
    Body,
    Bold,
    Italic,
    Display,
    Mono,
}

impl Typeface {
    fn family(self) -> &'static str {
        match self {
            Self::Body | Self::Bold => "card-body",
            Self::Italic => "card-italic",
            Self::Display => "card-display",
            Self::Mono => "card-mono",
        }
    }

    pub(super) fn weight(self) -> f32 {
        if matches!(self, Self::Body | Self::Italic) { 400.0 } else { 700.0 }
    }
}

/// The font settings that determine how text looks when the bundled fonts lack its characters.
#[derive(Debug, serde::Serialize)]
pub struct FontChoice<'a> {
    checksums: &'a [u32],
    uses_system: bool,
}

#[derive(Clone)]
pub struct Fonts {
    /// The bundled fonts, then the user's.
    own: Collection,
    users: Vec<String>,
    users_emoji: Vec<String>,
    /// The CRC-32 of each of the user's font files.
    checksums: Vec<u32>,
    /// `own` plus the system's fonts, loaded lazily since listing them is slow. `None` if system
    /// fonts are switched off.
    with_system: Option<OnceLock<Collection>>,
    sources: SourceCache,
    pub(super) uses_large: bool,
}

impl Default for Fonts {
    fn default() -> Self {
        Self::new()
    }
}

impl Fonts {
    pub fn new() -> Self {
        let mut own = Collection::new(CollectionOptions { shared: false, system_fonts: false });
        for &(family, bytes) in BUNDLED {
            register(&mut own, family, bytes);
        }
        Self {
            own,
            users: Vec::new(),
            users_emoji: Vec::new(),
            checksums: Vec::new(),
            with_system: cfg!(feature = "system-fonts").then(OnceLock::new),
            sources: SourceCache::new_shared(),
            uses_large: true,
        }
    }

    pub fn decline_system(&mut self) {
        self.with_system = None;
    }

    /// These fonts without the large ones, for drawing a card again that was made without them.
    pub fn without_large(&self) -> Self {
        Self { uses_large: false, ..self.clone() }
    }

    /// `name` is what an error calls the font.
    pub fn add(&mut self, bytes: Vec<u8>, name: &str) -> Result<()> {
        let checksum = crc32fast::hash(&bytes);
        let is_colour = skrifa::FontRef::from_index(&bytes, 0)
            .is_ok_and(|font| super::glyphs::has_colour(&font));
        let mut names: Vec<String> = (self.own.register_fonts(bytes.into(), None).into_iter())
            .filter_map(|(family, _)| self.own.family_name(family).map(str::to_owned))
            .collect();
        if names.is_empty() {
            return Err(Error::usage(format!("{name} is not a font"))
                .with_hint("give a .ttf, .otf or .ttc file"));
        }
        names.sort();
        self.checksums.push(checksum);
        if is_colour { &mut self.users_emoji } else { &mut self.users }.extend(names);
        self.with_system = self.with_system.take().map(|_| OnceLock::new());
        Ok(())
    }

    pub fn choice(&self) -> FontChoice<'_> {
        FontChoice { checksums: &self.checksums, uses_system: self.with_system.is_some() }
    }

    pub(super) fn own(&self) -> FontContext {
        FontContext { collection: self.own.clone(), source_cache: self.sources.clone() }
    }

    pub(super) fn with_system(&self) -> Option<FontContext> {
        let collection = self.with_system.as_ref()?.get_or_init(|| {
            let mut collection = self.own.clone();
            collection.load_system_fonts();
            collection
        });
        Some(FontContext { collection: collection.clone(), source_cache: self.sources.clone() })
    }

    /// Whether the user gave a colour font.
    pub(super) fn has_emoji(&self) -> bool {
        !self.users_emoji.is_empty()
    }

    /// The font families to try in turn. If `outside` names a region, the list also has the user's
    /// and the system's families, chosen for that region.
    pub(super) fn stack(
        &self,
        typeface: Typeface,
        outside: Option<Region>,
        large: &[LargeFont],
        emoji_first: bool,
    ) -> FontFamily<'_> {
        let bundled_emoji = large.contains(&LargeFont::EMOJI).then(|| LargeFont::EMOJI.family());
        let emoji =
            || self.users_emoji.iter().map(String::as_str).chain(bundled_emoji).chain(EMOJI);
        let mut names: Vec<&str> = emoji().filter(|_| emoji_first).collect();
        names.push(typeface.family());
        names.extend(FALLBACKS);
        if let Some(region) = outside {
            // A collection such as Noto Sans CJK has a family per region. Try this region's first.
            let (ours, others): (Vec<&str>, Vec<&str>) = self
                .users
                .iter()
                .map(String::as_str)
                .partition(|name| region.families().contains(name));
            names.extend(
                ours.into_iter()
                    .chain(others)
                    .chain(large.iter().filter(|&&it| it != LargeFont::EMOJI).map(|it| it.family()))
                    .chain(emoji())
                    .chain(region.families().iter().copied())
                    .chain(SYMBOLS),
            );
        }
        FontFamily::List(Cow::Owned(names.into_iter().map(FontFamilyName::named).collect()))
    }
}

pub(super) fn register(collection: &mut Collection, family: &str, bytes: &'static [u8]) {
    let renamed = FontInfoOverride { family_name: Some(family), ..FontInfoOverride::default() };
    collection.register_fonts(Blob::new(Arc::new(bytes)), Some(renamed));
}

/// The name and checksum of a font, unless it is one of the small bundled ones.
pub(super) fn borrowed_name(bytes: &[u8], font: &skrifa::FontRef<'_>) -> Option<String> {
    use skrifa::MetadataProvider;
    use skrifa::raw::TableProvider;
    if BUNDLED.iter().any(|(_, bundled)| std::ptr::eq(*bundled, bytes)) {
        return None;
    }
    let name = font.localized_strings(skrifa::string::StringId::FULL_NAME).english_or_first();
    let checksum = font.head().map_or(0, |head| head.checksum_adjustment());
    Some(format!("{} ({checksum:08x})", name.map_or("a font".to_owned(), |name| name.to_string())))
}
