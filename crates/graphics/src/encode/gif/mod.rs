//! GIF. The first frame has a palette of its own and is dithered, which keeps skin smooth. Later
//! frames hold only what changes, in a palette made of the colours that move.

mod palette;

use ::gif::{DisposalMethod, Encoder, Frame, Repeat};

use self::palette::{Palette, TRANSPARENT};
use super::{Film, changed};
use crate::draw::lanes::LANES;
use crate::draw::scene::Pixels;
use crate::system::files::Sink;
use crate::{Error, Result};

/// The highest frame rate that works, since browsers show a 10 ms frame for 100 ms.
pub const FASTEST: u32 = 50;
/// Moments that the palette of moving colours is drawn from.
const SAMPLED_MOMENTS: usize = 8;

pub fn encode(film: Film<'_>, out: &mut dyn Sink) -> Result<()> {
    // Run the two jobs side by side, since each mostly uses one thread.
    let (moving, first) =
        rayon::join(|| moving_palette(film), || first_frame(film.reader().show(0).1));
    let frame = |index: usize, before: Option<Pixels<'_>>, picture: Pixels<'_>| {
        let mut frame =
            before.map_or_else(|| first.clone(), |before| later_frame(before, picture, &moving));
        frame.delay = film.delay(index, 100).max(100 / FASTEST) as u16;
        (frame.dispose, frame.transparent) = (DisposalMethod::Keep, Some(TRANSPARENT));
        frame.make_lzw_pre_encoded();
        frame
    };
    let failed = |cause| Error::io(format!("cannot encode the GIF: {cause}"));
    let (width, height) = film.scene.size();
    let mut encoder =
        Encoder::new(Vec::new(), width as u16, height as u16, &moving.table()).map_err(failed)?;
    encoder.set_repeat(Repeat::Infinite).map_err(failed)?;
    film.stream(frame, |frame| {
        encoder.write_lzw_pre_encoded_frame(&frame).map_err(failed)?;
        out.add(&std::mem::take(encoder.get_mut()))
    })?;
    let trailer = encoder.into_inner().map_err(failed)?;
    out.add(&[film.metadata, &trailer].concat())
}

fn moving_palette(film: Film<'_>) -> Palette {
    let (mut reader, mut samples) = (film.reader(), Vec::new());
    for index in (1..film.moments.len()).step_by(film.moments.len().div_ceil(SAMPLED_MOMENTS)) {
        let (before, after) = reader.show(index);
        let pixels = before.unwrap_or(after).pixels.iter().zip(after.pixels).step_by(3);
        samples.extend(pixels.filter(|(old, new)| old != new).map(|(_, new)| *new));
    }
    Palette::new(samples.into_iter())
}

/// Floyd–Steinberg dithering, in sixteenths.
fn first_frame(picture: Pixels<'_>) -> Frame<'static> {
    // Sample the middle of the picture three times over, so that the face gets more colours.
    let face = (picture.height() / 8..picture.height() / 2)
        .flat_map(|y| &picture.row(y)[picture.width * 3 / 10..picture.width * 7 / 10]);
    let palette = Palette::new(picture.pixels.iter().step_by(5).chain(face.step_by(2)).copied());
    let mut indices = Vec::with_capacity(picture.pixels.len());
    let (mut errors, mut below) =
        (vec![[0_i16; 3]; picture.width + 2], vec![[0_i16; 3]; picture.width + 2]);
    for row in picture.pixels.chunks(picture.width) {
        for (x, pixel) in row.iter().enumerate() {
            if pixel[3] < 128 {
                indices.push(TRANSPARENT);
                continue;
            }
            let wanted = std::array::from_fn(|i| {
                (i16::from(pixel[i]) + errors[x + 1][i] / 16).clamp(0, 255) as u8
            });
            let index = palette.index(wanted);
            for (i, got) in palette.colour(index).into_iter().enumerate() {
                // Cap the error, or a colour that the palette lacks would smear across its
                // neighbours.
                let error = (i16::from(wanted[i]) - i16::from(got)).clamp(-16, 16);
                errors[x + 2][i] += error * 7;
                below[x][i] += error * 3;
                below[x + 1][i] += error * 5;
                below[x + 2][i] += error;
            }
            indices.push(index);
        }
        std::mem::swap(&mut errors, &mut below);
        below.fill([0; 3]);
    }
    let (width, height) = (picture.width as u16, picture.height() as u16);
    Frame {
        width,
        height,
        palette: Some(palette.table()),
        buffer: indices.into(),
        ..Frame::default()
    }
}

fn later_frame(before: Pixels<'_>, after: Pixels<'_>, palette: &Palette) -> Frame<'static> {
    let (columns, rows) = changed(before, after);
    let mut indices = vec![TRANSPARENT; columns.len() * rows.len()];
    for (y, line) in rows.clone().zip(indices.chunks_mut(columns.len())) {
        let [old, new] = [before, after].map(|frame| frame.row(y)[columns.clone()].chunks(LANES));
        for (line, (old, new)) in line.chunks_mut(LANES).zip(old.zip(new)) {
            if old.first_chunk::<LANES>().is_some_and(|old| Some(old) == new.first_chunk()) {
                continue;
            }
            for (out, (&[r, g, b, _], new)) in line.iter_mut().zip(old.iter().zip(new)) {
                let (old, new) =
                    (palette.index([r, g, b]), palette.index([new[0], new[1], new[2]]));
                *out = if old == new { TRANSPARENT } else { new };
            }
        }
    }
    let [left, top, width, height] =
        [columns.start, rows.start, columns.len(), rows.len()].map(|n| n as u16);
    Frame { left, top, width, height, buffer: indices.into(), ..Frame::default() }
}
