//! The README's commands run as typed, and its links lead somewhere.
#![cfg(unix)]

use std::fs;
use std::path::Path;
use std::process::Command;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

fn readme() -> String {
    fs::read_to_string(Path::new(ROOT).join("README.md")).unwrap()
}

fn blocks<'a>(text: &'a str, opening: &'a str) -> Vec<&'a str> {
    let starts = text.split(opening).skip(1);
    starts
        .map(|rest| rest.split("```").next().unwrap())
        .collect()
}

#[test]
fn the_first_command_prints_what_is_shown() {
    let readme = readme();
    let block = blocks(&readme, "```console\n$ cargo run --release -- ")[0];
    let (line, printed) = block.split_once('\n').unwrap();
    let words: Vec<_> = line.split(' ').collect();
    assert_eq!(crate::run(&words, "").out, printed);
}

#[test]
fn the_other_commands_succeed() {
    let folder = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink(
        Path::new(ROOT).join("examples"),
        folder.path().join("examples"),
    )
    .unwrap();
    let readme = readme().replace("\\\n", "");
    // `stress` needs the reader's own program, and `--play` their terminal.
    let lines = blocks(&readme, "```sh\n").into_iter().flat_map(str::lines);
    for line in lines.filter(|line| !line.contains("./a.out")) {
        let script = format!(
            "headstart() {{ \"$0\" \"$@\"; }}\n{}",
            line.replace("--play", "")
        );
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_headstart")]);
        let output = shell.current_dir(&folder).output().unwrap();
        assert!(
            output.status.success(),
            "{line}\n{}",
            String::from_utf8_lossy(&output.stderr)
        );
    }
    assert!(folder.path().join("results/report.html").exists());
}

#[test]
fn every_page_is_linked_and_every_link_exists() {
    let (readme, docs) = (readme(), Path::new(ROOT).join("docs"));
    let mut pages = vec![(Path::new(ROOT).to_owned(), readme.clone())];
    for page in fs::read_dir(&docs)
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        if page.extension().is_some_and(|extension| extension == "md") {
            let link = format!("(docs/{})", page.file_name().unwrap().display());
            assert!(readme.contains(&link), "the README lacks {link}");
            pages.push((docs.clone(), fs::read_to_string(page).unwrap()));
        }
    }
    for (folder, text) in pages {
        let prose = text.split("```").step_by(2);
        for link in prose.flat_map(|prose| prose.split("](").skip(1)) {
            let file = link.split([')', '#']).next().unwrap();
            assert!(file.contains("://") || folder.join(file).exists(), "{file}");
        }
    }
}
