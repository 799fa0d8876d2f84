//! The empty page.

use leptos::prelude::*;
use whyred_parser::words;

use super::header::choose_files;
use super::widgets::{address_form, button, link_button, styled_button};
use crate::host::save::text_blob;
use crate::state::{App, Front, Input, Request};

pub fn welcome(app: App) -> AnyView {
    let centred = |card: AnyView| view! { <div class="welcome">{card}</div> }.into_any();
    let contents = move || match app.sharing.front.get() {
        _ if app.is_opening.get() => centred(opening(app)),
        Front::Excerpt(excerpt) => super::excerpt::page(&excerpt),
        Front::Site(index) => super::site::index(app, index),
        Front::Welcome if app.sharing.is_restoring.get() => centred(().into_any()),
        Front::Welcome => centred(invitation(app)),
    };
    contents.into_any()
}

fn opening(app: App) -> AnyView {
    let read = move || Some(app.opening_progress.get().done).filter(|&bytes| bytes > 0).map(words::size);
    view! {
        <div class="card">
            <h2>"Opening…"</h2>
            <p>{read}</p>
            {button("Cancel", "", move || app.cancel_opening())}
        </div>
    }
    .into_any()
}

fn invitation(app: App) -> AnyView {
    let open_sample = move || {
        let sample = text_blob(crate::SAMPLE_LOG).map(|blob| Input::File { path: "sample.log".into(), blob });
        app.open(Request::of(sample.into_iter().collect()));
    };
    view! {
        <div class="card">
            <h2>"Why did the build fail, and where did the time go?"</h2>
            <p>"Drop a build or CI log anywhere on this page, or paste one. Archives and folders work too, at any size."</p>
            {styled_button("primary large", "Choose files".into(), "", Box::new(choose_files))}
            {address_form("Address of a log", "Open", app, Box::new(move |input| app.open(Request::of(vec![input]))))}
            <p>"No log at hand? "{link_button("Open a sample", "", open_sample)}</p>
        </div>
    }
    .into_any()
}
