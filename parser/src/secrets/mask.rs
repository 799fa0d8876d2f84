//! The secrets that whole logs gave away, known wherever they stand.

use std::borrow::Cow;
use std::mem::take;
use std::ops::Range;
use std::sync::Arc;

use aho_corasick::MatchKind;
use aho_corasick::automaton::Automaton;
use aho_corasick::nfa::noncontiguous::NFA;
use foldhash::HashSet;
use memchr::memmem;

use super::colours::Uncoloured;
use super::stream::Pieces;
use super::tokens::is_word_start;
use super::values::{is_among, is_made_up};
use super::{Finder, Secret, SecretKind, merged, write_masked};
use crate::store::{Bytes, Lock};

/// Room for 50,000 tokens. Past it, a secret is still masked on each line that gives it away.
const MOST_BYTES: usize = 2 << 20;
const CHUNK_BYTES: usize = 1 << 20;
const LONGEST_VALUE: usize = 16 << 10;
/// A shorter value would be met by chance.
const SHORTEST_VALUE: usize = 6;
/// Of a secret's start, before the place where it was clipped.
const SHORTEST_START: usize = 3;
/// Of any other part of a secret.
const SHORTEST_PART: usize = 8;
const CLIP: &str = "…";
/// The passwords of throwaway databases. Masking these words everywhere would hide the log, and keep no secret.
#[rustfmt::skip]
const WELL_KNOWN: &[&str] = &[
    "postgres", "mariadb", "mongodb", "rabbitmq", "elastic", "oracle", "docker", "password", "passwd", "secret",
    "changeit", "changeme", "default", "testing", "android", "travis", "runner", "invalid", "test", "pass", "root", "admin", "user",
];

/// Masks text that comes from the logs that it was learnt from. Clones share what they know.
#[derive(Clone, Default)]
pub struct Mask(Vec<Arc<Known>>);

struct Known {
    /// One to a line.
    values: Vec<u8>,
    searcher: NFA,
    is_full: bool,
}

impl Mask {
    /// `text` with each likely secret, and each telling part of one, replaced by [`super::MASK`].
    ///
    /// It is for headlines, names and quotes, however they were composed or clipped. It keeps the number of lines.
    pub fn text<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let mut found = Finder { known: self.clone(), ..Finder::default() }.find(text.as_bytes());
        let plain = Uncoloured::of(text.as_bytes());
        let parts = self.0.iter().flat_map(|known| known.parts(&plain.bytes));
        found.extend(parts.map(|part| Secret { range: plain.raw(&part), kind: SecretKind::Repeat }));
        if found.is_empty() {
            return text.into();
        }
        let mut masked = Vec::new();
        write_masked(text.as_bytes(), &merged(found), &mut masked);
        String::from_utf8_lossy(&masked).into_owned().into()
    }

    /// Whether a search term holds a secret, or is a part of one, in any case and also as a regular expression.
    pub fn is_given_away_by(&self, term: &str) -> bool {
        let plain = term.replace('\\', "").to_ascii_lowercase();
        let holds = |known: &Arc<Known>| memmem::find(&known.values.to_ascii_lowercase(), plain.as_bytes()).is_some();
        self.text(term) != term || plain.len() >= SHORTEST_VALUE && self.0.iter().any(holds)
    }

    /// Whether the logs held more different secrets than it can know.
    pub fn is_full(&self) -> bool {
        self.0.iter().any(|known| known.is_full)
    }

    pub(super) fn find(&self, text: &Uncoloured, found: &mut Vec<Secret>) {
        let bytes = &*text.bytes;
        for hit in self.0.iter().flat_map(|known| known.searcher.try_find_iter(bytes.into()).into_iter().flatten()) {
            let is_word_end = text.is_seam(hit.end()) || !bytes.get(hit.end()).is_some_and(u8::is_ascii_alphanumeric);
            // A word or a number may be a part of another by chance.
            if is_made_up(&bytes[hit.range()]) || is_word_start(text, hit.start()) && is_word_end {
                found.push(Secret { range: hit.range(), kind: SecretKind::Repeat });
            }
        }
    }
}

/// The mask for several logs.
impl FromIterator<Mask> for Mask {
    fn from_iter<T: IntoIterator<Item = Mask>>(masks: T) -> Self {
        Self(masks.into_iter().flat_map(|mask| mask.0).collect())
    }
}

impl Known {
    /// What clipping, or dropping the folders of a path, left of the values.
    fn parts(&self, text: &[u8]) -> Vec<Range<usize>> {
        let mut parts = Vec::new();
        for end in memmem::find_iter(text, CLIP) {
            let kept =
                |value: &[u8]| (SHORTEST_START..value.len()).rfind(|&kept| text[..end].ends_with(&value[..kept]));
            parts.extend(self.values.split(|&byte| byte == b'\n').filter_map(kept).max().map(|kept| end - kept..end));
        }
        for (start, probe) in text.windows(SHORTEST_PART).enumerate() {
            let is_start =
                probe[0].is_ascii_alphanumeric() && !text[..start].last().is_some_and(u8::is_ascii_alphanumeric);
            let Some(at) = is_start.then(|| memmem::find(&self.values, probe)).flatten() else { continue };
            let shared = self.values[at..].iter().zip(&text[start..]);
            let length = shared.take_while(|(one, other)| one == other && one.is_ascii_graphic()).count();
            if length >= SHORTEST_PART && is_made_up(&text[start..start + length]) {
                parts.push(start..start + length);
            }
        }
        parts
    }
}

/// Reads logs a chunk at a time, and makes their [`Mask`].
#[derive(Clone, Default)]
pub struct Learner {
    pieces: Pieces,
    values: HashSet<Vec<u8>>,
    bytes: usize,
    is_full: bool,
}

impl Learner {
    /// A whole log. After a fault it knows what came before: whoever quotes the rest meets the fault too.
    pub fn read(&mut self, bytes: &Bytes) {
        let mut offset = 0;
        while let Some(chunk) = bytes.read(offset, CHUNK_BYTES).ok().filter(|chunk| !chunk.is_empty()) {
            offset += chunk.len() as u64;
            self.push(&chunk, false);
        }
        self.push(&[], true);
    }

    /// Another log may follow the last chunk of one.
    pub fn push(&mut self, chunk: &[u8], is_last: bool) {
        self.pieces.push(chunk, is_last, &mut |bytes, secrets| {
            for secret in secrets {
                let value = Uncoloured::of(&bytes[secret.range.clone()]).bytes;
                let is_well_known = |word: &[u8]| is_among(word, WELL_KNOWN);
                let is_telling =
                    value.len() >= SHORTEST_VALUE && !value.split(|byte| b"_-".contains(byte)).all(is_well_known);
                let is_wanted = value.len() <= LONGEST_VALUE && (is_telling || secret.kind == SecretKind::Declared);
                if is_wanted && !self.values.contains(&*value) {
                    self.is_full |= self.bytes + value.len() > MOST_BYTES;
                    if !self.is_full {
                        self.bytes += value.len();
                        self.values.insert(value.into_owned());
                    }
                }
            }
        });
    }

    pub fn finish(self) -> Mask {
        let mut values: Vec<Vec<u8>> = self.values.into_iter().collect();
        values.sort();
        let searcher = NFA::builder().match_kind(MatchKind::LeftmostLongest).build(&values).ok();
        let known = searcher.map(|searcher| Known { values: values.join(&b'\n'), searcher, is_full: self.is_full });
        Mask(known.filter(|_| !values.is_empty()).map(Arc::new).into_iter().collect())
    }
}

/// A log's mask, learnt when it is first needed, and then only from what the log has gained.
#[derive(Default)]
pub struct Cache(Lock<Learnt>);

#[derive(Default)]
struct Learnt {
    learner: Learner,
    offset: u64,
    mask: Mask,
}

impl Cache {
    pub fn mask(&self, bytes: &Bytes) -> Mask {
        while !self.learn(bytes) {}
        self.0.read().mask.clone()
    }

    /// Reads one more chunk, and returns whether that was the last. A fault ends the log, as in [`Learner::read`].
    pub fn learn(&self, bytes: &Bytes) -> bool {
        let (Learnt { learner, offset, mask }, size) = (&mut *self.0.write(), bytes.size());
        if *offset < size {
            let chunk = bytes.read(*offset, CHUNK_BYTES).unwrap_or_default();
            *offset = if chunk.is_empty() { size } else { *offset + chunk.len() as u64 };
            learner.push(&chunk, false);
            if *offset >= size {
                // The last line of a growing log may go on.
                let mut ended =
                    if bytes.is_complete() && *offset == bytes.size() { take(learner) } else { learner.clone() };
                ended.push(&[], true);
                *mask = ended.finish();
            }
        }
        *offset >= size
    }
}
