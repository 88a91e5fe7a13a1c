//! Commands for writing a persona, checking it over, and giving it a voice.

mod doctor;
mod flow;
mod init;
mod manual;
mod speak;

use crate::Result;
use crate::cli::report::{Exit, Format};

#[derive(clap::Subcommand)]
pub(in crate::cli) enum Command {
    Init(Box<init::Args>),
    Doctor(doctor::Args),
    Speak(speak::Args),
    Flow(flow::Args),
    Completions(manual::CompletionsArgs),
    Man(manual::ManArgs),
}

impl Command {
    pub(super) fn run(self, format: Format) -> Result<Exit> {
        match self {
            Self::Init(args) => Ok(init::run(*args, format)?.print(format)),
            Self::Doctor(args) => doctor::run(&args, format),
            Self::Speak(args) => speak::run(&args, format),
            Self::Flow(args) => flow::run(&args, format),
            Self::Completions(args) => Ok(manual::completions(&args, format)),
            Self::Man(args) => manual::man(&args, format),
        }
    }
}

/// A valid, commented persona to start from.
pub(in crate::cli) fn starter_text() -> String {
    init::draft::Draft::default().to_yaml()
}
