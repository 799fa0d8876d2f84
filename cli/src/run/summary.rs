//! What `whyred run` says once the command has ended: the cause in a few lines, and how to open the log.

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use anstyle::Style;
use whyred_engine::workspace::Options;
use whyred_parser::envelope::recorded::Exit;
use whyred_parser::log::Log;
use whyred_parser::outline::Ending;
use whyred_parser::words::{clip, duration};

use crate::terminal::colour::{self, BOLD, DIM, RED};
use crate::{files, print};

const TEXT_BYTES: usize = 300;

pub fn of_failure(path: &Path, options: &Options, exit: Exit) {
    let workspace = files::analyse(path, options, None);
    let how = match exit {
        Exit::Code(code) => format!("Failed with exit code {code}"),
        Exit::Signal(_, name) => format!("Stopped by {name}"),
    };
    let log = workspace.logs().next().map(|(_, log)| log);
    let time = log.and_then(|log| log.analysis()?.outline.duration).map(|time| format!(" after {}", duration(time)));
    let mut lines = vec![(RED, format!("whyred: {how}{}.", time.unwrap_or_default()))];
    lines.extend(log.and_then(cause).into_iter().flatten());
    lines.push((DIM, format!("  To open the log: {}", opening(path))));
    // The command may have left the cursor in the middle of a line.
    say(std::iter::once((DIM, String::new())).chain(lines));
}

pub fn of_pass(path: &Path) {
    say([(DIM, format!("whyred: Passed. To open the log: {}", opening(path)))].into_iter());
}

/// Whoever pressed Ctrl+C knows the cause.
fn cause(log: &Log) -> Option<Vec<(Style, String)>> {
    let diagnosis = &log.analysis()?.diagnosis;
    let cause = diagnosis.causes.first().filter(|_| diagnosis.ending != Some(Ending::Cancelled))?;
    let label = if cause.is_guess { "Cause (a guess)" } else { "Cause" };
    let location = cause.location.as_ref().map(|location| format!(", at {location}")).unwrap_or_default();
    let mut lines = vec![
        (BOLD, format!("  {label}: {}", clip(&cause.text, TEXT_BYTES))),
        (DIM, format!("  Line {} of the log{location}", cause.line.0)),
    ];
    lines.extend(cause.reproduce.iter().map(|command| (DIM, format!("  To reproduce: {}", clip(command, TEXT_BYTES)))));
    Some(lines)
}

fn opening(path: &Path) -> String {
    format!("whyred {}", super::quoted(&path.to_string_lossy()))
}

fn say(lines: impl Iterator<Item = (Style, String)>) {
    let is_coloured = colour::is_wanted(io::stderr().is_terminal());
    for (style, line) in lines {
        let style = if is_coloured { style } else { Style::new() };
        _ = writeln!(io::stderr(), "{style}{}{style:#}", print::inert(&line.replace(char::is_control, "\u{fffd}")));
    }
}
