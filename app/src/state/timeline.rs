//! What the timeline shows, and what the reader can ask of it.

use leptos::html::Div;
use leptos::prelude::*;
use leptos::task::spawn_local;
use whyred_engine::queries::timeline::{FindLines, PlaceLines, ReadChart};
use whyred_engine::reader::{Action, Spot};
use whyred_engine::timeline::layout::Layout;
use whyred_engine::timeline::{Bar, Chart, Frame, Kind, Mode, Range, Target};
use whyred_engine::view::RowKey;
use whyred_parser::timing::Timing;
use whyred_parser::units::LineRange;

use super::asking::Answer;
use super::field::Field;
use super::following::Following;
use super::logs::Logs;
use super::reading::Reading;
use super::sharing::Sharing;
use super::shell::Shell;

/// The room left on either side of a bar that is zoomed to, as a share of it.
const AROUND_BAR: f64 = 0.03;

/// Its plain signals are what the chart measures and what the pointer does on it, so the component sets them.
#[derive(Clone, Copy)]
pub struct Timeline {
    pub logs: Logs,
    pub reading: Reading,
    pub shell: Shell,
    pub sharing: Sharing,
    pub mode: Memo<Mode>,
    /// `None` for the whole.
    pub zoom: Memo<Option<Range>>,
    pub chart: Field<Option<Chart>>,
    /// Where the lines on screen, the cursor and the filter's lines are, from the log's own zero.
    pub places: Answer<PlaceLines>,
    /// The stretch being dragged out.
    pub dragged: RwSignal<Option<Range>>,
    /// The last stretch that was dragged out, which is finer than the place of the lines it found.
    picked: RwSignal<Option<(Mode, Range, LineRange)>>,
    pub pointer: RwSignal<Option<(f64, f64)>>,
    /// The bar that keys act on.
    pub focused: RwSignal<Option<Bar>>,
    pub size: RwSignal<(f64, f64)>,
    pub scroll: RwSignal<f64>,
    pub shows_all_rows: RwSignal<bool>,
    pub plot: NodeRef<Div>,
    /// `Time` stands for the log's own axis, which is lines when it has no clock.
    chosen: RwSignal<Option<Mode>>,
    /// The zoom in full, which the reader's own has rounded.
    exact: RwSignal<Option<(Mode, Range)>>,
}

/// The axis that a log has by itself. Links name a zoom of this one only.
fn own_mode(logs: Logs) -> Mode {
    let has_clock = logs.with_summary(|summary| summary.duration.is_some_and(|duration| duration > 0));
    if has_clock == Some(false) { Mode::Lines } else { Mode::Time }
}

impl Timeline {
    pub fn new(sharing: Sharing, following: Following) -> Self {
        let Sharing { logs, reading, shell, .. } = sharing;
        let time_range = Memo::new(move |_| reading.reader.read().zoom);
        let (chosen, exact) = (RwSignal::new(None), RwSignal::new(None::<(Mode, Range)>));
        let mode = Memo::new(move |_| {
            let has_lanes = logs.status.read().timed_logs > 1;
            match chosen.get() {
                _ if time_range.read().is_some() => own_mode(logs),
                Some(Mode::Lines) => Mode::Lines,
                Some(Mode::Logs) if has_lanes => Mode::Logs,
                None if has_lanes && logs.state.read().baseline.is_none() => Mode::Logs,
                _ => own_mode(logs),
            }
        });
        let zoom = Memo::new(move |_| {
            let mode = mode.get();
            let exact = exact.get().filter(|(zoomed, _)| *zoomed == mode).map(|(_, range)| range);
            if mode != own_mode(logs) {
                return exact;
            }
            let link = time_range.get()?;
            Some(exact.filter(|range| range.to_link(mode) == link).unwrap_or(Range::from_link(link, mode)))
        });
        let timeline = Self {
            logs,
            reading,
            shell,
            sharing,
            mode,
            zoom,
            chart: Field::default(),
            places: logs.watch(move || {
                let cursor = reading.cursor.get().map(|key| LineRange::single(key.line));
                let lines = [reading.visible.get(), cursor, reading.filter.read().lines];
                Some(PlaceLines { log: logs.analysed_log()?, mode: mode.get(), lines })
                    .filter(|_| shell.preferences.read().timeline)
            }),
            dragged: RwSignal::default(),
            picked: RwSignal::default(),
            pointer: RwSignal::default(),
            focused: RwSignal::default(),
            size: RwSignal::default(),
            scroll: RwSignal::default(),
            shows_all_rows: RwSignal::default(),
            plot: NodeRef::new(),
            chosen,
            exact,
        };
        timeline.fetch_charts(following);
        timeline.follow_shown_lane();
        timeline
    }

    fn fetch_charts(self, Following { running, now, .. }: Following) {
        let logs = self.logs;
        let pixels = Memo::new(move |_| self.size.get().0);
        let lanes = Memo::new(move |_| (self.mode.get() == Mode::Logs).then(|| logs.status.read().timed_logs));
        let silence = Memo::new(move |_| running.read().as_ref().map_or(0, |it| it.drawn_silence(now.get())));
        let answer = logs.watch(move || {
            let log = if lanes.get().is_some() { logs.log() } else { logs.analysed_log() }?;
            let frame = Frame { mode: self.mode.get(), view: self.zoom.get(), pixels: pixels.get() };
            (frame.pixels > 0.0).then_some(ReadChart { log, frame, silence: silence.get() })
        });
        // Lanes stay as they are while the reader goes from one of their logs to another.
        Effect::new(move || {
            let chart = answer.get();
            if chart.is_some() || lanes.get_untracked().is_none() {
                self.chart.set(chart);
            }
        });
        Effect::new(move |earlier: Option<Option<u32>>| {
            let opening = logs.shown.get().map(|shown| shown.opening);
            let is_same_opening = earlier == Some(opening);
            if !is_same_opening {
                self.chosen.set(None);
            }
            self.picked.set(None);
            self.exact.update(|exact| *exact = exact.filter(|(mode, _)| *mode == Mode::Logs && is_same_opening));
            self.focused.update(|bar| _ = bar.take_if(|bar| bar.kind != Kind::Log || !is_same_opening));
            opening
        });
    }

    /// Not at first, when the top rows tell more about the run than the lane of whichever log was opened.
    fn follow_shown_lane(self) {
        let follow = move || {
            let shown = Target::Log(self.logs.log()?);
            let row = |chart: &Chart| chart.bars.iter().find(|bar| bar.target == shown)?.row;
            self.with(|chart, layout| Some(layout.scroll_to(row(chart)?)))?
        };
        Effect::new(move |earlier: Option<Option<u32>>| {
            let opening = self.logs.shown.get().map(|shown| shown.opening);
            self.scroll_to(untrack(follow).filter(|_| earlier == Some(opening)).unwrap_or(0.0));
            opening
        });
    }

    pub fn own_mode(self) -> Mode {
        own_mode(self.logs)
    }

    /// Reads the chart, if it is of the mode that is shown, with its place on the canvas.
    pub fn with<T>(self, read: impl FnOnce(&Chart, Layout) -> T) -> Option<T> {
        let (chart, mode, (width, height)) = (self.chart.read(), self.mode.get(), self.size.get());
        let chart = chart.as_ref().filter(|chart| chart.mode == mode && chart.whole.len() > 0.0 && width > 0.0)?;
        let view = self.zoom.get().map_or(chart.whole, |zoom| zoom.within(chart.whole, mode));
        Some(read(chart, Layout { mode, view, width, height, scroll: self.scroll.get() }))
    }

    pub fn layout(self) -> Option<Layout> {
        self.with(|_, layout| layout)
    }

    pub fn with_timing<T>(self, read: impl Fn(&Timing) -> T) -> T {
        self.logs.with_summary(|summary| read(&summary.timing)).unwrap_or_else(|| read(&Timing::default()))
    }

    pub fn bar_at(self, (x, y): (f64, f64)) -> Option<Bar> {
        self.with(|chart, layout| layout.hit(chart, x, y).cloned())?
    }

    pub fn choose(self, mode: Mode) {
        self.show(None);
        self.focused.set(None);
        self.scroll_to(0.0);
        self.chosen.set(Some(mode));
    }

    /// `None` is the whole.
    pub fn show(self, view: Option<Range>) {
        let (mode, whole) = (self.mode.get(), self.with(|chart, _| chart.whole));
        let view = view.zip(whole).map(|(view, whole)| view.within(whole, mode)).filter(|&view| Some(view) != whole);
        let link = view.filter(|_| mode == self.own_mode()).map(|view| view.to_link(mode));
        self.exact.set(view.map(|view| (mode, view)));
        if link != self.reading.peek(|reader| reader.zoom) {
            // Zooming out again must not bring up the lanes.
            self.chosen.set(Some(Mode::Time));
            self.reading.act(Action::Zoom(link));
        }
    }

    /// Around the pointer's `x`, or else around the focused bar or the middle.
    pub fn zoom_by(self, factor: f64, x: Option<f64>) {
        let Some(layout) = self.layout() else { return };
        let focus = self.focused.read().as_ref().map(|bar| layout.view.share(bar.range.at(0.5)).clamp(0.0, 1.0));
        let pivot = layout.view.at(x.map(|x| x / layout.width).or(focus).unwrap_or(0.5));
        self.show(Some(layout.view.zoomed(factor, pivot, layout.mode)));
    }

    pub fn zoom_to(self, range: Range) {
        self.show(Some(Range::new(range.at(-AROUND_BAR), range.at(1.0 + AROUND_BAR))));
    }

    pub fn pan_by(self, pixels: f64) {
        if let Some(layout) = self.layout() {
            self.show(Some(layout.view.moved(pixels * layout.pixel())));
        }
    }

    pub fn scroll_to(self, top: f64) {
        if let Some(plot) = self.plot.get_untracked() {
            plot.set_scroll_top(top as i32);
        }
    }

    /// Goes where a bar leads, or else to what was printed at `position`.
    pub fn go(self, bar: Option<&Bar>, position: f64) {
        let (logs, reading) = (self.logs, self.reading);
        match bar.map_or(Target::Pointer, |bar| bar.target) {
            Target::Header(key) => {
                if bar.is_some_and(|bar| bar.lines.len() > 1) {
                    // Showing its second line opens it.
                    reading.act(Action::Reveal(RowKey::line(key.line + 1)));
                }
                reading.go_to(key, Spot::Top);
            }
            Target::Line(line) => reading.go_to_line(line),
            Target::Log(log) if Some(log) != logs.log() => reading.choose(log),
            Target::Nowhere => logs.messages.say("This part of the baseline has no match in the log"),
            Target::Pointer if self.mode.get() == Mode::Logs => {}
            Target::Log(_) | Target::Pointer => {
                self.find(Range::new(position, position), Box::new(move |_, lines| reading.go_to_line(lines.first)));
            }
        }
    }

    /// Narrows the log to a stretch of the axis.
    pub fn filter(self, range: Range) {
        let mode = self.mode.get();
        let narrow = move |range, lines| {
            self.picked.try_set(Some((mode, range, lines)));
            self.reading.act(Action::Within(Some(lines)));
        };
        self.find(range, Box::new(narrow));
    }

    /// Gives `then` the stretch as counted from the log's own zero, and its lines.
    fn find(self, range: Range, then: Box<dyn FnOnce(Range, LineRange)>) {
        let (logs, mode) = (self.logs, self.mode.get());
        let own = self.with(|chart, _| Some(range.moved(-chart.origin?))).flatten();
        let duration = logs.with_summary(|summary| summary.duration).flatten().unwrap_or(0);
        let own = own.filter(|own| mode != Mode::Logs || own.touches(Range::new(0.0, duration as f64)));
        let (Some(log), Some(range)) = (logs.analysed_log(), own) else {
            return logs.messages.say("The open log has no lines in that time. Click a lane to open its log.");
        };
        spawn_local(async move {
            if let Some(lines) = logs.ask(FindLines { log, mode, range }).await.flatten() {
                then(range, lines);
            }
        });
    }

    /// The stretch that the log is narrowed to, or is about to be.
    pub fn selection(self) -> Option<Range> {
        self.dragged.get().or_else(|| {
            let key = (self.mode.get(), self.reading.filter.read().lines?);
            let picked = self.picked.get().filter(|&(mode, _, lines)| (mode, lines) == key);
            let own = picked.map(|(_, range, _)| range).or_else(|| self.places.get()?[2])?;
            self.with(|chart, _| Some(own.moved(chart.origin?)))?
        })
    }
}
