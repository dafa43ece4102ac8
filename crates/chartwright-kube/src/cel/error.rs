//! Why an expression has no value.

use super::value::{CelValue, Source, Sourced};

#[derive(Clone, Debug)]
pub(crate) enum EvalError {
    /// The server stops with an error too. The message holds no secret.
    Error(String, Source),
    /// The same, because a function does not take values of these types.
    Mismatch(String, Source),
    /// What the server gets is not known. The reason follows "because".
    Unknown(String),
}

pub(crate) type EvalResult<T = Sourced> = Result<T, EvalError>;

impl EvalError {
    pub(super) fn new(message: impl Into<String>) -> EvalError {
        EvalError::Error(message.into(), Source::default())
    }

    pub(super) fn mismatch<'v>(
        function: &str,
        operands: impl IntoIterator<Item = &'v CelValue>,
    ) -> EvalError {
        let mut types = Vec::new();
        for operand in operands {
            if let CelValue::Opaque(what) = operand {
                return EvalError::reads(what);
            }
            types.push(operand.type_name());
        }
        let message = format!("`{function}` does not apply to ({})", types.join(", "));
        EvalError::Mismatch(message, Source::default())
    }

    pub(super) fn reads(what: &str) -> EvalError {
        EvalError::Unknown(format!("it reads {what}"))
    }

    pub(super) fn too_costly() -> EvalError {
        EvalError::Unknown("it is over the cost limit, as it may be on the server".to_owned())
    }

    /// Names the field at fault, unless one is named.
    pub(super) fn at(mut self, place: &Source) -> EvalError {
        if let EvalError::Error(_, source) | EvalError::Mismatch(_, source) = &mut self {
            *source = std::mem::take(source).or(place);
        }
        self
    }
}
