//! Scripts on states, as named behaviours with their serialised fields.

use sinew_animator::desc::{BehaviourDesc, IndexMap, Value};

use crate::unity::class;
use crate::unity::project::Project;
use crate::unity::yaml::Node;

/// The id of the class in a source file. Those in a library have others.
const SOURCE_FILE: i64 = 11_500_000;

/// What every script has.
const BUILT_IN: [&str; 12] = [
    "m_CorrespondingSourceObject",
    "m_EditorClassIdentifier",
    "m_EditorHideFlags",
    "m_Enabled",
    "m_GameObject",
    "m_Name",
    "m_ObjectHideFlags",
    "m_PrefabAsset",
    "m_PrefabInstance",
    "m_PrefabInternal",
    "m_PrefabParentObject",
    "m_Script",
];

/// The `m_StateMachineBehaviours` in `owner`, which messages call `name`.
pub(super) fn read(project: &Project, owner: Node, name: &str) -> Vec<BehaviourDesc> {
    let what = format!("a behaviour of `{name}`");
    let references = owner.get("m_StateMachineBehaviours").children();
    let describe = |fields: Node| {
        let mut behaviour = BehaviourDesc::default();
        behaviour.name = script_name(project, fields, name);
        behaviour.fields =
            table(project, fields.children().filter(|field| !BUILT_IN.contains(&field.key())));
        behaviour
    };
    references
        .filter_map(|node| Some(describe(project.object(node, &[class::SCRIPT], &what)?.fields)))
        .collect()
}

fn script_name(project: &Project, fields: Node, state: &str) -> String {
    let script = fields.get("m_Script");
    let class = fields.get("m_EditorClassIdentifier").text();
    let (guid, id) = project.reference(script).unwrap_or_default();
    let suffix = if id == SOURCE_FILE { String::new() } else { format!(" {id}") };
    match (project.find(script), class.rsplit([':', '.']).next().unwrap_or_default()) {
        (Some((file, SOURCE_FILE)), _) | (Some((file, _)), "") => {
            format!("{}{suffix}", file.stem())
        }
        (None, "") => {
            let name = format!("Script {}{suffix}", guid.chars().take(8).collect::<String>());
            let message = format!("a script of `{state}` is missing: no asset has the GUID {guid}");
            let remedy = format!("its behaviour is called `{name}`; restore it with its .meta");
            project.warn_once(&name, "missing-asset", script, message, &remedy);
            name
        }
        (_, class) => class.to_owned(),
    }
}

fn table<'a>(project: &Project, fields: impl Iterator<Item = Node<'a>>) -> IndexMap<String, Value> {
    fields.filter_map(|field| Some((field.key().to_owned(), value(project, field)?))).collect()
}

/// `None` for a null reference. The file does not say which numbers are bools or floats.
fn value(project: &Project, node: Node) -> Option<Value> {
    if node.get("fileID").exists() {
        return project.label(node).map(Value::Text);
    }
    let raw = node.raw();
    // An array of integers is a run of digits too.
    let is_number = !matches!(raw.as_bytes(), [b'0', b'0'..=b'9', ..]) && raw.len() < 24;
    Some(match node.children().next() {
        Some(first) if !first.key().is_empty() => Value::Table(table(project, node.children())),
        None if raw == "{}" => Value::Table(IndexMap::new()),
        None if raw != "[]" => match (raw.parse(), raw.parse::<f64>()) {
            (Ok(int), _) if is_number => Value::Int(int),
            (_, Ok(float)) if is_number && float.is_finite() => Value::Float(float),
            _ => Value::Text(node.text().into()),
        },
        _ => {
            let item = |item| value(project, item).unwrap_or(Value::Text(String::new()));
            Value::List(node.children().map(item).collect())
        }
    })
}
