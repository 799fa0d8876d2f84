//! Where to look in a step too long to read again.

use super::severity;
use crate::outline::SectionId;
use crate::shape::Shape;

/// For each sort of error in a step, so that a flood of one sort hides no other.
const MOST_OF_A_SORT: usize = 16;

/// Picks each step's first errors, one of each shape.
#[derive(Clone, Default)]
pub struct Picker {
    step: Option<SectionId>,
    /// The machine's and the linker's refusals; failed tests and compilers' errors; the rest.
    shapes: [Vec<Shape>; 3],
}

impl Picker {
    /// Where room `is_scarce`, a step has one lead of each sort.
    pub fn picks(&mut self, text: &str, shape: Shape, step: Option<SectionId>, is_scarce: bool) -> bool {
        if std::mem::replace(&mut self.step, step) != step {
            self.shapes.iter_mut().for_each(Vec::clear);
        }
        if self.shapes.iter().any(|shapes| shapes.contains(&shape)) {
            return false;
        }
        let has = |words: &str| whyred_scan::find(text.as_bytes(), words.as_bytes()).is_some();
        let shapes = match () {
            () if severity::is_grave(text) => &mut self.shapes[0],
            () if has("FAIL") || has(": error") || has(": fatal error") || has("error[") => &mut self.shapes[1],
            () => &mut self.shapes[2],
        };
        let has_room = shapes.len() < if is_scarce { 1 } else { MOST_OF_A_SORT };
        shapes.extend(has_room.then_some(shape));
        has_room
    }
}
