//! Gives the worker its inputs.

use std::rc::Rc;

use serde::{Deserialize, Serialize};
use whyred_engine::workspace::Options;
use whyred_parser::envelope;
use whyred_parser::evidence::rules::Rules;
use whyred_parser::store::Bytes;

use super::{Handler, Query, handler};
use crate::worker::{BlobSource, Engine};

pub const HANDLERS: &[Handler] = &[handler::<Open>()];

/// An input without its blobs, which travel beside the query in the same order.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Origin {
    File { path: String },
    Folder { path: String, files: Vec<String> },
    Url { path: String, url: String },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RuleFile {
    pub name: String,
    pub text: String,
}

/// A worker's first query.
#[derive(Serialize, Deserialize)]
pub struct Open {
    pub inputs: Vec<Origin>,
    pub format: Option<String>,
    pub rules: Option<RuleFile>,
}

impl Query for Open {
    type Answer = ();

    fn answer(self, engine: &mut Engine) -> Result<(), String> {
        let format = self.format.as_deref().map(envelope::by_name).transpose()?;
        let read = |file: RuleFile| Rules::with_file(&file.text).map_err(|message| format!("{}: {message}", file.name));
        let rules = Rc::new(self.rules.map(read).transpose()?.unwrap_or_default());
        let blobs = std::mem::take(&mut engine.blobs);
        *engine = Engine::new(Options { format, rules });
        engine.blobs = blobs;
        add(engine, self.inputs);
        Ok(())
    }
}

/// Adds inputs, taking their blobs from the query being answered.
pub fn add(engine: &mut Engine, inputs: Vec<Origin>) {
    let mut blobs = engine.blobs.drain(..).map(|blob| Bytes::whole(Rc::new(BlobSource::new(blob))));
    let (workspace, mut downloads) = (&mut engine.workspace, Vec::new());
    for input in inputs {
        match input {
            Origin::File { path } => workspace.add(&path, blobs.next().unwrap_or_else(|| Vec::new().into())),
            Origin::Folder { path, files } => workspace.add_folder(&path, files.into_iter().zip(&mut blobs).collect()),
            Origin::Url { path, url } => {
                let spool = workspace.spool();
                workspace.add(&path, spool.bytes());
                downloads.push((url, spool));
            }
        }
    }
    engine.is_idle = false;
    engine.downloads.start(downloads);
}
