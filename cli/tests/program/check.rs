//! `check`: its leniency, its verdicts, and its replay of a path.

use crate::run;

const UVA: &str = "2\n1 1\nJ\n3 3\n###\n#J#\n###\n";
/// The only safe way out is to the left.
const CSES: &str = "4 5\n#####\n..A.#\n#.#.M\n#####\n";

/// The exit status, and all that was printed.
fn check(flags: &[&str], input: &str, output: impl AsRef<[u8]>) -> (i32, String) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, input).unwrap();
    let ran = run(
        &[&["check", file.path().to_str().unwrap(), "-"], flags].concat(),
        output,
    );
    (ran.status, ran.out + &ran.err)
}

fn assert_wrong(input: &str, output: &str, expected: &str) {
    let (status, said) = check(&[], input, output);
    assert!(
        status == 1 && said.contains(expected),
        "{output:?} gave {said}"
    );
}

#[test]
fn white_space_and_encoding_do_not_matter() {
    let accepted = (0, "accepted: 2 cases\n".to_owned());
    for output in [
        "1\nIMPOSSIBLE\n",
        "1 IMPOSSIBLE",
        "\u{feff}\r\n 1\t\r\n\r\nIMPOSSIBLE \r\n",
    ] {
        assert_eq!(check(&[], UVA, output), accepted);
    }
    let utf16 = "\u{feff}1\r\nIMPOSSIBLE\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes);
    assert_eq!(check(&[], UVA, utf16.collect::<Vec<_>>()), accepted);
    assert_eq!(
        check(
            &["--format", "lightoj"],
            UVA,
            "Case 1:  1\nCase 2: IMPOSSIBLE"
        ),
        accepted
    );
}

#[test]
fn the_first_wrong_answer_is_named() {
    for (output, expected) in [
        (
            "1\n\n7\n",
            "case 2: expected `IMPOSSIBLE`, but line 3 of the output has `7`",
        ),
        ("1\nimpossible\n", "has `impossible`"),
        ("11\n7\n", "case 1: expected `1`"),
        ("1\n", "case 2: expected `IMPOSSIBLE`, but the output ends"),
        ("", "case 1: expected `1`, but the output ends"),
        (
            "1\nIMPOSSIBLE\n0\n",
            "expected nothing after the last answer",
        ),
        ("Case 1: 1\n", "give --format lightoj"),
        ("\x1b[2J", "`\u{241b}[2J`"),
    ] {
        assert_wrong(UVA, output, expected);
    }
    assert_wrong(
        "JFJE\n",
        "IMPOSSIBLE 2",
        "for the person at row 1, column 3",
    );
}

#[test]
fn any_safe_path_is_accepted() {
    for output in ["YES\n2\nLL\n", "YES 4 LDUL"] {
        assert_eq!(check(&[], CSES, output).0, 0, "{output}");
    }
    assert_eq!(check(&[], "1 2\nAM\n", "YES\n0\n").0, 0);
    assert_eq!(check(&[], "1 2\nA.\n", "YES\n2\nRL\n").0, 0);
}

#[test]
fn a_paths_first_bad_step_is_named() {
    for (output, expected) in [
        (
            "YES 3 LUU",
            "step 2 (U from row 2, column 2) walks into the wall at row 1, column 2",
        ),
        (
            "YES 3 RDR",
            "step 2 (D from row 2, column 4) enters row 3, column 4, which the hazard can reach in 1 step",
        ),
        ("YES 4 RLLL LL", "expected nothing after"),
        (
            "YES 3 LLL",
            "step 3 (L from row 2, column 1) leaves the map",
        ),
        ("YES 2 Ll", "step 2 is 'l'"),
        (
            "YES 3 LL",
            "the length is given as 3, but the path has 2 steps",
        ),
        (
            "YES 1 L",
            "ends at row 2, column 2, which is not on the border",
        ),
        ("YES 0", "not on the border"),
        ("YES LL", "expected the path's length"),
        ("NO", "expected `YES`"),
    ] {
        assert_wrong(CSES, output, expected);
    }
    assert_wrong("1 2\nA.\n", "YES 3 RLR", "the judge allows 2");
    let tie = "3 3\n###\n#A.\n##M\n";
    assert_wrong(
        tie,
        "YES 1 R",
        "in 1 step; no path is safe, so the answer is `NO`",
    );
    assert_eq!(check(&[], tie, "NO").0, 0);
}

#[test]
fn a_bad_input_is_not_a_verdict() {
    assert_eq!(check(&[], "2\n1 1\nJ\n1 1\n?\n", "5\n").0, 2);
    assert_eq!(
        run(&["check", "examples/fire.txt", "missing.txt"], "").status,
        2
    );
    assert_eq!(run(&["check", "-", "-"], UVA).status, 2);
}
