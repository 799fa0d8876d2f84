//! What went wrong, and what to do about it. No message quotes a server, so none can echo a token.

use std::fmt;

use whyred_parser::units::SECOND;
use whyred_parser::words;

use crate::{Broken, Service, Token, Url};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fault {
    pub kind: FaultKind,
    /// Whole sentences.
    pub message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FaultKind {
    /// A token is missing, or was refused.
    Denied,
    /// It does not exist, or the service hides it from this token.
    NotFound,
    RateLimit,
    /// In a page, this is also what CORS looks like.
    Unreachable,
    Other,
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.message)
    }
}

impl std::error::Error for Fault {}

impl Fault {
    pub fn other(message: impl Into<String>) -> Self {
        Self { kind: FaultKind::Other, message: message.into() }
    }

    pub(crate) fn is_refusal(&self) -> bool {
        matches!(self.kind, FaultKind::Denied | FaultKind::NotFound)
    }

    /// `received` counts the bytes of the body that came first.
    pub(crate) fn broken(broken: &Broken, url: &Url, received: u64) -> Self {
        let (host, size) = (url.authority(), words::size(received));
        match broken {
            Broken::Stalled(seconds) => {
                let after = if received > 0 { format!(", after {size}") } else { String::new() };
                Self::other(format!("{host} stalled: it sent nothing for {seconds}s{after}. Try again later."))
            }
            Broken::Cut if received > 0 => Self::other(format!("The download was cut off after {size}. Try again.")),
            Broken::Cut => Self::other(format!("{host} closed the connection before it had answered. Try again.")),
            Broken::Unreachable(why) => {
                Self { kind: FaultKind::Unreachable, message: format!("{host} could not be reached: {why}.") }
            }
        }
    }

    pub(crate) fn rate_limit(service: Service, wait: Option<u64>, has_token: bool) -> Self {
        let when = wait.map_or("later".into(), |wait| format!("in {}", words::duration(wait as i64 * SECOND)));
        let advice = if has_token || service == Service::File { "" } else { " A token has a higher limit." };
        let message = format!("{}'s rate limit was reached. Try again {when}.{advice}", service.title());
        Self { kind: FaultKind::RateLimit, message }
    }

    /// `how_to_sign_in` is a sentence.
    pub(crate) fn of_status(status: u16, service: Service, token: Option<&Token>, how_to_sign_in: &str) -> Self {
        let name = service.title();
        let kind = match status {
            401 | 403 => FaultKind::Denied,
            404 => FaultKind::NotFound,
            _ => FaultKind::Other,
        };
        let message = match (status, token.map(Token::source)) {
            (401, Some(source)) => format!("{name} refused {source} (401). It is wrong or has expired."),
            (403, Some(source)) => format!("{name} does not let {source} do this (403). {}", service.rights()),
            (401 | 403, None) if service == Service::File => {
                format!("The server answered {status}. The link has expired or needs a sign-in.")
            }
            (401 | 403, None) => format!("{name} needs a token for this ({status}). {how_to_sign_in}"),
            (404, _) if service == Service::File => "The server answered 404, not found. Check the address.".into(),
            (404, Some(source)) => {
                format!("{name} has not found it (404). Check the address, and that {source} may see it.")
            }
            (404, None) => {
                format!("{name} has not found it (404). If it is private, it needs a token. {how_to_sign_in}")
            }
            (410, _) => format!("The log has expired, and {} has deleted it (410).", service.title_in_sentence()),
            _ => format!("{name} answered {status}. Try again later."),
        };
        Self { kind, message }
    }
}
