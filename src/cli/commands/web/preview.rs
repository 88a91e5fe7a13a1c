use std::path::{Path, PathBuf};

use serde_json::json;

use crate::cli::commands::author::starter_text;
use crate::cli::registry_flags::RegistryFlags;
use crate::cli::report::{Exit, Format};
use crate::cli::terminal::{self, Text};
use crate::document::Document;
use crate::text::{escape_in_json, is_hazard};
use crate::web::preview::{Server, Session};
use crate::{Diagnostic, Error, Result};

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
    #[command(flatten)]
    registries: RegistryFlags,
}

pub(super) fn run(args: &Args, format: Format) -> Result<Exit> {
    let file = args.file.as_deref();
    if file.is_some_and(|file| file == Path::new("-") || file.is_dir()) {
        return Err(Error::usage("preview edits one file")
            .with_hint("name a persona's file, or use `openagent gallery` for a folder"));
    }
    let session = Session::open(file, starter(file)?, args.registries.verifier()?)?;
    let server = Server::bind(args.port)?;
    let (url, name) = (server.url(), file.map(|file| file.display().to_string()));
    if format == Format::Json {
        // On one line, since the process goes on and a reader cannot wait for the end.
        let json = json!({ "ok": true, "url": url, "port": server.port(), "file": name });
        terminal::out_bytes(escape_in_json(&format!("{json}\n"), is_hazard).as_bytes());
    } else {
        let heading =
            Text::verdict(true, "PREVIEW").plain(name.as_deref().unwrap_or("a new persona"));
        terminal::out(heading.end().field("open", &url).field("stop", "Ctrl+C").as_str());
    }
    if !args.no_open {
        // Some launchers return only when the browser is closed.
        std::thread::spawn(move || {
            if open::that(url).is_err() {
                let warning = Diagnostic::new("", "no browser could be started");
                terminal::warn(None, &[warning.with_hint("open the address yourself")]);
            }
        });
    }
    server.run(session)?;
    Ok(Exit::Success)
}

/// The text of a new persona, as JSON if that is what its file is called.
fn starter(file: Option<&Path>) -> Result<String> {
    let yaml = starter_text();
    if file.and_then(Path::extension).is_some_and(|end| end.eq_ignore_ascii_case("json")) {
        Ok(format!("{:#}\n", Document::parse(yaml.as_bytes())?.value()))
    } else {
        Ok(yaml)
    }
}
