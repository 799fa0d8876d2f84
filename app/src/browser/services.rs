//! Fetches a run from its CI service, where the service lets a page do so.

use std::io::{self, Write};
use std::pin::pin;

use futures_util::future::{Either, select};
use futures_util::{StreamExt, stream};
use gloo_net::http::{Method, RequestBuilder, Response};
use js_sys::Uint8Array;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{AbortController, ReadableStreamDefaultReader, ReadableStreamReadResult, RequestCache, RequestRedirect};
use whyred_connect::{Address, Broken, Client, Environment, Fault, Host, Job, Request, file_names};
use whyred_engine::engine::JobAccess;

use super::Sleep;
use super::input::Input;

const AT_ONCE: usize = 6;
const PATIENCE_SECONDS: u32 = 20;
/// A log leaves the page's own memory in parts of this size.
const PART_BYTES: usize = 4 << 20;

/// `None` for an address that gives a file, and is fetched as it is. `token` gives an origin's.
pub fn client(url: &str, token: &dyn Fn(&str) -> Option<String>) -> Option<Client<Fetch>> {
    let mut address = Address::parse(url, Environment::EMPTY).ok().filter(|address| !address.is_text())?;
    if let Some(token) = token(&address.api().origin()) {
        address.sign_in(&token, "the token");
    }
    address.advise("");
    Some(Client::new(Fetch, address))
}

#[derive(Clone, Copy, PartialEq)]
pub enum Sought<'a> {
    /// A running job is left for the worker to follow, with what the client was made from.
    Logs {
        url: &'a str,
        token: Option<&'a str>,
    },
    LogsSoFar,
    LastPassed,
}

/// A job that cannot be fetched is listed with the reason. It fails only if none can.
pub async fn fetch(client: &Client<Fetch>, sought: Sought<'_>) -> Result<Input, Fault> {
    let (runs, mut path) = (client.runs().await?, client.address.label());
    let mut jobs = client.jobs(&runs).await?;
    if sought == Sought::LastPassed {
        let passed = client.baseline(&runs, &jobs).await?;
        (path, jobs) = (passed.0[0].url.clone(), passed.1);
    }
    let names = file_names(&jobs);
    if let Sought::Logs { url, token } = sought
        && client.can_follow(&jobs[0])
    {
        let access = JobAccess { token: token.map(str::to_owned) };
        return Ok(Input::RunningJob { path: format!("{path}/{}", names[0]), url: url.into(), access });
    }
    let download = async |mut job: Job| {
        let mut log = Parts::default();
        let fault = client.download(&mut job, &mut log).await;
        let lost = job.facts.stand_in().map(|message| fault.unwrap_or_else(|| Fault::other(message)));
        (log.after(&job.facts.start_of_file()), lost)
    };
    let (mut blobs, lost): (Vec<_>, Vec<_>) = stream::iter(jobs).map(&download).buffered(AT_ONCE).unzip().await;
    match lost.into_iter().collect::<Option<Vec<Fault>>>() {
        Some(mut faults) => Err(faults.swap_remove(0)),
        None if client.address.is_job() && blobs.len() == 1 => Ok(Input::File { path, blob: blobs.swap_remove(0) }),
        None => Ok(Input::Folder { path, files: names.into_iter().zip(blobs).collect() }),
    }
}

#[derive(Default)]
struct Parts {
    stored: Vec<gloo_file::Blob>,
    pending: Vec<u8>,
}

impl Parts {
    fn after(self, start: &str) -> web_sys::Blob {
        let parts =
            [gloo_file::Blob::new(start)].into_iter().chain(self.stored).chain([gloo_file::Blob::new(&*self.pending)]);
        let parts: js_sys::Array = parts.map(web_sys::Blob::from).collect();
        web_sys::Blob::new_with_blob_sequence(&parts).expect("any blobs can be joined")
    }
}

impl Write for Parts {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.pending.extend_from_slice(bytes);
        if self.pending.len() >= PART_BYTES {
            self.flush()?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stored.push(gloo_file::Blob::new(&*std::mem::take(&mut self.pending)));
        Ok(())
    }
}

pub struct Fetch;

pub struct Reply {
    response: Response,
    body: Option<ReadableStreamDefaultReader>,
    _request: AbortOnDrop,
}

/// So that Cancel, or a stall, ends the download too.
struct AbortOnDrop(AbortController);

impl Drop for AbortOnDrop {
    fn drop(&mut self) {
        self.0.abort();
    }
}

impl Host for Fetch {
    type Reply = Reply;

    async fn send(&self, request: &Request<'_>) -> Result<Reply, Broken> {
        // A browser does not say whether the network or the cross-origin rule stopped a request.
        let unreachable = || Broken::Unreachable("it is offline, or does not let other sites read it (CORS)".into());
        let abort = AbortOnDrop(AbortController::new().map_err(|_| unreachable())?);
        let method = Method::from_bytes(request.method.as_bytes()).map_err(|_| unreachable())?;
        // GitHub lets a browser keep its answers for a minute, in which a run may end.
        let fetch = RequestBuilder::new(&request.url.reveal()).method(method).cache(RequestCache::NoStore);
        let mut fetch = fetch.abort_signal(Some(&abort.0.signal()));
        if let Some((name, value)) = request.token {
            // A browser keeps `Authorization` from another origin, but takes any other header along.
            let redirect = if name == "authorization" { RequestRedirect::Follow } else { RequestRedirect::Error };
            fetch = fetch.header(name, value).redirect(redirect);
        }
        let response = patiently(fetch.send()).await?.map_err(|_| unreachable())?;
        let body = response.body().map(|body| body.get_reader().unchecked_into());
        Ok(Reply { response, body, _request: abort })
    }

    async fn pause(&self, seconds: u64) {
        Sleep::new(seconds as u32 * 1000).await;
    }

    fn now(&self) -> u64 {
        (js_sys::Date::now() / 1000.0) as u64
    }
}

impl whyred_connect::Reply for Reply {
    fn status(&self) -> u16 {
        self.response.status()
    }

    fn header(&self, name: &str) -> Option<String> {
        self.response.headers().get(name)
    }

    async fn chunk(&mut self) -> Result<Option<Vec<u8>>, Broken> {
        let Some(body) = &self.body else { return Ok(None) };
        let read = patiently(JsFuture::from(body.read())).await?.map_err(|_| Broken::Cut)?;
        let chunk = read.unchecked_into::<ReadableStreamReadResult>().get_value().dyn_into::<Uint8Array>();
        Ok(chunk.ok().map(|chunk| chunk.to_vec()))
    }
}

async fn patiently<T>(work: impl Future<Output = T>) -> Result<T, Broken> {
    match select(pin!(work), Sleep::new(PATIENCE_SECONDS * 1000)).await {
        Either::Left((result, _)) => Ok(result),
        Either::Right(_) => Err(Broken::Stalled(PATIENCE_SECONDS.into())),
    }
}
