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
    let contents = move || match found.get() {
        None if parent.is_none() => note("Sections are listed when the log has been read through."),
        None => ().into_any(),
        Some((_, 0)) => note("This log has no sections."),
        Some((branches, count)) => {
            let more = more(count - branches.len(), limit);
            view! { <ul>{branches.into_iter().map(|found| branch(reading, found)).collect_view()}{more}</ul> }
                .into_any()
        }
    };
    contents.into_any()
}

fn branch(reading: Reading, branch: Branch) -> AnyView {
    let Branch { id, key, title, lines, status, duration, has_children } = branch;
    let is_open = RwSignal::new(has_children && status == Verdict::Failed);
    let is_current =
        move || reading.visible.get().is_some_and(|visible| lines.contains(visible.first)).then_some("true");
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
                    {span("entry-figure", duration.map_or_else(|| words::count(lines.len(), "line"), words::duration))}
                </button>
            </div>
            {move || is_open.get().then(|| untrack(|| level(reading, Some(id))))}
        </li>
    }
    .into_any()
}
