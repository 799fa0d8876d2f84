//! Carries what the command prints to where it would have gone, and to the recorder.

use std::fs::File;
use std::io::{self, ErrorKind, IsTerminal, Read, Write};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::thread;
use std::time::Duration;

use same_file::Handle;
use whyred_parser::envelope::recorded::Stream;

use super::recorder::Recorder;
use super::system;
use crate::complain;

/// After the command has ended, what it left running gets about a quarter of a second. That is also enough turns to
/// empty a pipe or a terminal, however slowly our own output is read.
const LAST_TURNS: u32 = 50;
const TURN: Duration = Duration::from_millis(5);

pub struct Channel {
    stream: Stream,
    pub from: File,
    pub to: File,
}

/// It is gone once its channel has ended.
pub struct Pump(Weak<Carrying>);

struct Carrying {
    channel: Channel,
    /// Held from a read until its bytes have been passed on.
    turn: Mutex<()>,
}

impl Channel {
    /// Also returns the command's standard output and error. When ours lead to one place, so do these, because only
    /// that keeps the order of their lines.
    pub fn open_both() -> io::Result<(Vec<Self>, [File; 2])> {
        let [out, err] = system::own_outputs()?;
        let identity = |file: &File| file.try_clone().and_then(Handle::from_file).ok();
        let is_one_place = identity(&out).is_some_and(|out| Some(out) == identity(&err));
        let (first, first_end) = Self::open(Stream::Out, out)?;
        if is_one_place {
            return Ok((vec![first], [first_end.try_clone()?, first_end]));
        }
        let (second, second_end) = Self::open(Stream::Err, err)?;
        Ok((vec![first, second], [first_end, second_end]))
    }

    fn open(stream: Stream, to: File) -> io::Result<(Self, File)> {
        let (from, end) = system::connection_like(&to)?;
        Ok((Self { stream, from, to }, end))
    }

    pub fn is_terminal(&self) -> bool {
        self.from.is_terminal()
    }

    pub fn pump(self, recorder: Recorder) -> Pump {
        let carrying = Arc::new(Carrying { channel: self, turn: Mutex::new(()) });
        let pump = Pump(Arc::downgrade(&carrying));
        thread::spawn(move || carrying.carry(&recorder));
        pump
    }
}

impl Carrying {
    fn carry(&self, recorder: &Recorder) {
        let Channel { stream, from, to } = &self.channel;
        let (mut buffer, mut is_passing_on) = (vec![0; 128 << 10], true);
        loop {
            let count = match { from }.read(&mut buffer) {
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                // A pseudo-terminal ends with an error.
                Ok(0) | Err(_) => return,
                Ok(count) => count,
            };
            let _turn = self.turn.lock().unwrap_or_else(PoisonError::into_inner);
            let passed = if is_passing_on { pass_on(&buffer[..count], to) } else { Ok(()) };
            recorder.output(*stream, &buffer[..count], system::width(from));
            match passed {
                // Closing the channel tells the command, as `| head` would have.
                Err(error) if error.kind() == ErrorKind::BrokenPipe => return,
                Err(error) => {
                    complain(&format!("The command's output cannot be passed on, so it is only recorded: {error}"));
                    is_passing_on = false;
                }
                Ok(()) => {}
            }
        }
    }
}

/// Node.js and others make a terminal or pipe that they share with us non-blocking.
fn pass_on(mut bytes: &[u8], mut to: &File) -> io::Result<()> {
    while !bytes.is_empty() {
        match to.write(bytes) {
            Ok(count) => bytes = &bytes[count..],
            Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => thread::sleep(TURN),
            Err(error) => return Err(error),
        }
    }
    Ok(())
}

/// Waits for the last of the output, but not for a daemon that the command started.
pub fn drain(pumps: Vec<Pump>) {
    let unfinished = || pumps.iter().filter_map(|pump| pump.0.upgrade());
    for _ in 0..LAST_TURNS {
        if unfinished().next().is_none() {
            return;
        }
        thread::sleep(TURN);
        unfinished().for_each(|carrying| drop(carrying.turn.lock()));
    }
    unfinished().for_each(|carrying| _ = system::hand_over(&carrying.channel));
}
