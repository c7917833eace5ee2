//! Aligners, and links that users already have.

use lexsym::{Aligner, Dataset, Hmm, Ibm1, Ibm2, Links, ReadOptions, TokenPair};
use proptest::prelude::*;

use crate::common::{Folder, Run, seeded};

type Row = (Vec<String>, Vec<String>);

fn align(aligner: &dyn Aligner, rows: &[Row]) -> Vec<Links> {
    fn borrowed(side: &[String]) -> Vec<&str> {
        side.iter().map(String::as_str).collect()
    }
    let sides: Vec<_> =
        rows.iter().map(|(source, target)| (borrowed(source), borrowed(target))).collect();
    let pairs: Vec<TokenPair<'_>> =
        sides.iter().map(|(source, target)| (&source[..], &target[..])).collect();
    aligner.align(&pairs).unwrap()
}

/// Sentences of five different words, and their word-for-word codes, which share no spelling.
fn coded(rows: usize) -> Vec<Row> {
    let row = |row: usize| {
        let words = (0..5).map(|at| (row + at * (1 + row / 23 % 22)) % 23);
        words.map(|word| (format!("w{word}"), format!("S{word}"))).unzip()
    };
    (0..rows).map(row).collect()
}

fn row(source: &str, target: &str) -> Row {
    let words = |text: &str| text.split(' ').map(str::to_owned).collect();
    (words(source), words(target))
}

fn as_tsv(rows: &[Row]) -> String {
    rows.iter()
        .map(|(source, target)| format!("{}\t{}\n", source.join(" "), target.join(" ")))
        .collect()
}

#[test]
fn every_aligner_cracks_a_code_in_any_word_order() {
    let mut rows = coded(300);
    rows.iter_mut().enumerate().for_each(|(at, (_, target))| target.rotate_right(at % 5));
    for aligner in [&Hmm::new(0) as &dyn Aligner, &Ibm1::default(), &Ibm2::default()] {
        for (at, mut links) in align(aligner, &rows).into_iter().enumerate() {
            links.sort_unstable();
            assert_eq!(links, Links::from_iter((0..5).map(|i| (i, (i + at) % 5))));
        }
    }
}

#[test]
fn the_learned_word_order_places_unknown_words() {
    let mut rows = coded(300);
    rows.push(row("w1 p q r w2", "S1 X Y Z S2"));
    assert_eq!(align(&Hmm::new(0), &rows)[300], [(0, 0), (1, 1), (2, 2), (3, 3), (4, 4)]);
    rows.iter_mut().for_each(|(_, target)| target.reverse());
    assert_eq!(align(&Hmm::new(0), &rows)[300], [(0, 4), (1, 3), (2, 2), (3, 1), (4, 0)]);
}

#[test]
fn spelling_links_names_that_come_once() {
    let mut rows = coded(300);
    rows.iter_mut().enumerate().for_each(|(at, (_, target))| target.rotate_right(at % 5));
    rows.push(row("Texas w1 ohio", "id(ohio) S1 id(texas)"));
    assert_eq!(align(&Hmm::new(0), &rows)[300], [(0, 2), (1, 1), (2, 0)]);
}

#[test]
fn one_word_may_stand_for_a_symbol_several_times() {
    let mut rows = coded(300);
    rows.push(row("w1 w2", "S1 S1 S1 S2"));
    assert_eq!(align(&Hmm::new(0), &rows)[300], [(0, 0), (0, 1), (0, 2), (1, 3)]);
}

#[test]
fn a_very_long_row_is_aligned_in_pieces() {
    let mut rows = coded(600);
    let (sources, targets): (Vec<_>, Vec<_>) = rows.iter().cloned().unzip();
    rows.push((sources.concat(), targets.concat()));
    assert_eq!(align(&Hmm::new(0), &rows)[600], Links::from_iter((0..3000).map(|i| (i, i))));
}

#[test]
fn the_threads_change_nothing() {
    let mut rows = coded(506);
    rows = (0..3000)
        .map(|at| (rows[at % 506].0.clone(), rows[(at + at / 506) % 506].1.clone()))
        .collect();
    let folder = Folder::with(&[("a.tsv", &as_tsv(&rows))]);
    let links = |flags: &str| folder.run(&format!("align a.tsv {flags}")).exits(0).out;
    assert_eq!(links("--threads 1"), links("--threads 5"));
    assert_ne!(links("--seed 1"), links("--seed 2"));
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn any_pairs_get_links_in_range(
        rows in prop::collection::vec([prop::collection::vec("[ab语_]{0,3}", 0..12), prop::collection::vec("[ab语(]{0,3}", 0..12)], 0..8),
    ) {
        let rows: Vec<Row> = rows.into_iter().map(Into::into).collect();
        for aligner in [&Hmm::new(0) as &dyn Aligner, &Ibm1::default(), &Ibm2::default()] {
            let all = align(aligner, &rows);
            prop_assert_eq!(all.len(), rows.len());
            for (links, (source, target)) in all.iter().zip(&rows) {
                prop_assert!(links.iter().all(|&(i, j)| i < source.len() && j < target.len()));
            }
        }
    }
}

const PAINTS: &str = "paint it red\tpaint RED\nlift blue\tBLUE lift\n";
const LINKS: &str = "0-0 2-1\n0-1 1-0\n";

fn converted(data: &str, links: &str) -> Run {
    Folder::with(&[("a.tsv", data), ("a.links", links)])
        .run("align a.tsv --links a.links --skip-bad")
}

/// Each link of the first example's column as `source bytes=target bytes`, with where the latter start.
fn column(source: &str, target: &str, links: &str) -> String {
    let record = serde_json::json!({"source": source, "target": target, "alignment": links});
    let folder = Folder::with(&[("a.jsonl", &record.to_string())]);
    let data = Dataset::read(folder.path("a.jsonl"), &ReadOptions::default()).unwrap();
    let links = match data.links() {
        Ok(links) => links.unwrap().remove(0),
        Err(error) => return error.to_string(),
    };
    let spelled = links
        .into_iter()
        .map(|(i, j)| format!("{}={}@{}", &source[i], &target[j.clone()], j.start));
    spelled.collect::<Vec<_>>().join(" ")
}

#[test]
fn word_pairs_are_found_as_whole_symbols() {
    let pairs =
        "('of', 'ε'), ('states', 'state(all'), ('state', 'state'), (\"o'hare\", 'id(o hare, _)')";
    assert_eq!(
        column("of states state o'hare", "state(stateid(state(all), id(o hare,_)))", pairs),
        "states=state(all)@14 state=state@0 o'hare=id(o hare,_)@26"
    );
    assert_eq!(column("a b", "f(f(f(x)))", "('a', 'f'), ('ε', 'f'), ('b', 'f')"), "a=f@0 b=f@4");
    assert_eq!(column("a b", "A B", "('a', 'A'), ('b', 'slip')"), "a=A@0");
    assert_eq!(column("a b", "A B", "[[0, 1], [1, 0]]"), "a=B@2 b=A@0");
    assert!(
        column("a", "fg(x)", "('a', 'f')")
            .ends_with("line 1: most links do not fit: `f` is not in the target")
    );
    assert!(
        column("a", "f", "('a', 'f', 'g')")
            .ends_with("pair 1 of the links does not have two tokens")
    );
}

#[test]
fn a_column_is_used_only_on_request_and_a_bad_link_names_its_line() {
    let bad =
        "source,target,alignment\npaint it red,paint RED,0-0 2-1\nlift  blue,lift BLUE,0-0 5-1\n";
    let folder =
        Folder::with(&[("a.csv", bad), ("b.csv", &bad.replace("5-1", "1?1")), ("c.tsv", PAINTS)]);
    assert_eq!(folder.run("align a.csv").exits(0).out.lines().count(), 2);
    assert_eq!(folder.run("align b.csv --links column").exits(0).out, "0-0 2-1\n0-0 1-1\n");
    folder
        .run("align a.csv --links column -o out")
        .exits(2)
        .says("a.csv: line 3: the link 5-1 is out of range: the source has 2 tokens");
    let skipping = folder.run("align a.csv --links column --skip-bad").exits(0);
    assert_eq!(skipping.says("a.csv: line 3: the link 5-1").out, "0-0 2-1\n");
    folder.run("fit a.csv --method scfg --skip-bad").exits(3).says("from 0 (skipped)");
    folder.run("align c.tsv --links column").exits(2).says("found no column of links");
    folder.run("align c.tsv --no-target").exits(2).says("each example has 1 text");
    folder.run("align b.csv --links c.tsv -o c.tsv").exits(2).says("would overwrite");
    assert_eq!(folder.names(), ["a.csv", "b.csv", "c.tsv"]);
}

#[test]
fn a_pharaoh_file_has_a_line_for_each_example_or_row() {
    assert_eq!(converted(PAINTS, "2-1 0-0\r\n0-1  1-0\r\n\r\n").exits(0).out, LINKS);
    assert_eq!(converted(PAINTS, "\n1-0").exits(0).out, "\n1-0\n");
    let skipped = PAINTS.replacen('\n', "\nstop\t\n", 1);
    assert_eq!(converted(&skipped, LINKS).exits(0).out, LINKS);
    assert_eq!(converted(&skipped, "0-0 2-1\n\n0-1 1-0\n").exits(0).out, LINKS);
    assert_eq!(
        converted(&PAINTS.replacen('\n', "\n\n", 1), "0-0 2-1\n\n0-1 1-0\n").exits(0).out,
        LINKS
    );
    converted(PAINTS, "0-0\n").exits(2).says("links for 1 pair, but a.tsv has 2 examples");
    converted(PAINTS, "0-0\n0-0\n0-0\n").exits(2).says("a.links: line 3: the file has links for 3");
    converted(PAINTS, "0-0\n0-2\n").exits(2).says("a.links: line 2: the link 0-2 is out of range");
    converted(PAINTS, "0-0\n0:1\n").exits(2).says("line 2: `0:1` is not a link");
}

#[test]
fn giza_files_are_read_in_either_direction() {
    let heading = |pair| {
        format!("# Sentence pair ({pair}) source length 3 target length 2 alignment score : 0.1")
    };
    let file =
        |first: &str, second: &str| format!("{}\n{first}\n{}\n{second}\n", heading(1), heading(2));
    let lift = "blue lift\nNULL ({ }) lift ({ 2 }) blue ({ 1 })";
    let paint = "paint RED\nNULL ({ }) paint ({ 1 }) it ({ }) red ({ 2 })";
    assert_eq!(converted(PAINTS, &file(paint, lift)).exits(0).out, LINKS);
    let reversed = file(
        "paint it red\nNULL ({ 2 }) paint ({ 1 }) RED ({ 3 })",
        "lift blue\nNULL ({ }) BLUE ({ 2 }) lift ({ 1 })",
    );
    assert_eq!(converted(PAINTS, &reversed).exits(0).out, LINKS);
    let accented = file(paint, &lift.replace("blue (", "ble\u{301} ("));
    assert_eq!(converted(&PAINTS.replace("blue", "bl\u{e9}"), &accented).exits(0).out, LINKS);
    let joined = format!("{}\n{lift}\n{}\n{paint}\n", heading(2), heading(1));
    assert_eq!(converted(PAINTS, &joined).exits(0).out, LINKS);
    converted(PAINTS, &file(paint, &lift.replace('2', "3")))
        .exits(2)
        .says("line 6: the link from `lift` to 3 is out of range");
    converted(PAINTS, &file(paint, paint))
        .exits(2)
        .says("line 6: the tokens are not the example's");
    converted(PAINTS, &file(paint, "blue lift"))
        .exits(2)
        .says("line 4: a record of GIZA++ has 3 lines");
}

#[test]
fn giza_cuts_a_side_that_is_over_nine_times_the_other() {
    let record = "# Sentence pair (1)\nBEEP BEEP\nNULL ({ }) ring ({ 1 }) on ({ 2 })\n";
    let row = |beeps| format!("ring on\t{}\n", vec!["BEEP"; beeps].join(" "));
    assert_eq!(converted(&row(19), record).exits(0).out, "0-0 1-1\n");
    converted(&row(18), record).exits(2).says("goes on with `BEEP`");
    let reversed = format!("{}\tring on\n", vec!["BEEP"; 19].join(" "));
    assert_eq!(converted(&reversed, record).exits(0).out, "0-0 1-1\n");
}

#[test]
fn what_tokens_prints_is_read_back() {
    let data = "size of new york\tsize(id(new york))\nsize of ohio\tsize(id(ohio))\ncapital of ohio\tcapital(id(ohio))\n";
    let folder = Folder::with(&[("a.tsv", data)]);
    folder.run("align a.tsv").exits(0).says("--tokens first splits terms");
    folder.run("align a.tsv --tokens -o a.links").exits(0);
    let printed = folder.read("a.links");
    assert!(printed.starts_with("size of new york ||| size id(new~york) ||| 0-0 "), "{printed}");
    assert_eq!(folder.run("align a.tsv --tokens --links a.links").exits(0).out, printed);
}

/// Links the first word to a token near the end, and answers for one pair at a time.
const PROGRAM: &str = "
import json, sys
for line in sys.stdin:
    request = json.loads(line)
    if 'pairs' in request:
        links = [[[0, len(target) - int(sys.argv[1])]] for source, target in request['pairs']]
    start = request.get('from', 0)
    reply = {'id': request['id'], 'links': links[start:start + 1], 'more': sys.argv[2] == 'more'}
    print(json.dumps(reply), flush=True)
";

#[test]
fn a_program_may_answer_in_parts_and_is_not_trusted() {
    let folder = Folder::with(&[("a.tsv", PAINTS), ("p.py", PROGRAM)]);
    let run = |words: &str| {
        folder.run_with(&["align", "a.tsv", "--aligner-program", &format!("python3 p.py {words}")])
    };
    assert_eq!(run("1 more").exits(0).out, "0-1\n0-1\n");
    run("0 more")
        .exits(2)
        .says("gave the link 0-2, which is out of range: pair 1 has 3 and 2 tokens");
    run("1 no").exits(2).says("gave 1 lists of links for 2 pairs");
}
