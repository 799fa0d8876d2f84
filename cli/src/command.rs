//! The whole command line: which command is meant, and how a shell completes it.

use std::env;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::{CommandFactory, Parser, Subcommand};

use crate::{action, args, history, run};

/// Says why a build failed and where its time went.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
pub struct Args {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub serve: args::Serve,
}

impl Args {
    /// These were names for a log before they were commands, and still are wherever no command is meant.
    const LATER_COMMANDS: [&str; 3] = ["run", "history", "completions"];

    pub fn read() -> Self {
        // Windows' shells leave `*.log` to the program. The command that `run` starts expands its own.
        let is_run = env::args_os().nth(1).is_some_and(|word| word == "run");
        let mut words: Vec<_> = if is_run { env::args_os().collect() } else { wild::args_os().collect() };
        Self::try_parse_from(&words).unwrap_or_else(|error| {
            let name = words.get(1).and_then(|word| word.to_str()).filter(|word| Self::LATER_COMMANDS.contains(word));
            let Some(path) =
                name.map(|name| Path::new(".").join(name)).filter(|path| path.exists() && error.use_stderr())
            else {
                error.exit()
            };
            words[1] = path.into();
            Self::try_parse_from(words).unwrap_or_else(|_| error.exit())
        })
    }
}

#[derive(Subcommand)]
pub enum Command {
    /// Run a command, and record its output, its timing and how it ended
    Run(run::Args),
    /// Print the verdict, the causes and the slowest sections
    Report(args::Report),
    /// Say which failures in a series of runs are new, broken, flaky or fixed, and what became slower
    History(history::Args),
    /// Print the text as the viewer shows it, with no colours, prefixes or markers
    Cat(args::Cat),
    /// Write one HTML file that holds the viewer and the logs
    Html(args::Html),
    /// Write a static site for a folder of logs
    Site(args::Site),
    /// Print a script that completes whyred's arguments in a shell
    Completions { shell: clap_complete::Shell },
    /// A step of whyred's GitHub Action
    #[command(hide = true)]
    GithubAction { step: action::Step },
    #[command(hide = true)]
    Unpack { folder: PathBuf },
}

pub fn completions(shell: clap_complete::Shell) -> io::Result<bool> {
    // The generator panics when it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Args::command(), "whyred", &mut script);
    io::stdout().write_all(&script).map(|()| true)
}
