//! Whatever people bring gives the same answer as the clean log, or a message that says what to do.

mod archives;
mod compressed;
mod flattened;
mod harness;
mod jobs;
mod lent;
mod limits;
mod packing;
mod properties;
mod reports;
mod saved_text;
