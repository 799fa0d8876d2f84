//! Imports point one way. Cargo sees to that between crates, and this does between the modules of each.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;

/// For each top-level module, those that it uses.
type Imports = BTreeMap<String, BTreeSet<String>>;

#[test]
fn no_modules_import_each_other_in_a_circle() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let sources = children(root).map(|folder| folder.join("src")).filter(|source| source.is_dir());
    let mut found: BTreeMap<_, _> = sources.map(|source| (source.clone(), circles(imports(&source)))).collect();
    assert!(found.len() >= 5, "the crates were not found");
    found.retain(|_, circles| !circles.is_empty());
    assert!(found.is_empty(), "these modules import each other: {found:#?}");
}

#[test]
fn a_circle_is_found_without_its_neighbours() {
    let uses = [("top", "a"), ("a", "b"), ("b", "a"), ("b", "bottom")];
    let mut imports = Imports::new();
    uses.iter().for_each(|(from, to)| _ = imports.entry(from.to_string()).or_default().insert(to.to_string()));
    assert_eq!(circles(imports).into_keys().collect::<Vec<_>>(), ["a", "b"]);
}

#[test]
fn a_name_from_the_root_counts_as_its_module() {
    let homes = homes("mod a;\npub use a::{One, two};\npub use b::Three;");
    assert_eq!(["One", "two", "Three"].map(|name| homes[name].as_str()), ["a", "a", "b"]);
}

/// What is left once every module that uses no other, or that no other uses, has been taken away.
fn circles(mut imports: Imports) -> Imports {
    loop {
        let before = imports.clone();
        imports.retain(|module, used| {
            used.retain(|other| other != module && before.contains_key(other));
            !used.is_empty() && before.values().any(|used| used.contains(module))
        });
        if imports == before {
            return imports;
        }
    }
}

fn imports(source: &Path) -> Imports {
    let path = Regex::new(r"\bcrate::(\w+|\{[^;]*\})").unwrap();
    let word = Regex::new(r"\w+").unwrap();
    let homes = homes(&fs::read_to_string(source.join("lib.rs")).unwrap_or_default());
    let home = |name: &str| homes.get(name).map_or(name, String::as_str).to_owned();
    let of = |module: PathBuf| {
        let code = code(&module);
        let used = path.captures_iter(&code).flat_map(|found| word.find_iter(found.get(1).unwrap().as_str()));
        (module.file_stem().unwrap().to_string_lossy().into(), used.map(|name| home(name.as_str())).collect())
    };
    children(source).map(of).collect()
}

/// For each name that a crate's root hands on, the module that it comes from.
fn homes(root: &str) -> BTreeMap<String, String> {
    let (handed_on, word) = (Regex::new(r"(?m)^pub use (\w+)::([^;]*)").unwrap(), Regex::new(r"\w+").unwrap());
    let mut homes = BTreeMap::new();
    for (_, [module, names]) in handed_on.captures_iter(root).map(|found| found.extract()) {
        homes.extend(word.find_iter(names).map(|name| (name.as_str().into(), module.into())));
    }
    homes
}

/// A file's or a folder's code, without its tests, which may use anything.
fn code(path: &Path) -> String {
    if path.file_stem().is_some_and(|name| name == "tests" || name == "testing") {
        String::new()
    } else if path.is_dir() {
        children(path).map(|child| code(&child)).collect()
    } else if path.extension().is_some_and(|extension| extension == "rs") {
        fs::read_to_string(path).unwrap().split("#[cfg(test)]\nmod tests {").next().unwrap().into()
    } else {
        String::new()
    }
}

fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}
