//! The bytes that a line must start with to fit an anchored pattern, which is cheaper to ask than the regex.

use regex_syntax::hir::{Class, Hir, HirKind, Look};

#[derive(Clone, Copy)]
pub struct Starts([u64; 4]);

impl Starts {
    pub const ANY: Self = Self([u64::MAX; 4]);

    pub fn of(hir: &Hir) -> Self {
        let mut starts = Self([0; 4]);
        let is_anchored = hir.properties().look_set_prefix().contains(Look::Start);
        if is_anchored && !starts.gather(hir) { starts } else { Self::ANY }
    }

    pub fn allows(&self, text: &str) -> bool {
        text.bytes().next().is_none_or(|byte| self.0[usize::from(byte / 64)] >> (byte % 64) & 1 == 1)
    }

    /// Adds the first bytes of `hir`, and returns whether it can match without any.
    fn gather(&mut self, hir: &Hir) -> bool {
        match hir.kind() {
            HirKind::Empty | HirKind::Look(_) => return true,
            HirKind::Capture(capture) => return self.gather(&capture.sub),
            HirKind::Repetition(repetition) => return self.gather(&repetition.sub) || repetition.min == 0,
            HirKind::Concat(parts) => return parts.iter().all(|part| self.gather(part)),
            HirKind::Alternation(branches) => return branches.iter().filter(|branch| self.gather(branch)).count() > 0,
            HirKind::Literal(literal) => literal.0.iter().take(1).for_each(|&byte| self.add(byte, byte)),
            HirKind::Class(Class::Bytes(class)) => class.iter().for_each(|range| self.add(range.start(), range.end())),
            HirKind::Class(Class::Unicode(class)) => {
                for range in class.iter() {
                    let byte = |letter: char, beyond: u8| if letter.is_ascii() { letter as u8 } else { beyond };
                    self.add(byte(range.start(), 0x80), byte(range.end(), 0xff));
                }
            }
        }
        false
    }

    fn add(&mut self, first: u8, last: u8) {
        (first..=last).for_each(|byte| self.0[usize::from(byte / 64)] |= 1 << (byte % 64));
    }
}
