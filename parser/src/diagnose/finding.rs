//! One diagnostic that the second pass found.

use super::Severity;
use super::excerpt::Excerpt;
use crate::evidence::rules::{Block, Role, Rule};
use crate::shape::Shape;
use crate::units::{LineNo, LineRange};

/// A wrapper that weighs more names what failed.
pub const NAMELESS_WEIGHT: u8 = 10;
/// From this weight a line is surely an error.
pub const FIRM_WEIGHT: u8 = 55;
/// From this one no run survives it.
pub const FATAL_WEIGHT: u8 = 74;

/// A line, with what the first pass made of it.
#[derive(Debug, Clone)]
pub struct Sighting {
    pub line: LineNo,
    pub shown: String,
    pub counted: Option<(Severity, Shape)>,
}

impl Sighting {
    pub fn of(excerpt: &Excerpt, row: usize) -> Self {
        Self { line: excerpt.rows[row].line, shown: excerpt.shown(row).to_owned(), counted: excerpt.rows[row].counted }
    }
}

#[derive(Debug, Clone)]
pub struct Finding<'a> {
    /// The line that says what went wrong.
    pub at: Sighting,
    pub block: LineRange,
    pub text: String,
    /// What like findings share.
    pub shape: Shape,
    pub basis: Basis<'a>,
    pub weight: u8,
    pub kind: &'a str,
    pub location: Option<String>,
    /// The test's name, and the line that gives it.
    pub test: Option<String>,
    pub heading: LineNo,
    /// Whether more than the test's name is known.
    pub is_detailed: bool,
    pub reproduce: Option<String>,
    /// Words from elsewhere that say why it failed the run.
    pub context: Option<String>,
    /// Whether it starts in the middle of another program's line.
    pub is_relayed: bool,
    /// How many lines of ordinary output its step printed before it.
    pub position: u64,
    /// Whether it only passes on a wrapper, as an exception about an exit status does.
    pub is_wrapper: bool,
    pub is_retried: bool,
    /// The runner that gives a fuller account of the same failed test.
    pub restates: Option<&'a str>,
    /// Whether a tool reported success after it.
    pub precedes_success: bool,
}

/// What a finding rests on.
#[derive(Debug, Clone, Copy)]
pub enum Basis<'a> {
    Rule(&'a Rule),
    /// The CI system's own word on how the run ended.
    Ending,
    /// The step reported it to the CI system as an error.
    Annotation,
    /// A warning, in a step that says it allows none.
    FatalWarning,
    Label,
    Red,
    LastWords,
    /// A shell traced it, and then stopped.
    LastCommand,
}

impl<'a> Finding<'a> {
    /// A single line that stands for itself.
    pub fn plain(at: Sighting, text: &str, basis: Basis<'a>, weight: u8) -> Self {
        Self {
            block: LineRange::single(at.line),
            heading: at.line,
            at,
            text: super::headline::shorten(text),
            shape: crate::evidence::severity::shape(text),
            basis,
            weight,
            kind: "error",
            location: super::location::own(text),
            test: None,
            is_detailed: false,
            reproduce: None,
            context: None,
            is_relayed: false,
            position: 0,
            is_wrapper: false,
            is_retried: false,
            restates: None,
            precedes_success: false,
        }
    }

    pub fn rule(&self) -> Option<&'a Rule> {
        if let Basis::Rule(rule) = self.basis { Some(rule) } else { None }
    }

    /// Whether a team's rule names it. Such a rule means what it says.
    pub fn is_own(&self) -> bool {
        self.rule().is_some_and(|rule| rule.is_own)
    }

    /// Failing totals are a wrapper too: they say that tests failed, and not why.
    pub fn role(&self) -> Role {
        match self.rule().map_or(Role::Cause, |rule| rule.role) {
            Role::Totals => Role::Wrapper,
            _ if self.is_wrapper => Role::Wrapper,
            role => role,
        }
    }

    /// Whether it says only that something failed, or how many things did.
    pub fn names_nothing(&self) -> bool {
        self.role() == Role::Wrapper && self.weight <= NAMELESS_WEIGHT
    }

    pub fn is_guess(&self) -> bool {
        match self.basis {
            Basis::Rule(rule) => rule.is_guess || self.is_relayed && self.weight < FATAL_WEIGHT,
            Basis::Ending | Basis::Annotation | Basis::FatalWarning => false,
            Basis::Label | Basis::Red | Basis::LastWords | Basis::LastCommand => true,
        }
    }

    /// Whether it is surely an error, whatever became of the run.
    pub fn is_firm(&self) -> bool {
        self.weight >= FIRM_WEIGHT && !self.is_guess() && !self.is_retried
    }

    /// Whether a run that prints it is bound to fail: a failed test, or a compiler's error.
    pub fn is_fatal(&self) -> bool {
        self.is_firm() && self.weight >= FATAL_WEIGHT && !self.precedes_success
    }

    pub fn is_traceback(&self) -> bool {
        self.rule().is_some_and(|rule| rule.block == Block::Traceback)
    }

    /// Rules named `runner/…` describe one test runner.
    pub fn runner(&self) -> &'a str {
        self.family().split('/').next().unwrap_or_default()
    }

    /// Equal for findings of one rule, or of one kind of general evidence.
    pub fn family(&self) -> &'a str {
        match self.basis {
            Basis::Rule(rule) => &rule.name,
            Basis::Ending => "ending",
            Basis::Annotation => "annotation",
            Basis::FatalWarning => "fatal warning",
            Basis::Label => "label",
            Basis::Red => "red",
            Basis::LastWords => "last words",
            Basis::LastCommand => "last command",
        }
    }
}
