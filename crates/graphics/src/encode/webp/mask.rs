//! The alpha of a frame that is sent in blocks, as a lossless WebP stream (RFC 9649).
//!
//! libwebp would search every pixel for patterns, which is slow. The format lets each block choose
//! its own prefix codes, and a code with one symbol takes no bits. So we write little more than the
//! list of blocks that are sent.

use super::BLOCK;
use super::bits::Bits;
use crate::draw::scene::Pixels;

/// Which pixels of a block are sent. The discriminant is the index of the block's code group.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Cover {
    Nothing,
    Whole,
    /// Skips translucent corner pixels: blending one over itself would make it more opaque.
    OpaquePixels,
}

/// The data of an `ALPH` chunk. `covers` has the blocks of the picture, row by row.
pub(super) fn encode(picture: Pixels<'_>, covers: &[Cover]) -> Vec<u8> {
    const LOSSLESS_AND_UNFILTERED: u32 = 1;
    let mut bits = Bits::default();
    bits.put(LOSSLESS_AND_UNFILTERED, 8);
    // No transform and no colour cache. An image of each block's group follows, also without a
    // cache.
    bits.put(0b100, 3);
    bits.put(BLOCK.ilog2() - 2, 3);
    bits.put(0, 1);
    group(&mut bits, code_of_three);
    for cover in covers {
        match cover {
            Cover::Nothing => bits.put(0, 1),
            Cover::Whole => bits.put(0b01, 2),
            Cover::OpaquePixels => bits.put(0b11, 2),
        }
    }
    let groups = covers.iter().max().map_or(1, |&last| last as usize + 1);
    for levels in [&[0][..], &[255], &[0, 255]].into_iter().take(groups) {
        group(&mut bits, |bits| simple_code(bits, levels));
    }
    let bands = picture.pixels.chunks(picture.width * BLOCK);
    for (band, covers) in bands.zip(covers.chunks(picture.width.div_ceil(BLOCK))) {
        let spans = band.chunks(picture.width).flat_map(|row| row.chunks(BLOCK).zip(covers));
        for (span, _) in spans.filter(|(_, cover)| **cover == Cover::OpaquePixels) {
            span.iter().for_each(|pixel| bits.put(u32::from(pixel[3] == 255), 1));
        }
    }
    bits.finish()
}

/// Green carries the values. The codes of red, blue, alpha and distance have only zero.
fn group(bits: &mut Bits, green: impl FnOnce(&mut Bits)) {
    green(bits);
    (0..4).for_each(|_| simple_code(bits, &[0]));
}

/// Writes a "simple" prefix code, which has one or two symbols.
fn simple_code(bits: &mut Bits, symbols: &[u32]) {
    // Three flags: the code is simple, its symbol count minus one, and its first symbol has 8 bits.
    [1, symbols.len() as u32 - 1, 1].into_iter().for_each(|flag| bits.put(flag, 1));
    symbols.iter().for_each(|&symbol| bits.put(symbol, 8));
}

/// Gives the symbols 0, 1 and 2 the lengths 1, 2 and 2.
fn code_of_three(bits: &mut Bits) {
    // A normal code. Its lengths use a code with five entries, for the symbols 17, 18, 0, 1 and 2.
    bits.put(0, 1);
    bits.put(5 - 4, 4);
    [0, 0, 0, 1, 1].into_iter().for_each(|length| bits.put(length, 3));
    // Declare that three lengths follow, with the count stored in two bits. Then write the lengths.
    bits.put(1, 1);
    bits.put(0, 3);
    bits.put(3 - 2, 2);
    bits.put(0b110, 3);
}
