//! Masks a whole log, a chunk at a time, in bounded memory.

use super::{Finder, Secret, SecretKind, write_masked};
use crate::units::LineNo;

/// A longer line is searched in pieces.
const LONGEST_PIECE: usize = 1 << 20;
/// What is kept back from a long line, so that a secret at the cut is seen whole with the next piece.
const HELD_BACK: usize = 32 << 10;
const MOST_LISTED: usize = 100;

/// What a [`Masker`] masked.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Findings {
    /// A private key counts once for each of its lines.
    pub count: u64,
    /// The first 100.
    pub first: Vec<(LineNo, SecretKind)>,
}

/// Takes UTF-8 or any other superset of ASCII. Every line keeps its number, and every other byte its value.
#[derive(Default)]
pub struct Masker {
    finder: Finder,
    /// The start of a line whose end has not come.
    pending: Vec<u8>,
    /// The line that `pending` starts in.
    line: LineNo,
    findings: Findings,
}

impl Masker {
    /// Appends to `out` what can be told so far. To only count secrets, clear `out` after each call.
    pub fn push(&mut self, chunk: &[u8], out: &mut Vec<u8>) {
        for chunk in chunk.chunks(LONGEST_PIECE) {
            let lines_end = memchr::memrchr(b'\n', chunk).map(|at| self.pending.len() + at + 1);
            self.pending.extend_from_slice(chunk);
            if let Some(end) = lines_end {
                let secrets = self.finder.find(&self.pending[..end]);
                self.write(end, &secrets, out);
            } else if self.pending.len() >= LONGEST_PIECE {
                self.write_start_of_line(out);
            }
        }
    }

    pub fn finish(mut self, out: &mut Vec<u8>) -> Findings {
        let secrets = self.finder.find(&self.pending);
        self.write(self.pending.len(), &secrets, out);
        self.findings
    }

    /// Cuts where the rest still holds the name or the armour of any secret that is not written whole.
    fn write_start_of_line(&mut self, out: &mut Vec<u8>) {
        let mut secrets = self.finder.find(&self.pending);
        let middle = self.pending.len() - HELD_BACK;
        secrets.retain(|secret| secret.range.start < middle + HELD_BACK / 2);
        self.write(secrets.last().map_or(0, |secret| secret.range.end).max(middle), &secrets, out);
    }

    fn write(&mut self, end: usize, secrets: &[Secret], out: &mut Vec<u8>) {
        let bytes = &self.pending[..end];
        let lines_in = |bytes: &[u8]| memchr::memchr_iter(b'\n', bytes).count() as u64;
        let mut counted = 0;
        for secret in secrets.iter().take(MOST_LISTED - self.findings.first.len()) {
            self.line = self.line + lines_in(&bytes[counted..secret.range.start]);
            counted = secret.range.start;
            self.findings.first.push((self.line, secret.kind));
        }
        self.line = self.line + lines_in(&bytes[counted..]);
        self.findings.count += secrets.len() as u64;
        write_masked(bytes, secrets, out);
        self.pending.drain(..end);
    }
}
