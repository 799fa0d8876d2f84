//! Follows an address. The host makes the requests, and this decides when, for what, and what the answers mean.
//!
//! whyred's own server sends the whole log in one long answer. Any other is asked again and again: for a range if it
//! will give one, and else for all of it. What comes twice is compared, which is how a replaced file is noticed.

use whyred_parser::envelope::recorded;
use whyred_parser::store::{Bytes, Spool};
use whyred_parser::words;

use super::Millis;

/// A range starts this far before the end, so that there is something to compare.
const OVERLAP_BYTES: u64 = 1 << 10;
/// The wait between requests grows with the log's silence, between these bounds.
const RANGE_WAITS: (Millis, Millis) = (250, 5_000);
const WHOLE_WAITS: (Millis, Millis) = (1_000, 60_000);
/// Fetching all of a large log again takes no more than this of the line, on average.
const REFETCHED_BYTES_PER_MS: u64 = 1_000;
/// A server that is restarting is back within this time.
const LONGEST_OUTAGE: Millis = 120_000;

const REPLACED: &str = "The file was truncated or replaced. This is what it held before. Reload to follow the new one.";

/// How long ago a log began and last grew. A server that sends them ends its answer only when the log has ended.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Ages {
    pub started_ms: Millis,
    pub changed_ms: Millis,
    /// Whether the server will learn of the end. It does for a pipe, but a file may just stop growing.
    pub will_end: bool,
}

impl Ages {
    pub const HEADER: &str = "Whyred-Ages";

    pub fn written(self) -> String {
        format!("{} {} {}", self.started_ms, self.changed_ms, self.will_end)
    }

    pub fn read(header: &str) -> Option<Self> {
        let mut words = header.split(' ');
        let (started_ms, changed_ms) = (words.next()?.parse().ok()?, words.next()?.parse().ok()?);
        Some(Self { started_ms, changed_ms, will_end: words.next()?.parse().ok()? })
    }
}

/// The head of a server's answer.
#[derive(Debug, Clone, Copy)]
pub struct Reply {
    pub status: u16,
    pub ages: Option<Ages>,
}

pub struct Download {
    /// `None` once it is over.
    spool: Option<Spool>,
    bytes: Bytes,
    /// Where in the log the answer under way has come to.
    position: u64,
    is_answered: bool,
    has_ranges: bool,
    is_streamed: bool,
    grew_at: Millis,
    failing_since: Option<Millis>,
}

impl Download {
    pub fn new(spool: Spool) -> Self {
        Self {
            bytes: spool.bytes(),
            spool: Some(spool),
            position: 0,
            is_answered: false,
            has_ranges: true,
            is_streamed: false,
            grew_at: 0,
            failing_since: None,
        }
    }

    pub fn is_over(&self) -> bool {
        self.spool.is_none()
    }

    /// Whether the last request failed, and another will be tried.
    pub fn is_failing(&self) -> bool {
        self.failing_since.is_some() && !self.is_over()
    }

    /// The `Range` header of the next request. Only this simple kind needs no permission from another origin.
    pub fn range(&self) -> Option<String> {
        self.is_answered.then(|| format!("bytes={}-", self.range_start()))
    }

    fn range_start(&self) -> u64 {
        self.bytes.size().saturating_sub(OVERLAP_BYTES)
    }

    /// Returns whether to read the body. `refusal` is what to tell the reader if the status is no success.
    pub fn begin(&mut self, reply: Reply, refusal: &str, now: Millis) -> bool {
        match reply.status {
            200..300 => {
                if !self.is_answered {
                    self.grew_at = now;
                }
                self.has_ranges = reply.status == 206 || !self.is_answered;
                self.position = if reply.status == 206 { self.range_start() } else { 0 };
                (self.is_answered, self.is_streamed, self.failing_since) = (true, reply.ages.is_some(), None);
                return true;
            }
            _ if !self.is_answered => self.fail(refusal.into()),
            // No range of an empty file can be given.
            416 if self.bytes.size() == 0 => self.failing_since = None,
            416 => self.fail(REPLACED.into()),
            408 | 429 | 500.. => self.break_off(refusal, now),
            status => {
                self.fail(format!("The log is no longer there: the server answered {status}. This is what had come."))
            }
        }
        false
    }

    pub fn receive(&mut self, piece: &[u8], now: Millis) {
        let Some(spool) = &mut self.spool else { return };
        let known = self.bytes.size().saturating_sub(self.position).min(piece.len() as u64);
        let (again, new) = piece.split_at(known as usize);
        if self.bytes.read(self.position, again.len()).is_ok_and(|earlier| earlier != again) {
            return self.fail(REPLACED.into());
        }
        if let Err(error) = spool.write(new) {
            return self.fail(format!("Following stopped after {}: {error}", words::size(self.bytes.size())));
        }
        self.position += piece.len() as u64;
        if !new.is_empty() {
            self.grew_at = now;
            if self.ends_recording() {
                self.stop();
            }
        }
    }

    /// The body has come whole.
    pub fn end(&mut self) {
        if self.position < self.bytes.size() {
            self.fail(REPLACED.into());
        } else if self.is_streamed {
            self.stop();
        }
    }

    /// The request failed, or its body broke off. `why` is for the reader if nothing has come at all.
    pub fn break_off(&mut self, why: &str, now: Millis) {
        let outage = now.saturating_sub(*self.failing_since.get_or_insert(now));
        if !self.is_answered {
            self.fail(why.into());
        // whyred's own server breaks off when the file is replaced, which the next answer shows. It never comes back.
        } else if outage >= if self.is_streamed { RANGE_WAITS.0 } else { LONGEST_OUTAGE } {
            self.fail("The server went away, so the log may go on. This is what had come.".into());
        }
    }

    /// Takes the log as it is for the whole.
    pub fn stop(&mut self) {
        self.spool = None;
    }

    /// How long to wait before the next request.
    pub fn wait(&self, now: Millis) -> Millis {
        let silence = now.saturating_sub(self.grew_at);
        match self.failing_since {
            Some(since) => (now.saturating_sub(since) / 2).clamp(2 * RANGE_WAITS.0, RANGE_WAITS.1),
            None if self.has_ranges => (silence / 20).clamp(RANGE_WAITS.0, RANGE_WAITS.1),
            None => (silence / 2).clamp(WHOLE_WAITS.0, WHOLE_WAITS.1).max(self.bytes.size() / REFETCHED_BYTES_PER_MS),
        }
    }

    fn fail(&mut self, message: String) {
        if let Some(spool) = self.spool.take() {
            spool.fail(message);
        }
    }

    /// A recording says itself when it is over, wherever it is served from.
    fn ends_recording(&self) -> bool {
        const LONGEST_ENDING: usize = 128;
        let tail = self
            .bytes
            .read(self.bytes.size().saturating_sub(LONGEST_ENDING as u64), LONGEST_ENDING)
            .unwrap_or_default();
        let line = tail.strip_suffix(b"\n").and_then(|tail| Some(&tail[memchr::memrchr(b'\n', tail)? + 1..]));
        line.is_some_and(recorded::is_end) && self.bytes.head(LONGEST_ENDING).is_ok_and(|head| recorded::starts(&head))
    }
}
