//! The fitted weights. They are whole numbers, so that every host adds them up alike.

use std::sync::OnceLock;

use foldhash::HashMap;

/// A weight of this much makes a candidate e times as likely.
pub const UNIT: i32 = 100;

/// What each named feature adds to a score. One that it does not know adds nothing.
pub struct Model<'a>(HashMap<&'a str, i32>);

impl<'a> Model<'a> {
    /// What `./x train` last wrote.
    pub fn fitted() -> &'static Model<'static> {
        static MODEL: OnceLock<Model> = OnceLock::new();
        let read = || Model::read(include_str!("../../../model/weights.txt"));
        MODEL.get_or_init(|| read().expect("each line of weights.txt should be a name and a number"))
    }

    /// Each line is a name, a space and a weight.
    pub fn read(text: &'a str) -> Option<Self> {
        let entry = |line: &'a str| line.split_once(' ').and_then(|(name, weight)| Some((name, weight.parse().ok()?)));
        text.lines().map(entry).collect::<Option<_>>().map(Self)
    }

    /// `features` holds names, with a space after each.
    pub fn score(&self, features: &str) -> i32 {
        features.split_terminator(' ').filter_map(|name| self.0.get(name)).sum()
    }
}
