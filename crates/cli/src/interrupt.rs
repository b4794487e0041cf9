//! Leaves nothing behind when a signal ends the program.
//!
//! A thread of its own does the clearing up, so it does not matter what the others are blocked on.

use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::failure::{Failure, Result};
use crate::os;

type Actions = Vec<Box<dyn FnOnce() + Send>>;

static ACTIONS: Mutex<Actions> = Mutex::new(Vec::new());

/// While it lives, a signal waits. Nothing that may block for long is done under one.
pub(crate) struct Hold(MutexGuard<'static, Actions>);

impl Hold {
    /// Has `action` run before a signal ends the program, after those that were added earlier.
    pub(crate) fn on_signal(&mut self, action: impl FnOnce() + Send + 'static) {
        self.0.push(Box::new(action));
    }
}

/// Starts to watch for signals. Call it once.
pub(crate) fn watch() -> Result<()> {
    os::watch_signals(obey).map_err(|error| Failure::cannot("watch for", "signals", &error))
}

/// Makes the next steps indivisible. If a signal has already come, it does not return.
pub(crate) fn hold() -> Hold {
    let mut actions = ACTIONS.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(signal) = os::caught_signal() {
        actions.drain(..).for_each(|action| action());
        os::die_of(signal);
    }
    Hold(actions)
}

/// Ends the program if a signal has come, without waiting for the watching thread to wake.
pub(crate) fn obey() {
    drop(hold());
}
