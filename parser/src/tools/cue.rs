//! How a tool names the lines that it reads, and the quick test that is worked out from that.

use super::Context;
use crate::outline::tasks::prefix::Style;

/// Takes the line without its cue. `None` means only that there was nothing more to do.
pub type Read<T> = fn(&mut T, &str, &mut Context) -> Option<()>;

pub trait Tool: Clone + Default + 'static {
    /// The first cue that fits a line has it.
    const LINES: &'static [(Cue, Read<Self>)];

    /// Takes each line that fits no cue, blank ones too, after [`Context::listen`].
    fn other_line(&mut self, _cx: &mut Context) -> Option<()> {
        None
    }

    /// The step or the log has ended.
    fn finish(&mut self, _cx: &mut Context) {}
}

/// What picks out a line, once the space around it is gone.
#[derive(Debug, Clone, Copy)]
pub enum Cue {
    Starts(&'static str),
    Ends(&'static str),
    /// These words follow the first.
    AfterWord(&'static str),
    /// It starts with a digit.
    Digit,
    /// It had a prefix of this style.
    Prefixed(Style),
}

/// A line, ready for the cues.
#[derive(Clone, Copy)]
pub struct Cued<'a> {
    pub text: &'a str,
    pub after_word: &'a str,
    pub style: Option<Style>,
    /// Whether it starts with a task's prefix. Its end is then that task's business.
    pub is_start_only: bool,
}

impl Cue {
    /// The line without the cue, if it fits.
    #[inline]
    pub fn rest<'a>(self, line: &Cued<'a>) -> Option<&'a str> {
        match self {
            Self::Starts(start) => whyred_scan::after(line.text, start),
            _ if line.is_start_only => None,
            Self::Ends(end) => line.text.strip_suffix(end),
            Self::AfterWord(words) => whyred_scan::after(line.after_word, words),
            Self::Digit => Some(line.text).filter(|text| matches!(text.as_bytes(), [b'0'..=b'9', ..])),
            Self::Prefixed(style) => (line.style == Some(style)).then_some(line.text),
        }
    }
}

/// One bit for each tool, by its place in the list.
pub type Set = u64;

/// For each of three bytes, the tools that allow each value.
struct Print([[Set; 256]; 3]);

impl Print {
    const EMPTY: Self = Self([[0; 256]; 3]);

    const fn add(&mut self, tool: Set, cue: &[u8], is_backward: bool) {
        let mut cell = 0;
        while cell < 3 * 256 {
            let (place, byte) = (cell / 256, cell % 256);
            if place >= cue.len() || cue[if is_backward { cue.len() - 1 - place } else { place }] as usize == byte {
                self.0[place][byte] |= tool;
            }
            cell += 1;
        }
    }

    #[inline(always)]
    fn tools(&self, [first, second, third]: [u8; 3]) -> Set {
        self.0[0][usize::from(first)] & self.0[1][usize::from(second)] & self.0[2][usize::from(third)]
    }
}

/// Says which tools may want a line, from nine of its bytes.
pub struct Wanted {
    starts: Print,
    ends: Print,
    after_word: Print,
    digit: Set,
    prefixed: [Set; Style::COUNT],
}

impl Wanted {
    pub const NONE: Self = Self {
        starts: Print::EMPTY,
        ends: Print::EMPTY,
        after_word: Print::EMPTY,
        digit: 0,
        prefixed: [0; Style::COUNT],
    };

    pub const fn add<T: Tool>(&mut self, tool: Set) {
        let mut place = 0;
        while place < T::LINES.len() {
            match T::LINES[place].0 {
                Cue::Starts(start) => self.starts.add(tool, start.as_bytes(), false),
                Cue::Ends(end) => self.ends.add(tool, end.as_bytes(), true),
                Cue::AfterWord(words) => self.after_word.add(tool, words.as_bytes(), false),
                Cue::Digit => self.digit |= tool,
                Cue::Prefixed(style) => self.prefixed[style as usize] |= tool,
            }
            place += 1;
        }
    }

    #[inline(always)]
    pub fn tools(&self, line: &Cued) -> Set {
        let start = head(line.text);
        if line.is_start_only {
            return self.starts.tools(start);
        }
        let end = line.text.as_bytes().last_chunk().map_or([0; 3], |&[first, second, third]| [third, second, first]);
        self.starts.tools(start)
            | self.ends.tools(end)
            | self.after_word.tools(head(line.after_word))
            | if start[0].is_ascii_digit() { self.digit } else { 0 }
            | line.style.map_or(0, |style| self.prefixed[style as usize])
    }
}

#[inline(always)]
fn head(text: &str) -> [u8; 3] {
    match *text.as_bytes() {
        [first, second, third, ..] => [first, second, third],
        [first, second] => [first, second, 0],
        [first] => [first, 0, 0],
        [] => [0; 3],
    }
}

#[inline(never)]
pub fn read<T: Tool>(tool: &mut T, line: &Cued, cx: &mut Context) {
    match T::LINES.iter().find_map(|(cue, read)| Some((cue.rest(line)?, read))) {
        Some((rest, read)) => read(tool, rest, cx),
        None if cx.is_listening() && !line.is_start_only => tool.other_line(cx),
        None => None,
    };
}

/// From the tools' modules, each with a `Reader`, makes the readers of one stream and the table of who wants what.
macro_rules! tools {
    ($($tool:ident,)*) => {
        #[allow(non_camel_case_types)]
        enum Place {
            $($tool,)*
        }

        #[derive(Clone, Default)]
        struct Readers {
            $($tool: $tool::Reader,)*
        }

        static WANTED: Wanted = {
            let mut wanted = Wanted::NONE;
            $(wanted.add::<$tool::Reader>(1 << Place::$tool as u32);)*
            wanted
        };

        impl Readers {
            fn read(&mut self, mut tools: cue::Set, line: &cue::Cued, cx: &mut Context) {
                while tools != 0 {
                    cx.tool = 1 << tools.trailing_zeros();
                    tools ^= cx.tool;
                    match cx.tool.trailing_zeros() {
                        $(place if place == Place::$tool as u32 => cue::read(&mut self.$tool, line, cx),)*
                        _ => {}
                    }
                }
            }

            fn finish(&mut self, cx: &mut Context) {
                $(
                    cx.tool = 1 << Place::$tool as u32;
                    self.$tool.finish(cx);
                )*
            }
        }

        /// Each tool's name and cues.
        #[cfg(test)]
        fn listed() -> Vec<(&'static str, Vec<cue::Cue>)> {
            vec![$((stringify!($tool), <$tool::Reader>::LINES.iter().map(|line| line.0).collect()),)*]
        }
    };
}

pub(super) use tools;
