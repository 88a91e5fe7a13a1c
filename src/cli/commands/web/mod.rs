//! Cards in the browser.

mod gallery;
mod preview;

use crate::Result;
use crate::cli::report::{Exit, Format};

#[derive(clap::Subcommand)]
pub(in crate::cli) enum Command {
    Gallery(gallery::Args),
    Preview(preview::Args),
}

impl Command {
    pub(super) fn run(self, format: Format) -> Result<Exit> {
        match self {
            Self::Gallery(args) => gallery::run(&args, format),
            Self::Preview(args) => preview::run(&args, format),
        }
    }
}
