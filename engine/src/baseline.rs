//! Which passing run the open logs are compared with. A new one takes over only once it is known to hold a log.

use crate::workspace::{Entry, InputId, LogId, NoLog, Workspace};
use serde::{Deserialize, Serialize};
use whyred_parser::Verdict;
use whyred_parser::baseline::{best_baseline, is_baseline_for};
use whyred_parser::log::Log;

pub enum Choice {
    Nothing,
    /// An input that was set aside.
    Input(InputId),
    /// A listed log, as [`name_of`] gives it.
    Member(String),
}

/// What came of the last choice that was dealt with.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Settled {
    pub ticket: u32,
    /// Why it was not taken, for the reader.
    pub refusal: Option<String>,
}

#[derive(Default)]
pub struct Baseline {
    pub settled: Settled,
    asked: Option<(u32, Choice)>,
    candidates: Vec<LogId>,
    /// The logs that have yet to be given their baseline, the next one last.
    waiting: Vec<LogId>,
}

impl Baseline {
    pub fn choose(&mut self, ticket: u32, choice: Choice) {
        self.asked = Some((ticket, choice));
    }

    /// Gives an idle workspace its next comparison, starting with `viewed`. Returns whether there was anything to do.
    pub fn step(&mut self, workspace: &mut Workspace, viewed: LogId) -> bool {
        if let Some((ticket, choice)) = self.asked.take() {
            let refusal = candidates(workspace, choice).map(|found| self.take_up(workspace, found)).err();
            self.settled = Settled { ticket, refusal };
            return true;
        }
        let first = self.waiting.iter().position(|&id| id == viewed).map(|at| self.waiting.remove(at));
        let Some(id) = first.or_else(|| self.waiting.pop()) else { return false };
        let logs: Vec<&Log> = self.candidates.iter().filter_map(|&id| workspace.log(id)).collect();
        let best = workspace.log(id).and_then(|log| best_baseline(log, &logs));
        workspace.compare(id, best.map(|at| self.candidates[at]).filter(|&best| best != id));
        true
    }

    /// The input that holds the passing run.
    pub fn input(&self, workspace: &Workspace) -> Option<InputId> {
        workspace.input_of(*self.candidates.first()?)
    }

    fn take_up(&mut self, workspace: &mut Workspace, candidates: Vec<LogId>) {
        for replaced in std::mem::replace(&mut self.candidates, candidates) {
            workspace.drop_head_start(replaced);
        }
        self.waiting = workspace.logs().map(|(id, _)| id).collect();
        self.waiting.reverse();
    }
}

/// Of two logs that look like runs of one job, the one that failed and the one that passed.
pub fn offer(workspace: &Workspace) -> Option<(LogId, LogId)> {
    let [one, other] = workspace.logs().take(3).collect::<Vec<_>>()[..] else { return None };
    let (failed, passed) = if has_passed(one.1) { (other, one) } else { (one, other) };
    // Two jobs of one run are alike too, but they are not one job.
    let is_one_run = failed.1.job().is_some() && workspace.input_of(failed.0) == workspace.input_of(passed.0);
    (!is_one_run && is_baseline_for(failed.1, passed.1)).then_some((failed.0, passed.0))
}

/// A listed log's member, or its path where that alone tells it apart.
pub fn name_of(workspace: &Workspace, log: &Log) -> String {
    let is_alone = workspace.logs().filter(|(_, other)| other.member == log.member).count() == 1;
    log.member.as_ref().filter(|_| is_alone).unwrap_or(&log.path).clone()
}

fn candidates(workspace: &Workspace, choice: Choice) -> Result<Vec<LogId>, String> {
    match choice {
        Choice::Nothing => Ok(Vec::new()),
        Choice::Member(name) => {
            let named = workspace.logs().filter(|(_, log)| log.path == name || log.member.as_ref() == Some(&name));
            // Files from two folders may have one name.
            let best = named.min_by_key(|(_, log)| !has_passed(log)).map(|(id, _)| vec![id]);
            best.ok_or_else(|| format!("{name}: That log is not among those open, so nothing was compared."))
        }
        Choice::Input(input) => {
            let entries = (0..).map(LogId).zip(workspace.entries());
            let (mut logs, mut refusal) = (Vec::new(), None);
            for (id, entry) in entries.filter(|(id, _)| workspace.input_of(*id) == Some(input)) {
                match entry {
                    Entry::Log(_) => logs.push(id),
                    Entry::NoLog(NoLog::Unreadable { path, message }) => {
                        _ = refusal.get_or_insert(format!("{path}: {message}"))
                    }
                    Entry::NoLog(NoLog::Skipped { .. }) => {}
                }
            }
            if logs.is_empty() {
                return Err(format!("The passing run could not be read. {}", refusal.unwrap_or_default()));
            }
            Ok(logs)
        }
    }
}

fn has_passed(log: &Log) -> bool {
    log.analysis().is_some_and(|analysis| analysis.diagnosis.verdict == Verdict::Passed)
}

#[cfg(test)]
mod tests {

    use super::*;

    const GREEN: &str = "Started by user ci\nfetching\nlinking\npacking\nFinished: SUCCESS\n";
    const RED: &str = "Started by user ci\nfetching\nlinking\nerror: no such symbol\nFinished: FAILURE\n";

    fn open(logs: &[(&str, &str)]) -> Workspace {
        let mut workspace = Workspace::default();
        logs.iter().for_each(|(path, text)| workspace.add(path, text.as_bytes().to_vec().into()));
        workspace.run();
        workspace
    }

    fn aside(workspace: &mut Workspace, path: &str, text: &str) -> Choice {
        let input = workspace.next_input();
        workspace.set_aside(input);
        workspace.give_head_start(whyred_parser::compare::HeadStart::for_baseline());
        workspace.add(path, text.as_bytes().to_vec().into());
        Choice::Input(input)
    }

    /// Each listed log's baseline, once the choice has been carried out.
    fn settle(baseline: &mut Baseline, workspace: &mut Workspace, choice: Choice) -> Vec<Option<String>> {
        baseline.choose(1, choice);
        workspace.run();
        while baseline.step(workspace, LogId(0)) {
            workspace.run();
        }
        workspace.logs().map(|(_, log)| Some(log.comparison()?.baseline.clone())).collect()
    }

    #[test]
    fn a_baseline_stays_until_a_readable_one_or_none_replaces_it() {
        let (mut workspace, mut baseline) = (open(&[("red", RED)]), Baseline::default());
        for (path, text, expected) in [("first", GREEN, "first"), ("empty", "", "first"), ("second", GREEN, "second")] {
            let choice = aside(&mut workspace, path, text);
            assert_eq!(settle(&mut baseline, &mut workspace, choice), [Some(expected.into())]);
            assert_eq!(baseline.settled.refusal.is_some(), text.is_empty());
        }
        assert_eq!(settle(&mut baseline, &mut workspace, Choice::Nothing), [None]);
    }

    #[test]
    fn only_the_current_baseline_keeps_what_it_learnt() {
        let (mut workspace, mut baseline) = (open(&[("red", RED)]), Baseline::default());
        for path in ["first", "second"] {
            let choice = aside(&mut workspace, path, GREEN);
            settle(&mut baseline, &mut workspace, choice);
        }
        let has_learnt = |id| whyred_parser::baseline::head_start_against(workspace.log(LogId(id)).unwrap()).is_some();
        assert_eq!([1, 2].map(has_learnt), [false, true]);
    }

    #[test]
    fn of_two_logs_with_one_name_the_passing_one_is_offered_and_taken() {
        let mut workspace = open(&[("build.log", RED), ("build.log", GREEN)]);
        assert_eq!(offer(&workspace), Some((LogId(0), LogId(1))));
        let name = name_of(&workspace, workspace.log(LogId(1)).unwrap());
        let found = settle(&mut Baseline::default(), &mut workspace, Choice::Member(name));
        assert_eq!(found, [Some("build.log".into()), None]);
        assert_eq!(offer(&open(&[("one", RED), ("other", RED)])), None);
    }
}
