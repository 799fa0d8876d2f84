//! Where the page's logs came from, and the link to what it shows.

use leptos::prelude::*;
use whyred_engine::excerpt::Excerpt;
use whyred_engine::export::index::Index;
use whyred_engine::export::page::Manifest;
use whyred_engine::link::{Link, RunFilter, Wanted};
use whyred_engine::queries::links::{Identify, ReadOffsets};
use whyred_engine::queries::sharing::{FindSecretTerms, MakeExcerpt};
use whyred_engine::reader::Reader;

use super::asking::Answer;
use super::field::Field;
use super::logs::{Logs, Shown};
use super::opening::Opening;
use super::reading::Reading;
use super::request::Request;
use super::shell::Shell;
use crate::browser;
use crate::browser::input::Input;

pub const SHARE_DIALOG: &str = "share";

#[derive(Clone, Copy)]
pub struct Sharing {
    /// What the page itself says to open.
    pub manifest: Field<Manifest>,
    /// What the address asked for when the page was loaded.
    pub at_first: Field<Wanted>,
    /// What is shown while no log is open.
    pub front: Field<Front>,
    /// What the dashboard shows, and whether that of the open logs covers them.
    pub run_filter: Field<RunFilter>,
    pub is_covered: Field<bool>,
    /// Whether the page is still on its way to what its address names.
    pub is_restoring: Field<bool>,
    /// Why a link may not show what its sender saw.
    pub notice: Field<Option<(Shown, String)>>,
    /// To the current view. `None` until the worker has said which log that is.
    pub link: Field<Option<Link>>,
    /// How far "Save as HTML" is, in percent.
    pub saving: Field<Option<u64>>,
    /// Those of the link's terms that the logs show to be secrets. They are sought only while Share is open.
    pub(super) secret_terms: Answer<FindSecretTerms>,
    /// The logs inside a one-file page.
    pub(super) packed: StoredValue<Request, LocalStorage>,
    /// A log that an embedding page sent, with the address that Share is to hand out for it.
    pub(super) handed: StoredValue<Option<(Input, String)>, LocalStorage>,
    pub(super) logs: Logs,
    pub(super) reading: Reading,
    pub(super) opening: Opening,
    pub(super) shell: Shell,
}

#[derive(Clone, Default, PartialEq)]
pub enum Front {
    #[default]
    Welcome,
    Excerpt(Excerpt),
    Site(Index),
    Dashboard,
}

impl Sharing {
    pub(super) fn new(reading: Reading, opening: Opening, shell: Shell) -> Self {
        let sharing = Self {
            manifest: Field::default(),
            at_first: Field::new(Wanted::read(&browser::query())),
            front: Field::default(),
            run_filter: Field::new(RunFilter::read(&browser::query())),
            is_covered: Field::default(),
            is_restoring: Field::default(),
            notice: Field::default(),
            link: Field::default(),
            saving: Field::default(),
            secret_terms: Field::default(),
            packed: StoredValue::default(),
            handed: StoredValue::default(),
            logs: reading.logs,
            reading,
            opening,
            shell,
        };
        sharing.keep_link();
        let terms = move || {
            shell
                .dialog
                .get()
                .filter(|id| *id == SHARE_DIALOG)
                .and_then(|_| sharing.link.get())
                .map(|link| FindSecretTerms(link.terms()))
        };
        sharing.logs.watch_into(sharing.secret_terms, terms);
        sharing
    }

    /// To the shown log, with nothing of the view.
    pub fn link_to_log(self) -> Link {
        self.link.read().as_ref().map(Link::to_log).unwrap_or_default()
    }

    /// The address of another page of this site. Without `log`, it is the index.
    pub fn site_address(self, log: Option<(&str, Link)>) -> String {
        let at_first = self.at_first.get_untracked();
        browser::page()
            + &match log {
                Some((url, link)) => Wanted { logs: vec![url.into()], ..at_first }.query() + &link.fragment(),
                None => Wanted { is_embedded: at_first.is_embedded, ..Wanted::default() }.query(),
            }
    }

    /// Loads another page. A frame shares its host's history, and so adds no step to it.
    pub fn visit(self, address: &str) {
        let location = window().location();
        _ = if self.at_first.read_untracked().is_embedded {
            location.replace(address)
        } else {
            location.assign(address)
        };
    }

    /// Of what is selected now. `room` is how many characters it may take.
    pub fn excerpt(self, is_masked: RwSignal<bool>, room: impl Fn() -> usize + 'static) -> Answer<MakeExcerpt> {
        let (logs, selected) = (self.logs, self.reading.peek(Reader::touched_lines));
        logs.watch(move || {
            Some(MakeExcerpt { log: logs.analysed_log()?, selected, is_masked: is_masked.get(), room: room() })
        })
    }

    /// Whether the open logs are those inside this page.
    pub(super) fn shows_packed(self) -> bool {
        self.logs.request.read().as_ref().is_some_and(|request| request.inputs == self.packed.read_value().inputs)
    }

    /// Whether an address can open what is open.
    pub(super) fn has_address(self) -> bool {
        self.shows_packed() || !self.wanted(|written, _| written.into()).logs.is_empty()
    }

    /// The query that opens what is open, as far as addresses can. `address` picks an input's form.
    pub(super) fn wanted(self, address: fn(&str, &str) -> String) -> Wanted {
        let request = self.logs.request.get().unwrap_or_default();
        let url = |input: &Input| match input {
            Input::Url { written, url } => Some(address(written, url)),
            Input::Fetched { link, .. } => Some(link.clone()),
            _ => None,
        };
        let (at_first, manifest) = (self.at_first.read_untracked(), self.manifest.read_untracked());
        let logs: Vec<String> = request.inputs.iter().map(url).collect::<Option<_>>().unwrap_or_default();
        let has_address = !logs.is_empty() || self.shows_packed();
        let is_in_use = |written: &&str| self.opening.rules.read().as_ref().is_some_and(|rules| rules.name == *written);
        let rules = at_first.rules.as_deref().filter(is_in_use).and_then(|written| Input::url(written).ok());
        Wanted {
            is_followed: request.is_followed && !logs.is_empty(),
            exit_code: request.exit_code.filter(|_| !logs.is_empty()),
            logs,
            baseline: request.baseline.as_ref().and_then(url).filter(|_| has_address),
            rules: rules.as_ref().and_then(url),
            format: request.format.filter(|format| has_address && manifest.format.as_ref() != Some(format)),
            is_embedded: at_first.is_embedded,
        }
    }

    fn keep_link(self) {
        let (logs, reading) = (self.logs, self.reading);
        let identity = logs.watch(move || {
            let wants_fingerprint = untrack(|| self.has_address());
            Some(Identify { log: logs.analysed_log().or(logs.log())?, wants_fingerprint })
        });
        let offsets = logs.watch(move || Some(ReadOffsets(logs.analysed_log()?, reading.selected.get()?)));
        let view = Memo::new(move |_| reading.reader.read().link());
        let link = move || {
            if self.is_covered.get() {
                return Some(Link { dashboard: Some(self.run_filter.get()), ..Link::default() });
            }
            let identity = identity.get().filter(|identity| Some(identity.log) == logs.log())?;
            let (request, view) = (logs.request.get()?, view.get());
            Some(Link {
                input: (request.inputs.len() > 1).then_some(identity.input),
                file: identity.file,
                is_original: identity.is_original,
                baseline: request.baseline_member,
                offsets: offsets.get().filter(|(asked, _)| Some(*asked) == view.lines).and_then(|(_, offsets)| offsets),
                fingerprint: identity.fingerprint,
                ..view
            })
        };
        Effect::new(move || self.link.set(link()));
    }
}
