//! The cards that one signed persona can have, and which of them a copy shows.
//!
//! A copy has no recipe. So the design, the sheet, the credentials and the moment are each searched
//! for, on small sketches.

use std::sync::OnceLock;

use rayon::prelude::*;

use super::compare::sketch::{self, SKETCH_SCALE, Sketch};
use super::compare::{self, Comparison, Crop, Image, Landmarks, Plan, SCALE};
use super::face::KnownFace;
use super::moments::{Fit, Loop, frame, width};
use crate::check::perspective::{Perspective, distance};
use crate::claims::{Claims, Credentials};
use crate::design::{self, Drawing, Input, Motion, Parts};
use crate::diagnostic::Code;
use crate::draw::mark::{self, Area};
use crate::draw::scene::{Canvas, Scene};
use crate::sheet::Sheet;
use crate::trust::org::Attestation;
use crate::{
    CardFormat, CardOptions, Design, Error, Profile, Renderer, Result, Speech, Tier, findings,
};

/// At this likeness a card is found, and no other design or sheet is tried.
const FOUND: f32 = 0.7;
/// The pixels to a design unit at which a copy is also compared with a card of its own size.
const SMALL_SCALES: std::ops::Range<f32> = 0.3..0.6;

type LazyScene = OnceLock<Result<Box<dyn Scene>>>;

/// What a card may claim, and why the reader cannot confirm that claim, if they cannot.
pub(super) struct Claim<'a> {
    claims: Claims<'a>,
    pub(super) doubt: Option<Error>,
}

/// First what the reader confirms. A card may claim less than that, and an honest card may also
/// claim a registry or an organisation that only its maker could confirm.
pub(super) fn claims(profile: &Profile) -> Vec<Claim<'_>> {
    let confirmed = Credentials::of(profile);
    let other_tier = match profile.did().filter(|_| confirmed.tier == Tier::Mythical) {
        Some(did) => {
            let (tier, domain) = (Tier::rolled_by(did), confirmed.domain.clone());
            (Credentials { tier, registry: None, by_name_only: false, domain }, None)
        }
        None => {
            let doubt = "the card shows Mythical, and none of your registries confers it";
            let doubt = Error::rejected(doubt).with_code(Code::RegistryNotTrusted);
            let registry = Some("a registry".to_owned());
            let mythical = Credentials { tier: Tier::Mythical, registry, ..confirmed.clone() };
            (mythical, Some(doubt.with_hint("if you trust the registry that it names, add it")))
        }
    };
    let other_org = profile.org().and_then(|org| match org {
        Ok(_) => Some((None, None)),
        Err(cause) => {
            let domain = Attestation::of(profile.persona())?.org().ok()?.domain();
            Some((Some(domain), Some(crate::check::inquiry::org_not_reached(cause))))
        }
    });
    let mut all = vec![(confirmed, None), other_tier];
    if let Some((domain, doubt)) = other_org {
        let with_org = |(credentials, earlier): (Credentials, Option<Error>)| {
            (Credentials { domain: domain.clone(), ..credentials }, earlier.or(doubt.clone()))
        };
        all.extend(all.clone().into_iter().map(with_org));
    }
    let claim = |(credentials, doubt)| Claim {
        claims: Claims::with_credentials(profile, credentials),
        doubt,
    };
    all.into_iter().map(claim).collect()
}

/// Each design on each sheet, the most common first.
pub(super) fn layouts(has_address: bool) -> Vec<CardOptions> {
    let designs = Design::ALL.into_iter().rev();
    let designs = designs.filter(|design| !has_address || design.abilities().links_to_page);
    let on_each_sheet = |design| {
        let upright = CardOptions::new(CardFormat::Png).design(design);
        [upright.clone(), upright.og()]
    };
    designs.flat_map(on_each_sheet).collect()
}

/// The talking card that goes with each of `layouts`, where its design has one. With no clip, it has
/// neither captions nor a waveform.
pub(super) fn talking(layouts: &[CardOptions]) -> Vec<CardOptions> {
    let can_talk = layouts.iter().filter(|options| options.design.abilities().talks);
    can_talk.map(|it| CardOptions { speech: Some(Speech::default()), ..it.clone() }).collect()
}

/// One card of the persona, laid out.
pub(super) struct Look<'a> {
    pub(super) drawing: Box<dyn Drawing + 'a>,
    pub(super) parts: Parts,
    pub(super) claim: &'a Claim<'a>,
    pub(super) sheet: Sheet,
    /// Why the portrait cannot be drawn, if it cannot.
    pub(super) lacks_face: Option<Error>,
    still: Sketch,
    /// They leave out the portrait, which shifts as the card tilts.
    landmarks: Landmarks,
    loops: OnceLock<Result<Vec<Loop>>>,
    /// The card in each motion: at its page's size, and at the copy's.
    scenes: [[LazyScene; 2]; 4],
}

/// All that the looks of one persona are drawn from.
#[derive(Clone, Copy)]
pub(super) struct Looks<'a> {
    pub(super) claims: &'a [Claim<'a>],
    pub(super) layouts: &'a [CardOptions],
    pub(super) talking: &'a [CardOptions],
    pub(super) face: &'a KnownFace,
    pub(super) renderer: &'a Renderer,
}

impl<'a> Looks<'a> {
    /// The look that is most like the copy, and where it lies. `code` is as for [`Crop::around`].
    pub(super) fn choose(self, crop: &Crop, code: Perspective) -> Result<(Look<'a>, Perspective)> {
        let tried = |claim, options| {
            let look = self.look(claim, options)?;
            let place = look.find(crop, code);
            Ok::<_, Error>((look, place))
        };
        let likeness = |(look, place): &(Look<'_>, _)| crop.likeness(&look.landmarks, *place);
        let (mut options, mut best) = (&self.layouts[0], tried(&self.claims[0], &self.layouts[0])?);
        let all = self.layouts.iter().chain(self.talking);
        for other in all.clone().skip(1) {
            if likeness(&best) > FOUND {
                break;
            }
            let next = tried(&self.claims[0], other)?;
            // A picture that is like no card is more likely a poor copy of a silent one.
            let least = if other.speech.is_some() { FOUND } else { likeness(&best) };
            if likeness(&next) > least {
                (options, best) = (other, next);
            }
        }
        let unlikeness = |(look, place): &(Look<'_>, _)| {
            look.still.of_copy(crop, *place).distance(&look.still, None)
        };
        let mut least = unlikeness(&best);
        // Landmarks find the design, but often fit both its silent card and its talking card.
        let (layout, talks) = ((options.design, options.sheet), options.speech.is_some());
        for twin in all.filter(|it| (it.design, it.sheet) == layout && it.speech.is_some() != talks)
        {
            let next = tried(&self.claims[0], twin)?;
            if unlikeness(&next) < least {
                (least, options, best) = (unlikeness(&next), twin, next);
            }
        }
        for claim in &self.claims[1..] {
            let next = tried(claim, options)?;
            if unlikeness(&next) < least {
                (least, best) = (unlikeness(&next), next);
            }
        }
        Ok(best)
    }

    fn look(self, claim: &'a Claim<'a>, options: &'a CardOptions) -> Result<Look<'a>> {
        let (face, lacks_face) = self.face.shown_by(options.design);
        let (claims, fonts, sheet) = (&claim.claims, &self.renderer.fonts, options.sheet);
        let drawing = design::draw(Input { claims, face, fonts, options, extents: None });
        findings::require_data(&*drawing)?;
        let parts = drawing.parts().ok_or_else(|| Error::rejected("its card has no QR code"))?;
        let small = drawing.face_on(Motion::Light, width(sheet, SKETCH_SCALE))?;
        let still = Image::of(frame(&*small, 0.0).picture());
        let landmarks = sketch::landmarks(&still, parts.code.area, Some(parts.portrait));
        let (still, (loops, scenes)) = (Sketch::of(&still), Default::default());
        Ok(Look { drawing, parts, claim, sheet, lacks_face, still, landmarks, loops, scenes })
    }
}

impl Look<'_> {
    pub(super) fn tier(&self) -> Tier {
        self.claim.claims.credentials.tier
    }

    /// Where the card lies, given where its QR code lies.
    pub(super) fn find(&self, crop: &Crop, code: Perspective) -> Perspective {
        let area = self.parts.code.area;
        crop.find(
            &self.landmarks,
            Perspective::scaled(1.0, [-area.right(), -area.bottom()]).then(code),
        )
    }

    /// The card's corners in the picture, clockwise from its top left.
    pub(super) fn corners(&self, place: Perspective) -> [[i32; 2]; 4] {
        let Area { width, height, .. } = self.sheet.page();
        let corners = [[0.0, 0.0], [width, 0.0], [width, height], [0.0, height]];
        corners.map(|corner| place.map(corner).map(|at| at as i32))
    }

    /// Where the QR code lies, given where the card lies.
    pub(super) fn code_at(&self, place: Perspective) -> Perspective {
        let area = self.parts.code.area;
        Perspective::scaled(1.0, [area.right(), area.bottom()]).then(place)
    }

    /// Compares the copy with the card at the moment that fits it best. `earlier` is the motion that
    /// an earlier frame of the same file had. Also returns the motion that this picture has.
    pub(super) fn compare(
        &self,
        crop: &Crop,
        place: Perspective,
        earlier: Option<Motion>,
    ) -> Result<(Comparison, Motion)> {
        // Most copies are of a still, which needs no search.
        let mut still = None;
        if earlier.is_none() {
            let comparison = self.compare_at(crop, place, (Motion::Light, 0.0))?;
            if comparison.patches.is_empty() {
                return Ok((comparison, Motion::Light));
            }
            still = Some(comparison);
        }
        let sketched =
            |&motion: &Motion| Loop::new(&*self.drawing, self.sheet, motion, self.tier());
        let loops =
            self.loops.get_or_init(|| self.drawing.motions().par_iter().map(sketched).collect());
        let is_possible = |it: &&Loop| earlier.is_none_or(|was| was.tilts() == it.motion.tilts());
        let loops = loops.as_deref().map_err(Clone::clone)?;
        let search = |tried: Option<Fit>| {
            let fit = |it: &Loop| {
                let tried = tried.filter(|tried| tried.motion == it.motion).map(|it| it.light);
                it.search(crop, place, &self.parts, self.unknown(), tried)
            };
            let fits: Vec<Fit> = loops.par_iter().filter(is_possible).map(fit).collect();
            fits.iter().fold(fits[0], |a, &b| if b.distance < a.distance { b } else { a })
        };
        let best = search(None);
        let is_still = !best.motion.tilts() && best.light.abs() < 0.01;
        Ok(match still {
            Some(still) if is_still && best.motion == Motion::Light => (still, Motion::Light),
            still => {
                let moving = self.compare_at(crop, best.place, (best.motion, best.light))?;
                match still.filter(|still| still.excess() < moving.excess()) {
                    Some(still) => (still, Motion::Light),
                    None if moving.patches.is_empty() => (moving, best.motion),
                    // A card that turns to and fro looks nearly the same at two moments.
                    None => {
                        let next = search(Some(best));
                        let other = self.compare_at(crop, next.place, (next.motion, next.light))?;
                        if other.excess() < moving.excess() {
                            (other, next.motion)
                        } else {
                            (moving, best.motion)
                        }
                    }
                }
            }
        })
    }

    /// Small text comes out a little differently at each size at which a card is drawn. Most cards
    /// are drawn at their page's own size, and a small copy may have been drawn at the size that it has.
    fn compare_at(
        &self,
        crop: &Crop,
        place: Perspective,
        moment: (Motion, f32),
    ) -> Result<Comparison> {
        let scenes = &self.scenes[moment.0 as usize];
        let usual = self.compare_with(crop, place, moment, (&scenes[0], 1.0))?;
        let [left, right] = [0.0, self.sheet.page().width].map(|x| usual.place.map([x, 0.0]));
        let scale = distance(left, right) / self.sheet.page().width;
        if usual.patches.is_empty() || !usual.is_straight || !SMALL_SCALES.contains(&scale) {
            return Ok(usual);
        }
        let own = self.compare_with(crop, usual.place, moment, (&scenes[1], scale))?;
        Ok(if own.excess() < usual.excess() { own } else { usual })
    }

    fn compare_with(
        &self,
        crop: &Crop,
        place: Perspective,
        (motion, light): (Motion, f32),
        (scene, scale): (&LazyScene, f32),
    ) -> Result<Comparison> {
        let draw = || self.drawing.face_on(motion, width(self.sheet, scale));
        let scene = scene.get_or_init(draw).as_deref().map_err(Clone::clone)?;
        let (across, down) = self.sheet.pixels(width(self.sheet, SCALE));
        let card = mark::resized(frame(scene, light).pixmap_mut(), None, across, down);
        let card = Canvas::new(card.ok_or_else(|| Error::io("the card could not be scaled"))?);
        let small_text = &crate::check::frames::small_text(self.drawing.texts());
        let (page, Parts { code, panel, .. }) = (self.sheet.page(), &self.parts);
        let plan =
            Plan { page, code: code.area, small_text, panel: *panel, unknown: self.unknown() };
        Ok(compare::compare(crop, place, Image::of(card.picture()), &plan))
    }

    /// The portrait if it cannot be drawn, with the frame that a portrait may stand in front of.
    fn unknown(&self) -> Option<Area> {
        self.lacks_face.as_ref().map(|_| self.parts.portrait.grown(40.0))
    }
}
