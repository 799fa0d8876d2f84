//! `whyred cat`

use std::io::{self, BufWriter, Write};
use std::ops::ControlFlow;

use whyred_parser::log::Log;
use whyred_parser::units::LineRange;
use whyred_parser::words::count;

use crate::inputs::Inputs;
use crate::print::Warnings;
use crate::{args, files};

pub fn run(args: &args::Cat) -> io::Result<bool> {
    Inputs::refuse_stdout([&args.file].into_iter().chain(&args.reading.rules))?;
    let workspace = files::analyse(&args.file, &args.reading.options()?, None);
    let (mut warnings, mut out) = (Warnings::default(), BufWriter::new(io::stdout().lock()));
    for (_, log) in workspace.logs() {
        print(log, args.lines.unwrap_or(LineRange::ALL), &mut out)?;
        if args.lines.is_some_and(|lines| lines.first.0 > log.text.line_count()) {
            warnings.add(&log.path, &format!("It has only {}.", count(log.text.line_count(), "line")));
        }
    }
    out.flush()?;
    Ok(warnings.add_faults(workspace.entries()))
}

/// One line out for each line in, so that line numbers agree with the report.
fn print(log: &Log, lines: LineRange, out: &mut impl Write) -> io::Result<()> {
    let mut written = Ok(());
    log.text.read(lines, |line| {
        written = write!(out, "{}{}", line.text, if line.is_last_part { "\n" } else { "" });
        if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    written
}
