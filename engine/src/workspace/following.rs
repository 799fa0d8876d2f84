//! Inputs that are still being written.
//!
//! The intake needs much of a text, or all of it, to know what to repair. So a followed input is first read as a
//! draft, as it comes, and goes to the intake only once it is complete. If the intake finds what the draft assumed,
//! the draft reads on to its end, and else the log is read anew. Either way the result is that of the whole file.

use whyred_parser::envelope::SAMPLE_BYTES;
use whyred_parser::intake::Draft;
use whyred_parser::log::Log;
use whyred_parser::store::{Bytes, Spool};

use super::{Entry, InputId, LogId, Workspace};
use crate::live::{Ages, Millis, Pulse};

const LEAST_SNAPSHOT_GAP: Millis = 150;
/// One slow snapshot, as when the rules are first built or the computer sleeps, must not hold up the next for long.
const LONGEST_SNAPSHOT_GAP: Millis = 3_000;
/// After a snapshot, this many times as long as it took is left for other work.
const SNAPSHOT_REST: Millis = 9;
/// With this much since the last snapshot, nobody can read along. The next then waits for a pause, but not for long.
const FLOOD_BYTES: u64 = 1 << 20;
const FLOOD_PAUSE: Millis = 100;
const LONGEST_FLOOD_WAIT: Millis = 2_000;

pub(super) struct Followed {
    input: InputId,
    path: String,
    bytes: Bytes,
    /// Once the intake has the input, the draft only waits for its word.
    is_handed_over: bool,
    draft: Option<(LogId, Draft)>,
    /// How many bytes the last guess at the format saw.
    guessed_from: Option<u64>,
    /// `None` until its source has answered.
    pulse: Option<Pulse>,
    /// The size at the last change of `pulse`. `None` while what was there at first is still coming.
    heard: Option<u64>,
    snapshot_of: Option<u64>,
    snapshot_due: Millis,
}

impl Followed {
    fn is_flooded(&self) -> bool {
        self.snapshot_of.is_some_and(|size| self.bytes.size() - size > FLOOD_BYTES)
    }
}

impl Workspace {
    /// Adds an input that is still being written. Write to the spool, and drop it when the log has ended.
    /// Call [`Self::snapshot`] whenever there is no other work.
    pub fn follow(&mut self, path: &str) -> (InputId, Spool) {
        let (input, spool) = (self.next_input, self.spool());
        self.next_input.0 += 1;
        self.followed.push(Followed {
            input,
            path: path.into(),
            bytes: spool.bytes(),
            is_handed_over: false,
            draft: None,
            guessed_from: None,
            pulse: None,
            heard: None,
            snapshot_of: None,
            snapshot_due: 0,
        });
        (input, spool)
    }

    /// Says that a followed input exists, so that it is shown even while it is empty.
    pub fn announce(&mut self, input: InputId, ages: Ages, now: Millis) {
        if let Some(followed) = self.followed.iter_mut().find(|followed| followed.input == input) {
            let (started_at, changed_at) = (now.saturating_sub(ages.started_ms), now.saturating_sub(ages.changed_ms));
            followed.pulse.get_or_insert(Pulse { started_at, changed_at, will_end: ages.will_end });
        }
    }

    /// `None` unless the log is being followed.
    pub fn pulse(&self, id: LogId) -> Option<Pulse> {
        self.followed.iter().find(|followed| followed.draft.as_ref().is_some_and(|(draft, _)| *draft == id))?.pulse
    }

    pub fn is_following(&self) -> bool {
        !self.followed.is_empty()
    }

    /// Whether text comes so fast that drawing it often would only slow its reading.
    pub fn is_flooded(&self) -> bool {
        self.followed.iter().any(Followed::is_flooded)
    }

    /// Whether all that is left to do is to keep up with logs that are on show.
    pub fn is_only_following(&self) -> bool {
        let is_shown = |followed: &Followed| !followed.bytes.is_complete() && followed.snapshot_of.is_some();
        let is_waiting = |input: InputId| self.intake.is_unfinished(input);
        self.is_following()
            && self.followed.iter().all(is_shown)
            && !(0..self.next_input.0).map(InputId).any(is_waiting)
    }

    /// Analyses the followed logs that have grown, as far as that is due. Returns how long until more is.
    pub fn snapshot(&mut self, clock: &dyn Fn() -> Millis) -> Option<Millis> {
        let mut waits = Vec::new();
        for followed in
            self.followed.iter_mut().filter(|followed| !followed.is_handed_over && !followed.bytes.is_complete())
        {
            let Some(Entry::Log(log)) = followed.draft.as_ref().map(|(id, _)| &mut self.entries[id.0 as usize]) else {
                continue;
            };
            let (size, now, is_flooded) = (followed.bytes.size(), clock(), followed.is_flooded());
            let pulse = followed.pulse.get_or_insert(Pulse { started_at: now, changed_at: now, will_end: true });
            if followed.heard.replace(size).is_some_and(|heard| heard != size) {
                pulse.changed_at = now;
            }
            if followed.snapshot_of == Some(size) {
                continue;
            }
            let latest = followed.snapshot_due + if is_flooded { LONGEST_FLOOD_WAIT } else { 0 };
            let due = (pulse.changed_at + FLOOD_PAUSE).clamp(followed.snapshot_due, latest);
            if now < due {
                log.show_unfinished_line();
                waits.push(due - now);
                continue;
            }
            log.snapshot();
            let end = clock();
            followed.snapshot_of = Some(size);
            followed.snapshot_due =
                end + (SNAPSHOT_REST * end.saturating_sub(now)).clamp(LEAST_SNAPSHOT_GAP, LONGEST_SNAPSHOT_GAP);
        }
        waits.into_iter().min()
    }

    /// Does a piece of work on a followed input, and returns its cost. `None` when there is none to do.
    pub(super) fn step_followed(&mut self, budget: u64) -> Option<u64> {
        (0..self.followed.len()).find_map(|index| {
            let followed = &self.followed[index];
            if followed.is_handed_over {
                return None;
            }
            if followed.bytes.is_complete() || !self.guess(index) {
                let followed = &mut self.followed[index];
                followed.is_handed_over = true;
                self.intake.add(followed.input, &followed.path, followed.bytes.clone());
                return Some(0);
            }
            let (id, draft) = self.followed[index].draft.as_mut()?;
            let (id, decoded) = (*id, draft.feed());
            self.read(id, budget).or(decoded)
        })
    }

    /// Until there is a full sample, more text may change the guess. False when there can be no draft.
    fn guess(&mut self, index: usize) -> bool {
        let followed = &mut self.followed[index];
        let seen = followed.bytes.size().min(2 * SAMPLE_BYTES as u64);
        let is_there = seen > 0 || followed.pulse.is_some();
        if !is_there || followed.guessed_from.replace(seen) == Some(seen) {
            return true;
        }
        let Some(draft) = Draft::of(&followed.path, &followed.bytes, &self.store) else { return false };
        let (input, earlier) = (followed.input, followed.draft.take());
        let log = self.new_log(input, draft.source(), self.options.format);
        self.followed[index].draft = Some(match earlier {
            Some((id, earlier)) if earlier.is_like(&draft) && self.has_format_of(id, &log) => (id, earlier),
            Some((id, _)) => {
                (self.followed[index].snapshot_of, self.followed[index].snapshot_due) = (None, 0);
                (self.replace(id, log), draft)
            }
            None => (self.push(input, Entry::Log(log)), draft),
        });
        true
    }

    pub(super) fn is_followed(&self, input: InputId) -> bool {
        self.followed.iter().any(|followed| followed.input == input)
    }

    /// The intake has spoken, so the input is followed no longer. Returns its draft.
    pub(super) fn take_draft(&mut self, input: InputId) -> Option<LogId> {
        let index = self.followed.iter().position(|followed| followed.input == input)?;
        self.followed.remove(index).draft.map(|(id, _)| id)
    }

    /// The input turned out to be no log, such as an empty one. What was shown of it stays.
    pub(super) fn end_draft(&mut self, input: InputId) {
        if let Some(log) = self.take_draft(input).and_then(|id| self.log_mut(id)) {
            log.stop();
        }
    }

    /// Gives the entry of a draft to the log that the intake found.
    pub(super) fn succeed(&mut self, draft: LogId, log: Log) -> LogId {
        let is_same = self.log(draft).is_some_and(|draft| draft.has_source_of(&log)) && self.has_format_of(draft, &log);
        if is_same { draft } else { self.replace(draft, log) }
    }

    /// By title, which also tells what a recording holds.
    fn has_format_of(&self, id: LogId, other: &Log) -> bool {
        self.log(id).is_some_and(|log| log.text.format.full_title() == other.text.format.full_title())
    }

    fn replace(&mut self, id: LogId, mut log: Log) -> LogId {
        log.generation = self.log(id).map_or(0, |earlier| earlier.generation + 1);
        self.entries[id.0 as usize] = Entry::Log(log);
        id
    }
}
