//! From the address of a run to its jobs and their logs.
//!
//! This crate does no I/O. It decides which requests to make and what their replies mean, and a [`Host`] makes
//! them: the command with an HTTP client, the page with `fetch`, and tests with a table. A service is one module
//! with the same few functions, which [`Client`] chooses between.

mod client;
mod fault;
mod host;
mod run;
mod servers;
mod service;
mod url;

pub use client::{Address, Client, command_for, github};
pub use fault::{Fault, FaultKind};
pub use host::{Broken, Host, Reply, Request, finish};
pub use run::{Job, Run, file_names};
pub use servers::{Environment, Token};
pub use service::Service;
pub use url::{Url, is_web_address};
