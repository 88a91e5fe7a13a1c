use serde_json::{Value, json};

use super::{Edit, Edited, edited};
use crate::document::Document;

fn apply(text: &str, edits: Value, is_new: bool) -> Edited {
    edited(text, &serde_json::from_value::<Vec<Edit>>(edits).unwrap(), is_new).unwrap()
}

fn set(text: &str, path: &str, value: Value) -> String {
    let path: Vec<&str> = path.split('.').collect();
    apply(text, json!([{ "path": path, "value": value }]), false).text
}

/// Edits `rules` as the form does. A row has the index that it came from, and any new text.
fn rows(text: &str, rows: &[(Option<usize>, Option<&str>)]) -> String {
    let old = Document::parse(text.as_bytes()).unwrap().value()["rules"].clone();
    let value = |&(from, text): &(Option<usize>, Option<&str>)| {
        text.map_or_else(|| old[from.unwrap()].clone(), Value::from)
    };
    let origin = |row: &(Option<usize>, _)| row.0.map(|i| json!({ "index": i, "value": old[i] }));
    let (value, origins): (Vec<_>, Vec<_>) =
        rows.iter().map(|row| (value(row), origin(row))).unzip();
    apply(text, json!([{ "path": ["rules"], "value": value, "origins": origins }]), false).text
}

const fn kept(index: usize) -> (Option<usize>, Option<&'static str>) {
    (Some(index), None)
}

#[test]
fn comments_stay_with_their_rules() {
    let text =
        "rules:\n  # on a\n  - a # A\n  # - retired\n  # on b\n  - b # B\n  - c # C\nid: x\n";
    assert_eq!(
        rows(text, &[kept(1), kept(2), (None, Some("d"))]),
        "rules:\n  # - retired\n  # on b\n  - b # B\n  - c # C\n  - d\nid: x\n"
    );
    assert_eq!(
        rows(text, &[(None, Some("z")), kept(0), (None, Some("d")), (Some(2), Some("e"))]),
        "rules:\n  - z\n  # on a\n  - a # A\n  - d\n  # - retired\n  - e # C\nid: x\n"
    );
    // With no origins given, equal items are followed, wherever they go.
    assert_eq!(
        set(text, "rules", json!(["c", "b", "d"])),
        "rules:\n  # - retired\n  - c # C\n  # on b\n  - b # B\n  - d\nid: x\n"
    );
}

#[test]
fn only_the_edited_rule_changes() {
    let text = "rules:\n  - tone: dry # T\n  - | # L\n    one\n    two\n  - 'plain'\n  - 7\n";
    let edit = |index: usize, new| {
        let mut all = [0, 1, 2, 3].map(kept);
        all[index].1 = Some(new);
        rows(text, &all)
    };
    assert_eq!(edit(2, "other"), text.replace("'plain'", "\"other\""));
    assert_eq!(edit(0, "tone: wry"), text.replace("tone: dry", "\"tone: wry\""));
    assert_eq!(edit(1, "one\nthree"), text.replace("| #", "|- #").replace("two", "three"));
}

#[test]
fn a_list_in_brackets_keeps_its_layout() {
    let edit = [kept(1), (None, Some("d")), kept(2)];
    for (before, after) in [
        ("rules: [a, 'b', tone: dry] # all\n", "rules: ['b', \"d\", tone: dry] # all\n"),
        (
            "rules: [\n  a, # A\n  # on b\n  b, # B\n  c # C\n]\n",
            "rules: [\n  # on b\n  b, # B\n  \"d\",\n  c # C\n]\n",
        ),
        (
            "{\r\n \"rules\": [\r\n  \"a\",\r\n  \"b\",\r\n  \"c\"\r\n ]\r\n}",
            "{\r\n \"rules\": [\r\n  \"b\",\r\n  \"d\",\r\n  \"c\"\r\n ]\r\n}",
        ),
    ] {
        assert_eq!(rows(before, &edit), after);
    }
}

#[test]
fn origins_that_no_longer_fit_are_not_believed() {
    let origins = json!([{ "index": 0, "value": "b" }, { "index": 9, "value": "c" }]);
    let edits = json!([{ "path": ["rules"], "value": ["b", "c"], "origins": origins }]);
    assert_eq!(apply("rules:\n- a # A\n- b # B\n", edits, false).text, "rules:\n- b # B\n- c\n");
}

#[test]
fn a_cleared_field_leaves_its_comments_and_not_its_value() {
    let text = "id: x\n# who\norg: # ours\n  # legal name\n  name: Canal # since May\nrole: y\n";
    assert_eq!(
        set(text, "org.name", Value::Null),
        "id: x\n# who\n# org: # ours\n#   # legal name\n#   name: # since May\nrole: y\n"
    );
    let text = "org:\n  name: \"No #1\"\n  note: > # folded\n    secret\n  url: u\n";
    assert_eq!(set(text, "org.name", Value::Null), text.replace("  name: \"No #1\"\n", ""));
    assert_eq!(
        set(text, "org.note", Value::Null),
        "org:\n  name: \"No #1\"\n  # note: > # folded\n  url: u\n"
    );
    assert_eq!(set("# to do\n", "role", json!("Pilot")), "# to do\nrole: Pilot\n");
}

#[test]
fn the_id_follows_the_name_until_it_is_chosen_saved_or_signed() {
    let name = json!({ "path": ["name"], "value": "Zoë Marsh" });
    let id_after = |text: &str, edits: Value, is_new| {
        Document::parse(apply(text, edits, is_new).text.as_bytes()).unwrap().value()["id"].clone()
    };
    for (text, is_new, id) in [
        ("id: new-agent\nname: New Agent\n", true, "zoe-marsh"),
        ("id: new-agent\nname: Zo\n", false, "zoe-marsh"),
        ("id: reed\nname: Reed\n", true, "zoe-marsh"),
        ("id: reed\nname: Reed\n", false, "reed"),
        ("id: chosen\nname: Reed\n", true, "chosen"),
        ("id: new-agent\nname: A\nprovenance: { signature: s }\n", true, "new-agent"),
    ] {
        assert_eq!(id_after(text, json!([name]), is_new), id, "{text}");
    }
    let both = json!([{ "path": ["id"], "value": "mine" }, name]);
    assert_eq!(id_after("id: new-agent\n", both, true), "mine");
}

#[test]
fn an_edit_that_cannot_be_made_waits_and_the_rest_are_made() {
    let edits = json!([{ "path": ["a", "k"], "value": 2 }, { "path": ["role"], "value": "Pilot" }]);
    let aliased = apply("a: &shared { k: 1 }\nb: *shared\n", edits.clone(), false);
    assert_eq!((aliased.waiting, &*aliased.refusals[0].path), (vec![0], "a.k"));
    assert!(aliased.text.ends_with("role: Pilot\n"));
    for text in ["name: \"Reed\n", "a sentence"] {
        let broken = apply(text, edits.clone(), false);
        assert_eq!((&*broken.text, broken.waiting), (text, vec![0, 1]));
    }
}

#[test]
fn a_picture_ends_the_starters_talk_of_a_robot_and_leaves_ones_own_anchor() {
    let starter = crate::ops::editor::Drafts::starter();
    assert!(!set(&starter, "face.ref", json!("me.jpg")).contains("friendly robot"));
    assert!(set(&starter, "face.ref", json!("generated")).contains("friendly robot"));
    let own = set(&starter, "face.anchor", json!("flat cap"));
    let pictured = set(&own, "face.ref", json!("me.jpg"));
    assert!(pictured.contains("flat cap"));
    assert!(set(&pictured, "face.ref", json!("generated")).contains("friendly robot"));
}
