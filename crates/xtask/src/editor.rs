//! The time from an edit to its findings in `render lsp`, and the server's memory over many edits.

use std::fs;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
use lsp_server::{Message, Notification, Request};
use lsp_types::{NumberOrString, PublishDiagnosticsParams, Url};
use serde_json::{Value, json};

use crate::measure::{Cost, Programs};

const TIMED_EDITS: usize = 21;
/// What the allocator may add by itself.
const MOST_GROWTH: f64 = 1.1;

#[derive(clap::Args)]
pub struct Args {
    /// A chart that renders with its defaults. Nothing is written to it
    chart: PathBuf,
    /// The template to edit, from the chart's folder
    template: PathBuf,
    /// How many edits to watch the memory over
    #[arg(long, default_value_t = 10_000, value_parser = clap::value_parser!(u32).range(10..))]
    edits: u32,
    #[command(flatten)]
    programs: Programs,
}

pub fn run(args: &Args) -> Result<()> {
    let chart = args.chart.canonicalize().context("cannot find the chart")?;
    let mut editor = Editor::start(&args.programs.render()?, &chart)?;
    let template = editor.open(&chart.join(&args.template))?;
    let values = editor.open(&chart.join("values.yaml"))?;

    let mut helm = Command::new(&args.programs.helm);
    helm.args(["template", "r"]).arg(&chart);
    let (mut errors, mut all, mut helms) = (Vec::new(), Vec::new(), Vec::new());
    for turn in 0..TIMED_EDITS {
        let started = Instant::now();
        editor.append(&template, &faulty_object(turn))?;
        let error = editor.await_findings(&format!("`dta{turn}`"))?;
        errors.push(error.context("the edit gave no finding")? - started);
        all.push(started.elapsed());
        helms.push(Cost::of(&mut helm)?.wall);
    }
    let helm = median(helms);
    for (name, time) in [("its error", median(errors)), ("all findings", median(all))] {
        let (milliseconds, ratio) = (time.as_secs_f64() * 1e3, helm.div_duration_f64(time));
        println!("From an edit to {name}: {milliseconds:.1} ms, {ratio:.1} times as fast as Helm");
    }

    let (edits, mut early) = (args.edits as usize, 0.0);
    for turn in 1..=edits {
        editor.edit_and_ask(&template, &values, turn)?;
        if turn == edits / 10 {
            early = editor.megabytes()?;
        }
    }
    let late = editor.megabytes()?;
    println!("Memory: {early:.1} MB after {} edits, {late:.1} MB after {edits}", edits / 10);
    ensure!(late <= early * MOST_GROWTH, "the memory grows");
    Ok(())
}

fn faulty_object(turn: usize) -> String {
    format!("\n---\napiVersion: v1\nkind: ConfigMap\nmetadata: {{name: typed}}\ndta{turn}: {{}}\n")
}

fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 2]
}

struct Editor {
    server: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    /// Numbers both the requests and the versions of files.
    counter: i32,
}

struct File {
    uri: Url,
    saved: String,
}

impl Editor {
    fn start(render: &Path, folder: &Path) -> Result<Editor> {
        let mut command = Command::new(render);
        let mut server = command.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (input, output) = server.stdin.take().zip(server.stdout.take()).context("no pipes")?;
        let mut editor = Editor { server, input, output: BufReader::new(output), counter: 0 };
        editor.request("initialize", json!({"rootUri": uri(folder)?, "capabilities": {}}))?;
        editor.notify("initialized", json!({}))?;
        Ok(editor)
    }

    fn open(&mut self, path: &Path) -> Result<File> {
        let saved = fs::read_to_string(path).with_context(|| format!("cannot read {path:?}"))?;
        let uri = uri(path)?;
        let item = json!({"uri": uri, "languageId": "helm", "version": 0, "text": saved});
        self.notify("textDocument/didOpen", json!({"textDocument": item}))?;
        Ok(File { uri, saved })
    }

    /// No two turns give the same text. Every tenth also asks what an editor asks.
    fn edit_and_ask(&mut self, template: &File, values: &File, turn: usize) -> Result<()> {
        match turn % 10 {
            1 => self.append(values, &format!("\ntyped{turn}: {turn}\n"))?,
            2 => self.append(template, &format!("\n{{{{ if .Values.typed{turn}"))?,
            _ => self.append(template, &faulty_object(turn))?,
        }
        self.await_findings("")?;
        if turn.is_multiple_of(10) {
            let before = template.saved.split(".Values.").next().unwrap_or_default();
            let column = before.rsplit('\n').next().unwrap_or_default().len() + ".Values.".len();
            let position = json!({"line": before.matches('\n').count(), "character": column});
            let cursor = json!({"textDocument": {"uri": template.uri}, "position": position});
            for method in ["textDocument/hover", "textDocument/completion", "chartwright/preview"] {
                self.request(method, cursor.clone())?;
            }
        }
        Ok(())
    }

    /// Makes the text that of the saved file and then `more`.
    fn append(&mut self, file: &File, more: &str) -> Result<()> {
        self.counter += 1;
        let document = json!({"uri": file.uri, "version": self.counter});
        let changes = json!([{"text": format!("{}{more}", file.saved)}]);
        let params = json!({"textDocument": document, "contentChanges": changes});
        self.notify("textDocument/didChange", params)
    }

    /// Waits for all findings of the last edit, and says when an unknown field of this name came.
    fn await_findings(&mut self, field: &str) -> Result<Option<Instant>> {
        let (code, mut came) = (Some(NumberOrString::String("unknown-field".into())), None);
        loop {
            let Message::Notification(message) = self.receive()? else { continue };
            let found =
                message.extract::<PublishDiagnosticsParams>("textDocument/publishDiagnostics");
            let Ok(found) = found else { continue };
            if found.diagnostics.iter().any(|it| it.code == code && it.message.contains(field)) {
                came.get_or_insert_with(Instant::now);
            }
            if found.version == Some(self.counter) {
                return Ok(came);
            }
        }
    }

    fn request(&mut self, method: &str, params: Value) -> Result<Value> {
        self.counter += 1;
        let request = Request::new(self.counter.into(), method.to_owned(), params);
        Message::from(request).write(&mut self.input)?;
        loop {
            if let Message::Response(answer) = self.receive()? {
                return answer.response_result.map_err(|it| anyhow!("{method}: {}", it.message));
            }
        }
    }

    fn notify(&mut self, method: &str, params: Value) -> Result<()> {
        Ok(Message::from(Notification::new(method.to_owned(), params)).write(&mut self.input)?)
    }

    fn receive(&mut self) -> Result<Message> {
        Message::read(&mut self.output)?.context("the server has ended")
    }

    /// The server's resident memory.
    fn megabytes(&self) -> Result<f64> {
        let id = self.server.id().to_string();
        let output = Command::new("ps").args(["-o", "rss=", "-p", &id]).output();
        let kibibytes = String::from_utf8(output.context("cannot run ps")?.stdout)?;
        Ok(kibibytes.trim().parse::<f64>()? * 1024.0 / 1e6)
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        _ = self.server.kill().and_then(|()| self.server.wait());
    }
}

fn uri(path: &Path) -> Result<Url> {
    Url::from_file_path(path).map_err(|()| anyhow!("{path:?} has no URI"))
}
