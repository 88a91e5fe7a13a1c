//! What a reader needs in order to confirm a Mythical tier that a registry conferred.

use std::path::Path;

use serde::Serialize;
use url::Url;

use crate::profile::Verifier;
use crate::system::{net, paths};
use crate::trust::registry::source::{Kind, Location};
use crate::{Diagnostic, Profile};

#[derive(Serialize)]
pub(crate) struct Registry {
    name: String,
    /// The address of its index, if it has a public one.
    pub(super) url: Option<String>,
    /// A did.
    pub(super) key: String,
    /// The shell command that trusts it.
    command: String,
}

impl Registry {
    /// `None` unless the tier comes from a registry that the reader's tool does not hold.
    /// `site` is the gallery's folder and address: an index kept in there is served with it.
    pub(super) fn of(
        profile: &Profile,
        verifier: &Verifier,
        site: (&Path, Option<&Url>),
    ) -> Option<Self> {
        let name = profile.registry_name()?;
        let mut sources = verifier.registries.statuses().iter().map(|status| &status.source);
        let source = sources.find(|source| source.name == name && source.kind != Kind::Bundled)?;
        let url = match (&source.index, site) {
            // Without any password or query, which may be secrets.
            (Location::Web(url), _) => Some(net::shown(url)),
            (Location::File(index), (folder, Some(base))) => served_at(index, folder, base),
            (Location::File(_), _) => None,
        };
        let key = source.key.to_string();
        let command = if source.kind == Kind::BuiltIn {
            "openagent registry".to_owned()
        } else {
            let words = shlex::try_join([&name, url.as_deref().unwrap_or("URL")]).ok()?;
            format!("openagent registry trust {words} --key {key}")
        };
        Some(Self { name, url, key, command })
    }

    pub(crate) fn warning(&self) -> Option<Diagnostic> {
        let message = format!(
            "its page gives the key of the registry '{}' and no address, since that is read from a file",
            self.name
        );
        let hint = "name the registry by its public URL, so that readers can confirm the tier";
        self.url.is_none().then(|| Diagnostic::new("", message).with_hint(hint))
    }
}

fn served_at(index: &Path, folder: &Path, base: &Url) -> Option<String> {
    let (index, mut url) = (paths::real(index), base.clone());
    let steps = index.strip_prefix(paths::real(folder)).ok()?.iter();
    url.path_segments_mut().ok()?.pop_if_empty().extend(steps.map(|step| step.to_string_lossy()));
    Some(url.into())
}
