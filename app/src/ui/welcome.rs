//! The empty page.

use leptos::prelude::*;
use whyred_parser::words;

use super::widgets::{address_form, button, choose_files, link_button, styled_button};
use crate::state::{Front, Opening, Series, Sharing};

pub fn welcome(opening: Opening, sharing: Sharing, series: Series) -> AnyView {
    let centred = |card: AnyView| view! { <div class="welcome">{card}</div> }.into_any();
    let awaited = Memo::new(move |_| opening.awaited());
    let contents = move || match sharing.front.get() {
        _ if awaited.read().is_some() => centred(waiting(opening, awaited)),
        Front::Excerpt(excerpt) => super::excerpt::page(&excerpt),
        Front::Site(index) => super::site::index(sharing, index),
        Front::Dashboard => {
            untrack(|| super::dashboard::dashboard(series, super::site::way_to(sharing, "logs", "All logs by cause")))
        }
        Front::Welcome if sharing.is_restoring.get() => centred(().into_any()),
        Front::Welcome => centred(invitation(opening)),
    };
    contents.into_any()
}

fn waiting(opening: Opening, awaited: Memo<Option<String>>) -> AnyView {
    let read = move || Some(opening.progress.get()?.done).filter(|&bytes| bytes > 0).map(words::size);
    view! {
        <div class="card">
            <h2>{awaited}</h2>
            <p>{read}</p>
            {button("Cancel", "", move || opening.cancel())}
        </div>
    }
    .into_any()
}

fn invitation(opening: Opening) -> AnyView {
    view! {
        <div class="card">
            <h2>"Why did the build fail, and where did the time go?"</h2>
            <p>"Drop a build or CI log anywhere on this page, or paste one. Archives and folders work too, at any size."</p>
            {styled_button("primary large", "Choose files".into(), "", Box::new(choose_files))}
            {address_form("Address of a log", "Open", opening)}
            <p>"No log at hand? "{link_button("Open a sample", "", move || opening.open_sample())}</p>
        </div>
    }
    .into_any()
}
