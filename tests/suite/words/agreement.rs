//! What comes and goes with a word is repaired, or keeps it from moving.

use super::{NONE, beside, made, ordinary};
use crate::common::Folder;

const FRAMES: [&str; 4] = [
    "feed the @ => feed($)",
    "draw one @ => draw($)",
    "find my @ => find($)",
    "name that @ => name($)",
];
const ANIMALS: [&str; 4] = ["otter=OTTER", "goat=GOAT", "eagle=EAGLE", "zebra=ZEBRA"];
const WITH_ARTICLES: [&str; 2] = ["adopt a goat => adopt(GOAT)", "An otter swims => swim(OTTER)"];

#[test]
fn an_article_is_repaired_for_the_sound_after_it() {
    let expected = [
        "A goat swims => swim(GOAT)",
        "A zebra swims => swim(ZEBRA)",
        "An eagle swims => swim(EAGLE)",
        "adopt a zebra => adopt(ZEBRA)",
        "adopt an eagle => adopt(EAGLE)",
        "adopt an otter => adopt(OTTER)",
    ];
    assert_eq!(beside(&FRAMES, &ANIMALS, &WITH_ARTICLES), expected);
}

#[test]
fn a_repaired_row_is_traced_and_an_unrepaired_one_is_not() {
    let rows = [ordinary(&FRAMES, &ANIMALS).0, WITH_ARTICLES.map(str::to_owned).to_vec()].concat();
    let data = rows.join("\n").replace(" => ", "\t");
    let folder = Folder::with(&[("d.tsv", &data), ("wrong.tsv", "adopt a eagle\tadopt(EAGLE)\n")]);
    folder.run("augment d.tsv --all -o new.tsv --provenance p.jsonl").exits(0);
    for flags in ["", " --provenance p.jsonl"] {
        assert_eq!(
            folder.run(&format!("verify new.tsv --against d.tsv --json{flags}")).images(),
            10
        );
    }
    assert_eq!(folder.run("verify wrong.tsv --against d.tsv --json").images(), 0);
}

#[test]
fn a_parse_that_repeats_the_article_gets_no_repair() {
    let rows = [
        "pet a goat => [IN:PET pet a [SL:ANIMAL goat ] ]",
        "see an otter => [IN:SEE see an [SL:ANIMAL otter ] ]",
        "see the eagle => [IN:SEE see the [SL:ANIMAL eagle ] ]",
    ];
    let made = made(&rows, None);
    let sources = Vec::from_iter(made.iter().map(|row| row.split(" => ").next().unwrap()));
    assert_eq!(sources, ["see an eagle", "see the goat", "see the otter"]);
}

#[test]
fn an_elision_is_made_where_the_data_shows_it() {
    let frames = [
        "saluta @ => greet($)",
        "chiama @ subito => call($)",
        "cerca @ domani => find($)",
        "avvisa @ ora => warn($)",
    ];
    let special = ["la casa d'Elena => house(Elena)", "il cane di Luca => dog(Luca)"];
    let expected = [
        "il cane d'Elena => dog(Elena)",
        "il cane d'Ivo => dog(Ivo)",
        "il cane di Sara => dog(Sara)",
        "la casa d'Ivo => house(Ivo)",
        "la casa di Luca => house(Luca)",
    ];
    assert_eq!(beside(&frames, &["Elena", "Luca", "Ivo", "Sara"], &special), expected);
}

#[test]
fn a_suffix_keeps_to_the_words_that_were_seen_with_it() {
    let frames = [
        "@ nerede => where($)",
        "@ haberleri oku => news($)",
        "yarın @ nasıl => how($)",
        "@ resmini aç => show($)",
    ];
    let special = [
        "Bursa'dan kalk => leave(Bursa)",
        "Konya'dan dön => back(Konya)",
        "Rize'ye git => go(Rize)",
    ];
    let expected = ["Bursa'dan dön => back(Bursa)", "Konya'dan kalk => leave(Konya)"];
    assert_eq!(beside(&frames, &["Bursa", "Rize", "Konya", "Muş"], &special), expected);
}

#[test]
fn only_names_that_take_the_same_pronoun_are_exchanged_before_one() {
    let rows = [
        "frag Jonas ob er kommt => ask(Jonas)",
        "frag Petra ob sie kommt => ask(Petra)",
        "frag Uwe ob er kommt => ask(Uwe)",
        "grüß Lotte und ihre Eltern => greet(Lotte)",
        "grüß Petra und ihre Eltern => greet(Petra)",
        "grüß Uwe und seine Eltern => greet(Uwe)",
        "suche Lotte => find(Lotte)",
        "suche Jonas => find(Jonas)",
        "suche Uwe => find(Uwe)",
    ];
    let expected = ["frag Lotte ob sie kommt => ask(Lotte)", "suche Petra => find(Petra)"];
    let made = made(&rows, None);
    assert!(expected.iter().all(|it| made.contains(&it.to_string())), "{made:?}");
    let is_right =
        |row: &&String| expected.contains(&row.as_str()) || row.starts_with("grüß Jonas und seine");
    assert_eq!(
        Vec::from_iter(made.iter().filter(|row| !is_right(row))),
        NONE.map(String::from).each_ref()
    );
}

#[test]
fn articles_that_are_spelled_unlike_keep_their_nouns() {
    let frames = [
        "zoek mijn @ => find($)",
        "verkoop jouw @ => sell($)",
        "geen @ meer => lack($)",
        "welk merk @ => brand($)",
    ];
    let special = ["poets de fiets => clean(BIKE)", "open het raam => open(WINDOW)"];
    assert_eq!(
        beside(&frames, &["fiets=BIKE", "raam=WINDOW", "boek=BOOK", "tafel=TABLE"], &special),
        NONE
    );
}

#[test]
fn a_value_keeps_to_the_forms_of_an_article_that_other_slots_show_to_decline() {
    let row = |(verb, article, slot, value): (&str, &str, &str, &str)| {
        let words = format!("{verb} {article}");
        format!("{} {value} => [IN:DO {} [SL:{slot} {value} ] ]", words.trim(), words.trim())
    };
    let rows = [
        ("spiel", "einen", "MUSIC", "Walzer"),
        ("sing", "einen", "MUSIC", "Kanon"),
        ("übe", "", "MUSIC", "Jazz"),
        ("koch", "eine", "FOOD", "Suppe"),
        ("back", "eine", "FOOD", "Torte"),
        ("wohn in", "einem", "HOME", "Zelt"),
        ("schlaf in", "einem", "HOME", "Boot"),
    ];
    let made = made(&rows.map(row), None);
    let music =
        made.iter().filter(|it| it.contains("MUSIC")).map(|it| it.split(" => ").next().unwrap());
    assert_eq!(Vec::from_iter(music), ["sing einen Walzer", "spiel einen Kanon"]);
}

#[test]
fn a_value_with_several_forms_is_exchanged_only_in_one() {
    let rows =
        [("give 1", "star"), ("give 4", "stars"), ("give 4", "points"), ("award 3", "stars")]
            .map(|(words, unit)| format!("{words} {unit} => [IN:RATE {words} [SL:UNIT {unit} ] ]"));
    assert_eq!(made(&rows, None), ["award 3 points => [IN:RATE award 3 [SL:UNIT points ] ]"]);
}

#[test]
fn words_that_keep_to_unlike_sentences_are_no_classes() {
    let frames = [
        "ring @ now => ring($)",
        "where is @ => find($)",
        "send @ a note => note($)",
        "ask @ to tea => ask($)",
    ];
    let row = |(name, nth): (usize, usize)| {
        frames[(name + nth) % 4].replace(['@', '$'], &format!("n{name}"))
    };
    let rows = Vec::from_iter((0..200).flat_map(|name| [(name, 0), (name, 1)]).map(row));
    assert_eq!(made(&rows, None).len(), 400);
}

const CALLS: [&str; 4] = [
    "invite @ today => invite($)",
    "please thank @ => thank($)",
    "where lives @ => home($)",
    "forget @ => forget($)",
];
const NAMES: [&str; 4] = ["Karl", "Nora", "Emil", "Vera"];

#[test]
fn a_pronoun_keeps_to_its_names_although_no_like_frame_has_its_rival() {
    let lone = ["warn Karl before he leaves => warn(Karl)"];
    assert_eq!(beside(&CALLS, &NAMES, &lone), NONE);
    let alike = [
        "zodra zij komt begroet Nora => greet(Nora)",
        "vraag Karl of hij kan => ask(Karl)",
        "vraag Emil of hij kan => ask(Emil)",
    ];
    assert_eq!(beside(&CALLS, &NAMES, &alike), NONE);
    // Other pronouns show that the names have classes, and which are of one.
    let shown = [
        "besuch Karl und hilf ihm => visit(Karl)",
        "besuch Emil und hilf ihm => visit(Emil)",
        "besuch Nora und hilf ihr => visit(Nora)",
        "sobald er kommt begrüße Karl => greet(Karl)",
    ];
    assert_eq!(beside(&CALLS, &NAMES, &shown), ["sobald er kommt begrüße Emil => greet(Emil)"]);
}

#[test]
fn a_particle_keeps_to_its_words_where_suffixes_differ() {
    let frames = [
        "@ nerede => where($)",
        "yarın @ nasıl => how($)",
        "@ resmi => show($)",
        "@ kaçta => when($)",
    ];
    let special = [
        "tren'e koş => run(tren)",
        "vapur'a bin => ride(vapur)",
        "vapur da kalktı => left(vapur)",
        "uçak da kalktı => left(uçak)",
    ];
    assert_eq!(beside(&frames, &["tren", "vapur", "uçak", "gemi"], &special), NONE);
}

#[test]
fn an_article_gets_no_vowel_where_other_rows_elide_one_like_it() {
    let frames = [
        "quin @ vols => which($)",
        "cap @ nou => none($)",
        "aquest @ cau => fall($)",
        "un altre @ => other($)",
    ];
    let special = ["porta el cotxe => bring(CAR)", "tanca l'aixeta => shut"];
    assert_eq!(
        beside(&frames, &["cotxe=CAR", "arbre=TREE", "gos=DOG", "pont=BRIDGE"], &special),
        ["porta el gos => bring(DOG)", "porta el pont => bring(BRIDGE)"]
    );
}

#[test]
fn a_number_keeps_to_the_range_that_its_neighbour_may_have() {
    let frames = [
        "buy @ stamps => buy($)",
        "walk @ steps => walk($)",
        "page @ please => page($)",
        "add @ nails => add($)",
    ];
    let special = ["ring at 9 o'clock => ring(9)", "due May 9 => due(9)"];
    let made = beside(&frames, &["5", "9", "40", "75"], &special);
    assert_eq!(made, ["due May 5 => due(5)", "ring at 5 o'clock => ring(5)"]);
    let hours = ["2", "5", "9"].map(|it| format!("um {it} Uhr => ring({it})"));
    let numbers = ["2", "3", "5", "9", "30", "40", "55", "75"];
    let made = beside(&frames, &numbers, &hours.each_ref().map(String::as_str));
    assert_eq!(made, ["um 3 Uhr => ring(3)"]);
}

#[test]
fn an_english_reflexive_keeps_to_its_gender_although_no_row_has_the_other() {
    let men = [
        "tell Karl to wash himself => wash(Karl)",
        "tell Emil to wash himself => wash(Emil)",
        "has Nora met him => met(Nora)",
    ];
    assert_eq!(beside(&CALLS, &NAMES, &men), NONE);
    let slots = [
        "tell Karl to wash himself => tell [who : Karl] to wash himself",
        "call Nora => call [who : Nora]",
    ];
    assert_eq!(made(&slots, None), ["call Karl => call [who : Karl]"]);
}

#[test]
fn words_with_unlike_articles_keep_to_a_third_one_too() {
    let rows = [
        "spiel eine Oper => spiel eine [k : Oper]",
        "spiel ein Lied => spiel ein [k : Lied]",
        "ich mag die Oper => ich mag die [k : Oper]",
    ];
    assert_eq!(made(&rows, None), NONE);
}
