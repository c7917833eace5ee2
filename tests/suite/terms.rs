//! Signatures, transitions and equations in specs.

use lexsym::{Composition, Examples, Finding, Judgement, Procedure};
use proptest::prelude::*;

const LISTS: &str = r#"
[signatures]
sorts = ["int", "real", "bool", "list(Item)"]
subsorts = ["int < real"]
variables.Item = ["int", "real", "bool"]
root = "real | bool"
numbers = "int"
constants = { "true, false" = "bool", pi = "real", "now()" = "int", "'a) (b'" = "bool" }

[signatures.operators]
plus = ["int, int -> int", "real, real -> real"]
even = "int -> bool"
list = "Item... -> list(Item)"
first = "list(Item) -> Item"
"#;

fn spec(text: &str) -> Procedure {
    Procedure::parse(text, "spec.toml").unwrap()
}

fn judge(procedure: &Procedure, source: &str, target: &str) -> Judgement {
    procedure.judge(&Examples::from_pairs([(source, target)])).unwrap().remove(0)
}

/// The verdict, the cause and the detail.
fn summary(judgement: &Judgement) -> String {
    let verdict = match judgement {
        Judgement::Valid => "valid",
        Judgement::Invalid(_) => "invalid",
        Judgement::Unknown(_) => "unknown",
    };
    let parts = judgement.finding().map(|found| [Some(&found.cause), found.detail.as_ref()]);
    parts.into_iter().flatten().flatten().fold(verdict.into(), |all, part| all + ": " + part)
}

#[track_caller]
fn meanings_get(procedure: &Procedure, cases: &[(&str, &str)]) {
    for (meaning, expected) in cases {
        assert_eq!(summary(&judge(procedure, "", meaning)), *expected, "{meaning}");
    }
}

#[test]
fn signatures_refute_and_never_confirm() {
    meanings_get(
        &spec(LISTS),
        &[
            ("even(plus(1, -2))", "unknown: well typed"),
            (" plus ( pi , now() ) ", "unknown: well typed"),
            ("even(first(list(1, 2, 3, 4)))", "unknown: well typed"),
            ("first(list(true, 'a) (b'))", "unknown: well typed"),
            ("even(plus(1, pi))", "invalid: ill typed: `even` cannot take (real)"),
            ("even(first(list(1, pi)))", "invalid: ill typed: `even` cannot take (real)"),
            ("list(pi, pi, true)", "invalid: ill typed: `list` cannot take (real, real, bool)"),
            (
                "list(true)",
                "invalid: wrong root: the whole term is list(bool), and must be real | bool",
            ),
            ("even(1, 2)", "invalid: wrong number of arguments: `even` cannot take 2"),
            ("even", "invalid: wrong number of arguments: `even` cannot take 0"),
            ("odd(1)", "invalid: unknown operator: `odd`"),
            ("even(1.2.3)", "invalid: unknown constant: `1.2.3`"),
        ],
    );
}

#[test]
fn a_text_that_is_no_term_is_refuted_at_its_character() {
    meanings_get(
        &spec(LISTS),
        &[
            ("", "invalid: not a term: expected a name at character 1"),
            ("é(1,)", "invalid: not a term: expected a name at character 5"),
            ("even(1", "invalid: not a term: expected `,` or `)` at character 7"),
            ("even(1))", "invalid: not a term: expected the end at character 8"),
        ],
    );
}

#[test]
fn funql_knows_what_its_aggregates_need() {
    meanings_get(
        &Procedure::read("funql").unwrap(),
        &[
            ("answer(population_1(cityid(new york, _)))", "unknown: well typed"),
            ("answer(len(most(river(loc_2(state(all))))))", "unknown: well typed"),
            ("answer(most(state(all)))", "invalid: ill typed: `most` cannot take (state)"),
            (
                "answer(len(largest_one(size(lake(all)))))",
                "invalid: ill typed: `len` cannot take (lake)",
            ),
            ("answer(sum(count(city(all))))", "invalid: ill typed: `sum` cannot take (number)"),
        ],
    );
}

#[test]
fn a_huge_term_is_unknown() {
    let nested = |depth| format!("{}1{}", "plus(1, ".repeat(depth), ")".repeat(depth));
    meanings_get(
        &spec(LISTS),
        &[
            (&nested(200), "unknown: well typed"),
            (&nested(201), "unknown: too deeply nested: more than 200 levels"),
            (&nested(1_000_000), "unknown: too long: more than 100000 bytes"),
        ],
    );
}

fn judge_states(procedure: &Procedure, states: &[&str]) -> Judgement {
    let mut rows = Examples::new(["instruction"].into_iter().chain(states.iter().map(|_| "state")));
    rows.push(&[&["do it"], states].concat()).unwrap();
    procedure.judge(&rows).unwrap().remove(0)
}

#[test]
fn alchemy_allows_one_action_for_each_step() {
    let alchemy = Procedure::read("alchemy").unwrap();
    let game = ["1:r 2:ogg", "1:r 2:og", "1:rgo 2:_", "1:bbb 2:_", "1:_ 2:_"];
    assert_eq!(judge_states(&alchemy, &game), Judgement::Unknown(Finding::new("legal steps")));
    for (before, after, why) in [
        ("1:r 2:og", "1:rog 2:_", "illegal step: no action turns `1:r 2:og` into `1:rog 2:_`"),
        ("1:r 2:og", "1:r 2:g", "illegal step: no action turns `2:og` into `2:g`"),
        ("1:r 2:og", "1:_ 2:o", "illegal step: no action turns `1:r 2:og` into `1:_ 2:o`"),
        ("1:rr 2:_", "1:bb 2:_", "illegal step: no action turns `1:rr` into `1:bb`"),
        ("1:rr 2:_", "1:rr 2:_", "illegal step: nothing changed"),
        ("1:rr 2:_", "1:r", "illegal step: 2 parts became 1"),
        ("1:rr 2:ggg", "1:_ 2:gggrr", "illegal state: `2:gggrr` has none of the allowed shapes"),
    ] {
        let judgement = judge_states(&alchemy, &[before, after, after]);
        assert_eq!(summary(&judgement), format!("invalid: {why}"));
        assert_eq!(judgement.finding().unwrap().text, Some(2));
    }
}

#[test]
fn an_action_can_depend_on_a_part_that_it_leaves_alone() {
    let doors = spec(
        r#"[transitions]
        field = ["source", "target"]
        variables.colour = {}
        actions.open = { from = "key-{colour} shut-{colour}", to = "key-{colour} open-{colour}" }"#,
    );
    let open = |key: &str| {
        summary(&judge(&doors, &format!("shut-red key-{key}"), &format!("open-red key-{key}")))
    };
    assert_eq!(open("red"), "unknown: legal steps");
    assert_eq!(open("blue"), "invalid: illegal step: no action turns `shut-red` into `open-red`");
}

#[test]
fn a_pattern_with_too_many_matches_gives_unknown() {
    let cuts = spec(
        r#"fields.state.split = "characters"
        [transitions]
        field = "state"
        variables = { a.min = 0, b.min = 0, c.min = 0, d.min = 0 }
        actions.cut = { from = "{a}{b}{c}{d}", to = "{a}{c}" }"#,
    );
    assert_eq!(summary(&judge_states(&cuts, &["wxyz", "wy"])), "unknown: legal steps");
    assert_eq!(summary(&judge_states(&cuts, &[&"x".repeat(500), "y"])), "unknown: budget spent");
}

#[test]
fn data_without_the_field_is_not_said_to_pass() {
    let alchemy = Procedure::read("alchemy").unwrap();
    assert_eq!(summary(&judge(&alchemy, "1:r", "1:_")), "unknown: missing field: state");
    assert_eq!(summary(&judge_states(&spec(LISTS), &["1"])), "unknown: missing field: target");
}

#[test]
fn mistakes_are_pointed_at() {
    let signatures = "[signatures]\nsorts = ['city', 'state']\n";
    let transitions = "[transitions]\nfield = 'source'\nvariables = { run = {}, rest = {} }\n";
    let equations = "[signatures]\nsorts = []\n[equations]\n";
    for (start, line, marked, advice) in [
        (signatures, "operators.f = 'state,  ctiy -> city'", "ctiy", "did you mean `city`?"),
        (signatures, "operators.f = 'city'", "city", "`constants`"),
        (signatures, "operators.f = 'city..., state -> city'", "city...", "only the last"),
        (signatures, "variables.X = ['city', 'river']", "river", "list it under `sorts`"),
        (signatures, "subsorts = ['city < stat']", "stat", "did you mean `state`?"),
        (signatures, "field = 'targt'", "'targt'", "did you mean `target`?"),
        (signatures, "roots = 'city'", "roots", "did you mean `root`?"),
        (transitions, "actions.a = { from = 'x{rnu}', to = 'x' }", "rnu", "did you mean `run`?"),
        (transitions, "actions.a = { from = '{run}', to = '{rest}' }", "rest", "action's `from`"),
        (
            transitions,
            "actions.a = { from = '{run}', to = '{run|revers}' }",
            "revers",
            "`reverse`?",
        ),
        (transitions, "actions.a = { from = 'x y', to = 'z' }", "'z'", "`from` has 2 parts"),
        (transitions, "shapes = 'é{run'", "{", "never closed"),
        (equations, "rules.a = 'f(?left) = g(?lfet)'", "?lfet", "did you mean `?left`?"),
        (equations, "rules.a = 'times(?x, 0) = 0'", "?x", "write `->`"),
        (equations, "rules.a = 'f(a,) = b'", ")", "expected a name"),
        (equations, "rules.a = '?f(a) -> a'", "?f", "cannot have arguments"),
        (equations, "max_steps = 0", "0", "from 1 to"),
    ] {
        let error =
            Procedure::parse(&format!("{start}{line}"), "spec.toml").unwrap_err().to_string();
        let lines: Vec<&str> = error.lines().collect();
        let pointed = lines[1].chars().zip(lines[2].chars()).filter(|&(_, mark)| mark == '^');
        assert_eq!(String::from_iter(pointed.map(|(letter, _)| letter)), marked, "{error}");
        assert!(error.contains(&format!("line {}:", start.lines().count() + 1)), "{error}");
        assert!(error.contains(advice), "{error}");
    }
}

proptest! {
    #![proptest_config(crate::common::seeded(300))]

    #[test]
    fn unbalanced_brackets_are_always_refuted(text in "(plus\\(|even\\(|1|é|,| |\\)){0,12}") {
        prop_assume!(text.matches('(').count() != text.matches(')').count());
        prop_assert!(summary(&judge(&spec(LISTS), "", &text)).starts_with("invalid: not a term"));
    }

    #[test]
    fn any_rule_is_read_or_refused_at_its_line(
        text in "(a|é|X|\\?x|[(){},|&<\"]| |\\.\\.\\.| -> | = ){0,10}",
    ) {
        let start = "[signatures]\nsorts = ['a']\nvariables.X = 'a'\n";
        for rest in [
            format!("\noperators.f = '{text}'"),
            format!("\nsubsorts = '{text}'"),
            format!("[equations]\nrules.r = '{text}'"),
            format!("[transitions]\nactions.r = {{ from = '{text}', to = 'a' }}\nfield = 'source'"),
        ] {
            if let Err(error) = Procedure::parse(&format!("{start}{rest}"), "spec.toml") {
                prop_assert!(error.to_string().contains("line 5:"), "{}", error);
            }
        }
    }
}
