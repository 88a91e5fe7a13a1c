//! The output folder, and the manifest that says which of its files are the gallery's.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde_json::{Value, json};

use super::{Site, verifier};
use crate::bytes::sha256_hex;
use crate::diagnostic::Code;
use crate::system::outputs::with_bare_line_feeds;
use crate::system::{encoding, files};
use crate::{Did, Error, Result, limits};

const MANIFEST: &str = ".openagent-gallery.json";
/// Everything that a gallery writes, but for a verifier, is one of these, or lies inside one.
const ROOTS: [&str; 5] = ["index.html", "map.html", "assets", "agents", "proofs"];

/// The extensions of pictures, films and decks.
const SIZED: [&str; 6] = ["png", "jpg", "webp", "gif", "mp4", "pdf"];

/// By path, the digests that a copied file may have: two, while a build replaces it.
type Digests = BTreeMap<String, BTreeSet<String>>;

/// A folder that one build has to itself.
pub(crate) struct SiteFolder {
    root: PathBuf,
    /// What earlier builds wrote, or were about to when they were stopped.
    earlier: BTreeSet<String>,
    planned: BTreeSet<String>,
    /// A verifier's files can have any name, so one is removed only if it is what was copied.
    earlier_copies: Digests,
    copies: Digests,
    _lock: Option<File>,
}

impl SiteFolder {
    /// Checks that a gallery may be written here, and writes nothing.
    pub(crate) fn check(root: &Path, site: &Site, inputs: &[&Path]) -> Result<()> {
        let refuse =
            |message: String| Err(Error::usage(message).with_hint("choose a new or empty folder"));
        if root.exists() && !root.is_dir() {
            return refuse(format!("the output {} is not a folder", root.display()));
        }
        let copied = site.verifier_files().next().map(|_| &verifier::FOLDER);
        let taken: Vec<_> = ROOTS
            .iter()
            .chain(copied)
            .filter_map(|name| root.join(name).canonicalize().ok())
            .collect();
        if let Some(path) = taken.first().filter(|_| !root.join(MANIFEST).exists()) {
            return refuse(format!("{} exists, and no gallery wrote it", path.display()));
        }
        let is_inside = |input: &&&Path| {
            input.canonicalize().is_ok_and(|input| taken.iter().any(|ours| input.starts_with(ours)))
        };
        match inputs.iter().find(is_inside) {
            Some(input) => refuse(format!("the input {} is inside the gallery", input.display())),
            None => Ok(()),
        }
    }

    /// The files that the last build left and that are no longer `planned`, and those that someone
    /// has changed or removed since. It writes nothing.
    pub(crate) fn survey(
        root: &Path,
        planned: &BTreeSet<String>,
    ) -> Result<Vec<(String, &'static str)>> {
        let manifest = files::join_without_links(root, MANIFEST)?;
        if !manifest.exists() {
            return Ok(Vec::new());
        }
        let listed: BTreeMap<String, Value> =
            encoding::json(&files::read(&manifest, limits::MANIFEST)?)
                .map_err(|it| it.about(manifest.display()))?;
        let fault = |(path, noted): (String, Value)| {
            let why = if !planned.contains(&path) && path != "map.html" {
                "it belongs to no agent of the team"
            } else if Some(noted.as_str().unwrap_or("unfinished"))
                != fingerprint(&root.join(&path)).as_deref()
            {
                "it is not as the last build left it"
            } else {
                return None;
            };
            Some((path, why))
        };
        let folders = files::list(&root.join("agents")).into_iter().flatten();
        let cards =
            folders.filter_map(|it| Some(format!("agents/{}/card.png", it.file_name()?.to_str()?)));
        let is_stray = |card: &String| {
            !listed.contains_key(card) && !planned.contains(card) && root.join(card).exists()
        };
        let strays: Vec<_> = cards
            .filter(is_stray)
            .map(|card| (card, "it belongs to no agent, and no sync wrote it; delete it"))
            .collect();
        let ours: Vec<_> = listed.into_iter().filter(|(path, _)| is_gallery_file(path)).collect();
        Ok(ours.into_par_iter().filter_map(fault).chain(strays).collect())
    }

    /// Waits for any other build, then lists every planned file in the manifest before one is
    /// written. However this build ends, the next one knows all that it has to remove.
    pub(crate) fn claim(
        root: &Path,
        site: &Site,
        planned: BTreeSet<String>,
        force: bool,
    ) -> Result<Self> {
        files::create_folder(root)?;
        let lock = files::lock_folder(root);
        let manifest = files::join_without_links(root, MANIFEST)?;
        let listed = match manifest.exists() {
            true => files::read(&manifest, limits::MANIFEST).and_then(|it| encoding::json(&it)),
            false => Ok(BTreeMap::<String, Value>::new()),
        };
        if !force {
            refuse_edits(root, &listed)?;
        }
        let digests = |(path, value): (&String, &Value)| {
            Some((path.clone(), serde_json::from_value(value.clone()).ok()?))
        };
        let earlier_copies = listed.iter().flatten().filter_map(digests).collect();
        let copies = site.verifier_files();
        let copies =
            copies.map(|(path, bytes)| (path.clone(), [sha256_hex(bytes)].into())).collect();
        // Forced past a damaged manifest, it takes whatever has a planned name for its own.
        let earlier =
            listed.map_or_else(|_| planned.clone(), |listed| listed.into_keys().collect());
        let mut folder = Self {
            root: root.to_owned(),
            earlier,
            planned: BTreeSet::new(),
            earlier_copies,
            copies,
            _lock: lock,
        };
        folder.plan(planned)?;
        Ok(folder)
    }

    pub(super) fn plan(&mut self, paths: impl IntoIterator<Item = String>) -> Result<()> {
        for path in paths {
            let file = files::join_without_links(&self.root, &path)?;
            if !self.earlier.contains(&path) && file.exists() {
                return Err(Error::usage(format!(
                    "{} exists, and no gallery wrote it",
                    file.display()
                ))
                .with_hint("move it away"));
            }
            self.planned.insert(path);
        }
        self.save(self.earlier.union(&self.planned), |_| None)
    }

    /// Takes back a file that turned out not to be needed, so that an earlier one is removed.
    pub(super) fn unplan(&mut self, path: &str) {
        self.planned.remove(path);
    }

    /// Where a planned file goes, with its folder made.
    pub(crate) fn file(&self, path: &str) -> Result<PathBuf> {
        debug_assert!(self.planned.contains(path), "{path} was not planned");
        let file = self.root.join(path);
        files::create_folder(files::folder_of(&file))?;
        Ok(file)
    }

    pub(crate) fn write(&self, path: &str, bytes: &[u8]) -> Result<()> {
        files::refresh(&self.file(path)?, bytes).map(drop)
    }

    /// Removes what earlier builds wrote and this one did not, and saves the manifest.
    pub(crate) fn finish(mut self) -> Result<()> {
        // The manifest may have come with a repository, so it is trusted only for a gallery's names.
        for path in self.earlier.difference(&self.planned).filter(|path| is_gallery_file(path)) {
            let Ok(file) = files::join_without_links(&self.root, path) else { continue };
            if file.is_file() {
                files::remove(&file)?;
            }
            remove_empty_folders(&file, path);
        }
        for (path, digests) in std::mem::take(&mut self.earlier_copies) {
            if !self.planned.contains(&path) {
                self.remove_copy(&path, &digests)?;
            }
        }
        self.save(self.planned.iter(), |path| fingerprint(&self.root.join(path)))
    }

    fn remove_copy(&self, path: &str, digests: &BTreeSet<String>) -> Result<()> {
        let is_copy = path.split_once('/').is_some_and(|(folder, rest)| {
            folder == verifier::FOLDER && verifier::is_site_path(rest)
        });
        let Some(file) = files::join_without_links(&self.root, path).ok().filter(|_| is_copy)
        else {
            return Ok(());
        };
        if files::read(&file, limits::VERIFIER)
            .is_ok_and(|bytes| digests.contains(&sha256_hex(bytes)))
        {
            files::remove(&file)?;
        }
        remove_empty_folders(&file, path);
        Ok(())
    }

    /// Each path's value is a copy's digests, or what `fingerprint` gives. While a build runs that
    /// is null, since the file may be the old one or the new.
    fn save<'a>(
        &self,
        paths: impl Iterator<Item = &'a String>,
        fingerprint: impl Fn(&str) -> Option<String>,
    ) -> Result<()> {
        let digests = |path: &String| {
            let known = [&self.earlier_copies, &self.copies].map(|copies| copies.get(path));
            Some(known.into_iter().flatten().flatten().collect::<BTreeSet<_>>())
                .filter(|digests| !digests.is_empty())
        };
        let value =
            |path: &String| digests(path).map_or_else(|| json!(fingerprint(path)), |it| json!(it));
        let manifest: BTreeMap<_, _> = paths.map(|path| (path, value(path))).collect();
        let text = format!("{}\n", json!(manifest));
        files::refresh(&self.root.join(MANIFEST), text.as_bytes()).map(drop)
    }
}

/// Removes the folders above a file that are empty, up to the site's own. `path` is the file's path
/// within the site.
fn remove_empty_folders(file: &Path, path: &str) {
    for folder in file.ancestors().skip(1).take(path.matches('/').count()) {
        let _ = std::fs::remove_dir(folder);
    }
}

/// What a finished build notes of a file, to tell later whether someone has changed it. A picture
/// goes by its length, since reading them all would take longer than the rest of a rebuild.
fn fingerprint(file: &Path) -> Option<String> {
    if file.extension().is_some_and(|end| SIZED.iter().any(|it| end == *it)) {
        return Some(format!("{} bytes", file.metadata().ok()?.len()));
    }
    Some(sha256_hex(with_bare_line_feeds(&files::read(file, limits::MANIFEST).ok()?)))
}

/// Refuses to go on if a file is not as the last build left it, or if the manifest cannot tell.
fn refuse_edits(root: &Path, listed: &Result<BTreeMap<String, Value>>) -> Result<()> {
    let refusal = |message: String, hint: &str| {
        Error::usage(message).with_code(Code::WouldOverwrite).with_hint(hint)
    };
    let listed = listed.as_ref().map_err(|cause| {
        let message = format!("{} is damaged: {}", root.join(MANIFEST).display(), cause.message());
        refusal(message, "restore it, since it says which files the gallery wrote")
    })?;
    let is_edited = |(path, noted): &(&String, &Value)| {
        let now = || fingerprint(&root.join(path));
        is_gallery_file(path) && noted.is_string() && now().is_some_and(|now| **noted != now)
    };
    listed.iter().find(is_edited).map_or(Ok(()), |(path, _)| {
        let message =
            format!("{} was changed since the gallery wrote it", root.join(path).display());
        Err(refusal(message, "move it away"))
    })
}

fn is_gallery_file(path: &str) -> bool {
    let is_slug = |name: &str| crate::persona::schema::is_id(&name.replace('_', "-"));
    let is_proof = |name: &str| {
        name.strip_suffix(".json").is_some_and(|key| {
            Did::parse(&format!("did:key:{key}")).is_ok_and(|did| did.multibase() == key)
        })
    };
    match path.split('/').collect::<Vec<_>>()[..] {
        ["index.html" | "map.html" | "openagent.json"] | [".well-known", "openagent.json"] => true,
        ["og.jpg"] => true,
        [name] => name.strip_prefix("poster.").is_some_and(|end| SIZED.contains(&end)),
        _ if path == super::POSTERS_RECORD => true,
        ["assets", _] => super::pages::ASSETS.iter().any(|(asset, _)| *asset == path),
        ["proofs", name] => is_proof(name),
        ["agents", slug, "proofs", name] => is_slug(slug) && is_proof(name),
        ["agents", slug, name] if is_slug(slug) => {
            [
                "index.html",
                "card.png",
                super::THUMBNAIL,
                "og.jpg",
                // An earlier release wrote this, and a rebuild removes it.
                "tilts.jpg",
                super::RECEIPTS,
                super::CLIP,
                super::ANIMATION,
            ]
            .contains(&name)
                || name
                    .strip_prefix(slug)
                    .is_some_and(|end| [".agent.yaml", ".agent.json"].contains(&end))
        }
        _ => false,
    }
}
