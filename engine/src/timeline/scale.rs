//! Stretches of the axis: zooming, panning and the figures along it.

use serde::{Deserialize, Serialize};
use whyred_parser::units::{Micros, SECOND};
use whyred_parser::words;

use super::Mode;

const SHORTEST_TIME: f64 = 10_000.0;
const FEWEST_LINES: f64 = 10.0;
const LEAST_TICK_PX: f64 = 90.0;
/// Seconds that make round figures on a clock.
const CLOCK_STEPS: [u32; 17] = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200];

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Range {
    pub from: f64,
    pub to: f64,
}

impl Range {
    /// The ends may come in either order.
    pub fn new(one: f64, other: f64) -> Self {
        Self { from: one.min(other), to: one.max(other) }
    }

    pub fn len(self) -> f64 {
        self.to - self.from
    }

    pub fn at(self, share: f64) -> f64 {
        self.from + share * self.len()
    }

    pub fn share(self, position: f64) -> f64 {
        (position - self.from) / self.len()
    }

    pub fn touches(self, other: Self) -> bool {
        self.from <= other.to && other.from <= self.to
    }

    pub fn moved(self, by: f64) -> Self {
        Self { from: self.from + by, to: self.to + by }
    }

    /// The nearest view that lies inside `whole` and is not too short.
    pub fn within(self, whole: Self, mode: Mode) -> Self {
        let len = self.len().max(shortest(mode));
        if len >= whole.len() {
            return whole;
        }
        let from = (self.from - (len - self.len()) / 2.0).min(whole.to - len).max(whole.from);
        Self { from, to: from + len }
    }

    /// `factor` times as long, with `pivot` where it was.
    pub fn zoomed(self, factor: f64, pivot: f64, mode: Mode) -> Self {
        let len = (self.len() * factor).max(shortest(mode));
        let from = pivot - self.share(pivot) * len;
        Self { from, to: from + len }
    }

    /// As links have it: whole milliseconds, or lines.
    pub fn to_link(self, mode: Mode) -> (i64, i64) {
        ((self.from / link_unit(mode)).round() as i64, (self.to / link_unit(mode)).round() as i64)
    }

    pub fn from_link((from, to): (i64, i64), mode: Mode) -> Self {
        Self::new(from as f64 * link_unit(mode), to as f64 * link_unit(mode))
    }
}

fn shortest(mode: Mode) -> f64 {
    if mode == Mode::Lines { FEWEST_LINES } else { SHORTEST_TIME }
}

fn link_unit(mode: Mode) -> f64 {
    if mode == Mode::Lines { 1.0 } else { 1000.0 }
}

/// Round positions in `view` that have a scale, with their labels.
pub fn ticks(view: Range, measured: Range, pixels: f64, mode: Mode) -> Vec<(f64, String)> {
    let step = step(view.len() / pixels.max(1.0) * LEAST_TICK_PX, mode);
    let first = (view.from.max(measured.from) / step).ceil() as u64;
    let positions = (first..).map(|index| index as f64 * step).take_while(|&at| at <= view.to.min(measured.to));
    positions.map(|at| if mode == Mode::Lines { line_tick(at) } else { (at, position(at, step, mode)) }).collect()
}

fn line_tick(line: f64) -> (f64, String) {
    let start = (line - 1.0).max(0.0);
    (start, position(start, 1.0, Mode::Lines))
}

fn step(least: f64, mode: Mode) -> f64 {
    let on_clock = CLOCK_STEPS.iter().map(|&seconds| f64::from(seconds) * 1e6).find(|&step| step >= least);
    let unit = match on_clock {
        _ if mode == Mode::Lines => 1.0,
        _ if least <= 5e5 => 1000.0,
        Some(step) => return step,
        None => 86_400e6,
    };
    let mut step = unit;
    for factor in [2.0, 2.5, 2.0].into_iter().cycle() {
        if step >= least || step.is_infinite() {
            break;
        }
        step *= factor;
    }
    step
}

/// A place on the axis, with the digits that tell it from one that is `grain` away.
pub fn position(at: f64, grain: f64, mode: Mode) -> String {
    let (time, millis) = (words::stopwatch(at as Micros), (at as Micros).max(0) % SECOND / 1000);
    match grain {
        _ if mode == Mode::Lines => format!("line {}", words::number(at as u64 + 1)),
        1e6.. => time,
        1e5.. => format!("{time}.{}", millis / 100),
        _ => format!("{time}.{millis:03}"),
    }
}

/// How long a stretch of the axis is.
pub fn length(range: Range, mode: Mode) -> String {
    match mode {
        Mode::Lines => words::count(range.len().round() as u64, "line"),
        _ => words::duration(range.len() as Micros),
    }
}
