//! Runs the two bundled neural networks.
//!
//! General-purpose runtimes choose kernels by processor, so their results differ in the last bits.
//! Here each sum has a fixed order, and uses only operations that IEEE 754 defines exactly.

mod kernels;
#[cfg(test)]
mod tests;
mod tflite;

use std::sync::LazyLock;

use kernels::{Dense, Depthwise};

/// From 128² colours between -1 and 1, to 16 coordinates and then a score for each of 896 anchors.
pub(super) static FACE_DETECTION: LazyLock<Network> =
    LazyLock::new(|| tflite::read(openagent_models::FACE_DETECTION));

/// From 256² colours between 0 and 1, to how surely each pixel is a person.
pub(super) static SEGMENTATION: LazyLock<Network> =
    LazyLock::new(|| tflite::read(openagent_models::SEGMENTATION));

/// A square of pixels, row by row, with each pixel's channels together.
#[derive(Clone, Default)]
struct Tensor {
    side: usize,
    channels: usize,
    values: Vec<f32>,
}

enum Operation {
    Convolve {
        size: usize,
        stride: usize,
        weights: Dense,
    },
    ConvolveDepthwise(Depthwise),
    /// A transposed convolution that turns each pixel into 2×2 pixels of one channel.
    ConvolveTransposed(Dense),
    /// Halves the side.
    MaxPool,
    /// Averages all pixels into one.
    AveragePool,
    /// Doubles the side.
    ResizeBilinear,
    PadChannels(usize),
    Relu,
    HardSwish,
    Logistic,
    Reshape,
    // These three hold the index of their second operand's tensor.
    Add(usize),
    MultiplyChannels(usize),
    Concatenate(usize),
}

struct Step {
    operation: Operation,
    input: usize,
    output: usize,
}

impl Step {
    fn operands(&self) -> impl Iterator<Item = usize> {
        use Operation::{Add, Concatenate, MultiplyChannels};
        let second = match self.operation {
            Add(other) | MultiplyChannels(other) | Concatenate(other) => Some(other),
            _ => None,
        };
        std::iter::once(self.input).chain(second)
    }
}

pub(super) struct Network {
    /// The side of the input, in pixels.
    pub(super) side: usize,
    steps: Vec<Step>,
    input: usize,
    outputs: Vec<usize>,
    /// For each tensor, the last step that reads it.
    last_read: Vec<usize>,
}

impl Network {
    /// Takes red, green and blue for each pixel, and gives the values of each output.
    pub(super) fn run(&self, colours: Vec<f32>) -> Vec<Vec<f32>> {
        let mut tensors = vec![Tensor::default(); self.last_read.len()];
        tensors[self.input] = Tensor { side: self.side, channels: 3, values: colours };
        // Reuse buffers: getting fresh memory from the system costs as much as the arithmetic.
        let mut spare: Vec<Vec<f32>> = Vec::new();
        for (index, step) in self.steps.iter().enumerate() {
            let is_last_read = self.last_read[step.input] == index;
            tensors[step.output] = apply(step, is_last_read, &mut tensors, &mut spare);
            for operand in step.operands().filter(|&operand| self.last_read[operand] == index) {
                let values = std::mem::take(&mut tensors[operand].values);
                if !values.is_empty() {
                    spare.push(values);
                }
            }
        }
        self.outputs.iter().map(|&output| std::mem::take(&mut tensors[output].values)).collect()
    }
}

fn apply(step: &Step, may_take: bool, tensors: &mut [Tensor], spare: &mut Vec<Vec<f32>>) -> Tensor {
    let mut blank = |side: usize, channels: usize| {
        let length = side * side * channels;
        let fits = (0..spare.len()).filter(|&index| spare[index].capacity() >= length);
        let best = fits.min_by_key(|&index| spare[index].capacity());
        let mut values = best.map(|index| spare.swap_remove(index)).unwrap_or_default();
        values.resize(length, 0.0);
        Tensor { side, channels, values }
    };
    let input = &tensors[step.input];
    let (side, channels) = (input.side, input.channels);
    match &step.operation {
        Operation::Convolve { size, stride, weights } => {
            kernels::convolve(input, *size, *stride, weights, blank(side / stride, weights.outputs))
        }
        Operation::ConvolveDepthwise(weights) => {
            weights.apply(input, blank(side / weights.stride, channels))
        }
        Operation::ConvolveTransposed(weights) => {
            kernels::convolve_transposed(input, weights, blank(side * 2, 1))
        }
        Operation::MaxPool => kernels::max_pool(input, blank(side / 2, channels)),
        Operation::AveragePool => kernels::average_pool(input),
        Operation::ResizeBilinear => kernels::resize_bilinear(input, blank(side * 2, channels)),
        Operation::PadChannels(count) => kernels::pad_channels(input, blank(side, *count)),
        in_place => {
            let mut tensor = if may_take {
                std::mem::take(&mut tensors[step.input])
            } else {
                let mut copy = blank(side, channels);
                copy.values.copy_from_slice(&input.values);
                copy
            };
            crate::widest!(_ => apply_in_place(in_place, &mut tensor.values, tensors));
            tensor
        }
    }
}

#[inline(always)]
fn apply_in_place(operation: &Operation, values: &mut Vec<f32>, tensors: &[Tensor]) {
    // `max` may return either 0.0 or -0.0, whereas a comparison gives the same bits everywhere.
    let positive = |x: f32| if x > 0.0 { x } else { 0.0 };
    match *operation {
        Operation::Relu => values.iter_mut().for_each(|x| *x = positive(*x)),
        Operation::HardSwish => {
            values.iter_mut().for_each(|x| *x *= (*x + 3.0).clamp(0.0, 6.0) * (1.0 / 6.0));
        }
        Operation::Logistic => values.iter_mut().for_each(|x| *x = logistic(*x)),
        Operation::Add(other) => {
            values.iter_mut().zip(&tensors[other].values).for_each(|(x, y)| *x += y);
        }
        Operation::MultiplyChannels(other) => {
            let factors = &tensors[other].values;
            for pixel in values.chunks_exact_mut(factors.len()) {
                pixel.iter_mut().zip(factors).for_each(|(x, factor)| *x *= factor);
            }
        }
        Operation::Concatenate(other) => values.extend(&tensors[other].values),
        _ => {}
    }
}

pub(super) fn logistic(x: f32) -> f32 {
    1.0 / (1.0 + libm::expf(-x.clamp(-20.0, 20.0)))
}
