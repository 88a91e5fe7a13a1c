//! What a persona's file is called.

use std::path::Path;

use crate::identity::keystore::file_stem;

const ENDINGS: [&str; 3] = [".persona.yaml", ".persona.yml", ".persona.json"];

/// The name for a new file.
pub fn for_id(id: &str) -> String {
    file_stem(id) + ENDINGS[0]
}

/// The lower-case name before `.persona.yaml` or a similar ending; `None` for any other file.
pub fn stem(path: &Path) -> Option<String> {
    let name = path.file_name()?.to_string_lossy().to_lowercase();
    let stem = ENDINGS.iter().find_map(|ending| name.strip_suffix(ending));
    stem.or((name == "persona.yaml").then_some("")).map(str::to_owned)
}

/// Whether a new file of this name is written as JSON, and not as YAML.
pub fn is_json(path: &Path) -> bool {
    path.extension().is_some_and(|end| end.eq_ignore_ascii_case("json"))
}

/// The path of a persona's file once its id is `id`. The file keeps its folder and its format.
pub fn with_stem(path: &Path, id: &str) -> std::path::PathBuf {
    let renamed = path.with_file_name(for_id(id));
    if is_json(path) { renamed.with_extension("json") } else { renamed }
}
