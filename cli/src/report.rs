//! `whyred report`

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;
use whyred_engine::workspace::{Entry, InputId, LogId, Options, Workspace};
use whyred_parser::baseline;
use whyred_parser::compare::{self, HeadStart};
use whyred_parser::log::Log;
use whyred_parser::outline::Conclusion;
use whyred_parser::report::{self, markdown};

use crate::inputs::Inputs;
use crate::print::{Warnings, inert, json_line};
use crate::terminal::colour;
use crate::{args, complain, files};

#[derive(Serialize)]
struct Unreadable<'a> {
    version: u32,
    path: &'a str,
    error: &'a str,
}

pub fn run(args: &args::Report) -> io::Result<bool> {
    Inputs::refuse_stdout(args.files.iter().chain(&args.baseline).chain(&args.reading.rules))?;
    let (options, mut warnings) = (args.reading.options()?, Warnings::default());
    let passing = args.baseline.as_deref().map(|path| read_baselines(path, &args.files, &options)).transpose()?;
    let baselines: Vec<&Log> = passing.iter().flatten().flat_map(Workspace::logs).map(|(_, log)| log).collect();
    let mut out = BufWriter::new(io::stdout().lock());
    let mut is_all_read = true;
    let mut separator = "";
    for path in &args.files {
        let head_start = if let [only] = baselines[..] { baseline::head_start_against(only) } else { None };
        let mut workspace = files::analyse(path, &options, head_start);
        args.exit_code.inspect(|&code| workspace.conclude(InputId(0), Conclusion::of_exit(code)));
        is_all_read &= compare_all(&mut workspace, &baselines);
        for entry in workspace.entries() {
            match entry {
                Entry::Log(log) if args.json => json_line(&mut out, &report::of(log))?,
                Entry::Log(log) => {
                    write!(out, "{}{}", std::mem::replace(&mut separator, "\n"), in_words(log, args.markdown))?;
                }
                Entry::Skipped { path, message } => warnings.add(path, &format!("Skipped. {message}")),
                Entry::Unreadable { path, message } => {
                    is_all_read = false;
                    if args.json {
                        json_line(&mut out, &Unreadable { version: report::VERSION, path, error: message })?;
                    }
                    warnings.add(path, message);
                }
            }
        }
        out.flush()?;
    }
    Ok(is_all_read)
}

fn in_words(log: &Log, is_markdown: bool) -> String {
    let (report, comparison) = if is_markdown {
        (markdown::of(log, markdown::Options::default()), log.comparison().map(compare::words::markdown))
    } else {
        (report::text::of(log), log.comparison().map(compare::words::text))
    };
    let text = inert(&(report + &comparison.unwrap_or_default()));
    match log.analysis().filter(|_| !is_markdown && colour::is_wanted(io::stdout().is_terminal())) {
        Some(analysis) => colour::report(&text, analysis.diagnosis.verdict),
        None => text,
    }
}

/// They hold at least one log.
fn read_baselines(path: &Path, files: &[PathBuf], options: &Options) -> io::Result<Vec<Workspace>> {
    if path == Path::new("-") && files.iter().any(|file| file == path) {
        return Err(io::Error::other("Standard input can be the log or the baseline, but not both."));
    }
    let paths = files::expand(&[path.to_owned()])?;
    let read = |path: &PathBuf| files::analyse(path, options, (paths.len() == 1).then(HeadStart::for_baseline));
    let workspaces: Vec<Workspace> = paths.iter().map(read).collect();
    for entry in workspaces.iter().flat_map(Workspace::entries) {
        if let Entry::Unreadable { path, message } = entry {
            complain(&format!("{path}: {message}"));
        }
    }
    if workspaces.iter().all(|workspace| workspace.logs().next().is_none()) {
        let advice = "The baseline holds no log. Give --baseline the log of a passing run.";
        return Err(io::Error::other(format!("{}: {advice}", path.display())));
    }
    Ok(workspaces)
}

/// Returns whether every log could be compared.
fn compare_all(workspace: &mut Workspace, baselines: &[&Log]) -> bool {
    let mut is_all_compared = true;
    for id in workspace.logs().map(|(id, _)| id).collect::<Vec<LogId>>() {
        if let Some(log) = workspace.log_mut(id)
            && let Some(best) = baseline::best_baseline(log, baselines)
            && let Err(error) = baseline::run(log, baselines[best])
        {
            is_all_compared = false;
            complain(&format!("{}: It could not be compared with {}: {error}", log.path, baselines[best].path));
        }
    }
    is_all_compared
}
