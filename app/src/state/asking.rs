//! Queries to the open session. Answers that come after the log has changed are dropped.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use leptos::prelude::*;
use leptos::task::spawn_local;
use whyred_engine::queries::Query;

use super::field::Field;
use super::logs::Logs;
use crate::browser::session::Fault;

/// `None` until the worker has answered, and while nothing is asked.
pub type Answer<Q> = Field<Option<<Q as Query>::Answer>>;

impl Logs {
    /// `None` when another log is shown by then, or after a fault, which is shown to the reader.
    pub(super) async fn ask<Q: Query>(self, query: Q) -> Option<Q::Answer> {
        let shown = self.shown.get_untracked();
        match self.session.get_value()?.ask(query).await {
            _ if self.shown.get_untracked() != shown => None,
            Ok(answer) => Some(answer),
            Err(Fault::Ended) => None,
            Err(Fault::Refused(message)) => {
                self.messages.fail(message);
                None
            }
        }
    }

    /// The answer to `query`, asked again when a signal that it reads changes. One is in flight at a time.
    pub(super) fn watch<Q: Query>(self, query: impl Fn() -> Option<Q> + 'static) -> Answer<Q> {
        let answer = Field::default();
        self.watch_into(answer, query);
        answer
    }

    pub(super) fn watch_into<Q: Query>(self, answer: Answer<Q>, query: impl Fn() -> Option<Q> + 'static) {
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
                            answer.set(Some(found));
                        }
                    }
                    is_asking.set(false);
                });
            }
            shown
        });
    }
}
