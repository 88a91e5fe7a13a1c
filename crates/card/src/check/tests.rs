//! Doctoring a foil card in each format, with its proof kept.

use serde_json::json;

use crate::claims::Claims;
use crate::design::{Drawing, Motion, Outlines, Parts};
use crate::draw::mark::Area;
use crate::draw::scene::{Canvas, Moment, PixelRect, Scene};
use crate::fixtures::in_tier;
use crate::moments::moments;
use crate::page::Placed;
use crate::proof::Proof;
use crate::{CardFormat, CardOptions, Design, Renderer, output, qr};
use crate::{Error, Persona, Profile, Result, SecretKey, Tier, Verdict, Verifier};

const WORDS: [&str; 5] = ["Opens", "the", "gates", "in", "turn."];
const FACES: [&[u8]; 2] = [
    include_bytes!("../../../../examples/faces/moss.png"),
    include_bytes!("../../../../examples/faces/tern.png"),
];

fn profile(words: &[&str], face: &[u8], seed: u8) -> Profile {
    let value = json!({
        "id": "reed", "name": "Reed", "role": "Lock keeper", "behavior": words.join(" "),
        "face": { "ref": "face.png", "anchor": "flat cap" },
        "voice": { "written": { "rules": ["brief"], "sample": "Two feet to go." } },
    });
    let persona = Persona::parse(value.to_string()).unwrap().with_face(face).unwrap();
    Verifier::offline().verify(persona.mint(&SecretKey::from_seed(&[seed; 32])).unwrap())
}

/// One card with an area of another pasted in, in every frame or in one.
struct Pasted<T> {
    cards: [T; 2],
    area: Area,
    only_at: Option<f32>,
}

impl Drawing for Pasted<Box<dyn Drawing + '_>> {
    fn texts(&self) -> &[Placed] {
        self.cards[0].texts()
    }

    fn face_error(&self) -> Option<&Error> {
        None
    }

    fn scene(self: Box<Self>, is_animated: bool) -> Result<Box<dyn Scene>> {
        let cards = self.cards.map(|card| card.scene(is_animated).unwrap());
        Ok(Box::new(Pasted { cards, area: self.area, only_at: self.only_at }))
    }

    fn parts(&self) -> Option<Parts> {
        self.cards[0].parts()
    }

    fn face_on(&self, motion: Motion, width: u32) -> Result<Box<dyn Scene>> {
        self.cards[0].face_on(motion, width)
    }

    fn outlines(self: Box<Self>) -> Result<Outlines> {
        let [_, other] = self.cards;
        other.outlines()
    }
}

impl Scene for Pasted<Box<dyn Scene>> {
    fn size(&self) -> (u32, u32) {
        self.cards[0].size()
    }

    fn canvas(&self) -> Canvas {
        self.cards[0].canvas()
    }

    fn draw(&self, canvas: &mut Canvas, moment: Moment) {
        *canvas = self.canvas();
        self.cards[0].draw(canvas, moment);
        if self.only_at.is_none_or(|progress| progress == moment.progress) {
            let mut other = self.cards[1].canvas();
            self.cards[1].draw(&mut other, moment);
            let ((columns, rows), width) =
                (self.pixels_of(self.area, moment), self.size().0 as usize);
            for y in rows {
                canvas.pixels_mut()[y * width..][columns.clone()]
                    .copy_from_slice(&other.picture().row(y)[columns.clone()]);
            }
        }
    }

    fn pixels_of(&self, area: Area, moment: Moment) -> PixelRect {
        self.cards[0].pixels_of(area, moment)
    }
}

fn every_change_is_caught(options: CardOptions, seed: u64) {
    let options = options.design(Design::Foil).width(480).frames(4);
    let (mut random, renderer) =
        (fastrand::Rng::with_seed(seed), Renderer::new().without_system_fonts());
    let genuine = profile(&WORDS, FACES[0], 7);
    let mut words = WORDS;
    words[random.usize(..words.len())] = random.choice(["no", "Shuts", "banks"]).unwrap();
    let [reworded, with_other_face, with_other_key] =
        [profile(&words, FACES[0], 7), profile(&WORDS, FACES[1], 7), profile(&WORDS, FACES[0], 3)];
    let (claims, as_epic) = (Claims::of(&genuine), in_tier(&genuine, Tier::Epic));
    let drawing = renderer.draw(&genuine, &claims, &options);
    let proof = Proof::new(&claims, genuine.face(), &*drawing, &options);
    let proof = proof.wrap(drawing.portrait(), &options).unwrap();
    let area_of = |field| drawing.texts().iter().find(|text| text.field == field).unwrap().area;
    let page = options.sheet.page();
    let code = Area::new(
        page.width - 60.0 - qr::SIDE / 2.0,
        page.height - 60.0 - qr::SIDE / 2.0,
        40.0,
        40.0,
    );
    let moments = moments(genuine.tier(), &options);
    let one_frame = Some(moments[random.usize(..moments.len())].progress);
    let line = Area { width: page.width - 200.0, ..area_of("behavior") };
    for (change, other, other_claims, area, only_at) in [
        ("nothing", &genuine, &claims, line, None),
        ("a word", &reworded, &Claims::of(&reworded), line, None),
        ("a word in one frame", &reworded, &Claims::of(&reworded), line, one_frame),
        ("the tier's label", &genuine, &as_epic, area_of("tier"), None),
        (
            "the face",
            &with_other_face,
            &Claims::of(&with_other_face),
            Area::new(350.0, 250.0, 200.0, 200.0),
            None,
        ),
        ("the QR code", &with_other_key, &Claims::of(&with_other_key), code, None),
    ] {
        let cards = [
            renderer.draw(&genuine, &claims, &options),
            renderer.draw(other, other_claims, &options),
        ];
        let (pasted, mut file) = (Box::new(Pasted { cards, area, only_at }), Vec::new());
        let painted = output::paint(pasted, &claims, &options, &moments).unwrap();
        painted.write(&moments, &options, &proof, &mut file).unwrap();
        let check =
            crate::check::verify_card(&Verifier::offline(), &file, None, &renderer).unwrap();
        let expected = if change == "nothing" { Verdict::Verified } else { Verdict::Forged };
        assert_eq!(check.verdict, expected, "{change} in {}: {:?}", options.format, check.fault);
    }
}

#[test]
fn a_doctored_still_is_caught() {
    for (seed, format) in (0..).zip([CardFormat::Png, CardFormat::Jpeg, CardFormat::Svg]) {
        every_change_is_caught(CardOptions::new(format), seed);
    }
}

#[test]
fn a_doctored_animation_is_caught() {
    every_change_is_caught(CardOptions::new(CardFormat::Apng), 3);
    every_change_is_caught(CardOptions::new(CardFormat::Gif), 4);
    every_change_is_caught(CardOptions::new(CardFormat::Webp).tilt(true), 5);
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_doctored_video_is_caught() {
    every_change_is_caught(CardOptions::new(CardFormat::Mp4), 6);
    every_change_is_caught(CardOptions::new(CardFormat::Mp4).tilt(false), 7);
}

#[test]
fn no_damage_to_a_card_panics_or_passes_for_another_persona() {
    let (genuine, renderer) =
        (profile(&WORDS, FACES[0], 7), Renderer::new().without_system_fonts());
    let mut random = fastrand::Rng::with_seed(8);
    for format in [CardFormat::Jpeg, CardFormat::Gif, CardFormat::Webp, CardFormat::Svg] {
        let options = CardOptions::new(format).design(Design::Foil).width(160).frames(2);
        let card = renderer.render(&genuine, &options).unwrap().bytes;
        for round in 0..24 {
            let mut damaged = card.clone();
            // Most of a file's structure is at its two ends.
            let at = [
                random.usize(..64),
                random.usize(..card.len()),
                card.len() - 1 - random.usize(..64),
            ][round % 3];
            if round % 2 == 0 {
                damaged[at] = random.u8(..)
            } else {
                damaged.truncate(at)
            }
            let check = crate::check::verify_card(&Verifier::offline(), &damaged, None, &renderer);
            let believed = check
                .ok()
                .filter(|check| check.verdict == Verdict::Verified)
                .and_then(|check| check.profile);
            assert!(
                believed
                    .is_none_or(|profile| profile.persona().value() == genuine.persona().value())
            );
        }
    }
}
