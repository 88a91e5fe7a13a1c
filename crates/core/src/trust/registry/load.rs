//! Getting one source's index, live or from the cache.

use super::cache::Cache;
use super::index::{Contents, Index};
use super::revocations::Revocations;
use super::source::{Kind, Location, Source};
use crate::diagnostic::Code;
use crate::system::Environment;
use crate::system::net::Network;
use crate::{Diagnostic, Did, Error, ErrorKind, Result, limits};

/// How far the attempt to read a source got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reach {
    /// The index is bundled in the binary, or was given as bytes.
    InMemory,
    Answered,
    Unreachable,
    NotContacted,
}

/// The result of reading one registry.
#[derive(Debug)]
pub struct Status {
    pub source: Source,
    reach: Reach,
    outcome: Result<Index>,
    /// The built-in source's index, if it has no signature. It is used only to look up packs.
    pub(super) unsigned: Option<Contents>,
    /// The keys that the source has revoked. They stay revoked even if its index is unusable.
    pub(super) revoked: Revocations,
    /// The error, if the revocations saved by earlier runs could not be read.
    forgotten: Option<Error>,
    notes: Vec<Diagnostic>,
}

impl Status {
    pub(super) fn new(source: Source, reach: Reach, outcome: Result<Index>) -> Self {
        let listed = outcome.iter().flat_map(|index| index.contents().revoked());
        let revoked = Revocations(listed.map(str::to_owned).collect());
        Self { source, reach, outcome, unsigned: None, revoked, forgotten: None, notes: Vec::new() }
    }

    pub(super) fn lists(&self, id: &str, did: &Did) -> bool {
        self.index().and_then(|index| index.contents().did_of(id)) == Some(did.as_str())
    }

    pub fn revoked(&self) -> impl Iterator<Item = &str> {
        self.revoked.0.iter().map(String::as_str)
    }

    /// For a registry that the user added: why it may have revoked keys that we do not know of. If
    /// the user chose to be offline, a cached index is good enough and this gives `None`.
    pub(crate) fn revocation_doubt(&self) -> Option<Error> {
        let cause = match self.fault().or(self.forgotten.as_ref()) {
            _ if self.source.kind != Kind::Own => return None,
            Some(fault) => fault.message(),
            None if self.reach == Reach::Unreachable => {
                "it cannot be reached, so its cache was read"
            }
            None => return None,
        };
        let name = &self.source.name;
        let message = format!("the registry '{name}' could not say if the key is revoked: {cause}");
        let doubt = Error::rejected(message).with_code(Code::RevocationsUnknown);
        Some(doubt.with_hint("try again when that registry answers"))
    }

    /// Whether a valid index, live or cached, says what the source has revoked.
    pub(crate) fn is_known(&self) -> bool {
        self.outcome.is_ok() && self.forgotten.is_none()
    }

    pub fn index(&self) -> Option<&Index> {
        self.outcome.as_ref().ok()
    }

    /// Why the source has no usable index, and so confers nothing.
    pub fn fault(&self) -> Option<&Error> {
        self.outcome.as_ref().err()
    }

    pub fn has_answered(&self) -> bool {
        self.reach == Reach::Answered
    }

    pub fn is_cached(&self) -> bool {
        self.outcome.is_ok() && matches!(self.reach, Reach::Unreachable | Reach::NotContacted)
    }

    pub(super) fn warnings(&self) -> Vec<Diagnostic> {
        let unasked = self.source.kind == Kind::BuiltIn && self.reach == Reach::NotContacted;
        let subject = format!("registry '{}' confers nothing", self.source.name);
        let fault =
            self.fault().filter(|_| !unasked).map(|fault| fault.clone().about(subject).into());
        fault.into_iter().chain(self.notes.iter().cloned()).collect()
    }
}

pub(super) fn load(
    source: Source,
    environment: &Environment,
    network: &Network,
    contact: bool,
) -> Status {
    let (key, remembered) = (source.key.clone(), Revocations::remembered(&source.key, environment));
    let forgotten = remembered.as_ref().err().cloned();
    let (mut revoked, mut learnt) = (remembered.unwrap_or_default(), Ok(()));
    let learn = |index: &Contents| learnt = revoked.learn(index, &key, environment);
    let mut status = read(source, environment, network, contact, learn);
    let subject = format!("what registry '{}' has revoked is not remembered", status.source.name);
    let fault = forgotten.clone().or(learnt.err());
    status.notes.extend(fault.map(|fault| fault.about(subject).into()));
    Status { revoked, forgotten, ..status }
}

/// Calls `signed` with any index that the source's key signed, even if the index is then refused.
fn read(
    source: Source,
    environment: &Environment,
    network: &Network,
    contact: bool,
    signed: impl FnOnce(&Contents),
) -> Status {
    let is_local = matches!(source.index, Location::File(_));
    let (reach, silence) = if contact && (is_local || !network.is_offline()) {
        match download(&source, network) {
            Ok((index, signature)) => {
                return accept(source, environment, &index, signature.as_deref(), signed);
            }
            Err(cause) if cause.kind() == ErrorKind::Unreachable => (Reach::Unreachable, cause),
            Err(cause) => return Status::new(source, Reach::Answered, Err(cause)),
        }
    } else {
        (Reach::NotContacted, Error::new(ErrorKind::Unreachable, "it was not contacted"))
    };
    let outcome = match Cache::of(&source, environment).ok().and_then(|cache| cache.read(signed)) {
        Some(cached) => cached.map_err(|fault| fault.about(silence.message())),
        None => {
            Err(Error::new(silence.kind(), format!("{}, and nothing is cached", silence.message())))
        }
    };
    let mut status = Status::new(source, reach, outcome);
    if reach == Reach::Unreachable && status.is_cached() {
        let subject = format!("registry '{}' is read from the cache", status.source.name);
        status.notes.push(silence.about(subject).into());
    }
    status
}

/// Fetches the index and its signature in parallel, so that they share one deadline.
fn download(source: &Source, network: &Network) -> Result<(Vec<u8>, Option<Vec<u8>>)> {
    std::thread::scope(|scope| {
        let signature = scope.spawn(|| source.signature.read_if_present(network, limits::KEY));
        let index = source.index.read(network, limits::INDEX)?;
        Ok((index, signature.join().unwrap_or(Ok(None)).map_err(|e| e.about("its signature"))?))
    })
}

fn accept(
    source: Source,
    environment: &Environment,
    bytes: &[u8],
    signature: Option<&[u8]>,
    signed: impl FnOnce(&Contents),
) -> Status {
    let Some(signature) = signature else {
        let fault = Error::rejected(format!(
            "the index is unsigned: there is nothing at {}",
            source.signature
        ));
        let unsigned =
            (source.kind == Kind::BuiltIn).then(|| Contents::parse(bytes).ok()).flatten();
        return Status { unsigned, ..Status::new(source, Reach::Answered, Err(fault)) };
    };
    let mut notes = Vec::new();
    let contents = Index::signed_contents(bytes, signature, &source.key).inspect(signed);
    let outcome = contents
        .and_then(|contents| Index::unexpired(contents, &environment.clock()))
        .and_then(|index| {
            let cache = Cache::of(&source, environment)?;
            cache.refuse_rollback(&index)?;
            let stored = cache.remember_age(&index).and_then(|()| match source.index {
                // The user's own local index is read from disk in every run, so it needs no copy.
                Location::File(_) if source.kind == Kind::Own => Ok(()),
                _ => cache.store(bytes, signature),
            });
            let subject = format!(
                "registry '{}' is not cached, so a rollback would go unnoticed",
                source.name
            );
            notes.extend(stored.err().map(|fault| fault.about(subject).into()));
            Ok(index)
        });
    Status { notes, ..Status::new(source, Reach::Answered, outcome) }
}
