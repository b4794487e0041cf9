//! What a subject gets from a check: its secrets, and a way to be watched.

use alloc::vec;
use alloc::vec::Vec;
use core::hint::black_box;
use core::mem::MaybeUninit;
use core::ptr;

use evenkeel::testing::on_declassify;
use zeroize::Zeroizing;

use crate::arena;
use crate::subjects::Subject;

/// Bytes on the subject's heap. They wipe themselves, so whatever is left there is the library's.
pub(crate) type Buffer = Zeroizing<Vec<u8>>;

/// The value of every secret in one run. Every pattern is made by the same instructions, because a
/// branch on it would stay in the predictor's history, where the timing check would see it.
#[derive(Clone, Copy)]
pub(crate) struct Pattern {
    seed: u64,
    /// The bits of each random word that are kept, and those that are then set.
    kept: u64,
    set: u64,
}

impl Pattern {
    pub(crate) const ZEROS: Self = Self { seed: 0, kept: 0, set: 0 };
    pub(crate) const ONES: Self = Self { seed: 0, kept: 0, set: !0 };

    pub(crate) const fn random(seed: u64) -> Self {
        Self { seed, kept: !0, set: 0 }
    }

    pub(crate) fn zeros_or_random(is_random: bool, seed: u64) -> Self {
        Self { seed, kept: black_box(u64::from(is_random)).wrapping_neg(), set: 0 }
    }

    #[inline(never)]
    fn draw(&mut self, len: usize) -> Buffer {
        let mut bytes = buffer(len.next_multiple_of(8));
        for word in bytes.as_chunks_mut().0 {
            *word = (next_random(&mut self.seed) & self.kept | self.set).to_le_bytes();
        }
        bytes.truncate(len);
        bytes
    }
}

/// A check, as a subject sees it.
pub(crate) trait Observer {
    /// Learns of a secret before the subject has it.
    fn secret(&mut self, _: &mut [u8]) {}

    /// Learns of readable bytes that depend on secrets, and are none.
    fn public(&mut self, _: *const [u8]) {}

    /// Runs `operation` once.
    fn watch(&mut self, operation: &mut dyn FnMut());
}

/// Runs a subject with nobody watching.
pub(crate) struct Unobserved;

impl Observer for Unobserved {
    fn watch(&mut self, operation: &mut dyn FnMut()) {
        operation();
    }
}

pub(crate) struct Probe<'a> {
    observer: &'a mut dyn Observer,
    pattern: Pattern,
}

// What handles a secret or a seed is never inlined. So no register that a subject keeps across its
// operation, and that the operation would save on the stack, differs between runs.
impl Probe<'_> {
    #[inline(never)]
    pub(crate) fn run(subject: &Subject, pattern: Pattern, observer: &mut dyn Observer) {
        let mut probe = Probe { observer, pattern };
        let probe = black_box(&mut probe);
        arena::run_subject(|| (subject.run)(probe));
        on_declassify(None);
    }

    /// A key, a plaintext or associated data.
    pub(crate) fn secret(&mut self, len: usize) -> Buffer {
        let mut bytes = self.pattern.draw(len);
        self.mark_secret(&mut bytes);
        bytes
    }

    /// Tells the check of a secret that the subject has made itself.
    pub(crate) fn mark_secret(&mut self, bytes: &mut [u8]) {
        arena::for_check(|| self.observer.secret(bytes));
    }

    /// Says that the bytes of `result`, such as a tag, may be left anywhere.
    pub(crate) fn public<T: ?Sized>(&mut self, result: &T) {
        let bytes = ptr::slice_from_raw_parts(ptr::from_ref(result).cast(), size_of_val(result));
        arena::for_check(|| self.observer.public(bytes));
    }

    /// Until the subject ends, replaces with constants what the library declassifies, such as the
    /// seed of a lattice's matrix. All runs then sample from it alike, and Valgrind takes it as known.
    pub(crate) fn fix_declassified(&mut self) {
        on_declassify(Some(|bytes| bytes.fill(1)));
    }

    /// Runs `work`, which is given nothing but public values. So whatever it writes to the heap is
    /// public too.
    pub(crate) fn publicly<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let (before, result, heap) = (arena::subject_heap().len(), work(), arena::subject_heap());
        let start = heap.cast::<u8>().wrapping_add(before);
        let written = ptr::slice_from_raw_parts(start, heap.len() - before);
        arena::for_check(|| self.observer.public(written));
        result
    }

    /// Runs the operation that is under test. What comes before and after it is only set-up.
    pub(crate) fn watch<T>(&mut self, operation: impl FnOnce() -> T) -> T {
        let (mut operation, mut result) = (Some(operation), None);
        self.observer.watch(&mut || result = operation.take().map(|operation| operation()));
        result.expect("an observer runs the operation once")
    }
}

/// Moves `value` through the stack and leaves a copy there, as any move may.
#[inline(never)]
pub(crate) fn moved<T>(value: T) -> T {
    let mut slot = MaybeUninit::uninit();
    black_box(&mut slot).write(value);
    // SAFETY: it was just written, and is not used again.
    unsafe { black_box(&slot).assume_init_read() }
}

/// Runs set-up that moves a secret. In line it might leave that in a register which the operation saves.
#[inline(never)]
pub(crate) fn apart(set_up: impl FnOnce()) {
    set_up();
}

/// Zeros, to take an output.
pub(crate) fn buffer(len: usize) -> Buffer {
    Zeroizing::new(vec![0; len])
}

/// SplitMix64.
pub(crate) fn next_random(state: &mut u64) -> u64 {
    *state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let mixed = (*state ^ (*state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ (mixed >> 31)
}
