//! Which registries the user trusts: from the home, the environment and flags.

use std::fmt;
use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};
use url::Url;

use crate::limits::{self, Size};
use crate::system::files::{self, Keep};
use crate::system::net::{self, Network};
use crate::system::{self, encoding};
use crate::text::{near_matches, one_line, shorten};
use crate::{Did, Error, ErrorKind, Result};

const BUNDLED_NAME: &str = "openagent";
const BUILT_IN_NAME: &str = "5dive";
const BUILT_IN_URL: &str =
    "https://raw.githubusercontent.com/5dive-ai/character-packs/main/index.json";
const BUILT_IN_KEY: &str = "MCowBQYDK2VwAyEA5wqhDCRCFPPDdgBfvOXxNx5M/S9RZwqrBP2voHewuBM=";
const FIELDS: [&str; 6] = ["name", "url", "sigUrl", "publicKey", "publicKeyPath", "requireKeys"];

#[derive(Clone, Debug)]
pub(crate) enum Location {
    Web(Url),
    File(PathBuf),
}

impl Location {
    /// A URL, or a path from `folder`. Naming a folder means the `index.json` in it.
    fn parse(text: &str, folder: &Path) -> Result<Self> {
        if let Some(mut url) = net::web_url(text) {
            if url.path().ends_with('/') {
                url.set_path(&format!("{}index.json", url.path()));
            }
            return Ok(Self::Web(url));
        }
        let path = match Url::parse(text) {
            Ok(url) if text.contains("://") => {
                url.to_file_path().ok().filter(|_| url.scheme() == "file")
            }
            Err(_) if text.contains("://") => None,
            _ => Some(folder.join(system::expand_tilde(text))),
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

    /// The same text from any working folder.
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
pub(crate) enum Kind {
    Bundled,
    BuiltIn,
    Own,
}

#[derive(Clone, Debug)]
pub(crate) struct Source {
    pub(crate) name: String,
    pub(crate) kind: Kind,
    pub(crate) index: Location,
    pub(super) signature: Location,
    pub(crate) key: Did,
    pub(crate) require_keys: bool,
}

impl Source {
    fn new(name: &str, kind: Kind, index: Location, key: Did) -> Self {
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

    pub(super) fn built_in() -> Result<Self> {
        let url = system::variable("OPENAGENT_ANCHOR_URL").unwrap_or(BUILT_IN_URL.to_owned());
        let index = Location::parse(&url, Path::new(""))
            .map_err(|error| error.about("OPENAGENT_ANCHOR_URL"))?;
        Ok(Self::new(BUILT_IN_NAME, Kind::BuiltIn, index, Did::from_public_key(BUILT_IN_KEY)?))
    }

    /// One entry of `registries.json`, whose paths start from `folder`.
    fn from_entry(entry: &Value, folder: &Path) -> Result<Self> {
        let text = |field: &str| match &entry[field] {
            Value::Null => Ok(None),
            Value::String(text) => Ok(Some(text.trim()).filter(|text| !text.is_empty())),
            _ => Err(Error::usage(format!("'{field}' must be a string"))),
        };
        let required = |field: &str| {
            text(field)?.ok_or_else(|| Error::usage(format!("a registry has no '{field}'")))
        };
        let name = required("name")?;
        check_name(name)?;
        let build = || -> Result<Self> {
            refuse_misspelt_safeguard(entry)?;
            let key = match (text("publicKey")?, text("publicKeyPath")?) {
                (Some(key), _) => Did::parse(&key.replace("\\n", "\n"))?,
                (None, Some(path)) => read_public_key(&folder.join(system::expand_tilde(path)))?,
                (None, None) => return Err(Error::usage("it has no public key")),
            };
            let mut source =
                Self::new(name, Kind::Own, Location::parse(required("url")?, folder)?, key);
            if let Some(signature) = text("sigUrl")? {
                source.signature = Location::parse(signature, folder)?;
            }
            source.require_keys = match entry["requireKeys"] {
                Value::Null => false,
                Value::Bool(required) => required,
                _ => return Err(Error::usage("'requireKeys' must be true or false")),
            };
            Ok(source)
        };
        build().map_err(|error| error.about(format!("registry '{name}'")))
    }
}

/// Other keys are ignored, but a slip in `requireKeys` would quietly trust more than was meant.
fn refuse_misspelt_safeguard(entry: &Value) -> Result<()> {
    let mut unknown = entry
        .as_object()
        .into_iter()
        .flat_map(Map::keys)
        .filter(|key| !FIELDS.contains(&key.as_str()));
    match unknown.find(|key| !near_matches(key, ["requirekeys"]).is_empty()) {
        Some(key) => {
            Err(Error::usage(format!("unknown option '{key}'")).with_hint("write `requireKeys`"))
        }
        None => Ok(()),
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

pub(crate) fn read_public_key(path: &Path) -> Result<Did> {
    let text = encoding::text(&files::read(path, limits::KEY)?);
    text.and_then(|text| Did::parse(&text)).map_err(|error| error.about(path.display()))
}

/// `name=…,url=…,key=@file|PEM[,sig=…][,requireKeys=true]` as an entry of `registries.json`.
fn entry_from_flag(flag: &str) -> Result<Value> {
    let mut entry = Map::new();
    for part in flag.split(',').filter(|part| !part.trim().is_empty()) {
        let (option, value) = part.split_once('=').unwrap_or((part, ""));
        let (field, value) = match (option.trim(), value.trim()) {
            ("key", key) => key
                .strip_prefix('@')
                .map_or(("publicKey", json!(key)), |path| ("publicKeyPath", json!(path))),
            ("sig", url) => ("sigUrl", json!(url)),
            ("requireKeys", truth) => {
                ("requireKeys", truth.parse::<bool>().map_or(json!(truth), Value::from))
            }
            (field @ ("name" | "url"), text) => (field, json!(text)),
            (other, _) => {
                return Err(Error::usage(format!("unknown option '{}'", shorten(other, 16))));
            }
        };
        entry.insert(field.to_owned(), value);
    }
    Ok(entry.into())
}

fn entries(config: &Value) -> Result<&[Value]> {
    let list = config.as_array().or(config["registries"].as_array()).map(Vec::as_slice);
    let is_blank =
        config.as_object().is_some_and(|fields| fields.keys().all(|key| key.starts_with("//")));
    list.or(is_blank.then_some(&[]))
        .ok_or_else(|| Error::usage("expected {\"registries\": [{name, url, publicKey}]}"))
}

fn from_config(bytes: &[u8], folder: &Path) -> Result<Vec<Source>> {
    entries(&encoding::json(bytes)?)?
        .iter()
        .map(|entry| Source::from_entry(entry, folder))
        .collect()
}

fn from_file(path: &Path) -> Result<Vec<Source>> {
    from_config(&files::read(path, limits::CONFIG)?, files::folder_of(path))
        .map_err(|e| e.about(path.display()))
}

fn config_path() -> Result<PathBuf> {
    Ok(system::home()?.join("registries.json"))
}

/// The built-in source and the user's own. Their origins become known to `network`.
pub(crate) fn configured(flags: &[String], network: &mut Network) -> Result<Vec<Source>> {
    let mut sources = vec![Source::built_in()?];
    for source in own(flags).map_err(|error| error.with_kind(ErrorKind::Usage))? {
        sources.retain(|earlier| earlier.name != source.name);
        sources.push(source);
    }
    for location in sources.iter().flat_map(|source| [&source.index, &source.signature]) {
        if let Location::Web(url) = location {
            network.name(url);
        }
    }
    Ok(sources)
}

/// From the lowest precedence to the highest.
fn own(flags: &[String]) -> Result<Vec<Source>> {
    let mut sources = Vec::new();
    if let Some(path) = config_path().ok().filter(|path| path.exists()) {
        sources.extend(from_file(&path)?);
    }
    if let Some(setting) = system::variable("OPENAGENT_REGISTRIES") {
        let listed = if setting.starts_with(['{', '[']) {
            from_config(setting.as_bytes(), Path::new(""))
        } else {
            from_file(&system::expand_tilde(&setting))
        };
        sources.extend(listed.map_err(|error| error.about("OPENAGENT_REGISTRIES"))?);
    }
    for flag in flags {
        let source =
            entry_from_flag(flag).and_then(|entry| Source::from_entry(&entry, Path::new("")));
        let usage = "write --registry name=NAME,url=URL,key=@FILE.pub";
        sources.push(source.map_err(|error| error.about("--registry").with_hint(usage))?);
    }
    Ok(sources)
}

/// Adds a source to `registries.json`, in place of any of that name, and returns the file's path.
pub(crate) fn trust(name: &str, url: &str, key: &Did, require_keys: bool) -> Result<PathBuf> {
    check_name(name)?;
    let location = Location::parse(url, Path::new(""))?;
    if matches!(&location, Location::File(path) if !path.exists()) {
        return Err(Error::usage(format!("there is no index at the path {location}"))
            .with_hint("a URL starts with https://"));
    }
    let url = location.identity();
    let path = config_path()?;
    files::create_private_folder(files::folder_of(&path))?;
    let _lock = files::lock(&path.with_extension("lock"))?;
    let mut config = json!({});
    if path.exists() {
        config = encoding::json(&files::read(&path, limits::CONFIG)?)
            .map_err(|e| e.about(path.display()))?;
    }
    let mut list = entries(&config).map_err(|error| error.about(path.display()))?.to_vec();
    list.retain(|entry| entry["name"] != name);
    list.push(
        json!({ "name": name, "url": url, "publicKey": key.pem(), "requireKeys": require_keys }),
    );
    crate::document::set(&mut config, &["registries"], list.into());
    files::write(&path, format!("{config:#}\n").as_bytes(), Keep::Durable)?;
    Ok(path)
}
