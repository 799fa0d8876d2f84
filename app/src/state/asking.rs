//! Queries to the open session. Answers that come after the log has changed are dropped.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use leptos::prelude::*;
use leptos::task::spawn_local;
use whyred_engine::view::Extract;

use super::App;
use crate::host::session::{Fault, Session};
use crate::queries::Query;
use crate::queries::reading::ReadText;

impl App {
    pub fn session(self) -> Option<Session> {
        self.opened.with_untracked(|opened| Some(opened.as_ref()?.session.clone()))
    }

    /// `None` when another log is shown by then, or after a fault, which is shown to the reader.
    pub async fn ask<Q: Query>(self, query: Q) -> Option<Q::Answer> {
        let shown = self.shown.get_untracked();
        match self.session()?.ask(query).await {
            _ if self.shown.get_untracked() != shown => None,
            Ok(answer) => Some(answer),
            Err(Fault::Ended) => None,
            Err(Fault::Refused(message)) => {
                self.fail(message);
                None
            }
        }
    }

    /// The answer to `query`, asked again when a signal that it reads changes. One is in flight at a time.
    pub fn watch<Q: Query>(self, query: impl Fn() -> Option<Q> + 'static) -> RwSignal<Option<Q::Answer>> {
        let answer = RwSignal::new(None);
        self.watch_into(answer, query);
        answer
    }

    pub(super) fn watch_into<Q: Query>(
        self,
        answer: RwSignal<Option<Q::Answer>>,
        query: impl Fn() -> Option<Q> + 'static,
    ) {
        let (next, is_asking) = (Rc::new(RefCell::new(None)), Rc::new(Cell::new(false)));
        let is_wanted = Rc::new(Cell::new(false));
        Effect::new(move |earlier| {
            let (shown, query) = (self.shown.get(), query());
            is_wanted.set(query.is_some());
            if (query.is_none() || earlier != Some(shown)) && answer.read_untracked().is_some() {
                answer.set(None);
            }
            next.replace(query);
            if !is_asking.replace(true) {
                let (next, is_asking, is_wanted) = (next.clone(), is_asking.clone(), is_wanted.clone());
                spawn_local(async move {
                    while let Some(query) = next.take() {
                        if let Some(found) = self.ask(query).await.filter(|_| is_wanted.get()) {
                            answer.try_set(Some(found));
                        }
                    }
                    is_asking.set(false);
                });
            }
            shown
        });
    }

    /// Gives `take` the text in parts, for as long as it returns true. Returns whether it took all.
    pub async fn read_text(self, extract: Extract, take: &mut dyn FnMut(&str) -> bool) -> bool {
        let Some(log) = untrack(|| self.log()) else { return false };
        let mut rest = Some(extract);
        while let Some(extract) = rest {
            match self.ask(ReadText { log, extract }).await {
                Some((text, more)) if take(&text) => rest = more,
                _ => return false,
            }
        }
        true
    }
}
