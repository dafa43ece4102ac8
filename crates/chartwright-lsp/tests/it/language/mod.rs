//! Hover, completion, navigation and rename, on one small chart. `‸` marks the cursor.

mod completion;
mod hover;
mod navigation;
mod projects;
mod rename;

use std::collections::BTreeMap;
use std::fs;

use chartwright::Chart;
use chartwright_lsp::Config;
use lsp_types::{Position, Range, Url};
use serde_json::{Value, json};

use crate::editor::{Editor, offset, position};

const CURSOR: char = '‸';

const METADATA: &str = "\
apiVersion: v2
name: shop
version: 1.0.0
dependencies:
- {name: db, version: 1.0.0, alias: main}
- {name: db, version: 1.0.0, alias: spare, condition: spare.enabled}
- {name: cache, version: 1.0.0}
";

const VALUES: &str = r#"image:
  name: shop
  # The version to run.
  tag: "1.0"
debug: false
hosts:
- {name: a.example, port: 1}
- {name: b.example}
auth:
  user: app
  password: hunter2-hunter2
global:
  domain: example
"#;

const HELPERS: &str = r#"{{/* Names an image. */}}
{{- define "shop.image" }}{{ .name }}:{{ .tag }}{{ end }}"#;

const DB: &str = r#"{{ define "db.port" }}{{ .Values.port }}{{ end }}
# {{ include "db.port" . }} {{ .Values.global.domain }}"#;

/// A chart with a subchart under two aliases, and a packed one.
struct Shop(BTreeMap<String, String>);

fn shop() -> Shop {
    let files = [
        ("Chart.yaml", METADATA),
        ("values.yaml", VALUES),
        ("templates/_helpers.tpl", HELPERS),
        ("charts/db/Chart.yaml", "apiVersion: v2\nname: db\nversion: 1.0.0"),
        ("charts/db/values.yaml", "port: 5432"),
        ("charts/db/templates/db.yaml", DB),
    ];
    Shop(files.map(|(name, text)| (name.to_owned(), text.to_owned())).into())
}

fn inside(name: &str) -> String {
    format!("shop/{name}")
}

fn packed() -> Vec<u8> {
    let chart = Chart::from_files([
        ("Chart.yaml", "apiVersion: v2\nname: cache\nversion: 1.0.0"),
        ("values.yaml", "size: 1\nglobal: {zone: a}"),
        ("templates/_cache.tpl", "{{ define \"cache.size\" }}{{ .Values.size }}{{ end }}"),
    ]);
    chart.unwrap().package().to_bytes().unwrap()
}

fn cursor_in(text: &str) -> Position {
    position(text, text.find(CURSOR).unwrap())
}

fn bytes(text: &str, range: &Value) -> std::ops::Range<usize> {
    let range: Range = serde_json::from_value(range.clone()).unwrap();
    offset(text, range.start)..offset(text, range.end)
}

fn items(list: Value) -> Vec<Value> {
    list.as_array().cloned().unwrap_or_default()
}

impl Shop {
    fn file(mut self, name: &str, text: &str) -> Shop {
        self.0.insert(name.to_owned(), text.to_owned());
        self
    }

    fn template(self, text: &str) -> Shop {
        self.file("templates/a.yaml", text)
    }

    /// Adds the values file that the editor's settings name.
    fn chosen(self, text: &str) -> Shop {
        self.file("dev.yaml", text)
    }

    /// The file with the cursor, its text, and the cursor's position.
    fn cursor(&self) -> (&str, String, Position) {
        let (name, text) = self.0.iter().find(|it| it.1.contains(CURSOR)).unwrap();
        (name, text.replace(CURSOR, ""), cursor_in(text))
    }

    /// The file with the cursor is not saved yet.
    fn open(&self) -> Editor {
        let (name, text, _) = self.cursor();
        let values =
            Vec::from_iter(self.0.keys().filter(|it| *it == "dev.yaml").map(|it| inside(it)));
        let mut editor = Editor::start(&[], json!({"values": values}), Config::default());
        fs::remove_file(editor.root.join("shop/templates/map.yaml")).unwrap();
        for (own, text) in &self.0 {
            editor.write(&inside(own), if own == name { "" } else { text });
        }
        fs::write(editor.root.join("shop/charts/cache-1.0.0.tgz"), packed()).unwrap();
        editor.edit(&inside(name), "", &text);
        editor
    }

    fn ask_in(
        &self,
        editor: &mut Editor,
        method: &str,
        mut params: Value,
    ) -> Result<Value, String> {
        let (name, _, position) = self.cursor();
        params["textDocument"] = json!({"uri": editor.uri(&inside(name))});
        params["position"] = json!(position);
        editor.request(method, params).map_err(|it| it.message)
    }

    fn ask(&self, method: &str, params: Value) -> Result<Value, String> {
        self.ask_in(&mut self.open(), method, params)
    }

    fn hover(&self) -> String {
        let hover = self.ask("textDocument/hover", json!({})).unwrap();
        hover["contents"]["value"].as_str().unwrap_or_default().to_owned()
    }

    fn completions(&self) -> Vec<Value> {
        items(self.ask("textDocument/completion", json!({})).unwrap())
    }

    fn labels(&self) -> Vec<String> {
        self.completions().iter().map(|it| it["label"].as_str().unwrap().to_owned()).collect()
    }

    /// The text after a completion is chosen.
    fn accept(&self, label: &str) -> String {
        let (mut text, all) = (self.cursor().1, self.completions());
        let edit = &all.iter().find(|it| it["label"] == label).unwrap()["textEdit"];
        text.replace_range(bytes(&text, &edit["range"]), edit["newText"].as_str().unwrap());
        text
    }

    /// The text of each semantic token.
    fn marked(&self) -> Vec<String> {
        let tokens = self.ask("textDocument/semanticTokens/full", json!({})).unwrap();
        let numbers: Vec<u32> = serde_json::from_value(tokens["data"].clone()).unwrap();
        let (text, mut start) = (self.cursor().1, Position::default());
        let token = |&[lines, columns, length, _, _]: &[u32; 5]| {
            start = Position::new(
                start.line + lines,
                columns + if lines == 0 { start.character } else { 0 },
            );
            let end = Position::new(start.line, start.character + length);
            text[offset(&text, start)..offset(&text, end)].to_owned()
        };
        numbers.as_chunks().0.iter().map(token).collect()
    }

    /// The name and the text of the file at a URI.
    fn read(&self, editor: &Editor, uri: &str) -> (String, String) {
        match self.0.iter().find(|(name, _)| editor.uri(&inside(name)).as_str() == uri) {
            Some((name, text)) => (name.clone(), text.replace(CURSOR, "")),
            None => {
                let path = Url::parse(uri).unwrap().to_file_path().unwrap();
                assert!(path.metadata().unwrap().permissions().readonly());
                (
                    format!("a copy of {}", path.file_name().unwrap().display()),
                    fs::read_to_string(path).unwrap(),
                )
            }
        }
    }

    /// Each as its file, its line and its text.
    fn places(&self, method: &str, params: Value) -> Vec<String> {
        let mut editor = self.open();
        let found = items(self.ask_in(&mut editor, method, params).unwrap());
        let place = |it: &Value| {
            let (name, text) = self.read(&editor, it["uri"].as_str().unwrap());
            let line = it["range"]["start"]["line"].as_u64().unwrap() + 1;
            format!("{name}:{line} {}", &text[bytes(&text, &it["range"])])
        };
        found.iter().map(place).collect()
    }

    fn definitions(&self) -> Vec<String> {
        self.places("textDocument/definition", json!({}))
    }

    fn references(&self) -> Vec<String> {
        self.places("textDocument/references", json!({"context": {"includeDeclaration": true}}))
    }

    /// Each line that changes, after the name of its file.
    fn rename(&self, new: &str) -> Result<Vec<String>, String> {
        let mut editor = self.open();
        let edit = self.ask_in(&mut editor, "textDocument/rename", json!({"newName": new}))?;
        assert!(self.ask_in(&mut editor, "textDocument/prepareRename", json!({}))?.is_object());
        let mut files = BTreeMap::new();
        for (uri, edits) in edit["changes"].as_object().unwrap() {
            let (name, old) = self.read(&editor, uri);
            let mut text = old.clone();
            for edit in edits.as_array().unwrap().iter().rev() {
                text.replace_range(bytes(&old, &edit["range"]), edit["newText"].as_str().unwrap());
            }
            let changed = old.lines().zip(text.lines()).filter(|(old, new)| old != new);
            let lines = Vec::from_iter(changed.map(|(_, line)| format!("{name}: {}", line.trim())));
            files.insert(name, lines);
        }
        Ok(files.into_values().flatten().collect())
    }
}
