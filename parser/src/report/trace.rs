//! Jobs, sections and tasks as Chrome's trace events, which Perfetto and speedscope open.

use serde::Serialize;
use serde_json::{Value, json};

use super::job;
use crate::log::Log;
use crate::units::Micros;
use crate::verdict::Verdict;
use crate::work::LogId;

/// Each job is a process.
#[derive(Default)]
pub struct Trace {
    jobs: Vec<Process>,
}

struct Process {
    name: String,
    /// Since 1970. A job without one starts with the earliest.
    epoch: Option<Micros>,
    sections: Vec<Slice>,
    tasks: Vec<Slice>,
}

struct Slice {
    name: String,
    category: &'static str,
    start: Micros,
    end: Micros,
    status: Verdict,
    line: u64,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Json {
    trace_events: Vec<Value>,
}

impl Trace {
    /// Names are masked, since a trace is made to be opened elsewhere.
    pub fn add(&mut self, log: &Log) {
        let Some(analysis) = log.analysis() else { return };
        let (outline, mask, job) = (&analysis.outline, log.mask(), job::of(log, LogId(0)));
        let slice = |name: &str, category, start: Micros, duration: Micros, status, line| Slice {
            name: mask.text(name).into_owned(),
            category,
            start,
            end: start.saturating_add(duration),
            status,
            line,
        };
        let whole = job.duration.map(|duration| slice(&job.name, "job", 0, duration, job.verdict, 1));
        let sections = outline.sections.iter().filter_map(|section| {
            let timed = section.timed?;
            Some(slice(&section.title, "section", timed.start, timed.duration(), section.status, section.lines.first.0))
        });
        let tasks = outline.tasks.iter().filter_map(|(_, task)| {
            Some(slice(&task.name, "task", task.start?, task.duration?, task.outcome.verdict(), task.lines.first.0))
        });
        self.jobs.push(Process {
            name: mask.text(&job.name).into_owned(),
            epoch: job.ended.zip(job.duration).map(|(ended, duration)| ended - duration),
            sections: whole.into_iter().chain(sections).collect(),
            tasks: tasks.collect(),
        });
    }

    pub fn finish(self) -> Json {
        let (first, mut events) = (self.jobs.iter().filter_map(|job| job.epoch).min(), Vec::new());
        for (process, job) in (1..).zip(self.jobs) {
            let label = |kind, thread: usize, name: &str| json!({"name": kind, "ph": "M", "pid": process, "tid": thread, "args": {"name": name}});
            let offset = job.epoch.zip(first).map_or(0, |(epoch, first)| epoch.saturating_sub(first));
            events.push(label("process_name", 1, &job.name));
            let mut thread = 0;
            for (title, slices, may_nest) in [("sections", job.sections, true), ("tasks", job.tasks, false)] {
                for lane in lanes(slices, may_nest) {
                    thread += 1;
                    events.push(label("thread_name", thread, title));
                    events.extend(lane.into_iter().map(|Slice { name, category, start, end, status, line }| {
                        json!({"name": name, "cat": category, "ph": "X", "ts": offset.saturating_add(start), "dur": end - start,
                               "pid": process, "tid": thread, "args": {"status": status, "line": line}})
                    }));
                }
            }
        }
        Json { trace_events: events }
    }
}

/// The slices of one thread must nest, so work that overlaps gets another.
fn lanes(mut slices: Vec<Slice>, may_nest: bool) -> Vec<Vec<Slice>> {
    slices.sort_by_key(|slice| (slice.start, std::cmp::Reverse(slice.end)));
    // Each lane with the ends of its slices that are still open.
    let mut lanes: Vec<(Vec<Slice>, Vec<Micros>)> = Vec::new();
    for slice in slices {
        let fits = |(_, open): &mut (Vec<Slice>, Vec<Micros>)| {
            while open.pop_if(|end| *end <= slice.start).is_some() {}
            open.last().is_none_or(|&end| may_nest && slice.end <= end)
        };
        let place = lanes.iter_mut().position(fits).unwrap_or(lanes.len());
        lanes.resize_with(lanes.len().max(place + 1), Default::default);
        lanes[place].1.push(slice.end);
        lanes[place].0.push(slice);
    }
    lanes.into_iter().map(|(slices, _)| slices).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]

        #[test]
        fn the_slices_of_a_lane_nest(spans in prop::collection::vec((0..30_i64, 0..15_i64), 0..20)) {
            let slice = |&(start, length): &(i64, i64)| {
                Slice { name: String::new(), category: "", start, end: start + length, status: Verdict::Unknown, line: 1 }
            };
            let lanes = lanes(spans.iter().map(slice).collect(), true);
            prop_assert_eq!(lanes.iter().map(Vec::len).sum::<usize>(), spans.len());
            for lane in &lanes {
                for (at, one) in lane.iter().enumerate() {
                    prop_assert!(lane[at + 1..].iter().all(|later| later.start >= one.end || later.end <= one.end));
                }
            }
        }
    }
}
