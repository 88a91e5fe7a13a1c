//! What the trust tests share: signed indexes, recorded results and racing runs.

use std::io::{Seek, Write};
use std::path::Path;
use std::process::Stdio;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use ed25519_dalek::{Signer, SigningKey};
use serde_json::{Value, json};

use crate::support::{EPIC, RARE, Run, Sandbox, key, persona, repository};

/// The seed of the registry's key.
pub const HARBOUR: u8 = 20;
pub const STRANGER: u8 = 21;

pub fn did(seed: u8) -> String {
    key(seed).did().to_string()
}

pub fn signature(seed: u8, message: impl AsRef<[u8]>) -> String {
    STANDARD.encode(SigningKey::from_bytes(&[seed; 32]).sign(message.as_ref()).to_bytes())
}

/// A sandbox with `pilot.yaml`, signed by a key that rolls Rare.
pub fn with_pilot() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.minted("pilot.yaml", &persona("pilot"), RARE);
    sandbox
}

/// Mints `ID.persona.yaml` with the key of a test seed, which the keystore then has on record.
pub fn enlist(sandbox: &Sandbox, id: &str, seed: u8) {
    sandbox.write(&format!("home/keys/{id}.key"), pem(seed));
    sandbox.write(&format!("{id}.persona.yaml"), persona(id));
    sandbox.run(&format!("mint {id}.persona.yaml --as {id}")).exits(0).says(&did(seed));
}

/// A sandbox with `pilot.persona.yaml` and `mate.persona.yaml`, and their keys in its keystore.
pub fn with_crew() -> Sandbox {
    let sandbox = Sandbox::new();
    enlist(&sandbox, "pilot", RARE);
    enlist(&sandbox, "mate", EPIC);
    sandbox
}

pub fn pem(seed: u8) -> String {
    key(seed).to_pem().unwrap().as_ref().to_owned()
}

/// The part of a key's file that must never be shown.
pub fn secret(seed: u8) -> String {
    pem(seed).lines().nth(1).unwrap()[24..].to_owned()
}

/// Runs the binary with something on its standard input.
pub fn piped(sandbox: &Sandbox, input: impl AsRef<[u8]>, line: &str) -> Run {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(input.as_ref()).and_then(|()| file.rewind()).unwrap();
    Run::of(sandbox.command(shlex::split(line).unwrap()).stdin(file))
}

/// Text as Windows PowerShell saves it: UTF-16 with a BOM and CRLF.
pub fn as_powershell_saves(text: &str) -> Vec<u8> {
    let text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

/// A receipt that the keys of two test seeds have signed.
pub fn receipt(from: u8, to: u8, at: &str) -> String {
    let (first, second) = (home_of(from), home_of(to));
    let half = first.run(&format!("receipt sign --to {} --task t --result r --at {at}", did(to)));
    piped(&second, half.exits(0).stdout, "receipt cosign - --task t --result r").exits(0).stdout
}

/// An index that lists the pilot by its did.
pub fn listing(version: u64) -> Value {
    json!({ "slugs": ["pilot"], "members": { "pilot": did(RARE) }, "version": version })
}

pub fn publish(sandbox: &Sandbox, folder: &str, index: &Value, seed: u8) {
    sandbox.write(&format!("{folder}/index.json"), index.to_string());
    sandbox.write(&format!("{folder}/index.json.sig"), signature(seed, index.to_string()));
}

/// The flag that trusts the registry at `url` under the harbour's key.
pub fn source(name: &str, url: &str) -> String {
    format!("--registry name={name},url={url},key={}", did(HARBOUR))
}

/// Runs `tier` on the pilot, and asserts the result.
#[track_caller]
pub fn pilot_is(sandbox: &Sandbox, tier: &str, flags: &str) -> Run {
    let run = sandbox.run(&format!("tier pilot.yaml --json {flags}")).exits(0);
    assert_eq!(run.json()["tier"], tier, "{}", run.stderr);
    run
}

/// Starts every command line before waiting for any.
pub fn race(sandbox: &Sandbox, lines: impl IntoIterator<Item = String>) -> Vec<Run> {
    let start = |line: String| {
        let mut command = sandbox.command(shlex::split(&line).unwrap());
        command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    };
    let children: Vec<_> = lines.into_iter().map(start).collect();
    children.into_iter().map(|child| child.wait_with_output().unwrap().into()).collect()
}

/// Runs the binary after `setup`, a line of `sh` that sets limits.
#[cfg(target_os = "linux")]
pub fn restricted(sandbox: &Sandbox, setup: &str, line: &str) -> Run {
    let script = format!("{setup}; exec \"$0\" {line}");
    Run::of(&mut sandbox.inside("sh", ["-c", &script, &crate::support::binary()]))
}

pub fn read_json(path: &Path) -> Value {
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

pub fn recorded(name: &str) -> Value {
    read_json(&repository("tests/fixtures/interop").join(name))
}

pub fn each(list: &Value) -> &[Value] {
    let items = list.as_array().unwrap();
    assert!(!items.is_empty());
    items
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

/// The byte that a recorded seed repeats.
pub fn seed_of(hex: &Value) -> u8 {
    u8::from_str_radix(&text(hex)[..2], 16).unwrap()
}

/// A sandbox whose home's own identity is the key of a test seed.
pub fn home_of(seed: u8) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("home/agent.key", sandbox.bytes(&sandbox.key_file(seed)));
    sandbox
}

pub fn copy_folder(from: &Path, sandbox: &Sandbox, to: &str) {
    for entry in std::fs::read_dir(from).unwrap().map(Result::unwrap) {
        let name = format!("{to}/{}", entry.file_name().display());
        if entry.path().is_dir() {
            copy_folder(&entry.path(), sandbox, &name);
        } else {
            sandbox.write(&name, std::fs::read(entry.path()).unwrap());
        }
    }
}

/// Where `found` departs from a recorded value. Added keys are allowed.
pub fn departures(recorded: &Value, found: &Value, at: &str) -> Vec<String> {
    match (recorded, found) {
        (Value::Object(recorded), Value::Object(found)) => {
            let check = |(key, value): (&String, &Value)| match found.get(key) {
                Some(found) => departures(value, found, &format!("{at}/{key}")),
                None => vec![format!("{at}/{key} is missing")],
            };
            recorded.iter().flat_map(check).collect()
        }
        (Value::Array(recorded), Value::Array(found)) if recorded.len() == found.len() => {
            let pairs = recorded.iter().zip(found).enumerate();
            pairs.flat_map(|(i, (a, b))| departures(a, b, &format!("{at}/{i}"))).collect()
        }
        (Value::String(any), Value::String(_)) if any == "<text>" || any == "<random>" => vec![],
        (Value::String(path), Value::String(found))
            if path.strip_prefix("<cwd>/").is_some_and(|name| {
                Path::new(found).is_absolute() && Path::new(found).ends_with(name)
            }) =>
        {
            vec![]
        }
        _ if recorded == found => vec![],
        _ => vec![format!("{at} is {found}, not {recorded}")],
    }
}

#[track_caller]
pub fn assert_as_recorded(recorded: &Value, found: &Value) {
    assert_eq!(departures(recorded, found, ""), [""; 0]);
}
