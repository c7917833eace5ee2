//! Equations on the meanings that a grammar derives, and `docs/reference/compositions.md`.

use lexsym::{Composition, Examples, Judgement, Procedure};
use proptest::prelude::*;

/// Reads a term in prefix notation: `and p not q` means `and(p, not(q))`.
const PREFIX: &str = r#"
[grammar.rules]
term = [
  { source = "p", target = "p" },
  { source = "q", target = "q" },
  { source = "true", target = "true" },
  { source = "not {a:term}", target = "not({a})" },
  { source = "and {a:term} {b:term}", target = "and({a}, {b})" },
  { source = "same {a:term} {b:term}", target = "same({a}, {b})" },
]
[equations]
commutative = ["same"]
associative_commutative = ["and"]
"#;

const SIMPLIFY: &str = r#"
rules.twice = "not(not(?x)) -> ?x"
rules.unit = "and(?x, true) -> ?x"
rules.again = "and(?x, ?x) -> ?x"
"#;

fn with(rules: &str) -> Procedure {
    Procedure::parse(&format!("{PREFIX}{rules}"), "spec.toml").unwrap()
}

/// `valid`, or else the cause.
fn outcome(procedure: &Procedure, source: &str, target: &str) -> String {
    match procedure.judge(&Examples::from_pairs([(source, target)])).unwrap().remove(0) {
        Judgement::Valid => "valid".to_owned(),
        Judgement::Invalid(finding) => format!("invalid: {}", finding.cause),
        Judgement::Unknown(finding) => format!("unknown: {}", finding.cause),
    }
}

fn steps(procedure: &Procedure, source: &str, target: &str) -> Vec<String> {
    let rows = Examples::from_pairs([(source, target)]);
    procedure.rewrite_steps(rows.fields(), rows.get(0).unwrap())
}

fn documented(language: &str) -> Vec<&'static str> {
    let page = include_str!("../../docs/reference/compositions.md");
    let fenced = page.split("```").skip(1).step_by(2);
    fenced.filter_map(|block| block.strip_prefix(language)).collect()
}

#[test]
fn the_documented_specs_do_what_the_page_says() {
    let read = |text: &&str| Procedure::parse(text, "block").unwrap();
    let specs = Vec::from_iter(documented("toml").iter().map(read));
    let [commands, parts, signatures, pegs, orders] = &specs[..] else {
        panic!("the page has five specs")
    };
    assert_eq!(outcome(commands, "jump twice after walk", "WALK JUMP JUMP"), "valid");
    assert_eq!(outcome(parts, "a cat ran", "cat(x1) AND run(x1)"), "valid");
    assert_eq!(outcome(signatures, "", "even(plus(1, pi))"), "invalid: ill typed");

    let mut game = Examples::new(["state"; 3]);
    game.push(&["A:rg B:", "A:gr B:", "A:g B:r"]).unwrap();
    assert_eq!(pegs.judge(&game).unwrap()[0].finding().unwrap().cause, "legal steps");

    let (source, target) = ("neither tea nor milk", "and(not(MILK), not(TEA))");
    assert_eq!(outcome(orders, source, target), "valid");
    assert_eq!(steps(orders, source, target).join("\n"), documented("text")[0].trim());
    assert_eq!(outcome(orders, source, "or(not(MILK), not(TEA))"), "invalid: wrong meaning");
}

#[test]
fn there_are_steps_only_where_rewriting_made_the_row_valid() {
    let logic = with(SIMPLIFY);
    assert_eq!(steps(&logic, "not not p", "p"), ["not(not(p))", "= p  by twice"]);
    assert!(steps(&logic, "not not p", "not ( not ( p ) )").is_empty());
    assert!(steps(&logic, "not not p", "q").is_empty());
}

#[test]
fn a_commutative_operator_is_not_regrouped() {
    let logic = with("");
    assert_eq!(outcome(&logic, "same p same q true", "same(same(true, q), p)"), "valid");
    let regrouped = outcome(&logic, "same p same q true", "same(same(p, q), true)");
    assert_eq!(regrouped, "invalid: wrong meaning");
}

#[test]
fn a_long_conjunction_is_sorted_and_not_searched() {
    let source = "and p and not q ".repeat(20) + "true";
    let target = |count| format!("and(true{}{})", ", not(q)".repeat(20), ", p".repeat(count));
    assert_eq!(outcome(&with(""), &source, &target(20)), "valid");
    assert_eq!(outcome(&with(""), &source, &target(19)), "invalid: wrong meaning");
}

#[test]
fn a_variable_can_stand_for_several_arguments() {
    let logic = with(r#"rules.clash = "and(?x, not(?x)) -> false""#);
    let source = "and and p true and q not and q p";
    assert_eq!(outcome(&logic, source, "and(false, true)"), "valid");
    assert_eq!(outcome(&logic, source, "false"), "invalid: wrong meaning");
}

#[test]
fn an_equation_is_applied_backwards_too() {
    let fork = |sign| with(&format!("rules.left = 'top {sign} p'\nrules.right = 'top {sign} q'"));
    assert_eq!(outcome(&fork("="), "p", "q"), "valid");
    assert_eq!(outcome(&fork("->"), "p", "q"), "unknown: equations undecided");
}

#[test]
fn a_spent_budget_is_unknown() {
    let endless = "rules.grow = 'not(?x) -> not(next(?x))'\n";
    let far = format!("not({}p{})", "next(".repeat(20), ")".repeat(20));
    assert_eq!(outcome(&with(endless), "not p", &far), "valid");
    // The search never ends, but an algebra tells these apart.
    assert_eq!(outcome(&with(endless), "not p", "q"), "invalid: wrong meaning");
    for limit in ["max_steps = 100", "max_nodes = 10"] {
        let limited = with(&format!("{endless}{limit}"));
        assert_eq!(outcome(&limited, "not p", &far), "unknown: equations undecided");
    }
    let deep = format!("{}p{}", "not(".repeat(5000), ")".repeat(5000));
    assert!(outcome(&with(SIMPLIFY), "p", &deep).starts_with("unknown"));
}

#[test]
fn signatures_are_asked_before_the_grammar() {
    let typed =
        with("[signatures]\nsorts = 'bool'\nnames = 'bool'\noperators.not = 'bool -> bool'");
    assert_eq!(outcome(&typed, "not p", "not(p)"), "valid");
    assert_eq!(outcome(&typed, "not p", "not(q)"), "invalid: wrong meaning");
    assert_eq!(outcome(&typed, "same p q", "same(p, q)"), "invalid: unknown operator");
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Tree(&'static str, Vec<Tree>);

impl Tree {
    fn prefix(&self) -> String {
        self.1.iter().fold(self.0.to_owned(), |text, child| text + " " + &child.prefix())
    }

    fn term(&self) -> String {
        match Vec::from_iter(self.1.iter().map(Self::term)).join(", ") {
            none if none.is_empty() => self.0.to_owned(),
            arguments => format!("{}({arguments})", self.0),
        }
    }

    /// The one form that all equal trees have under `SIMPLIFY`.
    fn normal(&self) -> Self {
        let mut children: Vec<Self> = self.1.iter().map(Self::normal).collect();
        if self.0 == "and" {
            let spread = |child: Self| if child.0 == "and" { child.1 } else { vec![child] };
            children = children.into_iter().flat_map(spread).filter(|c| c.0 != "true").collect();
        }
        children.sort();
        if self.0 == "and" {
            children.dedup();
        }
        match (self.0, &children[..]) {
            ("and", []) => Self("true", Vec::new()),
            ("and", [only]) => only.clone(),
            ("not", [Self("not", inner)]) => inner[0].clone(),
            _ => Self(self.0, children),
        }
    }
}

fn trees() -> impl Strategy<Value = Tree> {
    let leaf =
        prop::sample::select(&["p", "q", "true"][..]).prop_map(|name| Tree(name, Vec::new()));
    leaf.prop_recursive(4, 10, 2, |tree| {
        let name = prop::sample::select(&["not", "not", "and", "and", "and", "same"][..]);
        (name, tree.clone(), tree)
            .prop_map(|(name, a, b)| Tree(name, if name == "not" { vec![a] } else { vec![a, b] }))
    })
}

proptest! {
    #![proptest_config(crate::common::seeded(300))]

    #[test]
    fn meanings_are_equal_when_their_normal_forms_are(one in trees(), other in trees()) {
        let logic = with(SIMPLIFY);
        for target in [one.normal(), other] {
            let (source, text) = (one.prefix(), target.term());
            let equal = one.normal() == target.normal();
            let expected = if equal { "valid" } else { "invalid: wrong meaning" };
            prop_assert_eq!(outcome(&logic, &source, &text), expected, "{} / {}", source, text);
            let steps = steps(&logic, &source, &text);
            prop_assert_eq!(steps.is_empty(), !equal || one == target);
            if let [first, .., last] = &steps[..] {
                prop_assert_eq!(first, &one.term());
                prop_assert!(last.starts_with(&format!("= {text}  by ")), "{:?}", steps);
            }
        }
    }
}

#[test]
fn a_row_that_needs_an_equation_and_another_spelling_is_not_invalid() {
    let spec = "types.side = ['east', 'west']\nmeanings = { east = 'E1', west = 'W1' }\n\
        spellings.E1 = ['ORIENT']\nequations.commutative = ['and']\n\
        grammar.rules.s = { source = '{a:side} and {b:side}', target = 'and({a}, {b})' }\n";
    let spec = Procedure::parse(spec, "g.toml").unwrap();
    let verdict = |target| outcome(&spec, "east and west", target);
    assert_eq!(verdict("and(W1, E1)"), "valid");
    assert!(verdict("and(W1, ORIENT)").starts_with("unknown"));
    assert!(verdict("and(W1, W1)").starts_with("invalid"));
}
