//! Tells whether a line is labelled as an error or a warning, without a regex.
//!
//! A word counts only where it is a label: `error:`, `[ERROR]`, `TypeError:`. In a path, a flag or a sentence
//! it does not. Every label here but glog's holds one of the prefilter's triggers.

use super::Severity;
use crate::level::Level;
use crate::shape::Shape;

/// A label comes early in its line, after a path at most.
const LABEL_BYTES: usize = 400;
/// A logger's level comes after its time and thread, and no later.
const LEVEL_BYTES: usize = 64;
/// Each is split where its trigger starts.
const GRAVE: [(&str, &str); 6] = [
    ("No space", " left on device"),
    ("no space", " left on device"),
    (": und", "efined reference to "),
    (": und", "efined symbol: "),
    ("Und", "efined symbols for "),
    (" out o", "f memory"),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Label {
    pub severity: Severity,
    /// Where the part starts that like problems share: after the place and the time.
    pub start: usize,
}

impl Label {
    pub fn shape(self, text: &str) -> Shape {
        Shape::of_problem(&text[self.start..])
    }
}

/// The shape that groups this text with its like, labelled or not.
pub fn shape(text: &str) -> Shape {
    Shape::of_problem(&text[of(text).map_or(0, |label| label.start)..])
}

pub fn of(text: &str) -> Option<Label> {
    if is_glog_error(text) {
        return Some(Label { severity: Severity::Error, start: text.find("] ").map_or(0, |end| end + 2) });
    }
    let line = text.as_bytes();
    if is_echo(line.trim_ascii_start()) {
        return None;
    }
    let head = &line[..line.len().min(LABEL_BYTES)];
    let mut end = 0;
    while let Some(found) = head.get(end..).and_then(whyred_scan::first_trigger) {
        let at = end + found;
        let start = at - line[..at].iter().rev().take_while(|byte| byte.is_ascii_alphanumeric()).count();
        end = at + line[at..].iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
        if let Some(label) = word_label(&line[..start], &line[start..end], &line[end..]) {
            return Some(label);
        }
        if is_grave_at(line, at) {
            return Some(whole(Severity::Error));
        }
        end = end.max(at + 1);
    }
    None
}

/// Whether the machine or the linker refused, which needs no label to be an error.
pub fn is_grave(text: &str) -> bool {
    let (line, mut end) = (text.as_bytes(), 0);
    while let Some(found) = whyred_scan::first_trigger(&line[end..]) {
        if is_grave_at(line, end + found) {
            return true;
        }
        end += found + 1;
    }
    false
}

fn is_grave_at(line: &[u8], trigger: usize) -> bool {
    let (before, rest) = line.split_at(trigger);
    let fits = |(start, end): &(&str, &str)| rest.starts_with(end.as_bytes()) && before.ends_with(start.as_bytes());
    // A shell reports a signal at the start of a line, or after a process's number. A test's name may hold one too.
    let is_reported = |lead: &[u8]| matches!(lead, [] | [.., b'0'..=b'9' | b':' | b']', b' ']);
    GRAVE.iter().any(fits)
        || rest.starts_with(b"gmentation fault") && before.strip_suffix(b"Se").is_some_and(is_reported)
        || (rest == b"Killed" || rest.starts_with(b"Killed  ")) && is_reported(before)
}

/// `E0518 11:04:39.673769 …` and `2024-05-18 11:04:39.673769: E …`, or `F` for fatal.
#[inline(always)]
pub fn is_glog_error(text: &str) -> bool {
    match text.as_bytes() {
        [b'E' | b'F', b'0'..=b'2', b'0'..=b'9', b'0'..=b'9', b'0'..=b'9', rest @ ..] => {
            matches!(rest, [b' ', _, _, b':', ..] | [_, _, _, _, b' ', _, _, b':', ..])
        }
        line @ [b'2', b'0', _, _, b'-', ..] => matches!(line.get(26..30), Some(b": E " | b": F ")),
        _ => false,
    }
}

/// A traced command, or a line of source code.
fn is_echo(line: &[u8]) -> bool {
    const STARTS: [&str; 12] =
        ["+ ", "++ ", "$ ", "echo ", "except ", "raise ", "throw ", "catch ", "class ", "if ", "//", "at "];
    STARTS.iter().any(|start| line.starts_with(start.as_bytes()))
}

#[inline]
fn word_label(before: &[u8], word: &[u8], after: &[u8]) -> Option<Label> {
    let severity = match word {
        _ if let Some(level) = Level::of(word) => match level {
            Level::Error => Severity::Error,
            Level::Warning => Severity::Warning,
            Level::Debug | Level::Info => return None,
        },
        b"FAIL" | b"FAILED" | b"FAILURE" => return is_outcome(before, after).then_some(whole(Severity::Error)),
        b"Failed" => return (is_blank(before) && after.starts_with(b" to ")).then_some(whole(Severity::Error)),
        b"panicked" => return after.starts_with(b" at ").then_some(whole(Severity::Error)),
        [.., b'E', b'r', b'r', b'o', b'r'] | [.., b'E', b'x', b'c', b'e', b'p', b't', b'i', b'o', b'n'] => {
            return class_label(before, after, Severity::Error);
        }
        [.., b'W', b'a', b'r', b'n', b'i', b'n', b'g'] => return class_label(before, after, Severity::Warning),
        _ => return None,
    };
    if word.eq_ignore_ascii_case(b"ERR") {
        return after.strip_prefix(b"!").is_some_and(says_something).then_some(whole(severity));
    }
    if before.ends_with(b"level=") || before.ends_with(b"\"level\":\"") {
        return Some(Label { severity, start: before.len() });
    }
    if !matches!(before.last(), None | Some(b' ' | b'\t' | b'[' | b':' | b'(' | b'|' | 0x80..))
        || before.ends_with(b"::")
    {
        return None;
    }
    if let Some(message) = message_after(after) {
        let start = if says_something(message) { before.len() } else { 0 };
        return (!is_nothing(message)).then_some(Label { severity, start });
    }
    let is_early = before.len() <= LEVEL_BYTES;
    let is_label = match after {
        [b']', rest @ ..] | [b' ', b']', rest @ ..] => is_early && before.ends_with(b"[") && says_something(rest),
        [b' ' | b'\t', ..] if word[1].is_ascii_uppercase() => is_early && says_something(after),
        // eslint's columns, make's exit status, and tools that sign their lines.
        [b' ', b' ', ..] => before.ends_with(b"  ") && before.trim_ascii_end().last().is_some_and(u8::is_ascii_digit),
        [b' ', b'1'..=b'9', ..] => before.ends_with(b"] "),
        [b' ', ..] => {
            matches!(before, b"npm " | b"CMake ") && says_something(after) || before.is_empty() && word[0] > b'Z'
        }
        _ => false,
    };
    is_label.then_some(whole(severity))
}

const fn whole(severity: Severity) -> Label {
    Label { severity, start: 0 }
}

/// What follows `:`, `[E0308]:` or ` TS2304:`.
fn message_after(after: &[u8]) -> Option<&[u8]> {
    let rest = match after {
        [b'[', code @ ..] => &code[code.iter().take(40).position(|&byte| byte == b']')? + 1..],
        [b' ', b'A'..=b'Z', ..] => {
            let length = after[1..].iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
            after[length].is_ascii_digit().then_some(&after[length + 1..])?
        }
        _ => after,
    };
    rest.strip_prefix(b":").filter(|message| !message.starts_with(b":"))
}

/// `java.io.IOException: …`, or the name alone on its line.
fn class_label(before: &[u8], after: &[u8], severity: Severity) -> Option<Label> {
    let package = before.iter().rev().take_while(|byte| byte.is_ascii_alphanumeric() || b"._:$".contains(byte)).count();
    let lead = &before[..before.len() - package];
    let is_label = match after {
        [] => severity == Severity::Error && (package > 0 && is_blank(lead) || lead.is_empty()),
        [b':'] | [b':', b' ', ..] => matches!(lead.last(), None | Some(b' ' | b'\t' | b'[')),
        _ => false,
    };
    is_label.then_some(Label { severity, start: lead.len() })
}

/// `FAILED` as a result, not in `FAILED: 0` or `MAX_FAIL`.
fn is_outcome(before: &[u8], after: &[u8]) -> bool {
    matches!(before.last(), None | Some(b' ' | b'\t' | b'[' | b'.' | b'*' | 0x80..))
        && matches!(after.first(), None | Some(b' ' | b'\t' | b':' | b']' | b'!' | b'*'))
        && !before.ends_with(b" 0 ")
        && !before.ends_with(b"EXPECTED ")
        && !is_nothing(after.strip_prefix(b":").unwrap_or(after))
}

/// `0`, `None` or `null`: a field that says there was no error.
fn is_nothing(message: &[u8]) -> bool {
    let first = message.trim_ascii_start().split(|byte| b" ,|]}".contains(byte)).next().unwrap_or_default();
    matches!(first, b"0" | b"None" | b"null" | b"nil" | b"<nil>" | b"false")
}

fn says_something(text: &[u8]) -> bool {
    text.iter().any(u8::is_ascii_alphabetic)
}

fn is_blank(text: &[u8]) -> bool {
    text.iter().all(u8::is_ascii_whitespace)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(wanted: Option<Severity>, lines: &[&str]) {
        for line in lines {
            assert_eq!(of(line).map(|label| label.severity), wanted, "{line}");
        }
    }

    #[test]
    fn labels_are_found() {
        check(
            Some(Severity::Error),
            &[
                "a.c:1:2: error: no such thing",
                "a.c:1: error: undefined reference",
                "error[E0308]: mismatched types",
                "a.ts(1,2): error TS2304: Cannot find name 'x'.",
                "[ERROR] The goal failed",
                "12:00:01 ERROR pool closed",
                "npm ERR! missing script",
                "java.io.IOException: closed",
                "KeyError",
                "  3:9  error  'x' is unused  no-unused-vars",
                "make: *** [all] Error 2",
                "test io::reads ... FAILED",
                "E0102 03:04:05.678901 12 main.cc:3] no device",
                "time=1 level=error msg=gone",
                "cp: cannot create 'a': No space left on device",
                "ci.sh: line 3:  40 Segmentation fault      (core dumped) ./app",
                "a.c:(.text+0x9): undefined reference to `f'",
                "Killed",
            ],
        );
        check(Some(Severity::Warning), &["a.c:1: warning: unused", "npm WARN old", "a.py:1: UserWarning: slow"]);
    }

    #[test]
    fn words_that_are_not_labels_are_not() {
        check(
            None,
            &[
                "Compiling src/error.c",
                "cc -Werror -Wno-error=shadow a.c",
                "test reports_error ... ok",
                "use std::error::Error;",
                "Tests run: 4, Failures: 0, Errors: 0",
                "# FAIL:  0",
                "XFAIL: slow",
                "    except KeyError:",
                "+ echo 'error: no'",
                "[ERROR] ",
                "last error: None",
                "Installing libgpg-error 1.4",
                "Fix Segmentation fault in the parser",
                "3 mutants were Killed",
            ],
        );
    }

    #[test]
    fn places_do_not_split_a_group_but_names_do() {
        assert_eq!(shape("a.c:1:2: warning: unused 'x'"), shape("lib/b.c:30:4: warning: unused 'x'"));
        assert_ne!(shape("ImportError: No module named a"), shape("ImportError: No module named b"));
    }
}
