//! The key under which a rendered card may be cached.

use serde_json::json;

use super::claims::Credentials;
use super::{CardOptions, Renderer};
use crate::Profile;
use crate::bytes::sha256_hex;

impl Renderer {
    /// A digest of everything that decides a card's bytes, except the system's fonts and ffmpeg.
    #[doc(hidden)]
    pub fn fingerprint(&self, profile: &Profile, options: &CardOptions) -> String {
        // Every field is named, so that a new option does not compile until it is in the key.
        let CardOptions {
            design,
            format,
            width: _,
            frames,
            fps,
            sheet,
            focus,
            zoom,
            backdrop,
            tilt,
            embeds_proof,
            clip,
            speech,
        } = options;
        #[cfg(not(feature = "mp4"))]
        let sound = clip.as_deref();
        #[cfg(feature = "mp4")]
        let sound = clip.as_ref().map(|clip| {
            sha256_hex(
                clip.samples.iter().flat_map(|sample| sample.to_le_bytes()).collect::<Vec<u8>>(),
            )
        });
        let inputs = json!({
            "release": env!("CARGO_PKG_VERSION"),
            "persona": profile.persona().value(),
            "credentials": Credentials::of(profile),
            "isBroken": profile.signature_error().is_some(),
            "face": profile.face().map(|face| &face.sha256),
            "fonts": self.fonts.choice(),
            "layout": design.layout(),
            "format": format.extension(),
            "width": options.pixel_width(),
            "frames": frames,
            "fps": fps,
            "sheet": sheet,
            "focus": focus,
            "zoom": zoom,
            "backdrop": backdrop,
            "tilt": tilt,
            "proof": embeds_proof,
            "sound": sound,
            "speech": speech.as_ref().map(|it| (&it.words, it.key.is_some())),
        });
        sha256_hex(inputs.to_string())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use serde_json::json;

    use crate::fixtures::profile;
    use crate::{CardFormat, CardOptions, Renderer};

    #[test]
    fn every_option_and_font_changes_the_key() {
        let (profile, plain) = (profile(&json!({})), || {
            CardOptions::new(CardFormat::Apng).design(crate::Design::Foil)
        });
        let options = [
            plain(),
            CardOptions::new(CardFormat::Gif),
            plain().width(400),
            plain().frames(9),
            plain().fps(9),
            plain().og(),
            plain().focus(0.2, 0.2),
            plain().without_proof(),
            plain().zoom(2.0),
            plain().backdrop(crate::Backdrop::Keep),
            plain().tilt(true),
            plain().design(crate::Design::Classic),
        ];
        let font = openagent_fonts::NOTO_SANS_THAI_BOLD;
        let renderers = [Renderer::new(), Renderer::new().with_font_bytes(font).unwrap()];
        let keys: HashSet<String> = (renderers.iter())
            .flat_map(|renderer| {
                options.iter().map(|options| renderer.fingerprint(&profile, options))
            })
            .collect();
        assert_eq!(keys.len(), 2 * options.len());
        assert!(keys.contains(&Renderer::new().fingerprint(&profile, &plain().width(720))));
    }
}
