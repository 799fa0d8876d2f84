//! Masks a whole log, a chunk at a time, in bounded memory.

use super::{Finder, Mask, Secret, SecretKind, write_masked};
use crate::units::LineNo;

/// A longer line is searched in pieces.
const LONGEST_PIECE: usize = 1 << 20;
/// What is kept back from a long line, so that a secret at the cut is seen whole with the next piece.
const HELD_BACK: usize = 32 << 10;
const MOST_LISTED: usize = 100;

/// What a [`Masker`] masked.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Findings {
    /// A private key counts once for each of its lines. A value counts only where its line gives it away.
    pub count: u64,
    /// The first 100.
    pub first: Vec<(LineNo, SecretKind)>,
}

/// Takes UTF-8 or any other superset of ASCII. Every line keeps its number, and every other byte its value.
#[derive(Default)]
pub struct Masker {
    pieces: Pieces,
    /// The line that the next piece starts in.
    line: LineNo,
    findings: Findings,
}

impl Masker {
    /// It masks the values that `known` has learnt too.
    pub fn new(known: Mask) -> Self {
        let finder = Finder { known, ..Finder::default() };
        Self { pieces: Pieces { finder, pending: Vec::new() }, ..Self::default() }
    }

    /// Appends to `out` what can be told so far, which is everything after the last chunk.
    pub fn push(&mut self, chunk: &[u8], is_last: bool, out: &mut Vec<u8>) {
        let Self { pieces, line, findings } = self;
        pieces.push(chunk, is_last, &mut |bytes, secrets| {
            let lines_in = |bytes: &[u8]| memchr::memchr_iter(b'\n', bytes).count() as u64;
            let (mut counted, given_away) = (0, secrets.iter().filter(|secret| secret.kind != SecretKind::Repeat));
            for secret in given_away.clone().take(MOST_LISTED - findings.first.len()) {
                *line = *line + lines_in(&bytes[counted..secret.range.start]);
                counted = secret.range.start;
                findings.first.push((*line, secret.kind));
            }
            *line = *line + lines_in(&bytes[counted..]);
            findings.count += given_away.count() as u64;
            write_masked(bytes, secrets, out);
        });
    }

    pub fn findings(self) -> Findings {
        self.findings
    }
}

/// Cuts chunks anew, so that no secret lies across two pieces.
#[derive(Clone, Default)]
pub(super) struct Pieces {
    finder: Finder,
    /// The start of a line whose end has not come.
    pending: Vec<u8>,
}

type Visit<'a> = &'a mut dyn FnMut(&[u8], &[Secret]);

impl Pieces {
    pub fn push(&mut self, chunk: &[u8], is_last: bool, visit: Visit) {
        for chunk in chunk.chunks(LONGEST_PIECE) {
            let lines_end = memchr::memrchr(b'\n', chunk).map(|at| self.pending.len() + at + 1);
            self.pending.extend_from_slice(chunk);
            if let Some(end) = lines_end {
                self.give(end, visit);
            } else if self.pending.len() >= LONGEST_PIECE {
                self.give_start_of_line(visit);
            }
        }
        if is_last {
            self.give(self.pending.len(), visit);
            self.finder.keys = Default::default();
        }
    }

    fn give(&mut self, end: usize, visit: Visit) {
        visit(&self.pending[..end], &self.finder.find(&self.pending[..end]));
        self.pending.drain(..end);
    }

    /// Cuts where the rest still holds the name or the armour of any secret that is not given whole.
    fn give_start_of_line(&mut self, visit: Visit) {
        let mut secrets = self.finder.find(&self.pending);
        let middle = self.pending.len() - HELD_BACK;
        secrets.retain(|secret| secret.range.start < middle + HELD_BACK / 2);
        let end = secrets.last().map_or(0, |secret| secret.range.end).max(middle);
        visit(&self.pending[..end], &secrets);
        self.pending.drain(..end);
    }
}
