//! Document separators that Helm accepts and YAML does not, such as `---kind: Pod`.

const SEPARATOR: &[u8] = b"---";

/// The line breaks that were added to a text.
#[derive(Default)]
pub(crate) struct AddedBreaks(Vec<usize>);

/// Moves whatever follows a separator to a line of its own. Helm starts a document there.
pub(crate) fn isolate(text: &mut Vec<u8>) -> AddedBreaks {
    let (mut isolated, mut added) = (Vec::with_capacity(text.len()), Vec::new());
    for line in text.split_inclusive(|&byte| byte == b'\n') {
        let rest = line.strip_prefix(SEPARATOR).unwrap_or_default().trim_ascii_start();
        isolated.extend(&line[..line.len() - rest.len()]);
        if !rest.is_empty() {
            added.push(isolated.len());
            isolated.push(b'\n');
            isolated.extend(rest);
        }
    }
    *text = isolated;
    AddedBreaks(added)
}

impl AddedBreaks {
    /// Where the byte at `offset` was before the breaks were added.
    pub fn original(&self, offset: usize) -> usize {
        offset - self.0.partition_point(|&at| at < offset)
    }
}
