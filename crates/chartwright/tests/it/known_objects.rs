//! The files that answer `lookup` lose no object silently.

use chartwright::{Chart, KnownObjects};

const SECRET: &str = "{apiVersion: v1, kind: Secret, metadata: {name: a}}";

fn secrets_in(text: &str) -> chartwright::Result<String> {
    let chart: Chart =
        crate::chart(&[("templates/a.yaml", "n: {{ len (lookup `v1` `Secret` `` ``).items }}")]);
    let objects = KnownObjects::new().yaml("objects.yaml", text)?;
    let release = chart.release("r").lookup(move |query| Ok(objects.find(query))).render()?;
    Ok(release.manifests()[0].text().to_owned())
}

#[test]
fn joined_lists_are_read_whole_or_refused_at_their_line() {
    let list = format!("apiVersion: v1\nitems:\n- {SECRET}\nkind: List\n");
    for text in
        [format!("{list}---\n{list}"), format!("\u{feff}{list}---\n{list}").replace('\n', "\r\n")]
    {
        assert_eq!(secrets_in(&text).unwrap(), "n: 2");
    }
    let json = format!("{{kind: List, items: [{SECRET}]}}\n");
    for (text, line) in [
        (list.repeat(2), 5),
        (json.repeat(2), 2),
        (list.replace("name: a", "name: a, name: b"), 3),
        (format!("kind: List\nitems: {SECRET}"), 2),
    ] {
        let error = secrets_in(&text).unwrap_err();
        assert_eq!(error.location().map(|place| place.line), Some(line), "{text}");
    }
}
