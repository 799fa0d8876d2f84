//! Takes off what build tools put before another program's output, so that one rule fits it anywhere.

use crate::level;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Level {
    #[default]
    None,
    Info,
    Warning,
    Error,
}

impl Level {
    fn of(word: &str) -> Self {
        match level::Level::of(word) {
            None => Self::None,
            Some(level::Level::Debug | level::Level::Info) => Self::Info,
            Some(level::Level::Warning) => Self::Warning,
            Some(level::Level::Error) => Self::Error,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Split<'a> {
    /// The line without its prefixes and the space around it.
    pub bare: &'a str,
    /// Where `bare` starts in the line.
    pub start: usize,
    /// The columns between the prefixes and `bare`.
    pub indent: usize,
    pub level: Level,
}

const MOST_PREFIXES: usize = 4;
const MOST_LOGGER_FIELDS: usize = 6;

pub fn split(text: &str) -> Split<'_> {
    let (mut rest, mut level) = (text, Level::None);
    for _ in 0..MOST_PREFIXES {
        let trimmed = rest.trim_start();
        let found = logged(trimmed).or_else(|| bracketed(trimmed));
        let Some((after, said)) = found.or_else(|| Some((unbracketed(trimmed)?, Level::None))) else {
            break;
        };
        rest = after.strip_prefix(' ').unwrap_or(after);
        level = if said == Level::None { level } else { said };
    }
    let bare = rest.trim_start();
    let indent = rest[..rest.len() - bare.len()].chars().map(|space| if space == '\t' { 4 } else { 1 }).sum();
    Split { bare: bare.trim_end(), start: text.len() - bare.len(), indent, level }
}

/// A logger's own fields, up to its level: `09:15:00.702 api.py DEBUG` or `… - app - INFO -`. Its time may have been
/// taken for the log's clock already.
fn logged(text: &str) -> Option<(&str, Level)> {
    let is_module =
        |word: &str| word.contains('.') && word.bytes().all(|byte| byte.is_ascii_lowercase() || b"._".contains(&byte));
    let has_no_time = is_module(text.split(' ').next()?);
    if !has_no_time && !text.trim_start_matches('[').starts_with(|first: char| first.is_ascii_digit()) {
        return None;
    }
    let mut rest = text;
    let mut fields_after_time = has_no_time.then_some(0);
    for _ in 0..if has_no_time { 2 } else { MOST_LOGGER_FIELDS } {
        let (word, after) = rest.trim_start().split_once(' ')?;
        rest = after;
        let word = word.trim_matches(['[', ']']);
        let level = match if word.contains(char::is_lowercase) { Level::None } else { Level::of(word) } {
            level @ (Level::Info | Level::Warning) => level,
            // Straight after a CI system's time, it is a tool's own first word, which rules know.
            Level::Error if fields_after_time > Some(0) => Level::Error,
            _ => {
                fields_after_time = fields_after_time.map(|fields| fields + 1).or(is_time(word).then_some(0));
                continue;
            }
        };
        let message = rest.strip_prefix(['-', '|']).filter(|it| it.starts_with(' ')).unwrap_or(rest);
        return (fields_after_time.is_some() && message.contains(char::is_alphabetic)).then_some((message, level));
    }
    None
}

/// Maven's and sbt's levels, Ant's tasks, times, and the ranks of a parallel job.
fn bracketed(text: &str) -> Option<(&str, Level)> {
    let inner = text.strip_prefix('[')?;
    let end = inner.bytes().take(40).position(|byte| byte == b']')?;
    let (label, rest) = (&inner[..end], &inner[end + 1..]);
    let level = match label {
        _ if let level @ (Level::Info | Level::Warning | Level::Error) = Level::of(label) => level,
        "exec" | "java" | "javac" | "junit" | "scalac" | "ant:checkstyle" | "ant:javac" => Level::None,
        // concurrently numbers its commands.
        _ if label.len() <= 2 && label.parse::<u8>().is_ok() => Level::None,
        _ if label.starts_with("rank") => return Some((rest.strip_prefix(':')?, Level::None)),
        // fastlane: `[10:00:01]: ▸ output`
        _ if is_time(label) && rest.starts_with(": ") => {
            return Some((rest[1..].trim_start_matches(" ▸"), Level::None));
        }
        _ if is_time(label) || label.starts_with("xUnit.net ") => Level::None,
        _ => return None,
    };
    (rest.is_empty() || rest.starts_with([' ', '\t'])).then_some((rest, level))
}

fn unbracketed(text: &str) -> Option<&str> {
    let end = text.bytes().take(64).position(|byte| byte == b' ').or((text.len() < 64).then_some(text.len()))?;
    let (word, rest) = text.split_at(end);
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let second = || rest.get(1..).map(|rest| rest.split_at(rest.find(' ').unwrap_or(rest.len())));
    match word.as_bytes() {
        // BuildKit: `#12 3.456 output`
        [b'#', ..] if is_number(&word[1..]) => match second()? {
            (time, rest) if time.split_once('.').is_some_and(|(a, b)| is_number(a) && is_number(b)) => Some(rest),
            ("ERROR:", _) => Some(rest),
            _ => None,
        },
        // lit's frame around a command's output.
        b"#" => rest.strip_prefix(" |"),
        b"DEBUG" => second().filter(|(place, _)| place.starts_with("util.py:")).map(|(_, rest)| rest),
        // Terraform's frame.
        [0xe2, 0x94, 0x82] => Some(rest),
        // Netlify: `6:14:03 PM: output`
        [b'0'..=b'9', ..] if word.contains(':') && (rest.starts_with(" PM:") || rest.starts_with(" AM:")) => {
            Some(&rest[4..])
        }
        [b'0'..=b'9', ..] if is_time(word) => Some(rest),
        // Amplify's names for standard output and standard error.
        b"[INFO]:" | b"[WARNING]:" => Some(rest),
        // Turborepo and pnpm: `web:build: output`
        [.., b':'] => {
            [":build:", ":test:", ":lint:", ":typecheck:"].iter().any(|it| word.ends_with(it)).then_some(rest)
        }
        // Compose: `db-1  | output`
        [b'a'..=b'z', .., b'-' | b'_', b'0'..=b'9'] => rest.trim_start().strip_prefix('|'),
        _ => None,
    }
}

fn is_time(text: &str) -> bool {
    text.bytes().filter(|&byte| byte == b':').count() >= 2
        && text.len() >= 8
        && !text.ends_with(':')
        && text.bytes().all(|byte| byte.is_ascii_digit() || b":.,-+TZ ".contains(&byte))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prefixes_come_off_and_depth_stays() {
        for (line, bare, indent, level) in [
            ("[ERROR]   symbol: x", "symbol: x", 2, Level::Error),
            ("#7 1.250 [warn] old", "old", 0, Level::Warning),
            ("[10:01:02] \tat x ", "at x", 4, Level::None),
            ("[10:01:02]: ▸ a.m:1: error: no", "a.m:1: error: no", 0, Level::None),
            ("db-1   | FATAL: no role", "FATAL: no role", 0, Level::None),
            ("DEBUG util.py:12:  No match", "No match", 1, Level::None),
            ("# | a.c:1: error: no", "a.c:1: error: no", 0, Level::None),
            ("[0]     at f", "at f", 4, Level::None),
            ("09:15:00.702 api.py   DEBUG  error: Bad file", "error: Bad file", 0, Level::Info),
            ("2026-01-01 10:00:00,123 - app - ERROR - no rate", "no rate", 0, Level::Error),
            ("api.py   DEBUG  error: Bad file", "error: Bad file", 0, Level::Info),
            ("10:00:00 ERROR in ./a.js", "ERROR in ./a.js", 0, Level::None),
            ("[404] a.md", "[404] a.md", 0, Level::None),
            ("  12 | let x;", "12 | let x;", 2, Level::None),
            ("[  FAILED  ] A.b", "[  FAILED  ] A.b", 0, Level::None),
            ("#3 0x4f in main", "#3 0x4f in main", 0, Level::None),
        ] {
            let split = split(line);
            assert_eq!((split.bare, split.indent, split.level), (bare, indent, level), "{line}");
        }
    }
}
