//! The Files list.

use crate::workspace::Workspace;
use whyred_parser::triage::{self, Job, Table};
use whyred_parser::verdict::Verdict;

/// Every listed log, also those still being read.
pub fn table(workspace: &Workspace) -> Table {
    let jobs = workspace.logs().map(|(id, log)| {
        let analysis = log.analysis();
        let cause = analysis.and_then(|analysis| analysis.diagnosis.causes.first());
        Job {
            name: log.job().or(log.member.as_deref()).unwrap_or(&log.path).to_owned(),
            verdict: analysis.map_or(Verdict::Unknown, |analysis| analysis.diagnosis.verdict),
            failure: cause.map(|cause| cause.text.clone()),
            is_wrapper: cause.is_some_and(|cause| cause.is_wrapper),
            line: cause.map(|cause| cause.line),
            log: Some(id),
            is_pending: analysis.is_none(),
            duration: analysis.and_then(|analysis| analysis.outline.duration),
            ended: analysis.and_then(|it| it.outline.epoch?.micros.checked_add(it.outline.duration?)),
            ..Job::default()
        }
    });
    triage::table(None, jobs.collect())
}
