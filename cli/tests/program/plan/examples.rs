//! The worked examples in the docs print what the docs say that they print.

use std::fs;
use std::path::Path;

use super::{Site, finish};
use crate::headstart;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

/// A word, or the files that it matches if it has a `*`, as a shell would give them.
fn expand(word: &str) -> Vec<String> {
    let Some((start, end)) = word.split_once('*') else {
        return vec![word.to_owned()];
    };
    let folder = start.rsplit_once('/').unwrap().0;
    let files = fs::read_dir(Path::new(ROOT).join(folder)).unwrap();
    let files = files.map(|entry| format!("{folder}/{}", entry.unwrap().file_name().display()));
    let mut matching: Vec<_> = files
        .filter(|file| file.starts_with(start) && file.ends_with(end))
        .collect();
    matching.sort();
    matching
}

fn check_page(page: &str) {
    let text = fs::read_to_string(Path::new(ROOT).join("docs").join(page))
        .unwrap()
        .replace("\\\n", "");
    let examples: Vec<_> = text.split("```console\n$ headstart ").skip(1).collect();
    assert!(!examples.is_empty());
    for example in examples {
        let (line, printed) = example
            .split("```")
            .next()
            .unwrap()
            .split_once('\n')
            .unwrap();
        let (flags, folder) = line.split_once(" --out ").unwrap();
        let (site, mut command) = (Site::new(), headstart());
        command
            .args(flags.split_whitespace().flat_map(expand))
            .arg("--out")
            .arg(site.path("out"));
        let ran = finish(command);
        assert_eq!(
            ran.err + &ran.out.replace(site.path("out").to_str().unwrap(), folder),
            printed,
            "{line}"
        );
    }
}

#[test]
fn tsunami() {
    check_page("tsunami.md");
}

#[test]
fn wildfire() {
    check_page("wildfire.md");
}

#[test]
fn building() {
    check_page("building.md");
}
