//! The commands' arguments, and those that they share.

use std::path::PathBuf;
use std::sync::Arc;
use std::{fs, io};

use whyred_engine::export::page::Manifest;
use whyred_engine::workspace::Options;
use whyred_parser::envelope;
use whyred_parser::evidence::rules::{self, Rules};
use whyred_parser::units::{LineNo, LineRange};

#[derive(clap::Args)]
pub struct Serve {
    /// Only print the address, and open no browser
    #[arg(long)]
    pub no_open: bool,
    /// Listen on this port; 0 picks a free one
    #[arg(long, default_value_t = 0)]
    pub port: u16,
    /// Keep reading the files while they are being written
    #[arg(long, requires = "files")]
    pub follow: bool,
    /// For `run --open`: the followed log ends when standard input does
    #[arg(long, hide = true, requires = "follow")]
    pub until_input_ends: bool,
    /// How the command ended, which decides the verdict
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub exit_code: Option<i64>,
    /// Compare with a passing run: a log, an archive, a folder or an address. `auto` finds it, for an address
    #[arg(long, value_name = "LOG")]
    pub baseline: Option<PathBuf>,
    /// Say of each failure whether it is new, from earlier runs: a folder of them, a site, or a workflow's address
    #[arg(long, value_name = "DIR|ADDRESS", requires = "files")]
    pub history: Option<PathBuf>,
    #[command(flatten)]
    pub reading: Reading,
    /// Logs, archives, folders or addresses to open in the browser; `-` is standard input
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
}

#[derive(clap::Args)]
pub struct Report {
    /// Print one JSON object on one line for each log
    #[arg(long, conflicts_with = "markdown")]
    pub json: bool,
    /// Print Markdown for a job summary or a PR comment
    #[arg(long)]
    pub markdown: bool,
    /// Give one answer for all the logs, as text and Markdown do by default for several
    #[arg(long)]
    pub summary: bool,
    /// Give each log its own report
    #[arg(long, conflicts_with = "summary")]
    pub each: bool,
    /// Exit with 1 if the build failed
    #[arg(long)]
    pub check: bool,
    /// Print each distinct cause as a GitHub `::error` command
    #[arg(long, conflicts_with_all = ["json", "markdown", "each", "trace"])]
    pub annotations: bool,
    /// Print the jobs, sections and tasks as Chrome trace events, for Perfetto
    #[arg(long, conflicts_with_all = ["markdown", "each", "summary"])]
    pub trace: bool,
    /// How the command ended, which decides the verdict
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub exit_code: Option<i64>,
    /// Compare with a passing run: a log, an archive, a folder or an address. `auto` finds it, for an address
    #[arg(long, value_name = "LOG")]
    pub baseline: Option<PathBuf>,
    /// Say of each failure whether it is new, from earlier runs: a folder of them, a site, or a workflow's address
    #[arg(long, value_name = "DIR|ADDRESS")]
    pub history: Option<PathBuf>,
    #[command(flatten)]
    pub reading: Reading,
    /// Logs, archives, folders or addresses; `-` is standard input. With none, the latest run of this git branch
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
}

#[derive(clap::Args)]
pub struct Cat {
    /// Print only these lines of each log; `A` is one line, and `A-` runs to the end
    #[arg(long, value_name = "A-B", value_parser = read_lines)]
    pub lines: Option<LineRange>,
    #[command(flatten)]
    pub reading: Reading,
    /// A log, an archive or an address; `-` is standard input
    pub file: PathBuf,
}

#[derive(clap::Args)]
pub struct Html {
    /// The page to write
    #[arg(short, long, value_name = "OUT.html")]
    pub output: PathBuf,
    /// How the command ended, which decides the verdict
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub exit_code: Option<i64>,
    /// Compare with a passing run, which goes into the page too. `auto` finds it, for an address
    #[arg(long, value_name = "LOG")]
    pub baseline: Option<PathBuf>,
    /// Say of each failure whether it is new, from earlier runs: a folder of them, a site, or a workflow's address
    #[arg(long, value_name = "DIR|ADDRESS")]
    pub history: Option<PathBuf>,
    /// Replace likely tokens, keys and passwords with ***
    #[arg(long)]
    pub mask_secrets: bool,
    #[command(flatten)]
    pub reading: Reading,
    /// Logs, archives, folders or addresses; `-` is standard input
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
}

#[derive(clap::Args)]
pub struct Site {
    /// Copy the logs to this folder; without it, the site is written beside them
    #[arg(short, long, value_name = "OUT")]
    pub output: Option<PathBuf>,
    /// Replace likely tokens, keys and passwords with *** in the copies
    #[arg(long)]
    pub mask_secrets: bool,
    /// Delete the copies of all but the newest N runs, and keep their records
    #[arg(long, value_name = "N")]
    pub keep: Option<usize>,
    #[command(flatten)]
    pub reading: Reading,
    /// A folder of logs and archives
    #[arg(value_name = "DIR")]
    pub folder: PathBuf,
}

/// How logs are read.
#[derive(Clone, clap::Args)]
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
        let rules = self.with_rules(Rules::with_file)?.unwrap_or_default();
        Ok(Options { format, rules: Arc::new(rules) })
    }

    /// A page must read its logs as the command did.
    pub fn manifest(&self) -> io::Result<Manifest> {
        let name = self.rules.as_deref().and_then(|path| Some(path.file_name()?.to_string_lossy().into_owned()));
        let rules = name.zip(self.with_rules(|text| Ok(text.to_owned()))?);
        Ok(Manifest { format: self.format.clone(), rules, ..Manifest::default() })
    }

    fn with_rules<T>(&self, read: fn(&str) -> Result<T, String>) -> io::Result<Option<T>> {
        let Some(path) = &self.rules else { return Ok(None) };
        let text = fs::read(path).map_err(|error| error.to_string()).and_then(|bytes| rules::decode(&bytes));
        let read = text.and_then(|text| read(&text));
        read.map(Some).map_err(|message| io::Error::other(format!("{}: {message}", path.display())))
    }
}

pub fn refuse_stdin_twice(files: &[PathBuf], baseline: &Option<PathBuf>) -> io::Result<()> {
    match files.iter().chain(baseline).filter(|path| path.as_os_str() == "-").count() {
        0 | 1 => Ok(()),
        _ => Err(io::Error::other("Standard input can be read only once. Give `-` once.")),
    }
}

/// Also takes them as a link or a report writes them: `L120-L140`, `1,200-1,250`.
fn read_lines(text: &str) -> Result<LineRange, &'static str> {
    let line = |text: &str| text.trim().trim_start_matches(['#', 'L']).replace(',', "").parse().ok().map(LineNo);
    let (first, last) = match text.split_once(['-', '–']) {
        Some((first, "")) => (line(first), Some(LineNo::END)),
        Some((first, last)) => (line(first), line(last)),
        // `sed` would take `10,200` for a range.
        None if text.contains(',') => (None, None),
        None => (line(text), line(text)),
    };
    match first.zip(last) {
        Some((first, last)) if LineNo::FIRST <= first && first <= last => Ok(LineRange::new(first, last)),
        _ => Err("Give the first line and then the last, counted from 1, as in 120-140."),
    }
}
