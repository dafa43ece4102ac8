//! Gives each call of a random function a stream of its own, derived from a secret key.
//!
//! A call is known by what its result is for, and not by its position, so that an edit elsewhere
//! leaves it alone. Passwords in clusters depend on every byte that is hashed here: none may change.

use bstr::ByteSlice;
use foldhash::HashMap;
use sha2::{Digest, Sha256};

use crate::{Context, Data, Result, Value};

/// Hashing one part of what identifies a call.
const STEPS_PER_PART: usize = 4;

pub(super) struct CallSites<'a> {
    key: [u8; 32],
    /// The release's namespace and name.
    release: [&'a str; 2],
    /// The running file, and then each running definition.
    frames: Vec<Frame<'a>>,
    /// The key of the current entry, or else the current item, of each running `range`.
    items: Vec<Value<'a>>,
    /// How many calls there were with each identity.
    counts: HashMap<[u8; 32], u64>,
}

struct Frame<'a> {
    name: &'a [u8],
    /// The text of its caller, up to the call.
    before_call: &'a [u8],
    /// Where its output starts.
    start: usize,
    printed: Printed,
}

/// The last key and the last `name` that a frame has printed in its current document.
#[derive(Default)]
struct Printed {
    key: Vec<u8>,
    name: Vec<u8>,
    /// How much of the frame's output need not be read again.
    read: usize,
}

/// A hash of parts that cannot run into each other.
struct Identity<'a>(Sha256, Context<'a>);

impl<'a> CallSites<'a> {
    pub fn new(key: [u8; 32], release: [&'a str; 2]) -> Self {
        Self { key, release, frames: Vec::new(), items: Vec::new(), counts: HashMap::default() }
    }

    #[inline(never)]
    pub fn enter(&mut self, name: &'a [u8], before_call: &'a [u8], start: usize) {
        self.frames.push(Frame { name, before_call, start, printed: Printed::default() });
    }

    #[inline(never)]
    pub fn leave(&mut self) {
        self.frames.pop();
    }

    #[inline(never)]
    pub fn enter_item(&mut self, key: Value<'a>, item: Value<'a>) {
        self.items.push(if key.as_str().is_some() { key } else { item });
    }

    pub fn leave_item(&mut self) {
        self.items.pop();
    }

    /// The key of the stream for a call of `function`.
    pub fn stream(
        &mut self,
        cx: Context<'a>,
        function: &str,
        arguments: &[Value<'a>],
        before_call: &'a [u8],
        output: &[u8],
    ) -> Result<[u8; 32]> {
        let mut identity = Identity(Sha256::new(), cx);
        self.release.iter().chain([&function]).try_for_each(|it| identity.add(b'n', it))?;
        arguments.iter().try_for_each(|&it| identity.add_value(b'a', it))?;
        self.items.iter().try_for_each(|&it| identity.add_item(it))?;
        let (mut before_call, mut end) = (before_call, output.len());
        for frame in self.frames.iter_mut().rev() {
            identity.add(b'd', frame.name)?;
            let action = action_so_far(cx, before_call)?;
            string_before_call(&action).into_iter().try_for_each(|it| identity.add(b's', it))?;
            match assigned_variable(&action) {
                Some(variable) => identity.add(b'v', variable)?,
                None => {
                    frame.printed.read(cx, &output[frame.start..end])?;
                    identity.add(b'k', &frame.printed.key)?;
                    identity.add(b'o', &frame.printed.name)?;
                }
            }
            (before_call, end) = (frame.before_call, frame.start);
        }
        let identity: [u8; 32] = identity.0.finalize().into();
        cx.count_memory(2 * size_of_val(&identity));
        let count = self.counts.entry(identity).and_modify(|it| *it += 1).or_insert(0);
        Ok(Sha256::digest([&self.key[..], &identity, &count.to_le_bytes()].concat()).into())
    }
}

/// The action that ends `text`, without its braces and its white space.
fn action_so_far(cx: Context<'_>, text: &[u8]) -> Result<Vec<u8>> {
    let action = &text[text.rfind("{{").map_or(0, |at| at + 2)..];
    cx.spend_characters(action.len())?;
    let action = action.strip_prefix(b"-").unwrap_or(action);
    Ok(action.iter().copied().filter(|it| !it.is_ascii_whitespace()).collect())
}

/// Such as `token` in `dict "token" (`.
fn string_before_call(action: &[u8]) -> Option<&[u8]> {
    Some(action.strip_suffix(b"\"(")?.rsplit_once_str("\"")?.1)
}

/// `$_` says nothing, so for it this is all of the action, as in `$_ := set .Values.db "token" (`.
fn assigned_variable(action: &[u8]) -> Option<&[u8]> {
    let name = action.strip_prefix(b"$")?;
    let is_in_name = |it: &&u8| it.is_ascii_alphanumeric() || **it == b'_' || !it.is_ascii();
    match name.split_at(name.iter().take_while(is_in_name).count()) {
        (b"_", _) => Some(action),
        (name, [b'=', ..] | [b':', b'=', ..]) => Some(name),
        _ => None,
    }
}

impl Printed {
    fn read(&mut self, cx: Context<'_>, output: &[u8]) -> Result<()> {
        let unread = &output[self.read..];
        cx.spend_characters(unread.len())?;
        for line in unread.lines_with_terminator() {
            self.read += if line.ends_with(b"\n") { line.len() } else { 0 };
            if line.starts_with(b"---") {
                (self.key, self.name) = Default::default();
            }
            let words = line.split(|it| it.is_ascii_whitespace() || b"{}[],".contains(it));
            let words = words.filter(|it| !it.is_empty()).take_while(|it| !it.starts_with(b"#"));
            let mut follows_name = false;
            for word in words {
                let key = match unquoted(word) {
                    [key @ .., b':' | b'='] => Some(unquoted(key)),
                    _ => None,
                };
                match key {
                    Some(key) => key.clone_into(&mut self.key),
                    None if follows_name => unquoted(word).clone_into(&mut self.name),
                    None => {}
                }
                follows_name = key == Some(b"name");
            }
        }
        Ok(())
    }
}

fn unquoted(word: &[u8]) -> &[u8] {
    word.trim_with(|it| it == '"' || it == '\'')
}

impl<'a> Identity<'a> {
    fn add(&mut self, role: u8, part: impl AsRef<[u8]>) -> Result<()> {
        let part = part.as_ref();
        self.1.spend(STEPS_PER_PART + part.len() / 16)?;
        self.0.update([role]);
        self.0.update((part.len() as u64).to_le_bytes());
        self.0.update(part);
        Ok(())
    }

    /// A map goes by what names it, so that its other entries may change.
    fn add_item(&mut self, item: Value<'a>) -> Result<()> {
        let Some(map) = item.as_map() else { return self.add_value(b'i', item) };
        self.1.spend(map.len())?;
        let mut entries = map.sorted_entries();
        let is_name: [fn(&[u8]) -> bool; 2] =
            [|key| key == b"name", |key| key.ends_with(b"name") || key.ends_with(b"Name")];
        if let Some(is_name) = is_name.iter().find(|it| entries.iter().any(|entry| it(entry.0))) {
            entries.retain(|entry| is_name(entry.0));
        }
        entries.into_iter().try_for_each(|(_, value)| self.add_scalar(b'i', value))
    }

    /// Text, numbers and lists of them count. A certificate does not, since it holds the time.
    fn add_value(&mut self, role: u8, value: Value<'a>) -> Result<()> {
        match value.as_list() {
            Some(list) => list.iter().try_for_each(|it| self.add_scalar(role, it)),
            None => self.add_scalar(role, value),
        }
    }

    fn add_scalar(&mut self, role: u8, value: Value<'a>) -> Result<()> {
        match value.data {
            Data::Str(text) => self.add(role, text),
            Data::Int(number, _) => self.add(role, number.to_string()),
            Data::Float(number) => self.add(role, number.to_string()),
            _ => self.1.spend(1),
        }
    }
}
