//! Rules as data: the built-in ones in `parser/rules/`, and a team's own on top of them.

mod file;
mod needles;
mod pattern;
mod starts;
#[cfg(test)]
pub(crate) mod tests;

use std::sync::OnceLock;

pub use file::decode;
use needles::Gate;
pub use pattern::Pattern;

#[cfg(test)]
macro_rules! rule_file {
    ($name:literal) => {
        ($name, include_str!(concat!("../../../rules/", $name, ".toml")))
    };
}

/// As `build.rs` wrote it, without samples.
#[cfg(not(test))]
macro_rules! rule_file {
    ($name:literal) => {
        ($name, include_str!(concat!(env!("OUT_DIR"), "/", $name, ".toml")))
    };
}

/// In order of precedence: the first rule that fits a line has it.
const BUILT_IN: [(&str, &str); 9] = [
    rule_file!("noise"),
    rule_file!("totals"),
    rule_file!("tests"),
    rule_file!("system"),
    rule_file!("packages"),
    rule_file!("compilers"),
    rule_file!("tools"),
    rule_file!("wrappers"),
    rule_file!("general"),
];

/// The built-in rules, and a team's own on top of them. Making one costs nothing: the built-in rules are read
/// when a log first needs them, and each regex is compiled when a line first holds its words.
#[derive(Default)]
pub struct Rules {
    own: Option<Set>,
}

#[derive(Debug)]
pub struct Rule {
    pub name: String,
    pub patterns: Vec<Pattern>,
    pub role: Role,
    pub kind: String,
    /// From 0 to 100: how surely such a line explains a failure.
    pub weight: u8,
    pub why: Option<String>,
    pub is_guess: bool,
    /// Whether a team wrote it.
    pub is_own: bool,
    pub block: Block,
    /// The block ends before the first line that fits.
    pub until: Option<Pattern>,
    /// When nothing follows the line, the block starts at the nearest earlier line that fits.
    pub since: Option<Pattern>,
    pub headline: Headline,
    pub matches: Vec<String>,
    pub misses: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Cause,
    /// It names a test that failed.
    Test,
    /// It says that something failed, but not why.
    Wrapper,
    Warning,
    Ignore,
    /// Work going on: never a cause, and a sign that what came before did not stop the step.
    Progress,
    /// A test runner's totals.
    Totals,
    /// What failed just before it is being tried again. With a `test` capture, that test passed in the end.
    Retry,
    /// A tool finished its work, so the errors before it did not stop the step.
    Success,
    /// It gives the command that repeats a failure.
    Reproduce,
}

/// Which of the following lines belong to a rule's line.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Block {
    Line,
    /// Deeper lines, stack frames, source excerpts and notes.
    Indented,
    Paragraph,
    /// Python's, with the exceptions chained to it.
    Traceback,
    Diff,
}

/// Which words of a block stand for it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Headline {
    Line,
    /// The most telling line under the first.
    Inner,
    /// The first line, and then the lines under it.
    Joined,
}

/// A rule that fits a line.
#[derive(Clone, Copy)]
pub struct Hit<'a> {
    pub rule: &'a Rule,
    pub pattern: &'a Pattern,
}

struct Set {
    rules: Vec<Rule>,
    /// For each pattern that the gate knows, its rule and its place in that rule.
    patterns: Vec<(usize, usize)>,
    gate: Gate,
}

impl Rules {
    /// The error names the line and says what is wrong with it.
    pub fn with_file(toml: &str) -> Result<Self, String> {
        Ok(Self { own: Some(Set::new(file::read(toml, file::Author::Team)?)) })
    }

    /// As [`Self::with_file`], for a file in UTF-8 or UTF-16.
    pub fn with_bytes(bytes: &[u8]) -> Result<Self, String> {
        Self::with_file(&file::decode(bytes)?)
    }

    /// How many rules the team's file holds.
    pub fn own_count(&self) -> usize {
        self.own.as_ref().map_or(0, |own| own.rules.len())
    }

    #[inline]
    pub fn has_own(&self) -> bool {
        self.own.is_some()
    }

    /// The role of the team's first rule that fits.
    #[inline]
    pub fn own_role(&self, shown: &str) -> Option<Role> {
        self.own.as_ref()?;
        Some(self.find_own(shown, crate::evidence::prefix::split(shown).bare)?.rule.role)
    }

    /// The first rule that fits. Built-in rules see the line bare of its prefixes; a team's see it both ways.
    pub fn find(&self, shown: &str, bare: &str) -> Option<Hit<'_>> {
        self.find_own(shown, bare).or_else(|| built_in().find(bare))
    }

    fn find_own(&self, shown: &str, bare: &str) -> Option<Hit<'_>> {
        let own = self.own.as_ref()?;
        let places = [own.first(shown), if bare.len() < shown.len() { own.first(bare) } else { None }];
        places.into_iter().flatten().min().map(|place| own.hit(place))
    }
}

fn built_in() -> &'static Set {
    static SET: OnceLock<Set> = OnceLock::new();
    // The tests read every file, so none is ever left out here.
    let read = |(_, toml): &(&str, &str)| file::read(toml, file::Author::BuiltIn).unwrap_or_default();
    SET.get_or_init(|| Set::new(BUILT_IN.iter().flat_map(read).collect()))
}

impl Set {
    fn new(rules: Vec<Rule>) -> Self {
        let places = |(index, rule): (usize, &Rule)| (0..rule.patterns.len()).map(move |place| (index, place));
        let patterns = rules.iter().enumerate().flat_map(places).collect();
        let gate = Gate::new(rules.iter().flat_map(|rule| &rule.patterns).map(Pattern::syntax));
        Self { rules, patterns, gate }
    }

    fn find(&self, text: &str) -> Option<Hit<'_>> {
        self.first(text).map(|place| self.hit(place))
    }

    fn first(&self, text: &str) -> Option<usize> {
        self.gate.candidates(text).into_iter().find(|&place| self.hit(place).pattern.is_match(text))
    }

    fn hit(&self, place: usize) -> Hit<'_> {
        let (rule, pattern) = self.patterns[place];
        Hit { rule: &self.rules[rule], pattern: &self.rules[rule].patterns[pattern] }
    }
}
