//! Finds the lines that match in a stretch of text.

use std::io;
use std::ops::{ControlFlow, Range};

use regex::{Regex, RegexBuilder};
use serde::{Deserialize, Serialize};
use whyred_parser::text::{Cursor, Line, Pause, Tag};
use whyred_parser::units::LineNo;

/// A match that spans two parts of a very long line is found when it is no longer than this.
const SEAM_BYTES: usize = 1024;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pattern {
    pub text: String,
    pub is_regex: bool,
    pub is_case_sensitive: bool,
}

/// The lines that match in one stretch.
#[derive(Default, Serialize, Deserialize)]
pub struct Hits {
    pub(super) lines: Vec<LineNo>,
    /// Those that match a pattern only with their marker. It is complete only if `lines` is empty.
    pub(super) with_markers: Vec<LineNo>,
}

pub struct Finder {
    /// `None` for a filter's terms.
    pub pattern: Option<Pattern>,
    include: Option<Matcher>,
    exclude: Option<Matcher>,
    current: LineState,
}

struct Matcher {
    regex: Regex,
    /// The same, found faster, where it is a choice of ASCII terms in any case.
    literals: Option<Vec<String>>,
}

#[derive(Default)]
struct LineState {
    is_included: bool,
    is_excluded: bool,
    seam: String,
}

impl Finder {
    /// `None` for an empty pattern. The error is a message about a bad one.
    pub fn of_pattern(pattern: &Pattern) -> Result<Option<Self>, String> {
        let include = match pattern.is_regex {
            true => Matcher::of_regex(&pattern.text, pattern.is_case_sensitive)?,
            false => Matcher::of_terms(std::slice::from_ref(&pattern.text), pattern.is_case_sensitive)?,
        };
        Ok(Self::new(Some(pattern.clone()), include, None))
    }

    /// Lines with any term of `include` and none of `exclude`, in any case. `None` when there are no terms.
    pub fn of_terms(include: &[String], exclude: &[String]) -> Result<Option<Self>, String> {
        Ok(Self::new(None, Matcher::of_terms(include, false)?, Matcher::of_terms(exclude, false)?))
    }

    fn new(pattern: Option<Pattern>, include: Option<Matcher>, exclude: Option<Matcher>) -> Option<Self> {
        (include.is_some() || exclude.is_some()).then(|| Self {
            pattern,
            include,
            exclude,
            current: LineState::default(),
        })
    }

    /// Reads about `budget` bytes. After a fault, `hits` has what came before it.
    pub fn read(&mut self, cursor: &mut Cursor, budget: u64, hits: &mut Hits) -> io::Result<Pause> {
        cursor.read(budget, |line| self.visit(line, hits))
    }

    #[inline]
    fn visit(&mut self, line: &Line, hits: &mut Hits) -> ControlFlow<()> {
        let state = &mut self.current;
        let text = if line.is_continuation() {
            state.seam.push_str(line.text);
            &state.seam
        } else {
            (state.is_included, state.is_excluded) = (self.include.is_none(), false);
            line.text
        };
        // What is carried over starts one character early, so that `^` does not match at the seam.
        let from = if line.is_continuation() { text.ceil_char_boundary(1) } else { 0 };
        let is_in = |matcher: &Option<Matcher>| {
            matcher.as_ref().is_some_and(|matcher| matcher.is_in(text, from, line.is_last_part))
        };
        state.is_included = state.is_included || is_in(&self.include);
        state.is_excluded = state.is_excluded || is_in(&self.exclude);
        if !line.is_last_part {
            state.seam = text[text.floor_char_boundary(text.len().saturating_sub(SEAM_BYTES))..].to_owned();
        } else if state.is_included && !state.is_excluded {
            hits.lines.push(line.number);
        } else if line.tag != Tag::None && hits.lines.is_empty() && self.is_in_marker(line) {
            hits.with_markers.push(line.number);
        }
        ControlFlow::Continue(())
    }

    #[cold]
    fn is_in_marker(&self, line: &Line) -> bool {
        let Some(prefix) = line.raw.strip_suffix(line.body).filter(|_| self.pattern.is_some()) else { return false };
        let after_time = memchr::memmem::find(prefix, line.written_time).map_or(0, |at| at + line.written_time.len());
        let text = String::from_utf8_lossy(prefix[after_time..].trim_ascii_start()) + line.text;
        self.include.as_ref().is_some_and(|matcher| matcher.is_in(&text, 0, true))
    }

    /// The stretches of `text` to highlight, in order.
    pub fn spans<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> {
        self.include
            .iter()
            .flat_map(|matcher| matcher.regex.find_iter(text))
            .map(|found| found.range())
            .filter(|span| !span.is_empty())
    }
}

impl Matcher {
    fn of_terms(terms: &[String], is_case_sensitive: bool) -> Result<Option<Self>, String> {
        let terms = || terms.iter().filter(|term| !term.is_empty());
        let source = terms().map(|term| regex::escape(term)).collect::<Vec<_>>().join("|");
        let literals = terms().map(|term| (term.is_ascii() && !is_case_sensitive).then(|| term.clone())).collect();
        Ok(Self::of_regex(&source, is_case_sensitive)?.map(|matcher| Self { literals, ..matcher }))
    }

    fn of_regex(source: &str, is_case_sensitive: bool) -> Result<Option<Self>, String> {
        if source.is_empty() {
            return Ok(None);
        }
        let regex = RegexBuilder::new(source).case_insensitive(!is_case_sensitive).build().map_err(|error| {
            let message = error.to_string();
            let reason = message.lines().last().unwrap_or_default();
            format!("Not a valid pattern: {}", reason.trim_start_matches("error: "))
        })?;
        Ok(Some(Self { regex, literals: None }))
    }

    #[inline]
    fn is_in(&self, text: &str, from: usize, is_line_end: bool) -> bool {
        match &self.literals {
            Some(literals) => literals
                .iter()
                .any(|literal| whyred_scan::find_in_any_case(text.as_bytes(), literal.as_bytes()).is_some()),
            None if is_line_end => self.regex.is_match_at(text, from),
            // A short match at the very end may rest on `$` or `\b`, so the next part decides it.
            None => self.regex.find_at(text, from).is_some_and(|it| it.end() < text.len() || it.len() >= SEAM_BYTES),
        }
    }
}
