use crate::Result;
use crate::cli::report::{Exit, Format};

#[derive(clap::Subcommand)]
pub(in crate::cli) enum Command {}

impl Command {
    pub(super) fn run(self, _format: Format) -> Result<Exit> {
        match self {}
    }
}
