//! Many logs on one axis.

use crate::workspace::{LogId, Workspace};
use whyred_parser::Verdict;
use whyred_parser::log::Log;
use whyred_parser::outline::Outline;
use whyred_parser::units::Micros;
use whyred_parser::words;

use super::ruler::clocked;
use super::{Bar, Chart, Frame, Kind, Mode, Range, Reach, Target};

/// Up to this many logs have a row each. More share rows where they did not run at the same time.
pub const ROWS_APART: usize = 6;
/// Logs are of one run while the time from first to last is at most this many times the time they took.
const MOST_SPREAD: f64 = 10.0;
const LEAST_STEP_PX: f64 = 5.0;

struct Lane<'a> {
    id: LogId,
    log: &'a Log,
    outline: &'a Outline,
    duration: Micros,
}

fn lanes(workspace: &Workspace) -> impl Iterator<Item = Lane<'_>> {
    workspace.logs().filter_map(|(id, log)| {
        let outline = &log.analysis()?.outline;
        Some(Lane { id, log, outline, duration: clocked(outline)? })
    })
}

pub fn count(workspace: &Workspace) -> usize {
    lanes(workspace).count()
}

pub fn of(workspace: &Workspace, shown: LogId, frame: Frame) -> Chart {
    let lanes: Vec<Lane> = lanes(workspace).collect();
    let starts = shared_starts(&lanes);
    let mut order: Vec<(Micros, usize)> =
        (0..lanes.len()).map(|index| (starts.as_ref().map_or(0, |starts| starts[index]), index)).collect();
    order.sort();
    let end = order.iter().map(|&(start, index)| start + lanes[index].duration).max().unwrap_or(1);
    let whole = Range::new(0.0, end as f64);
    let (reach, shown) = (frame.reach(whole), workspace.reopened_from(shown).unwrap_or(shown));
    let note =
        note(starts.is_some(), workspace.logs().filter(|(_, log)| log.analysis().is_some()).count() - lanes.len());
    let mut chart = Chart { mode: Mode::Logs, whole, measured: whole, note, ..Chart::default() };
    let mut rows: Vec<Vec<Bar>> = Vec::new();
    for (start, index) in order {
        let lane = &lanes[index];
        let range = Range::new(start as f64, (start + lane.duration) as f64);
        if lane.id == shown {
            chart.origin = Some(range.from);
        }
        let mut bar = Bar { steps: steps(lane, range.from, reach), ..bar(lane, range, whole) };
        let is_free = |row: &&mut Vec<Bar>| row.last().is_some_and(|last| last.range.to <= range.from);
        match rows.iter_mut().find(is_free).filter(|_| lanes.len() > ROWS_APART) {
            Some(row) => {
                if let Some(last) = row.last_mut() {
                    (last.neighbours[1], bar.neighbours[0]) = (Some(range.from), Some(last.range.to));
                }
                row.push(bar);
            }
            None => rows.push(vec![bar]),
        }
    }
    chart.rows = rows.len() as u16;
    for (row, index) in (0..).zip(top_down(&rows)) {
        chart.bars.extend(rows[index].drain(..).map(|bar| Bar { row: Some(row), ..bar }));
    }
    chart
}

/// In the order of their starts while all are in sight. Otherwise failures come first, and then the longest.
fn top_down(rows: &[Vec<Bar>]) -> Vec<usize> {
    let weight = |bar: &Bar| if bar.status == Verdict::Failed { Micros::MAX } else { bar.duration.unwrap_or(0) };
    let rank = |row: &Vec<Bar>| if rows.len() > ROWS_APART { -row.iter().map(weight).max().unwrap_or(0) } else { 0 };
    let mut ranked: Vec<(Micros, usize)> = rows.iter().map(rank).zip(0..).collect();
    ranked.sort();
    ranked.into_iter().map(|(_, index)| index).collect()
}

/// Where the log's steps begin, as far as they can be told apart.
fn steps(lane: &Lane, origin: f64, reach: Reach) -> Vec<f64> {
    let mut starts = Vec::new();
    let steps = lane.outline.sections.iter().filter(|section| section.parent.is_none());
    for at in steps.filter_map(|step| Some(origin + step.start? as f64)) {
        let is_apart = at - starts.last().unwrap_or(&origin) >= LEAST_STEP_PX * reach.pixel;
        if is_apart && reach.range.touches(Range::new(at, at)) {
            starts.push(at);
        }
    }
    starts
}

fn bar(&Lane { id, log, outline, duration }: &Lane, range: Range, whole: Range) -> Bar {
    let bar = Bar::new(Kind::Log, range, log.text.lines(), Target::Log(id));
    Bar {
        status: log.analysis().map_or(bar.status, |analysis| analysis.diagnosis.verdict),
        title: log.job().or(log.member.as_deref()).unwrap_or(&log.name).to_owned(),
        duration: Some(duration),
        is_partial: outline.is_clock_broken,
        share: (range.len() / whole.len()) as f32,
        ..bar
    }
}

/// When each log began after the first did. `None` unless all are dated alike, and seem to be of one run.
fn shared_starts(lanes: &[Lane]) -> Option<Vec<Micros>> {
    let is_utc = lanes.first()?.outline.epoch?.is_utc;
    let epoch = |lane: &Lane| Some(lane.outline.epoch.filter(|epoch| epoch.is_utc == is_utc)?.micros);
    let epochs: Vec<Micros> = lanes.iter().map(epoch).collect::<Option<_>>()?;
    let (first, last) = (*epochs.iter().min()?, *epochs.iter().max()?);
    let busy: f64 = lanes.iter().map(|lane| lane.duration as f64).sum();
    (last as f64 - first as f64 <= busy * MOST_SPREAD).then(|| epochs.iter().map(|epoch| epoch - first).collect())
}

fn note(is_shared: bool, unclocked: usize) -> String {
    let axis = if is_shared { "On one clock" } else { "No shared clock: each log starts at zero" };
    match unclocked {
        0 => axis.into(),
        _ => format!("{axis} · {} with no clock left out", words::count(unclocked as u64, "log")),
    }
}
