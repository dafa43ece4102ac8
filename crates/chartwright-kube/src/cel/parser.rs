//! CEL's grammar.

use super::CelValue;
use super::error::{EvalError, EvalResult};
use super::lexer::{Token, tokens};

/// Bounds the recursion of everything that walks an expression.
const TALLEST_TREE: usize = 100;

/// From the loosest to the tightest.
const BINARY_OPERATORS: [&[&str]; 5] =
    [&["||"], &["&&"], &["==", "!=", "<", "<=", ">", ">=", "in"], &["+", "-"], &["*", "/", "%"]];

pub(super) enum Expr<'s> {
    Literal(CelValue),
    Name(&'s str),
    Select(Box<Expr<'s>>, &'s str),
    /// A function, a method after its receiver, or an operator by its symbol. A list is `[]`,
    /// a map `{}` with keys and values in turn, an index `[`, and a condition `?`. An item or an
    /// entry that is left out if it is empty makes a list `[?]` or a map `{?}` of optionals.
    Call(&'s str, Vec<Expr<'s>>),
}

pub(super) enum ParseError {
    Malformed(String),
    /// It may be valid.
    Unsupported,
}

/// An expression that is read once, and evaluated any number of times.
pub(crate) struct Program<'s>(Parsed<'s>);

impl<'s> Program<'s> {
    pub fn new(source: &'s str) -> Program<'s> {
        Program(parse(source))
    }

    pub(super) fn expression(&self) -> EvalResult<&Expr<'s>> {
        self.0.as_ref().map_err(|error| {
            EvalError::Unknown(match error {
                ParseError::Malformed(reason) => format!("it is not valid CEL: {reason}"),
                ParseError::Unsupported => {
                    "it is nested too deeply, or builds a message".to_owned()
                }
            })
        })
    }
}

type Parsed<'s> = Result<Expr<'s>, ParseError>;

struct Parser<'s> {
    tokens: std::iter::Peekable<std::vec::IntoIter<Token<'s>>>,
}

pub(super) fn parse(source: &str) -> Parsed<'_> {
    let mut parser =
        Parser { tokens: tokens(source).map_err(ParseError::Malformed)?.into_iter().peekable() };
    let expression = parser.expression(0)?;
    if parser.tokens.peek().is_some() {
        Err(parser.expected("an operator"))
    } else {
        Ok(expression)
    }
}

fn deeper(depth: usize) -> Result<usize, ParseError> {
    if depth < TALLEST_TREE { Ok(depth + 1) } else { Err(ParseError::Unsupported) }
}

impl<'s> Parser<'s> {
    fn take(&mut self, symbols: &[&str]) -> Option<&'static str> {
        match self
            .tokens
            .next_if(|token| matches!(token, Token::Symbol(symbol) if symbols.contains(symbol)))?
        {
            Token::Symbol(symbol) => Some(symbol),
            _ => None,
        }
    }

    fn demand(&mut self, symbol: &str) -> Result<(), ParseError> {
        self.take(&[symbol]).map(drop).ok_or_else(|| self.expected(&format!("`{symbol}`")))
    }

    fn expected(&mut self, what: &str) -> ParseError {
        ParseError::Malformed(match self.tokens.peek() {
            Some(Token::Name(word) | Token::Symbol(word)) => {
                format!("expected {what} before `{word}`")
            }
            Some(Token::Literal(_)) => format!("expected {what} before a literal"),
            None => format!("expected {what} at the end"),
        })
    }

    fn expression(&mut self, depth: usize) -> Parsed<'s> {
        let depth = deeper(depth)?;
        let condition = self.binary(0, depth)?;
        if self.take(&["?"]).is_none() {
            return Ok(condition);
        }
        let chosen = self.binary(0, depth)?;
        self.demand(":")?;
        Ok(Expr::Call("?", vec![condition, chosen, self.expression(depth)?]))
    }

    /// Operators of this level of precedence, or of a tighter one.
    fn binary(&mut self, loosest: usize, mut depth: usize) -> Parsed<'s> {
        let mut left = self.unary(depth)?;
        let levels = loosest..BINARY_OPERATORS.len();
        while let Some((level, operator)) =
            levels.clone().find_map(|it| Some((it, self.take(BINARY_OPERATORS[it])?)))
        {
            match &mut left {
                // A chain of these is one call, so that it may be of any length.
                Expr::Call(known @ ("||" | "&&"), sides) if *known == operator => {
                    sides.push(self.binary(level + 1, depth + 1)?);
                }
                _ => {
                    depth = deeper(depth)?;
                    left = Expr::Call(operator, vec![left, self.binary(level + 1, depth)?]);
                }
            }
        }
        Ok(left)
    }

    fn unary(&mut self, mut depth: usize) -> Parsed<'s> {
        if let Some(operator) = self.take(&["!", "-"]) {
            return Ok(Expr::Call(operator, vec![self.unary(deeper(depth)?)?]));
        }
        let mut owner = self.primary(depth)?;
        while let Some(step) = self.take(&[".", ".?", "[", "[?", "{"]) {
            depth = deeper(depth)?;
            owner = match step {
                "." | ".?" => self.member(owner, step, depth)?,
                "{" => return Err(ParseError::Unsupported),
                _ => {
                    let index = self.expression(depth)?;
                    self.demand("]")?;
                    Expr::Call(step, vec![owner, index])
                }
            };
        }
        Ok(owner)
    }

    fn member(&mut self, owner: Expr<'s>, step: &'s str, depth: usize) -> Parsed<'s> {
        let Some(Token::Name(name)) = self.tokens.next_if(|token| matches!(token, Token::Name(_)))
        else {
            return Err(self.expected("a name"));
        };
        Ok(if step == ".?" {
            Expr::Call(step, vec![Expr::Select(Box::new(owner), name)])
        } else if self.take(&["("]).is_some() {
            Expr::Call(name, self.arguments(vec![owner], depth)?)
        } else {
            Expr::Select(Box::new(owner), name)
        })
    }

    fn primary(&mut self, depth: usize) -> Parsed<'s> {
        // A leading dot only says that a name is not qualified.
        self.take(&["."]);
        match self.take(&["(", "[", "{", "[?"]) {
            Some("(") => {
                let inner = self.expression(depth)?;
                self.demand(")")?;
                Ok(inner)
            }
            Some(open) => self.collection(open, depth),
            None => match self.tokens.next_if(|token| !matches!(token, Token::Symbol(_))) {
                Some(Token::Literal(value)) => Ok(Expr::Literal(value)),
                Some(Token::Name(name)) if self.take(&["("]).is_some() => {
                    Ok(Expr::Call(name, self.arguments(Vec::new(), depth)?))
                }
                Some(Token::Name(name)) => Ok(Expr::Name(name)),
                _ => Err(self.expected("a value")),
            },
        }
    }

    /// Up to the closing bracket.
    fn arguments(
        &mut self,
        mut parts: Vec<Expr<'s>>,
        depth: usize,
    ) -> Result<Vec<Expr<'s>>, ParseError> {
        while self.take(&[")"]).is_none() {
            parts.push(self.expression(depth)?);
            if self.take(&[","]).is_none() {
                self.demand(")")?;
                break;
            }
        }
        Ok(parts)
    }

    fn collection(&mut self, open: &str, depth: usize) -> Parsed<'s> {
        let close = if open == "{" { "}" } else { "]" };
        // Each with whether it is a value that is not marked as optional.
        let mut parts = Vec::new();
        let mut has_optionals = false;
        while self.take(&[close]).is_none() {
            let is_optional = open == "[?" && parts.is_empty() || self.take(&["?"]).is_some();
            has_optionals |= is_optional;
            if open == "{" {
                parts.push((self.expression(depth)?, false));
                self.demand(":")?;
            }
            parts.push((self.expression(depth)?, !is_optional));
            if self.take(&[","]).is_none() {
                self.demand(close)?;
                break;
            }
        }
        let parts = parts.into_iter().map(|(part, is_plain)| match is_plain && has_optionals {
            true => Expr::Call("optional.of", vec![part]),
            false => part,
        });
        let function = match (open, has_optionals) {
            ("{", false) => "{}",
            ("{", true) => "{?}",
            (_, false) => "[]",
            (_, true) => "[?]",
        };
        Ok(Expr::Call(function, parts.collect()))
    }
}
