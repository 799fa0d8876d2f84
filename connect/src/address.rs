//! What an address names. The shape of its path tells the service, so any company's server is known.

use crate::api::Access;
use crate::url::{escape, unescape};
use crate::{Environment, Fault, Service, Token, Url, github, gitlab, jenkins};

#[derive(Clone)]
pub struct Address {
    pub url: Url,
    pub(crate) target: Target,
    pub(crate) access: Access,
    /// Whether it is the job that this process runs in, which cannot end before the process does.
    pub(crate) is_own_job: bool,
}

#[derive(Clone)]
pub(crate) enum Target {
    GitHub(github::Target),
    GitLab(gitlab::Target),
    Jenkins(jenkins::Target),
    File,
}

impl Address {
    pub fn parse(text: &str, environment: Environment) -> Result<Self, Fault> {
        let (url, login) = Url::with_login(text).ok_or_else(|| Fault::other("That is not a valid web address."))?;
        let target = (gitlab::Target::of(&url, environment).map(Target::GitLab))
            .or_else(|| github::Target::of(&url, environment).map(Target::GitHub))
            .or_else(|| jenkins::Target::of(&url).map(Target::Jenkins))
            .unwrap_or(Target::File);
        let own_job = environment.url(&["CI_JOB_URL", "BUILD_URL"]);
        let is_own_job = own_job.is_some_and(|own| url.is_under(&own));
        let (service, base) = match &target {
            Target::GitHub(target) => (Service::GitHub, target.api.clone()),
            Target::GitLab(target) => (Service::GitLab, target.api.clone()),
            Target::Jenkins(_) => (Service::Jenkins, url.clone()),
            Target::File => (Service::File, url.clone()),
        };
        let token = match login.filter(|_| matches!(service, Service::Jenkins | Service::File)) {
            Some(login) => Some(Token::new(service, &url, &login, "the password in the address")),
            None => environment.token(service, &url, &base),
        };
        let access = Access { service, base, token, how_to_sign_in: environment.how_to_sign_in(service, &url) };
        Ok(Self { url, target, access, is_own_job })
    }

    /// The page of a branch, from the address that git fetches its repository from.
    pub fn of_branch(remote: &str, branch: &str, environment: Environment) -> Result<String, Fault> {
        let web = web_address(remote.trim(), environment).filter(|web| web.segments().len() >= 2);
        let web = web.ok_or_else(|| Fault::other("The checkout's remote is on no web server."))?;
        let repository = web.label();
        let repository = repository.strip_suffix(".git").unwrap_or(&repository);
        let branch: Vec<String> = branch.split('/').map(escape).collect();
        match () {
            () if github::is_server(&web, environment) => Ok(format!("{repository}/tree/{}", branch.join("/"))),
            () if gitlab::is_server(&web, environment) => Ok(format!("{repository}/-/tree/{}", branch.join("/"))),
            () => Err(Fault::other(format!(
                "whyred cannot tell which service {} is. Set GH_HOST or GITLAB_HOST to it.",
                web.authority()
            ))),
        }
    }

    pub fn service(&self) -> Service {
        self.access.service
    }

    /// What to call it. A signed address loses its query, which is a secret.
    pub fn label(&self) -> String {
        unescape(&self.url.label())
    }

    /// The address of a run or a job to pass on: with no login, and only the parameters that say which is meant.
    pub fn link(&self) -> String {
        let pair = |name| Some(format!("?{name}={}", escape(&self.url.parameter(name)?)));
        self.url.label() + &["check_run_id", "query", "ref"].into_iter().find_map(pair).unwrap_or_default()
    }

    /// Whether the address itself gives a log's text, with no API.
    pub fn is_text(&self) -> bool {
        let last = self.url.segments().last().copied();
        self.service() == Service::File || matches!(last, Some("raw" | "consoleText"))
    }

    /// Whether it names one job, and not a run of several.
    pub fn is_job(&self) -> bool {
        match &self.target {
            Target::GitHub(target) => target.is_job(),
            Target::GitLab(target) => target.is_job(),
            Target::Jenkins(_) | Target::File => true,
        }
    }

    /// Whether a token is wanted that only `gh` may have. That is never sent without TLS.
    pub fn may_ask_gh(&self) -> bool {
        self.access.token.is_none() && self.service() == Service::GitHub && self.api().is_secure()
    }

    /// A token is never sent in the clear to another computer.
    pub fn may_sign_in(&self) -> bool {
        self.api().is_secure() || self.api().is_loopback()
    }

    /// Gives it a token that was issued for its own server. `source` names it in a sentence.
    pub fn sign_in(&mut self, secret: &str, source: &str) {
        if self.may_sign_in() {
            self.access.token = Some(Token::new(self.service(), self.api(), secret, source));
        }
    }

    /// Replaces the advice on variables, for a host that has none.
    pub fn advise(&mut self, how_to_sign_in: &str) {
        self.access.how_to_sign_in = how_to_sign_in.into();
    }

    /// Where its token goes.
    pub fn api(&self) -> &Url {
        &self.access.base
    }
}

/// The command that opens an address. No shell reads any part of it as more than text.
pub fn command_for(link: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-._/:%?=".contains(&byte);
    let host_end = link.match_indices('/').nth(2).map_or(link.len(), |(at, _)| at);
    let spelt = |(at, byte): (usize, u8)| match is_plain(byte) || at < host_end && b"[]".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    let link: String = link.bytes().enumerate().map(spelt).collect();
    if link.contains(['?', '[']) { format!("whyred \"{link}\"") } else { format!("whyred {link}") }
}

/// A remote over SSH has the web server's host, but not its port.
fn web_address(remote: &str, environment: Environment) -> Option<Url> {
    if let Some(url) = Url::parse(remote) {
        return Some(url);
    }
    let (server, path) = match remote.split_once("://") {
        Some((_, rest)) => rest.split_once('/')?,
        None => remote.split_once(':')?,
    };
    let host = server.rsplit('@').next()?.split(':').next()?;
    let host = host.strip_prefix("ssh.").unwrap_or(host);
    let homes = [Service::GitHub, Service::GitLab].map(|service| environment.home(service));
    let home = homes.into_iter().flatten().find(|home| home.host().eq_ignore_ascii_case(host));
    Url::parse(&format!("{}/{path}", home.map_or_else(|| format!("https://{host}"), |home| home.label())))
}
