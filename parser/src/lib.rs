//! Reads a build or CI log and says why it failed and where the time went.
//!
//! ```
//! let log = b"2026-03-01T10:00:00.0000000Z ##[group]Run make\n\
//!             2026-03-01T10:00:00.1000000Z ##[endgroup]\n\
//!             2026-03-01T10:00:07.0000000Z main.c:3:1: error: unknown type name 'foo'\n\
//!             2026-03-01T10:00:08.0000000Z ##[error]Process completed with exit code 2.\n";
//! let reports = whyred_parser::analyze("build.log", log)?;
//! assert_eq!(reports[0].verdict, whyred_parser::Verdict::Failed);
//! assert_eq!(reports[0].causes[0].line, 3);
//! # Ok::<(), whyred_parser::Error>(())
//! ```
//!
//! [`analyze`] and the types it returns are the stable interface. The hidden modules serve the viewer and
//! the command line, and may change in any release.

mod analyze;
mod unpack;

#[doc(hidden)]
pub use analyze::read_all;
pub use analyze::{Error, analyze};
pub use compare::schema::*;
pub use report::schema::*;
pub use verdict::Verdict;

#[doc(hidden)]
pub mod baseline;
#[doc(hidden)]
pub mod compare;
#[doc(hidden)]
pub mod diagnose;
#[doc(hidden)]
pub mod envelope;
#[doc(hidden)]
pub mod evidence;
#[doc(hidden)]
pub mod filter;
#[doc(hidden)]
pub mod history;
#[doc(hidden)]
pub mod intake;
#[doc(hidden)]
pub mod largest;
#[doc(hidden)]
pub mod level;
#[doc(hidden)]
pub mod log;
#[doc(hidden)]
pub mod outline;
#[doc(hidden)]
pub mod repair;
#[doc(hidden)]
pub mod report;
#[doc(hidden)]
pub mod secrets;
#[doc(hidden)]
pub mod service;
#[doc(hidden)]
pub mod shape;
#[doc(hidden)]
pub mod store;
#[doc(hidden)]
pub mod text;
#[doc(hidden)]
pub mod timing;
#[doc(hidden)]
pub mod tools;
#[doc(hidden)]
pub mod triage;
#[doc(hidden)]
pub mod units;
#[doc(hidden)]
pub mod verdict;
#[doc(hidden)]
pub mod words;
#[doc(hidden)]
pub mod work;

#[cfg(test)]
mod testing;
