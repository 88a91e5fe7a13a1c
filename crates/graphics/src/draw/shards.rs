//! A cracked-ice pattern: the Voronoi cells around scattered points.

use super::lanes::{Floats, Ints, Mask, all, pick};
use super::mark::Area;
use super::math::{Real, floor, hash, length};

pub struct Shards {
    size: f32,
    columns: i32,
    /// One point in each square of a grid that extends past the page on every side.
    points: Vec<(f32, f32)>,
}

pub struct Shard {
    /// The same for every point of one shard.
    pub id: i32,
    /// The position relative to the shard's own point, in units of the shard size.
    pub offset: (f32, f32),
    /// The distance to the nearest crack.
    pub crack: f32,
}

/// The face of a shard that slopes down to one of its cracks, as on a cut stone.
#[derive(Clone, Copy)]
pub struct Facet {
    /// The shard, and the one beyond the crack.
    pub id: (Ints, Ints),
    /// The direction to the crack, and the distance to it.
    pub slope: (Floats, Floats),
    pub crack: Floats,
}

impl Facet {
    /// Sorts two facets so that the one with the nearer crack is first.
    #[inline]
    fn ordered(self, other: Self) -> [Self; 2] {
        let is_swapped = other.crack.below(self.crack);
        let either = |a: Self, b: Self| Self {
            id: (a.id.0, is_swapped.select(b.id.1, a.id.1)),
            slope: (pick(is_swapped, b.slope.0, a.slope.0), pick(is_swapped, b.slope.1, a.slope.1)),
            crack: pick(is_swapped, b.crack, a.crack),
        };
        [either(self, other), either(other, self)]
    }
}

impl Shards {
    pub fn new(page: Area, size: f32, seed: u32) -> Self {
        let [columns, rows] = [page.width, page.height].map(|side| floor(side / size) + 4);
        let point = |index: i32| {
            let (column, row) = (index % columns - 1, index / columns - 1);
            (
                (column as f32 + hash(column, row, seed)) * size,
                (row as f32 + hash(row, column, !seed)) * size,
            )
        };
        Self { size, columns, points: (0..columns * rows).map(point).collect() }
    }

    pub fn at(&self, x: f32, y: f32) -> Shard {
        let corner = floor(y / self.size) * self.columns + floor(x / self.size);
        // Pack the squared distance above the point's index, so that `min` carries the index along.
        let (mut nearest, mut second) = (u64::MAX, u64::MAX);
        for row in 0..3 {
            let start = (corner + row * self.columns) as usize;
            for (index, (px, py)) in (start..).zip(&self.points[start..start + 3]) {
                let ranked = u64::from(((px - x) * (px - x) + (py - y) * (py - y)).to_bits()) << 32
                    | index as u64;
                (nearest, second) = (nearest.min(ranked), second.min(nearest.max(ranked)));
            }
        }
        let [(near, (ax, ay)), (far, (bx, by))] = [nearest, second].map(|ranked| {
            (f32::from_bits((ranked >> 32) as u32), self.points[ranked as u32 as usize])
        });
        Shard {
            id: nearest as i32,
            offset: ((x - ax) / self.size, (y - ay) / self.size),
            crack: (far - near) / (2.0 * length(ax - bx, ay - by).max(1e-3)),
        }
    }

    /// The facet at a point, and then the one beside it.
    pub fn facets(&self, x: Floats, y: Floats) -> [Facet; 2] {
        let nearest = self.nearest_four(x, y);
        let point = |index: Ints| {
            let points = index.to_array().map(|index| self.points[index as usize]);
            (Floats::from_fn(|lane| points[lane].0), Floats::from_fn(|lane| points[lane].1))
        };
        let ((near, shard), (ax, ay)) = (nearest[0], point(nearest[0].1));
        let facet = |(far, beyond): (Floats, Ints)| {
            let (bx, by) = point(beyond);
            let unit = 1.0 / length(ax - bx, ay - by).max(1e-3);
            let slope = ((bx - ax) * unit, (by - ay) * unit);
            Facet { id: (shard, beyond), slope, crack: (far - near) * 0.5 * unit }
        };
        let [first, second] = facet(nearest[1]).ordered(facet(nearest[2]));
        first.ordered(second.ordered(facet(nearest[3]))[0])
    }

    /// The squared distance and the index of the four nearest points. The lower index wins a tie.
    #[inline]
    fn nearest_four(&self, x: Floats, y: Floats) -> [(Floats, Ints); 4] {
        let corners = (y / self.size).floor() * self.columns + (x / self.size).floor();
        let [first, .., last] = corners.to_array();
        let mut nearest = [(Floats::from(f32::MAX), Ints::ZERO); 4];
        // The eight pixels are adjacent in one row, so they seldom span more than one grid square.
        for (row, column) in (0..3).flat_map(|row| (first..last + 3).map(move |at| (row, at))) {
            let (index, offset) = (row * self.columns + column, all(column) - corners);
            let (px, py) = self.points[index as usize];
            let is_around: Mask = offset.simd_gt(all(-1)) & offset.simd_lt(all(3));
            let squared = pick(is_around, (px - x) * (px - x) + (py - y) * (py - y), f32::MAX);
            let mut moving = (squared, all(index));
            for place in &mut nearest {
                let (is_nearer, old) = (squared.below(place.0), *place);
                *place = (moving.0.min(old.0), is_nearer.select(moving.1, old.1));
                moving = (moving.0.max(old.0), is_nearer.select(old.1, moving.1));
            }
        }
        nearest
    }
}
