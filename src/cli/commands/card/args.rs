//! The flags of `card`, and what they come to. Nothing is written until all of them are accepted.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::ValueEnum;

use crate::card::platform::Platform;
use crate::cli::flags::{FontFlags, RegistryFlags};
use crate::encode::audio::Soundtrack;
use crate::encode::mp4;
use crate::ops::card::{Destination, Mode, Request};
use crate::persona::extension::parse_focus;
use crate::{Backdrop, CardFormat, CardOptions, Design, Error, Result};

/// Render a persona as a trading card: animated by default, minting it first if it has no key
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  openagent card nova.persona.yaml                 MP4 if ffmpeg is there, else APNG
  openagent card nova.persona.yaml -o nova.png     a still
  openagent card nova.persona.yaml --for discord
  openagent card nova.persona.yaml --audio hello.wav
  openagent card cast/ --static --out-dir cards
  openagent card --handle pilot")]
pub(in crate::cli) struct Args {
    /// Files, folders, or - for standard input
    #[arg(value_name = "FILE")]
    pub(super) files: Vec<PathBuf>,
    /// Render the persona that a registry serves under this slug
    #[arg(long, value_name = "SLUG", conflicts_with_all = ["files", "no_registry"])]
    pub(super) handle: Option<String>,
    /// The output file, whose extension picks the format [default: ID.card.EXT]
    #[arg(long, short, value_name = "FILE")]
    pub(super) out: Option<PathBuf>,
    /// Replace a file that is not an earlier card of this agent
    #[arg(long)]
    pub(super) force: bool,
    /// Write into this folder, skipping cards that are up to date
    #[arg(long, value_name = "DIR", conflicts_with = "out")]
    pub(super) out_dir: Option<PathBuf>,
    /// The file format
    #[arg(
        long,
        short,
        value_enum,
        ignore_case = true,
        hide_possible_values = true,
        help = "png, jpg, svg, apng, gif, webp or mp4"
    )]
    format: Option<CardFormat>,
    /// How the card looks [default: foil; for --check, any]
    #[arg(long, value_enum, value_name = "NAME")]
    design: Option<Design>,
    /// Render a still
    #[arg(long = "static", visible_aliases = ["png", "no-animate"])]
    still: bool,
    /// Render an animation; a .png output becomes an APNG
    #[arg(long, visible_alias = "animated", conflicts_with = "still")]
    animate: bool,
    /// Turn the card in perspective [default: for an MP4 of Rare or above]
    #[arg(long, overrides_with = "no_tilt")]
    tilt: bool,
    /// Keep an MP4 flat
    #[arg(long)]
    no_tilt: bool,
    /// Frames in one loop, 2 to 240 [default: 60]
    #[arg(long, value_name = "N")]
    frames: Option<u32>,
    /// Frames a second, 1 to 60 [default: 20]
    #[arg(long, value_name = "N")]
    fps: Option<u32>,
    /// Pixels across [default: 900 for a still, 720 for an animation]
    #[arg(long, value_name = "PX")]
    width: Option<u32>,
    /// Never mint; a persona with no key is rendered Ungraded
    #[arg(long)]
    pub(super) no_sign: bool,
    /// Render a 1200×630 link preview
    #[arg(long)]
    og: bool,
    /// Pick a format and size that plays on a site
    #[arg(long = "for", value_enum, ignore_case = true, value_name = "SITE")]
    site: Option<Platform>,
    /// Shrink the card to fit a size such as 500KB or 2MB
    #[arg(long, value_name = "SIZE", value_parser = size)]
    max_size: Option<usize>,
    /// The point of the face to keep in view, each from 0 to 1
    #[arg(long, value_name = "X,Y", value_parser = focus)]
    focus: Option<[f32; 2]>,
    /// How close the portrait is, 0.5 to 4 [default: 1, the automatic framing]
    #[arg(long, value_name = "FACTOR")]
    zoom: Option<f32>,
    /// Keep the picture's own backdrop, or lift it; auto lifts it only when sure
    #[arg(long, value_enum, ignore_case = true, value_name = "WHAT")]
    backdrop: Option<Backdrop>,
    /// Leave the proof out of the file
    #[arg(long)]
    no_embed: bool,
    /// Make an MP4 with this sound, up to 60 s, whose waveform follows it
    #[arg(long, value_name = "FILE", conflicts_with = "still")]
    pub(super) audio: Option<PathBuf>,
    /// Write nothing, and exit 1 if a card on disk is not what would be rendered
    #[arg(long)]
    pub(super) check: bool,
    /// Threads to use [default: every core]
    #[arg(long, short, value_name = "N")]
    pub(super) jobs: Option<NonZeroUsize>,
    /// The same as `export --to charactercard`
    #[arg(long, visible_alias = "to-cc", conflicts_with_all = ["from_charactercard", "handle"])]
    pub(super) to_charactercard: bool,
    /// With --to-charactercard, write a V2 card
    #[arg(long, requires = "to_charactercard", conflicts_with = "v3")]
    pub(super) v2: bool,
    /// With --to-charactercard, write a V3 card, which is the default
    #[arg(long, requires = "to_charactercard")]
    v3: bool,
    /// Import one character card, to standard output or -o
    #[arg(long, visible_alias = "from-cc", conflicts_with = "handle")]
    pub(super) from_charactercard: bool,
    #[command(flatten)]
    pub(super) fonts: FontFlags,
    #[command(flatten)]
    pub(super) registries: RegistryFlags,
}

fn focus(text: &str) -> Result<[f32; 2], &'static str> {
    parse_focus(text).ok_or("give X,Y from the top left, each from 0 to 1, such as 0.3,0.2")
}

fn size(text: &str) -> Result<usize, &'static str> {
    let text = text.trim().to_ascii_lowercase();
    let (number, unit) =
        text.split_at(text.find(|c: char| c.is_ascii_alphabetic()).unwrap_or(text.len()));
    let unit = match unit {
        "" | "b" => Some(1.0),
        "k" | "kb" => Some(1e3),
        "m" | "mb" => Some(1e6),
        "kib" => Some(1024.0),
        "mib" => Some(1024.0 * 1024.0),
        _ => None,
    };
    let bytes =
        number.trim().parse::<f64>().ok().zip(unit).map(|(number, unit)| (number * unit) as usize);
    bytes.filter(|&bytes| bytes > 0).ok_or("give a size such as 500KB, 2MB or 8MiB")
}

fn format_of(path: &Path) -> Result<CardFormat> {
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    CardFormat::from_str(&extension, true).map_err(|_| {
        Error::usage(format!("the extension of {} is not a card format", path.display()))
            .with_hint("end it in .png, .jpg, .svg, .apng, .gif, .webp or .mp4")
    })
}

impl Args {
    fn format(&self) -> Result<CardFormat> {
        let named = match (self.format, self.out.as_deref().map(format_of).transpose()?) {
            // An APNG is a PNG, and many sites take it only by that name.
            (Some(CardFormat::Apng), Some(CardFormat::Png)) => Some(CardFormat::Apng),
            (None, Some(CardFormat::Png)) if self.animate => Some(CardFormat::Apng),
            (Some(flag), Some(extension)) if flag != extension => {
                return Err(Error::usage(format!(
                    "--format is {flag}, and the output's extension is {extension}"
                ))
                .with_hint("drop one of the two"));
            }
            (flag, extension) => flag.or(extension),
        };
        match named {
            Some(format) if self.audio.is_some() && format != CardFormat::Mp4 => {
                Err(Error::usage(format!("{format} has no sound")).with_hint("--audio needs mp4"))
            }
            Some(format)
                if self.still && format.is_animated() || self.animate && !format.is_animated() =>
            {
                let flag = if self.still { "--static" } else { "--animate" };
                Err(Error::usage(format!("{flag} does not go with the format {format}"))
                    .with_hint("drop one of the two"))
            }
            Some(format) => Ok(format),
            None if self.audio.is_some() => Ok(CardFormat::Mp4),
            None if self.still || self.og && !self.animate => Ok(CardFormat::Png),
            None => Ok(match self.site {
                Some(site) => site.animated_format(),
                None if mp4::is_available() => CardFormat::Mp4,
                None => CardFormat::Apng,
            }),
        }
    }

    /// In a fleet, a card that is up to date is left as it is.
    pub(super) fn request(&self, is_fleet: bool) -> Result<Request> {
        let defaults = CardOptions::new(self.format()?).design(self.design.unwrap_or_default());
        let mut options = CardOptions {
            width: self.width,
            frames: self.frames.unwrap_or(defaults.frames),
            fps: self.fps.unwrap_or(defaults.fps),
            focus: self.focus,
            zoom: self.zoom,
            backdrop: self.backdrop,
            tilt: (self.tilt || self.no_tilt).then_some(self.tilt),
            embeds_proof: !self.no_embed,
            ..if self.og { defaults.clone().og() } else { defaults.clone() }
        };
        options.check()?;
        options.clip = self.audio.as_deref().map(Soundtrack::load).transpose()?.map(Arc::new);
        let site_budget = self.site.map(|site| site.budget(&options)).transpose()?;
        let destination = match self.out.clone() {
            Some(path) => Destination::File(path),
            None => Destination::Folder(self.out_dir.clone().unwrap_or_default()),
        };
        let written = if is_fleet { Mode::Refresh } else { Mode::Write };
        Ok(Request {
            options,
            budget: site_budget.into_iter().chain(self.max_size).min(),
            destination,
            mode: if self.check { Mode::Check } else { written },
            force: self.force,
            any_design: self.design.is_none(),
            may_mint: !self.no_sign,
            sources: self.audio.iter().cloned().collect(),
        })
    }
}
