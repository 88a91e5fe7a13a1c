//! From a picture's ICC profile to sRGB.
//!
//! `moxcms` only parses the profile. Its own transforms fuse multiplications on some processors
//! and not on others, so their results differ.

use moxcms::{
    ColorProfile, DataColorSpace, LutStore, LutType, LutWarehouse, Matrix3d, ToneReprCurve,
};

use crate::draw::mark::scaled;
use crate::draw::math::{mix, round};

type Matrix = [[f32; 3]; 3];

/// From XYZ under D50 to linear sRGB.
const XYZ_TO_SRGB: Matrix = [
    [3.133_856, -1.616_867, -0.490_615],
    [-0.978_768, 1.916_141, 0.033_454],
    [0.071_945, -0.228_991, 1.405_243],
];
const D50: [f32; 3] = [0.964_2, 1.0, 0.824_9];
const LINEAR_LEVELS: usize = 8192;

/// Converts in place. CMYK becomes opaque RGB. As in a browser, a broken profile is ignored.
pub(super) fn to_srgb(pixels: &mut [[u8; 4]], is_cmyk: bool, profile: Option<&[u8]>) {
    let profile = profile.and_then(|bytes| ColorProfile::new_from_slice(bytes).ok());
    let converted = profile.and_then(|profile| match (profile.color_space, is_cmyk) {
        (DataColorSpace::Cmyk, true) => through_table::<4>(pixels, &profile),
        (DataColorSpace::Rgb | DataColorSpace::Gray, false) => {
            through_matrix(pixels, &profile).or_else(|| through_table::<3>(pixels, &profile))
        }
        _ => None,
    });
    if is_cmyk && converted.is_none() {
        for pixel in pixels {
            let [r, g, b, light] = pixel.map(|ink| !ink);
            *pixel = [scaled(r, light), scaled(g, light), scaled(b, light), 255];
        }
    }
}

fn through_matrix(pixels: &mut [[u8; 4]], profile: &ColorProfile) -> Option<()> {
    let (curves, primaries) = if profile.color_space == DataColorSpace::Gray {
        ([profile.gray_trc.as_ref()?; 3], [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]])
    } else {
        let primaries = [profile.red_colorant, profile.green_colorant, profile.blue_colorant]
            .map(|xyz| multiply(&XYZ_TO_SRGB, [xyz.x as f32, xyz.y as f32, xyz.z as f32]));
        let (red, green) = (profile.red_trc.as_ref()?, profile.green_trc.as_ref()?);
        ([red, green, profile.blue_trc.as_ref()?], primaries)
    };
    // The linear sRGB that each level of each channel adds.
    let light: [[[f32; 4]; 256]; 3] = std::array::from_fn(|channel| {
        let (curve, [r, g, b]) = (Curve::new(curves[channel]), primaries[channel]);
        std::array::from_fn(|level| [r, g, b, 0.0].map(|x| x * curve.at(level as f32 / 255.0)))
    });
    let encoder = Encoder::new();
    let convert = |[r, g, b, a]: [u8; 4]| {
        let (r, g, b) = (light[0][r as usize], light[1][g as usize], light[2][b as usize]);
        encoder.pixel(std::array::from_fn(|i| r[i] + g[i] + b[i]), a)
    };
    // Most profiles are sRGB under another name, and must leave the picture as it is.
    let is_srgb = (0..6 * 6 * 6).all(|index: u32| {
        let [r, g, b] = [index / 36, index / 6 % 6, index % 6].map(|step| step as u8 * 40 + 30);
        convert([r, g, b, 0]).iter().zip([r, g, b]).all(|(new, old)| new.abs_diff(old) <= 1)
    });
    if !is_srgb {
        pixels.iter_mut().for_each(|pixel| *pixel = convert(*pixel));
    }
    Some(())
}

fn through_table<const N: usize>(pixels: &mut [[u8; 4]], profile: &ColorProfile) -> Option<()> {
    let table = profile.lut_a_to_b_perceptual.as_ref().or(profile.lut_a_to_b_colorimetric.as_ref());
    let table = Table::<N>::new(table?, profile.pcs == DataColorSpace::Lab)?;
    // No ink is truly black, so stretch the profile's darkest colour to the screen's black.
    let black = table.xyz([if N == 4 { 255 } else { 0 }; 4])[1].clamp(0.0, 0.1);
    let (encoder, stretch) = (Encoder::new(), 1.0 / (1.0 - black));
    for pixel in pixels {
        let linear = multiply(&XYZ_TO_SRGB, table.xyz(*pixel)).map(|x| (x - black) * stretch);
        *pixel = encoder.pixel(linear, if N == 4 { 255 } else { pixel[3] });
    }
    Some(())
}

/// A profile's table from `N` channels to XYZ or Lab, with the curves before and after it.
struct Table<const N: usize> {
    /// For each channel and level, the position along that axis of the grid.
    positions: [[f32; 256]; N],
    points: [usize; N],
    /// XYZ or Lab at each point, with all later stages applied.
    grid: Vec<[f32; 3]>,
    is_lab: bool,
}

impl<const N: usize> Table<N> {
    fn new(table: &LutWarehouse, is_lab: bool) -> Option<Self> {
        let curves = |all: &[ToneReprCurve]| all.iter().map(Curve::new).collect::<Vec<_>>();
        let (before, points, grid): (_, [usize; N], Vec<_>) = match table {
            LutWarehouse::Lut(table) => {
                let after = Curve::split(&table.output_table, 3);
                // Version 2's 16-bit Lab ends at 0xff00.
                let is_old_lab = is_lab && table.lut_type == LutType::Lut16;
                let scale = if is_old_lab { 65535.0 / 65280.0 } else { 1.0 };
                let finish = |point: &[f32; 3]| along(&after, *point).map(|x| x * scale);
                let grid = shares(&table.clut_table).as_chunks().0.iter().map(finish).collect();
                (Curve::split(&table.input_table, N), [table.num_clut_grid_points.into(); N], grid)
            }
            LutWarehouse::Multidimensional(table) => {
                let (middle, after) = (curves(&table.m_curves), curves(&table.b_curves));
                let finish = |point: &[f32; 3]| {
                    if middle.is_empty() {
                        return along(&after, *point);
                    }
                    let point = multiply(&narrow(table.matrix), along(&middle, *point));
                    along(&after, std::array::from_fn(|i| point[i] + table.bias.v[i] as f32))
                };
                let grid = shares(table.clut.as_ref()?).as_chunks().0.iter().map(finish).collect();
                (
                    curves(&table.a_curves),
                    std::array::from_fn(|i| table.grid_points[i].into()),
                    grid,
                )
            }
        };
        if before.len() != N
            || points.iter().any(|&count| count < 2)
            || points.iter().product::<usize>() != grid.len()
        {
            return None;
        }
        let positions = std::array::from_fn(|axis| {
            let last = (points[axis] - 1) as f32;
            std::array::from_fn(|level| before[axis].at(level as f32 / 255.0) * last)
        });
        Some(Self { positions, points, grid, is_lab })
    }

    /// Interpolates in a simplex: from the cell's first corner, along the furthest axis first.
    fn xyz(&self, pixel: [u8; 4]) -> [f32; 3] {
        let (mut index, mut stride, mut moves) = (0, 1, [(0.0, 0); N]);
        for axis in (0..N).rev() {
            let position = self.positions[axis][usize::from(pixel[axis])];
            let cell = (position as usize).min(self.points[axis] - 2);
            moves[axis] = (position - cell as f32, stride);
            index += cell * stride;
            stride *= self.points[axis];
        }
        moves.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut value = self.grid[index];
        for (share, stride) in moves {
            let (from, to) = (self.grid[index], self.grid[index + stride]);
            value = std::array::from_fn(|i| value[i] + (to[i] - from[i]) * share);
            index += stride;
        }
        if self.is_lab { lab_to_xyz(value) } else { value.map(|x| x * (65535.0 / 32768.0)) }
    }
}

/// Takes each of L, a and b from 0 to 1.
fn lab_to_xyz([l, a, b]: [f32; 3]) -> [f32; 3] {
    let y = (l * 100.0 + 16.0) / 116.0;
    let roots = [y + (a * 255.0 - 128.0) / 500.0, y, y - (b * 255.0 - 128.0) / 200.0];
    let cube = |t: f32| if t > 6.0 / 29.0 { t * t * t } else { (t - 4.0 / 29.0) * (108.0 / 841.0) };
    std::array::from_fn(|i| D50[i] * cube(roots[i]))
}

/// A function from and to the range 0 to 1.
enum Curve {
    Samples(Vec<f32>),
    /// ICC's g, a, b, c, d, e and f: `(ax + b)^g + e` from `d` up, and `cx + f` below.
    Power([f32; 7]),
}

impl Curve {
    fn new(curve: &ToneReprCurve) -> Self {
        let gamma = |g: f32| Self::Power([g, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0]);
        match curve {
            ToneReprCurve::Lut(samples) => match samples[..] {
                [] => gamma(1.0),
                [g] => gamma(f32::from(g) / 256.0),
                _ => Self::Samples(samples.iter().map(|&x| f32::from(x) / 65535.0).collect()),
            },
            ToneReprCurve::Parametric(parameters) => match parameters[..] {
                [g] => gamma(g),
                [g, a, b] => Self::Power([g, a, b, 0.0, -b / a, 0.0, 0.0]),
                [g, a, b, c] => Self::Power([g, a, b, 0.0, -b / a, c, c]),
                [g, a, b, c, d] => Self::Power([g, a, b, c, d, 0.0, 0.0]),
                [g, a, b, c, d, e, f] => Self::Power([g, a, b, c, d, e, f]),
                _ => gamma(1.0),
            },
        }
    }

    /// Curves of equal length that are stored one after another.
    fn split(store: &LutStore, count: usize) -> Vec<Self> {
        let samples = shares(store);
        let curves = samples.chunks_exact((samples.len() / count).max(2));
        curves.map(|curve| Self::Samples(curve.to_vec())).collect()
    }

    fn at(&self, x: f32) -> f32 {
        let y = match *self {
            Self::Samples(ref samples) => {
                let position = x.clamp(0.0, 1.0) * (samples.len() - 1) as f32;
                let index = (position as usize).min(samples.len() - 2);
                mix(samples[index], samples[index + 1], position - index as f32)
            }
            Self::Power([g, a, b, _, d, e, _]) if x >= d => libm::powf(a * x + b, g) + e,
            Self::Power([_, _, _, c, _, _, f]) => c * x + f,
        };
        if y.is_nan() { 0.0 } else { y.clamp(0.0, 1.0) }
    }
}

fn along(curves: &[Curve], point: [f32; 3]) -> [f32; 3] {
    std::array::from_fn(|i| curves.get(i).map_or(point[i], |curve| curve.at(point[i])))
}

fn shares(store: &LutStore) -> Vec<f32> {
    match store {
        LutStore::Store8(values) => values.iter().map(|&x| f32::from(x) / 255.0).collect(),
        LutStore::Store16(values) => values.iter().map(|&x| f32::from(x) / 65535.0).collect(),
    }
}

fn narrow(matrix: Matrix3d) -> Matrix {
    matrix.v.map(|row| row.map(|x| x as f32))
}

fn multiply(matrix: &Matrix, [x, y, z]: [f32; 3]) -> [f32; 3] {
    matrix.map(|row| row[0] * x + row[1] * y + row[2] * z)
}

/// From linear light to sRGB's levels.
struct Encoder([u8; LINEAR_LEVELS]);

impl Encoder {
    fn new() -> Self {
        Self(std::array::from_fn(|index| {
            let x = index as f32 / (LINEAR_LEVELS - 1) as f32;
            let y =
                if x < 0.003_130_8 { 12.92 * x } else { 1.055 * libm::powf(x, 1.0 / 2.4) - 0.055 };
            round(y * 255.0) as u8
        }))
    }

    #[inline]
    fn pixel(&self, [r, g, b]: [f32; 3], alpha: u8) -> [u8; 4] {
        let level = |x: f32| {
            self.0[round(x.clamp(0.0, 1.0) * (LINEAR_LEVELS - 1) as f32) as usize % LINEAR_LEVELS]
        };
        [level(r), level(g), level(b), alpha]
    }
}
