//! `whyred cat`

mod support;

use support::Folder;

#[test]
fn only_the_lines_that_were_asked_for_are_printed() {
    let folder = Folder::with(&[("a.log", "one\n\x1b[1mtwo\x1b[0m\nthree\nfour\n")]);
    let printed = ["2-3", "L2-L3", "2", "3-", "4-99"].map(|lines| folder.stdout(&format!("cat a.log --lines {lines}")));
    assert_eq!(printed, ["two\nthree\n", "two\nthree\n", "two\n", "three\nfour\n", "four\n"]);
    folder.check("cat a.log --lines 5-6", 0, "It has only 4 lines.");
    for lines in ["0-2", "3-2", "two", "1,3"] {
        folder.check(&format!("cat a.log --lines {lines}"), 2, "as in 120-140");
    }
}
