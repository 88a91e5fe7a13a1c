//! Finding the lines that say how an agent writes and acts.

use super::fitness::{self, as_sentence, is_whole};
use super::grammar::{self, Form, form};
use super::lexicon::{self, bare_words, is_among, is_determiner, is_link};
use super::sections::Section;
use crate::import::markdown::{Block, Kind};
use crate::words::capitalise;
use crate::words::prose;

pub(super) const MOST_RULES: usize = 5;
/// Once this many rules are found, only lines that score `SURE` are added.
const ENOUGH_RULES: usize = 3;
const LONGEST_RULE: usize = 120;
/// The `merit` scores at which a line is probably a rule, and surely a rule.
const LIKELY: i32 = 2;
const SURE: i32 = 6;

/// The best rules in a prompt, in the prompt's order. None repeats `behavior`.
pub(super) fn find(blocks: &[(Section, Block)], behavior: &str) -> Vec<String> {
    let lists = blocks.chunk_by(|a, b| a.1.list.is_some() && a.1.list == b.1.list);
    let lists = lists.filter(|list| list[0].0 != Section::Reference);
    let lines = lists.flat_map(|list| {
        let (section, first) = &list[0];
        // The author already chose a short list under a plain "Rules" heading, so give it a bonus.
        let is_chosen = first.kind == Kind::Item
            && list.len() <= MOST_RULES
            && matches!(&*first.headings, [only] if is_among(only, "rules style tone"));
        let (section, bonus) = (*section, if is_chosen { SURE - LIKELY } else { 0 });
        in_list(list, section)
            .into_iter()
            .map(move |(form, rule)| (merit(&rule, section) + bonus, form, rule))
    });
    let mut lines: Vec<_> = lines.enumerate().filter(|(_, line)| line.0 >= LIKELY).collect();
    lines.sort_by_key(|(_, line)| -line.0);
    let mut found: Vec<(usize, Form, String)> = Vec::new();
    for (at, (merit, form, rule)) in lines {
        if found.len() >= if merit >= SURE { MOST_RULES } else { ENOUGH_RULES } {
            break;
        }
        let is_new = found
            .iter()
            .all(|(_, known_form, known)| *known_form == form && !fitness::overlaps(known, &rule));
        if is_new && !fitness::overlaps(&rule, behavior) {
            found.push((at, form, rule));
        }
    }
    found.sort_by_key(|(at, ..)| *at);
    found.into_iter().map(|(.., rule)| rule).collect()
}

/// Scores how likely an order is to be about conduct, and not a task, a step or a coding detail.
fn merit(rule: &str, section: Section) -> i32 {
    let words = bare_words(rule);
    let verb = words.iter().find(|word| !lexicon::is_adverb(word)).cloned().unwrap_or_default();
    let verb =
        lexicon::verb_of_third_person(&verb).filter(|_| !lexicon::is_verb(&verb)).unwrap_or(verb);
    let has = |wanted: &str| words[1..].iter().any(|word| is_among(word, wanted));
    let is_jargon = |word: &&str| {
        word.contains(['/', '(', '%', '"', '“', '+', '&'])
            || word.trim_end_matches('.').contains('.')
            || word.chars().skip(1).any(char::is_uppercase)
    };
    let jargon = rule.split(' ').filter(is_jargon).count().min(3);
    let cues = [
        (section == Section::Voice, 4),
        (section == Section::Rules, 3),
        (matches!(section, Section::Method | Section::Opening), 1),
        (is_standing(rule), 2),
        (lexicon::is_conduct(&verb), 1),
        (has("not never before over rather instead unless without only first"), 1),
        (lexicon::is_task(&verb) && !is_standing(rule), -2),
        (verb == "begin", -2),
        // These speak of the machinery around the agent.
        (
            has("subagent subagents orchestrator parent phase checkpoint handoff step steps mode"),
            -3,
        ),
        (words.len() < 4 && !rule.starts_with("Be "), -2),
        (words.len() < 5, -1),
    ];
    let merit: i32 = cues.iter().filter(|(holds, _)| *holds).map(|(_, worth)| worth).sum();
    // Cap short lines: "Be precise." is a rule, but seldom the most informative.
    (merit - jargon as i32).min(if words.len() < 4 { LIKELY + 1 } else { i32::MAX })
}

/// The rules in one list, or in one paragraph.
fn in_list(list: &[(Section, Block)], section: Section) -> Vec<(Form, String)> {
    let blocks = list.iter().map(|(_, block)| block);
    let blocks: Vec<&Block> =
        blocks.filter(|it| it.kind != Kind::Quotation && !it.is_nested).collect();
    let Some(first) = blocks.first() else { return Vec::new() };
    let lead_in = bare_words(&first.lead_in);
    let heading = bare_words(first.headings.last().map_or("", String::as_str));
    if lead_in.iter().any(|word| is_among(word, "if example examples") || is_case(word, &lead_in)) {
        return Vec::new();
    }
    let mut rules: Vec<(Form, String)> = match first.kind {
        Kind::Item => blocks.iter().filter_map(|block| in_item(block)).collect(),
        _ if first.bold_opening.is_some() => in_item(first).into_iter().collect(),
        _ => prose::sentences(&first.text).into_iter().filter_map(rule).collect(),
    };
    // If most lines of a list are topics, a line that looks like an order is a topic too.
    let is_of_orders = 2 * rules.len() >= blocks.len();
    let negations =
        "not never don't don'ts avoid forbidden prohibited anti-patterns pitfalls mistakes cannot";
    let is_inverted = first.kind == Kind::Item
        && lead_in.iter().chain(&heading).any(|word| is_among(word, negations));
    rules.retain(|(form, rule)| match section {
        // Under "Never:", "Delete the log" means its opposite.
        _ if is_inverted => is_prohibition(rule),
        _ if is_standing(rule) => true,
        Section::Voice | Section::Rules => is_of_orders,
        Section::Method => is_of_orders && first.kind == Kind::Item,
        Section::Opening => *form == Form::Order && is_of_orders && grammar::is_surely_order(rule),
        _ => false,
    });
    rules
}

/// "When the tide turns:" limits its list to one case, which "When invoked:" does not.
fn is_case(word: &str, lead_in: &[String]) -> bool {
    is_among(word, "when for") && word == lead_in[0] && lead_in.len() > 2
}

fn is_prohibition(rule: &str) -> bool {
    ["Never ", "Do not ", "Don't ", "Don’t ", "Avoid "].iter().any(|start| rule.starts_with(start))
}

/// Whether a rule applies at all times, as "Never …" and "Always …" do, under any heading.
fn is_standing(rule: &str) -> bool {
    is_prohibition(rule)
        || ["Always ", "Prefer ", "Be "].iter().any(|start| rule.starts_with(start))
}

/// The rule in a list item. In "**Label**: text", the rule may be the label or the text.
fn in_item(block: &Block) -> Option<(Form, String)> {
    // A cross marks what not to do.
    if block.text.starts_with(['❌', '✗', '✘', '🚫', '⛔']) {
        return rule(prose::sentences(&block.text).first()?).filter(|(_, it)| is_prohibition(it));
    }
    let first = |text: &str| rule(prose::sentences(text).first()?);
    let labelled = block.bold_opening.as_deref().and_then(|label| {
        let rest = block.text.strip_prefix(label)?;
        let text = rest.trim_start_matches([':', ' ', '-', '–', '—']);
        (label.ends_with([':', '.']) || rest.len() > text.len() + 1).then_some((label, text))
    });
    match labelled {
        Some((label, _)) if label.ends_with('.') => rule(label),
        Some((label, _))
            if bare_words(label)
                .iter()
                .any(|word| is_among(word, "bad wrong don't avoid never not if when")) =>
        {
            rule(label.trim_end_matches(':')).filter(|(_, it)| is_prohibition(it))
        }
        Some((label, text)) => first(text).or_else(|| {
            rule(&in_lower_case(label.trim_end_matches(':')))
                .filter(|(_, it)| grammar::is_surely_order(it))
        }),
        None => first(&block.text),
    }
}

/// A label in title case, as a sentence would have it.
fn in_lower_case(label: &str) -> String {
    let words: Vec<&str> = label.split(' ').collect();
    let is_small = |word: &&str| is_link(word) || is_determiner(word);
    let is_capitalised = |word: &&&str| word.starts_with(char::is_uppercase);
    // With only two capitalised words, the second may be a name: "Prefer Rust".
    if words.iter().any(|word| word.starts_with(char::is_lowercase) && !is_small(word))
        || words.iter().filter(is_capitalised).count() < 3 && words[0] != "Be"
    {
        return label.to_owned();
    }
    let lower = |word: &&str| match word.chars().skip(1).any(char::is_uppercase) {
        true => (*word).to_owned(),
        false => word.to_lowercase(),
    };
    words.iter().map(lower).collect::<Vec<_>>().join(" ")
}

/// The sentence as a rule, if it is an instruction that stands alone.
pub(super) fn rule(sentence: &str) -> Option<(Form, String)> {
    let calm = fitness::calmed(Some(sentence).filter(|it| it.len() < 4 * LONGEST_RULE)?);
    let text = grammar::as_order(&calm).unwrap_or_else(|| capitalise(&in_lower_case(&calm)));
    let form = form(&text).or_else(|| grammar::is_unlisted_order(&text).then_some(Form::Order));
    let form = form.filter(|_| grammar::introduced(&text).is_none())?;
    let length = text.split(' ').count();
    let rule = as_sentence(&text);
    let least = if rule.starts_with("Be ") {
        2
    } else if grammar::is_surely_order(&text) {
        3
    } else {
        4
    };
    let is_fit = length >= least
        && rule.chars().count() <= LONGEST_RULE
        && !rule.ends_with(['?', '!'])
        && !(rule.starts_with("Do not ") && length < 4)
        && !rule.contains(": ")
        && is_whole(&rule)
        && !fitness::is_technical(&rule)
        && !fitness::needs_context(&text);
    is_fit.then_some((form, rule))
}

/// A line that its author gave as a rule, in whatever form and language.
pub(crate) fn stated_rule(text: &str) -> Option<String> {
    let is_fit = is_whole(text) && grammar::introduced(text).is_none() && !text.ends_with(':');
    prose::line(text, prose::LINE).filter(|rule| is_fit && !rule.ends_with('…'))
}
