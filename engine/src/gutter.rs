//! The time beside each row.

use crate::view::Row;
use serde::{Deserialize, Serialize};
use whyred_parser::outline::Gap;
use whyred_parser::text::clock::Epoch;
use whyred_parser::units::{Micros, SECOND};
use whyred_parser::words;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TimeMode {
    Elapsed,
    Delta,
    Written,
    Utc,
    Local,
    Hidden,
}

impl TimeMode {
    pub const ALL: [Self; 6] = [Self::Elapsed, Self::Delta, Self::Written, Self::Utc, Self::Local, Self::Hidden];

    pub fn label(self) -> &'static str {
        match self {
            Self::Elapsed => "Elapsed time",
            Self::Delta => "Since the last line",
            Self::Written => "As written",
            Self::Utc => "UTC",
            Self::Local => "Local time",
            Self::Hidden => "No time",
        }
    }

    pub fn next(self) -> Self {
        Self::ALL[(self as usize + 1) % Self::ALL.len()]
    }
}

/// `zone` gives the reader's offset from UTC at a moment. A log that names no zone keeps its own time of day.
pub fn time_of(row: &Row, mode: TimeMode, epoch: Option<Epoch>, zone: fn(Micros) -> Micros) -> String {
    let Some(time) = row.time else { return String::new() };
    match (mode, epoch) {
        (TimeMode::Hidden, _) => String::new(),
        (TimeMode::Delta, _) => {
            let pause = row.since_previous.filter(|&pause| pause >= SECOND / 1000);
            pause.map(|pause| format!("+{}", words::duration(pause))).unwrap_or_default()
        }
        (TimeMode::Written, _) => row.written_time.clone(),
        (TimeMode::Utc | TimeMode::Local, Some(epoch)) => {
            let moment = epoch.micros.saturating_add(time);
            let offset = if mode == TimeMode::Local && epoch.is_utc { zone(moment) } else { 0 };
            let second = moment.saturating_add(offset).div_euclid(SECOND).rem_euclid(86_400);
            format!("{:02}:{:02}:{:02}", second / 3600, second / 60 % 60, second % 60)
        }
        _ => words::stopwatch(time),
    }
}

/// The mark between two rows. Lines with no stamp may have been printed at any time in the gap.
pub fn pause(gap: Gap) -> String {
    let time = words::duration(gap.duration);
    match gap.untimed_lines {
        0 => format!("silent for {time}"),
        lines => format!("a wait of {time}, with {} that the clock missed", words::count(lines, "line")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(row: &Row, epoch: Option<Epoch>) -> [String; 6] {
        TimeMode::ALL.map(|mode| time_of(row, mode, epoch, |_| -2 * 3600 * SECOND))
    }

    #[test]
    fn a_gap_with_lines_in_it_is_not_called_silent() {
        let gap = |untimed_lines| Gap { line: Default::default(), start: 0, duration: 20 * SECOND, untimed_lines };
        assert_eq!([0, 2].map(gap).map(pause), ["silent for 20s", "a wait of 20s, with 2 lines that the clock missed"]);
    }

    #[test]
    fn each_mode_shows_its_own_time_and_invents_none() {
        let row = Row {
            time: Some(75 * SECOND),
            since_previous: Some(1_500_000),
            written_time: "75s".into(),
            ..Row::default()
        };
        let epoch = Epoch { micros: 3600 * SECOND, is_utc: true };
        assert_eq!(shown(&row, Some(epoch)), ["1:15", "+1.5s", "75s", "01:01:15", "23:01:15", ""]);
        assert_eq!(shown(&row, Some(Epoch { is_utc: false, ..epoch }))[4], "01:01:15");
        assert_eq!(shown(&row, None)[3], "1:15");
        assert_eq!(shown(&Row::default(), Some(epoch)), [""; 6]);
    }
}
