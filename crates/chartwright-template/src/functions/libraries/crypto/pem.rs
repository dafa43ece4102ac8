//! PEM: Base64 between `BEGIN` and `END` lines.

use base64::Engine;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};
use bstr::ByteSlice;

const BYTES_PER_LINE: usize = 48;

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true),
);

pub(super) fn encode(label: &str, der: &[u8]) -> String {
    let lines: String =
        (der.chunks(BYTES_PER_LINE)).map(|chunk| BASE64.encode(chunk) + "\n").collect();
    format!("-----BEGIN {label}-----\n{lines}-----END {label}-----\n")
}

/// The label and content of the first block. Text around it is ignored, as are its headers.
pub(super) fn decode(text: &[u8]) -> Option<(&[u8], Vec<u8>)> {
    let mut lines = text.lines().map(<[u8]>::trim_ascii_end);
    let label = lines.find_map(|line| line.strip_prefix(b"-----BEGIN ")?.strip_suffix(b"-----"))?;
    let end = [b"-----END ", label, b"-----"].concat();
    let mut digits = Vec::new();
    for line in lines.skip_while(|line| line.contains(&b':')) {
        if line == end {
            return Some((label, decode_base64(&digits)?));
        }
        digits.extend(line.iter().filter(|byte| !b" \t".contains(byte)));
    }
    None
}

/// Line breaks may stand anywhere.
pub(super) fn decode_base64(text: &[u8]) -> Option<Vec<u8>> {
    let mut digits = text.to_vec();
    digits.retain(|byte| !b"\r\n".contains(byte));
    BASE64.decode(digits).ok()
}
