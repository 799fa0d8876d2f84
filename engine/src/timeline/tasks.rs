//! Lanes for the tasks that ran at the same time as others. Sections cannot show them, since sections never overlap.

use whyred_parser::Verdict;
use whyred_parser::outline::tasks::Task;

use super::ruler::Ruler;
use super::stack::Placed;
use super::{Bar, Kind, Range, Reach, Target};

/// When more run at once, the failed and the longest get the lanes.
const MOST_LANES: usize = 16;
const MOST_BARS: usize = 500;

pub struct Lane<'a> {
    task: &'a Task,
    row: u16,
    range: Range,
}

/// Each task goes in the highest row that is free of sections and of the tasks that matter more.
pub fn place<'a>(ruler: &Ruler<'a>, sections: &[Placed]) -> Vec<Lane<'a>> {
    let mut tasks: Vec<(&Task, Range)> =
        ruler.outline.tasks.all.iter().filter(|it| it.prefix.is_some()).map(|it| (it, range(ruler, it))).collect();
    tasks.retain(|(task, range)| range.len() > 0.0 || has_failed(task));
    tasks.sort_by(|one, other| has_failed(other.0).cmp(&has_failed(one.0)).then(other.1.len().total_cmp(&one.1.len())));
    tasks.truncate(MOST_BARS);
    let overlap = |one: Range, other: Range| one.from < other.to && other.from < one.to;
    let ran_beside =
        |place: usize| tasks.iter().enumerate().any(|(at, other)| at != place && overlap(other.1, tasks[place].1));
    let mut lanes: Vec<Lane> = Vec::new();
    for &(task, range) in (0..tasks.len()).filter(|&place| ran_beside(place)).map(|place| &tasks[place]) {
        let above =
            sections.iter().filter(|section| overlap(section.range, range)).map(|section| section.row + 1).max();
        let is_free = |row: &u16| !lanes.iter().any(|lane| lane.row == *row && overlap(lane.range, range));
        let row = (above.unwrap_or(0)..).take(MOST_LANES).find(is_free);
        lanes.extend(row.map(|row| Lane { task, row, range }));
    }
    lanes
}

fn has_failed(task: &Task) -> bool {
    task.outcome.verdict() == Verdict::Failed
}

fn range(ruler: &Ruler, task: &Task) -> Range {
    let stated = task.start.zip(task.duration).filter(|_| ruler.is_timed);
    stated.map_or_else(
        || ruler.place(task.lines),
        |(start, duration)| Range::new(start as f64, (start + duration) as f64),
    )
}

pub fn rows(lanes: &[Lane]) -> u16 {
    lanes.iter().map(|lane| lane.row + 1).max().unwrap_or(0)
}

/// `above` is how many rows the baseline takes.
pub fn bars(ruler: &Ruler, lanes: &[Lane], reach: Reach, above: u16) -> Vec<Bar> {
    let bar = |&Lane { task, row, range }: &Lane| Bar {
        status: task.outcome.verdict(),
        row: Some(row + above),
        title: task.name.clone(),
        duration: task.duration,
        share: (range.len() / ruler.measured.len()) as f32,
        ..Bar::new(Kind::Task, range, task.lines, Target::Line(task.lines.first))
    };
    lanes.iter().filter(|lane| lane.range.touches(reach.range)).map(bar).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{first_log, read};
    use crate::timeline::{Frame, Mode, chart};

    #[test]
    fn tasks_that_overlap_get_lanes_with_the_failed_on_top() {
        let lines = [
            (0, "[web] a"),
            (1, "[api] a"),
            (3, "[api] x exited with code 1"),
            (4, "[ui] a"),
            (5, "[ui] x exited with code 0"),
            (6, "[web] x exited with code 0"),
            (7, "[last] a"),
            (9, "[last] x exited with code 0"),
        ];
        let workspace = read(lines.map(|(second, text)| format!("2026-03-01T10:00:0{second}Z {text}\n")).concat());
        let chart =
            chart::of(first_log(&workspace), None, Frame { mode: Mode::Time, view: None, pixels: 1000.0 }).unwrap();
        let lanes: Vec<_> = chart
            .bars
            .iter()
            .filter(|bar| bar.kind == Kind::Task)
            .map(|bar| (bar.title.as_str(), bar.row.unwrap(), bar.range.from))
            .collect();
        assert_eq!((lanes, chart.rows), (vec![("api", 0, 1e6), ("web", 1, 0.0), ("ui", 0, 4e6)], 2));
    }
}
