//! The two sides of the lossy tolerances: honest cards lie within them, and a changed digit does not.

use serde_json::json;

use super::blocks::Differences;
use super::frames::{least_width, small_text, tolerance};
use super::pixels::Expected;
use crate::claims::Claims;
use crate::draw::mark::Area;
use crate::draw::scene::{Canvas, Moment, PixelRect, Scene};
use crate::encode::Film;
use crate::encode::metadata::{self, Container};
use crate::fixtures::in_tier;
use crate::moments::moments;
use crate::proof::Proof;
use crate::{CardFormat, CardOptions, Renderer, output};
use crate::{Persona, Profile, SecretKey, Tier, Verdict, Verifier};

/// Test seeds that roll Common, Rare, Epic and Legendary.
const SEEDS: [u8; 4] = [1, 3, 11, 7];

/// `digits` are in the behavior, the quote and the organisation, which is the smallest text.
fn profile(face: Option<&[u8]>, seed: u8, [behavior, quote, org]: [u8; 3]) -> Profile {
    let value = json!({
        "id": "reed", "name": "Reed", "role": "Lock keeper",
        "behavior": format!("Pays {behavior}00 USD for each gate that opens in its turn."),
        "org": { "name": format!("Harbour {org}") },
        "face": { "ref": if face.is_some() { "face.png" } else { "generated" }, "anchor": "cap" },
        "voice": { "written": { "rules": ["brief"], "sample": format!("Hold {quote} feet off.") } },
    });
    let persona = Persona::parse(value.to_string()).unwrap();
    let persona = face.iter().fold(persona, |persona, face| persona.with_face(face).unwrap());
    Verifier::offline().verify(persona.mint(&SecretKey::from_seed(&[seed; 32])).unwrap())
}

fn faces(folder: &str, extension: &str) -> Vec<Vec<u8>> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> = paths.filter(|it| it.extension() == Some(extension.as_ref())).collect();
    paths.sort();
    paths.iter().map(|path| std::fs::read(path).unwrap()).collect()
}

/// Checks random honest cards, and prints the worst differences of each.
fn sweep(cards: usize, formats: &[CardFormat], faces: &[Vec<u8>], (widest, longest): (u32, u32)) {
    let (mut random, renderer) = (fastrand::Rng::with_seed(25), Renderer::new());
    for &format in formats.iter().cycle().take(cards) {
        let face = faces.get(random.usize(..faces.len() * 5 / 4)).map(Vec::as_slice);
        let profile = profile(face, random.u8(..), [1, 2, 3]);
        let tiers = [Tier::Common, Tier::Rare, Tier::Epic, Tier::Legendary, Tier::Mythical];
        let claims = in_tier(&profile, random.choice(tiers).unwrap());
        let (width, tilt) = (random.u32(160..=widest), random.bool());
        let options = CardOptions::new(format).frames(random.u32(2..=longest)).tilt(tilt);
        let options = if random.u8(..8) == 0 { options.og() } else { options }.width(width);

        let card = renderer.in_memory(&profile, &claims, &options).unwrap().bytes;
        let drawing = renderer.draw(&profile, &claims, &options);
        let (text, moments) =
            (small_text(drawing.texts()), moments(claims.credentials.tier, &options));
        let scenes = &[drawing.scene(moments.len() > 1).unwrap()];
        let expected = Expected {
            player: Default::default(),
            scenes,
            moments: &moments,
            fps: options.fps,
            text: &text,
            hidden: &[],
        };
        let case = format!("{format} {} {width} px, tilt {tilt}", claims.credentials.tier);
        let container = Container::of(&card).unwrap();
        let worst = match container {
            Container::Png => expected.compare_png(&card).map(|()| Some(Differences::default())),
            _ => expected.compare_lossy((container, &card), tolerance(container)),
        };
        println!("{case}: {:?}", worst.unwrap_or_else(|fault| panic!("{case}: {fault}")).unwrap());
        if container != Container::Png && width < least_width(&options) {
            assert!(expected.is_as_encoded((container, &card), &options), "{case}");
        }
    }
}

#[test]
fn no_honest_card_fails() {
    let formats = [CardFormat::Jpeg, CardFormat::Apng, CardFormat::Gif, CardFormat::Webp];
    sweep(24, &formats, &faces("../../examples/faces", "png"), (420, 4));
}

#[test]
#[ignore = "needs ffmpeg and ../shared"]
fn no_honest_card_fails_at_full_size() {
    let cards = std::env::var("SWEEP_CARDS").map_or(12, |cards| cards.parse().unwrap());
    let faces =
        [faces("../../examples/faces", "png"), faces("../../../shared/outside/photos", "jpg")]
            .concat();
    let lossy = [CardFormat::Mp4, CardFormat::Webp, CardFormat::Gif, CardFormat::Jpeg];
    sweep(cards, &[&lossy[..2], &lossy[..]].concat(), &faces, (900, 60));
}

/// A forged card, with the mean of each 4×4 block pushed back to the genuine card's.
struct Nudged([Box<dyn Scene>; 2]);

impl Scene for Nudged {
    fn size(&self) -> (u32, u32) {
        self.0[0].size()
    }

    fn canvas(&self) -> Canvas {
        self.0[0].canvas()
    }

    fn draw(&self, canvas: &mut Canvas, moment: Moment) {
        let [genuine, forged] = self.0.each_ref().map(|scene| {
            let mut canvas = scene.canvas();
            scene.draw(&mut canvas, moment);
            canvas
        });
        let (width, height) = (genuine.picture().width, genuine.picture().height());
        let [genuine, forged] = [&genuine, &forged].map(|canvas| canvas.picture().pixels);
        let pixels = canvas.pixels_mut();
        pixels.copy_from_slice(forged);
        for corner in (0..height / 4).flat_map(|y| (0..width / 4).map(move |x| 4 * (y * width + x)))
        {
            let block = || (0..16).map(|at| corner + at / 4 * width + at % 4);
            for channel in 0..3 {
                let level = |picture: &[[u8; 4]], at: usize| i32::from(picture[at][channel]);
                let excess =
                    block().map(|at| level(forged, at) - level(genuine, at)).sum::<i32>() / 16;
                block().for_each(|at| {
                    pixels[at][channel] = (level(forged, at) - excess).clamp(0, 255) as u8
                });
            }
        }
    }

    fn pixels_of(&self, area: Area, moment: Moment) -> PixelRect {
        self.0[0].pixels_of(area, moment)
    }
}

/// The verdict on a card of `forged` that carries the proof of `genuine`.
fn verdict_on(
    genuine: &Profile,
    forged: &Profile,
    options: &CardOptions,
    is_nudged: bool,
) -> Verdict {
    let (renderer, claims) = (Renderer::new(), [genuine, forged].map(Claims::of));
    let drawings =
        [renderer.draw(genuine, &claims[0], options), renderer.draw(forged, &claims[1], options)];
    let proof = Proof::new(&claims[0], None, &*drawings[0], options).wrap(None, options).unwrap();
    let moments = moments(genuine.tier(), options);
    let [honest, other] = drawings.map(|drawing| drawing.scene(moments.len() > 1).unwrap());
    let scene = if is_nudged { Box::new(Nudged([honest, other])) } else { other };
    let mut file = Vec::new();
    if options.format.is_animated() {
        let film = Film { metadata: &proof, ..Film::new(&*scene, &moments, options.fps) };
        output::encode_film(film, options, &mut file).unwrap();
    } else {
        file = output::encode_still(scene.into_still().picture(), options).unwrap();
        metadata::insert(&mut file, &proof);
    }
    crate::check::verify_card(&Verifier::offline(), &file, None, &renderer).unwrap().verdict
}

/// The pairs are those that differ least: 5 and 6, 6 and 8, 8 and 9.
fn a_changed_digit_never_passes(format: CardFormat) {
    for (round, digits) in [[6, 6, 8], [5, 8, 8], [5, 6, 9], [5, 6, 6]].into_iter().enumerate() {
        let [genuine, forged] =
            [[5, 6, 8], digits].map(|digits| profile(None, SEEDS[round], digits));
        let options = CardOptions::new(format).frames(2).fps(2).tilt(round % 2 == 1);
        let (wide, narrow) = (options.clone().width(least_width(&options)), options.width(200));
        for is_nudged in [false, true] {
            assert_eq!(
                verdict_on(&genuine, &forged, &wide, is_nudged),
                Verdict::Forged,
                "{format} {digits:?}"
            );
            let small = verdict_on(&genuine, &forged, &narrow, is_nudged);
            assert!(
                [Verdict::PartlyVerified, Verdict::Forged].contains(&small),
                "{format} {digits:?}"
            );
        }
    }
}

#[test]
fn a_changed_digit_never_passes_in_a_picture() {
    [CardFormat::Jpeg, CardFormat::Gif, CardFormat::Webp]
        .into_iter()
        .for_each(a_changed_digit_never_passes);
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_changed_digit_never_passes_in_a_video() {
    a_changed_digit_never_passes(CardFormat::Mp4);
}
