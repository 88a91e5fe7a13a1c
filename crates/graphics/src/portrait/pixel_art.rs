//! Recognising pixel art, which must be enlarged without smoothing.

use std::collections::BTreeSet;

use tiny_skia::Pixmap;

const LARGEST_SIDE: usize = 160;
const MOST_COLOURS: usize = 64;

/// Whether a picture is pixel art, at its own size or already enlarged by a whole factor.
/// If so, this is the picture with one pixel for each of the artist's.
pub(super) fn reduce(picture: &Pixmap) -> Option<Pixmap> {
    let (width, height) = (picture.width() as usize, picture.height() as usize);
    let pixels = picture.data().as_chunks::<4>().0;
    let is_made_of = |block: usize| {
        pixels.chunks_exact(width * block).all(|band| {
            let first = &band[..width];
            first.chunks_exact(block).all(|run| run.iter().all(|pixel| *pixel == run[0]))
                && band.chunks_exact(width).all(|row| row == first)
        })
    };
    // A picture fewer than eight blocks across is a pattern, not a drawing.
    let blocks = width.max(height).div_ceil(LARGEST_SIDE)..=(width.min(height) / 8).max(1);
    let block = blocks.rev().find(|&n| width % n == 0 && height % n == 0 && is_made_of(n))?;

    let rows = pixels.chunks_exact(width).step_by(block);
    let art: Vec<[u8; 4]> = rows.flat_map(|row| row.iter().step_by(block).copied()).collect();
    if art.iter().collect::<BTreeSet<_>>().len() > MOST_COLOURS {
        return None;
    }
    let mut reduced = Pixmap::new((width / block) as u32, (height / block) as u32)?;
    reduced.data_mut().copy_from_slice(art.as_flattened());
    Some(reduced)
}
