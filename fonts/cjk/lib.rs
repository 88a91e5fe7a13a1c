//! The Chinese, Japanese and Korean fonts of `openagent`'s cards. They are a crate of their own
//! because crates.io takes at most 10 MB.
//!
//! fontTools cut each from Noto Sans CJK 2.004, without hints or vertical forms. Each has kana, CJK
//! punctuation, full-width forms, the name kanji 髙﨑𠮷德濵栁, and one national standard: JIS X 0208,
//! the hangul of KS X 1001, GB 2312, or level 1 of Big5.
//!
//! A card's proof names these fonts by checksum, so never change one.

pub const JP_BOLD: &[u8] = include_bytes!("CardSansJP-Bold.otf");
pub const JP_REGULAR: &[u8] = include_bytes!("CardSansJP-Regular.otf");
pub const KR_BOLD: &[u8] = include_bytes!("CardSansKR-Bold.otf");
pub const KR_REGULAR: &[u8] = include_bytes!("CardSansKR-Regular.otf");
pub const SC_BOLD: &[u8] = include_bytes!("CardSansSC-Bold.otf");
pub const SC_REGULAR: &[u8] = include_bytes!("CardSansSC-Regular.otf");
pub const TC_BOLD: &[u8] = include_bytes!("CardSansTC-Bold.otf");
pub const TC_REGULAR: &[u8] = include_bytes!("CardSansTC-Regular.otf");
