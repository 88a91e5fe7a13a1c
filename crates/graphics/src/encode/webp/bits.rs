//! Numbers packed into bytes lowest bit first, as GIF and WebP have them.

#[derive(Default)]
pub(super) struct Bits {
    bytes: Vec<u8>,
    /// The bits that do not yet fill a byte, and how many they are.
    rest: u32,
    count: u32,
}

impl Bits {
    /// `width` is at most 24.
    #[inline]
    pub(super) fn put(&mut self, value: u32, width: u32) {
        self.rest |= value << self.count;
        self.count += width;
        while self.count >= 8 {
            self.bytes.push(self.rest as u8);
            (self.rest, self.count) = (self.rest >> 8, self.count - 8);
        }
    }

    pub(super) fn finish(mut self) -> Vec<u8> {
        self.put(0, (8 - self.count) % 8);
        self.bytes
    }
}
