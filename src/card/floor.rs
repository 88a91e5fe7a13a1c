//! The time that a card's encoder takes alone, on frames that are already drawn.

use std::time::{Duration, Instant};

use super::{
    CardOptions, Claims, Layers, Renderer, encode_film, encode_still, layout, moments, source,
};
use crate::encode::Film;
use crate::{Profile, Result};

pub(crate) fn measure(profile: &Profile, options: &CardOptions) -> Result<Duration> {
    let claims = Claims::of(profile);
    let layout = layout::lay_out(&claims, options.sheet, &Renderer::new().fonts, None);
    let scene = Layers::new(&claims, &layout, &source(profile, &claims).0, options)?.scene(true);
    let moments = moments(profile.tier(), options);
    let mut frames: Vec<_> = moments.iter().map(|_| scene.canvas()).collect();
    frames.iter_mut().zip(&moments).for_each(|(canvas, &moment)| scene.draw(canvas, moment));
    let started = Instant::now();
    if options.format.is_animated() {
        encode_film(
            Film { ready: Some(&frames), ..Film::new(&scene, &moments, options.fps) },
            options,
            None,
        )?;
    } else {
        encode_still(frames[0].picture(), options, None)?;
    }
    Ok(started.elapsed())
}
