//! The Rust types that stand for Go's parameter types.
//!
//! | Rust | Go |
//! |---|---|
//! | [`Value`] | `interface {}` |
//! | [`Str`] | `string` |
//! | [`Int`], `i64`, `f64`, `bool` | `int`, `int64`, `float64`, `bool` |
//! | [`Dict`] | `map[string]interface {}` |
//! | [`List`] | `[]interface {}` |
//! | [`Rest`] | `...interface {}` |
//! | `Vec<T>` | `...T` |
//! | [`Context`] | none: it takes no argument |

use crate::{Arguments, Context, Data, Element, Error, GoType, List, Map, Result, Value, types};

/// Go's `string`.
pub type Str<'a> = &'a [u8];

/// Go's `int`, which a chart can tell from an `int64`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Int(pub i64);

/// Go's `map[string]interface {}`. As a parameter it may be a nil map.
pub type Dict<'a> = Map<'a>;

/// All remaining arguments, of any type.
#[derive(Clone, Copy)]
pub struct Rest<'a, 'b>(&'b [Value<'a>]);

impl<'a, 'b> Rest<'a, 'b> {
    /// The number of arguments.
    pub fn len(self) -> usize {
        self.0.len()
    }

    /// Whether there are none.
    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    /// The argument at `index`.
    pub fn get(self, index: usize) -> Option<Value<'a>> {
        self.0.get(index).map(|value| value.boxed())
    }

    /// The arguments.
    pub fn iter(
        self,
    ) -> impl ExactSizeIterator<Item = Value<'a>> + DoubleEndedIterator + Clone + 'b {
        self.0.iter().map(|value| value.boxed())
    }
}

/// A type that a template function can have as a parameter.
pub trait Parameter<'a, 'b>: Sized {
    /// How many arguments the parameter needs.
    const ARGUMENTS: usize = 1;
    /// Whether it also takes all that remain.
    const VARIADIC: bool = false;

    /// Takes and checks the arguments, most simply through [`Arguments::take`].
    fn take(arguments: &mut Arguments<'a, 'b>) -> Result<Self>;
}

impl<'a> Parameter<'a, '_> for Context<'a> {
    const ARGUMENTS: usize = 0;

    fn take(arguments: &mut Arguments<'a, '_>) -> Result<Self> {
        Ok(arguments.cx)
    }
}

impl<'a> Parameter<'a, '_> for Value<'a> {
    #[inline]
    fn take(arguments: &mut Arguments<'a, '_>) -> Result<Self> {
        arguments.take("interface {}", |value, _| Some(value.boxed()))
    }
}

impl<'a> Parameter<'a, '_> for Str<'a> {
    #[inline]
    fn take(arguments: &mut Arguments<'a, '_>) -> Result<Self> {
        let text = arguments.take("string", |value, _| value.as_str())?;
        arguments.cx.spend_bytes(text.len())?;
        Ok(text)
    }
}

impl Parameter<'_, '_> for bool {
    fn take(arguments: &mut Arguments<'_, '_>) -> Result<Self> {
        arguments.take("bool", |value, _| match value.data {
            Data::Bool(truth) => Some(truth),
            _ => None,
        })
    }
}

impl Parameter<'_, '_> for Int {
    fn take(arguments: &mut Arguments<'_, '_>) -> Result<Self> {
        arguments.take_integer(&types::INT).map(Int)
    }
}

impl Parameter<'_, '_> for i64 {
    fn take(arguments: &mut Arguments<'_, '_>) -> Result<Self> {
        arguments.take_integer(&types::INT64)
    }
}

impl Parameter<'_, '_> for f64 {
    fn take(arguments: &mut Arguments<'_, '_>) -> Result<Self> {
        arguments.take("float64", |value, is_literal| match value.data {
            Data::Float(number) => Some(number),
            Data::Int(number, _) if is_literal => Some(number as f64),
            Data::Complex(real, 0.0) if is_literal => Some(real),
            _ => None,
        })
    }
}

impl<'a> Parameter<'a, '_> for Dict<'a> {
    fn take(arguments: &mut Arguments<'a, '_>) -> Result<Self> {
        let cx = arguments.cx;
        arguments.take("map[string]interface {}", |value, is_literal| match value.data {
            Data::Map(map) if map.go_type().element() == Element::Any => {
                Some(map.as_type(&types::MAP))
            }
            _ => is_untyped_nil(value, is_literal).then(|| Map::nil(cx)),
        })
    }
}

impl<'a> Parameter<'a, '_> for List<'a> {
    fn take(arguments: &mut Arguments<'a, '_>) -> Result<Self> {
        let cx = arguments.cx;
        arguments.take("[]interface {}", |value, is_literal| match value.data {
            Data::List(list) if list.go_type().element() == Element::Any => Some(list),
            _ => is_untyped_nil(value, is_literal).then(|| List::nil(cx, &types::LIST)),
        })
    }
}

impl<'a, 'b> Parameter<'a, 'b> for Rest<'a, 'b> {
    const ARGUMENTS: usize = 0;
    const VARIADIC: bool = true;

    fn take(arguments: &mut Arguments<'a, 'b>) -> Result<Self> {
        Ok(Self(&arguments.values[arguments.taken..]))
    }
}

impl<'a, 'b, T: Parameter<'a, 'b>> Parameter<'a, 'b> for Vec<T> {
    const ARGUMENTS: usize = 0;
    const VARIADIC: bool = true;

    fn take(arguments: &mut Arguments<'a, 'b>) -> Result<Self> {
        (arguments.taken..arguments.values.len()).map(|_| T::take(arguments)).collect()
    }
}

impl Arguments<'_, '_> {
    /// Takes an integer of exactly `go_type`, or a literal whole number.
    pub fn take_integer(&mut self, go_type: &'static GoType) -> Result<i64> {
        self.take(go_type.name(self.cx.helm()), |value, is_literal| match value.data {
            Data::Int(number, given) if is_literal || given == go_type => Some(number),
            Data::Float(number) | Data::Complex(number, 0.0) if is_literal => {
                Some(number as i64).filter(|&whole| whole as f64 == number && whole != i64::MAX)
            }
            _ => None,
        })
    }
}

/// Only a nil with no type of its own can become a nil map or list.
fn is_untyped_nil(value: Value<'_>, is_literal: bool) -> bool {
    matches!(value.data, Data::NoValue) || (is_literal && value.is_nil())
}

#[cold]
pub(super) fn mismatch(cx: Context<'_>, wanted: &str, value: Value<'_>) -> Error {
    let in_helms_words =
        |given: &str| format!("wrong type for value; expected {wanted}; got {given}");
    if value.is_nil() {
        return Error::new(format!("expected {wanted}, but the value is nil"))
            .in_helms_words(match value.data {
                Data::NoValue => format!("invalid value; expected {wanted}"),
                _ => in_helms_words("interface {}"),
            })
            .with_help("the value is null or not set: give it a `default`, or test it with `if`");
    }
    let given = value.type_name(cx.helm());
    let error = Error::new(format!("expected {wanted}, but the value is of type {given}"))
        .in_helms_words(in_helms_words(&given));
    match (wanted, value.data) {
        ("int", Data::Int(..) | Data::Float(_) | Data::Str(_)) => error.with_conversion("int"),
        ("string", Data::Int(..) | Data::Float(_) | Data::Bool(_)) => {
            error.with_conversion("toString")
        }
        ("string", Data::Map(_) | Data::List(_)) => error.with_conversion("toYaml"),
        _ => error,
    }
}
