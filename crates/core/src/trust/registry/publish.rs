//! A registry as a folder that any static host can serve.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::index::Index;
use super::{pack, revocations, source};
use crate::diagnostic::Code;
use crate::identity::keystore::{StoredKey, file_stem};
use crate::persona::face::{self, FaceFile, Reference};
use crate::system::clock::{self, Clock};
use crate::system::files::{self, Keep};
use crate::system::{encoding, paths};
use crate::trust::provenance;
use crate::{Did, Error, ErrorKind, Persona, Result, limits};

/// Signatures and pins cover exact bytes, which git must not convert.
const GIT_ATTRIBUTES: &str = "index.json -text\nindex.json.sig -text\npacks/** -text\n";

/// An index being edited. Fields that we do not know are kept.
#[derive(Default, Serialize, Deserialize)]
struct EditedIndex {
    #[serde(flatten)]
    other: Map<String, Value>,
    #[serde(default)]
    slugs: Vec<String>,
    #[serde(default)]
    members: Map<String, Value>,
    #[serde(default)]
    packs: Vec<Value>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    revoked: Vec<Value>,
}

/// What a registry says of a member.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Listing {
    /// The member is in `slugs`.
    Mythical,
    /// The member is left out of `slugs`, so no reader of any release treats it as Mythical.
    ListOnly,
}

pub struct RegistryFolder {
    root: PathBuf,
    index: EditedIndex,
    has_additions: bool,
    /// Stops two concurrent edits from losing each other's members. `None` on a platform that
    /// cannot lock a folder.
    _lock: Option<fs::File>,
}

impl RegistryFolder {
    pub fn create(root: &Path, name: &str, expires: Option<&str>) -> Result<()> {
        source::check_name(name)?;
        if root.join("index.json").exists() {
            return Err(Error::usage(format!("{} already holds a registry", root.display())));
        }
        let other = [("registryFormat", json!(1)), ("name", json!(name)), ("version", json!(0))];
        let other = other.into_iter().map(|(key, value)| (key.to_owned(), value)).collect();
        let index = EditedIndex { other, ..EditedIndex::default() };
        let mut folder = Self { root: root.to_owned(), index, has_additions: false, _lock: None };
        folder.set_expiry(expires)?;
        files::create_folder(root)?;
        folder.keep_line_ends()?;
        folder.save()
    }

    fn keep_line_ends(&self) -> Result<()> {
        let path = self.file(".gitattributes")?;
        let mut text = if path.exists() { files::read(&path, limits::CONFIG)? } else { Vec::new() };
        if !text.is_empty() && !text.ends_with(b"\n") {
            text.push(b'\n');
        }
        text.extend(GIT_ATTRIBUTES.bytes());
        files::write(&path, &text, Keep::Durable)
    }

    fn file(&self, relative: impl AsRef<Path>) -> Result<PathBuf> {
        files::join_without_links(&self.root, relative)
    }

    pub fn open(root: &Path) -> Result<Self> {
        // `lock_folder` opens nothing but a folder: if `root` were a pipe, opening it would block.
        let lock = files::lock_folder(root);
        let path = files::join_without_links(root, "index.json")?;
        let bytes = files::read(&path, limits::INDEX).map_err(|error| match error.cause() {
            Code::TooLarge => error,
            _ => error.with_code(Code::NoRegistry).with_hint("start a registry there first"),
        })?;
        let index = encoding::json(&bytes).map_err(|error| error.about(path.display()))?;
        Ok(Self { root: root.to_owned(), index, has_additions: false, _lock: lock })
    }

    pub fn name(&self) -> &str {
        self.index.other.get("name").and_then(Value::as_str).unwrap_or("NAME")
    }

    /// The public key in `registry.pub`, which is the key that last signed the index.
    pub fn published_key(&self) -> Option<Did> {
        Did::load(&self.root.join("registry.pub")).ok()
    }

    pub fn listing(&self, slug: &str) -> Option<Listing> {
        if self.index.slugs.iter().any(|listed| listed == slug) {
            Some(Listing::Mythical)
        } else {
            self.index.members.contains_key(slug).then_some(Listing::ListOnly)
        }
    }

    fn has_revoked(&self, did: &Did) -> bool {
        self.index.revoked.iter().any(|entry| entry["did"] == did.as_str())
    }

    /// Lists a verified persona, bound to its did, and copies it and its face into the folder.
    /// Also returns why the face was not copied, if it was missing.
    pub fn add(
        &mut self,
        persona: &Persona,
        face: Result<Option<FaceFile>>,
        listing: Listing,
    ) -> Result<(Did, Option<Error>)> {
        let provenance = provenance::verify(persona, face::found(&face));
        let (slug, did) = (persona.id(), provenance.require()?.did());
        if self.has_revoked(did) {
            return Err(revocations::revoked(did, self.name()));
        }
        if self.index.members.get(slug).is_some_and(|holder| holder != did.as_str()) {
            return Err(Error::rejected(format!("'{slug}' is already bound to another key"))
                .with_code(Code::SlugTaken)
                .with_hint("remove it first, if it is to change hands"));
        }
        let pack = format!("packs/{}", file_stem(slug));
        let copy = self.file(format!("{pack}/persona.yaml"))?;
        let is_earlier_copy = |bytes: &[u8]| {
            let signer =
                |old| provenance::verify(&old, None).verified().map(|proof| proof.did().clone());
            self.index.members.contains_key(slug)
                || Persona::parse(bytes).ok().and_then(signer).as_ref() == Some(did)
        };
        files::check_replaceable(&copy, limits::PERSONA, "this member's", is_earlier_copy)
            .map_err(|error| error.with_code(Code::Usage).with_hint("move that file away"))?;
        let not_copied = match (Reference::of(persona), face) {
            (Reference::Path(path), Ok(Some(face))) => self.copy_face(&pack, path, &face)?,
            (_, Err(refusal)) if refusal.cause() == Code::FileOutsideFolder => {
                return Err(refusal.with_kind(ErrorKind::Rejected));
            }
            (_, face) => face.err(),
        };
        write_copy(&copy, &persona.to_bytes())?;
        if self.listing(slug).is_some() || self.index.packs.len() != self.index.members.len() {
            self.unlist(slug);
        }
        self.index.slugs.extend((listing == Listing::Mythical).then(|| slug.to_owned()));
        self.index.members.insert(slug.to_owned(), json!(did));
        self.index.packs.push(json!({ "slug": slug, "path": pack, "did": did }));
        self.has_additions = true;
        Ok((did.clone(), not_copied))
    }

    /// Copies the face into the pack. `Ok(Some(error))` says why the picture was left out.
    fn copy_face(&self, pack: &str, path: &str, face: &FaceFile) -> Result<Option<Error>> {
        face.require_picture().map_err(|cause| cause.with_kind(ErrorKind::Rejected))?;
        let inside = pack::descend(Vec::new(), path).map_err(|_| {
            Error::rejected(format!("the face '{path}' is not in the persona's own folder"))
                .with_hint("move it there, correct face.ref and mint again")
        })?;
        if !is_served_as_picture(&inside) {
            let cause =
                Error::rejected(format!("a host would not serve '{path}' as a plain picture"));
            return Ok(Some(
                cause.with_hint("use a PNG or JPEG that is named as one, and mint again"),
            ));
        }
        write_copy(&self.file(format!("{pack}/{}", inside.join("/")))?, &face.bytes).map(|()| None)
    }

    /// Unlists a slug, and deletes the pictures and the persona that `add` copied.
    pub fn remove(&mut self, slug: &str) -> Result<()> {
        if self.listing(slug).is_none() {
            return Err(Error::usage(format!("'{slug}' is not in this registry")));
        }
        self.remove_all(&[slug.to_owned()])
    }

    /// Lists a key as revoked, and removes the members that are bound to it, since a reader that
    /// knows nothing of revocation would still take them as Mythical. Returns their slugs.
    pub fn revoke(&mut self, did: &Did, clock: &Clock) -> Result<Vec<String>> {
        let members = self.index.members.iter().map(|(slug, did)| (Some(slug.as_str()), did));
        let packs = self.index.packs.iter().map(|pack| (pack["slug"].as_str(), &pack["did"]));
        let bound = members.chain(packs).filter(|(_, holder)| **holder == did.as_str());
        let slugs: BTreeSet<&str> = bound.filter_map(|(slug, _)| slug).collect();
        let slugs: Vec<String> = slugs.into_iter().map(str::to_owned).collect();
        if !self.has_revoked(did) {
            if self.index.revoked.len() >= limits::REVOCATIONS {
                let most = limits::REVOCATIONS;
                return Err(Error::usage(format!(
                    "the limit for one index is {most} revoked keys"
                ))
                .with_hint("move its members to a new registry"));
            }
            self.index.revoked.push(json!({ "did": did, "at": clock.stamp()?, "slugs": slugs }));
        } else if slugs.is_empty() {
            return Ok(slugs);
        }
        self.remove_all(&slugs).map(|()| slugs)
    }

    fn remove_all(&mut self, slugs: &[String]) -> Result<()> {
        let ids = slugs.iter().filter(|slug| crate::persona::schema::is_id(slug));
        let packs = ids.map(|id| self.file(format!("packs/{}", file_stem(id))));
        let packs = packs.collect::<Result<Vec<_>>>()?;
        slugs.iter().for_each(|slug| self.unlist(slug));
        self.save()?;
        packs.iter().filter(|pack| pack.is_dir()).try_for_each(|pack| remove_copies(pack))
    }

    fn unlist(&mut self, slug: &str) {
        self.index.slugs.retain(|listed| listed != slug);
        self.index.members.shift_remove(slug);
        self.index.packs.retain(|pack| pack["slug"] != slug);
    }

    fn set_expiry(&mut self, expires: Option<&str>) -> Result<()> {
        match expires {
            Some("never") => drop(self.index.other.shift_remove("expires")),
            Some(time) => drop(
                self.index
                    .other
                    .insert("expires".to_owned(), clock::parse(time)?.to_string().into()),
            ),
            None => {}
        }
        Ok(())
    }

    /// Raises the version and signs. Returns the new version and the number of members.
    pub fn sign(
        &mut self,
        signer: &StoredKey,
        expires: Option<&str>,
        clock: &Clock,
    ) -> Result<(u64, usize)> {
        if signer.path.is_file() && paths::is_inside(&signer.path, &self.root) {
            return Err(Error::usage(
                "the private key is inside the folder that will be published",
            )
            .with_hint("move it elsewhere, and replace it if the folder has ever been served"));
        }
        self.set_expiry(expires)?;
        let version =
            self.index.other.get("version").and_then(Value::as_u64).unwrap_or(0).saturating_add(1);
        self.index.other.insert("version".to_owned(), version.into());
        self.index.other.insert("signedAt".to_owned(), clock.stamp()?.into());
        let text = self.text()?;
        let signature = signer.key.sign(&text);
        Index::verify(text.as_bytes(), signature.as_bytes(), &signer.key.did(), clock).map_err(
            |error| {
                Error::usage(format!("readers would refuse this: {}", error.message()))
                    .with_code(Code::IndexRefused)
                    .with_hint("correct index.json, or let it expire later")
            },
        )?;
        let (signature_file, key_file) = (self.file("index.json.sig")?, self.file("registry.pub")?);
        files::check_replaceable(&key_file, limits::KEY, "a public key", |_| {
            self.published_key().is_some()
        })
        .map_err(|error| error.with_code(Code::Usage).with_hint("move that file away"))?;
        self.save()?;
        files::write(&signature_file, signature.as_bytes(), Keep::Durable)?;
        files::refresh(&key_file, format!("{}\n", signer.key.did().pem()).as_bytes())?;
        let unbound =
            self.index.slugs.iter().filter(|slug| !self.index.members.contains_key(*slug));
        Ok((version, self.index.members.len() + unbound.count()))
    }

    fn text(&mut self) -> Result<String> {
        self.index.slugs.sort();
        self.index.members.sort_keys();
        self.index.packs.sort_by(|a, b| a["slug"].as_str().cmp(&b["slug"].as_str()));
        let text = format!("{:#}\n", json!(self.index));
        limits::INDEX.check(text.len())?;
        Ok(text)
    }

    /// With nothing added, the index keeps its exact bytes, and so its signature.
    pub fn save_additions(&mut self) -> Result<()> {
        if self.has_additions { self.save() } else { Ok(()) }
    }

    fn save(&mut self) -> Result<()> {
        let text = self.text()?;
        files::write(&self.file("index.json")?, text.as_bytes(), Keep::Durable)
    }
}

/// Whether a static host would serve this path as a plain picture. Hosts go by the file's name.
fn is_served_as_picture(path: &[String]) -> bool {
    let extension = path.last().and_then(|name| Path::new(name).extension());
    // A hidden name, such as `.git` or `.htaccess`, means something to other programs.
    extension.is_none_or(face::is_picture_extension)
        && !path.iter().any(|name| name.starts_with('.'))
}

fn write_copy(path: &Path, bytes: &[u8]) -> Result<()> {
    files::create_folder(files::folder_of(path))?;
    files::refresh(path, bytes).map(drop)
}

/// Removes the copied persona and face. Any other file in the pack is the user's own, and stays.
fn remove_copies(pack: &Path) -> Result<()> {
    let copy = pack.join("persona.yaml");
    let face = Persona::load(&copy).ok().and_then(|persona| match Reference::of(&persona) {
        Reference::Path(path) => pack::descend(Vec::new(), path).ok(),
        _ => None,
    });
    let face = face.filter(|inside| is_served_as_picture(inside));
    let face = face.and_then(|inside| files::join_without_links(pack, inside.join("/")).ok());
    for file in face.iter().chain([&copy]).filter(|file| file.is_file() && !file.is_symlink()) {
        files::remove(file)?;
        for folder in file.ancestors().skip(1).take_while(|folder| folder.starts_with(pack)) {
            let _ = fs::remove_dir(folder);
        }
    }
    Ok(())
}
