//! Where each point of a flat thing lies in a picture of it (a homography).

#[derive(Clone, Copy, Debug)]
pub(super) struct Perspective(pub(super) [[f32; 3]; 3]);

impl Perspective {
    /// Multiplies each point by `scale`, and then adds `shift`.
    pub(super) fn scaled(scale: f32, [x, y]: [f32; 2]) -> Self {
        Self([[scale, 0.0, x], [0.0, scale, y], [0.0, 0.0, 1.0]])
    }

    /// Maps a point by `self`, and the result by `next`.
    pub(super) fn then(self, next: Self) -> Self {
        let entry = |row: usize, column: usize| {
            (0..3).map(|step| next.0[row][step] * self.0[step][column]).sum()
        };
        Self(std::array::from_fn(|row| std::array::from_fn(|column| entry(row, column))))
    }

    #[inline]
    pub(super) fn map(&self, [x, y]: [f32; 2]) -> [f32; 2] {
        let along = |row: usize| self.0[row][0] * x + self.0[row][1] * y + self.0[row][2];
        let near = 1.0 / along(2);
        [along(0) * near, along(1) * near]
    }

    /// How long one unit across and one unit down come out, around a point.
    pub(super) fn stretch_at(&self, [x, y]: [f32; 2]) -> [f32; 2] {
        let from = self.map([x, y]);
        [[x + 1.0, y], [x, y + 1.0]].map(|to| distance(from, self.map(to)))
    }
}

pub(super) fn distance(from: [f32; 2], to: [f32; 2]) -> f32 {
    crate::draw::math::length(to[0] - from[0], to[1] - from[1])
}
