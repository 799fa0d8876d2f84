//! The network, for `whyred_connect`: blocking requests, with the system's certificates and proxies.

use std::io::{self, IsTerminal, Read};
use std::time::{Duration, SystemTime};
use std::{env, thread};

use ureq::http::{self, Response};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body, BodyReader};
use whyred_connect::{Broken, Host, Request};

use crate::print::say;

/// Says how many seconds a server may send nothing.
const PATIENCE: &str = "WHYRED_TIMEOUT";
const DEFAULT_PATIENCE: u64 = 20;
/// In seconds. A longer silence would look like a hang.
const TOLD_PAUSE: u64 = 10;
const CHUNK_BYTES: usize = 64 << 10;

pub struct Http {
    agent: Agent,
    patience: u64,
}

pub struct Reply {
    head: http::response::Parts,
    body: BodyReader<'static>,
    patience: u64,
}

impl Http {
    pub fn new() -> io::Result<Self> {
        let patience = env::var(PATIENCE).map_or(Some(DEFAULT_PATIENCE), |seconds| seconds.trim().parse().ok());
        let patience = patience.filter(|seconds| (1..=86_400).contains(seconds));
        let patience = patience
            .ok_or_else(|| io::Error::other(format!("{PATIENCE} must be a number of seconds, from 1 to 86400.")))?;
        let limit = Some(Duration::from_secs(patience));
        let config = Agent::config_builder()
            .user_agent(concat!("whyred/", env!("CARGO_PKG_VERSION")))
            .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
            // Where a token may follow is for the caller to say.
            .max_redirects(0)
            .http_status_as_error(false)
            .timeout_resolve(limit)
            .timeout_connect(limit)
            .timeout_recv_response(limit)
            .timeout_per_read(limit)
            .timeout_per_write(limit);
        Ok(Self { agent: config.build().into(), patience })
    }

    fn run(&self, request: &Request) -> Result<Response<Body>, ureq::Error> {
        let mut head = http::Request::builder().method(request.method).uri(request.url.reveal());
        for (name, value) in request.token.into_iter().chain(request.json.map(|_| ("content-type", "application/json")))
        {
            head = head.header(name, value);
        }
        // A proxy cannot reach this computer, and would see a token that has no TLS around it.
        let proxy = self.agent.config().proxy().filter(|_| !request.url.is_loopback()).cloned();
        match request.json {
            Some(json) => self.agent.run(self.agent.configure_request(head.body(json)?).proxy(proxy).build()),
            None => self.agent.run(self.agent.configure_request(head.body(())?).proxy(proxy).build()),
        }
    }
}

impl Host for Http {
    type Reply = Reply;

    async fn send(&self, request: &Request<'_>) -> Result<Reply, Broken> {
        let (head, body) = self.run(request).map_err(|error| broken(error, self.patience))?.into_parts();
        Ok(Reply { head, body: body.into_reader(), patience: self.patience })
    }

    async fn pause(&self, seconds: u64) {
        if seconds >= TOLD_PAUSE && io::stderr().is_terminal() {
            say(&format!("Waiting {seconds}s before asking again…"));
        }
        thread::sleep(Duration::from_secs(seconds));
    }

    fn now(&self) -> u64 {
        SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs()
    }
}

impl whyred_connect::Reply for Reply {
    fn status(&self) -> u16 {
        self.head.status.as_u16()
    }

    fn header(&self, name: &str) -> Option<String> {
        Some(String::from_utf8_lossy(self.head.headers.get(name)?.as_bytes()).into_owned())
    }

    async fn chunk(&mut self) -> Result<Option<Vec<u8>>, Broken> {
        let mut chunk = vec![0; CHUNK_BYTES];
        let size = self.body.read(&mut chunk).map_err(|error| match broken(error.into(), self.patience) {
            Broken::Unreachable(_) => Broken::Cut,
            broken => broken,
        })?;
        chunk.truncate(size);
        Ok((size > 0).then_some(chunk))
    }
}

/// Some of the client's own messages quote the address, whose query may be a secret.
fn broken(error: ureq::Error, patience: u64) -> Broken {
    use io::ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, UnexpectedEof};
    Broken::Unreachable(match error {
        ureq::Error::Timeout(_) => return Broken::Stalled(patience),
        ureq::Error::Io(error)
            if [BrokenPipe, ConnectionAborted, ConnectionReset, UnexpectedEof].contains(&error.kind()) =>
        {
            return Broken::Cut;
        }
        ureq::Error::Io(error) => with_advice(error.to_string()),
        ureq::Error::Rustls(error) => with_advice(error.to_string()),
        ureq::Error::HostNotFound => "no computer has that name".into(),
        ureq::Error::ConnectProxyFailed(_) | ureq::Error::InvalidProxyUrl => "the proxy refused".into(),
        _ => "it gave no answer in HTTP".into(),
    })
}

/// For a company's own authority, or a small container that has no certificates at all.
fn with_advice(error: String) -> String {
    match ["UnknownIssuer", "No CA certificates"].iter().any(|words| error.contains(words)) {
        true => format!("{error}. Add its authority to the system's certificates, or name it in SSL_CERT_FILE"),
        false => error,
    }
}
