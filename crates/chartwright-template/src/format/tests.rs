//! Seeded properties. What Helm prints is in the recorded cases.

use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha20Rng;

use super::{parse_float, parse_int, push_float, push_float_as, quoted};
use crate::functions::FunctionId;
use crate::{Arena, Host, List, Value};

const ROUNDS: usize = 2000;

fn random() -> ChaCha20Rng {
    ChaCha20Rng::seed_from_u64(7)
}

#[test]
fn printed_floats_read_back_exactly() {
    let mut random = random();
    for round in 0..ROUNDS {
        // Every fourth number is subnormal.
        let number = f64::from_bits(random.r#gen::<u64>() >> if round % 4 == 0 { 12 } else { 0 });
        if number.is_nan() {
            continue;
        }
        let mut spellings = [const { Vec::new() }; 4];
        push_float(&mut spellings[0], number);
        for (out, verb) in spellings[1..].iter_mut().zip(*b"efx") {
            push_float_as(out, number, verb, None);
        }
        for text in spellings {
            let read = parse_float(&text).map(f64::to_bits);
            assert_eq!(read, Some(number.to_bits()), "{}", quoted(&text));
        }
    }
}

#[test]
fn integers_read_back_in_every_base() {
    let mut random = random();
    let any = (0..ROUNDS).map(|round| random.r#gen::<i64>() >> (round % 64));
    for number in any.chain([i64::MIN, i64::MAX]) {
        let (sign, size) = (if number < 0 { "-" } else { "+" }, number.unsigned_abs());
        for digits in
            [format!("{size}"), format!("{size:#x}"), format!("0{size:o}"), format!("0b_{size:b}")]
        {
            assert_eq!(
                parse_int(format!("{sign}{digits}").as_bytes()),
                Some(number),
                "{sign}{digits}"
            );
        }
    }
}

#[test]
fn printf_keeps_the_text_before_any_format() {
    let pieces = ["%", "%", "[", "]", "[2]", "*", ".", "7", "0", "-", "#", " ", "+", "é"];
    let verbs = ["v", "d", "q", "x", "g", "U", "T", "p", "", "99999999999999999999"];
    let printf = FunctionId::named(b"printf").unwrap().function();
    let mut random = random();
    for _ in 0..ROUNDS {
        let mut format = String::from("text%");
        format.extend(pieces.choose_multiple(&mut random, 4).copied());
        format.extend(verbs.choose(&mut random).copied());

        let arena = Arena::new(Host::default());
        let cx = arena.context();
        let mut values =
            [Value::int(-3), i64::MIN.into(), 0.5.into(), b"\xff"[..].into(), Value::NIL];
        values.shuffle(&mut random);
        let list = List::new(cx, values).unwrap().into();
        let result = printf.call(cx, &[cx.copy(&format).into(), values[0], values[1], list]);
        assert!(result.unwrap().as_str().unwrap().starts_with(b"text"), "{format}");
    }
}
