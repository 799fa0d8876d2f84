//! From whatever the user brought to plain text: containers, encodings and repairs.

use serde::{Deserialize, Serialize};

/// Something that was mended to make a log readable.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Repair {
    Encoding,
}

impl Repair {
    /// As in the JSON report.
    pub fn name(self) -> &'static str {
        match self {
            Self::Encoding => "encoding",
        }
    }

    /// A sentence for the reader.
    pub fn explanation(self) -> &'static str {
        match self {
            Self::Encoding => "The file is not all UTF-8, so its text was converted.",
        }
    }
}

/// Why an input that starts with `head` is no log, as a message for the user.
pub fn refusal(head: &[u8]) -> Option<String> {
    if head.is_empty() {
        return Some("The file is empty. Check that the job wrote to it and that the download finished.".into());
    }
    let nuls = head.iter().filter(|&&byte| byte == 0).count();
    (nuls * 20 > head.len()).then(|| "This is a binary file, not a log. Choose the job's text output.".into())
}
