//! The Rust types that a template function can return.

use crate::{Context, Int, List, Map, Result, Value};

/// A type that a template function can return. Owned text is copied into the arena as a `string`.
pub trait Return<'a> {
    /// The result as a value.
    fn into_value(self, cx: Context<'a>) -> Result<Value<'a>>;
}

macro_rules! returned_as_it_is {
    ($($type:ty),*) => {$(
        impl<'a> Return<'a> for $type {
            #[inline]
            fn into_value(self, _: Context<'a>) -> Result<Value<'a>> {
                Ok(self.into())
            }
        }
    )*};
}

returned_as_it_is!(Value<'a>, bool, i64, u64, f64, List<'a>, Map<'a>);

impl<'a, 'text: 'a> Return<'a> for &'text [u8] {
    #[inline]
    fn into_value(self, _: Context<'a>) -> Result<Value<'a>> {
        Ok(self.into())
    }
}

impl<'a, 'text: 'a> Return<'a> for &'text str {
    fn into_value(self, _: Context<'a>) -> Result<Value<'a>> {
        Ok(self.into())
    }
}

impl<'a> Return<'a> for Int {
    fn into_value(self, _: Context<'a>) -> Result<Value<'a>> {
        Ok(Value::int(self.0))
    }
}

impl<'a> Return<'a> for Vec<u8> {
    fn into_value(self, cx: Context<'a>) -> Result<Value<'a>> {
        cx.reserve(self.len())?;
        Ok(cx.copy(self).into())
    }
}

impl<'a> Return<'a> for String {
    fn into_value(self, cx: Context<'a>) -> Result<Value<'a>> {
        self.into_bytes().into_value(cx)
    }
}

impl<'a, T: Return<'a>> Return<'a> for Result<T> {
    #[inline]
    fn into_value(self, cx: Context<'a>) -> Result<Value<'a>> {
        self?.into_value(cx)
    }
}
