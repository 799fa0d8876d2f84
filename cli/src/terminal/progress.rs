//! A progress bar on standard error, when that is a terminal and the work is long.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use whyred_engine::workspace::Progress;

pub const INTERVAL: Duration = Duration::from_millis(100);
/// Quicker work is over before a bar could be read.
const DELAY: Duration = Duration::from_millis(500);

/// Dropping it clears it.
pub struct Bar {
    due: Instant,
    shown: Option<ProgressBar>,
}

impl Bar {
    pub fn start() -> Self {
        Self { due: Instant::now() + DELAY, shown: None }
    }

    /// It asks for the progress only when it is time to draw.
    pub fn show(&mut self, progress: impl FnOnce() -> Progress) {
        if Instant::now() >= self.due {
            let (progress, bar) = (progress(), self.shown.get_or_insert_with(bar));
            bar.set_length(progress.total);
            bar.set_position(progress.done);
            self.due = Instant::now() + INTERVAL;
        }
    }
}

fn bar() -> ProgressBar {
    let style = ProgressStyle::with_template("Reading {wide_bar} {decimal_bytes} of {decimal_total_bytes}");
    let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear)
}
