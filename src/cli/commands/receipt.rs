use std::path::PathBuf;

use serde_json::{Value, json};

use super::statement::{Identity, read_log, read_one};
use crate::system::clock;
use crate::trust::receipt::{self, Signatures, Work};
use crate::{Did, Result};

const EXAMPLES: &str = "\
Examples:
  openagent receipt sign --task 'chart the bay' --result 'done' --to did:key:z6Mk… > half.json
  openagent receipt cosign half.json --as pilot > receipt.json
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
    /// Check a receipt and add your signature
    #[command(after_help = EXAMPLES)]
    Cosign { file: PathBuf },
    /// Check that both parties signed
    #[command(after_help = EXAMPLES)]
    Verify {
        file: PathBuf,
        /// Accept one party's signature
        #[arg(long)]
        one_sided_ok: bool,
    },
    /// Count the valid receipts in a file that they were appended to
    #[command(after_help = EXAMPLES)]
    History {
        file: PathBuf,
        /// Whose history it is; yours by default
        #[arg(long = "self", value_name = "DID")]
        owner: Option<String>,
    },
}

pub(super) fn run(args: Args) -> Result<Value> {
    match args.action {
        Action::Sign { task, result, to, from, at, title } => {
            let (to, from) = (Did::parse(&to)?, from.as_deref().map(Did::parse).transpose()?);
            let at = at.map_or_else(clock::stamp, Ok)?;
            clock::parse(&at)?;
            let key = args.identity.key()?;
            let from = from.unwrap_or_else(|| key.did());
            receipt::sign(
                &Work {
                    task: &task,
                    result: &result,
                    from: &from,
                    to: &to,
                    at: &at,
                    title: title.as_deref(),
                },
                &key,
            )
        }
        Action::Cosign { file } => receipt::cosign(&read_one(&file)?, &args.identity.key()?),
        Action::Verify { file, one_sided_ok } => {
            let needed = if one_sided_ok { Signatures::One } else { Signatures::Both };
            Ok(
                json!({ "ok": true, "signers": receipt::verify(&read_one(&file)?, needed)?.signers }),
            )
        }
        Action::History { file, owner } => {
            let owner = match owner {
                Some(did) => Some(Did::parse(&did)?),
                None => args.identity.existing_key()?.map(|key| key.did()),
            };
            Ok(json!(receipt::history(read_log(&file)?, owner.as_ref())))
        }
    }
}
