//! Making a persona's words safe to put into a file that an agent's tool reads.

/// What a tool would act on before its model reads the text, and what is written in its place.
const DEFUSED: [(&str, &str); 8] = [
    // A comment could hide text, or close the block that `apply` writes.
    ("<!--", "<\\!--"),
    ("-->", "--\\>"),
    // Claude Code and Gemini CLI run these as commands.
    ("!`", "! `"),
    ("```!", "``` !"),
    ("!{", "! {"),
    // VS Code attaches the file that a link or `#file:` names.
    ("](", "] ("),
    ("]:", "] :"),
    ("#file:", "#file :"),
];

/// The text with nothing that makes a tool read a file, fill in a value or run a command.
pub(in crate::convert) fn defused(text: &str) -> String {
    let mut kept = String::new();
    // YAML has no way to hold these raw.
    for c in text.chars().filter(|c| !['\u{feff}', '\u{fffe}', '\u{ffff}'].contains(c)) {
        // `{file:key}`, `${input}` and `{topic}` are filled in.
        if kept.ends_with('{') && c != ' ' {
            kept.push(' ');
        }
        // `@path` is read in, and an e-mail address is not.
        let starts_path = c == '@' && !kept.ends_with(char::is_alphanumeric);
        kept.push(if starts_path { '＠' } else { c });
    }
    DEFUSED.iter().fold(kept, |text, (active, inert)| text.replace(active, inert))
}
