//! Fetches rows for the screen and carries out the reader's orders, with one request in flight at a time.

use leptos::prelude::*;
use leptos::task::{spawn_local, tick};
use whyred_engine::view::{Change, Filter, RowKey, Target, Window};
use whyred_parser::Verdict;
use whyred_parser::units::{LineNo, LineRange};
use whyred_parser::words;

use super::scroller::{Anchor, Scroller};
use super::text_selection;
use crate::model::viewport::{Need, ROW_PX};
use crate::queries::reading::{ReadWindow, WindowRead};
use crate::state::{App, Destination, Shown, Spot};

/// A row that is jumped to sits this far down the screen, so that what led to it shows too.
const EYE_LEVEL: f64 = 0.38;

#[derive(Clone, Copy)]
struct Feed {
    app: App,
    scroller: Scroller,
    state: StoredValue<State>,
}

#[derive(Default)]
struct State {
    is_asking: bool,
    /// Whether the worker has read or found more since the rows were fetched.
    is_stale: bool,
    has_failed: bool,
    /// The log whose landing place has been chosen. Until then its folded rows are not drawn.
    aimed: Option<Shown>,
}

/// One request, and how to place its answer.
struct Errand {
    changes: Vec<Change>,
    target: Target,
    aim: Aim,
}

#[derive(Clone, Copy)]
enum Aim {
    Jump(Destination),
    /// The scrollbar was dragged into a gap.
    Scrolled(Need),
    /// The row with this index stays still, or else the first row on screen does.
    Hold {
        index: usize,
        is_pinned: bool,
    },
}

pub fn connect(app: App, scroller: Scroller) {
    let (feed, reader) = (Feed { app, scroller, state: StoredValue::default() }, app.reader);
    Effect::new(move || {
        reader.change(Change::Search(reader.pattern.get()));
        reader.matches.set(None);
        reader.match_position.set(None);
    });
    Effect::new(move || reader.change(Change::Filter(reader.filter.get())));
    let news = Memo::new(move |_| (app.shown.get(), app.log_state.get(), app.status.read().search_steps));
    Effect::new(move || {
        // A memo that is only tracked never runs.
        news.with(|_| ());
        feed.state.write_value().is_stale = true;
        feed.start();
    });
    Effect::new(move || {
        if app.with_summary(|_| ()).is_none() {
            feed.state.write_value().aimed = None;
        } else if feed.state.read_value().aimed.is_none() {
            untrack(|| feed.aim());
        }
    });
    Effect::new(move || {
        reader.orders.track();
        scroller.moved.track();
        feed.start();
    });
}

impl Feed {
    /// The log has been read through, and is about to fold. Goes to the cause, or keeps the reader's place open.
    fn aim(self) {
        let (app, reader) = (self.app, self.app.reader);
        self.state.update_value(|state| (state.aimed, state.is_stale) = (app.shown.get(), true));
        if reader.has_moved.get_value() {
            let on_screen = |key: &RowKey| reader.visible.get().is_some_and(|lines| lines.contains(key.line));
            let top = reader.visible.get().map(|lines| RowKey::line(lines.first));
            let place = reader.cursor.get().filter(on_screen).or(top);
            if let Some(key) =
                place.filter(|_| reader.orders.read().destination.is_none() && !reader.window.read().is_filtered)
            {
                reader.change(Change::Reveal(key));
            }
            return self.start();
        }
        let failure = app.with_summary(|summary| {
            let ending = summary.outcome.map_or(LineNo(app.log_state.get().lines), |outcome| outcome.line);
            (summary.verdict == Verdict::Failed).then_some((summary.causes.is_empty(), ending))
        });
        match failure.flatten().filter(|_| *reader.filter.read() == Filter::default()) {
            Some((false, _)) => app.go_to_cause(0),
            Some((true, ending)) => reader.go_to_line(ending),
            None => reader.go(Destination::Row(0, Spot::Top)),
        }
        reader.has_moved.set_value(false);
    }

    fn start(self) {
        if !std::mem::replace(&mut self.state.write_value().is_asking, true) {
            self.app.reader.is_drawn.set_value(false);
            spawn_local(async move {
                // Effects that this change set off may still add their orders.
                tick().await;
                while let Some(errand) = untrack(|| self.next_errand()) {
                    self.run(errand).await;
                }
                self.state.write_value().is_asking = false;
                self.app.reader.is_drawn.set_value(true);
            });
        }
    }

    fn next_errand(self) -> Option<Errand> {
        let (reader, log) = (self.app.reader, self.app.log_state.get());
        if log.is_analysed && !self.is_aimed() {
            return None;
        }
        let is_there = |destination: &mut Destination| match destination {
            Destination::Reveal(key, _) => log.is_analysed || key.line.0 <= log.lines,
            _ => true,
        };
        let (mut changes, destination) = {
            let mut orders = reader.orders.write_untracked();
            (std::mem::take(&mut orders.changes), orders.destination.take_if(is_there))
        };
        let is_stale = std::mem::take(&mut self.state.write_value().is_stale);
        // After a fault, asking again at every scroll would only repeat it.
        let need = self.scroller.need().filter(|_| !self.has_failed());
        let (target, aim) = match (destination, need) {
            (Some(destination @ Destination::Reveal(key, _)), _) => {
                changes.push(Change::Reveal(key));
                (Target::Key(key), Aim::Jump(destination))
            }
            (Some(destination @ (Destination::Row(row, _) | Destination::CursorRow(row, _))), _) => {
                (Target::Row(row), Aim::Jump(destination))
            }
            (None, Some(need @ (Need::TopAt(row) | Need::BottomAt(row)))) => (Target::Row(row), Aim::Scrolled(need)),
            (None, None) if changes.is_empty() && !is_stale => return None,
            (None, _) => self.hold(!changes.is_empty()),
        };
        Some(Errand { changes, target, aim })
    }

    /// A change keeps the cursor's row still when that is on screen.
    fn hold(self, is_change: bool) -> (Target, Aim) {
        let (window, cursor, shown) =
            (self.app.reader.window.read(), self.app.reader.cursor.get(), self.scroller.on_screen());
        let pinned = shown.clone().find(|&index| is_change && window.rows.get(index).map(|row| row.key) == cursor);
        let index = pinned.unwrap_or(if is_change || window.first_row == 0 && shown.start == 0 {
            shown.start
        } else {
            shown.start.midpoint(shown.end)
        });
        let key = window.rows.get(index).map_or(RowKey::default(), |row| row.key);
        (Target::Key(key), Aim::Hold { index, is_pinned: pinned.is_some() })
    }

    async fn run(self, Errand { changes, target, aim }: Errand) {
        let (app, reader, scroller) = (self.app, self.app.reader, self.scroller);
        let Some(log) = untrack(|| app.log()) else { return };
        let (was_aimed, screen) = (self.is_aimed(), scroller.screen());
        let is_search = changes.iter().any(|change| matches!(change, Change::Search(_)));
        let is_change = !changes.is_empty();
        let reach = screen.reach(!matches!(aim, Aim::Hold { .. }) || reader.window.read_untracked().rows.is_empty());
        let Some(WindowRead { window, refusal, is_analysed }) =
            app.ask(ReadWindow { log, changes, target, reach }).await
        else {
            return self.state.write_value().has_failed = true;
        };
        self.state.write_value().has_failed = false;
        untrack(|| self.count_matches(&window, is_search, refusal));
        if is_analysed && !was_aimed {
            // These rows are folded, and where to land in them is not settled yet.
            if let Aim::Jump(destination) = aim {
                reader.orders.write_untracked().destination.get_or_insert(destination);
            }
            return crate::host::sleep(4).await;
        }

        let held = untrack(|| self.held_anchor(&window, aim));
        let scrolled_on = scroller.need().filter(|need| matches!(aim, Aim::Scrolled(asked) if asked != *need));
        let (index, shown) = (window.target, app.shown.get_untracked());
        reader.window.set(window);
        tick().await;
        if app.shown.get_untracked() != shown {
            return;
        }
        untrack(|| {
            match aim {
                Aim::Jump(destination) => self.arrive(destination, index, held),
                Aim::Scrolled(Need::BottomAt(_)) => scroller.place(self.at_spot(index, Spot::Bottom, None), false),
                Aim::Scrolled(_) => scroller.place(Anchor { index, y: 0.0 }, false),
                Aim::Hold { .. } => scroller.place(held.unwrap_or_default(), is_change),
            }
            match scrolled_on {
                Some(Need::TopAt(row)) => reader.go(Destination::Row(row, Spot::Top)),
                Some(Need::BottomAt(row)) => reader.go(Destination::Row(row, Spot::Bottom)),
                _ => {}
            }
            text_selection::restore(app, scroller);
            if was_aimed && !reader.has_landed.get() {
                reader.has_landed.set(true);
            }
        });
    }

    fn count_matches(self, window: &Window, is_search: bool, refusal: Option<String>) {
        let reader = self.app.reader;
        let is_outdated = reader.orders.read().changes.iter().any(|change| matches!(change, Change::Search(_)));
        let is_still_refused = !is_search && matches!(*reader.matches.read(), Some(Err(_)));
        let matches = refusal.map(Err).or(window.matches.clone().map(Ok));
        if !is_outdated && !is_still_refused && *reader.matches.read() != matches {
            reader.matches.set(matches);
        }
    }

    /// Which row of `new` must stay where it is now. It is measured just before the rows change.
    fn held_anchor(self, new: &Window, aim: Aim) -> Option<Anchor> {
        let old = self.app.reader.window.read();
        let moved = |from: usize, index: usize| Anchor { index, y: self.scroller.anchor_at(from).y };
        let Aim::Hold { index: asked, is_pinned } = aim else {
            let key = new.rows.get(new.target)?.key;
            return Some(moved(old.rows.iter().position(|row| row.key == key)?, new.target));
        };
        let shown = self.scroller.on_screen();
        if old.first_row == 0 && self.scroller.screen().top < 1.0 && new.first_row == 0 && !is_pinned {
            return None;
        }
        let survivor = shown.filter(|_| !is_pinned).find_map(|from| {
            let key = old.rows.get(from)?.key;
            Some(moved(from, new.rows.binary_search_by_key(&key, |row| row.key).ok()?))
        });
        survivor.or_else(|| Some(moved(asked, new.target)))
    }

    fn arrive(self, destination: Destination, index: usize, earlier: Option<Anchor>) {
        let reader = self.app.reader;
        let (Destination::Reveal(_, spot) | Destination::Row(_, spot) | Destination::CursorRow(_, spot)) = destination;
        self.scroller.place(self.at_spot(index, spot, earlier), true);
        let reached = reader.window.read().rows.get(index).map(|row| row.key);
        match destination {
            Destination::Reveal(key, _) if reader.cursor.get() == Some(key) => {
                reader.cursor.set(reached);
                self.scroller.show_start_of(index);
                let lines = self.app.log_state.get().lines;
                if !LineRange::new(LineNo(0), LineNo(lines)).contains(key.line) {
                    self.app.say(format!(
                        "There is no line {}: the log has {}",
                        words::number(key.line.0),
                        words::count(lines, "line")
                    ));
                }
            }
            Destination::CursorRow(..) => reader.cursor.set(reached),
            _ => {}
        }
    }

    /// `earlier` is where the row was, if it was drawn before.
    fn at_spot(self, index: usize, spot: Spot, earlier: Option<Anchor>) -> Anchor {
        let (height, row) = (self.scroller.screen().height, self.scroller.extent_of(index));
        let lowest = height - (row.end - row.start);
        let (eye_level, earlier) = ((height * EYE_LEVEL).min(lowest).max(0.0), earlier.map(|anchor| anchor.y));
        let y = match spot {
            Spot::Top => 0.0,
            Spot::Bottom => lowest,
            Spot::InSight => earlier.filter(|&y| (0.0..lowest - ROW_PX).contains(&y)).unwrap_or(eye_level),
            Spot::Nearest => earlier.map_or(eye_level, |y| y.min(lowest).max(0.0)),
            Spot::AfterStartOf(line) => {
                let start = self.app.reader.window.read().rows.partition_point(|row| row.lines().last < line);
                let lead = row.start - self.scroller.extent_of(start).start + 2.0 * ROW_PX;
                lead.min(lowest - 4.0 * ROW_PX).max(eye_level)
            }
        };
        Anchor { index, y: y.round() }
    }

    fn is_aimed(self) -> bool {
        self.state.read_value().aimed.is_some_and(|aimed| Some(aimed) == self.app.shown.get_untracked())
    }

    fn has_failed(self) -> bool {
        self.state.read_value().has_failed
    }
}
