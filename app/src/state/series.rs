//! A series of runs: a site's, or the open logs. It gives the dashboard, and the past of the shown log's failures.

use std::collections::HashMap;

use futures_util::future::join_all;
use leptos::prelude::*;
use leptos::task::spawn_local;
use whyred_engine::export::{self, Unread};
use whyred_engine::history::board::{Board, LogPlace};
use whyred_engine::history::filter::Filter;
use whyred_engine::history::hindsight::Hindsight;
use whyred_engine::history::stored::{self, Catalogue, Stored};
use whyred_engine::link::{Link, Wanted};
use whyred_engine::queries::history::{self as queries, ReadSeries, Recall, Remember};
use whyred_engine::queries::overview::ReadOverview;
use whyred_engine::workspace::LogId;
use whyred_parser::history::{Record, Run};
use whyred_parser::text::encoding;
use whyred_parser::units::{LineNo, LineRange};

use super::field::Field;
use super::sharing::{Front, Sharing};
use crate::browser::input::Input;
use crate::browser::{self, fetch};

const UNREADABLE: &str = "The site's list of runs is damaged, or from a newer whyred. Run `whyred site` again.";

#[derive(Clone, Copy)]
pub struct Series {
    pub filter: Field<Filter>,
    pub board: Field<Option<Board>>,
    /// What the board waits for, in words.
    pub awaited: Field<Option<String>>,
    /// Whether the open logs are the series, and whether their dashboard covers the shown one.
    pub is_of_open_logs: Field<bool>,
    pub is_covering: Field<bool>,
    /// The last run in which the shown log's job passed.
    pub last_green: Field<Option<(Run, LogPlace)>>,
    /// A site's records by the name of their run, or why one cannot be had. Each is fetched once.
    records: StoredValue<HashMap<String, Result<Record, String>>>,
    catalogue: StoredValue<Option<Catalogue>>,
    /// The address at which the dashboard of the open logs was left, for Back.
    left_at: StoredValue<String>,
    sharing: Sharing,
}

/// Where a cell or a bar leads.
#[derive(Clone)]
pub struct Target {
    pub log: LogPlace,
    pub line: Option<LineNo>,
    pub baseline: Option<LogPlace>,
}

impl Series {
    pub(super) fn new(sharing: Sharing) -> Self {
        let (board, awaited, is_of_open_logs, is_covering, last_green, records, catalogue, left_at) =
            Default::default();
        let filter = Field::new(Filter::read(&browser::query()));
        let series = Self {
            filter,
            board,
            awaited,
            is_of_open_logs,
            is_covering,
            last_green,
            records,
            catalogue,
            left_at,
            sharing,
        };
        series.follow_site();
        series.follow_open_logs();
        series.follow_shown_log();
        browser::listen(&window(), "popstate", move |_: &web_sys::Event| {
            let is_back = window().location().href().is_ok_and(|now| now == *series.left_at.read_value());
            is_covering.set(is_back && is_of_open_logs.get_untracked());
        });
        series
    }

    pub fn change_filter(self, change: impl FnOnce(&mut Filter)) {
        change(&mut self.filter.write());
        if !self.is_of_open_logs.get_untracked() {
            let address = self.address_of(&self.filter.read_untracked());
            _ = window()
                .history()
                .and_then(|history| history.replace_state_with_url(&history.state()?, "", Some(&address)));
        }
    }

    pub fn address_of(self, filter: &Filter) -> String {
        let address = self.sharing.site_address(None);
        filter
            .pairs()
            .iter()
            .fold(address, |address, pair| format!("{address}{}{pair}", if address.contains('?') { '&' } else { '?' }))
    }

    pub fn link_to(self, Target { log, line, baseline }: &Target) -> String {
        let link = Link { file: log.member.clone(), lines: line.map(LineRange::single), ..Link::default() };
        if self.is_of_open_logs.get_untracked() {
            return link.fragment();
        }
        let baseline = baseline.as_ref().map(|baseline| baseline.url.clone());
        let wanted = Wanted { logs: vec![log.url.clone()], baseline, ..self.sharing.at_first.get_untracked() };
        browser::page() + &wanted.query() + &link.fragment()
    }

    pub fn open(self, target: &Target) {
        let Sharing { reading, opening, logs, .. } = self.sharing;
        let Some(log) = self.open_log(&target.log) else { return self.sharing.visit(&self.link_to(target)) };
        self.left_at.set_value(window().location().href().unwrap_or_default());
        self.is_covering.set(false);
        reading.choose(log);
        let link = Link { lines: target.line.map(LineRange::single), ..Link::default() };
        reading.update(|reader| reader.follow(&link));
        match &target.baseline {
            Some(baseline) => self.compare_with(baseline),
            None if logs.request.get_untracked().is_some_and(|it| it.baseline_member.is_some()) => {
                opening.comparing.stop()
            }
            None => {}
        }
    }

    pub fn compare_with(self, baseline: &LogPlace) {
        let comparing = self.sharing.opening.comparing;
        match self.open_log(baseline) {
            Some(log) => comparing.with_listed(log),
            None => comparing.change(Input::url(&baseline.url).ok(), None),
        }
    }

    pub fn cover(self, is_covering: bool) {
        self.is_covering.set(is_covering);
    }

    fn open_log(self, place: &LogPlace) -> Option<LogId> {
        place.url.parse().ok().filter(|_| self.is_of_open_logs.get_untracked()).map(LogId)
    }

    /// With no filter, one small file holds the board. Any other is worked out from records.
    fn follow_site(self) {
        let Sharing { front, logs, .. } = self.sharing;
        let is_wanted = Memo::new(move |_| *front.read() == Front::Dashboard && !logs.is_open.get());
        Effect::new(move || {
            let (filter, true) = (self.filter.get(), is_wanted.get()) else { return };
            self.awaited.set(Some("Fetching the runs…".into()));
            spawn_local(async move {
                let ready = if filter == Filter::default() { json(stored::BOARD).await.ok() } else { None };
                let board = match ready.and_then(|json| export::read_stored(&json, stored::VERSION).ok()) {
                    Some(board) => Ok(board),
                    None => self.work_out(&filter).await,
                };
                if filter == *self.filter.read_untracked() && is_wanted.get_untracked() {
                    self.board.set(board.map_err(|message| logs.messages.fail(message)).ok());
                    self.awaited.set(None);
                }
            });
        });
    }

    async fn work_out(self, filter: &Filter) -> Result<Board, String> {
        let catalogue = self.catalogue().await?;
        let (records, faults) = self.records(&filter.needs(&catalogue.runs())).await;
        let mut board = Board::of(&catalogue.runs(), records, filter);
        board.notices.extend(faults.into_iter().take(5));
        Ok(board)
    }

    async fn catalogue(self) -> Result<Catalogue, String> {
        if self.catalogue.read_value().is_none() {
            let read = Catalogue::read(&json(stored::CATALOGUE).await?).or(Err(UNREADABLE))?;
            self.catalogue.set_value(Some(read));
        }
        Ok(self.catalogue.get_value().unwrap_or_default())
    }

    /// Those that can be had, and a sentence for each of the others.
    async fn records(self, runs: &[&Run]) -> (Vec<Record>, Vec<String>) {
        let record = async |run: &&Run| {
            if let Some(known) = self.records.with_value(|known| known.get(&run.name).cloned()) {
                return known;
            }
            let skipped = |fault: Unread| format!("Run {}: {}", run.name, stored::skipped(&fault));
            let record = Stored::read(&json(&stored::address(&run.name)).await?).map(|it| it.record).map_err(skipped);
            self.records.write_value().insert(run.name.clone(), record.clone());
            record
        };
        let all = join_all(runs.iter().map(record)).await;
        let faults = all.iter().filter_map(|record| record.as_ref().err().cloned()).collect();
        (all.into_iter().flatten().collect(), faults)
    }

    fn follow_open_logs(self) {
        let logs = self.sharing.logs;
        let opening = Memo::new(move |_| logs.shown.get().map(|shown| shown.opening));
        Effect::new(move || {
            if opening.get().is_some() {
                self.is_of_open_logs.set(false);
                self.is_covering.set(false);
                self.board.set(None);
                self.awaited.set(None);
            }
        });
        let is_read = Memo::new(move |_| logs.status.with(|status| status.is_idle && status.entries.len() > 2));
        Effect::new(move || {
            let (filter, number) = (self.filter.get(), opening.get());
            let (Some(session), true) = (logs.session.get_value(), is_read.get()) else { return };
            spawn_local(async move {
                let is_current = || opening.get_untracked() == number && filter == *self.filter.read_untracked();
                while let Some(answer) = session.ask(ReadSeries(filter.clone())).await.ok().filter(|_| is_current()) {
                    let (awaited, board) = match answer {
                        queries::Series::None => break,
                        queries::Series::Percent(percent) => {
                            (Some(format!("Going through the runs… {percent}%")), None)
                        }
                        queries::Series::Done(board) => (None, Some(*board)),
                    };
                    if !self.is_of_open_logs.get_untracked() {
                        self.is_of_open_logs.set(true);
                        let has_moved =
                            logs.has_chosen.get_value() || self.sharing.reading.peek(|reader| reader.has_moved);
                        self.is_covering.set(!has_moved);
                    }
                    self.awaited.set(awaited);
                    if board.is_some() {
                        return self.board.set_if_new(board);
                    }
                }
            });
        });
    }

    fn follow_shown_log(self) {
        let Sharing { logs, manifest, .. } = self.sharing;
        let has_board = Memo::new(move |_| self.is_of_open_logs.get() && self.board.read().is_some());
        let wanted = Memo::new(move |_| {
            let has_causes = logs.with_summary(|summary| !summary.causes.is_empty())?;
            logs.shown.get().filter(|_| has_causes && (has_board.get() || manifest.read().is_series))
        });
        Effect::new(move || {
            self.last_green.set(None);
            let Some(shown) = wanted.get() else { return };
            spawn_local(async move {
                let hindsight = match has_board.get_untracked() {
                    true => logs.ask(Recall(shown.log)).await.flatten(),
                    false => self.recall_from_site().await,
                };
                if let Some(Hindsight { pasts, last_green }) =
                    hindsight.filter(|_| wanted.get_untracked() == Some(shown))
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

    /// `None` for a log that is not the site's. A log reads well without its past, so a fault here is not shown.
    async fn recall_from_site(self) -> Option<Hindsight> {
        let logs = self.sharing.logs;
        let [Input::Url { url, .. }] = &logs.request.get_untracked()?.inputs[..] else { return None };
        let url = url.strip_prefix(&fetch::absolute(".").ok()?)?.to_owned();
        let place = LogPlace { url, member: untrack(|| logs.with_overview(|overview| overview.member.clone()))? };
        let catalogue = self.catalogue().await.ok()?;
        let (needed, is_partial) = Hindsight::needs(&catalogue.runs(), &place.url);
        Hindsight::of(self.records(&needed).await.0, is_partial, &place)
    }
}

async fn json(url: &str) -> Result<String, String> {
    fetch::bytes(url).await.map(|bytes| encoding::decode(&bytes).into_owned())
}
