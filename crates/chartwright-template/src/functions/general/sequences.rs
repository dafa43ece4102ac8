//! Runs of integers.

use crate::{Context, Function, Int, List, Result, Str, Value, function, types};

pub(super) static FUNCTIONS: &[Function] =
    &[function!("seq", seq), function!("until", until), function!("untilStep", until_step)];

fn until(cx: Context<'_>, stop: Int) -> Result<List<'_>> {
    until_step(cx, Int(0), stop, Int(stop.0.signum()))
}

fn until_step(
    cx: Context<'_>,
    Int(start): Int,
    Int(stop): Int,
    Int(step): Int,
) -> Result<List<'_>> {
    List::typed(cx, &types::INT_LIST, run(start, stop, step).map(Value::int))
}

/// Like the shell's `seq`: the end is included, and the numbers are joined with spaces.
fn seq(cx: Context<'_>, bounds: Vec<Int>) -> Result<Str<'_>> {
    let (start, step, end) = match bounds[..] {
        [Int(end)] => (1, None, end),
        [Int(start), Int(end)] => (start, None, end),
        [Int(start), Int(step), Int(end)] => (start, Some(step), end),
        _ => return Ok(b""),
    };
    let direction = if end < start { -1 } else { 1 };
    let numbers = run(start, end.wrapping_add(direction), step.unwrap_or(direction));
    cx.spend(numbers.len())?;
    cx.build_string(|out| {
        for number in numbers {
            cx.check_room(out.len())?;
            out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
            out.push(b' ');
        }
        out.pop();
        Ok(())
    })
}

/// From `start` up to but not including `stop`. It is empty if `step` does not lead there.
fn run(start: i64, stop: i64, step: i64) -> impl ExactSizeIterator<Item = i64> {
    let leads_there = (start < stop && step > 0) || (start > stop && step < 0);
    let count = if leads_there { start.abs_diff(stop).div_ceil(step.unsigned_abs()) } else { 0 };
    (0..usize::try_from(count).unwrap_or(usize::MAX))
        .map(move |index| start.wrapping_add(step.wrapping_mul(index as i64)))
}
