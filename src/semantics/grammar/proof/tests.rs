//! What is proved must survive every map of every row, and each obstacle must be named.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use crate::data::Examples;
use crate::lexicon::{Lexicon, Reader, Symbol, Words};
use crate::semantics::{Composition, Judgement, Procedure};

fn obstacle(procedure: &Procedure, lexicon: &str) -> String {
    procedure.respects(&Lexicon::parse(lexicon, "l.toml").unwrap(), false).unwrap_err()
}

#[test]
fn bundled_lexicons_are_proved_for_their_grammars() {
    for name in ["scan", "arithmetic"] {
        let procedure = Procedure::read(name).unwrap();
        assert_eq!(procedure.respects(&Lexicon::read(name).unwrap(), false), Ok(()));
    }
}

#[test]
fn a_meaning_in_capitals_is_no_obstacle_but_one_with_a_capital_is() {
    let respects = |fields: &str, walk: &str, run: &str| {
        let spec = format!(
            "{fields}\ntypes.v = ['walk', 'run']\nmeanings = {{ walk = '{walk}', run = '{run}' }}\n\
             grammar.rules.s = {{ source = '{{v}} twice', target = '{{v}} {{v}}' }}"
        );
        let procedure = Procedure::parse(&spec, "g.toml").unwrap();
        procedure.respects(procedure.lexicon(), false)
    };
    assert_eq!(respects("", "WALK", "RUN"), Ok(()));
    let obstacle = respects("", "Walk", "Run").unwrap_err();
    assert!(obstacle.contains("read as `Walk`") && obstacle.contains("`words_in`"), "{obstacle}");
    assert_eq!(respects("words_in = 'source'\nmeanings_in = 'target'", "Walk", "Run"), Ok(()));
}

#[test]
fn each_obstacle_is_named() {
    let scan = Procedure::read("scan").unwrap();
    let sides = "types.side = ['left', 'right']\n";
    let meant = "meanings = { left = 'I_TURN_LEFT', right = 'I_TURN_RIGHT' }\n";
    for (lexicon, fault) in [
        ("types.times = ['twice', 'thrice']", "the rule `{action} twice` on line "),
        ("types.times = ['Twice', 'Thrice']", "names `twice`, which the lexicon may or may not"),
        ("types.t = ['walk left', 'x']", "the class `verb` holds `walk`"),
        ("types.t = ['walk', 'left']", "the class `verb`"),
        (sides, "can put `right` with `I_TURN_LEFT`"),
        ("types.t = ['I_WALK', 'I_RUN']", "can put `walk` with `I_RUN`"),
        (&format!("{sides}{meant}spellings.left = ['turn']"), "names `turn`"),
        (&format!("{sides}{meant}fields.source.split = 'characters'"), "different tokens"),
        (&format!("{sides}{meant}fields.query = {{}}"), "a field `query`"),
        (
            &format!("types.side = {{ after = 'f', words = ['left', 'right'] }}\n{meant}"),
            "I_TURN_LEFT#f",
        ),
    ] {
        let obstacle = obstacle(&scan, lexicon);
        assert!(obstacle.contains(fault), "{lexicon}: {obstacle}");
    }
    let digits = "types.digit = { from = 0, to = 9 }";
    assert!(obstacle(&Procedure::read("arithmetic").unwrap(), digits).contains("on `plus`"));
    assert!(obstacle(&Procedure::read("cogs").unwrap(), digits).contains("no words yet"));
}

#[test]
fn a_specs_own_lexicon_is_not_proved_where_text_or_positions_betray_it() {
    for (words, rule, fault) in [
        ("['a', 'b']", "source = '{w}', target = 'is_{w}'", "into one token"),
        ("['a', 'b c']", "source = '{w} {v:w}', target = '{v.position}'", "number of tokens"),
        ("['0', '1']", "source = '{w}', target = '{w.position}'", "writes a position"),
        ("['a', 'B']", "source = '. {w}', target = '{w}'", "their capital"),
        ("['a1', 'bb']", "source = '{w}', target = '{w}'", "a capital turns"),
        ("['a', '+']", "source = 'x {w}', target = '{w}'", "run into its neighbour"),
        ("['a', 'b']", "source = '{w}', where = 'w(_)'", "need not be in the row"),
    ] {
        let spec = format!("types.w = {words}\ngrammar.rules.s = {{ {rule} }}");
        let obstacle = obstacle(&Procedure::parse(&spec, "g.toml").unwrap(), &spec);
        assert!(obstacle.contains(fault), "{spec}: {obstacle}");
    }
}

#[test]
fn a_relation_to_values_that_are_not_the_words_own_is_not_proved() {
    let spec = |values: &str| {
        format!(
            "features = {{ gender = ['m', 'f'], number = ['sg', 'pl'] }}
            types.noun.forms = \"gender sg pl\\n m gato gatos\\n m perro perros\\n f vaca vacas\"
            relations.rare = [['gato', {values}]]
            grammar.rules.s = {{ source = 'el {{noun}}', where = 'rare(noun, _, _)' }}"
        )
    };
    let respects = |spec: String| {
        let procedure = Procedure::parse(&spec, "g.toml").unwrap();
        procedure.respects(procedure.lexicon(), true)
    };
    assert_eq!(respects(spec("'m', 'sg'")), Ok(()));
    // No map of `el gato` looks at `f` or `pl`, so one makes `el perro` of it.
    assert!(respects(spec("'f', 'pl'")).unwrap_err().contains("need not be in the row"));
}

#[test]
fn a_spelling_in_a_target_must_move_with_its_word() {
    let lexicon = "types.side = ['east', 'west']\nmeanings = { east = 'E1', west = 'W1' }";
    let spec = format!(
        "{lexicon}\nspellings.E1 = ['ORIENT']
        grammar.rules.s = {{ source = 'go {{side}}', target = '{{side}} {{side}}' }}"
    );
    let procedure = Procedure::parse(&spec, "g.toml").unwrap();
    assert_eq!(procedure.respects(procedure.lexicon(), false), Ok(()));
    // It turns the target `E1 ORIENT` into `W1 ORIENT`.
    assert!(obstacle(&procedure, lexicon).contains("`ORIENT` for `E1`"));
}

#[test]
fn an_image_must_be_read_as_itself() {
    let spec = "types.w = ['cat']\ngrammar.rules.s = { source = '{w}' }";
    let procedure = Procedure::parse(spec, "g.toml").unwrap();
    let lexicon = r#"{"symbols": [{"name": "cat", "field": "source"},
        {"name": "cat@target", "text": "cat", "field": "target"}],
        "relations": {"means": {"tuples": [["cat", "cat@target"]]}}}"#;
    assert!(obstacle(&procedure, lexicon).contains("as another symbol"));
}

const TYPES: [&str; 3] = [
    "types.noun = ['cat', 'dog', 'pup']",
    "types.verb = ['ran', 'sat']",
    "types.side = ['l', 'r']",
];
const MEANINGS: [&str; 5] = [
    "meanings.cat = 'CAT'",
    "meanings.dog = 'CANIS'",
    "meanings.pup = 'CANIS'",
    "meanings.ran = 'RUN'",
    "meanings.sat = 'SIT'",
];
const RELATION: &str = "relations.before = [['l', 'r']]";
const RULES: &str = "grammar.rules.s = [
    { source = '{noun} {verb}', target = '{verb}({noun})' },
    { source = 'not {noun}', target = 'NONE' },
    { source = '{a:noun} {b:noun}', target = '{b} {a} {b}' },
    { source = '{a:side} {b:side}', target = '{a}', where = 'before(a, b)' },
]";
const TEXTS: [&str; 20] = [
    "cat", "dog", "pup", "ran", "sat", "l", "r", "not", "CAT", "CANIS", "RUN", "SIT", "NONE",
    "Cat", "DOG", "NOT", "L", "cat ran", "new", "(",
];

/// The spec's own lexicon, with lines dropped and texts replaced.
fn mutant(random: &mut Pcg64) -> String {
    let mut lines = vec!["description = ''".to_owned()];
    let rate = *[0.03, 0.1, 0.3].choose(random).unwrap();
    for line in TYPES.iter().chain(&MEANINGS).chain([&RELATION]) {
        let mut pieces: Vec<&str> = line.split('\'').collect();
        for text in pieces.iter_mut().skip(1).step_by(2) {
            *text = if random.random_bool(rate) { TEXTS.choose(random).unwrap() } else { text };
        }
        lines.extend((!random.random_bool(rate)).then(|| pieces.join("'")));
    }
    let extra = ["fixed = ['?']", "spellings.cat = ['?']", "types.more = ['?', 'new']", ""];
    lines.push(extra.choose(random).unwrap().replace('?', TEXTS.choose(random).unwrap()));
    lines.join("\n")
}

fn valid_rows(procedure: &Procedure) -> Examples {
    let firsts = TEXTS[..8].iter().chain(&["Cat", "Not", "L"]);
    let sources: Vec<String> =
        firsts.flat_map(|a| TEXTS[..8].iter().map(move |b| format!("{a} {b}"))).collect();
    let judgements = procedure.judge(&Examples::from_pairs(sources.iter().map(|it| (it, "?"))));
    let targets = judgements.unwrap().into_iter().map(|it| it.finding()?.expected.clone());
    Examples::from_pairs(sources.iter().zip(targets).filter_map(|(it, target)| Some((it, target?))))
}

/// Every injective map of `symbols` that preserves the relations among them.
fn local_maps(lexicon: &Lexicon, symbols: &[Symbol]) -> Vec<Vec<(Symbol, Symbol)>> {
    let mut maps = vec![Vec::new()];
    for (at, &symbol) in symbols.iter().enumerate() {
        let extend = |map: &Vec<(Symbol, Symbol)>| {
            let free = lexicon.symbols().filter(|image| map.iter().all(|pair| pair.1 != *image));
            free.map(|image| [map.as_slice(), &[(symbol, image)]].concat()).collect::<Vec<_>>()
        };
        maps = maps.iter().flat_map(extend).collect();
        maps.retain(|map| lexicon.check_local(&symbols[..=at], map).is_ok());
    }
    maps
}

fn all_images_are_valid(procedure: &Procedure, lexicon: &Lexicon, rows: &Examples) -> bool {
    let (reader, words) = (Reader::new(lexicon, rows, &[]), Words::of(lexicon));
    let mut images = Examples::new(rows.fields());
    for row in rows.iter() {
        let reading = reader.read(lexicon, &words, row);
        for mut moves in local_maps(lexicon, reading.symbols()) {
            moves.retain(|(from, to)| from != to);
            if reading.allows(&moves) {
                images.push_edited(row, &reading.edits(lexicon, &words, &moves).unwrap());
            }
        }
    }
    procedure.judge(&images).unwrap().iter().all(|judgement| *judgement == Judgement::Valid)
}

#[test]
fn no_proved_lexicon_has_a_counterexample() {
    let spec = [&TYPES[..], &MEANINGS, &[RELATION, RULES]].concat().join("\n");
    let procedure = Procedure::parse(&spec, "g.toml").unwrap();
    let rows = valid_rows(&procedure);
    let mut random = Pcg64::seed_from_u64(0);
    let (mut proved, mut refuted) = (0, 0);
    for text in (0..3000).map(|_| mutant(&mut random)) {
        let Ok(lexicon) = Lexicon::parse(&text, "l.toml") else { continue };
        if procedure.respects(&lexicon, false).is_ok() {
            assert!(all_images_are_valid(&procedure, &lexicon, &rows), "{text}");
            proved += 1;
        } else if refuted < 50 {
            refuted += usize::from(!all_images_are_valid(&procedure, &lexicon, &rows));
        }
    }
    // The search must be able to find a counterexample, and must have had proofs to try.
    assert!(proved >= 100 && refuted == 50, "{proved} proved, {refuted} refuted");
}
