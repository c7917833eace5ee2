//! Feeds each input to the parser that `FUZZ_TARGET` names, and uses what comes out.
//! An error is a good answer. A panic, a hang or runaway memory is a finding.

#![no_main]

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use lexsym::{Amount, AugmentOptions, Augmenter, Dataset, Examples, Group, Lexicon, Procedure};
use lexsym::{Database, Values, WriteOptions, Writer};
use lexsym::{Method, NearOptions, ReadOptions, Result, RunOptions, Spec, Verdicts, VerifyOptions};

/// Parts a file from what goes with it: a spec from its rows, or data from its links or values.
const DIVIDER: &str = "\n====\n";
const STEPS: u64 = 20_000;

static TARGET: LazyLock<fn(&str) -> Result<()>> =
    LazyLock::new(|| match std::env::var("FUZZ_TARGET").as_deref() {
        Ok("specs") => spec,
        Ok("lexicons") => lexicon,
        Ok("relations") => relations,
        Ok("terms") => terms,
        Ok("links") => links,
        Ok("records") => records,
        Ok("values") => values,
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

fn records(input: &str) -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    use_data(&save(folder.path(), "data", input), AugmentOptions::default())
}

/// Each part starts with its extension. `tables.json` makes the second a database.
fn values(input: &str) -> Result<()> {
    let (data, values) = input.split_once(DIVIDER).unwrap_or((input, ""));
    let folder = tempfile::tempdir().unwrap();
    // A plain list is for the slot that its file is named after.
    let path = save(folder.path(), "town", values);
    let mut options = AugmentOptions::default();
    if path.ends_with("town.tables.json") {
        options.database = Some(Database::open(&path, &ReadOptions::default())?);
    } else {
        options.values.push(Values::read(&path, &ReadOptions::default())?);
    }
    use_data(&save(folder.path(), "data", data), options)
}

/// Writes all but the first line to a file in `folder`, whose extension that line gives.
fn save(folder: &Path, stem: &str, input: &str) -> PathBuf {
    let (first, text) = input.split_once('\n').unwrap_or((input, ""));
    let letters = first.chars().filter(|&c| c.is_ascii_alphanumeric() || c == '.');
    let path = folder.join(format!("{stem}.{}", String::from_iter(letters.take(20))));
    std::fs::write(&path, text).unwrap();
    path
}

/// Verifies a file against itself, and writes its rows and a few new ones in its own layout.
fn use_data(path: &Path, options: AugmentOptions) -> Result<()> {
    let mut data = Dataset::read(path, &ReadOptions::default())?;
    let mut checks = VerifyOptions::default();
    (checks.against, checks.database) = (Some(data.examples()), options.database.as_ref());
    _ = Verdicts::new(data.examples(), checks).map(|verdicts| verdicts.to_text(3));
    data.check_annotation()?;

    let mut copy = path.with_file_name("written");
    copy.set_extension(path.extension().unwrap_or_default());
    let mut output = WriteOptions::default();
    output.path = Some(copy.clone());
    let mut writer = Writer::create(&data, &output)?;
    for (index, row) in data.examples().iter().enumerate() {
        writer.write(index, row)?;
    }
    if let Ok(augmenter) = Augmenter::fit(data.examples(), options) {
        _ = augmenter
            .run(data.examples(), a_few(), |row, origin| writer.write_new(origin.parent(), row));
    }
    writer.finish()?;
    Dataset::read(copy, &ReadOptions::default()).map(drop)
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
    augmenter.run(augmenter.examples(), a_few(), |_, _| Ok(())).map(drop)
}

fn a_few() -> RunOptions<'static> {
    let mut options = RunOptions::default();
    options.amount = Amount::Count(3);
    options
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
