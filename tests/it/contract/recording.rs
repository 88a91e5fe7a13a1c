//! Compares the exit code and the JSON of each command with a recording.
//!
//! To add a recording, run its test with `OPENAGENT_TEST_BINARY` set to the released binary.
//! One that exists is never written again.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::expand;
use crate::support::{Run, Sandbox, repository};

/// Keys whose text is one of a few words, on which scripts branch.
const CHOICES: [&str; 7] =
    [".status", ".kind", ".format", ".to", ".source", ".provider", ".checks[].id"];

/// The commands whose result was changed on purpose, each with its exit code now. `CHANGELOG.md`
/// gives the reason and the upgrade step.
const CHANGED: [(&str, i32); 8] = [
    ("receipt cosign half.json --as mate", 2),
    ("receipt cosign grant.json", 2),
    ("verify plain.yaml", 1),
    ("verify faceless.yaml", 1),
    ("verify one", 1),
    ("verify cards/rare.png", 1),
    ("verify a.mp4", 1),
    ("export edited.yaml --to claude", 1),
];

#[derive(Default)]
pub struct Recording {
    /// Each command line with its exit code, and the keys that it printed.
    steps: Vec<(String, Option<i32>, BTreeSet<String>)>,
}

impl Recording {
    /// Runs one command with `--json`.
    pub fn run(&mut self, sandbox: &Sandbox, line: &str) -> Value {
        self.add(line, &sandbox.run(&format!("--json {}", expand(line))))
    }

    /// Runs each line of `script` in turn.
    pub fn run_all(&mut self, sandbox: &Sandbox, script: &str) {
        for line in script.lines() {
            self.run(sandbox, line.trim());
        }
    }

    /// Runs one command with a file as its standard input.
    pub fn pipe(&mut self, sandbox: &Sandbox, file: &str, line: &str) {
        let mut command = sandbox.command(shlex::split(&format!("--json {line}")).unwrap());
        let run = Run::of(command.stdin(std::fs::File::open(sandbox.path(file)).unwrap()));
        self.add(&format!("{line} < {file}"), &run);
    }

    pub fn add(&mut self, label: &str, run: &Run) -> Value {
        let (json, mut keys) = (run.json(), BTreeSet::new());
        collect_keys(&json, "", &mut keys);
        self.steps.push((label.to_owned(), run.code, keys));
        json
    }

    /// Asserts that nothing recorded is gone. New keys are allowed.
    #[track_caller]
    pub fn holds(self, name: &str) {
        let path = repository(&format!("tests/fixtures/contract/json/{name}.jsonl"));
        if !path.exists() && std::env::var_os("OPENAGENT_TEST_BINARY").is_some() {
            let lines: Vec<_> = self.steps.iter().map(|step| json!(step).to_string()).collect();
            std::fs::write(&path, lines.join("\n") + "\n").unwrap();
        }
        let recorded = std::fs::read_to_string(&path).unwrap();
        assert_eq!(recorded.lines().count(), self.steps.len());
        let mut faults = Vec::new();
        for (before, (line, exit, keys)) in recorded.lines().zip(self.steps) {
            let (old_line, old_exit, old_keys): (String, _, BTreeSet<String>) =
                serde_json::from_str(before).unwrap();
            assert_eq!(old_line, line);
            if let Some((_, now)) = CHANGED.iter().find(|(changed, _)| *changed == line) {
                faults.extend((exit != Some(*now)).then(|| format!("`{line}` exits {exit:?}")));
                continue;
            }
            if exit != old_exit {
                faults.push(format!("`{line}` exits {exit:?}, not {old_exit:?}"));
            }
            faults.extend(old_keys.difference(&keys).map(|key| format!("`{line}` lost {key}")));
        }
        assert!(faults.is_empty(), "\n{}", faults.join("\n"));
    }
}

/// Each key's path with its type, or with its value if that is a truth value or a choice.
fn collect_keys(value: &Value, path: &str, keys: &mut BTreeSet<String>) {
    let kind = match value {
        Value::Object(fields) => {
            for (key, field) in fields {
                collect_keys(field, &format!("{path}.{key}"), keys);
            }
            "object"
        }
        Value::Array(items) => {
            for item in items {
                collect_keys(item, &format!("{path}[]"), keys);
            }
            "array"
        }
        Value::String(word) if CHOICES.iter().any(|key| path.ends_with(key)) => word,
        Value::String(_) => "string",
        Value::Number(number) if number.is_f64() => "fraction",
        Value::Number(_) => "integer",
        Value::Bool(truth) => &truth.to_string(),
        Value::Null => "null",
    };
    keys.insert(format!("{path}: {kind}"));
}
