//! The report in words, for a terminal.

use crate::log::Log;

/// Empty until the log has been read through.
pub fn of(log: &Log) -> String {
    let Some(analysis) = log.analysis() else { return String::new() };
    let causes = analysis.diagnosis.causes.iter().map(|cause| format!("  line {}: {}\n", cause.line.0, cause.text));
    format!("{}: {}\n{}", log.path, analysis.diagnosis.verdict.name(), causes.collect::<String>())
}
