//! What a later line says about earlier findings: that they were tried again, or survived.

use std::cmp::Reverse;

use super::{Pass, Reading};
use crate::diagnose::blocks::Blocks;
use crate::diagnose::finding::{Basis, Finding};
use crate::evidence::counts;
use crate::evidence::rules::{Block, Hit, Role};
use crate::units::LineNo;

/// How many rows may lie between a failure and the line that says it is tried again.
const RETRY_ROWS: usize = 4;
/// How many findings back a test's name, or a failure without a command, is looked for.
const MOST_RECENT: usize = 1000;

/// A retry that nothing follows did not work.
pub fn restore_futile_retries(reading: &mut Reading) {
    let last = reading.findings.iter_mut().rev().take_while(|finding| finding.position == reading.ordinary_lines);
    let unexplained =
        last.take_while(|finding| finding.is_retried || finding.is_guess() || finding.role() == Role::Wrapper);
    unexplained.filter(|finding| finding.test.is_none()).for_each(|finding| finding.is_retried = false);
}

impl<'a> Pass<'_, 'a> {
    /// Such a line counts wherever it stands, in a block or outside one.
    pub(super) fn note(&mut self, row: usize) {
        let Some(hit) = self.hits[row] else { return };
        match hit.rule.role {
            Role::Totals if !self.excerpt.rows[row].is_notice => {
                let counts = counts::of(self.excerpt.bare(row));
                if counts.are_all_passed() {
                    self.note_success();
                }
                self.reading.totals.push((self.excerpt.rows[row].line, hit, counts));
            }
            Role::Success => self.note_success(),
            Role::Retry => self.note_retry(row, hit),
            Role::Reproduce => self.note_command(row, hit),
            _ => {}
        }
    }

    fn recent(&mut self) -> impl Iterator<Item = &mut Finding<'a>> {
        self.reading.findings[self.own..].iter_mut().rev()
    }

    fn note_success(&mut self) {
        self.recent()
            .take_while(|finding| !finding.precedes_success)
            .for_each(|finding| finding.precedes_success = true);
    }

    fn note_retry(&mut self, row: usize, hit: Hit) {
        let (excerpt, position) = (self.excerpt, self.reading.ordinary_lines);
        let listed = match hit.rule.block {
            Block::Indented => Blocks { excerpt, hits: self.hits }.end(row, hit.rule),
            _ => row,
        };
        let listed = (row + 1..=listed).map(|row| excerpt.bare(row).trim_end_matches(['─', ' ']));
        let tests: Vec<&str> = listed.chain(hit.pattern.capture("test", excerpt.bare(row))).collect();
        if tests.is_empty() && hit.rule.block != Block::Indented {
            let is_near = |finding: &Finding| {
                is_within(finding, RETRY_ROWS, excerpt.rows[row].line) || finding.position + 1 >= position
            };
            let attempt = self.recent().take_while(|finding| !finding.is_retried && is_near(finding));
            attempt.for_each(|finding| finding.is_retried = true);
        } else {
            for finding in self.recent().take(MOST_RECENT) {
                finding.is_retried |= finding.test.as_deref().is_some_and(|test| tests.contains(&test));
            }
        }
    }

    fn note_command(&mut self, row: usize, hit: Hit) {
        let excerpt = self.excerpt;
        let below = || (row + 1..row + 3).map(|row| excerpt.bare(row)).find(|bare| !bare.is_empty());
        let command = hit.pattern.capture("command", excerpt.bare(row)).or_else(below);
        let recent =
            self.recent().take(MOST_RECENT).take_while(|finding| finding.reproduce.is_none() || finding.test.is_some());
        let lacking = recent.filter(|finding| {
            let is_failure = finding.role() != Role::Wrapper && !matches!(finding.basis, Basis::LastWords);
            is_failure && finding.reproduce.is_none() && !finding.is_retried
        });
        // A list of commands at the end follows the order of the failures.
        let owner = lacking.min_by_key(|finding| {
            (
                Reverse(is_within(finding, 2, excerpt.rows[row].line)),
                finding.test.is_none(),
                !finding.is_detailed,
                finding.at.line,
            )
        });
        if let Some(owner) = owner {
            owner.reproduce = command.map(str::to_owned);
        }
    }
}

/// Whether `line` is at most `rows` after the finding's block.
fn is_within(finding: &Finding, rows: usize, line: LineNo) -> bool {
    finding.block.last + rows as u64 >= line
}
