//! The part of a link before its fragment.

use super::{escape, unescape};

/// What an address asks the viewer to open. Each address in it is as it was written, so it may be relative.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Wanted {
    pub logs: Vec<String>,
    pub baseline: Option<String>,
    pub rules: Option<String>,
    pub format: Option<String>,
    pub is_embedded: bool,
    pub is_followed: bool,
    pub exit_code: Option<i64>,
}

impl Wanted {
    pub fn read(query: &str) -> Self {
        let mut wanted = Self::default();
        // A signed address that was pasted in unescaped keeps its own query, byte for byte.
        let mut is_in_pasted_query = false;
        for part in query.trim_start_matches('?').split('&') {
            let (key, raw) = part.split_once('=').unwrap_or((part, ""));
            let is_pasted = raw.contains('?') && raw.contains("://");
            let value = Some(if is_pasted { raw.to_owned() } else { unescape(raw) }).filter(|value| !value.is_empty());
            match key {
                "log" => wanted.logs.extend(value),
                "baseline" => wanted.baseline = value,
                "rules" => wanted.rules = value,
                "format" => wanted.format = value,
                "follow" => wanted.is_followed = raw != "0",
                "exit-code" => wanted.exit_code = raw.parse().ok(),
                "embed" => wanted.is_embedded = raw != "0",
                _ => {
                    if let Some(log) = wanted.logs.last_mut().filter(|_| is_in_pasted_query) {
                        *log = format!("{log}&{part}");
                    }
                    continue;
                }
            }
            is_in_pasted_query = is_pasted && key == "log";
        }
        wanted
    }

    /// With its `?`. Empty when nothing is wanted.
    pub fn query(&self) -> String {
        let embed = self.is_embedded.then(|| "1".to_owned());
        let (follow, code) = (self.is_followed.then(|| "1".to_owned()), self.exit_code.map(|code| code.to_string()));
        let rest = [
            ("follow", &follow),
            ("exit-code", &code),
            ("baseline", &self.baseline),
            ("rules", &self.rules),
            ("format", &self.format),
            ("embed", &embed),
        ];
        let rest = rest.into_iter().filter_map(|(key, value)| Some((key, value.as_ref()?)));
        let pairs = self.logs.iter().map(|log| ("log", log)).chain(rest);
        pairs.fold(String::new(), |query, (key, value)| {
            format!("{query}{}{key}={}", if query.is_empty() { '?' } else { '&' }, escape(value))
        })
    }
}

/// Whether an absolute, normalised address works only on this computer.
pub fn is_local(url: &str) -> bool {
    let Some(rest) = url.strip_prefix("https://").or(url.strip_prefix("http://")) else { return true };
    let authority = rest.split(['/', '?', '#']).next().unwrap_or_default();
    let host = authority.rsplit('@').next().unwrap_or_default();
    let name = host.split(':').next().unwrap_or_default();
    let is_number = name.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
    ["localhost", "0.0.0.0"].contains(&name)
        || name.ends_with(".localhost")
        || (name.starts_with("127.") && is_number)
        || host.starts_with("[::1]")
}
