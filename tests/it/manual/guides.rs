//! Follows each guide as a reader would, and compares what the commands print.
//!
//! | Block | The test |
//! |---|---|
//! | `console` | Runs each `$` line. A line of `…` stands for any lines, and `…` ends a line early. |
//! | `diff title="FILE"` | Replaces the `-` line in that file with the `+` line |
//! | Any other with a title | Writes that file |

use super::{blocks, files_in};
use crate::support::{Run, Sandbox, binary, repository};

/// A line without what differs from one reader to the next: keys, tiers, sizes and the home.
fn general(line: &str) -> String {
    const TIERS: [&str; 4] = ["common", "rare", "epic", "legendary"];
    let word = |word: &str| match word.split_once('·') {
        Some((id, _)) if !id.is_empty() => format!("{id}·KEY"),
        _ if word.contains("did:key:") => "DID".to_owned(),
        _ if word.ends_with("KB)") || word.ends_with("MB)") => "SIZE".to_owned(),
        _ if TIERS.contains(&word.trim_end_matches(',').to_lowercase().as_str()) => {
            "TIER".to_owned()
        }
        _ => word.find("/keys/").map_or(word, |at| &word[at..]).to_owned(),
    };
    line.split_whitespace().map(word).collect::<Vec<_>>().join(" ")
}

fn fits(shown: &[&str], printed: &[&str]) -> bool {
    match (shown, printed) {
        ([any, rest @ ..], _) if any.trim() == "…" => {
            (0..=printed.len()).any(|at| fits(rest, &printed[at..]))
        }
        ([line, rest @ ..], [own, others @ ..]) => {
            let (line, own) = (general(line), general(own));
            line.strip_suffix('…').map_or(line == own, |start| own.starts_with(start))
                && fits(rest, others)
        }
        _ => shown.is_empty() && printed.is_empty(),
    }
}

fn run(sandbox: &Sandbox, step: &str) {
    let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
    let script = format!("openagent() {{ \"$0\" \"$@\"; }}\nexec 2>&1\n{command}");
    let run = Run::of(&mut sandbox.inside("sh", ["-c", &script, &binary()]));
    // Only a key that rolls Common gets this note.
    let printed: Vec<&str> =
        run.stdout.lines().filter(|it| !it.contains("does not move")).collect();
    assert!(fits(&shown.lines().collect::<Vec<_>>(), &printed), "$ {command}\n{}", run.stdout);
    run.exits(command.split_once("# exits ").map_or(0, |(_, code)| code.parse().unwrap()));
}

fn follow(page: &str, mut sandbox: Sandbox) {
    sandbox.set("OPENAGENT_OFFLINE", "1");
    sandbox.set("OPENAGENT_PASSPHRASE", "what the reader types");
    sandbox.write(
        "photo.jpg",
        std::fs::read(repository("tests/fixtures/portraits/person.jpg")).unwrap(),
    );
    for folder in ["docs", "examples"] {
        std::os::unix::fs::symlink(repository(folder), sandbox.path(folder)).unwrap();
    }
    let (page, mut steps) = (std::fs::read_to_string(repository(page)).unwrap(), 0);
    for (kind, text) in blocks(&page) {
        let line = |mark| text.lines().find_map(|it| it.strip_prefix(mark)).unwrap();
        match kind.split_once(" title=").map(|(kind, file)| (kind, file.trim_matches('"'))) {
            Some(("diff", file)) => sandbox.edit(file, line('-'), line('+')),
            Some((_, file)) => sandbox.write(file, text),
            None if kind == "console" => {
                steps +=
                    format!("\n{text}").split("\n$ ").skip(1).map(|it| run(&sandbox, it)).count();
            }
            None => {}
        }
    }
    assert!(steps > 0);
}

#[test]
fn your_first_card() {
    follow("docs/guides/first-card.md", Sandbox::new());
}

#[test]
fn a_team_on_github_pages() {
    follow("docs/guides/team.md", Sandbox::new());
}

#[test]
fn checking_what_you_were_sent() {
    follow("docs/guides/checking.md", Sandbox::new());
}

#[test]
fn keys_backups_and_leaks() {
    let sandbox = Sandbox::new();
    sandbox.write("sam.pub", crate::trust::backups::age_identity(&sandbox, "sam"));
    follow("docs/guides/keys.md", sandbox);
}

#[test]
#[ignore = "needs espeak-ng and ffmpeg"]
fn a_talking_card() {
    follow("docs/guides/talking-card.md", Sandbox::new());
}

/// `cargo test` runs the examples, so the guide's code works if it is theirs.
#[test]
fn using_the_library() {
    let read = |path| std::fs::read_to_string(path).unwrap();
    let programs: String = files_in(&repository("examples"), "rs").into_iter().map(read).collect();
    let guide = read(repository("docs/guides/library.md"));
    let code: Vec<&str> =
        blocks(&guide).filter(|it| it.0 == "rust").flat_map(|it| it.1.lines()).collect();
    assert!(code.len() > 10);
    for line in code {
        assert!(programs.contains(line.trim()), "{line}");
    }
}
