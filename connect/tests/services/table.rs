use std::cell::RefCell;
use std::collections::VecDeque;

use serde_json::Value;
use whyred_connect::{Address, Broken, Client, Environment, Host, Job, Request, finish};

#[derive(Clone, Default)]
pub struct Reply {
    status: u16,
    headers: Vec<(&'static str, String)>,
    chunks: VecDeque<Result<Vec<u8>, Broken>>,
}

/// Each address gives its replies in turn, and then the last again. Any other gives 404.
#[derive(Default)]
pub struct Table {
    replies: RefCell<Vec<(String, VecDeque<Reply>)>>,
    /// `METHOD ADDRESS`, with the token.
    pub requests: RefCell<Vec<(String, Option<String>)>>,
    pub pauses: RefCell<Vec<u64>>,
}

pub const NOW: u64 = 1_000_000;

pub fn status(status: u16) -> Reply {
    Reply { status, ..Reply::default() }
}

pub fn text(body: &str) -> Reply {
    status(200).body(body)
}

pub fn json(value: Value) -> Reply {
    text(&value.to_string())
}

impl Reply {
    pub fn with(mut self, name: &'static str, value: impl ToString) -> Self {
        self.headers.push((name, value.to_string()));
        self
    }

    pub fn body(mut self, body: &str) -> Self {
        self.chunks.push_back(Ok(body.into()));
        self
    }

    pub fn then(mut self, broken: Broken) -> Self {
        self.chunks.push_back(Err(broken));
        self
    }
}

impl Table {
    /// `start` is matched against the start of `METHOD ADDRESS`, up to a `?` or `&`. A later one wins.
    pub fn on(self, start: &str, replies: impl IntoIterator<Item = Reply>) -> Self {
        self.replies.borrow_mut().push((start.into(), replies.into_iter().collect()));
        self
    }

    pub fn get(self, url: &str, reply: Reply) -> Self {
        self.on(&format!("GET {url}"), [reply])
    }

    pub fn client(self, address: &str, variables: &[(&str, &str)]) -> Client<Self> {
        Client::new(self, parse(address, variables))
    }

    pub fn count(&self, part: &str) -> usize {
        self.requests.borrow().iter().filter(|(request, _)| request.contains(part)).count()
    }
}

pub fn with_variables<T>(variables: &[(&str, &str)], work: impl FnOnce(Environment) -> T) -> T {
    work(Environment(&|name| variables.iter().find(|(known, _)| *known == name).map(|(_, value)| value.to_string())))
}

pub fn parse(address: &str, variables: &[(&str, &str)]) -> Address {
    with_variables(variables, |environment| Address::parse(address, environment).unwrap())
}

pub fn jobs(client: &Client<Table>) -> Vec<Job> {
    finish(client.jobs(&finish(client.runs()).unwrap())).unwrap()
}

/// The first job's log, and what is missing from it.
pub fn first_log(client: &Client<Table>) -> (String, String) {
    let (mut job, mut log) = (jobs(client).remove(0), Vec::new());
    finish(client.download(&mut job, &mut log));
    (String::from_utf8(log).unwrap(), job.facts.missing.map(|missing| missing.message).unwrap_or_default())
}

impl Host for Table {
    type Reply = Reply;

    async fn send(&self, request: &Request<'_>) -> Result<Reply, Broken> {
        let line = format!("{} {}", request.method, request.url.reveal());
        let is_match =
            |start: &str| line.strip_prefix(start).is_some_and(|rest| rest.is_empty() || rest.starts_with(['?', '&']));
        let mut table = self.replies.borrow_mut();
        let replies = table.iter_mut().rev().find(|(start, _)| is_match(start)).map(|(_, replies)| replies);
        let reply =
            replies.and_then(|replies| if replies.len() > 1 { replies.pop_front() } else { replies.front().cloned() });
        self.requests.borrow_mut().push((line, request.token.map(|(name, value)| format!("{name}: {value}"))));
        Ok(reply.unwrap_or(status(404)))
    }

    async fn pause(&self, seconds: u64) {
        self.pauses.borrow_mut().push(seconds);
    }

    fn now(&self) -> u64 {
        NOW
    }
}

impl whyred_connect::Reply for Reply {
    fn status(&self) -> u16 {
        self.status
    }

    fn header(&self, name: &str) -> Option<String> {
        self.headers.iter().find(|(known, _)| *known == name).map(|(_, value)| value.clone())
    }

    async fn chunk(&mut self) -> Result<Option<Vec<u8>>, Broken> {
        self.chunks.pop_front().transpose()
    }
}
