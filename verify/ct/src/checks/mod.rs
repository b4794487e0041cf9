//! The ways in which a subject is watched.

pub(crate) mod registers;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod step;
#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
mod taint;
#[cfg(not(target_os = "none"))]
mod timing;
mod trace;
mod wipe;

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
pub(crate) use taint::is_under_valgrind;

#[cfg(not(target_os = "none"))]
pub(crate) use timing::calibrate;

use crate::subjects::Subject;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Check {
    Taint,
    Trace,
    Step,
    Wipe,
    Timing,
}

impl Check {
    pub(crate) fn named(name: &str) -> Option<Self> {
        Some(match name {
            "taint" => Self::Taint,
            "trace" => Self::Trace,
            "step" => Self::Step,
            "wipe" => Self::Wipe,
            "timing" => Self::Timing,
            _ => return None,
        })
    }

    /// Runs `subject`, and reports what was seen and found.
    pub(crate) fn examine(self, subject: &Subject) {
        match self {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Taint => taint::examine(subject),
            Self::Trace => trace::examine(subject),
            #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
            Self::Step => step::examine(subject),
            Self::Wipe => wipe::examine(subject),
            #[cfg(not(target_os = "none"))]
            Self::Timing => timing::examine(subject),
            #[allow(unreachable_patterns, reason = "x86-64 Linux has them all")]
            _ => panic!("{self:?} does not run on this target"),
        }
    }
}
