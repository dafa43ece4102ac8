//! Reads the map that LLD writes of a program.

use std::collections::BTreeMap;

/// The kinds of section that are never written, and that a linker script can order.
const KINDS: [&str; 3] = [".text", ".rodata", ".data.rel.ro"];

/// The sections of a program by their start, each with its end and its pattern in a linker script.
pub struct LinkMap(BTreeMap<u64, (u64, String)>);

impl LinkMap {
    pub fn parse(text: &str) -> Self {
        Self(text.lines().filter_map(section).collect())
    }

    pub fn pattern_at(&self, address: u64) -> Option<&str> {
        let (_, (end, pattern)) = self.0.range(..=address).next_back()?;
        (address < *end).then_some(pattern)
    }
}

/// Reads `ADDRESS ADDRESS SIZE ALIGNMENT FILE:(NAME)`.
fn section(line: &str) -> Option<(u64, (u64, String))> {
    let (before, name) = line.strip_suffix(')')?.rsplit_once(":(")?;
    let mut numbers = before.split_whitespace().map(|word| u64::from_str_radix(word, 16).ok());
    let (start, size) = (numbers.next()??, numbers.nth(1)??);
    let pattern = pattern(before.rsplit(['/', ' ']).next()?, name).filter(|_| size > 0)?;
    Some((start, (start + size, pattern)))
}

fn pattern(file: &str, name: &str) -> Option<String> {
    let kind = KINDS.into_iter().find(|kind| name.starts_with(kind))?;
    if !file.ends_with(".rcgu.o") {
        return match file.trim_end_matches(')').split_once('(') {
            // The name of a crate's archive has a hash in it.
            Some((archive, member)) if archive.ends_with(".rlib") => {
                Some(format!("*.rlib:{member}({kind}*)"))
            }
            Some((archive, member)) => Some(format!("*{archive}:{member}({kind}*)")),
            None => file.ends_with(".o").then(|| format!("*{file}({kind}*)")),
        };
    }
    // Copies of a function are told apart by a number, which differs from build to build.
    let is_copy = |number: &str| number.parse::<u32>().is_ok() && !name.contains(".Lanon.");
    Some(match name.rsplit_once('.') {
        Some((original, number)) if is_copy(number) => format!("*({original}.*)"),
        _ => format!("*({name})"),
    })
}

#[test]
fn an_address_gives_the_pattern_of_its_section() {
    let map = LinkMap::parse(
        "
        1000 1000 60 16 .text
        1000 1000 10 16         /lib/libc.a(malloc.o):(.text.avx)
        1000 1000  8  1                 malloc
        1020 1020 10 16         /deps/render.0.rcgu.o:(.text._RNotify.2837)
        1030 1030 10 16         /deps/render.0.rcgu.o:(.rodata..Lanon.ba5b.21)
        1040 1040 10 16         <internal>:(.rodata.cst16)
        1050 1050 10 16         /deps/render.0.rcgu.o:(.bss.counter)",
    );
    let at = |address| map.pattern_at(address);
    assert_eq!(at(0x100f), Some("*libc.a:malloc.o(.text*)"));
    assert_eq!(at(0x1020), Some("*(.text._RNotify.*)"));
    assert_eq!(at(0x1030), Some("*(.rodata..Lanon.ba5b.21)"));
    assert_eq!([0xfff, 0x1010, 0x1040, 0x1050].map(at), [None; 4]);
}
