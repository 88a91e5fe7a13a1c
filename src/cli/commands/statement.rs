//! What `handshake`, `receipt` and `delegation` share: a signer, and JSON out.

use serde::Serialize;

use crate::cli::flags::{Global, RegistryFlags};
use crate::cli::report::{self, Exit, Format, Report};
use crate::cli::terminal::Text;
use crate::ops::Context;
use crate::ops::statements::{self, Speaker};
use crate::{ErrorKind, Result};

#[derive(clap::Args)]
pub(super) struct Identity {
    /// Act as this persona, by its id, its file or its did [default: your only agent]
    #[arg(long = "as", global = true, value_name = "PERSONA")]
    persona: Option<String>,
}

impl Identity {
    pub(super) fn speaker(&self) -> Speaker {
        self.persona.clone().map_or(Speaker::Default, Speaker::Named)
    }
}

/// For a command that believes a signature, and so asks whether its key is revoked.
#[derive(clap::Args)]
pub(super) struct Revocations {
    /// Fail if a registry that you trust cannot be reached, even if its index is cached
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    registries: RegistryFlags,
}

impl Revocations {
    pub(super) fn context(&self, global: &Global) -> Result<Context> {
        let context = global.settings().registries(&self.registries).load()?;
        if self.strict {
            statements::require_revocations(&context, true)?;
        }
        Ok(context)
    }
}

/// A statement, printed as it is.
pub(super) fn document(statement: impl Serialize) -> Report {
    Report::new(Exit::Success, &statement, Text::new())
}

/// A verdict of yes.
pub(super) fn verified(facts: impl Serialize) -> Report {
    Report::success(&facts, Text::new())
}

#[derive(Serialize)]
struct Refused {
    ok: bool,
    reason: String,
    code: &'static str,
}

pub(super) fn print(outcome: Result<Report>) -> Exit {
    let report = outcome.unwrap_or_else(|error| match report::faults(&error, None).first() {
        Some(fault) if error.kind() == ErrorKind::Rejected => {
            let refused = Refused { ok: false, reason: fault.to_string(), code: error.code() };
            Report::new(Exit::Negative, &refused, Text::new())
        }
        _ => Report::failure(&error, None),
    });
    report.print(Format::Json)
}
