//! Which registries the user trusts: from the home, the environment and the front end.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use super::source::{Kind, Location, Source, check_name};
use crate::diagnostic::Code;
use crate::system::files::{self, Keep};
use crate::system::net::Network;
use crate::system::{Environment, encoding, paths};
use crate::text::{near_matches, shorten};
use crate::{Did, Error, ErrorKind, Result, limits};

const FIELDS: [&str; 6] = ["name", "url", "sigUrl", "publicKey", "publicKeyPath", "requireKeys"];

/// One entry of `registries.json`, whose paths start from `folder`.
fn from_entry(entry: &Value, folder: &Path, environment: &Environment) -> Result<Source> {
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
    let build = || -> Result<Source> {
        refuse_misspelt_safeguard(entry)?;
        let key = match (text("publicKey")?, text("publicKeyPath")?) {
            (Some(key), _) => Did::parse(&key.replace("\\n", "\n"))?,
            (None, Some(path)) => {
                Did::load(&folder.join(paths::expand_tilde(path, environment.user_folder())))?
            }
            (None, None) => return Err(Error::usage("it has no public key")),
        };
        let mut source = Source::new(
            name,
            Kind::Own,
            Location::parse(required("url")?, folder, environment)?,
            key,
        );
        if let Some(signature) = text("sigUrl")? {
            source.signature = Location::parse(signature, folder, environment)?;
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

/// Refuses a misspelling of `requireKeys`. Other unknown keys are ignored, but ignoring this key
/// would silently trust more than the user meant to.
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

/// `name=…,url=…,key=@file|PEM[,sig=…][,requireKeys=true]` as an entry of `registries.json`.
fn entry_from_spec(spec: &str) -> Result<Value> {
    let mut entry = Map::new();
    for part in spec.split(',').filter(|part| !part.trim().is_empty()) {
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

fn from_config(bytes: &[u8], folder: &Path, environment: &Environment) -> Result<Vec<Source>> {
    entries(&encoding::json(bytes)?)?
        .iter()
        .map(|entry| from_entry(entry, folder, environment))
        .collect()
}

fn from_file(path: &Path, environment: &Environment) -> Result<Vec<Source>> {
    from_config(&files::read(path, limits::CONFIG)?, files::folder_of(path), environment)
        .map_err(|e| e.about(path.display()))
}

fn config_path(environment: &Environment) -> Result<PathBuf> {
    Ok(environment.home()?.join("registries.json"))
}

/// The built-in source and the user's own. Tells `network` that the user named their origins, so
/// those origins may be private addresses.
pub fn configured(
    specs: &[String],
    environment: &Environment,
    network: &mut Network,
) -> Result<Vec<Source>> {
    let mut sources = vec![Source::built_in(environment)?];
    for source in own(specs, environment).map_err(|error| error.with_kind(ErrorKind::Usage))? {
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

/// The user's own sources, from the lowest precedence to the highest.
fn own(specs: &[String], environment: &Environment) -> Result<Vec<Source>> {
    let mut sources = Vec::new();
    if let Some(path) = config_path(environment).ok().filter(|path| path.exists()) {
        sources.extend(from_file(&path, environment)?);
    }
    if let Some(setting) = environment.variable("OPENAGENT_REGISTRIES") {
        let listed = if setting.starts_with(['{', '[']) {
            from_config(setting.as_bytes(), Path::new(""), environment)
        } else {
            from_file(&paths::expand_tilde(setting, environment.user_folder()), environment)
        };
        sources.extend(listed.map_err(|error| error.about("OPENAGENT_REGISTRIES"))?);
    }
    for spec in specs {
        let source =
            entry_from_spec(spec).and_then(|entry| from_entry(&entry, Path::new(""), environment));
        let explained = |error: Error| {
            error
                .with_code(Code::RegistrySetting)
                .with_hint("write name=NAME,url=URL,key=@FILE.pub")
        };
        sources.push(source.map_err(explained)?);
    }
    Ok(sources)
}

/// Adds a source to `registries.json`, in place of any of that name, and returns the file's path.
pub fn trust(
    name: &str,
    url: &str,
    key: &Did,
    require_keys: bool,
    environment: &Environment,
) -> Result<PathBuf> {
    check_name(name)?;
    let location = Location::parse(url, Path::new(""), environment)?;
    if matches!(&location, Location::File(path) if !path.exists()) {
        return Err(Error::usage(format!("there is no index at the path {location}"))
            .with_hint("a URL starts with https://"));
    }
    let url = location.identity();
    let path = config_path(environment)?;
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
    let text = format!("{config:#}\n");
    limits::CONFIG.check(text.len()).map_err(|error| error.about(path.display()))?;
    files::write(&path, text.as_bytes(), Keep::Durable)?;
    Ok(path)
}
