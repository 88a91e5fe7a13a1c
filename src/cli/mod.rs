//! The command line, which is the only place that prints. It is not part of the library's API.

mod advice;
mod batch;
mod commands;
mod flags;
mod github;
mod help;
mod inert;
mod memory;
mod report;
mod secrets;
mod summary;
mod terminal;
mod voice;

use std::process::ExitCode;

use clap::{ArgAction, CommandFactory, Parser};

use self::commands::Command;
use self::report::{Exit, Format, Report};
use crate::Error;

/// Validate, sign and verify OpenAgent personas, and render them as trading cards.
#[derive(Parser)]
#[command(name = "openagent", version, disable_version_flag = true, arg_required_else_help = true)]
#[command(
    max_term_width = 100,
    after_help = "\
Examples:
  openagent init                      write a persona
  openagent card nova.persona.yaml    give it an identity, and render its card
  openagent verify nova.card.mp4      check a card that someone sent

Exit codes: 0 success, 1 a negative verdict, 2 a usage or I/O error."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: flags::Global,
    /// Print the version
    #[arg(short = 'V', short_alias = 'v', long, action = ArgAction::Version)]
    version: Option<bool>,
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    if let Err(refusal) = secrets::refuse_key_among(std::env::args_os()) {
        let format = if wants_json() { Format::Json } else { Format::Text };
        return Report::failure(&refusal, None).print(format).into();
    }
    // Windows leaves `*.persona.yaml` for the program to expand.
    let cli = match Cli::try_parse_from(wild::args_os()) {
        Ok(cli) => cli,
        Err(refusal) => {
            // Parsed again, so that a command that runs does not pay for laying out the help.
            let grouped = help::grouped(Cli::command()).try_get_matches().err();
            return usage(&grouped.unwrap_or(refusal)).into();
        }
    };
    memory::retain_freed_memory();
    // `validate` leaves nothing to undo, and is too short to start the handler's thread for.
    if !matches!(cli.command, Command::Validate(_)) {
        // Without the handler, an interrupt costs no more than a stray temporary file.
        let _ = ctrlc::set_handler(|| crate::system::interrupt::undo_and_exit());
    }
    let format = cli.global.format();
    cli.command
        .run(&cli.global)
        .unwrap_or_else(|error| Report::failure(&error, None).print(format))
        .into()
}

/// For an error that comes before the arguments are parsed.
fn wants_json() -> bool {
    std::env::args_os().any(|argument| argument == "--json")
}

fn usage(refusal: &clap::Error) -> Exit {
    if !refusal.use_stderr() {
        terminal::out(&refusal.render().ansi().to_string());
        return Exit::Success;
    }
    let text = refusal.to_string();
    if wants_json() {
        let cause = text.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
        return Report::failure(&Error::usage(crate::text::one_line(cause)), None)
            .print(Format::Json);
    }
    terminal::err(terminal::Text::lines(text.trim_end()).as_str());
    Exit::Failure
}
