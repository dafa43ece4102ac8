//! What users stored with an earlier release opens whole.

use std::fs;
use std::path::Path;

use crate::project::Project;

fn stored() -> Project {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../testdata/stored-by-de4d22f");
    let (project, mut folders) = (Project::new(), vec![fixtures.clone()]);
    while let Some(folder) = folders.pop() {
        let copy = project.path("").join(folder.strip_prefix(&fixtures).unwrap());
        fs::create_dir_all(&copy).unwrap();
        for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
            match entry.path().is_dir() {
                true => folders.push(entry.path()),
                false => drop(fs::copy(entry.path(), copy.join(entry.file_name())).unwrap()),
            }
        }
    }
    project
}

#[test]
fn a_batch_file_renders_a_package_to_the_same_bytes() {
    let project = stored();
    assert_eq!(project.prints("batch fleet.yaml"), project.read("fleet-output.yaml"));
}

#[test]
fn a_lock_builds_and_a_snapshot_matches() {
    let project = stored();
    let files = || {
        ["shop/Chart.lock", "shop/tests/__snapshot__/settings_test.yaml.snap"]
            .map(|it| project.read(it))
    };
    let before = files();
    project.prints("dependency build shop --content-cache cache-folder");
    assert!(project.path("shop/charts/cache-2.1.0.tgz").is_file());
    assert!(project.prints("test shop").contains("Snapshot:    2 passed, 2 total\n"));
    assert_eq!(files(), before);
}

#[test]
fn settings_keep_all_that_a_change_leaves() {
    let project = stored();
    let before = project.read("repositories.yaml");
    assert!(project.prints("repo list").contains("http://127.0.0.1:18473"));
    project.prints("repo remove other --repository-cache cache-folder");
    assert_eq!(project.read("repositories.yaml"), before[..before.rfind("- caFile").unwrap()]);

    let logins =
        || serde_json::from_str::<serde_json::Value>(&project.read("registry.json")).unwrap();
    let mut expected = logins();
    expected["auths"].as_object_mut().unwrap().remove("localhost:18473").unwrap();
    project.prints("registry logout localhost:18473 --registry-config registry.json");
    assert_eq!(logins(), expected);
}
