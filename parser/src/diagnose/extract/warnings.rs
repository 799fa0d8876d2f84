//! A tool that gives up because of its warnings makes them the cause. Those that gcc and rustc call errors are
//! found as errors.

use super::Pass;
use crate::diagnose::blocks::Blocks;
use crate::diagnose::finding::{Basis, Finding, Sighting};
use crate::diagnose::{headline, location};
use crate::evidence::prefix::Level;
use crate::evidence::rules::{Hit, Role};

/// How far above the refusal they are looked for.
const MOST_ROWS: usize = 100;
const WEIGHT: u8 = 66;

pub fn is_refusal(hit: Hit) -> bool {
    hit.rule.role == Role::Wrapper && hit.rule.kind == "warning"
}

impl Pass<'_, '_> {
    pub(super) fn blame_warnings(&mut self, blocks: &Blocks, refusal: usize) {
        let is_warning = |hit: Hit| hit.rule.role == Role::Warning || hit.rule.is_guess && hit.rule.kind == "warning";
        let is_end = |hit: Hit| matches!(hit.rule.role, Role::Success | Role::Test) || is_refusal(hit);
        let is_located = |row: usize| {
            self.excerpt.rows[row].level == Level::Warning && location::of(self.excerpt.bare(row)).is_some()
        };
        let earlier = (0..refusal).rev().take(MOST_ROWS).take_while(|&row| !self.hits[row].is_some_and(is_end));
        let rows: Vec<usize> =
            earlier.filter(|&row| self.hits[row].is_some_and(is_warning) || is_located(row)).collect();
        let words = headline::fit(&headline::tidy(self.excerpt.bare(refusal)), headline::LONGEST / 3);
        for row in rows.into_iter().rev() {
            self.give_up(&(row..=row));
            let mut finding =
                Finding::plain(Sighting::of(self.excerpt, row), self.excerpt.bare(row), Basis::FatalWarning, WEIGHT);
            let last = blocks.loose_end(row);
            finding.block.last = self.excerpt.rows[last].line;
            finding.location = location::in_block(self.excerpt, row, row..=last);
            self.push(Finding { kind: "warning", context: Some(words.clone()), ..finding });
        }
    }
}
