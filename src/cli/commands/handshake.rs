use std::path::PathBuf;

use serde_json::{Value, json};

use super::statement::{Identity, read_one};
use crate::Result;
use crate::trust::handshake;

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
    },
}

pub(super) fn run(args: Args) -> Result<Value> {
    Ok(match args.step {
        Step::Present { handle, url } => {
            handshake::present(&args.identity.key()?.did(), handle.as_deref(), url.as_deref())
        }
        Step::Challenge => json!({ "nonce": handshake::challenge()? }),
        Step::Respond { nonce } => {
            handshake::check_nonce(&nonce)?;
            let key = args.identity.key()?;
            json!({ "did": key.did(), "signature": handshake::respond(&key, &nonce)? })
        }
        Step::Verify { presentation, nonce, signature } => {
            let did = handshake::verify(&read_one(&presentation)?, &nonce, &signature)?;
            json!({ "ok": true, "did": did, "reason": "the holder of this key signed this nonce" })
        }
    })
}
