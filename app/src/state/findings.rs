//! What the panels list. Each answer follows the shown log, for as long as the component that asked for it lives.

use leptos::prelude::*;
use whyred_engine::queries::compare::ReadChanges;
use whyred_engine::queries::findings::{ReadMarkdown, ReadProblems, ReadSections};
use whyred_engine::queries::reading::Enclosing;
use whyred_engine::queries::tasks::{ReadTasks, ReadTests};
use whyred_parser::outline::SectionId;
use whyred_parser::units::LineNo;

use super::asking::Answer;
use super::logs::Logs;

impl Logs {
    pub fn problems(self, limit: RwSignal<usize>) -> Answer<ReadProblems> {
        self.watch(move || Some(ReadProblems { log: self.analysed_log()?, limit: limit.get() }))
    }

    pub fn sections(self, parent: Option<SectionId>, limit: RwSignal<usize>) -> Answer<ReadSections> {
        self.watch(move || Some(ReadSections { log: self.analysed_log()?, parent, limit: limit.get() }))
    }

    pub fn tasks(self, limit: RwSignal<usize>) -> Answer<ReadTasks> {
        self.watch(move || Some(ReadTasks { log: self.analysed_log()?, limit: limit.get() }))
    }

    pub fn tests(self, limit: RwSignal<usize>) -> Answer<ReadTests> {
        self.watch(move || Some(ReadTests { log: self.analysed_log()?, limit: limit.get() }))
    }

    pub fn changes(self, limit: RwSignal<usize>) -> Answer<ReadChanges> {
        self.watch(move || Some(ReadChanges { log: self.analysed_log()?, limit: limit.get() }))
    }

    pub fn enclosing(self, line: impl Fn() -> Option<LineNo> + 'static) -> Answer<Enclosing> {
        self.watch(move || Some(Enclosing { log: self.analysed_log()?, line: line()? }))
    }

    pub fn markdown(self) -> Answer<ReadMarkdown> {
        self.watch(move || Some(ReadMarkdown { log: self.analysed_log()?, cause: 0, link: None }))
    }
}
