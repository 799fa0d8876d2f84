//! The command line.

use std::path::PathBuf;
use std::rc::Rc;
use std::{fs, io};

use clap::{Parser, Subcommand};
use whyred_parser::envelope;
use whyred_parser::evidence::rules::Rules;
use whyred_parser::workspace::Options;

/// Says why a build failed and where its time went.
#[derive(Parser)]
#[command(version)]
pub struct Args {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Print the verdict, the causes and the slowest sections
    Report(Report),
    /// Print the text as the viewer shows it, with no colours, prefixes or markers
    Cat(Cat),
    #[cfg(feature = "viewer")]
    #[command(hide = true)]
    Unpack { folder: PathBuf },
}

#[derive(clap::Args)]
pub struct Report {
    /// Print one JSON object on one line for each log
    #[arg(long, conflicts_with = "markdown")]
    pub json: bool,
    /// Print Markdown for a job summary or a PR comment
    #[arg(long)]
    pub markdown: bool,
    /// Compare with a passing run: a log, or an archive or folder that holds the same job
    #[arg(long, value_name = "LOG")]
    pub baseline: Option<PathBuf>,
    #[command(flatten)]
    pub reading: Reading,
    /// Logs, archives or folders; `-` is standard input
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
}

#[derive(clap::Args)]
pub struct Cat {
    #[command(flatten)]
    pub reading: Reading,
    /// A log or an archive; `-` is standard input
    pub file: PathBuf,
}

/// How logs are read.
#[derive(clap::Args)]
pub struct Reading {
    /// Read as this format instead of detecting it
    #[arg(long, value_name = "NAME")]
    pub format: Option<String>,
    /// Add your own failure rules from a TOML file
    #[arg(long, value_name = "FILE")]
    pub rules: Option<PathBuf>,
}

impl Reading {
    pub fn options(&self) -> io::Result<Options> {
        let format = self.format.as_deref().map(envelope::by_name).transpose().map_err(io::Error::other)?;
        let rules = match &self.rules {
            Some(path) => fs::read_to_string(path)
                .map_err(|error| error.to_string())
                .and_then(|toml| Rules::with_file(&toml))
                .map_err(|message| io::Error::other(format!("{}: {message}", path.display())))?,
            None => Rules::default(),
        };
        Ok(Options { format, rules: Rc::new(rules) })
    }
}
