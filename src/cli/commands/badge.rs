use serde_json::json;

use crate::cli::report::Report;
use crate::cli::terminal::Text;
use crate::conformance::{Manifest, Subject};
use crate::persona::check::VERSIONS;
use crate::{Error, Result};

const PICTURES: &str = "https://raw.githubusercontent.com/5dive-ai/openagent/main/assets/badge";
const LINK: &str = "https://github.com/5dive-ai/openagent#openagent-compatible";
const SVG: &str = include_str!("../../../assets/badge.svg");

/// Print an "OpenAgent compatible" badge for a README
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  openagent badge --level 0.2 --html
  openagent badge --verify --command './my-tool check {}'
  openagent badge --svg > badge.svg")]
pub(in crate::cli) struct Args {
    /// The level claimed
    #[arg(long, default_value = "0.2", value_parser = VERSIONS)]
    level: String,
    /// Print Markdown, which is the default
    #[arg(long, visible_alias = "md", group = "form")]
    markdown: bool,
    /// Print HTML
    #[arg(long, group = "form")]
    html: bool,
    /// Print the picture's URL
    #[arg(long, group = "form")]
    url: bool,
    /// Print a picture to host yourself
    #[arg(long, group = "form")]
    svg: bool,
    /// Run the conformance suite first, and print the badge only on a full pass
    #[arg(long)]
    verify: bool,
    /// Verify this command in place of this tool; see `conformance --help`
    #[arg(long, value_name = "CMD")]
    command: Option<String>,
}

pub(super) fn run(args: &Args) -> Result<Report> {
    let level = &args.level;
    let verify = args.verify || args.command.is_some();
    if verify {
        let manifest = Manifest::bundled()?;
        let results = manifest
            .run(manifest.levels_up_to(Some(level))?, &Subject::new(args.command.as_deref())?)?;
        let failed = results.iter().filter(|result| !result.ok).count();
        if failed > 0 {
            return Err(Error::rejected(format!(
                "no badge: {failed} of {} cases fail at level {level}",
                results.len()
            ))
            .with_hint("`openagent conformance` with the same --command names them"));
        }
    }
    let (picture, alt) = (
        format!("{PICTURES}/openagent-{level}-compatible.svg"),
        format!("OpenAgent {level} compatible"),
    );
    let snippet = match args {
        Args { html: true, .. } => {
            format!("<a href=\"{LINK}\"><img src=\"{picture}\" alt=\"{alt}\"></a>")
        }
        Args { url: true, .. } => picture,
        Args { svg: true, .. } => SVG.replace("{level}", level),
        _ => format!("[![{alt}]({picture})]({LINK})"),
    };
    Ok(Report::success(
        json!({ "ok": true, "level": level, "verified": verify, "snippet": snippet }),
        Text::lines(&snippet),
    ))
}
