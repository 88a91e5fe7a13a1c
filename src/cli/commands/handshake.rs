use std::path::PathBuf;

use super::statement::{Identity, Revocations, document, verified};
use crate::Result;
use crate::cli::flags::Global;
use crate::cli::report::Report;
use crate::ops::Input;
use crate::ops::statements;

const EXAMPLES: &str = "\
Examples:
  openagent handshake present --as nova > nova.json
  openagent handshake challenge
  openagent handshake respond NONCE --as nova
  openagent handshake verify --presentation nova.json --nonce NONCE --signature SIGNATURE";

/// Prove to another agent, live, that you hold your key
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(in crate::cli) struct Args {
    #[command(subcommand)]
    step: Step,
    #[command(flatten)]
    identity: Identity,
}

#[derive(clap::Subcommand)]
enum Step {
    /// Say who you are
    #[command(after_help = EXAMPLES)]
    Present {
        /// Your handle
        #[arg(long)]
        handle: Option<String>,
        /// Where your card is
        #[arg(long)]
        url: Option<String>,
    },
    /// Make a nonce for the other side to sign
    #[command(after_help = EXAMPLES)]
    Challenge,
    /// Sign a nonce
    #[command(after_help = EXAMPLES)]
    Respond { nonce: String },
    /// Check the other side's answer
    #[command(after_help = EXAMPLES)]
    Verify {
        /// What `present` printed
        #[arg(long, value_name = "FILE")]
        presentation: PathBuf,
        /// The nonce that you sent
        #[arg(long)]
        nonce: String,
        /// The signature that came back
        #[arg(long)]
        signature: String,
        #[command(flatten)]
        revocations: Revocations,
    },
}

pub(super) fn run(args: Args, global: &Global) -> Result<Report> {
    let (context, signer) = (&global.context()?, args.identity.persona.as_deref());
    match args.step {
        Step::Present { handle, url } => {
            statements::present(context, signer, handle.as_deref(), url.as_deref()).map(document)
        }
        Step::Challenge => statements::challenge().map(document),
        Step::Respond { nonce } => statements::respond(context, signer, &nonce).map(document),
        Step::Verify { presentation, nonce, signature, revocations } => {
            let context = &revocations.context(global)?;
            statements::verify_response(context, &Input::new(&presentation), &nonce, &signature)
                .map(verified)
        }
    }
}
