//! The `whyred` command.

mod action;
mod address;
mod archive;
mod args;
mod cat;
mod command;
mod draft;
mod files;
mod history;
mod html;
mod inputs;
mod print;
mod remote;
mod report;
mod run;
mod serve;
mod site;
mod terminal;
mod viewer;

use std::io;
use std::process::ExitCode;

use command::{Args, Command};
use print::complain;

/// The exit status when an input could not be read. A failed build is no error of ours.
const UNREADABLE: u8 = 2;

/// musl's own allocator is slow, and has one lock for all threads.
#[cfg(target_env = "musl")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    match run(Args::read()) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::from(UNREADABLE),
        // The reader of our output has seen enough, as with `| head`.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(error) => {
            complain(&error.to_string());
            ExitCode::from(UNREADABLE)
        }
    }
}

/// Returns whether every input could be read.
fn run(args: Args) -> io::Result<bool> {
    if viewer::SCRIPT.is_empty() && matches!(args.command, None | Some(Command::Html(_) | Command::Site(_))) {
        return Err(io::Error::other("This binary was built without the viewer. Use `whyred report FILE`."));
    }
    let Some(command) = args.command else { return serve::run(&args.serve) };
    match command {
        // A status on Windows does not fit an `ExitCode`.
        Command::Run(args) => std::process::exit(run::run(&args)?),
        Command::Report(args) => report::run(&args),
        Command::History(args) => history::run(&args),
        Command::Cat(args) => cat::run(&args),
        Command::Html(args) => html::run(&args),
        Command::Site(args) => site::run(&args),
        Command::Completions { shell } => command::completions(shell),
        Command::GithubAction { step } => action::run(step),
        Command::Unpack { folder } => viewer::unpack(&folder),
    }
}
