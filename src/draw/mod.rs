//! Shapes, text and the frames that they are drawn on. Knows nothing of personas.

pub(crate) mod distance;
pub(crate) mod lanes;
pub(crate) mod mark;
pub(crate) mod math;
pub(crate) mod random;
pub(crate) mod scene;
pub(crate) mod shards;
pub(crate) mod text;
