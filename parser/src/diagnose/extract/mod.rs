//! The second pass: runs every rule over an excerpt, and gathers its lines into whole diagnostics.

mod hindsight;

use std::ops::RangeInclusive;

use foldhash::HashMap;

use super::blocks::Blocks;
use super::excerpt::Excerpt;
use super::finding::{Finding, Sighting};
use super::{Severity, guess, headline, restated, vague};
use crate::evidence::counts::{self, Counts};
use crate::evidence::prefix::Level;
use crate::evidence::rules::{Hit, Role, Rules};
use crate::units::{LineNo, LineRange};

/// From this weight a rule knows better than a `WARNING:` in its line, as with a sanitizer's report.
const GRAVE_WEIGHT: u8 = 68;

/// What one failed step says.
#[derive(Default)]
pub struct Reading<'a> {
    /// In line order.
    pub findings: Vec<Finding<'a>>,
    pub totals: Vec<(Hit<'a>, Counts)>,
    pub last_total: Option<LineNo>,
    /// Warnings that only a rule knows.
    pub warnings: Vec<Sighting>,
    /// Lines that the first pass counted and a rule says to ignore.
    pub ignored: Vec<Sighting>,
    /// Lines of ordinary output: those that no rule fits and no block holds.
    pub ordinary_lines: u64,
}

pub fn read<'a>(excerpts: &[Excerpt], rules: &'a Rules) -> Reading<'a> {
    let mut reading = Reading::default();
    let mut last_line = None;
    for (index, excerpt) in excerpts.iter().enumerate() {
        let (Some(first), Some(last)) = (excerpt.rows.first(), excerpt.rows.last()) else { continue };
        reading.ordinary_lines += last_line.replace(last.line).map_or(0, |last| first.line.0 - last.0);
        let hits = hits(excerpt, rules);
        let mut pass = Pass {
            excerpt,
            hits: &hits,
            rules,
            own: reading.findings.len(),
            reading: &mut reading,
            ordinary: Vec::new(),
        };
        pass.run();
        if index + 1 == excerpts.len() {
            pass.note_last_words();
        }
    }
    reading.findings.sort_by_key(|finding| finding.at.line);
    hindsight::restore_futile_retries(&mut reading);
    restated::mark(&mut reading.findings);
    reading
}

/// For each row, the rule that has it.
fn hits<'a>(excerpt: &Excerpt, rules: &'a Rules) -> Vec<Option<Hit<'a>>> {
    // Failures that share a cause share most of their lines.
    let mut known: HashMap<&str, Option<Hit>> = HashMap::default();
    let hit = |row| {
        let (shown, bare) = (excerpt.shown(row), excerpt.bare(row));
        let hit = (!bare.is_empty()).then(|| *known.entry(shown).or_insert_with(|| rules.find(shown, bare)))?;
        hit.filter(|&hit| !is_played_down(excerpt, row, hit))
    };
    (0..excerpt.rows.len()).map(hit).collect()
}

/// What its own tool calls a warning, or mere information, is no error for looking like one.
fn is_played_down(excerpt: &Excerpt, row: usize, hit: Hit) -> bool {
    match excerpt.rows[row].level {
        _ if hit.rule.is_own => false,
        // Formatters warn, and then fail.
        Level::Warning => hit.rule.role == Role::Cause && hit.rule.kind != "format",
        Level::Info => hit.rule.is_guess,
        _ => {
            let is_warning = matches!(excerpt.rows[row].counted, Some((Severity::Warning, _)));
            is_warning && hit.rule.role == Role::Cause && !hit.rule.is_guess && hit.rule.weight < GRAVE_WEIGHT
        }
    }
}

struct Pass<'p, 'a> {
    excerpt: &'p Excerpt,
    hits: &'p [Option<Hit<'a>>],
    rules: &'a Rules,
    reading: &'p mut Reading<'a>,
    /// Where this excerpt's findings start.
    own: usize,
    ordinary: Vec<usize>,
}

impl<'a> Pass<'_, 'a> {
    fn run(&mut self) {
        let mut row = 0;
        while row < self.hits.len() {
            let last = self.take(row);
            (row..=last).for_each(|row| self.note(row));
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
                if let Some(rows) = &output {
                    self.give_up(rows);
                }
                let finding = headline::finding(&blocks, hit, row, output.unwrap_or(row..=last), self.rules);
                if hit.rule.name == "wrapper/warnings" {
                    self.blame_warnings(&blocks, row);
                }
                self.push_weighed(guess::strengthened(finding, self.excerpt, row));
            }
            Role::Totals if is_failing_total() => {
                self.push(headline::finding(&blocks, hit, row, row..=row, self.rules))
            }
            Role::Warning => {
                self.reading.warnings.push(Sighting::of(self.excerpt, row));
                self.reading.ordinary_lines += 1;
                self.ordinary.push(row);
            }
            Role::Ignore | Role::Progress => {
                self.ignore(row..=last);
                self.reading.ordinary_lines += u64::from(hit.rule.role == Role::Progress);
            }
            Role::Retry if last == row => self.ordinary.push(row),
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
            self.ordinary.push(row);
        }
        row
    }

    fn ignore(&mut self, rows: RangeInclusive<usize>) {
        let counted = rows.filter(|&row| self.excerpt.rows[row].counted.is_some());
        self.reading.ignored.extend(counted.map(|row| Sighting::of(self.excerpt, row)));
    }

    /// These rows turn out to be a failed test's output, so they no longer stand for themselves.
    fn give_up(&mut self, rows: &RangeInclusive<usize>) {
        let lines = LineRange::new(self.excerpt.rows[*rows.start()].line, self.excerpt.rows[*rows.end()].line);
        let findings = &mut self.reading.findings;
        let earlier = findings.iter().rposition(|finding| finding.heading < lines.first).map_or(0, |place| place + 1);
        findings.extract_if(earlier.., |finding| lines.contains(finding.heading)).for_each(drop);
        let earlier = self.ordinary.partition_point(|row| row < rows.start());
        self.ordinary.extract_if(earlier.., |row| rows.contains(row)).for_each(drop);
    }

    /// A command has ended here. Whatever the step prints later, these were that command's last words.
    fn note_last_words(&mut self) {
        self.reading.findings.extend(guess::last_words(self.excerpt, &self.ordinary, self.reading.ordinary_lines));
        self.ordinary.clear();
    }

    fn push_weighed(&mut self, finding: Finding<'a>) {
        // Lines that stand under a vague one may give the reason.
        let is_whole = finding.block.first == finding.block.last;
        let finding = if is_whole { vague::discounted(finding) } else { finding };
        if finding.role() == Role::Wrapper {
            self.note_last_words();
        }
        self.push(finding);
    }

    fn push(&mut self, finding: Finding<'a>) {
        self.reading.findings.push(Finding { position: self.reading.ordinary_lines, ..finding });
    }
}
