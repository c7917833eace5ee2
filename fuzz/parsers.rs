//! Feeds each input to the parser that `FUZZ_TARGET` names, and uses what comes out.
//! An error is a good answer. A panic, a hang or runaway memory is a finding.

#![no_main]

use std::sync::LazyLock;

use lexsym::{Amount, AugmentOptions, Augmenter, Dataset, Examples, Group, Lexicon, Procedure};
use lexsym::{Method, NearOptions, ReadOptions, Result, RunOptions, Spec, Verdicts, VerifyOptions};

/// Parts a file from what goes with it: a spec from its rows, or data from its links.
const DIVIDER: &str = "\n====\n";
const STEPS: u64 = 20_000;

static TARGET: LazyLock<fn(&str) -> Result<()>> =
    LazyLock::new(|| match std::env::var("FUZZ_TARGET").as_deref() {
        Ok("specs") => spec,
        Ok("lexicons") => lexicon,
        Ok("relations") => relations,
        Ok("terms") => terms,
        Ok("links") => links,
        Ok("models") => model,
        Ok("certificates") => certificate,
        _ => panic!("FUZZ_TARGET is none of the targets that fuzz/run lists"),
    });

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Err(error) = TARGET(&String::from_utf8_lossy(bytes)) {
        assert!(!error.to_string().is_empty());
    }
});

fn spec(input: &str) -> Result<()> {
    let (text, rest) = input.split_once(DIVIDER).unwrap_or((input, ""));
    let spec = Spec::parse(text, "fuzzed.toml")?;
    spec.test(STEPS);
    write_and_read(spec.lexicon());
    let (mut options, rows) = (AugmentOptions::default(), pairs(rest));
    options.lexicon = Some(spec.lexicon().clone());
    _ = Augmenter::fit(&rows, options).and_then(|augmenter| make_a_few(&augmenter));

    let mut procedure = Procedure::parse(text, "fuzzed.toml")?;
    procedure.prepare(Some(&rows))?;
    verify(&procedure, &rows)?;
    rows.iter().for_each(|row| _ = procedure.rewrite_steps(rows.fields(), row));
    let mut options = AugmentOptions::default();
    (options.method, options.procedure) = (Method::Grammar, Some(procedure));
    make_a_few(&Augmenter::fit(&rows, options)?)
}

fn lexicon(text: &str) -> Result<()> {
    let lexicon = Lexicon::parse(text, "fuzzed.json")?;
    write_and_read(&lexicon);
    let group = Group::within(&lexicon, STEPS);
    group.to_text(&lexicon, group.count_homomorphisms(&lexicon, STEPS).as_ref());
    Ok(())
}

fn relations(text: &str) -> Result<()> {
    let lexicon = Lexicon::parse(text, "fuzzed")?;
    write_and_read(&lexicon);
    let mut options = NearOptions::default();
    (options.most_broken, options.most_listed, options.budget) = (3, 5, STEPS);
    Group::within(&lexicon, STEPS).to_html(&lexicon, &lexicon.near_swaps(&options));
    Ok(())
}

fn write_and_read(lexicon: &Lexicon) {
    let json = lexicon.to_json();
    assert_eq!(Lexicon::parse(&json, "written.json").unwrap().to_json(), json);
}

fn terms(text: &str) -> Result<()> {
    static PROCEDURES: LazyLock<[Procedure; 4]> = LazyLock::new(|| {
        ["funql", "cogs", "alchemy", "arithmetic"].map(|name| Procedure::read(name).unwrap())
    });
    let rows = pairs(text);
    for procedure in &*PROCEDURES {
        let mut procedure = procedure.clone();
        if procedure.prepare(Some(&rows)).is_ok() {
            verify(&procedure, &rows)?;
            verify(&procedure, &in_own_fields(&procedure, text)?)?;
        }
    }
    Ok(())
}

/// The lines that have a column for each of the fields that the spec declares.
fn in_own_fields(procedure: &Procedure, text: &str) -> Result<Examples> {
    let columns = procedure.lexicon().columns();
    let fields = columns.iter().flat_map(|(field, columns)| columns.iter().map(move |_| field));
    let mut rows = Examples::new(fields);
    for texts in text.lines().map(|line| line.split('\t').collect::<Vec<_>>()) {
        if texts.len() == rows.fields().len() {
            rows.push(&texts)?;
        }
    }
    Ok(rows)
}

fn links(input: &str) -> Result<()> {
    let (data, links) = input.split_once(DIVIDER).unwrap_or((input, ""));
    let folder = tempfile::tempdir().unwrap();
    let [data, links] = [("data", data), ("links", links)].map(|(name, text)| {
        let path = folder.path().join(name);
        std::fs::write(&path, text).unwrap();
        path
    });
    let data = Dataset::read(data, &ReadOptions::default())?;
    data.links().and(data.read_links(links)).map(drop)
}

fn model(text: &str) -> Result<()> {
    make_a_few(&Augmenter::parse(text, "fuzzed.json", AugmentOptions::default())?)
}

fn certificate(text: &str) -> Result<()> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    lexsym::Certificate::read(&file).map(|it| _ = it.refuted_lines())
}

fn make_a_few(augmenter: &Augmenter) -> Result<()> {
    let mut options = RunOptions::default();
    options.amount = Amount::Count(3);
    augmenter.run(augmenter.examples(), options, |_, _| Ok(())).map(drop)
}

fn pairs(text: &str) -> Examples {
    Examples::from_pairs(text.lines().filter_map(|line| line.split_once('\t')))
}

fn verify(procedure: &Procedure, rows: &Examples) -> Result<()> {
    let mut options = VerifyOptions::default();
    options.composition = Some(procedure);
    Verdicts::new(rows, options)?.to_text(3);
    Ok(())
}
