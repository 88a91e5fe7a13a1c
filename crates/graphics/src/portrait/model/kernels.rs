//! The operations that change a tensor's shape. Inner loops run over channels, so that they are
//! vectorised without reordering any sum.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, f32x16};
use rayon::prelude::*;

use super::Tensor;
use crate::widest;

/// Outputs and pixels that are summed together: as many as fit in the registers.
const LANES: usize = 8;
const PIXELS: usize = 4;
/// A layer is split over the cores in bands of about this many products.
const BAND_WORK: usize = 400_000;
/// The channels that a depthwise convolution sums together. No layer has fewer channels.
const DEPTHWISE_LANES: usize = 16;

/// A matrix and a bias, which take each pixel's inputs to its outputs.
pub(super) struct Dense {
    inputs: usize,
    pub(super) outputs: usize,
    /// For each block of outputs: its bias, and then its weights for each input.
    blocks: Vec<[f32; LANES]>,
}

impl Dense {
    /// `weights` holds a row of inputs for each output.
    pub(super) fn new(weights: &[f32], bias: &[f32]) -> Self {
        let (outputs, inputs) = (bias.len(), weights.len() / bias.len());
        let mut blocks = vec![[0.0; LANES]; outputs.div_ceil(LANES) * (inputs + 1)];
        for (output, row) in weights.chunks_exact(inputs).enumerate() {
            let block = &mut blocks[output / LANES * (inputs + 1)..];
            for (lanes, &weight) in block.iter_mut().zip([bias[output]].iter().chain(row)) {
                lanes[output % LANES] = weight;
            }
        }
        Self { inputs, outputs, blocks }
    }

    fn apply(&self, from: &[f32], to: &mut [f32]) {
        if from.len() == self.inputs {
            widest!(simd => self.apply_to::<_, 1>(simd, from, to));
        } else {
            widest!(simd => self.apply_to::<_, PIXELS>(simd, from, to));
        }
    }

    #[inline(always)]
    fn apply_to<S: Simd, const COUNT: usize>(&self, simd: S, from: &[f32], to: &mut [f32]) {
        let (inputs, outputs) = (self.inputs, self.outputs);
        for (from, to) in from.chunks_exact(COUNT * inputs).zip(to.chunks_mut(COUNT * outputs)) {
            let pixels: [&[f32]; COUNT] = std::array::from_fn(|i| &from[i * inputs..][..inputs]);
            for (index, block) in self.blocks.chunks_exact(inputs + 1).enumerate() {
                let mut sums = [f32x8::load_array_ref(simd, &block[0]); COUNT];
                for (input, weights) in block[1..][..inputs].iter().enumerate() {
                    let weights = f32x8::load_array_ref(simd, weights);
                    for (sum, pixel) in sums.iter_mut().zip(pixels) {
                        *sum += weights * pixel[input];
                    }
                }
                for (pixel, sum) in sums.into_iter().enumerate() {
                    let rest = &mut to[pixel * outputs..][index * LANES..outputs];
                    match rest.first_chunk_mut() {
                        Some(lanes) => sum.store_array(lanes),
                        None => store_part(rest, &sum.to_array()),
                    }
                }
            }
        }
    }
}

/// Calls `fill` on bands of a tensor's rows, on every core, with each band's first row. `work` is
/// the number of products for each value.
fn in_bands(output: &mut Tensor, work: usize, fill: impl Fn(usize, &mut [f32]) + Sync) {
    let length = output.side * output.channels;
    let rows = (BAND_WORK / (length * work)).max(4);
    let bands = output.values.par_chunks_mut(rows * length).enumerate();
    bands.for_each(|(index, band)| fill(index * rows, band));
}

// Not inlined, or the compiler merges this with the full-width copy and calls `memcpy` for both.
#[inline(never)]
fn store_part(to: &mut [f32], from: &[f32]) {
    to.copy_from_slice(&from[..to.len()]);
}

/// The input rows under one output row, with zeros around them as "same" padding has it.
struct PaddedRows {
    size: usize,
    stride: usize,
    /// Values in a padded row.
    length: usize,
    values: Vec<f32>,
    is_empty: bool,
}

impl PaddedRows {
    fn new(input: &Tensor, size: usize, stride: usize) -> Self {
        let length = (input.side + size - stride) * input.channels;
        Self { size, stride, length, values: vec![0.0; size * length], is_empty: true }
    }

    /// Moves down to the next output row, `y`, and gives where each of its input rows starts.
    fn advance(&mut self, input: &Tensor, y: usize) -> impl Iterator<Item = usize> + use<> {
        let Self { size, stride, length, .. } = *self;
        let (before, width) = ((size - stride) / 2, input.side * input.channels);
        let rows = y * stride..y * stride + size;
        for row in
            rows.clone().skip(if std::mem::take(&mut self.is_empty) { 0 } else { size - stride })
        {
            let to = &mut self.values[row % size * length + before * input.channels..][..width];
            match row.checked_sub(before).filter(|&row| row < input.side) {
                Some(row) => to.copy_from_slice(&input.values[row * width..][..width]),
                None => to.fill(0.0),
            }
        }
        rows.map(move |row| row % size * length)
    }
}

pub(super) fn convolve(
    input: &Tensor,
    size: usize,
    stride: usize,
    weights: &Dense,
    mut output: Tensor,
) -> Tensor {
    let (side, length) = (output.side, output.side * output.channels);
    in_bands(&mut output, weights.inputs, |top, band| {
        if size == 1 {
            let pixels = band.len() / weights.outputs;
            return weights.apply(
                &input.values[top * side * weights.inputs..][..pixels * weights.inputs],
                band,
            );
        }
        let (mut rows, run) = (PaddedRows::new(input, size, stride), size * input.channels);
        let mut patches = vec![0.0; side * weights.inputs];
        for (y, to) in (top..).zip(band.chunks_exact_mut(length)) {
            for (row, start) in rows.advance(input, y).enumerate() {
                for (x, patch) in patches.chunks_exact_mut(weights.inputs).enumerate() {
                    let from = &rows.values[start + x * stride * input.channels..][..run];
                    patch[row * run..][..run].copy_from_slice(from);
                }
            }
            weights.apply(&patches, to);
        }
    });
    output
}

/// A convolution of each channel by itself.
pub(super) struct Depthwise {
    size: usize,
    pub(super) stride: usize,
    /// For each block of channels: the first of them, their bias and their weights for each tap.
    blocks: Vec<(usize, [f32; DEPTHWISE_LANES], Vec<[f32; DEPTHWISE_LANES]>)>,
}

impl Depthwise {
    pub(super) fn new(size: usize, stride: usize, weights: &[f32], bias: &[f32]) -> Self {
        let blocks = (0..bias.len()).step_by(DEPTHWISE_LANES).map(|first| {
            // The last block overlaps the one before it, so that it is whole.
            let first = first.min(bias.len() - DEPTHWISE_LANES);
            let lanes = |values: &[f32]| std::array::from_fn(|lane| values[first + lane]);
            (first, lanes(bias), weights.chunks_exact(bias.len()).map(lanes).collect())
        });
        Self { size, stride, blocks: blocks.collect() }
    }

    pub(super) fn apply(&self, input: &Tensor, mut output: Tensor) -> Tensor {
        let (channels, length) = (input.channels, output.side * input.channels);
        in_bands(&mut output, 2 * self.size * self.size, |top, band| {
            let (mut rows, mut taps) = (PaddedRows::new(input, self.size, self.stride), Vec::new());
            for (y, to) in (top..).zip(band.chunks_exact_mut(length)) {
                taps.clear();
                for start in rows.advance(input, y) {
                    taps.extend((0..self.size).map(|x| start + x * channels));
                }
                widest!(simd => self.fill_row(simd, &rows.values, &taps, to.chunks_exact_mut(channels)));
            }
        });
        output
    }

    #[inline(always)]
    fn fill_row<S: Simd>(
        &self,
        simd: S,
        rows: &[f32],
        taps: &[usize],
        pixels: std::slice::ChunksExactMut<'_, f32>,
    ) {
        for (x, pixel) in pixels.enumerate() {
            for (first, bias, weights) in &self.blocks {
                let from = &rows[x * self.stride * pixel.len() + first..];
                let mut sum = f32x16::load_array_ref(simd, bias);
                for (&tap, weights) in taps.iter().zip(weights) {
                    let values = f32x16::from_slice(simd, &from[tap..tap + DEPTHWISE_LANES]);
                    sum += values * f32x16::load_array_ref(simd, weights);
                }
                sum.store_slice(&mut pixel[*first..first + DEPTHWISE_LANES]);
            }
        }
    }
}

pub(super) fn convolve_transposed(input: &Tensor, weights: &Dense, mut output: Tensor) -> Tensor {
    let mut squares = vec![[0.0; 4]; input.side];
    let rows = input.values.chunks_exact(input.side * input.channels);
    for (from, to) in rows.zip(output.values.chunks_exact_mut(2 * output.side)) {
        weights.apply(from, squares.as_flattened_mut());
        for (x, square) in squares.iter().enumerate() {
            to[2 * x..][..2].copy_from_slice(&square[..2]);
            to[output.side + 2 * x..][..2].copy_from_slice(&square[2..]);
        }
    }
    output
}

fn pixel(tensor: &Tensor, x: usize, y: usize) -> &[f32] {
    &tensor.values[(y * tensor.side + x) * tensor.channels..][..tensor.channels]
}

pub(super) fn max_pool(input: &Tensor, mut output: Tensor) -> Tensor {
    for (index, to) in output.values.chunks_exact_mut(input.channels).enumerate() {
        let (x, y) = (index % output.side * 2, index / output.side * 2);
        to.copy_from_slice(pixel(input, x, y));
        for from in [pixel(input, x + 1, y), pixel(input, x, y + 1), pixel(input, x + 1, y + 1)] {
            to.iter_mut().zip(from).for_each(|(a, &b)| *a = if b > *a { b } else { *a });
        }
    }
    output
}

pub(super) fn average_pool(input: &Tensor) -> Tensor {
    let mut values = vec![0.0; input.channels];
    for pixel in input.values.chunks_exact(input.channels) {
        values.iter_mut().zip(pixel).for_each(|(sum, value)| *sum += value);
    }
    values.iter_mut().for_each(|sum| *sum /= (input.side * input.side) as f32);
    Tensor { side: 1, channels: input.channels, values }
}

/// Each new pixel lies a quarter of the way from its nearest old pixel to the next nearest.
pub(super) fn resize_bilinear(input: &Tensor, mut output: Tensor) -> Tensor {
    let blend = |from: &[f32], index: usize, to: &mut [f32]| {
        let next = ((index + index % 2 * 2).saturating_sub(1) / 2).min(input.side - 1);
        let (near, far) = (&from[index / 2 * to.len()..], &from[next * to.len()..]);
        for ((to, near), far) in to.iter_mut().zip(near).zip(far) {
            *to = near * 0.75 + far * 0.25;
        }
    };
    let mut row = vec![0.0; input.side * input.channels];
    for (y, to) in output.values.chunks_exact_mut(2 * row.len()).enumerate() {
        blend(&input.values, y, &mut row);
        for (x, to) in to.chunks_exact_mut(input.channels).enumerate() {
            blend(&row, x, to);
        }
    }
    output
}

pub(super) fn pad_channels(input: &Tensor, mut output: Tensor) -> Tensor {
    output.values.fill(0.0);
    let pixels = input.values.chunks_exact(input.channels);
    for (to, from) in output.values.chunks_exact_mut(output.channels).zip(pixels) {
        to[..from.len()].copy_from_slice(from);
    }
    output
}
