//! What was built. These values end up in links, so each is checked, and the first of a kind stands.

use crate::outline::Origin;
use crate::words::{clip, is_web_address};

const LONGEST: usize = 300;

impl Origin {
    /// Takes a clone address, over HTTP or SSH, and drops any credentials in it.
    pub(super) fn note_repository(&mut self, address: &str) {
        let rest = ["https://", "http://", "git://", "ssh://", "git@"].iter().find_map(|s| address.strip_prefix(s));
        let Some(rest) = rest.filter(|_| self.repository.is_none()) else { return };
        let rest = rest.rsplit('@').next().unwrap_or(rest).trim_end_matches('/');
        let rest = match rest.split_once(':') {
            Some((host, path)) if address.starts_with("git@") => format!("{host}/{path}"),
            // The port is SSH's or git's, and the web site is not on it.
            Some((host, later)) if !address.starts_with("http") => {
                format!("{host}{}", later.trim_start_matches(|digit: char| digit.is_ascii_digit()))
            }
            _ => rest.to_owned(),
        };
        let is_plain = rest.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-._/:~".contains(&byte));
        if is_plain && rest.contains('/') && rest.len() <= LONGEST {
            self.repository = Some(format!("https://{}", rest.strip_suffix(".git").unwrap_or(&rest)));
        }
    }

    pub(super) fn note_commit(&mut self, text: &str) {
        let hash = text.trim_matches(['\'', '"']).split(' ').next().unwrap_or_default();
        if self.commit.is_none() && (7..=64).contains(&hash.len()) && hash.bytes().all(|b| b.is_ascii_hexdigit()) {
            self.commit = Some(hash.to_owned());
        }
    }

    pub(super) fn note_checkout(&mut self, folder: &str) {
        self.checkout.get_or_insert_with(|| clip(folder.trim().trim_matches('\''), LONGEST));
    }

    pub(super) fn note_package(&mut self, name: &str) {
        self.package.get_or_insert_with(|| clip(name.trim(), LONGEST));
    }

    pub(super) fn note_url(&mut self, url: &str) {
        let is_plain = url.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-._/:~?&=%".contains(&byte));
        if self.url.is_none() && is_plain && url.len() <= LONGEST && is_web_address(url) {
            self.url = Some(url.to_owned());
        }
    }
}
