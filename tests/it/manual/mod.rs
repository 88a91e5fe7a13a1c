//! The docs say what the product does.

mod guides;
mod references;

use std::path::{Path, PathBuf};

/// Every file with an extension in and below a folder.
fn files_in(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().map(|it| it.unwrap().path());
    let found = |path: PathBuf| match path.extension() {
        Some(own) if own == extension => vec![path],
        _ => files_in(&path, extension),
    };
    entries.flat_map(found).collect()
}

/// The first line and the rest of each fenced block.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'))
}
