//! Searches the text as it is shown, in slices, folded or not.

use std::ops::{ControlFlow, Range};

use regex::{Regex, RegexBuilder};
use serde::{Deserialize, Serialize};

use super::line_set::LineSet;
use whyred_parser::text::{Cursor, Line, Pause, Tag, Text};
use whyred_parser::units::LineNo;

/// A match that spans two parts of a very long line is found when it is no longer than this.
const SEAM_BYTES: usize = 1024;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pattern {
    pub text: String,
    pub is_regex: bool,
    pub is_case_sensitive: bool,
}

/// How many lines have matched so far.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Matches {
    pub lines: u64,
    pub is_complete: bool,
    /// No line matched as it is shown, so these are the lines that match with their marker, such as `##[error]`.
    pub is_in_markers: bool,
}

pub struct Search {
    include: Option<Matcher>,
    exclude: Option<Matcher>,
    /// `None` once the search has ended.
    cursor: Option<Cursor>,
    current: LineState,
    pub found: LineSet,
    /// They take the place of `found` if that stays empty. `None` for a filter's terms.
    with_markers: Option<LineSet>,
    is_in_markers: bool,
    /// Why the search ended early.
    pub fault: Option<String>,
    /// Whether the log is followed, so that to have caught up with it is to be complete.
    pub is_live: bool,
    has_caught_up: bool,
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

impl Search {
    /// `None` for an empty pattern.
    pub fn for_pattern(pattern: &Pattern, text: &Text) -> Result<Option<Self>, String> {
        let include = match pattern.is_regex {
            true => Matcher::of_regex(&pattern.text, pattern.is_case_sensitive)?,
            false => Matcher::of_terms(std::slice::from_ref(&pattern.text), pattern.is_case_sensitive)?,
        };
        Ok(Self::new(include, None, text).map(|search| Self { with_markers: Some(LineSet::default()), ..search }))
    }

    /// Lines with any term of `include` and none of `exclude`, in any case. `None` when there are no terms.
    pub fn for_terms(include: &[String], exclude: &[String], text: &Text) -> Result<Option<Self>, String> {
        Ok(Self::new(Matcher::of_terms(include, false)?, Matcher::of_terms(exclude, false)?, text))
    }

    fn new(include: Option<Matcher>, exclude: Option<Matcher>, text: &Text) -> Option<Self> {
        (include.is_some() || exclude.is_some()).then(|| Self {
            include,
            exclude,
            cursor: Some(text.cursor_at(LineNo::FIRST).without_triggers().patient()),
            current: LineState::default(),
            found: LineSet::default(),
            with_markers: None,
            is_in_markers: false,
            fault: None,
            is_live: false,
            has_caught_up: false,
        })
    }

    /// Returns whether it got any further.
    pub fn step(&mut self, budget: u64) -> bool {
        let Some(mut cursor) = self.cursor.take() else { return false };
        let start = cursor.place().offset;
        match cursor.read(budget, |line| self.visit(line)) {
            Ok(Pause::Finished) => {
                if let Some(lines) = self.with_markers.take().filter(|lines| lines.count() > 0) {
                    (self.found, self.is_in_markers) = (lines, true);
                }
                true
            }
            Ok(pause) => {
                let is_news = pause == Pause::Starved && self.is_live && !self.has_caught_up;
                self.has_caught_up |= is_news;
                self.cursor.insert(cursor).place().offset > start || is_news
            }
            Err(error) => {
                self.fault = Some(error.to_string());
                true
            }
        }
    }

    #[inline]
    fn visit(&mut self, line: &Line) -> ControlFlow<()> {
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
            self.found.push(line.number);
            self.with_markers = None;
        } else if line.tag != Tag::None {
            self.visit_marker(line);
        }
        ControlFlow::Continue(())
    }

    #[cold]
    fn visit_marker(&mut self, line: &Line) -> Option<()> {
        let (lines, prefix) = (self.with_markers.as_mut()?, line.raw.strip_suffix(line.body)?);
        let after_time = memchr::memmem::find(prefix, line.written_time).map_or(0, |at| at + line.written_time.len());
        let text = String::from_utf8_lossy(prefix[after_time..].trim_ascii_start()) + line.text;
        self.include.as_ref()?.is_in(&text, 0, true).then(|| lines.push(line.number))
    }

    /// Whether `found` will stay as it is, up to and with this line.
    pub fn has_passed(&self, line: LineNo) -> bool {
        let may_be_replaced = self.with_markers.is_some() && !self.is_live;
        // The last line of a followed log may stay unfinished for as long as its build is silent.
        let line = line - u64::from(self.is_live);
        self.cursor.as_ref().is_none_or(|cursor| cursor.place().line > line && !may_be_replaced)
    }

    pub fn matches(&self) -> Matches {
        Matches {
            lines: self.found.count(),
            is_complete: self.cursor.is_none() || self.has_caught_up,
            is_in_markers: self.is_in_markers,
        }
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
