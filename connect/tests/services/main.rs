//! The client against a table of replies, which stands for a service as its documentation describes it.

mod addresses;
mod faults;
mod github;
mod others;
mod table;
