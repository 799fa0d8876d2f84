//! Stretches of a large log that another worker searches. That takes a fifth off a regular expression on two cores.
//! Plain words are found about as fast as text can be handed over, so they are never lent.

use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};
use whyred_parser::envelope;
use whyred_parser::store::Bytes;
use whyred_parser::text::{Cursor, Place, Text};

use super::{Finder, Hits, Pattern, Search, Stretch};

/// Less is searched before another worker has started.
const BYTES_WORTH_HELP: u64 = 64 << 20;

/// All that it takes to search a stretch, but for its text.
#[derive(Clone, Serialize, Deserialize)]
pub struct SearchCopy {
    pattern: Pattern,
    format: String,
    start: Place,
}

pub struct SearchLoan {
    pub request: SearchCopy,
    pub text: Vec<u8>,
    hits: Arc<OnceLock<Hits>>,
}

impl SearchCopy {
    /// `finder` is kept between stretches, since a pattern may take longer to compile than to run on one.
    pub fn run(self, text: Bytes, finder: &mut Option<Finder>) -> Option<Hits> {
        if finder.as_ref().is_none_or(|finder| finder.pattern.as_ref() != Some(&self.pattern)) {
            *finder = Finder::of_pattern(&self.pattern).ok()?;
        }
        let (format, mut hits) = (envelope::by_name(&self.format).ok()?.syntax(), Hits::default());
        let mut cursor = Cursor::new(text, format, Place { offset: 0, ..self.start }).without_triggers();
        finder.as_mut()?.read(&mut cursor, u64::MAX, &mut hits).ok().map(|_| hits)
    }
}

impl SearchLoan {
    /// Without an answer, the stretch is searched here.
    pub fn give_back(self, answer: Option<Hits>) {
        _ = self.hits.set(answer.or_else(|| self.request.run(self.text.into(), &mut None)).unwrap_or_default());
    }
}

impl Search {
    pub fn wants_help(&self, text: &Text) -> bool {
        let is_far_behind = |cursor: &Cursor| text.bytes.size() >= cursor.place().offset + BYTES_WORTH_HELP;
        self.cursor.as_ref().is_some_and(is_far_behind) && self.can_lend(text)
    }

    /// The other worker knows a format only by its name.
    fn can_lend(&self, text: &Text) -> bool {
        let is_regex = self.finder.pattern.as_ref().is_some_and(|pattern| pattern.is_regex);
        is_regex && !self.is_live && text.format.inner.is_none() && envelope::by_name(text.format.name).is_ok()
    }

    /// Whole lines, of `budget` bytes at most. `None` where the next are better searched here.
    pub fn lend(&mut self, text: &Text, budget: u64) -> Option<SearchLoan> {
        let pattern = self.can_lend(text).then(|| self.finder.pattern.clone())??;
        let cursor = self.cursor.as_mut().filter(|cursor| !cursor.place().is_mid_line)?;
        let (start, places) = (*cursor.place(), text.index.checkpoints());
        let within = &places[..places.partition_point(|place| place.offset <= start.offset + budget)];
        let end = within.last().filter(|end| end.offset > start.offset)?;
        // A fault comes again in the next step, which reports it.
        let (copy, hits) = (cursor.take_until(end).ok()?, Arc::default());
        self.waiting.push_back(Stretch { hits: Arc::clone(&hits), next_line: end.line });
        let request = SearchCopy { pattern, format: text.format.name.into(), start };
        Some(SearchLoan { request, text: copy, hits })
    }
}
