//! Cutting a source's own words down to the lines that fit on a card.

use super::capitalise;
use super::clause;
use super::without_spans;
use crate::text::{one_line, shorten};

pub(crate) const ROLE: usize = 48;
pub(crate) const LINE: usize = 160;

/// Words before which a phrase can end and still make sense.
const JOINTS: [&str; 22] = [
    "and", "or", "but", "so", "then", "with", "without", "for", "from", "into", "before", "after",
    "when", "while", "that", "which", "who", "using", "by", "based", "across", "via",
];

/// The first 64 KiB of a text, which bounds the work spent on finding one line.
pub(crate) fn opening(text: &str) -> &str {
    &text[..text.floor_char_boundary(64 * 1024)]
}

/// The text without what copying from a page or a terminal leaves: hard spaces and colour codes.
pub(crate) fn unpasted(text: &str) -> String {
    let mut parts = text.split("\u{1b}[");
    let first = parts.next();
    let rest = parts.map(|part| {
        part.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';')
            .strip_prefix('m')
            .unwrap_or(part)
    });
    first.into_iter().chain(rest).collect::<String>().replace('\u{a0}', " ")
}

pub(crate) fn strip_prefix<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (head, rest) = text.split_at_checked(prefix.len())?;
    head.eq_ignore_ascii_case(prefix).then_some(rest)
}

/// The sentences of a text that is on one line.
pub(crate) fn sentences(text: &str) -> Vec<&str> {
    let (mut found, mut start) = (Vec::new(), 0);
    for (at, c) in text.char_indices() {
        let end = at + c.len_utf8();
        let is_end = match c {
            '。' | '！' | '？' | '।' => !text[end..].starts_with(['」', '』']),
            '.' | '!' | '?' | '؟' => {
                text[end..].starts_with(' ') && !is_abbreviated(&text[..end], &text[end + 1..])
            }
            _ => false,
        };
        if is_end {
            found.push(text[start..end].trim());
            start = end;
        }
    }
    found.push(text[start..].trim());
    found.retain(|sentence| !sentence.is_empty());
    found
}

fn is_abbreviated(text: &str, next: &str) -> bool {
    let endings = ["e.g.", "i.e.", " vs.", "Mr.", "Mrs.", "Ms.", "Dr.", "St.", "incl.", "..."];
    let is_initials = matches!(text.as_bytes(), [.., b'.', b'A'..=b'Z', b'.']);
    is_initials
        || endings.iter().any(|ending| text.ends_with(ending))
        || text.ends_with("etc.") && !next.starts_with(char::is_uppercase)
}

/// The text without the quotation marks that enclose all of it.
pub(crate) fn unquoted(text: &str) -> &str {
    let inside = |(open, close): (char, char)| {
        text.trim().strip_prefix(open)?.strip_suffix(close).filter(|inside| !inside.contains(close))
    };
    [('"', '"'), ('“', '”'), ('「', '」')].into_iter().find_map(inside).unwrap_or(text)
}

/// Sentences as one line. Scripts that end one with a full-width mark put no space after it.
pub(crate) fn join(sentences: &[&str]) -> String {
    sentences.join(" ").replace("。 ", "。").replace("！ ", "！").replace("？ ", "？")
}

/// The leading sentences that fit in `limit` characters, or the first up to the end of a clause.
pub(crate) fn line(text: &str, limit: usize) -> Option<String> {
    let text = one_line(opening(text));
    let all = sentences(&text);
    let mut length = 0;
    let fitting = all.iter().take_while(|sentence| {
        length += sentence.chars().count() + 1;
        length <= limit + 1
    });
    Some(match fitting.count() {
        0 => {
            let first = all.first()?;
            clause::cut(first, limit).unwrap_or_else(|| shorten(first, limit))
        }
        count => join(&all[..count]),
    })
}

/// The start of a description, short enough to stand as a role.
pub(crate) fn phrase(text: &str) -> Option<String> {
    let text = one_line(opening(text));
    let first = sentences(&text).first()?.trim_end_matches(['.', '。', ':']);
    let first = [" — ", " – ", " - "].iter().fold(first, |text, dash| before(text, dash));
    let bare = without_spans(first, '(', ')');
    let short = [first, &bare].into_iter().find(|text| text.chars().count() <= ROLE);
    let short = short.or_else(|| cut_at_joint(&bare, ROLE));
    let phrase = short.map_or_else(|| shorten(&bare, ROLE), str::to_owned);
    Some(capitalise(&phrase)).filter(|phrase| !phrase.is_empty())
}

pub(crate) fn before<'a>(text: &'a str, mark: &str) -> &'a str {
    text.split_once(mark).map_or(text, |(head, _)| head)
}

/// The longest prefix of two or more words that fits, and ends at a comma or before one of
/// the `JOINTS`.
fn cut_at_joint(text: &str, limit: usize) -> Option<&str> {
    let spaces = text.char_indices().take(limit + 1).filter(|&(_, c)| c == ' ').skip(1);
    let cuts = spaces.map(|(at, _)| text.split_at(at)).filter(|(head, tail)| {
        let is_joint = |word: Option<&str>| word.is_some_and(|word| JOINTS.contains(&word));
        (head.ends_with([',', ';', ':']) || is_joint(tail.split(' ').nth(1)))
            && !is_joint(head.rsplit(' ').next())
            && head.matches('(').count() == head.matches(')').count()
    });
    cuts.last().map(|(head, _)| head.trim_end_matches([',', ';', ':']))
}

/// Whether an introduction says nothing after the role that was taken from it.
pub(crate) fn ends_with_role(sentence: &str, role: &str) -> bool {
    sentence.trim_end_matches('.').to_lowercase().ends_with(&role.to_lowercase())
}

/// `a`, `a and b`, `a, b and c`; past `most`, the rest are counted.
pub(crate) fn listing(items: &[String], and: &str, most: usize) -> String {
    match items {
        [] => String::new(),
        [only] => only.clone(),
        _ if items.len() > most => {
            format!("{} {and} {} more", items[..most].join(", "), items.len() - most)
        }
        [head @ .., last] => format!("{} {and} {last}", head.join(", ")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_role_ends_where_a_phrase_does() {
        let long = "Reads each manifest (cargo, crew, fuel) at the gate before the ship may berth.";
        assert_eq!(phrase(long).unwrap(), "Reads each manifest at the gate");
        assert_eq!(phrase("night owl — sees all").unwrap(), "Night owl");
    }

    #[test]
    fn a_line_holds_whole_sentences() {
        assert_eq!(line("Ask Dr. Reed.\nThen wait a while.", 20).unwrap(), "Ask Dr. Reed.");
        assert_eq!(
            line("星を読む。道を示す。長い話はしない。", 12).unwrap(),
            "星を読む。道を示す。"
        );
        assert_eq!(line(" \n", 20), None);
    }
}
