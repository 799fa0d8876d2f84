//! The layout of a run's archive on GitHub Actions and Azure Pipelines.
//!
//! `N_job.txt` is a job's whole log. `job/N_step.txt` holds the same text again, and `job/system.txt` tells how
//! the job was scheduled. Either the log or the step files may be missing.

use foldhash::HashMap;

use crate::unpack::Member;

/// One log among an archive's members.
pub struct Job {
    /// Inside the archive.
    pub path: String,
    /// `None` for a file that is not part of a run.
    pub name: Option<String>,
    pub log: Option<Member>,
    /// Each with its name, in order.
    pub steps: Vec<(String, Member)>,
    /// Whether it is named like a job's log but has no folder, while other jobs have theirs.
    pub is_aside: bool,
}

#[derive(Default)]
struct Folder {
    /// Whether a file that only a runner writes is in it. Numbered files alone could be anyone's.
    is_of_job: bool,
    /// The largest member that is named after it, by size and index.
    log: Option<(u64, usize)>,
    steps: Vec<(i64, String, Member)>,
    /// Its index among the jobs.
    place: Option<usize>,
}

/// Every member is a log of its own, except that a run's jobs come once each.
pub fn jobs(members: Vec<Member>) -> Vec<Job> {
    let mut folders: HashMap<String, Folder> = HashMap::default();
    for member in &members {
        let (folder, file) = split(&member.name);
        let is_first_step = numbered(file).is_some_and(|(_, step)| ["Set up job", "Initialize job"].contains(&step));
        if !folder.is_empty() && (is_first_step || file == "system.txt") {
            folders.entry(folder.into()).or_default().is_of_job |= is_first_step;
        }
    }
    let homes: Vec<Option<String>> = members.iter().map(|member| home(&member.name, &folders)).collect();
    for (index, (member, home)) in members.iter().zip(&homes).enumerate() {
        if let Some(folder) = home.as_ref().and_then(|home| folders.get_mut(home)) {
            (folder.is_of_job, folder.log) = (true, folder.log.max(Some((member.size, index))));
        }
    }
    folders.retain(|_, folder| folder.is_of_job);

    let mut jobs = Vec::new();
    for (index, (member, home)) in members.into_iter().zip(homes).enumerate() {
        let path = member.name.clone();
        let (parent, file) = split(&path);
        let named = numbered(file).filter(|_| !folders.is_empty());
        if let Some(folder) = folders.get_mut(parent).filter(|_| named.is_some() || file == "system.txt") {
            folder.steps.extend(named.map(|(number, step)| (number, step.to_owned(), member)));
            if folder.log.is_none() && folder.place.is_none() {
                folder.place = Some(jobs.len());
                let name = Some(split(parent).1.to_owned());
                jobs.push(Job { path: parent.into(), name, log: None, steps: Vec::new(), is_aside: false });
            }
            continue;
        }
        let folder = home.and_then(|home| folders.get_mut(&home));
        let folder = folder.filter(|folder| folder.log.is_some_and(|(_, log)| log == index));
        let (name, is_aside) = (named.map(|(_, job)| job.to_owned()), named.is_some() && folder.is_none());
        folder.into_iter().for_each(|folder| folder.place = Some(jobs.len()));
        jobs.push(Job { path, name, log: Some(member), steps: Vec::new(), is_aside });
    }
    for Folder { mut steps, place, .. } in folders.into_values() {
        steps.sort_by_key(|(number, ..)| *number);
        if let Some(place) = place {
            jobs[place].steps = steps.into_iter().map(|(_, name, file)| (name, file)).collect();
        }
    }
    jobs
}

/// Why a file beside the jobs is no job. Older archives hold a file for each matrix and each wait for a runner.
pub fn refusal(head: &[u8]) -> Option<String> {
    let has = |words: &str| whyred_scan::find(head, words.as_bytes()).is_some();
    let is_scheduling = ["Starting: Prepare job", "Z Requested labels:", "Z Evaluating ", "Z Waiting for a runner"];
    (is_scheduling.into_iter().any(has) && !["##[group]", "##[error]", "Current agent version"].into_iter().any(has))
        .then(|| "It only tells how a job was scheduled.".into())
}

/// The folder that a job's log belongs to. The second file of a name ends in ` (1)`.
fn home(path: &str, folders: &HashMap<String, Folder>) -> Option<String> {
    let (parent, file) = split(path);
    let (_, job) = numbered(file)?;
    let beside = |job: &str| if parent.is_empty() { job.to_owned() } else { format!("{parent}/{job}") };
    [Some(job), job.strip_suffix(" (1)")].into_iter().flatten().map(beside).find(|home| folders.contains_key(home))
}

fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

/// Takes `N_name.txt` apart.
fn numbered(file: &str) -> Option<(i64, &str)> {
    let (number, name) = file.strip_suffix(".txt")?.split_once('_')?;
    Some((number.parse().ok()?, name))
}
