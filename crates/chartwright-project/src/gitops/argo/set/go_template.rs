//! Runs one string of an ApplicationSet with `goTemplate: true`.

use std::collections::HashMap;
use std::sync::Arc;

use chartwright_template::trace::{Detail, HopKind, Recorder, Trace};
use chartwright_template::{
    Arena, CallerError, Data, Engine, Error, Host, HostFunction, Template, Tracer, Value,
};
use chartwright_yaml::internal::TreeInternals;
use chartwright_yaml::{Origin, Tree};

use super::super::written::{Piece, Written};
use super::names::{normalize, slugify};
use crate::Problem;
use crate::gitops::trees::{each_node, merge, nested};
use crate::gitops::{Field, File, Files};

/// The number of the string among the sources of its run. No file has it.
const TEMPLATE: u32 = 1 << 30;
const MOST_MISSING_MAPS: usize = 32;

/// Renders the text of `string`. With `is_strict`, a missing parameter is an error.
pub(super) fn render(
    string: Field<'_>,
    parameters: &Tree,
    is_strict: bool,
    files: &Files,
) -> Result<Written, Problem> {
    let text = string.text().unwrap_or_default().as_bytes();
    let locate = files.locator(string.origin(), text);
    let at = |offset: usize, message: String| Problem {
        place: files.place(locate(offset)),
        ..Problem::general(message)
    };
    let failed = |error: Error| {
        let offset = error.frames().first().map_or(0, |frame| frame.span.start);
        let problem = at(offset, format!("the template fails: {}", error.message()));
        Problem { help: error.help().map(Into::into), ..problem }
    };
    let template = Template::parse(text).map_err(failed)?;
    let mut parameters = parameters.clone();
    let mut sources = HashMap::new();
    each_node(&mut parameters, |node| {
        sources.entry(node.origin.source).or_insert_with(|| files.of(node.origin));
    });
    let mut attempts = 0;
    loop {
        let (output, trace) = run(text, &template, &parameters, &sources);
        // `index` and `dig` also ask for keys, and may miss.
        let is_field = |start: u32| matches!(text.get(start as usize), Some(b'.' | b'$'));
        let mut misses = trace.reads().filter(|it| it.found.is_none() && is_field(it.site.start));
        if let Some(miss) = is_strict.then(|| misses.next()).flatten() {
            let Some(path) = miss.path else {
                return Err(at(miss.site.start as usize, "the map has no such key".into()));
            };
            let message = format!("the generator gives no parameter `{path}`");
            let problem = at(miss.site.start as usize, message);
            return Err(Problem { help: super::parameter_like(&path, &parameters), ..problem });
        }
        let error = match output {
            Ok((output, origin)) => return Ok(pieces(&output, origin, &trace, text, &locate)),
            Err(error) => error,
        };
        // Unlike in Helm, a field of what is missing is missing too.
        let missing =
            misses.rev().find_map(|it| it.path.filter(|it| it.keys().count() == it.len()));
        attempts += 1;
        match missing.filter(|_| error.missing_field().is_some() && attempts < MOST_MISSING_MAPS) {
            Some(path) => merge(&mut parameters, nested(path.keys(), Tree::empty_map())),
            None => return Err(failed(error)),
        }
    }
}

fn run(
    text: &[u8],
    template: &Template,
    parameters: &Tree,
    sources: &HashMap<u32, Option<Arc<File>>>,
) -> (Result<(Vec<u8>, Origin), Error>, Trace) {
    let texts = |number| match number {
        TEMPLATE => Some(text),
        _ => sources.get(&number)?.as_ref().map(|file| &*file.text),
    };
    let functions = [
        ("normalize", Arc::new(call_normalize) as HostFunction),
        ("slugify", Arc::new(call_slugify)),
    ];
    let functions = functions.into_iter().map(|(name, it)| (name.to_owned(), it)).collect();
    let arena = Arena::new(Host { functions, ..Host::default() });
    let mut recorder = Recorder::new(arena.context(), &texts, Detail::Everything);
    let dot = Value::from_tree(arena.context(), parameters, 0);
    if let Data::Map(map) = dot.data {
        recorder.values_merged(map);
    }
    let mut engine = Engine::new(arena.context(), &mut recorder);
    let output = engine.add(b"template", TEMPLATE, text, template);
    let output = output.and_then(|()| engine.run(b"template", dot));
    let output = output.map(|it| (it.as_str().unwrap_or_default().to_vec(), it.origin));
    drop(engine);
    (output, recorder.finish())
}

fn pieces(
    output: &[u8],
    origin: Origin,
    trace: &Trace,
    text: &[u8],
    locate: &impl Fn(usize) -> Origin,
) -> Written {
    let mut written = Written::default();
    for stretch in trace.stretches(origin, 0..output.len()) {
        let (origin, range) = (stretch.origin(), stretch.range());
        let (start, is_verbatim) = (origin.offset as usize, stretch.is_verbatim());
        let bytes = match stretch.hops().any(|hop| hop.kind == HopKind::PrintedNil) {
            // Helm takes these words out of its output, and Argo CD does not.
            true if range.is_empty() => b"<no value>",
            _ => output.get(range).unwrap_or_default(),
        };
        let part = start..start + bytes.len();
        if origin.source == TEMPLATE && text.get(part.clone()) == Some(bytes) {
            written.push_lines(text, part, locate, false);
        } else if origin.source >= TEMPLATE {
            let action = stretch.hops().last().map_or(start, |hop| hop.site.start as usize);
            let origin = locate(action);
            written.push(bytes, Piece { origin, is_verbatim: false, is_supplied: false, start });
        } else {
            written.push(bytes, Piece { origin, is_verbatim, is_supplied: true, start });
        }
    }
    written
}

fn call_normalize(arguments: &[Tree]) -> Result<Tree, CallerError> {
    match arguments {
        [name] => Ok(normalize(text_of(name)?).into()),
        _ => Err("it takes one name".into()),
    }
}

/// `slugify [LENGTH [KEEP_WORDS]] NAME`.
fn call_slugify(arguments: &[Tree]) -> Result<Tree, CallerError> {
    let (name, options) = arguments.split_last().ok_or("it takes a name")?;
    let length = options.first().and_then(Tree::as_i64).map_or(50, |it| it.max(0) as usize);
    let keeps_words = options.get(1).and_then(Tree::as_bool).unwrap_or(true);
    Ok(slugify(text_of(name)?, length, keeps_words).into())
}

fn text_of(tree: &Tree) -> Result<&str, String> {
    tree.as_str().ok_or_else(|| format!("the name must be text, not {}", tree.describe()))
}
