//! RFC 9309, and Google's reading of it, with no I/O.
//!
//! | RFC 9309 | Module |
//! |---|---|
//! | §2.2 syntax | [`line`] |
//! | §2.2.1 groups and product tokens | [`group`], [`dialect`] |
//! | §2.2.2 precedence | [`rule`], [`rule_set`] |
//! | §2.2.2 percent-encoding | [`normalise`] |
//! | §2.2.3 `*` and `$` | [`pattern`] |
//! | §2.2.4 other records, §2.5 the size limit | [`file`] |

mod content;
mod dialect;
mod extra;
mod file;
mod group;
mod haystack;
mod index;
mod line;
mod matches;
mod meaning;
mod normalise;
mod pattern;
mod rule;
mod rule_set;
mod shared_sets;
mod splice;
mod usage;

pub use content::ForeignContent;
pub use dialect::{Dialect, Key, Token};
pub use extra::{Extra, ExtraKind};
pub use file::Robots;
pub use group::{Agent, Group, Groups, GroupsKey, Selection};
pub use index::Trie;
pub use line::{Line, Record, is_invisible, lines};
pub use matches::Matches;
pub use meaning::Meaning;
pub use normalise::{NormalisedPath, is_normalised_escape};
pub use pattern::Pattern;
pub use rule::{Directive, Entry, Precedence, Rule, Verdict};
pub use rule_set::{ROBOTS_PATH, RuleSet, Ruling};
pub use shared_sets::{CrawlerRules, KnownRanks, SharedSets};
pub use splice::{Splicer, Template};
pub use usage::{Preferences, Statement, Usage};
