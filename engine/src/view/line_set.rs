//! A set of lines, at one bit for each line of the log, so that a match on every line costs little.

use whyred_parser::units::{LineNo, LineRange};

const WORDS_IN_BLOCK: usize = 32;

#[derive(Debug, Clone, Default)]
pub struct LineSet {
    words: Vec<u64>,
    /// How many members come before each block of words.
    before_block: Vec<u64>,
    count: u64,
}

impl LineSet {
    /// Lines must be added in order. Adding the last one again does nothing.
    pub fn push(&mut self, line: LineNo) {
        let (word, bit) = position(line);
        if word >= self.words.len() {
            self.words.resize(word + 1, 0);
            self.before_block.resize(word / WORDS_IN_BLOCK + 1, self.count);
        }
        self.count += u64::from(self.words[word] & bit == 0);
        self.words[word] |= bit;
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    pub fn contains(&self, line: LineNo) -> bool {
        let (word, bit) = position(line);
        self.words.get(word).is_some_and(|word| word & bit != 0)
    }

    /// How many members come before `line`.
    pub fn rank(&self, line: LineNo) -> u64 {
        let (word, bit) = position(line);
        let Some(last) = self.words.get(word) else { return self.count };
        let block = word / WORDS_IN_BLOCK;
        let whole: u32 = self.words[block * WORDS_IN_BLOCK..word].iter().map(|word| word.count_ones()).sum();
        self.before_block[block] + u64::from(whole + (last & (bit - 1)).count_ones())
    }

    pub fn count_in(&self, lines: LineRange) -> u64 {
        self.rank(lines.last + 1).saturating_sub(self.rank(lines.first))
    }

    /// The member with `rank` members before it.
    pub fn nth(&self, rank: u64) -> Option<LineNo> {
        let block = self.before_block.partition_point(|&before| before <= rank).checked_sub(1)?;
        self.iter_from_word(block * WORDS_IN_BLOCK).nth(usize::try_from(rank - self.before_block[block]).ok()?)
    }

    /// The nearest member after `line`, or before it, going round at the end.
    pub fn next(&self, line: LineNo, is_backward: bool) -> Option<LineNo> {
        let rank = if is_backward { (self.rank(line) + self.count).checked_sub(1)? } else { self.rank(line + 1) };
        self.nth(rank.checked_rem(self.count)?)
    }

    pub fn iter(&self) -> impl Iterator<Item = LineNo> {
        self.iter_from_word(0)
    }

    fn iter_from_word(&self, start: usize) -> impl Iterator<Item = LineNo> {
        self.words[start..].iter().zip(start as u64..).flat_map(|(&word, index)| {
            let remaining = std::iter::successors(Some(word), |bits| Some(bits & bits.wrapping_sub(1)));
            remaining
                .take_while(|&bits| bits != 0)
                .map(move |bits| LineNo(index * 64 + u64::from(bits.trailing_zeros())))
        })
    }
}

fn position(line: LineNo) -> (usize, u64) {
    (usize::try_from(line.0 / 64).unwrap_or(usize::MAX), 1 << (line.0 % 64))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]

        #[test]
        fn it_agrees_with_a_sorted_list(members in prop::collection::btree_set(1..20_000_u64, 0..60), probe in 0..21_000_u64) {
            let members: Vec<LineNo> = members.into_iter().map(LineNo).collect();
            let probe = LineNo(probe);
            let mut set = LineSet::default();
            members.iter().for_each(|&line| set.push(line));
            prop_assert_eq!(&set.iter().collect::<Vec<_>>(), &members);
            prop_assert_eq!(set.rank(probe) as usize, members.partition_point(|&line| line < probe));
            prop_assert_eq!(set.next(probe, false), members.iter().find(|&&line| line > probe).or(members.first()).copied());
            prop_assert_eq!(set.next(probe, true), members.iter().rfind(|&&line| line < probe).or(members.last()).copied());
        }
    }
}
