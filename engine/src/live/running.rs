//! What the verdict bar says while a build runs. It holds moments, so the page can count on without asking again.

use serde::{Deserialize, Serialize};
use whyred_parser::log::Log;
use whyred_parser::outline::SectionKind;
use whyred_parser::timing::short_name;
use whyred_parser::units::{Micros, SECOND};

use super::{Millis, Pace};

/// A shorter silence is not worth a word.
const LEAST_SILENCE: Micros = 5 * SECOND;
const STEPS_IN_TIMELINE: Micros = 100;

/// When a followed log began, and when it last grew.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pulse {
    pub started_at: Millis,
    pub changed_at: Millis,
    /// Whether its source will say when it has ended. If not, the log's own ending is believed.
    pub will_end: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Running {
    pulse: Pulse,
    /// The sections that are open, outermost first.
    pub steps: Vec<String>,
    pub pace: Option<Pace>,
}

impl Running {
    /// `None` once the run is known to be over.
    pub fn of(log: &Log, mut pulse: Pulse, baseline: Option<&Log>) -> Option<Self> {
        let outline = &log.analysis()?.outline;
        if outline.outcome.is_some() && !pulse.will_end {
            return None;
        }
        if let Some(duration) = outline.duration {
            // The run may have begun long before the page was opened.
            let by_clock = pulse.changed_at.saturating_sub(duration as Millis / 1000);
            pulse.started_at = if log.text.format.is_clocked { by_clock } else { by_clock.min(pulse.started_at) };
        }
        let open = outline.enclosing(log.text.lines().last).map(|id| outline.section(id));
        let mut steps: Vec<String> = open
            .filter(|section| section.kind != SectionKind::Script)
            .map(|section| short_name(&section.title))
            .collect();
        steps.reverse();
        Some(Self { pulse, steps, pace: baseline.and_then(|baseline| Pace::of(log, baseline)) })
    }

    pub fn elapsed(&self, now: Millis) -> Micros {
        now.saturating_sub(self.pulse.started_at) as Micros * 1000
    }

    pub fn silence(&self, now: Millis) -> Micros {
        now.saturating_sub(self.pulse.changed_at) as Micros * 1000
    }

    pub fn long_silence(&self, now: Millis) -> Option<Micros> {
        Some(self.silence(now)).filter(|&silence| silence >= LEAST_SILENCE)
    }

    /// In steps of a few pixels of a timeline, so that a long silence is seldom drawn anew.
    pub fn drawn_silence(&self, now: Millis) -> Micros {
        let step = SECOND << (self.elapsed(now) / (STEPS_IN_TIMELINE * SECOND)).max(1).ilog2();
        self.silence(now) / step * step
    }

    pub fn is_late(&self, now: Millis) -> bool {
        self.pace.is_some_and(|pace| pace.delay(self.elapsed(now), self.silence(now)).is_some())
    }
}
