//! Finds the words that a pattern cannot match without, so that one search says which patterns are worth running.

use aho_corasick::automaton::Automaton;
use aho_corasick::dfa::DFA;
use regex_syntax::hir::{Class, Hir, HirKind};

use super::starts::Starts;

/// In lower case.
type Needle = Vec<u8>;

/// A longer needle is no rarer in practice, and makes the automaton larger.
const LONGEST: usize = 12;
const SHORTEST: usize = 2;

pub struct Gate {
    searcher: Option<DFA>,
    /// For each needle, the patterns that it stands for.
    owners: Vec<Vec<usize>>,
    /// Patterns with no needle, which every line must be tried against.
    ungated: Vec<usize>,
    /// For each pattern.
    starts: Vec<Starts>,
}

impl Gate {
    pub fn new(patterns: impl Iterator<Item = Option<Hir>>) -> Self {
        let (mut pairs, mut ungated, mut starts) = (Vec::new(), Vec::new(), Vec::new());
        for (place, hir) in patterns.enumerate() {
            starts.push(hir.as_ref().map_or(Starts::ANY, Starts::of));
            match hir.as_ref().and_then(of) {
                Some(needles) => pairs.extend(needles.into_iter().map(|needle| (needle, place))),
                None => ungated.push(place),
            }
        }
        pairs.sort();
        let alike = || pairs.chunk_by(|one, other| one.0 == other.0);
        let searcher = DFA::builder().ascii_case_insensitive(true).build(alike().map(|run| &run[0].0)).ok();
        if searcher.is_none() {
            ungated.extend(pairs.iter().map(|(_, place)| place));
        }
        let owners = alike().map(|run| run.iter().map(|(_, place)| *place).collect()).collect();
        Self { searcher, owners, ungated, starts }
    }

    /// The patterns that may match, in order.
    pub fn candidates(&self, text: &str) -> Vec<usize> {
        let may_start = |place: &&usize| self.starts[**place].allows(text);
        let mut places: Vec<usize> = Vec::with_capacity(32);
        places.extend(self.ungated.iter().filter(may_start));
        for found in self.searcher.iter().flat_map(|searcher| searcher.try_find_overlapping_iter(text.into())).flatten()
        {
            places.extend(self.owners[found.pattern()].iter().filter(may_start));
        }
        places.sort();
        places.dedup();
        places
    }
}

/// Needles of which every match holds at least one.
fn of(hir: &Hir) -> Option<Vec<Needle>> {
    match hir.kind() {
        HirKind::Literal(literal) => needle(&literal.0),
        HirKind::Capture(capture) => of(&capture.sub),
        HirKind::Repetition(repetition) if repetition.min > 0 => of(&repetition.sub),
        HirKind::Alternation(branches) => Some(branches.iter().map(of).collect::<Option<Vec<_>>>()?.concat()),
        HirKind::Concat(parts) => {
            let mut choices = Vec::new();
            let mut run = Vec::new();
            for part in parts {
                match (part.kind(), letter(part)) {
                    (HirKind::Literal(literal), _) => run.extend(&literal.0),
                    (_, Some(letter)) => run.push(letter),
                    _ => choices.extend([needle(&std::mem::take(&mut run)), of(part)]),
                }
            }
            choices.push(needle(&run));
            choices.into_iter().flatten().max_by_key(|needles| needles.iter().map(|needle| rarity(needle)).min())
        }
        _ => None,
    }
}

fn needle(bytes: &[u8]) -> Option<Vec<Needle>> {
    (bytes.len() >= SHORTEST).then(|| vec![bytes[..bytes.len().min(LONGEST)].to_ascii_lowercase()])
}

fn rarity(needle: &[u8]) -> usize {
    needle.iter().map(|&byte| if byte == b' ' { 1 } else { 3 }).sum()
}

/// The letter of a class such as `[Ee]`, which is what `(?i)` makes of one.
fn letter(hir: &Hir) -> Option<u8> {
    let bytes = match hir.kind() {
        HirKind::Class(Class::Bytes(class)) => class.clone(),
        HirKind::Class(Class::Unicode(class)) => class.to_byte_class()?,
        _ => return None,
    };
    let [upper, lower] = bytes.ranges() else { return None };
    let is_pair = upper.len() == 1 && lower.len() == 1 && upper.start().eq_ignore_ascii_case(&lower.start());
    is_pair.then_some(lower.start())
}
