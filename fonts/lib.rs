//! The fonts of `openagent`'s cards. A font that a build does not use is not in its binary.
//!
//! Every browser downloads Inter and JetBrains Mono, so fontTools took out what no card uses: the
//! format 4 `cmap`, which format 12 repeats, the optional features, and JetBrains Mono's hints and
//! glyph names.

/// Noto Color Emoji in COLRv1. A card's proof names it by checksum, so never change it.
pub const EMOJI: &[u8] = include_bytes!("CardEmoji.ttf");
pub const INTER_BOLD: &[u8] = include_bytes!("Inter-Bold.otf");
pub const INTER_ITALIC: &[u8] = include_bytes!("Inter-Italic.otf");
pub const INTER_REGULAR: &[u8] = include_bytes!("Inter-Regular.otf");
pub const INTER_DISPLAY_EXTRA_BOLD: &[u8] = include_bytes!("InterDisplay-ExtraBold.otf");
pub const JETBRAINS_MONO_BOLD: &[u8] = include_bytes!("JetBrainsMono-Bold.ttf");
pub const NOTO_SANS_ARABIC_BOLD: &[u8] = include_bytes!("NotoSansArabic-Bold.ttf");
pub const NOTO_SANS_ARABIC_REGULAR: &[u8] = include_bytes!("NotoSansArabic-Regular.ttf");
pub const NOTO_SANS_DEVANAGARI_BOLD: &[u8] = include_bytes!("NotoSansDevanagari-Bold.ttf");
pub const NOTO_SANS_DEVANAGARI_REGULAR: &[u8] = include_bytes!("NotoSansDevanagari-Regular.ttf");
pub const NOTO_SANS_HEBREW_BOLD: &[u8] = include_bytes!("NotoSansHebrew-Bold.ttf");
pub const NOTO_SANS_HEBREW_REGULAR: &[u8] = include_bytes!("NotoSansHebrew-Regular.ttf");
pub const NOTO_SANS_THAI_BOLD: &[u8] = include_bytes!("NotoSansThai-Bold.ttf");
pub const NOTO_SANS_THAI_REGULAR: &[u8] = include_bytes!("NotoSansThai-Regular.ttf");
