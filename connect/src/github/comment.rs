//! One comment on a pull request, kept up to date.

use serde_json::{Value, json};

use crate::api::Api;
use crate::json::id;
use crate::url::escape;
use crate::{Fault, Host, Run, Url};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Commented {
    Created,
    Updated,
    /// There was no comment, and nothing to tell.
    Unneeded,
    /// The run is of no open pull request, or that has a newer commit.
    Outdated,
}

/// The number of the pull request whose newest commit the run is of. Without a `number`, as for a fork under
/// `workflow_run`, it is sought among those of the run's branch.
pub(crate) async fn pull_request(
    api: &Api<'_, impl Host>,
    repository: &Url,
    run: &Run,
    number: Option<u64>,
) -> Result<Option<u64>, Fault> {
    let is_current = |pull: &&Value| run.commit.as_deref().is_some_and(|commit| pull["head"]["sha"] == commit);
    if let Some(number) = number {
        let pull = api.json(&repository.join(&format!("pulls/{number}"))).await?;
        return Ok(is_current(&&pull).then_some(number));
    }
    let own_owner = repository.segments().into_iter().nth_back(1);
    let owner = run.fork_owner().or(own_owner);
    let head = escape(&format!("{}:{}", owner.unwrap_or_default(), run.branch.as_deref().unwrap_or_default()));
    let pulls = api.list(&repository.join(&format!("pulls?state=open&head={head}")), "", usize::MAX).await?;
    Ok(pulls.iter().find(is_current).and_then(|pull| pull["number"].as_u64()))
}

/// Puts `markdown` in the workflow's one comment. A new comment is made only for `is_news`.
pub(crate) async fn write(
    api: &Api<'_, impl Host>,
    repository: &Url,
    (pull, workflow): (u64, &str),
    markdown: &str,
    is_news: bool,
) -> Result<Commented, Fault> {
    let marker = format!("<!-- whyred: workflow {workflow} -->");
    let thread = repository.join(&format!("issues/{pull}/comments"));
    let mut marked = api.list(&thread, "", usize::MAX).await?;
    marked.retain(|comment| comment["body"].as_str().is_some_and(|body| body.starts_with(&marker)));

    // Anyone can type the marker. The workflow's token is a bot's, and cannot ask who it is.
    let is_bot = |user: &Value| user["type"] == "Bot" || user["login"].as_str().is_some_and(|it| it.ends_with("[bot]"));
    let mut own = marked.iter().find(|comment| is_bot(&comment["user"]));
    if own.is_none() && !marked.is_empty() {
        let me = api.json(&api.access.base.join("user")).await.unwrap_or_default();
        own = marked.iter().find(|comment| me["login"].is_string() && comment["user"]["login"] == me["login"]);
    }
    let (method, url, done) = match own {
        Some(comment) => ("PATCH", repository.join(&format!("issues/comments/{}", id(comment))), Commented::Updated),
        None if is_news => ("POST", thread, Commented::Created),
        None => return Ok(Commented::Unneeded),
    };
    let body = json!({ "body": format!("{marker}\n{markdown}") }).to_string();
    api.exchange(method, &url, Some(&body), None).await.map(|_| done)
}
