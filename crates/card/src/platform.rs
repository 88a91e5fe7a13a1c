//! What each site takes: its formats, and its size in bytes.

use super::{CardFormat, CardOptions};
use crate::diagnostic::Code;
use crate::{Error, Result};

/// A site that cards are shared on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Platform {
    Discord,
    X,
    Telegram,
    Github,
    Slack,
    Bluesky,
}

openagent_base::named!(
    Platform,
    "a site",
    Discord = "discord",
    X = "x" | "twitter",
    Telegram = "telegram",
    Github = "github",
    Slack = "slack",
    Bluesky = "bluesky"
);

impl Platform {
    /// The animated formats known to play on the site, the best first.
    fn plays(self) -> &'static [CardFormat] {
        use CardFormat::{Gif, Mp4, Webp};
        match self {
            Self::Discord => &[Webp, Gif, Mp4],
            Self::X | Self::Telegram | Self::Bluesky => &[Mp4, Gif],
            Self::Github => &[Gif, Webp],
            Self::Slack => &[Gif, Mp4],
        }
    }

    /// The best animated format that plays on the site and that this machine can make.
    pub fn animated_format(self) -> CardFormat {
        let usable = |format: &CardFormat| {
            *format != CardFormat::Mp4 || CardFormat::best_animation() == CardFormat::Mp4
        };
        self.plays().iter().copied().find(usable).unwrap_or(CardFormat::Gif)
    }

    /// The site's size limit in bytes for the options' format. Fails if the site cannot show a card
    /// with these options.
    pub fn budget(self, options: &CardOptions) -> Result<usize> {
        const TALLEST_ON_X: u32 = 1024;
        let format = options.format;
        let is_shown = matches!(format, CardFormat::Png | CardFormat::Jpeg)
            || format == CardFormat::Svg && self == Self::Github;
        if !is_shown && !self.plays().contains(&format) {
            let names: Vec<&str> = self.plays().iter().map(|format| format.extension()).collect();
            return Err(Error::usage(format!("{format} does not play on {self:?}"))
                .with_code(Code::FormatNotPlayed)
                .with_hint(format!("choose {}", names.join(" or "))));
        }
        if self == Self::X
            && format.is_animated()
            && options.sheet.pixels(options.pixel_width()).1 > TALLEST_ON_X
        {
            return Err(Error::usage(format!("X takes animations up to {TALLEST_ON_X} px tall"))
                .with_code(Code::TooTallForSite)
                .with_hint("choose a smaller width"));
        }
        let frames = options.clip.as_ref().map_or(options.frames, |clip| clip.frames(options.fps));
        if self == Self::X && format == CardFormat::Mp4 && 2 * frames < options.fps {
            return Err(Error::usage("X takes no video shorter than half a second")
                .with_hint("give it more frames, or a longer sound"));
        }
        Ok(match (self, format) {
            (Self::Bluesky, CardFormat::Png | CardFormat::Jpeg) => 2_000_000,
            (Self::X, CardFormat::Png | CardFormat::Jpeg) | (Self::Github, _) => 5_000_000,
            (Self::X, _) => 15_000_000,
            _ => 10_000_000,
        })
    }
}
