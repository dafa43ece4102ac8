//! What the recorded cases cannot show: limits, origins and sharing.

use chartwright_yaml::Origin;

use crate::functions::FunctionId;
use crate::{
    Arena, Context, Engine, ErrorKind, Host, Limit, Limits, List, Map, Result, Template, Untraced,
    Value,
};

/// Renders within 1 MiB and 200,000 steps.
fn render_in_little(text: &str) -> Result<Vec<u8>> {
    let limits = Limits { memory: 1 << 20, steps: 200_000, ..Limits::default() };
    let template = Template::parse(text.as_bytes())?;
    let arena = Arena::new(Host { limits, ..Host::default() });
    let mut tracer = Untraced;
    let mut engine = Engine::new(arena.context(), &mut tracer);
    engine.add(b"main", 0, text.as_bytes(), &template)?;
    Ok(engine.run(b"main", Value::NIL)?.as_str().unwrap().to_vec())
}

fn assert_refused(text: &str, limits: &[Limit]) {
    let kind = render_in_little(text).expect_err(text).kind();
    assert!(matches!(kind, ErrorKind::Limit(limit) if limits.contains(&limit)), "{text}: {kind:?}");
}

fn call<'a>(cx: Context<'a>, name: &str, arguments: &[Value<'a>]) -> Value<'a> {
    FunctionId::named(name.as_bytes()).unwrap().function().call(cx, arguments).unwrap()
}

#[test]
fn huge_results_are_refused_before_they_are_built() {
    for expression in [
        "until 9223372036854775807",
        "untilStep -9223372036854775808 9223372036854775807 1",
        "seq 9000000000000",
        r#"repeat 9223372036854775807 "abc""#,
        r#"nindent 9223372036854775807 "a\nb""#,
        r#"replace "" $long $long"#,
        r#"replace "x" $long $long"#,
        "wrapWith 1 $long $long",
        "join $long (until 5000)",
        r#"splitList "" $long"#,
        r#"printf "%9999999d" (until 5000)"#,
        r#"printf (repeat 5000 "%[1]s") $long"#,
    ] {
        let text = format!(r#"{{{{ $long := repeat 100000 "x" }}}}{{{{ {expression} | len }}}}"#);
        assert_refused(&text, &[Limit::Memory, Limit::Steps]);
    }
}

#[test]
fn a_list_doubled_sixty_times_is_refused_by_all_that_walk_it() {
    let setup = "{{ $a := list }}{{ $b := list 1 }}{{ $c := list 1 }}\
        {{ range 60 }}{{ $a = list $a $a }}{{ $b = list $b $b }}{{ $c = list $c $c }}{{ end }}";
    for expression in
        ["$a", "quote $a", "deepCopy $a", "deepEqual $b $c", "uniq (list $b $c)", "toStrings $a"]
    {
        assert_refused(&format!("{setup}{{{{ {expression} }}}}"), &[Limit::Memory, Limit::Steps]);
    }
}

#[test]
fn maps_that_hold_themselves_are_refused() {
    let setup =
        r#"{{ $a := dict }}{{ $_ := set $a "k" $a }}{{ $b := dict }}{{ $_ := set $b "k" $b }}"#;
    for expression in ["$a", "toString $a", "deepCopy $a", "merge $a $b | len"] {
        assert_refused(&format!("{setup}{{{{ {expression} }}}}"), &[Limit::DataDepth]);
    }
}

#[test]
fn growing_a_list_in_a_loop_takes_linear_room() {
    for step in ["append $l .", "concat $l (list .)"] {
        let text = format!(
            "{{{{ $l := list }}}}{{{{ range 2000 }}}}{{{{ $l = {step} }}}}{{{{ end }}}}{{{{ uniq $l | len }}}}"
        );
        assert_eq!(render_in_little(&text).unwrap(), b"2000");
    }
}

#[test]
fn values_that_are_moved_keep_their_origin() {
    let arena = Arena::new(Host::default());
    let cx = arena.context();
    let value = Value::from("x").with_origin(Origin::new(3, 14));
    let list: Value<'_> = List::new(cx, [value]).unwrap().into();
    let map: Value<'_> = Map::from_entries(cx, [("k", value)]).into();
    let (key, empty) = (Value::from("k"), || Value::from(Map::new(cx)));
    let calls: &[(&str, &[Value<'_>])] = &[
        ("default", &[key, value]),
        ("coalesce", &[Value::NIL, value]),
        ("required", &[key, value]),
        ("ternary", &[value, key, true.into()]),
        ("toString", &[value]),
        ("dict", &[key, value]),
        ("set", &[empty(), key, value]),
        ("get", &[map, key]),
        ("dig", &[key, key, map]),
        ("pick", &[map, key]),
        ("omit", &[map]),
        ("values", &[map]),
        ("merge", &[empty(), map]),
        ("deepCopy", &[map]),
        ("append", &[list, key]),
        ("concat", &[list, list]),
        ("uniq", &[list]),
        ("sortAlpha", &[list]),
    ];
    for (name, arguments) in calls {
        let result = call(cx, name, arguments);
        let entry = result.as_map().and_then(|map| map.get("k"));
        let item = result.as_list().and_then(|list| list.get(0));
        assert_eq!(entry.or(item).unwrap_or(result).origin, value.origin, "{name}");
    }
}

/// The source map relies on this: it finds a result in the argument by its address.
#[test]
fn cutting_a_string_gives_a_part_of_it() {
    let arena = Arena::new(Host::default());
    let text = b" a-b ";
    let calls: &[(&str, &[Value<'_>])] = &[
        ("trim", &[]),
        ("trimAll", &[" ".into()]),
        ("trimPrefix", &[" ".into()]),
        ("trimSuffix", &[" ".into()]),
        ("trunc", &[Value::int(-3)]),
        ("substr", &[Value::int(1), Value::int(3)]),
        ("replace", &["z".into(), "y".into()]),
    ];
    for (name, arguments) in calls {
        let result = call(arena.context(), name, &[arguments, &[text[..].into()][..]].concat());
        assert!(text.as_ptr_range().contains(&result.as_str().unwrap().as_ptr()), "{name}");
    }
}
