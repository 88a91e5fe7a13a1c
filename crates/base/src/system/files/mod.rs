//! Bounded reads and atomic writes.

mod locked;
mod pending;

use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

pub use self::locked::Locked;
pub use self::pending::{Keep, PendingFile, Sink, remove_stale_secrets};
pub use super::paths::folder_of;
use super::private_keys;
use crate::diagnostic::Code;
use crate::limits::{self, Size};
use crate::{Error, Result};

/// Reads a regular file. Pipes and devices are refused before they can block.
pub fn read(path: &Path, limit: Size) -> Result<Vec<u8>> {
    let (file, size) = open(path)?;
    limit.check(size).map_err(|error| error.about(path.display()))?;
    read_stream(file, size, limit, |cause| Error::file("read", path, cause))
}

/// Reads a regular file of any size, a piece at a time.
pub fn each_piece(path: &Path, mut take: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
    use std::io::BufRead;
    let (file, size) = open(path)?;
    let mut reader = io::BufReader::with_capacity(1 << 17, file.take(size as u64));
    loop {
        let piece = reader.fill_buf().map_err(|cause| Error::file("read", path, cause))?;
        let length @ 1.. = piece.len() else { return Ok(()) };
        take(piece)?;
        reader.consume(length);
    }
}

fn open(path: &Path) -> Result<(File, usize)> {
    let failed = |cause: io::Error| Error::file("read", path, cause);
    let metadata = fs::metadata(path).map_err(failed)?;
    if !metadata.is_file() {
        let kind = if metadata.is_dir() { "a folder" } else { "a pipe or device" };
        return Err(Error::io(format!("{} is {kind}, not a regular file", path.display())));
    }
    let size = usize::try_from(metadata.len()).unwrap_or(usize::MAX);
    Ok((File::open(path).map_err(failed)?, size))
}

/// Reads a stream to its end, stopping as soon as it passes the limit.
pub fn read_stream(
    stream: impl Read,
    expected_size: usize,
    limit: Size,
    failed: impl FnOnce(io::Error) -> Error,
) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(expected_size.min(limit.bytes));
    stream.take(limit.bytes as u64 + 1).read_to_end(&mut bytes).map_err(failed)?;
    limit.check(bytes.len())?;
    Ok(bytes)
}

/// The first bytes of a regular file; none if it cannot be read.
pub fn start_of(path: &Path, length: u64) -> Vec<u8> {
    part_of(path, 0, length)
}

/// Like [`start_of`], but reads from the byte offset `start`.
pub fn part_of(path: &Path, start: u64, length: u64) -> Vec<u8> {
    let mut part = Vec::new();
    if path.is_file() {
        let _ = File::open(path).and_then(|mut file| {
            file.seek(io::SeekFrom::Start(start))?;
            file.take(length).read_to_end(&mut part)
        });
    }
    part
}

/// What a folder holds, in no particular order.
pub fn list(folder: &Path) -> Result<impl Iterator<Item = PathBuf> + use<>> {
    let entries = fs::read_dir(folder).map_err(|cause| Error::file("list", folder, cause))?;
    Ok(entries.flatten().map(|entry| entry.path()))
}

/// The file's size and modification time as text, for noticing that the file has changed.
pub fn stamp(file: &Path) -> String {
    let describe = |found: fs::Metadata| {
        let age = found.modified().ok()?.duration_since(std::time::UNIX_EPOCH).ok()?;
        Some(format!("{}@{}", found.len(), age.as_nanos()))
    };
    file.metadata().ok().and_then(describe).unwrap_or_else(|| "missing".to_owned())
}

pub(crate) fn remove_alone(file: &Path) -> Result<()> {
    fs::remove_file(file).map_err(|cause| Error::file("remove", file, cause))
}

/// Removes a file, and its folder if that leaves it empty.
pub fn remove(file: &Path) -> Result<()> {
    remove_alone(file)?;
    let _ = fs::remove_dir(folder_of(file));
    Ok(())
}

/// Like [`lock`], on a folder itself; `None` where the file system cannot lock one.
pub fn lock_folder(path: &Path) -> Option<File> {
    let folder = path.canonicalize().ok().filter(|folder| folder.is_dir())?;
    if cfg!(windows) {
        // Windows can lock only files. A lock file inside the folder would be published with the
        // folder, so it goes in the temporary folder.
        let name = hex::encode(Sha256::digest(folder.as_os_str().as_encoded_bytes()));
        return lock(&std::env::temp_dir().join(format!("openagent-{name}.lock"))).ok();
    }
    File::open(folder).ok().filter(|folder| folder.lock().is_ok())
}

pub fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).map_err(|cause| Error::file("create the folder", path, cause))
}

/// Creates a folder that only its owner can enter.
pub fn create_private_folder(path: &Path) -> Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path).map_err(|e| Error::file("create the folder", path, e))
}

/// Waits for a lock between processes, held until the returned file is dropped.
pub fn lock(path: &Path) -> Result<File> {
    let file = File::options().create(true).append(true).read(true).open(path);
    file.and_then(|file| file.lock().map(|()| file)).map_err(|e| Error::file("lock", path, e))
}

/// Whether two paths lead to one existing file.
pub fn same_file(a: &Path, b: &Path) -> bool {
    matches!((a.canonicalize(), b.canonicalize()), (Ok(a), Ok(b)) if a == b)
}

/// Joins `relative` to `root`, and refuses a path that leaves `root` through `..` or a link.
pub fn confined(root: &Path, relative: &str) -> Result<PathBuf> {
    let resolve = |path: &Path| path.canonicalize().map_err(|e| Error::file("read", path, e));
    let outside = || Error::rejected(format!("'{relative}' leads out of {}", root.display()));
    if Path::new(relative).has_root() {
        return Err(outside());
    }
    let path = resolve(&root.join(relative))?;
    if path.starts_with(resolve(root)?) { Ok(path) } else { Err(outside()) }
}

/// Joins `relative` to `root`, and refuses any link on the way. Use this for an output whose name
/// the user did not choose: a stranger's folder may contain a link that leads anywhere.
pub fn join_without_links(root: &Path, relative: impl AsRef<Path>) -> Result<PathBuf> {
    let mut path = root.to_owned();
    for part in relative.as_ref() {
        path.push(part);
        if path.is_symlink() {
            return Err(Error::usage(format!(
                "{} is a link, and is not written through",
                path.display()
            ))
            .with_hint("remove it, or choose another output"));
        }
    }
    Ok(path)
}

/// Refuses to replace a file unless it is empty or `is_ours` accepts its bytes. `what` names the
/// expected content in the error, such as "a public key".
pub fn check_replaceable(
    path: &Path,
    limit: Size,
    what: &str,
    is_ours: impl FnOnce(&[u8]) -> bool,
) -> Result<()> {
    if !path.is_file() || read(path, limit).is_ok_and(|bytes| bytes.is_empty() || is_ours(&bytes)) {
        return Ok(());
    }
    Err(Error::usage(format!("{} already exists, and is not {what}", path.display()))
        .with_code(Code::WouldOverwrite)
        .with_hint("choose another name"))
}

pub const NO_INPUTS: &[&Path] = &[];

/// Refuses an output that would land on a private key or on one of `inputs`.
pub fn check_output(path: &Path, inputs: &[impl AsRef<Path>]) -> Result<()> {
    let refuse = |what: &str| {
        let message = format!("the output {} {what}", path.display());
        Err(Error::usage(message).with_hint("choose another name"))
    };
    if path.is_dir() {
        refuse("is a folder")
    } else if !folder_of(path).is_dir() {
        refuse("is in a folder that does not exist")
            .map_err(|it: Error| it.with_hint("create that folder first"))
    } else if inputs.iter().any(|input| same_file(path, input.as_ref())) {
        refuse("is also an input")
    } else if read(path, limits::KEY).is_ok_and(|bytes| private_keys::is_key_file(&bytes)) {
        refuse("holds a private key")
    } else if private_keys::is_age_file(&start_of(path, 64)) {
        refuse("is encrypted, and may hold private keys")
    } else {
        Ok(())
    }
}

/// Writes a whole file or nothing. An existing file keeps its mode, and a link stays a link.
pub fn write(path: &Path, bytes: &[u8], keep: Keep) -> Result<()> {
    if keep != Keep::Secret && fs::metadata(path).is_ok_and(|old| !old.is_file()) {
        // Renaming onto a device or pipe would replace it.
        return fs::write(path, bytes).map_err(|cause| Error::file("write", path, cause));
    }
    let mut pending = PendingFile::new(path, keep)?;
    pending.add(bytes)?;
    pending.commit()
}

/// The SHA-256 of a regular file, if it has this length. It is never all in memory.
pub fn sha256(path: &Path, length: usize) -> Option<String> {
    fs::metadata(path).ok().filter(|file| file.len() == length as u64)?;
    let mut hasher = Sha256::new();
    each_piece(path, |piece| {
        hasher.update(piece);
        Ok(())
    })
    .ok()?;
    Some(hex::encode(hasher.finalize()))
}

/// Whether the file holds exactly these bytes.
pub fn holds(path: &Path, bytes: &[u8]) -> bool {
    fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() == bytes.len() as u64)
        && fs::read(path).is_ok_and(|current| current == bytes)
}

/// Writes a derived file unless it is already right, and says whether it wrote.
pub fn refresh(path: &Path, bytes: &[u8]) -> Result<bool> {
    if holds(path, bytes) { Ok(false) } else { write(path, bytes, Keep::Derived).map(|()| true) }
}

/// Replaces a file that was read as `old`, unless something else has changed it since.
pub fn replace(path: &Path, old: &[u8], new: &[u8]) -> Result<()> {
    Locked::new(path).put(Some(old), new)
}

/// Writes a file that was found absent, unless another run has made it since.
pub fn create(path: &Path, bytes: &[u8], keep: Keep) -> Result<()> {
    Locked::new(path).put_as(None, bytes, keep)
}

/// Refuses a read-only file. A rename would replace the file whatever its permissions say.
fn refuse_read_only(path: &Path) -> Result<()> {
    if fs::metadata(path).is_ok_and(|file| file.permissions().readonly()) {
        return Err(Error::io(format!("{} is read-only", path.display()))
            .with_hint("check the permissions of the file, if it is to change"));
    }
    Ok(())
}

/// Appends to a file's name: `a.json` and `.sig` give `a.json.sig`.
pub fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}
