//! One comment on a pull request, kept up to date.

use serde::Deserialize;
use serde_json::json;

use super::replies::PullRequest;
use crate::client::Client;
use crate::client::address::Target;
use crate::url::escape;
use crate::{Fault, Host, Run};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Commented {
    Created,
    Updated,
    /// There was no comment, and nothing to tell.
    Unneeded,
    /// The run is of no open pull request, or that has a newer commit.
    Outdated,
}

#[derive(Deserialize)]
struct Comment {
    id: u64,
    body: Option<String>,
    user: Option<User>,
}

#[derive(Deserialize)]
struct User {
    login: Option<String>,
    #[serde(rename = "type")]
    kind: Option<String>,
}

impl<H: Host> Client<H> {
    /// Puts `markdown` in the workflow's one comment. A new comment is made only for `is_news`. Without a `number`,
    /// as for a fork under `workflow_run`, the pull request is found by the run's commit.
    pub async fn comment(
        &self,
        run: &Run,
        number: Option<u64>,
        markdown: &str,
        is_news: bool,
    ) -> Result<Commented, Fault> {
        let Target::GitHub(target) = &self.address.target else { return Ok(Commented::Outdated) };
        let api = |rest: String| target.repository.join(&rest);
        let pulls: Vec<PullRequest> = match number {
            Some(number) => vec![PullRequest { number, ..self.json(&api(format!("pulls/{number}"))).await? }],
            None => {
                let owner = run.source.as_deref().and_then(|source| source.split('/').next());
                let head = owner.zip(run.branch.as_deref()).map(|(owner, branch)| format!("{owner}:{branch}"));
                let head = head.map(|head| format!("&head={}", escape(&head))).unwrap_or_default();
                self.list(&api(format!("pulls?state=open{head}")), 500, |page| page).await?
            }
        };
        let Some(pull) = pulls.iter().find(|pull| Some(&pull.head.sha) == run.commit.as_ref()) else {
            return Ok(Commented::Outdated);
        };
        let (marker, thread) =
            (format!("<!-- whyred: workflow {} -->", run.workflow), api(format!("issues/{}/comments", pull.number)));
        let mut marked: Vec<Comment> = self.list(&thread, usize::MAX, |page| page).await?;
        marked.retain(|comment| comment.body.as_ref().is_some_and(|body| body.starts_with(&marker)));

        // Anyone can type the marker. The workflow's token is a bot's, and cannot ask who it is.
        let is_bot = |user: &User| {
            user.kind.as_deref() == Some("Bot") || user.login.as_ref().is_some_and(|it| it.ends_with("[bot]"))
        };
        let mut own = marked.iter().find(|comment| comment.user.as_ref().is_some_and(is_bot));
        if own.is_none() && !marked.is_empty() {
            let me = self.json::<User>(&target.api.join("user")).await.ok().and_then(|me| me.login);
            own = marked.iter().find(|comment| me.is_some() && comment.user.as_ref().is_some_and(|it| it.login == me));
        }
        let (method, url, done) = match own {
            Some(comment) => ("PATCH", api(format!("issues/comments/{}", comment.id)), Commented::Updated),
            None if is_news => ("POST", thread, Commented::Created),
            None => return Ok(Commented::Unneeded),
        };
        let body = json!({ "body": format!("{marker}\n{markdown}") }).to_string();
        self.exchange(method, &url, Some(&body), None).await.map(|_| done)
    }
}
