//! What the page may ask the worker. Each query is a type with its answer, and runs in the worker.

pub mod compare;
pub mod files;
pub mod findings;
pub mod following;
pub mod helping;
pub mod history;
pub mod links;
pub mod open;
pub mod overview;
pub mod reading;
pub mod sharing;
pub mod status;
pub mod tasks;
pub mod timeline;
pub mod warm_up;

use std::any::type_name;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::engine::Engine;
use crate::workspace::LogId;

/// The id of the one message that answers no query.
pub const STATUS_ID: u32 = 0;

const HANDLERS: &[&[Handler]] = &[
    compare::HANDLERS,
    files::HANDLERS,
    findings::HANDLERS,
    following::HANDLERS,
    helping::HANDLERS,
    history::HANDLERS,
    links::HANDLERS,
    open::HANDLERS,
    overview::HANDLERS,
    reading::HANDLERS,
    sharing::HANDLERS,
    tasks::HANDLERS,
    timeline::HANDLERS,
    warm_up::HANDLERS,
];

pub trait Query: Serialize + DeserializeOwned + 'static {
    type Answer: Serialize + DeserializeOwned + Send + Sync + 'static;

    /// Does a slice of any long work that must come first, and returns whether that is done.
    fn prepare(&self, _engine: &Engine) -> bool {
        true
    }

    /// It must be quick, because rows wait for it. The error is a message for the user.
    fn answer(self, engine: &mut Engine) -> Result<Self::Answer, String>;
}

/// `None` while the query is not prepared. The page asks it again, behind any others that wait.
pub type Reply<T> = Result<Option<T>, String>;

pub struct Handler {
    name: fn() -> &'static str,
    run: fn(&mut Engine, &[u8]) -> Vec<u8>,
}

const fn handler<Q: Query>() -> Handler {
    let run = |engine: &mut Engine, query: &[u8]| {
        let reply: Reply<Q::Answer> =
            decode::<Q>(query).and_then(|query| query.prepare(engine).then(|| query.answer(engine)).transpose());
        encode(&reply)
    };
    Handler { name: name::<Q>, run }
}

/// The page and the worker run one module, so they agree on this.
pub fn name<Q: Query>() -> &'static str {
    type_name::<Q>()
}

/// Returns an encoded [`Reply`].
pub fn answer(engine: &mut Engine, name: &str, query: &[u8]) -> Vec<u8> {
    match HANDLERS.iter().copied().flatten().find(|handler| (handler.name)() == name) {
        Some(handler) => (handler.run)(engine, query),
        None => encode(&Err::<(), _>(format!("The worker has no handler for {name}."))),
    }
}

pub fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).unwrap_or_default()
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, String> {
    postcard::from_bytes(bytes).map_err(|_| "The page and its worker misunderstood each other. Reload the page.".into())
}

/// For a query that masks the log's text.
fn prepare_mask(engine: &Engine, log: LogId) -> bool {
    engine.workspace.log(log).is_none_or(|log| log.text.learn_secrets())
}

fn unreadable(error: std::io::Error) -> String {
    format!("The log cannot be read: {error}")
}
