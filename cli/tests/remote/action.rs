//! Runs the steps of `action.yml` as a runner would, and the script of the GitLab component.

use std::collections::HashMap;
use std::path::Path;
use std::{env, fs};

use serde_json::{Value, json};
use tempfile::TempDir;
use yaml_rust2::{Yaml, YamlLoader};

use crate::mock::{GitHub, LEAKED, Said, TOKEN, ok, status};

pub const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");
const COMMENTS: &str = "/api/repos/o/r/issues/3/comments";
const PAGE_URL: &str = "https://artifacts.example/1";

struct Job {
    folder: TempDir,
    /// By their names in expressions.
    values: HashMap<String, String>,
    printed: String,
}

fn documents(path: &str) -> Vec<Yaml> {
    YamlLoader::load_from_str(&fs::read_to_string(Path::new(ROOT).join(path)).unwrap()).unwrap()
}

fn path_with_whyred() -> String {
    format!("{}:{}", Path::new(env!("CARGO_BIN_EXE_whyred")).parent().unwrap().display(), env::var("PATH").unwrap())
}

impl Job {
    fn value(&self, text: &str) -> String {
        let name = text.strip_prefix("${{ ").and_then(|rest| rest.strip_suffix(" }}"));
        name.map_or(text.into(), |name| self.values.get(name).cloned().unwrap_or_default())
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.folder.path().join(name)).unwrap_or_default()
    }

    fn run(github: &GitHub, own_run: u64, event: &Value) -> Self {
        Self::run_with(github, own_run, event, ("comment", "true"), Path::new("/dev/null"))
    }

    fn run_with(github: &GitHub, own_run: u64, event: &Value, input: (&str, &str), git_settings: &Path) -> Self {
        let action = documents("action.yml").remove(0);
        let values = HashMap::from([("github.token".into(), TOKEN.into())]);
        let mut job = Self { folder: tempfile::tempdir().unwrap(), values, printed: String::new() };
        for (name, input) in action["inputs"].as_hash().unwrap() {
            job.values
                .insert(format!("inputs.{}", name.as_str().unwrap()), job.value(input["default"].as_str().unwrap()));
        }
        job.values.insert(format!("inputs.{}", input.0), input.1.into());
        let folder = job.folder.path().to_owned();
        fs::write(folder.join("event"), event.to_string()).unwrap();
        for step in action["runs"]["steps"].as_vec().unwrap() {
            assert_eq!(step["continue-on-error"].as_bool(), Some(true));
            let needed = step["if"].as_str().map(|condition| condition.strip_suffix(" != ''").unwrap());
            if needed.is_some_and(|name| !job.values.contains_key(name)) {
                continue;
            }
            let Some(script) = step["run"].as_str() else {
                fs::copy(job.value(step["with"]["path"].as_str().unwrap()), folder.join("uploaded")).unwrap();
                job.values.insert("steps.upload.outputs.artifact-url".into(), PAGE_URL.into());
                continue;
            };
            assert!(!script.contains("${{"), "a value must reach a script through its environment");
            let mut bash = github.command("bash");
            bash.args(["-eo", "pipefail", "-c", script]).current_dir(&folder).env("PATH", path_with_whyred());
            bash.envs([
                ("GITHUB_ACTION_PATH", ROOT),
                ("GITHUB_REPOSITORY", "o/r"),
                ("GITHUB_RUN_ID", &own_run.to_string()),
            ]);
            let files = [
                ("GITHUB_EVENT_PATH", "event"),
                ("GITHUB_OUTPUT", "output"),
                ("GITHUB_STEP_SUMMARY", "summary"),
                ("RUNNER_TEMP", ""),
                ("XDG_CACHE_HOME", "cache"),
            ];
            bash.envs(files.map(|(name, file)| (name, folder.join(file))));
            bash.envs(
                step["env"]
                    .as_hash()
                    .unwrap()
                    .iter()
                    .map(|(name, value)| (name.as_str().unwrap(), job.value(value.as_str().unwrap()))),
            );
            bash.env("GIT_CONFIG_GLOBAL", git_settings);
            fs::write(folder.join("output"), "").unwrap();
            let said = Said::from(bash.output().unwrap());
            assert_eq!(said.status, 0, "{said:?}");
            job.printed += &(said.out + &said.err);
            for (name, value) in job.read("output").lines().filter_map(|line| line.split_once('=')) {
                job.values.insert(format!("steps.{}.outputs.{name}", step["id"].as_str().unwrap()), value.into());
            }
        }
        job
    }
}

fn with_pull_request(head: &str, comments: Value) -> GitHub {
    let (github, pull) = (GitHub::start(), json!({"number": 3, "head": {"sha": head}}));
    github.api.on("GET /api/repos/o/r/pulls/3", ok(&pull));
    github.api.on("GET /api/repos/o/r/pulls", ok(json!([pull])));
    github.api.on(&format!("GET {COMMENTS}"), ok(comments));
    github.api.on(&format!("POST {COMMENTS}"), status(201));
    github.api.on("PATCH /api/repos/o/r/issues/comments/4", status(200));
    github
}

#[test]
fn a_red_run_gets_a_summary_marks_a_page_and_a_comment_which_turns_green() {
    let github = with_pull_request("50abcdef", json!([]));
    let job = Job::run(&github, 60, &json!({"workflow_run": {"id": 50, "pull_requests": []}}));
    let (summary, page) = (job.read("summary"), job.read("uploaded"));
    assert!(
        summary.starts_with("### 5 of 12 jobs failed, for 2 reasons") && summary.contains("`pear` `1.9.0` → `2.0.0`"),
        "{summary}{}",
        job.printed
    );
    assert!(
        summary.contains(PAGE_URL) && page.starts_with("<!doctype html>") && page.contains("test (linux, 3.13).log")
    );
    assert_eq!(job.printed.lines().filter(|line| line.starts_with("::error file=")).count(), 2);
    let posted: Value = serde_json::from_str(&github.api.sent("POST")[0].body).unwrap();
    let body = posted["body"].as_str().unwrap();
    assert!(body.contains("no attribute 'ripen'") && body.contains(PAGE_URL), "{body}");
    assert!([body, &summary, &job.printed].iter().all(|text| !text.contains(LEAKED)));

    let github = with_pull_request("40abcdef", json!([{"id": 4, "body": body, "user": {"type": "Bot"}}]));
    Job::run(&github, 40, &json!({"pull_request": {"number": 3}}));
    assert!(github.api.sent("PATCH")[0].body.contains("All 12 jobs passed") && github.api.sent("POST").is_empty());
}

#[test]
fn a_last_job_leaves_itself_out_and_needs_no_write_access() {
    let github = with_pull_request("50abcdef", json!([]));
    let jobs = json!([{"id": 5003, "name": "test", "conclusion": "failure"}, {"id": 2, "name": "Report", "status": "in_progress"}]);
    github.api.on("GET /api/repos/o/r/actions/runs/50/jobs", ok(json!({"jobs": jobs})));
    github.api.on(&format!("POST {COMMENTS}"), status(403));
    let job = Job::run(&github, 50, &json!({"pull_request": {"number": 3}}));
    assert!(job.read("summary").starts_with("### 1 of 1 job failed"), "{}", job.printed);
    assert!(job.printed.contains("::notice title=whyred::The token may not comment"), "{}", job.printed);
}

#[test]
fn two_runs_that_end_at_once_are_both_added_to_the_site() {
    let (github, folder) = (GitHub::start(), tempfile::tempdir().unwrap());
    let git = |args: &[&str]| Said::from(github.command("git").current_dir(&folder).args(args).output().unwrap()).out;
    git(&["init", "--bare"]);
    let settings = folder.path().join("settings");
    fs::write(&settings, format!("[url {:?}]\ninsteadOf = {}/o/r.git\n", folder.path(), github.api.origin)).unwrap();
    let (github, settings) = (&github, &settings);
    let jobs = std::thread::scope(|scope| {
        let run = |id| scope.spawn(move || Job::run_with(github, id, &json!({}), ("site", "logs"), settings));
        [40, 50].map(run).map(|job| job.join().unwrap())
    });
    let index = git(&["show", "logs:whyred-index.json"]);
    assert!(
        index.contains("CI 40") && index.contains("CI 50") && !index.contains(LEAKED),
        "{}{}",
        jobs[0].printed,
        jobs[1].printed
    );
    assert_eq!(git(&["rev-list", "--count", "logs"]), "2\n");
    assert!(
        jobs.iter()
            .all(|job| !job.printed.contains("::warning") && job.values.contains_key("steps.report.outputs.site"))
    );
}

#[test]
fn with_history_a_failure_is_new_whether_or_not_its_run_has_ended() {
    for conclusion in [json!("failure"), Value::Null] {
        let github = GitHub::start();
        let run =
            |id, how| json!({"id": id, "conclusion": how, "head_branch": "main", "head_sha": format!("{id}abcdef")});
        let runs = [run(50, conclusion), run(40, "success".into())];
        github.api.on("GET /api/repos/o/r/actions/workflows/9/runs", ok(json!({"workflow_runs": runs})));
        let job = Job::run_with(&github, 50, &json!({}), ("history", "true"), Path::new("/dev/null"));
        assert_eq!(job.read("summary").matches("- New").count(), 2, "{}", job.printed);
    }
}

#[test]
fn a_run_that_cannot_be_read_is_only_a_warning() {
    let job = Job::run(&GitHub::start(), 77, &json!({}));
    assert!(
        job.printed.starts_with("::warning title=whyred::GitHub has not found it") && job.read("summary").is_empty(),
        "{}",
        job.printed
    );
}

#[test]
fn the_gitlab_component_keeps_the_commands_status_with_or_without_whyred() {
    let component = documents("templates/whyred.yml").remove(1);
    let job = component.as_hash().unwrap().values().next().unwrap();
    for (path, has_whyred) in [(path_with_whyred(), true), ("/usr/bin:/bin".into(), false)] {
        let folder = tempfile::tempdir().unwrap();
        let project = folder.path().join("project");
        fs::create_dir(&project).unwrap();
        let run = |part: &str| {
            let mut shell = std::process::Command::new("sh");
            shell
                .args(["-ec", job[part][0].as_str().unwrap()])
                .current_dir(&project)
                .env("PATH", &path)
                .env("CI_PROJECT_DIR", &project);
            Said::from(
                shell
                    .envs([("WHYRED_COMMAND", "echo 'a.c:1:1: error: no pear'\nexit 3"), ("WHYRED_RELEASE", "")])
                    .output()
                    .unwrap(),
            )
        };
        let (script, after) = (run("script"), run("after_script"));
        assert_eq!((script.status, after.status), (3, 0), "{script:?} {after:?}");
        assert_eq!([after.out.contains("no pear"), project.join("whyred.html").exists()], [has_whyred; 2]);
    }
}
