//! The frames of a video that the browser decoded. They stay in JavaScript until each is needed.

use openagent::ops::in_memory::{DecodedVideo, Pixels, Played};
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
extern "C" {
    /// A `Part` of `video.js`.
    pub type VideoPart;

    #[wasm_bindgen(method, getter)]
    fn first(this: &VideoPart) -> usize;
    #[wasm_bindgen(method, getter)]
    fn widths(this: &VideoPart) -> Vec<u32>;
    #[wasm_bindgen(method, getter = hasMore)]
    fn has_more(this: &VideoPart) -> bool;
    #[wasm_bindgen(method, getter = isPictureAlone)]
    fn has_one_track(this: &VideoPart) -> bool;
    #[wasm_bindgen(method, getter)]
    fn fault(this: &VideoPart) -> Option<String>;
    #[wasm_bindgen(method)]
    fn rgba(this: &VideoPart, index: usize) -> Vec<u8>;
}

impl DecodedVideo for VideoPart {
    fn play(&self, take: &mut dyn FnMut(usize, Pixels<'_>) -> bool) -> Played {
        for (index, width) in self.widths().into_iter().enumerate() {
            let rgba = self.rgba(index);
            if !take(
                self.first() + index,
                Pixels { width: width as usize, pixels: rgba.as_chunks().0 },
            ) {
                return Played::Whole;
            }
        }
        match self.fault() {
            Some(why) => Played::Unreadable(why),
            None if self.has_more() => Played::Partly,
            None => Played::Whole,
        }
    }

    fn is_picture_alone(&self) -> bool {
        self.has_one_track()
    }
}
