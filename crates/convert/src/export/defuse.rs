//! Making a persona's words safe to put into a file that an agent's tool reads.

/// Syntax that an agent's tool would act on before the model reads the text, each with a harmless
/// replacement.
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
pub(crate) fn defused(text: &str) -> String {
    let mut kept = String::new();
    // YAML cannot hold these characters unescaped.
    for c in text.chars().filter(|c| !['\u{feff}', '\u{fffe}', '\u{ffff}'].contains(c)) {
        // Tools substitute `{file:key}`, `${input}` and `{topic}`. A space after `{` prevents that.
        if kept.ends_with('{') && c != ' ' {
            kept.push(' ');
        }
        // Tools read in the file that `@path` names. An e-mail address is safe and stays.
        let starts_path = c == '@' && !kept.ends_with(char::is_alphanumeric);
        kept.push(if starts_path { '＠' } else { c });
    }
    DEFUSED.iter().fold(kept, |text, (active, inert)| text.replace(active, inert))
}
