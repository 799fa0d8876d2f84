//! Where a diagnostic ends.

use std::ops::RangeInclusive;

use super::excerpt::Excerpt;
use crate::evidence::rules::{Block, Hit, Role, Rule};
use crate::units::LineRange;

/// No block is longer, so finding one is bounded work.
const LONGEST: usize = 400;
const MOST_MESSAGE_ROWS: usize = 8;
const FARTHEST_BACK: usize = 120;

/// The JVM's, Jenkins's and Node's.
pub const CAUSE_LABELS: [&str; 3] = ["Caused by: ", "Caused: ", "[cause]: "];
const CHAIN_LINKS: [&str; 2] = ["During handling of the above exception", "The above exception was the direct cause"];

pub struct Blocks<'a> {
    pub excerpt: &'a Excerpt,
    pub hits: &'a [Option<Hit<'a>>],
}

impl Blocks<'_> {
    /// The rows that hold these lines.
    pub fn rows_of(&self, lines: LineRange) -> RangeInclusive<usize> {
        let rows = &self.excerpt.rows;
        rows.partition_point(|row| row.line < lines.first)
            ..=rows.partition_point(|row| row.line <= lines.last).saturating_sub(1)
    }

    /// The last row of the block that starts at `first`.
    pub fn end(&self, first: usize, rule: &Rule) -> usize {
        let last = self.extent(first, rule);
        match rule.role {
            _ if rule.is_guess => self.before(first, last, is_firm),
            Role::Wrapper | Role::Warning if rule.until.is_none() => self.before(first, last, is_firm),
            Role::Cause if rule.until.is_none() => self.before(first, last, |other| other.role == Role::Test),
            _ => last,
        }
    }

    /// As [`Self::end`], for a line that no rule fits.
    pub fn loose_end(&self, first: usize) -> usize {
        let limit = (first + LONGEST).min(self.excerpt.rows.len() - 1);
        let is_free = |row: usize| self.hits[row].is_none_or(|hit| !is_firm(hit.rule));
        let rows = (first + 1..=limit).take_while(|&row| self.carries_on(first, row) && is_free(row));
        rows.filter(|&row| !self.excerpt.bare(row).is_empty()).last().unwrap_or(first)
    }

    /// A line must not swallow a better one that merely stands deeper.
    fn before(&self, first: usize, last: usize, is_better: fn(&Rule) -> bool) -> usize {
        let better = (first + 1..=last).find(|&row| self.hits[row].is_some_and(|hit| is_better(hit.rule)));
        better.map_or(last, |row| row - 1)
    }

    fn extent(&self, first: usize, rule: &Rule) -> usize {
        let limit = (first + LONGEST).min(self.excerpt.rows.len() - 1);
        let bare = |row| self.excerpt.bare(row);
        let is_nested = |row: usize| {
            rule.role == Role::Cause
                && rule.until.is_some()
                && self.excerpt.rows[row].indent > self.excerpt.rows[first].indent
        };
        let run = |belongs: &dyn Fn(usize) -> bool| {
            let rows =
                (first + 1..=limit).take_while(|&row| belongs(row) && (is_nested(row) || !self.is_boundary(row, rule)));
            rows.filter(|&row| !bare(row).bytes().all(|byte| b"-=".contains(&byte))).last().unwrap_or(first)
        };
        if let Some(until) = &rule.until {
            return run(&|row| !until.is_match(bare(row)));
        }
        match rule.block {
            Block::Line if rule.is_guess && bare(first).ends_with(':') => self.loose_end(first),
            Block::Line => first,
            Block::Paragraph => run(&|row| !bare(row).is_empty() && !self.is_failed_target(row)),
            // Go names the test, and then lets its panic through.
            Block::Indented if let Some(panic) = self.panic_after(first, rule) => self.extent(first + 1, panic),
            Block::Indented if rule.since.is_some() => {
                let is_wrapper = |row| rule.role == Role::Cause && !rule.is_own && self.fits(row, Role::Wrapper);
                run(&|row| self.carries_on(first, row) && !self.fits(row, Role::Passed) && !is_wrapper(row))
            }
            Block::Indented => match run(&|row| self.carries_on(first, row)) {
                last if last == first && rule.role == Role::Cause => self.message_end(first, limit),
                last => last,
            },
            Block::Traceback => self.message_end(self.traceback(first, limit).1, limit),
            Block::Diff => (first + 1..=limit).take_while(|&row| self.is_diff(row)).last().unwrap_or(first),
        }
    }

    /// After a line that ends in a colon, the message may follow at any depth.
    fn message_end(&self, row: usize, limit: usize) -> usize {
        let bare = |row| self.excerpt.bare(row);
        let is_message = |&next: &usize| {
            bare(row).ends_with(':') && !bare(next).is_empty() && self.hits[next].is_none_or(|hit| hit.rule.is_guess)
        };
        (row + 1..=limit).take(MOST_MESSAGE_ROWS).take_while(is_message).last().unwrap_or(row)
    }

    fn panic_after(&self, row: usize, rule: &Rule) -> Option<&Rule> {
        let next = self.hits.get(row + 1)?.as_ref()?.rule;
        (rule.role == Role::Test && rule.since.is_some() && next.kind == "crash").then_some(next)
    }

    pub fn fits(&self, row: usize, role: Role) -> bool {
        self.hits[row].is_some_and(|hit| hit.rule.role == role)
    }

    /// The rows of a test's output, for runners that name a failure after it.
    pub fn output_before(&self, heading: usize, hit: Hit) -> Option<RangeInclusive<usize>> {
        let (since, bare) = (hit.rule.since.as_ref()?, |row| self.excerpt.bare(row));
        let earlier = (heading.saturating_sub(FARTHEST_BACK)..heading).rev();
        let starts = earlier.filter(|&row| since.is_match(bare(row)));
        let name = hit.pattern.capture("test", bare(heading)).unwrap_or_default();
        let is_own = |&row: &usize| bare(row).strip_suffix(name).is_some_and(|start| start.ends_with(' '));
        let end = |start: usize| {
            let is_next = |&row: &usize| {
                since.is_match(bare(row)) || self.is_boundary(row, hit.rule) || self.is_margin(row, Role::Passed)
            };
            (start + 1..heading).find(is_next).map_or(heading, |next| next - 1)
        };
        // Tests that run at once take turns to print, each under its own name.
        let mut own = starts.clone().filter(is_own).peekable();
        if own.peek().is_some() {
            return own
                .map(|start| start..=end(start))
                .find(|rows| rows.start() + 1 < heading && rows.start() < rows.end());
        }
        // Of a test that printed much, the end is kept.
        let is_start = |&row: &usize| since.is_match(bare(row));
        let is_other = |row: usize| self.is_boundary(row, hit.rule) || self.is_margin(row, Role::Passed);
        let start = (0..heading).rev().find(|row| is_start(row) || is_other(*row)).filter(is_start)?;
        (start + FARTHEST_BACK >= heading || is_own(&start))
            .then(|| start.max(heading.saturating_sub(FARTHEST_BACK))..=heading)
    }

    /// Whether a test failed only because its subtest, on the next row, did.
    pub fn is_parent(&self, row: usize, hit: Hit) -> bool {
        let name = |row: usize| hit.pattern.capture("test", self.excerpt.bare(row));
        let mut below = (row + 1..self.hits.len())
            .take(LONGEST)
            .take_while(|&next| self.excerpt.rows[next].indent > self.excerpt.rows[row].indent);
        below.any(|next| {
            name(next)
                .zip(name(row))
                .is_some_and(|(child, parent)| child.strip_prefix(parent).is_some_and(|rest| rest.starts_with('/')))
        })
    }

    /// TAP gives a suite's result after those of its tests, which stand deeper.
    pub fn closes_failed_subtests(&self, row: usize, hit: Hit) -> bool {
        let rows = &self.excerpt.rows;
        let is_inside = |&above: &usize| rows[above].indent > rows[row].indent || self.excerpt.bare(above).is_empty();
        let is_kin = |above: usize| self.hits[above].is_some_and(|other| std::ptr::eq(other.rule, hit.rule));
        hit.rule.follows_subtests && (0..row).rev().take_while(is_inside).any(is_kin)
    }

    /// Whether a rule of this role has the row, and nothing else quotes it.
    fn is_margin(&self, row: usize, role: Role) -> bool {
        self.excerpt.rows[row].indent == 0 && self.fits(row, role)
    }

    fn is_failed_target(&self, row: usize) -> bool {
        self.is_margin(row, Role::Wrapper) && self.hits[row].is_some_and(|hit| hit.rule.kind == "build")
    }

    /// The next of its kind, or a runner's totals, end any block.
    fn is_boundary(&self, row: usize, rule: &Rule) -> bool {
        self.hits[row].is_some_and(|hit| {
            std::ptr::eq(hit.rule, rule) && !CAUSE_LABELS.iter().any(|it| self.excerpt.bare(row).starts_with(it))
                || hit.rule.role == Role::Totals && rule.until.is_none() && rule.role == Role::Test
        }) || self.excerpt.rows[row].is_tagged && self.hits[row].is_some_and(|hit| hit.rule.role == Role::Wrapper)
    }

    fn carries_on(&self, first: usize, row: usize) -> bool {
        let belongs = |row: usize| {
            let bare = self.excerpt.bare(row);
            !bare.is_empty()
                && (self.excerpt.rows[row].indent > self.excerpt.rows[first].indent || is_continuation(bare))
        };
        let is_gap = self.excerpt.bare(row).is_empty();
        // Older compilers quote the source at its own depth, with a caret under it.
        belongs(row)
            || is_gap && (belongs(row + 1) || self.excerpt.bare(row + 1).is_empty() && belongs(row + 2))
            || !is_gap && is_caret(self.excerpt.bare(row + 1))
    }

    /// The rows that name a traceback's first and last exceptions.
    pub fn traceback(&self, first: usize, limit: usize) -> (usize, usize) {
        let bare = |row| self.excerpt.bare(row);
        let next = |row: usize| (row + 1..=limit.min(row + 12)).filter(|&row| !bare(row).is_empty());
        let exception = |heading: usize| {
            // Where indentation was lost, a frame is known by its `File` line and the exception by its name.
            let is_flat =
                self.excerpt.rows.get(heading + 1).is_some_and(|row| row.indent <= self.excerpt.rows[heading].indent);
            let is_end = |&row: &usize| match is_flat {
                true => is_exception_name(bare(row)),
                false => !bare(row).is_empty() && self.excerpt.rows[row].indent <= self.excerpt.rows[heading].indent,
            };
            let rows = (heading + 1..=limit).take_while(|&row| !bare(row).starts_with("Traceback (most"));
            rows.clone().find(is_end).or(rows.filter(|&row| !bare(row).is_empty()).last()).unwrap_or(heading)
        };
        let root = exception(first);
        let mut end = root;
        while let Some(link) = next(end)
            .take_while(|&row| !bare(row).starts_with("Traceback (most"))
            .find(|&row| CHAIN_LINKS.iter().any(|link| bare(row).starts_with(link)))
            && let Some(heading) = next(link).next()
        {
            end = exception(heading);
        }
        (root, end)
    }

    fn is_diff(&self, row: usize) -> bool {
        const HEADS: [&str; 7] = ["+", "-", "@@", "diff ", "index ", "\\ No newline", "new file mode"];
        let continues = |row: usize| {
            let bare = self.excerpt.bare(row);
            !bare.is_empty() && (self.excerpt.rows[row].indent > 0 || HEADS.iter().any(|head| bare.starts_with(head)))
        };
        continues(row) || self.excerpt.bare(row).is_empty() && (continues(row + 1) || continues(row + 2))
    }
}

fn is_firm(rule: &Rule) -> bool {
    matches!(rule.role, Role::Cause | Role::Test) && !rule.is_guess
}

/// A frame, a note or a piece of quoted source, at any depth.
pub fn is_continuation(bare: &str) -> bool {
    const STARTS: [&str; 17] = [
        "at ",
        "Caused by",
        "Caused: ",
        "... ",
        "note: ",
        "help: ",
        "= note",
        "= help",
        "--> ",
        "|",
        "╭─",
        "╰─",
        "from /",
        "File \"",
        "stack backtrace:",
        "goroutine ",
        "Did you mean",
    ];
    let unmarked = bare.strip_prefix('>').map_or(bare, str::trim_start);
    let after_number = unmarked.trim_start_matches(|digit: char| digit.is_ascii_digit());
    STARTS.iter().any(|start| bare.starts_with(start))
        || after_number.len() < unmarked.len() && after_number.trim_start().starts_with(['|', '│'])
        || bare == "..."
        || is_caret(bare)
        || bare.contains(": note: ")
        || bare.contains(":in `")
        || bare.contains(":in '")
}

pub fn is_caret(bare: &str) -> bool {
    bare.contains('^') && bare.bytes().all(|byte| b"^~ ".contains(&byte))
}

fn is_exception_name(bare: &str) -> bool {
    let name = bare.split_once(": ").map_or(bare, |(name, _)| name);
    let class = name.rsplit('.').next().unwrap_or(name);
    class.starts_with(|first: char| first.is_ascii_uppercase())
        && class.bytes().any(|byte| byte.is_ascii_lowercase())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._".contains(&byte))
}
