//! Helpers that describe an outline in a few lines, and the guarantees that every outline keeps.

mod limits;
mod timing;

use super::{Outline, SectionKind};
use crate::log::Log;
use crate::testing::{first_log, read};
use crate::units::seconds;
use crate::verdict::Verdict;

/// Turns lines such as `12 text` into a GitHub log. A line with no seconds gets no stamp.
pub fn github(lines: &str) -> String {
    let stamp = |line: &str| match line.split_once(' ').and_then(|(time, text)| Some((time.parse::<u32>().ok()?, text)))
    {
        Some((time, text)) => {
            format!("2026-03-01T{:02}:{:02}:{:02}.0000000Z {text}\n", time / 3600, time / 60 % 60, time % 60)
        }
        None => format!("{line}\n"),
    };
    lines.lines().map(stamp).collect()
}

pub fn outline_of(log: &Log) -> &Outline {
    &log.analysis().expect("the log should be read through").outline
}

/// The format, the CI system's outcome and the duration, then a line for each section.
pub fn describe(input: &str) -> String {
    let entries = read(input);
    let log = first_log(&entries);
    let outline = outline_of(log);
    assert_sound(outline, log.text.line_count());
    let time = |time: Option<i64>| time.map(|time| format!(" {}s", seconds(time))).unwrap_or_default();
    let outcome = outline.outcome.map(|outcome| format!(" {} {}", outcome.verdict.name(), outcome.ending.name()));
    let mut words = format!("{}{}{}", log.text.format.name, outcome.unwrap_or_default(), time(outline.duration));
    for section in &outline.sections {
        let status = match (section.status, section.kind) {
            (_, SectionKind::Script) => " script",
            (Verdict::Failed, _) => " failed",
            (Verdict::Passed, _) => " passed",
            (Verdict::Unknown, _) => "",
        };
        let (indent, lines) = (".".repeat(section.depth.into()), section.lines);
        words += &format!(
            "\n{indent}{}-{}{status}{}: {}",
            lines.first.0,
            lines.last.0,
            time(section.duration),
            section.title
        );
    }
    words
}

/// Checks a log against its description, also with a shell prompt above it.
#[track_caller]
pub fn check(input: &str, expected: &[&str]) {
    assert_eq!(describe(input).lines().collect::<Vec<_>>(), expected);
    let prompted = describe(&format!("Nightly build\n$ cat build.log\n{input}"));
    assert_eq!(prompted.lines().next(), Some(expected[0]), "under a title and a prompt");
}

pub fn assert_sound(outline: &Outline, lines: u64) {
    let mut last_at_depth: Vec<u64> = Vec::new();
    for (index, section) in outline.sections.iter().enumerate() {
        assert!(
            !section.lines.is_empty() && section.lines.first.0 >= 1 && section.lines.last.0 <= lines,
            "{section:?}"
        );
        assert!(section.duration.is_none_or(|duration| duration >= 0), "{section:?}");
        assert!(section.timed.is_none_or(|span| span.start <= span.end), "{section:?}");
        let depth = usize::from(section.depth);
        match section.parent.map(|id| (id.0 as usize, outline.section(id))) {
            Some((id, parent)) => {
                assert!(id < index && parent.depth + 1 == section.depth, "{section:?}");
                assert_eq!(parent.lines.intersection(section.lines), section.lines, "{parent:?}");
            }
            None => assert_eq!(depth, 0),
        }
        assert!(last_at_depth.get(depth).is_none_or(|&last| last < section.lines.first.0), "{section:?}");
        last_at_depth.truncate(depth);
        last_at_depth.push(section.lines.last.0);
    }
    assert!(outline.ticks.is_sorted_by(|a, b| a.line < b.line && a.time <= b.time), "{:?}", outline.ticks);
}
