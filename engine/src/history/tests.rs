use whyred_parser::Verdict;
use whyred_parser::history::{Failure, Job, Record, Run, State};

use super::board::{Board, Cell, LogPlace, SHOWN_RUNS};
use super::hindsight::Hindsight;
use super::stored::Stored;
use crate::export::Unread;
use crate::link::RunFilter;

/// Sites hold this. It may gain company, but must never be edited.
const RECORD_1: &str = r#"{"version":1,"record":{"name":"17","jobs":[
  {"head":{"name":"linux","verdict":"failed","started":1772359200,"is_utc":true,"duration_s":61.5,"commit":"4f2a91c0",
   "branch":"main","project":"tide"},"url":"logs/17/linux.log","member":null,"test_count":2,"steps":[["Run pytest",3,60.0,"failed"]],
   "tests":[["a.py::slow",5,9.5,"passed"]],"failures":[{"name":"a.py::ebb","line":6,"is_test":true,"is_retried":false,"step":0}],
   "unlisted":0,"has_run_tests":true,"passed":"?@ABC","skipped":"","names_all_passes":true,"versions":"gcc\t14.1\n"},
  {"head":{"name":"mac","verdict":"passed"},"passed":"=0","versions":"=0"}]},
 "files":[{"path":"17/linux.log","url":"logs/17/linux.log","stamp":"5d1f0c7a9e3b2468","copy":"0f","logs":[]}]}"#;

#[test]
fn a_version_1_record_is_read() {
    let stored = Stored::read(RECORD_1).unwrap();
    let run = Run::of(&stored.record);
    assert_eq!(
        (run.verdict, run.date().unwrap(), run.duration_s),
        (Verdict::Failed, "2026-03-01 10:00".into(), Some(61.5))
    );
    assert_eq!(
        (&*stored.record.jobs[0].failures[0].name, &*stored.record.jobs[1].versions),
        ("a.py::ebb", "gcc\t14.1\n")
    );
    assert_eq!(stored.json().matches("gcc").count(), 1);
    assert_eq!(Stored::read(&stored.json()), Ok(stored));
    assert_eq!(Stored::read(&RECORD_1[..99]), Err(Unread::Damaged));
    assert_eq!(Stored::read(r#"{"version":2}"#), Err(Unread::Newer));
}

/// Every third run is on a branch, and `ebb` fails on main from run 280.
fn series() -> Vec<Record> {
    let record = |number: i64| {
        let has_failed = number >= 280 && number % 3 != 0;
        let failures = has_failed.then(|| Failure { name: "ebb".into(), line: 7, is_test: true, ..Failure::default() });
        let job = |name: &str, failures: Option<Failure>| Job {
            head: Run {
                name: name.into(),
                verdict: if failures.is_some() { Verdict::Failed } else { Verdict::Passed },
                started: Some(number * 3600),
                duration_s: Some(60.0),
                branch: Some(if number % 3 == 0 { "topic" } else { "main" }.into()),
                ..Run::default()
            },
            url: format!("logs/{number}.zip"),
            member: Some(format!("{name}.txt")),
            failures: failures.into_iter().collect(),
            ..Job::default()
        };
        Record { name: number.to_string(), jobs: vec![job("linux", failures), job("mac", None)] }
    };
    (1..=300).map(record).collect()
}

fn board(query: &str) -> Board {
    let (records, filter) = (series(), RunFilter::read(query));
    let runs: Vec<Run> = records.iter().map(Run::of).collect();
    let all: Vec<&Run> = runs.iter().collect();
    let needed = filter.needs(&all);
    assert!(needed.len() <= 100);
    Board::of(
        &all,
        records.into_iter().filter(|record| needed.iter().any(|run| run.name == record.name)).collect(),
        &filter,
    )
}

#[test]
fn a_cell_leads_to_its_line_and_a_bar_to_the_run_before_on_its_branch() {
    let board = board("");
    let [.., Cell::Failed(Some(spot)), Cell::OtherBranch] = board.failures[0].cells[..] else { panic!("{board:?}") };
    assert_eq!(
        (&*board.logs[spot.0].url, board.logs[spot.0].member.as_deref(), spot.1),
        ("logs/299.zip", Some("linux.txt"), 7)
    );
    assert_eq!((board.failures[0].state, board.counts), (State::Broken, [0, 1, 0, 0]));
    let bar = board.times[0].bars[SHOWN_RUNS - 3].unwrap();
    assert_eq!(
        [bar.spot.unwrap().0, bar.baseline.unwrap()].map(|log| &board.logs[log].url),
        ["logs/298.zip", "logs/296.zip"]
    );
}

#[test]
fn filters_narrow_the_board_and_survive_a_link() {
    for query in ["?branch=topic", "?job=mac", "?state=flaky", "?failure=flood", "?until=279"] {
        assert_eq!(board(query).failures, [], "{query}");
    }
    assert_eq!(board("?branch=main&job=linux&state=broken&failure=EB").failures.len(), 1);
    let filter = RunFilter { job: "a&b=c é".into(), state: Some(State::New), ..RunFilter::default() };
    assert_eq!(RunFilter::read(&filter.pairs().join("&")), filter);
}

#[test]
fn pages_lead_through_every_run_and_back() {
    let (mut page, mut seen) = (board(""), 0);
    assert_eq!(page.newer, None);
    while let Some(until) = &page.older {
        seen += page.runs.len();
        let older = board(&format!("until={until}"));
        assert_eq!(board(&format!("until={}", older.newer.as_ref().unwrap())).runs, page.runs);
        page = older;
    }
    assert_eq!(seen + page.runs.len(), 300);
}

#[test]
fn a_log_learns_its_past_and_its_last_green_run() {
    let place = |number| LogPlace { url: format!("logs/{number}.zip"), member: Some("linux.txt".into()) };
    let [first, later] = [280, 283].map(|number| Hindsight::of(series(), false, &place(number)).unwrap());
    assert_eq!(
        [&first.pasts[0].sentence, &later.pasts[0].sentence],
        ["New in this run", "Failing on main since run 280"]
    );
    assert_eq!(later.last_green.unwrap().1, place(278));
    let runs: Vec<Run> = series().iter().map(Run::of).collect();
    let (needed, is_partial) = Hindsight::needs(&runs.iter().collect::<Vec<_>>(), "logs/283/linux.log");
    assert_eq!((&*needed[0].name, &*needed[1].name, needed.len(), is_partial), ("283", "281", 60, true));
}
