//! What each part of a prompt is about, going by its headings.

use crate::import::markdown::Block;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Section {
    /// Who the agent is, and what it is for.
    Opening,
    Voice,
    Rules,
    Method,
    /// Topics, samples and templates, none of which the agent says or obeys.
    Reference,
    Other,
}

/// Prefixes of the heading words that mark each section. The first match wins.
const CUES: [(Section, &str); 6] = [
    (
        Section::Reference,
        "example sample template scenario checklist knowledge reference deliverable \
        troubleshooting prompts snippet metrics",
    ),
    (Section::Voice, "voice tone vibe communicat personality"),
    (
        Section::Rules,
        "rule principle guideline boundar constraint guardrail behavio trait philosophy \
        values truth directive constitution mindset ethos non-negotiable etiquette conduct",
    ),
    (Section::Reference, "capabilit expertise focus skills topics output format tools"),
    (
        Section::Method,
        "approach practices standards reminder remember responsibilit instructions \
        methodology requirements",
    ),
    (Section::Opening, "identity role purpose mission persona overview goal objective who"),
];

pub(super) fn of(block: &Block) -> Section {
    let mut sections = block.headings.iter().map(|heading| by_heading(heading));
    if sections.clone().any(|section| section == Some(Section::Reference)) {
        return Section::Reference;
    }
    match sections.next_back() {
        None => Section::Opening,
        Some(Some(section)) => section,
        // An unknown subheading takes its parent's section, so a part of "Rules" holds rules. The
        // exception is a part of the opening, such as under "Mission", which holds tasks.
        Some(None) => sections
            .flatten()
            .next_back()
            .filter(|it| *it != Section::Opening)
            .unwrap_or(Section::Other),
    }
}

fn by_heading(heading: &str) -> Option<Section> {
    let words: Vec<&str> = heading.split(|c: char| !c.is_alphanumeric() && c != '-').collect();
    let has =
        |cues: &str| cues.split(' ').any(|cue| words.iter().any(|word| word.starts_with(cue)));
    match CUES.iter().find(|(_, cues)| has(cues)).map(|&(section, _)| section) {
        Some(Section::Voice) if has("identity") => Some(Section::Opening),
        // The style of code is not a voice.
        None if has("style") && !has("code coding") => Some(Section::Voice),
        section => section,
    }
}
