//! A line's text, cut into segments by colour, link and match. Styling never changes the text.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::links::{self, Link};
use super::long_line::{PIECE_BYTES, Piece};
use super::search::Search;
use whyred_parser::outline::Origin;
use whyred_parser::text::Line;
use whyred_parser::text::terminal::{Screen, Style};
use whyred_parser::words::is_web_address;

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Body {
    pub segments: Vec<Segment>,
    /// Bytes of the line's text before and after this row. Both are 0 unless the line is long.
    pub before: u64,
    pub after: u64,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Segment {
    pub text: String,
    pub style: Style,
    /// Always an `http` or `https` address.
    pub link: Option<String>,
    pub is_match: bool,
    /// For a task's prefix.
    pub tint: Option<u8>,
}

impl Body {
    pub fn text(&self) -> String {
        self.segments.iter().map(|segment| segment.text.as_str()).collect()
    }

    /// `origin` is given for a line of a diagnostic, whose locations link to the source.
    pub(super) fn of(line: &Line, piece: Piece, search: Option<&Search>, origin: Option<&Origin>) -> Self {
        let Piece { range, before, after } = piece;
        let mut screen = Screen::default();
        screen.draw(line.body, line.style);
        let mut runs = screen.runs();
        runs.retain(|run| overlap(&run.range, &range) && screen.text() == line.text);

        let is_near = |span: &Range<usize>| overlap(span, &range);
        let written = runs
            .iter()
            .filter_map(|run| Some((run.range.clone(), run.link.filter(|link| is_web_address(link))?.to_owned())));
        let sources = origin.into_iter().flat_map(|origin| links::sources(line.text, origin));
        let links: Vec<Link> =
            written.chain(links::addresses(line.text)).chain(sources).filter(|(span, _)| is_near(span)).collect();
        // A long line has many rows, and each searches only its own surroundings.
        let from = line.text.floor_char_boundary(range.start.saturating_sub(PIECE_BYTES));
        let around = &line.text[from..line.text.floor_char_boundary(range.end + PIECE_BYTES)];
        let spans = search.into_iter().flat_map(|search| search.finder.spans(around));
        let matches: Vec<Range<usize>> = spans.map(|span| from + span.start..from + span.end).filter(is_near).collect();

        let mut segments = Vec::new();
        let mut start = range.start;
        while start < range.end {
            let spans = runs.iter().map(|run| &run.range).chain(links.iter().map(|(span, _)| span)).chain(&matches);
            let end =
                spans.flat_map(|span| [span.start, span.end]).filter(|&edge| edge > start).fold(range.end, usize::min);
            segments.push(Segment {
                text: line.text[start..end].to_owned(),
                style: runs.iter().find(|run| run.range.contains(&start)).map(|run| run.style).unwrap_or_default(),
                link: links.iter().find(|(span, _)| span.contains(&start)).map(|(_, target)| target.clone()),
                is_match: matches.iter().any(|span| span.contains(&start)),
                tint: None,
            });
            start = end;
        }
        Self { segments, before, after }
    }
}

fn overlap(left: &Range<usize>, right: &Range<usize>) -> bool {
    left.start < right.end && right.start < left.end
}
