//! No files import each other in a cycle. The compiler checks that between crates, and this checks
//! it inside each. A file may use the `mod.rs` above it, which holds what its folder shares.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::support::repository;

/// A module's path from its crate's root.
type Module = Vec<String>;
type Imports = BTreeMap<Module, BTreeSet<Module>>;

/// The paths in a `use` tree, such as `a::b` and `a::c` for `a::{b, c}`.
fn paths_in(tree: &str) -> Vec<String> {
    let (mut paths, mut prefixes, mut path) = (Vec::new(), vec![String::new()], String::new());
    for c in tree.chars().chain([',']) {
        match c {
            '{' => prefixes.push(path.clone()),
            ',' | '}' => {
                paths.push(path);
                if c == '}' {
                    prefixes.pop();
                }
                path = prefixes.last().cloned().unwrap_or_default();
            }
            _ if c.is_whitespace() => {}
            _ => path.push(c),
        }
    }
    paths
}

/// Each path that a file names, outside its comments and its unit tests.
fn paths_named(text: &str) -> Vec<String> {
    let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let code: Vec<_> = code.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let code = code.join("\n");
    let after = |word| code.split(word).skip(1).map(|rest| rest.split(';').next().unwrap());
    let inline = code.split(|c: char| !c.is_alphanumeric() && c != '_' && c != ':');
    let children = after("mod ").map(|name| format!("self::{name}"));
    after("use ").flat_map(paths_in).chain(inline.map(str::to_owned)).chain(children).collect()
}

fn imports(sources: &BTreeMap<Module, String>) -> Imports {
    let target = |from: &Module, path: &str| {
        let mut at = from.clone();
        ["crate::", "super::", "self::"].iter().find(|start| path.starts_with(**start))?;
        for part in path.split("::") {
            let below = [&at[..], &[part.to_owned()]].concat();
            match part {
                "crate" => at.clear(),
                "super" => _ = at.pop(),
                "self" => {}
                _ if sources.contains_key(&below) => at = below,
                _ => break,
            }
        }
        (!from.starts_with(&at)).then_some(at)
    };
    let of = |(module, text): (&Module, &String)| {
        (module.clone(), paths_named(text).iter().filter_map(|path| target(module, path)).collect())
    };
    sources.iter().map(of).collect()
}

/// What is left once every module that imports none of the rest is taken away.
fn cycles(mut left: Imports) -> Imports {
    loop {
        let names: BTreeSet<Module> = left.keys().cloned().collect();
        left.retain(|_, imported| {
            imported.retain(|other| names.contains(other));
            !imported.is_empty()
        });
        if left.len() == names.len() {
            return left;
        }
    }
}

fn sources(root: &Path) -> BTreeMap<Module, String> {
    let files = ignore::Walk::new(root).map(|entry| entry.unwrap().into_path());
    let source = |file: std::path::PathBuf| {
        let name = file.strip_prefix(root).unwrap().with_extension("");
        let parts = name.iter().map(|part| part.to_str().unwrap().to_owned());
        let module: Module = parts.filter(|part| part != "mod" && part != "lib").collect();
        let is_test = module.iter().any(|part| ["tests", "fixtures", "sweep"].contains(&&**part));
        (file.is_file() && !is_test).then(|| (module, std::fs::read_to_string(&file).unwrap()))
    };
    files.filter_map(source).collect()
}

#[test]
fn no_files_import_each_other() {
    let crates = std::fs::read_dir(repository("crates")).unwrap().map(|it| it.unwrap().path());
    for root in crates.chain([repository("")]).map(|folder| folder.join("src")) {
        let imports = imports(&sources(&root));
        assert!(imports.values().flatten().count() > 10, "{root:?} was not read");
        assert_eq!(cycles(imports), Imports::new(), "in {root:?}");
    }
}

#[test]
fn a_cycle_is_noticed() {
    let file = |name: &str, text: &str| (vec![name.to_owned()], text.to_owned());
    let files =
        [file("a", "use crate::{X, b::Y};"), file("b", "fn f() { super::a::g() }"), file("c", "")];
    assert_eq!(cycles(imports(&files.into())).len(), 2);
}
