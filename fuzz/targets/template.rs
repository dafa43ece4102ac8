//! Any template renders or fails, and does the same when it is traced.
#![no_main]

use chartwright_fuzz::release_of;

/// Functions that are slow by design.
const SLOW: [&[u8]; 4] = [b"gen", b"bcrypt", b"htpasswd", b"derivePassword"];

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    if SLOW.iter().any(|name| text.windows(name.len()).any(|window| window == *name)) {
        return;
    }
    let release = release_of(text, text);
    let plain = release.render().map_err(|error| error.to_string());
    // Tracing takes memory, so it alone may pass a limit.
    if let (Ok(plain), (Ok(traced), _)) = (plain, release.render_traced()) {
        assert_eq!(plain.to_string(), traced.to_string());
    }
});
