//! Seeded edits, on seeded spellings.

use fastrand::Rng;
use sinew::animator::{Key, Location};
use sinew_editor::Edit;
use sinew_editor::document::place::{self, Kind};
use sinew_editor::document::{Document, Target};
use toml::Value;

use super::spelling::Speller;
use super::{SAMPLE, changed_lines};

const NAMES: [&str; 8] = ["Idle", "Land", "Move", "idle", "new", "走 \"x\"", "a.b", "not"];

fn value_of(document: &Document) -> Value {
    Value::Table(
        document.text().parse().unwrap_or_else(|error| panic!("{error}\n{}", document.text())),
    )
}

/// Every value within `value`, with its place.
fn everything(value: &Value, at: &Location, all: &mut Vec<(Location, Value)>) {
    let members: Vec<(Key, &Value)> = match value {
        Value::Table(table) => table.iter().map(|(key, value)| (key.into(), value)).collect(),
        Value::Array(items) => (0..).map(Key::Index).zip(items).collect(),
        _ => Vec::new(),
    };
    for (key, member) in members {
        all.push((at.at(key.clone()), member.clone()));
        everything(member, &at.at(key), all);
    }
}

fn reach<'a>(value: &'a mut Value, at: &[Key]) -> &'a mut Value {
    at.iter().fold(value, |value, key| match key {
        Key::Index(index) => &mut value[*index],
        Key::Name(name) => {
            value.as_table_mut().unwrap().entry(name.clone()).or_insert(toml::Table::new().into())
        }
    })
}

/// What the edits that know only TOML do to plain values.
fn model(whole: &mut Value, edit: &Edit) {
    let list = |whole: &mut Value, at: &Location, change: &dyn Fn(&mut Vec<Value>, usize)| {
        change(
            reach(whole, &place::parent(at).0).as_array_mut().unwrap(),
            place::index(at).unwrap(),
        );
    };
    match edit {
        Edit::Set { at, value } => *reach(whole, &at.0) = value.clone(),
        Edit::Remove { at } => match reach(whole, &place::parent(at).0) {
            Value::Table(table) => drop(table.remove(place::name(at))),
            _ => list(whole, at, &|items, index| drop(items.remove(index))),
        },
        Edit::Insert { at, value } => {
            list(whole, at, &|items, index| items.insert(index, value.clone()))
        }
        Edit::Move { at, to } => list(whole, at, &|items, index| {
            let item = items.remove(index);
            items.insert(*to, item);
        }),
        Edit::All(edits) => edits.iter().for_each(|edit| model(whole, edit)),
        _ => unreachable!(),
    }
}

struct Monkey {
    random: Rng,
    all: Vec<(Location, Value)>,
}

impl Monkey {
    fn new(whole: &Value, random: &mut Rng) -> Self {
        let mut all = Vec::new();
        everything(whole, &Location::default(), &mut all);
        all.retain(|(at, _)| place::name(at) != "format");
        Self { random: random.fork(), all }
    }

    fn any(&mut self, suits: impl Fn(&Location, &Value) -> bool) -> Option<(Location, Value)> {
        let suitable: Vec<_> = self.all.iter().filter(|(at, value)| suits(at, value)).collect();
        self.random.choice(suitable).cloned()
    }

    fn thing(&mut self, kinds: &[Kind]) -> Option<(Location, Value)> {
        self.any(|at, _| place::kind(at).is_some_and(|kind| kinds.contains(&kind)))
    }

    fn name(&mut self) -> &'static str {
        self.random.choice(NAMES).unwrap()
    }

    fn plain_edit(&mut self) -> Option<Edit> {
        let number = f64::from(self.random.u8(1..)) / 4.0;
        Some(match self.random.u8(..9) {
            0 => Edit::set(self.any(|_, value| value.is_float())?.0, number),
            1 => Edit::set(
                self.thing(&[Kind::State, Kind::Machine])?.0.at("position"),
                [number, 2.0],
            ),
            2 => {
                Edit::set(self.thing(&[Kind::Clip])?.0.at("root").at("height").at("offset"), number)
            }
            3 => {
                let (at, value) = self.thing(&[Kind::State, Kind::Clip, Kind::Machine])?;
                Edit::Set { at: place::parent(&at).at(self.name()), value }
            }
            4 | 5 => Edit::Remove { at: self.any(|_, _| true)?.0 },
            6 => {
                let states = self.all.iter().filter(|(at, _)| place::kind(at) == Some(Kind::State));
                Edit::All(states.map(|(at, _)| Edit::set(at.at("speed"), number)).collect())
            }
            choice => {
                let (list, items) =
                    self.any(|_, value| value.get(0).is_some_and(Value::is_table))?;
                let (items, random) = (items.as_array()?, &mut self.random);
                let from = random.usize(..items.len());
                match choice {
                    7 => Edit::Insert {
                        at: list.at(random.usize(..=items.len())),
                        value: items[from].clone(),
                    },
                    _ => Edit::Move { at: list.at(from), to: random.usize(..items.len()) },
                }
            }
        })
    }

    fn edit(&mut self) -> Option<Edit> {
        use Kind::{Branch, Clip, Layer, Machine, Parameter, State, Transition, Tree};
        const NAMED: &[Kind] = &[Parameter, Clip, Tree, Layer, Machine, State];
        let to = Target::Node(self.thing(&[State, Machine])?.0);
        Some(match self.random.u8(..8) {
            0 | 1 => Edit::Rename { at: self.thing(NAMED)?.0, name: self.name().into() },
            2 => self.thing(NAMED).map(|(at, value)| Edit::Add { at, value })?,
            3 => Edit::Delete {
                all: vec![self.thing(NAMED)?.0, self.thing(&[Transition, Branch])?.0],
            },
            4 => Edit::Connect { list: self.thing(&[State])?.0.at("transitions"), to },
            5 => Edit::Retarget { at: self.thing(&[Transition, Branch])?.0, to },
            6 => Edit::Reparent {
                at: self.thing(&[State, Machine])?.0,
                machine: self.thing(&[Layer, Machine])?.0,
            },
            _ => self.plain_edit()?,
        })
    }
}

fn assert_one_kind_of_line_break(before: &str, after: &str) {
    let expected = if before.contains('\r') { after.matches('\n').count() } else { 0 };
    assert_eq!(after.matches("\r\n").count(), expected, "{after:?}");
    assert_eq!(after.matches('\r').count(), expected, "{after:?}");
    assert_eq!(before.ends_with('\n'), after.ends_with('\n'), "{after:?}");
}

#[test]
fn plain_edits_do_to_any_spelling_what_they_do_to_its_values() {
    let mut made = 0;
    for seed in 0..60 {
        let random = &mut Rng::with_seed(seed);
        let mut document = Document::new(Speller::spell(SAMPLE, random));
        for _ in 0..10 {
            let (before, mut expected) = (document.text().to_owned(), value_of(&document));
            let Some(edit) = Monkey::new(&expected, random).plain_edit() else { continue };
            model(&mut expected, &edit);
            let is_valid = Document::new(toml::to_string(&expected).unwrap()).desc().is_ok();
            let applied = document.apply(&edit);
            let context = format!(
                "seed {seed}: {edit:?} gave {applied:?}\n{before}\n=====\n{}",
                document.text()
            );
            assert_eq!(applied.is_ok(), is_valid, "{context}");
            if !is_valid {
                assert_eq!(document.text(), before);
                continue;
            }
            made += 1;
            assert!(value_of(&document) == expected, "{context}");
            assert_one_kind_of_line_break(&before, document.text());
            let replaces = matches!(&edit, Edit::Set { at, .. } if place::kind(at).is_some());
            if !replaces && !matches!(edit, Edit::Remove { .. }) {
                assert_eq!(
                    document.text().matches('#').count(),
                    before.matches('#').count(),
                    "{context}"
                );
            }
        }
    }
    assert!(made > 400, "{made}");
}

#[test]
fn deleting_many_at_once_is_deleting_each_in_turn() {
    for seed in 0..60 {
        let random = &mut Rng::with_seed(seed);
        let mut together = Document::new(Speller::spell(SAMPLE, random));
        let (mut apart, mut monkey) =
            (Document::new(SAMPLE), Monkey::new(&value_of(&together), random));
        let kinds = [Kind::State, Kind::Clip, Kind::Transition, Kind::Branch];
        let mut all: Vec<_> = (0..8).map(|_| monkey.thing(&kinds).unwrap().0).collect();
        // A synced layer's state goes with its source's.
        all.retain(|at| place::layer_index(at) != Some(1));
        together.apply(&Edit::Delete { all: all.clone() }).unwrap();
        // Links first, as a name leads elsewhere once what it named has gone.
        all.sort_by_key(|at| place::index(at).is_some());
        while let Some(at) = all.pop() {
            let outcome = apart.apply(&Edit::Delete { all: vec![at] }).unwrap();
            all = all.iter().filter_map(|at| outcome.follow(at)).collect();
        }
        assert!(
            together.desc() == apart.desc(),
            "seed {seed}:\n{}\n{}",
            together.text(),
            apart.text()
        );
    }
}

#[test]
fn setting_a_number_changes_one_line_and_adding_a_key_at_most_two() {
    for seed in 0..40 {
        let random = &mut Rng::with_seed(seed);
        let text = Speller::spell(SAMPLE, random);
        let mut monkey = Monkey::new(&value_of(&Document::new(&*text)), random);
        let number = monkey.any(|_, value| value.is_float()).unwrap().0;
        let changed = super::difference(&text, &Edit::set(number, 77.5));
        assert!(
            matches!(&changed[..], [old, new] if old.starts_with('-') && new.contains("77.5")),
            "{changed:?}"
        );

        // A header may be needed, or a comma on the line before.
        let state = monkey.thing(&[Kind::State]).unwrap().0;
        let changed = super::difference(&text, &Edit::set(state.at("tag"), "x"));
        let count =
            |sign| changed.iter().filter(|line| line.starts_with(sign) && line.len() > 1).count();
        assert!(count('-') <= 1 && (1..=2).contains(&count('+')), "seed {seed}: {changed:?}");
    }
}

#[test]
fn any_edits_mean_the_same_in_any_spelling_and_undone_give_the_same_bytes() {
    let mut made = 0;
    for seed in 0..40 {
        let random = &mut Rng::with_seed(seed);
        let (mut spelt, mut plain) =
            (Document::new(Speller::spell(SAMPLE, random)), Document::new(SAMPLE));
        let mut texts = vec![spelt.text().to_owned()];
        for _ in 0..10 {
            for _ in 0..random.u8(1..3) {
                let Some(edit) = Monkey::new(&value_of(&plain), random).edit() else { continue };
                let before = spelt.text().to_owned();
                let (one, other) = (spelt.apply(&edit), plain.apply(&edit));
                let context = || {
                    format!(
                        "seed {seed}: {edit:?}\n{before}\n{:#?}",
                        changed_lines(&before, spelt.text())
                    )
                };
                assert_eq!(one.is_ok(), other.is_ok(), "{one:?} {other:?} {}", context());
                assert!(spelt.desc() == plain.desc(), "{}", context());
                made += usize::from(one.is_ok());
            }
            spelt.seal();
            assert_one_kind_of_line_break(&texts[0], spelt.text());
            texts.push(spelt.text().to_owned());
        }
        texts.dedup();
        for text in texts.iter().rev().skip(1) {
            spelt.undo();
            assert_eq!(spelt.text(), text, "seed {seed}");
        }
        assert!(!spelt.can_undo());
        for text in &texts[1..] {
            spelt.redo();
            assert_eq!(spelt.text(), text, "seed {seed}");
        }
        assert!(!spelt.can_redo());
    }
    assert!(made > 350, "{made}");
}
