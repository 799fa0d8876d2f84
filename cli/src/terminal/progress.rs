//! A progress bar on standard error, when that is a terminal and the work is long.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use whyred_engine::workspace::{Activity, Workspace};

const STEP_BYTES: u64 = 8 << 20;
/// Quicker work is over before a bar could be read.
const DELAY: Duration = Duration::from_millis(500);

/// As [`Workspace::run`].
pub fn run(workspace: &mut Workspace) {
    let (start, mut shown) = (Instant::now(), None);
    while workspace.step(STEP_BYTES) == Activity::Working {
        if start.elapsed() >= DELAY {
            let (progress, bar) = (workspace.progress(), shown.get_or_insert_with(bar));
            bar.set_length(progress.total);
            bar.set_position(progress.done);
        }
    }
}

fn bar() -> ProgressBar {
    let style = ProgressStyle::with_template("Reading {wide_bar} {decimal_bytes} of {decimal_total_bytes}");
    let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear)
}
