//! Seeded properties of signing.

use fastrand::Rng;
use serde_json::{Value, json};

use super::provenance;
use crate::document::samples::{self, object, text};
use crate::{Persona, SecretKey};

const PICTURE: &str = "data:image/gif;base64,R0lGODlhAQABAIAAAP8AAAAAACwAAAAAAQABAAACAkQBADs=";

fn persona(rng: &mut Rng, face: &str) -> Value {
    let mut fields = vec![
        ("id", json!("reed")),
        ("name", json!(text(rng))),
        ("role", json!(text(rng))),
        ("behavior", json!(format!("first line\nsecond line{}", "\n".repeat(rng.usize(..3))))),
        ("face", json!({ "ref": face, "anchor": text(rng) })),
        ("voice", json!({ "written": { "rules": [text(rng), text(rng)], "sample": text(rng) } })),
        ("ext", json!({ "tool": object(rng, 2) })),
        ("provenance", json!({ "derived_from": [{ "id": "elder", "source": text(rng) }] })),
    ];
    fields.truncate(rng.usize(6..=8));
    rng.shuffle(&mut fields);
    fields.into_iter().collect()
}

fn is_verified(bytes: &[u8]) -> bool {
    Persona::parse(bytes).is_ok_and(|read| provenance::verify(&read, None).verified().is_some())
}

#[test]
fn any_persona_in_any_style_signs_and_keeps_its_other_bytes() {
    for seed in 0..1000 {
        let rng = &mut Rng::with_seed(seed);
        let is_pinned = rng.bool();
        let value = persona(rng, if is_pinned { PICTURE } else { "generated" });
        let file = samples::file(rng, &value);
        let marked = format!("\u{feff}{}", file.text);
        let old: Vec<u8> = match rng.usize(..8) {
            0 => marked.into_bytes(),
            1 => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            2 => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ => file.text.clone().into_bytes(),
        };
        let key = SecretKey::from_seed(&[rng.u8(..); 32]);
        let signed = Persona::parse(&old).and_then(|persona| persona.mint(&key));
        let signed = signed.unwrap_or_else(|error| panic!("seed {seed}: {error}\n{}", file.text));
        let (new, shown) = (signed.to_bytes(), signed.document().text());
        assert!(is_verified(&new), "seed {seed}\n{shown}");
        assert_eq!(signed.face_pin().is_some(), is_pinned);
        assert_eq!(signed.mint(&key).unwrap().to_bytes(), new);
        assert!(!file.is_json || serde_json::from_str::<Value>(shown).is_ok(), "{shown}");
        if file.text.contains("\r\n") {
            assert!(!shown.replace("\r\n", "").contains('\n'), "seed {seed}: mixed line ends");
        }
        if is_pinned {
            let mut rest = new.iter();
            assert!(old.iter().all(|byte| rest.any(|kept| kept == byte)), "seed {seed}\n{shown}");
        } else {
            let head = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
            assert!(new.ends_with(&old[head..]), "seed {seed}: not one insertion\n{shown}");
        }
    }
}

#[test]
fn any_change_of_a_value_breaks_the_signature_and_no_change_of_style_does() {
    for seed in 0..60 {
        let rng = &mut Rng::with_seed(seed);
        let value = persona(rng, "generated");
        let unsigned = Persona::parse(samples::file(rng, &value).text);
        let signed = unsigned.unwrap().mint(&SecretKey::from_seed(&[3; 32])).unwrap();
        assert!(is_verified(samples::file(rng, signed.value()).text.as_bytes()), "seed {seed}");
        for pointer in samples::pointers(signed.value(), "") {
            let mut value = signed.value().clone();
            match value.pointer_mut(&pointer).unwrap() {
                Value::String(text) => text.insert(0, 'x'),
                Value::Array(items) => items.push(items.first().cloned().unwrap_or_default()),
                Value::Object(map) if pointer.starts_with("/ext") => {
                    drop(map.insert("added".into(), json!({})))
                }
                Value::Object(_) => continue,
                other => *other = other.to_string().into(),
            }
            let changed = Persona::parse(samples::file(rng, &value).text).unwrap();
            assert!(provenance::verify(&changed, None).verified().is_none(), "{seed} {pointer}");
        }
    }
}
