//! A regex that is compiled when it is first needed.

use std::sync::OnceLock;

use regex::bytes::{Regex, RegexBuilder};
use regex_syntax::hir::Hir;

const COMPILED_BYTES: usize = 2 << 20;

#[derive(Debug)]
pub struct Pattern {
    source: String,
    /// Unicode classes take far longer to compile, so the built-in rules do without them.
    is_unicode: bool,
    regex: OnceLock<Result<Regex, regex::Error>>,
}

impl Pattern {
    pub(super) fn new(source: &str, is_unicode: bool) -> Self {
        Self { source: source.to_owned(), is_unicode, regex: OnceLock::new() }
    }

    pub(super) fn compiled(&self) -> Result<&Regex, &regex::Error> {
        let compile = || RegexBuilder::new(&self.source).unicode(self.is_unicode).size_limit(COMPILED_BYTES).build();
        self.regex.get_or_init(compile).as_ref()
    }

    pub(super) fn syntax(&self) -> Option<Hir> {
        regex_syntax::ParserBuilder::new()
            .unicode(self.is_unicode)
            .utf8(false)
            .build()
            .parse(&self.source)
            .map_or_else(|fault| if self.is_unicode { None } else { panic!("a built-in rule: {fault}") }, Some)
    }

    pub fn is_match(&self, text: &str) -> bool {
        self.compiled().is_ok_and(|regex| regex.is_match(text.as_bytes()))
    }

    pub fn has_group(&self, name: &str) -> bool {
        self.compiled().is_ok_and(|regex| regex.capture_names().any(|known| known == Some(name)))
    }

    /// What the group of this name holds, trimmed, unless that is nothing.
    pub fn capture<'a>(&self, name: &str, text: &'a str) -> Option<&'a str> {
        let regex = self.compiled().ok()?;
        let group = regex.capture_names().position(|known| known == Some(name))?;
        let found = text.get(regex.captures(text.as_bytes())?.get(group)?.range())?.trim();
        (!found.is_empty()).then_some(found)
    }
}
