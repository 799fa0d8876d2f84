//! Uses the wait for a first log to do what that log would wait for: building the rules and compiling the parser.

use crate::view::{Target, View};
use crate::workspace::Workspace;
use serde::{Deserialize, Serialize};

use super::{Handler, Query, handler};
use crate::SAMPLE_LOG;
use crate::engine::Engine;

pub const HANDLERS: &[Handler] = &[handler::<WarmUp>()];

/// Browsers optimise a function only once it has run for a while.
const COPIES: usize = 100;

#[derive(Serialize, Deserialize)]
pub struct WarmUp;

impl Query for WarmUp {
    type Answer = ();

    fn answer(self, _: &mut Engine) -> Result<(), String> {
        let mut workspace = Workspace::default();
        workspace.add("sample.log", SAMPLE_LOG.repeat(COPIES).into_bytes().into());
        workspace.run();
        for (_, log) in workspace.logs() {
            _ = View::default().window(log, Target::Row(0), 10);
        }
        Ok(())
    }
}
