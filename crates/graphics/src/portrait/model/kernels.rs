//! The operations that change a tensor's shape. Inner loops run over channels, so that they are
//! vectorised without reordering any sum.

use wide::f32x4;

use super::Tensor;

/// Outputs and pixels that are summed together: as many as fit in the registers.
const LANES: usize = 8;
const PIXELS: usize = 4;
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
            self.apply_to::<1>(from, to);
        } else {
            self.apply_to::<PIXELS>(from, to);
        }
    }

    fn apply_to<const COUNT: usize>(&self, from: &[f32], to: &mut [f32]) {
        let (inputs, outputs) = (self.inputs, self.outputs);
        for (from, to) in from.chunks_exact(COUNT * inputs).zip(to.chunks_mut(COUNT * outputs)) {
            let pixels: [&[f32]; COUNT] = std::array::from_fn(|i| &from[i * inputs..][..inputs]);
            for (index, block) in self.blocks.chunks_exact(inputs + 1).enumerate() {
                let (start, sums) =
                    (index * LANES, weighted_sums(pixels, &block[0], &block[1..][..inputs]));
                for (pixel, [low, high]) in sums.into_iter().enumerate() {
                    let sum = [low.to_array(), high.to_array()];
                    let rest = &mut to[pixel * outputs..][start..outputs];
                    match rest.first_chunk_mut::<LANES>() {
                        Some(lanes) => lanes.copy_from_slice(sum.as_flattened()),
                        None => store_part(rest, sum.as_flattened()),
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn weighted_sums<const COUNT: usize>(
    pixels: [&[f32]; COUNT],
    bias: &[f32; LANES],
    weights: &[[f32; LANES]],
) -> [[f32x4; 2]; COUNT] {
    let mut sums = [[four(bias, 0), four(bias, 4)]; COUNT];
    for (input, weights) in weights.iter().enumerate() {
        let (low, high) = (four(weights, 0), four(weights, 4));
        for (sum, pixel) in sums.iter_mut().zip(pixels) {
            let value = f32x4::splat(pixel[input]);
            *sum = [sum[0] + value * low, sum[1] + value * high];
        }
    }
    sums
}

// Not inlined, or the compiler merges this with the full-width copy and calls `memcpy` for both.
#[inline(never)]
fn store_part(to: &mut [f32], from: &[f32]) {
    to.copy_from_slice(&from[..to.len()]);
}

#[inline(always)]
fn four(values: &[f32], at: usize) -> f32x4 {
    f32x4::from_array([values[at], values[at + 1], values[at + 2], values[at + 3]])
}

/// The input rows under one output row, with zeros around them as "same" padding has it.
struct PaddedRows {
    size: usize,
    stride: usize,
    /// Values in a padded row.
    length: usize,
    values: Vec<f32>,
}

impl PaddedRows {
    fn new(input: &Tensor, size: usize, stride: usize) -> Self {
        let length = (input.side + size - stride) * input.channels;
        Self { size, stride, length, values: vec![0.0; size * length] }
    }

    /// Moves down to the next output row, `y`, and gives where each of its input rows starts.
    fn advance(&mut self, input: &Tensor, y: usize) -> impl Iterator<Item = usize> + use<> {
        let Self { size, stride, length, .. } = *self;
        let (before, width) = ((size - stride) / 2, input.side * input.channels);
        let rows = y * stride..y * stride + size;
        for row in rows.clone().skip(if y == 0 { 0 } else { size - stride }) {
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
    if size == 1 {
        weights.apply(&input.values, &mut output.values);
        return output;
    }
    let (mut rows, run) = (PaddedRows::new(input, size, stride), size * input.channels);
    let mut patches = vec![0.0; output.side * weights.inputs];
    for (y, to) in output.values.chunks_exact_mut(output.side * output.channels).enumerate() {
        for (row, start) in rows.advance(input, y).enumerate() {
            for (x, patch) in patches.chunks_exact_mut(weights.inputs).enumerate() {
                let from = &rows.values[start + x * stride * input.channels..][..run];
                patch[row * run..][..run].copy_from_slice(from);
            }
        }
        weights.apply(&patches, to);
    }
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
        let (channels, mut taps) = (input.channels, Vec::new());
        let mut rows = PaddedRows::new(input, self.size, self.stride);
        for (y, to) in output.values.chunks_exact_mut(output.side * channels).enumerate() {
            taps.clear();
            for start in rows.advance(input, y) {
                taps.extend((0..self.size).map(|x| start + x * channels));
            }
            for (x, pixel) in to.chunks_exact_mut(channels).enumerate() {
                for (first, bias, weights) in &self.blocks {
                    let from = &rows.values[x * self.stride * channels + first..];
                    let mut sums = [four(bias, 0), four(bias, 4), four(bias, 8), four(bias, 12)];
                    for (&tap, weights) in taps.iter().zip(weights) {
                        let values = &from[tap..tap + DEPTHWISE_LANES];
                        for (index, sum) in sums.iter_mut().enumerate() {
                            *sum += four(values, 4 * index) * four(weights, 4 * index);
                        }
                    }
                    let to = pixel[*first..first + DEPTHWISE_LANES].as_chunks_mut().0;
                    to.iter_mut().zip(sums).for_each(|(to, sum)| *to = sum.to_array());
                }
            }
        }
        output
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
