//! The kinds of server, and the words for each.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Service {
    GitHub,
    GitLab,
    Jenkins,
    /// Any other server.
    File,
}

impl Service {
    /// To start a sentence with.
    pub fn title(self) -> &'static str {
        match self {
            Self::GitHub => "GitHub",
            Self::GitLab => "GitLab",
            Self::Jenkins => "Jenkins",
            Self::File => "The server",
        }
    }

    pub(crate) fn title_in_sentence(self) -> &'static str {
        if self == Self::File { "the server" } else { self.title() }
    }

    /// A sentence on what a token must be allowed.
    pub fn rights(self) -> &'static str {
        match self {
            Self::GitHub => "To read logs it needs `actions: read`, or the scope `repo`.",
            Self::GitLab => "It needs the scope `read_api`; a CI job's own token cannot read logs.",
            Self::Jenkins | Self::File => "Its user needs the right to read the job.",
        }
    }
}
