//! Shapes, text and foil, composed into frames. Knows nothing of personas.

pub(crate) mod foil;
pub(crate) mod mark;
pub(crate) mod math;
pub(crate) mod random;
pub(crate) mod scene;
pub(crate) mod text;
