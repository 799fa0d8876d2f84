//! The dashboard's lists: the flakiest tests, and the runs.

use leptos::prelude::*;
use whyred_engine::history::board::{Board, Column};
use whyred_parser::history::words::seconds;
use whyred_parser::{Verdict, words};

use super::{link, target};
use crate::state::Series;
use crate::ui::widgets::{icon, span};

pub fn flakiest(board: &Board) -> Option<AnyView> {
    let item = |(name, failed, ran): &(String, usize, usize)| {
        let rate = format!(
            "{} of {}, {}",
            failed,
            words::count(*ran as u64, "run"),
            words::percent(*failed as f64 / *ran as f64)
        );
        view! { <li><code>{name.clone()}</code>{span("about", rate)}</li> }
    };
    let items = board.flakiest.iter().map(item).collect_view();
    (!board.flakiest.is_empty())
        .then(|| view! { <h3>"Flakiest tests"</h3><ul class="flakiest">{items}</ul> }.into_any())
}

pub fn runs(series: Series, board: &Board) -> AnyView {
    let row = |Column { run, spot, failure, other_failures }: &Column| {
        let class = match run.verdict {
            Verdict::Failed => "error",
            Verdict::Passed => "passed",
            _ => "harmless",
        };
        let name = link(series, target(board, *spot, None), None, true, span("", run.name.clone()));
        let date = run.date().map(|date| date + if run.is_utc { " UTC" } else { "" });
        let facts = [date, run.branch.clone(), run.short_commit().map(String::from), run.duration_s.map(seconds)];
        let more =
            (*other_failures > 0).then(|| span("about", format!("and {} more", words::number(*other_failures as u64))));
        view! {
            <tr>
                <th scope="row">{icon(class, verdict_mark(run.verdict).1, run.verdict.name())}{name}</th>
                {facts.into_iter().map(|fact| view! { <td>{fact}</td> }).collect_view()}
                <td class="cause">{failure.clone().map(|name| view! { <code title=name.clone()>{name.clone()}</code> })}{more}</td>
            </tr>
        }
    };
    let heading = |title| view! { <th scope="col">{title}</th> };
    view! {
        <h3>"Runs"</h3>
        <table class="runs" aria-label="Runs, newest first">
            <thead><tr>{["Run", "Started", "Branch", "Commit", "Took", "First failure"].map(heading).collect_view()}</tr></thead>
            <tbody>{board.runs.iter().rev().map(row).collect_view()}</tbody>
        </table>
    }
    .into_any()
}

/// A class and a glyph.
pub fn verdict_mark(verdict: Verdict) -> (&'static str, &'static str) {
    match verdict {
        Verdict::Failed => ("failed", "✕"),
        Verdict::Passed => ("passed", "✓"),
        _ => ("unknown", "?"),
    }
}
