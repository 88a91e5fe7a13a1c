//! Telling an earlier card, which may be replaced, from anything else that has its name.

use std::path::Path;

use crate::card::carried;
use crate::card::check::{Reader, check};
use crate::ops::Context;
use crate::persona::face::Base;
use crate::profile::Verifier;
use crate::system::files;
use crate::system::net::Network;
use crate::trust::provenance::claimed_did;
use crate::trust::registry::Registries;
use crate::{Code, Error, Persona, Result, Verdict, limits};

/// Refuses a file unless this home wrote it there, or it is an untouched card with this agent's key.
pub(super) fn check_replaceable(context: &Context, out: &Path, persona: &Persona) -> Result<()> {
    let renderer = context.renderer()?;
    let is_own_card = |old: &[u8]| {
        // Only its proof and its picture matter here, so nothing that it names is fetched.
        let verifier = Verifier::new(Registries::default(), Network::offline(), Default::default());
        let reader = Reader {
            verifier: &verifier,
            renderer,
            face: None,
            personas: &[],
            player: Default::default(),
        };
        check(old, Base::Nowhere, reader).into_iter().flatten().any(|old| {
            let signer = old.profile.as_ref().and_then(|profile| profile.did().cloned());
            old.verdict != Verdict::Forged
                && old.copy.is_none()
                && signer.is_some()
                && signer == claimed_did(persona)
        })
    };
    files::check_replaceable(out, limits::CARD, "an earlier card of this agent", |old| {
        context.outputs().include(out, old) || carried::has_proof(old) && is_own_card(old)
    })
}

/// Refuses a talking card, since its speech may have been paid for, or recorded only once.
pub(super) fn keep_talking_card(out: &Path) -> Result<()> {
    if !files::read(out, limits::CARD).is_ok_and(|old| carried::has_sound(&old)) {
        return Ok(());
    }
    let message = format!("{} is a talking card, and the new card is silent", out.display());
    Err(Error::usage(message).with_code(Code::WouldOverwrite).with_hint("choose another name"))
}
