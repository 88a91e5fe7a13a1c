//! Signed registries, which confer the Mythical tier and revoke keys. A registry that cannot be
//! verified confers nothing.

mod cache;
pub mod given;
mod index;
mod load;
pub mod pack;
pub mod publish;
mod revocations;
pub mod settings;
pub mod source;

use self::index::Index;
use self::load::Reach;
pub use self::load::Status;
use self::source::{Kind, Source};
use super::provenance::Verified;
use crate::system::Environment;
use crate::system::clock::Clock;
use crate::system::net::Network;
use crate::{Diagnostic, Did, Result, limits};

macro_rules! snapshot {
    ($folder:literal) => {
        (
            include_bytes!(concat!("../../../assets/registry/", $folder, "index.json")),
            include_bytes!(concat!("../../../assets/registry/", $folder, "index.json.sig")),
            include_str!(concat!("../../../assets/registry/", $folder, "registry.pub")),
        )
    };
}

/// Each bundled snapshot's index, signature and key. Earlier snapshots stay, so that the cards that
/// rely on them still verify.
const SNAPSHOTS: [(&[u8], &[u8], &str); 2] = [snapshot!(""), snapshot!("earlier/")];

/// Proof that a verified registry lists a verified persona. Only `Registries::confer` makes one.
#[derive(Clone, Debug)]
pub struct Conferral {
    registry: String,
    by_name_only: bool,
}

impl Conferral {
    pub fn registry(&self) -> &str {
        &self.registry
    }

    pub fn is_by_name_only(&self) -> bool {
        self.by_name_only
    }
}

/// The registries that one run has read. The default has none.
#[derive(Debug, Default)]
pub struct Registries {
    statuses: Vec<Status>,
}

impl Registries {
    /// The snapshots in the binary alone.
    pub fn bundled() -> Self {
        let status = |(index, signature, key)| {
            let key = Did::from_public_key(key).ok()?;
            let index = Index::verify(index, signature, &key, &Clock::default());
            Some(Status::new(Source::bundled(key), Reach::InMemory, index))
        };
        Self { statuses: SNAPSHOTS.into_iter().filter_map(status).collect() }
    }

    /// The bundled snapshots, and `sources` fetched in parallel. The built-in source is read from
    /// the cache unless `contact_built_in`.
    pub fn load(
        sources: Vec<Source>,
        environment: &Environment,
        network: &Network,
        contact_built_in: bool,
    ) -> Self {
        let mut registries = Self::bundled();
        std::thread::scope(|scope| {
            let read = |source: Source| {
                let contact = source.kind == Kind::Own || contact_built_in;
                load::load(source, environment, network, contact)
            };
            // Most runs have one source, and a thread for it would be a tenth of `validate`.
            let mut sources = sources.into_iter();
            let first = sources.next();
            let others: Vec<_> = sources.map(|source| scope.spawn(move || read(source))).collect();
            registries.statuses.extend(first.map(read));
            registries.statuses.extend(others.into_iter().filter_map(|thread| thread.join().ok()));
        });
        registries
    }

    /// Adds an index that the caller has fetched. It is not cached, so nothing notices a rollback.
    pub fn add(&mut self, name: &str, index: &[u8], signature: &[u8], key: &Did) -> Result<()> {
        source::check_name(name)?;
        limits::INDEX.check(index.len())?;
        let index = Index::verify(index, signature, key, &Clock::default())?;
        let mut status = Status::new(Source::given(name, key.clone()), Reach::InMemory, Ok(index));
        for earlier in self.statuses.extract_if(.., |earlier| earlier.source.name == name) {
            if earlier.source.key == *key {
                status.revoked.0.extend(earlier.revoked.0);
            }
        }
        self.statuses.push(status);
        Ok(())
    }

    pub fn statuses(&self) -> &[Status] {
        &self.statuses
    }

    /// Warnings for each source that was consulted and either confers nothing or came from the
    /// cache.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        self.statuses.iter().flat_map(Status::warnings).collect()
    }

    fn revokers(&self, did: &Did) -> impl Iterator<Item = &Status> {
        self.statuses.iter().filter(move |status| status.revoked.0.contains(did.as_str()))
    }

    /// The name of a registry that has revoked the key. One is enough, whatever the others say.
    pub fn revoker(&self, did: &Did) -> Option<&str> {
        self.revokers(did).next().map(|status| status.source.name.as_str())
    }

    pub fn refuse_revoked(&self, did: &Did) -> Result<()> {
        self.revoker(did).map_or(Ok(()), |name| Err(revocations::revoked(did, name)))
    }

    /// The name of a registry that binds this id to this key, as Mythical or not.
    pub fn lister(&self, id: &str, did: &Did) -> Option<&str> {
        let status = self.statuses.iter().find(|status| status.lists(id, did))?;
        Some(&status.source.name)
    }

    /// Whether the registry with this name binds this id to this key.
    pub fn is_listed_by(&self, registry: &str, id: &str, did: &Did) -> bool {
        self.statuses.iter().any(|status| status.source.name == registry && status.lists(id, did))
    }

    /// Whether every registry that revoked `old` now binds the id to `new`, and does not record
    /// `old` as another member's key. This separates the owner's succession from a thief's, even if
    /// the thief is also a member.
    pub fn accepts_successor(&self, old: &Did, id: &str, new: &Did) -> bool {
        let was_of_others = |index: &Index| index.contents().was_of_others(old, id);
        self.revokers(old)
            .all(|status| status.lists(id, new) && !status.index().is_some_and(was_of_others))
    }

    /// Finds a registry that makes the persona Mythical. A listing that is bound to the persona's
    /// key is preferred to a listing by name alone.
    pub(crate) fn confer(&self, proof: &Verified) -> Option<Conferral> {
        let listing = |status: &Status| {
            let by_name_only = match status.index()?.listing(proof.id())? {
                Some(did) if did == proof.did().as_str() => false,
                None if !status.source.require_keys => true,
                _ => return None,
            };
            Some(Conferral { registry: status.source.name.clone(), by_name_only })
        };
        self.statuses.iter().filter_map(listing).min_by_key(Conferral::is_by_name_only)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[ignore = "needs ../shared"]
    fn the_real_index_verifies_under_the_built_in_key() {
        let read = |name: &str| {
            std::fs::read(format!("../../../shared/outside/openagent/{name}")).unwrap()
        };
        let key = Source::built_in(&Environment::default()).unwrap().key;
        let mut index = read("registry.json");
        assert!(Index::verify(&index, &read("registry.json.sig"), &key, &Clock::default()).is_ok());
        index.push(b'\n');
        assert!(
            Index::verify(&index, &read("registry.json.sig"), &key, &Clock::default()).is_err()
        );
    }
}
