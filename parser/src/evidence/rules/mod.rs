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

use crate::outline::Ending;

macro_rules! rule_file {
    ($name:literal) => {
        ($name, include_str!(concat!("../../../rules/", $name, ".toml")))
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
    /// What stands in for the built-in rules.
    reduced: Option<Set>,
}

#[derive(Debug)]
pub struct Rule {
    pub name: String,
    /// What prints such lines.
    pub tool: Option<String>,
    pub patterns: Vec<Pattern>,
    /// A line that fits one of these is left to later rules.
    pub unless: Vec<Pattern>,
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
    /// Lines in or just after the block that fit this complete the headline.
    pub detail: Option<Pattern>,
    /// How the run ended, when this is its first cause.
    pub ending: Option<Ending>,
    /// Whether its runner gives a suite's result after those of its tests, which stand deeper.
    pub follows_subtests: bool,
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
    /// A test that passed, or has only begun: progress, which also ends the output of the test before it.
    Passed,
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
    /// Where the part that fits starts, in a line that relays another program's.
    pub start: usize,
}

impl Hit<'_> {
    /// What the pattern's group of this name holds.
    pub fn capture<'t>(&self, name: &str, bare: &'t str) -> Option<&'t str> {
        self.pattern.capture(name, bare.get(self.start..)?)
    }
}

impl Rule {
    /// Whether it describes a shape of line that any tool may print.
    pub fn is_general(&self) -> bool {
        self.tool.as_deref() == Some("any")
    }

    /// Whether the line, seen either way, is one that `unless` leaves to later rules.
    fn excepts(&self, one: &str, other: &str) -> bool {
        self.unless.iter().any(|pattern| pattern.is_match(one) || one.len() != other.len() && pattern.is_match(other))
    }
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
        Ok(Self { own: Some(Set::new(file::read(toml, file::Author::Team)?)), reduced: None })
    }

    /// The built-in rules, but for those that know one tool's errors or tests. Every log then reads as an unknown
    /// tool's does, which is how the ranking learns to do without them.
    #[doc(hidden)]
    pub fn without_tools() -> Self {
        let is_kept = |rule: &Rule| rule.is_general() || !matches!(rule.role, Role::Cause | Role::Test);
        Self { own: None, reduced: Some(Set::new(read_built_in().filter(is_kept).collect())) }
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
        self.find_own(shown, bare).or_else(|| self.reduced.as_ref().unwrap_or_else(|| built_in()).find(bare))
    }

    fn find_own(&self, shown: &str, bare: &str) -> Option<Hit<'_>> {
        let own = self.own.as_ref()?;
        let places = [own.first(shown, bare), if bare.len() < shown.len() { own.first(bare, shown) } else { None }];
        places.into_iter().flatten().min().map(|place| own.hit(place))
    }
}

fn built_in() -> &'static Set {
    static SET: OnceLock<Set> = OnceLock::new();
    SET.get_or_init(|| Set::new(read_built_in().collect()))
}

fn read_built_in() -> impl Iterator<Item = Rule> {
    let read = |(name, toml): &(&str, &str)| {
        file::read(toml, file::Author::BuiltIn).unwrap_or_else(|fault| panic!("rules/{name}.toml, {fault}"))
    };
    BUILT_IN.iter().flat_map(read)
}

impl Set {
    fn new(rules: Vec<Rule>) -> Self {
        let places = |(index, rule): (usize, &Rule)| (0..rule.patterns.len()).map(move |place| (index, place));
        let patterns = rules.iter().enumerate().flat_map(places).collect();
        let gate = Gate::new(rules.iter().flat_map(|rule| &rule.patterns).map(Pattern::syntax));
        Self { rules, patterns, gate }
    }

    fn find(&self, text: &str) -> Option<Hit<'_>> {
        self.first(text, text).map(|place| self.hit(place))
    }

    fn first(&self, text: &str, other_view: &str) -> Option<usize> {
        let fits = |hit: Hit| hit.pattern.is_match(text) && !hit.rule.excepts(text, other_view);
        self.gate.candidates(text).into_iter().find(|&place| fits(self.hit(place)))
    }

    fn hit(&self, place: usize) -> Hit<'_> {
        let (rule, pattern) = self.patterns[place];
        Hit { rule: &self.rules[rule], pattern: &self.rules[rule].patterns[pattern], start: 0 }
    }
}
