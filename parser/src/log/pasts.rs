//! A log's failures in the light of earlier runs.

use serde::{Deserialize, Serialize};

use super::Log;
use crate::diagnose::{Cause, Diagnosis};
use crate::units::LineNo;

/// What earlier runs say of a failure. `history` works it out.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Past {
    /// Of the failed test or the cause.
    pub line: u64,
    /// Never `Fixed`.
    pub state: State,
    /// Such as `Failing on main since 4f2a91c`. The branch's name in it comes from a log.
    pub sentence: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    New,
    Broken,
    Flaky,
    Fixed,
}

impl Past {
    /// The sentence, set apart by `quote` unless it is plain: a branch may be named like markup or like a host.
    pub fn in_words(&self, quote: impl Fn(&str) -> String) -> String {
        let is_plain = self.sentence.chars().all(|letter| letter.is_alphanumeric() || " :/-".contains(letter));
        if is_plain && !self.sentence.contains("//") { self.sentence.clone() } else { quote(&self.sentence) }
    }
}

impl State {
    pub const ALL: [Self; 4] = [Self::New, Self::Broken, Self::Flaky, Self::Fixed];

    /// As in the JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::New => "new",
            Self::Broken => "broken",
            Self::Flaky => "flaky",
            Self::Fixed => "fixed",
        }
    }

    pub fn title(self) -> String {
        self.name()[..1].to_uppercase() + &self.name()[1..]
    }
}

impl Log {
    /// What is new in this run then comes first, among the causes and among the failed tests.
    pub fn remember(&mut self, pasts: Vec<Past>) {
        self.pasts = pasts;
        self.analyses += 1;
        self.put_new_first();
    }

    pub fn pasts(&self) -> &[Past] {
        &self.pasts
    }

    pub fn past_of(&self, cause: &Cause) -> Option<&Past> {
        past_of(cause, &self.analysis()?.diagnosis, &self.pasts)
    }

    /// Of the failed test whose result stands on `line`.
    pub fn past_at(&self, line: LineNo) -> Option<&Past> {
        at(line, &self.pasts)
    }

    pub(super) fn put_new_first(&mut self) {
        let Some(diagnosis) = self.analysis.as_deref_mut().map(|analysis| &mut analysis.diagnosis) else { return };
        let is_old = |past: Option<&Past>| past.is_none_or(|past| past.state != State::New);
        let mut causes = std::mem::take(&mut diagnosis.causes);
        causes.sort_by_key(|cause| is_old(past_of(cause, diagnosis, &self.pasts)));
        diagnosis.causes = causes;
        diagnosis
            .tests
            .iter_mut()
            .for_each(|tests| tests.failures.sort_by_cached_key(|test| is_old(at(test.line, &self.pasts))));
    }
}

fn past_of<'a>(cause: &Cause, diagnosis: &Diagnosis, pasts: &'a [Past]) -> Option<&'a Past> {
    let mut failed = diagnosis.tests.iter().flat_map(|tests| &tests.failures);
    let test = cause.test.as_ref().and_then(|id| failed.find(|test| test.id == *id));
    at(test.map_or(cause.line, |test| test.line), pasts)
}

fn at(line: LineNo, pasts: &[Past]) -> Option<&Past> {
    pasts.iter().find(|past| past.line == line.0)
}
