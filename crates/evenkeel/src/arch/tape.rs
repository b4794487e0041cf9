//! Scratch space for secrets that costs nothing until it is used.

use core::marker::PhantomData;
use core::mem::MaybeUninit;

const CAPACITY_BYTES: usize = 4096;

/// The memory behind a [`Tape`]. It is apart so that the tape's length can stay in a register.
#[repr(C, align(64))]
pub(crate) struct Reel(MaybeUninit<[u8; CAPACITY_BYTES]>);

impl Reel {
    #[inline(always)]
    pub(crate) fn new() -> Self {
        Self(MaybeUninit::uninit())
    }
}

/// A list that only grows. The first `len` places for a `T` in `reel` are initialised, and are
/// zeroed on drop.
pub(crate) struct Tape<'a, T: Copy> {
    reel: &'a mut Reel,
    len: usize,
    items: PhantomData<T>,
}

impl<'a, T: Copy> Tape<'a, T> {
    pub(crate) const CAPACITY: usize = CAPACITY_BYTES / size_of::<T>();

    #[inline(always)]
    pub(crate) fn new(reel: &'a mut Reel) -> Self {
        const { assert!(align_of::<T>() <= align_of::<Reel>()) };
        Self { reel, len: 0, items: PhantomData }
    }

    #[inline(always)]
    pub(crate) fn as_slice(&self) -> &[T] {
        // SAFETY: the reel is aligned for `T`, and `push` has written the first `len` places.
        unsafe { core::slice::from_raw_parts(self.reel.0.as_ptr().cast(), self.len) }
    }

    /// Appends `item`, unless the tape is full.
    #[inline(always)]
    pub(crate) fn push(&mut self, item: T) {
        if self.len < Self::CAPACITY {
            // SAFETY: the reel is aligned for `T`, and has room for `CAPACITY` of them.
            unsafe { self.reel.0.as_mut_ptr().cast::<T>().add(self.len).write(item) };
            self.len += 1;
        }
    }
}

impl<T: Copy> Drop for Tape<'_, T> {
    #[inline(always)]
    fn drop(&mut self) {
        if self.len > 0 {
            // SAFETY: `len` is at most `CAPACITY`, and the reel may hold any bytes.
            unsafe { self.reel.0.as_mut_ptr().cast::<T>().write_bytes(0, self.len) };
            zeroize::optimization_barrier(&self.reel.0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tape_stops_at_its_capacity_and_is_zeroed_on_drop() {
        let mut reel = Reel::new();
        let mut tape = Tape::new(&mut reel);
        for byte in 1..=5 {
            tape.push([byte; CAPACITY_BYTES / 4]);
        }
        assert!(tape.as_slice().iter().map(|item: &[u8; _]| item[0]).eq(1..=4));
        drop(tape);
        // SAFETY: the tape filled the reel.
        assert_eq!(unsafe { reel.0.assume_init() }, [0; CAPACITY_BYTES]);
    }
}
