//! Carries the reader's requests to the worker, and the rows that come back to the screen.

use std::ops::Range;

use leptos::prelude::*;
use leptos::task::{spawn_local, tick};
use whyred_engine::reader::{Aim, Reader, Request, Sight};
use whyred_engine::view::Window;

use super::reading::Reading;

/// Where rows are drawn.
pub trait Surface: Copy + 'static {
    type Measures;

    fn sight(self) -> Sight;

    /// Called just before the rows change.
    fn measure(self, new: &Window, aim: Aim) -> Self::Measures;

    /// Called once the new rows are drawn.
    fn place(self, aim: Aim, measures: Self::Measures);
}

impl Reading {
    /// Keeps the surface filled from now on.
    pub fn feed(self, surface: impl Surface) {
        Effect::new(move || {
            self.reader.track();
            if !std::mem::replace(&mut *self.is_feeding.write_value(), true) {
                spawn_local(async move {
                    // Effects that this change set off may still add to it.
                    tick().await;
                    while self.send_next(surface).await.is_some() {}
                    self.is_feeding.set_value(false);
                });
            }
        });
    }

    /// Takes the indices of the drawn rows that are on screen, whenever they may have changed.
    pub fn see(self, on_screen: Range<usize>) {
        self.update(|reader| reader.see(on_screen));
    }

    /// `None` when there was nothing to send.
    async fn send_next(self, surface: impl Surface) -> Option<()> {
        let (logs, shown) = (self.logs, self.logs.shown.get_untracked()?);
        let is_current = || logs.shown.get_untracked() == Some(shown);
        let sight = surface.sight();
        // Unannounced, or each look for work would set off the next.
        let request = self.reader.write_untracked().next_request(shown.log, sight)?;
        let answered = match request {
            Request::Seek(seek) => logs.ask(seek).await.map(|found| self.update(|reader| reader.take_found(found))),
            Request::Rows(query, aim) => match logs.ask(query).await {
                Some(read) => {
                    let measures = untrack(|| surface.measure(&read.window, aim));
                    if self.update(|reader| reader.take_rows(read)) {
                        tick().await;
                        if is_current() {
                            untrack(|| surface.place(aim, measures));
                            self.update(Reader::note_drawn);
                        }
                    }
                    Some(())
                }
                None => None,
            },
        };
        if answered.is_none() && is_current() {
            self.update(Reader::take_fault);
        }
        Some(())
    }
}
