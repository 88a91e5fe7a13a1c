//! Shapes, text and the frames that they are drawn on. Knows nothing of personas.

pub mod distance;
pub mod lanes;
pub mod mark;
pub mod math;
pub mod random;
pub mod sample;
pub mod scene;
pub mod shards;
pub mod simd;
pub mod text;
