//! Finding a line that the agent itself says.

use super::fitness::{self, is_whole};
use super::grammar::{self, Form};
use super::lexicon::{bare_words, is_among};
use super::role::{self, Phrase};
use super::sections::Section;
use crate::import::markdown::{Block, Kind};
use crate::words::prose::{self, LINE};

/// The labels and keys under which authors give an agent's own line.
pub(crate) const QUOTE_KEYS: [&str; 7] =
    ["vibe", "tagline", "motto", "catchphrase", "mantra", "slogan", "quote"];

/// A line that its author gave as the agent's, if it is whole, fits, and is not about "this agent".
pub(crate) fn stated_quote(text: &str) -> Option<String> {
    let text = prose::unquoted(text);
    prose::line(text, LINE)
        .filter(|line| is_whole(line) && !line.ends_with('…') || line == text && is_whole(line))
        .filter(|line| !line.to_lowercase().contains("this agent"))
}

/// The lines that could be the quote, the best first.
pub(super) fn candidates<'a>(
    blocks: &'a [(Section, Block)],
    opening: &'a [String],
) -> impl Iterator<Item = String> + 'a {
    let own = || {
        let is_own = |section: &Section| matches!(section, Section::Opening | Section::Voice);
        blocks.iter().filter(move |(section, _)| is_own(section))
    };
    let labelled = own().filter_map(|(_, block)| {
        let (label, text) = block.text.split_once(": ")?;
        let words = bare_words(label);
        let is_motto = words.len() <= 2 && QUOTE_KEYS[1..].contains(&words.last()?.as_str());
        stated_quote(text).filter(|_| is_motto)
    });
    let quoted =
        own().filter(|(_, block)| block.kind == Kind::Quotation).filter_map(|(section, block)| {
            let is_spoken =
                prose::unquoted(&block.text) != block.text || is_first_person(&block.text);
            let is_asked = block.lead_in.contains("user") || block.lead_in.contains("ask");
            stated_quote(&block.text).filter(|line| {
                (*section == Section::Voice || is_spoken && is_plain(line))
                    && !is_asked
                    && !is_note(line)
            })
        });
    let said = opening
        .iter()
        .filter(|it| is_first_person(it) && is_plain(it) && !is_introduction(it) && !is_offer(it));
    let examples = own()
        .filter(|(section, _)| *section == Section::Voice)
        .filter_map(|(_, block)| example(block));
    let turned = opening
        .iter()
        .filter(|it| is_characteristic(it))
        .filter_map(|it| grammar::in_first_person(&fitness::calmed(it)));
    labelled
        .chain(quoted)
        .chain(said.cloned())
        .chain(examples)
        .chain(turned.filter(|it| is_plain(it)))
}

fn is_first_person(text: &str) -> bool {
    ["I ", "I'", "I’"].iter().any(|start| text.starts_with(start))
}

fn is_plain(line: &str) -> bool {
    line.chars().count() <= LINE
        && line.split(' ').count() >= 4
        && line.ends_with(['.', '!', '?'])
        && is_whole(line)
        && !fitness::is_technical(line)
        && !fitness::needs_context(line)
}

/// Whether it only says what the agent's job is.
fn is_introduction(sentence: &str) -> bool {
    grammar::introduced(sentence)
        .is_some_and(|it| Phrase::of_job(it).is_some() || role::kind_in(it).is_some())
}

/// Whether it lists the agent's services, as the behavior does.
fn is_offer(sentence: &str) -> bool {
    let words = bare_words(sentence);
    words.iter().take(3).any(|it| is_among(it, "help assist also specialize specialized will can"))
}

fn is_note(text: &str) -> bool {
    let label = bare_words(prose::before(text, ": "));
    text.contains(": ") && label.len() <= 3
        || is_among(&label[0], "note important warning tip caution")
}

/// The quotation in `**Be exact**: "I measure twice."`, which shows how the agent speaks.
fn example(block: &Block) -> Option<String> {
    let (label, text) = block.text.split_once(": ").unwrap_or(("", &block.text));
    let is_wrong = |text: &str| {
        text.contains(['❌', '✗'])
            || bare_words(text)
                .iter()
                .any(|word| is_among(word, "not never don't avoid bad instead user wrong"))
    };
    let line = prose::unquoted(text);
    let is_example = line != text && !is_wrong(label) && !is_wrong(&block.lead_in);
    // Accept only habits such as "I measure twice". Most examples report on a made-up task, which
    // would read as a real claim on a card.
    let is_outlook =
        line.strip_prefix("I ").is_some_and(|it| grammar::form(it) == Some(Form::Order));
    Some(fitness::as_sentence(line)).filter(|line| {
        is_example && is_outlook && is_plain(line) && !line.contains(char::is_numeric)
    })
}

/// Whether "You …" tells of the agent's outlook, and not of its title, its tasks or its input.
fn is_characteristic(sentence: &str) -> bool {
    let words = bare_words(sentence);
    let is_outlook = words[0] == "you"
        && words
            .get(1)
            .is_some_and(|verb| is_among(verb, "believe care think treat value see love hate"));
    let is_mechanics = |word: &String| {
        is_among(
            word,
            "user users user's subagent subagents orchestrator prompt agent tool invoked",
        )
    };
    is_outlook && words.len() <= 20 && !words.iter().any(is_mechanics)
}
