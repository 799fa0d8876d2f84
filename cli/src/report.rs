//! `whyred report`

use std::io::{self, BufWriter, Write};

use serde::Serialize;
use whyred_parser::report::{self, markdown};
use whyred_parser::workspace::Entry;

use crate::{args, complain, files};

#[derive(Serialize)]
struct Unreadable<'a> {
    version: u32,
    path: &'a str,
    error: &'a str,
}

pub fn run(args: &args::Report) -> io::Result<bool> {
    let options = args.reading.options()?;
    let mut out = BufWriter::new(io::stdout().lock());
    let mut is_all_read = true;
    let mut separator = "";
    for path in files::expand(&args.files)? {
        for entry in files::analyse(&path, &options).entries() {
            match entry {
                Entry::Log(log) if args.json => json_line(&mut out, &report::of(log))?,
                Entry::Log(log) => {
                    let words = if args.markdown {
                        markdown::of(log, markdown::Options::default())
                    } else {
                        report::text::of(log)
                    };
                    write!(out, "{}{words}", std::mem::replace(&mut separator, "\n"))?;
                }
                Entry::Skipped { path, message } => complain(&format!("{path}: Skipped. {message}")),
                Entry::Unreadable { path, message } => {
                    is_all_read = false;
                    if args.json {
                        json_line(&mut out, &Unreadable { version: report::VERSION, path, error: message })?;
                    }
                    complain(&format!("{path}: {message}"));
                }
            }
        }
        out.flush()?;
    }
    Ok(is_all_read)
}

fn json_line(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    writeln!(out)
}
