//! An address, and what its service replies. NULs part them, and a reply is a status, headers, a blank line and a body.
#![no_main]

use std::cell::RefCell;
use std::str::Split;

use whyred_connect::{Address, Broken, Client, Environment, Host, Request, file_names, finish};

const TOKEN: &str = "the-token";

struct Script<'a> {
    replies: RefCell<Split<'a, char>>,
    /// The only origin that may see the token.
    origin: String,
}

struct Reply<'a> {
    head: &'a str,
    body: Option<&'a str>,
}

impl<'a> Host for Script<'a> {
    type Reply = Reply<'a>;

    async fn send(&self, request: &Request<'_>) -> Result<Reply<'a>, Broken> {
        assert!(request.token.is_none() || request.url.origin() == self.origin, "a token left its origin");
        let reply = self.replies.borrow_mut().next().ok_or(Broken::Unreachable("no more replies".into()))?;
        let (head, body) = reply.split_once("\n\n").ok_or(Broken::Cut)?;
        Ok(Reply { head, body: Some(body) })
    }

    async fn pause(&self, _: u64) {}

    fn now(&self) -> u64 {
        1_000_000
    }
}

impl whyred_connect::Reply for Reply<'_> {
    fn status(&self) -> u16 {
        self.head.get(..3).and_then(|status| status.parse().ok()).unwrap_or(200)
    }

    fn header(&self, name: &str) -> Option<String> {
        self.head.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": ")).map(String::from)
    }

    async fn chunk(&mut self) -> Result<Option<Vec<u8>>, Broken> {
        Ok(self.body.take().map(Vec::from))
    }
}

async fn fetch(client: &Client<Script<'_>>) -> Option<()> {
    let runs = client.runs().await.ok()?;
    let mut jobs = client.jobs(&runs).await.ok()?;
    assert_eq!(file_names(&jobs).len(), jobs.len());
    for job in &mut jobs {
        let mut log = Vec::new();
        _ = if client.can_follow(job) {
            client.follow(job, &mut log).await
        } else {
            client.download(job, &mut log).await
        };
    }
    _ = client.last_passed(&runs[0]).await;
    client.recent(&runs[0], 3).await.ok().map(drop)
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut parts = text.split('\0');
    let environment = Environment(&|name| name.ends_with("_TOKEN").then(|| TOKEN.into()));
    let Ok(address) = Address::parse(parts.next().unwrap_or_default(), environment) else { return };
    let script = Script { replies: parts.into(), origin: address.api().origin().to_string() };
    finish(fetch(&Client::new(script, address)));
});
