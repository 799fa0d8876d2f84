//! Pulls the lines of tasks that ran at once apart, so that a block survives what others printed into it.

use foldhash::HashMap;

use crate::diagnose::excerpt::Excerpt;
use crate::outline::tasks::TaskId;

/// The excerpts of each of the `failed` tasks that has a prefix, and then those of all the rest.
pub fn by_task(stretches: Vec<Excerpt>, failed: &[TaskId]) -> Vec<Vec<Excerpt>> {
    let mut parts: Vec<Vec<Excerpt>> = std::iter::repeat_with(Vec::new).take(failed.len() + 1).collect();
    for stretch in stretches {
        let unread = stretch.unread_before;
        let mut is_started = vec![false; parts.len()];
        for mut excerpt in grouped(stretch, failed) {
            let task = excerpt.rows.first().and_then(|row| row.task);
            let place = failed.iter().position(|&id| Some(id) == task).unwrap_or(failed.len());
            excerpt.unread_before = if std::mem::replace(&mut is_started[place], true) { 0 } else { unread };
            parts[place].push(excerpt);
        }
    }
    let rest = parts.pop();
    parts.into_iter().filter(|part| !part.is_empty()).chain(rest).collect()
}

/// In the order that a runner would print them if it held each task's output back until the task ended.
fn grouped(stretch: Excerpt, failed: &[TaskId]) -> Vec<Excerpt> {
    let ends: HashMap<TaskId, usize> =
        stretch.rows.iter().zip(0..).filter_map(|(row, at)| Some((row.task?, at))).collect();
    if ends.is_empty() {
        return vec![stretch];
    }
    let mut open: HashMap<Option<TaskId>, Excerpt> = HashMap::default();
    let mut excerpts = Vec::new();
    for (at, row) in stretch.rows.iter().enumerate() {
        open.entry(row.task).or_default().copy(&stretch, at);
        if let Some(id) = row.task.filter(|id| ends[id] == at) {
            // A failed task is read by itself, so the other lines need no break where it ends.
            excerpts.extend((!failed.contains(&id)).then(|| open.remove(&None)).flatten());
            excerpts.extend(open.remove(&row.task));
        }
    }
    excerpts.extend(open.remove(&None));
    excerpts
}
