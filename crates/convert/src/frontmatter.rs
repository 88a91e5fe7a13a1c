//! The `---` block at the top of a Markdown file, which is often not valid YAML.

use serde_json::{Map, Value};

use crate::document::Document;

/// The frontmatter and the body. The frontmatter keeps its opening `---`, so that its line numbers
/// match the file's.
pub(crate) fn split(text: &str) -> Option<(&str, &str)> {
    let mut end = text.len() - text.trim_start().len();
    let mut lines = text[end..].split_inclusive('\n');
    end += lines.next().filter(|line| line.trim_end() == "---")?.len();
    for line in lines {
        if line.trim_end() == "---" {
            return Some((&text[..end], &text[end + line.len()..]));
        }
        end += line.len();
    }
    None
}

/// Reads frontmatter one key at a time. Only one of `keys` starts an entry, so that a
/// `Context: …` line in the middle of a description stays part of it.
pub(crate) fn by_lines(front: &str, keys: &[&str]) -> Value {
    let mut entries: Vec<(&str, String)> = Vec::new();
    for line in front.lines() {
        let is_new = |key: &str| keys.contains(&key) && entries.iter().all(|(k, _)| *k != key);
        if let Some((key, rest)) = line.split_once(':').filter(|(key, _)| is_new(key)) {
            entries.push((key, rest.to_owned()));
        } else if let Some((_, text)) = entries.last_mut() {
            text.extend(["\n", line]);
        }
    }
    let entries = entries.into_iter().map(|(key, text)| (key.to_owned(), entry_value(key, &text)));
    entries.collect::<Map<_, _>>().into()
}

fn entry_value(key: &str, text: &str) -> Value {
    match Document::parse(format!("{key}:{text}\n").as_bytes()) {
        Ok(entry) => entry.value()[key].clone(),
        Err(_) => text.trim().trim_start_matches(['|', '>']).trim_matches(['"', '\'']).into(),
    }
}
