//! Finding the sentence that says what an agent does.

use super::fitness::{self, as_sentence, is_whole};
use super::grammar::{self, Form, as_habit, form};
use super::lexicon::{self, bare, bare_words, is_among, is_determiner};
use super::role::{self, Phrase};
use crate::words::capitalise;
use crate::words::clause;
use crate::words::prose::{self, LINE, strip_prefix};

/// The phrases that introduce a speciality after a title, and the verb phrase that replaces them.
const SPECIALITIES: [(&str, &str); 3] = [
    (
        "specializing in |specialized in |skilled in |skilled at |expert in |with expertise in \
         |with deep expertise in |with deep knowledge of |with comprehensive knowledge of |in |for ",
        "Specializes in",
    ),
    ("specialising in |specialised in ", "Specialises in"),
    ("focused on |focusing on |dedicated to |responsible for |tasked with ", "Focuses on"),
];

/// Whether a sentence tells another agent when to delegate.
pub(super) fn is_routing(sentence: &str) -> bool {
    let starts = "use |must be used|should be used|this agent should|invoke|trigger|proactively use\
        |delegate here|delegates here|call this|activate|run after|run before|pairs with|ideal for\
        |perfect for|requires |not for|do not use|called by";
    starts.split('|').any(|start| strip_prefix(sentence, start).is_some())
}

/// When to delegate, from "Use this agent when …".
fn occasion(sentence: &str) -> Option<&str> {
    let leads = ["Use this agent ", "Use this subagent ", "Use proactively ", "Use "];
    let rest = leads.iter().find_map(|lead| strip_prefix(sentence, lead))?;
    let rest = strip_prefix(rest, "proactively ").unwrap_or(rest);
    is_among(prose::before(rest, " "), "when whenever to for after before").then_some(rest)
}

/// "Use this agent when you need to check a log" as "Checks a log".
pub(super) fn from_occasion(sentence: &str) -> Option<String> {
    let occasion = prose::before(occasion(sentence)?, ", or when ");
    let after = |leads: &str| leads.split('|').find_map(|lead| occasion.strip_prefix(lead));
    let habit = match after(
        "when you need to |when you want to |when the user wants to |when the user needs to |to ",
    ) {
        Some(order) => as_habit(order, |word| lexicon::is_verb(word).then(|| word.to_owned())),
        None => as_habit(after("when |for ")?, lexicon::verb_of_gerund),
    };
    finished(&habit?)
}

/// The last resort for a behavior: "Use this agent when X" becomes "Is called in when X".
pub(super) fn called_in(sentence: &str) -> Option<String> {
    let occasion = occasion(sentence)?.replacen("when you need to ", "to ", 1);
    finished(&format!("Is called in {occasion}"))
}

/// Turns "Knots, splices, whippings" into "Specializes in knots, splices and whippings".
/// `as_in_prose` chooses the case of the first word.
pub(super) fn from_topics(text: &str, as_in_prose: impl Fn(&str) -> String) -> Option<String> {
    let (first, rest) = text.split_once(' ')?;
    let words = bare_words(text);
    let is_list = text.matches(", ").count() >= 2
        && !is_determiner(&words[0])
        && !words
            .iter()
            .any(|word| is_among(word, "is are you i who that mode") || lexicon::is_job(word));
    let rest = clause::closed_list(rest.trim_end_matches('.'));
    finished(&format!("Specializes in {} {rest}", as_in_prose(first))).filter(|_| is_list)
}

fn finished(said: &str) -> Option<String> {
    prose::line(&as_sentence(said), LINE)
        .filter(|line| is_whole(line) && !line.contains("the following") && !line.ends_with('…'))
}

/// The sentence as a statement of what the agent called `name` does, if it is one.
pub(super) fn statement(sentence: &str, name: &str) -> Option<String> {
    let sentence = fitness::calmed(sentence);
    let sentence =
        strip_prefix(&sentence, &format!("Ask {name} to ")).map_or(sentence.clone(), capitalise);
    let said = match form(&sentence) {
        _ if grammar::introduced(&sentence).is_some() => described(&sentence),
        Some(Form::Habit) => Some(sentence.clone()),
        // "Master pilot specializing in …" only looks like an order.
        Some(Form::Order) => described(&sentence)
            .or_else(|| role::title_in(&sentence).is_none().then(|| from_order(&sentence))),
        None => grammar::as_order(&sentence)
            .map(|order| from_order(&order))
            .or_else(|| with_subject(&sentence, name))
            .or_else(|| described(&sentence))
            .or_else(|| after_label(&sentence)),
    }?;
    finished(&said).filter(|_| !sentence.ends_with(':'))
}

fn from_order(order: &str) -> String {
    let verb = |word: &str| lexicon::is_verb(word).then(|| word.to_owned());
    as_habit(order, verb).unwrap_or_else(|| order.to_owned())
}

/// "This agent reads …", "You excel at …", or a sentence about the agent by name.
fn with_subject(sentence: &str, name: &str) -> Option<String> {
    let (raw, words): (Vec<&str>, _) = (sentence.split(' ').collect(), bare_words(sentence));
    let verb_at = (1..words.len().min(7)).find(|&at| {
        raw[at].starts_with(char::is_lowercase) && form(&raw[at..].join(" ")) == Some(Form::Habit)
    });
    let is_agent = |at: usize| {
        let subject = raw[..at].join(" ");
        is_among(&subject, "It He She")
            || subject.eq_ignore_ascii_case(name)
            || lexicon::is_job(&words[at - 1])
                && !raw[at - 1].ends_with([',', ':'])
                && !words[..at].iter().any(|word| lexicon::is_link(word))
    };
    if let Some(at) = verb_at.filter(|&at| is_agent(at)) {
        return Some(raw[at..].join(" "));
    }
    if let Some(skill) = ["You excel at ", "You excel in ", "You specialize in "]
        .iter()
        .find_map(|lead| sentence.strip_prefix(lead))
    {
        return (!grammar::addresses_reader(skill)).then(|| format!("Specializes in {skill}"));
    }
    if let Some(order) = sentence.strip_prefix("I ").filter(|rest| form(rest) == Some(Form::Order))
    {
        return Some(from_order(&capitalise(order)));
    }
    let predicate = strip_prefix(sentence, name)?.strip_prefix(" is ")?;
    described(predicate).or_else(|| Some(sentence.to_owned()))
}

/// What "a pilot who knows the reef" or "Pilot specializing in reefs" says beyond the title.
fn described(sentence: &str) -> Option<String> {
    let subject = role::subject(sentence)?;
    let advice = || {
        let (kind, topic) = subject.split_once(" for ").or_else(|| subject.split_once(" on "))?;
        let is_advice =
            is_among(bare_words(kind).last()?, "guidance advice support assistance help");
        let kind = kind.strip_prefix("Expert ").filter(|_| is_advice)?;
        let link =
            if kind.ends_with("guidance") || kind.ends_with("advice") { "on" } else { "with" };
        Some(format!("Gives expert {kind} {link} {topic}"))
    };
    let Some(Phrase { rest, .. }) = Phrase::of_job(subject) else { return advice() };
    if grammar::addresses_reader(rest) {
        return None;
    }
    let (first, after) = rest.split_once(' ')?;
    let speciality = SPECIALITIES.iter().find_map(|(leads, verb)| {
        let topic = leads.split('|').find_map(|lead| rest.strip_prefix(lead))?;
        let is_place = is_among(first, "in for") && is_determiner(prose::before(topic, " "));
        let verb = if first == "for" && names_people(topic) { "Works with" } else { verb };
        (!is_place).then(|| format!("{verb} {topic}"))
    });
    // A later clause is more specific, as in "a pilot for the estuary who knows each shoal".
    let later =
        rest.split_once(" who ").and_then(|(_, clause)| relative_clause(clause)).or_else(|| {
            let leads = [" specializing in ", " specialising in ", ", with deep expertise in "];
            let (_, topic) = leads.iter().find_map(|lead| rest.split_once(lead))?;
            Some(format!("Specializes in {topic}"))
        });
    let purpose =
        ["designed to ", "built to ", "to "].iter().find_map(|lead| rest.strip_prefix(lead));
    let purpose = purpose.filter(|order| form(order) == Some(Form::Order));
    match first {
        "that" | "who" | "which" => relative_clause(after),
        _ if later.is_some() => later,
        _ if speciality.is_some() => speciality,
        "covering" => Some(format!("Covers {after}")),
        _ if purpose.is_some() => purpose.map(|order| from_order(&capitalise(order))),
        _ if is_among(&bare(first), "using following working") => None,
        _ => as_habit(rest, lexicon::verb_of_gerund),
    }
}

/// The clause after "who", if it starts with a verb such as "knows". Only a verb can follow "who",
/// so the word need not be in our lexicon.
fn relative_clause(clause: &str) -> Option<String> {
    let words = bare_words(clause);
    let verb = words.iter().find(|word| !word.ends_with("ly") && !lexicon::is_adverb(word))?;
    let is_habit = verb.ends_with('s') && !verb.ends_with("'s") && !is_among(verb, "is was has");
    is_habit.then(|| clause.to_owned())
}

/// Whether a text starts with people, as "young sailors and their crews" does.
fn names_people(text: &str) -> bool {
    let words = bare_words(text);
    let phrase = words
        .iter()
        .take_while(|word| *word == "and" || !word.is_empty() && !lexicon::is_link(word));
    let people =
        "team user beginner student customer professional executive developer engineer founder";
    phrase
        .take(4)
        .last()
        .into_iter()
        .chain(text.split_once(' ').filter(|it| it.0.ends_with(',')).and(words.first()))
        .any(|noun| noun.strip_suffix('s').is_some_and(|noun| is_among(noun, people)))
}

/// "The lead: Plans the work" and "Sail maker: jibs and spinnakers".
fn after_label(sentence: &str) -> Option<String> {
    let mut parts = [": ", " — ", " – ", " - "].iter().filter_map(|mark| sentence.split_once(mark));
    let (label, rest) = parts.find(|(label, _)| label.split(' ').count() <= 6)?;
    match form(rest) {
        Some(Form::Habit) if !prose::before(rest, " ").ends_with(',') => Some(rest.to_owned()),
        Some(Form::Order) if grammar::is_surely_order(rest) => Some(from_order(&capitalise(rest))),
        _ => role::whole_title(label).filter(|_| rest.contains(", ")).map(|_| {
            let list = clause::closed_list(rest.trim_end_matches('.'));
            format!("Specializes in {list}")
        }),
    }
}
