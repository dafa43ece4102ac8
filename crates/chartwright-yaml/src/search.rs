//! Byte searches for short runs, eight bytes at a time.

const ONES: u64 = u64::from_ne_bytes([1; 8]);
const HIGH_BITS: u64 = ONES * 0x80;
/// Tabs and line breaks are the only bytes below this that a readable text holds.
const FIRST_VISIBLE: u8 = b' ';

/// The offset of the first byte from `from` on that is one of `wanted`, a tab, a line break or not
/// ASCII; the length of `bytes` if there is none.
#[inline]
pub(crate) fn next_stop<const N: usize>(bytes: &[u8], mut from: usize, wanted: [u8; N]) -> usize {
    while let Some(word) = word_at(bytes, from) {
        // A subtraction borrows into a byte's high bit when the byte is too small. It may also
        // flag later bytes, but only the first flag is used.
        let mut flags = word | word.wrapping_sub(ONES * u64::from(FIRST_VISIBLE));
        for byte in wanted {
            flags |= (word ^ (ONES * u64::from(byte))).wrapping_sub(ONES);
        }
        if flags & HIGH_BITS != 0 {
            return from + (flags & HIGH_BITS).trailing_zeros() as usize / 8;
        }
        from += 8;
    }
    let is_ordinary = |byte: &&u8| (FIRST_VISIBLE..0x80).contains(*byte) && !wanted.contains(byte);
    from + bytes[from..].iter().take_while(is_ordinary).count()
}

/// The offset of the first byte from `from` on that is not a space.
#[inline]
pub(crate) fn end_of_spaces(bytes: &[u8], mut from: usize) -> usize {
    while let Some(word) = word_at(bytes, from) {
        let others = word ^ (ONES * u64::from(b' '));
        if others != 0 {
            return from + others.trailing_zeros() as usize / 8;
        }
        from += 8;
    }
    from + bytes[from..].iter().take_while(|&&byte| byte == b' ').count()
}

#[inline]
fn word_at(bytes: &[u8], at: usize) -> Option<u64> {
    bytes.get(at..)?.first_chunk().copied().map(u64::from_le_bytes)
}
