//! Finds the `path:line` that a diagnostic is about.

use std::ops::RangeInclusive;

use super::excerpt::Excerpt;
use crate::shape::paths;

const MOST_ROWS_UNDER_A_PATH: usize = 200;
/// How far above a block its place is looked for.
const MOST_ROWS_ABOVE: usize = 4;

/// The place that the headline at `row` is about.
pub fn in_block(excerpt: &Excerpt, row: usize, block: RangeInclusive<usize>) -> Option<String> {
    let bare = |row| excerpt.bare(row);
    let (above, below) = ((*block.start()..row).rev().map(bare), (row..=*block.end()).map(bare));
    // Python lists the innermost frame last, just above the exception. Others list it first, below.
    if above.clone().any(|line| line.starts_with("File \"")) {
        return best(above);
    }
    // Some tools give the place first, on a line of its own. So does a template's last use.
    let is_place = |line: &&str| !line.contains(' ') || line.ends_with("required from here");
    let before = (0..*block.start()).rev().take(MOST_ROWS_ABOVE).map(bare).filter(is_place);
    under_a_path(excerpt, row).or_else(|| best(below.chain(above).chain(before)))
}

/// Linters print a path, and then `line:column` for each problem under it.
fn under_a_path(excerpt: &Excerpt, row: usize) -> Option<String> {
    let line = |row| {
        let (line, column) =
            excerpt.bare(row).trim_start_matches("Line ").split_once(' ')?.0.trim_end_matches(':').split_once(':')?;
        column.parse::<u32>().ok().and(line.parse::<u32>().ok())
    };
    let number = line(row)?;
    let path = excerpt.bare((0..row).rev().take(MOST_ROWS_UNDER_A_PATH).find(|&row| line(row).is_none())?);
    (path.contains('.') && !path.contains(' ')).then(|| format!("{}:{number}", paths::without_workspace(path)))
}

/// The first place in the project's own code.
fn best<'a>(mut lines: impl Iterator<Item = &'a str>) -> Option<String> {
    lines.find_map(own)
}

/// As [`of`], unless the place is in a library or the toolchain.
pub fn own(text: &str) -> Option<String> {
    let is_library_frame =
        |place: &str| text.starts_with("at ") && !place.contains(['/', '\\']) && paths::is_library(text);
    // Neither a space nor a colon is read as part of a path.
    let is_installed = text.contains("node:") || text.contains("\\Program Files");
    of(text).filter(|place| !paths::is_library(place) && !is_library_frame(place) && !is_installed && !is_runners(text))
}

/// Whether it names a file of the CI system's own, such as the one that holds a step's script.
pub fn is_runners(text: &str) -> bool {
    ["/_temp/", "/_actions/", "@tmp/durable-", "/tmp/jenkins", "/.travis/"].iter().any(|folder| text.contains(folder))
}

/// Reads `a.c:3`, `a.cs(3,1)`, `A.java:[3,1]`, `File "a.py", line 3` and `at a.pl line 3`.
pub fn of(text: &str) -> Option<String> {
    let is_path = |letter: char| letter.is_alphanumeric() || "/\\._-+@~".contains(letter);
    let mut rest = text;
    while let Some(start) = rest.find(is_path) {
        let from = &rest[start..];
        let drive = if matches!(from.as_bytes(), [b'A'..=b'Z', b':', b'\\' | b'/', ..]) { 2 } else { 0 };
        let (path, after) =
            from.split_at(from[drive..].find(|letter| !is_path(letter)).map_or(from.len(), |end| drive + end));
        rest = after;
        let path = with_folders(text, text.len() - from.len(), path);
        let extension = path.rsplit_once('.').map_or("", |(_, extension)| extension);
        let is_host = path.starts_with("//") && !path.starts_with("///")
            || ["com", "org", "net", "io", "local"].contains(&extension);
        if is_host || extension.len() > 8 || !extension.starts_with(|first: char| first.is_ascii_alphabetic()) {
            continue;
        }
        let joints = [":[", ":line ", ": line ", ":", "(", "\", line ", " line ", " on line ", " at line "];
        let Some(number) = joints.iter().find_map(|joint| after.strip_prefix(joint)) else { continue };
        let digits = number.bytes().take_while(u8::is_ascii_digit).count();
        // `print(3)` and `a.b(3)` are calls.
        let is_call =
            after.starts_with('(') && !number[digits..].starts_with(',') && !number[digits..].starts_with("):");
        if (1..8).contains(&digits) && !is_call {
            let path = path.trim_start_matches("file:");
            let path = path.strip_prefix("//").unwrap_or(path);
            return Some(format!("{}:{}", paths::without_workspace(path), &number[..digits]));
        }
    }
    None
}

/// `path` starts at `start`, unless it is the rest of one with a folder such as `[id]`, `(shop)` or a masked `***`.
fn with_folders<'a>(text: &'a str, start: usize, path: &'a str) -> &'a str {
    if !path.starts_with('/') || !text[..start].ends_with([']', ')', '*']) {
        return path;
    }
    let word = text[..start].rsplit([' ', '\t', '"', '\'']).next().unwrap_or_default().trim_start_matches('(');
    if word.contains('/') { &text[start - word.len()..start + path.len()] } else { path }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_tool_s_spelling_is_read() {
        for (line, wanted) in [
            ("src/a.c:3:9: error: no", Some("src/a.c:3")),
            (r"C:\w\a.cs(3,1): error CS1: no", Some(r"C:\w\a.cs:3")),
            ("/w/A.java:[3,1] cannot find symbol", Some("/w/A.java:3")),
            ("File \"a.py\", line 3, in f", Some("a.py:3")),
            ("at f (file:///w/a.js:3:1)", Some("/w/a.js:3")),
            ("died at t/a.pl line 3.", Some("t/a.pl:3")),
            ("./app/(shop)/[id]/page.tsx:3:9", Some("./app/(shop)/[id]/page.tsx:3")),
            ("at f (src/***/a.kt:3)", Some("src/***/a.kt:3")),
            ("GET http://cache.example.dev:8080/x", None),
            ("connect to 10.0.0.1:443 at 12:00", None),
            ("items.get(3)", None),
        ] {
            assert_eq!(of(line).as_deref(), wanted, "{line}");
        }
    }
}
