//! What each trusted registry had to say.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::Result;
use crate::ops::Context;
use crate::trust::registry::Status;
use crate::trust::registry::source::Kind;

/// The state of every registry.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct StatusReport {
    /// Whether the bundled snapshot verifies. The next three are about it too.
    pub verified: bool,
    /// When the snapshot was signed.
    pub signed_at: Option<String>,
    /// The time that the snapshot stands for.
    pub snapshot_of: Option<String>,
    /// The snapshot's slugs.
    pub bundled: BTreeSet<String>,
    /// The slugs of all the other sources.
    pub live: BTreeSet<String>,
    /// Whether any other source has a valid index.
    pub live_signed: bool,
    /// Each source but the snapshot.
    pub sources: Vec<SourceReport>,
    /// The snapshot in the binary.
    #[serde(skip)]
    pub snapshot: Option<SourceReport>,
}

/// The state of one registry.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SourceReport {
    /// The reader's name for it.
    pub name: String,
    /// Whether it is the built-in source.
    pub official: bool,
    /// Whether its index verifies.
    pub signed: bool,
    /// Whether it answered.
    pub reachable: bool,
    /// The members that it makes Mythical.
    #[serde(rename = "slugs")]
    pub members: Vec<Member>,
    /// The members that it does not make Mythical.
    pub list_only: Vec<Member>,
    /// Every did that it has been seen to revoke.
    pub revoked: Vec<String>,
    /// Where its index is.
    pub url: String,
    /// Whether the index came from the cache.
    pub cached: bool,
    /// Whether slugs that have no key are ignored.
    pub require_keys: bool,
    /// The index's version.
    pub version: Option<u64>,
    /// When readers stop believing the index.
    pub expires: Option<String>,
    /// Why it confers nothing.
    pub reason: Option<String>,
}

/// One agent in a registry.
#[derive(Serialize)]
#[serde(transparent)]
pub struct Member {
    /// The id that the registry lists it under.
    pub slug: String,
    /// The key that the slug is bound to.
    #[serde(skip)]
    pub did: Option<String>,
}

/// Reads every registry, and reports on each.
pub fn status(context: &Context) -> Result<StatusReport> {
    let statuses = context.verifier()?.registries.statuses();
    let (bundled, live): (Vec<&Status>, Vec<&Status>) =
        statuses.iter().partition(|status| status.source.kind == Kind::Bundled);
    let snapshot = bundled.first().and_then(|status| status.index()).map(|index| index.contents());
    let slugs = |statuses: &[&Status]| {
        let indexes = statuses.iter().filter_map(|status| status.index());
        indexes.flat_map(|index| index.slugs()).map(str::to_owned).collect()
    };
    Ok(StatusReport {
        verified: snapshot.is_some(),
        signed_at: snapshot.and_then(|index| index.signed_at.clone()),
        snapshot_of: snapshot
            .and_then(|index| index.snapshot_of.clone().or(index.signed_at.clone())),
        bundled: slugs(&bundled),
        live: slugs(&live),
        live_signed: live.iter().any(|status| status.index().is_some()),
        sources: live.into_iter().map(describe).collect(),
        snapshot: bundled.first().copied().map(describe),
    })
}

fn describe(status: &Status) -> SourceReport {
    let contents = status.index().map(|index| index.contents());
    let member = |slug: &str| Member {
        slug: slug.to_owned(),
        did: contents.and_then(|index| index.did_of(slug)).map(str::to_owned),
    };
    SourceReport {
        name: status.source.name.clone(),
        official: status.source.kind == Kind::BuiltIn,
        signed: contents.is_some(),
        reachable: status.has_answered(),
        members: status.index().into_iter().flat_map(|index| index.slugs()).map(member).collect(),
        list_only: contents
            .map(|index| index.listed_only())
            .iter()
            .flatten()
            .map(|slug| member(slug))
            .collect(),
        revoked: status.revoked().map(str::to_owned).collect(),
        url: status.source.index.to_string(),
        cached: status.is_cached(),
        require_keys: status.source.require_keys,
        version: contents.and_then(|index| index.version),
        expires: contents.and_then(|index| index.expires.clone()),
        reason: status.fault().map(ToString::to_string),
    }
}
