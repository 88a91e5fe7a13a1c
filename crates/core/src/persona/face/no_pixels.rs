//! Stands in for `pixels.rs` in a build that cannot draw, and so has no decoders.

use super::FaceFile;
use crate::Result;
use crate::persona::Persona;

pub(crate) const HAS_DECODERS: bool = false;

pub(crate) fn require_decodable(_: &[u8]) -> Result<()> {
    Ok(())
}

pub(crate) fn carried_digest(_: &[u8]) -> Option<String> {
    None
}

pub(crate) fn portrait_digest(_: &Persona, _: &FaceFile) -> Option<String> {
    None
}

pub fn refuse_camera_data(_: &Persona) -> Result<()> {
    Ok(())
}
