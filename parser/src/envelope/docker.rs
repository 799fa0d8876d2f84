//! The plain output of `docker build`. Its steps are found as in any other log, so this adds only the ending.

use super::{Format, Parts, Recognizer, scan};
use crate::outline::{Builder, Ending, Outcome};
use crate::text::{Line, Tag};

pub static FORMAT: Format = Format {
    name: "buildkit",
    title: "Docker BuildKit",
    is_clocked: false,
    detect: |sample| {
        let is_first = |news: &[u8]| news.starts_with(b"[internal] ") || news.starts_with(b"building with ");
        scan::opens_with(sample, |line| news(line).is_some_and(is_first))
    },
    split: |line, _| {
        let is_cache_miss = news(line).is_some_and(|news| news.starts_with(CACHE_MISS));
        Parts::bare(line).tagged(if is_cache_miss { Tag::Warning } else { Tag::None })
    },
    recognizer: || Box::<Build>::default(),
};

const CACHE_MISS: &[u8] = b"ERROR: failed to configure registry cache importer";

/// What follows `#12 `.
fn news(line: &[u8]) -> Option<&[u8]> {
    let rest = line.strip_prefix(b"#")?;
    rest[scan::digits(rest)..].strip_prefix(b" ")
}

#[derive(Clone, Default)]
struct Build {
    /// The steps that import a cache. The build survives their errors, as it must on its first run.
    imports: Vec<i64>,
    is_exporting: bool,
    is_mid_step: bool,
    /// The end of the last export, unless there has been trouble since.
    exported: Option<Outcome>,
}

impl Recognizer for Build {
    fn line(&mut self, line: &Line, outline: &mut Builder) {
        const MOST_IMPORTS: usize = 64;
        let news = news(line.text.as_bytes()).unwrap_or_default();
        let step = line.text.strip_prefix('#').and_then(scan::integer);
        let is_import = step.is_some_and(|step| self.imports.contains(&step));
        if news.starts_with(b"importing cache manifest") && !is_import && self.imports.len() < MOST_IMPORTS {
            self.imports.extend(step);
        } else if news.starts_with(b"ERROR: ") && !is_import || line.text.starts_with("ERROR: failed to ") {
            let code = scan::integer_after(line.text, "exit code: ").filter(|&code| code != 0);
            let failure = code.map(|code| Outcome::of_exit(code, line.number));
            outline.conclude_with(failure.unwrap_or(Outcome::failure(Ending::Exited, line.number)));
        } else if news.starts_with(b"DONE ") && self.is_exporting {
            self.exported = Some(Outcome { exit_code: None, ..Outcome::of_exit(0, line.number) });
        } else if self.exported.is_some() && news.is_empty() && scan::tells_of_failure(line) {
            self.exported = None;
        }
        if !news.is_empty() {
            self.is_mid_step = !news.starts_with(b"DONE ") && news != b"CACHED" && !news.starts_with(b"ERROR: ");
            self.is_exporting = self.is_mid_step && (self.is_exporting || news.starts_with(b"exporting to "));
        }
    }

    fn finish(&mut self, outline: &mut Builder) {
        if self.is_mid_step {
            outline.cut_off_unless_concluded();
        } else if let Some(exported) = self.exported {
            // A failure before it was tried again, and one after it was another image's.
            let is_last = outline.outcome().is_none_or(|failure| failure.line < exported.line);
            if is_last {
                outline.overrule(exported);
            }
        }
    }
}
