//! Holds the modules to one order: each may import only those before it.

use std::fs;
use std::path::{Path, PathBuf};

/// A file is of the longest of these that its path begins with.
const LAYERS: [&str; 25] = [
    "geo",
    "say",
    "files",
    "config",
    "grid",
    "plan",
    "mover",
    "nav",
    "store",
    "game",
    "game::pose",
    "game::sim",
    "game::trial",
    "game::soak",
    "game::live::screen",
    "game::live::desktop",
    "game::live::input",
    "game::live",
    "runtime",
    "words",
    "api",
    "ui",
    "cli",
    "unstable",
    "main",
];

fn layer_of(path: &[&str]) -> Option<usize> {
    let fits = |&index: &usize| path.starts_with(&LAYERS[index].split("::").collect::<Vec<_>>());
    (0..LAYERS.len())
        .filter(fits)
        .max_by_key(|&index| LAYERS[index].len())
}

/// The paths that `text` begins with: one, or one for each name in a `{…}` group.
fn paths_at(text: &str) -> Vec<String> {
    let end = text.find(|it: char| !(it.is_alphanumeric() || "_:".contains(it)));
    let (stem, rest) = text.split_at(end.unwrap_or(text.len()));
    let Some(group) = rest.strip_prefix('{').filter(|_| stem.ends_with("::")) else {
        return vec![stem.to_owned()];
    };
    let items = group.split(';').next().unwrap_or_default().split(',');
    let paths = items.flat_map(|item| paths_at(item.trim_start()));
    paths.map(|path| format!("{stem}{path}")).collect()
}

/// What the code of `module` takes from layers after its own. Its tests may use any.
fn upward_imports(module: &[&str], source: &str) -> Vec<String> {
    let own = layer_of(module).unwrap_or_else(|| panic!("add {module:?} to LAYERS"));
    let code = source
        .split("#[cfg(test)]\nmod tests {")
        .next()
        .unwrap_or_default();
    let starts = code
        .match_indices("crate::")
        .chain(code.match_indices("super::"));
    let paths = starts
        .filter(|&(at, _)| !code[..at].ends_with("::"))
        .flat_map(|(at, _)| paths_at(&code[at..]));
    let is_upward = |path: &String| {
        let mut whole = module.to_vec();
        for part in path.split("::") {
            match part {
                "crate" => whole.clear(),
                "super" => drop(whole.pop()),
                name => whole.push(name),
            }
        }
        layer_of(&whole).is_some_and(|layer| layer > own)
    };
    paths.filter(is_upward).collect()
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    entries
        .flat_map(|path| {
            if path.is_dir() {
                files_under(&path)
            } else {
                vec![path]
            }
        })
        .collect()
}

#[test]
fn no_module_imports_one_that_is_above_it() {
    let mut faults = Vec::new();
    for file in files_under(Path::new("src")) {
        let stem = file.with_extension("");
        let parts = stem.iter().skip(1).map(|part| part.to_str().unwrap());
        let module: Vec<_> = parts.filter(|&part| part != "mod").collect();
        let is_exempt = module
            .iter()
            .any(|part| ["tests", "testing", "lib"].contains(part));
        if !is_exempt && file.extension().is_some_and(|it| it == "rs") {
            let source = fs::read_to_string(&file).unwrap().replace("\r\n", "\n");
            let imports = upward_imports(&module, &source).into_iter();
            faults.extend(imports.map(|path| format!("{}: {path}", file.display())));
        }
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn an_upward_import_is_seen_however_it_is_written() {
    for (source, expected) in [
        ("use crate::runtime::Event;", vec!["crate::runtime::Event"]),
        ("use crate::{geo::Point, ui};", vec!["crate::ui"]),
        (
            "let game = super::super::live::open();",
            vec!["super::super::live::open"],
        ),
        (
            "use crate::game::{Game, trial::Trial};",
            vec!["crate::game::trial::Trial"],
        ),
        ("use super::world::World; use crate::nav::Key;", vec![]),
    ] {
        assert_eq!(upward_imports(&["game", "sim", "body"], source), expected);
    }
}
