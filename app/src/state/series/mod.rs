//! A series of runs: a site's, or the open logs. It gives the dashboard, and the past of the shown log's failures.

mod past;
mod site;

use leptos::prelude::*;
use leptos::task::spawn_local;
use whyred_engine::history::board::{Board, LogPlace};
use whyred_engine::history::opened;
use whyred_engine::link::{Link, RunFilter, Wanted};
use whyred_engine::queries::history::{self as queries, ReadSeries};
use whyred_parser::history::Run;
use whyred_parser::units::{LineNo, LineRange};

use super::field::Field;
use super::sharing::{Front, Sharing};
use crate::browser;
use crate::browser::input::Input;
use site::Site;

#[derive(Clone, Copy)]
pub struct Series {
    pub filter: Field<RunFilter>,
    pub board: Field<Option<Board>>,
    /// What the board waits for, in words.
    pub awaited: Field<Option<String>>,
    /// Whether the open logs are the series.
    pub is_of_open_logs: Field<bool>,
    /// The last run in which the shown log's job passed.
    pub last_green: Field<Option<(Run, LogPlace)>>,
    site: Site,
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
        let (board, awaited, is_of_open_logs, last_green, site) = Default::default();
        let series = Self { filter: sharing.run_filter, board, awaited, is_of_open_logs, last_green, site, sharing };
        series.follow_site();
        series.follow_open_logs();
        series.follow_shown_log();
        series
    }

    pub fn change_filter(self, change: impl FnOnce(&mut RunFilter)) {
        change(&mut self.filter.write());
        if !self.is_of_open_logs.get_untracked() {
            let address = self.address_of(self.filter.get_untracked());
            _ = window()
                .history()
                .and_then(|history| history.replace_state_with_url(&history.state()?, "", Some(&address)));
        }
    }

    pub fn address_of(self, filter: RunFilter) -> String {
        if self.is_of_open_logs.get_untracked() {
            return within_page(&Link { dashboard: Some(filter), ..Link::default() });
        }
        // Where the logs are no series, only this says to show the dashboard.
        let view = (!self.sharing.manifest.read_untracked().is_series).then(|| "view=runs".into());
        view.into_iter().chain(filter.pairs()).fold(self.sharing.site_address(None), |address, pair| {
            format!("{address}{}{pair}", if address.contains('?') { '&' } else { '?' })
        })
    }

    pub fn link_to(self, Target { log, line, baseline }: &Target) -> String {
        let lines = line.map(LineRange::single);
        if self.is_of_open_logs.get_untracked() {
            let baseline = baseline.as_ref().map(|baseline| opened::link_to(baseline).1);
            return within_page(&Link { lines, baseline, ..opened::link_to(log).0 });
        }
        let baseline = baseline.as_ref().map(|baseline| baseline.url.clone());
        let wanted = Wanted { logs: vec![log.url.clone()], baseline, ..self.sharing.at_first.get_untracked() };
        browser::page() + &wanted.query() + &Link { file: log.member.clone(), lines, ..Link::default() }.fragment()
    }

    pub fn open(self, target: &Target) {
        self.sharing.visit(&self.link_to(target));
    }

    pub fn compare_with(self, baseline: &LogPlace) {
        let comparing = self.sharing.opening.comparing;
        match self.is_of_open_logs.get_untracked() {
            true => comparing.change(None, Some(opened::link_to(baseline).1)),
            false => comparing.change(Input::url(&baseline.url).ok(), None),
        }
    }

    /// Whether the dashboard of the open logs covers them.
    pub fn is_covering(self) -> bool {
        self.sharing.is_covered.get() && self.is_of_open_logs.get()
    }

    pub fn cover(self, is_covering: bool) {
        self.sharing.logs.has_chosen.set_value(true);
        self.sharing.is_covered.set(is_covering);
    }

    fn follow_site(self) {
        let Sharing { front, logs, .. } = self.sharing;
        let is_wanted = Memo::new(move |_| *front.read() == Front::Dashboard && !logs.is_open.get());
        Effect::new(move || {
            let (filter, true) = (self.filter.get(), is_wanted.get()) else { return };
            self.awaited.set(Some("Fetching the runs…".into()));
            spawn_local(async move {
                let board = self.site.board(&filter).await;
                if filter == *self.filter.read_untracked() && is_wanted.get_untracked() {
                    self.board.set(board.map_err(|message| logs.messages.fail(message)).ok());
                    self.awaited.set(None);
                }
            });
        });
    }

    fn follow_open_logs(self) {
        let Sharing { logs, reading, is_covered, .. } = self.sharing;
        let opening = Memo::new(move |_| logs.shown.get().map(|shown| shown.opening));
        Effect::new(move || {
            if opening.get().is_some() {
                self.is_of_open_logs.set(false);
                is_covered.set(false);
                self.filter.set_if_new(RunFilter::default());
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
                        queries::Series::None => return is_covered.set_if_new(false),
                        queries::Series::Percent(percent) => {
                            (Some(format!("Going through the runs… {percent}%")), None)
                        }
                        queries::Series::Done(board) => (None, Some(*board)),
                    };
                    if !self.is_of_open_logs.get_untracked() {
                        self.is_of_open_logs.set(true);
                        if !logs.has_chosen.get_value() && !reading.peek(|reader| reader.has_moved) {
                            is_covered.set(true);
                        }
                    }
                    self.awaited.set(awaited);
                    if board.is_some() {
                        return self.board.set_if_new(board);
                    }
                }
            });
        });
    }
}

fn within_page(link: &Link) -> String {
    browser::page() + &browser::query() + &link.fragment()
}
