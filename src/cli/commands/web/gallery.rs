use std::path::{Path, PathBuf};

use indicatif::ProgressBar;
use rayon::prelude::*;
use serde_json::{Value, json};
use url::Url;

use crate::cli::input::{Input, Inputs};
use crate::cli::registry_flags::RegistryFlags;
use crate::cli::report::{Exit, Format, Report};
use crate::cli::summary;
use crate::cli::terminal::{self, Text};
use crate::system::net::web_url;
use crate::text::count;
use crate::web::gallery::{Entry, Folder, Site};
use crate::{Diagnostic, Error, Profile, Result};

/// Build a static site of cards, with search, a page for each agent and a map of their ties
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  openagent gallery cast/ -o site
  openagent gallery cast/ -o site --title 'Night shift' --base-url https://example.com/cast/")]
pub(in crate::cli) struct Args {
    /// Files, folders, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The folder to write; a later run redraws only what changed
    #[arg(long, short, value_name = "DIR", visible_alias = "out-dir")]
    out: PathBuf,
    /// The site's heading
    #[arg(long, default_value = "Agents")]
    title: String,
    /// Where the site will be served, for link previews and README snippets
    #[arg(long, value_name = "URL")]
    base_url: Option<String>,
    #[command(flatten)]
    registries: RegistryFlags,
}

pub(super) fn run(args: &Args, format: Format) -> Result<Exit> {
    let base_url = args.base_url.as_deref().map(base_url).transpose()?;
    let site = Site { title: args.title.clone(), base_url };
    let inputs = Inputs::gather(&args.files).all;
    let paths: Vec<&Path> = inputs.iter().filter_map(Input::path).collect();
    let folder = Folder::open(&args.out, &paths)?;
    let verifier = args.registries.verifier()?;

    let (mut names, mut personas, mut skipped) = (Vec::new(), Vec::new(), Vec::new());
    let loaded: Vec<_> = inputs.par_iter().map(|input| (input.name(), input.persona())).collect();
    for (name, persona) in loaded {
        match persona {
            Ok(persona) => {
                names.push(name);
                personas.push(persona);
            }
            Err(error) => skipped.push(Report::failure(&error, Some(&name))),
        }
    }
    skipped.iter().for_each(|report| report.print_stderr(format));
    let exit = skipped.iter().map(|report| report.exit).max().unwrap_or(Exit::Success);
    let skipped: Vec<Value> = skipped.into_iter().map(|report| report.json).collect();
    if personas.is_empty() {
        let mut report = Report::failure(&Error::usage("there is no valid persona to show"), None);
        (report.exit, report.json["skipped"]) = (exit, skipped.into());
        return Ok(report.print(format));
    }

    let bar = ProgressBar::new(personas.len() as u64);
    let entries = site.build(personas, &verifier, folder, |index, profile| {
        bar.inc(1);
        summarise(&names[index], profile)
    });
    bar.finish_and_clear();
    let agents: Vec<Value> =
        entries?.into_iter().zip(&names).map(|(entry, name)| account(entry, name)).collect();
    Ok(report(&args.out, exit, agents, skipped).print(format))
}

/// The address of the site's folder.
fn base_url(text: &str) -> Result<Url> {
    let is_plain = |url: &Url| {
        let extras = [url.query(), url.fragment(), url.password()];
        url.username().is_empty() && extras.iter().all(Option::is_none)
    };
    let mut url = web_url(text).filter(is_plain).ok_or_else(|| {
        Error::usage("--base-url must be an http or https address, with no query or password")
            .with_hint("write it like https://example.com/cast/")
    })?;
    url.set_path(&format!("{}/", url.path().trim_end_matches("/index.html").trim_end_matches('/')));
    Ok(url)
}

fn summarise(file: &str, profile: &Profile) -> (Value, Vec<Diagnostic>) {
    let warnings = [summary::broken_signature(file, profile), summary::unverified_org(profile)];
    (summary::json(file, profile, json!({})), warnings.into_iter().flatten().collect())
}

/// Prints an agent's warnings, and returns its JSON.
fn account(entry: Entry<(Value, Vec<Diagnostic>)>, file: &str) -> Value {
    let (mut json, mut warnings) = entry.summary;
    warnings.extend(entry.warnings);
    terminal::warn(Some(file), &warnings);
    let warnings: Vec<String> = warnings.iter().map(ToString::to_string).collect();
    let more = json!({ "page": entry.page, "redrawn": entry.redrawn, "warnings": warnings });
    summary::extend(&mut json, more);
    json
}

fn report(out: &Path, exit: Exit, agents: Vec<Value>, skipped: Vec<Value>) -> Report {
    let index = out.join("index.html").display().to_string();
    let redrawn = agents.iter().filter(|agent| agent["redrawn"] == true).count();
    let mut line = format!("{index} — {}, {redrawn} redrawn", count(agents.len(), "agent"));
    if !skipped.is_empty() {
        line += &format!(", {} left out", count(skipped.len(), "file"));
    }
    let ok = exit == Exit::Success;
    let json = json!({ "ok": ok, "index": index, "redrawn": redrawn, "agents": agents, "skipped": skipped });
    Report::new(exit, json, Text::verdict(ok, "GALLERY").plain(line).end())
}
