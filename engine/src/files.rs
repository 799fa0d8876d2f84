//! The Files list.

use whyred_parser::report::job;
use whyred_parser::triage::{self, Table};

use crate::workspace::Workspace;

/// Every listed log, also those still being read.
pub fn table(workspace: &Workspace) -> Table {
    triage::table(None, workspace.logs().map(|(id, log)| job::of(log, id)).collect())
}
