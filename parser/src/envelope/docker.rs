//! The plain output of `docker build`. Its steps are found as in any other log, so this adds only the ending.

use super::{Format, Parts, Recognizer, scan};
use crate::outline::{Builder, Ending, Outcome};
use crate::text::Line;
use crate::verdict::Verdict;

pub static FORMAT: Format = Format {
    name: "buildkit",
    title: "Docker BuildKit",
    is_clocked: false,
    detect: |sample| {
        let is_first = |news: &[u8]| news.starts_with(b"[internal] ") || news.starts_with(b"building with ");
        scan::opens_with(sample, |line| news(line).is_some_and(is_first))
    },
    split: |line, _| Parts::bare(line),
    recognizer: || Box::<Build>::default(),
};

/// What follows `#12 `.
fn news(line: &[u8]) -> Option<&[u8]> {
    let rest = line.strip_prefix(b"#")?;
    rest[scan::digits(rest)..].strip_prefix(b" ")
}

#[derive(Clone, Default)]
struct Build {
    is_exporting: bool,
    is_mid_step: bool,
}

impl Recognizer for Build {
    fn line(&mut self, line: &Line, outline: &mut Builder) {
        let news = news(line.text.as_bytes()).unwrap_or_default();
        if news.starts_with(b"ERROR: ") || line.text.starts_with("ERROR: failed to ") {
            // A cache that cannot be imported is an error that the build survives.
            let code = scan::integer_after(line.text, "exit code: ").filter(|&code| code != 0);
            let failure = code.map(|code| Outcome::of_exit(code, line.number));
            outline.conclude_with(failure.unwrap_or(Outcome::failure(Ending::Exited, line.number)));
        } else if news.starts_with(b"DONE ") && self.is_exporting {
            outline.overrule(Outcome { exit_code: None, ..Outcome::of_exit(0, line.number) });
        }
        if !news.is_empty() {
            self.is_mid_step = !news.starts_with(b"DONE ") && news != b"CACHED";
            self.is_exporting = self.is_mid_step && (self.is_exporting || news.starts_with(b"exporting to "));
        }
    }

    fn finish(&mut self, outline: &mut Builder) {
        if self.is_mid_step && outline.outcome().is_none() {
            outline.conclude(Verdict::Unknown, Ending::CutOff);
        }
    }
}
