//! Seeded properties of reading, writing and editing.

use fastrand::Rng;
use serde_json::{Value, json};

use super::{Document, emit, samples};
use crate::identity::canonical;

const ROUNDS: u64 = 3000;

/// Runs a property for each seed, and shows the shortest of its complaints.
fn for_each_seed(property: impl Fn(&mut Rng) -> Result<(), String>) {
    let run = |seed| Some(format!("seed {seed}: {}", property(&mut Rng::with_seed(seed)).err()?));
    let mut complaints: Vec<String> = (0..ROUNDS).filter_map(run).collect();
    complaints.sort_by_key(String::len);
    let shortest = complaints[..complaints.len().min(8)].join("\n=====\n");
    assert!(complaints.is_empty(), "{} of {ROUNDS} fail:\n{shortest}", complaints.len());
}

fn read(text: &str, wanted: &Value) -> Result<Document, String> {
    let document = Document::parse(text.as_bytes()).map_err(|error| format!("{error}\n{text}"))?;
    if canonical(document.value()) == canonical(wanted) {
        Ok(document)
    } else {
        Err(format!("read {} for {wanted}\n{text}", document.value()))
    }
}

fn rewrite(document: &Document, wanted: &Value) -> Result<Document, String> {
    let complaint = |error| format!("{error}\n{wanted}\n{}", document.text());
    read(document.rewritten(wanted).map_err(complaint)?.text(), wanted)
}

/// Replaces, removes or inserts one value, and returns the pointer of whatever may be rewritten.
fn change(rng: &mut Rng, root: &mut Value) -> String {
    let pointer = rng.choice(samples::pointers(root, "")).unwrap();
    let (parent, last) = pointer.rsplit_once('/').unwrap();
    let key = last.replace("~1", "/").replace("~0", "~");
    let new = samples::value(rng, 2);
    match (root.pointer_mut(parent).unwrap(), rng.usize(..3)) {
        (Value::Object(map), 0) if map.len() > 1 => drop(map.shift_remove(&key)),
        (Value::Object(map), 1) => drop(map.insert(format!("new {key}"), new)),
        (Value::Object(map), _) => map[&key] = new,
        (Value::Array(items), 0) => drop(items.remove(key.parse().unwrap())),
        (Value::Array(items), 1) => items.insert(rng.usize(..=items.len()), new),
        (items, _) => items[key.parse::<usize>().unwrap()] = new,
    }
    pointer
}

#[test]
fn what_we_emit_reads_back_here_and_in_serde_yaml() {
    for_each_seed(|rng| {
        let value = samples::object(rng, 3);
        let text = emit::yaml(&value);
        read(&text, &value)?;
        match serde_yaml::from_str::<Value>(&text) {
            Ok(theirs) if canonical(&theirs) == canonical(&value) => Ok(()),
            theirs => Err(format!("serde_yaml read {theirs:?}\n{text}")),
        }
    });
}

#[test]
fn what_yaml_1_1_would_misread_is_quoted() {
    for text in ["10:00", "no", "Off", "y", "2026-05-30", "010", "0b1", "1_000", "e3", "=", "<<"] {
        assert_eq!(emit::inline(&text.into()), format!("\"{text}\""));
    }
    assert_eq!(emit::inline(&json!(1e21)), "1.0e+21");
}

#[test]
fn a_very_long_key_is_still_a_key() {
    let value = json!({ "a": [{ "k".repeat(2000): { "b": 1 } }] });
    read(&emit::yaml(&value), &value).unwrap();
}

#[test]
fn any_value_can_be_reached_from_any_file() {
    for_each_seed(|rng| {
        let mut value = samples::object(rng, 3);
        let file = samples::file(rng, &value);
        let document = read(&file.text, &value)?;
        for _ in 0..rng.usize(1..6) {
            change(rng, &mut value);
        }
        let edited = rewrite(&document, &value)?;
        if file.is_json && serde_json::from_str::<Value>(edited.text()).is_err() {
            return Err(format!("no longer JSON\n{}", edited.text()));
        }
        Ok(())
    });
}

#[test]
fn an_edit_keeps_the_comments_of_everything_else() {
    for_each_seed(|rng| {
        let mut value = samples::object(rng, 2);
        let file = samples::file(rng, &value);
        let document = read(&file.text, &value)?;
        let changed = change(rng, &mut value);
        let edited = rewrite(&document, &value)?;
        let is_lost = |(about, comment): &&(String, String)| {
            !about.starts_with(&changed) && !edited.text().contains(comment)
        };
        file.comments.iter().find(is_lost).map_or(Ok(()), |(_, comment)| {
            Err(format!("lost {comment}\n{}\n-- became --\n{}", file.text, edited.text()))
        })
    });
}

#[test]
fn damaged_files_are_read_or_refused_without_a_panic() {
    let mut still_read = 0;
    for seed in 0..ROUNDS {
        let rng = &mut Rng::with_seed(seed);
        let value = samples::object(rng, 2);
        let mut text = samples::file(rng, &value).text;
        let start = text.floor_char_boundary(rng.usize(..text.len()));
        let end = text.floor_char_boundary(start + rng.usize(..3));
        text.replace_range(start..end, &samples::text(rng));
        let Ok(document) = Document::parse(text.as_bytes()) else { continue };
        let mut wanted = document.value().clone();
        if !samples::pointers(&wanted, "").is_empty() {
            still_read += 1;
            change(rng, &mut wanted);
            if let Ok(edited) = document.rewritten(&wanted) {
                assert_eq!(canonical(edited.value()), canonical(&wanted));
            }
        }
    }
    assert!(still_read > ROUNDS / 4);
}

#[test]
fn an_edit_that_would_change_an_alias_too_is_refused() {
    let document = Document::parse(b"a: &shared { k: 1 }\nb: *shared\n").unwrap();
    let error = document.rewritten(&json!({ "a": { "k": 2 }, "b": { "k": 1 } })).unwrap_err();
    assert!(error.to_string().contains("aliases"));
    let edited = document.rewritten(&json!({ "a": { "k": 1 }, "b": { "k": 2 } })).unwrap();
    assert_eq!(edited.text(), "a: &shared { k: 1 }\nb:\n  k: 2\n");
}

#[test]
fn a_file_may_end_at_a_colon() {
    let edited = Document::parse(b"a:\n  b:").unwrap().rewritten(&json!({ "a": { "b": 1 } }));
    assert_eq!(edited.unwrap().text(), "a:\n  b: 1\n");
}

#[test]
fn slips_made_in_pasting_are_named() {
    for (text, fix) in [
        ("```yaml\nid: a\n```\n", "Markdown"),
        ("// mine\n{\n  \"id\": \"a\"\n}\n", "comment"),
        ("{\n  // mine\n  \"id\": \"a\",\n  \"b\": 1\n}\n", "comment"),
        ("name:\u{a0}A\nid: a\n", "no-break space"),
        ("id: a\n<<<<<<< HEAD\nname: A\n=======\n", "merge conflict"),
        ("face:\n\tref: a\n", "spaces"),
    ] {
        let error = crate::Persona::parse(text).unwrap_err();
        assert!(
            error.faults().iter().any(|fault| fault.to_string().contains(fix)),
            "{text}: {error}"
        );
    }
}

#[test]
fn an_unclosed_quote_is_marked_where_it_opens() {
    let later = "b: it's fine\nc:\n  d: x\ne: \"quoted\"\nf: 'too'\n";
    for (text, place) in [
        (format!("id: a\nname: \"Reed\n{later}"), (2, 7)),
        (format!("id: a\nname: 'Reed''s\n{later}"), (2, 7)),
        (format!("# don't\nlist:\n  - a\n  - \"b \\\" c\n  - d\n{later}"), (4, 5)),
        (format!("list: [a, \"b, c]\n{later}"), (1, 11)),
        ("a: \"one\n  b: \"two\"\n".to_owned(), (1, 4)),
        ("a: |\n  \"free\nb: \"open".to_owned(), (3, 4)),
        ("{\n  \"a\": \"one,\n  \"b\": \"two\"\n}\n".to_owned(), (2, 8)),
    ] {
        let error = Document::parse(text.as_bytes()).unwrap_err();
        let at = error.diagnostics()[0].location.as_ref().unwrap();
        assert_eq!((at.line, at.column), place, "{text}");
        assert!(error.message().contains("unclosed quote"), "{error}");
    }
    for text in ["a: \"one\n  two\"\nb: c: d\n", "a: \"one\n  \\q\"\n", "a: so, 'tis: x\n"] {
        let error = Document::parse(text.as_bytes()).unwrap_err();
        assert!(!error.message().contains("unclosed"), "{text}: {error}");
    }
}

#[test]
fn keys_sort_by_utf_16_and_numbers_print_as_in_javascript() {
    let document = Document::parse(r#"{"name":"Café","！":1,"😀":2,"f":1.0,"b":1e21}"#.as_bytes());
    assert_eq!(
        canonical(document.unwrap().value()),
        r#"{"b":1e+21,"f":1,"name":"Café","😀":2,"！":1}"#
    );
}

#[test]
#[ignore = "needs ../shared"]
fn the_jcs_vectors_come_out_byte_for_byte() {
    for name in ["arrays", "french", "structures", "unicode", "values", "weird"] {
        let read = |side| {
            std::fs::read(format!("../../../shared/outside/standards/jcs/{side}/{name}.json"))
        };
        let document = Document::parse(&read("input").unwrap()).unwrap();
        assert_eq!(canonical(document.value()).as_bytes(), read("output").unwrap(), "{name}");
    }
}
