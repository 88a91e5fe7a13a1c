use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::json;

use crate::cli::flags::{Global, RegistryFlags, choice};
use crate::cli::inert;
use crate::cli::report::{Exit, Format};
use crate::cli::terminal::{self, Text};
use crate::ops::editor::Session;
use crate::system::process::without_secrets;
use crate::web::Server;
use crate::{Design, Diagnostic, Result};

/// Edit a persona in the browser, beside its card
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  openagent preview                     start a new persona
  openagent preview nova.persona.yaml
  openagent preview nova.persona.yaml --port 8420 --no-open")]
pub(in crate::cli) struct Args {
    /// The persona, which need not exist yet; without one, a new file is named after its id
    file: Option<PathBuf>,
    /// The port on 127.0.0.1; 0 takes a free one
    #[arg(long, default_value_t = 0)]
    port: u16,
    /// Print the address, and do not open a browser
    #[arg(long)]
    no_open: bool,
    /// How the card looks
    #[arg(long, value_parser = choice::<Design>(), default_value_t, value_name = "NAME")]
    design: Design,
    #[command(flatten)]
    registries: RegistryFlags,
}

pub(super) fn run(args: &Args, global: &Global) -> Result<Exit> {
    let (context, file) =
        (global.settings().registries(&args.registries).load()?, args.file.as_deref());
    let session = Session::open(context, file, args.design)?;
    let server = Server::bind(args.port)?;
    let (url, name) = (server.url(), file.map(|file| file.display().to_string()));
    if global.format() == Format::Json {
        // On one line, since the process goes on and a reader cannot wait for the end.
        let json = json!({ "ok": true, "url": url, "port": server.port(), "file": name });
        terminal::out_bytes(inert::json(&format!("{json}\n")).as_bytes());
    } else {
        let heading =
            Text::verdict(true, "PREVIEW").plain(name.as_deref().unwrap_or("a new persona"));
        terminal::out(heading.end().field("open", &url).field("stop", "Ctrl+C").as_str());
    }
    if !args.no_open {
        // Some launchers return only when the browser is closed.
        std::thread::spawn(move || {
            let starts = |mut launcher: Command| {
                let quiet =
                    without_secrets(&mut launcher).stdin(Stdio::null()).stdout(Stdio::null());
                quiet.stderr(Stdio::null()).status().is_ok_and(|status| status.success())
            };
            if !open::commands(url).into_iter().any(starts) {
                let warning = Diagnostic::new("", "no browser could be started");
                terminal::warn(None, &[warning.with_hint("open the address yourself")]);
            }
        });
    }
    server.run(session)?;
    Ok(Exit::Success)
}
