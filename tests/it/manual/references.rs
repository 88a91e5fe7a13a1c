//! Every link leads somewhere, and every command that the docs or a message name exists.

use std::collections::HashMap;
use std::path::PathBuf;

use super::{blocks, files_in};
use crate::support::{Sandbox, repository};

fn pages() -> Vec<PathBuf> {
    let others = ["README.md", "CHANGELOG.md", "CONTRIBUTING.md", "conformance/README.md"];
    files_in(&repository("docs"), "md").into_iter().chain(others.map(repository)).collect()
}

fn anchors(page: &str) -> Vec<String> {
    let is_kept = |c: &char| c.is_alphanumeric() || "-_ ".contains(*c);
    let anchor = |heading: &str| {
        heading.trim_start_matches('#').trim().chars().filter(is_kept).collect::<String>()
    };
    page.lines()
        .filter(|line| line.starts_with('#'))
        .map(|it| anchor(it).to_lowercase().replace(' ', "-"))
        .collect()
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let mut broken = Vec::new();
    for page in pages() {
        let text = std::fs::read_to_string(&page).unwrap();
        let prose: String = text.split('`').step_by(2).collect();
        let links = prose.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let file = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_anchor =
                || anchors(&std::fs::read_to_string(&file).unwrap()).iter().any(|it| it == anchor);
            if !file.exists() || !anchor.is_empty() && !has_anchor() {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn every_command_and_flag_in_the_docs_and_the_messages_exists() {
    let (sandbox, mut helps, mut count) = (Sandbox::new(), HashMap::new(), 0);
    let sources = ["src", "crates"].into_iter().flat_map(|it| files_in(&repository(it), "rs"));
    for file in pages().into_iter().chain(sources) {
        let text = std::fs::read_to_string(&file).unwrap();
        let fenced = blocks(&text).filter(|it| it.0 == "sh").flat_map(|it| it.1.lines());
        for line in text.split('`').chain(fenced).filter_map(|it| it.strip_prefix("openagent ")) {
            let words: Vec<&str> =
                line.split([' ', '\n']).take_while(|it| !["#", "|", "--"].contains(it)).collect();
            if !words[0].starts_with(|c: char| c.is_ascii_lowercase()) || words[0] == "speech" {
                continue;
            }
            let is_group = ["keys", "org", "registry", "handshake", "receipt", "delegation"]
                .contains(&words[0]);
            let has_verb = is_group && words.get(1).is_some_and(|it| !it.starts_with('-'));
            let command = words[..1 + usize::from(has_verb)].join(" ");
            let help = helps
                .entry(command)
                .or_insert_with_key(|it| sandbox.run(&format!("{it} --help")).stdout);
            let flags = words.iter().filter(|it| it.starts_with("--"));
            assert!(
                !help.is_empty() && flags.into_iter().all(|it| help.contains(it)),
                "{}: {line}",
                file.display()
            );
            count += 1;
        }
    }
    assert!(count > 100);
}
