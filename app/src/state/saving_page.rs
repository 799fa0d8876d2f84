//! "Save as HTML": the viewer, the open logs and the view as one page.

use js_sys::Array;
use leptos::prelude::*;
use leptos::task::spawn_local;
use whyred_engine::export::Secrets;
use whyred_engine::export::page::{self, Manifest};
use whyred_engine::queries::sharing::{ContinueExport, Exported, FindSecretTerms, StartExport};
use whyred_parser::words;

use super::field::Field;
use super::sharing::Sharing;
use crate::browser::session::{Fault, Session};
use crate::browser::{files, one_file};

const REFUSED: &str =
    "The browser could not make the file, perhaps for lack of space. `whyred html` writes the same page.";

/// It looks for secrets for as long as the component that made it lives.
#[derive(Clone, Copy)]
pub struct PageSaver {
    /// The likely secrets in what would be saved.
    pub secrets: Field<Option<Secrets>>,
    /// How far the search for them is, in percent.
    pub searched: Field<u64>,
    /// Whether the logs have been read, and nothing is being saved.
    pub is_free: Memo<bool>,
    sharing: Sharing,
}

impl PageSaver {
    pub fn new(sharing: Sharing) -> Self {
        let is_free = Memo::new(move |_| !sharing.opening.is_loading() && sharing.saving.read().is_none());
        let saver = Self { secrets: Field::default(), searched: Field::default(), is_free, sharing };
        Effect::new(move || {
            if is_free.get() && saver.secrets.read_untracked().is_none() {
                spawn_local(async move { saver.secrets.set(saver.find_secrets().await) });
            }
        });
        saver
    }

    pub fn save(self, is_masked: bool) {
        let (sharing, messages) = (self.sharing, self.sharing.logs.messages);
        sharing.saving.set(Some(0));
        spawn_local(async move {
            let saved = write(sharing, is_masked).await;
            sharing.saving.set(None);
            sharing.shell.close_dialog();
            match saved {
                Ok(message) => messages.say(message),
                Err(Fault::Refused(message)) => messages.fail(message),
                Err(Fault::Ended) => messages.say("Another log was opened, so nothing was saved."),
            }
        });
    }

    async fn find_secrets(self) -> Option<Secrets> {
        let (session, start) = start(self.sharing, false)?;
        session.ask(start).await.ok()?;
        // The worker runs one export at a time, so the search gives way to saving.
        while !self.searched.is_disposed() && self.sharing.saving.read_untracked().is_none() {
            match session.ask(ContinueExport { wants_bytes: false }).await {
                Ok(Exported::Part { progress, .. }) => self.searched.set(progress.done * 100 / progress.total.max(1)),
                Ok(Exported::End(secrets, _)) => return Some(secrets),
                Err(Fault::Refused(message)) => {
                    self.sharing.shell.close_dialog();
                    self.sharing.logs.messages.fail(message);
                    break;
                }
                Err(Fault::Ended) => break,
            }
        }
        None
    }
}

fn start(Sharing { logs, .. }: Sharing, is_masked: bool) -> Option<(Session, StartExport)> {
    let (request, shown) = untrack(|| logs.request.get().zip(logs.log()))?;
    Some((logs.session.get_value()?, StartExport { is_masked, shown, baseline_member: request.baseline_member }))
}

async fn write(sharing: Sharing, is_masked: bool) -> Result<String, Fault> {
    let refused = |_| Fault::Refused(REFUSED.into());
    let (session, start) = start(sharing, is_masked).ok_or(Fault::Ended)?;
    let (request, rules) =
        (sharing.logs.request.get_untracked().unwrap_or_default(), sharing.opening.rules.get_untracked());
    let mut view = sharing.link.get_untracked().unwrap_or_default().view();
    if is_masked {
        let known = session.ask(FindSecretTerms(view.terms())).await?;
        view = view.without_secrets(&known);
    }
    let contents = session.ask(start).await?;
    view.baseline = contents.baseline_member;
    view.input = (contents.inputs.len() > 1).then_some(contents.shown_input);
    let name = contents.inputs.first().map_or("logs", |first| last_name(&first.path));
    let name = format!("{}.html", name.rsplit_once('.').map_or(name, |(stem, _)| stem));
    let manifest = Manifest {
        inputs: contents.inputs,
        baseline: contents.baseline,
        format: request.format,
        exit_code: request.exit_code,
        rules: rules.map(|file| (last_name(&file.name).into(), file.text)),
        view: Some(view.fragment()),
        ..Manifest::default()
    };
    let script = one_file::own_script().map_err(refused)?;
    let parts = Array::new();
    let secrets = loop {
        match session.ask(ContinueExport { wants_bytes: true }).await? {
            Exported::Part { file, bytes, progress } => {
                parts.push(&one_file::packed(file, &bytes.0).await.map_err(refused)?.into());
                sharing.saving.set(Some(progress.done * 100 / progress.total.max(1)));
            }
            Exported::End(secrets, answer) => {
                parts.unshift(&page::head(&manifest, &answer, &script).into());
                break secrets.count;
            }
        }
    };
    parts.push(&page::tail(&script).into());
    files::save(&name, "text/html", &parts).map_err(refused)?;
    Ok(match secrets {
        0 => format!("Saved {name}"),
        _ => format!(
            "Saved {name}, with {} {}",
            words::count(secrets, "likely secret"),
            if is_masked { "masked" } else { "in it" }
        ),
    })
}

/// Of a path, or of an address, whose query may be a secret.
fn last_name(path: &str) -> &str {
    path.split('?').next().and_then(|path| path.rsplit('/').next()).unwrap_or_default()
}
