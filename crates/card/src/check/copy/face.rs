//! The face that a copy is compared with.

use crate::design::ShownFace;
use crate::diagnostic::Code;
use crate::persona::face::{FaceFile, Reference, pixels};
use crate::portrait::packed::{PackedPortrait, is_packed};
use crate::{Design, Error, Profile, Result};

pub(super) struct KnownFace {
    is_robot: bool,
    /// The picture that the persona names.
    original: Option<FaceFile>,
    /// The portrait that is made from that picture. It is made once, since that is slow.
    portrait: Option<FaceFile>,
    /// Why nothing shows that the signer chose this face.
    pub(super) doubt: Option<Error>,
}

impl KnownFace {
    /// `is_vouched_for` says that the reader named the face's file.
    pub(super) fn of(profile: &Profile, is_vouched_for: bool) -> Result<Self> {
        let (persona, face) = (profile.persona(), profile.face());
        let prepare = |face: &FaceFile| {
            let packed = PackedPortrait::new(&face.bytes, &pixels::framing(persona))?;
            Ok::<_, Error>(FaceFile::new(packed.to_file()?, &face.origin))
        };
        let portrait = match face.map(prepare) {
            Some(Err(cause)) if cause.cause() == Code::NotInBuild => return Err(cause),
            prepared => prepared.and_then(Result::ok),
        };
        let is_signed =
            persona.face_pin().is_some() || matches!(Reference::of(persona), Reference::Data(_));
        let doubt = (portrait.is_some() && !is_signed && !is_vouched_for)
            .then(|| wanted("that the signer chose this portrait: the persona pins no face"));
        Ok(Self {
            is_robot: matches!(Reference::of(persona), Reference::Generated),
            original: face.filter(|it| portrait.is_some() && !is_packed(&it.bytes)).cloned(),
            portrait,
            doubt,
        })
    }

    /// What a design draws, and an error if that only stands in for a face that is not at hand.
    pub(super) fn shown_by(&self, design: Design) -> (ShownFace<'_>, Option<Error>) {
        let face =
            if design.abilities().carries_portrait { &self.portrait } else { &self.original };
        let lack = || wanted("the portrait: the face is not at hand, so it may show anything");
        match face {
            Some(face) => (ShownFace::File(face), None),
            None => (ShownFace::Robot, (!self.is_robot).then(lack)),
        }
    }
}

fn wanted(part: &str) -> Error {
    crate::check::faces::face_wanted(part.to_owned())
}
