//! Typed grammars, through the library.

use lexsym::{Composition, Error, Examples, Judgement, Procedure};
use proptest::prelude::*;

fn grammar(text: &str) -> Procedure {
    Procedure::parse(text, "g.toml").unwrap()
}

/// The judgement as `kind: cause (detail) -> expected`.
fn verdict(procedure: &Procedure, texts: &[&str]) -> String {
    let mut examples = Examples::new(["source", "target", "more"].into_iter().take(texts.len()));
    examples.push(texts).unwrap();
    let (kind, finding) = match procedure.judge(&examples).unwrap().remove(0) {
        Judgement::Valid => return "valid".to_owned(),
        Judgement::Invalid(finding) => ("invalid", finding),
        Judgement::Unknown(finding) => ("unknown", finding),
    };
    let detail = finding.detail.map_or(String::new(), |detail| format!(" ({detail})"));
    let expected = finding.expected.map_or(String::new(), |text| format!(" -> {text}"));
    format!("{kind}: {}{detail}{expected}", finding.cause)
}

#[track_caller]
fn expect(procedure: &Procedure, cases: &[(&[&str], &str)]) {
    for (texts, start) in cases {
        let verdict = verdict(procedure, texts);
        assert!(verdict.starts_with(start), "{:.200}: {verdict:.200}", texts.join(" | "));
    }
}

#[test]
fn scan_copies_and_reorders() {
    expect(
        &Procedure::read("scan").unwrap(),
        &[
            (&["jump twice after turn left", "I_TURN_LEFT I_JUMP I_JUMP"], "valid"),
            (&["Walk  left", " I_TURN_LEFT   I_WALK"], "valid"),
            (&["walk twice", "I_WALK"], "invalid: wrong meaning -> I_WALK I_WALK"),
            (&["walk", ""], "invalid: wrong meaning -> I_WALK"),
            (&["twice walk", "I_WALK"], "invalid: no parse"),
            (&["", ""], "invalid: no parse"),
            (&["twice dax", "I_WALK"], "unknown: unknown word (dax)"),
            (&["walk Left", "I_TURN_LEFT I_WALK"], "unknown: unknown word (Left)"),
            (&["walk"], "unknown: well formed, but the row has no target"),
            (&["walk", "I_WALK", "x"], "unknown: a grammar judges one source and one target"),
        ],
    );
}

#[test]
fn arithmetic_judges_statements_and_pairs() {
    expect(
        &Procedure::read("arithmetic").unwrap(),
        &[
            (&["2 + 3 = 5"], "valid"),
            (&["2+3=6"], "invalid: false condition (plus(2, 3, 6) does not hold)"),
            (&["2 + 3", "5"], "valid"),
            (&["2 + 3", "6"], "invalid: wrong meaning -> 5"),
            (&["9 + 3 = 12"], "unknown: unknown word (12)"),
            (&["2 + 3"], "unknown"),
            (&["2 + 3 = 5", "false"], "unknown: well formed, but its rule has no target"),
        ],
    );
}

#[test]
fn words_may_be_phrases_with_several_spellings_and_meanings() {
    let procedure = grammar(
        "types.city = ['new york', 'york']
         meanings.'new york' = ['NYC', 'NY']
         spellings.york = ['jorvik']
         grammar.rules.s = { source = 'to {city}', target = '{{{city}, {city}}}' }",
    );
    expect(
        &procedure,
        &[
            (&["to new york", "{NY,NY}"], "valid"),
            (&["to new york", "{NYC, NYC}"], "valid"),
            (&["to new york", "{NYC, NY}"], "invalid: wrong meaning"),
            (&["to jorvik", "{york, york}"], "valid"),
            (&["to new", "{}"], "invalid: no parse"),
        ],
    );
}

const TREES: &str = "types.w = ['a', 'b']
    grammar.rules.s = [
      { source = '{w}', target = '{w}' },
      { source = '{l:s} {r:s}', target = '({l} {r})' },
    ]";

#[test]
fn the_nearest_derived_meaning_is_expected() {
    expect(
        &grammar(TREES),
        &[
            (&["a b a", "((a b) b)"], "invalid: wrong meaning -> ((a b) a)"),
            (&["a b a", "(b (b a))"], "invalid: wrong meaning -> (a (b a))"),
        ],
    );
}

#[test]
fn rows_that_are_too_much_work_are_unknown() {
    let nested = |depth| format!("{}a{}", "( ".repeat(depth), " )".repeat(depth));
    let doubling = grammar(
        "grammar.rules.s = [
           { source = 'a', target = 'A' },
           { source = '{s} twice', target = '{s} {s}' },
           { source = '( {s} )', target = '{s}' },
         ]",
    );
    expect(
        &doubling,
        &[
            (&[&nested(200), "A"], "valid"),
            (&[&nested(10_000), "A"], "unknown: too long"),
            (&["a", &"A ".repeat(100_000)], "unknown: too long"),
            (&[&format!("a{}", " twice".repeat(100)), "A"], "unknown: too long"),
        ],
    );
    for words in [30, 400] {
        expect(&grammar(TREES), &[(&[&"a ".repeat(words), "a"], "unknown: budget spent")]);
    }
    // As many derivations, but one meaning.
    let row = "a ".repeat(30);
    expect(&grammar(&TREES.replace("({l} {r})", "{l} {r}")), &[(&[&row, &row], "valid")]);
}

#[test]
fn cogs_learns_its_words_and_outvotes_a_wrong_row() {
    let ate = ("Emma ate Ava .", "eat . agent ( x _ 1 , Emma ) AND eat . theme ( x _ 1 , Ava )");
    let seen = ("Emma was seen .", "see . theme ( x _ 2 , Emma )");
    let mut rows = vec![ate; 3];
    rows.extend([
        seen,
        ("Ava was eaten .", "eat . theme ( x _ 2 , Ava )"),
        ("The cat froze .", "* cat ( x _ 1 ) ; freeze . theme ( x _ 2 , x _ 1 )"),
        ("Emma ran .", "sleep . agent ( x _ 1 , Liam )"),
    ]);
    let mut procedure = Procedure::read("cogs").unwrap();
    assert!(procedure.needs_examples());
    assert!(procedure.learn(&Examples::from_pairs([("walk", "to walk")])).is_err());
    procedure.learn(&Examples::from_pairs(rows)).unwrap();
    assert!(!procedure.needs_examples());
    let deep = "* cat ( x _ 4 ) ; cat ( x _ 1 ) AND cat . nmod . on ( x _ 1 , x _ 4 ) AND \
                freeze . theme ( x _ 7 , x _ 1 )";
    expect(
        &procedure,
        &[
            (&["A cat on the cat froze .", &deep.replace('7', "5")], "valid"),
            (&["A cat on the cat froze .", deep], "invalid: wrong meaning"),
            (&["Emma froze Ava .", &ate.1.replace("eat", "freeze")], "valid"),
            (
                &["Emma was ate .", &seen.1.replace("see", "eat")],
                "unknown: a learned word in a new class",
            ),
            (
                &["Emma ate .", "eat . agent ( x _ 1 , Emma )"],
                "unknown: a learned word in a new class",
            ),
            (&["Emma was seen .", &seen.1.replace("Emma", "Liam")], "invalid: wrong meaning"),
            (&["Emma ran .", "sleep . agent ( x _ 1 , Emma )"], "unknown: unknown word (ran)"),
            (&["Cat froze .", "freeze . theme ( x _ 1 , Cat )"], "unknown: unknown word (Cat)"),
        ],
    );
    procedure.learn(&Examples::from_pairs([seen])).unwrap();
    expect(&procedure, &[(&[ate.0, ate.1], "unknown: unknown word (ate)")]);
}

#[test]
fn a_learned_word_loses_its_sentences_capital() {
    let mut procedure = grammar(
        "grammar.open = ['w']\ngrammar.rules.s = { source = '{a:w} {b:w}', target = '{b} {a}' }",
    );
    procedure.learn(&Examples::from_pairs([("Dogs Rex", "R D"), ("Rex dogs", "D R")])).unwrap();
    expect(&procedure, &[(&["Dogs dogs", "D D"], "valid"), (&["Rex Dogs", "D R"], "unknown")]);
}

#[test]
fn mistakes_are_pointed_at() {
    for (rules, marked, says) in [
        ("s = '{vreb}'", "vreb", "did you mean `verb`?"),
        ("s = { source = '{verb}', target = '{ verv }' }", "verv", "did you mean `verb`?"),
        ("s = { source = '{verb}', traget = '{verb}' }", "traget", "did you mean `target`?"),
        ("s = { source = '{verb}', target = '{verb.positon}' }", "positon", "`position`?"),
        ("s = { source = '{verb} {verb}', target = '{verb}' }", "verb", "name them apart"),
        ("s = 'go {verb'", "{", "no partner"),
        ("s = ' '", "' '", "cannot be empty"),
        ("s = ['{t}', 'go']\nt = '{s}'", "'{t}'", "can consist of itself"),
        ("verb = 'go'", "verb", "already names"),
        ("s = { source = '{t} !', target = '{t}' }\nt = '{u}'\nu = 'go'", "t", "`go` on line 5"),
        ("s = { source = '{verb}', where = 'verbs(verb)' }", "verbs", "did you mean `verb`?"),
        ("s = { source = '{verb}', where = 'verb(verb, x)' }", "verb", "1 members, not 2"),
        ("s = { source = '{verb}', where = 'verb(go)' }", "go", "takes variables"),
        ("s = { source = '{s} !', where = 'verb(s)' }", "s", "only of words"),
        ("s = { source = '{verb}', where = 'a < b' }", "'a < b'", "one relation"),
    ] {
        let text = format!("types.verb = ['go']\n[grammar.rules]\n{rules}");
        let Err(Error::Input(error)) = Procedure::parse(&text, "g.toml") else { panic!("{rules}") };
        let message = error.to_string();
        let lines: Vec<&str> = message.lines().collect();
        let pointer = lines[2].find('^').unwrap()..lines[2].len();
        assert_eq!((error.line, &lines[1][pointer]), (Some(3), marked), "{message}");
        assert!(message.contains(says), "{message}");
    }
    let message = Procedure::read("weekdays").unwrap_err().to_string();
    assert!(message.contains("no composition procedure"), "{message}");
}

/// The meanings that `TREES` gives, by the definition.
fn bracketings(words: &[&str]) -> Vec<String> {
    let mut all = Vec::from_iter((words.len() == 1).then(|| words[0].to_owned()));
    for (left, right) in (1..words.len()).map(|at| words.split_at(at)) {
        for left in bracketings(left) {
            all.extend(bracketings(right).iter().map(|right| format!("({left} {right})")));
        }
    }
    all
}

proptest! {
    #![proptest_config(crate::common::seeded(200))]

    #[test]
    fn a_row_is_valid_when_some_derivation_gives_its_target(
        words in prop::collection::vec(prop::sample::select(&["a", "b"][..]), 1..7),
        changed in 0..12usize,
        pick in any::<prop::sample::Index>(),
    ) {
        let mut meant = words.clone();
        meant.get_mut(changed).into_iter().for_each(|word| *word = "a");
        let target = pick.get(&bracketings(&meant)).clone();
        let verdict = verdict(&grammar(TREES), &[&words.join(" "), &target]);
        let wanted = if meant == words { "valid" } else { "invalid: wrong meaning" };
        prop_assert!(verdict.starts_with(wanted), "{verdict}");
    }

    #[test]
    fn no_rule_and_no_row_panics(
        source in r"(\{[swx]\}|\{a:[sw]\}| é| a|\{|\}){0,4}",
        target in r"(\{[swac](\.(p|position))?\}|é|\{\{| ){0,3}",
        more in r"|, p = '\{[sw]\}'|, where = 'w\([acw]\)'|, where = '[w(é,)]{0,5}'",
        row in "( ?[aéA]){0,5}",
    ) {
        let text = format!(
            "types.w = ['a']\ngrammar.open = ['x']\ngrammar.rules.s = [{{ source = 'a', \
             target = 'A' }}, {{ source = '{source}', target = '{target}'{more} }}]"
        );
        if let Ok(mut procedure) = Procedure::parse(&text, "g.toml") {
            _ = procedure.learn(&Examples::from_pairs([(&row, &row)]));
            verdict(&procedure, &[&row, &row]);
            prop_assert_eq!(verdict(&procedure, &["a", "A"]), "valid");
        }
    }
}
