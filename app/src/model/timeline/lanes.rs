//! Many logs on one axis.

use whyred_parser::log::Log;
use whyred_parser::outline::Outline;
use whyred_parser::units::Micros;
use whyred_parser::words;
use whyred_parser::workspace::{LogId, Workspace};

use super::ruler::clocked;
use super::{Bar, Chart, Frame, Kind, Mode, Range, Target};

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
    order.sort_unstable();
    let end = order.iter().map(|&(start, index)| start + lanes[index].duration).max().unwrap_or(1);
    let whole = Range::new(0.0, end as f64);
    let (reach, shown) = (frame.reach(whole), workspace.reopened_from(shown).unwrap_or(shown));
    let note =
        note(starts.is_some(), workspace.logs().filter(|(_, log)| log.analysis().is_some()).count() - lanes.len());
    let mut chart = Chart { mode: Mode::Logs, whole, measured: whole, note, ..Chart::default() };
    let mut row_ends: Vec<f64> = Vec::new();
    for (start, index) in order {
        let lane = &lanes[index];
        let range = Range::new(start as f64, (start + lane.duration) as f64);
        let free = row_ends.iter().position(|&end| end <= range.from).filter(|_| lanes.len() > ROWS_APART);
        let row = free.unwrap_or(row_ends.len());
        row_ends.resize(row_ends.len().max(row + 1), 0.0);
        row_ends[row] = range.to;
        if lane.id == shown {
            chart.origin = Some(range.from);
        }
        let mut bar = bar(lane, range, whole);
        bar.row = Some(row as u16);
        let steps = lane.outline.sections.iter().filter(|section| section.parent.is_none());
        for at in steps.filter_map(|step| Some(range.from + step.start? as f64)) {
            let is_apart = at - bar.steps.last().unwrap_or(&range.from) >= LEAST_STEP_PX * reach.pixel;
            if is_apart && reach.range.touches(Range::new(at, at)) {
                bar.steps.push(at);
            }
        }
        chart.bars.push(bar);
    }
    chart.rows = row_ends.len() as u16;
    chart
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
