//! Names what is true of a finding. The names are those of `model/weights.txt`, so a change here needs `./x train`.

use std::fmt::{Arguments, Write};

use super::candidates::class;
use super::order::Class;
use super::surroundings::{Side, Surroundings};
use crate::diagnose::blocks::Blocks;
use crate::diagnose::extract::Reading;
use crate::diagnose::finding::Finding;
use crate::diagnose::{headline, vague};
use crate::evidence::Severity;
use crate::evidence::prefix::Level;

const MOST_WORDS: usize = 20;
const DISTANCES: [u64; 9] = [1, 2, 4, 8, 16, 32, 100, 300, 1000];
/// What stops any tool, whatever that tool then says.
const GRAVE_KINDS: [&str; 2] = ["infrastructure", "memory"];
const COUNTS: [u64; 4] = [1, 2, 4, 12];

/// Names, with a space after each.
#[derive(Default)]
pub struct Features(pub String);

#[derive(Clone, Copy)]
pub struct Standing {
    pub step: usize,
    /// How many findings are like it, and how many of those are failed tests.
    pub count: u64,
    pub tests: u64,
    /// Whether a like one came before it.
    pub is_repeat: bool,
}

pub fn of(finding: &Finding, reading: &Reading, around: &Surroundings, standing: Standing) -> String {
    let mut features = Features(String::with_capacity(1024));
    let class = class(finding);
    features.add(format_args!("class:{class:?}"));
    features.add(format_args!("rule:{}", finding.family().replace(' ', "-")));
    features.add(format_args!("kind:{}", finding.kind.replace(' ', "-")));
    features.steps("block", finding.block.last.0 - finding.block.first.0, &[1, 3, 10]);
    features.flag("located", finding.location.is_some());
    features.flag("before-success", finding.precedes_success && finding.test.is_none());
    features.flag("known-tool", finding.rule().is_some_and(|rule| !rule.is_general()));
    features.flag("grave", GRAVE_KINDS.contains(&finding.kind) && finding.is_firm());
    // A program that prints a second traceback has survived the first.
    features.flag("survived", finding.is_traceback() && around.after.kin > 0);
    features.flag("unsure", class == Class::Error && !finding.is_firm());
    features.flag("later-step", standing.step > 0);
    features.flag("repeat", standing.is_repeat);
    features.steps("tenth-of-step", 10 * finding.position / (reading.ordinary_lines + 1), &[1, 3, 5, 8]);
    features.steps("shared-by-tests", standing.tests, &[2, 5, 50]);
    features.steps(&format!("{class:?}:count"), standing.count, &[2, 4, 12]);
    features.place(class, around);
    features.wording(&finding.text);
    if let Some((blocks, row)) = reading.locate(finding.at.line) {
        features.looks(&blocks, row);
    }
    features.0
}

impl Features {
    pub fn add(&mut self, name: Arguments) {
        // Writing to a string cannot fail.
        _ = write!(self.0, "{name} ");
    }

    pub fn flag(&mut self, name: &str, is_true: bool) {
        if is_true {
            self.add(format_args!("{name}"));
        }
    }

    /// A number, as one feature for each step that it reaches.
    pub fn steps(&mut self, name: &str, value: u64, steps: &[u64]) {
        steps.iter().take_while(|&&step| value >= step).for_each(|step| self.add(format_args!("{name}>={step}")));
    }

    fn place(&mut self, class: Class, around: &Surroundings) {
        // A runner goes on after a failed test, so what follows one says nothing against it.
        if !matches!(class, Class::Test | Class::TestName) {
            self.steps("distance", around.distance, &DISTANCES);
            self.steps(&format!("{class:?}:distance"), around.distance, &DISTANCES);
        }
        self.flag("guess-after-test", matches!(class, Class::Guess | Class::Plain) && around.before.tests > 0);
        self.steps("place-in-run", around.place_in_run, &COUNTS);
        self.flag("first-of-run", around.place_in_run == 0 && around.is_followed);
        self.side("before", &around.before, class);
        self.side("after", &around.after, class);
    }

    fn side(&mut self, name: &str, side: &Side, class: Class) {
        self.steps(&format!("errors-{name}"), side.errors, &COUNTS);
        self.steps(&format!("wrappers-{name}"), side.wrappers, &COUNTS);
        self.steps(&format!("outclassed-{name}"), side.gravest.saturating_sub(class.gravity()).into(), &[1, 2, 3]);
        self.steps(&format!("tests-{name}"), side.tests, &COUNTS[..1]);
        self.steps(&format!("kin-{name}"), side.kin, &COUNTS);
    }

    fn wording(&mut self, text: &str) {
        let mut words: Vec<String> = words(text).take(MOST_WORDS).collect();
        self.steps("words", words.len() as u64, &[2, 4, 7, 14]);
        words.sort_unstable();
        words.dedup();
        words.iter().for_each(|word| self.add(format_args!("word:{word}")));
        if let Some(own) = vague::own_words(text) {
            self.add(format_args!("own-words:{}", own.min(3)));
        }
        self.flag("trouble", vague::speaks_of_trouble(text));
        self.flag("mild", vague::is_mild(text));
        self.flag("advice", headline::is_advice(text));
        self.flag("names-something", headline::names_something(text));
    }

    fn looks(&mut self, blocks: &Blocks, row: usize) {
        let facts = &blocks.excerpt.rows[row];
        self.flag("red", facts.is_red);
        self.flag("tagged", facts.is_tagged);
        self.flag("indented", facts.indent > 0);
        self.flag("labelled", facts.level == Level::Error || matches!(facts.counted, Some((Severity::Error, _))));
        self.flag("warning", facts.level == Level::Warning || matches!(facts.counted, Some((Severity::Warning, _))));
        self.flag("info", facts.level == Level::Info);
        if let Some(hit) = blocks.hits[row] {
            self.flag("relayed", hit.start > 0);
            self.add(format_args!("line-rule:{}", hit.rule.name.replace(' ', "-")));
        }
    }
}

/// In lower case. Names, paths and numbers are left out, since they belong to one project.
fn words(text: &str) -> impl Iterator<Item = String> {
    let is_word =
        |word: &&str| !word.is_empty() && word.chars().all(|letter| letter.is_ascii_alphabetic() || letter == '\'');
    vague::words(text).filter(is_word).map(str::to_ascii_lowercase)
}
