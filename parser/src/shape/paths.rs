//! Tells the project's own paths from those of its libraries and of the machine that built it.

use std::borrow::Cow;

#[rustfmt::skip]
const LIBRARY_PATHS: &[&str] = &[
    "site-packages", "dist-packages", "/lib/python", "/lib64/python", "\\Lib\\", "<frozen ",
    "node_modules", "node:", "(internal/", "(<anonymous>)",
    "/rustc/", "/.cargo/", "/.rustup/",
    "/pkg/mod/", "/src/runtime/", "/src/testing/", "/src/reflect/", "/go/src/net/",
    "/gems/", "/lib/ruby/", "<internal:",
    "/vendor/", "/usr/lib/", "/usr/lib64/", "/usr/include/", "libc.so",
    "/usr/share/", "/hostedtoolcache/", "\\Program Files", "/Xcode.app/",
];

#[rustfmt::skip]
const LIBRARY_NAMES: &[&str] = &[
    "java.", "javax.", "jakarta.", "jdk.", "sun.", "com.sun.", "kotlin.", "kotlinx.", "scala.", "groovy.", "android.",
    "junit.", "org.junit.", "org.testng.", "org.mockito.", "org.scalatest.", "org.gradle.", "worker.org.gradle.",
    "org.assertj.", "org.hamcrest.", "org.opentest4j.",
    "org.apache.maven.", "org.apache.tools.", "org.apache.catalina.", "org.codehaus.", "org.eclipse.jetty.",
    "org.springframework.", "org.hibernate.", "io.netty.", "reactor.", "hudson.", "jenkins.", "org.jenkinsci.",
    "System.", "Microsoft.", "Xunit.", "NUnit.",
    "std::", "core::", "alloc::", "test::", "tokio::", "rust_begin_unwind", "__rust", "__libc", "_start",
];

/// Where CI systems check a project out, and how many folders under that are named after the project.
const WORKSPACES: [(&str, usize); 19] = [
    ("/home/runner/work/", 2),
    ("/Users/runner/work/", 2),
    ("/__w/", 2),
    ("D:\\a\\", 2),
    ("D:/a/", 2),
    ("/github/workspace/", 0),
    ("/home/vsts/work/", 2),
    ("/home/travis/build/", 2),
    ("/Users/travis/build/", 2),
    ("/builds/", 2),
    ("/home/circleci/", 1),
    ("/var/lib/jenkins/workspace/", 1),
    ("/var/jenkins_home/workspace/", 1),
    ("/var/lib/buildkite-agent/builds/", 3),
    ("/vercel/path0/", 0),
    ("/opt/build/repo/", 0),
    ("/opt/buildhome/repo/", 0),
    ("/opt/render/project/src/", 0),
    ("/builddir/build/BUILD/", 1),
];

/// Whether a stack frame or a path belongs to a library or a runtime.
pub fn is_library(content: &str) -> bool {
    LIBRARY_PATHS.iter().any(|path| content.contains(path))
        || content.split_once(' ').is_some_and(|(_, name)| has_library_name(name))
}

pub fn has_library_name(name: &str) -> bool {
    // Rust may give an address first, and the JVM a class loader.
    let name = name.split_once(" - ").or(name.split_once("//")).map_or(name, |(_, name)| name).trim_start_matches('<');
    LIBRARY_NAMES.iter().any(|library| name.starts_with(library))
}

/// The word, with a path in it made relative to the project's root.
pub fn without_workspace(word: &str) -> Cow<'_, str> {
    let Some(start) = word.find(['/', '\\']) else { return word.into() };
    let start = if word[start..].starts_with("///") { start + 2 } else { start };
    let relative = WORKSPACES.iter().find_map(|&(folder, depth)| {
        let start = start.checked_sub(folder.find(['/', '\\'])?)?;
        let rest = word.get(start..)?.strip_prefix(folder)?.splitn(depth + 1, ['/', '\\']).nth(depth)?;
        let before = word[..start].trim_end_matches("file://");
        let is_whole = !before.ends_with(|last: char| last.is_alphanumeric() || last == '.');
        (is_whole && rest.starts_with(|first: char| first.is_alphanumeric() || "._".contains(first)))
            .then(|| format!("{before}{rest}"))
    });
    relative.map_or(word.into(), Cow::Owned)
}
