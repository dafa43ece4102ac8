use chartwright_yaml::internal::TreeInternals;
use chartwright_yaml::{Dialect, Document, ErrorKind, ReadOptions, Tree, TreeOptions};

use crate::{refusal, tree};

fn on_small_stack(test: fn()) {
    let thread = std::thread::Builder::new().stack_size(2 << 20).spawn(test);
    thread.unwrap().join().unwrap();
}

fn nestings(depth: usize) -> [String; 4] {
    [
        "[".repeat(depth) + &"]".repeat(depth),
        r#"{"a": "#.repeat(depth) + "1" + &"}".repeat(depth),
        "- ".repeat(depth),
        (0..depth).map(|level| " ".repeat(level) + "a:\n").collect(),
    ]
}

#[test]
fn the_deepest_documents_fit_a_small_stack() {
    on_small_stack(|| {
        for text in nestings(1000) {
            let deep = tree(&text);
            assert!(tree(&deep.clone().to_yaml(Dialect::V2)) == deep);
            assert!(
                Tree::from_json(serde_json::to_vec(&deep).unwrap(), TreeOptions::new()).unwrap()
                    == deep
            );
        }
    });
}

#[test]
fn one_level_more_is_refused() {
    for text in nestings(1001) {
        assert_eq!(refusal(text).kind(), ErrorKind::DepthLimit);
    }
    let error = Tree::from_json("[".repeat(1001), TreeOptions::new()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::DepthLimit);
}

#[test]
fn a_raised_limit_does_not_overflow_the_reader() {
    on_small_stack(|| {
        let text = "- ".repeat(20_000) + "!t x";
        let document = Document::parse_with(&text, ReadOptions::new().max_depth(20_000)).unwrap();
        document.check_json().unwrap();
    });
}

#[test]
fn depth_is_counted_through_aliases() {
    let text = "a: &a [[1]]\nb: [[*a]]";
    let within = |levels| Document::parse_with(text, ReadOptions::new().max_depth(levels));
    assert!(within(5).is_ok());
    assert_eq!(within(4).unwrap_err().kind(), ErrorKind::DepthLimit);
}

#[test]
fn aliases_that_multiply_are_refused() {
    let level = |n: usize| format!("l{}: &l{} [{}]\n", n + 1, n + 1, format!("*l{n}, ").repeat(9));
    let text = "l0: &l0 [x]\n".to_owned() + &(0..40).map(level).collect::<String>();
    assert_eq!(refusal(text).kind(), ErrorKind::AliasLimit);
}

#[test]
fn the_documents_of_a_stream_share_one_allowance_of_aliased_text() {
    let options = ReadOptions::new().max_alias_bytes(25);
    let document = "---\n[&s 0123456789, *s, *s]\n";
    assert!(Document::parse_all(document, options).is_ok());
    let error = Document::parse_all(&document.repeat(2), options).unwrap_err();
    assert_eq!((error.kind(), error.line()), (ErrorKind::SizeLimit, 4));
}
