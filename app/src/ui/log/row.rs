//! One row. Text from the log only ever becomes text nodes.

use leptos::prelude::*;
use whyred_engine::noise::NoiseKind;
use whyred_engine::view::{Body, Counts, Fold, FoldKind, Header, Level, Row, RowKey, RowKind, Segment};
use whyred_parser::text::terminal::Style;
use whyred_parser::units::{LineRange, Micros, SECOND};
use whyred_parser::{Verdict, words};

use crate::state::{Logs, Reading, Shell};
use crate::ui::widgets::{icon, span, status_icon};
use whyred_engine::link::Link;
use whyred_engine::{gutter, palette};

const STYLE_CLASSES: [(u8, &str); 4] =
    [(Style::BOLD, " bold"), (Style::ITALIC, " italic"), (Style::UNDERLINE, " underline"), (Style::STRIKE, " strike")];

pub fn id(key: RowKey) -> String {
    match (key.nth_header(), key.piece()) {
        (Some(nth), _) => format!("row-{}-header-{nth}", key.line.0),
        (_, Some(piece)) => format!("row-{}-{piece}", key.line.0),
        _ => format!("row-{}-fold", key.line.0),
    }
}

/// It has no effects of its own: Leptos keeps a dropped effect subscribed, so each row ever drawn would cost
/// memory, and time at every move of the cursor.
pub fn row(reading: Reading, row: &Row, time: String, log: Link) -> AnyView {
    let key = row.key;
    let is_continued = key.piece().is_some_and(|piece| piece > 0);
    let expanded = row.is_fold_open();
    let (class, line, cell) = (class(row), row.body.is_some().then_some(key.line.0), cell(row));
    let silence =
        row.silence_after.map(|gap| view! { <div class="silence" role="gridcell">{gutter::pause(gap)}</div> });
    view! {
        <div
            class=class
            class:cursor=reading.cursor.get() == Some(key)
            id=id(key)
            role="row"
            aria-rowindex=key.line.0
            aria-selected=is_selected(reading.selected.get(), row).then_some("true")
            aria-expanded=expanded.map(|is_open| is_open.to_string())
            data-line=line
        >
            <div class="gutter" role="gridcell">
                <a class="number" href=log.at(key.line) tabindex="-1" draggable="false">
                    {if is_continued { "↳".into() } else { key.line.0.to_string() }}
                </a>
                <span class="time">{time}</span>
            </div>
            <div class="cell" role="gridcell">{cell}</div>
            {silence}
        </div>
    }
    .into_any()
}

/// Keeps the cursor and the selection up to date in the rows that are drawn.
pub fn keep_marked(reading: Reading) {
    Effect::new(move || {
        let (cursor, selected) = (reading.cursor.get(), reading.selected.get());
        for row in &reading.window.read_untracked().rows {
            let Some(element) = document().get_element_by_id(&id(row.key)) else { continue };
            _ = element.class_list().toggle_with_force("cursor", cursor == Some(row.key));
            _ = match is_selected(selected, row) {
                true => element.set_attribute("aria-selected", "true"),
                false => element.remove_attribute("aria-selected"),
            };
        }
    });
}

fn is_selected(selected: Option<LineRange>, row: &Row) -> bool {
    selected.is_some_and(|selected| selected.overlaps(row.lines()))
}

/// What the gutter shows.
pub fn time(shell: Shell, logs: Logs, row: &Row) -> String {
    let epoch = logs.with_summary(|summary| summary.epoch).flatten();
    gutter::time_of(row, shell.preferences.read().time, epoch, zone_offset)
}

/// The text that a row draws from its line. A header draws its title instead, where that says something else.
pub fn drawn_body(row: &Row) -> Option<&Body> {
    let body = row.body.as_ref()?;
    match &row.kind {
        RowKind::Header(header)
            if !ends_with_title(body, header) && !body.segments.iter().any(|segment| segment.is_match) =>
        {
            None
        }
        _ => Some(body),
    }
}

/// A tool's line keeps what leads up to the title, such as ninja's count or a shell's `+`.
fn ends_with_title(body: &Body, header: &Header) -> bool {
    body.text().trim().strip_suffix(&header.title).is_some_and(|lead| lead.is_empty() || !header.is_step)
}

fn class(row: &Row) -> String {
    let kind = match &row.kind {
        RowKind::Line => "line",
        RowKind::Piece => "piece",
        RowKind::Header(header) if header.is_step && header.status == Verdict::Failed => "header step failed",
        RowKind::Header(header) if header.is_step => "header step",
        RowKind::Header(_) => "header",
        RowKind::Fold(_) => "fold",
    };
    let flags = [
        (row.level == Some(Level::Error), " error"),
        (row.level == Some(Level::HarmlessError), " harmless"),
        (row.level == Some(Level::Warning), " warning"),
        (row.is_in_diagnostic, " diagnostic"),
        (row.cause_count.is_some(), " cause"),
        (row.is_command, " command"),
        (row.is_new, " new"),
    ];
    flags.into_iter().filter(|(is_set, _)| *is_set).fold(format!("row {kind}"), |class, (_, flag)| class + flag)
}

fn cell(row: &Row) -> Vec<AnyView> {
    let text = drawn_body(row)
        .map(|body| view! { <span class="text">{body.segments.iter().map(segment).collect_view()}</span> }.into_any());
    match &row.kind {
        RowKind::Header(header) => heading(header, text, row.is_fold_open()),
        RowKind::Fold(fold) => vec![span("twisty", ""), span("label", fold_label(fold)), aside(fold.counts, None)],
        _ => [sign(row), text, expander(row), row.record.clone().map(record), occurrences(row)]
            .into_iter()
            .flatten()
            .collect(),
    }
}

fn heading(header: &Header, text: Option<AnyView>, is_open: Option<bool>) -> Vec<AnyView> {
    let depth = view! { <span class="indent" style:width=format!("{}ch", header.depth.min(8))></span> };
    let size = (is_open == Some(false)).then(|| span("size", words::count(header.lines.len(), "line")));
    vec![
        depth.into_any(),
        span(if is_open.is_some() { "twisty" } else { "no-twisty" }, ""),
        status_icon(header.status),
        text.unwrap_or_else(|| span("label", header.title.clone())),
        size.into_any(),
        aside(header.counts, header.duration),
    ]
}

fn sign(row: &Row) -> Option<AnyView> {
    match row.level {
        _ if row.key.piece() != Some(0) => None,
        Some(Level::Error) => Some(icon("sign error", "✕", "error")),
        Some(Level::HarmlessError) => Some(icon("sign harmless", "○", "harmless error")),
        Some(Level::Warning) => Some(icon("sign warning", "▲", "warning")),
        None => row.is_new.then(|| icon("sign new", "+", "new")),
    }
}

fn expander(row: &Row) -> Option<AnyView> {
    let body = row.body.as_ref()?;
    let label = match row.kind {
        RowKind::Line if body.after > 0 => format!("… {} more", words::size(body.after)),
        RowKind::Piece if body.before == 0 || body.after == 0 => "Shorten".into(),
        _ => return None,
    };
    Some(view! { <button type="button" class="expand chip" tabindex="-1">{label}</button> }.into_any())
}

fn record(record: String) -> AnyView {
    view! { <details class="record"><summary tabindex="-1">"record"</summary><pre>{record}</pre></details> }.into_any()
}

fn occurrences(row: &Row) -> Option<AnyView> {
    row.cause_count
        .filter(|&count| count > 1)
        .map(|count| span("aside error", format!("1 of {}", words::number(count))))
}

fn segment(segment: &Segment) -> AnyView {
    let styles = STYLE_CLASSES.into_iter().filter(|(attribute, _)| segment.style.has(*attribute));
    let class = styles.fold(String::from(if segment.is_match { "match" } else { "" }), |class, (_, name)| class + name);
    let tint = segment.tint.filter(|_| !segment.is_match);
    let class = class + &tint.map(|tint| format!(" prefix tint-{tint}")).unwrap_or_default();
    let ink = if segment.is_match || tint.is_some() { palette::Ink::default() } else { palette::ink(segment.style) };
    let (class, text) = (Some(class).filter(|class| !class.is_empty()), segment.text.clone());
    match segment.link.clone() {
        Some(link) => view! {
            <a class=class href=link.clone() title=link target="_blank" rel="noopener noreferrer" tabindex="-1" draggable="false"
                style:color=ink.colour style:background-color=ink.background>{text}</a>
        }
        .into_any(),
        None => view! { <span class=class style:color=ink.colour style:background-color=ink.background>{text}</span> }.into_any(),
    }
}

fn fold_label(fold: &Fold) -> String {
    let count = fold.lines.len();
    match fold.kind {
        FoldKind::Filtered => format!("{} outside the filter", words::count(count, "line")),
        FoldKind::Noise(NoiseKind::Similar) => words::count(count, "similar line"),
        FoldKind::Noise(NoiseKind::LibraryFrames) => format!("{} of library frames", words::count(count, "line")),
        FoldKind::Noise(NoiseKind::Redrawn) => {
            format!("{} of progress that was drawn over", words::count(count, "line"))
        }
        FoldKind::Noise(NoiseKind::Repeated { times }) => {
            format!("the same {}, {}", words::count(times.into(), "more time"), words::count(count, "line"))
        }
    }
}

fn aside(counts: Counts, duration: Option<Micros>) -> AnyView {
    let figures = [
        (counts.matches, "match", "", "matching"),
        (counts.new, "new", "+", "new"),
        (counts.warnings, "warning", "▲ ", "with warnings"),
        (counts.harmless_errors, "harmless", "○ ", "with harmless errors"),
        (counts.errors, "error", "✕ ", "with errors"),
    ];
    let figure = |(count, class, glyph, meaning): (u64, &'static str, &str, &str)| {
        let meaning = format!("{} {meaning}", words::count(count, "line"));
        view! { <span class=class role="img" title=meaning.clone() aria-label=meaning>{format!("{glyph}{}", words::number(count))}</span> }
    };
    let figures = figures.into_iter().filter(|(count, ..)| *count > 0).map(figure).collect_view();
    view! { <span class="aside">{figures}{duration.map(|duration| span("duration", words::duration(duration)))}</span> }
        .into_any()
}

fn zone_offset(moment: Micros) -> Micros {
    let minutes_behind = js_sys::Date::new(&((moment / 1000) as f64).into()).get_timezone_offset();
    -(minutes_behind as Micros) * 60 * SECOND
}
