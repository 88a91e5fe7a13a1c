use std::path::PathBuf;

use super::statement::{Identity, Revocations, document, verified};
use crate::Result;
use crate::cli::flags::Global;
use crate::cli::report::Report;
use crate::ops::Input;
use crate::ops::statements::{self, ReceiptCheck, ReceiptRequest};

const EXAMPLES: &str = "\
Examples:
  openagent receipt sign --task 'chart the bay' --result 'done' --to did:key:z6Mk… > half.json
  openagent receipt cosign half.json --task 'chart the bay' --result 'done' --as pilot > receipt.json
  openagent receipt verify receipt.json
  openagent receipt history receipts.jsonl";

/// Record work between two agents, signed by both
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(in crate::cli) struct Args {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    identity: Identity,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Write a receipt and sign your side
    #[command(after_help = EXAMPLES)]
    Sign {
        /// What was asked; only its SHA-256 is recorded
        #[arg(long, allow_hyphen_values = true)]
        task: String,
        /// What was delivered; only its SHA-256 is recorded
        #[arg(long, allow_hyphen_values = true)]
        result: String,
        /// The other party
        #[arg(long, value_name = "DID")]
        to: String,
        /// The first party, if it is not you
        #[arg(long, value_name = "DID")]
        from: Option<String>,
        /// When; now by default
        #[arg(long, value_name = "TIME")]
        at: Option<String>,
        /// A title, recorded as it is
        #[arg(long)]
        title: Option<String>,
    },
    /// Check that a receipt is for this work, and add your signature
    #[command(after_help = EXAMPLES)]
    Cosign {
        file: PathBuf,
        /// What was asked
        #[arg(long, allow_hyphen_values = true)]
        task: String,
        /// What was delivered
        #[arg(long, allow_hyphen_values = true)]
        result: String,
        #[command(flatten)]
        revocations: Revocations,
    },
    /// Check that both parties signed
    #[command(after_help = EXAMPLES)]
    Verify {
        file: PathBuf,
        /// Fail unless it is for this task
        #[arg(long, allow_hyphen_values = true)]
        task: Option<String>,
        /// Fail unless it is for this result
        #[arg(long, allow_hyphen_values = true)]
        result: Option<String>,
        /// Accept one party's signature
        #[arg(long)]
        one_sided_ok: bool,
        #[command(flatten)]
        revocations: Revocations,
    },
    /// Count the valid receipts in a file that they were appended to
    #[command(after_help = EXAMPLES)]
    History {
        file: PathBuf,
        /// Whose history it is, as a did or a persona's file; yours by default
        #[arg(long = "self", value_name = "OWNER")]
        owner: Option<String>,
        #[command(flatten)]
        revocations: Revocations,
    },
}

pub(super) fn run(args: Args, global: &Global) -> Result<Report> {
    let (context, signer) = (&global.context()?, &args.identity.speaker());
    match args.action {
        Action::Sign { task, result, to, from, at, title } => {
            let request = ReceiptRequest { task, result, to, from, at, title };
            statements::sign_receipt(context, signer, request).map(document)
        }
        Action::Cosign { file, task, result, revocations } => {
            let context = &revocations.context(global)?;
            statements::cosign_receipt(context, signer, &Input::new(&file), &task, &result)
                .map(document)
        }
        Action::Verify { file, task, result, one_sided_ok, revocations } => {
            let context = &revocations.context(global)?;
            statements::verify_receipt(
                context,
                &Input::new(&file),
                &ReceiptCheck { task, result, one_sided_ok },
            )
            .map(verified)
        }
        Action::History { file, owner, revocations } => {
            let context = &revocations.context(global)?;
            statements::history(context, signer, owner.as_deref(), &Input::new(&file)).map(document)
        }
    }
}
