//! From a path's text to its steps.

use chartwright_template::regex::Regex;
use chartwright_yaml::Scalar;

use super::filter::{Filter, Operator, Term};
use super::{Step, Subscript};

type Parsed<T> = Result<T, String>;

const MAX_NESTING: usize = 32;

/// What ends a name that has no quotes.
const NAME_ENDS: &[char] = &['.', '[', ')', ' ', '&', '|', '=', '!', '<', '>', '~'];

/// Longer spellings first.
const OPERATORS: [(&str, Operator); 6] = [
    ("==", Operator::Equal),
    ("!=", Operator::NotEqual),
    ("<=", Operator::LessOrEqual),
    (">=", Operator::GreaterOrEqual),
    ("<", Operator::Less),
    (">", Operator::Greater),
];

pub(super) fn steps(text: &str) -> Parsed<Vec<Step>> {
    let mut parser = Parser { rest: text.trim(), nesting: 0 };
    let mut steps = Vec::new();
    if !parser.rest.is_empty() && !parser.eat("$") && !parser.rest.starts_with(['.', '[']) {
        steps.push(parser.child()?);
    }
    steps.extend(parser.steps()?);
    if parser.eat("~") {
        steps.push(Step::Key);
    }
    if !parser.rest.is_empty() {
        return Err(parser.expected("`.` or `[`"));
    }
    Ok(steps)
}

struct Parser<'t> {
    rest: &'t str,
    nesting: usize,
}

impl<'t> Parser<'t> {
    fn eat(&mut self, token: &str) -> bool {
        let rest = self.rest.strip_prefix(token);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    /// Like `eat`, where spaces may come first.
    fn token(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.eat(token)
    }

    fn expect(&mut self, token: &str) -> Parsed<()> {
        if !self.token(token) {
            return Err(self.expected(&format!("`{token}`")));
        }
        Ok(())
    }

    fn expected(&self, what: &str) -> String {
        match self.rest {
            "" => format!("expected {what} at its end"),
            rest => format!("expected {what} at `{rest}`"),
        }
    }

    fn take_until(&mut self, is_end: impl Fn(char) -> bool) -> &'t str {
        let end = self.rest.find(is_end).unwrap_or(self.rest.len());
        let (taken, rest) = self.rest.split_at(end);
        self.rest = rest;
        taken
    }

    fn separated<T>(&mut self, by: &str, item: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.token(by) {
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn steps(&mut self) -> Parsed<Vec<Step>> {
        let mut steps = Vec::new();
        loop {
            if self.eat("..") {
                match self.child()? {
                    Step::Filter(filter) => steps.push(Step::DescendFilter(filter)),
                    step => steps.extend([Step::Descend, step]),
                }
            } else if self.eat(".") || self.rest.starts_with('[') {
                steps.push(self.child()?);
            } else {
                return Ok(steps);
            }
        }
    }

    fn child(&mut self) -> Parsed<Step> {
        if self.eat("[") {
            let step = self.bracketed()?;
            self.expect("]")?;
            return Ok(step);
        }
        match self.take_until(|c| NAME_ENDS.contains(&c)) {
            "" => Err(self.expected("a name")),
            "*" => Ok(Step::All),
            name => Ok(Step::Children(vec![name.to_owned()])),
        }
    }

    fn bracketed(&mut self) -> Parsed<Step> {
        if self.token("*") {
            Ok(Step::All)
        } else if self.eat("?(") {
            self.until_parenthesis().map(Step::Filter)
        } else if self.rest.starts_with(['"', '\'']) {
            self.separated(",", Self::quoted).map(Step::Children)
        } else {
            self.separated(",", Self::subscript).map(Step::Items)
        }
    }

    fn quoted(&mut self) -> Parsed<String> {
        let Some(quote) = ["\"", "'"].into_iter().find(|quote| self.token(quote)) else {
            return Err(self.expected("a name in quotes"));
        };
        let mut text = String::new();
        loop {
            text.push_str(self.take_until(|c| c == '\\' || quote.starts_with(c)));
            if !self.eat("\\") {
                return self.expect(quote).map(|()| text);
            }
            let mut escaped = self.rest.chars();
            text.extend(escaped.next());
            self.rest = escaped.as_str();
        }
    }

    fn subscript(&mut self) -> Parsed<Subscript> {
        let from = self.integer()?;
        if !self.token(":") {
            let missing = || self.expected("an index or a name in quotes");
            return from.map(Subscript::Index).ok_or_else(missing);
        }
        let to = self.integer()?;
        let step = if self.token(":") { self.integer()? } else { None };
        match step.unwrap_or(1) {
            0 => Err("the step of a slice cannot be 0".to_owned()),
            step => Ok(Subscript::Slice { from, to, step }),
        }
    }

    fn integer(&mut self) -> Parsed<Option<i64>> {
        self.rest = self.rest.trim_start();
        let digits = self.take_until(|c| !c.is_ascii_digit() && c != '-');
        let parse = || digits.parse().map_err(|_| format!("`{digits}` is no index"));
        (!digits.is_empty()).then(parse).transpose()
    }

    fn nested<T>(&mut self, parse: fn(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.nesting == MAX_NESTING {
            return Err(format!("it nests more than {MAX_NESTING} deep"));
        }
        self.nesting += 1;
        let parsed = parse(self);
        self.nesting -= 1;
        parsed
    }

    fn until_parenthesis(&mut self) -> Parsed<Filter> {
        let alternatives = self.nested(|parser| parser.separated("||", Self::conjunction))?;
        self.expect(")")?;
        Ok(Filter::Any(alternatives))
    }

    fn conjunction(&mut self) -> Parsed<Filter> {
        self.separated("&&", Self::condition).map(Filter::All)
    }

    fn condition(&mut self) -> Parsed<Filter> {
        if self.token("!") {
            return Ok(Filter::Not(Box::new(self.nested(Self::condition)?)));
        }
        if self.token("(") {
            return self.until_parenthesis();
        }
        let left = self.term()?;
        if self.token("=~") {
            return Ok(Filter::Matches(left, self.regex()?));
        }
        match OPERATORS.iter().find(|(token, _)| self.token(token)) {
            Some(&(_, operator)) => Ok(Filter::Compare(left, operator, self.term()?)),
            None => Ok(Filter::Holds(left)),
        }
    }

    fn term(&mut self) -> Parsed<Term> {
        if self.token("@") {
            return self.steps().map(Term::Current);
        }
        if self.token("$") {
            return self.steps().map(Term::Root);
        }
        if self.rest.starts_with(['"', '\'']) {
            return self.quoted().map(Term::Text);
        }
        let unknown = self.expected("a path from `@` or `$`, a number, or text in quotes");
        let literal = match self.take_until(|c| c != '.' && NAME_ENDS.contains(&c)) {
            "true" => Scalar::Bool(true),
            "false" => Scalar::Bool(false),
            "null" => Scalar::Null,
            number => Scalar::Float(number.parse().map_err(|_| unknown)?),
        };
        Ok(Term::Literal(literal))
    }

    fn regex(&mut self) -> Parsed<Regex> {
        self.expect("/")?;
        let mut text = self.take_until(|c| c == '/').to_owned();
        while text.chars().rev().take_while(|&c| c == '\\').count() % 2 == 1 && self.eat("/") {
            text.push('/');
            text.push_str(self.take_until(|c| c == '/'));
        }
        self.expect("/")?;
        Regex::new(&text).map_err(|error| error.to_string())
    }
}
