//! The exit codes that every command shares.

use std::process::ExitCode;

use crate::analysis::batch::{Counts, Notice};
use crate::analysis::logs::AuditResult;
use crate::analysis::page::PageResult;
use crate::analysis::report::Report;
use crate::io::lists::{Problem, ProblemKind};
use crate::model::robots::Verdict;
use crate::model::witness::Proof;

/// How a run ended. Variants rise in rank, so the outcome of several results is their maximum.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    /// Allowed, clean, unchanged, or all expectations hold.
    #[default]
    Pass,
    /// Blocked, lint errors, changed, or an expectation fails.
    Fail,
    /// No answer could be reached.
    Undetermined,
    /// Misuse, or a fault on this machine.
    Error,
}

impl Exit {
    pub fn undetermined_if(undetermined: bool) -> Self {
        if undetermined {
            Self::Undetermined
        } else {
            Self::Pass
        }
    }

    /// `Fail` if `failed`, otherwise `Pass`.
    pub fn fail_if(failed: bool) -> Self {
        if failed { Self::Fail } else { Self::Pass }
    }
}

impl From<Verdict> for Exit {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Allowed => Self::Pass,
            Verdict::Blocked => Self::Fail,
            Verdict::Undetermined => Self::Undetermined,
        }
    }
}

impl From<Proof> for Exit {
    fn from(proof: Proof) -> Self {
        match proof {
            Proof::Proven => Self::Pass,
            Proof::Refuted => Self::Fail,
            Proof::Undecided => Self::Undetermined,
        }
    }
}

impl From<Counts> for Exit {
    fn from(counts: Counts) -> Self {
        let found = Verdict::ALL
            .into_iter()
            .filter(|&verdict| counts.of(verdict) > 0);
        found.map(Self::from).max().unwrap_or_default()
    }
}

impl From<AuditResult> for Exit {
    fn from(result: AuditResult) -> Self {
        match result {
            AuditResult::Obeyed => Self::Pass,
            AuditResult::Disobeyed => Self::Fail,
            AuditResult::RulesUnknown | AuditResult::LogUnreadable | AuditResult::AllAssumed => {
                Self::Undetermined
            }
        }
    }
}

impl From<PageResult<'_>> for Exit {
    fn from(result: PageResult) -> Self {
        match result {
            PageResult::Indexable => Self::Pass,
            PageResult::Blocked(_) | PageResult::Forbidden(_) | PageResult::NoPage(_) => Self::Fail,
            PageResult::RulesUnknown(_) | PageResult::PageUnknown(_) | PageResult::Garbled(_) => {
                Self::Undetermined
            }
        }
    }
}

impl From<&Report> for Exit {
    fn from(report: &Report) -> Self {
        let found =
            Self::undetermined_if(report.has_outage()).max(Self::fail_if(report.has_changes()));
        if report.faults.is_empty() {
            found
        } else {
            Self::Error
        }
    }
}

impl From<&Problem> for Exit {
    fn from(problem: &Problem) -> Self {
        match problem.kind {
            ProblemKind::Caution(_) => Self::Pass,
            ProblemKind::Incomplete(_) => Self::Undetermined,
            ProblemKind::Invalid(_) | ProblemKind::Local(_) => Self::Error,
        }
    }
}

impl From<&Notice> for Exit {
    fn from(notice: &Notice) -> Self {
        match notice {
            Notice::Note(_) | Notice::HiddenNoindex(..) => Self::Pass,
            Notice::List(problem) => problem.into(),
            Notice::BlockedSitemap(..) => Self::Fail,
            Notice::Unreadable(_) => Self::Undetermined,
            Notice::Local(..) | Notice::DraftUnused(_) => Self::Error,
        }
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(match exit {
            Exit::Pass => 0,
            Exit::Fail => 1,
            Exit::Error => 2,
            Exit::Undetermined => 3,
        })
    }
}
