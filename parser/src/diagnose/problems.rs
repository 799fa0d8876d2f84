//! Joins the first pass's groups and the second pass's findings into one list of problems, with their marks.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::extract::Reading;
use super::finding::{Basis, Finding, Sighting};
use super::headline::shorten;
use super::rank::Ranked;
use super::{Baseline, Mark, Problem, Severity};
use crate::evidence::{Evidence, MOST_GROUPS, MOST_MARKS, severity};
use crate::shape::Shape;
use crate::units::LineNo;
use crate::words::{count, number};

pub struct Listing {
    pub problems: Vec<Problem>,
    pub marks: Vec<Mark>,
    /// For each cause, its index in `problems`.
    pub of_causes: Vec<u32>,
    pub notices: Vec<String>,
}

struct Entry<'a> {
    severity: Severity,
    text: &'a str,
    /// As the log shows it, for the baseline.
    shown: &'a str,
    count: u64,
}

#[derive(Default)]
struct Ledger<'a> {
    entries: Vec<Entry<'a>>,
    places: HashMap<(bool, Shape), u32>,
    /// The second pass's word on a line, which replaces the first's. `None` takes the mark away.
    revised: BTreeMap<LineNo, Option<Mark>>,
    dropped: u64,
}

/// `is_implicated` says whether a line lies in what failed.
pub fn list(
    evidence: &Evidence,
    steps: &[Reading],
    causes: &[Ranked],
    is_implicated: &dyn Fn(LineNo) -> bool,
    baseline: Option<Baseline>,
) -> Listing {
    let mut ledger = Ledger { dropped: evidence.groups.dropped, ..Ledger::default() };
    for group in &evidence.groups.all {
        let place = ledger.place(group.severity, group.shape, &group.text, &group.text);
        ledger.entries[place as usize].count = group.count;
    }
    let cause_shapes: HashSet<Shape> = causes.iter().map(|cause| cause.finding.shape).collect();
    let is_listed = |finding: &&Finding| {
        let is_firm = !finding.is_guess() && !finding.names_nothing() || finding.at.counted.is_some();
        is_firm && !matches!(finding.basis, Basis::LastWords) || cause_shapes.contains(&finding.shape)
    };
    for step in steps {
        for finding in step.findings.iter().filter(is_listed) {
            if finding.restates.is_some() {
                ledger.revise(evidence, &finding.at, None);
                continue;
            }
            let place = ledger.place(Severity::Error, finding.shape, &finding.text, &finding.at.shown);
            let entry = &mut ledger.entries[place as usize];
            if entry.text == finding.at.shown {
                entry.text = &finding.text;
            }
            ledger.revise(evidence, &finding.at, Some((place, finding.is_retried)));
        }
        for warning in &step.warnings {
            let place =
                ledger.place(Severity::Warning, severity::shape(&warning.shown), &warning.shown, &warning.shown);
            ledger.revise(evidence, warning, Some((place, true)));
        }
        step.ignored.iter().for_each(|line| ledger.revise(evidence, line, None));
    }

    let judge =
        |mark: &Mark| Mark { is_harmless: mark.severity == Severity::Warning || !is_implicated(mark.line), ..*mark };
    let mut marks: Vec<Mark> =
        evidence.marks.iter().filter(|mark| !ledger.revised.contains_key(&mark.line)).map(judge).collect();
    marks.extend(ledger.revised.values().flatten());
    marks.sort_by_key(|mark| mark.line);
    marks.dedup_by_key(|mark| mark.line);
    let of_causes = causes.iter().map(|cause| ledger.places[&(false, cause.finding.shape)]).collect();
    let mut listing = ledger.close(marks, of_causes, evidence.unmarked, baseline);
    if let Some(unread) = steps.iter().map(Reading::unread_lines).max().filter(|&unread| unread > 0) {
        listing.notices.push(format!(
            "What failed is too long to search whole. Its end was searched for causes, and the surroundings of its \
             first errors, which leaves out {}. A cause or a failed test there may be missing.",
            count(unread, "line")
        ));
    }
    listing
}

impl<'a> Ledger<'a> {
    fn place(&mut self, severity: Severity, shape: Shape, text: &'a str, shown: &'a str) -> u32 {
        *self.places.entry((severity == Severity::Warning, shape)).or_insert_with(|| {
            self.entries.push(Entry { severity, text, shown, count: 0 });
            self.entries.len() as u32 - 1
        })
    }

    /// Moves a line from the group that the first pass counted it in, to `place` or to none.
    fn revise(&mut self, evidence: &Evidence, line: &Sighting, to: Option<(u32, bool)>) {
        if self.revised.contains_key(&line.line) {
            return;
        }
        match line.counted.map(|(severity, shape)| evidence.groups.find(severity, shape)) {
            Some(Some(from)) => self.entries[from as usize].count = self.entries[from as usize].count.saturating_sub(1),
            Some(None) => self.dropped = self.dropped.saturating_sub(1),
            None => {}
        }
        let mark = to.map(|(problem, is_harmless)| {
            let entry = &mut self.entries[problem as usize];
            entry.count += 1;
            Mark { line: line.line, severity: entry.severity, problem, is_harmless }
        });
        self.revised.insert(line.line, mark);
    }

    /// Numbers the groups by their first marks, and keeps room for the causes.
    fn close(mut self, mut marks: Vec<Mark>, causes: Vec<u32>, unmarked: u64, baseline: Option<Baseline>) -> Listing {
        let mut problems: Vec<Problem> = Vec::new();
        let mut numbers: Vec<Option<u32>> = vec![None; self.entries.len()];
        let mut room = MOST_GROUPS - causes.len();
        marks.retain_mut(|mark| {
            let (entry, number) = (&mut self.entries[mark.problem as usize], &mut numbers[mark.problem as usize]);
            if number.is_none() {
                let is_cause = causes.contains(&mark.problem);
                if !is_cause && room == 0 {
                    self.dropped += std::mem::take(&mut entry.count);
                    return false;
                }
                room -= usize::from(!is_cause);
                *number = Some(problems.len() as u32);
                problems.push(Problem {
                    severity: entry.severity,
                    line: mark.line,
                    text: shorten(entry.text),
                    count: entry.count,
                    is_harmless: true,
                    is_in_baseline: baseline.is_some_and(|printed| printed(entry.shown)),
                });
            }
            mark.problem = number.unwrap_or_default();
            problems[mark.problem as usize].is_harmless &= mark.is_harmless;
            true
        });

        let mut notices = Vec::new();
        if self.dropped > 0 {
            let (limit, rest) = (number(MOST_GROUPS as u64), count(self.dropped, "more line"));
            notices.push(format!(
                "At most {limit} groups of problems are listed, which leaves out {rest} with errors or warnings."
            ));
        }
        if unmarked > 0 {
            notices.push(format!(
                "Only the first {} occurrences of problems are marked. All are counted.",
                number(MOST_MARKS as u64)
            ));
        }
        let of_causes = causes.iter().map(|&place| numbers[place as usize].unwrap_or_default()).collect();
        Listing { problems, marks, of_causes, notices }
    }
}
