//! The second pass: runs every rule over an excerpt, and gathers its lines into whole diagnostics.

mod describe;
mod hindsight;
mod hits;
mod warnings;

use std::ops::RangeInclusive;

use super::blocks::Blocks;
use super::excerpt::Excerpt;
use super::finding::{Finding, Sighting};
use super::{guess, headline, restated, vague};
use crate::evidence::counts::{self, Counts};
use crate::evidence::rules::{Hit, Role, Rules};
use crate::units::{LineNo, LineRange};

/// How many findings back those of a test's output are looked for.
const MOST_GIVEN_UP: usize = 250;
/// A command that a script runs this soon after an error is clearing up.
const CLEARING_UP_LINES: u64 = 3;

/// What one failed step says.
#[derive(Default)]
pub struct Reading<'a> {
    /// In line order.
    pub findings: Vec<Finding<'a>>,
    pub totals: Vec<(LineNo, Hit<'a>, Counts)>,
    /// Warnings that only a rule knows.
    pub warnings: Vec<Sighting>,
    /// Lines that the first pass counted and a rule says to ignore.
    pub ignored: Vec<Sighting>,
    /// Lines of ordinary output: those that no rule fits and no block holds.
    pub ordinary_lines: u64,
    /// Whether it is what is left of a step whose failed tasks were read apart.
    pub is_remainder: bool,
    /// What was read, with each row's rule.
    parts: Vec<(Excerpt, Vec<Option<Hit<'a>>>)>,
}

impl Reading<'_> {
    /// How many lines of it were left unread, for the budget.
    pub fn unread_lines(&self) -> u64 {
        self.parts.iter().map(|(excerpt, _)| excerpt.unread_before).sum()
    }

    /// The excerpt that holds a line, and its row there.
    pub fn locate(&self, line: LineNo) -> Option<(Blocks<'_>, usize)> {
        self.parts.iter().find_map(|(excerpt, hits)| {
            Some((Blocks { excerpt, hits }, excerpt.rows.binary_search_by_key(&line, |row| row.line).ok()?))
        })
    }
}

pub fn read(excerpts: Vec<Excerpt>, rules: &Rules) -> Reading<'_> {
    let mut reading = Reading::default();
    let count = excerpts.len();
    for (index, excerpt) in excerpts.into_iter().enumerate() {
        reading.ordinary_lines += if index > 0 { excerpt.unread_before } else { 0 };
        let hits = hits::of(&excerpt, rules);
        let mut pass = Pass {
            excerpt: &excerpt,
            hits: &hits,
            rules,
            own: reading.findings.len(),
            reading: &mut reading,
            ordinary: Vec::new(),
            traced: None,
        };
        pass.run();
        if index + 1 == count {
            pass.note_last_words();
        }
        reading.parts.push((excerpt, hits));
    }
    reading.findings.sort_by_key(|finding| finding.at.line);
    hindsight::restore_futile_retries(&mut reading);
    restated::mark(&mut reading.findings);
    reading
}

struct Pass<'p, 'a> {
    excerpt: &'p Excerpt,
    hits: &'p [Option<Hit<'a>>],
    rules: &'a Rules,
    reading: &'p mut Reading<'a>,
    /// Where this excerpt's findings start.
    own: usize,
    /// Rows that nothing has claimed since the last wrapper, each with its position.
    ordinary: Vec<(usize, u64)>,
    /// The last row, if it is a command that a shell traced.
    traced: Option<usize>,
}

impl<'a> Pass<'_, 'a> {
    fn run(&mut self) {
        let mut row = 0;
        while row < self.hits.len() {
            let last = self.take(row);
            (row..=last).for_each(|row| self.note(row));
            if !self.excerpt.bare(row).is_empty() {
                let is_trace = |hit: Hit| hit.rule.role == Role::Progress && hit.pattern.has_group("command");
                self.traced = self.hits[row].is_some_and(is_trace).then_some(row);
            }
            row = last + 1;
        }
    }

    /// Makes what it can of `row`, and returns the last row that it used.
    fn take(&mut self, row: usize) -> usize {
        let blocks = Blocks { excerpt: self.excerpt, hits: self.hits };
        let Some(hit) = self.hits[row] else { return self.take_unknown(&blocks, row) };
        let last = blocks.end(row, hit.rule);
        let is_failing_total = || counts::of(self.excerpt.bare(row)).failures().is_some_and(|failed| failed > 0);
        match hit.rule.role {
            Role::Test if last == row && blocks.is_parent(row, hit) => self.ignore(row..=row),
            Role::Test if blocks.closes_failed_subtests(row, hit) => self.ignore(row..=last),
            Role::Cause | Role::Test | Role::Wrapper => {
                let output = (last == row).then(|| blocks.output_before(row, hit)).flatten();
                // Another runner's failures inside a test, as Ginkgo's in Go's, are the better account.
                let is_guest = |other: Hit| other.rule.role == Role::Test && !other.rule.is_general();
                let has_guest = |rows: &RangeInclusive<usize>| {
                    rows.clone().any(|other| other != row && self.hits[other].is_some_and(is_guest))
                };
                let output = output.filter(|rows| hit.rule.is_own || !has_guest(rows));
                if let Some(rows) = &output {
                    self.give_up(rows);
                }
                let finding = describe::finding(&blocks, hit, row, output.unwrap_or(row..=last), self.rules);
                // The finding stands for its test, however often the block names that.
                let is_mention = |&other: &usize| {
                    blocks.fits(other, Role::Test) && blocks.excerpt.rows[other].line != finding.at.line
                };
                self.ignore((row..=last).filter(|_| hit.rule.role == Role::Test).filter(is_mention));
                if warnings::is_refusal(hit) {
                    self.blame_warnings(&blocks, row);
                }
                self.push_weighed(guess::strengthened(finding, self.excerpt, row));
            }
            Role::Totals if is_failing_total() => {
                self.push(describe::finding(&blocks, hit, row, row..=row, self.rules))
            }
            Role::Warning => {
                self.reading.warnings.push(Sighting::of(self.excerpt, row));
                self.reading.ordinary_lines += 1;
                self.ordinary.push((row, self.reading.ordinary_lines));
            }
            Role::Ignore | Role::Progress | Role::Passed => {
                self.ignore(row..=last);
                self.reading.ordinary_lines += u64::from(hit.rule.role != Role::Ignore);
            }
            _ => {}
        }
        last
    }

    fn take_unknown(&mut self, blocks: &Blocks, row: usize) -> usize {
        let bare = self.excerpt.bare(row);
        if let Some(mut finding) = guess::marked(self.excerpt, row) {
            let last = blocks.loose_end(row);
            finding.block.last = self.excerpt.rows[last].line;
            if bare.ends_with(':') {
                finding.text = headline::shorten(&headline::joined(blocks, bare, row, last));
            }
            self.push_weighed(finding);
            return last;
        }
        if headline::is_telling(bare) {
            self.reading.ordinary_lines += 1;
            self.ordinary.push((row, self.reading.ordinary_lines));
        }
        row
    }

    fn ignore(&mut self, rows: impl Iterator<Item = usize>) {
        let counted = rows.filter(|&row| self.excerpt.rows[row].counted.is_some());
        self.reading.ignored.extend(counted.map(|row| Sighting::of(self.excerpt, row)));
    }

    /// These rows turn out to be a failed test's output, so they no longer stand for themselves.
    fn give_up(&mut self, rows: &RangeInclusive<usize>) {
        let lines = LineRange::new(self.excerpt.rows[*rows.start()].line, self.excerpt.rows[*rows.end()].line);
        let findings = &mut self.reading.findings;
        let earlier = findings.len().saturating_sub(MOST_GIVEN_UP);
        findings.extract_if(earlier.., |finding| lines.contains(finding.heading)).for_each(drop);
        let earlier = self.ordinary.partition_point(|(row, _)| row < rows.start());
        self.ordinary.extract_if(earlier.., |(row, _)| rows.contains(row)).for_each(drop);
    }

    /// A command has ended here. Whatever the step prints later, these were that command's last words.
    fn note_last_words(&mut self) {
        let (blocks, position) = (Blocks { excerpt: self.excerpt, hits: self.hits }, self.reading.ordinary_lines);
        let findings = &mut self.reading.findings;
        let mut recent = findings.iter().rev().take(MOST_GIVEN_UP);
        let is_silent = |_: &usize| !recent.any(|it| it.is_firm() && it.position + CLEARING_UP_LINES >= position);
        findings.extend(self.traced.filter(is_silent).and_then(|row| guess::last_command(&blocks, row, position)));
        findings.extend(guess::last_words(self.excerpt, &self.ordinary));
        self.ordinary.clear();
    }

    fn push_weighed(&mut self, finding: Finding<'a>) {
        // Lines that stand under a vague one may give the reason.
        let is_whole = finding.at.line == finding.block.last && finding.test.is_none() || finding.block.len() == 1;
        let finding = if is_whole { vague::marked(finding) } else { finding };
        if finding.role() == Role::Wrapper {
            self.note_last_words();
        }
        self.push(finding);
    }

    fn push(&mut self, finding: Finding<'a>) {
        self.reading.findings.push(Finding { position: self.reading.ordinary_lines, ..finding });
    }
}
