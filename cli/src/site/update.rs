//! Brings a site's runs up to date with the folder of logs.

use std::collections::{BTreeMap, HashSet};
use std::io;

use whyred_engine::export::index::{self, Summary};
use whyred_engine::export::page::Manifest;
use whyred_engine::history::stored::Stored;
use whyred_engine::workspace::Workspace;
use whyred_parser::history::Job;

use super::folder::hash;
use super::publisher::Publisher;
use super::runs::Runs;
use super::source::{self, Source};
use crate::{complain, files};

pub struct Update {
    pub publisher: Publisher,
    pub runs: Runs,
    /// How many files were read.
    pub read: u64,
    pub is_all_read: bool,
}

impl Update {
    /// Goes through what the old index lists: notes what has gone, and makes records for what has none.
    ///
    /// A copy stays listed when its source has gone, so that a site can grow from a folder with one build in it.
    pub fn review(&mut self, listed: Vec<index::File>, sources: &[Source], manifest: &Manifest) {
        let names: HashSet<&str> = sources.iter().map(|source| source.name.as_str()).collect();
        let copies_of_steps = source::copies_of_steps(listed.iter().map(|file| file.path.as_str()));
        for (name, files) in by_run(listed, |file| &file.path) {
            let folder = &self.publisher.folder;
            let is_gone = |file: &index::File| !file.url.is_empty() && !folder.path(&file.url).is_file();
            let old = self.runs.get(folder, &name);
            let is_new = |file: &index::File| !old.files.iter().any(|known| known.path == file.path) && !is_gone(file);
            let new: Vec<index::File> = files.into_iter().filter(is_new).collect();
            let gone: Vec<String> =
                old.files.iter().filter(|file| is_gone(file)).map(|file| file.path.clone()).collect();
            if new.is_empty() && gone.is_empty() {
                continue;
            }
            let mut stored = old.clone();
            for path in gone {
                // With no stamp, it is published again if its source is still there.
                stored.unpublish(&path).into_iter().for_each(|file| file.stamp.clear());
            }
            for mut file in new {
                let path = self.publisher.folder.path(&file.url);
                file.copy.take_if(|_| source::is_original(&path, &file.stamp, manifest));
                let is_read_anyway = names.contains(file.path.as_str());
                file.copy.take_if(|_| self.publisher.folder.inputs.contains(&path));
                self.publisher.rename_if_active(&mut file).unwrap_or_else(|error| complain(&error.to_string()));
                let mut jobs = Vec::new();
                if is_read_anyway {
                    file.stamp.clear();
                } else if !file.url.is_empty() {
                    let workspace =
                        files::analyse(&self.publisher.folder.path(&file.url), &self.publisher.options, None);
                    file.logs = workspace.logs().map(|(_, log)| Summary::of(log, &log.mask())).collect();
                    jobs = self.jobs(&file, &workspace, &copies_of_steps);
                }
                stored.put(file, jobs);
            }
            let saved = self.runs.save(&mut self.publisher.folder, &stored, String::new());
            self.check(saved);
        }
    }

    pub fn publish(&mut self, sources: &[Source], is_masked: bool) {
        let copies_of_steps = source::copies_of_steps(sources.iter().map(|source| source.name.as_str()));
        let mut changed = Vec::new();
        for (name, mut sources) in by_run(sources, |source| &source.name) {
            let stamps: String = sources.iter().flat_map(|source| [&*source.name, &source.stamp]).collect();
            let stamp = hash(stamps.as_bytes())[..16].to_owned();
            if self.runs.stamp(&name) != Some(&stamp) {
                let known = &self.runs.get(&self.publisher.folder, &name).files;
                sources
                    .retain(|source| !known.iter().any(|file| file.path == source.name && file.stamp == source.stamp));
                changed.push((name, stamp, sources));
            }
        }
        if is_masked {
            self.publisher.learn_secrets(changed.iter().flat_map(|(.., sources)| sources).copied());
        }
        let options = self.publisher.options.clone();
        let paths = changed.iter().flat_map(|(.., sources)| sources).map(|source| &source.path);
        let mut workspaces = files::analyse_each(paths, &options, || None);
        for (name, stamp, sources) in &changed {
            let mut stamp = stamp.clone();
            let mut stored = self.runs.get(&self.publisher.folder, name).clone();
            for (source, workspace) in sources.iter().zip(&mut workspaces) {
                let published = self.publish_file(source, &workspace, &mut stored, &copies_of_steps);
                if !self.check(published) {
                    stamp.clear();
                }
            }
            if !stored.files.is_empty() {
                let saved = self.runs.save(&mut self.publisher.folder, &stored, stamp);
                self.check(saved);
            }
        }
    }

    fn publish_file(
        &mut self,
        source: &Source,
        workspace: &Workspace,
        stored: &mut Stored,
        copies_of_steps: &HashSet<String>,
    ) -> io::Result<()> {
        let file =
            self.publisher.publish(source, workspace, stored.files.iter().find(|file| file.path == source.name))?;
        let jobs = self.jobs(&file, workspace, copies_of_steps);
        stored.put(file, jobs);
        self.read += 1;
        Ok(())
    }

    /// Deletes the copies of all but the newest runs. Their records stay.
    pub fn keep(&mut self, newest: usize) -> io::Result<()> {
        let catalogue = self.runs.catalogue();
        for entry in
            catalogue.entries.iter().rev().filter(|entry| entry.is_run).skip(newest).filter(|entry| entry.has_copies)
        {
            let folder = &mut self.publisher.folder;
            let mut dropped = self.runs.get(folder, &entry.run.name).files.clone();
            dropped.retain(|file| {
                let removed = file.copy.as_ref().map(|hash| folder.remove(&file.url, hash));
                removed.is_some_and(|removed| removed.inspect_err(|error| complain(&error.to_string())).is_ok())
            });
            self.runs.change(folder, &entry.run.name, |stored| {
                dropped.iter().for_each(|file| _ = stored.unpublish(&file.path));
                // What could not be deleted is someone else's now.
                stored.files.iter_mut().for_each(|file| file.copy = None);
            })?;
        }
        Ok(())
    }

    fn jobs(&self, file: &index::File, workspace: &Workspace, copies_of_steps: &HashSet<String>) -> Vec<Job> {
        let logs = workspace.logs().filter(|_| !copies_of_steps.contains(&file.path));
        let job = |(_, log): (_, &whyred_parser::log::Log)| {
            let path =
                log.member.as_ref().map_or_else(|| file.path.clone(), |member| format!("{}/{member}", file.path));
            Job::of(log, &path, &self.publisher.mask_for(log))
        };
        logs.filter_map(job).collect()
    }

    /// A fault with one file or run stops no other.
    fn check(&mut self, done: io::Result<()>) -> bool {
        let is_done = done.inspect_err(|error| complain(&error.to_string())).is_ok();
        self.is_all_read &= is_done;
        is_done
    }
}

/// Each child of the folder of logs is a run.
fn by_run<T>(items: impl IntoIterator<Item = T>, path: impl Fn(&T) -> &String) -> BTreeMap<String, Vec<T>> {
    let mut runs: BTreeMap<String, Vec<T>> = BTreeMap::new();
    for item in items {
        runs.entry(path(&item).split('/').next().unwrap_or_default().into()).or_default().push(item);
    }
    runs
}
