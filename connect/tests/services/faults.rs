use serde_json::json;
use whyred_connect::{Broken, Client, finish};

use crate::github::{LOG, RUNS, client, job, with_jobs};
use crate::table::*;

fn answering(replies: impl IntoIterator<Item = Reply>) -> Client<Table> {
    client(with_jobs(&[job(1, "a", "failure"), job(2, "b", "success")]).on(&format!("GET {LOG}"), replies))
}

#[test]
fn each_fault_has_its_own_words_and_a_bounded_number_of_tries() {
    let spent = status(403).with("x-ratelimit-remaining", 0).with("x-ratelimit-reset", NOW + 599);
    for (reply, words, tries) in [
        (status(401).body("secret is bad"), "GitHub refused the token in GH_TOKEN (401)", 1),
        (status(403), "`actions: read`", 1),
        (spent, "rate limit was reached. Try again in 10m 00s.", 1),
        (status(403).body("You have exceeded a secondary rate limit"), "rate limit was reached. Try again later.", 1),
        (status(429), "rate limit was reached", 3),
        (status(404), "GitHub has no log of this job", 1),
        (status(410), "The log has expired", 1),
        (status(502), "GitHub answered 502", 3),
        (text("ab").then(Broken::Cut), "The download was cut off after 2 B", 3),
        (status(200).then(Broken::Stalled(20)), "api.github.com stalled: it sent nothing for 20s", 2),
        (status(302).with("location", LOG), "redirects more than 8 times", 9),
        (status(302).with("location", "file:///a"), "redirects to no web address", 1),
    ] {
        let client = answering([reply]);
        let (_, message) = first_log(&client);
        assert!(message.contains(words) && !message.contains("secret "), "{message}");
        assert_eq!(client.host.count(LOG), tries, "{message}");
    }
}

#[test]
fn a_missing_token_is_named_though_github_asks_for_admin_rights() {
    let table = with_jobs(&[job(1, "a", "failure")]).get(LOG, status(403).body("Must have admin rights"));
    let (_, message) = first_log(&table.client("https://github.com/o/r/actions/runs/50", &[]));
    assert_eq!(message, "GitHub needs a token for this (403). Set GH_TOKEN, or sign in with `gh auth login`.");
}

#[test]
fn a_short_wait_and_a_cut_download_lose_nothing() {
    let client =
        answering([status(429).with("retry-after", 7), text("abc").then(Broken::Cut), text("ab").body("cdef")]);
    assert_eq!((first_log(&client), client.host.pauses.take()), (("abcdef".into(), String::new()), vec![7, 2]));
}

#[test]
fn a_rate_limit_or_a_refusal_stops_the_other_requests() {
    for (reply, words) in [(status(429).with("retry-after", 900), "15m"), (status(403), "(403)")] {
        let client = answering([reply]);
        for mut job in jobs(&client) {
            assert!(finish(client.download(&mut job, &mut Vec::new())).unwrap().message.contains(words));
        }
        assert_eq!(client.host.count("/logs"), 1);
    }
}

#[test]
fn a_running_or_cancelled_job_with_no_log_is_no_fault() {
    let running = json!({"id": 1, "name": "a", "status": "in_progress", "conclusion": null});
    for (job, words) in [(running, "still running"), (job(1, "a", "cancelled"), "printed nothing")] {
        let client = client(with_jobs(&[job]));
        let mut job = jobs(&client).remove(0);
        assert_eq!(finish(client.download(&mut job, &mut Vec::new())), None);
        assert!(job.facts.stand_in().unwrap().contains(words));
    }
}

#[test]
fn a_token_follows_only_a_repository_that_was_renamed() {
    for (code, target, keeps_token) in [
        (302, "https://blobs.example/1?sig=x", false),
        (302, "https://api.github.com/repos/o/r/blob", false),
        (301, "https://blobs.example/repos/o/r", false),
        (307, "https://api.github.com/blob", false),
        (301, "https://api.github.com/repositories/7/actions/jobs/1/logs", true),
    ] {
        let back = format!("{RUNS}/back");
        let table = with_jobs(&[job(1, "a", "failure")]).get(LOG, status(code).with("location", target));
        let client = client(table.get(target, status(301).with("location", &back)).get(&back, text("log")));
        assert_eq!(first_log(&client).0, "log");
        let tokens: Vec<bool> = client.host.requests.take().iter().map(|(_, token)| token.is_some()).collect();
        assert_eq!(tokens[2..], [true, keeps_token, keeps_token], "{target}");
    }
}

#[test]
fn a_reply_with_no_id_is_no_run() {
    let client = client(Table::default().get(&format!("{RUNS}/50"), json(json!({"message": "Please sign in"}))));
    assert!(finish(client.runs()).err().unwrap().message.starts_with("api.github.com did not answer as GitHub does"));
}
