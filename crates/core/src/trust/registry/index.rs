//! A registry's `index.json`: verified first, parsed afterwards.

use std::collections::{BTreeSet, HashMap};

use serde::Deserialize;

use crate::identity::Signature;
use crate::system::clock::{self, Clock};
use crate::system::encoding;
use crate::{Did, Error, Result, limits};

/// The parsed fields of an index. This type alone does not show that the index is trustworthy.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Contents {
    registry_format: Option<u64>,
    slugs: Option<BTreeSet<String>>,
    #[serde(default)]
    members: HashMap<String, String>,
    pub version: Option<u64>,
    pub signed_at: Option<String>,
    pub snapshot_of: Option<String>,
    pub expires: Option<String>,
    packs: Option<Vec<Pack>>,
    #[serde(default)]
    revoked: Vec<Revoked>,
}

#[derive(Debug, Deserialize)]
struct Revoked {
    did: String,
    /// The members that had the key.
    #[serde(default)]
    slugs: Vec<String>,
}

#[derive(Debug, Deserialize)]
pub(super) struct Pack {
    pub(super) slug: String,
    pub(super) path: Option<String>,
    did: Option<String>,
}

impl Contents {
    pub(super) fn parse(bytes: &[u8]) -> Result<Self> {
        let malformed = |cause: &str| Error::rejected(format!("the index is malformed: {cause}"));
        let mut contents: Self =
            encoding::json(bytes).map_err(|error| malformed(error.message()))?;
        if contents.slugs.is_none() && contents.packs.is_none() {
            return Err(malformed("it has no 'slugs'"));
        }
        if contents.registry_format.is_some_and(|format| format != 1) {
            return Err(malformed("only registryFormat 1 is known"));
        }
        if contents.revoked.len() > limits::REVOCATIONS {
            return Err(malformed(&format!("the limit is {} revoked keys", limits::REVOCATIONS)));
        }
        if !contents.revoked().all(is_did) {
            return Err(malformed("an entry of 'revoked' is no ed25519 did:key"));
        }
        for pack in contents.packs.iter().flatten() {
            if let Some(did) =
                pack.did.as_ref().filter(|_| !contents.members.contains_key(&pack.slug))
            {
                contents.members.insert(pack.slug.clone(), did.clone());
            }
        }
        Ok(contents)
    }

    pub(super) fn packs(&self) -> &[Pack] {
        self.packs.as_deref().unwrap_or_default()
    }

    pub(super) fn revoked(&self) -> impl Iterator<Item = &str> {
        self.revoked.iter().map(|entry| entry.did.as_str())
    }

    /// Whether the index says that a revoked key belonged to other members, and not to `slug`.
    pub(super) fn was_of_others(&self, did: &Did, slug: &str) -> bool {
        self.revoked
            .iter()
            .filter(|entry| entry.did == did.as_str())
            .any(|entry| !entry.slugs.is_empty() && entry.slugs.iter().all(|holder| holder != slug))
    }

    /// The members that are bound to a key, and are not Mythical.
    pub fn listed_only(&self) -> BTreeSet<String> {
        let is_mythical =
            |slug: &&String| self.slugs.as_ref().is_some_and(|all| all.contains(*slug));
        self.members.keys().filter(|slug| !is_mythical(slug)).cloned().collect()
    }

    pub fn did_of(&self, slug: &str) -> Option<&str> {
        self.members.get(slug).map(String::as_str)
    }
}

/// How new an index is: its `version` plus one, or its `signedAt` if it has no version.
pub(super) type Age = (u64, i64);

/// An index whose signature holds and which has not expired.
#[derive(Debug)]
pub struct Index(Contents);

impl Index {
    pub(super) fn verify(bytes: &[u8], signature: &[u8], key: &Did, clock: &Clock) -> Result<Self> {
        Self::unexpired(Self::signed_contents(bytes, signature, key)?, clock)
    }

    /// Checks the signature but not the expiry. Trust the result for revocations only.
    pub(super) fn signed_contents(bytes: &[u8], signature: &[u8], key: &Did) -> Result<Contents> {
        let looks_like_html = |bytes: &[u8]| bytes.trim_ascii_start().starts_with(b"<");
        let Some(signature) = Signature::from_file(signature) else {
            return Err(Error::rejected(if looks_like_html(bytes) {
                "the server sent an HTML page, not an index"
            } else if looks_like_html(signature) {
                "the index is unsigned: the server sent an HTML page in place of its signature"
            } else {
                "the signature is malformed: expected 64 bytes, raw or in base64"
            }));
        };
        if !key.signed(bytes, &signature) {
            let with_line_feeds = String::from_utf8_lossy(bytes).replace("\r\n", "\n");
            if key.signed(with_line_feeds, &signature) {
                return Err(Error::rejected(
                    "the signature does not match: the index's line ends were changed to CRLF",
                )
                .with_hint("git does that under core.autocrlf; add `index.json -text` to the registry's .gitattributes, and check it out again"));
            }
            return Err(Error::rejected(
                "the signature does not match: the index was tampered with, or signed by another key",
            ));
        }
        Contents::parse(bytes)
    }

    /// Checks the expiry of contents that [`Self::signed_contents`] returned.
    pub(super) fn unexpired(contents: Contents, clock: &Clock) -> Result<Self> {
        if let Some(expires) = &contents.expires {
            let end = clock::parse(expires)
                .map_err(|e| Error::rejected(format!("malformed 'expires': {}", e.message())))?;
            if end <= clock.now() {
                return Err(Error::rejected(format!("the index expired at {end}")));
            }
        }
        Ok(Self(contents))
    }

    pub fn contents(&self) -> &Contents {
        &self.0
    }

    pub fn slugs(&self) -> impl Iterator<Item = &str> {
        self.0.slugs.iter().flatten().map(String::as_str)
    }

    /// `None` if the slug is not listed; otherwise the did that it is bound to, if any.
    pub(super) fn listing(&self, slug: &str) -> Option<Option<&str>> {
        self.0.slugs.as_ref()?.contains(slug).then(|| self.0.did_of(slug))
    }

    pub(super) fn age(&self) -> Age {
        match (self.0.version, self.0.signed_at.as_deref().map(clock::parse)) {
            (None, Some(Ok(time))) => (0, time.as_second().max(0)),
            (version, _) => (version.map_or(0, |version| version.saturating_add(1)), 0),
        }
    }
}

/// Whether the text has the form of an ed25519 did, which makes its key safe as a file name.
pub(super) fn is_did(text: &str) -> bool {
    text.strip_prefix("did:key:").is_some_and(|key| {
        key.len() == 48 && key.starts_with("z6Mk") && key.bytes().all(|b| b.is_ascii_alphanumeric())
    })
}
