//! The Outline panel: the tree of sections, fetched a level at a time.

use leptos::prelude::*;
use whyred_parser::outline::SectionId;
use whyred_parser::{Verdict, words};

use super::entry::{PAGE, more, note};
use crate::state::Reading;
use crate::ui::widgets::{span, status_icon};
use whyred_engine::queries::findings::Branch;
use whyred_engine::reader::Spot;

pub fn outline(reading: Reading) -> AnyView {
    view! { <div class="outline">{level(reading, None)}</div> }.into_any()
}

fn level(reading: Reading, parent: Option<SectionId>) -> AnyView {
    let limit = RwSignal::new(PAGE * 4);
    let found = reading.logs.sections(parent, limit);
    let counts = Memo::new(move |_| found.read().as_ref().map(|(branches, count)| (branches.len(), *count)));
    let is_empty = Memo::new(move |_| counts.get().map(|(_, count)| count == 0));
    // While a log grows, so does its last section, which must stay open and keep the focus.
    let branches = move || found.get().map(|(branches, _)| branches).unwrap_or_default().into_iter().enumerate();
    let identify = |(_, it): &(usize, Branch)| (it.id, it.key, it.title.clone(), it.status, it.has_children);
    let draw = move |(index, first): (usize, Branch)| {
        let id = first.id;
        let latest = move || found.read().as_ref()?.0.get(index).filter(|latest| latest.id == id).cloned();
        branch(reading, Memo::new(move |_| latest().unwrap_or_else(|| first.clone())))
    };
    let contents = move || match is_empty.get() {
        None if parent.is_none() => note("Sections are listed when the log has been read through."),
        None => ().into_any(),
        Some(true) => note("This log has no sections."),
        Some(false) => {
            let more = move || counts.get().map(|(listed, count)| more(count - listed, limit));
            view! { <ul><For each=branches key=identify children=draw/>{more}</ul> }.into_any()
        }
    };
    contents.into_any()
}

fn branch(reading: Reading, branch: Memo<Branch>) -> AnyView {
    let Branch { id, key, title, status, has_children, .. } = branch.get_untracked();
    let figure =
        move || branch.with(|it| it.duration.map_or_else(|| words::count(it.lines.len(), "line"), words::duration));
    let is_open = RwSignal::new(has_children && status == Verdict::Failed);
    let is_current = move || {
        reading.visible.get().is_some_and(|visible| branch.read().lines.contains(visible.first)).then_some("true")
    };
    let twisty = has_children.then(|| {
        view! {
            <button
                type="button"
                class="twisty"
                aria-label=format!("Sections in {title}")
                aria-expanded=move || is_open.get().to_string()
                on:click=move |_| *is_open.write() ^= true
            ></button>
        }
    });
    view! {
        <li>
            <div class="branch" aria-current=is_current>
                {twisty}
                <button type="button" class="branch-title" title=title.clone() on:click=move |_| reading.go_to(key, Spot::Top)>
                    {status_icon(status)}
                    {span("title", title.clone())}
                    <span class="entry-figure">{figure}</span>
                </button>
            </div>
            {move || is_open.get().then(|| untrack(|| level(reading, Some(id))))}
        </li>
    }
    .into_any()
}
