//! A word is never found inside something larger, and every mention of it moves or none does.

use super::{NONE, beside, lexicon, made};

const DRINKS: [(&str, &str); 2] = [("tea", "TEA"), ("milk", "MILK")];

#[test]
fn addresses_placeholders_and_compounds_stay() {
    let units = [
        "https://shop.test/tea?x=1",
        "tea@shop.test",
        "www.tea.test",
        "menu/tea.html",
        "{tea}",
        "{{ tea }}",
        "%(tea)s",
        "${tea}",
        "$tea",
        "<tea>",
        "#tea",
        "{% if tea %}",
        "$(tea)",
        "tea:8080",
        "tea-time",
        "arn:shop:tea",
        "iced\u{2011}tea",
    ];
    for unit in units {
        let rows = [format!("get tea for {unit} => get(TEA)"), format!("open {unit} => open")];
        assert_eq!(
            made(&rows, Some(&lexicon(&DRINKS))),
            [format!("get milk for {unit} => get(MILK)")]
        );
        let rows = [format!("get tea for {unit}")];
        assert_eq!(
            made(&rows, Some("types.drink = ['tea', 'milk']")),
            [format!("get milk for {unit}")]
        );
    }
}

#[test]
fn a_unit_that_the_target_copies_stays_there_too() {
    let frames = [
        "order @ => order($)",
        "pour some @ => pour($)",
        "is @ left => left($)",
        "no @ today => skip($)",
    ];
    let special = ["order rum from bar@rum.test => order(rum, \"bar@rum.test\")"];
    let expected = ["gin", "milk", "tea"]
        .map(|it| format!("order {it} from bar@rum.test => order({it}, \"bar@rum.test\")"));
    assert_eq!(beside(&frames, &["tea", "milk", "gin", "rum"], &special), expected);
    let rows = ["Pour {tea} now => Tee {tea} einschenken"];
    assert_eq!(made(&rows, Some(&lexicon(&[("tea", "Tee"), ("milk", "Saft")]))), NONE);
}

#[test]
fn a_word_that_may_be_meant_inside_a_unit_stays_everywhere() {
    assert_eq!(made(&["tea and tea-cake => get(TEA, cake(TEA))"], Some(&lexicon(&DRINKS))), NONE);
}

#[test]
fn a_meaning_in_a_state_stays_with_a_unit_that_may_name_it() {
    let spec = "words_in = 'order'\nmeanings_in = 'state'\nfields.order.columns = [1]\nfields.state.columns = [2]\n";
    let rows = ["drain the tea-filled cup => TEA MILK", "drain the tea cup => TEA"];
    assert_eq!(
        made(&rows, Some(&format!("{spec}{}", lexicon(&DRINKS)))),
        ["drain the milk cup => MILK"]
    );
}

#[test]
fn a_contraction_stays_and_a_common_possessive_moves() {
    let (frames, names) =
        (["greet @", "ask @ again", "thank @ warmly", "who is @"], ["Won", "Ira", "Max", "Zoe"]);
    assert_eq!(beside(&frames, &names, &["Won't anyone come"]), NONE);
    let made = beside(&frames, &names, &["fetch Ira's coat", "mend Max's bike"]);
    assert!(made.contains(&"fetch Zoe's coat".to_owned()), "{made:?}");
}

#[test]
fn a_time_a_date_or_an_amount_is_not_cut() {
    let digits = lexicon(&[("4", "4"), ("9", "9")]);
    for (unit, value) in [
        ("4:15", "16:15"),
        ("4 : 15", "16:15"),
        ("4/12", "12-04"),
        ("4,500", "4500"),
        ("4 000", "4000"),
        ("2030-4-1", "x"),
    ] {
        let rows = [format!("book 4 seats for {unit} => book(4, \"{value}\")")];
        assert_eq!(
            made(&rows, Some(&digits)),
            [format!("book 9 seats for {unit} => book(9, \"{value}\")")]
        );
    }
    let frames = [
        "dim to @ => dim($)",
        "add @ eggs => add($)",
        "row @ please => row($)",
        "skip @ pages => skip($)",
    ];
    let special = ["ring at 6:20 => ring(hour=6, minute=20)", "due on 8/6 => due(month=8, day=6)"];
    assert_eq!(beside(&frames, &["6", "8", "20", "55"], &special), NONE);
}

#[test]
fn capitals_follow_the_language_and_no_mention_is_left_behind() {
    let towns = lexicon(&[("ilçe", "DISTRICT"), ("ırmak", "RIVER"), ("köy", "VILLAGE")]);
    let rows = ["Köy nasıl => how(VILLAGE)"];
    assert_eq!(
        made(&rows, Some(&towns)),
        ["Irmak nasıl => how(RIVER)", "İlçe nasıl => how(DISTRICT)"]
    );
    let rows = ["İlçe uzak mı, ilçe nerede => far(DISTRICT)"];
    assert_eq!(made(&rows, Some(&towns))[1], "Köy uzak mı, köy nerede => far(VILLAGE)");

    let drinks = lexicon(&[("thé", "TEA"), ("lait", "MILK")]);
    assert_eq!(made(&["du THE, oui du thé => get(TEA)"], Some(&drinks)), NONE);

    let sizes = lexicon(&[("groß", "BIG"), ("klein", "SMALL")]);
    let rows = ["bitte GROSS, sehr groß => size(BIG)"];
    assert_eq!(made(&rows, Some(&sizes)), ["bitte KLEIN, sehr klein => size(SMALL)"]);
    assert_eq!(made(&rows, Some(&format!("paired = true\n{sizes}"))), NONE);
    assert_eq!(
        made(
            &["visit Bern, yes bern => go(BE)"],
            Some(&lexicon(&[("Bern", "BE"), ("Genf", "GE")]))
        ),
        NONE
    );
}

#[test]
fn a_longer_name_is_not_replaced_in_part() {
    let frames = [
        "sail to @ soon => sail($)",
        "map @ now => map($)",
        "is @ near => near($)",
        "leave @ today => leave($)",
    ];
    let special = frames.map(|it| it.replace('@', "cape town harbour").replace('$', "CPT"));
    let others = beside(
        &frames,
        &["bergen=BGO", "cape town=CPT", "genoa=GOA", "cork=ORK"],
        &special.each_ref().map(String::as_str),
    );
    assert!(
        others.iter().all(|row| !row.contains("harbour") || row.contains("cape town harbour")),
        "{others:?}"
    );
    let states = lexicon(&[("dakota", "dakota"), ("ohio", "ohio")]);
    assert_eq!(made(&["see north dakota => see(north dakota)"], Some(&states)), NONE);
    let towns = lexicon(&[("Kent", "KENT"), ("Devon", "DEVON")]);
    assert_eq!(
        made(&["call Clark Kent => call(KENT)", "tour Kent => tour(KENT)"], Some(&towns)),
        ["tour Devon => tour(DEVON)"]
    );
}

#[test]
fn a_word_of_an_unspaced_script_is_not_found_inside_a_longer_one() {
    let chinese = lexicon(&[("马来", "马来"), ("德国", "德国")]);
    assert_eq!(
        made(&["马来西亚有多大 => area(马来西亚)", "德国有多大 => area(德国)"], Some(&chinese)),
        ["马来有多大 => area(马来)"]
    );
    let japanese = lexicon(&[("山", "MOUNTAIN"), ("川", "RIVER")]);
    assert_eq!(
        made(&["火山の近くの山に行く => go(MOUNTAIN, volcano)"], Some(&japanese)),
        ["火山の近くの川に行く => go(RIVER, volcano)"]
    );
    let thai = lexicon(&[("ชา", "TEA"), ("นม", "MILK")]);
    assert_eq!(
        made(&["ผู้ชายดื่มชา => drink(man, TEA)"], Some(&thai)),
        ["ผู้ชายดื่มนม => drink(man, MILK)"]
    );
}

#[test]
fn a_meaning_never_moves_without_its_word() {
    let hebrew = lexicon(&[("לחם", "BREAD"), ("חלב", "MILK")]);
    let rows = [
        "תביא לחם וחלב => bring(BREAD, MILK)",
        "עוד לחם ולחם => more(BREAD, BREAD)",
        "לחם ושוב הלחם => again(BREAD)",
        "תקנה לחם => buy(BREAD)",
    ];
    assert_eq!(made(&rows, Some(&hebrew)), ["תקנה חלב => buy(MILK)"]);
}

#[test]
fn a_word_keeps_its_meaning_although_it_is_also_seen_with_a_particle() {
    let frames = [
        "@ 사진 => photo($)",
        "내일 @ 일정 => plan($)",
        "@ 맛집 목록 => food($)",
        "지금 @ 교통 => road($)",
    ];
    let special = ["인천은 멀다 => far(ICN)", "광주까지 가자 => go(KWJ)"];
    let others = beside(&frames, &["인천=ICN", "광주=KWJ", "제주=CJU", "울산=USN"], &special);
    assert!(others.iter().all(|row| !row.contains("멀다") && !row.contains("가자")), "{others:?}");
}

#[test]
fn a_grapheme_cluster_is_never_cut() {
    let emoji = lexicon(&[("👋", "WAVE"), ("🌵", "CACTUS")]);
    assert_eq!(
        made(&["send 👋🏿 => send(WAVE)", "post 🌵 => post(CACTUS)"], Some(&emoji)),
        ["post 👋 => post(WAVE)"]
    );
}

#[test]
fn a_digraph_gets_its_capitals_in_dutch_text_alone() {
    let things = lexicon(&[("ijzer", "IRON"), ("hout", "WOOD")]);
    assert_eq!(made(&["Hout blijft => stay(WOOD)"], Some(&things)), ["IJzer blijft => stay(IRON)"]);
    assert_eq!(made(&["IJzer valt => fall(IRON)"], Some(&things)), ["Hout valt => fall(WOOD)"]);
    let papers = lexicon(&[("ijazah", "DIPLOMA"), ("surat", "LETTER")]);
    assert_eq!(
        made(&["Surat hilang => lost(LETTER)"], Some(&papers)),
        ["Ijazah hilang => lost(DIPLOMA)"]
    );
}

#[test]
fn a_new_word_makes_no_longer_one_with_its_neighbour() {
    let things = lexicon(&[("水", "WATER"), ("火", "FIRE"), ("雪", "SNOW")]);
    let made = made(&["请画水和花 => draw(WATER)", "他看雪车 => see(SNOW)"], Some(&things));
    assert!(made.contains(&"请画雪和花 => draw(SNOW)".to_owned()), "{made:?}");
    assert!(!made.iter().any(|it| it.contains("火车")), "{made:?}");
}
