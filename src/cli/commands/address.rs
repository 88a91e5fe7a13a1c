use crate::Result;
use crate::cli::report::{Exit, Report};
use crate::cli::terminal::Text;
use crate::ops::{self, Outcome};

/// Print the did:key of a persona, a public key or an openagent: URI
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  openagent address nova.persona.yaml\n  openagent address harbour.pub --json"
)]
pub(in crate::cli) struct AddressArgs {
    /// A persona, a public key file, a did or an openagent: URI
    #[arg(value_name = "FILE")]
    subject: String,
}

/// Print the friendly id, such as pilot·dtwq7s, or check a claimed one
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  openagent id nova.persona.yaml\n  openagent id nova.pub --handle nova --check nova-k7f2q9"
)]
pub(in crate::cli) struct IdArgs {
    /// A persona, a public key file, a did or an openagent: URI
    #[arg(value_name = "FILE")]
    subject: String,
    /// The agent's id, if FILE is only a key
    #[arg(long)]
    handle: Option<String>,
    /// Exit 1 unless this friendly id is the subject's
    #[arg(long, value_name = "CLAIM")]
    check: Option<String>,
}

pub(super) fn address(args: &AddressArgs) -> Result<Report> {
    let Outcome { report, warnings } = ops::address::address(&args.subject)?;
    Ok(Report::success(&report, Text::new().plain(&report.did).end()).warn(warnings))
}

pub(super) fn id(args: &IdArgs) -> Result<Report> {
    let handle = args.handle.as_deref();
    let Some(claim) = &args.check else {
        let Outcome { report, warnings } = ops::address::friendly_id(&args.subject, handle)?;
        return Ok(
            Report::success(&report, Text::new().plain(&report.display).end()).warn(warnings)
        );
    };
    let report = ops::address::check_claim(&args.subject, handle, claim)?;
    let heading = Text::verdict(report.ok, if report.ok { "MATCH" } else { "NO MATCH" });
    let text = heading.plain(format!("{claim} — {}", report.reason)).end();
    Ok(Report::new(Exit::verdict(report.ok), &report, text))
}
