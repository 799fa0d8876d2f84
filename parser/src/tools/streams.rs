//! Sorts lines by their prefixes, so that each task's are read as if it had run alone.

use foldhash::HashMap;

use super::context::{Context, Shared, State};
use super::cue::Cued;
use super::{Readers, WANTED, teamcity};
use crate::level::Level;
use crate::outline::Builder;
use crate::outline::tasks::TaskId;
use crate::outline::tasks::prefix::{self, Prefix, Style};
use crate::text::Line;
use crate::text::Tag;
use crate::units::LineNo;

/// Prefixes of runners inside runners, as with Turborepo in a Docker build.
const MOST_PREFIXES: usize = 3;
const MOST_STREAMS: usize = 20_000;

#[derive(Clone)]
pub struct Streams {
    /// The first is the lines with no prefix.
    all: Vec<Stream>,
    /// By the stream around it, that stream's round, and its prefix.
    places: HashMap<(usize, u32, Style, u64), usize>,
}

#[derive(Clone, Default)]
struct Stream {
    state: State,
    readers: Readers,
}

impl Default for Streams {
    fn default() -> Self {
        Self { all: vec![Stream::default()], places: HashMap::default() }
    }
}

impl Streams {
    /// Whose a line is when nothing in it says.
    #[inline]
    pub fn owner(&self) -> Option<TaskId> {
        self.all[0].state.owner()
    }

    /// Gives the line to the tools that want it, and says whose it is.
    #[inline]
    pub fn read(&mut self, line: &Line, shared: &mut Shared, outline: &mut Builder) -> Option<TaskId> {
        let (mut place, mut text, mut style) = (0, line.text, None);
        let mut field = match line.raw {
            [.., b'}'] => prefix::field(line.raw, text),
            [.., b'\'', b']'] => teamcity::message(line.raw).and_then(|message| {
                text = message;
                teamcity::flow(message)
            }),
            _ => None,
        };
        let mut depth = 0;
        loop {
            let stream = &mut self.all[place];
            let words = whyred_scan::words(text);
            let may_have_prefix = words.indent == 0 && depth < MOST_PREFIXES && stream.state.only == 0;
            let found = field.take().or_else(|| prefix::find(text, words.first_end.filter(|_| may_have_prefix)?));
            let found = found.filter(|prefix| may_be_task(prefix, text, &stream.state, shared));
            let cued = Cued { text: words.text, after_word: words.after_first, style, is_start_only: found.is_some() };
            if found.is_none_or(|prefix| prefix.style != Style::Field) {
                stream.read(&cued, words.indent, line, shared, outline);
            }
            let Some((prefix, inner)) = found.and_then(|it| Some((it, self.enter(place, &it, line.number, shared)?)))
            else {
                return self.all[place].state.take_owner();
            };
            // With no time after its number, a line is BuildKit's own, and `[web 1/2]` in it is no prefix.
            let is_last = prefix.style == Style::Number && prefix.name.len() + 1 + prefix.rest.len() == text.len();
            depth = if is_last { MOST_PREFIXES } else { depth + 1 };
            (place, text, style) = (inner, prefix.rest, Some(prefix.style));
        }
    }

    #[inline(never)]
    fn enter(&mut self, outer: usize, prefix: &Prefix, line: LineNo, shared: &mut Shared) -> Option<usize> {
        let around = &self.all[outer].state;
        // BuildKit's reader has just seen the whole line, and knows it from a stack's frame.
        if prefix.style == Style::Number && !around.expects(Style::Number) {
            return None;
        }
        let key = (outer, around.round, prefix.style, whyred_scan::hash(prefix.name.as_bytes()));
        let known = self.places.get(&key).copied();
        if known.is_some_and(|place| !self.all[place].state.is_released) {
            return known;
        }
        // A task that was announced is no new candidate, so the limit on those does not bound its streams.
        let announced = (self.all.len() < MOST_STREAMS).then(|| shared.tasks.expected(prefix)).flatten();
        let task = announced.or_else(|| shared.tasks.candidate(prefix, around.owner(), line))?;
        self.places.insert(key, self.all.len());
        self.all.push(Stream { state: State::of(task), readers: Readers::default() });
        Some(self.all.len() - 1)
    }

    pub fn end_open_tasks(&mut self) {
        self.all[0].state.end_open_tasks();
    }

    /// The step or the log has ended with line `last`.
    pub fn finish(&mut self, last: LineNo, shared: &mut Shared, outline: &mut Builder) {
        for Stream { state, readers } in &mut self.all {
            readers.finish(&mut Context::after(last, state, shared, outline));
        }
        self.all.truncate(1);
        self.all[0].state.start_step();
        self.places = HashMap::default();
    }
}

impl Stream {
    #[inline(always)]
    fn read(&mut self, cued: &Cued, indent: usize, line: &Line, shared: &mut Shared, outline: &mut Builder) {
        let tools = if self.state.only == 0 { WANTED.tools(cued) | self.state.listening } else { self.state.only };
        if tools != 0 {
            let mut cx = Context::after(line.number, &mut self.state, shared, outline);
            (cx.text, cx.indent, cx.shown) = (cued.text, indent, line.text);
            cx.has_sections &= line.tag != Tag::Heading;
            self.readers.read(tools, cued, &mut cx);
        }
    }
}

/// Countless lines start with `word: ` or `two words: `, so for those a runner must have given cause.
#[inline]
fn may_be_task(prefix: &Prefix, text: &str, state: &State, shared: &Shared) -> bool {
    let is_called_for = match prefix.style {
        Style::Script => text.as_bytes()[prefix.name.len()] == b'$' || shared.tasks.has_prefix(prefix),
        Style::Package => {
            prefix.name.starts_with('@') || state.expects(Style::Package) || shared.tasks.has_prefix(prefix)
        }
        _ => true,
    };
    is_called_for && prefix.name.split(':').next().is_some_and(|word| Level::of(word).is_none())
}
