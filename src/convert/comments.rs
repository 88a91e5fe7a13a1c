//! The `# import:` comments that mark what was defaulted or left out.

use crate::system::encoding;
use crate::{Persona, Result};

pub(super) const MARK: &str = "# import:";

/// The persona's file with our comments replaced: `heading` on top, and one above each default.
pub(super) fn annotate(
    persona: Persona,
    heading: &[String],
    defaulted: &[String],
) -> Result<Persona> {
    let (text, encoding) = encoding::decode(&persona.to_bytes())?;
    if text.trim_start().starts_with('{') {
        return Ok(persona);
    }
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let mut out: String = heading.iter().map(|line| format!("{MARK} {line}{newline}")).collect();
    let mut parents: Vec<(usize, &str)> = Vec::new();
    for line in text.split_inclusive('\n').filter(|line| !line.trim_start().starts_with(MARK)) {
        let content = line.trim_start_matches(' ');
        if let Some((key, _)) = content.split_once(':').filter(|_| !content.starts_with(['#', '-']))
        {
            let indent = line.len() - content.len();
            parents.retain(|&(outer, _)| outer < indent);
            parents.push((indent, key));
            let is_here = |path: &String| path.split('.').eq(parents.iter().map(|(_, key)| *key));
            if defaulted.iter().any(is_here) {
                let comment = "a default, since the source has none";
                out.push_str(&format!("{:indent$}{MARK} {comment}{newline}", ""));
            }
        }
        out.push_str(line);
    }
    // A block of text that the user wrote may hold lines that only look like keys or comments.
    let annotated = Persona::parse(encoding.encode(&out)).ok();
    Ok(annotated.filter(|annotated| annotated.value() == persona.value()).unwrap_or(persona))
}
