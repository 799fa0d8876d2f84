//! What the address and the page's own manifest ask to open.

use leptos::prelude::*;
use whyred_engine::export::index::{Index, inert_url};
use whyred_engine::queries::open::RuleFile;
use whyred_parser::text::encoding;

use crate::browser::input::Input;
use crate::browser::{self, fetch, one_file};
use crate::state::request::Request;
use crate::state::rules;
use crate::state::services::{AUTO, run_among};
use crate::state::sharing::{Front, Sharing};

const FROM_DISK: &str = "A page on disk cannot read the files beside it. Put this folder on a web server, \
                         or drop its logs here.";

/// `None` when they name no log. A site's index is shown then.
pub async fn request(sharing: Sharing) -> Result<Option<Request>, String> {
    let (mut wanted, manifest) = (sharing.at_first.get_untracked(), sharing.manifest.get_untracked());
    if let Some(index) = &manifest.index {
        follow_renamed(index, wanted.logs.iter_mut().chain(&mut wanted.baseline).collect()).await;
    }
    let mut request = Request::of(wanted.logs.iter().map(|url| Input::url(url)).collect::<Result<_, _>>()?);
    if request.inputs.is_empty() && !manifest.inputs.is_empty() {
        if sharing.packed.read_value().inputs.is_empty() {
            let (inputs, baseline) = one_file::unpack(&manifest).await?;
            sharing.packed.set_value(Request { baseline, ..Request::of(inputs) });
        }
        request = sharing.packed.get_value();
    }
    if let Some(url) = manifest.index.filter(|_| request.inputs.is_empty()) {
        if browser::page().starts_with("file:") {
            return Err(FROM_DISK.into());
        }
        let is_asked = |view| browser::query().split(['?', '&']).any(|pair| pair.strip_prefix("view=") == Some(view));
        if is_asked("runs") || manifest.is_series && !is_asked("logs") {
            sharing.front.set(Front::Dashboard);
        } else if let Some(json) = sharing.opening.fetch("Fetching the list of logs…".into(), fetch::bytes(&url)).await
        {
            sharing.front.set(Front::Site(Index::read(&String::from_utf8_lossy(&json?))?));
        }
    }
    request.baseline = wanted.baseline.as_deref().map(Input::url).transpose()?.or(request.baseline);
    request.is_followed = wanted.is_followed;
    request.exit_code = wanted.exit_code.or(manifest.exit_code.filter(|_| wanted.logs.is_empty()));
    let Some(inputs) = sharing.opening.fetch_runs(request.inputs, false).await else { return Ok(None) };
    request.inputs = inputs?;
    if wanted.baseline.as_deref() == Some(AUTO) && run_among(&request.inputs).is_some() {
        request.baseline = sharing.opening.fetch_last_passed(&request.inputs).await;
    } else if let Some(baseline) = request.baseline.take() {
        let fetched = sharing.opening.fetch_runs(vec![baseline], true).await.transpose();
        request.baseline = fetched?.and_then(|mut inputs| inputs.pop());
    }
    request.format = wanted.format.or(manifest.format);
    Ok(Some(request).filter(|request| !request.inputs.is_empty()))
}

/// The site's index is fetched only for a name that may have changed. Without it, the link is tried as it is.
async fn follow_renamed(index_url: &str, urls: Vec<&mut String>) {
    if urls.iter().any(|url| !url.ends_with(".txt") && inert_url(url) != **url)
        && let Ok(json) = fetch::bytes(index_url).await
        && let Ok(index) = Index::read(&encoding::decode(&json))
    {
        urls.into_iter().for_each(|url| *url = index.current_url(url));
    }
}

/// After an error or Cancel, the logs still open, with the built-in rules.
pub async fn use_rules(sharing: Sharing) -> Result<(), String> {
    let (url, own) = (sharing.at_first.get_untracked().rules, sharing.manifest.get_untracked().rules);
    let opening = sharing.opening;
    opening.rules.set(match url {
        Some(url) => {
            opening.fetch(format!("Fetching the rules in {url}…"), rules::from_address(&url)).await.transpose()?
        }
        None => own.map(|(name, text)| RuleFile { name, text }),
    });
    Ok(())
}
