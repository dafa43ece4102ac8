//! JSON as Go reads it, with Go's messages, which charts can see.

use std::borrow::Cow;

use crate::{
    Error, ErrorKind, Position, ReadOptions, Tree, TreeData, TreeMap, TreeOptions, search, stack,
    utf8,
};

impl Tree {
    pub(crate) fn from_json(text: impl AsRef<[u8]>, options: TreeOptions) -> Result<Self, Error> {
        let mut reader = JsonReader::new(text.as_ref(), options);
        let tree = reader.value()?;
        reader.end()?;
        reader.overflow.map_or(Ok(tree), Err)
    }
}

/// Reads JSON values one at a time, for when reading a whole text as one is too strict.
#[derive(Debug)]
pub struct JsonReader<'t> {
    text: &'t [u8],
    offset: usize,
    options: TreeOptions,
    depth: usize,
    max_depth: usize,
    overflow: Option<Error>,
}

impl<'t> JsonReader<'t> {
    /// A reader at the start of `text`.
    pub fn new(text: &'t [u8], options: TreeOptions) -> Self {
        let max_depth = ReadOptions::new().max_depth;
        Self { text, offset: 0, options, depth: 0, max_depth, overflow: None }
    }

    /// Sets how deep lists and maps may nest. The default is 1000.
    #[must_use]
    pub fn max_depth(mut self, levels: usize) -> Self {
        self.max_depth = ReadOptions::new().max_depth(levels).max_depth;
        self
    }

    /// How many bytes have been read.
    pub fn offset(&self) -> usize {
        self.offset
    }

    /// The first number that was too large for a float. Like Go, the reader took it for null.
    pub fn overflow(&self) -> Option<&Error> {
        self.overflow.as_ref()
    }

    /// Reads the next value and stops just after it.
    pub fn value(&mut self) -> Result<Tree, Error> {
        let first = self.next_visible();
        let origin = self.options.origin_at(self.offset);
        let data = match first {
            Some(b'{') => self.nested(Self::object)?,
            Some(b'[') => self.nested(Self::array)?,
            Some(b'"') => TreeData::String(self.string()?.into_bytes()),
            Some(b'-' | b'0'..=b'9') => self.number()?,
            Some(b't') => self.word("true", TreeData::Bool(true))?,
            Some(b'f') => self.word("false", TreeData::Bool(false))?,
            Some(b'n') => self.word("null", TreeData::Null)?,
            _ => return Err(self.expected("a JSON value", "looking for beginning of value")),
        };
        Ok(Tree { data, origin })
    }

    /// Checks that only white space is left.
    pub fn end(&mut self) -> Result<(), Error> {
        match self.next_visible() {
            None => Ok(()),
            Some(_) => Err(self.expected("the end of the text", "after top-level value")),
        }
    }

    fn nested(
        &mut self,
        read: fn(&mut Self) -> Result<TreeData, Error>,
    ) -> Result<TreeData, Error> {
        if self.depth >= self.max_depth {
            return Err(Error::too_deep(Position::of(self.text, self.offset), self.max_depth));
        }
        self.offset += 1;
        self.depth += 1;
        let data = stack::guarded_at(self.depth, || read(self));
        self.depth -= 1;
        data
    }

    fn object(&mut self) -> Result<TreeData, Error> {
        let mut map = TreeMap::default();
        let mut is_closed = self.eat_visible(b'}');
        while !is_closed {
            if self.next_visible() != Some(b'"') {
                return Err(self.expected(
                    "a key in double quotes",
                    "looking for beginning of object key string",
                ));
            }
            let (origin, key) = (self.options.origin_at(self.offset), self.string()?);
            if !self.eat_visible(b':') {
                return Err(self.expected("`:`", "after object key"));
            }
            map.insert(key, Tree { origin, ..self.value()? });
            is_closed = self.eat_visible(b'}');
            if !is_closed && !self.eat(b",") {
                return Err(self.expected("`,` or `}`", "after object key:value pair"));
            }
        }
        Ok(TreeData::Map(Box::new(map)))
    }

    fn array(&mut self) -> Result<TreeData, Error> {
        let mut items = Vec::new();
        let mut is_closed = self.eat_visible(b']');
        while !is_closed {
            items.push(self.value()?);
            is_closed = self.eat_visible(b']');
            if !is_closed && !self.eat(b",") {
                return Err(self.expected("`,` or `]`", "after array element"));
            }
        }
        Ok(TreeData::List(items))
    }

    fn word(&mut self, word: &str, meaning: TreeData) -> Result<TreeData, Error> {
        match word.bytes().find(|&letter| !self.eat(&[letter])).map(char::from) {
            None => Ok(meaning),
            Some(letter) => {
                let go_place = format!("in literal {word} (expecting '{letter}')");
                Err(self.cut_short(&format!("`{word}`"), &go_place))
            }
        }
    }

    fn number(&mut self) -> Result<TreeData, Error> {
        let start = self.offset;
        self.eat(b"-");
        if !self.eat(b"0") {
            self.digits("in numeric literal")?;
        }
        if self.eat(b".") {
            self.digits("after decimal point in numeric literal")?;
        }
        if self.eat(b"eE") {
            self.eat(b"+-");
            self.digits("in exponent of numeric literal")?;
        }
        let text = utf8::repaired(&self.text[start..self.offset]);
        if let Some(whole) = self.options.keep_integers.then(|| text.parse().ok()).flatten() {
            return Ok(TreeData::Int(whole));
        }
        let number = text.parse().ok().filter(|number: &f64| number.is_finite());
        if number.is_none() && self.overflow.is_none() {
            let go_message =
                format!("json: cannot unmarshal number {text} into Go value of type float64");
            let position = Position::of(self.text, start);
            self.overflow = Some(Error::new(
                ErrorKind::Value,
                position,
                "this number is too large",
                go_message,
            ));
        }
        Ok(number.map_or(TreeData::Null, TreeData::Float))
    }

    fn digits(&mut self, go_place: &str) -> Result<(), Error> {
        let count = self.rest().iter().take_while(|byte| byte.is_ascii_digit()).count();
        self.offset += count;
        if count == 0 { Err(self.cut_short("a digit", go_place)) } else { Ok(()) }
    }

    fn string(&mut self) -> Result<String, Error> {
        self.offset += 1;
        let mut text = self.unescaped_run().into_owned();
        while !self.eat(b"\"") {
            if !self.eat(b"\\") {
                return Err(self.expected("the closing `\"`", "in string literal"));
            }
            text.push(self.escape()?);
            text.push_str(&self.unescaped_run());
        }
        Ok(text)
    }

    /// Reads up to a quote, a backslash or a control character.
    fn unescaped_run(&mut self) -> Cow<'t, str> {
        let start = self.offset;
        loop {
            self.offset = search::next_stop(self.text, self.offset, [b'"', b'\\']);
            if self.rest().first().is_none_or(u8::is_ascii) {
                return utf8::repaired(&self.text[start..self.offset]);
            }
            self.offset += 1;
        }
    }

    fn escape(&mut self) -> Result<char, Error> {
        let character = match self.rest().first() {
            Some(&same @ (b'"' | b'\\' | b'/')) => char::from(same),
            Some(b'b') => '\x08',
            Some(b'f') => '\x0C',
            Some(b'n') => '\n',
            Some(b'r') => '\r',
            Some(b't') => '\t',
            Some(b'u') => return self.unicode_escape(),
            _ => return Err(self.cut_short("an escape sequence", "in string escape code")),
        };
        self.offset += 1;
        Ok(character)
    }

    /// Half a surrogate pair becomes U+FFFD.
    fn unicode_escape(&mut self) -> Result<char, Error> {
        let first = self.code_unit()?;
        if (0xD800..0xDC00).contains(&first) && self.rest().starts_with(b"\\u") {
            let after_first = self.offset;
            self.offset += 1;
            if let Some(Ok(character)) = char::decode_utf16([first, self.code_unit()?]).next() {
                return Ok(character);
            }
            self.offset = after_first;
        }
        Ok(char::from_u32(first.into()).unwrap_or(char::REPLACEMENT_CHARACTER))
    }

    /// Reads `u` and four hexadecimal digits.
    fn code_unit(&mut self) -> Result<u16, Error> {
        self.offset += 1;
        (0..4).try_fold(0, |unit, _| {
            let digit = self.rest().first().and_then(|&byte| char::from(byte).to_digit(16));
            let digit = digit.ok_or_else(|| {
                self.cut_short("a hexadecimal digit", "in \\u hexadecimal character escape")
            })?;
            self.offset += 1;
            Ok(unit << 4 | digit as u16)
        })
    }

    fn rest(&self) -> &'t [u8] {
        &self.text[self.offset..]
    }

    #[inline]
    fn eat(&mut self, any_of: &[u8]) -> bool {
        let found = self.rest().first().is_some_and(|byte| any_of.contains(byte));
        self.offset += usize::from(found);
        found
    }

    fn eat_visible(&mut self, byte: u8) -> bool {
        self.next_visible();
        self.eat(&[byte])
    }

    fn next_visible(&mut self) -> Option<u8> {
        loop {
            match self.text.get(self.offset) {
                Some(b' ' | b'\t' | b'\r' | b'\n') => {
                    self.offset = search::end_of_spaces(self.text, self.offset + 1);
                }
                visible => return visible.copied(),
            }
        }
    }

    fn expected(&self, wanted: &str, go_place: &str) -> Error {
        self.error(wanted, self.rest().first().copied(), go_place)
    }

    /// Like [`Self::expected`] inside a token, where Go takes the end of the text for a space.
    fn cut_short(&self, wanted: &str, go_place: &str) -> Error {
        self.error(wanted, self.rest().first().copied().or(Some(b' ')), go_place)
    }

    fn error(&self, wanted: &str, found: Option<u8>, go_place: &str) -> Error {
        let go_message = match found.map(char::from) {
            None => "unexpected end of JSON input".to_owned(),
            Some(found) => {
                format!("invalid character {} {go_place}", crate::go_syntax::quoted_char(found))
            }
        };
        let position = Position::of(self.text, self.offset);
        Error::new(ErrorKind::Syntax, position, format!("expected {wanted}"), go_message)
    }
}
