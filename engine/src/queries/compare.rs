//! Choosing a passing run, and what differs from it.

use std::ops::ControlFlow;

use crate::view::{self, RowKey};
use crate::workspace::LogId;
use serde::{Deserialize, Serialize};
use whyred_parser::compare::{self, Comparison, SectionMatch, Span, VersionChange};
use whyred_parser::log::Log;
use whyred_parser::units::{LineRange, Micros};
use whyred_parser::words;

use super::open::{self, Origin};
use super::{Handler, Query, handler};
use crate::baseline::{self, Choice};
use crate::engine::Engine;

pub const HANDLERS: &[Handler] =
    &[handler::<SetBaseline>(), handler::<NameBaseline>(), handler::<ReadOffer>(), handler::<ReadChanges>()];

const PREVIEW_BYTES: usize = 200;

/// With neither an input nor a member, it ends the comparison. The status says what came of it, by its ticket.
#[derive(Serialize, Deserialize)]
pub struct SetBaseline {
    pub ticket: u32,
    pub input: Option<Origin>,
    pub member: Option<String>,
}

impl Query for SetBaseline {
    type Answer = ();

    fn answer(self, engine: &mut Engine) -> Result<(), String> {
        let choice = match self.input {
            Some(origin) => {
                let input = engine.workspace.next_input();
                engine.workspace.set_aside(input);
                engine.workspace.give_head_start(compare::HeadStart::for_baseline());
                open::add(engine, vec![origin]);
                Choice::Input(input)
            }
            None => self.member.map_or(Choice::Nothing, Choice::Member),
        };
        engine.baseline.choose(self.ticket, choice);
        engine.is_idle = false;
        Ok(())
    }
}

/// What to give [`SetBaseline`] as the member, for a listed log.
#[derive(Serialize, Deserialize)]
pub struct NameBaseline(pub LogId);

impl Query for NameBaseline {
    type Answer = String;

    fn answer(self, engine: &mut Engine) -> Result<String, String> {
        Ok(baseline::name_of(&engine.workspace, engine.log(self.0)?))
    }
}

#[derive(Serialize, Deserialize)]
pub struct ReadOffer;

/// Two open logs that look like runs of one job.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Offer {
    pub failed: LogId,
    pub passed: LogId,
    pub sentence: String,
}

impl Query for ReadOffer {
    type Answer = Option<Offer>;

    fn answer(self, engine: &mut Engine) -> Result<Option<Offer>, String> {
        let Some((failed, passed)) = baseline::offer(&engine.workspace) else { return Ok(None) };
        let sentence = format!("These two logs look like one job, and {} passed.", engine.log(passed)?.path);
        Ok(Some(Offer { failed, passed, sentence }))
    }
}

/// A comparison in a line.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Compared {
    pub sentence: String,
    pub has_new_lines: bool,
    pub has_little_in_common: bool,
    pub has_baseline_failed: bool,
}

impl Compared {
    pub fn of(comparison: &Comparison) -> Self {
        Self {
            sentence: compare::words::summary(comparison),
            has_new_lines: !comparison.new_lines.is_empty(),
            has_little_in_common: comparison.has_little_in_common(),
            has_baseline_failed: comparison.has_baseline_failed,
        }
    }

    /// To follow "the".
    pub fn baseline_name(&self) -> &'static str {
        if self.has_baseline_failed { "other failed run" } else { "passing run" }
    }
}

/// The contents of the Changes panel, with at most `limit` in each list.
#[derive(Serialize, Deserialize)]
pub struct ReadChanges {
    pub log: LogId,
    pub limit: usize,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Changes {
    /// The baseline's, then the log's.
    pub durations: Option<(Micros, Micros)>,
    pub lists: Vec<ChangeList>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct ChangeList {
    pub title: String,
    pub listed: Vec<Change>,
    pub left: usize,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Change {
    pub text: String,
    pub figure: String,
    pub details: String,
    /// `None` for what only the baseline has.
    pub place: Option<RowKey>,
}

impl Query for ReadChanges {
    type Answer = Option<Changes>;

    fn answer(self, engine: &mut Engine) -> Result<Option<Changes>, String> {
        let log = engine.log(self.log)?;
        let (Some(analysis), Some(comparison)) = (log.analysis(), log.comparison()) else { return Ok(None) };
        let (outline, sections) = (&analysis.outline, &comparison.sections);
        let list = |title: &str, count: usize, change: &dyn Fn(usize) -> Change| ChangeList {
            title: format!("{title} · {}", words::number(count as u64)),
            listed: (0..count.min(self.limit)).map(change).collect(),
            left: count.saturating_sub(self.limit),
        };
        let header = |span: &Span| Some(view::header_key(outline, span.id));
        let notable = sections.matched.iter().filter(|pair| pair.is_notable());
        let (slower, faster): (Vec<_>, Vec<_>) = notable.partition(|pair| pair.change() > Some(0));
        let (added, missing, runs) = (&sections.added, &sections.missing, &comparison.new_lines);
        let lists = vec![
            list("Changed versions", comparison.versions.len(), &|at| version(&comparison.versions[at])),
            list("Slower", slower.len(), &|at| timing(slower[at], header(&slower[at].log))),
            list("Slower tests", comparison.slower_tests.len(), &|at| slower_test(&comparison.slower_tests[at])),
            list("Added sections", added.len(), &|at| section(&added[at], header(&added[at]))),
            list("Missing sections", missing.len(), &|at| section(&missing[at], None)),
            list("Faster", faster.len(), &|at| timing(faster[at], header(&faster[at].log))),
            list("Runs of new lines", runs.len(), &|at| new_lines(log, runs[at])),
        ];
        Ok(Some(Changes { durations: comparison.baseline_duration.zip(outline.duration), lists }))
    }
}

fn version(change: &VersionChange) -> Change {
    Change {
        text: change.in_words(&str::to_owned),
        figure: String::new(),
        details: format!("{} · line {}", change.kind.name(), words::number(change.line.0)),
        place: Some(RowKey::line(change.line)),
    }
}

fn timing(pair: &SectionMatch, place: Option<RowKey>) -> Change {
    let [before, now] = [&pair.baseline, &pair.log].map(|span| span.duration.unwrap_or(0));
    let sign = if now > before { '+' } else { '−' };
    Change {
        text: pair.log.title.clone(),
        figure: format!("{sign}{}", words::duration(now.saturating_sub(before).saturating_abs())),
        details: format!("{} → {}", words::duration(before), words::duration(now)),
        place,
    }
}

fn slower_test(test: &compare::SlowerTest) -> Change {
    Change {
        text: test.id.clone(),
        figure: format!("+{}", words::duration(test.duration - test.baseline_duration)),
        details: format!("{} → {}", words::duration(test.baseline_duration), words::duration(test.duration)),
        place: Some(RowKey::line(test.line)),
    }
}

fn section(span: &Span, place: Option<RowKey>) -> Change {
    let figure = span.duration.map(words::duration).unwrap_or_default();
    Change { text: span.title.clone(), figure, details: String::new(), place }
}

fn new_lines(log: &Log, lines: LineRange) -> Change {
    let mut text = String::new();
    // A file that can no longer be read is reported where its rows are.
    _ = log.text.read(lines, |line| {
        text = words::clip(line.text.trim(), PREVIEW_BYTES);
        ControlFlow::Break(())
    });
    Change {
        text,
        figure: if lines.len() > 1 { words::count(lines.len(), "line") } else { String::new() },
        details: format!("line {}", words::number(lines.first.0)),
        place: Some(RowKey::line(lines.first)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::job;

    /// Two folders of logs, the second as the baseline.
    fn compared(red: &[(&str, String)], green: &[(&str, String)]) -> Engine {
        let mut engine = Engine::default();
        let bring = |engine: &mut Engine, path: &str, logs: &[(&str, String)]| {
            engine.sources = logs.iter().map(|(_, log)| log.clone().into_bytes().into()).collect();
            Origin::Folder { path: path.into(), files: logs.iter().map(|(name, _)| name.to_string()).collect() }
        };
        let red = bring(&mut engine, "red", red);
        open::add(&mut engine, vec![red]);
        let input = Some(bring(&mut engine, "green", green));
        SetBaseline { ticket: 1, input, member: None }.answer(&mut engine).unwrap();
        while engine.step() {}
        engine
    }

    fn build(first: &[(&str, u32, &str)], seconds: u32, numpy: &str, last: &[(&str, u32, &str)]) -> String {
        let installed = format!("Resolving\nUnpacking\nSuccessfully installed numpy-{numpy}");
        job(&[first, &[("pip install .", seconds, &installed), ("make", 20, "compiling\nlinking")], last].concat())
    }

    #[test]
    fn changes_are_listed_by_kind() {
        let red = build(&[("./warm-cache", 1, "warm")], 150, "2.0.0", &[]);
        let green = build(&[], 30, "1.26.4", &[("./upload", 1, "sent")]);
        let mut engine = compared(&[("build.txt", red)], &[("build.txt", green)]);
        let lists = ReadChanges { log: LogId(0), limit: 8 }.answer(&mut engine).unwrap().unwrap().lists;
        let listed = |title: &str| -> Vec<[&str; 3]> {
            let list = lists.iter().find(|list| list.title.starts_with(&format!("{title} ·"))).unwrap();
            list.listed.iter().map(|it| [&*it.text, &it.figure, &it.details]).collect()
        };
        assert_eq!(listed("Changed versions")[0][0], "numpy 1.26.4 → 2.0.0");
        assert_eq!(listed("Slower"), [["Run pip install .", "+2m 00s", "30s → 2m 30s"]]);
        assert_eq!(listed("Added sections"), [["Run ./warm-cache", "1.0s", ""]]);
        assert_eq!(listed("Missing sections"), [["Run ./upload", "1.0s", ""]]);
    }

    #[test]
    fn each_job_meets_its_namesake_and_unrelated_logs_are_called_that() {
        let prose = |word: &str| (1..=50).map(|n| format!("{word} {}long\n", "very ".repeat(n))).collect();
        let red = [("1_build.txt", build(&[], 30, "2.0.0", &[])), ("2_docs.txt", prose("chapter"))];
        let green = [("1_docs.txt", prose("preface")), ("2_build.txt", build(&[], 30, "1.26.4", &[]))];
        let engine = compared(&red, &green);
        let [build, docs] =
            [0, 1].map(|id| Compared::of(engine.log(LogId(id)).unwrap().comparison().unwrap()).sentence);
        assert!(build.starts_with("Compared with green/2_build.txt"), "{build}");
        assert!(docs.starts_with("This log and green/1_docs.txt have little in common"), "{docs}");
    }
}
