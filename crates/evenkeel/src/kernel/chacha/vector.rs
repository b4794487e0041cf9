//! Many blocks at once, at any width.
//!
//! A *batch* has a vector for each word of the state, and so four blocks for each lane. Its rounds
//! move no words. What is left of a message takes *rows*: a vector for each row of the state, and
//! so one block for each lane. They have a quarter of the work to do, and wait only on themselves.

use super::{
    CHACHA_BLOCK_LEN, COLUMN, CONSTANT, DIAGONAL, DOUBLE_ROUNDS, Key, Keystream, KeystreamBlock,
    MOST_BLOCKS, Position, mix, quarter_round, together,
};
use crate::kernel::arx::Scalar;
use crate::kernel::poly1305::{Absorb, State};
use crate::lanes::block::{Block, read_padded};
use crate::lanes::words::WordLanes;
use crate::lanes::{Lanes, MAX_LANES, unroll};
use crate::mem::{InOut, opaque};

/// The inner loops, which a tier may replace with its own instructions. A double round is here a
/// diagonal round and then a column round.
pub(crate) trait ChaChaLanes: WordLanes {
    /// The bytes that Poly1305 absorbs during a double round: an eighth of a batch.
    const SHARE_LEN: usize = 2 * Self::BYTES;
    /// Whether two batches fit in the registers: see [`together`].
    const TWO_AT_ONCE: bool = false;

    #[inline(always)]
    fn double_rounds(self, state: &mut Batch<Self>, count: usize) {
        for _ in 0..count {
            round(self, state, DIAGONAL, None);
            round(self, state, COLUMN, None);
        }
    }

    /// A double round for each whole share of `bytes`, while the integer units absorb that share.
    #[inline(always)]
    fn double_rounds_absorbing(self, state: &mut Batch<Self>, mac: &mut State, bytes: &[u8]) {
        for share in bytes.chunks_exact(Self::SHARE_LEN) {
            let (first, second) = share.as_chunks().0.split_at(Self::LANES);
            round(self, state, DIAGONAL, Some((mac, first)));
            round(self, state, COLUMN, Some((mac, second)));
        }
    }

    /// Poly1305 on the integer units alone.
    #[inline(always)]
    fn absorb(self, mac: &mut State, blocks: &[Block]) {
        Scalar.absorb(mac, blocks);
    }
}

/// One round, and with `hash` a block of Poly1305 for each lane. Those are spread evenly, because a
/// long run of them would fill the queue of the integer units and hold up the vector instructions
/// behind it.
#[inline(always)]
fn round<L: WordLanes>(
    lanes: L,
    state: &mut Batch<L>,
    slope: usize,
    mut hash: Option<(&mut State, &[Block])>,
) {
    lanes.part(
        #[inline(always)]
        || {
            unroll!(first in [0, 1, 2, 3] {
                if let Some((mac, blocks)) = &mut hash && (first * L::LANES).is_multiple_of(4) {
                    mac.absorb_one(u128::from_le_bytes(blocks[first * L::LANES / 4]), true);
                }
                mix(lanes, state, slope, first);
                let finished_last = 4 + (first + slope) % 4;
                state[finished_last] = lanes.pin(state[finished_last]);
            });
        },
    );
}

/// The state of one batch, or its keystream in order.
pub(crate) type Batch<L> = [<L as Lanes>::Vector; 16];

#[inline(always)]
pub(crate) const fn batch_len<L: WordLanes>() -> usize {
    16 * L::BYTES
}

/// The bytes that a long message takes at once.
#[inline(always)]
pub(crate) const fn pass_len<L: ChaChaLanes>() -> usize {
    batch_len::<L>() << L::TWO_AT_ONCE as u32
}

#[inline(always)]
pub(crate) const fn batch_blocks<L: WordLanes>() -> usize {
    4 * L::LANES
}

/// Word `j` of lane `l` works on block `j * LANES + l`, which [`keystream`] puts in order.
#[inline(always)]
pub(crate) fn block_offsets<L: WordLanes>(lanes: L) -> L::Vector {
    let offsets = &const {
        let mut offsets = [[0; 4]; MOST_BLOCKS];
        let mut word = 0;
        while word < batch_blocks::<L>() {
            offsets[word][0] = (word % 4 * L::LANES + word / 4) as u8;
            word += 1;
        }
        offsets
    };
    lanes.load(offsets.as_flattened())
}

/// The state of the batch that starts at `position`.
#[inline(always)]
pub(crate) fn initial<L: WordLanes>(lanes: L, position: &Position<'_>) -> Batch<L> {
    let mut state = [lanes.zero(); 16];
    unroll!(index in [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15] {
        state[index] = lanes.splat32(position.word(index));
    });
    state[12] = lanes.add_words(state[12], block_offsets(lanes));
    state
}

/// Gives each block of a batch a row of its own.
#[inline(always)]
pub(crate) fn set_row<L: WordLanes>(lanes: L, state: &mut Batch<L>, row: usize, to: &[Block]) {
    lanes.part(
#[inline(always)]
|| {
    let mut vectors = [lanes.zero(); 4];
    unroll!(index in [0, 1, 2, 3] {
        let rows = to.get(index * L::LANES..).unwrap_or_default();
        vectors[index] = lanes.load_partial(rows[..rows.len().min(L::LANES)].as_flattened());
    });
    state.as_chunks_mut().0[row] = lanes.transpose32(vectors);
},
)
}

/// The batches of one keystream.
pub(crate) struct Batches<L: Lanes> {
    lanes: L,
    initial: Batch<L>,
    /// The state after the three quarters of the first round that do not depend on the counter.
    begun: Batch<L>,
}

impl<L: ChaChaLanes> Batches<L> {
    #[inline(always)]
    pub(crate) fn new(lanes: L, position: &Position<'_>) -> Self {
        lanes.part(
            #[inline(always)]
            || {
                let initial = initial(lanes, position);
                let mut begun = initial;
                unroll!(first in [1, 2, 3] { mix(lanes, &mut begun, COLUMN, first) });
                Self { lanes, initial, begun }
            },
        )
    }

    /// Begins the next batch.
    #[inline(always)]
    pub(crate) fn begin(&self) -> Rounds<L> {
        self.begin_at(self.initial[12])
    }

    /// Begins the one after that.
    #[inline(always)]
    pub(super) fn begin_second(&self) -> Rounds<L> {
        let step = self.lanes.splat32(batch_blocks::<L>() as u32);
        self.begin_at(self.lanes.add_words(self.initial[12], step))
    }

    #[inline(always)]
    fn begin_at(&self, counters: L::Vector) -> Rounds<L> {
        let mut state = self.begun;
        state[12] = counters;
        mix(self.lanes, &mut state, COLUMN, 0);
        Rounds::after_first_round(self.lanes, state)
    }

    /// Gives its keystream, and moves past it.
    #[inline(always)]
    pub(crate) fn finish(&mut self, rounds: Rounds<L>) -> Batch<L> {
        let (lanes, keystream) = (self.lanes, rounds.finish(&self.initial));
        let step = lanes.splat32(batch_blocks::<L>() as u32);
        self.initial[12] = lanes.add_words(self.initial[12], step);
        keystream
    }
}

/// The keystream of a batch that has no other to share work with.
#[inline(always)]
fn batch<L: ChaChaLanes>(lanes: L, initial: &Batch<L>) -> Batch<L> {
    Rounds::begin(lanes, initial).finish(initial)
}

/// A batch in the making, whose owner may do other work between its rounds.
pub(crate) struct Rounds<L: Lanes> {
    lanes: L,
    pub(super) state: Batch<L>,
    /// Double rounds, before the last round.
    pub(super) left: usize,
}

impl<L: ChaChaLanes> Rounds<L> {
    #[inline(always)]
    pub(crate) fn begin(lanes: L, initial: &Batch<L>) -> Self {
        let mut state = *initial;
        round(lanes, &mut state, COLUMN, None);
        Self::after_first_round(lanes, state)
    }

    #[inline(always)]
    fn after_first_round(lanes: L, state: Batch<L>) -> Self {
        // The compiler takes a block of `asm!` for one instruction, and would unroll the loop.
        Self { lanes, state, left: opaque(DOUBLE_ROUNDS - 1) }
    }

    /// Does a double round, if one is left.
    #[inline(always)]
    pub(crate) fn proceed(&mut self) {
        if self.left > 0 {
            self.left -= 1;
            self.lanes.double_rounds(&mut self.state, 1);
        }
    }

    /// Leaves no rounds to do, where the keystream is not needed.
    #[inline(always)]
    pub(crate) fn abandon(&mut self) {
        self.left = 0;
    }

    /// [`absorb_padded`], with as many rounds as fit beside it.
    #[inline(always)]
    pub(crate) fn absorb_padded(&mut self, mac: &mut State, bytes: &[u8]) {
        let count = self.left.min(bytes.len() / L::SHARE_LEN);
        let (shares, rest) = bytes.split_at(count * L::SHARE_LEN);
        self.left -= count;
        self.lanes.double_rounds_absorbing(&mut self.state, mac, shares);
        absorb_padded(self.lanes, mac, rest);
    }

    /// Does the rounds that are left, and gives the keystream.
    #[inline(always)]
    pub(crate) fn finish(self, initial: &Batch<L>) -> Batch<L> {
        self.lanes.part(
            #[inline(always)]
            || {
                let Self { lanes, mut state, left } = self;
                lanes.double_rounds(&mut state, left);
                round(lanes, &mut state, DIAGONAL, None);
                keystream(lanes, state, initial)
            },
        )
    }
}

/// Adds the initial state to that after the rounds, and puts the bytes in order.
#[inline(always)]
pub(crate) fn keystream<L: WordLanes>(
    lanes: L,
    mut state: Batch<L>,
    initial: &Batch<L>,
) -> Batch<L> {
    let mut rows = [[lanes.zero(); 4]; 4];
    unroll!(row in [0, 1, 2, 3] {
        unroll!(column in [0, 1, 2, 3] {
            rows[row][column] = lanes.add_words(state[4 * row + column], initial[4 * row + column]);
        });
        rows[row] = lanes.transpose32(rows[row]);
    });
    unroll!(set in [0, 1, 2, 3] {
        state.as_chunks_mut().0[set] =
            lanes.gather_lanes([rows[0][set], rows[1][set], rows[2][set], rows[3][set]]);
    });
    state
}

/// Absorbs `bytes` on the integer units, padded with zeros to whole blocks.
#[inline(always)]
pub(crate) fn absorb_padded(lanes: impl ChaChaLanes, mac: &mut State, bytes: &[u8]) {
    lanes.part(
        #[inline(always)]
        || {
            let (blocks, rest) = bytes.as_chunks();
            lanes.absorb(mac, blocks);
            if !rest.is_empty() {
                mac.absorb_one(read_padded(rest), true);
            }
        },
    )
}

/// The keystream of `SETS` blocks for each lane, in order.
#[inline(always)]
pub(crate) fn rows<L: WordLanes, const SETS: usize>(
    lanes: L,
    position: &Position<'_>,
) -> [[L::Vector; 4]; SETS] {
    let mut rows = Rows::<L, SETS>::new(lanes, position);
    for _ in 0..DOUBLE_ROUNDS {
        rows.round(COLUMN);
        rows.round(DIAGONAL);
    }
    rows.finish()
}

/// Sets of rows in the making.
pub(super) struct Rows<L: Lanes, const SETS: usize> {
    lanes: L,
    initial: [[L::Vector; 4]; SETS],
    pub(super) sets: [[L::Vector; 4]; SETS],
}

impl<L: WordLanes, const SETS: usize> Rows<L, SETS> {
    #[inline(always)]
    pub(super) fn new(lanes: L, position: &Position<'_>) -> Self {
        const OFFSETS: &[[u8; 16]; 3 * MAX_LANES] = &{
            let mut offsets = [[0; 16]; _];
            let mut block = 0;
            while block < offsets.len() {
                offsets[block][0] = block as u8;
                block += 1;
            }
            offsets
        };
        let key = position.key.as_chunks().0;
        let word = |index: usize| u128::from(position.word(12 + index)) << (32 * index);
        let last = lanes.splat(word(0) | word(1) | word(2) | word(3));
        let mut initial =
            [[lanes.broadcast(CONSTANT), lanes.broadcast(&key[0]), lanes.broadcast(&key[1]), last];
                SETS];
        for (set, rows) in initial.iter_mut().enumerate() {
            rows[3] = lanes.add_words(last, lanes.load(OFFSETS[set * L::LANES..].as_flattened()));
        }
        Self { lanes, initial, sets: initial }
    }

    #[inline(always)]
    pub(super) fn round(&mut self, slope: usize) {
        for rows in &mut self.sets {
            *rows = line_up(self.lanes, quarter_round(self.lanes, *rows), slope);
        }
    }

    #[inline(always)]
    pub(super) fn finish(self) -> [[L::Vector; 4]; SETS] {
        let Self { lanes, initial, mut sets } = self;
        for (rows, initial) in sets.iter_mut().zip(&initial) {
            unroll!(row in [0, 1, 2, 3] { rows[row] = lanes.add_words(rows[row], initial[row]) });
            *rows = lanes.gather_lanes(*rows);
        }
        sets
    }
}

/// Lines a set of rows up for the round after one of this `slope`. The second row is the last that a
/// round finishes and the first that the next one needs, so the other three move.
#[inline(always)]
pub(super) fn line_up<L: WordLanes>(
    lanes: L,
    [a, b, c, d]: [L::Vector; 4],
    slope: usize,
) -> [L::Vector; 4] {
    const LEFT: i32 = 0b00_11_10_01;
    const ACROSS: i32 = 0b01_00_11_10;
    const RIGHT: i32 = 0b10_01_00_11;
    let (a, c) = match slope {
        COLUMN => (lanes.shuffle_words::<RIGHT>(a), lanes.shuffle_words::<LEFT>(c)),
        _ => (lanes.shuffle_words::<LEFT>(a), lanes.shuffle_words::<RIGHT>(c)),
    };
    [a, b, c, lanes.shuffle_words::<ACROSS>(d)]
}

/// Lends `work` at least `len` bytes of keystream, which are at most [`pass_len`].
#[inline(always)]
pub(crate) fn with_keystream<L: ChaChaLanes, R>(
    lanes: L,
    position: &Position<'_>,
    len: usize,
    work: impl FnOnce(&[L::Vector]) -> R,
) -> R {
    if !L::TWO_AT_ONCE {
        let mut keystream = [lanes.zero(); 16];
        fill(lanes, position, len, &mut keystream);
        return work(&keystream);
    }
    // Plain zeros would become a call to `memset`, which is slow at this size.
    let mut keystream = [[lanes.pin(lanes.zero()); 16]; 2];
    if len <= batch_len::<L>() {
        fill(lanes, position, len, &mut keystream[0]);
    } else {
        together::fill(lanes, position, len, &mut keystream);
    }
    work(keystream.as_flattened())
}

/// Writes at least `len` bytes of keystream, or a whole batch, by the quickest means. A tier has one
/// copy of this.
#[inline(always)]
pub(crate) fn fill<L: ChaChaLanes>(
    lanes: L,
    position: &Position<'_>,
    len: usize,
    keystream: &mut Batch<L>,
) {
    lanes.enter(
        #[inline(always)]
        move || {
            if len <= L::LANES * CHACHA_BLOCK_LEN {
                keystream[..4].copy_from_slice(rows::<L, 1>(lanes, position).as_flattened());
            } else if len <= 2 * L::LANES * CHACHA_BLOCK_LEN {
                keystream[..8].copy_from_slice(rows::<L, 2>(lanes, position).as_flattened());
            } else if L::LANES <= 2 && !L::ROLLED && len <= 3 * L::LANES * CHACHA_BLOCK_LEN {
                keystream[..12].copy_from_slice(rows::<L, 3>(lanes, position).as_flattened());
            } else {
                *keystream = batch(lanes, &initial(lanes, position));
            }
        },
    );
}

#[inline(always)]
fn store_batch<L: WordLanes>(lanes: L, keystream: &Batch<L>, bytes: &mut [u8]) {
    unroll!(index in [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15] {
        lanes.store(keystream[index], &mut bytes[index * L::BYTES..]);
    });
}

/// XORs a batch into `data`, which ends in its last block.
#[inline(always)]
pub(crate) fn xor_batch<L: WordLanes>(lanes: L, keystream: &Batch<L>, mut data: InOut<'_>) {
    lanes.part(
        #[inline(always)]
        || {
            let mut piece = data.take(batch_len::<L>() - CHACHA_BLOCK_LEN);
            let (most, last) = keystream.split_at(piece.len() / L::BYTES);
            unroll!(index in [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14] {
                if let Some(&mask) = most.get(index) {
                    let input = lanes.load(&piece.input()[index * L::BYTES..]);
                    lanes.store(lanes.xor(input, mask), &mut piece.output()[index * L::BYTES..]);
                }
            });
            xor_some(lanes, last, data);
        },
    )
}

/// XORs the start of `keystream` into `data`, which is no longer.
#[inline(always)]
pub(crate) fn xor_some<L: WordLanes>(lanes: L, keystream: &[L::Vector], mut data: InOut<'_>) {
    for &mask in keystream {
        if data.len() < L::BYTES {
            if data.len() > 0 {
                lanes.store_partial(
                    lanes.xor(lanes.load_partial(data.input()), mask),
                    data.output(),
                );
            }
            return;
        }
        let mut piece = data.take(L::BYTES);
        lanes.store(lanes.xor(lanes.load(piece.input()), mask), piece.output());
    }
}

impl<L: ChaChaLanes> Keystream for L {
    #[inline(always)]
    fn apply(self, start: &Position<'_>, mut data: InOut<'_>) {
        // The other entry point then has two batches in its frame, which would have to be cleared.
        if L::TWO_AT_ONCE && data.len() <= L::LANES * CHACHA_BLOCK_LEN {
            let data = &mut data;
            return self.enter(
                #[inline(always)]
                move || xor_some(self, rows::<L, 1>(self, start).as_flattened(), data.reborrow()),
            );
        }
        self.enter(
            #[inline(always)]
            move || {
                let mut position = *start;
                if data.len() >= pass_len::<L>() {
                    let mut batches = Batches::new(self, start);
                    while data.len() >= pass_len::<L>() {
                        if L::TWO_AT_ONCE {
                            together::two_batches(
                                self,
                                &mut batches,
                                #[inline(always)]
                                |_, batch| xor_batch(self, batch, data.take(batch_len::<L>())),
                            );
                        } else {
                            let keystream = batches.finish(batches.begin());
                            xor_batch(self, &keystream, data.take(batch_len::<L>()));
                        }
                        position.advance(pass_len::<L>());
                    }
                }
                if data.len() > 0 {
                    with_keystream(
                        self,
                        &position,
                        data.len(),
                        #[inline(always)]
                        |keystream| xor_some(self, keystream, data),
                    );
                }
            },
        );
    }

    #[inline(always)]
    fn blocks(self, key: &Key, rows: &[Block], blocks: &mut [KeystreamBlock; MOST_BLOCKS]) {
        self.enter(
            #[inline(always)]
            move || {
                let outputs = blocks.as_flattened_mut().chunks_exact_mut(batch_len::<L>());
                for (rows, output) in rows.chunks(batch_blocks::<L>()).zip(outputs) {
                    let mut keystream = [self.zero(); 16];
                    if let [row] = rows {
                        fill(self, &Position::at(key, row), CHACHA_BLOCK_LEN, &mut keystream);
                    } else {
                        let mut state = initial(self, &Position::at(key, &[0; _]));
                        set_row(self, &mut state, 3, rows);
                        keystream = batch(self, &state);
                    }
                    store_batch(self, &keystream, output);
                }
            },
        );
    }
}
