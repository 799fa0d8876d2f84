//! Stack traces: the frames that belong to libraries, and stacks that were shown before.

use std::collections::HashMap;

use foldhash::fast::FixedState;

use super::facts::Facts;
use super::{NoiseKind, hide};
use whyred_parser::shape::Hash;
use whyred_parser::shape::paths::{has_library_name, is_library};

/// A line of a stack trace.
#[derive(Clone, Copy)]
pub struct Frame {
    is_library: bool,
    /// False for the source or the location under a frame's first line.
    is_first_line: bool,
    /// Python lists the frame that raised last; the others list it first.
    is_outermost_first: bool,
}

#[derive(Default)]
pub struct Reader {
    /// The frame that the next line may belong to, with its indentation.
    open: Option<(Frame, usize)>,
}

impl Reader {
    /// A location under a frame can show that the line before was a frame, or a library's.
    pub fn line(&mut self, content: &str, indent: usize, earlier: &mut [Facts]) -> Option<Frame> {
        let frame =
            |is_outermost_first| Frame { is_library: is_library(content), is_first_line: true, is_outermost_first };
        let under = self.open.filter(|&(_, depth)| indent > depth && !content.is_empty()).map(|(frame, _)| frame);
        if is_python_frame(content) {
            self.open = Some((frame(true), indent));
        } else if let Some(frame) = under.filter(|frame| frame.is_outermost_first) {
            return Some(Frame { is_first_line: false, ..frame });
        } else if under.is_some() && content.starts_with("at ") || indent > 0 && is_go_location(content) {
            let above = earlier.last_mut()?;
            let is_library = is_library(content) || under.is_some_and(|frame| frame.is_library);
            (above.frame, above.coarse) = (Some(Frame { is_library, ..frame(false) }), None);
            self.open = None;
            return Some(Frame { is_library, is_first_line: false, is_outermost_first: false });
        } else {
            self.open = is_frame(content).then(|| (frame(false), indent));
        }
        self.open.map(|(frame, _)| frame)
    }
}

fn is_python_frame(content: &str) -> bool {
    content.starts_with("File \"") && content.contains("\", line ")
        || content.split_once(": in ").is_some_and(|(place, _)| place.contains(".py:") || place.starts_with("<frozen "))
}

fn is_go_location(content: &str) -> bool {
    let mut fields = content.split(' ');
    fields.next().is_some_and(|place| place.contains(".go:") && !place.ends_with(':'))
        && fields.next().is_none_or(|offset| offset.starts_with("+0x"))
}

fn is_frame(content: &str) -> bool {
    let Some((first, rest)) = content.split_once(' ') else { return false };
    let is_number = |digits: &str| !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    // The JVM, Node and .NET; then Ruby; Rust; and gdb, the sanitizers and PHP.
    first == "at" && (rest.contains('(') || rest.contains(':'))
        || content.contains(":in `")
        || content.contains(":in '")
        || first.strip_suffix(':').is_some_and(is_number) && (rest.contains("::") || has_library_name(rest))
        || first.strip_prefix('#').is_some_and(is_number)
            && (rest.trim_start().starts_with("0x") || rest.contains(".php("))
}

pub fn mark(facts: &mut [Facts]) {
    let mut seen = HashMap::with_hasher(FixedState::default());
    let stacks = facts.chunk_by_mut(|left, right| left.frame.is_some() == right.frame.is_some());
    for stack in stacks.filter(|stack| stack.iter().all(|line| line.frame.is_some() && line.noise.is_none())) {
        let mut hash = Hash::default();
        stack.iter().filter_map(|line| line.exact).for_each(|shape| hash.add(shape.0));
        if seen.insert(hash.finish(), 0_usize).is_some() {
            hide(stack, NoiseKind::Repeated { times: 1 });
            continue;
        }
        for line in without_raising_frame(stack) {
            line.noise = line.frame.is_some_and(|frame| frame.is_library).then_some(NoiseKind::LibraryFrames);
        }
    }
}

/// The frame that raised stays in view, whoever owns it.
fn without_raising_frame(stack: &mut [Facts]) -> &mut [Facts] {
    let mut starts = (1..stack.len()).filter(|&index| stack[index].frame.is_some_and(|frame| frame.is_first_line));
    let others = match stack[0].frame {
        Some(Frame { is_outermost_first: true, .. }) => 0..starts.next_back().unwrap_or(0),
        _ => starts.next().unwrap_or(stack.len())..stack.len(),
    };
    &mut stack[others]
}
