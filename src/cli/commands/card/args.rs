//! The flags of `card`, and what they come to. Nothing is written until all of them are accepted.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use crate::cli::flags::{FontFlags, RegistryFlags, choice};
use crate::cli::voice::{self, VoiceFlags};
use crate::ops::card::{Destination, Look, Mode, Platform, Request, Say};
use crate::ops::speak::Words;
use crate::persona::extension::parse_focus;
use crate::{Backdrop, CardFormat, Design, Result};

/// Draw a persona as a trading card. An animated card, the default, first mints a persona that has no key
#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("sound").args(["say", "audio"]).multiple(true)))]
#[command(after_help = "\
Examples:
  openagent card nova.persona.yaml                 MP4 if ffmpeg is there, else APNG
  openagent card nova.persona.yaml -o nova.png     a still
  openagent card nova.persona.yaml --for discord
  openagent card nova.persona.yaml --say 'Slow ahead.'   a talking card
  openagent card cast/ --static --out-dir cards
  openagent card --handle pilot")]
pub(in crate::cli) struct Args {
    /// Files, folders, or - for standard input
    #[arg(value_name = "FILE")]
    pub(super) files: Vec<PathBuf>,
    /// Render the persona that a registry serves under this id
    #[arg(long, value_name = "ID", conflicts_with_all = ["files", "no_registry"])]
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
        value_parser = choice::<CardFormat>(),
        ignore_case = true,
        hide_possible_values = true,
        help = "png, jpg, svg, apng, gif, webp or mp4"
    )]
    format: Option<CardFormat>,
    /// How the card looks [default: foil; for --check, any]
    #[arg(long, value_parser = choice::<Design>(), value_name = "NAME")]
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
    #[arg(long = "for", value_parser = choice::<Platform>(), ignore_case = true, value_name = "SITE")]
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
    #[arg(long, value_parser = choice::<Backdrop>(), ignore_case = true, value_name = "WHAT")]
    backdrop: Option<Backdrop>,
    /// Leave the proof out of the file
    #[arg(long)]
    no_embed: bool,
    /// Make a talking MP4 that says this [default: the persona's written sample]
    #[arg(long, value_name = "TEXT", num_args = 0..=1, conflicts_with = "still")]
    pub(super) say: Option<Option<String>>,
    /// Make a talking MP4 of this recording, up to 60 s; --say then gives its captions
    #[arg(long, value_name = "FILE", conflicts_with = "still")]
    pub(super) audio: Option<PathBuf>,
    /// Sign what the card says with the key in this file [default: the persona's, from the keystore]
    #[arg(long, value_name = "FILE", requires = "sound")]
    key: Option<PathBuf>,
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
    pub(super) voice: VoiceFlags,
    #[command(flatten)]
    pub(super) fonts: FontFlags,
    #[command(flatten)]
    pub(super) registries: RegistryFlags,
}

fn focus(text: &str) -> Result<[f32; 2], &'static str> {
    parse_focus(text).ok_or("give X,Y from the top left, each from 0 to 1, such as 0.3,0.2")
}

fn size(text: &str) -> Result<usize, &'static str> {
    let bytes = parse_size::parse_size(text.trim()).ok().and_then(|bytes| bytes.try_into().ok());
    bytes.filter(|&bytes| bytes > 0).ok_or("give a size such as 500KB, 2MB or 8MiB")
}

impl Args {
    /// In a fleet, a card that is up to date is left as it is.
    pub(super) fn request(&self, is_fleet: bool) -> Request {
        let Self { format, design, width, frames, fps, og, focus, zoom, backdrop, .. } = *self;
        let tilt = (self.tilt || self.no_tilt).then_some(self.tilt);
        let written = if is_fleet { Mode::Refresh } else { Mode::Write };
        Request {
            look: Look { format, design, width, frames, fps, og, tilt, focus, zoom, backdrop },
            animated: (self.animate || self.still).then_some(self.animate),
            site: self.site,
            max_size: self.max_size,
            no_proof: self.no_embed,
            audio: self.audio.clone(),
            key: self.key.clone(),
            say: self.say.clone().map(|text| Say {
                words: text.map_or(Words::Sample, Words::Text),
                choices: self.voice.choices(),
                progress: Arc::new(voice::progress()),
            }),
            destination: match self.out.clone() {
                Some(path) => Destination::File(path),
                None => Destination::Folder(self.out_dir.clone().unwrap_or_default()),
            },
            mode: if self.check { Mode::Check } else { written },
            force: self.force,
            no_sign: self.no_sign,
        }
    }
}
