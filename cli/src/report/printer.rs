//! The forms of a report: one for each log, printed as it is read, or one for all, printed at the end.

use std::io::{self, IsTerminal, Write};
use std::{env, mem};

use serde::Serialize;
use whyred_engine::workspace::{Entry, NoLog};
use whyred_parser::compare;
use whyred_parser::log::Log;
use whyred_parser::report::annotations::Annotations;
use whyred_parser::report::summary::Summary;
use whyred_parser::report::trace::Trace;
use whyred_parser::report::{self, markdown};
use whyred_parser::secrets::Mask;
use whyred_parser::service::Facts;
use whyred_parser::verdict::Verdict;

use crate::args;
use crate::print::{inert, json_line};
use crate::remote::Wanted;
use crate::terminal::colour;

pub struct Printer<'a> {
    args: &'a args::Report,
    form: Form,
    /// It also gives the verdict for `--check`.
    summary: Summary,
    logs: usize,
}

enum Form {
    Each,
    Summary,
    /// The first log's own report, which gives way to the summary if a second log comes.
    Either(String),
    Annotations(Annotations),
    Trace(Trace),
}

#[derive(Serialize)]
struct Unreadable<'a> {
    version: u32,
    path: &'a str,
    error: &'a str,
}

impl<'a> Printer<'a> {
    pub fn new(args: &'a args::Report) -> Self {
        let form = match () {
            () if args.annotations => Form::Annotations(Annotations::default()),
            () if args.trace => Form::Trace(Trace::default()),
            () if args.summary => Form::Summary,
            () if args.each || args.json => Form::Each,
            () => Form::Either(String::new()),
        };
        Self { args, form, summary: if args.markdown { Summary::masked() } else { Summary::default() }, logs: 0 }
    }

    /// Which jobs need a baseline.
    pub fn wanted(&self) -> Wanted {
        if matches!(self.form, Form::Each) { Wanted::All } else { Wanted::Failed }
    }

    pub fn add(&mut self, entries: &[Entry], baselines: &[&Log]) -> io::Result<()> {
        for entry in entries {
            match entry {
                Entry::Log(log) => self.add_log(log, baselines)?,
                Entry::NoLog(NoLog::Unreadable { path, message }) => {
                    self.summary.add_unreadable(path, message);
                    if self.args.json && matches!(self.form, Form::Each) {
                        self.print_json(&Unreadable { version: report::VERSION, path, error: message })?;
                    }
                }
                Entry::NoLog(NoLog::Skipped { .. }) => {}
            }
        }
        Ok(())
    }

    fn add_log(&mut self, log: &Log, baselines: &[&Log]) -> io::Result<()> {
        let is_first = self.logs == 0;
        self.logs += 1;
        if self.args.check || matches!(self.form, Form::Summary | Form::Either(_)) {
            self.summary.add(log);
        }
        let lost = log.facts().filter(|facts| facts.stand_in().is_some()).and_then(Facts::fault);
        match (&mut self.form, lost) {
            (Form::Each, Some(error)) if self.args.json => {
                return self.print_json(&Unreadable { version: report::VERSION, path: &log.path, error });
            }
            (Form::Each, _) if self.args.json => return self.print_json(&report::of(log)),
            (Form::Each, _) => {
                return self.print(&format!(
                    "{}{}",
                    if is_first { "" } else { "\n" },
                    in_words(log, baselines, self.args.markdown)
                ));
            }
            (Form::Either(text), _) if is_first => *text = in_words(log, baselines, self.args.markdown),
            (Form::Either(_) | Form::Summary, _) => self.form = Form::Summary,
            (Form::Annotations(annotations), _) => annotations.add(log, checkout().as_deref()),
            (Form::Trace(trace), _) => trace.add(log),
        }
        Ok(())
    }

    /// Returns whether the build failed.
    pub fn finish(mut self) -> io::Result<bool> {
        let verdict = self.summary.verdict();
        match mem::replace(&mut self.form, Form::Each) {
            Form::Each => {}
            Form::Summary if self.args.json => self.print_json(&self.summary.json())?,
            _ if self.logs == 0 => {}
            Form::Summary if self.args.markdown => self.print(&inert(&self.summary.markdown()))?,
            Form::Summary => self.print(&inert(&self.summary.text()))?,
            Form::Either(text) => self.print(&text)?,
            Form::Annotations(annotations) => self.print(&annotations.commands())?,
            Form::Trace(trace) => self.print_json(&trace.finish())?,
        }
        Ok(verdict == Verdict::Failed)
    }

    fn print(&self, text: &str) -> io::Result<()> {
        self.unless_closed(io::stdout().write_all(text.as_bytes()))
    }

    fn print_json(&self, value: &impl Serialize) -> io::Result<()> {
        self.unless_closed(json_line(&mut io::stdout(), value))
    }

    /// `--check | head` must still give the verdict.
    fn unless_closed(&self, written: io::Result<()>) -> io::Result<()> {
        written.or_else(
            |error| if self.args.check && error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) },
        )
    }
}

/// Where a log that was written on this computer has its repository.
fn checkout() -> Option<String> {
    env::var("GITHUB_WORKSPACE").ok().or_else(|| Some(env::current_dir().ok()?.to_string_lossy().into_owned()))
}

fn in_words(log: &Log, baselines: &[&Log], is_markdown: bool) -> String {
    let (report, comparison) = if is_markdown {
        // A section that only the baseline has is named in the baseline's words.
        let is_used = |baseline: &&&Log| log.comparison().is_some_and(|it| it.baseline == baseline.path);
        let mask: Mask = baselines.iter().filter(is_used).chain([&log]).map(|log| log.mask()).collect();
        let report = markdown::of(log, markdown::Options::default());
        (report, log.comparison().map(|it| compare::words::markdown(it, &|text| markdown::code(&mask.text(text)))))
    } else {
        (report::text::of(log), log.comparison().map(compare::words::text))
    };
    let text = inert(&(report + &comparison.unwrap_or_default()));
    match log.analysis().filter(|_| !is_markdown && colour::is_wanted(io::stdout().is_terminal())) {
        Some(analysis) => colour::report(&text, analysis.diagnosis.verdict),
        None => text,
    }
}
