//! Requests, with their redirects, retries and pages.

use std::sync::OnceLock;

use serde_json::Value;

use crate::json::text;
use crate::sink::Sink;
use crate::{Broken, Fault, FaultKind, Host, Reply, Request, Service, Token, Url};

const MOST_TRIES: u64 = 3;
/// A stall has taken long already.
const MOST_STALLS: u64 = 2;
const MOST_REDIRECTS: usize = 8;
/// A rate limit that lifts within so many seconds is waited for.
const LONGEST_WAIT: u64 = 60;
const MOST_PAGES: usize = 50;
const MOST_JSON_BYTES: u64 = 64 << 20;
/// Seconds between two looks at a job that is followed.
const POLL_SECONDS: u64 = 2;

/// A server, and how it is signed in to.
#[derive(Clone)]
pub struct Access {
    pub service: Service,
    /// Of its API, or the file itself. The token goes to this origin.
    pub base: Url,
    pub token: Option<Token>,
    pub how_to_sign_in: String,
}

pub struct Api<'a, H> {
    pub host: &'a H,
    pub access: &'a Access,
    /// Why no more requests are made, such as a rate limit that they would only prolong.
    pub halt: &'a OnceLock<Fault>,
}

impl<H: Host> Api<'_, H> {
    pub async fn json(&self, url: &Url) -> Result<Value, Fault> {
        self.page(url).await.map(|(value, _)| value)
    }

    /// GitHub and GitLab call it alike.
    pub async fn default_branch(&self, repository: &Url) -> Result<Option<String>, Fault> {
        match self.json(repository).await {
            Err(fault) if fault.is_refusal() => Ok(None),
            found => found.map(|repository| text(&repository["default_branch"])),
        }
    }

    /// Between two looks at a running job. It waits longer where the next look will fetch many bytes again.
    pub async fn pause(&self, refetched: u64) {
        self.host.pause(POLL_SECONDS + (refetched >> 20).min(LONGEST_WAIT)).await;
    }

    /// The items of a list, until there are `enough`. `pointer` leads to them in a page.
    pub async fn list(&self, url: &Url, pointer: &str, enough: usize) -> Result<Vec<Value>, Fault> {
        let first = url.with_parameter("per_page=100");
        let (mut all, mut next) = (Vec::new(), first.clone());
        for number in 2..=MOST_PAGES + 1 {
            let (mut page, reply) = self.page(&next).await?;
            all.append(page.pointer_mut(pointer).and_then(Value::as_array_mut).ok_or_else(|| self.unreadable())?);
            let link = reply.header("link").and_then(|links| next_link(&links).map(str::to_owned));
            if all.len() >= enough || link.is_none() && reply.header("x-next-page").is_none_or(|it| it.is_empty()) {
                return Ok(all);
            }
            // A server behind a proxy may name itself by another origin, and gets no request there.
            let link = link.and_then(|link| next.resolve(&link)).filter(|link| link.origin() == url.origin());
            next = link.unwrap_or_else(|| first.with_parameter(&format!("page={number}")));
        }
        if enough == usize::MAX {
            Err(Fault::other(format!("The list is past the limit of {MOST_PAGES} pages.")))
        } else {
            Ok(all)
        }
    }

    async fn page(&self, url: &Url) -> Result<(Value, H::Reply), Fault> {
        let mut body = Vec::new();
        let reply = self.get(url, &mut Sink::new(&mut body, MOST_JSON_BYTES)).await?;
        // The viewer has the parser for text already.
        Ok((serde_json::from_str(&String::from_utf8_lossy(&body)).map_err(|_| self.unreadable())?, reply))
    }

    pub fn unreadable(&self) -> Fault {
        let (server, service) = (self.access.base.authority(), self.access.service.title());
        let advice = "It may be another service, or stand behind a sign-in page.";
        Fault { kind: FaultKind::NotFound, message: format!("{server} did not answer as {service} does. {advice}") }
    }

    pub async fn get(&self, url: &Url, sink: &mut Sink<'_>) -> Result<H::Reply, Fault> {
        self.exchange("GET", url, None, Some(sink)).await
    }

    /// Gives a reply of status 2xx. Its body has gone to `sink`, if there is one.
    pub async fn exchange(
        &self,
        method: &'static str,
        url: &Url,
        json: Option<&str>,
        mut sink: Option<&mut Sink<'_>>,
    ) -> Result<H::Reply, Fault> {
        // A POST that seemed to fail may have worked.
        let most_tries = if method == "POST" { 1 } else { MOST_TRIES };
        let mut tries = 0;
        loop {
            if let Some(fault) = self.halt.get() {
                return Err(fault.clone());
            }
            tries += 1;
            let (answer, place) = self.follow_redirects(method, url, json).await?;
            let broken = match answer {
                Ok(mut reply) if (200..300).contains(&reply.status()) => {
                    let Some(sink) = &mut sink else { return Ok(reply) };
                    let Some(broken) = sink.fill(&mut reply).await? else { return Ok(reply) };
                    broken
                }
                Ok(mut reply) => {
                    let wait = self.wait_after(&mut reply, &place, tries, most_tries).await?;
                    self.host.pause(wait).await;
                    continue;
                }
                Err(broken) => broken,
            };
            match broken {
                Broken::Cut if tries < most_tries => self.host.pause(tries).await,
                Broken::Stalled(_) if tries < most_tries.min(MOST_STALLS) => {}
                _ => return Err(Fault::broken(&broken, &place, sink.map_or(0, |sink| sink.received))),
            }
        }
    }

    /// The seconds to wait before another try, or why there is to be none.
    async fn wait_after(&self, reply: &mut H::Reply, place: &Url, tries: u64, most_tries: u64) -> Result<u64, Fault> {
        let (status, service, token) = (reply.status(), self.access.service, self.access.token.as_ref());
        let number = |name| reply.header(name).and_then(|value| value.trim().parse::<u64>().ok());
        let is_spent = number("x-ratelimit-remaining").or(number("ratelimit-remaining")) == Some(0);
        let reset = number("x-ratelimit-reset").or(number("ratelimit-reset")).filter(|_| is_spent);
        let wait = number("retry-after").or(reset.map(|reset| reset.saturating_sub(self.host.now()).saturating_add(1)));
        let wait = wait.map(|wait| wait.min(u32::MAX.into()));
        let says_so = |body: Vec<u8>| String::from_utf8_lossy(&body).contains("rate limit");
        let is_limited = status == 429
            || status == 403 && (is_spent || wait.is_some() || reply.chunk().await.ok().flatten().is_some_and(says_so));
        match wait.unwrap_or(tries) {
            short @ ..=LONGEST_WAIT if is_limited && tries < MOST_TRIES && (status == 429 || wait.is_some()) => {
                Ok(short)
            }
            _ if is_limited => Err(self.halt.get_or_init(|| Fault::rate_limit(service, wait, token.is_some())).clone()),
            short @ ..=LONGEST_WAIT if matches!(status, 500 | 502..=504) && tries < most_tries => Ok(short),
            // A signed address lasts a minute, and the next try gets a new one.
            _ if status == 403 && place.origin() != self.access.base.origin() => match tries < most_tries {
                true => Ok(0),
                false => {
                    Err(Fault::other(format!("{} refused the address that leads there (403).", place.authority())))
                }
            },
            _ => Err(Fault::of_status(status, service, token, &self.access.how_to_sign_in)),
        }
    }

    /// Also gives the address that answered.
    async fn follow_redirects(
        &self,
        method: &'static str,
        url: &Url,
        json: Option<&str>,
    ) -> Result<(Result<H::Reply, Broken>, Url), Fault> {
        let (mut url, mut token) = (url.clone(), self.access.token.as_ref());
        if let Some(token) = token.filter(|token| !token.is_sendable()) {
            let message = format!("There are characters in {} that no token has.", token.source());
            return Err(Fault { kind: FaultKind::Denied, message });
        }
        for _ in 0..=MOST_REDIRECTS {
            let request = Request { method, url: &url, token: token.and_then(|token| token.header_for(&url)), json };
            let reply = match self.host.send(&request).await {
                Ok(reply) if matches!(reply.status(), 301..=303 | 307 | 308) => reply,
                answer => return Ok((answer, url)),
            };
            let target = reply.header("location").and_then(|location| url.resolve(&location));
            let target =
                target.ok_or_else(|| Fault::other(format!("{} redirects to no web address.", url.authority())))?;
            // Only the API of a repository that was renamed keeps the token. A log's signed address refuses one.
            let has_moved = !matches!(reply.status(), 302 | 303) && self.is_api_of_repository(&target);
            if !has_moved && json.is_some() {
                return Err(Fault::other(format!("{} redirects elsewhere, so nothing was sent.", url.authority())));
            }
            (url, token) = (target, token.filter(|_| has_moved));
        }
        Err(Fault::other(format!("{} redirects more than {MOST_REDIRECTS} times.", url.authority())))
    }

    fn is_api_of_repository(&self, url: &Url) -> bool {
        let api = &self.access.base;
        let next = url.segments().get(api.segments().len()).copied();
        url.is_under(api) && matches!(next, Some("repos" | "repositories" | "projects"))
    }
}

/// `<https://…>; rel="next", <https://…>; rel="last"`
fn next_link(links: &str) -> Option<&str> {
    let mut links = links.split('<').filter_map(|link| link.split_once('>'));
    links.find(|(_, about)| about.contains("rel=\"next\"")).map(|(target, _)| target)
}
