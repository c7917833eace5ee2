//! Which values come into which slots.

use super::marked_file;
use crate::common::Folder;

/// The new sentences with their marks, and their intents.
fn made(rows: &[(&str, &str)], flags: &str) -> Vec<String> {
    let run = Folder::with(&[("a.tsv", &marked_file(rows))]).run(&format!("augment a.tsv {flags}"));
    assert!(run.code == 0 || run.code == 3, "{run:?}");
    run.out.lines().skip(1).map(|line| line.replace(" : ", ":")).collect()
}

#[track_caller]
fn has(rows: &[String], wanted: &[&str], unwanted: &[&str]) {
    let holds = |text: &&str| rows.iter().any(|row| row.contains(text));
    assert!(wanted.iter().all(holds) && !unwanted.iter().any(holds), "{rows:#?}");
}

#[test]
fn only_annotated_words_move_and_all_slots_may_at_once() {
    let rows = [
        ("fly to [city:Oslo] on [day:Monday]", "fly"),
        ("drive to [city:Lima] on [day:Friday]", "fly"),
    ];
    let all = made(&rows, "--all");
    assert_eq!(all.len(), 6);
    has(
        &all,
        &["fly to [city:Lima] on [day:Friday]\tfly"],
        &["drive to [city:Lima] on [day:Friday]"],
    );
}

#[test]
fn slots_that_share_values_are_one_type_but_not_through_a_third() {
    let rows = [
        "go from [from:Oslo] now",
        "go from [from:Lima] now",
        "go from [from:Rome] now",
        "go to [to:Oslo] now",
        "go to [to:Lima] now",
        "go to [to:Berlin] now",
        "go to [to:Toto] now",
        "put on [song:Berlin] now",
        "put on [song:Toto] now",
        "put on [song:Help] now",
    ];
    let all = made(&rows.map(|it| (it, "ask")), "--all");
    has(&all, &["[to:Rome]"], &["[from:Help]", "[song:Rome]"]);
}

#[test]
fn a_rare_value_gets_as_many_rows_as_a_common_one() {
    let frames = Vec::from_iter((0..90).map(|nth| {
        format!("call{nth} [who:{}] now", if nth < 88 { "Ann" } else { ["Bob", "Cy"][nth - 88] })
    }));
    let all = made(&Vec::from_iter(frames.iter().map(|it| (&**it, "call"))), "--count 60");
    let count = |name: &str| all.iter().filter(|row| row.contains(name)).count();
    assert!(count("Bob") >= 20 && count("Cy") >= 20, "{all:?}");
}

#[test]
fn a_value_keeps_to_the_intent_that_it_decides() {
    let rows = [
        ("turn [state:on] the fan", "start"),
        ("switch [state:on] the lamp", "start"),
        ("power [state:up] the oven", "start"),
        ("turn [state:off] the radio", "stop"),
        ("switch [state:off] the pump", "stop"),
        ("shut [state:down] the mill", "stop"),
    ];
    let all = made(&rows, "--all");
    let is_right =
        |row: &String| row.ends_with("start") == (row.contains(":on]") || row.contains(":up]"));
    assert!(!all.is_empty() && all.iter().all(is_right), "{all:?}");
}

#[test]
fn a_value_with_a_preposition_follows_no_other() {
    let rows = [
        "wake me [time:at noon]",
        "ring [time:at dawn]",
        "call at [time:midnight]",
        "meet at [time:dusk]",
        "look at it",
        "stay at home",
    ];
    let all = made(&rows.map(|it| (it, "plan")), "--all");
    has(
        &all,
        &["wake me [time:at dawn]", "call at [time:dusk]"],
        &["at [time:at", "me [time:dusk]"],
    );
}

#[test]
fn an_article_keeps_the_values_that_suit_it() {
    let rows = [
        "buy a [fruit:pear]",
        "peel an [fruit:apple]",
        "eat a [fruit:plum]",
        "cut an [fruit:orange]",
    ];
    has(
        &made(&rows.map(|it| (it, "do")), "--all"),
        &["buy a [fruit:plum]"],
        &["a [fruit:apple]", "a [fruit:orange]", "an [fruit:p"],
    );
    let rows = [
        "spiele ein [was:Lied]",
        "suche ein [was:Album]",
        "spiele eine [was:Oper]",
        "kaufe eine [was:Arie]",
        "suche einen [was:Walzer]",
        "kaufe einen [was:Marsch]",
    ];
    let all = made(&rows.map(|it| (it, "musik")), "--all");
    let phrase = |row: &str| row.split_once(' ').unwrap().1.replace("\tmusik", "");
    assert!(
        !all.is_empty() && all.iter().all(|new| rows.iter().any(|old| phrase(old) == phrase(new))),
        "{all:?}"
    );
}

#[test]
fn every_mention_moves_or_none_does() {
    let rows = [
        "[who:Ann] met [who:Ann]",
        "tell [who:Bob] that bob is late",
        "ask [who:Cy Young] for [who:Cy]",
        "call [who:Dee]",
    ];
    let all = made(&rows.map(|it| (it, "say")), "--all");
    has(&all, &["[who:Dee] met [who:Dee]", "call [who:Bob]"], &["that bob", "ask "]);
    assert_eq!(made(&rows.map(|it| (it, "say")), "--all --keep Dee --keep Ann"), [""; 0]);
}

#[test]
fn a_capital_stays_with_the_sentence_and_numbers_keep_their_order() {
    let rows = ["[day:Tomorrow] is fine", "come [day:today]", "not before tomorrow"];
    has(
        &made(&rows.map(|it| (it, "say")), "--all"),
        &["[day:Today] is fine", "come [day:tomorrow]"],
        &[],
    );
    let rows = ["from [n:2] to [n:5]", "from [n:3] to [n:9]"];
    has(
        &made(&rows.map(|it| (it, "say")), "--all"),
        &["from [n:2] to [n:9]"],
        &["from [n:9]", "to [n:2]", "[n:5] to [n:3]"],
    );
}

#[test]
fn like_rows_of_two_intents_keep_their_own_values() {
    let rows = [
        ("may I have a [item:tea]", "drink"),
        ("bring me a [item:cola]", "drink"),
        ("could I have a [item:sandwich]", "food"),
        ("I fancy a [item:salad]", "food"),
    ];
    has(
        &made(&rows, "--all"),
        &["me a [item:tea]\tdrink"],
        &["tea]\tfood", "cola]\tfood", "salad]\tdrink"],
    );
}

#[test]
fn an_ending_keeps_to_the_words_that_choose_it() {
    let rows = [
        "cerca bella [posto:pizzeria]",
        "trova bella [posto:taverna]",
        "apri bella [posto:birreria]",
        "cerca nuovo [posto:mercato]",
        "trova nuovo [posto:negozio]",
        "apri nuovo [posto:museo]",
        "vado in buona [posto:cantina]",
        "sono in buona [posto:locanda]",
        "vado in primo [posto:chiosco]",
        "sono in primo [posto:teatro]",
    ];
    let all = made(&rows.map(|it| (it, "vai")), "--all");
    assert!(all.iter().all(|row| row.contains("a [") == row.contains("a]")), "{all:?}");
    has(&all, &["cerca bella [posto:cantina]"], &[]);
}
