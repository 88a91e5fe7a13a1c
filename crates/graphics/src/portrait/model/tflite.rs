//! Reads the bundled TensorFlow Lite files. It knows only what those two use, and never sees
//! a user's bytes.

use super::kernels::{Dense, Depthwise};
use super::{Network, Operation, Step};

/// A FlatBuffers table. Its fields are numbered as in TensorFlow Lite's `schema.fbs`.
#[derive(Clone, Copy)]
struct Table {
    file: &'static [u8],
    at: usize,
}

impl Table {
    fn word(self, at: usize) -> u32 {
        u32::from_le_bytes(std::array::from_fn(|i| self.file[at + i]))
    }

    fn follow(self, at: usize) -> Self {
        Self { at: at + self.word(at) as usize, ..self }
    }

    fn field(self, number: usize) -> Option<usize> {
        let short = |at: usize| usize::from(u16::from_le_bytes([self.file[at], self.file[at + 1]]));
        let offsets = self.at.wrapping_add_signed(-(self.word(self.at) as i32 as isize));
        let slot = 4 + 2 * number;
        (slot < short(offsets) && short(offsets + slot) > 0)
            .then(|| self.at + short(offsets + slot))
    }

    fn number(self, field: usize) -> usize {
        self.field(field).map_or(0, |at| self.word(at) as usize)
    }

    /// Where a vector's items start, and how many they are.
    fn vector(self, field: usize) -> (usize, usize) {
        let start = self.field(field).map(|at| self.follow(at).at);
        start.map_or((0, 0), |start| (start + 4, self.word(start) as usize))
    }

    fn numbers(self, field: usize) -> Vec<usize> {
        let (start, count) = self.vector(field);
        (0..count).map(|index| self.word(start + 4 * index) as usize).collect()
    }

    fn tables(self, field: usize) -> Vec<Self> {
        let (start, count) = self.vector(field);
        (0..count).map(|index| self.follow(start + 4 * index)).collect()
    }
}

const DEQUANTIZE: u8 = 6;

pub(super) fn read(file: &'static [u8]) -> Network {
    let model = Table { file, at: 0 }.follow(0);
    let (codes, graph, buffers) = (model.tables(1), model.tables(2)[0], model.tables(4));
    let (tensors, operators) = (graph.tables(0), graph.tables(3));
    let shape = |tensor: usize| tensors[tensor].numbers(0);
    let mut constants = vec![Vec::new(); tensors.len()];
    let mut steps = Vec::new();
    for operator in operators {
        let (inputs, output) = (operator.numbers(1), operator.numbers(2)[0]);
        let code = codes[operator.number(0)].field(0).map_or(0, |at| file[at]);
        if code == DEQUANTIZE {
            let (start, length) = buffers[tensors[inputs[0]].number(2)].vector(0);
            constants[output] = file[start..][..length].as_chunks().0.iter().map(half).collect();
            continue;
        }
        let constant = |operand: usize| constants[inputs[operand]].as_slice();
        let size = || shape(inputs[1])[1];
        let stride = || shape(inputs[0])[1] / shape(output)[1];
        let operation = match code {
            0 => Operation::Add(inputs[1]),
            1 => Operation::AveragePool,
            2 => Operation::Concatenate(inputs[1]),
            3 => {
                let weights = Dense::new(constant(1), constant(2));
                Operation::Convolve { size: size(), stride: stride(), weights }
            }
            4 => {
                let weights = Depthwise::new(size(), stride(), constant(1), constant(2));
                Operation::ConvolveDepthwise(weights)
            }
            14 => Operation::Logistic,
            17 => Operation::MaxPool,
            18 => Operation::MultiplyChannels(inputs[1]),
            19 => Operation::Relu,
            22 => Operation::Reshape,
            23 => Operation::ResizeBilinear,
            // The one custom operation: MediaPipe's Convolution2DTransposeBias.
            32 => Operation::ConvolveTransposed(Dense::new(constant(1), &[constant(2)[0]; 4])),
            34 => Operation::PadChannels(shape(output)[3]),
            117 => Operation::HardSwish,
            _ => unreachable!("a bundled model uses operation {code}"),
        };
        steps.push(Step { operation, input: inputs[0], output });
    }
    let mut last_read = vec![usize::MAX; tensors.len()];
    for (index, step) in steps.iter().enumerate() {
        step.operands().for_each(|operand| last_read[operand] = index);
    }
    let input = graph.numbers(1)[0];
    Network { side: shape(input)[1], steps, input, outputs: graph.numbers(2), last_read }
}

/// A finite 16-bit float.
fn half(bytes: &[u8; 2]) -> f32 {
    let bits = u32::from(u16::from_le_bytes(*bytes));
    // Move the bits into an `f32`'s fields, then multiply by 2¹¹² to correct the exponent's bias.
    f32::from_bits((bits & 0x8000) << 16 | (bits & 0x7fff) << 13) * f32::from_bits(239 << 23)
}
