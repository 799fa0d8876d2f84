//! Where things are on the canvas, in CSS pixels, and what is under the pointer or beside a bar.

use super::{Bar, Chart, Mode, Range};

pub const AXIS_PX: f64 = 18.0;
pub const ROW_PX: f64 = 19.0;
const STRIP_PX: f64 = 22.0;
const FOOT_PX: f64 = 3.0;
/// How far the pointer may miss something thin.
const SLACK_PX: f64 = 3.0;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Layout {
    pub mode: Mode,
    pub view: Range,
    pub width: f64,
    pub height: f64,
    /// How far the rows are scrolled. The axis and the strip stay put.
    pub scroll: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Left,
    Right,
    Up,
    Down,
}

/// The height of a canvas that shows this many rows.
pub fn height(rows: u16, mode: Mode) -> f64 {
    AXIS_PX + f64::from(rows) * ROW_PX + if mode == Mode::Logs { FOOT_PX } else { STRIP_PX + FOOT_PX }
}

impl Layout {
    pub fn x(self, position: f64) -> f64 {
        self.view.share(position) * self.width
    }

    pub fn position(self, x: f64) -> f64 {
        self.view.at(x / self.width)
    }

    /// How much of the axis one pixel is.
    pub fn pixel(self) -> f64 {
        self.view.len() / self.width
    }

    /// Where the rows end and the strip begins.
    pub fn strip_top(self) -> f64 {
        self.height - (height(0, self.mode) - AXIS_PX)
    }

    /// A bar's top and bottom.
    pub fn band(self, row: Option<u16>) -> (f64, f64) {
        match row {
            Some(row) => {
                let top = AXIS_PX + f64::from(row) * ROW_PX - self.scroll;
                (top, top + ROW_PX - 1.0)
            }
            None => (self.strip_top() + 2.0, self.height - FOOT_PX),
        }
    }

    /// How many of the rows there is no room for.
    pub fn hidden_rows(self, rows: u16) -> u16 {
        ((height(rows, self.mode) - self.height) / ROW_PX).round() as u16
    }

    /// The least scrolling that shows a row.
    pub fn scroll_to(self, row: u16) -> f64 {
        let top = f64::from(row) * ROW_PX;
        self.scroll.max(top + ROW_PX - (self.strip_top() - AXIS_PX)).min(top)
    }

    /// Something thin wins over what it lies on, and a later bar over an earlier.
    pub fn hit(self, chart: &Chart, x: f64, y: f64) -> Option<&Bar> {
        let row = (y < self.strip_top()).then(|| ((y - AXIS_PX + self.scroll) / ROW_PX) as u16);
        let mut found = (SLACK_PX, None);
        for bar in chart.bars.iter().filter(|bar| y >= AXIS_PX && bar.row == row) {
            let (left, right) = (self.x(bar.range.from), self.x(bar.range.to));
            let miss = (left - x).max(x - right).max(0.0);
            let is_urgent = bar.is_mark() || bar.status == whyred_parser::Verdict::Failed;
            let miss =
                if is_urgent && right - left < SLACK_PX && miss <= SLACK_PX { miss - 2.0 * SLACK_PX } else { miss };
            if miss <= found.0 || (bar.is_mark() && miss < 0.0) {
                found = (miss, Some(bar));
            }
        }
        found.1
    }

    /// The bar that an arrow key leads to. With none to start from, it is the widest in the top row.
    pub fn neighbour<'a>(self, chart: &'a Chart, from: Option<&Bar>, direction: Direction) -> Option<&'a Bar> {
        let level = |bar: &Bar| f64::from(bar.row.unwrap_or(chart.rows));
        let shared = |one: Range, other: Range| (one.to.min(other.to) - one.from.max(other.from)) / self.view.len();
        // A step of one row costs more than any difference within a row.
        let cost = |bar: &Bar| {
            let Some(from) = from else {
                return bar.range.touches(self.view).then(|| level(bar) * 1e9 - shared(bar.range, self.view));
            };
            let (along, down) = (bar.range.at(0.5) - from.range.at(0.5), level(bar) - level(from));
            let is_apart = bar.lines.first != from.lines.first || bar.kind == super::Kind::Log;
            match direction {
                Direction::Left => (down == 0.0 && along < 0.0 && is_apart).then_some(-along),
                Direction::Right => (down == 0.0 && along > 0.0 && is_apart).then_some(along),
                Direction::Up | Direction::Down => {
                    let rows = if direction == Direction::Up { -down } else { down };
                    let overlap = shared(bar.range, from.range);
                    let aside = if overlap > 0.0 || self.mode == Mode::Logs { 0.0 } else { 1e12 };
                    (rows > 0.0).then_some(aside + rows * 1e9 - overlap)
                }
            }
        };
        let costs = chart.bars.iter().filter_map(|bar| Some((cost(bar)?, bar)));
        costs.min_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, bar)| bar)
    }
}
