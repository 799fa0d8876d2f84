//! Writes a recording. It only ever appends, so that the file can be followed while it grows.

use std::io::{self, Write};

use super::{SIGNATURE, VERSION};
use crate::units::{Micros, SECOND};
use crate::words;
use crate::words::clip;

pub(super) const EXITED: &str = "exit code ";
pub(super) const SIGNALLED: &str = "killed by signal ";

/// The first line must end within the sample that formats are detected from.
const MOST_COMMAND_BYTES: usize = 16 << 10;
/// The start of a line waits for its end, so that the other stream does not cut in. No more than this waits.
const MOST_WAITING_BYTES: usize = 64 << 10;
/// When the other stream does cut in, a start of up to this length is written again with the rest.
const MOST_REPEATED_BYTES: usize = 4 << 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stream {
    Out,
    Err,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Exit<'a> {
    Code(i32),
    /// Its number and name.
    Signal(i32, &'a str),
}

/// Times count from the Unix epoch.
pub struct Writer<W> {
    file: W,
    lines: [Unfinished; 2],
    /// The stream whose unfinished line the file ends in.
    open: Option<Stream>,
    latest: Micros,
    buffer: Vec<u8>,
}

/// What a stream has printed since its last line end.
#[derive(Default)]
struct Unfinished {
    waiting: Vec<u8>,
    since: Micros,
    written: Vec<u8>,
    is_too_long_to_repeat: bool,
}

impl<W: Write> Writer<W> {
    pub fn start(file: W, command: &str, now: Micros) -> io::Result<Self> {
        let mut writer = Self { file, lines: Default::default(), open: None, latest: now, buffer: Vec::new() };
        let command = clip(&command.replace(char::is_control, " "), MOST_COMMAND_BYTES);
        writer.own_line("run", &format!("{SIGNATURE}{VERSION} {command}"), now)?;
        Ok(writer)
    }

    pub fn output(&mut self, stream: Stream, mut bytes: &[u8], now: Micros) -> io::Result<()> {
        let mut ends = memchr::memchr_iter(b'\n', bytes);
        if let Some(first) = ends.next() {
            self.hold(stream, &bytes[..=first], now);
            self.release(stream);
            (self.lines[stream as usize], self.open) = (Unfinished::default(), None);
            let (prefix, mut start) = (self.prefix(stream.name(), now), first + 1);
            for end in ends {
                self.buffer.extend_from_slice(prefix.as_bytes());
                self.buffer.extend_from_slice(&bytes[start..=end]);
                start = end + 1;
            }
            bytes = &bytes[start..];
        }
        self.hold(stream, bytes, now);
        if self.lines[stream as usize].waiting.len() > MOST_WAITING_BYTES {
            self.release(stream);
        }
        self.write()
    }

    /// Writes the unfinished lines that have waited since `time` or longer, such as a prompt.
    pub fn flush_older_than(&mut self, time: Micros) -> io::Result<()> {
        for stream in [Stream::Out, Stream::Err] {
            if self.lines[stream as usize].since <= time {
                self.release(stream);
            }
        }
        self.write()
    }

    pub fn end(mut self, exit: Exit, now: Micros) -> io::Result<W> {
        self.flush_older_than(Micros::MAX)?;
        let words = match exit {
            Exit::Code(code) => format!("{EXITED}{code}"),
            Exit::Signal(number, name) => format!("{SIGNALLED}{number} ({name})"),
        };
        self.own_line("end", &words, now)?;
        Ok(self.file)
    }

    fn own_line(&mut self, source: &str, words: &str, now: Micros) -> io::Result<()> {
        self.start_line(source, now);
        writeln!(self.buffer, "{words}")?;
        self.write()
    }

    fn hold(&mut self, stream: Stream, bytes: &[u8], now: Micros) {
        let line = &mut self.lines[stream as usize];
        if line.waiting.is_empty() {
            line.since = now;
        }
        line.waiting.extend_from_slice(bytes);
    }

    fn release(&mut self, stream: Stream) {
        if self.lines[stream as usize].waiting.is_empty() {
            return;
        }
        if self.open != Some(stream) {
            self.start_line(stream.name(), self.lines[stream as usize].since);
            self.buffer.extend_from_slice(&self.lines[stream as usize].written);
            self.open = Some(stream);
        }
        let line = &mut self.lines[stream as usize];
        self.buffer.extend_from_slice(&line.waiting);
        line.written.append(&mut line.waiting);
        line.is_too_long_to_repeat |= line.written.len() > MOST_REPEATED_BYTES;
        if line.is_too_long_to_repeat {
            line.written.clear();
        }
    }

    fn start_line(&mut self, source: &str, time: Micros) {
        self.buffer.extend(self.open.take().map(|_| b'\n'));
        let prefix = self.prefix(source, time);
        self.buffer.extend_from_slice(prefix.as_bytes());
    }

    /// The times never run backwards, whatever the computer's clock does.
    fn prefix(&mut self, source: &str, time: Micros) -> String {
        self.latest = self.latest.max(time);
        let second = words::rfc_3339(self.latest / SECOND, false).unwrap_or_else(|| "1970-01-01T00:00:00".into());
        format!("{second}.{:03}Z {source}| ", self.latest.rem_euclid(SECOND) / 1000)
    }

    fn write(&mut self) -> io::Result<()> {
        let written = self.file.write_all(&self.buffer);
        self.buffer.clear();
        written
    }
}

impl Stream {
    fn name(self) -> &'static str {
        match self {
            Self::Out => "out",
            Self::Err => "err",
        }
    }
}
