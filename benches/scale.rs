//! Each command at its usual size and at ten times that: the table of `docs/measurements/records.md`.

mod common;

use std::fs;

use common::{cost, data_folder, enter_scratch, lexsym};

/// `@` stands for the size.
const JOBS: [&str; 22] = [
    "augment @.tsv",
    "augment @.tsv --method group",
    "augment @.tsv --method local",
    "augment @.tsv --method substitute",
    "augment @.tsv --method grammar --count @000",
    "augment @.tsv --method archer --sequences mixture --count @000",
    "augment @.tsv --method geca --count @000",
    "augment @.tsv --method subs --count @000",
    "augment @.tsv --method scfg --count @000",
    "fit @.tsv -o @.json",
    "generate @.json",
    "induce @.tsv",
    "align @.tsv",
    "verify @.tsv --composition grammar.toml",
    "verify new-@.tsv --against @.tsv",
    "soundness @.tsv --composition grammar.toml",
    "report new-@.tsv --against @.tsv",
    "symmetries @.toml",
    "maps @.toml --injective --limit 1",
    "explain @.toml w0 w10",
    "test @.toml",
    "diff @.toml edited-@.toml",
];

fn main() {
    let _scratch = enter_scratch();
    write_inputs();
    println!("| Command | CPU | At ten times | Memory | At ten times |\n|---|---|---|---|---|");
    for job in JOBS {
        let [usual, large] =
            ["1", "10"].map(|size| cost(lexsym().args(job.replace('@', size).split(' '))));
        println!(
            "| `{job}` | {:.2} s | {:.1} times | {:.0} MB | {:.1} times |",
            usual.0,
            large.0 / usual.0,
            usual.1,
            large.1 / usual.1
        );
    }
}

fn write_inputs() {
    let run = |line: &str| lexsym().args(line.split(' ')).output().unwrap().stdout;
    let train = fs::read(data_folder().join("cogs-variable-free/train.tsv")).unwrap();
    fs::write("1.tsv", &train).unwrap();
    // New rows, since repeats would make the job no harder.
    let more = 9 * train.iter().filter(|&&byte| byte == b'\n').count();
    fs::write("10.tsv", [train, run(&format!("augment 1.tsv --count {more}"))].concat()).unwrap();
    run("fit 1.tsv --method grammar -o grammar.toml");
    for size in [1, 10] {
        run(&format!("augment {size}.tsv --seed 1 -o new-{size}.tsv"));
        fs::write(format!("{size}.toml"), spec(10_000 * size, 0)).unwrap();
        fs::write(format!("edited-{size}.toml"), spec(10_000 * size, 1)).unwrap();
    }
}

/// Words with a meaning each, in ten types, but for the first few, which are left out.
fn spec(words: usize, untyped: usize) -> String {
    let types = (0..10).map(|nth| {
        let members = (nth..words).step_by(10).filter(|&word| word >= untyped);
        format!("t{nth} = {:?}\n", Vec::from_iter(members.map(|word| format!("w{word}"))))
    });
    let meanings = String::from_iter((0..words).map(|word| format!("w{word} = \"M{word}\"\n")));
    let types = String::from_iter(types);
    format!("[types]\n{types}[meanings]\n{meanings}[[expect]]\nsymmetric = [\"w10\", \"w20\"]\n")
}
