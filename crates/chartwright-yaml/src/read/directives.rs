//! What comes before a document's content: `%YAML`, `%TAG` and `---`.

use super::cursor::{Token, is_blank};
use super::properties::is_name_byte;
use super::{Reader, Result, faults};

pub(super) enum Directive<'s> {
    Version(u8, u8),
    Tag { handle: &'s str, prefix: String },
}

impl<'s> Reader<'s> {
    pub(super) fn document_header(&mut self) -> Result<()> {
        let mut has_version = false;
        while self.next_token() == Token::Directive {
            let start = self.at;
            let fault = match self.directive()? {
                Directive::Version(..) if has_version => Some(&faults::SECOND_VERSION),
                Directive::Version(major, minor) => {
                    has_version = true;
                    ((major, minor) != (1, 1)).then_some(&faults::OTHER_VERSION)
                }
                Directive::Tag { handle, prefix } => {
                    self.tag_prefixes.insert(handle, prefix).map(|_| &faults::SECOND_HANDLE)
                }
            };
            if let Some(fault) = fault {
                self.rewind(start);
                return Err(self.fault(fault, None));
            }
        }
        if self.next_token() != Token::DocumentStart {
            return Err(self.unexpected(&faults::NO_DOCUMENT_START, None));
        }
        self.skip_marker();
        Ok(())
    }

    pub(super) fn directive(&mut self) -> Result<Directive<'s>> {
        self.skip_indicator(false);
        let name = self.take_while(is_name_byte);
        self.require(!name.is_empty(), &faults::NO_DIRECTIVE_NAME)?;
        self.require(self.ends_word(self.at.offset), &faults::BAD_DIRECTIVE_NAME)?;
        self.require(matches!(name, "YAML" | "TAG"), &faults::UNKNOWN_DIRECTIVE)?;
        self.skip_blanks();
        let directive = if name == "YAML" { self.version()? } else { self.tag_prefix()? };
        let is_alone = self.finish_line();
        self.require(is_alone, &faults::TEXT_AFTER_DIRECTIVE)?;
        Ok(directive)
    }

    fn version(&mut self) -> Result<Directive<'s>> {
        let major = self.version_number()?;
        let has_point = self.eat(b'.');
        self.require(has_point, &faults::NO_VERSION_POINT)?;
        Ok(Directive::Version(major, self.version_number()?))
    }

    fn version_number(&mut self) -> Result<u8> {
        let digits = self.take_while(|byte| byte.is_ascii_digit());
        self.require(digits.len() <= 2, &faults::LONG_VERSION)?;
        digits.parse().map_err(|_| self.fault(&faults::NO_VERSION, None))
    }

    fn tag_prefix(&mut self) -> Result<Directive<'s>> {
        let start = self.at.offset;
        let is_handle =
            self.eat(b'!') && (self.take_while(is_name_byte).is_empty() | self.eat(b'!'));
        self.require(is_handle, &faults::BAD_HANDLE)?;
        let handle = &self.text[start..self.at.offset];
        self.require(is_blank(self.peek()), &faults::TEXT_AFTER_HANDLE)?;
        self.skip_blanks();
        let prefix = self.uri()?;
        self.require(!prefix.is_empty(), &faults::EMPTY_TAG)?;
        self.require(self.ends_word(self.at.offset), &faults::TEXT_AFTER_TAG)?;
        Ok(Directive::Tag { handle, prefix })
    }
}
