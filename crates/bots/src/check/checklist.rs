//! The result of a check, and how it is printed.

use std::fmt;

use crate::evidence::Evidence;

/// What a check of a bot found, item by item. It is shown as lines that are safe to print.
#[derive(Debug, Default)]
pub struct Checklist(Vec<(&'static str, Verdict)>);

#[derive(Debug)]
pub(super) enum Verdict {
    /// The item passed, and the text says what was seen.
    Pass(String),
    /// What was seen is allowed, but looks unintended.
    Warn(String),
    /// The item failed. The likeliest cause comes first.
    Fail {
        what: String,
        evidence: Evidence,
        causes: Vec<String>,
    },
    /// An earlier failure left nothing to judge.
    Skip,
}

impl Verdict {
    pub(super) fn fail(what: impl Into<String>, evidence: Evidence, cause: &str) -> Verdict {
        Verdict::Fail {
            what: what.into(),
            evidence,
            causes: vec![cause.to_owned()],
        }
    }
}

impl Checklist {
    /// The checklist of an entry that could not be read or built.
    pub fn of_unusable_entry(what: String) -> Checklist {
        let verdict = Verdict::Fail {
            what,
            evidence: Evidence::default(),
            causes: Vec::new(),
        };
        Checklist(vec![("entry", verdict)])
    }

    pub(super) fn add(&mut self, item: &'static str, verdict: Verdict) {
        self.0.push((item, verdict));
    }

    /// The names of the items that failed.
    pub fn failures(&self) -> Vec<&'static str> {
        self.0
            .iter()
            .filter(|(_, verdict)| matches!(verdict, Verdict::Fail { .. }))
            .map(|(item, _)| *item)
            .collect()
    }
}

impl fmt::Display for Checklist {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (item, verdict) in &self.0 {
            match verdict {
                Verdict::Pass(what) => writeln!(f, "ok    {item}: {what}")?,
                Verdict::Warn(what) => writeln!(f, "warn  {item}: {what}")?,
                Verdict::Skip => writeln!(f, "skip  {item}")?,
                Verdict::Fail {
                    what,
                    evidence,
                    causes,
                } => {
                    writeln!(f, "FAIL  {item}: {what}")?;
                    for line in evidence.to_string().lines() {
                        writeln!(f, "    {line}")?;
                    }
                    for (index, cause) in causes.iter().enumerate() {
                        let lead = if index == 0 { "likely cause" } else { "or" };
                        writeln!(f, "      {lead}: {cause}")?;
                    }
                }
            }
        }
        Ok(())
    }
}
