//! The address bar. It says what to open, follows the view, and has a step for Back at each new place.

mod history;
mod restore;
mod source;

use leptos::prelude::*;
use leptos::task::spawn_local;
use whyred_engine::excerpt::Excerpt;
use whyred_engine::link::Link;

use super::request::Request;
use super::sharing::{Front, Sharing};
use crate::browser::{self, one_file};
use history::{Entry, History};

pub fn connect(sharing: Sharing) {
    let messages = sharing.logs.messages;
    if sharing.at_first.read_untracked().is_embedded {
        browser::set_on_root("data-embed", "");
    }
    let history = History::connect(sharing);
    browser::listen(&window(), "popstate", move |_: &web_sys::Event| {
        messages.dismiss();
        untrack(|| arrive(sharing, history));
    });
    match one_file::manifest() {
        Ok(manifest) => {
            sharing.manifest.set(manifest);
            untrack(|| follow(sharing, history, None));
        }
        Err(message) => messages.fail(message),
    }
}

/// After Back, Forward or an edit of the fragment.
fn arrive(sharing: Sharing, history: History) {
    let (is_excerpt, is_open) =
        (read_link(sharing).is_ok_and(|link| link.excerpt.is_some()), sharing.logs.is_open.get());
    match history.entry().filter(|_| !is_excerpt) {
        Some(Entry::Known(request)) => follow(sharing, history, Some(request)),
        Some(Entry::SameQuery) if is_open => follow(sharing, history, sharing.logs.request.get()),
        _ if !is_open && browser::query() == history.query() => follow(sharing, history, None),
        // The entry is of other logs from before this page was loaded, or shows no log.
        _ => _ = window().location().reload(),
    }
}

fn read_link(sharing: Sharing) -> Result<Link, &'static str> {
    let fragment = window().location().hash().unwrap_or_default();
    let is_own = sharing.at_first.read().logs.is_empty() && (!sharing.logs.is_open.get() || sharing.shows_packed());
    let saved = sharing.manifest.read().view.clone().filter(|_| fragment.is_empty() && is_own);
    Link::read(&saved.unwrap_or(fragment))
}

/// Logs that are open are not read again, even to be compared with another of them.
fn open(Sharing { logs, opening, .. }: Sharing, request: &Request) {
    let now = logs.request.get_untracked().unwrap_or_default();
    let is_compared_anew = now.baseline_member != request.baseline_member;
    if *request != (Request { baseline_member: request.baseline_member.clone(), ..now })
        || is_compared_anew && request.baseline.is_some()
    {
        return opening.open(request.clone());
    }
    opening.abandon();
    if is_compared_anew {
        opening.comparing.change(None, request.baseline_member.clone());
    }
}

/// Shows what the address names. Without `request`, the address names the logs too.
fn follow(sharing: Sharing, history: History, request: Option<Request>) {
    let (visit, read) = (history.begin_visit(), read_link(sharing));
    let (link, mut fault) = (read.clone().unwrap_or_default(), read.err().map(String::from));
    let (opening, openings) = (sharing.opening, sharing.opening.count.get_value());
    spawn_local(async move {
        sharing.front.set(Front::Welcome);
        let request = match (&link.excerpt, request) {
            (Some(packed), _) => Excerpt::unpack(packed).map_err(String::from).map(|excerpt| {
                sharing.front.set(Front::Excerpt(excerpt));
                None
            }),
            (None, Some(request)) => Ok(Some(request)),
            (None, None) => {
                fault = source::use_rules(sharing).await.err().or(fault);
                source::request(sharing).await
            }
        };
        // The reader may have dropped a log while the rules were on their way.
        if !visit.is_current() || opening.count.get_value() != openings {
            return history.end_visit(visit, None);
        }
        let request = request.unwrap_or_else(|message| {
            fault = Some(message);
            None
        });
        let request = request.map(|request| Request { baseline_member: link.baseline.clone(), ..request });
        request.iter().for_each(|request| open(sharing, request));
        if let Some(message) = fault {
            sharing.logs.messages.fail(message);
        }
        let shown = match request {
            Some(request) => restore::restore(sharing, visit, &request, link).await.map(|link| (request, link)),
            None => None,
        };
        history.end_visit(visit, shown);
    });
}
