//! Writes the view into the address, and knows what each entry of the history showed.

use js_sys::Math;
use leptos::prelude::*;
use whyred_engine::link::{Link, Wanted};

use crate::browser;
use crate::state::request::Request;
use crate::state::sharing::{Front, Sharing};

/// A dropped file has no address, so Back can reopen it only while its handle is kept.
const MOST_REMEMBERED: usize = 20;
/// Browsers ignore or refuse writes past about a hundred in half a minute. After a burst, they are spaced out.
const BURST: u32 = 20;
const BURST_SPAN_MS: u32 = 30_000;
const PAUSE_MS: u32 = 400;

#[derive(Clone, Copy)]
pub struct History {
    sharing: Sharing,
    state: StoredValue<State, LocalStorage>,
    visits: StoredValue<u32>,
}

#[derive(Default)]
struct State {
    /// What the address stands for.
    written: Option<(Request, Link)>,
    /// Whether the address is still as it was given. It then keeps its own fingerprint, or its lack of one.
    is_as_given: bool,
    query: String,
    /// By the number that their entries hold as their state.
    requests: Vec<(f64, Request)>,
    recent_writes: u32,
    is_write_due: bool,
}

pub enum Entry {
    Known(Request),
    /// It has the query that the page has: the reader edited the fragment, or the entry is from before a reload.
    SameQuery,
}

/// One trip to what the address names. A later one ends it.
#[derive(Clone, Copy)]
pub struct Visit {
    number: u32,
    visits: StoredValue<u32>,
}

impl Visit {
    pub fn is_current(self) -> bool {
        self.visits.get_value() == self.number
    }
}

impl History {
    pub fn connect(sharing: Sharing) -> Self {
        let state = StoredValue::new_local(State { query: browser::query(), ..State::default() });
        let this = Self { sharing, state, visits: StoredValue::new(0) };
        put(0.0, None, false);
        Effect::new(move || {
            sharing.link.track();
            sharing.is_restoring.track();
            untrack(|| this.write(false));
        });
        this
    }

    /// `None` for an entry whose logs are not known.
    pub fn entry(self) -> Option<Entry> {
        let state = self.state.read_value();
        let id = window().history().ok()?.state().ok()?.as_f64();
        let known = state.requests.iter().find(|known| Some(known.0) == id).map(|known| Entry::Known(known.1.clone()));
        // Without an address, one query stands for any dropped file.
        let is_same = browser::query() == state.query && (id.is_none() || self.sharing.has_address());
        known.or(is_same.then_some(Entry::SameQuery))
    }

    /// As it was when the address was last read or written.
    pub fn query(self) -> String {
        self.state.read_value().query.clone()
    }

    pub fn begin_visit(self) -> Visit {
        *self.visits.write_value() += 1;
        self.state.write_value().query = browser::query();
        self.sharing.notice.set(None);
        self.sharing.is_restoring.set(true);
        Visit { number: self.visits.get_value(), visits: self.visits }
    }

    pub fn end_visit(self, visit: Visit, shown: Option<(Request, Link)>) {
        if visit.is_current() {
            let mut state = self.state.write_value();
            if let Some((request, _)) = &shown {
                put(state.id_of(request), None, false);
            }
            (state.written, state.is_as_given) = (shown, true);
            self.sharing.is_restoring.set(false);
        }
    }

    fn write(self, has_waited: bool) {
        let (sharing, logs) = (self.sharing, self.sharing.logs);
        let (Some(request), Some(link), false) = (logs.request.get(), sharing.link.get(), sharing.is_restoring.get())
        else {
            return;
        };
        let (mut state, wanted) = (self.state.write_value(), sharing.wanted(|written, _| written.into()));
        let has_address = sharing.has_address();
        let link = if has_address { link.tidied() } else { link.view() };
        // Parameters that are not ours stay, for a page whose own address is signed.
        let query = if Wanted::read(&state.query) == wanted { state.query.clone() } else { wanted.query() };
        let is_step = match &state.written {
            Some((known, earlier)) if *known == request && query == state.query => {
                if link == *earlier || (state.is_as_given && link.view() == earlier.view()) {
                    return;
                }
                // While logs are read, the page moves to a failed one by itself.
                link.is_step_from(earlier) && (logs.has_chosen.get_value() || link.is_of_same_log(earlier))
            }
            Some(_) => true,
            None => has_address || *sharing.front.read() != Front::Welcome || query != state.query,
        };
        // A frame shares its host's history.
        let is_step = is_step && !wanted.is_embedded;
        if state.recent_writes >= BURST && !is_step && !has_waited {
            if !std::mem::replace(&mut state.is_write_due, true) {
                let write = move || {
                    self.state.write_value().is_write_due = false;
                    untrack(|| self.write(true));
                };
                browser::later(PAUSE_MS, write);
            }
            return;
        }
        state.recent_writes += 1;
        browser::later(BURST_SPAN_MS, move || self.state.write_value().recent_writes -= 1);
        put(state.id_of(&request), Some(&format!("{}{query}{}", browser::page(), link.fragment())), is_step);
        (state.written, state.is_as_given, state.query) = (Some((request, link)), false, browser::query());
    }
}

impl State {
    /// Random, because entries last longer than the page that wrote them.
    fn id_of(&mut self, request: &Request) -> f64 {
        if let Some((id, _)) = self.requests.iter().find(|(_, known)| known == request) {
            return *id;
        }
        let id = 1.0 + Math::random();
        self.requests.insert(0, (id, request.clone()));
        self.requests.truncate(MOST_REMEMBERED);
        id
    }
}

/// A sandbox may refuse, and the page works without.
fn put(id: f64, address: Option<&str>, is_step: bool) {
    _ = window().history().and_then(|history| match is_step {
        true => history.push_state_with_url(&id.into(), "", address),
        false => history.replace_state_with_url(&id.into(), "", address),
    });
}
