use std::path::PathBuf;

use super::statement::{Identity, Revocations, document, verified};
use crate::Result;
use crate::cli::flags::Global;
use crate::cli::report::{Exit, Report};
use crate::cli::terminal::Text;
use crate::ops::statements::{self, DelegationRequest, Span};
use crate::ops::{Input, Outcome};

const EXAMPLES: &str = "\
Examples:
  openagent delegation mint --leaf did:key:z6Mk… --not-before 2027-01-01 --role surveyor > grant.json
  openagent delegation revoke --leaf did:key:z6Mk… > revoked.json
  openagent delegation verify grant.json
  openagent delegation attribute receipt.json --delegations grant.json --revocations revoked.json";

/// Let a working key act for a root key, and take that back
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(in crate::cli) struct Args {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    identity: Identity,
}

#[derive(clap::Args)]
struct Leaf {
    /// The working key
    #[arg(long, value_name = "DID")]
    leaf: String,
    /// What it is trusted for; a revocation covers every role regardless
    #[arg(long)]
    role: Option<String>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Delegate to a key for a span of time
    #[command(after_help = EXAMPLES)]
    Mint {
        #[command(flatten)]
        leaf: Leaf,
        /// The first moment covered
        #[arg(long, value_name = "TIME")]
        not_before: String,
        /// The first moment no longer covered
        #[arg(long, value_name = "TIME")]
        not_after: Option<String>,
    },
    /// End every delegation to a key
    #[command(after_help = EXAMPLES)]
    Revoke {
        #[command(flatten)]
        leaf: Leaf,
        /// From when; now by default
        #[arg(long, value_name = "TIME")]
        at: Option<String>,
    },
    /// Check a delegation or a revocation
    #[command(after_help = EXAMPLES)]
    Verify {
        file: PathBuf,
        #[command(flatten)]
        keys: Revocations,
    },
    /// Say which root each signer of a receipt counts for
    #[command(after_help = EXAMPLES)]
    Attribute {
        file: PathBuf,
        /// Delegations: one object, an array, or JSON Lines
        #[arg(long, value_name = "FILE")]
        delegations: Vec<PathBuf>,
        /// Revocations, likewise
        #[arg(long, value_name = "FILE")]
        revocations: Vec<PathBuf>,
        #[command(flatten)]
        keys: Revocations,
    },
}

pub(super) fn run(args: Args, global: &Global) -> Result<Report> {
    let (context, signer) = (&global.context()?, &args.identity.speaker());
    let sign = |Leaf { leaf, role }, span| {
        statements::sign_delegation(context, signer, DelegationRequest { leaf, role, span })
            .map(document)
    };
    match args.action {
        Action::Mint { leaf, not_before, not_after } => {
            sign(leaf, Span::Grant { not_before, not_after })
        }
        Action::Revoke { leaf, at } => sign(leaf, Span::Revoke { at }),
        Action::Verify { file, keys } => {
            statements::verify_delegation(&keys.context(global)?, &Input::new(&file)).map(verified)
        }
        Action::Attribute { file, delegations, revocations, keys } => {
            let known: Vec<Input> =
                delegations.iter().chain(&revocations).map(|path| Input::new(path)).collect();
            let Outcome { report, warnings } =
                statements::attribute(&keys.context(global)?, &Input::new(&file), &known)?;
            Ok(Report::new(Exit::verdict(report.ok), &report, Text::new()).warn(warnings))
        }
    }
}
