//! How far along a running build is, by a finished run of the same job.

use serde::{Deserialize, Serialize};
use whyred_parser::log::Log;
use whyred_parser::outline::Outline;
use whyred_parser::units::{LineNo, Micros, SECOND};
use whyred_parser::words::duration;

/// So many of the latest sections are looked for in the baseline.
const LANDMARKS: usize = 20;
/// A build is late once it is behind by this much, and by a quarter.
const LEAST_DELAY: Micros = 5 * SECOND;

/// Where the log's last line falls in the baseline.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Pace {
    /// When the baseline printed that line and the next, and when it ended.
    Timed { reached: Micros, next: Micros, total: Micros },
    /// The share of the baseline's lines, where it has no clock.
    Untimed(f64),
}

impl Pace {
    pub fn of(log: &Log, baseline: &Log) -> Option<Self> {
        let (outline, passed) = (&log.analysis()?.outline, &baseline.analysis()?.outline);
        let last = baseline.text.lines().last;
        let line = matching_line(outline, log.text.lines().last, passed).min(last);
        Some(match (passed.time_near(line), passed.time_near(line + 1), passed.duration) {
            (Some(reached), Some(next), Some(total @ 1..)) => Self::Timed { reached, next, total },
            _ => Self::Untimed(line.0 as f64 / last.0.max(1) as f64),
        })
    }

    /// Below 1, since the build still runs.
    pub fn share(self, silence: Micros) -> f64 {
        let share = match self {
            Self::Timed { reached, next, total } => (reached + silence).min(next) as f64 / total as f64,
            Self::Untimed(share) => share,
        };
        share.min(0.99)
    }

    /// How far behind the build is, if that is enough to mention. A silence that the baseline had too is no delay.
    pub fn delay(self, elapsed: Micros, silence: Micros) -> Option<Micros> {
        let Self::Timed { reached, next, .. } = self else { return None };
        let due = (reached + silence).min(next);
        Some(elapsed - due).filter(|&delay| delay >= LEAST_DELAY.max(due / 4))
    }

    pub fn in_words(self, elapsed: Micros, silence: Micros) -> String {
        let done = format!("About {:.0}% done", 100.0 * self.share(silence));
        match (self, self.delay(elapsed, silence)) {
            (Self::Untimed(_), _) => format!("{done}, by the baseline's lines"),
            (Self::Timed { total, .. }, Some(delay)) => {
                format!("{done}, and {} behind the baseline, which took {}", duration(delay), duration(total))
            }
            (Self::Timed { total, .. }, None) => format!("{done}, and on time: the baseline took {}", duration(total)),
        }
    }
}

/// Counts on from the latest section whose title the baseline has exactly once, and else from the start.
fn matching_line(outline: &Outline, last: LineNo, baseline: &Outline) -> LineNo {
    let matched = outline.sections.iter().rev().take(LANDMARKS).find_map(|section| {
        let mut alike = baseline.sections.iter().filter(|other| other.title == section.title);
        let other = alike.next().filter(|_| alike.next().is_none())?;
        Some(match last.0.saturating_sub(section.lines.last.0) {
            0 => (other.lines.first + last.0.saturating_sub(section.lines.first.0)).min(other.lines.last),
            after => other.lines.last + after,
        })
    });
    matched.unwrap_or(last)
}
