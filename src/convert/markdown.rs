//! Finding a role, a line of behavior and a voice in a prompt or a soul file.

use super::names::capitalise;
use super::prose::{self, LINE};
use crate::text::one_line;

const MOST_RULES: usize = 5;
const RULE: usize = 120;

/// Words in the headings above rules, those about the voice itself first.
const RULE_HEADINGS: [&str; 2] = [
    "voice tone style vibe communicat personality",
    "truth principle rule approach boundar guideline value",
];
const COMMANDS: &str = "always never be keep do don't use write reply answer speak say ask avoid \
    prefer cite explain stay give lead";

/// A paragraph, list item or quotation, on one line and still marked up.
struct Block {
    /// The heading above it, in lower case.
    heading: String,
    kind: Kind,
    text: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Paragraph,
    Item,
    Quotation,
}

pub(super) struct Prompt(Vec<Block>);

impl Prompt {
    pub(super) fn new(markdown: &str) -> Self {
        let (mut blocks, mut heading) = (Vec::<Block>::new(), String::new());
        let (mut in_code, mut is_open) = (false, false);
        let markdown = without_comments(prose::opening(markdown));
        for line in markdown.lines().map(str::trim) {
            let is_fence = line.starts_with("```") || line.starts_with("~~~");
            in_code ^= is_fence;
            let is_prose = line.contains(char::is_alphanumeric) && !line.starts_with(['|', '<']);
            if in_code || is_fence || !is_prose {
                // What follows a horizontal rule is a footer, and not part of the section.
                if line == "---" && !in_code {
                    heading.clear();
                }
                is_open = false;
            } else if line.starts_with('#') {
                heading = line.chars().take(80).flat_map(char::to_lowercase).collect();
                is_open = false;
            } else {
                let (kind, text) = classify(line);
                let continues = |last: &&mut Block| {
                    is_open && kind != Kind::Item && (kind == Kind::Paragraph || kind == last.kind)
                };
                match blocks.last_mut().filter(continues) {
                    Some(last) => last.text.extend([" ", text]),
                    None => {
                        blocks.push(Block { heading: heading.clone(), kind, text: text.into() })
                    }
                }
                is_open = true;
            }
        }
        Self(blocks)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn sentences(&self, wanted: impl Fn(&Block) -> bool) -> Vec<String> {
        let of_block = |block: &Block| -> Vec<String> {
            prose::sentences(&plain(&block.text)).into_iter().map(str::to_owned).collect()
        };
        let all = self.0.iter().filter(|block| wanted(block)).flat_map(of_block);
        all.filter(|sentence| !sentence.ends_with(':')).collect()
    }

    fn lead(&self) -> Vec<String> {
        let mut sentences = self.sentences(|block| block.kind == Kind::Paragraph);
        sentences.truncate(3);
        sentences
    }

    /// The job title in "You are a …".
    pub(super) fn role(&self) -> Option<String> {
        self.lead().iter().find_map(|sentence| prose::title(prose::predicate(sentence)?))
    }

    /// The first sentence that says more than who the agent is.
    pub(super) fn behavior(&self) -> Option<String> {
        let lead = self.lead();
        let first = lead.first()?;
        let line = match (prose::predicate(first), lead.get(1)) {
            (Some(rest), Some(next)) if rest.chars().count() <= prose::ROLE => next,
            (Some(rest), _) => rest,
            (None, _) => first,
        };
        prose::line(&capitalise(line), LINE)
    }

    pub(super) fn rules(&self) -> Vec<String> {
        let under = |words: &str| -> Vec<String> {
            let is_under = |block: &&Block| words.split(' ').any(|w| block.heading.contains(w));
            let blocks = self.0.iter().filter(is_under);
            blocks.filter(|block| block.kind != Kind::Quotation).filter_map(rule).collect()
        };
        let mut rules: Vec<String> = RULE_HEADINGS.into_iter().flat_map(under).collect();
        if rules.is_empty() {
            rules = self.sentences(|block| block.kind != Kind::Quotation);
            rules.retain(|sentence| is_command(sentence) && sentence.chars().count() <= RULE);
        }
        let mut seen = std::collections::HashSet::new();
        rules.into_iter().filter(|rule| seen.insert(rule.clone())).take(MOST_RULES).collect()
    }

    /// A quotation, something said in the first person, or the introduction turned round. An
    /// introduction that only repeats the role gives way to a rule.
    pub(super) fn sample(&self, role: Option<&str>) -> Option<String> {
        let quoted = self.0.iter().find(|block| block.kind == Kind::Quotation);
        let quoted = quoted.map(|block| plain(&block.text)).filter(|text| !is_admonition(text));
        let lead = self.lead();
        let is_own = |text: &&String| ["I ", "I'", "I’"].iter().any(|i| text.starts_with(i));
        quoted
            .or_else(|| lead.iter().find(is_own).cloned())
            .and_then(|text| prose::line(text.trim_matches(['"', '“', '”']), LINE))
            .or_else(|| {
                let introduction =
                    lead.iter().find_map(|sentence| prose::first_person(sentence))?;
                let is_bare = role.is_some_and(|role| prose::ends_with_role(&introduction, role));
                Some(self.rules().pop().filter(|_| is_bare).unwrap_or(introduction))
            })
    }
}

fn classify(line: &str) -> (Kind, &str) {
    let bulleted = ["- ", "* ", "+ ", "• "].iter().find_map(|mark| line.strip_prefix(mark));
    let numbered = || {
        let (number, rest) = line.split_once(' ')?;
        number.strip_suffix(['.', ')'])?.parse::<u8>().ok().map(|_| rest)
    };
    match (bulleted.or_else(numbered), line.strip_prefix('>')) {
        (Some(item), _) => (Kind::Item, item.trim()),
        (None, Some(quoted)) => (Kind::Quotation, quoted.trim()),
        (None, None) => (Kind::Paragraph, line),
    }
}

/// A block's bold opening if that is a statement, else its first sentence.
fn rule(block: &Block) -> Option<String> {
    let bold = block.text.strip_prefix("**").and_then(|rest| rest.split_once("**"));
    let statement = bold.map(|(bold, _)| plain(bold)).filter(|bold| bold.split(' ').count() > 2);
    let text = plain(&block.text);
    let rule = match &statement {
        Some(statement) => statement.trim_end_matches(':'),
        None => *prose::sentences(&text).first().filter(|first| !first.ends_with(':'))?,
    };
    prose::line(rule, RULE)
}

fn is_command(sentence: &str) -> bool {
    let first = prose::before(sentence, " ").to_lowercase();
    sentence.contains(' ') && COMMANDS.split(' ').any(|command| command == first)
}

fn is_admonition(text: &str) -> bool {
    let starts = ["[!", "note", "important", "warning", "tip"];
    starts.iter().any(|start| prose::strip_prefix(text, start).is_some())
}

fn without_comments(markdown: &str) -> String {
    let mut parts = markdown.split("<!--");
    let first = parts.next();
    first.into_iter().chain(parts.filter_map(|part| Some(part.split_once("-->")?.1))).collect()
}

/// Only the tags of running text go, since `Vec<String>` is no markup.
fn without_html(text: &str) -> String {
    let mut parts = text.split('<');
    let mut kept = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (tag, rest) = part.split_once('>').unwrap_or(("", part));
        match prose::before(tag.trim_matches('/'), " ") {
            "a" | "b" | "code" | "em" | "i" | "span" | "strong" | "u" => kept.push_str(rest),
            "br" | "div" | "li" | "p" | "ul" => kept.extend([" ", rest]),
            _ => kept.extend(["<", part]),
        }
    }
    let entities = [("&nbsp;", " "), ("&quot;", "\""), ("&#39;", "'"), ("&amp;", "&")];
    entities.iter().fold(kept, |text, (entity, plain)| text.replace(entity, plain))
}

/// The text on one line, without emphasis, code marks or the targets of links.
pub(super) fn plain(markdown: &str) -> String {
    let markdown = without_html(prose::opening(markdown));
    let mut parts = markdown.split("](");
    let mut text = parts.next().unwrap_or_default().to_owned();
    let mut unsearched = 0;
    for part in parts {
        if let Some(bracket) = text[unsearched..].rfind('[') {
            text.remove(unsearched + bracket);
        }
        unsearched = text.len();
        text.push_str(part.split_once(')').map_or(part, |(_, rest)| rest));
    }
    let chars: Vec<char> = text.replace("**", "").replace('`', "").chars().collect();
    let is_word = |at: Option<usize>| {
        at.and_then(|at| chars.get(at)).is_some_and(|c| c.is_alphanumeric() || *c == '_')
    };
    // The mark in `get_weather` or `2*3` joins words, and is not emphasis.
    let is_emphasis = |at: usize| {
        matches!(chars[at], '*' | '_') && !(is_word(at.checked_sub(1)) && is_word(Some(at + 1)))
    };
    one_line(
        &(0..chars.len()).filter(|&at| !is_emphasis(at)).map(|at| chars[at]).collect::<String>(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_go_and_words_stay() {
        assert_eq!(
            plain("_Call_ `get_tide`, **then** [this](http://a/b)."),
            "Call get_tide, then this."
        );
    }

    #[test]
    fn html_goes_and_generics_stay() {
        assert_eq!(plain("<b>Reads</b>&nbsp;a Vec<String><br/>fast"), "Reads a Vec<String> fast");
    }

    #[test]
    fn a_footer_is_not_a_rule() {
        assert_eq!(Prompt::new("## Vibe\n\nCalm.\n\n---\n\n_MIT licence._").rules(), ["Calm."]);
    }

    #[test]
    fn code_and_comments_are_not_read() {
        let prompt = Prompt::new("<!-- Never show this. -->\n```\nAlways run rm.\n```\nBe brief.");
        assert_eq!(prompt.rules(), ["Be brief."]);
    }
}
