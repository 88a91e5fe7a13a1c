//! A GIF's 255 colours, and finding the nearest of them. All in integers, so every machine agrees.

use quantette::PaletteSize;
use quantette::deps::palette::Srgb;
use quantette::wu::{BinnerU8x3, WuU8x3};

/// The one index that is not a colour.
pub(super) const TRANSPARENT: u8 = 255;
/// How many high bits of each channel form the key of the nearest-colour cache.
const BITS: usize = 6;

pub(super) struct Palette {
    colours: Vec<[u8; 3]>,
    /// A cache of each colour's nearest index, filled on demand. Racing threads store the same
    /// value.
    nearest: Vec<std::sync::atomic::AtomicU8>,
}

impl Palette {
    pub(super) fn new(samples: impl Iterator<Item = [u8; 4]>) -> Self {
        let samples: Vec<Srgb<u8>> = samples.map(|[r, g, b, _]| Srgb::new(r, g, b)).collect();
        let wu = WuU8x3::run_slice(&samples, BinnerU8x3::<64, 64, 32>::new())
            .ok()
            .filter(|_| !samples.is_empty());
        let size = PaletteSize::from_u8_clamped(TRANSPARENT);
        let colours = wu.map_or(vec![[0; 3]], |wu| {
            wu.palette(size).iter().map(|c| [c.red, c.green, c.blue]).collect()
        });
        Self { colours, nearest: (0..1 << (3 * BITS)).map(|_| TRANSPARENT.into()).collect() }
    }

    /// All 256 entries, as a GIF stores them.
    pub(super) fn table(&self) -> Vec<u8> {
        let mut table = self.colours.concat();
        table.resize(256 * 3, 0);
        table
    }

    pub(super) fn colour(&self, index: u8) -> [u8; 3] {
        self.colours[usize::from(index)]
    }

    #[inline]
    pub(super) fn index(&self, colour: [u8; 3]) -> u8 {
        use std::sync::atomic::Ordering::Relaxed;
        let slot = &self.nearest[colour
            .iter()
            .fold(0, |key, &channel| key << BITS | usize::from(channel) >> (8 - BITS))];
        let mut index = slot.load(Relaxed);
        if index == TRANSPARENT {
            index = self.search(
                colour.map(|channel| channel >> (8 - BITS) << (8 - BITS) | 1 << (7 - BITS)),
            );
            slot.store(index, Relaxed);
        }
        index
    }

    fn search(&self, colour: [u8; 3]) -> u8 {
        const WEIGHTS: [u32; 3] = [3, 4, 2];
        let distance = |entry: &[u8; 3]| {
            (0..3).map(|i| u32::from(entry[i].abs_diff(colour[i])).pow(2) * WEIGHTS[i]).sum::<u32>()
        };
        self.colours
            .iter()
            .zip(0_u32..)
            .map(|(entry, index)| distance(entry) << 8 | index)
            .min()
            .unwrap_or(0) as u8
    }
}
