//! The waveform: seeded speech, the rhythm of a written line, or a real clip.

use super::claims::seed;
use crate::Persona;
use crate::draw::mark::{Area, Colour, Mark, outline};
use crate::draw::math::{distance_to_integer, ease, mix, sin};
use crate::draw::random::Random;
use crate::draw::scene::Moment;
use crate::encode::audio::{BARS, Soundtrack};

/// Each bar's height, about 0 to 1. The heights do not depend on the tier, size or format.
pub(super) fn levels(persona: &Persona) -> Vec<f32> {
    let style = persona.fields().voice.audio.style.as_deref().unwrap_or_default();
    let mut random = Random::new(seed(&format!(
        "{}\n{style}\n{}",
        persona.fields().voice.audio.base.as_deref().unwrap_or_default(),
        persona.id()
    )));
    let written = persona
        .fields()
        .voice
        .written
        .sample
        .as_deref()
        .filter(|_| persona.fields().voice.audio.base.as_deref().is_none());
    let mut words = written.into_iter().flat_map(str::split_whitespace).cycle();
    let (mut until_pause, mut levels) = (2_usize, Vec::with_capacity(BARS + 16));
    while levels.len() < BARS {
        let (syllables, ends_phrase) = match words.next() {
            Some(word) => (
                word.chars().count().div_ceil(4).min(3),
                word.ends_with(|c: char| !c.is_alphanumeric()),
            ),
            None => {
                until_pause = until_pause.checked_sub(1).unwrap_or_else(|| 1 + random.below(2));
                (1 + random.below(3), until_pause == 0)
            }
        };
        let stressed = random.below(syllables);
        for syllable in 0..syllables {
            let peak = if syllable == stressed {
                random.between(0.85, 1.1)
            } else {
                random.between(0.45, 0.75)
            };
            let length = 3 + random.below(3);
            let swell = |bar: usize| sin((bar as f32 + 0.8) / (length as f32 + 0.9) / 2.0);
            levels.extend((0..length).map(|bar| peak * swell(bar) * random.between(0.78, 1.0)));
        }
        levels.extend(std::iter::repeat_n(0.0, if ends_phrase { 4 } else { 1 }));
    }
    levels.truncate(BARS);
    levels
}

fn position(bar: usize) -> f32 {
    (bar as f32 + 0.5) / BARS as f32
}

pub(super) struct Waveform {
    levels: Vec<f32>,
    /// The loudness of the sound clip through time, if the card has a clip.
    pulse: Option<Vec<f32>>,
    area: Area,
    /// Each bar's colour. A bar that has not played yet fades towards `ground`, the panel's colour.
    colours: Vec<Colour>,
    ground: Colour,
}

impl Waveform {
    /// `colour` takes a bar's position, from 0 to 1.
    pub(super) fn new(
        persona: &Persona,
        clip: Option<&Soundtrack>,
        area: Area,
        colour: impl Fn(f32) -> Colour,
        ground: Colour,
    ) -> Self {
        // The square root shows quiet speech much as the ear hears it.
        let heard = |levels: &[f32]| levels.iter().copied().map(f32::sqrt).collect();
        let pulse = clip.map(|clip| heard(&clip.pulse));
        Self {
            levels: clip.map_or_else(|| levels(persona), |clip| heard(&clip.bars)),
            pulse,
            area,
            colours: (0..BARS).map(|index| colour(position(index))).collect(),
            ground,
        }
    }

    pub(super) fn marks(&self, moment: Moment) -> Vec<Mark> {
        let pitch = self.area.width / (BARS as f32 - 0.45);
        let bar = |(index, &level): (usize, &f32)| {
            let (gain, colour) = self.played(position(index), moment, self.colours[index]);
            let width = pitch * 0.55;
            let height = mix(width, self.area.height, (level * gain).min(1.0));
            let at = Area::new(
                self.area.x + index as f32 * pitch,
                self.area.y + (self.area.height - height) / 2.0,
                width,
                height,
            );
            outline().rounded(at, width / 2.0).fill(colour)
        };
        self.levels.iter().enumerate().filter_map(bar).collect()
    }

    /// How a bar is stretched and coloured at a moment.
    fn played(&self, position: f32, moment: Moment, colour: Colour) -> (f32, Colour) {
        if let Some(pulse) = &self.pulse {
            let now =
                pulse.get((moment.progress * pulse.len() as f32) as usize).copied().unwrap_or(0.0);
            let near = ease(0.05, 0.0, (position - moment.progress).abs());
            let colour = if position <= moment.progress {
                colour
            } else {
                colour.towards(self.ground, 0.55)
            };
            return (0.45 + 0.55 * now, colour.towards(Colour::WHITE, near));
        }
        // At the first moment the playhead is outside the waveform, so a still shows no playhead.
        let near = ease(0.12, 0.0, distance_to_integer(0.12 + position * 0.76 - moment.light));
        (0.92 + 0.45 * near, colour.towards(Colour::WHITE, near))
    }
}
