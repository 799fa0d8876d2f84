//! The servers that the environment names, and the tokens that belong to each.
//!
//! A token is tied to one origin here, when it is read. Nothing that a reply, a log or a link says can add another.

use base64::prelude::*;

use crate::{Service, Url};

/// Variables by name. A page has none.
#[derive(Clone, Copy)]
pub struct Environment<'a>(pub &'a dyn Fn(&str) -> Option<String>);

/// It has no `Debug`, so that it cannot be printed.
#[derive(Clone)]
pub struct Token {
    origin: String,
    header: &'static str,
    value: String,
    source: String,
}

impl Token {
    /// `source` names it in a sentence. For Jenkins and plain files, `secret` is `user:password`.
    pub(crate) fn new(service: Service, origin: &Url, secret: &str, source: &str) -> Self {
        let secret = secret.trim();
        let (header, value) = match service {
            Service::GitHub => ("authorization", format!("Bearer {secret}")),
            Service::GitLab => ("private-token", secret.into()),
            Service::Jenkins | Service::File => ("authorization", format!("Basic {}", BASE64_STANDARD.encode(secret))),
        };
        Self { origin: origin.origin(), header, value, source: source.into() }
    }

    pub(crate) fn source(&self) -> &str {
        &self.source
    }

    pub(crate) fn is_sendable(&self) -> bool {
        self.value.bytes().all(|byte| (b' '..=b'~').contains(&byte))
    }

    pub(crate) fn header_for(&self, url: &Url) -> Option<(&'static str, &str)> {
        (url.origin() == self.origin).then_some((self.header, &self.value))
    }
}

impl Environment<'_> {
    pub const EMPTY: Environment<'static> = Environment(&|_| None);

    /// The first that is set and not blank, with its name.
    fn first(self, names: &[&'static str]) -> Option<(&'static str, String)> {
        names.iter().find_map(|&name| Some((name, self.0(name).filter(|value| !value.trim().is_empty())?)))
    }

    /// A bare host stands for `https://` and that host.
    pub(crate) fn url(self, names: &[&'static str]) -> Option<Url> {
        let (_, value) = self.first(names)?;
        if value.contains("://") { Url::parse(&value) } else { Url::parse(&format!("https://{}", value.trim())) }
    }

    /// The server that a service's main token belongs to.
    pub(crate) fn home(self, service: Service) -> Option<Url> {
        let (names, default): (&[&str], _) = match service {
            Service::GitHub => (&["GITHUB_SERVER_URL"], "https://github.com"),
            Service::GitLab => (&["GITLAB_HOST", "GITLAB_URL", "CI_SERVER_URL"], "https://gitlab.com"),
            Service::Jenkins | Service::File => (&["JENKINS_URL"], ""),
        };
        // A variable that cannot be read must not send the token to the default server.
        if self.first(names).is_some() { self.url(names) } else { Url::parse(default) }
    }

    /// The token for the server at `web`, whose requests go to `api`.
    pub(crate) fn token(self, service: Service, web: &Url, api: &Url) -> Option<Token> {
        if !api.is_secure() && !api.is_loopback() {
            return None;
        }
        let is_at = |server: Option<Url>| server.is_some_and(|server| web.is_under(&server));
        let main = |names| self.first(names).filter(|_| is_at(self.home(service)));
        let (name, secret) = match service {
            Service::GitHub => main(&["GH_TOKEN", "GITHUB_TOKEN"]).or_else(|| {
                let is_named = is_at(self.url(&["GH_HOST"])) || is_at(self.url(&["GITHUB_SERVER_URL"]));
                let enterprise = self.first(&["GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"]);
                enterprise.filter(|_| is_named && web.host() != "github.com")
            })?,
            Service::GitLab => main(&["GITLAB_TOKEN"])?,
            Service::Jenkins | Service::File => {
                let (_, user) = main(&["JENKINS_USER_ID", "JENKINS_USER"])?;
                let (name, token) = main(&["JENKINS_API_TOKEN", "JENKINS_TOKEN"])?;
                (name, format!("{}:{}", user.trim(), token.trim()))
            }
        };
        Some(Token::new(service, api, &secret, &format!("the token in {name}")))
    }

    /// A sentence on how to give a token for the server at `web`.
    pub(crate) fn how_to_sign_in(self, service: Service, web: &Url) -> String {
        let (is_home, server) = (self.home(service).is_some_and(|home| web.is_under(&home)), web.origin());
        match service {
            _ if !web.is_secure() && !web.is_loopback() => "whyred sends a token only over https.".into(),
            Service::GitHub if is_home => "Set GH_TOKEN, or sign in with `gh auth login`.".into(),
            Service::GitHub => format!(
                "Sign in with `gh auth login --hostname {}`, or set GH_TOKEN and GITHUB_SERVER_URL={server}.",
                web.authority()
            ),
            Service::GitLab if is_home => "Set GITLAB_TOKEN to one with the scope read_api.".into(),
            Service::GitLab => format!("Set GITLAB_TOKEN to one with the scope read_api, and GITLAB_HOST={server}."),
            Service::Jenkins | Service::File => {
                format!("Set JENKINS_USER_ID, JENKINS_API_TOKEN and JENKINS_URL={server}.")
            }
        }
    }
}
