//! What the command adds when a person is looking: colour, a progress bar and completions.

pub mod colour;
pub mod progress;

use std::io::{self, Write};

use clap::CommandFactory;

use crate::args::Args;

pub fn completions(shell: clap_complete::Shell) -> io::Result<bool> {
    // The generator panics when it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Args::command(), "whyred", &mut script);
    io::stdout().write_all(&script).map(|()| true)
}
