//! Searches in short texts, where setting up `memchr` would take longer than the search.

const ONES: u64 = u64::from_ne_bytes([1; 8]);
const HIGH_BITS: u64 = ONES * 0x80;

/// The offset of the first `wanted` byte from `from` on, or `end` if none comes before that.
/// It looks at eight bytes at a time.
#[inline]
pub(crate) fn find<const N: usize>(
    text: &[u8],
    mut from: usize,
    end: usize,
    wanted: [u8; N],
) -> usize {
    while from < end {
        let Some(word) = text[from..].first_chunk().copied().map(u64::from_le_bytes) else {
            return from + text[from..end].iter().take_while(|it| !wanted.contains(it)).count();
        };
        // Subtracting from a zero byte sets its high bit. Flags after the first may be wrong.
        let zeros = |word: u64| word.wrapping_sub(ONES) & !word & HIGH_BITS;
        let flags =
            wanted.iter().fold(0, |all, &byte| all | zeros(word ^ (ONES * u64::from(byte))));
        if flags != 0 {
            return end.min(from + flags.trailing_zeros() as usize / 8);
        }
        from += 8;
    }
    end
}

/// Where `part` first occurs. Only a long text is worth setting up `memmem` for.
pub(crate) fn find_text(text: &[u8], part: &[u8]) -> Option<usize> {
    const SHORT: usize = 1024;
    match part {
        [first, ..] if text.len() <= SHORT && part.len() <= SHORT / 4 => {
            memchr::memchr_iter(*first, text).find(|&at| text[at..].starts_with(part))
        }
        _ => memchr::memmem::find(text, part),
    }
}

#[test]
fn finds_what_a_plain_loop_finds() {
    let text = "a.bcdefghijk/é-\u{1}..lmnopqrstuvwxyz\"0.".as_bytes();
    for end in 0..=text.len() {
        for from in 0..=end {
            let expected = (from..end).find(|&at| b".\"".contains(&text[at])).unwrap_or(end);
            assert_eq!(find(text, from, end, [b'.', b'"']), expected, "{from}..{end}");
        }
    }
}
