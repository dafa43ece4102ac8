//! An editor with a workspace in a temporary folder, and a server on a thread.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::thread::{self, JoinHandle};
use std::time::Duration;
use std::{fs, io};

use chartwright_lsp::Config;
use lsp_server::{Connection, Message, Notification, Request, RequestId, ResponseError};
use lsp_types::{Diagnostic, NumberOrString, Position, PublishDiagnosticsParams, TextEdit, Url};
use serde_json::{Value, json};
use tempfile::TempDir;

/// Only a server that hangs takes this long.
const PATIENCE: Duration = Duration::from_secs(30);

pub const METADATA: &str = "apiVersion: v2\nname: shop\nversion: 1.0.0\n";
pub const MAP: &str = "\
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Values.name }}
data:
  size: {{ .Values.size | quote }}
";
/// A sound chart.
pub const SHOP: [(&str, &str); 3] = [
    ("shop/Chart.yaml", METADATA),
    ("shop/values.yaml", "name: shop\nsize: 1\n"),
    ("shop/templates/map.yaml", MAP),
];

pub fn position(text: &str, offset: usize) -> Position {
    let before = text[..offset].rsplit('\n').next().unwrap();
    Position::new(text[..offset].matches('\n').count() as u32, before.encode_utf16().count() as u32)
}

pub fn offset(text: &str, at: Position) -> usize {
    let start: usize = text.split_inclusive('\n').take(at.line as usize).map(str::len).sum();
    let units = Vec::from_iter(text[start..].encode_utf16().take(at.character as usize));
    start + String::from_utf16(&units).unwrap().len()
}

pub struct Editor {
    pub root: PathBuf,
    /// The notifications that are not findings.
    pub heard: Vec<Notification>,
    /// The methods of the server's requests.
    pub asked: Vec<String>,
    shown: BTreeMap<String, Vec<Diagnostic>>,
    texts: BTreeMap<String, String>,
    counter: i32,
    connection: Connection,
    server: JoinHandle<io::Result<()>>,
    _folder: TempDir,
}

impl Editor {
    /// The workspace has [`SHOP`], and these files over it.
    pub fn new(files: &[(&str, &str)]) -> Editor {
        Editor::start(files, json!({}), Config::default())
    }

    pub fn start(files: &[(&str, &str)], options: Value, config: Config) -> Editor {
        let folder = tempfile::tempdir().unwrap();
        let (connection, theirs) = Connection::memory();
        let mut editor = Editor {
            root: folder.path().canonicalize().unwrap(),
            heard: Vec::new(),
            asked: Vec::new(),
            shown: BTreeMap::new(),
            texts: BTreeMap::new(),
            counter: 0,
            connection,
            server: thread::spawn(move || chartwright_lsp::serve(theirs, config)),
            _folder: folder,
        };
        SHOP.iter().chain(files).for_each(|(name, text)| editor.write(name, text));
        let root = editor.uri("");
        let capabilities = json!({"workspace": {"semanticTokens": {"refreshSupport": true}}});
        let params = json!({"rootUri": root, "capabilities": capabilities, "initializationOptions": options});
        editor.request("initialize", params).unwrap();
        editor.notify("initialized", json!({}));
        editor
    }

    pub fn write(&self, name: &str, text: &str) {
        let path = self.root.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub fn uri(&self, name: &str) -> Url {
        Url::from_file_path(self.root.join(name)).unwrap()
    }

    pub fn name(&self, uri: &str) -> String {
        let path = Url::parse(uri).unwrap().to_file_path().unwrap();
        path.strip_prefix(&self.root).unwrap().to_str().unwrap().replace('\\', "/")
    }

    /// The parameters of a request about a place, whose line and character count from 0.
    pub fn at(&self, name: &str, line: u32, character: u32) -> Value {
        let position = json!({"line": line, "character": character});
        json!({"textDocument": {"uri": self.uri(name)}, "position": position})
    }

    /// A file that does not exist opens empty.
    pub fn open(&mut self, name: &str) {
        let text = fs::read_to_string(self.root.join(name)).unwrap_or_default();
        let item = json!({"uri": self.uri(name), "languageId": "helm", "version": 0, "text": text});
        self.texts.insert(name.to_owned(), text);
        self.notify("textDocument/didOpen", json!({"textDocument": item}));
    }

    pub fn close(&mut self, name: &str) {
        self.texts.remove(name);
        self.notify("textDocument/didClose", json!({"textDocument": {"uri": self.uri(name)}}));
    }

    /// Opens the file if need be, and replaces the first `old` in it without saving.
    pub fn edit(&mut self, name: &str, old: &str, new: &str) {
        let text = self.text(name);
        let start = text.find(old).unwrap_or_else(|| panic!("no {old:?} in {text}"));
        let range =
            json!({"start": position(&text, start), "end": position(&text, start + old.len())});
        self.texts.insert(name.to_owned(), text.replacen(old, new, 1));
        self.counter += 1;
        let document = json!({"uri": self.uri(name), "version": self.counter});
        let changes = json!([{"range": range, "text": new}]);
        self.notify(
            "textDocument/didChange",
            json!({"textDocument": document, "contentChanges": changes}),
        );
    }

    /// Opens the file if need be.
    pub fn text(&mut self, name: &str) -> String {
        if !self.texts.contains_key(name) {
            self.open(name);
        }
        self.texts[name].clone()
    }

    /// Makes the `changes` of a workspace edit.
    pub fn apply(&mut self, edit: &Value) {
        for (uri, edits) in edit["changes"].as_object().unwrap() {
            let name = self.name(uri);
            let old = self.text(&name);
            let mut edits: Vec<TextEdit> = serde_json::from_value(edits.clone()).unwrap();
            edits.sort_by_key(|it| it.range.start);
            let mut new = old.clone();
            for edit in edits.iter().rev() {
                new.replace_range(
                    offset(&old, edit.range.start)..offset(&old, edit.range.end),
                    &edit.new_text,
                );
            }
            self.edit(&name, &old, &new);
        }
    }

    pub fn notify(&self, method: &str, params: Value) {
        self.connection.sender.send(Notification::new(method.into(), params).into()).unwrap();
    }

    pub fn request(&mut self, method: &str, params: Value) -> Result<Value, ResponseError> {
        let id = self.ask(method, params);
        self.answer(id)
    }

    /// Does not wait for the answer.
    pub fn ask(&mut self, method: &str, params: Value) -> i32 {
        self.counter += 1;
        let request = Request::new(self.counter.into(), method.into(), params);
        self.connection.sender.send(request.into()).unwrap();
        self.counter
    }

    pub fn answer(&mut self, id: i32) -> Result<Value, ResponseError> {
        loop {
            if let Some(answer) = self.receive().filter(|it| it.id == RequestId::from(id)) {
                return answer.response_result;
            }
        }
    }

    fn receive(&mut self) -> Option<lsp_server::Response> {
        let message = self.connection.receiver.recv_timeout(PATIENCE);
        match message.unwrap_or_else(|_| panic!("silence, with {:?}", self.shown_findings())) {
            Message::Response(response) => return Some(response),
            Message::Notification(it) if it.method == "textDocument/publishDiagnostics" => {
                let params: PublishDiagnosticsParams = serde_json::from_value(it.params).unwrap();
                self.shown.insert(self.name(params.uri.as_str()), params.diagnostics);
            }
            Message::Notification(other) => self.heard.push(other),
            Message::Request(it) => self.asked.push(it.method),
        }
        None
    }

    /// The code actions of one kind on a line, which counts from 1.
    pub fn actions(&mut self, name: &str, line: u32, kind: &str) -> Vec<Value> {
        let position = json!({"line": line - 1, "character": 0});
        let params = json!({
            "textDocument": {"uri": self.uri(name)},
            "range": {"start": position, "end": position},
            "context": {"diagnostics": [], "only": [kind]},
        });
        serde_json::from_value(self.request("textDocument/codeAction", params).unwrap()).unwrap()
    }

    /// All that is shown for a file once the checks are done. A request for fixes waits for those.
    pub fn diagnostics(&mut self, name: &str) -> Vec<Diagnostic> {
        self.actions("none", 1, "quickfix");
        self.shown.get(name).cloned().unwrap_or_default()
    }

    /// The errors and warnings once the checks are done, each as `file:line code`.
    pub fn findings(&mut self) -> Vec<String> {
        self.diagnostics("");
        self.shown_findings()
    }

    /// Sends nothing, and waits until the server publishes these by itself.
    pub fn await_findings(&mut self, wanted: &[&str]) {
        while self.shown_findings() != wanted {
            self.receive();
        }
    }

    fn shown_findings(&self) -> Vec<String> {
        let all = self.shown.iter().flat_map(|(name, all)| all.iter().map(move |it| (name, it)));
        let loud =
            all.filter(|(_, it)| it.severity <= Some(lsp_types::DiagnosticSeverity::WARNING));
        let describe = |(name, found): (&String, &Diagnostic)| {
            let Some(NumberOrString::String(code)) = &found.code else { panic!("{found:?}") };
            format!("{name}:{} {code}", found.range.start.line + 1)
        };
        loud.map(describe).collect()
    }

    /// Says `exit`, and gives what the server ended with.
    pub fn exit(self) -> io::Result<()> {
        self.notify("exit", Value::Null);
        self.server.join().unwrap()
    }
}
