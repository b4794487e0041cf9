//! Looks for what a subject leaves behind, with no knowledge of its algorithm.
//!
//! The subject runs on three sets of secrets. Each byte of the dead stack and the vector registers
//! just after the operation, and of the heap once all is dropped, must be the same every time, or
//! go through the same three values as some byte of a public result. So a secret shows in any form.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;
use core::hint::black_box;

use super::registers::Registers;
use crate::arena;
use crate::os::say;
use crate::probe::{Observer, Pattern, Probe};
use crate::subjects::Subject;

/// More than any subject uses, which `read_stack` checks.
const STACK_LEN: usize = if cfg!(debug_assertions) { 1 << 20 } else { 48 << 10 };

pub(super) fn examine(subject: &Subject) {
    let mut wipe = Wipe { registers: Registers([0; _]), runs: Vec::new() };
    // Whatever happens only once in a process happens in the first run.
    while wipe.run(subject) {}
    let runs = wipe.runs.last_chunk::<3>().unwrap();

    // The values of each byte that differs, with its place.
    let changes = |part: fn(&Run) -> &Vec<u8>| {
        let parts = runs.each_ref().map(part);
        let values = move |at| parts.map(|bytes| bytes.get(at).copied().unwrap_or(0));
        let places = 0..parts.iter().map(|bytes| bytes.len()).max().unwrap_or(0);
        places.map(move |at| (at, values(at))).filter(|(_, [a, b, c])| a != b || b != c)
    };
    say!("seen {}", changes(|run| &run.secrets).count());
    let report = |name: &str, part| {
        let mut left: BTreeSet<_> = changes(part).map(|(_, values)| values).collect();
        changes(|run| &run.public).for_each(|(_, values)| _ = left.remove(&values));
        let places: Vec<_> = changes(part).filter(|(_, values)| left.contains(values)).collect();
        if let (Some((first, _)), Some((last, _))) = (places.first(), places.last()) {
            say!("found {name}: {} bytes depend on secrets, from {first} to {last}", places.len());
        }
    };
    report("stack", |run| &run.stack);
    report("registers", |run| &run.registers);
    report("heap", |run| &run.heap);
}

#[derive(Default)]
struct Run {
    secrets: Vec<u8>,
    public: Vec<u8>,
    /// From the top down.
    stack: Vec<u8>,
    registers: Vec<u8>,
    heap: Vec<u8>,
}

struct Wipe {
    registers: Registers,
    runs: Vec<Run>,
}

impl Wipe {
    /// Returns whether more runs are due. A count in the caller would be in a register, which the
    /// operation might save on the stack.
    #[inline(never)]
    fn run(&mut self, subject: &Subject) -> bool {
        self.begin();
        Probe::run(subject, Pattern::random(self.runs.len() as u64 - 1), black_box(&mut *self));
        self.latest().heap = read(arena::subject_heap()).collect();
        self.runs.len() < 4
    }

    #[inline(never)]
    fn begin(&mut self) {
        self.runs.push(Run::default());
        self.registers.0.fill(0);
        clear_stack::<{ STACK_LEN + 2 * GAP_LEN }>();
    }

    fn latest(&mut self) -> &mut Run {
        self.runs.last_mut().unwrap()
    }

    #[inline(never)]
    fn note(&mut self, part: fn(&mut Run) -> &mut Vec<u8>, bytes: *const [u8]) {
        part(self.latest()).extend(read(bytes));
    }

    /// Its own calls stay within the gap.
    #[inline(never)]
    fn read_stack(&mut self, top: *const usize) {
        let mut words = STACK_LEN / size_of::<usize>();
        // SAFETY: `clear_stack` has just used these bytes, so they are mapped.
        while words > 0 && unsafe { top.wrapping_sub(words).read_volatile() } == 0 {
            words -= 1;
        }
        let len = words * size_of::<usize>();
        assert!(len < STACK_LEN * 3 / 4, "the stack goes deeper");
        let used = core::ptr::slice_from_raw_parts(top.wrapping_sub(words).cast(), len);
        self.latest().stack = read(used).rev().collect();
        self.latest().registers = self.registers.0.into();
    }
}

impl Observer for Wipe {
    fn secret(&mut self, bytes: &mut [u8]) {
        self.note(|run| &mut run.secrets, bytes);
        clear_stack::<GAP_LEN>();
    }

    fn public(&mut self, bytes: *const [u8]) {
        self.note(|run| &mut run.public, bytes);
        clear_stack::<GAP_LEN>();
    }

    fn watch(&mut self, operation: &mut dyn FnMut()) {
        // Any call of the library clears the registers of the set-up.
        black_box(evenkeel::constant_time_eq(black_box(&[]), &[]));
        clear_stack::<{ STACK_LEN + 2 * GAP_LEN }>();
        let top = run_below_a_gap(operation, &mut self.registers);
        arena::for_check(|| self.read_stack(top));
    }
}

const GAP_LEN: usize = 8 << 10;

/// It also follows the check's own work, which would get into the padding of a subject's values.
#[inline(never)]
fn clear_stack<const LEN: usize>() {
    black_box(&mut [0_u8; LEN]);
}

/// Returns the bottom of a gap that keeps later calls off the frames of `operation`.
#[inline(never)]
fn run_below_a_gap(operation: &mut dyn FnMut(), registers: &mut Registers) -> *const usize {
    let gap = [0_usize; GAP_LEN / size_of::<usize>()];
    let bottom = black_box(&gap).as_ptr().expose_provenance();
    operation();
    registers.read();
    black_box(&gap);
    core::ptr::with_exposed_provenance(bottom)
}

/// Reads mapped bytes that Rust regards as gone or uninitialised. Volatile loads get what is there.
fn read(bytes: *const [u8]) -> impl DoubleEndedIterator<Item = u8> {
    // SAFETY: each caller passes the stack, the arena or a live value.
    (0..bytes.len()).map(move |at| unsafe { bytes.cast::<u8>().wrapping_add(at).read_volatile() })
}
