//! The report as Markdown, for a job summary, a PR comment or "Copy cause".

use crate::log::Log;

#[derive(Debug, Clone, Copy, Default)]
pub struct Options<'a> {
    /// Which cause to lead with.
    pub cause: usize,
    /// The address of the log in the viewer, without a fragment.
    pub link: Option<&'a str>,
}

/// Empty until the log has been read through.
pub fn of(log: &Log, _options: Options) -> String {
    super::text::of(log).lines().map(|line| format!("    {line}\n")).collect()
}
