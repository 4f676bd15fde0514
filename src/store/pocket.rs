//! An agent's first few facts, kept inside the agent and searched without a loop over them all.

use super::val::Val;

pub const WORDS: usize = 8;
const EVERY_BYTE: u64 = 0x0101_0101_0101_0101;
/// Tags stay below 128, which lets one subtraction compare all eight of them.
const LATER_COLUMN: u8 = 0x7F;
const NEVER_STORED: u8 = 0x7E;

/// Names a relation within a pocket, repeated in every byte.
#[derive(Debug, Clone, Copy)]
pub struct Tag(u64);

impl Tag {
    pub fn of(relation: u32) -> Tag {
        Tag(EVERY_BYTE * u64::from((relation + 1).min(NEVER_STORED.into())))
    }
}

/// Rows in order of arrival. Byte `n` of `tags` says what word `n` holds, and is zero if nothing.
#[derive(Debug, Clone)]
pub struct Pocket {
    tags: u64,
    words: [Val; WORDS],
}

impl Default for Pocket {
    fn default() -> Self {
        Pocket { tags: 0, words: [Val::NOTHING; WORDS] }
    }
}

impl Pocket {
    /// Where each row of a relation starts, oldest first.
    #[inline(always)]
    pub fn starts(&self, tag: Tag) -> impl Iterator<Item = usize> + use<> {
        let high_bits = EVERY_BYTE << 7;
        let mut hits = (high_bits - (self.tags ^ tag.0)) & high_bits;
        std::iter::from_fn(move || {
            let start = (hits != 0).then(|| hits.trailing_zeros() as usize / 8)?;
            hits &= hits - 1;
            Some(start)
        })
    }

    #[inline]
    pub fn word(&self, at: usize) -> Val {
        self.words[at % WORDS]
    }

    #[inline]
    pub fn row(&self, start: usize, width: usize) -> &[Val] {
        &self.words[start..start + width]
    }

    #[inline]
    pub fn in_use(&self) -> &[Val] {
        &self.words[..WORDS - self.tags.leading_zeros() as usize / 8]
    }

    #[inline]
    pub fn rows(&self) -> u32 {
        let later_columns = (self.tags + EVERY_BYTE) >> 7 & EVERY_BYTE;
        self.in_use().len() as u32 - (later_columns.wrapping_mul(EVERY_BYTE) >> 56) as u32
    }

    /// Adds a row if there is room.
    #[inline]
    pub fn push(&mut self, tag: Tag, row: &[Val]) -> bool {
        let (start, mut byte) = (self.in_use().len(), tag.0 as u8);
        if byte == NEVER_STORED || start + row.len() > WORDS {
            return false;
        }
        for (at, &val) in (start..).zip(row) {
            self.words[at % WORDS] = val;
            self.tags |= u64::from(byte) << (8 * at);
            byte = LATER_COLUMN;
        }
        true
    }

    #[inline]
    pub fn remove(&mut self, start: usize, width: usize) {
        let before = (1 << (8 * start)) - 1;
        self.tags = self.tags & before | self.tags.unbounded_shr(8 * width as u32) & !before;
        // A fixed number of moves, so that no branch depends on where the row was.
        let old = self.words;
        for (at, word) in self.words.iter_mut().enumerate() {
            *word = old[(at + if at < start { 0 } else { width }) % WORDS];
        }
    }
}
