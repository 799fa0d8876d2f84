//! Terminals and signals on Linux and macOS.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, IsTerminal};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use nix::unistd::{getpid, getsid};
use rustix::io::Errno;
use rustix::process::{Pid, Signal, kill_current_process_group, kill_process};
use rustix::termios::{self, OptionalActions, OutputModes};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGWINCH, SIGXFSZ};
use signal_hook::iterator::SignalsInfo;
use signal_hook::iterator::exfiltrator::WithRawSiginfo;
use whyred_parser::envelope::recorded::Exit;

use super::channel::Channel;

static WAS_TYPED: AtomicBool = AtomicBool::new(false);

/// A script with no `#!` line is run by `sh`, as it is when typed.
pub fn spawn(program: &OsStr, start: impl Fn(&mut Command) -> io::Result<Child>) -> io::Result<Child> {
    start(&mut Command::new(program)).or_else(|error| match Errno::from_io_error(&error) {
        Some(Errno::NOEXEC) => start(Command::new("/bin/sh").args(["-c", r#"exec "$0" "$@""#]).arg(program)),
        _ => Err(error),
    })
}

/// Standard output and error, unbuffered.
pub fn own_outputs() -> io::Result<[File; 2]> {
    Ok([io::stdout().as_fd().try_clone_to_owned()?.into(), io::stderr().as_fd().try_clone_to_owned()?.into()])
}

/// The reading and writing ends of a pseudo-terminal if `output` is a terminal and one can be had, else of a pipe.
pub fn connection_like(output: &File) -> io::Result<(File, File)> {
    pseudo_terminal(output).or_else(|_| {
        let (reader, writer) = io::pipe()?;
        Ok((OwnedFd::from(reader).into(), OwnedFd::from(writer).into()))
    })
}

fn pseudo_terminal(real: &File) -> io::Result<(File, File)> {
    let mut settings = termios::tcgetattr(real)?;
    let (ours, theirs) = pty_process::blocking::open().map_err(io::Error::other)?;
    // The real terminal turns line ends into its own, and once is enough.
    settings.output_modes.remove(OutputModes::OPOST);
    termios::tcsetattr(&theirs, OptionalActions::Now, &settings)?;
    termios::tcsetwinsize(&theirs, termios::tcgetwinsize(real)?)?;
    Ok((OwnedFd::from(ours).into(), theirs.as_fd().try_clone_to_owned()?.into()))
}

/// In columns. `None` for a pipe.
pub fn width(connection: &File) -> Option<usize> {
    Some(termios::tcgetwinsize(connection).ok()?.ws_col.into())
}

/// From now on a signal goes to the command, and whyred lives to record how that ends.
///
/// This comes after the command has started, so that it inherits what `nohup` or a shell told us to ignore.
pub fn relay_signals(child: &Child, channels: &[Channel]) -> io::Result<()> {
    let signals = [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGWINCH, SIGXFSZ];
    let mut signals = SignalsInfo::<WithRawSiginfo>::new(signals)?;
    let terminals = channels.iter().filter(|channel| channel.is_terminal());
    let terminals = terminals.map(|channel| Ok((channel.from.try_clone()?, channel.to.try_clone()?)));
    let (terminals, child) = (terminals.collect::<io::Result<Vec<_>>>()?, Pid::from_child(child));
    thread::spawn(move || {
        for info in &mut signals {
            match info.si_signo {
                SIGWINCH => terminals.iter().for_each(|(pseudo, real)| _ = resize(pseudo, real)),
                // The log has passed a limit on file size, and the write says so too.
                SIGXFSZ => {}
                // A second Ctrl+C makes many tools skip their cleaning up.
                SIGINT | SIGQUIT if is_typed(info.si_code) => WAS_TYPED.store(true, Ordering::SeqCst),
                number => _ = Signal::from_named_raw(number).map(|signal| kill_process(child, signal)),
            }
        }
    });
    Ok(())
}

/// Whether a terminal sent the signal, and so sent it to the command too. Only Linux says who did.
fn is_typed(code: i32) -> bool {
    if cfg!(target_os = "linux") { code > 0 } else { io::stdin().is_terminal() }
}

/// A shell leaves a loop at Ctrl+C only if its command dies of it too. The status is 130 either way.
pub fn share_interrupt(exit: Exit) {
    // A container's first process cannot die of its own signal.
    let is_under_shell = std::process::id() != 1 && getsid(None).is_ok_and(|leader| leader != getpid());
    if matches!(exit, Exit::Signal(SIGINT, _)) && WAS_TYPED.load(Ordering::SeqCst) && is_under_shell {
        _ = signal_hook::low_level::emulate_default_handler(SIGINT);
    }
}

fn resize(pseudo: &File, real: &File) -> io::Result<()> {
    let (old, new) = (termios::tcgetwinsize(pseudo)?, termios::tcgetwinsize(real)?);
    if (old.ws_row, old.ws_col) != (new.ws_row, new.ws_col) {
        termios::tcsetwinsize(pseudo, new)?;
        // The command heard of it when we did, and may have read the old size.
        kill_current_process_group(Signal::WINCH)?;
    }
    Ok(())
}

/// Lets a daemon go on printing once whyred has gone. With no reader, its next line would kill it.
pub fn hand_over(channel: &Channel) -> io::Result<Child> {
    Command::new("cat").stdin(channel.from.try_clone()?).stdout(channel.to.try_clone()?).stderr(Stdio::null()).spawn()
}

pub fn exit(status: ExitStatus) -> Exit<'static> {
    match status.signal() {
        Some(number) => Exit::Signal(number, signal_hook::low_level::signal_name(number).unwrap_or("unnamed")),
        None => Exit::Code(status.code().unwrap_or(1)),
    }
}
