//! What a check has to say.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::waivers::Terms;

/// The check that fails when a subject could not be examined to the end.
pub(crate) const INCOMPLETE: &str = "incomplete";

/// The worst comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Severity {
    Failure,
    Warning,
    Info,
}

impl Severity {
    pub(crate) fn label(self) -> &'static str {
        match self {
            Self::Failure => "fail",
            Self::Warning => "warn",
            Self::Info => "info",
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Finding {
    pub(crate) severity: Severity,
    /// A stable name, for scripts.
    pub(crate) check: Cow<'static, str>,
    pub(crate) message: String,
    /// What the message lists, or is about, in words that stay the same from run to run.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) items: Vec<String>,
    #[serde(skip)]
    pub(super) is_waivable: bool,
    /// Whether waivers in force cover all of it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) waived: bool,
    /// Those that cover it, or else those that have expired or cover a part.
    #[serde(skip_deserializing, skip_serializing_if = "Vec::is_empty")]
    pub(super) waivers: Vec<Terms>,
}

impl Finding {
    fn new(severity: Severity, check: &'static str, message: String) -> Self {
        Self {
            severity,
            check: check.into(),
            message,
            items: Vec::new(),
            is_waivable: check != INCOMPLETE,
            waived: false,
            waivers: Vec::new(),
        }
    }

    /// Each is a problem of its own. Only what is true of all of them is true of the finding.
    pub(super) fn parts(&self) -> &[String] {
        if self.items.is_empty() { std::slice::from_ref(&self.message) } else { &self.items }
    }

    /// What is left of it without the parts that `others` have too, at the same severity.
    pub(crate) fn without<'a>(&self, others: impl IntoIterator<Item = &'a Self>) -> Option<Self> {
        let mut left = self.parts().to_vec();
        let is_alike = |it: &&Self| it.severity == self.severity && it.check == self.check;
        for other in others.into_iter().filter(is_alike) {
            // A result that an earlier version stored has no items.
            let is_same =
                other.message == self.message && (other.items.is_empty() || self.items.is_empty());
            left.retain(|part| !is_same && !other.parts().contains(part));
        }
        match left.len() {
            0 => None,
            all if all == self.parts().len() => Some(self.clone()),
            _ => Some(Self { message: left.join(", "), items: left, ..self.clone() }),
        }
    }

    /// The same finding, with its place in the message.
    pub(crate) fn at(&self, place: &str) -> Self {
        let message = format!("At {place}: {}", self.message);
        Self { message, items: self.parts().to_vec(), ..self.clone() }
    }

    /// The message, with what the waivers have to say.
    pub(super) fn text(&self) -> String {
        let remark = |Terms { reason, expires, expired }: &Terms| match (expired, self.waived) {
            (true, _) => format!(" (its waiver ended on {expires}: {reason})"),
            (_, true) => format!(" (waived until {expires}: {reason})"),
            _ => format!(" (only a part is waived, until {expires}: {reason})"),
        };
        self.message.clone() + &self.waivers.iter().map(remark).collect::<String>()
    }

    pub(super) fn fails(&self) -> bool {
        self.severity == Severity::Failure && !self.waived
    }
}

/// Kept in order of severity.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Findings(pub(super) Vec<Finding>);

impl Findings {
    pub(crate) fn add(
        &mut self,
        severity: Severity,
        check: &'static str,
        message: impl Into<String>,
    ) {
        self.insert(Finding::new(severity, check, message.into()));
    }

    /// For a message that lists things, or that changes with the clock.
    pub(crate) fn add_about(
        &mut self,
        severity: Severity,
        check: &'static str,
        message: impl Into<String>,
        items: impl IntoIterator<Item = String>,
    ) {
        let items = Vec::from_iter(items);
        self.insert(Finding { items, ..Finding::new(severity, check, message.into()) });
    }

    /// A failure that neither a waiver nor a baseline excuses, because what lies behind it is unknown.
    pub(crate) fn add_unwaivable(&mut self, check: &'static str, message: impl Into<String>) {
        let finding = Finding::new(Severity::Failure, check, message.into());
        self.insert(Finding { is_waivable: false, ..finding });
    }

    fn insert(&mut self, finding: Finding) {
        let place = self.0.partition_point(|other| other.severity <= finding.severity);
        self.0.insert(place, finding);
    }

    pub(crate) fn of(&self, severity: Severity) -> impl Iterator<Item = &Finding> {
        self.0.iter().filter(move |finding| finding.severity == severity)
    }

    pub(crate) fn pass(&self) -> bool {
        self.of(Severity::Failure).next().is_none()
    }
}
