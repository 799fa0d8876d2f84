//! Any log that no other format claims.

use super::{Format, Parts, Recognizer};
use crate::outline::Builder;
use crate::text::Line;

pub static FORMAT: Format = Format {
    name: "plain",
    title: "Plain text",
    detect: |_| true,
    split: |line, _| Parts::bare(line),
    recognizer: || Box::new(Plain),
};

struct Plain;

impl Recognizer for Plain {
    fn line(&mut self, _: &Line, _: &mut Builder) {}

    fn finish(&mut self, _: &mut Builder) {}
}
