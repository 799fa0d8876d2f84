//! The shapes that start and end lines in build output.

use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};

use crate::level;

const COLOURS: &str = r"(?:\x1b\[[0-9;]*[mK])*";

/// What a CI system puts before every line.
const ENVELOPE_STAMPS: &[&str] = &[
    r"(?:\xef\xbb\xbf)?\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d+Z",
    r"\[\d{4}-\d\d-\d\dT[\d:.]+Z\]",
    r"\[task(?:cluster)?[: ][^\]]{10,40}\]",
    r"\[ *\d+s\]",
    r"\[\d\d:\d\d:\d\d\]",
    r"\x1b_bk;t=\d+",
];

const STAMPS: &[&str] = &[
    r"\[?\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[-+]\d\d:?\d\d)?[\]:]?",
    r"[IWEF]\d{4}(?:\d{4})? \d\d:\d\d:[\d.]+ +\d+ \S+\]",
    r"[A-Z][a-z]{2} +\d\d? \d\d:\d\d:\d\d [a-z][\w.-]* \S+:",
    r"\d\d:\d\d:\d\d[.,]\d{3,}",
];

fn levels() -> [String; 3] {
    let capitals = level::WORDS.map(|(word, _)| word).join("|");
    [
        format!(r"\[(?:{capitals}|{}) ?\]", capitals.to_lowercase()),
        format!(r"(?:{capitals})(?::| \S+:\d+:)"),
        r"npm (?:ERR!|WARN|error|warn|notice)".into(),
    ]
}

const COUNTERS: &[&str] = &[r"\[ *\d+/\d+\] ", r"\[ *\d+%\] (?:Built|Building|Linking|Generating)", r"Step \d+/\d+ :"];

/// A line starts here whatever came before, short of a prefix or a word that leads on.
const FIRM_STARTS: &[&str] = &[
    // Section markers.
    r"##\[[a-z]",
    r"##teamcity\[",
    r"::(?:group|endgroup|error|warning)\b",
    r"section_(?:start|end):\d",
    r"travis_(?:fold|time):",
    r"\[Pipeline\] ",
    r"\+[-=]{9,}\+",
    r"Finished: [A-Z_]{6,}",
    r"(?:Start|Finish)(?:\(bootstrap\))?: ",
    r"Mock Version: \d",
    r"Executing\(%?\w+\): ",
    r"RPM build (?:errors|warnings):",
    r#"The command ""#,
    r"Job succeeded",
    r#"Executing "\w+" stage"#,
    r"Done\. Your build exited",
    r"Child return code was",
    r"Mock Version: |Building target platforms: ",
    r"> Task :",
    r"#\d+ (?:\d+\.\d+ |DONE |CACHED|ERROR|\[)",
    // Compilers and build tools.
    r"[^\s:(\[\x22'`]*[\w+]\.\w+:\d+(?::\d+)?: ",
    r"[^\s:(\x22'`]*\w\.\w+(?::\d+)*: (?:In|At) ",
    r"\S+\.\w+\(\d+(?:,\d+)?\): (?:fatal )?(?:error|warning)",
    r"In file included from ",
    r"(?:error|warning)\[\w+\]: ",
    r"g?make(?:\[\d+\])?: ",
    r"(?:ninja|collect2|cc1\w*|/usr/bin/ld|configure): ",
    r"FAILED: ",
    r"[\w/.-]+: (?:error while loading|fatal error: )",
    r"curl: \(\d+\) ",
    r"CMake (?:Error|Warning|Deprecation)",
    r"(?:Compiling|Checking|Downloaded) [\w-]+ v\d",
    r"BUILD (?:FAILED|SUCCESSFUL) in ",
    r"\* (?:What went wrong|Try|Where):",
    // Tracebacks and test runners.
    r"Traceback \(most recent call last\):",
    r#"File "[^"]*", line \d"#,
    r"During handling of the above exception",
    r"The above exception was the direct cause",
    r"at [\w$.<>/]+\([\w$ .]+(?::\d+)?\)",
    r"at (?:\S+ ){1,2}\(\S+:\d+:\d+\)",
    r"Caused by: ",
    r"thread '[^']*' (?:\(\d+\) )?panicked",
    r"test \S+ \.\.\. ",
    r"test result: ",
    r"\w+ > \S+ (?:FAILED|PASSED)",
    r"(?:Result|Status): (?:FAIL|PASS|successful|attempted|given-back|failed)",
    r"(?:=== (?:RUN|PAUSE|CONT)|--- (?:PASS|FAIL|SKIP):) ",
    r"(?:FAILED|ERROR) \S+\.py(?:::| - )",
    r"\S+\.py::\S+ (?:PASSED|FAILED|SKIPPED|ERROR)",
    r"(?:={3,}|_{3,}) [^=_ ][^=]{0,120} (?:={3,}|_{3,})",
];

/// These also start a line inside source code, but not after a colon.
const EXCEPTIONS: &[&str] =
    &[r"(?:[a-z_][\w]*\.)*(?:[A-Z]\w*)?(?:Error|Exception|Interrupt|Exit): ", r"E +[A-Za-z]\w+[ :.]"];

/// A compiler's or a traceback's picture of the source.
const EXCERPTS: &[&str] = &[r"\d+ \|(?: |$)", r"\| +[~^][~^]", r"\| +\^", r"[~^]*\^[~^]{2,} ", r"--> \S+:\d+"];

/// A line starts here unless the text before it leads on, as after a colon, or is source code.
const SOFT_STARTS: &[&str] = &[
    r"\++ [A-Za-z_/.'\[]",
    r"\$ [a-z./$]",
    r"-- [A-Z]",
    r"\d\d:\d\d:\d\d ",
    r"(?:dpkg-|dh_)[\w-]+: ",
    r"(?:/bin/|/usr/bin/)?(?:ba)?sh: ",
    r"\S+: line \d+: ",
    r"(?:fatal error|error|warning|fatal|panic|note|hint|remote|E|W): ",
    r"[a-z][\w+.-]*: (?:error|warning): ",
    r"\*\* \([A-Z]",
    r"libtool: |(?:CC|CXX|CCLD|CXXLD|GEN) +\S+[./]",
    r"[\w+.-]+ +(?:noarch|x86_64|aarch64|i686|ppc64le|s390x) +\d",
    r"[A-Z][a-z]+ing +: ",
];

/// Words that often start a line, and as often stand in the middle of a sentence.
const PHRASES: &[&str] = &[
    r"[A-Z][a-z]+(?: [a-z]+){0,4}: ",
    r"(?:Downloading|Downloaded|Collecting|Installing|Building|Running|Cloning|Fetching|Unpacking|Processing|Updating) ",
    r"(?:Requirement already|Successfully \w|Setting up \w|Preparing to \w|Selecting previously|Get:\d)",
    r"checking (?:for|whether|if|how) ",
    r"(?:copying|creating|removed|adding|export) \S",
    r"(?:ok|FAIL|PASS) +[\w.-]+/",
    r"Bad exit status from ",
];

/// A report on one file. It is as often the end of a message, so it starts a line only in a list of them.
const LISTINGS: &[&str] = &[r"/\S+: "];

/// Whole lines whose end is plain to see.
const WHOLE_LINES: &[&str] = &[
    r"Traceback \(most recent call last\):",
    r".*(?:another exception occurred|the following exception):",
    r"Executing\(%?\w+\): \S+ -e \S+",
    r"(?:error: )?Bad exit status from \S+ \(\S+\)",
    r"RPM build (?:errors|warnings):",
    r"\+ exit \d+",
    r"\+[-=]{9,}\+",
    r"(?:Result|Status): (?:FAIL|PASS|successful|attempted|given-back|failed)",
    r"travis_(?:fold|time):\S+",
    r".*: (?:command not found|No such file or directory|Permission denied)",
    r".*: (?:warning|error): .* \[-W[^\] ]+\]",
    r".*No module named '\S+'",
    r"g?make(?:\[\d+\])?: \*\*\* .*Error \d+",
    r"(?:={3,} .* ={3,}|_{3,} .* _{3,})",
    r"test \S+ \.\.\. (?:ok|FAILED)",
    r"Finished: [A-Z_]+",
    r#"The command ".*" exited with \d+\."#,
    r"\| +[~^]+",
    r"[~^]*\^[~^]*",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Start {
    Firm,
    Exception,
    Excerpt,
    Soft,
    Listing,
    Phrase,
}

pub struct Shapes {
    pub envelope_stamp: Regex,
    pub any_envelope_stamp: Regex,
    /// Any start at all. Nearly every word fails this one test.
    pub start: Regex,
    /// In order of precedence. A start that is none of these is a phrase.
    kinds: [(Start, Regex); 5],
    /// A whole line so far that is only a prefix, which the message must follow.
    pub prefix: Regex,
    pub prefixed: Regex,
    /// A line that an excerpt of the source may follow.
    pub diagnostic: Regex,
    pub whole_line: Regex,
    /// A traceback's frame, which source code may follow.
    pub frame: Regex,
}

impl Shapes {
    pub fn start_of(&self, text: &[u8]) -> Option<Start> {
        let kind =
            || self.kinds.iter().find(|(_, shape)| shape.is_match(text)).map_or(Start::Phrase, |(kind, _)| *kind);
        self.start.is_match(text).then(kind)
    }
}

/// Built when first needed, which is only for a file that is all one line.
pub static SHAPES: LazyLock<Option<Shapes>> = LazyLock::new(|| {
    let any = |lists: &[&[&str]]| format!("(?:{})", lists.concat().join("|"));
    let build = |pattern: &str| RegexBuilder::new(pattern).unicode(false).build().ok();
    let starting = |lists: &[&[&str]]| build(&format!("^{COLOURS}{}", any(lists)));
    let levels = levels();
    let levels: &[&str] = &levels.each_ref().map(String::as_str);
    let firm = [ENVELOPE_STAMPS, STAMPS, levels, COUNTERS, FIRM_STARTS].concat();
    let prefixes = any(&[
        ENVELOPE_STAMPS,
        STAMPS,
        levels,
        &[r"\[ *\d+(?:/\d+|%)\]|[IWEF]|#\d+ [\d.]+|\S+:\d+[\]:]|\d\d:\d\d:\d\d"],
    ]);
    Some(Shapes {
        envelope_stamp: build(&format!("^{}", any(&[ENVELOPE_STAMPS])))?,
        any_envelope_stamp: build(&any(&[ENVELOPE_STAMPS]))?,
        start: starting(&[&firm, EXCEPTIONS, EXCERPTS, SOFT_STARTS, LISTINGS, PHRASES])?,
        kinds: [
            (Start::Firm, starting(&[&firm])?),
            (Start::Exception, starting(&[EXCEPTIONS])?),
            (Start::Excerpt, starting(&[EXCERPTS])?),
            (Start::Soft, starting(&[SOFT_STARTS])?),
            (Start::Listing, starting(&[LISTINGS])?),
        ],
        prefixed: starting(&[STAMPS, levels])?,
        diagnostic: build(r"^\S+:\d+: ")?,
        prefix: build(&format!("^(?:{COLOURS}{prefixes}{COLOURS}[ -]*)+$"))?,
        whole_line: build(&format!("^{}$", any(&[WHOLE_LINES])))?,
        frame: build(r#"^File "[^"]*", line \d+, in(?: \S+)?$"#)?,
    })
});
