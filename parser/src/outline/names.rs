//! Titles cut down to fit in a sentence.

use crate::words::clip;

const SHORT_TITLE: usize = 40;
const MOST_BYTES: usize = 70;
/// Options whose values say what a command does.
const TELLING_OPTIONS: [&str; 4] = ["-m", "-o", "--build", "--target"];

/// A long command loses its options, and a long or absolute path its folders.
pub fn short_name(title: &str) -> String {
    if title.len() <= SHORT_TITLE {
        return title.to_owned();
    }
    let (mut kept, mut before) = (Vec::new(), "");
    for word in title.split_whitespace() {
        let is_dropped = |word: &str| word.starts_with('-') && !TELLING_OPTIONS.contains(&word);
        let is_script = [".py", ".sh", ".js"].iter().any(|ending| word.ends_with(ending));
        let is_value = is_dropped(before) && !is_script && (word.contains(['/', '=']) || word.parse::<u32>().is_ok());
        if !is_dropped(word) && !is_value {
            kept.push(file_name(word));
        }
        before = word;
    }
    clip(&if kept.is_empty() { title.to_owned() } else { kept.join(" ") }, MOST_BYTES)
}

fn file_name(word: &str) -> &str {
    let path = word.trim_matches(['\'', '"']).trim_end_matches('/');
    match path.rsplit_once('/') {
        Some((_, name)) if path.starts_with('/') || path.len() > SHORT_TITLE => name,
        _ => word,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_keep_what_tells_them_apart() {
        let cases = [
            ("make -j4", "make -j4"),
            ("./out/runner --model ./some/folder/model.bin -n 3", "./out/runner"),
            ("python -m pytest tests/unit --maxfail=1 --verbose", "python -m pytest tests/unit"),
            ("/usr/bin/python3 -Bs /usr/lib/tools/wheel.py --quiet", "python3 wheel.py"),
            ("installer --quiet --no-tests Some::Long::Module", "installer Some::Long::Module"),
            ("Building CXX object tests/CMakeFiles/unit_tests.dir/src/graph.cpp.o", "Building CXX object graph.cpp.o"),
        ];
        for (title, name) in cases {
            assert_eq!(short_name(title), name);
        }
    }
}
