//! A root key can delegate to a working key (the leaf), and revoke that delegation. Attribution
//! then says which key gets the credit for a leaf's signature.

use std::collections::HashSet;

use jiff::Timestamp;
use serde::Serialize;
use serde_json::{Value, json};

use super::envelope;
use super::registry::Registries;
use crate::diagnostic::Code;
use crate::identity::canonical;
use crate::system::clock;
use crate::{Did, Error, Result, SecretKey, document};

const DELEGATION: &str = "openagent/delegation";
const REVOCATION: &str = "openagent/revocation";

/// What a statement says, besides whom it is about.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Terms {
    Delegation { not_before: String, not_after: Option<String> },
    Revocation { revoked_at: String },
}

impl Terms {
    pub fn check(&self) -> Result<()> {
        let (start, end) = self.window()?;
        if start < end {
            Ok(())
        } else {
            Err(Error::usage("a delegation must end later than it starts")
                .with_code(Code::EmptyTimeSpan))
        }
    }

    /// The half-open span of time that the statement is about.
    fn window(&self) -> Result<(Timestamp, Timestamp)> {
        let (start, end) = match self {
            Self::Delegation { not_before, not_after } => (not_before, not_after.as_deref()),
            Self::Revocation { revoked_at } => (revoked_at, None),
        };
        Ok((clock::parse(start)?, end.map_or(Ok(Timestamp::MAX), clock::parse)?))
    }
}

/// A delegation or revocation whose signature holds.
#[derive(Debug, Serialize)]
pub struct Statement {
    root: Did,
    leaf: String,
    role: Option<String>,
    #[serde(flatten)]
    terms: Terms,
}

impl Statement {
    /// Refuses a delegation from or to a key that a registry has revoked. A statement that revokes
    /// a delegation always stays valid.
    pub fn unless_revoked(self, registries: &Registries) -> Result<Self> {
        if matches!(self.terms, Terms::Delegation { .. }) {
            registries.refuse_revoked(&self.root)?;
            Did::from_did(&self.leaf).map_or(Ok(()), |leaf| registries.refuse_revoked(&leaf))?;
        }
        Ok(self)
    }
}

pub fn sign(root: &SecretKey, leaf: &Did, role: Option<&str>, terms: &Terms) -> Result<Value> {
    terms.check()?;
    let typ = if matches!(terms, Terms::Delegation { .. }) { DELEGATION } else { REVOCATION };
    let mut body = json!({ "v": 1, "typ": typ, "root": root.did(), "leaf": leaf });
    for (name, value) in json!(terms).as_object().into_iter().flatten() {
        body[name] = value.clone();
    }
    if let Some(role) = role {
        body["role"] = role.into();
    }
    body["sig"] = envelope::seal(&body, root);
    Ok(body)
}

pub fn verify(statement: &Value) -> Result<Statement> {
    let checked = verify_signature(statement)?;
    checked.terms.window().map_err(|error| Error::rejected(error.message()))?;
    Ok(checked)
}

fn verify_signature(statement: &Value) -> Result<Statement> {
    let required = |name: &str| {
        let text = statement[name].as_str().map(str::to_owned);
        text.ok_or_else(|| {
            Error::rejected(format!("the statement's '{name}' is missing or is not text"))
        })
    };
    let optional = |name: &str| (!statement[name].is_null()).then(|| required(name)).transpose();
    let terms = match statement["typ"].as_str().filter(|_| statement["v"] == 1) {
        Some(DELEGATION) => Terms::Delegation {
            not_before: required("not_before")?,
            not_after: optional("not_after")?,
        },
        Some(REVOCATION) => Terms::Revocation { revoked_at: required("revoked_at")? },
        _ => return Err(Error::rejected("not a version 1 delegation or revocation")),
    };
    let mut body = statement.clone();
    let signature = document::remove(&mut body, &["sig"]).unwrap_or_default();
    let root = envelope::open(&signature, &canonical(&body))?;
    if root.as_str() != required("root")? {
        return Err(Error::rejected("the statement is not signed by its root"));
    }
    Ok(Statement { root, leaf: required("leaf")?, role: optional("role")?, terms })
}

#[derive(Debug, Serialize)]
pub struct Attribution {
    anchored: bool,
    pub root: Did,
    role: Option<String>,
}

/// The delegations and revocations that decide which root a signer acts for.
pub struct Ledger {
    statements: Vec<Statement>,
    /// An error for each statement that is invalid, wholly or in part.
    pub faults: Vec<Error>,
}

impl Ledger {
    pub fn new(statements: &[Value], registries: &Registries) -> Self {
        let (mut signed, mut faults) = (Vec::new(), Vec::new());
        for (index, statement) in statements.iter().enumerate() {
            let checked = verify_signature(statement).and_then(|it| it.unless_revoked(registries));
            let fault = checked
                .as_ref()
                .map_or_else(|fault| Some(fault.clone()), |ok| ok.terms.window().err());
            faults.extend(fault.map(|fault| fault.about(format!("statement {}", index + 1))));
            signed.extend(checked);
        }
        Self { statements: signed, faults }
    }

    pub fn attribute(&self, signer: &Did, at: Timestamp) -> Attribution {
        let about_signer =
            || self.statements.iter().filter(|statement| statement.leaf == signer.as_str());
        let covers = |terms: &Terms| terms.window().map(|(start, end)| start <= at && at < end);
        // If a revocation's time is unreadable, apply it to all times: the root did mean to revoke.
        let revokers: HashSet<&str> = about_signer()
            .filter(|s| {
                matches!(s.terms, Terms::Revocation { .. }) && covers(&s.terms).unwrap_or(true)
            })
            .map(|s| s.root.as_str())
            .collect();
        let delegation = about_signer().find(|s| {
            matches!(s.terms, Terms::Delegation { .. })
                && covers(&s.terms).unwrap_or(false)
                && !revokers.contains(s.root.as_str())
        });
        match delegation {
            Some(found) => {
                Attribution { anchored: true, root: found.root.clone(), role: found.role.clone() }
            }
            None => Attribution { anchored: false, root: signer.clone(), role: None },
        }
    }
}
