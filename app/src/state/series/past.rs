//! Tells the shown log what earlier runs say of its failures. It reads well without, so a fault here is not shown.

use leptos::prelude::*;
use leptos::task::spawn_local;
use whyred_engine::history::board::LogPlace;
use whyred_engine::history::hindsight::Hindsight;
use whyred_engine::queries::history::{Recall, Remember};
use whyred_engine::queries::links::Identify;
use whyred_engine::queries::overview::ReadOverview;
use whyred_engine::workspace::LogId;

use super::Series;
use crate::browser::fetch;
use crate::browser::input::Input;
use crate::state::sharing::Sharing;

impl Series {
    pub(super) fn follow_shown_log(self) {
        let logs = self.sharing.logs;
        let wanted = Memo::new(move |_| {
            let has_failed = logs.with_summary(|summary| !summary.causes.is_empty() && summary.running.is_none())?;
            let has_board = self.is_of_open_logs.get() && self.board.read().is_some();
            logs.shown.get().filter(|_| has_failed).map(|shown| (shown, has_board))
        });
        Effect::new(move || {
            self.last_green.set(None);
            let Some((shown, has_board)) = wanted.get() else { return };
            spawn_local(async move {
                let hindsight =
                    if has_board { logs.ask(Recall(shown.log)).await.flatten() } else { self.recall(shown.log).await };
                if let Some(Hindsight { pasts, last_green, .. }) =
                    hindsight.filter(|_| wanted.get_untracked() == Some((shown, has_board)))
                {
                    self.last_green.set(last_green);
                    logs.ask(Remember(shown.log, pasts)).await;
                    if let Some(overview) = logs.ask(ReadOverview(shown.log)).await {
                        logs.overview.set(Some(overview));
                    }
                }
            });
        });
    }

    /// From wherever the page came from. `None` for a log from elsewhere.
    async fn recall(self, log: LogId) -> Option<Hindsight> {
        let Sharing { logs, manifest, .. } = self.sharing;
        let identity = logs.ask(Identify { log, wants_fingerprint: false }).await.filter(|it| !it.is_original)?;
        let (input, member) = (identity.input as usize - 1, identity.file);
        if untrack(|| self.sharing.shows_packed()) {
            let manifest = manifest.read_untracked();
            let (_, pasts) = manifest.inputs.get(input)?.pasts.iter().find(|(of, _)| *of == member)?;
            return Some(Hindsight { pasts: pasts.clone(), ..Hindsight::default() });
        }
        let Input::Url { url, .. } = logs.request.get_untracked()?.inputs.get(input)?.clone() else { return None };
        let place = LogPlace { url: url.strip_prefix(&fetch::absolute(".").ok()?)?.into(), member };
        match manifest.with_untracked(|manifest| (manifest.is_series, manifest.has_history)) {
            (true, _) => self.site.hindsight(&place).await,
            (_, true) => self.site.served_hindsight(&place).await,
            _ => None,
        }
    }
}
