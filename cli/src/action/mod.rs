//! `whyred github-action`: the steps of `action.yml`. They read the runner's variables, and never fail the job.

mod runner;
mod site;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use whyred_connect::github::Commented;
use whyred_connect::{FaultKind, Job, finish};
use whyred_engine::export::page::Manifest;
use whyred_engine::export::{self, Export};
use whyred_engine::workspace::{InputId, Workspace};
use whyred_parser::log::Log;
use whyred_parser::report::annotations::Annotations;
use whyred_parser::report::markdown::address;
use whyred_parser::report::summary::Summary;
use whyred_parser::service::State;

use crate::history::Earlier;
use crate::print::{Warnings, inert, say};
use crate::remote::{Remote, Wanted};
use crate::viewer::{SCRIPT, about};
use crate::{args, draft, files, html, report};
use runner::{Event, input, is_on, variable};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Step {
    /// Write the job summary, the annotations and the page
    Report,
    /// Link the uploaded page, and comment on the pull request
    Publish,
}

pub fn run(step: Step) -> io::Result<bool> {
    let done = Event::read().and_then(|event| match step {
        Step::Report => write_report(&event),
        Step::Publish => publish(&event),
    });
    if let Err(error) = done {
        runner::tell("warning", &error.to_string());
    }
    Ok(true)
}

fn write_report(event: &Event) -> io::Result<()> {
    let reading = args::Reading { format: None, rules: input("RULES").map(PathBuf::from) };
    let (options, mut remote) = (reading.options()?, Remote::find(&event.run_address()?)?);
    if variable("GITHUB_RUN_ID").ok() == Some(remote.runs[0].id.to_string()) {
        drop_own_job(remote.jobs()?);
    }
    let unread = |fault| io::Error::other(format!("The run's logs could not be read. {fault}"));
    let (scratch, mut download) =
        (tempfile::tempdir_in(variable("RUNNER_TEMP")?)?.keep(), remote.download().map_err(unread)?);
    let site = input("SITE").and_then(|branch| {
        let added = add_to_site(&branch, &remote.file_name(), &mut download, &scratch);
        added.inspect_err(|error| runner::tell("warning", &format!("The run was not added to the site. {error}"))).ok()
    });
    let mut workspace = files::analyse_download(&remote.label, Ok(download), &options);
    Warnings::default().add_faults(workspace.entries());
    let is_compared = input("BASELINE").is_none_or(|choice| !["none", "false"].contains(&choice.as_str()));
    let baseline = is_compared.then(|| remote.baseline(Wanted::Failed)).flatten();
    let baseline = baseline.and_then(|baseline| report::read_remote_baseline(baseline, &options));
    report::compare_all(&mut workspace, &baseline.iter().flat_map(report::usable_baselines).collect::<Vec<&Log>>());

    if let Some(place) = site.or(is_on("HISTORY", false).then(|| remote.label.clone().into())) {
        match Earlier::read(&place, &reading) {
            Ok(earlier) => earlier.tell(&mut workspace, Path::new(&remote.file_name())),
            Err(error) => runner::tell("warning", &format!("The earlier runs could not be read. {error}")),
        }
    }

    let (mut summary, mut annotations) = (Summary::masked(), Annotations::default());
    for (_, log) in workspace.logs() {
        summary.add(log);
        annotations.add(log, variable("GITHUB_WORKSPACE").ok().as_deref());
    }
    let markdown = summary.markdown();
    runner::add_to_summary(&markdown)?;
    write!(io::stdout(), "{}", inert(&markdown))?;
    if is_on("ANNOTATIONS", true) {
        write!(io::stdout(), "{}", annotations.commands())?;
    }
    let summary_path = scratch.join("summary.md");
    fs::write(&summary_path, &markdown)?;
    runner::set_output("verdict", summary.verdict().name())?;
    runner::set_output("headline", &summary.headline())?;
    runner::set_output("summary", &summary_path.to_string_lossy())?;
    if is_on("PAGE", true) && !SCRIPT.is_empty() {
        let page = scratch.join(format!("whyred-{}-{}.html", remote.runs[0].id, remote.runs[0].attempt));
        write_page(&page, reading.manifest()?, &workspace, baseline.as_ref()).map_err(about(&page))?;
        runner::set_output("page", &page.to_string_lossy())?;
    }
    Ok(())
}

fn add_to_site(branch: &str, name: &str, download: &mut File, scratch: &Path) -> io::Result<PathBuf> {
    let new = tempfile::tempdir_in(scratch)?;
    io::copy(download, &mut File::create(new.path().join(name))?)?;
    let site = site::add(branch, new.path(), scratch)?;
    runner::set_output("site", &site.to_string_lossy()).map(|()| site)
}

/// The job that reports is still running, and is no part of the answer.
fn drop_own_job(jobs: &mut Vec<Job>) {
    let running: Vec<usize> = (0..jobs.len()).filter(|&at| jobs[at].facts.state == State::Running).collect();
    let (runner, id) = (variable("RUNNER_NAME").ok(), variable("GITHUB_JOB").ok());
    let on_this_runner = running.iter().find(|&&at| runner.is_some() && jobs[at].runner == runner);
    let of_this_name = running.iter().find(|&&at| Some(&jobs[at].facts.name) == id.as_ref());
    if let Some(&own) = on_this_runner.or(of_this_name).or(running.first().filter(|_| running.len() == 1)) {
        jobs.remove(own);
    }
}

fn write_page(path: &Path, mut manifest: Manifest, run: &Workspace, baseline: Option<&Workspace>) -> io::Result<()> {
    let mut export = Export::new(true);
    run.logs().for_each(|(_, log)| export.put_forward(log));
    manifest.inputs.extend(export.add(run, InputId(0)));
    manifest.baseline = baseline.and_then(|baseline| export.add(baseline, InputId(0)));
    export::shorten(&mut manifest.inputs);
    export::shorten(manifest.baseline.as_mut_slice());
    draft::replace(path, |out| html::write_page(out, &manifest, &mut export))
}

fn publish(event: &Event) -> io::Result<()> {
    let page =
        variable("WHYRED_PAGE_URL").ok().and_then(|url| address(&url)).map(|url| format!("[Open the logs]({url})"));
    if let Some(page) = &page {
        runner::add_to_summary(&format!("{page}\n"))?;
    }
    if !is_on("COMMENT", false) {
        return Ok(());
    }
    let remote = Remote::find(&event.run_address()?)?;
    let run = &remote.runs[0];
    let commit = run
        .commit
        .as_deref()
        .and_then(|commit| commit.get(..7))
        .filter(|it| it.bytes().all(|byte| byte.is_ascii_hexdigit()));
    let name = whyred_parser::report::markdown::code(&run.name);
    let of_run = address(&run.url).map(|url| format!("[Run {} of {name}]({url})", run.number));
    let footer: Vec<String> =
        [of_run, commit.map(|commit| format!("commit {commit}")), page].into_iter().flatten().collect();
    let markdown = format!("{}\n{}\n", fs::read_to_string(variable("WHYRED_SUMMARY")?)?, footer.join(" · "));
    let is_news = variable("WHYRED_VERDICT")? == "failed";
    match finish(remote.client.comment(run, event.pull_request(), &markdown, is_news)) {
        Ok(Commented::Created) => say("Commented on the pull request."),
        Ok(Commented::Updated) => say("Updated the comment on the pull request."),
        Ok(Commented::Unneeded) => say("Nothing failed, so there is no comment."),
        Ok(Commented::Outdated) => {
            say("The run is not of the newest commit of an open pull request, so there is no comment.")
        }
        Err(fault) if matches!(fault.kind, FaultKind::Denied | FaultKind::NotFound) => runner::tell(
            "notice",
            "The token may not comment. It needs `pull-requests: write`, which a fork's pull request has only under `workflow_run`.",
        ),
        Err(fault) => return Err(io::Error::other(format!("The comment could not be written. {fault}"))),
    }
    Ok(())
}
