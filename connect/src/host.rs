//! What a host does for this crate.

use std::pin::pin;
use std::task::{Context, Poll, Waker};

use crate::Url;

#[expect(async_fn_in_trait, reason = "the page's futures cannot be `Send`, and the command's never wait")]
pub trait Host {
    type Reply: Reply;

    /// Makes one request. A host that can leaves redirects to the caller. One that cannot must keep the
    /// request's token from any other origin.
    async fn send(&self, request: &Request<'_>) -> Result<Self::Reply, Broken>;

    async fn pause(&self, seconds: u64);

    /// Seconds since 1970.
    fn now(&self) -> u64;
}

#[expect(async_fn_in_trait, reason = "as for `Host`")]
pub trait Reply {
    fn status(&self) -> u16;

    /// `name` is in lower case.
    fn header(&self, name: &str) -> Option<String>;

    /// The next part of the body, or `None` at its end.
    async fn chunk(&mut self) -> Result<Option<Vec<u8>>, Broken>;
}

pub struct Request<'a> {
    pub method: &'static str,
    pub url: &'a Url,
    /// A header's name and value.
    pub token: Option<(&'static str, &'a str)>,
    pub json: Option<&'a str>,
}

/// A request that got no reply, or not all of it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Broken {
    /// Nothing came for so many seconds.
    Stalled(u64),
    /// The connection was lost, so another try may work.
    Cut,
    /// No connection could be made, for this reason.
    Unreachable(String),
}

/// Runs work whose host blocks, and so is never pending.
pub fn finish<T>(work: impl Future<Output = T>) -> T {
    match pin!(work).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(result) => result,
        Poll::Pending => unreachable!("a blocking host never waits for a waker"),
    }
}
