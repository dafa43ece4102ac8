//! The commands in `docs/placement.md` print what the page shows.

use std::fs;
use std::path::Path;
use std::process::Command;

#[test]
fn every_command_prints_what_is_shown() {
    let repository = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let page = fs::read_to_string(repository.join("docs/placement.md")).unwrap();
    let examples: Vec<_> = page.split("\n$ render ").skip(1).collect();
    assert!(examples.len() >= 5);
    for example in examples {
        let mut lines = example.lines().take_while(|line| *line != "```");
        let arguments = lines.next().unwrap();
        let shown: Vec<_> = lines.filter(|line| *line != "…").collect();

        let mut command = Command::new(env!("CARGO_BIN_EXE_render"));
        command.args(arguments.split(' ')).current_dir(&repository);
        let output = command.output().unwrap();
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();

        let mut rest = printed.lines().map(str::trim);
        for line in &shown {
            assert!(rest.any(|it| it == *line), "{arguments}: no `{line}` in\n{printed}");
        }
        let fails = shown.iter().any(|line| line.starts_with("error["));
        assert_eq!(output.status.success(), !fails, "{arguments}:\n{printed}");
    }
}
