//! Takes the view to where a link says.

use leptos::prelude::*;
use whyred_engine::link::Link;
use whyred_engine::queries::files::OpenOriginal;
use whyred_engine::queries::links::{CheckLink, FindLog};
use whyred_engine::reader::Action;
use whyred_engine::workspace::LogId;

use super::history::Visit;
use crate::browser::Sleep;
use crate::state::request::Request;
use crate::state::sharing::Sharing;

const POLL_MS: u32 = 15;

struct Restoring<'a> {
    sharing: Sharing,
    visit: Visit,
    request: &'a Request,
}

/// Returns the link as the page would write it. `None` when something else was opened meanwhile, or nothing could be.
pub async fn restore(sharing: Sharing, visit: Visit, request: &Request, mut link: Link) -> Option<Link> {
    let (this, Sharing { reading, opening, .. }) = (Restoring { sharing, visit, request }, sharing);
    let was_shown = !untrack(|| opening.is_opening());
    this.until(&|| !opening.is_opening()).await?;
    if was_shown || link != Link::default() {
        match this.find_log(&link).await? {
            Some(log) => {
                reading.choose(if link.is_original { this.original_of(log).await? } else { log });
                reading.update(|reader| reader.follow(&link));
            }
            None => {
                this.until(&|| !opening.is_loading()).await?;
                let name = link.file.map_or("a log".into(), |file| format!("“{file}”"));
                this.notify(format!("The link names {name}, which is not there. Another log is shown instead."));
                link = Link::default();
            }
        }
    }
    if was_shown || link.dashboard.is_some() {
        link.dashboard.iter().for_each(|filter| sharing.run_filter.set_if_new(filter.clone()));
        sharing.is_covered.set(link.dashboard.is_some());
    }
    this.settle().await?;
    if link != Link::default() {
        this.check(&mut link).await?;
    }
    // What the reader has changed meanwhile differs from this, and so gets written.
    let now = sharing.link.get_untracked()?;
    Some(Link { input: now.input, file: now.file, folds: now.folds, ..link })
}

impl Restoring<'_> {
    async fn until(&self, is_done: &dyn Fn() -> bool) -> Option<()> {
        let Sharing { logs, opening, .. } = self.sharing;
        loop {
            let is_open = logs.request.read_untracked().as_ref().is_some_and(|open| open.inputs == self.request.inputs);
            if !self.visit.is_current() || !(is_open || untrack(|| opening.is_opening())) {
                return None;
            }
            if is_open && untrack(is_done) {
                return Some(());
            }
            Sleep::new(POLL_MS).await;
        }
    }

    /// `Some(None)` when the link's log is not there.
    async fn find_log(&self, link: &Link) -> Option<Option<LogId>> {
        let Sharing { logs, opening, .. } = self.sharing;
        if link.input.is_none() && link.file.is_none() {
            // Among several logs, the one to suggest is known only once all are read.
            let is_alone = || logs.with_overview(|overview| overview.member.is_none()) == Some(true);
            self.until(&|| (self.request.inputs.len() == 1 && is_alone()) || !opening.is_loading()).await?;
            return Some(logs.status.read_untracked().suggested);
        }
        loop {
            match logs.session.get_value()?.ask(FindLog { input: link.input, file: link.file.clone() }).await.ok()? {
                (None, true) => Sleep::new(4 * POLL_MS).await,
                (found, _) => {
                    self.until(&|| found.is_none_or(|log| logs.status.read().log(log).is_some())).await?;
                    return Some(found);
                }
            }
            self.until(&|| true).await?;
        }
    }

    /// Says if the log is not the one that the link was made for, and does what had to wait for all of it.
    async fn check(&self, link: &mut Link) -> Option<()> {
        let Sharing { logs, reading, .. } = self.sharing;
        let log = untrack(|| logs.log())?;
        let check = CheckLink { log, fingerprint: link.fingerprint, offsets: link.offsets, lines: link.lines };
        let (notice, lines) = logs.ask(check).await.unwrap_or((None, link.lines));
        notice.into_iter().for_each(|sentence| self.notify(sentence));
        if lines != link.lines {
            link.lines = lines;
            reading.act(lines.map_or(Action::ClearSelection, Action::Select));
        }
        reading.update(|reader| reader.finish_following(link));
        self.settle().await
    }

    async fn original_of(&self, log: LogId) -> Option<LogId> {
        let logs = self.sharing.logs;
        let original = logs.session.get_value()?.ask(OpenOriginal(log)).await.ok()?;
        self.until(&|| logs.status.read().log(original).is_some()).await.map(|()| original)
    }

    /// Waits until the logs have been read and compared, and all that the reader asked for is drawn.
    async fn settle(&self) -> Option<()> {
        let Sharing { reading, opening, link, .. } = self.sharing;
        let is_drawn = || !reading.is_feeding.get_value() && reading.peek(|it| it.has_landed && it.is_settled());
        // Effects that were just set off may still ask for more.
        Sleep::new(0).await;
        self.until(&|| !opening.is_loading() && is_drawn() && link.read().is_some()).await
    }

    fn notify(&self, sentence: String) {
        self.sharing.notice.set(self.sharing.logs.shown.get_untracked().map(|shown| (shown, sentence)));
    }
}
