//! Takes the view to where a link says.

use leptos::prelude::*;
use whyred_engine::export::fingerprint::Likeness;
use whyred_engine::view::{Change, Folds};
use whyred_engine::workspace::LogId;

use super::history::Visit;
use crate::host::sleep;
use crate::model::link::Link;
use crate::queries::files::OpenOriginal;
use crate::queries::links::{CheckLink, FindLog};
use crate::state::{App, Request};

const POLL_MS: u64 = 15;
const CHANGED: &str = "This log has changed since the link was made, so the link may point to other lines.";
const GROWN: &str = "This log has changed since the link was made: lines were added at its end.";

struct Restoring<'a> {
    app: App,
    visit: Visit,
    request: &'a Request,
}

/// Returns the link as the page would write it. `None` when something else was opened meanwhile, or nothing could be.
pub async fn restore(app: App, visit: Visit, request: &Request, mut link: Link) -> Option<Link> {
    let this = Restoring { app, visit, request };
    let was_shown = !app.is_opening.get_untracked();
    this.until(&|| !app.is_opening.get()).await?;
    if was_shown || link != Link::default() {
        match this.find_log(&link).await? {
            Some(log) => {
                let log = if link.is_original { this.original_of(log).await? } else { log };
                app.choose(log);
                this.show(&link, was_shown);
            }
            None => {
                this.until(&|| !app.is_loading()).await?;
                let name = link.file.map_or("a log".into(), |file| format!("“{file}”"));
                this.notify(format!("The link names {name}, which is not there. Another log is shown instead."));
                link = Link::default();
            }
        }
    }
    this.settle().await?;
    let log = untrack(|| app.log())?;
    let check = CheckLink { log, fingerprint: link.fingerprint, offsets: link.offsets };
    let (likeness, lines) = app.ask(check).await.unwrap_or((Likeness::Same, None));
    match likeness {
        Likeness::Same => {}
        Likeness::Grown => this.notify(GROWN.into()),
        Likeness::Changed => this.notify(CHANGED.into()),
    }
    if let Some(lines) = lines.filter(|&lines| Some(lines) != link.lines) {
        link.lines = Some(lines);
        app.reader.select(lines);
    }
    // Landing at the cause opened its folds, which the link may want closed.
    if link.lines.is_none() && link.folds != Folds::default() {
        app.reader.change(Change::Folds(link.folds.clone()));
    }
    this.settle().await?;
    // What the reader has changed meanwhile differs from this, and so gets written.
    let now = app.sharing.link.get_untracked()?;
    Some(Link { input: now.input, file: now.file, folds: now.folds, ..link })
}

impl Restoring<'_> {
    async fn until(&self, is_done: &dyn Fn() -> bool) -> Option<()> {
        loop {
            let is_open = self.app.opened.with_untracked(|opened| {
                opened.as_ref().is_some_and(|opened| opened.request.inputs == self.request.inputs)
            });
            if !self.visit.is_current() || !(is_open || self.app.is_opening.get_untracked()) {
                return None;
            }
            if is_open && untrack(is_done) {
                return Some(());
            }
            sleep(POLL_MS).await;
        }
    }

    /// `Some(None)` when the link's log is not there.
    async fn find_log(&self, link: &Link) -> Option<Option<LogId>> {
        let app = self.app;
        if link.input.is_none() && link.file.is_none() {
            // Among several logs, the one to suggest is known only once all are read.
            let is_alone = || app.overview.read().as_ref().is_some_and(|overview| overview.member.is_none());
            self.until(&|| (self.request.inputs.len() == 1 && is_alone()) || !app.is_loading()).await?;
            return Some(app.status.read_untracked().suggested);
        }
        loop {
            match app.session()?.ask(FindLog { input: link.input, file: link.file.clone() }).await.ok()? {
                (None, true) => sleep(4 * POLL_MS).await,
                (found, _) => {
                    return self
                        .until(&|| found.is_none_or(|log| app.status.read().log(log).is_some()))
                        .await
                        .map(|()| found);
                }
            }
            self.until(&|| true).await?;
        }
    }

    async fn original_of(&self, log: LogId) -> Option<LogId> {
        let original = self.app.session()?.ask(OpenOriginal(log)).await.ok()?;
        self.until(&|| self.app.status.read().log(original).is_some()).await.map(|()| original)
    }

    fn show(&self, link: &Link, was_shown: bool) {
        let (app, reader) = (self.app, self.app.reader);
        reader.pattern.set(link.pattern.clone());
        reader.filter.set(link.filter.clone());
        // The filter must come before the order to go to a line, which opens what the filter hides.
        reader.change(Change::Search(link.pattern.clone()));
        reader.change(Change::Filter(link.filter.clone()));
        reader.change(Change::Folds(link.folds.clone()));
        app.time_range.set(link.time);
        reader.selected.set(link.lines);
        match link.lines {
            Some(lines) => reader.go_to_line(lines.first),
            None if was_shown && link.filter == Default::default() => app.go_to_cause(0),
            None => {}
        }
    }

    /// Waits until the logs have been read and compared, and the reader's orders are drawn.
    async fn settle(&self) -> Option<()> {
        let (app, reader) = (self.app, self.app.reader);
        let is_drawn = || reader.has_landed.get() && reader.is_drawn.get_value() && reader.orders.read().is_empty();
        // Effects that were just set off may still add their orders.
        sleep(0).await;
        self.until(&|| !app.is_loading() && is_drawn() && app.sharing.link.read().is_some()).await
    }

    fn notify(&self, sentence: String) {
        self.app.sharing.notice.set(self.app.shown.get_untracked().map(|shown| (shown, sentence)));
    }
}
