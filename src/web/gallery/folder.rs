//! The output folder, and the manifest that says which of its files are the gallery's.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};

use crate::system::files;
use crate::{Error, Result, limits};

const MANIFEST: &str = ".openagent-gallery.json";
/// Everything that a gallery writes is one of these, or lies inside one.
const ROOTS: [&str; 4] = ["index.html", "map.html", "assets", "agents"];

/// What a picture was drawn from. Other files have none: they are cheap to make and compare.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Stamp {
    fingerprint: String,
    size: u64,
}

type Manifest = BTreeMap<String, Option<Stamp>>;

pub(crate) struct Folder {
    root: PathBuf,
    before: Manifest,
    written: Mutex<Manifest>,
}

impl Folder {
    /// Checks that a gallery may be written here, and writes nothing.
    pub(crate) fn open(root: &Path, inputs: &[&Path]) -> Result<Self> {
        let refuse = |message: String| {
            Err(Error::usage(message).with_hint("give -o a new or empty folder, such as site"))
        };
        if root.exists() && !root.is_dir() {
            return refuse(format!("the output {} is not a folder", root.display()));
        }
        let manifest = root.join(MANIFEST);
        let taken: Vec<_> =
            ROOTS.iter().filter_map(|name| root.join(name).canonicalize().ok()).collect();
        if let Some(path) = taken.first().filter(|_| !manifest.exists()) {
            return refuse(format!("{} exists, and no gallery wrote it", path.display()));
        }
        let is_inside = |input: &&&Path| {
            input.canonicalize().is_ok_and(|input| taken.iter().any(|ours| input.starts_with(ours)))
        };
        if let Some(input) = inputs.iter().find(is_inside) {
            return refuse(format!("the input {} is inside the gallery", input.display()));
        }
        // A damaged manifest costs one full redraw.
        let before = files::read(&manifest, limits::MANIFEST)
            .and_then(|bytes| crate::system::encoding::json(&bytes))
            .unwrap_or_default();
        Ok(Self { root: root.to_owned(), before, written: Mutex::default() })
    }

    /// Marks the folder as a gallery's, so that an interrupted build can be run again.
    pub(super) fn claim(&self) -> Result<()> {
        files::create_folder(&self.root)?;
        self.save(&self.before)
    }

    pub(super) fn write(&self, path: &str, bytes: &[u8]) -> Result<()> {
        let file = self.root.join(path);
        files::create_folder(files::folder_of(&file))?;
        files::refresh(&file, bytes)?;
        self.record(path, None);
        Ok(())
    }

    /// Calls `draw` only if the file is missing, or was drawn from another fingerprint.
    pub(super) fn write_unless_current(
        &self,
        path: &str,
        fingerprint: String,
        draw: impl FnOnce() -> Result<Vec<u8>>,
    ) -> Result<()> {
        let found = self.root.join(path).metadata().ok();
        let mut stamp = Stamp { fingerprint, size: found.map_or(0, |file| file.len()) };
        if self.before.get(path).and_then(Option::as_ref) != Some(&stamp) {
            let bytes = draw()?;
            self.write(path, &bytes)?;
            stamp.size = bytes.len() as u64;
        }
        self.record(path, Some(stamp));
        Ok(())
    }

    /// Removes what the last build wrote and this one did not, and saves the manifest.
    pub(super) fn finish(self) -> Result<()> {
        let written = self.written.lock().unwrap_or_else(PoisonError::into_inner);
        for path in self.before.keys().filter(|path| !written.contains_key(*path)) {
            // The manifest may have come with a repository, so it is trusted only within the site.
            let is_ours = ROOTS.iter().any(|root| Path::new(path).starts_with(root));
            if is_ours && !path.contains("..") && files::confined(&self.root, path).is_ok() {
                files::remove(&self.root.join(path))?;
            }
        }
        self.save(&written)
    }

    fn record(&self, path: &str, stamp: Option<Stamp>) {
        self.written.lock().unwrap_or_else(PoisonError::into_inner).insert(path.to_owned(), stamp);
    }

    fn save(&self, manifest: &Manifest) -> Result<()> {
        let text = format!("{}\n", serde_json::json!(manifest));
        files::refresh(&self.root.join(MANIFEST), text.as_bytes()).map(drop)
    }
}
