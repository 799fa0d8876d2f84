//! What in a line can be clicked. Every target is an `http` or `https` address.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use whyred_parser::outline::Origin;
use whyred_parser::shape::paths;
use whyred_parser::words::is_web_address;

pub type Link = (Range<usize>, String);

static LOCATION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"((?:(?-u:\b)[A-Za-z]:/)?[A-Za-z0-9_./@+-]+\.[A-Za-z][A-Za-z0-9]{0,5})(?::|\(|", line )([0-9]+)"#)
        .expect("the pattern is valid")
});

/// The addresses written out in `text`, without the punctuation around them.
pub fn addresses(text: &str) -> Vec<Link> {
    let mut links: Vec<Link> = Vec::new();
    for (start, _) in text.match_indices("http") {
        let rest = &text[start..];
        if !is_web_address(rest) || links.last().is_some_and(|(range, _)| range.end > start) {
            continue;
        }
        let mut depth = 0;
        let end = rest.find(|character: char| {
            depth += i32::from(matches!(character, '(' | '[')) - i32::from(matches!(character, ')' | ']'));
            depth < 0 || character.is_whitespace() || "\"'`<>\\|‘’“”".contains(character)
        });
        let address = rest[..end.unwrap_or(rest.len())].trim_end_matches(['.', ',', ':', ';', '!', '?']);
        if !address.ends_with("//") {
            links.push((start..start + address.len(), address.to_owned()));
        }
    }
    links
}

/// Each `file:line` in `text` that lies in the log's repository, linked to that commit.
pub fn sources(text: &str, origin: &Origin) -> Vec<Link> {
    let (Some(repository), Some(commit)) = (&origin.repository, &origin.commit) else { return Vec::new() };
    let text = text.replace('\\', "/");
    let link = |found: regex::Captures| {
        let (written, line) = (found.get(1)?, found.get(2)?);
        let path = paths::committed(written.as_str(), origin.checkout.as_deref())?;
        // `example.com:443` is a host, and a bare `Main.java:3` does not say where the file is.
        let is_placed = path.contains('/') || written.as_str() != path;
        let end = if text[written.end()..].starts_with(':') { line.end() } else { written.end() };
        let target = format!("{repository}/blob/{commit}/{path}#L{}", line.as_str());
        (is_placed && is_web_address(&target)).then_some((written.start()..end, target))
    };
    LOCATION.captures_iter(&text).filter_map(link).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn targets(links: Vec<Link>) -> Vec<String> {
        links.into_iter().map(|(_, target)| target).collect()
    }

    #[test]
    fn addresses_lose_the_punctuation_around_them() {
        let found =
            addresses("see (https://a.test/x_(y)), <http://b.test/?q=1>. https://c.test. https:// javascript:http()");
        assert_eq!(targets(found), ["https://a.test/x_(y)", "http://b.test/?q=1", "https://c.test"]);
    }

    #[test]
    fn windows_paths_are_linked_too() {
        let (repository, commit) = (Some("https://forge.test/o/r".into()), Some("abc123".into()));
        let origin = Origin { repository, commit, checkout: Some(r"D:\a\r".into()), ..Origin::default() };
        let found = sources(r"D:\a\r\src\a.c(3,1) lib\b.rs:7 C:\sdk\c.h(9)", &origin);
        let expected =
            ["https://forge.test/o/r/blob/abc123/src/a.c#L3", "https://forge.test/o/r/blob/abc123/lib/b.rs#L7"];
        assert_eq!(targets(found), expected);
    }

    #[test]
    fn only_files_in_the_repository_are_linked() {
        let origin = Origin {
            repository: Some("https://forge.test/o/r".into()),
            commit: Some("abc123".into()),
            checkout: Some("/w/r".into()),
            ..Origin::default()
        };
        let text = r#"src/a.rs:3:9 File "/w/r/b.py", line 7 /usr/lib/c.py:1 /w/r/node_modules/d/e.js:2 db.test:5432"#;
        let expected = ["https://forge.test/o/r/blob/abc123/src/a.rs#L3", "https://forge.test/o/r/blob/abc123/b.py#L7"];
        assert_eq!(targets(sources(text, &origin)), expected);
        assert!(sources(text, &Origin { repository: Some("javascript:x".into()), ..origin }).is_empty());
    }
}
