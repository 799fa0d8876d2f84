//! `--history`: tells the page what earlier runs say of a log's failures. It asks once the log has ended.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::{Component, Path};

use whyred_parser::Verdict;

use super::http::Body;
use super::routes::Routes;
use crate::address::{escape, local};
use crate::args::Reading;
use crate::files;
use crate::history::Earlier;

pub struct Past {
    earlier: Earlier,
    reading: Reading,
}

impl Past {
    /// The logs that passed are served too, to be compared with.
    pub fn read(place: &Path, reading: &Reading, routes: &mut Routes) -> io::Result<Self> {
        let (mut earlier, mut served) = (Earlier::read(place, reading)?, HashMap::new());
        let mut serve = |url: &String| {
            let inner = local(url);
            let is_inside = !url.is_empty() && inner.components().all(|part| matches!(part, Component::Normal(_)));
            is_inside.then(|| routes.add(&place.join(inner), None).ok()).flatten().map(escape).unwrap_or_default()
        };
        let jobs = earlier.records.iter_mut().flat_map(|record| &mut record.jobs);
        for job in jobs.filter(|job| job.head.verdict == Verdict::Passed) {
            job.url = served.entry(job.url.clone()).or_insert_with_key(&mut serve).clone();
        }
        Ok(Self { earlier, reading: reading.clone() })
    }

    /// As JSON. `log` is what the page was sent under that name.
    pub fn of(&self, name: &str, log: Body) -> io::Result<Body> {
        let workspace = files::analyse_download(name, Ok(so_far(log)?), &self.reading.options()?);
        Ok(Body::of(serde_json::to_vec(&self.earlier.hindsights(&workspace, &local(name)))?))
    }
}

fn so_far((Body::Sized(mut log, _) | Body::Streamed(mut log)): Body) -> io::Result<File> {
    let mut copy = tempfile::tempfile()?;
    match io::copy(&mut log, &mut copy) {
        Err(error) if error.kind() != ErrorKind::WouldBlock => Err(error),
        _ => Ok(copy),
    }
}
