//! Services that run any build.

use super::Means::{self, *};
use super::{CANCELLED, FAILED, KILLED, Service, TIMED_OUT, format_of};
use crate::envelope::Format;

pub static CODEBUILD: Format = format_of!(
    "codebuild",
    "AWS CodeBuild",
    Service {
        // The first two are a column of CloudWatch's CSV.
        prefixes: &["<epoch>,\"", "<epoch>,", "[Container] <time>"],
        signs: &["*[Container] <time>*"],
        markers: &[
            ("Running command *", Command),
            ("Waiting for agent ping", StepNamed("DOWNLOAD_SOURCE")),
            ("Entering phase <title>", Step),
            ("Expanding base directory path*", StepNamed("UPLOAD_ARTIFACTS")),
            // The later phases run, and may succeed, after BUILD has failed.
            ("Phase complete: BUILD State: SUCCEEDED", Built),
            ("Phase complete: POST_BUILD State: SUCCEEDED", PassedSoFar),
            ("Phase complete: UPLOAD_ARTIFACTS State: SUCCEEDED", PassedSoFar),
            ("Phase complete: * State: SUCCEEDED", StepPassed),
            ("Phase complete: * State: TIMED_OUT", TIMED_OUT),
            ("Phase complete: * State: *", FAILED),
            ("Command did not exit successfully * exit status <code>", FAILED),
        ],
        always_ends: true,
    }
);

pub static CLOUD_BUILD: Format = format_of!(
    "cloud-build",
    "Google Cloud Build",
    Service {
        prefixes: &["<time>", "Step #<lane> - \"*\": ", "Step #<lane>: "],
        signs: &["starting build \"*\"", "FETCHSOURCE", "Finished Step #<number>*", "ERROR: build step <number> \"*"],
        markers: &[
            ("Starting Step #<lane> - \"<title>\"", Step),
            ("Starting Step #<lane>", Step),
            ("Finished Step #<lane> - *", StepEnded),
            ("Finished Step #<lane>", StepEnded),
            ("PUSH", Built),
            ("DONE", PassedSoFar),
            ("ERROR: build step <lane> \"* non-zero status: <code>", FAILED),
            ("ERROR: build step <lane> \"*", FAILED),
            ("ERROR: error pushing image *", FAILED),
            ("ERROR: error fetching *", FAILED),
            ("ERROR: failed to find one or more images *", FAILED),
            ("ERROR: context deadline exceeded", TIMED_OUT),
            ("ERROR: context canceled", CANCELLED),
        ],
        always_ends: true,
    }
);

pub static CIRCLECI: Format = format_of!(
    "circleci",
    "CircleCI",
    Service {
        prefixes: &[],
        signs: &[
            "#!/bin/bash -eo pipefail",
            "Exited with code exit status <code>",
            "CircleCI received exit code <code>"
        ],
        markers: &[
            ("#!/bin/bash -eo pipefail", Script),
            ("CircleCI received exit code 0", PassedSoFar),
            ("CircleCI received exit code <code>", FAILED),
            ("Exited with code exit status <code>", FAILED),
            ("Too long with no output *", TIMED_OUT),
            ("Received \"killed\" signal", KILLED),
        ],
        always_ends: false,
    }
);

/// Its commands are echoed as a shell's traces, which are sections in any log.
pub static BITBUCKET: Format = format_of!(
    "bitbucket",
    "Bitbucket Pipelines",
    Service {
        prefixes: &[],
        signs: &["+ GIT_LFS_SKIP_SMUDGE=1 retry *", "Searching for test report files in directories named *"],
        markers: &[
            ("Skipping cache upload for failed step", FAILED),
            ("Container '*' exceeded memory limit.", KILLED),
            ("Searching for test report files in *", Afterwards("Build teardown")),
        ],
        always_ends: false,
    }
);

/// Only its entrypoint speaks, in JSON records, and only of a failure.
pub static PROW: Format = format_of!(
    "prow",
    "Prow",
    Service {
        prefixes: &[],
        signs: &["{\"component\":\"entrypoint\",*"],
        markers: &[
            ("ERROR Process did not finish before *", TIMED_OUT),
            ("ERROR Entrypoint received interrupt*", CANCELLED),
            ("ERROR Error executing test process *exit status <code>*", FAILED),
            ("ERROR Error executing test process *", FAILED),
        ],
        always_ends: false,
    }
);

/// As `tkn` prints it.
pub static TEKTON: Format = format_of!(
    "tekton",
    "Tekton",
    Service {
        prefixes: &["[<lane>] ", "<time>"],
        signs: &["[<name> : <name>] *", "*task <name> has failed: \"step-*", "*container step-<name> has failed *"],
        markers: &[
            ("task <name> has failed: \"step-<lane>\" exited with code <code>*", WillFail),
            ("task <name> has failed*", WillFail),
            ("failed to get logs for task <name> : container step-<lane> has failed *", FAILED),
            ("container step-<lane> has failed *", FAILED),
        ],
        always_ends: false,
    }
);

/// As `woodpecker-cli exec` prints it. The seconds count from each step's own start, so they are no clock.
pub static WOODPECKER: Format = format_of!(
    "woodpecker",
    "Woodpecker CI",
    Service {
        prefixes: &["[<lane>:L<number>:<number>s] "],
        signs: &["[*:L<number>:<number>s] *"],
        markers: &[("*uuid=*: exit code <code>*", FAILED), ("*uuid=*: received oom kill*", KILLED)],
        always_ends: false,
    }
);

const ACT_MARKERS: &[(&str, Means)] = &[
    ("[DEBUG] *", Debug),
    ("⭐ Run Main <title>", Step),
    ("⭐ Run <title>", Step),
    ("✅  Success - *", StepPassed),
    // The step may be allowed to fail.
    ("❌  Failure - *", StepFailed),
    ("🏁  Job succeeded", PassedSoFar),
    ("🏁  Job failed", FAILED),
    ("Error: Job '*' failed", FAILED),
];

pub static ACT: Format = format_of!(
    "act",
    "act",
    Service {
        prefixes: &["[<lane>] ", "  | "],
        signs: &["⭐ Run Set up job", "⭐ Run Main *", "🚀  Start image=*", "🏁  Job *"],
        markers: ACT_MARKERS,
        always_ends: true,
    }
);

/// Its runner, like Gitea's, is act behind GitHub's stamp.
pub static FORGEJO: Format = format_of!(
    "forgejo",
    "Forgejo or Gitea Actions",
    Service {
        prefixes: &["<time>"],
        signs: &["*) received task <number> of job *", "<time>🚀  Start image=*", "<time>🏁  Job *"],
        markers: ACT_MARKERS,
        always_ends: true,
    }
);
