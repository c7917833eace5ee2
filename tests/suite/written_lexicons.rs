//! No false verdict on a lexicon that a person wrote.

use std::collections::BTreeSet;

use crate::common::Folder;

/// The rows that the default method makes, sorted.
pub(crate) fn swaps(spec: &str, rows: &str) -> Vec<String> {
    let run = Folder::with(&[("l.toml", spec), ("d.txt", rows)])
        .run("augment d.txt --lexicon l.toml --all");
    assert!([0, 3].contains(&run.code), "{}", run.err);
    Vec::from_iter(BTreeSet::from_iter(run.out.lines().map(str::to_owned)))
}

#[track_caller]
pub(crate) fn refuses(spec: &str, message: &str) {
    Folder::with(&[("l.toml", spec)]).run("test l.toml").exits(2).says(message);
}

#[track_caller]
fn accepts(spec: &str) {
    Folder::with(&[("l.toml", spec)]).run("test l.toml").exits(3);
}

#[test]
fn only_means_gives_meanings() {
    let spec = "types = { river = ['Nile', 'Po'], sea = ['Red', 'Adriatic'] }
        relations.into = [['Nile', 'Red'], ['Po', 'Adriatic']]
        expect = [{ holds = ['Nile', 'Po'] }]";
    Folder::with(&[("l.toml", spec)]).run("test l.toml").exits(1).says("into(Po, Red)");
}

#[test]
fn a_swap_keeps_relations_through_symbols_that_are_in_no_row() {
    let spec = "types = { det = ['le', 'la'], noun = ['lit', 'sac', 'mer', 'rue'], sex = ['M', 'F'] }
        relations.has = [['le', 'M'], ['lit', 'M'], ['sac', 'M'], ['la', 'F'], ['mer', 'F'], ['rue', 'F']]";
    assert_eq!(swaps(spec, "le lit\n"), ["la mer", "la rue", "le sac"]);

    let tree = "types.noun = ['plant', 'tree', 'moss', 'oak', 'elm']
        relations.isa = [['tree', 'plant'], ['moss', 'plant'], ['oak', 'tree'], ['elm', 'tree']]";
    assert_eq!(swaps(tree, "every oak is a plant\n"), ["every elm is a plant"]);
    let by_meaning = "types.noun = ['oak', 'elm', 'moss']
        meanings = { oak = 'OAK', elm = 'ELM', moss = 'MOSS' }
        relations.taller = [['OAK', 'MOSS'], ['ELM', 'MOSS']]";
    assert_eq!(swaps(by_meaning, "climb the oak\n"), ["climb the elm"]);
}

#[test]
fn a_swap_carries_along_what_a_symmetry_must() {
    let folder =
        Folder::with(&[("d.tsv", "four days after Monday\tFRI\n"), ("s.txt", "2 + 3 = 5\n")]);
    let run = folder.run("augment d.tsv --lexicon weekdays --all -o new.tsv");
    run.exits(0).says("made 6 new");
    assert!(folder.read("new.tsv").contains("four days after Friday\tTUE\n"));
    folder.run("verify new.tsv --lexicon weekdays --against d.tsv").exits(0);
    folder.run("augment s.txt --lexicon arithmetic").exits(3).says("--method local");
}

#[test]
fn a_word_that_stands_once_and_is_like_another_is_a_mistake() {
    let types = "[types]\nverb = ['climb', 'swim']\n";
    refuses(&format!("fixed = ['cilmb']\n{types}"), "did you mean `climb`?");
    refuses(&format!("fixed = ['Swim']\n{types}"), "did you mean `swim`?");
    refuses(&format!("{types}[meanings]\nswim = 'SWIM'\nclimp = 'CLIMB'"), "did you mean `climb`?");
    refuses("scope = 'db'\nwithin.a = { fixed = ['Lienx'], types.town = ['Lienz'] }", "`Lienz`?");
    accepts("fixed = ['the', 'not']\ntypes.w = ['she', 'hot']");
    accepts(&format!("fixed = ['yes', 'swims']\n{types}[meanings]\nhello = 'HELLO'"));
    accepts(&format!("{types}[meanings]\nswim = 'SWIM'\nswam = 'SWIM'"));
}

#[test]
fn a_meaning_in_no_type_is_noted_beside_a_word_that_lacks_one() {
    let notes = |meanings: &str| {
        let spec = format!("types.verb = ['climb', 'swim']\n[meanings]\nswim = 'SWIM'\n{meanings}");
        lexsym::Lexicon::parse(&spec, "l").unwrap().notes().concat()
    };
    assert!(notes("ascend = 'UP'").contains("line 4: `ascend` is in no type, while `climb`"));
    assert_eq!(["swam = 'SWIM'", "climb = 'UP'\nhello = 'HI'"].map(notes), ["", ""]);
}

#[test]
fn a_phrase_that_the_start_never_reaches_refutes_no_row() {
    let spec =
        |more: &str| format!("types.v = ['hop']\n[grammar]\nrules.command = '{{v}}'\n{more}");
    refuses(&spec("rules.comand = '{v} twice'"), "did you mean `command`?");
    refuses(&spec("rules.list = '{command} {command}'"), "start = \"list\"");
    accepts(&spec("rules.list = '{command} {command}'\nstart = 'command'"));
    let verify = |more: &str| {
        Folder::with(&[("l.toml", &spec(more)), ("d.txt", "hop\nhop twice\n")])
            .run("verify d.txt --composition l.toml")
    };
    verify("rules.repeat = '{v} twice'").exits(3).says("unknown word");
    verify("rules.repeat = '{v} twice'\nstart = 'command'").exits(1).says("no parse");
}

#[test]
fn a_variable_that_stands_once_is_a_mistake_where_another_could_be_meant() {
    let spec = |source: &str, conditions: &str| {
        format!(
            "types.n = {{ from = 1, to = 4 }}
            relations = {{ half = [[2, 1], [4, 2]], odd = [1, 3] }}
            grammar.rules.s = {{ source = '{source}', where = {conditions} }}"
        )
    };
    refuses(&spec("{a:n} halved is {result:n}", "'half(a, reslt)'"), "did you mean `result`?");
    refuses(&spec("{a:n} halved is {b:n}", "'half(a, c)'"), "did you mean `b`?");
    refuses(&spec("{a:n} is twice odd", "['half(a, x)', 'odd(y)']"), "stands nowhere else");
    refuses(&spec("{a:n} halved is {b:n}", "['half(a, B)', 'odd(b)']"), "did you mean `b`?");
    let idle = spec("{a:n} is big", "'size(a, large)'")
        .replace("odd =", "size = [[1, 1], [2, 1], [3, 2], [4, 2]], odd =");
    refuses(&idle, "every word meets this condition");
    accepts(&spec("{a:n} is even", "'half(a, x)'"));
    accepts(&spec("{a:n} is even, unlike {b:n}", "['half(a, _)', 'half(_, _)']"));
}

const LOGIC: &str = "
    types.thing = ['rain', 'snow', 'hail']
    grammar.rules.s = { source = 'neither {a:thing} nor {b:thing}', target = 'and(not({a}), not({b}))' }
    [equations]
    associative_commutative = ['and', 'or']
    rules.de_morgan = 'not(and(?a, ?b)) = or(not(?a), not(?b))'
    rules.twice = 'not(not(?a)) -> ?a'";

#[test]
fn an_operator_that_stands_once_and_is_like_another_is_a_mistake() {
    refuses(&LOGIC.replace("['and',", "['nad',"), "did you mean `and`?");
    refuses(&LOGIC.replace("'not(not(", "'not(nto("), "did you mean `not`?");
    let constants = "rules.unit = 'and(?a, true) -> ?a'\nrules.zero = 'or(?a, ture) -> true'";
    refuses(&format!("{LOGIC}\n{constants}"), "did you mean `true`?");
    accepts(&format!("{LOGIC}\nrules.nor = 'nor(?a, ?b) = not(or(?a, ?b))'"));
    accepts(&(LOGIC.replace("'not(not(", "'not(nto(") + "\noperators = ['nto']"));
}

#[test]
fn a_law_needs_an_operator_that_stands_elsewhere() {
    refuses(&format!("{LOGIC}\ncommutative = ['both']"), "`both` stands nowhere else");
    accepts(&LOGIC.replace("'or']", "'or', 'spare']"));
}

#[test]
fn a_variable_without_its_mark_is_told_from_a_constant() {
    let with = |rules: &str| format!("{LOGIC}\n{rules}");
    for rule in ["not(not(?a)) -> a", "not(not(x)) -> x", "or(?a, b) = or(b, ?a)", "or(x, 1) -> 1"]
    {
        refuses(&with(&format!("rules.slip = '{rule}'")), "did you mean `?");
    }
    accepts(&with("rules.unit = 'or(?a, e) -> ?a'\nrules.own = 'not(e) -> e'"));
    accepts(&with("rules.zero = 'and(?a, false) -> false'"));
    accepts(&with("rules.own = 'not(x) -> x'\noperators = ['x']"));
    accepts(&with("rules.own = 'not(a) -> a'").replace("'hail'", "'a'"));
}

#[test]
fn terms_are_unequal_only_where_that_is_shown() {
    let verdict = |target: &str| {
        let row = format!("neither rain nor snow\t{target}\n");
        Folder::with(&[("l.toml", LOGIC), ("d.tsv", &row)])
            .run("verify d.tsv --composition l.toml")
            .code
    };
    // It is equal, but only by way of a double negation that no rule adds.
    assert_ne!(verdict("not(or(rain, snow))"), 1);
    assert_eq!(verdict("and(not(snow), not(not(not(rain))))"), 0);
    for wrong in
        ["not(and(rain, snow))", "and(not(rain), not(hail))", "and(not(rain), snow)", "rain"]
    {
        assert_eq!(verdict(wrong), 1, "{wrong}");
    }
}

fn soundness(spec: &str, rows: &str, flags: &str) -> crate::common::Run {
    let folder = Folder::with(&[("l.toml", spec), ("d.tsv", rows)]);
    folder.run(&format!("soundness d.tsv --lexicon l.toml --composition l.toml{flags}"))
}

#[test]
fn soundness_never_passes_on_rows_that_the_grammar_does_not_accept() {
    let spec =
        "types.w = ['hop', 'dig']\ngrammar.rules.s = { source = '{w} again', target = '{w} {w}' }";
    soundness(spec, "hop again\thop hop\n", "").exits(0).says("`image_derivable`");
    soundness(spec, "hop again\thop\nfly\tfly\n", "").exits(3).says("accepts none of the 2 rows");
    let run = soundness(spec, "hop again\thop hop\nfly\tfly\n", "");
    run.exits(3).says("does not accept 1 of the 2 rows (line 2: unknown word)");
}

#[test]
fn soundness_tries_the_grammars_own_sentences() {
    let spec = "types = { w = ['hop', 'dig'], way = ['once', 'again'] }
        grammar.rules.s = [
            { source = '{w}', target = '{w}' },
            { source = '{w} once', target = '{w}' },
            { source = '{w} again', target = '{w} {w}' },
        ]";
    soundness(spec, "hop\thop\n", "").exits(1).says("once -> again");
}

#[test]
fn a_condition_through_a_hidden_word_is_sound_unless_maps_are_local() {
    let spec = "types = { det = ['le', 'la'], noun = ['lit', 'mer'], sex = ['M', 'F'] }
        relations.has = [['le', 'M'], ['lit', 'M'], ['la', 'F'], ['mer', 'F']]
        grammar.rules.s = { source = '{det} {noun}', where = ['has(det, g)', 'has(noun, g)'] }";
    soundness(spec, "le lit\n", "").exits(0).says("proved");
    soundness(spec, "le lit\n", " --local").exits(1);
}

#[test]
fn a_word_may_be_spelled_otherwise_in_a_condition_and_in_a_target() {
    let spec = "types.side = ['east', 'west']
        spellings.east = ['orient']
        relations.faces = [['east', 'west'], ['west', 'east']]
        grammar.rules.s = { source = 'opposite {a:side}', target = '{b}', where = 'faces(a, b)' }";
    soundness(spec, "opposite orient\twest\nopposite west\torient\n", "").exits(0).says("proved");
    soundness(spec, "opposite orient\torient\n", "").exits(3).says("wrong meaning");
}
