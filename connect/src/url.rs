//! Web addresses, in the parts that decide where a request and its token go.

use http::Uri;
use percent_encoding::{AsciiSet, CONTROLS, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use whyred_parser::words::is_web_address;

/// What people type or paste, but a request cannot hold.
const UNSAFE: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'`').add(b'\\').add(b'^');
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// An `http` or `https` address. It has no `Display` or `Debug`, because its query may be a secret.
#[derive(Clone, PartialEq, Eq)]
pub struct Url {
    is_secure: bool,
    /// In lower case, with the port unless that is the default.
    authority: String,
    path: String,
    query: Option<String>,
}

/// Fit for one segment of a path, or for a parameter's value.
pub(crate) fn escape(text: &str) -> String {
    utf8_percent_encode(text, RESERVED).to_string()
}

pub(crate) fn unescape(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

impl Url {
    pub fn parse(text: &str) -> Option<Self> {
        Self::with_login(text).map(|(url, _)| url)
    }

    /// Also gives the `user:password` before the host, which the address itself never keeps.
    pub(crate) fn with_login(text: &str) -> Option<(Self, Option<String>)> {
        let text = text.trim().split('#').next().filter(|text| is_web_address(text))?;
        let uri: Uri = utf8_percent_encode(text, UNSAFE).to_string().parse().ok()?;
        let is_secure = uri.scheme_str()?.eq_ignore_ascii_case("https");
        let (login, place) = uri.authority()?.as_str().rsplit_once('@').unzip();
        let host = uri.host().filter(|host| !host.is_empty())?.to_ascii_lowercase();
        let authority = match place.unwrap_or(uri.authority()?.as_str()).get(host.len()..)?.strip_prefix(':') {
            None => host,
            Some(port) => match (port.parse::<u16>().ok()?, is_secure) {
                (443, true) | (80, false) => host,
                (port, _) => format!("{host}:{port}"),
            },
        };
        let url = Self { is_secure, authority, path: uri.path().into(), query: uri.query().map(str::to_owned) };
        Some((url, login.map(unescape)))
    }

    /// The whole address, for a request only.
    pub fn reveal(&self) -> String {
        let query = self.query.as_ref().map(|query| format!("?{query}"));
        format!("{}{}{}", self.origin(), self.path, query.unwrap_or_default())
    }

    /// The address without its query, which is safe to show.
    pub fn label(&self) -> String {
        format!("{}{}", self.origin(), self.path.trim_end_matches('/'))
    }

    pub fn origin(&self) -> String {
        format!("{}://{}", self.scheme(), self.authority)
    }

    pub fn authority(&self) -> &str {
        &self.authority
    }

    pub fn is_loopback(&self) -> bool {
        let host = self.host().trim_matches(['[', ']']);
        host == "localhost" || host.parse::<std::net::IpAddr>().is_ok_and(|address| address.is_loopback())
    }

    pub(crate) fn host(&self) -> &str {
        let port = self.authority.rsplit_once(':').filter(|(_, port)| !port.ends_with(']'));
        port.map_or(&self.authority, |(host, _)| host)
    }

    fn scheme(&self) -> &'static str {
        if self.is_secure { "https" } else { "http" }
    }

    pub(crate) fn is_secure(&self) -> bool {
        self.is_secure
    }

    /// Still escaped.
    pub(crate) fn segments(&self) -> Vec<&str> {
        self.path.split('/').filter(|segment| !segment.is_empty()).collect()
    }

    pub(crate) fn parameter(&self, name: &str) -> Option<String> {
        let mut pairs = self.query.as_deref()?.split('&').filter_map(|pair| pair.split_once('='));
        pairs.find(|(key, _)| *key == name).map(|(_, value)| unescape(&value.replace('+', " ")))
    }

    /// The same origin, with only the first few segments.
    pub(crate) fn truncated(&self, segments: usize) -> Self {
        let kept: Vec<&str> = self.segments().into_iter().take(segments).collect();
        Self { path: format!("/{}", kept.join("/")), query: None, ..self.clone() }
    }

    /// Adds to the path. `rest` is escaped already, and may end in a query.
    pub(crate) fn join(&self, rest: &str) -> Self {
        let (path, query) = rest.split_once('?').map_or((rest, None), |(path, query)| (path, Some(query.into())));
        Self { path: format!("{}/{path}", self.path.trim_end_matches('/')), query, ..self.clone() }
    }

    pub(crate) fn with_parameter(&self, pair: &str) -> Self {
        let query = self.query.as_ref().map_or_else(|| pair.into(), |query| format!("{query}&{pair}"));
        Self { query: Some(query), ..self.clone() }
    }

    pub(crate) fn is_under(&self, base: &Self) -> bool {
        self.origin() == base.origin() && self.segments().starts_with(&base.segments())
    }

    /// Where a `Location` or a `Link` of this address leads.
    pub(crate) fn resolve(&self, target: &str) -> Option<Self> {
        let folder = &self.path[..=self.path.rfind('/')?];
        Self::parse(&match target {
            _ if target.split(['/', '?']).next()?.contains(':') => target.to_owned(),
            _ if target.starts_with("//") => format!("{}:{target}", self.scheme()),
            _ if target.starts_with('/') => format!("{}{target}", self.origin()),
            _ if target.starts_with('?') => format!("{}{}{target}", self.origin(), self.path),
            _ => format!("{}{folder}{target}", self.origin()),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_origin_has_one_spelling() {
        for (text, origin) in [
            ("HTTPS://CI.Example:443/a", Some("https://ci.example")),
            ("http://ci.example:8080", Some("http://ci.example:8080")),
            ("https://ci.example@other.example/", Some("https://other.example")),
            ("https://ci.example#@other.example/", Some("https://ci.example")),
            ("http://[::1]:81/", Some("http://[::1]:81")),
            ("https://ci.example:99999/", None),
            ("file:///etc/hosts", None),
            ("https:///a", None),
        ] {
            assert_eq!(Url::parse(text).map(|url| url.origin()).as_deref(), origin, "{text}");
        }
    }

    #[test]
    fn a_label_has_no_login_and_no_query() {
        let (url, login) = Url::with_login("https://ann:p%40ss@ci.example/my logs/é.log?sig=1#L3").unwrap();
        assert_eq!(url.label(), "https://ci.example/my%20logs/%C3%A9.log");
        assert_eq!((url.reveal().ends_with(".log?sig=1"), login.as_deref()), (true, Some("ann:p@ss")));
    }

    #[test]
    fn targets_are_resolved_against_the_address() {
        let base = Url::parse("https://ci.example/a/b?x=1").unwrap();
        let resolved = ["c", "/c?at=1:2", "//o.example/c", "?p=2", "ftp://o.example"].map(|to| base.resolve(to));
        let expected = ["ci.example/a/c", "ci.example/c?at=1:2", "o.example/c", "ci.example/a/b?p=2"];
        let shown: Vec<String> = resolved.iter().flatten().map(Url::reveal).collect();
        assert_eq!(shown, expected.map(|rest| format!("https://{rest}")));
    }
}
