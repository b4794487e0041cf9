//! Puts finished batches back in order, without making a worker wait for its turn.
//!
//! A worker that is early leaves its batch here and goes on with another buffer. The worker that
//! brings the batch that is due takes the output, and writes until it comes to a gap.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

use super::buffer::Buffer;
use super::plan::OUTPUT_BUFFERS;
use super::{Stopped, lock};
use crate::failure::Result;
use crate::output::Output;

/// A finished batch.
pub(super) struct Piece {
    /// Who gets the buffer back.
    pub(super) worker: usize,
    pub(super) buffer: Buffer,
    /// How many bytes of input it stands for.
    pub(super) consumed: usize,
    pub(super) is_last: bool,
    pub(super) outcome: Result<usize, Stopped>,
}

/// The output, with its last bytes, which are not yet written, or the first failure.
type End = (Output, Result<Vec<u8>>);

pub(super) struct Order {
    state: Mutex<State>,
    /// One for each worker.
    buffer_returned: Vec<Condvar>,
    ended: Condvar,
}

struct State {
    /// Absent while a worker writes, and after the end.
    output: Option<Output>,
    due: u64,
    waiting: BTreeMap<u64, Piece>,
    pools: Vec<Pool>,
    consumed: u64,
    end: Option<End>,
    is_over: bool,
}

struct Pool {
    /// A stack, so that the buffer which is still in the cache is used again.
    spare: Vec<Buffer>,
    /// Signalling costs a system call even if nobody waits.
    is_awaited: bool,
}

impl Order {
    pub(super) fn new(output: Output, workers: usize, buffer_len: usize) -> Self {
        let pool = |_| Pool {
            spare: (0..OUTPUT_BUFFERS).map(|_| Buffer::new(buffer_len)).collect(),
            is_awaited: false,
        };
        let state = State {
            output: Some(output),
            due: 0,
            waiting: BTreeMap::new(),
            pools: (0..workers).map(pool).collect(),
            consumed: 0,
            end: None,
            is_over: false,
        };
        Self {
            state: Mutex::new(state),
            buffer_returned: (0..workers).map(|_| Condvar::new()).collect(),
            ended: Condvar::new(),
        }
    }

    /// Waits for one of the worker's own buffers. `None` means that the work is over.
    pub(super) fn spare_buffer(&self, worker: usize) -> Option<Buffer> {
        let mut state = lock(&self.state);
        while !state.is_over {
            let pool = &mut state.pools[worker];
            pool.is_awaited = pool.spare.is_empty();
            if let Some(buffer) = pool.spare.pop() {
                return Some(buffer);
            }
            state =
                self.buffer_returned[worker].wait(state).unwrap_or_else(PoisonError::into_inner);
        }
        None
    }

    pub(super) fn submit(&self, number: u64, piece: Piece) {
        let mut state = lock(&self.state);
        state.waiting.insert(number, piece);
        let Some(mut output) = state.output.take() else { return };
        loop {
            let due = state.due;
            let Some(piece) = state.waiting.remove(&due) else {
                state.output = Some(output);
                return;
            };
            drop(state);
            let end = match piece.outcome {
                Ok(len) if piece.is_last => Some(Ok(piece.buffer[..len].to_vec())),
                Ok(len) => output.write(&piece.buffer[..len]).err().map(Err),
                Err(Stopped { good: 0, failure }) => Some(Err(failure)),
                Err(Stopped { good, failure }) => {
                    Some(output.write(&piece.buffer[..good]).and(Err(failure)))
                }
            };
            state = lock(&self.state);
            if let Some(end) = end {
                state.end = Some((output, end));
                state.is_over = true;
                drop(state);
                self.ended.notify_one();
                self.buffer_returned.iter().for_each(Condvar::notify_one);
                return;
            }
            state.due += 1;
            state.consumed += piece.consumed as u64;
            let pool = &mut state.pools[piece.worker];
            pool.spare.push(piece.buffer);
            if std::mem::take(&mut pool.is_awaited) {
                self.buffer_returned[piece.worker].notify_one();
            }
        }
    }

    /// The end or, if it does not come in time, how many bytes of input are done with.
    pub(super) fn wait_for_end(&self, timeout: Duration) -> Result<End, u64> {
        let waited =
            self.ended.wait_timeout_while(lock(&self.state), timeout, |state| !state.is_over);
        let (mut state, _) = waited.unwrap_or_else(PoisonError::into_inner);
        state.end.take().ok_or(state.consumed)
    }
}
