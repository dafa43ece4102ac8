//! Builds a chart in memory, and renders it with values from a Rust type.

use chartwright::{Chart, Values};
use serde::Serialize;

const CONFIG_MAP: &str = "\
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-settings
data:
  greeting: {{ .Values.greeting | quote }}
  hosts: {{ .Values.hosts | join \",\" | quote }}
";

#[derive(Serialize)]
struct Settings {
    hosts: Vec<&'static str>,
}

fn main() -> chartwright::Result<()> {
    let chart = Chart::from_files([
        ("Chart.yaml", "apiVersion: v2\nname: greeter\nversion: 0.1.0\n"),
        ("values.yaml", "greeting: hello\nhosts: []\n"),
        ("templates/settings.yaml", CONFIG_MAP),
    ])?;
    let settings = Settings { hosts: vec!["a.example.test", "b.example.test"] };
    let release = chart.release("demo").values(Values::from_serialize(&settings)?).render()?;
    print!("{release}");
    Ok(())
}
