//! Cutting a source's own words down to the lines that fit on a card.

use super::names::capitalise;
use crate::text::{one_line, shorten};

pub(super) const ROLE: usize = 48;
pub(super) const LINE: usize = 160;

/// Words before which a phrase can end and still make sense.
const JOINTS: [&str; 22] = [
    "and", "or", "but", "so", "then", "with", "without", "for", "from", "into", "before", "after",
    "when", "while", "that", "which", "who", "using", "by", "based", "across", "via",
];

/// Words that end the job title in "You are a … ".
const TITLE_ENDS: &str = "who that which whose with for and specializing specialising specialized \
    specialised focused focusing responsible dedicated tasked designed built working helping \
    named called skilled";

/// As much of a text as is worth reading for one line.
pub(super) fn opening(text: &str) -> &str {
    &text[..text.floor_char_boundary(64 * 1024)]
}

/// The text without what copying from a page or a terminal leaves: hard spaces and colour codes.
pub(super) fn unpasted(text: &str) -> String {
    let mut parts = text.split("\u{1b}[");
    let first = parts.next();
    let rest = parts.map(|part| {
        part.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';')
            .strip_prefix('m')
            .unwrap_or(part)
    });
    first.into_iter().chain(rest).collect::<String>().replace('\u{a0}', " ")
}

pub(super) fn strip_prefix<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (head, rest) = text.split_at_checked(prefix.len())?;
    head.eq_ignore_ascii_case(prefix).then_some(rest)
}

/// The sentences of a text that is on one line.
pub(super) fn sentences(text: &str) -> Vec<&str> {
    let (mut found, mut start) = (Vec::new(), 0);
    for (at, c) in text.char_indices() {
        let end = at + c.len_utf8();
        let is_end = match c {
            '。' | '！' | '？' | '।' => !text[end..].starts_with(['」', '』']),
            '.' | '!' | '?' | '؟' => text[end..].starts_with(' ') && !is_abbreviated(&text[..end]),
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

fn is_abbreviated(text: &str) -> bool {
    let endings = ["e.g.", "i.e.", " vs.", "Mr.", "Mrs.", "Ms.", "Dr.", "St.", "U.S.", "..."];
    endings.iter().any(|ending| text.ends_with(ending))
}

/// Sentences as one line. Scripts that end one with a full-width mark put no space after it.
pub(super) fn join(sentences: &[&str]) -> String {
    sentences.join(" ").replace("。 ", "。").replace("！ ", "！").replace("？ ", "？")
}

/// The leading sentences that fit in `limit` characters, or the start of the first.
pub(super) fn line(text: &str, limit: usize) -> Option<String> {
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
            let cut = cut_at_joint(first, limit - 1).filter(|cut| cut.len() > limit / 2);
            cut.map_or_else(|| shorten(first, limit), |cut| format!("{cut}…"))
        }
        count => join(&all[..count]),
    })
}

/// The start of a description, short enough to stand as a role.
pub(super) fn phrase(text: &str) -> Option<String> {
    let text = one_line(opening(text));
    let first = sentences(&text).first()?.trim_end_matches(['.', '。', ':']);
    let first = [" — ", " – ", " - "].iter().fold(first, |text, dash| before(text, dash));
    let bare = without_spans(first, '(', ')');
    let short = [first, &bare].into_iter().find(|text| text.chars().count() <= ROLE);
    let short = short.or_else(|| cut_at_joint(&bare, ROLE));
    let phrase = short.map_or_else(|| shorten(&bare, ROLE), str::to_owned);
    Some(capitalise(&phrase)).filter(|phrase| !phrase.is_empty())
}

pub(super) fn before<'a>(text: &'a str, mark: &str) -> &'a str {
    text.split_once(mark).map_or(text, |(head, _)| head)
}

/// The longest start of two words or more that fits and ends at a comma or before a joint.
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

/// The text on one line, without what stands between `open` and `close`.
pub(super) fn without_spans(text: &str, open: char, close: char) -> String {
    let (mut kept, mut rest) = (String::new(), text);
    while let Some((head, (_, tail))) =
        rest.split_once(open).and_then(|(head, span)| Some((head, span.split_once(close)?)))
    {
        kept.push_str(head.trim_end());
        rest = tail;
    }
    one_line(&(kept + rest))
}

/// What follows "You are", in a sentence that starts so.
pub(super) fn predicate(sentence: &str) -> Option<&str> {
    ["You are ", "You're ", "You’re "].iter().find_map(|start| strip_prefix(sentence, start))
}

/// The job title in "a harbour pilot who …" or "Tern, the harbour pilot".
pub(super) fn title(predicate: &str) -> Option<String> {
    fn after_article(text: &str) -> Option<&str> {
        ["a ", "an ", "the "].iter().find_map(|article| strip_prefix(text, article))
    }
    let after_name = || {
        let (name, rest) = predicate.split_once(", ")?;
        let is_name = !name.split(' ').any(|word| word.starts_with(char::is_lowercase));
        is_name.then(|| after_article(rest).unwrap_or(rest))
    };
    let described = after_article(predicate).or_else(after_name)?;
    let is_end = |word: &str| TITLE_ENDS.split(' ').any(|end| end == word);
    let mut words: Vec<&str> = Vec::new();
    for word in described.split(' ') {
        // "a calm, exact and patient clerk" has not reached its noun after one or two words.
        if is_end(word) && (word != "and" || words.len() > 2) {
            break;
        }
        words.push(word);
        if word.ends_with([';', ':']) || word.ends_with(',') && words.len() > 1 {
            break;
        }
    }
    phrase(words.join(" ").trim_end_matches([',', ';', '!']))
}

/// Whether an introduction says nothing after the role that was taken from it.
pub(super) fn ends_with_role(sentence: &str, role: &str) -> bool {
    sentence.trim_end_matches('.').to_lowercase().ends_with(&role.to_lowercase())
}

/// "You are …" as the agent would say it, unless another "you" makes that unsafe.
pub(super) fn first_person(sentence: &str) -> Option<String> {
    let rest = predicate(sentence)?;
    let mut words = rest.split(|c: char| !c.is_alphabetic());
    if words.any(|word| ["you", "yours", "yourself"].contains(&word.to_lowercase().as_str())) {
        return None;
    }
    line(&format!("I'm {rest}").replace(" your ", " my "), LINE)
}

/// `a`, `a and b`, `a, b and c`; past `most`, the rest are counted.
pub(super) fn listing(items: &[String], and: &str, most: usize) -> String {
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
    fn a_title_is_found_in_an_introduction() {
        assert_eq!(title("a calm, exact clerk who files.").unwrap(), "Calm, exact clerk");
        assert_eq!(title("Tern, the release pilot.").unwrap(), "Release pilot");
        assert_eq!(title("not a chatbot."), None);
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

    #[test]
    fn only_a_plain_introduction_is_turned_round() {
        assert_eq!(first_person("You are true to your word.").unwrap(), "I'm true to my word.");
        assert_eq!(first_person("You are kind to those who ask you."), None);
    }
}
