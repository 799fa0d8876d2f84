//! One frame of the timeline.

use whyred_parser::Verdict;
use whyred_parser::timing::Timing;

use super::pen::{Area, Colour, Pen};
use whyred_engine::timeline::labels::{self, Label};
use whyred_engine::timeline::layout::{AXIS_PX, Layout};
use whyred_engine::timeline::{Bar, Chart, Kind, Mode, Range, Target, scale};

const PADDING_PX: f64 = 4.0;
const PIN_HEAD_PX: f64 = 4.0;
const NARROWEST_LABEL_PX: f64 = 26.0;
/// A figure is dropped before it leaves the title less room than this.
const TITLE_PX: f64 = 70.0;
const NAME_BESIDE_PX: f64 = 400.0;

pub struct Scene<'a> {
    pub pen: &'a Pen<'a>,
    pub chart: &'a Chart,
    pub layout: Layout,
    pub timing: &'a Timing,
    /// The lane of the log that is open.
    pub shown: Option<Target>,
    pub on_screen: Option<Range>,
    pub cursor: Option<Range>,
    pub selection: Option<Range>,
    pub pointer_x: Option<f64>,
    /// The bar under the pointer, or the one that keys act on.
    pub pointed: Option<&'a Bar>,
}

impl Scene<'_> {
    pub fn paint(&self) {
        let (pen, layout) = (self.pen, self.layout);
        let in_sight = |bar: &&Bar| bar.range.touches(layout.view);
        self.axis();
        self.density();
        pen.clipped(Area(0.0, layout.width, AXIS_PX, layout.strip_top()), &|| {
            self.chart.bars.iter().filter(in_sight).filter(|bar| bar.row.is_some()).for_each(|bar| self.section(bar));
            self.pointed.filter(|bar| bar.row.is_some()).inspect(|bar| pen.outline(Colour::Text, 1.0, self.area(bar)));
        });
        let strip = || self.chart.bars.iter().filter(in_sight).filter(|bar| bar.row.is_none());
        strip().for_each(|bar| if bar.is_mark() { self.mark(bar) } else { self.band(bar) });
        // Last, so that no pin strikes through them.
        strip().filter(|bar| !bar.is_mark()).for_each(|bar| self.label(bar, self.area(bar)));
        self.pointed.filter(|bar| bar.row.is_none()).inspect(|bar| pen.outline(Colour::Text, 1.0, self.area(bar)));
        self.place_in_log();
        self.selection.inspect(|&range| self.selected(range));
        if let Some(x) = self.pointer_x {
            let position = layout.position(x);
            pen.wash(Colour::Text, 0.35, Area(x, x + 1.0, 0.0, layout.height));
            if self.chart.measured.touches(Range::new(position, position)) {
                self.flag(&scale::position(position, layout.pixel(), layout.mode), x);
            }
        }
    }

    /// At least `least` wide and, if it is in sight, on the canvas. What reaches far beyond the edges is cut there.
    fn span(&self, range: Range, least: f64, (top, bottom): (f64, f64)) -> Area {
        let width = self.layout.width;
        let [left, right] = [range.from, range.to].map(|at| self.layout.x(at).max(-20.0).min(width + 20.0));
        let left = if left <= width + 0.5 { left.min(width - least) } else { left };
        Area(left, right.max(left + least), top, bottom)
    }

    fn area(&self, bar: &Bar) -> Area {
        let least = if bar.status == Verdict::Failed || bar.is_mark() || bar.kind == Kind::Log { 3.0 } else { 1.0 };
        let Area(left, right, top, bottom) = self.span(bar.range, least, self.layout.band(bar.row));
        Area(left, if right - left > 3.0 { right - 1.0 } else { right }, top, bottom)
    }

    fn axis(&self) {
        let (pen, layout) = (self.pen, self.layout);
        for (position, label) in scale::ticks(layout.view, self.chart.measured, layout.width, layout.mode) {
            let x = layout.x(position);
            pen.wash(Colour::Line, 0.55, Area(x, x + 1.0, AXIS_PX, layout.height));
            pen.fill(Colour::Edge, Area(x, x + 1.0, 3.0, AXIS_PX - 2.0));
            if x + PADDING_PX + pen.measure(&label) <= layout.width {
                pen.write(Colour::Quiet, &label, Area(x + PADDING_PX, f64::MAX, 1.0, AXIS_PX - 1.0));
            }
        }
        let (whole, measured) = (self.chart.whole, self.chart.measured);
        for margin in [Range::new(whole.from, measured.from), Range::new(measured.to, whole.to)] {
            pen.hatch(Colour::Line, 1.0, -1.0, self.span(margin, 0.0, (3.0, layout.strip_top())));
        }
        if layout.view != whole {
            let [left, right] = [layout.view.from, layout.view.to].map(|at| whole.share(at) * layout.width);
            pen.fill(Colour::Line, Area(0.0, layout.width, 0.0, 2.0));
            pen.fill(Colour::Quiet, Area(left.min(right - 4.0), right.max(left + 4.0), 0.0, 2.0));
        }
    }

    fn density(&self) {
        let (chart, (top, bottom)) = (self.chart, self.layout.band(None));
        let most = chart.density.iter().copied().fold(1.0, f32::max);
        let edge = |slice: usize| self.layout.x(chart.density_range.at(slice as f64 / chart.density.len() as f64));
        for (slice, lines) in chart.density.iter().enumerate().filter(|(_, lines)| **lines > 0.0) {
            // The root keeps a trickle visible beside a flood.
            let height = 2.0 + f64::from((lines / most).sqrt()) * (bottom - top - 2.0);
            self.pen.fill(Colour::Edge, Area(edge(slice), edge(slice + 1), bottom - height, bottom));
        }
        if chart.mode != Mode::Logs {
            self.pen.fill(Colour::Line, Area(0.0, self.layout.width, bottom, bottom + 1.0));
        }
    }

    fn section(&self, bar: &Bar) {
        let (pen, area) = (self.pen, self.area(bar));
        let Area(left, right, top, bottom) = area;
        if bottom < AXIS_PX || top > self.layout.strip_top() {
            return;
        }
        let colour = match bar.status {
            _ if bar.kind == Kind::Baseline => Colour::Page,
            Verdict::Failed if right - left < NARROWEST_LABEL_PX / 2.0 => Colour::Error,
            Verdict::Failed => Colour::FailedBar,
            _ if bar.change() > Some(0) => Colour::SlowerBar,
            Verdict::Passed => Colour::PassedBar,
            _ => Colour::Bar,
        };
        pen.fill(colour, area);
        if bar.count > 1 {
            pen.hatch(Colour::Page, 1.0, 0.0, Area(left, right, bottom - 4.0, bottom));
        }
        for x in bar.steps.iter().map(|&step| self.layout.x(step)) {
            pen.fill(Colour::Page, Area(x, x + 1.0, bottom - 4.0, bottom));
        }
        if bar.kind == Kind::Baseline {
            pen.outline(Colour::Edge, 1.0, area);
        } else if self.shown == Some(bar.target) {
            pen.outline(Colour::Accent, 1.5, area);
        }
        self.label(bar, if bar.kind == Kind::Log { self.room_in_lane(bar, area) } else { area });
    }

    /// A log's name may run past the end of a short bar, or stand before it, where the lane is free.
    fn room_in_lane(&self, bar: &Bar, area: Area) -> Area {
        let Area(left, right, top, bottom) = area;
        let Label { names, figure, .. } = labels::label(bar, self.timing);
        let needed = (self.pen.measure(&names[0]) + self.pen.measure(&figure) + 4.0 * PADDING_PX).min(NAME_BESIDE_PX);
        // The log before it may have written its own name after its end.
        let earliest = bar.neighbours[0].map_or(0.0, |end| self.layout.x(end) + NAME_BESIDE_PX).max(0.0);
        let next = bar.neighbours[1].map_or(f64::MAX, |start| self.layout.x(start)).min(self.layout.width);
        let latest = next.min(right + NAME_BESIDE_PX);
        match () {
            () if right.min(self.layout.width) - left.max(0.0) >= needed => area,
            () if next - right >= needed => Area(right, latest, top, bottom),
            () if next - left < needed && left - earliest >= needed => Area(left - needed, left, top, bottom),
            () if right - left < NARROWEST_LABEL_PX => Area(right, latest, top, bottom),
            () => Area(left, latest, top, bottom),
        }
    }

    fn band(&self, bar: &Bar) {
        let area = self.area(bar);
        self.pen.fill(band_colour(bar), area);
        if bar.kind == Kind::Silence {
            self.pen.hatch(Colour::SilenceHatch, 2.0, 1.0, area);
        } else {
            self.pen.hatch(Colour::Line, 1.0, -1.0, area);
            self.pen.outline(Colour::Line, 1.0, area);
        }
    }

    /// A warning is a short stub at the foot, a harmless error one at the head, and an error a pin from head to foot.
    fn mark(&self, bar: &Bar) {
        let Area(left, _, top, bottom) = self.area(bar);
        match bar.kind {
            Kind::Warning => self.pen.fill(Colour::Warning, Area(left, left + 2.0, bottom - PIN_HEAD_PX, bottom + 1.0)),
            Kind::HarmlessError => self.pen.fill(Colour::Quiet, Area(left, left + 2.0, top - 1.0, top + PIN_HEAD_PX)),
            _ => {
                self.pen.fill(Colour::Error, Area(left, left + 2.0, top, bottom + 1.0));
                self.pen.fill(Colour::Error, Area(left - 2.0, left + 4.0, top - 1.0, top + PIN_HEAD_PX));
            }
        }
    }

    fn label(&self, bar: &Bar, Area(left, right, top, bottom): Area) {
        let (pen, left, right) = (self.pen, left.max(0.0), right.min(self.layout.width));
        let colour = if bar.kind == Kind::Baseline { Colour::Quiet } else { Colour::Text };
        if right - left < NARROWEST_LABEL_PX {
            if bar.status == Verdict::Failed && right - left >= NARROWEST_LABEL_PX / 2.0 {
                pen.write(colour, "✕", Area(left + 2.0, right, top, bottom));
            }
            return;
        }
        let (left, right) = (left + PADDING_PX, right - PADDING_PX / 2.0);
        let Label { names, may_be_cut, figure } = labels::label(bar, self.timing);
        let figure_px = if figure.is_empty() { 0.0 } else { pen.measure(&figure) + 1.5 * PADDING_PX + 1.0 };
        let has_figure = right - left - figure_px >= TITLE_PX;
        let room = right - left - if has_figure { figure_px } else { 0.0 };
        let fitting = names.iter().find(|name| pen.measure(name) <= room);
        let Some(name) = fitting.or(names.last().filter(|_| may_be_cut)) else { return };
        if bar.row.is_none() {
            let end = left + pen.measure(name).min(room);
            pen.fill(band_colour(bar), Area(left - 1.0, end + 1.0, top + PIN_HEAD_PX, bottom - PIN_HEAD_PX));
        }
        let end = pen.write(colour, name, Area(left, left + room, top, bottom));
        if has_figure {
            pen.write(Colour::Quiet, &figure, Area(end + 1.5 * PADDING_PX, right, top, bottom));
        }
    }

    /// The lines on screen as a rule under the axis, and the cursor as a needle.
    fn place_in_log(&self) {
        if let Some(range) = self.on_screen {
            self.pen.wash(Colour::Accent, 0.12, self.span(range, 4.0, (2.0, AXIS_PX - 1.0)));
            self.pen.fill(Colour::Accent, self.span(range, 4.0, (AXIS_PX - 3.0, AXIS_PX - 1.0)));
        }
        let needle = self.cursor.filter(|cursor| self.on_screen.is_some_and(|range| range.touches(*cursor)));
        if let Some(Range { from, .. }) = needle.or(self.on_screen) {
            self.pen.wash(Colour::Accent, 0.7, self.span(Range::new(from, from), 1.0, (2.0, self.layout.height)));
        }
    }

    fn selected(&self, range: Range) {
        let Area(left, right, top, bottom) = self.span(range, 2.0, (0.0, self.layout.height));
        self.pen.wash(Colour::Page, 0.6, Area(0.0, left.max(0.0), AXIS_PX, bottom));
        self.pen.wash(Colour::Page, 0.6, Area(right, self.layout.width.max(right), AXIS_PX, bottom));
        self.pen.outline(Colour::Accent, 1.0, Area(left, right, top, bottom));
        // A length is told only for what has a scale.
        let measured = self.chart.measured;
        if range.from >= measured.from && range.to <= measured.to && range.touches(self.layout.view) {
            self.flag(&scale::length(range, self.layout.mode), (left + right) / 2.0);
        }
    }

    /// A figure on the axis.
    fn flag(&self, text: &str, x: f64) {
        let width = self.pen.measure(text) + 2.0 * PADDING_PX;
        let left = (x - width / 2.0).min(self.layout.width - width).max(0.0);
        self.pen.fill(Colour::Text, Area(left, left + width, 1.0, AXIS_PX - 2.0));
        self.pen.write(Colour::Page, text, Area(left + PADDING_PX, f64::MAX, 0.0, AXIS_PX - 1.0));
    }
}

fn band_colour(bar: &Bar) -> Colour {
    if bar.kind == Kind::Silence { Colour::Silence } else { Colour::Raised }
}
