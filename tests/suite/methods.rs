//! `augment --method group` and `--method local`.

use std::collections::{BTreeMap, BTreeSet};

use crate::common::structures::{structures, tuples};
use crate::common::{Folder, Run};
use lexsym::{Amount, AugmentOptions, Augmenter, Examples, Lexicon, Method, RunOptions};
use proptest::prelude::*;

fn run(data: &str, flags: &str) -> Run {
    Folder::with(&[("d.txt", data)]).run(&format!("augment d.txt {flags}"))
}

fn fit(lexicon: Lexicon, method: Method, sentence: &str) -> (Augmenter, Examples) {
    let (mut examples, mut options) = (Examples::new(["source"]), AugmentOptions::default());
    examples.push(&[sentence]).unwrap();
    (options.lexicon, options.method) = (Some(lexicon), method);
    (Augmenter::fit(&examples, options).unwrap(), examples)
}

#[test]
fn a_sum_has_25_local_images_and_no_symmetric_one() {
    let sums = run("2 + 3 = 5\n", "--lexicon arithmetic --method local --all").rows();
    assert_eq!(sums.len(), 25);
    for sum in sums {
        let digits: Vec<u32> = sum.chars().filter_map(|c| c.to_digit(10)).collect();
        assert_eq!(digits[0] + digits[1], digits[2], "{sum}");
    }
    run("2 + 3 = 5\n", "--lexicon arithmetic --method group").exits(3).says("--method local");
}

#[test]
fn all_gives_the_orbit_and_kept_words_stay() {
    let row = "walk left and run\tI_TURN_LEFT I_WALK I_RUN\n";
    assert_eq!(run(row, "--lexicon scan --method group --all").rows().len(), 4 * 3 * 2 - 1);
    for method in ["group", "local"] {
        let kept =
            run(row, &format!("--lexicon scan --method {method} --all --keep run --keep left"))
                .rows();
        assert_eq!(
            kept,
            [
                "jump left and run\tI_TURN_LEFT I_JUMP I_RUN",
                "look left and run\tI_TURN_LEFT I_LOOK I_RUN"
            ]
        );
    }
}

#[test]
fn weekdays_keep_their_distance_under_every_method() {
    let all = |method: &str| {
        run("two days after Monday\tWED\n", &format!("--lexicon weekdays --all --method {method}"))
    };
    let rotations = all("group").says("after Saturday\tMON").rows();
    assert_eq!((rotations.len(), &all("local").rows()), (6, &rotations));
    assert_eq!(all("swap").rows(), rotations);
}

#[test]
fn group_draws_are_uniform_over_the_orbit() {
    let (augmenter, _) = fit(Lexicon::read("scan").unwrap(), Method::Group, "walk left and run");
    let mut counts: BTreeMap<Vec<String>, f64> = BTreeMap::new();
    (0..23 * 200).for_each(|epoch| {
        *counts
            .entry(augmenter.apply(&["walk left and run"], 0, epoch).unwrap().unwrap().0)
            .or_default() += 1.0
    });
    let chi_squared: f64 = counts.values().map(|count| (count - 200.0).powi(2) / 200.0).sum();
    // The 99.9th percentile for 22 degrees of freedom.
    assert!(counts.len() == 23 && chi_squared < 48.3, "{chi_squared}");
}

#[test]
fn rows_with_lookalikes_or_ambiguous_words_are_left_alone_and_counted() {
    let lexicon = "ambiguous = ['dark red']\ntypes.hue = ['purple', 'red']";
    let data =
        "a red or pruple one\ntwo reds and a red\nred purplebeaker\nthe Dark red\nthe red one\n";
    let folder = Folder::with(&[("l.toml", lexicon), ("d.txt", data)]);
    for method in ["group", "local"] {
        let made = folder.run(&format!("augment d.txt --lexicon l.toml --all --method {method}"));
        assert_eq!(made.says("left 4 rows alone").says("pruple").rows(), ["the purple one"]);
    }
    folder.run("augment d.txt --lexicon l.toml --all").says("left 1 row alone");
}

proptest! {
    #![proptest_config(crate::common::seeded(300))]

    #[test]
    fn all_gives_exactly_the_images_that_brute_force_does(mut small in structures(5), length in 1..=3usize) {
        let everything: Vec<usize> = (0..small.size).collect();
        small.relations.push((1, everything.iter().map(|&symbol| vec![symbol]).collect()));
        let domain = &everything[..length.min(small.size)];
        let spell = |symbols: &[usize]| symbols.iter().map(usize::to_string).collect::<Vec<_>>().join(" ");
        for (method, checked) in [(Method::Local, domain), (Method::Group, &everything[..])] {
            let maps = tuples(&everything, checked.len()).filter(|map| BTreeSet::from_iter(map).len() == map.len() && small.preserves(map, checked));
            let mut expected: BTreeSet<String> = maps.map(|map| spell(&map[..domain.len()])).collect();
            expected.remove(&spell(domain));

            let (augmenter, examples) = fit(small.lexicon(), method, &spell(domain));
            let (mut options, mut made) = (RunOptions::default(), BTreeSet::new());
            options.amount = Amount::All;
            let keep = |example: lexsym::Example<'_>, _: &_| {
                made.extend(example.texts().map(str::to_owned));
                Ok(())
            };
            augmenter.run(&examples, options, keep).unwrap();
            prop_assert!(augmenter.at_most(&examples).unwrap() >= Some(made.len() as u64));
            prop_assert_eq!(made, expected);
        }
    }
}
