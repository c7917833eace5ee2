//! Grammars that are learned from pairs, on small languages whose true grammars are known.

mod variables;

use lexsym::{Composition, Examples, InducedGrammar, Judgement, Procedure};
use proptest::prelude::{prop_assert, proptest};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use crate::common::{Folder, seeded, sorted};

type Pair = (String, String);
/// How a target writes a function with its arguments.
type Syntax = fn(&str, &[&str]) -> String;

const CALLS: Syntax = |head, arguments| format!("{head}({})", arguments.join(", "));
const LISP: Syntax = |head, arguments| format!("({head} {})", arguments.join(" "));
const POSTFIX: Syntax = |head, arguments| format!("{} {head}", arguments.join(" "));
const JSON: Syntax =
    |head, arguments| format!(r#"{{"op": "{head}", "args": [{}]}}"#, arguments.join(", "));

/// Clauses with three kinds of verb, and noun phrases that nest in two ways.
struct Clauses(Pcg64, Syntax);

impl Clauses {
    fn rows(syntax: Syntax, count: usize, depth: usize) -> Vec<Pair> {
        let mut language = Self(Pcg64::seed_from_u64(depth as u64), syntax);
        (0..count).map(|_| language.clause(depth)).collect()
    }

    fn word(&mut self, class: &str, size: usize) -> Pair {
        let word = format!("{class}{}", self.0.random_range(0..size));
        (word.clone(), word.to_uppercase())
    }

    fn noun(&mut self, depth: usize) -> Pair {
        if depth == 0 || self.0.random_bool(0.7) {
            return self.word("noun", 20);
        }
        let (adjective, noun) = (self.word("adjective", 5), self.noun(depth - 1));
        (format!("{} {}", adjective.0, noun.0), self.1(&adjective.1, &[&noun.1]))
    }

    fn thing(&mut self, depth: usize) -> Pair {
        let (source, target) = self.noun(depth);
        match self.0.random_range(0..if depth == 0 { 6 } else { 7 }) {
            0 | 1 => self.word("name", 8),
            2 | 3 => (format!("the {source}"), self.1("ONLY", &[&target])),
            4 | 5 => (format!("some {source}"), target),
            _ => {
                let owner = self.thing(depth - 1);
                (format!("{source} of {}", owner.0), self.1("OF", &[&target, &owner.1]))
            }
        }
    }

    fn clause(&mut self, depth: usize) -> Pair {
        let subject = self.thing(depth);
        let (verb, link, object) = match self.0.random_range(0..if depth == 0 { 2 } else { 3 }) {
            0 => {
                let verb = self.word("sleeps", 6);
                return (format!("{} {}", subject.0, verb.0), self.1(&verb.1, &[&subject.1]));
            }
            1 => (self.word("sees", 6), "", self.thing(depth)),
            _ => (self.word("says", 4), " that", self.clause(depth - 1)),
        };
        (
            format!("{} {}{link} {}", subject.0, verb.0, object.0),
            self.1(&verb.1, &[&subject.1, &object.1]),
        )
    }
}

/// Each word alone, with a repeat, and in pairs. `spell` rewrites both sides.
fn commands(spell: impl Fn(&str) -> String) -> Vec<Pair> {
    let words = [("walk", "W"), ("run", "R"), ("hop", "H"), ("look", "L"), ("spin", "S")];
    let repeat = |&(word, it): &(&str, &str)| {
        [(word.to_owned(), it.to_owned()), (format!("{word} twice"), format!("{it} {it}"))]
    };
    let simple: Vec<Pair> = words.iter().flat_map(repeat).collect();
    let mut rows = simple.clone();
    for one in &simple {
        rows.extend(
            simple
                .iter()
                .map(|two| (format!("{} after {}", one.0, two.0), format!("{} {}", two.1, one.1))),
        );
    }
    rows.iter().map(|(source, target)| (spell(source), spell(target))).collect()
}

fn learn(rows: &[Pair]) -> InducedGrammar {
    InducedGrammar::learn(&Examples::from_pairs(rows.iter().cloned()), 0).unwrap()
}

/// Which rows are valid under the spec that the grammar is saved as.
fn valid(grammar: &InducedGrammar, rows: &[(impl AsRef<str>, impl AsRef<str>)]) -> Vec<bool> {
    let procedure = Procedure::parse(&grammar.to_toml(), "induced.toml").unwrap();
    let examples = Examples::from_pairs(rows.iter().map(|(source, target)| (source, target)));
    procedure.judge(&examples).unwrap().iter().map(|it| *it == Judgement::Valid).collect()
}

#[test]
fn deeper_rows_are_derived_in_any_syntax_and_ill_typed_ones_are_not() {
    for syntax in [CALLS, LISP, POSTFIX, JSON] {
        let grammar = learn(&Clauses::rows(syntax, 1000, 2));
        assert_eq!((grammar.objection(), grammar.unexplained()), (None, &[][..]));
        let deeper = valid(&grammar, &Clauses::rows(syntax, 200, 5));
        assert!(deeper.iter().all(|&it| it), "{}", grammar.to_toml());
        let sleeps = syntax("SLEEPS0", &["NAME1"]);
        let rows = [
            ("name0 sees0 name1", syntax("SEES0", &["NAME0", "NAME1"])),
            ("name0 sees0 name1", syntax("SEES0", &["NAME1", "NAME0"])),
            ("name0 says0 name1", syntax("SAYS0", &["NAME0", "NAME1"])),
            ("name0 sees0 that name1 sleeps0", syntax("SEES0", &["NAME0", &sleeps])),
            ("some name1 sleeps0", sleeps.clone()),
        ];
        assert_eq!(
            valid(&grammar, &rows),
            [true, false, false, false, false],
            "{}",
            grammar.to_toml()
        );
    }
}

#[test]
fn rules_keep_the_spacing_of_the_data_and_have_examples() {
    let spec = learn(&Clauses::rows(JSON, 1000, 2)).to_toml();
    assert!(spec.contains(r#"target = "{{\"op\": \"OF\", \"args\": [{a}, {b}]}}""#), "{spec}");
    let spec = learn(&commands(str::to_owned)).to_toml();
    assert!(
        spec.contains(" twice  =>  ")
            && spec.contains(r#"{a:like_hop} twice", target = "{a} {a}""#),
        "{spec}"
    );
}

#[test]
fn a_word_seen_alone_goes_where_its_peers_do_and_no_recursion_is_invented() {
    let (train, test): (Vec<_>, Vec<_>) = commands(str::to_owned)
        .into_iter()
        .partition(|row| row.0 == "spin" || !row.0.contains("spin"));
    let grammar = learn(&train);
    assert!(valid(&grammar, &test).iter().all(|&it| it));
    assert_eq!(
        valid(&grammar, &[("run twice twice", "R R R R"), ("run after hop after walk", "W H R")]),
        [false; 2]
    );
}

#[test]
fn a_verb_and_an_adjective_that_share_brackets_do_not_make_adjectives_stack() {
    const KEYWORDS: Syntax = |head, arguments| format!("{head}(of={})", arguments.join(", to="));
    for syntax in [CALLS, KEYWORDS, LISP, JSON] {
        let mut things = Vec::new();
        for shape in ["ball", "cube", "cone"] {
            things.push((shape.to_owned(), shape.to_owned()));
            things.extend(
                ["red", "blue", "green"].map(|it| (format!("{it} {shape}"), syntax(it, &[shape]))),
            );
        }
        let mut objects = things.clone();
        for (one, two) in things.iter().flat_map(|one| things.iter().map(move |two| (one, two))) {
            objects.extend(["near", "under"].map(|place| {
                (format!("{} {place} the {}", one.0, two.0), syntax(place, &[&one.1, &two.1]))
            }));
        }
        let command = |(source, target): &Pair| {
            ["push", "lift"].map(|verb| (format!("{verb} the {source}"), syntax(verb, &[target])))
        };
        let grammar = learn(&objects.iter().flat_map(command).collect::<Vec<_>>());
        assert_eq!((grammar.objection(), grammar.unexplained()), (None, &[][..]));
        let stacked = ("red blue cube".to_owned(), syntax("red", &[&syntax("blue", &["cube"])]));
        assert_eq!(valid(&grammar, &command(&stacked)), [false; 2], "{}", grammar.to_toml());
    }
}

#[test]
fn rules_tell_an_opening_quote_from_a_closing_one() {
    let rows = ["Rome", "Oslo", "New York"].map(|city| {
        ["age", "pay", "name"]
            .map(|it| (format!("{it} in {city}"), format!("IF '{city}' GET {it}")))
    });
    let spec = learn(rows.as_flattened()).to_toml();
    assert!(spec.contains("IF '{b}' GET {a}") && !spec.contains("' New"), "{spec}");
}

#[test]
fn one_row_is_too_few() {
    let objection = learn(&commands(str::to_owned)[..1]).objection().unwrap();
    assert!(objection.contains("too few rows"), "{objection}");
}

#[test]
fn wrong_rows_are_listed_and_change_nothing() {
    let mut rows = Clauses::rows(CALLS, 2000, 2);
    let wrong: Vec<usize> = (7..rows.len()).step_by(23).collect();
    for &at in &wrong {
        rows[at].1 = match at % 3 {
            0 => rows[at - 1].1.clone(),
            1 => rows[at].1.replacen('(', "(NOUN3, ", 1),
            _ => rows[at].1.replacen(')', "", 1),
        };
    }
    let grammar = learn(&rows);
    assert_eq!((grammar.objection(), grammar.unexplained()), (None, &wrong[..]));
    assert!(valid(&grammar, &Clauses::rows(CALLS, 200, 4)).iter().all(|&it| it));
}

#[test]
fn a_handful_of_rows_are_held_out_one_at_a_time() {
    let rows: Vec<Pair> = commands(str::to_owned).into_iter().take(9).collect();
    let grammar = learn(&rows);
    // Nothing else tells what `spin` means.
    assert_eq!((grammar.held_out(), grammar.objection()), ((8, 9), None));
    assert!(grammar.notes()[1].starts_with("held out, one at a time: 8 of 9"));
    assert_eq!(valid(&grammar, &[("spin twice", "S S")]), [true]);
}

#[test]
fn it_declines_targets_that_are_not_composed() {
    let mut rows = Clauses::rows(CALLS, 300, 2);
    let targets: Vec<String> = rows.iter().rev().map(|row| row.1.clone()).collect();
    rows.iter_mut().zip(targets).for_each(|(row, target)| row.1 = target);
    let objection = learn(&rows).objection().unwrap();
    assert!(
        objection.contains("60% are needed") && objection.contains("--method auto"),
        "{objection}"
    );
}

/// No row has `a and not b or c`, to which their shapes together give two meanings.
#[test]
fn it_declines_over_generation_that_held_out_rows_do_not_show() {
    let mut rows = Vec::new();
    for [a, b, c] in (0..216).map(|at| [at / 36, at / 6 % 6, at % 6].map(|word| format!("p{word}")))
    {
        rows.extend([
            (a.clone(), a.clone()),
            (format!("not {a}"), format!("NOT({a})")),
            (format!("{a} or {b}"), format!("OR({a}, {b})")),
            (format!("{a} and {b}"), format!("AND({a}, {b})")),
            (format!("{a} and not {b}"), format!("AND({a}, NOT({b}))")),
            (format!("not {a} or {b}"), format!("NOT(OR({a}, {b}))")),
            (format!("maybe {a}"), format!("MAYBE({a})")),
            (format!("maybe not {a}"), format!("MAYBE(NOT({a}))")),
            (format!("maybe {a} or {b}"), format!("MAYBE(OR({a}, {b}))")),
            (format!("maybe {a} and {b}"), format!("MAYBE(AND({a}, {b}))")),
            (format!("{a} and {b} or {c}"), format!("OR(AND({a}, {b}), {c})")),
        ]);
    }
    let grammar = learn(&rows);
    let (right, held_out) = grammar.held_out();
    assert_eq!(right, held_out);
    let objection = grammar.objection().unwrap();
    assert!(
        objection.contains("have a second meaning") && objection.contains("--method auto"),
        "{objection}"
    );
}

/// The target depends on the two words together, which no rule can say.
#[test]
fn it_declines_a_grammar_that_gives_held_out_rows_wrong_meanings() {
    let row = |at: usize| {
        let (a, b) = (at / 20, at % 20);
        (
            format!("n{a} with n{b}"),
            if a + 8 < b { format!("N{b} N{a}") } else { format!("N{a} N{b}") },
        )
    };
    let objection = learn(&(0..400).map(row).collect::<Vec<_>>()).objection().unwrap();
    assert!(objection.contains("over-generates"), "{objection}");
}

#[test]
fn any_text_survives_the_spec() {
    let awkward = |text: &str| {
        text.replace("twice", "{ \" \\ # \u{7} }")
            .replace("walk", "means")
            .replace("run", "été")
            .replace('W', "\u{1}")
            .replace("hop", "1.5")
    };
    let unspaced = |text: &str| {
        let words = [
            ("walk", "走"),
            ("run", "跑"),
            ("hop", "跳"),
            ("look", "看"),
            ("spin", "转"),
            ("twice", "两次"),
            ("after", "之前先"),
        ];
        let spelled =
            words.iter().fold(text.to_owned(), |text, (word, sign)| text.replace(word, sign));
        if spelled == text { spelled } else { spelled.replace(' ', "") }
    };
    for rows in [commands(awkward), commands(unspaced)] {
        let grammar = learn(&rows);
        assert_eq!(grammar.objection(), None);
        assert!(valid(&grammar, &rows).iter().all(|&it| it), "{}", grammar.to_toml());
    }
    assert!(learn(&commands(unspaced)).to_toml().contains("}两次\""));
}

#[test]
fn words_and_meanings_may_have_several_tokens() {
    let rows = commands(|text| text.replace("run", "take flight").replace('S', "TURN ABOUT"));
    let (train, test): (Vec<_>, Vec<_>) =
        rows.into_iter().partition(|row| row.0 == "spin" || !row.0.contains("spin"));
    let grammar = learn(&train);
    assert!(grammar.to_toml().contains(r#""take flight" = "R""#), "{}", grammar.to_toml());
    assert!(valid(&grammar, &test).iter().all(|&it| it));
}

#[test]
fn a_first_word_loses_the_capital_that_it_owes_to_the_sentence() {
    let capital = |(source, target): Pair| (source[..1].to_uppercase() + &source[1..], target);
    let rows: Vec<Pair> = commands(str::to_owned).into_iter().map(capital).collect();
    let grammar = learn(&rows);
    assert!(grammar.notes()[0].contains("5 words in 1 type"), "{:?}", grammar.notes());
    assert!(valid(&grammar, &rows).iter().all(|&it| it));
}

#[test]
fn the_seed_does_not_change_the_grammar() {
    let examples = Examples::from_pairs(Clauses::rows(LISP, 300, 2));
    let [one, other] = [1, 2].map(|seed| InducedGrammar::learn(&examples, seed).unwrap().to_toml());
    assert_eq!(one, other);
}

#[test]
fn only_unusable_input_is_an_error() {
    let error = |examples: &Examples| InducedGrammar::learn(examples, 0).unwrap_err().to_string();
    assert!(error(&Examples::new(["source"])).contains("one source and one target"));
    assert!(
        error(&Examples::new(["source", "source", "target"])).contains("one source and one target")
    );
    assert!(error(&Examples::new(["source", "target"])).contains("no examples"));

    let mut rows = commands(str::to_owned);
    rows.extend([
        ("walk ".repeat(3000), "W ".repeat(3000)),
        (String::new(), "W".to_owned()),
        ("run".to_owned(), String::new()),
    ]);
    assert_eq!(learn(&rows).unexplained(), [110, 111, 112]);
    assert!(learn(&rows[110..]).objection().is_some());
    rows.push(("walk twice ".repeat(3000), "W W ".repeat(3000)));
    assert_eq!(learn(&rows).to_toml(), learn(&rows[..110]).to_toml());
}

proptest! {
    #![proptest_config(seeded(60))]

    /// The learner's own parser and the engine that runs the spec agree, whatever was learned.
    #[test]
    fn the_spec_derives_just_the_rows_that_are_explained(
        rows in proptest::collection::vec(("[abc{]( [abcd]){0,3}", proptest::bool::ANY, 0..4usize), 4..40)
    ) {
        let pair = |(source, reversed, syntax): &(String, bool, usize)| {
            let upper = source.to_uppercase();
            let mut words: Vec<&str> = upper.split(' ').filter(|word| *word != "D").collect();
            if *reversed {
                words.reverse();
            }
            (source.clone(), [CALLS, CALLS, LISP, POSTFIX][*syntax](words[0], &words[1..]))
        };
        let rows: Vec<Pair> = rows.iter().map(pair).collect();
        let grammar = learn(&rows);
        if grammar.unexplained().len() < rows.len() {
            for (at, is_valid) in valid(&grammar, &rows).into_iter().enumerate() {
                prop_assert!(is_valid != grammar.unexplained().contains(&at), "row {at}: {}", grammar.to_toml());
            }
        }
    }
}

#[test]
fn the_command_saves_a_spec_names_wrong_rows_and_declines() {
    let text = |rows: &[Pair]| String::from_iter(rows.iter().map(|(a, b)| format!("{a}\t{b}\n")));
    let all = commands(str::to_owned);
    let mut rows = all[..100].to_vec();
    rows[40].1 = "W W W".to_owned();
    let folder = Folder::with(&[("d.tsv", &text(&rows)), ("rest.tsv", &text(&all[100..]))]);
    folder.run("fit d.tsv --method grammar -o g.toml").exits(0).says("d.tsv: line 41:");
    folder.run("verify rest.tsv --composition g.toml").exits(0);
    let made = folder.run("generate g.toml --against d.tsv --all").says("trust: sampled").rows();
    assert_eq!(made, sorted(text(&[&all[40..=40], &all[100..]].concat()).lines()));
    folder.run("fit d.tsv --method grammar -o g.json").exits(0);
    assert_eq!(folder.run("generate g.json --all").rows(), made);
    folder.run("augment d.tsv --composition g.toml --method grammar").says("trust: sampled");

    let targets = Vec::from_iter(rows.iter().map(|row| row.1.clone()));
    rows.iter_mut().enumerate().for_each(|(at, row)| row.1 = targets[at * 37 % 100].clone());
    folder.write("noise.tsv", &text(&rows));
    folder.run("fit noise.tsv --method grammar -o none.toml").exits(3).says("--method auto");
    assert!(!folder.path("none.toml").exists());
}
