//! What a site, or whyred's own server, knows of earlier runs.

use std::collections::HashMap;

use futures_util::future::join_all;
use leptos::prelude::*;
use whyred_engine::export::{self, Unread};
use whyred_engine::history::board::{Board, LogPlace};
use whyred_engine::history::hindsight::{self, Hindsight};
use whyred_engine::history::stored::{self, Catalogue, Stored};
use whyred_engine::link::RunFilter;
use whyred_parser::history::{Record, Run};
use whyred_parser::text::encoding;

use crate::browser::fetch;

const UNREADABLE: &str = "The site's list of runs is damaged, or from a newer whyred. Run `whyred site` again.";
const MOST_NAMED_FAULTS: usize = 5;

/// Its files by address. Each is fetched once.
#[derive(Clone, Copy, Default)]
pub struct Site(StoredValue<HashMap<String, String>>);

impl Site {
    /// With no filter, one small file holds the board. Any other is worked out from records.
    pub async fn board(self, filter: &RunFilter) -> Result<Board, String> {
        if *filter == RunFilter::default()
            && let Ok(json) = self.json(stored::BOARD).await
            && let Ok(board) = export::read_stored(&json, stored::VERSION)
        {
            return Ok(board);
        }
        let catalogue = self.catalogue(stored::CATALOGUE).await?;
        let (records, faults) = self.records(&filter.needs(&catalogue.runs())).await;
        let mut board = Board::of(&catalogue.runs(), records, filter);
        board.notices.extend(faults.into_iter().take(MOST_NAMED_FAULTS));
        Ok(board)
    }

    /// The whole list of runs is fetched only when its end does not reach back far enough.
    pub async fn hindsight(self, place: &LogPlace) -> Option<Hindsight> {
        let mut catalogue = self.catalogue(stored::RECENT).await.ok()?;
        if catalogue.entries.len() >= stored::RECENT_RUNS && !Hindsight::needs(&catalogue.runs(), &place.url).1 {
            catalogue = self.catalogue(stored::CATALOGUE).await.ok()?;
        }
        let (needed, is_partial) = Hindsight::needs(&catalogue.runs(), &place.url);
        Hindsight::of(self.records(&needed).await.0, is_partial, place)
    }

    pub async fn served_hindsight(self, place: &LogPlace) -> Option<Hindsight> {
        let json = self.json(&format!("{}{}", hindsight::SERVED, place.url)).await.ok()?;
        serde_json::from_str::<Vec<Hindsight>>(&json).ok()?.into_iter().find(|it| it.member == place.member)
    }

    async fn catalogue(self, url: &str) -> Result<Catalogue, String> {
        Catalogue::read(&self.json(url).await?).or(Err(UNREADABLE.into()))
    }

    /// Those that can be had, and a sentence for each of the others.
    async fn records(self, runs: &[&Run]) -> (Vec<Record>, Vec<String>) {
        let record = async |run: &&Run| {
            let skipped = |fault: Unread| format!("Run {}: {}", run.name, stored::skipped(&fault));
            Stored::read(&self.json(&stored::address(&run.name)).await?).map(|it| it.record).map_err(skipped)
        };
        let all = join_all(runs.iter().map(record)).await;
        let faults = all.iter().filter_map(|record| record.as_ref().err().cloned()).collect();
        (all.into_iter().flatten().collect(), faults)
    }

    async fn json(self, url: &str) -> Result<String, String> {
        if let Some(known) = self.0.with_value(|known| known.get(url).cloned()) {
            return Ok(known);
        }
        let json = encoding::decode(&fetch::bytes(url).await?).into_owned();
        self.0.write_value().insert(url.into(), json.clone());
        Ok(json)
    }
}
