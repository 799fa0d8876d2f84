//! Services that build a site or an app, and then deploy it.

use super::Means::*;
use super::{CANCELLED, FAILED, KILLED, Service, TIMED_OUT, format_of};
use crate::envelope::Format;

pub static AMPLIFY: Format = format_of!(
    "amplify",
    "AWS Amplify",
    Service {
        // Its `[WARNING]` marks all of a command's standard error. A message's later lines are indented past the prefix.
        prefixes: &["<time>[*]: ", "                                 "],
        signs: &["# Cloning repository: *", "## Starting Frontend Build", "# Starting phase: *", "!!! Build failed"],
        markers: &[
            ("# Executing command: *", Command),
            ("# Cloning repository: <repository>", StepNamed("Clone")),
            ("# Switching to commit: <commit>", Origin),
            ("## Starting Backend Build", StepNamed("Backend")),
            ("# Starting phase: <title>", Step),
            ("## Build completed successfully", Built),
            // The artifacts are checked between the build and this.
            ("# Environment caching completed", PassedSoFar),
            ("Deployment complete", Passed),
            ("!!! Error: Command failed with exit code <code>", FAILED),
            ("!!! Build timed out*", TIMED_OUT),
            ("!!! *", FAILED),
        ],
        always_ends: true,
    }
);

pub static NETLIFY: Format = format_of!(
    "netlify",
    "Netlify",
    Service {
        prefixes: &["<time>"],
        signs: &["build-image version: *", "buildbot version: *", "Finished processing build request in *"],
        markers: &[
            ("git clone --filter=blob:none <repository>", Origin),
            ("$ *", Command),
            ("Starting to prepare the repo for build", StepNamed("Clone")),
            ("Starting to install dependencies", StepNamed("Install dependencies")),
            ("Starting build script", StepNamed("Build")),
            ("Deploy site", Step),
            ("Build script success", Built),
            ("Finished processing build request in *", PassedSoFar),
            ("Site is live*", Passed),
            ("Failed during stage *", WillFail),
            ("Build exceeded maximum allowed runtime", TIMED_OUT),
            ("Build failed due to *exit code: <code>", FAILED),
            ("Failing build: *", FAILED),
        ],
        always_ends: true,
    }
);

pub static VERCEL: Format = format_of!(
    "vercel",
    "Vercel",
    Service {
        // The second starts a message in the API's JSON, when that is laid out.
        prefixes: &["<time>", "    \"text\": \""],
        signs: &["Running build in * – *", "Running \"vercel build\"", "Error: Command \"*\" exited with <code>"],
        markers: &[
            ("Cloning <repository> (Branch: *, Commit: <commit>)", StepNamed("Clone")),
            ("Installing dependencies...", StepNamed("Install dependencies")),
            ("Running \"install\" command: *", StepNamed("Install dependencies")),
            ("Running \"<title>\"", Step),
            ("Deploying outputs...", StepNamed("Deploy")),
            ("Deployment completed*", Passed),
            ("Error: Command * exited with <code>*", FAILED),
            ("Error: *", Error),
        ],
        always_ends: true,
    }
);

/// Pages and Workers Builds.
pub static CLOUDFLARE: Format = format_of!(
    "cloudflare",
    "Cloudflare",
    Service {
        prefixes: &["<time>"],
        signs: &[
            "Success: Finished cloning repository files",
            "Success: Finished initializing build environment",
            "Detected the following tools from environment:*",
            "Failed: error occurred while *",
            "Success: Your site was deployed!",
        ],
        markers: &[
            ("Cloning repository...", StepNamed("Clone")),
            ("From <repository>", Origin),
            ("HEAD is now at <commit> *", Origin),
            ("Installing project dependencies: <title>", Step),
            ("Executing user *command: <title>", Step),
            ("Validating asset output directory", Step),
            ("Deploying your site to Cloudflare's global network...", StepNamed("Deploy")),
            ("Success: Your site was deployed!", Passed),
            ("✨ Success! Build completed.", Passed),
            ("Failed: build exceeded the time limit*", TIMED_OUT),
            ("Failed: build command exited with code: <code>", FAILED),
            ("Failed: error occurred *", FAILED),
            ("Failed: *", Error),
        ],
        always_ends: true,
    }
);

pub static RENDER: Format = format_of!(
    "render",
    "Render",
    Service {
        prefixes: &["<time>"],
        signs: &[
            "==> Cloning from *",
            "==> Running build command *",
            "==> Common ways to troubleshoot your deploy*",
            "==> Your service is live*",
        ],
        markers: &[
            ("==> Cloning from <repository>", Origin),
            ("==> Checking out commit <commit> *", Origin),
            ("==> Running build command '<title>'...", Step),
            ("==> Uploading build...", StepNamed("Upload")),
            ("==> Deploying...", StepNamed("Deploy")),
            ("==> Running '<title>'", Step),
            ("==> Your * is live*", Passed),
            ("==> Exited with status <code>*", FAILED),
            ("==> Build failed*", FAILED),
            ("==> Application exited early*", FAILED),
            ("error: failed to solve: *", FAILED),
            ("==> Out of memory*", KILLED),
            ("==> Ran out of memory*", KILLED),
            ("==> Port scan timeout reached*", TIMED_OUT),
            ("==> Timed Out*", TIMED_OUT),
            ("==> Build canceled*", CANCELLED),
        ],
        always_ends: true,
    }
);

pub static RAILWAY: Format = format_of!(
    "railway",
    "Railway",
    Service {
        prefixes: &["<time>", "[inf]  ", "[err]  "],
        signs: &[
            "[Region: *]",
            "Using Nixpacks",
            "Using Detected Dockerfile",
            "*[auth] sharing credentials for *.rlwy.net*",
            "*[auth] sharing credentials for *.railway-registry.com*",
        ],
        markers: &[
            ("Using Nixpacks", StepNamed("Build")),
            ("Using Detected Dockerfile", StepNamed("Build")),
            ("Starting Healthcheck", StepNamed("Health check")),
            ("Build time: * seconds", PassedSoFar),
            ("[<number>/<number>] Healthcheck succeeded!", Passed),
            ("*replicas never became healthy!", FAILED),
            ("ERROR: failed to *", FAILED),
            ("Build Failed: *", FAILED),
            ("Nixpacks build failed", FAILED),
            ("Error: *", Error),
        ],
        always_ends: true,
    }
);
