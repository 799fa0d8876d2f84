//! A dashboard's filter and stored records of runs, one to a line, and all that history makes of them.
#![no_main]

use whyred_engine::history::board::Board;
use whyred_engine::history::stored::Stored;
use whyred_engine::link::RunFilter;
use whyred_parser::history::{History, json, words};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let filter = RunFilter::read(text.lines().next().unwrap_or_default());
    let history = History::of(text.lines().filter_map(|line| Some(Stored::read(line).ok()?.record)).collect());
    whyred_fuzz::assert_inert(&(words::text(&history) + &words::markdown(&history)));
    serde_json::to_string(&json::of(&history)).expect("any history is JSON");
    if !history.records.is_empty() {
        history.pasts();
    }
    Board::of(&history.runs.iter().collect::<Vec<_>>(), history.records.clone(), &filter);
});
