//! The tiles of a packed portrait, and those of them that a card leaves out.

use std::collections::BTreeMap;
use std::ops::Range;

use sha2::{Digest, Sha256};
use tiny_skia::Pixmap;

use crate::draw::mark::Area;

/// A tile's side in pixels, a multiple of JPEG's 8-pixel blocks.
const SIZE: usize = 16;
/// Tiles that touch this area are never withheld: the face is here, and `fill` spreads from here.
const CENTRE: Area = Area::new(0.25, 0.12, 0.5, 0.6);

/// Half of a SHA-256.
type TileDigest = [u8; 16];

#[derive(Clone, Copy)]
pub(super) struct Tile {
    /// Counted along the rows.
    index: usize,
    /// The side of the whole portrait, in pixels.
    side: usize,
}

impl Tile {
    pub(super) fn all(side: u32) -> impl Iterator<Item = Self> {
        let side = side as usize;
        (0..side.div_ceil(SIZE).pow(2)).map(move |index| Self { index, side })
    }

    /// Its columns and its rows.
    fn pixels(self) -> [Range<usize>; 2] {
        let across = self.side.div_ceil(SIZE);
        [self.index % across, self.index / across]
            .map(|place| place * SIZE..((place + 1) * SIZE).min(self.side))
    }

    /// Where each of its rows lies in the square's bytes.
    fn rows(self) -> impl Iterator<Item = Range<usize>> {
        let [columns, rows] = self.pixels();
        rows.map(move |y| 4 * (y * self.side + columns.start)..4 * (y * self.side + columns.end))
    }

    /// In shares of the side.
    pub(super) fn area(self) -> Area {
        let ([columns, rows], share) = (self.pixels(), |at: usize| at as f32 / self.side as f32);
        Area::new(share(columns.start), share(rows.start), share(columns.len()), share(rows.len()))
    }

    pub(super) fn is_central(self) -> bool {
        let area = self.area();
        area.x < CENTRE.right()
            && area.right() > CENTRE.x
            && area.y < CENTRE.bottom()
            && area.bottom() > CENTRE.y
    }

    pub(super) fn digest(self, square: &Pixmap) -> TileDigest {
        let mut hasher = Sha256::new();
        self.rows().for_each(|row| hasher.update(&square.data()[row]));
        let digest = hasher.finalize();
        std::array::from_fn(|at| digest[at])
    }

    pub(super) fn is_clear(self, square: &Pixmap) -> bool {
        self.rows().all(|row| square.data()[row].iter().fold(0, |any, level| any | level) == 0)
    }

    pub(super) fn is_black(self, square: &Pixmap) -> bool {
        let is_black = |pixel: &[u8; 4]| pixel[..3] == [0; 3];
        self.rows().all(|row| square.data()[row].as_chunks().0.iter().all(is_black))
    }

    pub(super) fn clear(self, square: &mut Pixmap) {
        self.rows().for_each(|row| square.data_mut()[row].fill(0));
    }
}

/// The digest of each tile that is left out, by its index.
#[derive(Clone, Default)]
pub(super) struct Withheld(BTreeMap<usize, TileDigest>);

impl Withheld {
    pub(super) fn add(&mut self, tile: Tile, square: &Pixmap) {
        self.0.insert(tile.index, tile.digest(square));
    }

    pub(super) fn digest_of(&self, tile: Tile) -> Option<TileDigest> {
        self.0.get(&tile.index).copied()
    }

    pub(super) fn tiles(&self, side: u32) -> impl Iterator<Item = Tile> {
        self.0.keys().map(move |&index| Tile { index, side: side as usize })
    }

    /// A byte for each tile, which is 1 if it is withheld, and then the digests of those.
    pub(super) fn write(&self, out: &mut Vec<u8>, side: u32) {
        out.extend(Tile::all(side).map(|tile| u8::from(self.0.contains_key(&tile.index))));
        out.extend(self.0.values().flatten());
    }

    /// Also returns the bytes that follow.
    pub(super) fn read(bytes: &[u8], side: u32) -> Option<(Self, &[u8])> {
        let (marks, mut rest) = bytes.split_at_checked(Tile::all(side).count())?;
        let mut withheld = Self::default();
        for (tile, _) in Tile::all(side).zip(marks).filter(|(_, mark)| **mark != 0) {
            let (digest, after) = rest.split_first_chunk().filter(|_| !tile.is_central())?;
            withheld.0.insert(tile.index, *digest);
            rest = after;
        }
        Some((withheld, rest))
    }

    /// Spreads the picture outwards into the withheld tiles: sideways, then up and down.
    pub(super) fn fill(&self, square: &mut Pixmap) {
        if self.0.is_empty() {
            return;
        }
        let (side, pixels) = (square.width() as usize, square.data_mut().as_chunks_mut::<4>().0);
        let across = side.div_ceil(SIZE);
        let mut is_withheld = vec![false; across * across];
        self.0.keys().for_each(|&index| is_withheld[index] = true);
        // A line is a column if `is_column`, and takes its colours from the line `from`.
        let mut spread = |is_column: bool, line: usize, from: usize, along: &Range<usize>| {
            let place = |line: usize, at: usize| if is_column { (line, at) } else { (at, line) };
            let is_wanted = |start: &usize| {
                let (x, y) = place(line, *start);
                is_withheld[y / SIZE * across + x / SIZE]
            };
            for start in (along.start / SIZE * SIZE..along.end).step_by(SIZE).filter(is_wanted) {
                for at in start.max(along.start)..(start + SIZE).min(along.end) {
                    let near = [at.saturating_sub(2), at, at + 2].map(|at| {
                        let (x, y) = place(from, at.clamp(along.start, along.end - 1));
                        pixels[y * side + x].map(u16::from)
                    });
                    let (x, y) = place(line, at);
                    pixels[y * side + x] = std::array::from_fn(|i| {
                        ((near[0][i] + near[1][i] + near[2][i] + 1) / 3) as u8
                    });
                }
            }
        };
        let [top, bottom] = [CENTRE.y, CENTRE.bottom()].map(|share| (share * side as f32) as usize);
        let (middle, band, all) = (side / 2, top..bottom.max(top + 1), 0..side);
        (0..middle).rev().for_each(|x| spread(true, x, x + 1, &band));
        (middle + 1..side).for_each(|x| spread(true, x, x - 1, &band));
        (0..band.start).rev().for_each(|y| spread(false, y, y + 1, &all));
        (band.end..side).for_each(|y| spread(false, y, y - 1, &all));
    }
}
