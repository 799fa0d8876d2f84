//! `whyred run -- CMD…`: runs a command, passes its output through, and records it.
//!
//! Only the output is routed through whyred. The command keeps its input, its process group and its controlling
//! terminal, so typing, password prompts, Ctrl+C and Ctrl+Z reach it as they always do.

mod channel;
mod recorder;
mod rows;
mod summary;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(not(unix), path = "windows.rs")]
mod system;

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use whyred_parser::envelope::recorded::{Exit, Stream};

use crate::inputs::Inputs;
use crate::{args, complain, serve};
use channel::Channel;
use recorder::Recorder;

/// As in a shell.
const CANNOT_START: i32 = 127;
const SIGNALLED: i32 = 128;

#[derive(clap::Args)]
pub struct Args {
    /// Record to this file, replacing it; without it, to a new temporary file
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    /// Watch it in the browser while it runs
    #[arg(long)]
    open: bool,
    /// With --open, compare with a passing run
    #[arg(long, value_name = "LOG", requires = "open")]
    baseline: Option<PathBuf>,
    /// Add your own failure rules from a TOML file
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
    /// The command and its arguments
    #[arg(last = true, required = true, value_name = "CMD")]
    command: Vec<OsString>,
}

/// Returns the status to exit with. An error means that the command was not started.
pub fn run(args: &Args) -> io::Result<i32> {
    let options = args::Reading { format: None, rules: args.rules.clone() }.options()?;
    if let Some(log) = &args.log {
        let own = args.baseline.iter().chain(&args.rules).map(PathBuf::as_path);
        Inputs::of(own.chain([Path::new("-"), Path::new(&args.command[0])])).refuse(log)?;
    }
    let recorder = Recorder::create(args.log.as_deref());
    let watcher = recorder.path().filter(|_| args.open).and_then(|log| {
        let started = serve::watcher::start(log, args.baseline.as_deref(), args.rules.as_deref());
        started.inspect_err(|error| complain(&format!("The log cannot be shown in the browser: {error}"))).ok()
    });
    let exit = execute(&args.command, &recorder)?;
    let is_recorded = recorder.end(exit);
    drop(watcher);

    let status = match exit {
        Exit::Code(code) => code,
        Exit::Signal(number, _) => SIGNALLED + number,
    };
    let is_unnamed = args.log.is_none();
    match recorder.path().filter(|_| is_recorded) {
        Some(log) if status != 0 => summary::of_failure(log, &options, exit),
        Some(log) if is_unnamed && io::stderr().is_terminal() => summary::of_pass(log),
        // Nobody was told where it is.
        Some(log) if is_unnamed && !args.open => _ = std::fs::remove_file(log),
        _ => {}
    }
    system::share_interrupt(exit);
    Ok(status)
}

fn execute(words: &[OsString], recorder: &Recorder) -> io::Result<Exit<'static>> {
    let (channels, [out, err]) = Channel::open_both()?;
    let is_terminal = channels.iter().any(Channel::is_terminal);
    // This takes the writing ends, which must close for the channels to end.
    let spawned = system::spawn(&words[0], move |command| {
        if is_terminal {
            // A pager would wait for keys on the terminal that only carries the output.
            command.env("PAGER", "cat").env("GIT_PAGER", "cat");
        }
        command.args(&words[1..]).stdout(out.try_clone()?).stderr(err.try_clone()?).spawn()
    });
    if let Ok(child) = &spawned
        && let Err(error) = system::relay_signals(child, &channels)
    {
        complain(&format!("Signals cannot be passed on to the command: {error}"));
    }
    recorder.start(&words.iter().map(|word| quoted(&word.to_string_lossy())).collect::<Vec<_>>().join(" "));
    let mut child = match spawned {
        Ok(child) => child,
        Err(error) => {
            let why =
                if error.kind() == io::ErrorKind::NotFound { "command not found".into() } else { error.to_string() };
            let message = format!("{}: {why}", words[0].display());
            complain(&message);
            recorder.output(Stream::Err, format!("whyred: {message}\n").as_bytes(), None);
            return Ok(Exit::Code(CANNOT_START));
        }
    };
    let pumps: Vec<_> = channels.into_iter().map(|channel| channel.pump(recorder.clone())).collect();
    let status = child.wait()?;
    channel::drain(pumps);
    Ok(system::exit(status))
}

/// As it would be typed.
fn quoted(word: &str) -> String {
    let is_plain =
        |letter: char| letter.is_alphanumeric() || "-_./=:,+@%".contains(letter) || cfg!(windows) && letter == '\\';
    match word {
        _ if !word.is_empty() && word.chars().all(is_plain) => word.into(),
        _ if cfg!(windows) => format!("\"{word}\""),
        _ => format!("'{}'", word.replace('\'', r"'\''")),
    }
}
