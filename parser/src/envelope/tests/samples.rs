//! Every format has a file in `samples/`, named after it.
//!
//! A sample is `═══ title`, a log, `───`, and what whyred must make of it. In the log, `␛`, `␍` and `␇` stand for
//! their control characters.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use crate::envelope::FORMATS;
use crate::outline::tests::describe;
use crate::testing::{first_log, read};

pub struct Sample {
    pub format: String,
    pub title: String,
    pub log: String,
    pub expected: String,
}

pub static SAMPLES: LazyLock<Vec<Sample>> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/envelope/samples");
    let mut files: Vec<_> = fs::read_dir(folder).unwrap().map(|file| file.unwrap().path()).collect();
    files.sort();
    let of_file = |path: &Path| -> Vec<Sample> {
        let sample = |text: &str| {
            let ((title, log), expected) =
                text.split_once("───\n").map(|(head, rest)| (head.split_once('\n').unwrap(), rest)).unwrap();
            let log = log.replace('␛', "\x1b").replace('␍', "\r").replace('␇', "\x07");
            let format = path.file_stem().unwrap().to_string_lossy().into();
            Sample { format, title: title.into(), log, expected: expected.trim_end().into() }
        };
        fs::read_to_string(path).unwrap().replace("\r\n", "\n").split("═══ ").skip(1).map(sample).collect()
    };
    files.iter().flat_map(|path| of_file(path)).collect()
});

/// The verdict and the first cause, then the outline.
pub fn answer(log: &str) -> String {
    let entries = read(log);
    let report = crate::report::of(first_log(&entries)).unwrap();
    let is_inferred = report.notices.iter().any(|notice| notice.contains("inferred"));
    let cause = report.causes.first().map(|cause| format!(", by line {}", cause.line)).unwrap_or_default();
    format!("{}{}{cause}\n{}", report.verdict.name(), if is_inferred { " (inferred)" } else { "" }, describe(log))
}

#[test]
fn every_format_has_a_sample_and_every_sample_is_detected() {
    let docs = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/formats.md")).unwrap();
    for format in FORMATS {
        assert!(SAMPLES.iter().any(|sample| sample.format == format.name), "add samples/{}.txt", format.name);
        assert!(docs.contains(&format!("`{}`", format.name)), "add {} to docs/formats.md", format.name);
    }
    for Sample { format, title, log, .. } in &*SAMPLES {
        assert_eq!(first_log(&read(log)).text.format.name, format, "{title}: is the format in FORMATS?");
    }
}

#[test]
fn every_sample_gets_its_answer() {
    let fault = |Sample { format, title, log, expected }: &Sample| {
        let found = answer(log);
        (found != *expected).then(|| format!("═══ {format}: {title}\n{found}\n"))
    };
    let faults: String = SAMPLES.iter().filter_map(fault).collect();
    assert!(faults.is_empty(), "these answers are not the expected ones:\n{faults}");
}
