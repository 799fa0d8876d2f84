//! Turns the timestamps that lines carry into one clock for the log.
//!
//! The clock follows one source of stamps. A stamp that does not fit is a stray, and its line has no time.
//! Strays that agree with each other take over, and the time across such a break is never counted.

use serde::{Deserialize, Serialize};

use crate::units::{Micros, SECOND};

pub const DAY: Micros = 86_400 * SECOND;
/// Threads and buffers put lines out of order by up to this much.
const JITTER: Micros = 60 * SECOND;
/// A program's stamp that leaps further must be confirmed. Time zones are at least this far apart.
const LEAP: Micros = 29 * 60 * SECOND;
/// So many strays in a row are a clock of their own.
const STRAYS_TO_TAKE_OVER: u8 = 8;

/// A timestamp as a line gives it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Stamp {
    pub micros: Micros,
    pub scale: Scale,
    /// How it was spelt, which tells one program's clock from another's. Zero for the CI system's own.
    pub style: u8,
    /// How long the log is known to have run before it.
    pub lead_ms: u32,
}

/// What a stamp counts from.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Scale {
    /// The Unix epoch.
    #[default]
    Utc,
    /// 1970 in a zone that the log does not name.
    Local,
    /// New Year, by the calendar of a leap year.
    Yearless,
    /// Midnight.
    TimeOfDay,
    /// Some moment before, such as a boot.
    Elapsed,
    /// The start of this log.
    SinceStart,
}

impl Stamp {
    /// A stamp from the CI system, which is believed however far it leaps.
    pub fn new(scale: Scale, micros: Micros) -> Self {
        // Any year that four digits can spell fits, and sums of such stamps cannot overflow.
        Self { micros: micros.clamp(-1 << 58, 1 << 58), scale, style: 0, lead_ms: 0 }
    }

    pub fn utc(micros: Micros) -> Self {
        Self::new(Scale::Utc, micros)
    }

    pub fn styled(self, style: u8) -> Self {
        Self { style, ..self }
    }
}

/// When the log's clock started, counted from 1970.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Epoch {
    pub micros: Micros,
    /// False when the log gives a date and time with no zone.
    pub is_utc: bool,
}

/// Small and `Copy`, because every checkpoint of the index holds one.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Clock {
    /// The stamp that stands for time zero.
    zero: Micros,
    latest: Micros,
    /// `zero` as it was before any break.
    first_zero: Micros,
    /// The latest stray.
    stray: Micros,
    scale: Scale,
    first_scale: Scale,
    stray_scale: Scale,
    style: u8,
    first_style: u8,
    stray_style: u8,
    /// Stamps followed, strays in a row, and breaks. All stop at 255.
    followed: u8,
    strays: u8,
    breaks: u8,
}

impl Clock {
    /// The time since the first stamp, which never runs backwards. `None` for a stamp that is not this clock's.
    #[inline(always)]
    pub fn read(&mut self, stamp: &Stamp) -> Option<Micros> {
        if self.is_usual(stamp) { self.follow(stamp.micros - self.zero) } else { self.read_unusual(*stamp) }
    }

    /// What [`Self::read`] would return.
    #[inline(always)]
    pub fn peek(&self, stamp: &Stamp) -> Option<Micros> {
        if self.is_usual(stamp) {
            Some(self.latest_after(stamp.micros - self.zero))
        } else {
            { *self }.read_unusual(*stamp)
        }
    }

    #[inline(always)]
    fn is_usual(&self, stamp: &Stamp) -> bool {
        let step = stamp.micros - self.zero - self.latest;
        self.followed > 0 && stamp.scale == self.scale && (-JITTER..LEAP).contains(&step)
    }

    #[inline(always)]
    fn latest_after(&self, time: Micros) -> Micros {
        self.latest.max(time.min(1 << 59))
    }

    #[inline(always)]
    fn follow(&mut self, time: Micros) -> Option<Micros> {
        (self.followed, self.strays) = (self.followed.saturating_add(1), 0);
        self.latest = self.latest_after(time);
        Some(self.latest)
    }

    #[cold]
    fn read_unusual(&mut self, stamp: Stamp) -> Option<Micros> {
        if stamp.scale == Scale::SinceStart {
            if self.followed == 0 {
                (self.scale, self.first_scale) = (stamp.scale, stamp.scale);
            }
            return self.follow(stamp.micros);
        }
        if self.followed == 0 {
            return self.start(stamp, Micros::from(stamp.lead_ms) * 1000);
        }
        let is_confirmed = self.strays > 0
            && (stamp.scale, stamp.style) == (self.stray_scale, self.stray_style)
            && stamp.micros - self.stray >= -JITTER;
        if stamp.scale == self.scale {
            let step = self.step_to(stamp.micros);
            let is_after_lone_date = self.followed == 1 && step > DAY && stamp.style != 0;
            let is_believed = stamp.style == 0 || (is_confirmed && stamp.style == self.style && !is_after_lone_date);
            if step >= -JITTER && (step < LEAP || is_believed) {
                self.zero = stamp.micros - (self.latest + step);
                return self.follow(self.latest + step);
            }
        }
        let is_first_source = (stamp.scale, stamp.style) == (self.first_scale, self.first_style);
        let first_time = stamp.micros - self.first_zero;
        if self.breaks > 0 && is_first_source && (0..DAY).contains(&(first_time - self.latest)) {
            (self.zero, self.scale, self.style) = (self.first_zero, stamp.scale, stamp.style);
            return self.follow(first_time);
        }
        self.note_stray(stamp, is_confirmed)
    }

    /// How far a stamp on the clock's scale is from the latest one. Midnight and New Year are crossed.
    fn step_to(&self, micros: Micros) -> Micros {
        let step = micros - self.zero - self.latest;
        match self.scale {
            Scale::TimeOfDay => (step + DAY / 2).rem_euclid(DAY) - DAY / 2,
            Scale::Yearless if step < -183 * DAY => step + 366 * DAY,
            // From 28 February straight to 1 March: the year has no leap day.
            Scale::Yearless if (self.zero + self.latest) / DAY == 58 && micros / DAY == 60 => step - DAY,
            _ => step,
        }
    }

    fn note_stray(&mut self, stamp: Stamp, is_confirmed: bool) -> Option<Micros> {
        let since_stray = stamp.micros - self.stray;
        self.strays = if is_confirmed { self.strays.saturating_add(1) } else { 1 };
        (self.stray, self.stray_scale, self.stray_style) = (stamp.micros, stamp.scale, stamp.style);
        if is_confirmed && self.followed == 1 && self.latest == 0 && self.style != 0 {
            // The one stamp so far was a date in a message.
            return self.start(stamp, if (0..LEAP).contains(&since_stray) { since_stray } else { 0 });
        }
        let needed = match (stamp.style, self.style) {
            (0, _) => 2,
            (_, 0) => return None,
            _ => STRAYS_TO_TAKE_OVER,
        };
        if self.strays < needed {
            return None;
        }
        (self.zero, self.scale, self.style) = (stamp.micros - self.latest, stamp.scale, stamp.style);
        self.breaks = self.breaks.saturating_add(1);
        self.follow(self.latest)
    }

    fn start(&mut self, stamp: Stamp, time: Micros) -> Option<Micros> {
        (self.zero, self.scale, self.style) = (stamp.micros - time, stamp.scale, stamp.style);
        (self.first_zero, self.first_scale, self.first_style) = (self.zero, self.scale, self.style);
        self.follow(time)
    }

    /// The time of the latest stamp, if it leapt ahead by less than a day and waits to be confirmed.
    pub fn unconfirmed(&self) -> Option<Micros> {
        let is_own = self.strays > 0 && (self.stray_scale, self.stray_style) == (self.scale, self.style);
        let step = is_own.then(|| self.step_to(self.stray))?;
        (0..DAY).contains(&step).then_some(self.latest + step)
    }

    /// Whether the clock stepped back or another took over. After that, `epoch` plus a time is no wall time.
    pub fn is_broken(&self) -> bool {
        self.breaks > 0
    }

    /// `None` when the stamps name no date.
    pub fn epoch(&self) -> Option<Epoch> {
        let is_dated = self.followed > 0 && matches!(self.first_scale, Scale::Utc | Scale::Local);
        is_dated.then_some(Epoch { micros: self.first_zero, is_utc: self.first_scale == Scale::Utc })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NONE: i64 = -1;

    /// Reads stamps given as (style, seconds).
    fn times(scale: Scale, stamps: &[(u8, i64)]) -> Vec<i64> {
        let mut clock = Clock::default();
        let read = |&(style, seconds): &(u8, i64)| clock.read(&Stamp::new(scale, seconds * SECOND).styled(style));
        stamps.iter().map(read).map(|time| time.map_or(NONE, |time| time / SECOND)).collect()
    }

    #[test]
    fn lines_slightly_out_of_order_keep_the_latest_time() {
        assert_eq!(times(Scale::Utc, &[(0, 100), (0, 110), (0, 108), (0, 111)]), [0, 10, 10, 11]);
    }

    #[test]
    fn a_step_back_is_not_counted_and_the_clock_goes_on() {
        let stamps = [(0, 9000), (0, 9010), (0, 5000), (0, 5001), (0, 5006)];
        assert_eq!(times(Scale::Utc, &stamps), [0, 10, NONE, 10, 15]);
    }

    #[test]
    fn a_quoted_date_is_no_clock() {
        let quoted_later = [(1, 0), (1, 5), (1, 900_000), (1, 7), (1, -900_000), (1, 9)];
        assert_eq!(times(Scale::Local, &quoted_later), [0, 5, NONE, 7, NONE, 9]);
        assert_eq!(times(Scale::Local, &[(1, 0), (1, 900_000), (1, 900_003)]), [0, NONE, 3]);
    }

    #[test]
    fn a_program_in_another_zone_adds_no_hours() {
        let stamps = [(1, 0), (1, 5), (2, 7206), (2, 7207), (1, 9)];
        assert_eq!(times(Scale::Local, &stamps), [0, 5, NONE, NONE, 9]);
    }

    #[test]
    fn the_first_clock_resumes_after_another_took_over() {
        let other = (0..10).map(|second| (2, 7210 + second));
        let stamps: Vec<_> = [(1, 0), (1, 5)].into_iter().chain(other).chain([(1, 60)]).collect();
        assert_eq!(times(Scale::Local, &stamps)[9..], [5, 6, 7, 60]);
    }

    #[test]
    fn a_long_wait_counts_once_confirmed() {
        assert_eq!(times(Scale::Local, &[(1, 0), (1, 5), (1, 7200), (1, 7201)]), [0, 5, NONE, 7201]);
        assert_eq!(times(Scale::Utc, &[(0, 0), (0, 7200)]), [0, 7200]);
    }

    #[test]
    fn midnight_new_year_and_the_end_of_february_are_crossed() {
        let day = DAY / SECOND;
        assert_eq!(times(Scale::TimeOfDay, &[(1, day - 2), (1, 3), (1, day - 1), (1, 4)]), [0, 5, 5, 6]);
        assert_eq!(times(Scale::Yearless, &[(1, 366 * day - 2), (1, 3)]), [0, 5]);
        assert_eq!(times(Scale::Yearless, &[(1, 59 * day - 2), (1, 60 * day + 3)]), [0, 5]);
    }
}
