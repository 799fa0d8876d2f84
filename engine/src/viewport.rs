//! The geometry of the virtual list: a gap, the rows that are drawn, and another gap.
//!
//! Browsers cap an element's height, so the gaps of a long log are shorter than the rows they stand for.
//! The reader's position is a row and its distance from the top of the screen; `scrollTop` is derived.

pub const ROW_PX: f64 = 20.0;
/// Firefox stops at 17 million pixels, and zooming lowers every browser's limit.
const TALLEST_PX: f64 = 4_000_000.0;
/// This much of a gap, next to the drawn rows, is never compressed, so a fast wheel moves at its usual pace.
const NEAR_PX: f64 = 4000.0;
/// More rows are fetched when the drawn ones end this close to the screen.
const MARGIN_PX: f64 = 300.0;
/// Every row that is drawn costs time in each frame of a scroll.
const SPARE_ROWS: u64 = 20;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Screen {
    pub top: f64,
    pub height: f64,
}

impl Screen {
    /// How many rows to draw on each side of one that may be anywhere on screen. A jump leaves the spare rows to the
    /// next fetch, so that neither holds the page up for long.
    pub fn reach(self, is_jump: bool) -> u64 {
        (self.height / ROW_PX) as u64 + if is_jump { 1 } else { SPARE_ROWS }
    }

    fn bottom(self) -> f64 {
        self.top + self.height
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Geometry {
    pub rows_above: u64,
    pub rows_drawn: u64,
    pub rows_below: u64,
    pub drawn_px: f64,
    pub above_px: f64,
}

/// What to fetch so that the screen is covered.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Need {
    /// More rows around those on screen.
    More,
    /// The screen is in the upper gap, with its top at this row.
    TopAt(u64),
    /// The screen is in the lower gap, with its bottom at this row.
    BottomAt(u64),
}

impl Geometry {
    pub fn height(&self) -> f64 {
        self.above_px + self.drawn_px + self.below_px()
    }

    /// The upper gap that puts the scrollbar's thumb where it belongs.
    pub fn true_above_px(&self) -> f64 {
        self.gap_px(self.rows_above)
    }

    /// Sets the upper gap to `above_px` if that leaves room to scroll, and else to its true size.
    ///
    /// Changing the gap instead of `scrollTop` keeps rows still without breaking off a smooth scroll.
    pub fn keep_above(&mut self, above_px: f64) {
        let least = (self.rows_above as f64 * ROW_PX).min(NEAR_PX) / 2.0;
        let fits = self.rows_above > 0 && above_px >= least && above_px <= TALLEST_PX * 1.1;
        self.above_px = if fits { above_px } else { self.true_above_px() };
    }

    pub fn need(&self, screen: Screen) -> Option<Need> {
        let drawn_end = self.above_px + self.drawn_px;
        if self.rows_above > 0 && screen.bottom() <= self.above_px {
            let rows = rows_across(self.above_px - screen.top, self.above_px, self.rows_above);
            return Some(Need::TopAt(self.rows_above - rows));
        }
        if self.rows_below > 0 && screen.top >= drawn_end {
            let rows = rows_across(screen.bottom() - drawn_end, self.below_px(), self.rows_below);
            return Some(Need::BottomAt((self.rows_above + self.rows_drawn + rows).saturating_sub(1)));
        }
        let is_near_top = self.rows_above > 0 && screen.top - self.above_px < MARGIN_PX;
        let is_near_bottom = self.rows_below > 0 && drawn_end - screen.bottom() < MARGIN_PX;
        (is_near_top || is_near_bottom).then_some(Need::More)
    }

    fn below_px(&self) -> f64 {
        self.gap_px(self.rows_below)
    }

    fn gap_px(&self, rows: u64) -> f64 {
        let full = rows as f64 * ROW_PX;
        let scale = (TALLEST_PX / ((self.rows_above + self.rows_below).max(1) as f64 * ROW_PX)).min(1.0);
        (full * scale).max(full.min(NEAR_PX * 2.0)).round()
    }
}

/// How many of a gap's rows lie within `distance` of the drawn rows.
fn rows_across(distance: f64, gap: f64, rows: u64) -> u64 {
    let near = NEAR_PX.min(gap / 2.0).min(rows as f64 * ROW_PX);
    // `scrollTop` is rounded, so the last pixels count as the end.
    let far_share = if distance >= gap - 2.0 { 1.0 } else { ((distance - near) / (gap - near)).max(0.0) };
    let crossed = distance.min(near) / ROW_PX + far_share * (rows as f64 - near / ROW_PX);
    (crossed.round() as u64).min(rows)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const HEIGHT: f64 = 600.0;

    fn geometry(rows_above: u64, rows_below: u64) -> Geometry {
        let drawn = Geometry { rows_above, rows_drawn: 150, rows_below, drawn_px: 150.0 * ROW_PX, above_px: 0.0 };
        Geometry { above_px: drawn.true_above_px(), ..drawn }
    }

    fn at(top: f64) -> Screen {
        Screen { top, height: HEIGHT }
    }

    #[test]
    fn a_short_log_scrolls_row_by_row() {
        let geometry = geometry(1000, 1000);
        assert_eq!(geometry.height(), 2150.0 * ROW_PX);
        assert_eq!(geometry.need(at(37.0 * ROW_PX)), Some(Need::TopAt(37)));
        assert_eq!(geometry.need(at(1010.0 * ROW_PX)), Some(Need::More));
        assert_eq!(geometry.need(at(1060.0 * ROW_PX)), None);
        assert_eq!(geometry.need(at(2000.0 * ROW_PX)), Some(Need::BottomAt(2029)));
    }

    #[test]
    fn a_wheel_keeps_its_pace_in_a_long_log() {
        let geometry = geometry(25_000_000, 25_000_000);
        assert_eq!(geometry.need(at(geometry.above_px - 100.0 * ROW_PX)), Some(Need::TopAt(25_000_000 - 100)));
    }

    #[test]
    fn the_gap_is_kept_unless_it_would_hide_rows_or_show_none() {
        let kept = |rows_above, above_px| {
            let mut geometry = geometry(rows_above, 10);
            geometry.keep_above(above_px);
            geometry.above_px
        };
        assert_eq!([kept(100, 1900.0), kept(100, 40.0), kept(0, 40.0)], [1900.0, 2000.0, 0.0]);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(300))]

        #[test]
        fn both_ends_of_any_log_can_be_reached(above in 31..900_000_000_u64, below in 31..900_000_000_u64) {
            let geometry = geometry(above, below);
            prop_assert!(geometry.height() < TALLEST_PX * 1.01);
            prop_assert_eq!(geometry.need(at(0.0)), Some(Need::TopAt(0)));
            prop_assert_eq!(geometry.need(at(geometry.height() - HEIGHT)), Some(Need::BottomAt(above + 149 + below)));
        }
    }
}
