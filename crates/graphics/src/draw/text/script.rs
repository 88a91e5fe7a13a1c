//! What particular scripts need: regional forms, phrase breaks, room for marks, colour.

/// Which region's glyph forms to use for Han characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Region {
    Japan,
    Korea,
    Simplified,
    Traditional,
}

/// Common characters that only Traditional Chinese writes this way.
const TRADITIONAL: &str = "這們來說國會對學發經與關點體麼裡為應實讓將從當沒號臺灣處產數據寫讀氣樂覺歡戶總變驗檢專業傳區單嗎說內錄\
                           聽邊廣價證圖團轉繼續觀權辦處參雙舊擇齊龍麗謝請幫";

impl Region {
    /// Kana means Japan and hangul means Korea. Other Han text is Simplified Chinese, unless it has
    /// a character that only Traditional Chinese uses.
    pub fn of(text: &str) -> Self {
        if text.contains(|c| is_hiragana(c) || is_katakana(c)) {
            Self::Japan
        } else if text.contains(is_hangul) {
            Self::Korea
        } else if text.contains(|c| is_han(c) && TRADITIONAL.contains(c)) {
            Self::Traditional
        } else {
            Self::Simplified
        }
    }

    /// From a language tag such as `ja` or `zh-Hant`.
    pub fn of_language(tag: &str) -> Option<Self> {
        let tag = tag.to_ascii_lowercase();
        match tag.split(['-', '_']).collect::<Vec<_>>()[..] {
            ["ja", ..] => Some(Self::Japan),
            ["ko", ..] => Some(Self::Korea),
            ["zh", "hant" | "tw" | "hk" | "mo", ..] => Some(Self::Traditional),
            ["zh", ..] => Some(Self::Simplified),
            _ => None,
        }
    }

    pub(super) fn families(self) -> &'static [&'static str] {
        match self {
            Self::Japan => &[
                "Noto Sans CJK JP",
                "Noto Sans JP",
                "Source Han Sans JP",
                "Hiragino Sans",
                "Yu Gothic",
            ],
            Self::Korea => &[
                "Noto Sans CJK KR",
                "Noto Sans KR",
                "Source Han Sans KR",
                "Apple SD Gothic Neo",
                "Malgun Gothic",
            ],
            Self::Simplified => &[
                "Noto Sans CJK SC",
                "Noto Sans SC",
                "Source Han Sans SC",
                "PingFang SC",
                "Microsoft YaHei",
            ],
            Self::Traditional => &[
                "Noto Sans CJK TC",
                "Noto Sans TC",
                "Source Han Sans TC",
                "PingFang TC",
                "Microsoft JhengHei",
            ],
        }
    }

    /// Whether two characters belong to one word or phrase, which Unicode's rules would split.
    /// A Japanese phrase is a run of kanji or katakana with the hiragana that follows it.
    pub(super) fn joins(self, before: char, after: char) -> bool {
        let is_stem = |c| is_han(c) || is_katakana(c);
        let in_phrase = is_stem(before) && is_stem(after)
            || is_hiragana(after) && before.is_alphanumeric() && before != 'を';
        self == Self::Japan && in_phrase || is_hangul(before) && is_hangul(after)
    }
}

fn is_hiragana(c: char) -> bool {
    matches!(c, '\u{3041}'..='\u{309f}')
}

fn is_katakana(c: char) -> bool {
    matches!(c, '\u{30a1}'..='\u{30fa}' | '\u{30fc}')
}

pub(super) fn is_hangul(c: char) -> bool {
    matches!(c, '\u{ac00}'..='\u{d7a3}')
}

fn is_han(c: char) -> bool {
    matches!(c, '\u{3005}' | '\u{3400}'..='\u{9fff}' | '\u{20000}'..='\u{323af}')
}

/// This includes the punctuation and the full-width forms that go with them.
pub(super) fn is_han_or_kana(c: char) -> bool {
    is_han(c)
        || matches!(c, '\u{3000}'..='\u{33ff}' | '\u{f900}'..='\u{faff}' | '\u{ff00}'..='\u{ffef}')
}

/// Symbols such as ✨ are emoji too, when no text font has them.
pub(super) fn may_be_emoji(c: char) -> bool {
    matches!(c, '\u{2100}'..='\u{2bff}' | '\u{1f000}'..='\u{1faff}')
}

fn is_pictograph(c: char) -> bool {
    matches!(c, '\u{1f1e6}'..='\u{1f1ff}' | '\u{1f300}'..='\u{1faff}')
}

/// Whether a cluster asks to be drawn in colour, even if a text font has a glyph for it.
pub(super) fn is_emoji(cluster: &str) -> bool {
    cluster.contains(|c| {
        is_pictograph(c) || matches!(c, '\u{fe0f}' | '⚡' | '⭐' | '✅' | '⬛' | '⬜' | '⚪' | '⚫')
    }) && !cluster.contains('\u{fe0e}')
}

/// Whether the text is in scripts whose letters stand apart, and so may be spaced out.
pub(super) fn is_spaceable(text: &str) -> bool {
    text.chars().all(|c| {
        c < '\u{530}' || matches!(c, '\u{1e00}'..='\u{2bff}' | '\u{fe0f}') || is_pictograph(c)
    })
}

/// What to install to get a character.
pub fn font_advice(c: char) -> &'static str {
    if is_han_or_kana(c) || is_hangul(c) {
        "Noto Sans CJK (Debian: fonts-noto-cjk)"
    } else if is_pictograph(c) || matches!(c, '\u{2600}'..='\u{27bf}' | '\u{2b50}') {
        "Noto Color Emoji (Debian: fonts-noto-color-emoji)"
    } else {
        "the Noto font for its script (Debian: fonts-noto-core)"
    }
}

#[cfg(test)]
mod tests {
    use super::Region;

    #[test]
    fn the_region_follows_the_text() {
        let regions = ["星野ひかり", "안녕 金", "這是骨頭", "这是骨头"].map(Region::of);
        assert_eq!(
            regions,
            [Region::Japan, Region::Korea, Region::Traditional, Region::Simplified]
        );
    }
}
