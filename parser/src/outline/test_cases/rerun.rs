//! Writes the command that runs one test again. A test's name comes from the log, so it must stay one argument.

/// For a POSIX shell.
pub fn command(words: &[&str]) -> String {
    words.iter().map(|word| quoted(word)).collect::<Vec<_>>().join(" ")
}

pub fn quoted(word: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_./:=@+,".contains(&byte);
    if !word.is_empty() && word.bytes().all(is_plain) {
        word.into()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

/// A regular expression that fits `name` and nothing else, in the syntax that Go, JavaScript and CMake share.
pub fn exactly(name: &str) -> String {
    let escaped =
        name.chars().flat_map(|letter| r"\^$.|?*+()[]{}".contains(letter).then_some('\\').into_iter().chain([letter]));
    format!("^{}$", escaped.collect::<String>())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[cfg(unix)]
    proptest! {
        #![proptest_config(crate::testing::seeded(20))]

        #[test]
        fn a_shell_reads_back_the_same_words(words in prop::collection::vec("[ -~é]{0,12}", 20)) {
            let words: Vec<&str> = words.iter().map(String::as_str).collect();
            let script = format!("printf '%s\\n' {}", command(&words));
            let output = std::process::Command::new("sh").args(["-c", &script]).output().unwrap();
            prop_assert_eq!(String::from_utf8(output.stdout).unwrap(), words.join("\n") + "\n");
        }
    }

    #[test]
    fn a_name_is_no_pattern() {
        assert_eq!(exactly("adds (1+1) [a.b]"), r"^adds \(1\+1\) \[a\.b\]$");
    }
}
