//! Where on the screen new rows go.

use leptos::prelude::*;
use whyred_engine::reader::{Action, Aim, Place, Sight, Spot};
use whyred_engine::view::Window;
use whyred_engine::viewport::{Need, ROW_PX};

use super::scroller::{Anchor, Scroller};
use super::text_selection;
use crate::state::Surface;

/// A row that is jumped to sits this far down the screen, so that what led to it shows too.
const EYE_LEVEL: f64 = 0.38;

pub struct Measures {
    /// Which of the new rows is on screen already, and where.
    held: Option<Anchor>,
    /// Where the scrollbar has been dragged since the rows were asked for.
    scrolled_on: Option<Need>,
}

impl Surface for Scroller {
    type Measures = Measures;

    fn sight(self) -> Sight {
        Sight { screen: self.screen(), on_screen: self.on_screen(), need: self.need() }
    }

    fn measure(self, new: &Window, aim: Aim) -> Measures {
        let scrolled_on = self.need().filter(|need| matches!(aim, Aim::Scrolled(asked) if asked != *need));
        Measures { held: self.held_anchor(new, aim), scrolled_on }
    }

    fn place(self, aim: Aim, Measures { held, scrolled_on }: Measures) {
        let index = self.reading.window.read().target;
        match aim {
            Aim::Jump(destination) => {
                self.put(self.at_spot(index, destination.spot, held), true);
                if let Place::Key(_) = destination.place {
                    self.show_start_of(index);
                }
            }
            Aim::Scrolled(Need::BottomAt(_)) => self.put(self.at_spot(index, Spot::Bottom, None), false),
            Aim::Scrolled(_) => self.put(Anchor { index, y: 0.0 }, false),
            Aim::Hold { is_change, .. } => self.put(held.unwrap_or_default(), is_change),
        }
        match scrolled_on {
            Some(Need::TopAt(row)) => self.reading.act(Action::ScrollTo(row, Spot::Top)),
            Some(Need::BottomAt(row)) => self.reading.act(Action::ScrollTo(row, Spot::Bottom)),
            _ => {}
        }
        text_selection::restore(self);
    }
}

impl Scroller {
    /// Which row of `new` must stay where it is now.
    fn held_anchor(self, new: &Window, aim: Aim) -> Option<Anchor> {
        let old = self.reading.window.get();
        let moved = |from: usize, index: usize| Anchor { index, y: self.anchor_at(from).y };
        let Aim::Hold { index: asked, is_pinned, .. } = aim else {
            let key = new.rows.get(new.target)?.key;
            return Some(moved(old.rows.iter().position(|row| row.key == key)?, new.target));
        };
        if old.first_row == 0 && self.screen().top < 1.0 && new.first_row == 0 && !is_pinned {
            return None;
        }
        let survivor = self.on_screen().filter(|_| !is_pinned).find_map(|from| {
            let key = old.rows.get(from)?.key;
            Some(moved(from, new.rows.binary_search_by_key(&key, |row| row.key).ok()?))
        });
        survivor.or_else(|| Some(moved(asked, new.target)))
    }

    /// `earlier` is where the row was, if it was drawn before.
    fn at_spot(self, index: usize, spot: Spot, earlier: Option<Anchor>) -> Anchor {
        let (height, row) = (self.screen().height, self.extent_of(index));
        let lowest = height - (row.end - row.start);
        let (eye_level, earlier) = ((height * EYE_LEVEL).min(lowest).max(0.0), earlier.map(|anchor| anchor.y));
        let y = match spot {
            Spot::Top => 0.0,
            Spot::Bottom => lowest,
            Spot::InSight => earlier.filter(|&y| (0.0..lowest - ROW_PX).contains(&y)).unwrap_or(eye_level),
            Spot::Nearest => earlier.map_or(eye_level, |y| y.min(lowest).max(0.0)),
            Spot::AfterStartOf(line) => {
                let start = self.reading.window.read().rows.partition_point(|row| row.lines().last < line);
                let lead = row.start - self.extent_of(start).start + 2.0 * ROW_PX;
                lead.min(lowest - 4.0 * ROW_PX).max(eye_level)
            }
        };
        Anchor { index, y: y.round() }
    }
}
