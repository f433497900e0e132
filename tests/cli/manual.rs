//! The manual's commands run, and its links lead somewhere.

use std::fs;
use std::path::{Path, PathBuf};

use crate::api::examples;
use crate::round_run::run_example;
use crate::support::Sandbox;

const TOP: &str = env!("CARGO_MANIFEST_DIR");

fn pages_under(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|it| it.unwrap().path());
    let pages = |path: PathBuf| match path.is_dir() {
        true if path.ends_with("target") || path.ends_with(".git") => Vec::new(),
        true => pages_under(&path),
        false => Vec::from_iter(
            path.extension()
                .is_some_and(|it| it == "md")
                .then_some(path),
        ),
    };
    paths.flat_map(pages).collect()
}

#[test]
fn every_example_that_needs_only_the_checkout_works() {
    let mut count = 0;
    for path in pages_under(&Path::new(TOP).join("docs")) {
        let (page, sandbox) = (path.file_name().unwrap().to_str().unwrap(), Sandbox::new());
        // The rest are for curl, the benchmarks or other people's files.
        let is_ours = |it: &String| it.starts_with("gridpilot ") && !it.contains("summary.json");
        let blocks = Vec::from_iter(examples(page).into_iter().filter(is_ours));
        for line in blocks.iter().flat_map(|block| block.lines()) {
            for file in line.split(' ').filter(|it| it.contains('/')) {
                sandbox.write(file, fs::read(Path::new(TOP).join(file)).unwrap());
            }
            run_example(&sandbox, line);
            count += 1;
        }
    }
    assert!(count > 40, "{count}");
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase();
        (words.replace(' ', "-")).replace(|it: char| !it.is_alphanumeric() && it != '-', "")
    };
    let mut broken = Vec::new();
    for page in pages_under(Path::new(TOP)) {
        let text = fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).filter_map(|it| it.split_once(')'));
        for (link, _) in links.filter(|it| !it.0.starts_with("http")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let path = match file {
                "" => page.clone(),
                _ => page.with_file_name(file),
            };
            let there = fs::read_to_string(&path).unwrap_or_default();
            let mut headings = there.lines().filter(|it| it.starts_with('#')).map(anchor);
            if !path.exists() || !heading.is_empty() && !headings.any(|it| it == heading) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert_eq!(broken, [""; 0]);
}
