//! Where a comparison is known of in advance, a log's share of it is done in the first pass, which spares a second.

use super::lines::Lines;
use crate::log::Log;
use crate::text::Line;

pub struct HeadStart {
    lines: Lines,
    /// The path of the baseline that the log is checked against. `None` when the log is the baseline.
    baseline: Option<String>,
}

impl HeadStart {
    pub fn for_baseline() -> Self {
        Self { lines: Lines::default(), baseline: None }
    }

    /// `None` unless the baseline had a head start of its own.
    pub fn against(baseline: &Log) -> Option<Self> {
        Some(Self { lines: Self::learnt(baseline)?, baseline: Some(baseline.path.clone()) })
    }

    pub fn line(&mut self, line: &Line) {
        if self.baseline.is_some() { self.lines.check(line) } else { self.lines.learn(line) }
    }

    pub(super) fn learnt(baseline: &Log) -> Option<Lines> {
        let own = baseline.head_start.as_ref().filter(|own| own.baseline.is_none() && baseline.analysis().is_some());
        Some(own?.lines.clone())
    }

    pub(super) fn take_checked(log: &mut Log, baseline: &Log) -> Option<Lines> {
        Some(log.head_start.take_if(|own| own.baseline.as_ref() == Some(&baseline.path))?.lines)
    }
}
