//! Failures and durations by runs, in one table, so that a column is the same run in both.

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, KeyboardEvent};
use whyred_engine::history::board::{Board, Cell, Column, FailureRow, TimeRow};
use whyred_parser::history::words::seconds;
use whyred_parser::words;

use super::lists::verdict_mark;
use super::{link, target};
use crate::browser;
use crate::state::{Series, Target};
use crate::ui::widgets::span;

/// What a cell shows, its class, its meaning in words, and where it leads.
type Mark = (AnyView, &'static str, String, Option<Target>);

pub fn grid(series: Series, board: &Board) -> AnyView {
    let verdicts = board.runs.iter().map(|column| {
        let (class, glyph) = verdict_mark(column.run.verdict);
        Some((span("", glyph), class, column.run.verdict.name().into(), target(board, column.spot, None)))
    });
    let mut failures = vec![row(series, board, span("outcome", "Each run"), verdicts.collect())];
    failures.extend(board.failures.iter().map(|it| failure(series, board, it)));
    let note = match board.more_failures as u64 {
        0 if !board.failures.is_empty() => None,
        0 if board.counts == [0; 4] => Some("No test or other cause failed in these runs.".into()),
        0 => Some("No failure matches.".into()),
        more => Some(format!("The filters can bring up {}.", words::count(more, "more failure"))),
    };
    failures.extend(note.map(|note| row(series, board, span("about", note), Vec::new())));
    let times: Vec<AnyView> = board.times.iter().map(|it| time(series, board, it)).collect();
    let day = |(place, column): (usize, &Column)| {
        // A label needs the room of three columns.
        let is_labelled = (board.runs.len() - 1 - place).is_multiple_of(3);
        // After the day's first label, its others give the time.
        let earlier = place.checked_sub(3).and_then(|earlier| board.runs[earlier].run.date()).unwrap_or_default();
        let label = |date: String| date[if earlier.starts_with(&date[..10]) { 11..16 } else { 5..10 }].into();
        let day = column.run.date().map_or_else(|| words::clip(&column.run.name, 8), label);
        view! { <th scope="col">{span("unseen", column.run.name.clone())}<span class="day" aria-hidden="true">{is_labelled.then_some(day)}</span></th> }
    };
    view! {
        <div class="grid" role="region" aria-label="Failures and durations by run" tabindex="0"
            style=("--runs", board.runs.len().to_string()) on:keydown=move_focus>
            <table>
                <thead><tr><td></td>{board.runs.iter().enumerate().map(day).collect_view()}</tr></thead>
                <tbody>{failures}</tbody>
                <tbody class="times">{times}</tbody>
            </table>
        </div>
    }
    .into_any()
}

fn failure(series: Series, board: &Board, failure: &FailureRow) -> AnyView {
    let mark = |cell: &Cell| {
        let (glyph, class, meaning, spot) = match *cell {
            Cell::Failed(spot) => ("✕", "failed", "failed", spot),
            Cell::Retried(spot) => ("↻", "retried", "passed on a retry", spot),
            Cell::Passed => ("✓", "quiet", "passed", None),
            Cell::NotRun => ("–", "quiet", "did not run", None),
            Cell::OtherBranch => return None,
        };
        Some((span("", glyph), class, meaning.into(), target(board, spot, None)))
    };
    let heading = heading(Some((failure.state.name(), failure.state.title())), &failure.name, &failure.sentence);
    row(series, board, heading, failure.cells.iter().map(mark).collect())
}

fn time(series: Series, board: &Board, time: &TimeRow) -> AnyView {
    let marks = time.bars.iter().map(|bar| {
        let bar = bar.as_ref()?;
        let drawn = view! { <span class="bar" style:height=format!("{}%", bar.percent)></span> }.into_any();
        Some((
            drawn,
            if bar.is_slow { "slow" } else { "" },
            seconds(bar.seconds),
            target(board, bar.spot, bar.baseline),
        ))
    });
    row(
        series,
        board,
        heading(time.is_slower.then(|| ("slower", "Slower".into())), &time.title, &time.sentence),
        marks.collect(),
    )
}

fn heading(tag: Option<(&str, String)>, name: &str, sentence: &str) -> AnyView {
    let tag = tag.map(|(class, word)| view! { <span class=format!("tag {class}")>{word}</span> });
    view! { <div class="name" title=name.to_owned()>{tag}<code>{name.to_owned()}</code></div>{span("about", sentence)} }
        .into_any()
}

/// Tab stops at a row's newest link, and the arrow keys reach the others.
fn row(series: Series, board: &Board, heading: AnyView, marks: Vec<Option<Mark>>) -> AnyView {
    let newest = marks.iter().rposition(|mark| mark.as_ref().is_some_and(|mark| mark.3.is_some()));
    let mut marks = marks.into_iter();
    let cell = |(place, Column { run, .. }): (usize, &Column)| {
        let Some((drawn, class, meaning, target)) = marks.next().flatten() else {
            return view! { <td></td> }.into_any();
        };
        let date = run.date().map(|date| format!(", {date}")).unwrap_or_default();
        let label = format!("{}{date}: {meaning}", run.name);
        let contents = match class {
            "quiet" => view! { <span role="img" aria-label=meaning title=label>{drawn}</span> }.into_any(),
            _ => link(series, target, Some(label), newest == Some(place), drawn),
        };
        view! { <td class=class>{contents}</td> }.into_any()
    };
    view! { <tr><th scope="row">{heading}</th>{board.runs.iter().enumerate().map(cell).collect::<Vec<_>>()}</tr> }
        .into_any()
}

fn move_focus(event: KeyboardEvent) {
    let Some(cell) = browser::closest(&event, "td").filter(|_| !event.alt_key()) else { return };
    let link_in = |element: &Element, selector: &str| element.query_selector(selector).ok().flatten();
    let along = |next: fn(&Element) -> Option<Element>| {
        std::iter::successors(next(&cell), next).filter_map(|cell| link_in(&cell, "a"))
    };
    let column = std::iter::successors(Some(cell.clone()), Element::previous_element_sibling).count();
    let across = |next: fn(&Element) -> Option<Element>| {
        // The next row may be in the next body.
        let step = |row: &Element| {
            next(row).or_else(|| {
                link_in(&next(&row.parent_element()?)?, if event.key() == "ArrowUp" { "tr:last-child" } else { "tr" })
            })
        };
        let rows = std::iter::successors(cell.parent_element(), step).skip(1);
        rows.filter_map(|row| {
            link_in(&row, &format!(":nth-child({column}) > a")).or_else(|| link_in(&row, "a:not([tabindex])"))
        })
        .next()
    };
    let found = match event.key().as_str() {
        "ArrowLeft" => along(Element::previous_element_sibling).next(),
        "ArrowRight" => along(Element::next_element_sibling).next(),
        "Home" => along(Element::previous_element_sibling).last(),
        "End" => along(Element::next_element_sibling).last(),
        "ArrowUp" => across(Element::previous_element_sibling),
        "ArrowDown" => across(Element::next_element_sibling),
        _ => return,
    };
    event.prevent_default();
    event.stop_propagation();
    found.map(|link| link.unchecked_into::<HtmlElement>().focus());
}
