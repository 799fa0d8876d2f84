use whyred_connect::{Address, finish};

use crate::table::*;

fn first_request(address: &str, variables: &[(&str, &str)]) -> (String, Option<String>) {
    let client = Table::default().client(address, variables);
    if let Ok(runs) = finish(client.runs()) {
        finish(client.download(&mut finish(client.jobs(&runs)).unwrap()[0], &mut Vec::new()));
    }
    client.host.requests.take().remove(0)
}

#[test]
fn each_address_leads_to_its_api() {
    for (address, start) in [
        ("github.com/o/r/actions/runs/5?pr=3", "api.github.com/repos/o/r/actions/runs/5"),
        ("github.com/o/r/actions/runs/5/attempts/2", "api.github.com/repos/o/r/actions/runs/5/attempts/2"),
        ("github.com/o/r/actions/runs/5/job/7#step:3:1", "api.github.com/repos/o/r/actions/jobs/7"),
        ("github.com/o/r/pull/3/files", "api.github.com/repos/o/r/pulls/3"),
        ("github.com/o/r/pull/3/checks?check_run_id=7", "api.github.com/repos/o/r/actions/jobs/7"),
        ("github.com/o/r/tree/a/b", "api.github.com/repos/o/r/actions/runs?branch=a%2Fb&"),
        (
            "github.com/o/r/actions/workflows/ci.yml?query=branch%3Adev",
            "api.github.com/repos/o/r/actions/workflows/ci.yml/runs?branch=dev&",
        ),
        ("git.example/o/r/actions/runs/5/", "git.example/api/v3/repos/o/r/actions/runs/5"),
        ("acme.ghe.com/o/r/pull/3", "api.acme.ghe.com/repos/o/r/pulls/3"),
        ("gitlab.com/a/b/c/-/pipelines/5", "gitlab.com/api/v4/projects/a%2Fb%2Fc/pipelines/5"),
        ("git.example/a/b/-/jobs/7", "git.example/api/v4/projects/a%2Fb/jobs/7"),
        ("git.example/a/b/-/merge_requests/3/diffs", "git.example/api/v4/projects/a%2Fb/merge_requests/3/pipelines"),
        ("ci.example/jenkins/job/a/job/b/12/console", "ci.example/jenkins/job/a/job/b/12/api/json"),
        ("ci.example/job/a/", "ci.example/job/a/lastBuild/api/json"),
    ] {
        let request = first_request(&format!("https://{address}"), &[]).0;
        assert!(request.starts_with(&format!("GET https://{start}")), "{request}");
    }
}

#[test]
fn any_other_address_is_a_file() {
    for address in [
        "a.example/o/r/tree/x.log",
        "a.example/job/build.log",
        "a.example/job/a/1/artifact/x.log?s=1",
        "github.com/o/r/raw/main/x.log",
    ] {
        assert_eq!(
            first_request(&format!("https://{address}"), &[("GH_TOKEN", "t")]),
            (format!("GET https://{address}"), None)
        );
    }
}

#[test]
fn a_token_goes_only_to_the_server_that_it_is_for() {
    let tokens = [
        ("GH_TOKEN", "gh"),
        ("GH_ENTERPRISE_TOKEN", "ghe"),
        ("GITLAB_TOKEN", "gl"),
        ("JENKINS_USER_ID", "u"),
        ("JENKINS_API_TOKEN", "p"),
    ];
    let (pull, job, build) = ("o/r/pull/1", "a/b/-/jobs/1", "job/a/1");
    for (server, path, setting, token) in [
        ("https://github.com", pull, ("", ""), "authorization: Bearer gh"),
        ("https://github.com.example", pull, ("", ""), ""),
        ("https://github.com:8443", pull, ("", ""), ""),
        ("https://github.com", pull, ("GITHUB_SERVER_URL", "https://git.example"), ""),
        ("https://github.com", pull, ("GITHUB_SERVER_URL", "https://"), ""),
        ("https://git.example", pull, ("GITHUB_SERVER_URL", "https://git.example/"), "authorization: Bearer gh"),
        ("https://git.example", pull, ("GH_HOST", "git.example"), "authorization: Bearer ghe"),
        ("http://git.example", pull, ("GITHUB_SERVER_URL", "http://git.example"), ""),
        ("http://127.0.0.1:1", pull, ("GITHUB_SERVER_URL", "http://127.0.0.1:1"), "authorization: Bearer gh"),
        ("http://127.0.0.1:2", pull, ("GITHUB_SERVER_URL", "http://127.0.0.1:1"), ""),
        ("https://gitlab.com", job, ("", ""), "private-token: gl"),
        ("https://git.example", job, ("", ""), ""),
        ("https://git.example", job, ("CI_SERVER_URL", "https://git.example"), "private-token: gl"),
        ("https://ci.example", build, ("", ""), ""),
        ("https://ci.example", build, ("JENKINS_URL", "https://ci.example/"), "authorization: Basic dTpw"),
    ] {
        let sent = first_request(&format!("{server}/{path}"), &[&tokens[..], &[setting]].concat()).1;
        assert_eq!(sent.unwrap_or_default(), token, "{server} with {setting:?}");
    }
}

#[test]
fn a_remote_gives_its_branchs_page() {
    let page = |remote| {
        with_variables(&[("GITLAB_HOST", "git.example:8443")], |it| Address::of_branch(remote, "fix/a#1", it).ok())
    };
    for remote in ["git@github.com:o/r.git", "https://me:secret@github.com/o/r", "ssh://git@ssh.github.com:443/o/r.git"]
    {
        assert_eq!(page(remote).as_deref(), Some("https://github.com/o/r/tree/fix/a%231"));
    }
    assert_eq!(
        page("ssh://git@git.example:2222/a/b/c.git").as_deref(),
        Some("https://git.example:8443/a/b/c/-/tree/fix/a%231")
    );
    assert_eq!([page("/srv/git/r.git"), page("git@other.example:o/r.git")], [None, None]);
}

#[test]
fn the_command_for_an_address_is_safe_to_paste() {
    let command = |address| whyred_connect::command_for(&parse(address, &[]).link());
    assert_eq!(
        command("https://me:pw@ci.example/job/a;$(b)'/1/?token=x"),
        "whyred https://ci.example/job/a%3B%24%28b%29%27/1"
    );
    assert_eq!(
        command("https://github.com/o/r/pull/3/checks?a=1&check_run_id=7"),
        "whyred \"https://github.com/o/r/pull/3/checks?check_run_id=7\""
    );
}
