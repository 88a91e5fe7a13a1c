//! Signed registries, which confer Mythical and revoke keys. Whatever cannot be verified confers nothing.

mod cache;
pub(crate) mod given;
mod index;
mod load;
pub(crate) mod pack;
#[cfg_attr(not(feature = "draw"), allow(dead_code))]
pub(crate) mod publish;
mod revocations;
pub(crate) mod settings;
pub(crate) mod source;

use self::index::Index;
use self::load::Reach;
pub(crate) use self::load::Status;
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

/// Each snapshot's index, signature and key. An earlier one stays, so that its cards still verify.
const SNAPSHOTS: [(&[u8], &[u8], &str); 2] = [snapshot!(""), snapshot!("earlier/")];

/// Proof that a verified registry lists a verified persona. Only [`Registries::confer`] makes one.
#[derive(Clone, Debug)]
pub(crate) struct Conferral {
    registry: String,
    by_name_only: bool,
}

impl Conferral {
    pub(crate) fn registry(&self) -> &str {
        &self.registry
    }

    pub(crate) fn is_by_name_only(&self) -> bool {
        self.by_name_only
    }
}

/// What the sources of one run had to say. The default consults none.
#[derive(Debug, Default)]
pub(crate) struct Registries {
    statuses: Vec<Status>,
}

impl Registries {
    /// The snapshots in the binary alone.
    pub(crate) fn bundled() -> Self {
        let status = |(index, signature, key)| {
            let key = Did::from_public_key(key).ok()?;
            let index = Index::verify(index, signature, &key, &Clock::default());
            Some(Status::new(Source::bundled(key), Reach::InMemory, index))
        };
        Self { statuses: SNAPSHOTS.into_iter().filter_map(status).collect() }
    }

    /// The snapshot and `sources`, all fetched at once. The built-in source is read from the
    /// cache unless `contact_built_in`.
    pub(crate) fn load(
        sources: Vec<Source>,
        environment: &Environment,
        network: &Network,
        contact_built_in: bool,
    ) -> Self {
        let mut registries = Self::bundled();
        std::thread::scope(|scope| {
            let start = |source: Source| {
                let contact = source.kind == Kind::Own || contact_built_in;
                scope.spawn(move || load::load(source, environment, network, contact))
            };
            let loading: Vec<_> = sources.into_iter().map(start).collect();
            registries.statuses.extend(loading.into_iter().filter_map(|thread| thread.join().ok()));
        });
        registries
    }

    /// Adds an index that the caller has fetched. It is not cached, so nothing notices a rollback.
    pub(crate) fn add(
        &mut self,
        name: &str,
        index: &[u8],
        signature: &[u8],
        key: &Did,
    ) -> Result<()> {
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

    pub(crate) fn statuses(&self) -> &[Status] {
        &self.statuses
    }

    /// One for each source that was consulted, and confers nothing or came from the cache.
    pub(crate) fn warnings(&self) -> Vec<Diagnostic> {
        self.statuses.iter().flat_map(Status::warnings).collect()
    }

    fn revokers(&self, did: &Did) -> impl Iterator<Item = &Status> {
        self.statuses.iter().filter(move |status| status.revoked.0.contains(did.as_str()))
    }

    /// The name of a registry that has revoked the key. One is enough, whatever the others say.
    pub(crate) fn revoker(&self, did: &Did) -> Option<&str> {
        self.revokers(did).next().map(|status| status.source.name.as_str())
    }

    pub(crate) fn refuse_revoked(&self, did: &Did) -> Result<()> {
        self.revoker(did).map_or(Ok(()), |name| Err(revocations::revoked(did, name)))
    }

    /// The name of a registry that binds this id to this key, as Mythical or not.
    pub(crate) fn lister(&self, id: &str, did: &Did) -> Option<&str> {
        let status = self.statuses.iter().find(|status| status.lists(id, did))?;
        Some(&status.source.name)
    }

    /// Whether each registry that revoked `old` now binds the id to `new`. That tells the owner's
    /// succession from one that a thief signed, even a thief who is another member.
    pub(crate) fn accepts_successor(&self, old: &Did, id: &str, new: &Did) -> bool {
        let was_of_others = |index: &Index| index.contents().was_of_others(old, id);
        self.revokers(old)
            .all(|status| status.lists(id, new) && !status.index().is_some_and(was_of_others))
    }

    /// A listing bound to the key is preferred to one by name.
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
        let read =
            |name: &str| std::fs::read(format!("../shared/outside/openagent/{name}")).unwrap();
        let key = Source::built_in(&Environment::default()).unwrap().key;
        let mut index = read("registry.json");
        assert!(Index::verify(&index, &read("registry.json.sig"), &key, &Clock::default()).is_ok());
        index.push(b'\n');
        assert!(
            Index::verify(&index, &read("registry.json.sig"), &key, &Clock::default()).is_err()
        );
    }
}
