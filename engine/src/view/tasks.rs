//! Tasks in the view: the lines of the one that is chosen, and the tint of each one's prefix.

use serde::{Deserialize, Serialize};
use whyred_parser::log::Log;
use whyred_parser::outline::tasks::{TaskId, Tasks};
use whyred_parser::units::LineNo;

use super::line_set::LineSet;
use super::{Row, Segment};

/// As many as the style sheet has.
const TINTS: u32 = 8;

/// Names a task in a way that a link can keep, even if a later release finds other tasks around it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TaskKey {
    pub name: String,
    /// Of several tasks of that name, it is the one that starts nearest to this line.
    pub line: LineNo,
}

impl TaskKey {
    pub fn of(tasks: &Tasks, id: TaskId) -> Self {
        Self { name: tasks.get(id).name.clone(), line: tasks.get(id).lines.first }
    }

    /// Empty if the log has no such task, or none yet.
    pub(super) fn lines(&self, log: &Log) -> LineSet {
        let mut lines = LineSet::default();
        let Some(tasks) = log.analysis().map(|analysis| &analysis.outline.tasks) else { return lines };
        let named = tasks.iter().filter(|(_, task)| task.name == self.name);
        let nearest = named.min_by_key(|(_, task)| task.lines.first.0.abs_diff(self.line.0));
        for run in nearest.into_iter().flat_map(|(id, _)| tasks.lines_of(id)) {
            (run.first.0..=run.last.0).for_each(|line| lines.push(LineNo(line)));
        }
        lines
    }
}

pub fn tint(id: TaskId) -> u8 {
    (id.0 % TINTS) as u8
}

/// Gives each prefix of a row its task's tint.
pub(super) fn tint_prefixes(row: &mut Row, tasks: &Tasks) {
    let Some(body) = row.body.as_mut().filter(|body| body.before == 0) else { return };
    let text = body.text();
    // The innermost comes first, and the outer ones then take back the start.
    for id in tasks.ancestry(tasks.at(row.key.line)).filter(|&id| tasks.get(id).prefix.is_some()) {
        let mut left = text[..text.len() - tasks.without_prefixes(Some(id), &text).len()].trim_end().len();
        let mut place = 0;
        while let Some(segment) = body.segments.get_mut(place).filter(|_| left > 0) {
            let rest =
                (segment.text.len() > left).then(|| Segment { text: segment.text.split_off(left), ..segment.clone() });
            (segment.tint, left, place) = (Some(tint(id)), left - segment.text.len(), place + 1);
            body.segments.splice(place..place, rest);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{first_log, read};
    use crate::view::{Change, Filter, Target, View};

    const LOG: &str = "start\n[api] a\n[web] b\n[\x1b[31mapi\x1b[0m] c\n[web] d\n[web] x exited with code 0\n[api] x exited with code 1\nend\n";

    fn rows(task: Option<&str>) -> Vec<Row> {
        let (workspace, mut view) = (read(LOG), View::default());
        let log = first_log(&workspace);
        let task = task.map(|name| TaskKey { name: name.into(), ..TaskKey::default() });
        view.apply(log, Change::Filter(Filter { task, ..Filter::default() })).unwrap();
        view.window(log, Target::Row(0), 100).unwrap().rows
    }

    #[test]
    fn one_task_s_lines_follow_one_another() {
        let shown =
            |task| rows(Some(task)).iter().map(|row| row.body.as_ref().map(|body| body.text())).collect::<Vec<_>>();
        let line = |text: &str| Some(text.to_owned());
        assert_eq!(shown("api"), [None, line("[api] a"), line("[api] c"), line("[api] x exited with code 1"), None]);
        assert_eq!(shown("no such task"), [None]);
    }

    #[test]
    fn only_the_prefix_is_tinted() {
        let tinted = |row: &Row| {
            let segments = row.body.iter().flat_map(|body| &body.segments);
            segments.filter_map(|segment| Some(format!("{}{}", segment.tint?, segment.text))).collect::<String>()
        };
        let rows = rows(None);
        assert_eq!(rows[..4].iter().map(tinted).collect::<Vec<_>>(), ["", "0[api]", "1[web]", "0[0api0]"]);
        assert_eq!(rows[3].body.as_ref().unwrap().text(), "[api] c");
    }
}
