//! A program against the released Rust API. Most of it is checked by compiling.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::path::PathBuf;

use openagent::{
    Card, CardFormat, CardOptions, Diagnostic, Did, Error, ErrorKind, Location, Persona, Profile,
    Renderer, Result, SecretKey, Tier, Verifier,
};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use super::released_files;
use crate::support::{RARE, persona, repository};

/// Compiles only if the type has these traits, and can be shared between threads.
macro_rules! implements {
    ($type:ty: $($bounds:tt)+) => {
        const _: fn() = {
            fn check<T: Debug + Send + Sync + Unpin + 'static + $($bounds)+>() {}
            check::<$type>
        };
    };
}

implements!(Card: Clone);
implements!(CardFormat: Copy + Eq + Display + std::str::FromStr);
implements!(CardOptions: Clone);
implements!(Diagnostic: Clone + Display + Serialize + From<Error>);
implements!(Did: Clone + Eq + Hash + Display + Serialize);
implements!(Error: Clone + std::error::Error);
implements!(ErrorKind: Copy + Eq);
implements!(Location: Clone + Serialize);
implements!(Persona: Clone);
implements!(Profile: Clone);
implements!(Renderer: Default);
implements!(SecretKey: Clone);
implements!(Tier: Copy + Ord + Hash + Display + Serialize + DeserializeOwned);
implements!(Verifier: Sized);

const _: fn(Result<u8>) -> std::result::Result<u8, Error> = |result| result;
const _: fn(Result<u8, String>) -> std::result::Result<u8, String> = |result| result;

const _: fn(&str) -> Result<Did> = Did::parse;
const _: fn(&Did) -> &str = Did::as_str;
const _: fn(&Did) -> String = Did::fingerprint;

const _: fn() -> Result<SecretKey> = SecretKey::generate;
const _: fn(&[u8; 32]) -> SecretKey = SecretKey::from_seed;
const _: fn(PathBuf) -> Result<SecretKey> = SecretKey::load;
const _: fn(&SecretKey, &'static str) -> Result<()> = SecretKey::save;
const _: fn(&SecretKey) -> Did = SecretKey::did;

const _: fn(Vec<u8>) -> Result<Persona> = Persona::parse;
const _: fn(&'static str) -> Result<Persona> = Persona::load;
const _: fn(&Persona) -> &str = Persona::id;
const _: fn(&Persona) -> &str = Persona::name;
const _: for<'a> fn(&'a Persona, &str) -> Option<&'a str> = Persona::text;
const _: fn(&Persona) -> &[Diagnostic] = Persona::warnings;
const _: fn(&Persona) -> Vec<u8> = Persona::to_bytes;
const _: fn(&Persona) -> u8 = Persona::completeness;
const _: fn(&Persona, &SecretKey) -> Result<Persona> = Persona::mint;

const _: fn() -> Verifier = Verifier::offline;
const _: fn() -> Result<Verifier> = Verifier::from_environment;
const _: fn(&Verifier) -> Vec<Diagnostic> = Verifier::warnings;
const _: fn(&Verifier, Persona) -> Profile = Verifier::verify;

const _: fn(&Profile) -> &Persona = Profile::persona;
const _: fn(&Profile) -> Option<&Did> = Profile::did;
const _: fn(&Profile) -> Tier = Profile::tier;
const _: fn(&Profile) -> Option<&Error> = Profile::signature_error;
const _: fn(&Profile) -> Option<String> = Profile::verified_domain;
const _: fn(&Profile) -> Vec<&'static str> = Profile::badge_names;
const _: fn(Tier) -> u8 = Tier::level;

const _: fn(&Error) -> ErrorKind = Error::kind;
const _: fn(&Error) -> &str = Error::message;
const _: fn(&Error) -> Option<&str> = Error::hint;
const _: fn(&Error) -> &[Diagnostic] = Error::diagnostics;
const _: fn(Diagnostic) -> (String, String) = |found| (found.path, found.message);
const _: fn(Diagnostic) -> Option<String> = |found| found.hint;
const _: fn(Diagnostic) -> Option<Location> = |found| found.location;
const _: fn(Location) -> [usize; 2] = |at| [at.line, at.column];
const _: [ErrorKind; 6] = {
    use ErrorKind::{Invalid, Io, Rejected, Syntax, Unreachable, Usage};
    [Io, Unreachable, Usage, Syntax, Invalid, Rejected]
};

const _: fn(CardFormat) -> bool = CardFormat::is_animated;
const _: fn(CardFormat) -> &'static str = CardFormat::extension;
const _: fn(CardFormat) -> CardOptions = CardOptions::new;
const _: fn(CardOptions, u32) -> CardOptions = CardOptions::width;
const _: fn(CardOptions, u32) -> CardOptions = CardOptions::frames;
const _: fn(CardOptions, u32) -> CardOptions = CardOptions::fps;
const _: fn(CardOptions) -> CardOptions = CardOptions::og;
const _: fn(CardOptions, f32, f32) -> CardOptions = CardOptions::focus;
const _: fn(CardOptions) -> CardOptions = CardOptions::without_proof;

const _: fn() -> Renderer = Renderer::new;
const _: fn(Renderer) -> Renderer = Renderer::without_system_fonts;
const _: fn(Renderer, &'static str) -> Result<Renderer> = Renderer::with_font;
const _: fn(&Renderer, &Profile, &CardOptions) -> Result<Card> = Renderer::render;
const _: fn(Card) -> (Vec<u8>, Vec<Diagnostic>) = |card| (card.bytes, card.warnings);
const _: fn(Card) -> [u32; 3] = |card| [card.width, card.height, card.frames];

#[test]
fn a_program_mints_verifies_and_renders() -> Result<()> {
    let sandbox = released_files();
    SecretKey::from_seed(&[RARE; 32]).save(sandbox.path("a.key"))?;
    let key = SecretKey::load(sandbox.path("a.key"))?;
    let verifier = Verifier::offline();
    let profile = verifier.verify(Persona::parse(persona("pilot"))?.mint(&key)?);
    assert_eq!(profile.did(), Some(&Did::parse(key.did().as_str())?));
    assert_eq!((profile.tier(), json!(profile.did())), (Tier::Rare, json!(key.did().to_string())));
    assert_eq!(profile.persona().text("/voice/audio/base"), Some("Orus"));

    let pinned = verifier.verify(Persona::load(sandbox.path("rare.yaml"))?);
    assert!(pinned.signature_error().is_none());
    let renderer =
        Renderer::new().without_system_fonts().with_font(repository("fonts/Inter-Bold.otf"))?;
    let options = CardOptions::new(CardFormat::Apng).width(160).frames(2).fps(10).focus(0.5, 0.4);
    let card = renderer.render(&pinned, &options.without_proof())?;
    assert_eq!((card.width, card.frames, card.warnings.len()), (160, 2, 0));
    assert_eq!(image::load_from_memory(&card.bytes).unwrap().height(), card.height);

    sandbox.write("rare.jpg", sandbox.bytes("busy.jpg"));
    let swapped = verifier.verify(Persona::load(sandbox.path("rare.yaml"))?);
    assert_eq!((swapped.tier(), swapped.signature_error().is_some()), (Tier::Ungraded, true));
    Ok(())
}

#[test]
fn errors_keep_their_kinds_and_places() {
    assert_eq!(Persona::load(repository("missing.yaml")).unwrap_err().kind(), ErrorKind::Io);
    assert_eq!(Persona::parse("id: [").unwrap_err().kind(), ErrorKind::Syntax);
    let invalid = Persona::parse(persona("Not An Id")).unwrap_err();
    assert_eq!(invalid.kind(), ErrorKind::Invalid);
    let found = json!(invalid.diagnostics()[0]);
    assert_eq!((&found["path"], &found["line"]), (&json!("id"), &json!(2)));
}

#[test]
fn tiers_and_formats_keep_their_names() {
    use CardFormat::{Apng, Gif, Jpeg, Mp4, Png, Svg, Webp};
    use Tier::{Common, Epic, Legendary, Mythical, Rare, Ungraded};
    let tiers = [Ungraded, Common, Rare, Epic, Legendary, Mythical];
    let names = ["Ungraded", "Common", "Rare", "Epic", "Legendary", "Mythical"];
    assert!(tiers.is_sorted());
    assert_eq!(tiers.map(Tier::level), [0, 1, 2, 3, 4, 5]);
    assert_eq!(tiers.map(|tier| tier.to_string()), names);
    assert_eq!(json!(tiers), json!(names));
    let formats = [Png, Jpeg, Svg, Apng, Gif, Webp, Mp4];
    let extensions = ["png", "jpg", "svg", "apng", "gif", "webp", "mp4"];
    assert_eq!(formats.map(CardFormat::extension), extensions);
    assert_eq!(formats.map(|format| format.to_string()), extensions);
    assert_eq!(formats.map(CardFormat::is_animated), [false, false, false, true, true, true, true]);
}
