//! Jobs grouped by how they failed. It draws the Files list, a failure report and a site's index alike.

use leptos::prelude::*;
use whyred_engine::workspace::LogId;
use whyred_parser::Verdict;
use whyred_parser::triage::{Group, Job, Table};
use whyred_parser::words;

use super::widgets::{button, icon, link_button, span, status_icon};
use whyred_engine::jobs::{self, Listed};

/// How many groups there are at first, and how many jobs in each.
const PAGE: usize = 25;

type Press = Box<dyn Fn(&Job)>;

#[derive(Clone, Copy)]
struct JobTable {
    current: Signal<Option<LogId>>,
    press: StoredValue<Press, LocalStorage>,
    limit: RwSignal<usize>,
}

/// `press` opens a job's log, and the job whose log is `current` is marked. It fits any width.
pub fn job_table(table: Signal<Table>, current: Signal<Option<LogId>>, press: Press) -> AnyView {
    let this = JobTable { current, press: StoredValue::new_local(press), limit: RwSignal::new(PAGE) };
    let wanted = RwSignal::new(String::new());
    let groups = move || {
        let (table, limit) = (table.read(), this.limit.get());
        let (listed, left) = jobs::listed(&table, &wanted.read(), limit);
        let last = match left {
            0 if listed.is_empty() && !table.groups.is_empty() => Some(wide_row(span("", "No job matches."))),
            _ => this.more(left, "group"),
        };
        let mut groups: Vec<AnyView> = listed.iter().map(|listed| this.group(listed)).collect();
        groups.extend(last.map(|row| body(vec![row])));
        groups
    };
    view! {
        <div class="jobs">
            <input
                type="text"
                aria-label="Find a job"
                placeholder="Find a job by name or cause"
                spellcheck="false"
                hidden=move || table.read().jobs().nth(PAGE).is_none()
                on:input=move |event| wanted.set(event_target_value(&event))
            />
            <table aria-label="Jobs">{groups}</table>
        </div>
    }
    .into_any()
}

impl JobTable {
    fn group(self, Listed { group, jobs, left }: &Listed) -> AnyView {
        let mut rows = vec![heading(group)];
        rows.extend(jobs.iter().map(|&job| self.job(job)));
        rows.extend(self.more(*left, "job"));
        body(rows)
    }

    fn job(self, job: &Job) -> AnyView {
        let (pressed, log) = (job.clone(), job.log);
        let press = move || self.press.with_value(|press| press(&pressed));
        // A failure report's job has two places to go, so each gets its own control.
        let (name, open) = match job.category {
            Some(_) => (span("", job.name.clone()), job.log_url.is_some().then(|| button("Open log", "", press))),
            None => (link_button(job.name.clone(), "", press), None),
        };
        let link = |label: &'static str, url: &Option<String>| {
            url.clone()
                .map(|url| view! { <a href=url target="_blank" rel="noopener noreferrer">{label}</a> }.into_any())
        };
        let figure = if job.is_pending { Some("reading…".into()) } else { job.duration.map(words::duration) };
        let cells = [
            job.category.clone().map(|category| span("tag", category)),
            job.finished_at.as_deref().map(|time| span("", jobs::finish_time(time))),
            link("Job page", &job.url),
            link("Raw log", &job.log_url).or(figure.map(|figure| span("", figure))),
            open,
        ];
        view! {
            <tr class="job" aria-current=move || (log.is_some() && self.current.get() == log).then_some("true")>
                <th scope="row">{name}</th>
                {cells.into_iter().map(|cell| view! { <td>{cell}</td> }).collect_view()}
            </tr>
        }
        .into_any()
    }

    fn more(self, left: usize, noun: &str) -> Option<AnyView> {
        let label = format!("Show more: {} left", words::count(left as u64, noun));
        (left > 0).then(|| wide_row(link_button(label, "", move || *self.limit.write() *= 2)))
    }
}

fn heading(group: &Group) -> AnyView {
    let icon = match group.verdict {
        Verdict::Failed | Verdict::Passed => status_icon(group.verdict),
        _ => icon("harmless", "?", "no verdict"),
    };
    let title = match &group.failure {
        Some(failure) => span("failure", failure.clone()),
        None => span("outcome", jobs::outcome(group)),
    };
    view! {
        <tr class="job-group">
            <th scope="rowgroup" colspan="6" title=group.failure.clone()>{vec![icon, title, span("about", jobs::about(group))]}</th>
        </tr>
    }
    .into_any()
}

fn wide_row(contents: AnyView) -> AnyView {
    view! { <tr class="job-note"><td colspan="6">{contents}</td></tr> }.into_any()
}

fn body(rows: Vec<AnyView>) -> AnyView {
    view! { <tbody>{rows}</tbody> }.into_any()
}
