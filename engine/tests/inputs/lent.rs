//! Logs that another worker reads give what they give when they are read here.

use std::sync::Arc;

use whyred_engine::engine::Engine;
use whyred_engine::queries::helping::Prepare;
use whyred_engine::queries::{self, Query, Reply};
use whyred_engine::view::{Change, Pattern};
use whyred_engine::workspace::{Activity, InputId, Loan, LogId, Options, Workspace};
use whyred_parser::evidence::rules::Rules;
use whyred_parser::log::Log;
use whyred_parser::outline::Conclusion;
use whyred_parser::service::{Facts, State};
use whyred_parser::store::MemoryStore;
use whyred_parser::units::LineNo;

use crate::harness::*;
use crate::packing::{gzip, zip};

const RULES: &str = "version = 1\n[[rule]]\npattern = '^Deploy refused'\nkind = 'deploy'";

/// One job for each thing that an analysis depends on, or leaves behind.
fn run() -> Workspace {
    let fetched = Facts { name: "fetched".into(), state: State::TimedOut, ..Facts::default() }.header() + MOCK;
    let (cut_off, long) = (gzip(varied(9000).as_bytes()), varied(9000) + &"x".repeat(300_000) + "\n" + GITHUB);
    let output: String = MOCK.lines().map(|line| format!("2026-03-01T10:00:01.000Z out| {line}\n")).collect();
    let recorded = format!("2026-03-01T10:00:00.000Z run| whyred/1 mock\n{output}");
    let archive = zip(&[
        ("0_build.txt", GITHUB.as_bytes()),
        ("build/1_Set up job.txt", GITHUB.as_bytes()),
        ("logo.png", b"\x89PNG"),
        ("fetched.log", fetched.as_bytes()),
        ("tests.log", include_bytes!("fixtures/pytest.log")),
        ("deploy.log", b"Deploy refused\nmake: *** [deploy] Error 1\n"),
        ("latin.log", &[varied(9000).as_bytes(), b"error: caf\xe9\n"].concat()),
        ("cut.log.gz", &cut_off[..cut_off.len() / 2]),
        ("long.log", long.as_bytes()),
        ("recorded.log", recorded.as_bytes()),
    ]);
    let options = Options { rules: Rules::with_file(RULES).unwrap().into(), ..Options::default() };
    let mut workspace = Workspace::new(Arc::new(MemoryStore::default()), options);
    workspace.add("run.zip", archive.into());
    workspace
}

fn ask<Q: Query>(helper: &mut Engine, query: Q) -> Q::Answer {
    let answer = queries::answer(helper, queries::name::<Q>(), &queries::encode(&query));
    queries::decode::<Reply<_>>(&answer).unwrap().unwrap().unwrap()
}

/// Lends every log, and has it read by a helper.
fn lend_all(workspace: &mut Workspace) -> Vec<Loan> {
    let (mut helper, mut loans) = (Engine::new(Arc::new(MemoryStore::default())), Vec::new());
    ask(&mut helper, Prepare(Some(RULES.into())));
    while workspace.step(1) == Activity::Working {
        if let Some((mut loan, request, text)) = workspace.lend_copy() {
            helper.sources.push_back(text.into());
            loan.log.adopt(ask(&mut helper, request));
            loans.push(loan);
        }
    }
    loans
}

#[track_caller]
fn assert_same(lent: &Workspace, alone: &Workspace) {
    let places = |workspace: &Workspace| -> Vec<String> {
        let last = |log: &Log| format!("{:?}", log.text.index.place_before(LineNo(u64::MAX)));
        workspace.logs().map(|(_, log)| last(log)).collect()
    };
    assert_eq!((entries(lent), reports(lent), places(lent)), (entries(alone), reports(alone), places(alone)));
}

#[test]
fn a_run_is_the_same_in_whatever_order_its_logs_come_back() {
    let (mut lent, mut alone) = (run(), run());
    let loans = lend_all(&mut lent);
    assert_eq!(loans.len(), 8);
    for loan in loans.into_iter().rev() {
        assert_eq!((lent.step(1), lent.has_read_listed()), (Activity::Waiting, false));
        lent.take_back(loan);
    }
    assert_eq!((lent.step(1), lent.has_read_listed()), (Activity::Idle, true));
    alone.run();
    assert_same(&lent, &alone);

    // A comparison diagnoses again, from the evidence and with the rules.
    for workspace in [&mut lent, &mut alone] {
        [0, 3, 4].into_iter().for_each(|id| workspace.compare(LogId(id), Some(LogId(2))));
        workspace.run();
    }
    assert_same(&lent, &alone);
}

#[test]
fn an_exit_status_counts_whether_it_comes_before_or_while_a_log_is_lent() {
    let conclude = |workspace: &mut Workspace| workspace.conclude(InputId(0), Conclusion::of_exit(137));
    let (mut before, mut during, mut alone) = (run(), run(), run());
    conclude(&mut before);
    lend_all(&mut before).into_iter().for_each(|loan| before.take_back(loan));
    let loans = lend_all(&mut during);
    conclude(&mut during);
    loans.into_iter().for_each(|loan| during.take_back(loan));
    conclude(&mut alone);
    alone.run();
    assert_same(&before, &alone);
    assert_same(&during, &alone);
}

#[test]
fn matches_show_while_helpers_take_every_step_of_a_search() {
    let mut engine = Engine::new(Arc::new(MemoryStore::default()));
    engine.workspace.add("long.log", format!("a needle\n{}", varied(9000).repeat(20)).into_bytes().into());
    engine.workspace.run();
    let (view, log) = engine.view(LogId(0)).unwrap();
    view.apply(log, Change::Search(Pattern { text: "ne+dle".into(), is_regex: true, ..Pattern::default() })).unwrap();
    for _ in 0..2 {
        engine.lend_search().unwrap().give_back(None);
    }
    let matches = engine.view(LogId(0)).unwrap().0.matches().unwrap();
    assert_eq!((matches.lines, matches.is_complete, engine.search_steps), (1, false, 1));
}

#[test]
fn help_is_wanted_only_for_many_jobs() {
    let wants_help = |jobs: usize| {
        let mut workspace = Workspace::default();
        workspace.add_folder("run", (0..jobs).map(|job| (format!("{job}.log"), Vec::from(MOCK).into())).collect());
        workspace.step(u64::MAX);
        workspace.wants_help()
    };
    assert_eq!([1, 10, 50].map(wants_help), [false, false, true]);
}
