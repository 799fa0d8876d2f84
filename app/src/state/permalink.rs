//! The link that Share hands out for the open logs, and the viewer that it leads to.

use leptos::prelude::*;
use whyred_engine::link::{Wanted, is_local};
use whyred_parser::secrets::is_signed_url;
use whyred_parser::words::is_web_address;

use super::services::AUTO;
use super::sharing::Sharing;
use crate::browser;

pub struct Permalink {
    pub address: String,
    pub is_log_local: bool,
    pub is_signed: bool,
    /// What shapes the view but has no address, or is a secret.
    pub left_out: Vec<String>,
}

impl Permalink {
    pub fn is_fit_to_post(&self) -> bool {
        !self.is_signed && !self.is_log_local && !is_local(&self.address)
    }
}

impl Sharing {
    /// `None` when the logs have no address.
    pub fn permalink(self) -> Option<Permalink> {
        let (request, is_packed) = (self.logs.request.get()?, self.shows_packed());
        if let Some((_, address)) = self.handed.get_value().filter(|(input, _)| request.inputs.contains(input)) {
            let (is_log_local, is_signed) = (is_local(&address), is_signed_url(&address));
            return Some(Permalink { address, is_log_local, is_signed, left_out: Vec::new() });
        }
        let (own, absolute) = (browser::page(), self.wanted(|_, url| url.into()));
        let page = format!("{own}{}", browser::query());
        let mut sources: Vec<&String> = absolute.logs.iter().chain(is_packed.then_some(&page)).collect();
        sources.first()?;
        sources.extend(absolute.baseline.iter().filter(|url| *url != AUTO).chain(&absolute.rules));
        let is_log_local = sources.iter().any(|url| is_local(url));
        let unembedded = |wanted: &Wanted| Wanted { is_embedded: false, ..wanted.clone() }.query();
        let start = match self.public_viewer().filter(|_| is_local(&own) && !is_log_local) {
            _ if is_packed => page.clone(),
            Some(viewer) => viewer + &unembedded(&absolute),
            None => own + &unembedded(&self.wanted(|written, _| written.into())),
        };
        let link = self.link.get().unwrap_or_default();
        let safe = link.clone().without_secrets(self.secret_terms.read().as_deref().unwrap_or_default());
        let is_baseline_packed = is_packed && request.baseline == self.packed.read_value().baseline;
        let left_out = [
            (
                request.baseline.is_some() && absolute.baseline.is_none() && !is_baseline_packed,
                format!("the {}, which has no address", self.logs.baseline_name()),
            ),
            (
                self.opening.rules.read().is_some() && absolute.rules.is_none() && self.manifest.read().rules.is_none(),
                "the rule file, which has no address".into(),
            ),
            (safe != link, "a search term that looks like a secret".into()),
        ];
        Some(Permalink {
            address: start + &safe.tidied().fragment(),
            is_log_local,
            is_signed: sources.iter().any(|url| is_signed_url(url)),
            left_out: left_out.into_iter().filter_map(|(is_so, what)| is_so.then_some(what)).collect(),
        })
    }

    pub fn has_checked_terms(self) -> bool {
        self.secret_terms.read().is_some() || self.link.read().as_ref().is_none_or(|link| link.terms().is_empty())
    }

    /// The public viewer's address, as the reader or the page's author wrote it.
    pub fn written_viewer(self) -> String {
        let own = Some(self.shell.preferences.read().public_viewer.clone()).filter(|own| !own.is_empty());
        own.or(self.manifest.get().public_viewer).unwrap_or_default()
    }

    /// Without a query or a fragment.
    pub fn public_viewer(self) -> Option<String> {
        self.written_viewer().trim().split(['?', '#']).next().filter(|url| is_web_address(url)).map(String::from)
    }

    pub fn set_public_viewer(self, written: String) {
        self.shell.prefer(|preferences| preferences.public_viewer = written);
    }
}
