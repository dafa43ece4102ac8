//! Any tar file loads or is refused, and no file of a loaded chart lies outside it.
#![no_main]

use std::io::Write;

use chartwright::Loader;
use chartwright_fuzz::small_limits;
use flate2::{Compression, write::GzEncoder};

const BLOCK: usize = 512;

/// Mends each header's checksum, which would otherwise stop nearly every mutation.
fn with_checksums(tar: &[u8]) -> Vec<u8> {
    let mut tar = tar.to_vec();
    for header in tar.chunks_exact_mut(BLOCK).filter(|block| &block[257..262] == b"ustar") {
        header[148..156].fill(b' ');
        let sum: u32 = header.iter().copied().map(u32::from).sum();
        header[148..156].copy_from_slice(format!("{sum:07o}\0").as_bytes());
    }
    tar
}

libfuzzer_sys::fuzz_target!(|tar: &[u8]| {
    let mut archive = GzEncoder::new(Vec::new(), Compression::none());
    archive.write_all(&with_checksums(tar)).unwrap();
    let loader = Loader::new().limits(small_limits());
    if let Ok(chart) = loader.load_archive(archive.finish().unwrap()) {
        for file in chart.files() {
            assert!(file.name().split('/').all(|part| !matches!(part, "" | "..")), "{file:?}");
        }
        _ = chart.release("r").limits(small_limits()).render().map_err(|error| error.to_string());
    }
});
