use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use super::statement::{Identity, read_all, read_one};
use crate::cli::{summary, terminal};
use crate::system::clock;
use crate::trust::delegation::{self, Ledger, Terms};
use crate::trust::receipt::{self, Signatures};
use crate::{Diagnostic, Did, Result};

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
    Verify { file: PathBuf },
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
    },
}

pub(super) fn run(args: Args) -> Result<Value> {
    let sign = |leaf: Leaf, terms: Terms| {
        let did = Did::parse(&leaf.leaf)?;
        terms.check()?;
        delegation::sign(&args.identity.key()?, &did, leaf.role.as_deref(), &terms)
    };
    match args.action {
        Action::Mint { leaf, not_before, not_after } => {
            sign(leaf, Terms::Delegation { not_before, not_after })
        }
        Action::Revoke { leaf, at } => {
            sign(leaf, Terms::Revocation { revoked_at: at.map_or_else(clock::stamp, Ok)? })
        }
        Action::Verify { file } => {
            let mut json = json!({ "ok": true });
            summary::extend(&mut json, json!(delegation::verify(&read_one(&file)?)?));
            Ok(json)
        }
        Action::Attribute { file, delegations, revocations } => {
            attribute(&file, &[delegations, revocations].concat())
        }
    }
}

fn attribute(file: &Path, statement_files: &[PathBuf]) -> Result<Value> {
    let statements =
        statement_files.iter().map(|path| read_all(path)).collect::<Result<Vec<_>>>()?;
    let ledger = Ledger::new(&statements.concat());
    terminal::warn(None, &ledger.faults.iter().cloned().map(Diagnostic::from).collect::<Vec<_>>());
    Ok(match receipt::verify(&read_one(file)?, Signatures::Both) {
        Ok(receipt) => {
            let roots = receipt
                .signers
                .iter()
                .map(|did| (did.to_string(), json!(ledger.attribute(did, receipt.at))));
            json!({ "ok": true, "signers": receipt.signers, "attribution": roots.collect::<Map<_, _>>() })
        }
        Err(cause) => json!({ "ok": false, "reason": cause.to_string(), "attribution": {} }),
    })
}
