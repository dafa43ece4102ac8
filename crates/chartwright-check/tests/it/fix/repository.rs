//! An edit is held against every release that reads its file.

use chartwright_check::Checker;
use chartwright_check::fix::{Files, Fixer, Fixes};
use chartwright_check::repository::{Project, Repository, Settings, Workspace};

use super::{CHART, Folder, MAP};

const SECRET: &str = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: a\ndata:\n";

fn repository(folder: &Folder) -> Repository {
    Repository::new(&Settings::find(&folder.path("")).unwrap(), Checker::new()).unwrap()
}

fn fix_all(folder: &Folder) -> Fixes {
    let inputs =
        |files: &Files| Workspace { overlay: files.overlay().clone(), ..Workspace::default() };
    let (root, repository) = (folder.path(""), repository(folder));
    let project = Project::load(&root, repository.settings(), &Workspace::default());
    let fixer = Fixer::new().unsafe_fixes(true).within(root);
    fixer.repository(&project, &project.everything(), |files| {
        Ok((repository.clone(), inputs(files)))
    })
}

/// A chart whose test values are encoded already.
fn chart_with_encoded_values() -> Folder {
    Folder::new([
        ("chartwright.yaml", ""),
        ("shop/Chart.yaml", CHART),
        ("shop/values.yaml", "word: plain!"),
        ("shop/ci/encoded-values.yaml", "word: cGxhaW4="),
        ("shop/templates/secret.yaml", &format!("{SECRET}  a: {{{{ .Values.word }}}}")),
    ])
}

#[test]
fn another_release_of_the_chart_must_not_change() {
    let fixes = fix_all(&chart_with_encoded_values());
    let text = fixes.after().to_text(false);
    assert!(
        fixes.files().is_empty() && text.contains("also change Secret/a in the release"),
        "{text}"
    );
}

#[test]
fn nor_when_one_release_is_fixed() {
    let (folder, fixer) = (chart_with_encoded_values(), Fixer::new().unsafe_fixes(true));
    assert_eq!(folder.fix(fixer.clone(), &Checker::new()).files().len(), 1);
    assert!(folder.fix(fixer.beside(repository(&folder)), &Checker::new()).files().is_empty());
}

#[test]
fn a_library_is_fixed_for_all_its_users_or_for_none() {
    let user = |name: &str| {
        let dependency =
            "dependencies: [{name: common, version: 1.0.0, repository: 'file://../common'}]";
        CHART.replace("shop", name) + dependency
    };
    let entries = format!("{MAP}  {{{{- include \"entries\" . | nindent 2 }}}}");
    let entries = entries.replace("name: a", "name: {{ .Chart.Name }}");
    let folder = Folder::new([
        ("chartwright.yaml", ""),
        ("common/Chart.yaml", &(CHART.replace("shop", "common") + "type: library")),
        ("common/templates/_all.tpl", "{{- define \"entries\" -}}\na: 1\n{{- end }}"),
        ("shop/Chart.yaml", &user("shop")),
        ("shop/templates/map.yaml", &entries),
        ("web/Chart.yaml", &user("web")),
        ("web/templates/map.yaml", &entries),
    ]);
    let fixes = fix_all(&folder);
    assert!(fixes.files()[0].new_text().contains("a: \"1\"") && !fixes.after().has_errors());

    folder.write("web/templates/map.yaml", entries.replace("data:\n", "data:\n file: |\n"));
    let fixes = fix_all(&folder);
    assert!(fixes.files().is_empty(), "{}", fixes.to_diff());
}

#[test]
fn defaults_that_break_the_schema_are_fixed() {
    let folder = Folder::new([
        ("chartwright.yaml", ""),
        ("shop/Chart.yaml", CHART),
        ("shop/values.yaml", "port: '80'"),
        ("shop/values.schema.json", r#"{"properties": {"port": {"type": "integer"}}}"#),
        ("shop/ci/empty-values.yaml", ""),
        ("shop/templates/map.yaml", &format!("{MAP}  a: {{{{ quote .Values.port }}}}")),
    ]);
    assert_eq!(fix_all(&folder).files()[0].new_text(), "port: 80");
}
