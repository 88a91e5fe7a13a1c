//! Shell completions and manual pages, both made from the arguments' definitions.

use std::path::{Path, PathBuf};

use clap::builder::Resettable;
use clap::{Command, CommandFactory};
use clap_mangen::Man;
use serde_json::json;

use crate::Code;
use crate::cli::Cli;
use crate::cli::report::{Exit, Format, Report};
use crate::cli::terminal::{self, Text};
use crate::ops::Environment;
use crate::system::files::{self, Keep};
use crate::system::outputs::Outputs;
use crate::text::count;
use crate::{Error, Result, limits};

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  openagent completions bash > ~/.local/share/bash-completion/completions/openagent
  openagent completions zsh > ~/.zfunc/_openagent
  openagent completions fish > ~/.config/fish/completions/openagent.fish")]
pub(in crate::cli) struct CompletionsArgs {
    /// The shell to complete in
    shell: clap_complete::Shell,
}

/// Print a manual page, or write them all
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  openagent man | man -l -
  openagent man org attest | man -l -
  openagent man --out-dir ~/.local/share/man/man1")]
pub(in crate::cli) struct ManArgs {
    /// The command whose page to print [default: the overview]
    #[arg(value_name = "COMMAND")]
    words: Vec<String>,
    /// Write its page, and one for each command under it, into this folder
    #[arg(long, value_name = "DIR")]
    out_dir: Option<PathBuf>,
}

pub(super) fn completions(args: &CompletionsArgs, format: Format) -> Exit {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "openagent", &mut script);
    print("script", &script, format)
}

pub(super) fn man(args: &ManArgs, format: Format) -> Result<Exit> {
    let mut root = Cli::command().disable_help_subcommand(true);
    root.build();
    let command = args.words.iter().try_fold(&root, |parent, word| {
        parent.find_subcommand(word).ok_or_else(|| {
            Error::usage(format!("{} has no command '{word}'", parent.get_name()))
                .with_hint("`openagent --help` lists the commands")
        })
    })?;
    let Some(folder) = &args.out_dir else { return Ok(print("page", &page(command)?.1, format)) };
    files::create_folder(folder)?;
    let mut written = Vec::new();
    write_pages(command, folder, &Outputs::of(&Environment::of_process()), &mut written)?;
    let summary = format!("{} in {}", count(written.len(), "page"), folder.display());
    let text = Text::verdict(true, "WROTE").plain(summary).end();
    Ok(Report::success(&json!({ "files": written }), text).print(format))
}

fn write_pages(
    command: &Command,
    folder: &Path,
    outputs: &Outputs,
    written: &mut Vec<String>,
) -> Result<()> {
    let (name, roff) = page(command)?;
    let path = files::join_without_links(folder, name)?;
    let is_ours = |old: &[u8]| old == roff || outputs.include(&path, old);
    files::check_replaceable(&path, limits::PERSONA, "a page that this machine wrote", is_ours)
        .map_err(|error| error.with_code(Code::Usage).with_hint("move that file away"))?;
    files::write(&path, &roff, Keep::Derived)?;
    outputs.remember(&path, &roff);
    written.push(path.display().to_string());
    let mut visible = command.get_subcommands().filter(|child| !child.is_hide_set());
    visible.try_for_each(|child| write_pages(child, folder, outputs, written))
}

/// A page's file name and text. Its examples are set here, since clap would run them together.
fn page(command: &Command) -> Result<(String, Vec<u8>)> {
    let man = Man::new(command.clone().after_help(Resettable::Reset))
        .source(concat!("openagent ", env!("CARGO_PKG_VERSION")));
    let mut roff = Vec::new();
    man.render(&mut roff).map_err(|cause| Error::io(format!("cannot make the page: {cause}")))?;
    if let Some(examples) = command.get_after_help().map(ToString::to_string) {
        roff.extend(b".SH EXAMPLES\n.nf\n");
        for line in examples.lines().filter(|&line| line != "Examples:") {
            let escaped = line.replace('\\', "\\e").replace('-', "\\-").replace('\'', "\\(aq");
            roff.extend(format!("\\&{}\n", escaped.replace('~', "\\(ti")).bytes());
        }
        roff.extend(b".fi\n");
    }
    Ok((man.get_filename(), roff))
}

/// Prints a generated file as it is, or as one field of a JSON object.
fn print(key: &str, content: &[u8], format: Format) -> Exit {
    if format == Format::Text {
        terminal::out_bytes(content);
        return Exit::Success;
    }
    let json = json!({ key: String::from_utf8_lossy(content) });
    Report::success(&json, Text::new()).print(format)
}
