//! `whyred cat`

use std::io::{self, BufWriter, Write};
use std::ops::ControlFlow;

use whyred_engine::workspace::Entry;
use whyred_parser::log::Log;
use whyred_parser::units::LineRange;

use crate::{args, complain, files};

pub fn run(args: &args::Cat) -> io::Result<bool> {
    let workspace = files::analyse(&args.file, &args.reading.options()?, None);
    let mut out = BufWriter::new(io::stdout().lock());
    let mut is_all_read = true;
    for entry in workspace.entries() {
        match entry {
            Entry::Log(log) => {
                print(log, &mut out)?;
                log.intake_notices().iter().for_each(|notice| complain(&format!("{}: {notice}", log.path)));
            }
            Entry::Skipped { path, message } => complain(&format!("{path}: Skipped. {message}")),
            Entry::Unreadable { path, message } => {
                is_all_read = false;
                complain(&format!("{path}: {message}"));
            }
        }
    }
    out.flush()?;
    Ok(is_all_read)
}

/// One line out for each line in, so that line numbers agree with the report.
fn print(log: &Log, out: &mut impl Write) -> io::Result<()> {
    let mut written = Ok(());
    log.text.read(LineRange::ALL, |line| {
        written = write!(out, "{}{}", line.text, if line.is_last_part { "\n" } else { "" });
        if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    written
}
