//! What the address and the page's own manifest ask to open.

use leptos::prelude::*;
use whyred_engine::export::index::Index;

use crate::host::{fetch, one_file, rules};
use crate::queries::open::RuleFile;
use crate::state::{App, Front, Input, Request};

const FROM_DISK: &str = "A page on disk cannot read the files beside it. Put this folder on a web server, \
                         or drop its logs here.";

/// `None` when they name no log. A site's index is shown then.
pub async fn request(app: App) -> Result<Option<Request>, String> {
    let (wanted, manifest) = (app.sharing.wanted.get_value(), app.sharing.manifest.get_value());
    let mut request = Request::of(wanted.logs.iter().map(|url| Input::url(url)).collect::<Result<_, _>>()?);
    if request.inputs.is_empty() && !manifest.inputs.is_empty() {
        if app.sharing.packed.read_value().inputs.is_empty() {
            app.sharing.packed.set_value(one_file::unpack(&manifest).await?);
        }
        request = app.sharing.packed.get_value();
    }
    if let Some(url) = manifest.index.filter(|_| request.inputs.is_empty()) {
        if super::page().starts_with("file:") {
            return Err(FROM_DISK.into());
        }
        let index = Index::read(&fetch::text(&url).await?)?;
        app.sharing.front.set(Front::Site(index));
    }
    request.baseline = wanted.baseline.as_deref().map(Input::url).transpose()?.or(request.baseline);
    request.format = wanted.format.or(manifest.format);
    Ok(Some(request).filter(|request| !request.inputs.is_empty()))
}

/// After an error, the logs still open, with the built-in rules.
pub async fn use_rules(app: App) -> Result<(), String> {
    let (url, own) = (app.sharing.wanted.get_value().rules, app.sharing.manifest.get_value().rules);
    app.rules.set(match url {
        Some(url) => Some(rules::from_address(&url).await?),
        None => own.map(|(name, text)| RuleFile { name, text }),
    });
    Ok(())
}
