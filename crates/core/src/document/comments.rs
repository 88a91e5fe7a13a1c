//! Comment lines that this tool maintains in a user's file, recognised by their prefix.

use super::lines::Lines;
use super::{Document, Entry, Kind};

impl Document {
    /// Replaces the comments that start with `mark`: `heading` goes on top, and `note` above each
    /// of the dotted `paths`. `None` if the file cannot hold the comments, as with JSON.
    pub fn with_comments(
        &self,
        mark: &str,
        heading: &[String],
        (paths, note): (&[String], &str),
    ) -> Option<Self> {
        if self.text.trim_start().starts_with('{') {
            return None;
        }
        let newline = if self.text.contains("\r\n") { "\r\n" } else { "\n" };
        let lines = self.text.split_inclusive('\n');
        let mut text: String = lines.filter(|line| !line.trim_start().starts_with(mark)).collect();
        let bare = Self::parse(text.as_bytes()).ok()?;
        let mut keys: Vec<usize> =
            paths.iter().filter_map(|path| Some(bare.block_entry(path)?.key_span.start)).collect();
        keys.sort_unstable();
        keys.dedup();
        for &key in keys.iter().rev() {
            let indent = Lines::of(&bare.text).line_before(key);
            if indent.trim().is_empty() {
                text.insert_str(key, &format!("{mark} {note}{newline}{indent}"));
            }
        }
        let heading: String =
            heading.iter().map(|line| format!("{mark} {line}{newline}")).collect();
        // Check that no value changed: a line in the user's block text may look like our comment.
        let commented = Self::parse(&self.encoding.encode(&(heading + &text))).ok();
        commented.filter(|commented| commented.value == self.value)
    }

    /// The entry at a dotted path, if each mapping on the way is written one key to a line.
    fn block_entry(&self, path: &str) -> Option<&Entry> {
        let (mut node, mut found) = (&self.root, None);
        for key in path.split('.') {
            let Kind::Map { flow: false, entries } = &node.kind else { return None };
            let entry = entries.iter().find(|entry| entry.key == key)?;
            (node, found) = (&entry.value, Some(entry));
        }
        found
    }
}
