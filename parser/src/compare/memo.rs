//! A fixed-size cache from a line's quick hash to what was worked out for it. Most lines of a big log differ
//! from an earlier one only in their digits, and most lines of a log are in its baseline.

use crate::shape::Shape;

/// 32 MiB of slots.
const MOST_SLOTS: u64 = 1 << 21;
const BYTES_OF_LOG_FOR_A_SLOT: u64 = 64;
/// Slots in one cache line.
const WAYS: usize = 4;
const STATE_BITS: u64 = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum State {
    /// So far only the baseline has it.
    Learnt = 1,
    Old = 2,
    New = 3,
}

pub struct Memo {
    /// Pairs of a key, whose low bits are the state or 0 when empty, and a shape.
    slots: Vec<[u64; 2]>,
}

impl Memo {
    pub fn for_bytes(bytes: u64) -> Self {
        let count = (bytes / BYTES_OF_LOG_FOR_A_SLOT).clamp(WAYS as u64, MOST_SLOTS).next_power_of_two();
        Self { slots: vec![[0; 2]; count as usize] }
    }

    #[inline]
    pub fn get(&self, key: u64) -> Option<(Shape, State)> {
        let [stored, shape] = self.slots[self.slot_for(key)];
        let state = match stored ^ (key & !STATE_BITS) {
            1 => State::Learnt,
            2 => State::Old,
            3 => State::New,
            _ => return None,
        };
        Some((Shape(shape), state))
    }

    #[inline]
    pub fn put(&mut self, key: u64, shape: Shape, state: State) {
        let slot = self.slot_for(key);
        self.slots[slot] = [key & !STATE_BITS | state as u64, shape.0];
    }

    /// The key's own slot, else an empty one, else the last of its set. Evicting only that one keeps the
    /// baseline's early lines for the log's, which come in the same order.
    #[inline]
    fn slot_for(&self, key: u64) -> usize {
        let mut slot = (key >> 32) as usize & (self.slots.len() - WAYS);
        let last = slot + WAYS - 1;
        while slot < last && self.slots[slot][0] != 0 && self.slots[slot][0] ^ key > STATE_BITS {
            slot += 1;
        }
        slot
    }
}
