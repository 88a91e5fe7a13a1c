//! Sentences, clauses and names, as a source writes them.

pub(crate) mod clause;
pub(crate) mod names;
pub(crate) mod prose;
pub(crate) mod spelling;

use crate::text::one_line;

/// The text with a capital first letter, unless its first word is code or has capitals already.
pub(crate) fn capitalise(text: &str) -> String {
    let first_word = text.split(' ').next().unwrap_or_default();
    if first_word.contains(|c: char| c.is_uppercase() || c == '_') {
        return text.to_owned();
    }
    let mut chars = text.chars();
    chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).collect()
}

/// Whether `word` is one of the space-separated `words`.
pub(crate) fn is_among(word: &str, words: &str) -> bool {
    words.split(' ').any(|known| known == word)
}

/// The text on one line, without what stands between `open` and `close`.
pub(crate) fn without_spans(text: &str, open: char, close: char) -> String {
    let (mut kept, mut rest) = (String::new(), text);
    while let Some((head, (_, tail))) =
        rest.split_once(open).and_then(|(head, span)| Some((head, span.split_once(close)?)))
    {
        kept.push_str(head.trim_end());
        rest = tail;
    }
    one_line(&(kept + rest))
}
