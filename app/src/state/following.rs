//! A log that is still being written.

use gloo_timers::callback::Interval;
use leptos::prelude::*;
use leptos::task::spawn_local;
use whyred_engine::live::{Millis, Running};
use whyred_engine::queries::following::StopFollowing;

use super::field::Field;
use super::logs::Logs;
use super::reading::Reading;
use crate::browser;

#[derive(Clone, Copy)]
pub struct Following {
    pub running: Memo<Option<Running>>,
    pub is_running: Memo<bool>,
    /// Whether the view sticks to the end.
    pub is_sticking: Memo<bool>,
    /// It moves on every second, while the build runs.
    pub now: Field<Millis>,
    logs: Logs,
}

impl Following {
    pub(super) fn new(reading: Reading) -> Self {
        let (logs, now) = (reading.logs, Field::new(browser::now()));
        let running = Memo::new(move |_| logs.with_summary(|summary| summary.running.clone()).flatten());
        let is_running = Memo::new(move |_| running.read().is_some());
        let tick = move || now.set(browser::now());
        // The effect holds the timer, and drops it when the build is over.
        Effect::new(move |_: Option<Option<Interval>>| {
            tick();
            is_running.get().then(|| Interval::new(1000, tick))
        });
        Self { running, is_running, is_sticking: Memo::new(move |_| reading.reader.read().is_sticking()), now, logs }
    }

    /// Whether the open logs were followed at any time, so that someone may be waiting for their end.
    pub fn is_watched(self) -> bool {
        self.logs.request.read().as_ref().is_some_and(|request| request.is_followed)
    }

    pub fn stop(self) {
        spawn_local(async move { _ = self.logs.ask(StopFollowing).await });
    }
}
