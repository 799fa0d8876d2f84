//! Where the page's logs came from, and the link to what it shows.

use leptos::prelude::*;
use whyred_engine::export::index::Index;
use whyred_engine::export::page::Manifest;

use super::{App, Input, Request, Shown};
use crate::model::excerpt::Excerpt;
use crate::model::link::{Link, Wanted};
use crate::queries::links::{Identify, ReadOffsets};

#[derive(Clone, Copy, Default)]
pub struct Sharing {
    /// What the page itself says to open.
    pub manifest: StoredValue<Manifest>,
    /// What the address asked for when the page was loaded.
    pub wanted: StoredValue<Wanted>,
    /// The logs inside a one-file page.
    pub packed: StoredValue<Request, LocalStorage>,
    /// A log that an embedding page sent, with the address that Share is to hand out for it.
    pub handed: StoredValue<Option<(Input, String)>, LocalStorage>,
    /// What is shown while no log is open.
    pub front: RwSignal<Front>,
    /// Whether the page is still on its way to what its address names.
    pub is_restoring: RwSignal<bool>,
    /// Why a link may not show what its sender saw.
    pub notice: RwSignal<Option<(Shown, String)>>,
    /// To the current view. `None` until the worker has said which log that is.
    pub link: RwSignal<Option<Link>>,
    /// How far "Save as HTML" is, in percent.
    pub saving: RwSignal<Option<u64>>,
}

#[derive(Clone, Default, PartialEq)]
pub enum Front {
    #[default]
    Welcome,
    Excerpt(Excerpt),
    Site(Index),
}

impl App {
    pub fn request(self) -> Option<Request> {
        self.opened.with(|opened| Some(opened.as_ref()?.request.clone()))
    }

    /// Whether the open logs are those inside this page.
    pub fn shows_packed(self) -> bool {
        self.request().is_some_and(|request| request.inputs == self.sharing.packed.read_value().inputs)
    }

    /// The query that opens what is open, as far as addresses can. `address` picks an input's form.
    pub fn wanted(self, address: fn(&str, &str) -> String) -> Wanted {
        let request = self.request().unwrap_or_default();
        let url = |input: &Input| match input {
            Input::Url { written, url } => Some(address(written, url)),
            _ => None,
        };
        let (at_first, manifest) = (self.sharing.wanted.read_value(), self.sharing.manifest.read_value());
        let logs: Vec<String> = request.inputs.iter().map(url).collect::<Option<_>>().unwrap_or_default();
        let has_address = !logs.is_empty() || self.shows_packed();
        let is_in_use = |written: &&str| self.rules.read().as_ref().is_some_and(|rules| rules.name == *written);
        let rules = at_first.rules.as_deref().filter(is_in_use).and_then(|written| Input::url(written).ok());
        Wanted {
            logs,
            baseline: request.baseline.as_ref().and_then(url).filter(|_| has_address),
            rules: rules.as_ref().and_then(url),
            format: request.format.filter(|format| has_address && manifest.format.as_ref() != Some(format)),
            is_embedded: at_first.is_embedded,
        }
    }

    /// To the shown log, with nothing of the view.
    pub fn link_to_log(self) -> Link {
        self.sharing.link.read().as_ref().map(Link::to_log).unwrap_or_default()
    }

    /// Keeps [`Sharing::link`] up to date.
    pub fn keep_link(self) {
        let reader = self.reader;
        let has_address = move || self.shows_packed() || !self.wanted(|written, _| written.into()).logs.is_empty();
        let identity = self.watch(move || {
            Some(Identify { log: self.analysed_log().or(self.log())?, wants_fingerprint: untrack(has_address) })
        });
        let offsets = self.watch(move || Some(ReadOffsets(self.analysed_log()?, reader.selected.get()?)));
        let folds = Memo::new(move |_| reader.window.read().folds.clone());
        let link = move || {
            let identity = identity.get().filter(|identity| Some(identity.log) == self.log())?;
            let (request, lines) = (self.request()?, reader.selected.get());
            Some(Link {
                lines,
                input: (request.inputs.len() > 1).then_some(identity.input),
                file: identity.file,
                is_original: identity.is_original,
                baseline: request.baseline_member,
                pattern: reader.pattern.get(),
                filter: reader.filter.get(),
                folds: folds.get(),
                time: self.time_range.get(),
                offsets: offsets.get().filter(|(asked, _)| Some(*asked) == lines).and_then(|(_, offsets)| offsets),
                fingerprint: identity.fingerprint,
                excerpt: None,
            })
        };
        Effect::new(move || self.sharing.link.set(link()));
    }
}
