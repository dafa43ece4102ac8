//! Runs templates. `walk_*` functions write output, and `eval_*` functions return a value.

mod call;
mod call_key;
mod call_sites;
mod eval;
mod fields;
mod namespace;
mod reuse;
mod walk;

use call_sites::CallSites;
use foldhash::HashMap;
use memchr::memmem;
use namespace::{Definition, Namespace};
use reuse::KeptCalls;

use crate::context::with_stack;
use crate::syntax::Span;
use crate::trace::{Site, Tracer};
use crate::{Context, Error, Limit, Randomness, Result, Template, Value};

/// What a nil prints as. Helm cuts it from the output of each file and each `tpl` call.
const NO_VALUE: &[u8] = b"<no value>";

/// Room for an ordinary file's output, and for its variables or its arguments.
const USUAL_OUTPUT: usize = 8 << 10;
const USUAL_STACK: usize = 32;

/// One render's templates, and the state of running them.
pub struct Engine<'a, 't, T> {
    cx: Context<'a>,
    tracer: &'t mut T,
    namespace: Namespace<'a>,
    tpl_parses: HashMap<&'a [u8], &'a Template>,
    kept_calls: KeptCalls<'a>,
    no_value: memmem::Finder<'static>,
    sprig_only: bool,
    /// Only kept if each call site has its own random numbers.
    call_sites: Option<Box<CallSites<'a>>>,

    /// The text that is running.
    file: File<'a>,
    /// The output of the running file, with that of each running `include` or `tpl` stacked on it.
    output: Vec<u8>,
    /// How much more output the limit allows, counted from the start of `output`.
    output_left: usize,
    /// The variables of all running definitions, and where those of the innermost one start.
    variables: Vec<Value<'a>>,
    frame: usize,
    /// The arguments of all calls that are being evaluated.
    arguments: Vec<Value<'a>>,
    depth: usize,
    /// The greatest `depth` within the running `include`.
    deepest: usize,
}

/// A text with its parse.
#[derive(Clone, Copy)]
pub(crate) struct File<'a> {
    pub source: u32,
    pub text: &'a [u8],
    pub template: &'a Template,
}

impl<'a, 't, T: Tracer<'a>> Engine<'a, 't, T> {
    /// An engine with no templates.
    pub fn new(cx: Context<'a>, tracer: &'t mut T) -> Self {
        Self {
            cx,
            tracer,
            namespace: Namespace::new(cx),
            tpl_parses: HashMap::default(),
            kept_calls: KeptCalls::default(),
            no_value: memmem::Finder::new(NO_VALUE),
            sprig_only: false,
            call_sites: None,
            file: File { source: 0, text: b"", template: Template::EMPTY },
            output: Vec::with_capacity(USUAL_OUTPUT),
            output_left: cx.host().limits.output,
            variables: Vec::with_capacity(USUAL_STACK),
            frame: 0,
            arguments: Vec::with_capacity(USUAL_STACK),
            depth: 0,
            deepest: 0,
        }
    }

    /// Leaves out the functions that Helm adds to Sprig's, as `--name-template` does.
    #[must_use]
    pub fn sprig_only(self) -> Self {
        Self { sprig_only: true, ..self }
    }

    /// Names the release, so that no two draw the same numbers from one secret key.
    #[must_use]
    pub fn for_release(mut self, namespace: &'a str, name: &'a str) -> Self {
        if let Randomness::PerCallSite(key) = self.cx.host().randomness {
            self.call_sites = Some(Box::new(CallSites::new(key, [namespace, name])));
        }
        self
    }

    /// Defines a file under `name`, with all that it defines. `template` is the parse of `text`.
    ///
    /// A later definition replaces an earlier one, unless it is blank.
    pub fn add(
        &mut self,
        name: &'a [u8],
        source: u32,
        text: &'a [u8],
        template: &'a Template,
    ) -> Result<()> {
        let file = File { source, text, template };
        self.check_functions(file).map_err(|error| error.in_source(source))?;
        self.tracer.added(source, template);
        self.namespace.add(Definition::of_file(self.cx, name, file, None));
        Ok(())
    }

    /// Runs the file or definition of that name, and gives its output as a string.
    pub fn run(&mut self, name: &[u8], dot: Value<'a>) -> Result<Value<'a>> {
        (self.frame, self.depth) = (0, 0);
        self.output.clear();
        self.variables.clear();
        self.arguments.clear();
        self.tracer.run_started();

        let definition = self.namespace.find(name)?;
        self.walk_definition(definition, &dot, 0)?;
        self.cx.check_cancellation()?;
        self.cx.check_clock()?;
        self.output_left -= self.output.len();
        let output = self.capture(0)?;
        self.without_no_value(output)
    }

    /// Takes the output from `start` on, as a string.
    fn capture(&mut self, start: usize) -> Result<Value<'a>> {
        self.cx.reserve(self.output.len() - start)?;
        let text = self.cx.copy(&self.output[start..]);
        self.output.truncate(start);
        Ok(Value::from(text).with_origin(self.tracer.captured(start, text)))
    }

    fn without_no_value(&mut self, output: Value<'a>) -> Result<Value<'a>> {
        let text = output.as_str().unwrap_or_default();
        if self.no_value.find(text).is_none() {
            return Ok(output);
        }
        let mut kept = Vec::new();
        let mut start = 0;
        for found in self.no_value.find_iter(text) {
            kept.push(start..found);
            start = found + NO_VALUE.len();
        }
        kept.push(start..text.len());
        let cut = self.cx.build_string(|buffer| {
            kept.iter().for_each(|range| buffer.extend_from_slice(&text[range.clone()]));
            Ok(())
        })?;
        Ok(Value::from(cut).with_origin(self.tracer.kept(output, &kept, cut)))
    }

    /// Runs `inner` one block, parenthesis or call deeper.
    #[inline(always)]
    fn nested<R>(&mut self, inner: impl FnOnce(&mut Self) -> Result<R>) -> Result<R> {
        if self.depth >= self.deepest {
            if self.depth >= self.cx.host().limits.depth {
                return Err(self.cx.refuse(Limit::Depth));
            }
            self.deepest += 1;
        }
        self.depth += 1;
        let result = with_stack(self.depth, || inner(self));
        self.depth -= 1;
        result
    }

    fn site(&self, span: Span) -> Site {
        Site { source: self.file.source, start: span.start, end: span.end }
    }

    /// The text of `span`, for a message.
    fn excerpt(&self, span: Span) -> String {
        const LONGEST: usize = 80;
        let text = span.of(self.file.text);
        let ellipsis = if text.len() > LONGEST { "…" } else { "" };
        format!("{}{ellipsis}", String::from_utf8_lossy(&text[..text.len().min(LONGEST)]))
    }

    fn check_functions(&self, file: File<'a>) -> Result<(), Error> {
        crate::functions::check_calls(file, self.cx.host(), self.sprig_only)
    }
}
