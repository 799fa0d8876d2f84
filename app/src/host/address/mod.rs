//! The address bar. It says what to open, follows the view, and has a step for Back at each new place.

mod history;
mod restore;
mod source;

use leptos::prelude::*;
use leptos::task::spawn_local;

use super::one_file;
use crate::model::excerpt::Excerpt;
use crate::model::link::{Link, Wanted};
use crate::state::{App, Front, Request};
use history::{Entry, History};

pub fn connect(app: App) {
    let wanted = Wanted::read(&query());
    if wanted.is_embedded {
        super::set_on_root("data-embed", "");
    }
    app.sharing.wanted.set_value(wanted);
    match one_file::manifest() {
        Ok(manifest) => app.sharing.manifest.set_value(manifest),
        Err(message) => app.fail(message),
    }
    app.keep_link();
    let history = History::connect(app);
    super::listen(&window(), "popstate", move |_: web_sys::Event| {
        app.error.set(None);
        untrack(|| arrive(app, history));
    });
    if app.error.read_untracked().is_none() {
        untrack(|| follow(app, history, None));
    }
}

/// With its `?`.
pub fn query() -> String {
    window().location().search().unwrap_or_default()
}

/// The page's address, without its query and fragment.
pub fn page() -> String {
    let whole = window().location().href().unwrap_or_default();
    whole.split(['?', '#']).next().unwrap_or_default().into()
}

/// After Back, Forward or an edit of the fragment.
fn arrive(app: App, history: History) {
    let is_excerpt = read_link(app).is_ok_and(|link| link.excerpt.is_some());
    match history.entry().filter(|_| !is_excerpt) {
        Some(Entry::Known(request)) => follow(app, history, Some(request)),
        Some(Entry::Typed) if app.shown.read().is_some() => follow(app, history, app.request()),
        _ if app.shown.read().is_none() && query() == history.query() => follow(app, history, None),
        // The entry is from before this page was loaded, or shows no log.
        _ => _ = window().location().reload(),
    }
}

fn read_link(app: App) -> Result<Link, &'static str> {
    let fragment = window().location().hash().unwrap_or_default();
    let is_own = app.sharing.wanted.read_value().logs.is_empty() && (app.shown.read().is_none() || app.shows_packed());
    let saved = app.sharing.manifest.read_value().view.clone().filter(|_| fragment.is_empty() && is_own);
    Link::read(&saved.unwrap_or(fragment))
}

/// Shows what the address names. Without `request`, the address names the logs too.
fn follow(app: App, history: History, request: Option<Request>) {
    let (visit, read) = (history.begin_visit(), read_link(app));
    let (link, mut fault) = (read.clone().unwrap_or_default(), read.err().map(String::from));
    spawn_local(async move {
        app.sharing.front.set(Front::Welcome);
        let request = match (&link.excerpt, request) {
            (Some(packed), _) => Excerpt::unpack(packed).map_err(String::from).map(|excerpt| {
                app.sharing.front.set(Front::Excerpt(excerpt));
                None
            }),
            (None, Some(request)) => Ok(Some(request)),
            (None, None) => {
                fault = source::use_rules(app).await.err().or(fault);
                source::request(app).await
            }
        };
        if !visit.is_current() {
            return;
        }
        let request = request.unwrap_or_else(|message| {
            fault = Some(message);
            None
        });
        let request = request.map(|request| Request { baseline_member: link.baseline.clone(), ..request });
        if let Some(request) = request.clone().filter(|request| untrack(|| app.request()).as_ref() != Some(request)) {
            app.open(request);
        } else if request.is_some() {
            app.cancel_opening();
        }
        if let Some(message) = fault {
            app.fail(message);
        }
        let shown = match request {
            Some(request) => restore::restore(app, visit, &request, link).await.map(|link| (request, link)),
            None => None,
        };
        history.end_visit(visit, shown);
    });
}
