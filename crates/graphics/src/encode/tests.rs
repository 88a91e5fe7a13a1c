//! Each encoder's output, decoded by another library, against the frames that were drawn.

use std::io::Cursor;

use image::codecs::{gif::GifDecoder, png::PngDecoder, webp::WebPDecoder};
use image::{AnimationDecoder, RgbaImage};
use tiny_skia::Pixmap;

use super::*;
use crate::draw::mark::{Area, Colour, Mark, outline};
use crate::draw::math::{distance_to_integer, ease, ramp};
use crate::draw::scene::{PixelRect, pixel_rect};

/// Random shapes over a moving light, at a size that fits no block, with one translucent corner.
struct Shapes {
    size: (u32, u32),
    marks: Vec<Mark>,
}

impl Scene for Shapes {
    fn size(&self) -> (u32, u32) {
        self.size
    }

    fn canvas(&self) -> Canvas {
        Canvas::new(Pixmap::new(self.size.0, self.size.1).unwrap())
    }

    fn draw(&self, canvas: &mut Canvas, moment: Moment) {
        for (at, pixel) in (0..).zip(canvas.pixels_mut()) {
            let diagonal = (at % self.size.0 + at / self.size.0) as f32;
            let alpha = (255.0 * ramp(5.0, 9.0, diagonal)) as u8;
            let turns = diagonal / 300.0 - if alpha == 255 { moment.light } else { 0.0 };
            let tone = 0.2 + 0.7 * ease(0.3, 0.0, distance_to_integer(turns));
            let [r, g, b, _] = Colour::hex(0x402000).towards(Colour::hex(0xffe080), tone).0;
            *pixel = [r, g, b, alpha];
        }
        canvas.paint(&self.marks, 1.0);
        let ball = outline().circle(20.0 + 30.0 * moment.progress, 40.0, 6.0).fill(Colour::WHITE);
        canvas.paint(ball.as_slice(), 1.0);
    }

    fn pixels_of(&self, area: Area, _: Moment) -> PixelRect {
        pixel_rect(area, 1.0, self.size)
    }
}

fn scene(seed: u64) -> (Shapes, Vec<Moment>) {
    let mut random = fastrand::Rng::with_seed(seed);
    let size = (random.u32(70..150), random.u32(70..190));
    let shape = |_| {
        let area = Area::new(random.u32(12..60) as f32, random.u32(12..60) as f32, 40.0, 30.0);
        outline().rounded(area, 9.0).fill(Colour::hex(random.u32(..1 << 24)))
    };
    let marks = (0..4).filter_map(shape).collect();
    let count = random.usize(2..14);
    let moments = (0..count).map(|i| i as f32 / count as f32);
    (Shapes { size, marks }, moments.map(|at| Moment { light: at, progress: at }).collect())
}

/// Runs `check` on scenes and their frames, each drawn on a fresh canvas.
fn for_each_film(check: impl Fn(Film<'_>, &[Vec<[u8; 4]>])) {
    for (scene, moments) in (0..8).map(scene) {
        let frame = |&moment: &Moment| {
            let mut canvas = scene.canvas();
            scene.draw(&mut canvas, moment);
            canvas.picture().pixels.to_vec()
        };
        check(Film::new(&scene, &moments, 15), &moments.iter().map(frame).collect::<Vec<_>>());
    }
}

fn file(encode: impl FnOnce(&mut Vec<u8>) -> Result<()>) -> Vec<u8> {
    let mut file = Vec::new();
    encode(&mut file).unwrap();
    file
}

/// The mean difference in a channel, with both pictures on black.
fn error(drawn: &[[u8; 4]], decoded: &RgbaImage) -> f64 {
    use crate::draw::scene::on_black;
    assert_eq!(drawn.len(), decoded.pixels().len());
    let pairs = drawn
        .iter()
        .zip(decoded.pixels())
        .flat_map(|(a, b)| on_black(*a).into_iter().zip(on_black(b.0)));
    pairs.map(|(a, b)| f64::from(a.abs_diff(b))).sum::<f64>() / (drawn.len() * 3) as f64
}

/// Checks the count, the total length and each frame's error.
fn assert_plays<'a>(decoder: impl AnimationDecoder<'a>, drawn: &[Vec<[u8; 4]>], most_error: f64) {
    let frames = decoder.into_frames().collect_frames().unwrap();
    let seconds: f64 =
        frames.iter().map(|frame| std::time::Duration::from(frame.delay()).as_secs_f64()).sum();
    assert!(frames.len() == drawn.len() && (seconds - drawn.len() as f64 / 15.0).abs() < 0.011);
    for (drawn, frame) in drawn.iter().zip(&frames) {
        let error = error(drawn, frame.buffer());
        assert!(error <= most_error && frame.buffer()[(0, 0)][3] == 0, "{error}");
    }
}

#[test]
fn png_holds_any_pixels_exactly() {
    let mut random = fastrand::Rng::with_seed(1);
    for range in [3, 40, 255] {
        let pixels: Vec<[u8; 4]> =
            (0..97 * 131).map(|_| std::array::from_fn(|_| random.u8(..=range))).collect();
        let file = png::encode(Pixels { width: 97, pixels: &pixels });
        assert_eq!(image::load_from_memory(&file).unwrap().as_bytes(), pixels.as_flattened());
    }
}

#[test]
fn apng_holds_every_frame_exactly() {
    for_each_film(|film, drawn| {
        assert_plays(
            PngDecoder::new(Cursor::new(file(|out| apng::encode(film, out))))
                .unwrap()
                .apng()
                .unwrap(),
            drawn,
            0.0,
        )
    });
}

#[test]
fn gif_holds_every_frame_closely() {
    for_each_film(|film, drawn| {
        assert_plays(
            GifDecoder::new(Cursor::new(file(|out| gif::encode(film, out)))).unwrap(),
            drawn,
            1.5,
        )
    });
}

#[test]
#[cfg(feature = "webp")]
fn webp_never_drifts_far() {
    for_each_film(|film, drawn| {
        let file = file(|out| webp::encode(film, out));
        assert_plays(WebPDecoder::new(Cursor::new(file)).unwrap(), drawn, 5.0)
    });
}

/// One colour that warms as time goes by, under a translucent first pixel.
#[cfg(feature = "webp")]
struct Wash((u32, u32));

#[cfg(feature = "webp")]
impl Scene for Wash {
    fn size(&self) -> (u32, u32) {
        self.0
    }

    fn canvas(&self) -> Canvas {
        Canvas::new(Pixmap::new(self.0.0, self.0.1).unwrap())
    }

    fn draw(&self, canvas: &mut Canvas, moment: Moment) {
        let colour = Colour::hex(0x2040c0).towards(Colour::hex(0xe6b432), moment.progress);
        canvas.pixels_mut().fill(colour.0);
        canvas.pixels_mut()[0][3] = 100;
    }

    fn pixels_of(&self, area: Area, _: Moment) -> PixelRect {
        pixel_rect(area, 1.0, self.0)
    }
}

#[test]
#[cfg(feature = "webp")]
fn webp_keeps_its_odd_edges_and_translucent_pixels_through_any_frames() {
    for (size, times) in
        [((33, 49), &[0.0, 1.0, 1.0][..]), ((32, 47), &[0.0, 1.0]), ((35, 32), &[1.0])]
    {
        let moments = Vec::from_iter(times.iter().map(|&at| Moment { light: at, progress: at }));
        let scene = Wash(size);
        let film = Film::new(&scene, &moments, 15);
        let decoder = WebPDecoder::new(Cursor::new(file(|out| webp::encode(film, out)))).unwrap();
        let frames = decoder.into_frames().collect_frames().unwrap();
        assert_eq!(frames.len(), times.len());
        let last = frames[times.len() - 1].buffer();
        let corner = last[(size.0 - 1, size.1 - 1)].0;
        let gold = [0xe6, 0xb4, 0x32, 255];
        assert!(corner.iter().zip(gold).all(|(a, b)| a.abs_diff(b) <= 8), "{size:?}: {corner:?}");
        assert_eq!(last[(0, 0)][3], 100, "{size:?}");
    }
}

#[test]
fn jpeg_holds_the_picture_closely() {
    for_each_film(|film, drawn| {
        let file = jpeg::encode(Pixels { width: film.scene.size().0 as usize, pixels: &drawn[0] })
            .unwrap();
        assert!(error(&drawn[0], &image::load_from_memory(&file).unwrap().into_rgba8()) < 2.5);
    });
}

#[test]
#[cfg(feature = "mp4")]
#[ignore = "needs ffmpeg"]
fn mp4_holds_every_frame_closely() {
    for_each_film(|film, drawn| {
        let scratch = crate::system::process::Scratch::new().unwrap();
        std::fs::write(scratch.file("a.mp4"), file(|out| mp4::encode(film, None, out))).unwrap();
        let (width, height) = film.scene.size();
        let mut command = ffmpeg::command();
        command.arg("-i").arg(scratch.file("a.mp4")).args([
            "-vf",
            &format!("format=rgba,crop={width}:{height}:0:0"),
            "-f",
            "rawvideo",
            "-",
        ]);
        let raw = ffmpeg::run(&mut command, |_| Ok(())).unwrap().stdout;
        assert_eq!(raw.len(), drawn.len() * drawn[0].len() * 4);
        for (drawn, frame) in drawn.iter().zip(raw.chunks(drawn[0].len() * 4)) {
            let error = error(drawn, &RgbaImage::from_raw(width, height, frame.to_vec()).unwrap());
            assert!(error < 5.0, "{error}");
        }
    });
}
