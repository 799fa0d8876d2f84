//! What to open.

use std::rc::Rc;

use whyred_engine::workspace::LogId;

use crate::browser::input::Input;

#[derive(Clone, Default, PartialEq)]
pub struct Request {
    pub inputs: Vec<Input>,
    /// Overrides detection.
    pub format: Option<String>,
    /// Whether the addresses among `inputs` are still being written.
    pub is_followed: bool,
    /// How the command that printed `inputs` ended.
    pub exit_code: Option<i64>,
    /// A passing run to compare with. Its logs are not listed.
    pub baseline: Option<Input>,
    /// Or else the passing run is a log among `inputs`: its member, or its path where that alone tells it apart.
    pub baseline_member: Option<String>,
    pub referrer: Option<Rc<Referrer>>,
}

/// The failure report that a job's log was opened from.
#[derive(PartialEq)]
pub struct Referrer {
    pub job: String,
    pub request: Request,
    pub report: Option<LogId>,
}

impl Request {
    pub fn of(inputs: Vec<Input>) -> Self {
        Self { inputs, ..Self::default() }
    }
}
