//! The natural order of keys: `item2` before `item10`.

use std::cmp::Ordering;

use unicode_general_category::{GeneralCategory as Category, get_general_category};

use crate::{Dialect, utf8};

/// Compares keys in go-yaml's natural order, which has cycles: sort with [`sort_by_key`].
pub fn compare_keys(left: &str, right: &str, dialect: Dialect) -> Ordering {
    let same = left.floor_char_boundary(common_length(left.as_bytes(), right.as_bytes()));
    let (prefix, left, right) = (&left[..same], &left[same..], &right[same..]);
    let (Some(a), Some(b)) = (left.chars().next(), right.chars().next()) else {
        return left.len().cmp(&right.len());
    };
    match (is_letter(a), is_letter(b)) {
        (true, true) => a.cmp(&b),
        (false, false) => {
            // A zero counts for something when it continues a number.
            let mut digits_before = prefix.chars().rev().take_while(|&c| is_digit(c));
            let continues = (a == '0' || b == '0') && digits_before.any(|digit| digit != '0');
            (digit_run(left, continues), a).cmp(&(digit_run(right, continues), b))
        }
        (a, b) if dialect == Dialect::V3 && prefix.ends_with(is_digit) => b.cmp(&a),
        (a, b) => a.cmp(&b),
    }
}

/// Sorts entries as go-yaml writes them.
pub fn sort_by_key<T: Copy>(entries: &mut [T], dialect: Dialect, key: impl Fn(&T) -> &[u8]) {
    let is_before = |left: &T, right: &T| {
        let (left, right) = (key(left), key(right));
        let same = common_length(left, right);
        match (left.get(same), right.get(same)) {
            (Some(a), Some(b)) if a.is_ascii_alphabetic() && b.is_ascii_alphabetic() => a < b,
            _ => compare_keys(&utf8::repaired(left), &utf8::repaired(right), dialect).is_lt(),
        }
    };
    merge_sort(entries, &mut Vec::new(), &is_before);
}

/// The standard library's sorts may panic on an order with cycles.
fn merge_sort<T: Copy>(items: &mut [T], spare: &mut Vec<T>, is_before: &impl Fn(&T, &T) -> bool) {
    if items.len() <= 8 {
        for next in 1..items.len() {
            let mut at = next;
            while at > 0 && is_before(&items[at], &items[at - 1]) {
                items.swap(at, at - 1);
                at -= 1;
            }
        }
        return;
    }
    let middle = items.len() / 2;
    merge_sort(&mut items[..middle], spare, is_before);
    merge_sort(&mut items[middle..], spare, is_before);
    spare.clear();
    spare.extend_from_slice(&items[..middle]);
    let (mut filled, mut right) = (0, middle);
    for left in spare.iter() {
        while right < items.len() && is_before(&items[right], left) {
            items[filled] = items[right];
            (filled, right) = (filled + 1, right + 1);
        }
        items[filled] = *left;
        filled += 1;
    }
}

fn common_length(left: &[u8], right: &[u8]) -> usize {
    left.iter().zip(right).take_while(|(a, b)| a == b).count()
}

/// The value and the length of the digits that `text` starts with.
fn digit_run(text: &str, continues: bool) -> (i64, usize) {
    let digits = text.chars().take_while(|&c| is_digit(c));
    digits.fold((i64::from(continues), 0), |(value, length), digit| {
        (value.wrapping_mul(10).wrapping_add(digit as i64 - '0' as i64), length + 1)
    })
}

fn is_letter(c: char) -> bool {
    if c.is_ascii() {
        return c.is_ascii_alphabetic();
    }
    matches!(
        get_general_category(c),
        Category::UppercaseLetter
            | Category::LowercaseLetter
            | Category::TitlecaseLetter
            | Category::ModifierLetter
            | Category::OtherLetter
    )
}

fn is_digit(c: char) -> bool {
    c.is_ascii_digit() || (!c.is_ascii() && get_general_category(c) == Category::DecimalNumber)
}
