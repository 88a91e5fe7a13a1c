//! A registry that is trusted: its name, where its index is, and its key.

use std::fmt;
use std::path::{Path, PathBuf};

use url::Url;

use crate::limits::Size;
use crate::system::net::{self, Network};
use crate::system::{Environment, files, paths};
use crate::text::one_line;
use crate::{Did, Error, Result};

const BUNDLED_NAME: &str = "openagent";
const BUILT_IN_NAME: &str = "5dive";
const BUILT_IN_URL: &str =
    "https://raw.githubusercontent.com/5dive-ai/character-packs/main/index.json";
const BUILT_IN_KEY: &str = "MCowBQYDK2VwAyEA5wqhDCRCFPPDdgBfvOXxNx5M/S9RZwqrBP2voHewuBM=";

#[derive(Clone, Debug)]
pub enum Location {
    Web(Url),
    File(PathBuf),
}

impl Location {
    /// A URL, or a path from `folder`. Naming a folder means the `index.json` in it.
    pub(super) fn parse(text: &str, folder: &Path, environment: &Environment) -> Result<Self> {
        if let Some(mut url) = net::web_url(text) {
            if url.path().ends_with('/') {
                url.set_path(&format!("{}index.json", url.path()));
            }
            return Ok(Self::Web(url));
        }
        let path = match Url::parse(text) {
            Ok(url) if text.contains("://") => file_path(&url),
            Err(_) if text.contains("://") => None,
            _ => Some(folder.join(paths::expand_tilde(text, environment.user_folder()))),
        };
        let path =
            path.ok_or_else(|| Error::usage("the url is neither an http(s) URL nor a path"))?;
        Ok(Self::File(if path.is_dir() { path.join("index.json") } else { path }))
    }

    fn signature(&self) -> Self {
        match self {
            Self::File(path) => Self::File(files::with_suffix(path, ".sig")),
            Self::Web(url) => {
                let mut url = url.clone();
                url.set_path(&format!("{}.sig", url.path()));
                Self::Web(url)
            }
        }
    }

    /// The location as an absolute path or URL, so that it is the same from any working folder.
    pub(super) fn identity(&self) -> String {
        match self {
            Self::Web(url) => url.to_string(),
            Self::File(path) => path
                .canonicalize()
                .or_else(|_| std::path::absolute(path))
                .unwrap_or(path.clone())
                .display()
                .to_string(),
        }
    }

    pub(super) fn read(&self, network: &Network, limit: Size) -> Result<Vec<u8>> {
        match self {
            Self::Web(url) => network.get(url, limit),
            Self::File(path) => files::read(path, limit),
        }
    }

    pub(super) fn read_if_present(
        &self,
        network: &Network,
        limit: Size,
    ) -> Result<Option<Vec<u8>>> {
        match self {
            Self::Web(url) => match network.request(url, limit)? {
                response if response.status == 404 => Ok(None),
                response => response.success(url).map(Some),
            },
            Self::File(path) => path.exists().then(|| files::read(path, limit)).transpose(),
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Web(url) => f.write_str(&net::shown(url)),
            Self::File(path) => path.display().fmt(f),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Bundled,
    BuiltIn,
    Own,
}

#[derive(Clone, Debug)]
pub struct Source {
    pub name: String,
    pub kind: Kind,
    pub index: Location,
    pub(super) signature: Location,
    pub key: Did,
    pub require_keys: bool,
}

impl Source {
    pub(super) fn new(name: &str, kind: Kind, index: Location, key: Did) -> Self {
        Self {
            name: name.to_owned(),
            kind,
            signature: index.signature(),
            index,
            key,
            require_keys: false,
        }
    }

    pub(super) fn bundled(key: Did) -> Self {
        Self {
            require_keys: true,
            ..Self::new(BUNDLED_NAME, Kind::Bundled, Location::File(PathBuf::new()), key)
        }
    }

    pub(super) fn given(name: &str, key: Did) -> Self {
        Self::new(name, Kind::Own, Location::File(PathBuf::new()), key)
    }

    /// False for an index that is bundled, or was given as bytes.
    pub(super) fn has_address(&self) -> bool {
        !matches!(&self.index, Location::File(path) if path.as_os_str().is_empty())
    }

    pub(super) fn built_in(environment: &Environment) -> Result<Self> {
        let url = environment.variable("OPENAGENT_ANCHOR_URL").unwrap_or(BUILT_IN_URL);
        let index = Location::parse(url, Path::new(""), environment)
            .map_err(|error| error.about("OPENAGENT_ANCHOR_URL"))?;
        Ok(Self::new(BUILT_IN_NAME, Kind::BuiltIn, index, Did::from_public_key(BUILT_IN_KEY)?))
    }
}

pub(super) fn check_name(name: &str) -> Result<()> {
    let shown = one_line(name);
    if [BUNDLED_NAME, BUILT_IN_NAME].iter().any(|taken| taken.eq_ignore_ascii_case(&shown)) {
        Err(Error::usage(format!("'{name}' is the name of a built-in registry"))
            .with_hint("choose another name"))
    } else if shown.is_empty() || shown != name || name.len() > 100 {
        Err(Error::usage("a registry's name must be one short line of text"))
    } else {
        Ok(())
    }
}

#[cfg(any(unix, windows))]
fn file_path(url: &Url) -> Option<PathBuf> {
    url.to_file_path().ok().filter(|_| url.scheme() == "file")
}

#[cfg(not(any(unix, windows)))]
fn file_path(_: &Url) -> Option<PathBuf> {
    None
}
