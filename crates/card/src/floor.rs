//! Measures the time that a card's encoder alone takes, on frames that are already drawn.

use std::time::{Duration, Instant};

use super::claims::Claims;
use super::moments::moments;
use super::output::{encode_film, encode_still};
use super::{CardOptions, Renderer};
use crate::draw::mark::Area;
use crate::draw::scene::{Canvas, Moment, PixelRect, Scene};
use crate::encode::Film;
use crate::{Profile, Result};

/// A scene whose frames are copied, not drawn.
struct Recording {
    scene: Box<dyn Scene>,
    frames: Vec<Canvas>,
}

impl Scene for Recording {
    fn size(&self) -> (u32, u32) {
        self.scene.size()
    }

    fn canvas(&self) -> Canvas {
        self.scene.canvas()
    }

    fn draw(&self, canvas: &mut Canvas, moment: Moment) {
        let index = (moment.progress * self.frames.len() as f32).round() as usize;
        canvas.pixels_mut().copy_from_slice(self.frames[index].picture().pixels);
    }

    fn pixels_of(&self, area: Area, moment: Moment) -> PixelRect {
        self.scene.pixels_of(area, moment)
    }
}

pub fn measure(profile: &Profile, options: &CardOptions) -> Result<Duration> {
    let scene = Renderer::new().draw(profile, &Claims::of(profile), options).scene(true)?;
    let moments = moments(profile.tier(), options);
    let frame = |&moment: &Moment| {
        let mut canvas = scene.canvas();
        scene.draw(&mut canvas, moment);
        canvas
    };
    let recording = Recording { frames: moments.iter().map(frame).collect(), scene };
    let started = Instant::now();
    if options.format.is_animated() {
        encode_film(Film::new(&recording, &moments, options.fps), options, &mut Vec::new())?;
    } else {
        encode_still(recording.frames[0].picture(), options)?;
    }
    Ok(started.elapsed())
}
