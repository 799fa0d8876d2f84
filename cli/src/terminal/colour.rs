//! Colour for the terminal report. It is laid over the finished text, so no colour can come from a log.

use anstyle::{AnsiColor, Style};
use whyred_parser::Verdict;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const RED: Style = AnsiColor::Red.on_default().bold();
const GREEN: Style = AnsiColor::Green.on_default().bold();
const YELLOW: Style = AnsiColor::Yellow.on_default().bold();

pub fn is_wanted(is_terminal: bool) -> bool {
    let is_able = is_terminal && anstyle_query::windows::enable_ansi_colors().unwrap_or(true);
    let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    !anstyle_query::no_color() && (anstyle_query::clicolor_force() || is_able && !is_dumb)
}

/// The report starts with its log's name and its verdict. After those, only headings start in the first column.
pub fn report(text: &str, verdict: Verdict) -> String {
    let mut previous = "";
    let paint = |(index, line)| {
        let style = style(index, line, std::mem::replace(&mut previous, line), verdict);
        format!("{style}{line}{style:#}\n")
    };
    text.lines().enumerate().map(paint).collect()
}

fn style(index: usize, line: &str, previous: &str, verdict: Verdict) -> Style {
    match (index, verdict) {
        (0, _) => DIM,
        (1, Verdict::Failed) => RED,
        (1, Verdict::Passed) => GREEN,
        (1, _) => YELLOW,
        _ if line.is_empty() => Style::new(),
        _ if !line.starts_with(' ') => BOLD,
        _ if previous.starts_with("Cause") || line.starts_with("  > ") => AnsiColor::Red.on_default(),
        _ => Style::new(),
    }
}
