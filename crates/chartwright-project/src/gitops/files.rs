//! The numbered files that the origins of objects point into.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock, PoisonError, RwLock};
use std::{fmt, io};

use chartwright::Values;
use chartwright::internal::{Overlay, ValuesInternals};
use chartwright_yaml::{
    Dialect, Document, LineIndex, Origin, Position, ReadOptions, Tree, TreeData, TreeOptions,
    utf8_form,
};

use super::trees::each_node;
use crate::{Place, Problem};

/// Every file that has been read, each once. Clones share them.
#[derive(Clone, Default)]
pub struct Files {
    overlay: Overlay,
    table: Arc<RwLock<Table>>,
}

#[derive(Default)]
struct Table {
    files: Vec<Arc<File>>,
    numbers: HashMap<PathBuf, u32>,
}

/// One of [`Files`].
pub struct File {
    /// The `source` of the origins in it.
    pub number: u32,
    /// The path, as the user would open it.
    pub path: PathBuf,
    /// The content.
    pub text: Arc<[u8]>,
    documents: OnceLock<Result<Arc<[Tree]>, Problem>>,
}

impl Files {
    /// No files yet. They will be read through `overlay`.
    pub fn new(overlay: Overlay) -> Self {
        Self { overlay, table: Arc::default() }
    }

    /// The file at `path`.
    pub fn read(&self, path: &Path) -> io::Result<Arc<File>> {
        let known = {
            let table = self.table.read().unwrap_or_else(PoisonError::into_inner);
            table.numbers.get(path).map(|&number| table.files[number as usize].clone())
        };
        if let Some(file) = known {
            return Ok(file);
        }
        let file = self.add(path, &utf8_form(&self.overlay.read(path)?));
        let mut table = self.table.write().unwrap_or_else(PoisonError::into_inner);
        // Another thread may have been faster.
        let number = *table.numbers.entry(path.to_owned()).or_insert(file.number);
        Ok(table.files[number as usize].clone())
    }

    /// Adds a text that is not on disk, such as a chart's output. Messages call it `name`.
    pub fn add(&self, name: &Path, text: &[u8]) -> Arc<File> {
        let mut table = self.table.write().unwrap_or_else(PoisonError::into_inner);
        let (number, path) = (table.files.len() as u32, name.to_owned());
        let file = Arc::new(File { number, path, text: text.into(), documents: OnceLock::new() });
        table.files.push(file.clone());
        file
    }

    /// The file that an origin points into.
    pub fn of(&self, origin: Origin) -> Option<Arc<File>> {
        let table = self.table.read().unwrap_or_else(PoisonError::into_inner);
        table.files.get(origin.source as usize).cloned()
    }

    /// The file, line and column of an origin.
    pub fn place(&self, origin: Origin) -> Option<Place> {
        Some(self.of(origin)?.place(origin.offset as usize))
    }

    /// Reads YAML that is the content of the string at `origin`, such as a patch or a ConfigMap's
    /// `values.yaml`. Its nodes point at their own lines if the string is a `|` block or a whole file.
    pub fn embedded(
        &self,
        origin: Origin,
        text: &[u8],
        dialect: Dialect,
    ) -> Result<Vec<Tree>, Problem> {
        let place = self.locator(origin, text);
        let mut trees = parse(text, 0, dialect)
            .map_err(|error| malformed(&error, self.place(place(error.offset()))))?;
        for tree in &mut trees {
            each_node(tree, |node| node.origin = place(node.origin.offset as usize));
        }
        Ok(trees)
    }

    /// The texts that stand in for files on disk.
    pub fn overlay(&self) -> &Overlay {
        &self.overlay
    }

    /// Gives the origin of each byte of the string at `origin`, as far as its lines are known.
    pub fn locator<'t>(
        &self,
        origin: Origin,
        text: &'t [u8],
    ) -> impl Fn(usize) -> Origin + use<'t> {
        Self::locator_in(self.of(origin).as_ref().map_or(&[], |it| &it.text), origin, text)
    }

    /// The same for a string in the text `outer`.
    pub(super) fn locator_in<'t>(
        outer: &[u8],
        origin: Origin,
        text: &'t [u8],
    ) -> impl Fn(usize) -> Origin + use<'t> {
        let lines = Embedding::of(outer, origin.offset, text);
        move |offset| match &lines {
            Some(lines) => Origin::new(origin.source, lines.outer_offset(offset)),
            None => origin,
        }
    }

    /// A map as Helm's values, which keep their origins. Its numbers stay as they are.
    pub fn values(&self, mut tree: Tree) -> Result<Values, Problem> {
        let (place, mut used) = (self.place(tree.origin), Vec::<Arc<File>>::new());
        each_node(&mut tree, |Tree { origin, .. }| {
            let index = used.iter().position(|file| file.number == origin.source).or_else(|| {
                used.push(self.of(*origin)?);
                Some(used.len() - 1)
            });
            *origin = index.map_or(Origin::NONE, |it| Origin::new(it as u32, origin.offset));
        });
        let files = used.iter().map(|file| (file.path.display().to_string(), file.text.clone()));
        let values = Values::new().tree_of_files(files.collect(), tree);
        values.map_err(|error| Problem { place, message: error.message().to_owned(), help: None })
    }
}

impl File {
    /// The line and column of an offset.
    pub fn place(&self, offset: usize) -> Place {
        let Position { line, column, .. } = Position::of(&self.text, offset);
        Place { file: self.path.clone(), line, column }
    }

    /// Its documents as kustomize reads them, with each `List` replaced by its items.
    pub fn documents(&self) -> Result<Arc<[Tree]>, Problem> {
        let read = || Ok(without_lists(self.parse(Dialect::V3)?).into());
        self.documents.get_or_init(read).clone()
    }

    /// Whether it has the marks of Helm's templates or another tool's, and so need not parse.
    pub(super) fn is_template(&self) -> bool {
        self.text.windows(2).any(|it| matches!(it, b"{{" | b"{%" | b"%{"))
    }

    /// Its documents that are not empty.
    pub fn parse(&self, dialect: Dialect) -> Result<Vec<Tree>, Problem> {
        parse(&self.text, self.number, dialect)
            .map_err(|error| malformed(&error, Some(self.place(error.offset()))))
    }
}

/// The documents of `text` that are not empty, with origins in the file numbered `source`.
pub(super) fn parse(
    text: &[u8],
    source: u32,
    dialect: Dialect,
) -> Result<Vec<Tree>, chartwright_yaml::Error> {
    let documents = Document::parse_all(text, ReadOptions::new().dialect(dialect))?;
    let roots = documents.iter().map(Document::root).filter(|root| !root.is_null());
    roots.map(|root| root.to_tree(TreeOptions::new().source(source).keep_integers())).collect()
}

pub(super) fn without_lists(mut pending: Vec<Tree>) -> Vec<Tree> {
    let mut objects = Vec::new();
    pending.reverse();
    while let Some(mut tree) = pending.pop() {
        let is_list =
            tree.get("kind").and_then(Tree::as_str).is_some_and(|it| it.ends_with("List"));
        match tree.get_mut("items").filter(|_| is_list).map(|items| &mut items.data) {
            Some(TreeData::List(items)) => pending.extend(items.drain(..).rev()),
            Some(TreeData::Null) => {}
            _ => objects.push(tree),
        }
    }
    objects
}

fn malformed(error: &chartwright_yaml::Error, place: Option<Place>) -> Problem {
    Problem { place, message: error.message().to_owned(), help: error.help().map(Into::into) }
}

/// How the lines of a string lie in the file that holds it.
struct Embedding<'t> {
    inner: LineIndex<'t>,
    /// Where the content of each line starts and ends in the file.
    outer: Vec<(usize, usize)>,
}

impl<'t> Embedding<'t> {
    /// No key of a string stands at offset 0, so that offset means the whole file.
    fn of(file: &[u8], offset: u32, content: &'t [u8]) -> Option<Self> {
        let mut start = offset as usize;
        let mut lines = file.get(start..)?.split(|&byte| byte == b'\n');
        if offset > 0 {
            let header = lines.next()?;
            start += header.len() + 1;
            let words = header.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
            words.take_while(|word| word[0] != b'#').last().filter(|word| word[0] == b'|')?;
        }
        let indent = |line: &[u8]| line.iter().take_while(|&&byte| byte == b' ').count();
        let outer = lines.zip(content.split(|&byte| byte == b'\n')).map(|(outer, inner)| {
            let span = (start + indent(outer).saturating_sub(indent(inner)), start + outer.len());
            start += outer.len() + 1;
            span
        });
        Some(Self { outer: outer.collect(), inner: LineIndex::new(content) })
    }

    fn outer_offset(&self, offset: usize) -> u32 {
        let line = self.inner.position(offset).line;
        let column = self.inner.line_span(line).map_or(0, |it| offset.saturating_sub(it.start));
        let (start, end) = *self.outer.get(line - 1).or(self.outer.last()).unwrap_or(&(0, 0));
        (start + column).min(end) as u32
    }
}

/// Leaves the texts out, since they may hold secrets.
impl fmt::Debug for Files {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Files").finish_non_exhaustive()
    }
}

impl fmt::Debug for File {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "File({:?})", self.path)
    }
}
