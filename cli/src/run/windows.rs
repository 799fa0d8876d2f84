//! What `unix.rs` does, on Windows. The command writes to pipes here, so it sees no terminal.

use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::os::windows::io::{AsHandle, OwnedHandle};
use std::process::{Child, Command, ExitStatus};
use std::sync::Arc;

use whyred_parser::envelope::recorded::Exit;

use super::channel::Channel;

/// By itself, `Command` finds `npm.exe` but not `npm.cmd`.
pub fn spawn(program: &OsStr, start: impl Fn(&mut Command) -> io::Result<Child>) -> io::Result<Child> {
    start(&mut Command::new(which::which(program).unwrap_or_else(|_| program.into())))
}

pub fn own_outputs() -> io::Result<[File; 2]> {
    Ok([io::stdout().as_handle().try_clone_to_owned()?.into(), io::stderr().as_handle().try_clone_to_owned()?.into()])
}

pub fn connection_like(_: &File) -> io::Result<(File, File)> {
    let (reader, writer) = io::pipe()?;
    Ok((OwnedHandle::from(reader).into(), OwnedHandle::from(writer).into()))
}

pub fn width(_: &File) -> Option<usize> {
    None
}

/// The console gives Ctrl+C to the command too, so whyred only has to outlive it.
pub fn relay_signals(_: &Child, _: &[Channel]) -> io::Result<()> {
    signal_hook::flag::register(signal_hook::consts::SIGINT, Arc::default()).map(drop)
}

pub fn share_interrupt(_: Exit) {}

/// Windows has no `cat`, so what a daemon prints later goes nowhere.
pub fn hand_over(_: &Channel) -> io::Result<Child> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn exit(status: ExitStatus) -> Exit<'static> {
    Exit::Code(status.code().unwrap_or(1))
}
