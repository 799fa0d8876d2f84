//! The Slowest panel: silences, sections by their own time, and tests.

use leptos::prelude::*;
use whyred_parser::outline::TestTime;
use whyred_parser::timing::{Interrupted, Quote, Silence, SlowSection, Timing, short_name};
use whyred_parser::units::{LineNo, Micros};
use whyred_parser::words;

use super::entry::{Entry, list, more, note};
use crate::state::Reading;
use crate::ui::widgets::{span, styled_button};

/// Few, so that all three lists start within a screen or so.
const FIRST_LISTED: usize = 4;

/// Whether the panel has anything to list.
pub fn has_entries(timing: &Timing) -> bool {
    !(timing.sections.is_empty() && timing.silences.is_empty() && timing.tests.is_empty())
}

pub fn slowest(reading: Reading) -> AnyView {
    let found = Memo::new(move |_| reading.logs.with_summary(|summary| (summary.timing.clone(), summary.duration)));
    let contents = move || match found.get() {
        None => vec![note("The slowest parts are listed when the log has been read through.")],
        Some((timing, total)) => lists(reading, &timing, total),
    };
    view! { <div class="slowest">{contents}</div> }.into_any()
}

fn lists(reading: Reading, timing: &Timing, total: Option<Micros>) -> Vec<AnyView> {
    let mut parts = Vec::from_iter(timing.caveat.iter().map(note));
    parts.extend(timing.interrupted.iter().map(|found| interrupted(reading, found)));
    parts.push(paged("Sections, by own time", timing.sections.clone(), move |slow| section(reading, slow, total)));
    parts.push(paged("Longest silences", timing.silences.clone(), move |found| silence(reading, found, total)));
    parts.push(paged("Slowest tests", timing.tests.clone(), move |found| test(reading, found)));
    parts.extend((!has_entries(timing)).then(|| match total {
        None => note("This log has no timestamps and states no durations, so it cannot say where the time went."),
        Some(_) => note("This log has no timed sections, and no silence of a second or more."),
    }));
    parts
}

fn paged<T: Send + 'static>(title: &str, items: Vec<T>, draw: impl Fn(&T) -> AnyView + Send + 'static) -> AnyView {
    fn paged(title: String, count: usize, draw: Box<dyn Fn(usize) -> AnyView + Send>) -> AnyView {
        let limit = RwSignal::new(FIRST_LISTED);
        let contents = move || {
            let listed = limit.get().min(count);
            list(title.clone(), (0..listed).map(&draw).chain(more(count - listed, limit)).collect())
        };
        contents.into_any()
    }
    paged(title.into(), items.len(), Box::new(move |index| draw(&items[index])))
}

fn entry(
    reading: Reading,
    text: &str,
    figure: String,
    details: Vec<String>,
    line: LineNo,
    share: Option<f64>,
) -> AnyView {
    let height = |share: f64| format!("{}%", (share.min(1.0) * 100.0).ceil() as u32);
    Entry {
        icon: share.map(|share| view! { <span class="pie" style=("--share", height(share))></span> }).into_any(),
        text: text.into(),
        figure,
        details: share.map(words::percent).into_iter().chain(details).collect(),
        is_current: Signal::derive(move || reading.cursor.get().is_some_and(|cursor| cursor.line == line)),
        press: Box::new(move || reading.go_to_line(line)),
    }
    .draw()
}

fn share(time: Micros, total: Option<Micros>) -> Option<f64> {
    total.filter(|&total| total >= time.max(1)).map(|total| time as f64 / total as f64)
}

fn at_line(line: LineNo) -> String {
    format!("line {}", words::number(line.0))
}

fn section(reading: Reading, slow: &SlowSection, total: Option<Micros>) -> AnyView {
    let time = |time| format!("{}{}", if slow.is_partial { "≥ " } else { "" }, words::duration(time));
    let whole = (time(slow.total) != time(slow.own)).then(|| format!("{} with its parts", time(slow.total)));
    let whole = whole.or(slow.is_undivided.then(|| "with its parts".into()));
    let details = whole.into_iter().chain([at_line(slow.section.line)]).collect();
    entry(reading, &short_name(&slow.section.title), time(slow.own), details, slow.section.line, share(slow.own, total))
}

fn silence(reading: Reading, silence: &Silence, total: Option<Micros>) -> AnyView {
    let Silence { gap, before, after, running, .. } = silence;
    let text = match (running, before) {
        (Some(running), _) => format!("In {}", short_name(&running.title)),
        (None, Some(before)) => format!("After {}", before.text),
        (None, None) => format!("After {}", at_line(gap.line)),
    };
    let mut details = vec![format!("from {}", words::stopwatch(gap.start)), at_line(gap.line)];
    details
        .extend((gap.untimed_lines > 0).then(|| format!("{} with no clock", words::count(gap.untimed_lines, "line"))));
    let entry = entry(reading, &text, words::duration(gap.duration), details, gap.line, share(gap.duration, total));
    let before = running.is_some().then(|| quote(reading, "before", before));
    vec![entry, before.into_any(), quote(reading, "after", after)].into_any()
}

fn quote(reading: Reading, side: &'static str, quote: &Option<Quote>) -> AnyView {
    let Some(Quote { line, text }) = quote.clone() else { return ().into_any() };
    let go = styled_button("link", text, "Go to this line", Box::new(move || reading.go_to_line(line)));
    view! { <li class="quote">{span("side", side)}{go}</li> }.into_any()
}

fn test(reading: Reading, test: &TestTime) -> AnyView {
    entry(reading, &test.name, words::duration(test.duration), vec![at_line(test.line)], test.line, None)
}

fn interrupted(reading: Reading, interrupted: &Interrupted) -> AnyView {
    let running = interrupted
        .running
        .iter()
        .map(|it| entry(reading, &short_name(&it.title), String::new(), vec![at_line(it.line)], it.line, None));
    let after = match interrupted.silent_for {
        Some(silent) => format!("It ended {} after that.", words::duration(silent)),
        None => "The time after the last line is unknown.".into(),
    };
    let ending = [quote(reading, "last", &interrupted.last_output), view! { <li class="note">{after}</li> }.into_any()];
    list("Still running at the end".into(), running.chain(ending).collect())
}
