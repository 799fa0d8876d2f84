//! Ansible's tasks.

use super::Context;
use super::cue::Cue::{self, AfterWord, Starts};
use super::cue::{Read, Tool};
use crate::envelope::scan::integer_after;
use crate::outline::tasks::{TaskId, TaskOutcome};

const MOST_FAILURES: usize = 10_000;

#[derive(Clone, Default)]
pub struct Reader {
    /// The failures that still stand, each with its host.
    failures: Vec<(String, TaskId)>,
    latest: Option<TaskId>,
}

impl Tool for Reader {
    const LINES: &[(Cue, Read<Self>)] = &[
        (Starts("TASK ["), begin),
        (Starts("RUNNING HANDLER ["), begin),
        (Starts("PLAY "), |_, _, cx| {
            cx.listen(false);
            cx.end_before().map(drop)
        }),
        (Starts("ok: ["), |_, _, cx| improve(TaskOutcome::Passed, cx)),
        (Starts("changed: ["), |_, _, cx| improve(TaskOutcome::Passed, cx)),
        (Starts("skipping: ["), |_, _, cx| improve(TaskOutcome::Skipped, cx)),
        (Starts("fatal: ["), Self::fail),
        (Starts("failed: ["), Self::fail),
        (Starts("...ignoring"), |ansible, _, cx| {
            let (_, id) = ansible.failures.pop()?;
            ansible.forgive(id, cx)
        }),
        (AfterWord(": ok="), Self::recap),
    ];

    /// What follows a task that passed may be anything's, such as the error that stops the playbook.
    fn other_line(&mut self, cx: &mut Context) -> Option<()> {
        let is_over = cx.text.is_empty() || super::starts_with_any(cx.text, &["ERROR! ", "[ERROR]"]);
        let open = cx.open().filter(|_| is_over)?;
        matches!(cx.task(open).outcome, TaskOutcome::Passed | TaskOutcome::Skipped).then(|| cx.end_before())?.map(drop)
    }

    fn finish(&mut self, _: &mut Context) {
        *self = Self::default();
    }
}

fn begin(ansible: &mut Reader, rest: &str, cx: &mut Context) -> Option<()> {
    let (name, _) = rest.rsplit_once("] *")?;
    cx.listen(true);
    ansible.latest = cx.begin(name);
    Some(())
}

/// A task runs on many hosts, and one that failed decides.
fn improve(outcome: TaskOutcome, cx: &mut Context) -> Option<()> {
    let task = cx.task(cx.open()?);
    matches!(task.outcome, TaskOutcome::Unknown | TaskOutcome::Skipped).then(|| task.outcome = outcome)
}

impl Reader {
    fn fail(&mut self, rest: &str, cx: &mut Context) -> Option<()> {
        // It takes its task up again if a blank line in another host's output seemed to end it.
        let id = cx.open().or_else(|| cx.reopen(self.latest?))?;
        let failure = (rest.split([']', ' ']).next()?.to_owned(), id);
        if self.failures.len() < MOST_FAILURES && self.failures.last() != Some(&failure) {
            self.failures.push(failure);
        }
        cx.conclude(Some(id), TaskOutcome::Failed)
    }

    fn forgive(&self, id: TaskId, cx: &mut Context) -> Option<()> {
        let is_whole = self.failures.len() < MOST_FAILURES && self.failures.iter().all(|(_, other)| *other != id);
        cx.conclude(Some(id).filter(|_| is_whole), TaskOutcome::Ignored)
    }

    /// A host that ends with no failure had each one rescued.
    fn recap(&mut self, counts: &str, cx: &mut Context) -> Option<()> {
        let host = cx.text.split(' ').next()?;
        let is_well = integer_after(counts, " failed=")? == 0 && integer_after(counts, " unreachable=")? == 0;
        let settled: Vec<_> = self.failures.extract_if(.., |(failed, _)| is_well && failed == host).collect();
        settled.into_iter().for_each(|(_, id)| _ = self.forgive(id, cx));
        Some(())
    }
}
