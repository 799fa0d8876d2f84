//! From the address of a run to its jobs and their logs.
//!
//! This crate does no I/O. It decides which requests to make and what their replies mean, and a [`Host`] makes
//! them: the command with an HTTP client, the page with `fetch`, and tests with a table. A service is one module
//! with the same few functions, which [`Client`] chooses between.

mod address;
mod api;
mod client;
mod fault;
pub mod github;
mod gitlab;
mod host;
mod jenkins;
mod json;
mod run;
mod servers;
mod service;
mod sink;
mod url;

pub use address::{Address, command_for};
pub use client::Client;
pub use fault::{Fault, FaultKind};
pub use host::{Broken, Host, Reply, Request, finish};
pub use run::{Job, Run, file_names};
pub use servers::{Environment, Token};
pub use service::Service;
pub use url::Url;
