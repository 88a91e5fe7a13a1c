//! Markdown as plain text, in blocks.

use std::rc::Rc;

use pulldown_cmark::{Event, HeadingLevel, Parser, Tag, TagEnd, TextMergeStream};

use crate::text::one_line;
use crate::words::prose;

/// A prompt without its code, tables and comments.
pub(super) struct Prose {
    /// The heading with which it starts.
    pub(super) title: Option<String>,
    pub(super) blocks: Vec<Block>,
}

/// A paragraph, list item or quotation.
pub(super) struct Block {
    /// The headings that it stands under, in lower case, the nearest last.
    pub(super) headings: Rc<[String]>,
    pub(super) kind: Kind,
    /// On one line, without markup.
    pub(super) text: String,
    /// The bold words with which it starts.
    pub(super) bold_opening: Option<String>,
    /// A number that the items of one list share.
    pub(super) list: Option<usize>,
    /// Whether the block is in a nested list.
    pub(super) is_nested: bool,
    /// The words that introduce its list or quotation, such as "Never:", in lower case.
    pub(super) lead_in: Rc<str>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Paragraph,
    Item,
    Quotation,
}

pub(super) fn read(markdown: &str) -> Prose {
    let markdown = tidy(prose::opening(markdown));
    let mut reader = Reader::default();
    for event in TextMergeStream::new(Parser::new(&markdown)) {
        reader.read(&event);
    }
    Prose { title: reader.title, blocks: reader.blocks }
}

/// Rewrites a prompt so that a Markdown parser finds its prose. Prompt authors write for a model:
/// they indent prose, wrap it in tags such as `<role>`, and put `---` right under it. Markdown
/// would read that prose as code, HTML or a heading.
fn tidy(markdown: &str) -> String {
    let mut list_indent = None;
    let tidy_line = |whole: &str| {
        let (line, indent) = (whole.trim(), whole.len() - whole.trim_start().len());
        let line = line.strip_prefix("• ").map_or(line.to_owned(), |item| format!("- {item}"));
        let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
        if ["- ", "* ", "+ ", ". ", ") "].iter().any(|mark| after_number.starts_with(mark)) {
            let outer = list_indent.map_or(indent, |outer: usize| outer.min(indent));
            list_indent = Some(outer);
            return if indent > outer { format!("    {line}") } else { line };
        }
        list_indent = list_indent.filter(|&outer| line.is_empty() || indent > outer);
        let tag = line.strip_prefix('<').and_then(|rest| rest.strip_suffix('>'));
        match tag.filter(|tag| tag.chars().all(|c| c.is_alphanumeric() || "/_-".contains(c))) {
            Some(tag) if tag.starts_with('/') => "***".to_owned(),
            Some(tag) => format!("###### {tag}"),
            None if line == "---" => "***".to_owned(),
            // Authors also nest code blocks. Drop the language, so that any fence can close one.
            None if line.starts_with("```") && line.matches('`').count() == 3 => "```".to_owned(),
            None if line.starts_with(['|', '<']) && !line.starts_with("<!--") => String::new(),
            None if line.starts_with("**") && (line.contains("**:") || line.contains(":**")) => {
                format!("\n{line}")
            }
            None => line,
        }
    };
    markdown.lines().map(tidy_line).collect::<Vec<_>>().join("\n")
}

#[derive(Default)]
struct Reader {
    title: Option<String>,
    blocks: Vec<Block>,
    levels: Vec<HeadingLevel>,
    headings: Rc<[String]>,
    /// The items and quotations that are open, the innermost last.
    containers: Vec<Kind>,
    lists: usize,
    lead_in: Rc<str>,
    text: String,
    starts_bold: bool,
    bold_opening: Option<String>,
}

impl Reader {
    fn read(&mut self, event: &Event<'_>) {
        match event {
            Event::Start(Tag::List(_)) if self.containers.is_empty() => self.lists += 1,
            Event::Start(Tag::Item) => self.open(Kind::Item),
            Event::Start(Tag::BlockQuote(_)) => self.open(Kind::Quotation),
            Event::End(TagEnd::Item | TagEnd::BlockQuote(_)) => {
                self.end_block();
                self.containers.pop();
            }
            Event::Start(Tag::Paragraph | Tag::Heading { .. } | Tag::CodeBlock(_))
            | Event::End(TagEnd::Paragraph) => self.end_block(),
            Event::End(TagEnd::Heading(level)) => self.end_heading(*level),
            Event::End(TagEnd::CodeBlock) => self.text.clear(),
            // What follows a horizontal rule is a footer, and not part of the section.
            Event::Rule => {
                self.end_block();
                if !self.levels.is_empty() {
                    (self.levels, self.headings) = (vec![HeadingLevel::H6], [String::new()].into());
                }
            }
            Event::Start(Tag::Strong) if self.text.is_empty() => self.starts_bold = true,
            Event::End(TagEnd::Strong) if self.starts_bold && self.bold_opening.is_none() => {
                self.bold_opening = Some(one_line(&self.text));
            }
            event => push_words(&mut self.text, event),
        }
    }

    fn open(&mut self, container: Kind) {
        self.end_block();
        self.containers.push(container);
    }

    fn end_heading(&mut self, level: HeadingLevel) {
        let text: String = one_line(&self.text).chars().take(120).collect();
        (self.text, self.starts_bold, self.bold_opening) = (String::new(), false, None);
        self.lead_in = Rc::default();
        let is_section = ["rules", "voice"].contains(&text.to_lowercase().as_str());
        if level == HeadingLevel::H1
            && self.title.is_none()
            && self.levels.is_empty()
            && !is_section
        {
            self.title = Some(text);
        } else if self.containers.is_empty() {
            self.levels.retain(|outer| *outer < level);
            let outer = self.headings[..self.levels.len()].iter().cloned();
            self.headings = outer.chain([text.to_lowercase()]).collect();
            self.levels.push(level);
        }
    }

    fn end_block(&mut self) {
        let (text, bold_opening) = (one_line(&self.text), self.bold_opening.take());
        (self.text, self.starts_bold) = (String::new(), false);
        if !text.contains(char::is_alphanumeric) {
            return;
        }
        let kind = self.containers.first().copied().unwrap_or(Kind::Paragraph);
        let mut lead_in = self.lead_in.clone();
        if kind == Kind::Paragraph {
            let is_lead_in = text.ends_with(':') || bold_opening.as_ref() == Some(&text);
            let last = is_lead_in.then(|| prose::sentences(&text).pop()).flatten();
            (self.lead_in, lead_in) =
                (last.unwrap_or_default().to_lowercase().into(), Rc::default());
        }
        self.blocks.push(Block {
            headings: self.headings.clone(),
            kind,
            text,
            bold_opening,
            list: (kind == Kind::Item).then_some(self.lists),
            is_nested: self.containers.len() > 1,
            lead_in,
        });
    }
}

/// The text on one line, without emphasis, code marks or the targets of links.
pub(super) fn plain(markdown: &str) -> String {
    // Put a dummy word first, so that a leading `#` or `1.` cannot start a heading or a list.
    const WORD: &str = "x";
    let (line, mut text) =
        (format!("{WORD} {}", one_line(prose::opening(markdown))), String::new());
    TextMergeStream::new(Parser::new(&line)).for_each(|event| push_words(&mut text, &event));
    one_line(text.strip_prefix(WORD).unwrap_or(&text))
}

fn push_words(text: &mut String, event: &Event<'_>) {
    match event {
        // Markdown leaves these marks standing in `**Label:**text`, which its author meant as bold.
        Event::Text(words) => text.push_str(&prose::unpasted(words).replace("**", "")),
        Event::Code(code) => text.push_str(code),
        Event::SoftBreak | Event::HardBreak => text.push(' '),
        // Drop only common HTML tags, since `Vec<String>` also parses as a tag.
        Event::InlineHtml(tag) => {
            text.push_str(match prose::before(tag.trim_matches(['<', '/', '>']), " ") {
                "a" | "b" | "code" | "em" | "i" | "span" | "strong" | "u" => "",
                "br" | "div" | "li" | "p" | "ul" => " ",
                _ if tag.starts_with("<!--") => "",
                _ => tag,
            });
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_go_and_words_stay() {
        for (markdown, text) in [
            ("_Call_ `get_tide`, **then** [this](http://a/b).", "Call get_tide, then this."),
            ("<b>Reads</b>&nbsp;a Vec<String><br/>fast", "Reads a Vec<String> fast"),
            ("1. Reads `*.md` and `__init__.py`", "1. Reads *.md and __init__.py"),
            ("**役割：**航海士", "役割：航海士"),
        ] {
            assert_eq!(plain(markdown), text);
        }
    }

    #[test]
    fn a_nested_code_block_does_not_hide_what_follows() {
        let found = read("```md\nA sample\n```sh\n```\n```\nBe brief.").blocks;
        assert_eq!(found.into_iter().map(|block| block.text).collect::<Vec<_>>(), ["Be brief."]);
    }

    #[test]
    fn prose_is_read_however_a_prompt_sets_it_out() {
        let prompt = "<role>\n    You steer.\n</role>\nYou rest.\n---\n• Wake.\n\n| a | b |";
        let texts: Vec<_> = read(prompt).blocks.into_iter().map(|block| block.text).collect();
        assert_eq!(texts, ["You steer.", "You rest.", "Wake."]);
    }
}
