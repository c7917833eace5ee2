//! Targets that number their words or name variables.

use super::*;

/// A variable for the word at a position, or else a name.
type Argument = Result<usize, String>;

/// Sentences whose meanings are lists of conjuncts, with control verbs and relative clauses.
struct Conjuncts {
    random: Pcg64,
    words: Vec<String>,
    facts: Vec<(String, Vec<Argument>)>,
}

impl Conjuncts {
    /// `number` gets a variable's position and how many came before it in the target.
    fn rows(
        syntax: Syntax,
        joiner: &str,
        number: fn(usize, usize) -> usize,
        depth: usize,
    ) -> Vec<Pair> {
        let row = |seed| {
            let mut row =
                Self { random: Pcg64::seed_from_u64(seed), words: Vec::new(), facts: Vec::new() };
            row.clause(depth);
            row.facts.sort_by_key(|fact| fact.1[0].clone());
            let mut seen = indexmap::IndexSet::new();
            let mut name = |argument: &Argument| match argument {
                Ok(at) => format!("x{}", number(*at, seen.insert_full(*at).0)),
                Err(name) => name.clone(),
            };
            let facts = row.facts.iter().map(|(head, arguments)| {
                let names = Vec::from_iter(arguments.iter().map(&mut name));
                syntax(head, &Vec::from_iter(names.iter().map(String::as_str)))
            });
            (row.words.join(" "), Vec::from_iter(facts).join(joiner))
        };
        (0..400).map(row).collect()
    }

    fn word(&mut self, class: &str, size: usize) -> (String, Argument) {
        let nth = self.random.random_range(0..size);
        self.words.push(if size > 1 { format!("{class}{nth}") } else { class.to_owned() });
        (format!("{class}{nth}").to_uppercase(), Ok(self.words.len() - 1))
    }

    fn thing(&mut self, depth: usize) -> Argument {
        if self.random.random_bool(0.3) {
            return Err(self.word("name", 5).0);
        }
        _ = self.word("a", 1);
        let (noun, it) = self.word("noun", 8);
        self.facts.push((noun, vec![it.clone()]));
        if depth > 0 && self.random.random_bool(0.3) {
            _ = self.word("that", 1);
            let (subject, (verb, event)) = (self.thing(depth - 1), self.word("sees", 4));
            self.facts.push(("THAT".to_owned(), vec![it.clone(), event.clone()]));
            self.facts.push((verb, vec![event, subject, it.clone()]));
        }
        it
    }

    fn clause(&mut self, depth: usize) {
        let subject = self.thing(depth);
        let is_control = self.random.random_bool(0.3);
        let (verb, event) = if is_control { self.word("tries", 1) } else { self.word("sees", 4) };
        let object = if is_control {
            let (verb, event) = self.word("sleep", 4);
            self.facts.push((verb, vec![event.clone(), subject.clone()]));
            event
        } else {
            self.thing(depth)
        };
        self.facts.push((verb, vec![event, subject, object]));
    }
}

#[test]
fn targets_that_number_their_words_are_derived_at_any_depth() {
    for (syntax, joiner) in [(CALLS, " && "), (LISP, " ")] {
        let grammar = learn(&Conjuncts::rows(syntax, joiner, |at, _| at, 2));
        assert_eq!((grammar.objection(), grammar.unexplained()), (None, &[][..]));
        let valid = |number| valid(&grammar, &Conjuncts::rows(syntax, joiner, number, 6));
        assert!(!valid(|at, _| at).contains(&false), "{}", grammar.to_toml());
        assert!(!valid(|at, _| at + 1).contains(&true));
    }
}

#[test]
fn arbitrary_names_become_positions_and_refute_no_row() {
    for number in [|_, nth| nth, |at, _| at * 37 % 101] {
        let rows = Conjuncts::rows(CALLS, " & ", number, 2);
        let grammar = learn(&rows);
        assert_eq!((grammar.objection(), grammar.unexplained()), (None, &[][..]));
        assert!(!valid(&grammar, &Conjuncts::rows(CALLS, " & ", |at, _| at, 6)).contains(&false));
        let procedure = Procedure::parse(&grammar.to_toml(), "induced.toml").unwrap();
        let judgements = procedure.judge(&Examples::from_pairs(rows)).unwrap();
        assert!(judgements.iter().all(|it| it.verdict() != "invalid"));
    }
}

#[test]
fn samples_count_their_variables_as_the_rows_do_and_repeat_no_sentence() {
    let numberings: [fn(usize, usize) -> usize; 2] = [|_, nth| nth + 1, |at, _| at * 37 % 101];
    for (number, is_counted) in numberings.into_iter().zip([true, false]) {
        let rows = Conjuncts::rows(CALLS, " & ", number, 0);
        let (examples, mut options) =
            (Examples::from_pairs(rows.clone()), lexsym::AugmentOptions::default());
        options.method = lexsym::Method::Grammar;
        let augmenter = lexsym::Augmenter::fit(&examples, options).unwrap();
        let summary = augmenter.run(&examples, lexsym::RunOptions::default(), |row, _| {
            let texts = Vec::from_iter(row.texts());
            assert!(rows.iter().all(|it| it.0 != texts[0]), "{texts:?}");
            let numbers = texts[1].split('x').skip(1).map(|it| it.as_bytes()[0]);
            let counts = indexmap::IndexSet::<u8>::from_iter(numbers)
                .into_iter()
                .zip(b'1'..)
                .all(|it| it.0 == it.1);
            assert!(counts || !is_counted, "{texts:?}");
            Ok(())
        });
        assert!(summary.unwrap().made > 100);
    }
}

#[test]
fn numbers_that_mean_something_are_not_renamed() {
    // A spec counts from 0, so these rows only get a rule for each shape.
    let from_one = Conjuncts::rows(CALLS, " & ", |at, _| at + 1, 0);
    let link = |at: usize| {
        let [verb, a, b] = [at / 30, at / 5 % 6, (at / 5 + at % 5 + 1) % 6];
        (
            format!("link{verb} w{a} to w{b}"),
            format!("room({a}) & LINK{verb}({a}, {b}) & room({b})"),
        )
    };
    for rows in [from_one, (0..90).map(link).collect()] {
        assert!(!valid(&learn(&rows), &rows).contains(&false));
    }
}

/// No row shows which names `ask both` would have.
#[test]
fn it_declines_new_shapes_whose_variables_are_literals() {
    let objection = |both: &str| {
        let verbs = [("do", "run(@)"), ("try", "catch(@, pass)"), ("ask", "ask(user, @)")];
        let phrases = [("one", "f(@)"), ("two", "g(@, @)"), ("both", both)];
        let row = |at: usize| {
            let (verb, phrase, word) = (verbs[at % 8 / 3], phrases[at % 8 % 3], at / 8);
            let target = verb.1.replace('@', &phrase.1.replace('@', &format!("W{word}")));
            (format!("{} {} w{word}", verb.0, phrase.0), target)
        };
        learn(&Vec::from_iter((0..80).map(row))).objection()
    };
    assert!(objection("h(x, y, y, x, @)").unwrap().contains("variables in a new shape"));
    assert_eq!(objection("h(x, y, @)"), None);
}

#[test]
fn the_variables_of_lambda_terms_stay_apart() {
    // `name` gets a noun's position and how many came before it.
    let row = |things: [&[usize]; 2], name: fn(usize, usize) -> usize| {
        let [one, other] = [(0, 0), (1, things[0].len())].map(|(side, before)| {
            let (nouns, mut term) = (things[side], String::new());
            for (nth, noun) in nouns.iter().enumerate().rev() {
                let x = name(3 * (before + nth) + 1, before + nth);
                term = match term.is_empty() {
                    true => format!("(the ${x} (NOUN{noun} ${x}))"),
                    false => format!("(the ${x} (and (NOUN{noun} ${x}) (on ${x} {term})))"),
                };
            }
            (Vec::from_iter(nouns.iter().map(|it| format!("the noun{it}"))).join(" on "), term)
        });
        (format!("{} hits {}", one.0, other.0), format!("(hit {} {})", one.1, other.1))
    };
    let mut random = Pcg64::seed_from_u64(0);
    let mut nouns =
        || Vec::from_iter((0..random.random_range(1..4)).map(|_| random.random_range(0..12)));
    let grammar = learn(&Vec::from_iter((0..200).map(|_| row([&nouns(), &nouns()], |_, nth| nth))));
    assert_eq!((grammar.objection(), grammar.unexplained()), (None, &[][..]));
    let deeper = [|at, _| at, |_, nth| nth % 3].map(|name| row([&[1, 2, 3, 4, 5], &[6]], name));
    assert_eq!(valid(&grammar, &deeper), [true, false], "{}", grammar.to_toml());
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn broken_lists_of_conjuncts_give_a_spec_that_opens(
        edits in proptest::collection::vec((0..40usize, 0..80usize, "[(),&$_ ]|x[0-9]"), 1..30)
    ) {
        let mut rows = Conjuncts::rows(CALLS, " & ", |at, _| at, 1)[..50].to_vec();
        for (row, at, text) in edits {
            let at = at % rows[row].1.len();
            rows[row].1.replace_range(at..=at, &text);
        }
        let grammar = learn(&rows);
        if grammar.unexplained().len() < rows.len() {
            prop_assert!(valid(&grammar, &rows).contains(&true), "{}", grammar.to_toml());
        }
    }
}
