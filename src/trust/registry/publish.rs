//! A registry as a folder that any static host can serve.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::index::Index;
use super::{pack, source};
use crate::identity::keystore::{StoredKey, file_stem};
use crate::persona::face::{Face, Reference};
use crate::system::files::{self, Keep};
use crate::system::{clock, encoding};
use crate::trust::provenance;
use crate::{Did, Error, Persona, Result, limits};

/// An index being edited. Fields that we do not know are kept.
#[derive(Serialize, Deserialize)]
struct Draft {
    #[serde(flatten)]
    other: Map<String, Value>,
    #[serde(default)]
    slugs: Vec<String>,
    #[serde(default)]
    members: Map<String, Value>,
    #[serde(default)]
    packs: Vec<Value>,
}

pub(crate) struct Folder {
    root: PathBuf,
    draft: Draft,
    has_additions: bool,
    /// Keeps two edits from losing one another's members; not every platform can lock a folder.
    _lock: Option<fs::File>,
}

impl Folder {
    pub(crate) fn create(root: &Path, name: &str, expires: Option<&str>) -> Result<()> {
        source::check_name(name)?;
        if root.join("index.json").exists() {
            return Err(Error::usage(format!("{} already holds a registry", root.display())));
        }
        let other = [("registryFormat", json!(1)), ("name", json!(name)), ("version", json!(0))];
        let other = other.into_iter().map(|(key, value)| (key.to_owned(), value)).collect();
        let draft = Draft { other, slugs: Vec::new(), members: Map::new(), packs: Vec::new() };
        let mut folder = Self { root: root.to_owned(), draft, has_additions: false, _lock: None };
        folder.set_expiry(expires)?;
        files::create_folder(root)?;
        folder.save()
    }

    pub(crate) fn open(root: &Path) -> Result<Self> {
        // Opening a pipe would block.
        let lock = files::lock_folder(root);
        let path = root.join("index.json");
        let bytes = files::read(&path, limits::INDEX).map_err(|error| {
            error.with_hint("`openagent registry init DIR --name NAME` starts a registry")
        })?;
        let draft = encoding::json(&bytes).map_err(|error| error.about(path.display()))?;
        Ok(Self { root: root.to_owned(), draft, has_additions: false, _lock: lock })
    }

    pub(crate) fn name(&self) -> &str {
        self.draft.other.get("name").and_then(Value::as_str).unwrap_or("NAME")
    }

    /// The key that signed it last.
    pub(crate) fn published_key(&self) -> Option<Did> {
        source::read_public_key(&self.root.join("registry.pub")).ok()
    }

    /// Lists a verified persona, bound to its did, and copies it and its face into the folder.
    pub(crate) fn add(&mut self, persona: &Persona, face: Result<Option<Face>>) -> Result<Did> {
        let provenance = provenance::verify(persona, face.as_ref().ok().and_then(Option::as_ref));
        let (slug, did) = (persona.id(), provenance.require()?.did());
        if self.draft.members.get(slug).is_some_and(|holder| holder != did.as_str()) {
            return Err(Error::rejected(format!("'{slug}' is already bound to another key"))
                .with_hint("`openagent registry remove` it first, if it is to change hands"));
        }
        let pack = vec!["packs".to_owned(), file_stem(slug)];
        if let (Reference::Path(path), Ok(Some(face))) = (Reference::of(persona), face) {
            let inside =
                pack::descend(Vec::new(), path).ok().filter(|inside| *inside != ["persona.yaml"]);
            let inside = inside.ok_or_else(|| {
                Error::rejected(format!("the face '{path}' is not in the persona's own folder"))
                    .with_hint("move it there, correct face.ref and mint again")
            })?;
            self.copy(&[pack.clone(), inside].concat(), &face.bytes)?;
        }
        self.copy(&[pack.clone(), vec!["persona.yaml".to_owned()]].concat(), &persona.to_bytes())?;
        if self.draft.members.contains_key(slug)
            || self.draft.slugs.len() != self.draft.members.len()
        {
            self.unlist(slug);
        }
        self.draft.slugs.push(slug.to_owned());
        self.draft.members.insert(slug.to_owned(), json!(did));
        self.draft.packs.push(json!({ "slug": slug, "path": pack.join("/"), "did": did }));
        self.has_additions = true;
        Ok(did.clone())
    }

    fn copy(&self, path: &[String], bytes: &[u8]) -> Result<()> {
        let path = self.root.join(path.join("/"));
        files::create_folder(files::folder_of(&path))?;
        files::refresh(&path, bytes).map(drop)
    }

    /// Unlists a slug, and deletes the copy that `add` made.
    pub(crate) fn remove(&mut self, slug: &str) -> Result<()> {
        if !self.draft.slugs.iter().any(|listed| listed == slug) {
            return Err(Error::usage(format!("'{slug}' is not in this registry")));
        }
        self.unlist(slug);
        self.save()?;
        let copy = self.root.join("packs").join(file_stem(slug));
        if crate::persona::check::is_id(slug) && copy.is_dir() {
            files::remove_folder(&copy)?;
        }
        Ok(())
    }

    fn unlist(&mut self, slug: &str) {
        self.draft.slugs.retain(|listed| listed != slug);
        self.draft.members.shift_remove(slug);
        self.draft.packs.retain(|pack| pack["slug"] != slug);
    }

    fn set_expiry(&mut self, expires: Option<&str>) -> Result<()> {
        match expires {
            Some("never") => drop(self.draft.other.shift_remove("expires")),
            Some(time) => drop(
                self.draft
                    .other
                    .insert("expires".to_owned(), clock::parse(time)?.to_string().into()),
            ),
            None => {}
        }
        Ok(())
    }

    /// Raises the version and signs. Returns the new version and the number of members.
    pub(crate) fn sign(
        &mut self,
        signer: &StoredKey,
        expires: Option<&str>,
    ) -> Result<(u64, usize)> {
        let real = |path: &Path| path.canonicalize().unwrap_or(path.to_owned());
        if real(&signer.path).starts_with(real(&self.root)) {
            return Err(Error::usage(
                "the private key is inside the folder that will be published",
            )
            .with_hint("move it elsewhere, and replace it if the folder has ever been served"));
        }
        self.set_expiry(expires)?;
        let version =
            self.draft.other.get("version").and_then(Value::as_u64).unwrap_or(0).saturating_add(1);
        self.draft.other.insert("version".to_owned(), version.into());
        self.draft.other.insert("signedAt".to_owned(), clock::stamp()?.into());
        let text = self.text()?;
        let signature = signer.key.sign(&text);
        Index::verify(text.as_bytes(), signature.as_bytes(), &signer.key.did()).map_err(
            |error| {
                Error::usage(format!("readers would refuse this: {}", error.message()))
                    .with_hint("correct index.json, or pass a later --expires")
            },
        )?;
        self.save()?;
        files::write(&self.root.join("index.json.sig"), signature.as_bytes(), Keep::Durable)?;
        files::refresh(
            &self.root.join("registry.pub"),
            format!("{}\n", signer.key.did().pem()).as_bytes(),
        )?;
        Ok((version, self.draft.slugs.len()))
    }

    fn text(&mut self) -> Result<String> {
        self.draft.slugs.sort();
        self.draft.members.sort_keys();
        self.draft.packs.sort_by(|a, b| a["slug"].as_str().cmp(&b["slug"].as_str()));
        let text = format!("{:#}\n", json!(self.draft));
        limits::INDEX.check(text.len())?;
        Ok(text)
    }

    /// With nothing added, the index keeps its exact bytes, and so its signature.
    pub(crate) fn save_additions(&mut self) -> Result<()> {
        if self.has_additions { self.save() } else { Ok(()) }
    }

    fn save(&mut self) -> Result<()> {
        let text = self.text()?;
        files::write(&self.root.join("index.json"), text.as_bytes(), Keep::Durable)
    }
}
