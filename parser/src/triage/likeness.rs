//! When two jobs failed in the same way, and how to say so without speaking for one in the other's words.

use crate::shape::Shape;

/// Next to one of these, a number is what the test is about, and no accident of the run.
const COMPARING: [&str; 14] =
    ["==", "!=", "<", ">", "<=", ">=", "expected", "got", "received", "actual", "was", "want", "assert", "equal"];
const UNITS: [&str; 9] = ["ms", "s", "sec", "second", "seconds", "minute", "minutes", "bytes", "milliseconds"];
/// A longer number is a time or an id.
const LONGEST_VALUE: usize = 6;

/// Equal for causes that differ only in their ids, times and machines.
#[derive(PartialEq, Eq, Hash)]
pub struct Likeness {
    shape: Shape,
    values: Vec<String>,
}

impl Likeness {
    pub fn of(text: &str) -> Self {
        let portable: Vec<String> = text.split(' ').map(without_root).collect();
        Self { shape: Shape::of_problem(&portable.join(" ")), values: compared_values(text) }
    }
}

/// Each runner has its checkout and its libraries somewhere else, and Windows writes paths another way.
fn without_root(word: &str) -> String {
    let word = word.replace('\\', "/");
    let start = word.find(|first: char| first.is_alphanumeric() || first == '/').unwrap_or(0);
    let is_absolute = matches!(word.as_bytes()[start..], [b'/', ..] | [_, b':', b'/', ..]);
    // The shape knows a temporary name by its folder.
    let is_temporary = ["/tmp", "/Temp", "/folders/"].iter().any(|folder| word.contains(folder));
    match word.rmatch_indices('/').nth(1).filter(|_| is_absolute && !is_temporary) {
        Some((tail, _)) => format!("{}{}", &word[..start], &word[tail..]),
        None => word,
    }
}

fn compared_values(text: &str) -> Vec<String> {
    let text = text.to_ascii_lowercase();
    let words: Vec<&str> = text.split([' ', ',', '(', ')', '[', ']']).filter(|word| !word.is_empty()).collect();
    let bare = |word: &str| word.trim_matches(|mark: char| !mark.is_alphanumeric() && mark != '-').to_owned();
    if !words.iter().any(|word| COMPARING.contains(word) || COMPARING.contains(&bare(word).as_str())) {
        return Vec::new();
    }
    let value = |at: usize| {
        let (word, next) = (bare(words[at]), words.get(at + 1).map(|next| bare(next)).unwrap_or_default());
        let is_number = word.parse::<i64>().is_ok() && word.len() <= LONGEST_VALUE;
        let is_place = at > 0 && ["line", "pid", "port"].contains(&bare(words[at - 1]).as_str());
        (is_number && !is_place && !UNITS.contains(&next.as_str())).then_some(word)
    };
    (0..words.len()).filter_map(value).collect()
}

/// The first text, with `…` for each word that another text lacks. A path that differs keeps its end.
pub fn shared_text<'a>(mut texts: impl Iterator<Item = &'a str>) -> Option<String> {
    let first = texts.next()?;
    let mut words: Vec<(&str, String)> = first.split(' ').map(|word| (word, word.to_owned())).collect();
    for other in texts.filter(|other| *other != first) {
        let theirs: Vec<&str> = other.split(' ').collect();
        for (word, shown) in words.iter_mut().filter(|(word, shown)| !theirs.contains(word) && shown != "…") {
            let end = word.rsplit_once(['/', '\\']).map(|(_, end)| end).filter(|end| !end.is_empty());
            let end = end.filter(|end| theirs.iter().any(|their| their.ends_with(end)));
            *shown = end.map_or_else(|| "…".into(), |end| format!("…/{end}"));
        }
    }
    words.dedup_by(|one, other| one.1 == "…" && other.1 == "…");
    Some(words.into_iter().map(|(_, shown)| shown).collect::<Vec<_>>().join(" "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn compared_values_tell_causes_apart_and_accidents_do_not() {
        for (one, other, is_alike) in [
            ("AssertionError: assert 404 == 200", "AssertionError: assert 500 == 200", false),
            ("expected: <3> but was: <4>", "expected: <3> but was: <5>", false),
            ("got 1, want 2", "got -1, want 2", false),
            ("a.py:12: assert 404 == 200", "a.py:14: assert 404 == 200", true),
            ("expected a reply in 30 s on port 4312", "expected a reply in 31 s on port 5120", true),
            ("connection 17 refused after 1.5s", "connection 18 refused after 2.5s", true),
            ("no such file '/home/runner/work/shop/data/a.csv'", r"no such file 'D:\a\shop\data\a.csv'", true),
            ("no such file /work/data/a.csv", "no such file /work/data/b.csv", false),
        ] {
            assert_eq!(Likeness::of(one) == Likeness::of(other), is_alike, "{one}");
        }
    }

    #[test]
    fn a_shared_text_says_only_what_all_say() {
        let shared = |texts: &[&str]| shared_text(texts.iter().copied()).unwrap();
        assert_eq!(shared(&["no  pear", "no  pear"]), "no  pear");
        assert_eq!(shared(&["run 9f86d08 1 failed", "run 2c26b46 2 failed"]), "run … failed");
        assert_eq!(shared(&["cannot open /a/b/c.h", r"cannot open D:\b\c.h"]), "cannot open …/c.h");
    }
}
