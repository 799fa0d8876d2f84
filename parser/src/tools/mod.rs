//! Structure that build tools print, inside any envelope.

use crate::envelope::Recognizer;
use crate::outline::Builder;
use crate::text::Line;

#[derive(Default)]
pub struct Tools {
    recognizers: Vec<Box<dyn Recognizer>>,
}

impl Tools {
    #[inline]
    pub fn line(&mut self, line: &Line, outline: &mut Builder) {
        self.recognizers.iter_mut().for_each(|tool| tool.line(line, outline));
    }

    pub fn finish(&mut self, outline: &mut Builder) {
        self.recognizers.iter_mut().for_each(|tool| tool.finish(outline));
    }
}
