//! Calling libwebp, for the chunks of one lossy picture.
#![allow(unsafe_code)]

use libwebp_sys as webp;

use crate::draw::scene::Pixels;

#[derive(Clone, Copy)]
pub(super) struct Setting {
    /// From 0 to 100.
    pub(super) quality: f32,
    /// From 0, which is quick, to 6.
    pub(super) method: i32,
    /// How many classes of block get their own quality. With 1, libwebp skips classifying them.
    pub(super) segments: i32,
}

pub(super) fn from_pixels(picture: Pixels<'_>, setting: Setting) -> Option<Vec<u8>> {
    let mut input = blank(picture.width, picture.height())?;
    // SAFETY: the pixels hold `height` rows of `width` × 4 bytes. The import copies them, and
    // leaves nothing allocated if it fails.
    unsafe {
        let (pixels, stride) = (picture.pixels.as_ptr().cast(), input.width * 4);
        (webp::WebPPictureImportRGBA(&raw mut input, pixels, stride) != 0)
            .then(|| compress(input, setting))?
    }
}

/// Takes an opaque picture as [`crate::encode::yuv::convert`] gives it.
pub(super) fn from_planes(
    planes: &mut [u8],
    (width, height): (usize, usize),
    setting: Setting,
) -> Option<Vec<u8>> {
    let mut input = blank(width, height)?;
    let (width, height) = (width.next_multiple_of(2), height.next_multiple_of(2));
    let (y, rest) = planes.split_at_mut(width * height);
    let (u, v) = rest[..width * height / 2].split_at_mut(width * height / 4);
    (input.y, input.u, input.v) = (y.as_mut_ptr(), u.as_mut_ptr(), v.as_mut_ptr());
    (input.y_stride, input.uv_stride) = (width as i32, width as i32 / 2);
    // SAFETY: each plane was cut to its stride and height, and is borrowed until this returns.
    unsafe { compress(input, setting) }
}

fn blank(width: usize, height: usize) -> Option<webp::WebPPicture> {
    let mut input = webp::WebPPicture::new().ok()?;
    (input.width, input.height) = (i32::try_from(width).ok()?, i32::try_from(height).ok()?);
    Some(input)
}

/// # Safety
/// The planes of `input` must cover its width and height.
unsafe fn compress(mut input: webp::WebPPicture, setting: Setting) -> Option<Vec<u8>> {
    let mut writer = std::mem::MaybeUninit::<webp::WebPMemoryWriter>::uninit();
    let config = webp::WebPConfig::new().map(|config| webp::WebPConfig {
        quality: setting.quality,
        method: setting.method,
        segments: setting.segments,
        alpha_filtering: 0,
        ..config
    });
    // SAFETY: the writer is initialised before use and outlives the encoding, its bytes are copied
    // out, and each allocation is freed once. libwebp frees only planes that it allocated.
    let file = unsafe {
        webp::WebPMemoryWriterInit(writer.as_mut_ptr());
        input.writer = Some(webp::WebPMemoryWrite);
        input.custom_ptr = writer.as_mut_ptr().cast();
        let ok =
            config.is_ok_and(|config| webp::WebPEncode(&raw const config, &raw mut input) != 0);
        let written = writer.assume_init_ref();
        let file = ok.then(|| std::slice::from_raw_parts(written.mem, written.size).to_vec());
        webp::WebPPictureFree(&raw mut input);
        webp::WebPMemoryWriterClear(writer.as_mut_ptr());
        file?
    };
    // A lone picture's file is a 12-byte header, perhaps an 18-byte VP8X chunk, and what we need.
    Some(file.get(if file.get(12..16)? == b"VP8X" { 30 } else { 12 }..)?.to_vec())
}
