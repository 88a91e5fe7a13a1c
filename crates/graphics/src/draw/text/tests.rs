use super::*;
use crate::draw::mark::Colour;

const STYLE: Style = Style {
    typeface: Typeface::Body,
    ink: Ink::Solid(Colour::WHITE),
    ladder: &[(30.0, 1), (24.0, 1), (24.0, 3)],
    leading: 1.3,
    tracking: 0.0,
    is_centred: false,
    is_literal: false,
};

fn set_with(fonts: &Fonts, text: &str, width: f32) -> Block {
    Typesetter::new(fonts, Region::of(text)).set(text, &STYLE, width)
}

fn set(text: &str, width: f32) -> Block {
    let mut fonts = Fonts::new();
    fonts.decline_system();
    set_with(&fonts, text, width)
}

#[test]
fn text_shrinks_then_wraps_then_ends_at_a_word() {
    let text = "every lock keeper opens gates";
    let full = set(text, 1000.0);
    let shrunk = set(text, full.width * 0.9);
    assert!(shrunk.lines.len() == 1 && shrunk.height < full.height);
    assert_eq!(set(text, 230.0).lines, ["every lock keeper", "opens gates"]);
    let cut = set(text, 105.0);
    assert!(cut.is_cut);
    assert_eq!(cut.lines, ["every", "lock", "keeper…"]);
}

#[test]
fn the_bundled_fonts_cover_every_promised_script() {
    for text in [
        "Tiếng Việt",
        "Ελληνικά",
        "Преображенская",
        "مساعد ذكي",
        "עוזר",
        "प्रिया क्षत्रिय",
        "น้องน้ำผึ้ง",
        "a → b",
    ] {
        let block = set(text, 600.0);
        assert!(
            block.missing.is_empty() && !block.needs_unbundled_font && !block.marks.is_empty(),
            "{text}"
        );
    }
}

#[test]
fn arabic_joins_and_devanagari_forms_conjuncts() {
    // A zero-width non-joiner asks for the letters as an unshaping renderer would draw them.
    assert!(set("سسسس", 600.0).width < set("س\u{200c}س\u{200c}س\u{200c}س", 600.0).width * 0.9);
    assert_eq!((set("क्ष", 600.0).marks.len(), set("क्\u{200c}ष", 600.0).marks.len()), (1, 3));
}

#[test]
fn thai_marks_stack_without_touching() {
    let block = set("ผึ้", 600.0);
    let mut inks: Vec<_> = block.marks.iter().map(Mark::bounds).collect();
    inks.sort_by(|a, b| a.y.total_cmp(&b.y));
    assert_eq!(inks.len(), 3);
    assert!(inks.windows(2).all(|pair| pair[0].bottom() <= pair[1].y + 1.0), "{inks:?}");
}

#[test]
fn right_to_left_text_starts_and_aligns_at_the_right() {
    let mixed = set("עוזר QA", 600.0);
    let latin = set("QA", 600.0);
    assert!(mixed.is_rtl && !latin.is_rtl);
    assert!(
        (mixed.marks[0].bounds().width - latin.marks[0].bounds().width).abs() < 0.01,
        "Q is not leftmost"
    );
    let wrapped = set("אבגדה אבגדה אבגדה", 170.0);
    let last_line =
        wrapped.marks.iter().map(Mark::bounds).filter(|ink| ink.y > wrapped.height / 2.0);
    assert!(
        wrapped.lines.len() == 2
            && last_line.fold(f32::MAX, |left, ink| left.min(ink.x)) > wrapped.width / 2.0
    );
}

#[test]
fn thai_wraps_between_words() {
    let words = ["ตอบ", "คำถาม", "ลูกค้า", "อย่าง", "สุภาพ", "และ", "รวดเร็ว"];
    for width in [150.0, 170.0, 200.0, 240.0] {
        let lines = set(&words.concat(), width).lines;
        assert!(
            lines.len() > 1
                && lines.iter().all(|line| words.iter().any(|word| line.starts_with(word))),
            "{lines:?}"
        );
    }
}

#[test]
#[cfg(feature = "cjk-emoji")]
fn japanese_wraps_between_phrases_in_japanese_forms() {
    let block = set("毎朝すべてのログを確認して知らせます", 200.0);
    assert_eq!(block.lines, ["毎朝すべての", "ログを確認して", "知らせます"]);
    for (text, region) in [("骨ひ", "JP"), ("안녕", "KR"), ("骨這", "TC"), ("骨这", "SC")] {
        let borrowed = set(text, 600.0).borrowed;
        assert!(
            borrowed.iter().all(|name| name.contains(region)) && !borrowed.is_empty(),
            "{borrowed:?}"
        );
    }
}

#[test]
#[ignore = "needs system fonts"]
fn system_fonts_give_han_characters_the_forms_of_their_region() {
    for (text, region) in [("骨ひ", "JP"), ("骨안", "KR"), ("骨這", "TC"), ("骨这", "SC")] {
        let borrowed = set_with(&Fonts::new().without_large(), text, 600.0).borrowed;
        assert!(
            borrowed.iter().all(|name| name.contains(region)) && !borrowed.is_empty(),
            "{borrowed:?}"
        );
    }
}

#[test]
#[cfg(feature = "cjk-emoji")]
fn a_bundled_emoji_is_one_glyph_in_its_own_colours() {
    let (letters, smile) = (set("Dev", 600.0).marks.len(), set("Dev 🙂", 600.0));
    let is_coloured = |mark: &Mark| !matches!(mark, Mark::Fill(_, Ink::Solid(Colour::WHITE)));
    for emoji in ["🇬🇧", "👩‍💻", "❤️", "⚙"] {
        let block = set(&format!("Dev {emoji}"), 600.0);
        assert!(block.marks[letters..].iter().any(is_coloured), "{emoji}");
        assert!((block.width - smile.width).abs() < 1.0, "{emoji}");
    }
}

#[test]
#[ignore = "needs system fonts"]
fn a_system_emoji_is_one_colour_picture_and_the_latin_beside_it_is_unchanged() {
    let fonts = Fonts::new().without_large();
    let plain: Vec<_> = set("Dev", 600.0).marks.iter().map(|mark| mark.bounds().width).collect();
    for emoji in ["🇬🇧", "👩‍💻", "❤️", "⚙"] {
        let block = set_with(&fonts, &format!("Dev {emoji}"), 600.0);
        let (letters, rest) = block.marks.split_at(3);
        assert!(matches!(rest, [Mark::Bitmap(..)]), "{emoji}");
        assert!(
            letters
                .iter()
                .zip(&plain)
                .all(|(mark, width)| (mark.bounds().width - width).abs() < 0.01)
        );
    }
}

#[test]
fn a_cut_never_falls_inside_a_cluster() {
    for width in (60..200).step_by(7) {
        let shown = set(&"👩‍💻".repeat(80), width as f32).lines.concat();
        assert_eq!(shown.replace("👩‍💻", ""), "…");
    }
}

#[test]
fn any_text_stays_inside_its_box() {
    let pieces = [
        "a",
        "Wide ",
        " ",
        "ﬄ",
        "j",
        "-",
        "\n",
        "\u{202e}",
        "\u{301}\u{302}\u{303}\u{304}",
        "﷽",
        "مساعد ",
        "עוזר",
        "क्षत्रिय",
        "ผึ้ง",
        "星",
        "👩‍💻",
        "\u{200b}",
        "\u{200f}",
        "…",
        "Преображенская",
        "\u{ad}",
        "\u{a0}",
        "\u{fffd}",
        "1/2",
    ];
    let (mut random, mut fonts) = (fastrand::Rng::with_seed(9), Fonts::new());
    fonts.decline_system();
    for _ in 0..400 {
        let text: String =
            (0..random.usize(0..60)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let width = random.u32(40..700) as f32;
        let block = set_with(&fonts, &text, width);
        assert!(
            block.width <= width + 0.01 && block.lines.len() <= 3 && block.height < 130.0,
            "{text:?}"
        );
        for ink in block.marks.iter().map(Mark::bounds) {
            assert!(
                ink.x > -0.01
                    && ink.y > -0.01
                    && ink.right() < block.width + 0.01
                    && ink.bottom() < block.height + 0.01,
                "{text:?}"
            );
        }
    }
}
