//! The fonts for Chinese, Japanese, Korean and emoji. They are large, so each is used only when a
//! text needs it. The binary holds them, and a browser fetches them.

use std::collections::BTreeSet;

use super::script::{self, Region};

/// Each font's file name, which is also the name of its family here.
const FILES: [&str; 9] = [
    "CardEmoji.ttf",
    "CardSansJP-Regular.otf",
    "CardSansJP-Bold.otf",
    "CardSansKR-Regular.otf",
    "CardSansKR-Bold.otf",
    "CardSansSC-Regular.otf",
    "CardSansSC-Bold.otf",
    "CardSansTC-Regular.otf",
    "CardSansTC-Bold.otf",
];

/// A place in [`FILES`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct LargeFont(usize);

impl LargeFont {
    pub(super) const EMOJI: Self = Self(0);

    fn of(region: Region, is_bold: bool) -> Self {
        Self(1 + 2 * region as usize + usize::from(is_bold))
    }

    /// The fonts that may have one of the `missing` characters, the best first.
    pub(super) fn candidates(
        missing: &BTreeSet<char>,
        region: Region,
        is_bold: bool,
    ) -> impl Iterator<Item = Self> {
        let lacks = |is_kind: fn(char) -> bool| missing.iter().any(|&c| is_kind(c));
        let regions = [region, Region::Japan, Region::Simplified, Region::Traditional];
        let regions = regions.into_iter().filter(move |_| lacks(script::is_han_or_kana));
        let regions = lacks(script::is_hangul).then_some(Region::Korea).into_iter().chain(regions);
        let emoji = lacks(script::may_be_emoji).then_some(Self::EMOJI);
        regions.map(move |region| Self::of(region, is_bold)).chain(emoji)
    }

    pub(super) fn family(self) -> &'static str {
        FILES[self.0]
    }

    #[cfg(feature = "cjk-emoji")]
    pub(super) fn bytes(self) -> Option<&'static [u8]> {
        use openagent_cjk_fonts::*;
        static HELD: [&[u8]; FILES.len()] = [
            openagent_fonts::EMOJI,
            JP_REGULAR,
            JP_BOLD,
            KR_REGULAR,
            KR_BOLD,
            SC_REGULAR,
            SC_BOLD,
            TC_REGULAR,
            TC_BOLD,
        ];
        Some(HELD[self.0])
    }

    #[cfg(not(feature = "cjk-emoji"))]
    pub(super) fn bytes(self) -> Option<&'static [u8]> {
        fetched::get(self.0)
    }
}

/// Whether a font's name in a proof is that of one of these fonts.
pub fn is_large_font(name: &str) -> bool {
    name.starts_with("Card Sans ") || name.starts_with("Card Emoji ")
}

/// For a build that does not hold the fonts: after a job, ask which ones it lacked, supply them,
/// and run the job again.
pub mod fetched {
    use std::sync::OnceLock;
    use std::sync::atomic::{AtomicBool, Ordering};

    use super::FILES;

    static SUPPLIED: [OnceLock<Vec<u8>>; FILES.len()] = [const { OnceLock::new() }; _];
    static LACKED: [AtomicBool; FILES.len()] = [const { AtomicBool::new(false) }; _];

    #[cfg(not(feature = "cjk-emoji"))]
    pub(super) fn get(index: usize) -> Option<&'static [u8]> {
        let font = SUPPLIED[index].get();
        LACKED[index].store(font.is_none(), Ordering::Relaxed);
        font.map(Vec::as_slice)
    }

    /// The file names of the fonts that were lacked since the last call.
    pub fn lacked() -> Vec<&'static str> {
        let files = FILES.into_iter().zip(&LACKED);
        files.filter(|(_, it)| it.swap(false, Ordering::Relaxed)).map(|(file, _)| file).collect()
    }

    /// Keeps a font for the rest of the process.
    pub fn supply(file: &str, bytes: Vec<u8>) {
        if let Some(index) = FILES.iter().position(|known| *known == file) {
            SUPPLIED[index].get_or_init(|| bytes);
        }
    }
}
