//! LZW, to the bytes that the `gif` crate gives. Nearly all of a later frame is transparent, and
//! that crate looks up each pixel of a run, where this takes the run in one step.

use super::palette::TRANSPARENT;
use crate::encode::bits::Bits;

const WIDEST: u32 = 12;
/// Four slots for each code.
const SLOT_BITS: u32 = WIDEST + 2;
/// The `gif` crate spends a code on this follower of a string, but does not store it. Nor do we,
/// since a `classic` card keeps its bytes.
const FORGOTTEN_FOLLOWER: u16 = 17;

/// The bits in an index, and then the codes.
pub(super) fn compress(mut indices: &[u8]) -> Vec<u8> {
    let depth = (indices.iter().max().unwrap_or(&0) | 3).ilog2() + 1;
    let (clear, end) = (1 << depth, (1 << depth) + 1);
    let (mut bits, mut table) = (Bits::default(), Table::new(end));
    bits.put(depth, 8);
    bits.put(clear, table.width());
    while !indices.is_empty() {
        let width = table.width();
        bits.put(table.take_longest(&mut indices), width);
        if !indices.is_empty() && table.last == 1 << WIDEST {
            bits.put(clear, WIDEST);
            table = Table::new(end);
        }
    }
    bits.put(end, table.width());
    bits.finish()
}

/// The strings that have codes.
struct Table {
    /// Hashed. From the top: a string's code, the index that follows it, and the code of the two.
    slots: Vec<u32>,
    /// The codes of one transparent pixel, of two, and so on.
    runs: Vec<u32>,
    /// For each code, how many others extend it by one index.
    followers: Vec<u16>,
    last: u32,
}

impl Table {
    fn new(last: u32) -> Self {
        let (slots, followers) = (vec![0; 1 << SLOT_BITS], vec![0; 1 << WIDEST]);
        Self { slots, runs: vec![TRANSPARENT.into()], followers, last }
    }

    fn width(&self) -> u32 {
        (self.last.ilog2() + 1).min(WIDEST)
    }

    /// Takes the longest known string off the front, and gives the next code to one index more.
    fn take_longest(&mut self, indices: &mut &[u8]) -> u32 {
        let run = transparent_run(&indices[..indices.len().min(self.runs.len())]);
        let mut code = if run == 0 { indices[0].into() } else { self.runs[run - 1] };
        *indices = &indices[run.max(1)..];
        self.last += 1;
        while let [next, rest @ ..] = *indices {
            let slot = self.slot(key(code, *next));
            if self.slots[slot] == 0 {
                self.store(slot, code, *next);
                break;
            }
            (code, *indices) = (self.slots[slot] % (1 << WIDEST), rest);
        }
        code
    }

    fn store(&mut self, slot: usize, code: u32, next: u8) {
        self.followers[code as usize] += 1;
        if self.followers[code as usize] == FORGOTTEN_FOLLOWER {
            return;
        }
        self.slots[slot] = (key(code, next) << WIDEST) | self.last;
        if next == TRANSPARENT && self.runs.last() == Some(&code) {
            self.runs.push(self.last);
        }
    }

    /// Where a key is, or else where it belongs.
    fn slot(&self, key: u32) -> usize {
        let mut slot = (key.wrapping_mul(0x9e37_79b1) >> (32 - SLOT_BITS)) as usize;
        while self.slots[slot] != 0 && self.slots[slot] >> WIDEST != key {
            slot = (slot + 1) % (1 << SLOT_BITS);
        }
        slot
    }
}

fn key(code: u32, next: u8) -> u32 {
    (code << 8) | u32::from(next)
}

/// How many transparent pixels come first.
fn transparent_run(indices: &[u8]) -> usize {
    let whole = 8 * indices.as_chunks().0.iter().take_while(|&&it| it == [TRANSPARENT; 8]).count();
    whole + indices[whole..].iter().take_while(|&&index| index == TRANSPARENT).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_gives_the_bytes_of_the_gif_crate() {
        let mut random = fastrand::Rng::with_seed(1);
        // The short ones end at every point around a change of width, and around a full table.
        let noise = (1..800).chain(3800..4100).map(|length| (length, 255, 0.0));
        let long = [1, 3, 4, 100, 255].into_iter().flat_map(|most| {
            [0.0, 0.5, 0.95, 0.9995, 1.0].map(|transparent| (300_000, most, transparent))
        });
        for (length, most, transparent) in noise.chain(long) {
            let index =
                |_| if random.f32() < transparent { TRANSPARENT } else { random.u8(..=most) };
            let indices: Vec<u8> = (0..length).map(index).collect();
            let mut frame =
                ::gif::Frame { buffer: indices.as_slice().into(), ..Default::default() };
            frame.make_lzw_pre_encoded();
            assert!(
                compress(&indices) == *frame.buffer,
                "{length} up to {most}, {transparent} clear"
            );
        }
    }
}
