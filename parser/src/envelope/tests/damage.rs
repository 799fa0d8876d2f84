//! What people do to a log on its way here. Some of it loses nothing, and none of it may make a failure pass.

use proptest::prelude::*;
use proptest::sample::Index;

use super::samples::{SAMPLES, Sample, answer};
use crate::envelope::timestamp;
use crate::testing::{read, seeded};
use crate::verdict::Verdict;

#[derive(Debug, Clone, Copy)]
enum Damage {
    KeepStart(usize),
    KeepEnd(usize),
    StripStamps,
    StripMarkers,
    StripEscapes,
    Mask(char),
    Number(&'static str),
    Indent(&'static str),
    SpellEscapes,
    WindowsLineEnds,
    Highlight(usize),
}

const HARMLESS: [Damage; 7] = [
    Damage::Number("\t"),
    Damage::Number(":"),
    Damage::Indent("    "),
    Damage::Indent("\t"),
    Damage::Indent("> "),
    Damage::SpellEscapes,
    Damage::WindowsLineEnds,
];

impl Damage {
    fn to(self, log: &str) -> String {
        let lines = || log.split_inclusive('\n');
        match self {
            Self::KeepStart(count) => lines().take(count).collect(),
            Self::KeepEnd(count) => lines().skip(lines().count().saturating_sub(count)).collect(),
            Self::StripStamps => lines().map(without_stamp).collect(),
            Self::StripMarkers => replace(r"##\[[^\]\n]*\]|(section|travis)_\w+:[^\r\n]*\r|\[Pipeline\] ", log),
            Self::StripEscapes => replace(r"\x1b\[[0-9;]*[mK]|\x1b_bk;t=\d+\x07", log),
            // A runner masks what it is given, and then adds its stamp.
            Self::Mask(secret) => {
                let masked = |line: &str| {
                    let (stamp, rest) = line.split_at(line.len() - without_stamp(line).len());
                    format!("{stamp}{}", rest.replace(secret, "***"))
                };
                lines().map(masked).collect()
            }
            Self::Number("\t") => lines().zip(1..).map(|(line, number)| format!("{number:6}\t{line}")).collect(),
            Self::Number(after) => lines().zip(1..).map(|(line, number)| format!("{number}{after}{line}")).collect(),
            Self::Indent(indent) => lines().map(|line| format!("{indent}{line}")).collect(),
            Self::WindowsLineEnds => log.replace('\n', "\r\n"),
            Self::Highlight(number) => {
                let colour = |at| if at == number { "\x1b[31m" } else { "" };
                lines().zip(1..).flat_map(|(line, at)| [colour(at), line]).collect()
            }
            Self::SpellEscapes => log.replace('\x1b', "^[").replace('\x07', "^G"),
        }
    }

    /// Every kind that can be done to this log.
    fn all(log: &str) -> Vec<Self> {
        let mut secrets: Vec<char> = log.chars().filter(char::is_ascii_graphic).collect();
        secrets.sort_unstable();
        secrets.dedup();
        let cuts = (1..log.lines().count())
            .flat_map(|count| [Self::KeepStart(count), Self::KeepEnd(count), Self::Highlight(count)]);
        let strips = [Self::StripStamps, Self::StripMarkers, Self::StripEscapes];
        cuts.chain(strips).chain(HARMLESS).chain(secrets.into_iter().map(Self::Mask)).collect()
    }
}

fn without_stamp(line: &str) -> &str {
    timestamp::prefix(line.as_bytes(), false).map_or(line, |found| &line[line.len() - found.rest.len()..])
}

fn replace(pattern: &str, log: &str) -> String {
    regex::Regex::new(pattern).unwrap().replace_all(log, "").into()
}

fn has_passed(log: &str) -> bool {
    let entries = read(log);
    let mut analyses = entries.iter().filter_map(|entry| entry.log()?.analysis());
    analyses.any(|analysis| analysis.diagnosis.verdict == Verdict::Passed)
}

/// Cut down to a part that succeeded, these are the whole log of a run that passed.
const PASS_WHEN_CUT: [&str; 3] = [
    "The health check fails",
    "It passes inside a script, which then fails",
    "Copied from the page, with another service inside",
];

fn failures() -> Vec<&'static Sample> {
    SAMPLES
        .iter()
        .filter(|sample| sample.expected.starts_with("failed") && !PASS_WHEN_CUT.contains(&&*sample.title))
        .collect()
}

#[test]
fn no_one_damage_makes_a_failure_pass() {
    let faults = |sample: &Sample| -> Vec<String> {
        let passing = Damage::all(&sample.log).into_iter().filter(|damage| has_passed(&damage.to(&sample.log)));
        passing.map(|damage| format!("{}: {}: {damage:?}", sample.format, sample.title)).collect()
    };
    assert!(failures().len() > 40);
    let faults: Vec<String> = failures().into_iter().flat_map(faults).collect();
    assert!(faults.is_empty(), "{faults:#?}");
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn nor_do_several(sample: Index, damages in prop::collection::vec(any::<Index>(), 2..5)) {
        let mut log = sample.get(&failures()).log.clone();
        for damage in damages {
            // The kinds that there are few of would seldom come up.
            let all = Damage::all(&log);
            let few: Vec<Damage> =
                all.iter().copied().filter(|it| !matches!(it, Damage::Mask(_) | Damage::KeepStart(_) | Damage::KeepEnd(_) | Damage::Highlight(_))).collect();
            log = damage.get(if damage.index(1000) % 2 == 0 { &all } else { &few }).to(&log);
        }
        prop_assert!(!has_passed(&log), "{log}");
    }
}

#[test]
fn harmless_damage_changes_no_answer() {
    let is_long_enough = |sample: &&Sample| {
        sample.log.lines().filter(|line| !line.is_empty()).count() >= 3 && !sample.title.contains("from the page")
    };
    let faults = |sample: &Sample| -> Vec<String> {
        let changing = HARMLESS.into_iter().filter(|damage| answer(&damage.to(&sample.log)) != sample.expected);
        changing.map(|damage| format!("{}: {}: {damage:?}", sample.format, sample.title)).collect()
    };
    let faults: Vec<String> = SAMPLES.iter().filter(is_long_enough).flat_map(faults).collect();
    assert!(faults.is_empty(), "{faults:#?}");
}
