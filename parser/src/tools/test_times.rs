//! The durations that test runners print.

use super::starts_with_any;
use crate::envelope::scan::duration;
use crate::outline::Builder;

/// `text` is trimmed.
#[inline]
pub fn line(text: &str, outline: &mut Builder) {
    if let Some((name, time)) = find(text)
        && let Some(time) = duration(time)
    {
        outline.time_test(name, time);
    }
}

/// A test's name, and text that starts with its duration.
#[inline]
fn find(text: &str) -> Option<(&str, &str)> {
    match text.as_bytes() {
        [b'-', b'-', b'-', b' ', b'P' | b'F', _, _, _, b':', b' ', ..] => in_brackets(&text[10..]),
        [b'[', b' ', ..] => in_brackets(text.strip_prefix("[       OK ] ").or(text.strip_prefix("[  FAILED  ] "))?),
        [b'0'..=b'9', .., b's', b'e', b'c'] => ctest(text),
        [b'0'..=b'9', ..] => slowest_list(text),
        [b'P' | b'F', b'A', _, _, b' ', b'[', ..] => text[6..].split_once("] ").map(|(time, name)| (name, time)),
        [b'P' | b'F', b'A', _, _, b' ', .., b's', b')'] => in_brackets(&text[5..]),
        [0xe2, .., b's', b')'] => in_brackets(text.strip_prefix(['✓', '✔', '√', '✕', '✘'])?),
        [b'T', b'e', b's', b't', b's', ..] | [b'[', b'I' | b'E' | b'W', ..] => surefire(text),
        [b'T', b'e', b's', b't', b' ', .., b')', b'.'] => xctest(text),
        [b'P' | b'F', b'a', .., b's', b']'] => dotnet(text),
        [b'/', b'/', .., b's'] => bazel(text),
        _ => None,
    }
}

/// `name (1.5s)`: Go, GoogleTest, Jest, Mocha.
fn in_brackets(text: &str) -> Option<(&str, &str)> {
    text.rsplit_once(" (")
}

/// `3/9 Test #3: name ......   Passed    1.50 sec`
fn ctest(text: &str) -> Option<(&str, &str)> {
    let (_, rest) = text.split_once(" Test ")?.1.split_once(": ")?;
    let time = text.strip_suffix(" sec")?.rfind(' ')?;
    Some((rest.split(" ..").next()?, &text[time..]))
}

/// `1.50s call  name` from pytest, and `1.50s: name` from lit.
fn slowest_list(text: &str) -> Option<(&str, &str)> {
    let number = text.bytes().take_while(|byte| matches!(byte, b'0'..=b'9' | b'.')).count();
    let rest = text[number..].strip_prefix('s')?;
    let name = rest.strip_prefix(" call ").or(rest.strip_prefix(": ").filter(|name| name.contains(" :: ")))?;
    Some((name, &text[..=number]))
}

/// `Tests run: 4, …, Time elapsed: 1.5 s -- in name`
fn surefire(text: &str) -> Option<(&str, &str)> {
    let totals = if text.starts_with('[') {
        text.get(text.bytes().take(10).position(|byte| byte == b']')? + 2..)?
    } else {
        text
    };
    let (_, time) = totals.strip_prefix("Tests run: ")?.split_once("Time elapsed: ")?;
    Some((time.rsplit_once("- in ")?.1, time))
}

/// `Test Case 'name' passed (1.500 seconds).`
fn xctest(text: &str) -> Option<(&str, &str)> {
    Some((text.strip_prefix("Test Case '")?.rsplit_once('\'')?.0, in_brackets(text)?.1))
}

/// `Passed name [15 ms]`
fn dotnet(text: &str) -> Option<(&str, &str)> {
    text.strip_prefix("Passed ").or(text.strip_prefix("Failed "))?.rsplit_once(" [")
}

/// `//package:name    PASSED in 1.5s`
fn bazel(text: &str) -> Option<(&str, &str)> {
    let (name, result) = text.split_once(' ')?;
    let has_run = starts_with_any(result.trim_start(), &["PASSED", "FAILED", "TIMEOUT", "FLAKY"]);
    Some((name, result.rsplit_once(" in ").filter(|_| has_run)?.1))
}
