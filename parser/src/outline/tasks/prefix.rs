//! The prefixes that runners put before the lines of tasks that run at once. Reading one keeps no state.

use memchr::memchr;
use serde::{Deserialize, Serialize};
use whyred_scan::LONGEST_WORD;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Style {
    /// `[web] `: concurrently, kubectl, Tekton, act, Jenkins. melos adds a colon.
    Brackets,
    /// `web:build: `: Turborepo.
    Target,
    /// `@shop/web: `: Lerna and Nx.
    Package,
    /// `packages/web build: `, and `packages/web build$ ` before the command: pnpm.
    Script,
    /// `db-1  | `: Docker Compose and foreman.
    Bar,
    /// `#12 3.456 `: BuildKit.
    Number,
    /// `hello> `: Nix.
    Arrow,
    /// `Step #1 - "test": `: Cloud Build.
    Step,
    /// A field of a record, which is not shown: the package in `go test -json`, and a flow in TeamCity.
    Field,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Prefix<'a> {
    pub style: Style,
    pub name: &'a str,
    pub rest: &'a str,
}

/// Where the first word of a line ends, if it is short enough to be a prefix.
#[inline]
pub fn first_word_end(text: &str) -> Option<usize> {
    whyred_scan::word_end(text.as_bytes())
}

/// What may be a task's prefix. Only the other lines can tell whether it is one.
#[inline]
pub fn find(text: &str, word_end: usize) -> Option<Prefix<'_>> {
    let (word, after) = text.as_bytes().split_at(word_end);
    let style = match (word, after) {
        ([b'[', ..], _) => Style::Brackets,
        ([b'#', b'0'..=b'9', ..], _) => Style::Number,
        (b"Step", [b' ', b'#', ..]) => Style::Step,
        ([_, .., b':'], _) => return Style::Target.split(text).or_else(|| Style::Package.split(text)),
        ([_, .., b'>'], _) => Style::Arrow,
        ([_, ..], [b' ', b' ' | b'|', ..]) => Style::Bar,
        ([_, ..], [b' ', second @ ..]) if matches!(second[..whyred_scan::word_end(second)?], [_, .., b':' | b'$']) => {
            Style::Script
        }
        _ => return None,
    };
    style.split(text)
}

/// The package that a record of `go test -json` is about.
#[inline]
pub fn field<'a>(raw: &'a [u8], text: &'a str) -> Option<Prefix<'a>> {
    const KEY: &[u8] = b"\",\"Package\":\"";
    let value = &raw[whyred_scan::find(raw.strip_suffix(b"}")?, KEY)? + KEY.len()..];
    let name = str::from_utf8(&value[..memchr(b'"', value)?]).ok()?;
    Some(Prefix { style: Style::Field, name, rest: text })
}

impl Style {
    pub const COUNT: usize = Self::Field as usize + 1;

    pub fn split(self, text: &str) -> Option<Prefix<'_>> {
        let (name, rest) = match self {
            Self::Brackets => brackets(text)?,
            Self::Target => word(text, ':').filter(|(name, _)| is_target(name))?,
            Self::Package => word(text, ':').filter(|(name, _)| is_package(name))?,
            Self::Script => script(text)?,
            Self::Bar => bar(text)?,
            Self::Number => number(text)?,
            Self::Arrow => word(text, '>').filter(|(name, _)| is_name(name, b""))?,
            Self::Step => step(text)?,
            Self::Field => return None,
        };
        let is_whole = rest.is_empty() || rest.starts_with(' ');
        is_whole.then(|| Prefix { style: self, name, rest: rest.get(1..).unwrap_or_default() })
    }
}

impl Prefix<'_> {
    /// Whether hardly anything but a runner of tasks prints the like, so that recurring is proof enough.
    pub fn is_distinctive(&self) -> bool {
        let stem = self.name.trim_end_matches(|letter: char| letter.is_ascii_digit());
        match self.style {
            Style::Step => true,
            Style::Brackets => self.name.starts_with("pod/") || self.name.contains(" : "),
            Style::Bar => stem.len() < self.name.len() && stem.ends_with(['-', '_']),
            _ => false,
        }
    }
}

fn word(text: &str, end: char) -> Option<(&str, &str)> {
    let (word, rest) = text.split_at(first_word_end(text)?);
    Some((word.strip_suffix(end)?, rest))
}

fn is_name(name: &str, marks: &[u8]) -> bool {
    let is_allowed = |byte: u8| {
        matches!(byte, b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'-' | b'_' | b'.' | b'@' | b'/')
            || marks.contains(&byte)
    };
    name.starts_with(|first: char| first.is_ascii_alphabetic() || matches!(first, '@' | '/' | '.'))
        && name.bytes().all(is_allowed)
}

/// Unlike `main.c:12`, `std::fmt` and grep's `./build.log:word`. The root package is `//`.
fn is_target(name: &str) -> bool {
    let Some((package, task)) = name.split_once(':') else { return false };
    task.starts_with(|first: char| first.is_ascii_alphabetic())
        && (package == "//" || !package.starts_with(['.', '/']))
        && !task.contains("::")
        && is_name(name, b":")
}

fn is_package(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_lowercase() || first == '@') && is_name(name, b"")
}

fn brackets(text: &str) -> Option<(&str, &str)> {
    let inner = text.strip_prefix('[')?;
    let is_numbered = match inner.as_bytes() {
        [b'0'..=b'9', b']', ..] | [b'0'..=b'9', b'0'..=b'9', b']', ..] => true,
        [b'a'..=b'z' | b'A'..=b'Z' | b'@', ..] => false,
        _ => return None,
    };
    let end = memchr(b']', &inner.as_bytes()[..inner.len().min(LONGEST_WORD)])?;
    let (name, rest) = (inner[..end].trim_end(), &inner[end + 1..]);
    // Jenkins's own lines, sbt's last, and pytest's workers, whose lines are one session's.
    let is_other = || {
        ["Pipeline", "success"].contains(&name)
            || name.strip_prefix("gw").is_some_and(|worker| worker.parse::<u16>().is_ok())
    };
    (is_numbered || !is_other() && is_name(name, b": ")).then(|| (name, rest.strip_prefix(':').unwrap_or(rest)))
}

fn script(text: &str) -> Option<(&str, &str)> {
    let folder = first_word_end(text)?;
    let end = folder + 1 + first_word_end(text.get(folder + 1..)?)?;
    let name = text[..end].strip_suffix([':', '$'])?;
    is_name(name, b": +").then(|| (name, &text[end..]))
}

fn bar(text: &str) -> Option<(&str, &str)> {
    let (name, rest) = text.split_at(first_word_end(text)?);
    let rest = rest.trim_ascii_start().strip_prefix('|')?;
    is_name(name, b"").then_some((name, rest))
}

fn number(text: &str) -> Option<(&str, &str)> {
    let (name, rest) = text.split_at(first_word_end(text)?);
    name.strip_prefix('#')?.parse::<u16>().ok()?;
    let (time, output) = rest.get(1..)?.split_at(first_word_end(&rest[1..]).unwrap_or(0));
    let is_time = time.contains('.') && time.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
    Some((name, if is_time { output } else { rest }))
}

fn step(text: &str) -> Option<(&str, &str)> {
    let after = text.strip_prefix("Step #")?.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let rest = match after.strip_prefix(" - \"") {
        Some(named) => named.split_once('"')?.1,
        None => after,
    };
    Some((&text[..text.len() - rest.len()], rest.strip_prefix(':')?))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(line: &str) -> Option<(Style, &str, &str)> {
        find(line, first_word_end(line)?).map(|prefix| (prefix.style, prefix.name, prefix.rest))
    }

    #[test]
    fn a_prefix_comes_off_and_depth_stays() {
        for (line, style, name, rest) in [
            ("[0]   at f", Style::Brackets, "0", "  at f"),
            ("[pod/web-1/app] up", Style::Brackets, "pod/web-1/app", "up"),
            ("[build : compile] ok", Style::Brackets, "build : compile", "ok"),
            ("[cart]: ok", Style::Brackets, "cart", "ok"),
            ("@shop/web:test:unit:", Style::Target, "@shop/web:test:unit", ""),
            ("@shop/web: ok", Style::Package, "@shop/web", "ok"),
            ("apps/web test:unit$ jest", Style::Script, "apps/web test:unit", "jest"),
            (". lint:   3:1", Style::Script, ". lint", "  3:1"),
            ("db-1    | ready", Style::Bar, "db-1", "ready"),
            ("#7 1.250   a.c", Style::Number, "#7", "  a.c"),
            ("#7 DONE 1.2s", Style::Number, "#7", "DONE 1.2s"),
            ("hello> make", Style::Arrow, "hello", "make"),
            ("Step #1 - \"a: b\": ok", Style::Step, "Step #1 - \"a: b\"", "ok"),
        ] {
            assert_eq!(read(line), Some((style, name, rest)), "{line}");
        }
    }

    #[test]
    fn places_and_counts_are_no_prefixes() {
        for line in [
            "[3/9] Linking",
            "[gw0] PASSED",
            "[10:00:01] a",
            "[a](b)",
            "main.c:12: error",
            "./a.log:os: linux",
            "Tests: 3",
            "<b> a",
            "   12 | x",
            "é: é",
            "#1é",
        ] {
            assert_eq!(read(line), None, "{line}");
        }
    }
}
