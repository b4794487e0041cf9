//! The entry guard, for code outside the library.

/// Runs `work` as the library runs its own calls on secrets: with Arm's DIT bit set, and afterwards
/// zeroing **the first 4 KiB** of the stack that it used, and on x86, Arm and POWER the registers.
///
/// It is for code of your own that handles a key's bytes, such as a decoder of a file format. It
/// does not make that code constant-time, and wipes neither the heap nor the result. So write
/// secrets to a buffer that is wiped, and return at most a pointer to it.
///
/// ```
/// let key = evenkeel::SecretKey::generate()?;
/// let mut stored = zeroize::Zeroizing::new(vec![0; 32]);
/// evenkeel::hazmat::guard(|| stored.copy_from_slice(&key));
/// # assert_eq!(stored[..], key[..]);
/// # Ok::<(), evenkeel::Error>(())
/// ```
#[inline(always)]
pub fn guard<T>(work: impl FnOnce() -> T) -> T {
    crate::mem::guard::<4096, _>(work)
}
